//! Announces stops, and ensures that no workspace is stopped before the announced time.
//!
//! An announcement is recorded only in the status, which survives a change of leader and which users cannot write.

use std::time::Duration;

use jiff::Timestamp;

use crate::k8s::condition::{Condition, Conditions};
use crate::k8s::meta::{stamp, time};

pub const IDLE_STOP: &str = "IdleStop";
pub const RUN_TIME_STOP: &str = "RunTimeStop";
/// The reason of `IdleStop` or `RunTimeStop` once the stop has been announced. The event that announces the stop has
/// the same reason.
pub const STOP_SOON: &str = "StopSoon";
/// A workspace has this condition while its server reports no activity itself, so that requests through the gate count
/// as activity instead.
pub const COUNTS_REQUESTS: &str = "CountsRequests";

/// The result of checking a workspace against one limit.
#[derive(Clone, Debug, Default)]
pub struct Verdict {
    pub condition: Option<Condition>,
    /// Set if the workspace must be stopped now. The text is the message of the event.
    pub stop: Option<String>,
    pub revisit: Option<Timestamp>,
}

impl Verdict {
    pub fn with_condition(condition: Condition) -> Self {
        Self { condition: Some(condition.without_reason()), ..Self::default() }
    }

    pub fn as_stored(stored: Option<&Condition>) -> Self {
        Self { condition: stored.cloned(), ..Self::default() }
    }

    pub fn exempt(kind: &str, why: &str) -> Self {
        Self::with_condition(Condition::new(kind, false, "", &format!("it will not be stopped, because {why}")))
    }

    pub fn cannot_tell(kind: &str, why: &str) -> Self {
        Self::with_condition(Condition::unknown(kind, "", &format!("it will not be stopped, because {why}")))
    }
}

/// A stop that a limit will cause, before or after its announcement.
pub struct UpcomingStop<'a> {
    pub kind: &'static str,
    pub stored: Option<&'a Condition>,
    /// When the limit runs out.
    pub deadline: Timestamp,
    /// How long before the deadline to announce the stop. `None` while the stop should not be announced.
    pub warning: Option<Duration>,
    /// The minimum time between the announcement and the stop. It delays the stop if the announcement comes late.
    pub grace: Duration,
}

impl UpcomingStop<'_> {
    /// Decides whether to wait, to announce the stop or to stop now.
    ///
    /// The stop is due when the stored status has announced its time, and both `now` and `confirmed` are past that
    /// time. `confirmed` is the time up to which the evidence for the stop is known to hold. `message_suffix` follows
    /// the time in the condition's message, and `why` is the message of the stop's event.
    pub fn verdict(self, message_suffix: &str, why: String, now: Timestamp, confirmed: Timestamp) -> Verdict {
        let condition_for = |time| Condition {
            stop_time: Some(stamp(time)),
            ..Condition::new(
                self.kind,
                true,
                STOP_SOON,
                &format!("it will be stopped at {}{message_suffix}", stamp(time)),
            )
        };
        let announce_at = self.warning.map(|warning| self.deadline - warning);
        if announce_at.is_none_or(|announce_at| now < announce_at) {
            return Verdict { revisit: announce_at, ..Verdict::with_condition(condition_for(self.deadline)) };
        }
        let announced = self.stored.filter(|stored| is_announced(stored)).and_then(stop_time);
        // If the deadline has moved past the announced time and has already expired, as can happen while berth is down,
        // the old announcement does not cover it. The user gets a new warning.
        let announced = announced.filter(|announced| self.deadline <= *announced || now <= self.deadline);
        let earliest = whole_seconds(now + self.grace);
        let time = self.deadline.max(announced.map_or(earliest, |announced| announced.min(earliest)));
        let is_due = announced == Some(time) && time < now.min(confirmed);
        let after = time + Duration::from_secs(1);
        Verdict {
            condition: Some(condition_for(time)),
            stop: is_due.then_some(why),
            revisit: (now < after).then_some(after),
        }
    }
}

/// Whether the gate must record the requests of a workspace that has these conditions.
pub fn counts_requests(conditions: &[Condition]) -> bool {
    // While a signal fails, berth cannot tell whether requests will be needed. Record them, since they may count
    // afterwards.
    conditions.if_true(COUNTS_REQUESTS).is_some() || conditions.of_type(IDLE_STOP).is_some_and(Condition::is_unknown)
}

pub fn is_announced(condition: &Condition) -> bool {
    condition.reason() == STOP_SOON
}

/// Returns the stop time of an `IdleStop` or `RunTimeStop` condition.
///
/// The field `stopTime` may be missing: release 0.2.0 did not write it, and upstream's CRDs drop it. The first
/// timestamp in the message is then used, whatever words surround it.
pub fn stop_time(condition: &Condition) -> Option<Timestamp> {
    let in_message = || condition.message().split([' ', ',']).find_map(time).filter(|_| condition.is_true());
    condition.stop_time.as_deref().and_then(time).or_else(in_message)
}

/// Returns the earliest stop time in a status, and the condition that has it.
pub fn next_stop(conditions: &[Condition]) -> Option<(Timestamp, &Condition)> {
    let ours = conditions.iter().filter(|condition| [IDLE_STOP, RUN_TIME_STOP].contains(&condition.kind.as_str()));
    ours.filter_map(|condition| Some((stop_time(condition)?, condition))).min_by_key(|(time, _)| *time)
}

/// Truncates to whole seconds, which is the precision of stored times.
pub fn whole_seconds(time: Timestamp) -> Timestamp {
    Timestamp::from_second(time.as_second()).unwrap_or(time)
}
