//! Builds the status to store, from a kind's report and the fields and conditions that all kinds share.

use jiff::Timestamp;
use serde_json::{Value, json};

use crate::framework::cause::Cause;
use crate::framework::child::REFRESH;
use crate::framework::outcome::{Outcome, PendingUpdate, Report};
use crate::framework::shape::Shape;
use crate::framework::view::Unknown;
use crate::k8s::condition::{Condition, Conditions, READY, UPDATE_PENDING};
use crate::k8s::diff::brief;
use crate::k8s::json::{Json, drop_nulls};
use crate::k8s::meta::stamp;
use crate::k8s::read;

const VALID: &str = "Valid";
pub const RECONCILED: &str = "Reconciled";

/// The status that a parent has before the pass.
#[derive(Clone, Copy)]
pub struct PreviousStatus<'a> {
    pub status: &'a Value,
    pub shape: &'a Shape,
}

impl PreviousStatus<'_> {
    fn conditions(self) -> Vec<Condition> {
        read::decode(&self.status["conditions"])
    }

    /// Returns the report of a pass that could not read what it needs. The report keeps the previous status. `Ready`
    /// becomes `Unknown`, or `False` if the pass found a problem that does not depend on the unread objects.
    pub fn report_unreadable(self, unknown: Unknown, outcome: &Outcome) -> Report<Value> {
        let message = format!("{unknown}, so the rest of this status may be out of date; berth's log says why");
        let mut conditions = self.conditions();
        conditions.retain(|condition| ![READY, VALID, RECONCILED, UPDATE_PENDING].contains(&condition.kind.as_str()));
        let trouble = outcome.blocker().filter(Cause::needs_action);
        let ready = match &trouble {
            Some(cause) => Condition::failing(READY, cause),
            None => Condition::unknown(READY, "CannotRead", &message),
        };
        conditions.insert(0, ready);
        let events = trouble.iter().filter_map(Cause::event).collect();
        Report { status: self.status.clone(), conditions, events, ..Report::default() }
    }

    /// Adds the conditions, events and fields that all kinds share. The result's `status` is the whole status to store.
    pub fn complete(
        self,
        mut report: Report<Value>,
        outcome: &Outcome,
        generation: i64,
        now: Timestamp,
    ) -> Report<Value> {
        for condition in &outcome.schedule.conditions {
            report.conditions.retain(|kept| kept.kind != condition.kind);
            report.conditions.push(condition.clone());
        }
        report.events.extend(outcome.schedule.warnings.iter().cloned());
        if let Some(invalidity) = outcome.invalidity() {
            report.conditions.push(Condition::failing(VALID, &invalidity));
            report.events.extend(invalidity.event());
        }
        if let Some(refusal) = unreported(&outcome.refusals, &report.conditions) {
            report.conditions.push(Condition::failing(RECONCILED, &refusal));
            report.events.extend(refusal.event());
        }
        if !outcome.pending.is_empty() {
            let message = pending_message(&outcome.pending);
            report.conditions.push(Condition::new(UPDATE_PENDING, true, "", &message).without_reason());
        }
        let before = self.conditions();
        for condition in &mut report.conditions {
            let same = before.of_type(&condition.kind).filter(|before| before.status == condition.status);
            let since = same.and_then(|same| same.last_transition_time.clone());
            condition.last_transition_time.get_or_insert_with(|| since.unwrap_or_else(|| stamp(now)));
        }
        report.status.set(&["conditions"], json!(report.conditions));
        report.status.set(&["observedGeneration"], generation);
        drop_nulls(&mut report.status);
        fill_in_fields(&mut report.status, self.status, self.shape);
        let mut seen = std::collections::HashSet::new();
        report.events.retain(|event| seen.insert(event.clone()));
        report
    }
}

fn pending_message(updates: &[PendingUpdate]) -> String {
    let describe = |PendingUpdate { workload, fields }: &PendingUpdate| match &fields[..] {
        [] => format!("the pod template of {workload}"),
        fields => format!("the pod template of {workload} ({})", brief(fields)),
    };
    format!(
        "berth would change {}, and waits so that nothing restarts. The change applies with the next edit or start, or \
         when the annotation {REFRESH} gets a new value",
        updates.iter().map(describe).collect::<Vec<_>>().join(" and ")
    )
}

/// Returns the refusals that no condition mentions yet, joined into one cause.
fn unreported(refusals: &[Cause], conditions: &[Condition]) -> Option<Cause> {
    let is_reported = |refusal: &Cause| {
        // A condition may hold only the start of a long message.
        let line = refusal.message.lines().next().unwrap_or_default();
        conditions.iter().any(|condition| condition.message().contains(&line[..line.floor_char_boundary(200)]))
    };
    let rest: Vec<_> = refusals.iter().filter(|refusal| !is_reported(refusal)).collect();
    let mut messages: Vec<_> = rest.iter().map(|refusal| refusal.message.as_str()).collect();
    messages.dedup();
    Some(rest.first()?.reason.because(messages.join("; ")))
}

/// Adds the zero numbers and false flags that the API types omit, since upstream's clients expect them. Also copies the
/// stored fields that berth's types do not have, since other components own those.
fn fill_in_fields(status: &mut Value, stored: &Value, shape: &Shape) {
    match (status, shape) {
        (Value::Array(items), Shape::List(shape)) => {
            for item in items {
                let same = item["name"].as_str().map_or(&Value::Null, |name| stored.find("name", name));
                fill_in_fields(item, same, shape);
            }
        }
        (Value::Object(members), Shape::Object { fields, .. }) => {
            for (name, shape) in fields.iter() {
                match (members.get_mut(&**name), shape) {
                    (Some(member), _) => fill_in_fields(member, &stored[&**name], shape),
                    (None, Shape::Integer { .. }) => drop(members.insert(name.to_string(), 0.into())),
                    (None, Shape::Boolean) => drop(members.insert(name.to_string(), false.into())),
                    (None, _) => {}
                }
            }
            let others = stored.entries().filter(|(name, _)| !fields.contains_key(name.as_str()));
            members.extend(others.map(|(name, member)| (name.clone(), member.clone())));
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::framework::cause::Reason;
    use crate::framework::plan::Obstacle;
    use crate::k8s::resource::SERVICE;

    fn complete(
        stored: &Value,
        report: impl FnOnce(PreviousStatus) -> Report<Value>,
        outcome: &Outcome,
    ) -> Report<Value> {
        let part = json!({"type": "object", "properties": {"name": {"type": "string"}, "up": {"type": "boolean"}}});
        let fields = json!({"count": {"type": "integer"}, "url": {"type": "string"}, "parts": {"type": "array", "items": part}, "conditions": {}});
        let previous =
            PreviousStatus { status: stored, shape: &Shape::of(&json!({"type": "object", "properties": fields})) };
        previous.complete(report(previous), outcome, 2, Timestamp::UNIX_EPOCH)
    }

    #[test]
    fn zeros_are_spelt_out_and_others_fields_are_kept() {
        let stored =
            json!({"url": "/old", "theirs": 1, "parts": [{"name": "gone", "note": 1}, {"name": "a", "note": 2}]});
        let status =
            complete(&stored, |_| Report::new(json!({"parts": [{"name": "a"}]}), None), &Outcome::default()).status;
        assert_eq!([&status["count"], &status["url"], &status["theirs"]], [&json!(0), &Value::Null, &json!(1)]);
        assert_eq!(status["parts"], json!([{"name": "a", "up": false, "note": 2}]));
    }

    #[test]
    fn a_pending_update_names_its_fields() {
        let update =
            PendingUpdate { workload: "Deployment \"a\"".to_owned(), fields: vec!["spec.hostname".to_owned()] };
        let outcome = Outcome { pending: vec![update], ..Outcome::default() };
        let report = complete(&Value::Null, |_| Report::new(json!({}), None), &outcome);
        let message = report.conditions.if_true(UPDATE_PENDING).unwrap().message();
        assert!(message.starts_with("berth would change the pod template of Deployment \"a\" (spec.hostname), and"));
    }

    #[test]
    fn a_refusal_is_reported_once() {
        let shown = Reason::WriteFailed.because("no creating");
        let hidden = Reason::WriteFailed.because("no deleting");
        let outcome = Outcome { refusals: vec![shown.clone(), hidden], ..Outcome::default() };
        let report = complete(&Value::Null, |_| Report::new(json!({}), Some(&shown)), &outcome);
        assert_eq!(report.conditions.if_false(RECONCILED).unwrap().message(), "no deleting");
        assert_eq!(report.events.len(), 2);
    }

    #[test]
    fn a_pass_that_cannot_read_keeps_what_was_known_and_says_so() {
        let routed = json!({"type": "Routed", "status": "True", "lastTransitionTime": "2030-01-01T00:00:00Z"});
        let stored = json!({"count": 1, "conditions": [{"type": "Ready", "status": "True"}, routed]});
        let unread = |outcome| {
            complete(&stored, |previous| previous.report_unreadable(Unknown(&SERVICE), &outcome), &outcome).status
        };
        let obstacles = vec![Obstacle { part: None, cause: Reason::NameTaken.because("it is taken") }];
        assert_eq!(unread(Outcome { obstacles, ..Outcome::default() })["conditions"][0]["reason"], "NameTaken");
        let status = unread(Outcome::default());
        let ready = &status["conditions"][0];
        assert_eq!([&ready["status"], &ready["reason"]], ["Unknown", "CannotRead"]);
        assert_eq!([&status["count"], &status["conditions"][1]], [&json!(1), &routed]);
    }
}
