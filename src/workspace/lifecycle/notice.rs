//! The announcement of a stop, and the rule that none is made before the time that was announced.
//!
//! The status is the only record of an announcement. It outlives a leader, and users cannot write it.

use std::time::Duration;

use jiff::Timestamp;

use crate::k8s::condition::{Condition, Conditions};
use crate::k8s::meta::{stamp, time};

pub const IDLE_STOP: &str = "IdleStop";
pub const RUN_TIME_STOP: &str = "RunTimeStop";
/// The reason of either condition once its stop has been announced, and of the event that announces it.
pub const STOP_SOON: &str = "StopSoon";
/// A workspace has this condition while requests through the gate stand in for its server's own account.
pub const COUNTS_REQUESTS: &str = "CountsRequests";

/// What one limit has to say about a workspace.
#[derive(Clone, Debug, Default)]
pub struct Verdict {
    pub condition: Option<Condition>,
    /// It says why, if the workspace is to be stopped now.
    pub stop: Option<String>,
    pub revisit: Option<Timestamp>,
}

impl Verdict {
    pub fn saying(condition: Condition) -> Self {
        Self { condition: Some(condition.without_reason()), ..Self::default() }
    }

    pub fn as_stored(stored: Option<&Condition>) -> Self {
        Self { condition: stored.cloned(), ..Self::default() }
    }

    pub fn exempt(kind: &str, why: &str) -> Self {
        Self::saying(Condition::new(kind, false, "", &format!("it will not be stopped, because {why}")))
    }

    pub fn cannot_tell(kind: &str, why: &str) -> Self {
        Self::saying(Condition::unknown(kind, "", &format!("it will not be stopped, because {why}")))
    }
}

/// A stop that lies ahead.
pub struct Notice<'a> {
    pub kind: &'static str,
    pub stored: Option<&'a Condition>,
    /// When the limit runs out.
    pub deadline: Timestamp,
    /// How long before the deadline the stop is announced. It is `None` while no announcement is wanted.
    pub warning: Option<Duration>,
    /// The least time from the announcement to the stop.
    pub grace: Duration,
}

impl Notice<'_> {
    /// `rest` follows the time in the message. The stop has `why`, and is due once `confirmed` is past the time that
    /// the stored status announces.
    pub fn verdict(self, rest: &str, why: String, now: Timestamp, confirmed: Timestamp) -> Verdict {
        let saying = |time| Condition {
            stop_time: Some(stamp(time)),
            ..Condition::new(self.kind, true, STOP_SOON, &format!("it will be stopped at {}{rest}", stamp(time)))
        };
        let start = self.warning.map(|warning| self.deadline - warning);
        if start.is_none_or(|start| now < start) {
            return Verdict { revisit: start, ..Verdict::saying(saying(self.deadline)) };
        }
        let announced = self.stored.filter(|stored| is_announced(stored)).and_then(stop_time);
        // A later deadline that has passed unannounced, as it can while berth is down, needs a warning of its own.
        let announced = announced.filter(|announced| self.deadline <= *announced || now <= self.deadline);
        let least = whole(now + self.grace);
        let time = self.deadline.max(announced.map_or(least, |announced| announced.min(least)));
        let is_due = announced == Some(time) && time < now.min(confirmed);
        let after = time + Duration::from_secs(1);
        Verdict { condition: Some(saying(time)), stop: is_due.then_some(why), revisit: (now < after).then_some(after) }
    }
}

/// Whether the workspace that has these conditions needs the gate to note its requests.
pub fn counts_requests(conditions: &[Condition]) -> bool {
    // While some signal fails nobody knows, and the requests of that time may count afterwards.
    conditions.if_true(COUNTS_REQUESTS).is_some() || conditions.of_type(IDLE_STOP).is_some_and(Condition::is_unknown)
}

pub fn is_announced(condition: &Condition) -> bool {
    condition.reason() == STOP_SOON
}

/// Returns the time that one of the two conditions gives. Release 0.2.0 did not write the field, and the replaced
/// controllers' CRDs drop it. The first time in the message then stands for it, whatever the words around that are.
pub fn stop_time(condition: &Condition) -> Option<Timestamp> {
    let in_message = || condition.message().split([' ', ',']).find_map(time).filter(|_| condition.is_true());
    condition.stop_time.as_deref().and_then(time).or_else(in_message)
}

/// Returns the earliest stop that a status has, with the condition that tells of it.
pub fn next_stop(conditions: &[Condition]) -> Option<(Timestamp, &Condition)> {
    let ours = conditions.iter().filter(|condition| [IDLE_STOP, RUN_TIME_STOP].contains(&condition.kind.as_str()));
    ours.filter_map(|condition| Some((stop_time(condition)?, condition))).min_by_key(|(time, _)| *time)
}

/// Drops the fraction of a second, which no stored time has.
pub fn whole(time: Timestamp) -> Timestamp {
    Timestamp::from_second(time.as_second()).unwrap_or(time)
}
