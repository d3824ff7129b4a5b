//! The maximum run time, which stops even a busy workspace.

use std::time::Duration;

use jiff::Timestamp;

use super::decision::PolicySubject;
use super::notice::{Notice, RUN_TIME_STOP, Verdict, stop_time, whole};
use crate::framework::cause::Event;
use crate::framework::plan::Deletion;
use crate::framework::usage::TimeLimit;
use crate::framework::view::{Context, Unknown};
use crate::k8s::condition::{Condition, Conditions};
use crate::k8s::duration;
use crate::k8s::meta::time;
use crate::k8s::pod::Pod;
use crate::k8s::resource::POD;
use crate::workspace::pods;

const LEAST_GRACE: Duration = Duration::from_mins(5);

pub fn verdict(workspace: &PolicySubject, now: Timestamp) -> Verdict {
    let (usage, warning) = (&workspace.usage, workspace.policy.warning);
    let stored = usage.conditions.of_type(RUN_TIME_STOP);
    if !usage.is_running {
        // The announcement stands until the pod goes, so that a start in that instant gains no time.
        let has_passed = |stored: &&Condition| stop_time(stored).is_some_and(|time| time < now);
        return Verdict::as_stored(stored.filter(has_passed).filter(|_| !usage.units.is_empty()));
    }
    let limit = match (workspace.limits().max_run_time(), &usage.exemption) {
        (Ok(TimeLimit::Unlimited), _) => return Verdict::default(),
        (_, Some(why)) => return Verdict::exempt(RUN_TIME_STOP, why),
        (Err(why), _) => return Verdict::cannot_tell(RUN_TIME_STOP, &why),
        (Ok(TimeLimit::For(limit)), None) => limit,
    };
    let length = duration::compact(limit);
    let Some(began) = began(workspace, now) else {
        let message = format!("it will be stopped when it has run for {length}");
        return Verdict::saying(Condition::new(RUN_TIME_STOP, true, "", &message));
    };
    let deadline = whole(began + limit);
    let is_foreseen =
        stored.is_some_and(|stored| stored.is_true() && stop_time(stored).is_none_or(|it| it <= deadline));
    let grace = if is_foreseen { warning.min(limit / 2) } else { warning };
    let rest = format!(", even if it is busy, since it may run for {length}. Save your work before then");
    Notice { kind: RUN_TIME_STOP, stored, deadline, warning: Some(warning), grace }.verdict(
        &rest,
        format!("stopped at its maximum run time of {length}"),
        now,
        now,
    )
}

/// Returns when its oldest pod got a node. The wait for one holds nothing, and does not count.
pub fn began(workspace: &PolicySubject, now: Timestamp) -> Option<Timestamp> {
    let scheduled = |pod: &Pod| match pod.status.conditions.of_type("PodScheduled") {
        Some(condition) if condition.is_false() => None,
        condition => pod.metadata.created().max(condition.and_then(Condition::since).filter(|time| *time <= now)),
    };
    workspace.usage.units.iter().filter_map(|unit| scheduled(&unit.pod)).min()
}

/// Cuts short the grace period of a pod that is being deleted, in which it could otherwise work on for ever.
pub fn lingering(workspace: &PolicySubject, cx: Context) -> Result<Vec<Deletion>, Unknown> {
    if !matches!(workspace.limits().max_run_time(), Ok(TimeLimit::For(_))) || workspace.usage.exemption.is_some() {
        return Ok(Vec::new());
    }
    let grace = workspace.policy.warning.max(LEAST_GRACE);
    let ends = |pod: &Pod| time(pod.metadata.deletion_timestamp.as_deref()?);
    let cut_short = |pod: Pod| {
        let (name, length) = (&pod.metadata.name, duration::compact(grace));
        let message = format!("pod {name:?} gets {length} to end, since there is a maximum run time");
        Deletion {
            resource: &POD,
            object: pod.metadata.bare(),
            grace: Some(grace),
            event: Event::normal("GraceCut", message),
        }
    };
    let all = pods::tagged_partial(workspace.info, &workspace.metadata.namespace, &workspace.metadata.name, cx)?;
    // Twice the period allows for the API server's clock, so that no pod is cut short again and again.
    Ok(all.filter(|pod| ends(pod) > Some(cx.now + 2 * grace)).map(cut_short).collect())
}
