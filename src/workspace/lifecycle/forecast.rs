//! What a policy that is not yet in force would make of a workspace.

use jiff::Timestamp;

use super::decision::PolicySubject;
use super::idle::{kept_until, recorded_activity};
use super::notice::IDLE_STOP;
use super::reading::Reading;
use super::run_time::began;
use super::units::{blind_spot, is_working, last_change};
use crate::framework::usage::TimeLimit;
use crate::k8s::condition::Conditions;
use crate::k8s::duration::compact;
use crate::k8s::meta::stamp;

/// Each holds its explanation.
#[derive(Debug, PartialEq)]
pub enum Forecast {
    /// It is already past a limit.
    Stop(String),
    Unknown(String),
}

pub fn of(workspace: &PolicySubject, reading: Option<&Reading>, now: Timestamp) -> Option<Forecast> {
    if !workspace.usage.is_running || workspace.usage.exemption.is_some() || workspace.usage.units.is_empty() {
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
    let began = began(workspace, now).filter(|began| *began + limit <= now)?;
    Some(Forecast::Stop(format!(
        "it has run since {}, longer than the maximum run time of {}, and would be stopped after a warning of {}",
        stamp(began),
        compact(limit),
        compact(workspace.policy.warning)
    )))
}

fn past_its_idle_time(workspace: &PolicySubject, reading: Option<&Reading>, now: Timestamp) -> Option<Forecast> {
    let (units, is_kept) = (&workspace.usage.units, kept_until(workspace, now).is_some_and(|(time, _)| now < time));
    let limit = match workspace.idle_time() {
        _ if !workspace.policy.stops_idle || is_kept => return None,
        Ok(TimeLimit::Unlimited) => return None,
        Ok(TimeLimit::For(limit)) => limit,
        Err(why) => return Some(Forecast::Unknown(why)),
    };
    // An installed berth reaches servers that this program may not, and keeps their activity on record.
    let is_judged = workspace.usage.conditions.if_true(IDLE_STOP).is_some();
    let failure = reading.map_or(Some("it was not read"), |reading| reading.failure.as_deref());
    let failure = failure.filter(|_| units.iter().any(|unit| is_working(unit, now)));
    if let Some(why) = blind_spot(&workspace.usage, now).or(failure.filter(|_| !is_judged)) {
        return Some(Forecast::Unknown(format!("its activity cannot be told from here: {why}")));
    }
    let doubt = failure.map(|why| format!(". That is by berth's record, since from here {why}")).unwrap_or_default();
    let times = [recorded_activity(workspace, now), reading.and_then(Reading::last_use), last_change(units, now)];
    let since = times.into_iter().max()?.filter(|since| *since + limit <= now)?;
    Some(Forecast::Stop(format!(
        "it shows no use since {}, longer than the idle time of {}, and would be stopped if it stays unused{doubt}",
        stamp(since),
        compact(limit)
    )))
}
