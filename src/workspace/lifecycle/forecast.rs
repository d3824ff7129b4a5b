//! Predicts what the lifecycle policy would do to a workspace if it were in force. `berth plan` shows the result.

use jiff::Timestamp;

use super::decision::PolicySubject;
use super::idle::{kept_until, recorded_activity};
use super::notice::IDLE_STOP;
use super::reading::Reading;
use super::run_time::started_at;
use super::running_pods::{is_working, last_change, why_unobservable};
use crate::framework::usage::TimeLimit;
use crate::k8s::condition::Conditions;
use crate::k8s::duration::compact;
use crate::k8s::meta::stamp;

/// A prediction, with its explanation for the user.
#[derive(Debug, PartialEq)]
pub enum Forecast {
    /// The workspace is already past a limit.
    Stop(String),
    Unknown(String),
}

pub fn of(workspace: &PolicySubject, reading: Option<&Reading>, now: Timestamp) -> Option<Forecast> {
    if !workspace.usage.is_running || workspace.usage.exemption.is_some() || workspace.usage.running_pods.is_empty() {
        return None;
    }
    past_its_run_time(workspace, now).or_else(|| past_its_idle_time(workspace, reading, now))
}

fn past_its_run_time(workspace: &PolicySubject, now: Timestamp) -> Option<Forecast> {
    let limit = match workspace.limits().max_run_time() {
        Ok(TimeLimit::For(limit)) => limit,
        Ok(TimeLimit::Unlimited) => return None,
        Err(why) => return Some(Forecast::Unknown(why)),
    };
    let started_at = started_at(workspace, now).filter(|started_at| *started_at + limit <= now)?;
    Some(Forecast::Stop(format!(
        "it has run since {}, longer than the maximum run time of {}, and would be stopped after a warning of {}",
        stamp(started_at),
        compact(limit),
        compact(workspace.policy.warning)
    )))
}

fn past_its_idle_time(workspace: &PolicySubject, reading: Option<&Reading>, now: Timestamp) -> Option<Forecast> {
    let running_pods = &workspace.usage.running_pods;
    let is_kept = kept_until(workspace, now).is_some_and(|(time, _)| now < time);
    let limit = match workspace.idle_time() {
        _ if !workspace.policy.stops_idle || is_kept => return None,
        Ok(TimeLimit::Unlimited) => return None,
        Ok(TimeLimit::For(limit)) => limit,
        Err(why) => return Some(Forecast::Unknown(why)),
    };
    // An operator in the cluster can reach servers that this command may not. If `IdleStop` is true, the operator is
    // recording their activity, so a failed probe from here does not make the forecast unknown.
    let is_tracked_by_operator = workspace.usage.conditions.if_true(IDLE_STOP).is_some();
    let failure = reading.map_or(Some("it was not read"), |reading| reading.failure.as_deref());
    let failure = failure.filter(|_| running_pods.iter().any(|running| is_working(running, now)));
    if let Some(why) = why_unobservable(&workspace.usage, now).or(failure.filter(|_| !is_tracked_by_operator)) {
        return Some(Forecast::Unknown(format!("its activity cannot be told from here: {why}")));
    }
    let caveat = failure.map(|why| format!(". That is by berth's record, since from here {why}")).unwrap_or_default();
    let times =
        [recorded_activity(workspace, now), reading.and_then(Reading::last_use), last_change(running_pods, now)];
    let since = times.into_iter().max()?.filter(|since| *since + limit <= now)?;
    Some(Forecast::Stop(format!(
        "it shows no use since {}, longer than the idle time of {}, and would be stopped if it stays unused{caveat}",
        stamp(since),
        compact(limit)
    )))
}
