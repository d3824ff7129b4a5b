//! Derives a workspace's state from its stored status. The commands, the metrics and the gate all use this module, so
//! they cannot disagree.

use std::time::Duration;

use jiff::Timestamp;

use super::lifecycle::{STOPPED_BY, how_stopped};
use crate::framework::cause::Reason;
use crate::framework::description::Description;
use crate::k8s::condition::{Conditions, READY};
use crate::k8s::meta::ObjectMeta;

/// berth reports on a new object within this time, if it serves the object at all.
const FIRST_STATUS_TIMEOUT: Duration = Duration::from_secs(60);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Phase {
    Deleting,
    Stopped,
    /// The object has no `Ready` condition yet.
    NoStatus,
    /// The object has had no status for longer than `FIRST_STATUS_TIMEOUT`. Either berth does not serve it, berth is
    /// not running, or the installed CRD does not store the status.
    NotServed,
    /// The status was written before the latest edit or start.
    Outdated,
    /// berth could not read the objects that it needs to determine readiness.
    Unknown,
    Starting,
    /// The workspace is not ready, and somebody should act.
    Failing,
    Ready,
}

#[derive(Clone, Debug, PartialEq)]
pub struct State {
    pub phase: Phase,
    /// The reason, spelled as in the `Ready` condition. It may be empty.
    pub reason: String,
    pub message: String,
    /// The time from which an object that berth has never reported on counts as not served.
    not_served_at: Option<Timestamp>,
}

impl State {
    pub fn of(metadata: &ObjectMeta, description: &Description, now: Timestamp) -> Self {
        let state = |phase, reason: &str, message: &str| Self {
            phase,
            reason: reason.to_owned(),
            message: message.to_owned(),
            not_served_at: None,
        };
        if metadata.is_terminating() {
            return state(Phase::Deleting, &Reason::Terminating.name(), "it is being deleted");
        }
        let ready = description.conditions.of_type(READY);
        let reason = ready.filter(|ready| ready.is_false()).map(|ready| Reason::harmless(ready.reason()));
        let reports_problem = reason == Some(None);
        let reports_stopped = reason == Some(Some(Reason::Stopped));
        let is_outdated = (1..metadata.generation).contains(&description.observed_generation);

        let phase = match ready {
            // A stopped object keeps its stored reason if that is `Stopped`, or if it names a problem that will still
            // exist at the next start, such as an invalid spec.
            Some(_) if description.is_stopped && !is_outdated && (reports_stopped || reports_problem) => Phase::Stopped,
            _ if description.is_stopped => {
                return state(Phase::Stopped, &Reason::Stopped.name(), &how_stopped(metadata.annotation(STOPPED_BY)));
            }
            None => {
                let is_untouched = description.observed_generation == 0 && description.conditions.is_empty();
                let not_served_at =
                    metadata.created().filter(|_| is_untouched).map(|created| created + FIRST_STATUS_TIMEOUT);
                let message = "berth has not reported on it, or the installed CRD keeps no conditions";
                return Self { not_served_at, ..state(Phase::NoStatus, "", message) }.at(now);
            }
            Some(_) if is_outdated || reports_stopped => {
                return state(Phase::Outdated, "", "berth has not seen the latest edit yet");
            }
            Some(ready) if ready.is_true() => Phase::Ready,
            Some(ready) if ready.is_unknown() => Phase::Unknown,
            Some(ready) if reports_problem && !ready.reason().is_empty() => Phase::Failing,
            Some(_) => Phase::Starting,
        };
        state(phase, ready.map_or("", |ready| ready.reason()), ready.map_or("", |ready| ready.message()))
    }

    /// Returns the phase at a later time, if the object has not changed.
    pub fn phase_at(&self, now: Timestamp) -> Phase {
        if self.not_served_at.is_some_and(|not_served_at| not_served_at <= now) { Phase::NotServed } else { self.phase }
    }

    /// Returns the state at a later time, if the object has not changed.
    pub fn at(self, now: Timestamp) -> Self {
        if self.phase_at(now) != Phase::NotServed {
            return self;
        }
        let message = "berth has not reported on it. It is not running, does not serve this namespace, \
                       or the installed CRD keeps no conditions";
        Self { phase: Phase::NotServed, message: message.to_owned(), ..self }
    }

    /// Returns `None` if readiness is not known.
    pub fn is_ready(&self) -> Option<bool> {
        match self.phase {
            Phase::Ready => Some(true),
            Phase::Deleting | Phase::Stopped | Phase::Starting | Phase::Failing => Some(false),
            Phase::NoStatus | Phase::NotServed | Phase::Outdated | Phase::Unknown => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::k8s::condition::Condition;
    use crate::k8s::read::decode;

    #[test]
    fn each_stored_object_has_one_phase() {
        let created: Timestamp = "2030-01-01T00:00:00Z".parse().unwrap();
        let metadata: ObjectMeta = decode(&json!({"generation": 2, "creationTimestamp": created.to_string()}));
        for (is_stopped, ready, observed_generation, age, phase, reason) in [
            (false, None, 0, 59, Phase::NoStatus, ""),
            (false, None, 0, 60, Phase::NotServed, ""),
            (false, None, 2, 60, Phase::NoStatus, ""),
            (false, Some((true, "Running")), 2, 0, Phase::Ready, "Running"),
            (false, Some((true, "Running")), 0, 0, Phase::Ready, "Running"),
            (false, Some((true, "Running")), 1, 0, Phase::Outdated, ""),
            (false, Some((false, "Stopped")), 2, 0, Phase::Outdated, ""),
            (false, Some((false, "Queued")), 2, 0, Phase::Starting, "Queued"),
            (false, Some((false, "Crashing")), 2, 0, Phase::Failing, "Crashing"),
            (true, Some((true, "Running")), 2, 0, Phase::Stopped, "Stopped"),
            (true, Some((false, "InvalidSpec")), 2, 0, Phase::Stopped, "InvalidSpec"),
            (true, None, 0, 60, Phase::Stopped, "Stopped"),
        ] {
            let conditions = Vec::from_iter(ready.map(|(status, reason)| Condition::new(READY, status, reason, "")));
            let description =
                Description { is_stopped, conditions: &conditions, observed_generation, ..Description::default() };
            let state = State::of(&metadata, &description, created + Duration::from_secs(age));
            assert_eq!((state.phase, &*state.reason), (phase, reason), "{is_stopped} {ready:?} {observed_generation}");
        }
        let deleted = decode(&json!({"deletionTimestamp": created.to_string()}));
        assert_eq!(State::of(&deleted, &Description::default(), created).phase, Phase::Deleting);
    }
}
