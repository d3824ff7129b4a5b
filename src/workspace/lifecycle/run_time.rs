//! The maximum run time, which stops even a busy workspace.

use std::time::Duration;

use jiff::Timestamp;

use super::decision::PolicySubject;
use super::notice::{RUN_TIME_STOP, UpcomingStop, Verdict, stop_time, whole_seconds};
use crate::framework::cause::Event;
use crate::framework::plan::Deletion;
use crate::framework::usage::TimeLimit;
use crate::framework::view::{Context, Unknown};
use crate::k8s::condition::{Condition, Conditions};
use crate::k8s::details::Details;
use crate::k8s::duration;
use crate::k8s::meta::time;
use crate::k8s::pod::Pod;
use crate::k8s::resource::POD;
use crate::workspace::pods;

const MIN_GRACE_PERIOD: Duration = Duration::from_mins(5);

pub fn verdict(workspace: &PolicySubject, now: Timestamp) -> Verdict {
    let usage = &workspace.usage;
    let stored = usage.conditions.of_type(RUN_TIME_STOP);
    // Keep an expired announcement until the pod is gone. Otherwise a user could gain run time by starting the workspace
    // again right after the stop.
    let has_passed = stored.and_then(stop_time).is_some_and(|time| time < now);
    if !usage.is_running && has_passed && !usage.running_pods.is_empty() {
        return Verdict::as_stored(stored);
    }
    let limit = match (workspace.limits().max_run_time(), &usage.exemption) {
        (Ok(TimeLimit::Unlimited), _) => return Verdict::default(),
        (_, Some(why)) => return Verdict::exempt(RUN_TIME_STOP, why),
        (Err(why), _) => return Verdict::cannot_tell(RUN_TIME_STOP, &why),
        (Ok(TimeLimit::For(limit)), None) => limit,
    };
    let mut verdict = verdict_for_limit(limit, workspace, now);
    if let Some(condition) = &mut verdict.condition {
        condition.details = Some(Details { limit: duration::compact(limit), ..Details::default() }.into());
    }
    verdict
}

fn verdict_for_limit(limit: Duration, workspace: &PolicySubject, now: Timestamp) -> Verdict {
    let warning = workspace.policy.warning;
    let stored = workspace.usage.conditions.of_type(RUN_TIME_STOP);
    let length = duration::compact(limit);
    // A stopped workspace has the condition too, so that its user learns of the limit before a start.
    let Some(started_at) = started_at(workspace, now).filter(|_| workspace.usage.is_running) else {
        let message = format!("it will be stopped when it has run for {length}");
        return Verdict::with_condition(Condition::new(RUN_TIME_STOP, true, "", &message));
    };
    let deadline = whole_seconds(started_at + limit);
    // A limit that is new or has been lowered gets the full warning. If the status already showed this deadline, a late
    // announcement delays the stop by the warning period or half of the limit, whichever is shorter.
    let was_in_status =
        stored.is_some_and(|stored| stored.is_true() && stop_time(stored).is_none_or(|it| it <= deadline));
    let grace = if was_in_status { warning.min(limit / 2) } else { warning };
    let message_suffix = format!(", even if it is busy, since it may run for {length}. Save your work before then");
    UpcomingStop { kind: RUN_TIME_STOP, stored, deadline, warning: Some(warning), grace }.verdict(
        &message_suffix,
        format!("stopped at its maximum run time of {length}"),
        now,
        now,
    )
}

/// Returns when the workspace's oldest pod was scheduled. A pod that waits for a node uses no resources, so the wait
/// does not count as run time.
pub fn started_at(workspace: &PolicySubject, now: Timestamp) -> Option<Timestamp> {
    let scheduled = |pod: &Pod| match pod.status.conditions.of_type("PodScheduled") {
        Some(condition) if condition.is_false() => None,
        condition => pod.metadata.created().max(condition.and_then(Condition::since).filter(|time| *time <= now)),
    };
    workspace.usage.running_pods.iter().filter_map(|running| scheduled(&running.pod)).min()
}

/// Returns deletions that shorten the grace period of terminating pods. With a very long grace period, a pod could
/// otherwise keep working past the maximum run time.
pub fn grace_period_cuts(workspace: &PolicySubject, cx: Context) -> Result<Vec<Deletion>, Unknown> {
    if !matches!(workspace.limits().max_run_time(), Ok(TimeLimit::For(_))) || workspace.usage.exemption.is_some() {
        return Ok(Vec::new());
    }
    let grace = workspace.policy.warning.max(MIN_GRACE_PERIOD);
    let ends = |pod: &Pod| time(pod.metadata.deletion_timestamp.as_deref()?);
    let cut_short = |pod: Pod| {
        let name = &pod.metadata.name;
        let length = duration::compact(grace);
        let message = format!("pod {name:?} gets {length} to end, since there is a maximum run time");
        Deletion {
            resource: &POD,
            object: pod.metadata.bare(),
            grace: Some(grace),
            event: Event::normal("GraceCut", message),
        }
    };
    let all = pods::tagged_partial(workspace.info, &workspace.metadata.namespace, &workspace.metadata.name, cx)?;
    // Comparing with twice the grace period allows for skew in the API server's clock, so that the same pod is not
    // deleted again and again.
    Ok(all.filter(|pod| ends(pod) > Some(cx.now + 2 * grace)).map(cut_short).collect())
}
