//! The idle stop. A workspace in which something runs is stopped only after a fresh reading of every signal. Unknown
//! activity never counts as idle.

use std::time::Duration;

use jiff::Timestamp;

use super::KEEP_UNTIL;
use super::decision::PolicySubject;
use super::limits::max_keep_with_margin;
use super::notice::{IDLE_STOP, UpcomingStop, Verdict, whole_seconds};
use super::reading::Reading;
use super::running_pods::{NOT_READY, is_working, last_change, restarted_around, why_unobservable};
use crate::framework::usage::TimeLimit;
use crate::k8s::condition::{Condition, Conditions};
use crate::k8s::duration;
use crate::k8s::meta::{stamp, time};

/// How far in the future a stored activity time may be. A later time cannot be explained by clock skew, and is ignored
/// so that it cannot postpone the stop.
pub const MAX_CLOCK_SKEW: Duration = Duration::from_secs(300);

/// The reason of `IdleStop` while it is unknown only because the pod is not ready.
const SERVER_NOT_READY: &str = "NotReady";

/// Changes to annotations. A value of `None` removes the annotation.
pub type Annotations = Vec<(&'static str, Option<String>)>;

pub fn verdict(workspace: &PolicySubject, reading: Option<&Reading>, now: Timestamp) -> (Verdict, Annotations) {
    let PolicySubject { policy, usage, metadata, .. } = workspace;
    if !policy.stops_idle {
        return Default::default();
    }
    if !usage.is_running || usage.running_pods.is_empty() {
        let stale = policy.activity_annotations.iter().filter(|key| metadata.annotation(key).is_some());
        return (Verdict::default(), stale.map(|key| (*key, None)).collect());
    }
    let verdict = match (&usage.exemption, workspace.idle_time(), why_unobservable(usage, now)) {
        (Some(why), ..) => Verdict::exempt(IDLE_STOP, why),
        (_, Ok(TimeLimit::Unlimited), _) => {
            let message = match usage.idle_time {
                Some(TimeLimit::Unlimited) => "it is not stopped when idle, since its idle time is set to never",
                _ => "idle workspaces are not stopped in this namespace",
            };
            Verdict::with_condition(Condition::new(IDLE_STOP, false, "", message))
        }
        (_, Err(why), _) => Verdict::cannot_tell(IDLE_STOP, &why),
        // While a container restarts, the workspace is not stopped, but an existing announcement is kept.
        (_, _, Some(NOT_READY)) if usage.running_pods.iter().any(|running| restarted_around(&running.pod, now)) => {
            usage.conditions.if_true(IDLE_STOP).map_or_else(not_ready, |it| Verdict::as_stored(Some(it)))
        }
        (_, _, Some(NOT_READY)) => not_ready(),
        (_, _, Some(why)) => cannot_tell(why),
        (None, Ok(TimeLimit::For(limit)), None) => {
            let reading = reading.filter(|reading| reading.is_current(workspace, now));
            return verdict_for_limit(limit, workspace, reading, now);
        }
    };
    (verdict, Annotations::new())
}

fn cannot_tell(why: &str) -> Verdict {
    Verdict::cannot_tell(IDLE_STOP, &format!("its activity cannot be told: {why}"))
}

fn not_ready() -> Verdict {
    let mut verdict = cannot_tell(NOT_READY);
    if let Some(condition) = &mut verdict.condition {
        condition.reason = Some(SERVER_NOT_READY.to_owned());
    }
    verdict
}

/// Returns the minimum interval between writes of the last-activity annotation. If the leader fails, at most this much
/// activity is lost.
pub fn write_interval(limit: Duration) -> Duration {
    (limit / 20).min(Duration::from_mins(15))
}

/// Returns the time in the last-activity annotation, unless it is before 1970 or too far in the future.
pub fn recorded_activity(workspace: &PolicySubject, now: Timestamp) -> Option<Timestamp> {
    let stored = workspace.metadata.annotation(workspace.policy.activity_annotations[0]).and_then(time);
    stored.filter(|stored| (Timestamp::UNIX_EPOCH..=now + MAX_CLOCK_SKEW).contains(stored)).map(whole_seconds)
}

/// Returns the time until which the user has postponed the idle stop, and whether that time had to be reduced to
/// `--max-keep`.
pub fn kept_until(workspace: &PolicySubject, now: Timestamp) -> Option<(Timestamp, bool)> {
    let requested = workspace.metadata.annotation(KEEP_UNTIL).and_then(time)?;
    let is_too_far = requested > now + max_keep_with_margin(workspace.policy);
    Some((whole_seconds(if is_too_far { now + workspace.policy.max_keep } else { requested }), is_too_far))
}

fn verdict_for_limit(
    limit: Duration,
    workspace: &PolicySubject,
    reading: Option<&Reading>,
    now: Timestamp,
) -> (Verdict, Annotations) {
    let mut annotations = Annotations::new();
    let recorded = recorded_activity(workspace, now);
    let seen = reading.and_then(Reading::last_use).map(|time| time.min(whole_seconds(now)));
    let active = match (recorded, seen) {
        (None, _) => whole_seconds(now),
        (Some(recorded), Some(seen)) if seen > recorded && recorded + write_interval(limit) <= now => seen,
        (Some(recorded), _) => recorded,
    };
    if recorded != Some(active) {
        annotations.push((workspace.policy.activity_annotations[0], Some(stamp(active))));
    }
    let keep = kept_until(workspace, now);
    if let Some((time, true)) = keep {
        annotations.push((KEEP_UNTIL, Some(stamp(time))));
    }
    let timer = Timer {
        limit,
        since: last_change(&workspace.usage.running_pods, now).map_or(active, |changed| changed.max(active)),
        kept: keep.map(|(time, _)| time),
        is_in_use: seen > Some(active) || reading.is_some_and(|reading| reading.shows_use(workspace.policy)),
    };
    (verdict_for_timer(timer, workspace, reading, now), annotations)
}

/// The idle countdown of one workspace.
struct Timer {
    limit: Duration,
    /// When the workspace became idle.
    since: Timestamp,
    /// The time until which the user has postponed the stop.
    kept: Option<Timestamp>,
    is_in_use: bool,
}

fn verdict_for_timer(timer: Timer, workspace: &PolicySubject, reading: Option<&Reading>, now: Timestamp) -> Verdict {
    let running_pods = &workspace.usage.running_pods;
    let warning = workspace.policy.warning;
    let stored = workspace.usage.conditions.of_type(IDLE_STOP);
    let works = running_pods.iter().any(|running| is_working(running, now));
    let (confirmed, unseen) = match reading {
        // No container is running, so there is no work to lose and no server to probe.
        _ if !works => (now, &[][..]),
        // The server is ready but has no current reading yet. Keep the stored condition, unless it says that the server
        // is not ready.
        None => return Verdict::as_stored(stored.filter(|stored| stored.reason() != SERVER_NOT_READY)),
        Some(reading @ Reading { failure: Some(why), .. }) => {
            // Any failure prevents a stop. A transient failure also keeps the announcement, so that the warning period
            // does not start again.
            return if reading.is_transient_failure(workspace.policy) {
                Verdict::as_stored(stored)
            } else {
                cannot_tell(why)
            };
        }
        Some(reading) => (reading.confirms_until(now), &reading.unseen[..]),
    };
    let (unless, without) = if works { ("it is used", "activity") } else { ("it becomes ready", "becoming ready") };
    let deadline = whole_seconds(timer.since + timer.limit);
    let kept = timer.kept.filter(|kept| *kept > deadline);
    let mut message_suffix = format!("{} unless {unless}", if kept.is_some() { ", to which it is kept," } else { "" });
    unseen.iter().for_each(|gap| message_suffix += &format!("; {gap}"));
    let notice = UpcomingStop {
        kind: IDLE_STOP,
        stored,
        deadline: kept.unwrap_or(deadline),
        warning: Some(warning).filter(|_| !timer.is_in_use),
        grace: warning.min(timer.limit / 2),
    };
    let why = format!("stopped after {} without {without}", duration::compact(timer.limit));
    notice.verdict(&message_suffix, why, now, confirmed)
}
