//! The idle stop. Only a fresh reading of every signal leads to one, and unknown is never idle.

use std::time::Duration;

use jiff::Timestamp;

use super::KEEP_UNTIL;
use super::decision::PolicySubject;
use super::limits::longest_keep;
use super::notice::{IDLE_STOP, Notice, Verdict, whole};
use super::reading::Reading;
use super::units::{NOT_READY, blind_spot, is_working, last_change, restarted_around};
use crate::framework::usage::TimeLimit;
use crate::k8s::condition::{Condition, Conditions};
use crate::k8s::duration;
use crate::k8s::meta::{stamp, time};

/// A stored activity further ahead than this is not a clock's error, and must not put the stop off.
pub const CLOCK_SKEW: Duration = Duration::from_secs(300);

/// The reason of `IdleStop` while it is unknown only because the pod is not ready.
const SERVER_NOT_READY: &str = "NotReady";

/// The annotations to set, or with `None` to remove.
pub type Annotations = Vec<(&'static str, Option<String>)>;

pub fn verdict(workspace: &PolicySubject, reading: Option<&Reading>, now: Timestamp) -> (Verdict, Annotations) {
    let PolicySubject { policy, usage, metadata, .. } = workspace;
    if !policy.stops_idle {
        return Default::default();
    }
    if !usage.is_running || usage.units.is_empty() {
        let stale = policy.activity_annotations.iter().filter(|key| metadata.annotation(key).is_some());
        return (Verdict::default(), stale.map(|key| (*key, None)).collect());
    }
    let verdict = match (&usage.exemption, workspace.idle_time(), blind_spot(usage, now)) {
        (Some(why), ..) => Verdict::exempt(IDLE_STOP, why),
        (_, Ok(TimeLimit::Unlimited), _) => {
            let message = match usage.idle_time {
                Some(TimeLimit::Unlimited) => "it is not stopped when idle, since its template's idle time is never",
                _ => "idle workspaces are not stopped in this namespace",
            };
            Verdict::saying(Condition::new(IDLE_STOP, false, "", message))
        }
        (_, Err(why), _) => Verdict::cannot_tell(IDLE_STOP, &why),
        // A restart prevents a stop while it lasts, and leaves the announcement standing.
        (_, _, Some(NOT_READY)) if usage.units.iter().any(|unit| restarted_around(&unit.pod, now)) => {
            usage.conditions.if_true(IDLE_STOP).map_or_else(not_ready, |it| Verdict::as_stored(Some(it)))
        }
        (_, _, Some(NOT_READY)) => not_ready(),
        (_, _, Some(why)) => cannot_tell(why),
        (None, Ok(TimeLimit::For(limit)), None) => {
            let reading = reading.filter(|reading| reading.is_current(workspace, now));
            return within(limit, workspace, reading, now);
        }
    };
    (verdict, Annotations::new())
}

fn cannot_tell(why: &str) -> Verdict {
    Verdict::cannot_tell(IDLE_STOP, &format!("its activity cannot be told: {why}"))
}

fn not_ready() -> Verdict {
    let mut verdict = cannot_tell(NOT_READY);
    verdict.condition.iter_mut().for_each(|condition| condition.reason = Some(SERVER_NOT_READY.to_owned()));
    verdict
}

/// Returns how long new activity may go unwritten. A leader that fails takes no more than that with it.
pub fn write_step(limit: Duration) -> Duration {
    (limit / 20).min(Duration::from_mins(15))
}

/// Returns the last activity on record, if it can be believed.
pub fn recorded_activity(workspace: &PolicySubject, now: Timestamp) -> Option<Timestamp> {
    let stored = workspace.metadata.annotation(workspace.policy.activity_annotations[0]).and_then(time);
    stored.filter(|stored| (Timestamp::UNIX_EPOCH..=now + CLOCK_SKEW).contains(stored)).map(whole)
}

/// Returns the time until which its user keeps it, and whether that had to be cut back.
pub fn kept_until(workspace: &PolicySubject, now: Timestamp) -> Option<(Timestamp, bool)> {
    let wish = workspace.metadata.annotation(KEEP_UNTIL).and_then(time)?;
    let is_too_far = wish > now + longest_keep(workspace.policy);
    Some((whole(if is_too_far { now + workspace.policy.max_keep } else { wish }), is_too_far))
}

fn within(
    limit: Duration,
    workspace: &PolicySubject,
    reading: Option<&Reading>,
    now: Timestamp,
) -> (Verdict, Annotations) {
    let mut annotations = Annotations::new();
    let recorded = recorded_activity(workspace, now);
    let seen = reading.and_then(Reading::last_use).map(|time| time.min(whole(now)));
    let active = match (recorded, seen) {
        (None, _) => whole(now),
        (Some(recorded), Some(seen)) if seen > recorded && recorded + write_step(limit) <= now => seen,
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
        since: last_change(&workspace.usage.units, now).map_or(active, |changed| changed.max(active)),
        kept: keep.map(|(time, _)| time),
        is_in_use: seen > Some(active) || reading.is_some_and(|reading| reading.shows_use(workspace.policy)),
    };
    (judge(timer, workspace, reading, now), annotations)
}

/// The idle time of one workspace, as it is running down.
struct Timer {
    limit: Duration,
    since: Timestamp,
    kept: Option<Timestamp>,
    is_in_use: bool,
}

fn judge(timer: Timer, workspace: &PolicySubject, reading: Option<&Reading>, now: Timestamp) -> Verdict {
    let (units, warning) = (&workspace.usage.units, workspace.policy.warning);
    let stored = workspace.usage.conditions.of_type(IDLE_STOP);
    let works = units.iter().any(|unit| is_working(unit, now));
    let (confirmed, unseen) = match reading {
        // With no container running there is no work to lose, and nothing to ask.
        _ if !works => (now, &[][..]),
        // The server is ready by now, and its first reading is on its way.
        None => return Verdict::as_stored(stored.filter(|stored| stored.reason() != SERVER_NOT_READY)),
        Some(reading @ Reading { failure: Some(why), .. }) => {
            // A hiccup prevents a stop like any failure, and leaves the announcement standing.
            return if reading.is_hiccup(workspace.policy) { Verdict::as_stored(stored) } else { cannot_tell(why) };
        }
        Some(reading) => (reading.confirms_until(now), &reading.unseen[..]),
    };
    let (unless, without) = if works { ("it is used", "activity") } else { ("it becomes ready", "becoming ready") };
    let deadline = whole(timer.since + timer.limit);
    let kept = timer.kept.filter(|kept| *kept > deadline);
    let mut rest = format!("{} unless {unless}", if kept.is_some() { ", to which it is kept," } else { "" });
    unseen.iter().for_each(|gap| rest += &format!("; {gap}"));
    let notice = Notice {
        kind: IDLE_STOP,
        stored,
        deadline: kept.unwrap_or(deadline),
        warning: Some(warning).filter(|_| !timer.is_in_use),
        grace: warning.min(timer.limit / 2),
    };
    let why = format!("stopped after {} without {without}", duration::compact(timer.limit));
    notice.verdict(&rest, why, now, confirmed)
}
