//! The one reading of a stored object's state. The commands, the metrics and the gate all go by it.

use std::time::Duration;

use jiff::Timestamp;

use super::lifecycle::{STOPPED_BY, how_stopped};
use crate::framework::cause::Reason;
use crate::framework::description::Description;
use crate::k8s::condition::{Conditions, READY};
use crate::k8s::meta::ObjectMeta;

/// berth reports on a new object within this time, if it serves the object at all.
const FIRST_REPORT: Duration = Duration::from_secs(60);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Phase {
    Deleting,
    Stopped,
    /// It has no `Ready` condition yet.
    NoStatus,
    /// It has had no status for so long that berth leaves it out or is not running, or its CRD keeps none.
    NotServed,
    /// Its status is from before the latest edit or start.
    Outdated,
    /// berth could not read what it needs in order to tell.
    Unknown,
    Starting,
    /// It is not ready, and somebody should act.
    Failing,
    Ready,
}

#[derive(Clone, Debug, PartialEq)]
pub struct State {
    pub phase: Phase,
    /// The cause in one word, as `Ready` has it. It may be empty.
    pub reason: String,
    pub message: String,
    /// When an object that berth has never reported on counts as not served.
    overdue: Option<Timestamp>,
}

impl State {
    pub fn of(metadata: &ObjectMeta, description: &Description, now: Timestamp) -> Self {
        let saying = |phase, reason: &str, message: &str| Self {
            phase,
            reason: reason.to_owned(),
            message: message.to_owned(),
            overdue: None,
        };
        if metadata.is_terminating() {
            return saying(Phase::Deleting, &Reason::Terminating.name(), "it is being deleted");
        }
        let ready = description.conditions.of_type(READY);
        let reason = ready.filter(|ready| ready.is_false()).map(|ready| Reason::harmless(ready.reason()));
        let tells_of_a_stop = reason == Some(Some(Reason::Stopped));
        let is_about_an_earlier_edit = (1..metadata.generation).contains(&description.observed_generation);

        let phase = match ready {
            // The status of a stopped object may also name trouble that will still be there at its start.
            Some(_)
                if description.is_stopped && !is_about_an_earlier_edit && (tells_of_a_stop || reason == Some(None)) =>
            {
                Phase::Stopped
            }
            _ if description.is_stopped => {
                return saying(Phase::Stopped, &Reason::Stopped.name(), &how_stopped(metadata.annotation(STOPPED_BY)));
            }
            None => {
                let is_untouched = description.observed_generation == 0 && description.conditions.is_empty();
                let overdue = metadata.created().filter(|_| is_untouched).map(|created| created + FIRST_REPORT);
                let message = "berth has not reported on it, or the installed CRD keeps no conditions";
                return Self { overdue, ..saying(Phase::NoStatus, "", message) }.at(now);
            }
            Some(_) if is_about_an_earlier_edit || tells_of_a_stop => {
                return saying(Phase::Outdated, "", "berth has not seen the latest edit yet");
            }
            Some(ready) if ready.is_true() => Phase::Ready,
            Some(ready) if ready.is_unknown() => Phase::Unknown,
            Some(ready) if reason == Some(None) && !ready.reason().is_empty() => Phase::Failing,
            Some(_) => Phase::Starting,
        };
        saying(phase, ready.map_or("", |ready| ready.reason()), ready.map_or("", |ready| ready.message()))
    }

    /// Returns the state at a later time, if the object has not changed.
    pub fn at(self, now: Timestamp) -> Self {
        if self.overdue.is_none_or(|overdue| now < overdue) {
            return self;
        }
        let message = "berth has not reported on it. It is not running, does not serve this namespace, \
                       or the installed CRD keeps no conditions";
        Self { phase: Phase::NotServed, message: message.to_owned(), ..self }
    }

    /// Returns `None` if that is not known.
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
