//! Completes a kind's report into the status to store.

use jiff::Timestamp;
use serde_json::json;

use crate::model::child::REFRESH;
use crate::model::condition::Condition;
use crate::model::json::{Json, drop_nulls};
use crate::model::object::Object;
use crate::model::outcome::{Outcome, Report};

/// Adds what every kind says in the same way. The result's `fields` is the whole status.
pub fn complete(report: Report, parent: &Object, outcome: &Outcome, now: Timestamp) -> Report {
    let Report { fields: mut status, mut conditions, mut notices, milestones } = report;
    if let Some(invalidity) = outcome.invalidity() {
        conditions.push(Condition::unless("Valid", Some(&invalidity), ""));
        notices.extend(invalidity.notice());
    }
    if !outcome.pending.is_empty() {
        let message = format!(
            "berth would render {} differently, and waits so that nothing restarts. The change applies with the next edit or start, or \
             when the annotation {REFRESH} gets a new value",
            outcome.pending.join(" and ")
        );
        // With no reason, since Kubeflow's web app shows any condition that has one as a warning.
        conditions.push(Condition { reason: None, ..Condition::new("UpdatePending", true, "", &message) });
    }
    let conditions: Vec<_> = conditions.into_iter().map(|condition| condition.settle(&parent["status"], now)).collect();
    status.set(&["conditions"], json!(conditions));
    status.set(&["observedGeneration"], parent.generation());
    drop_nulls(&mut status);
    let mut seen = std::collections::HashSet::new();
    notices.retain(|notice| seen.insert(notice.clone()));
    Report { fields: status, conditions, notices, milestones }
}
