//! When a workload's pod template may change. A template that changes restarts its pod, so one is rendered only when
//! the user caused it or nothing runs. A difference that comes from berth waits, and shows in status.

#[cfg(test)]
mod tests;

use serde_json::Value;

use crate::framework::child::{Child, Rollout};
use crate::framework::record::{RECORD, Record};
use crate::framework::shape::Shape;
use crate::k8s::diff::template_differences;
use crate::k8s::json::{Json, at, merge_patch};
use crate::k8s::meta::ObjectMeta;
use crate::k8s::object::Object;
use crate::k8s::pod_spec::PodSpec;
use crate::k8s::resource::{DEPLOYMENT, Resource};

/// Bounds the restarts that others' edits can cause between two of the user's, and the size of its record.
const MAX_REPAIRS: usize = 8;

/// What becomes of a workload's template.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TemplateVerdict {
    Current,
    /// berth would render another template, and waits for a reason to.
    Pending,
    /// The template is replaced by berth's rendering. `restarts` says whether running pods feel that.
    Render {
        reason: RenderReason,
        restarts: bool,
    },
}

/// Why a template is rendered again. Of several reasons, the one listed first is given.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum RenderReason {
    #[error("its spec was edited")]
    Edited,
    #[error("a refresh was asked for")]
    Refreshed,
    #[error("its pod cannot start as it is")]
    Forced,
    #[error("something else changed its pod template")]
    Drifted,
    #[error("no pod is running")]
    Idle,
}

/// A verdict, with the edits to the workload that follow from it.
pub struct TemplateUpdate {
    pub verdict: TemplateVerdict,
    /// The fields of the template whose change waits.
    pub pending: Vec<String>,
    /// The fields that somebody has changed again after a repair, and that berth leaves as they are.
    pub contested: Vec<String>,
    record: Record,
    template: Option<Value>,
    /// The workload's own labels that berth once set and no longer wants.
    retired_labels: Vec<String>,
}

/// Whether the workload asks for any pod.
pub fn runs(workload: &Object) -> bool {
    workload.spec()["replicas"] != 0
}

/// Adds the record to a workload that is about to be created.
pub fn begin(manifest: &mut Object, child: &Child, parent: &ObjectMeta) {
    Record::of(manifest.template(), child, parent).write(manifest);
}

/// Decides about the template of a live workload. `will_run` says whether it asks for any pod after this pass.
pub fn update_template(live: &Object, child: &Child, parent: &ObjectMeta, will_run: bool) -> TemplateUpdate {
    let (wanted, held) = (child.manifest.template(), live.template());
    let fresh = Record::of(wanted, child, parent);
    let record = record_of(live, child, parent, &fresh);
    let retired_labels = record.own.iter().filter(|key| !fresh.own.contains(key)).cloned().collect();

    let is_outdated = record.rendered != fresh.rendered;
    let is_anothers = record.adopted.is_some() && record.stored.is_some();
    let is_pending = (is_outdated || is_anothers) && Record::of(held, child, parent).rendered != fresh.rendered;
    let is_forced = child.rollout.as_ref().is_some_and(|rollout| rollout.forced || is_a_copy(rollout, held, wanted));
    let drift = (!record.is_current(live.generation()) && has_drifted(&record, held, wanted))
        .then(|| template_differences(held, &with_others_metadata(wanted, held, &record), "spec.template"));
    // A change of berth's own is among the differences too, and must not earn a contested template another restart.
    let is_contested =
        |drift: &Vec<_>| are_all_repaired(&record, drift) || (is_outdated && !record.repaired.is_empty());
    let contested = drift.clone().filter(|drift| runs(live) && is_contested(drift)).unwrap_or_default();
    let reason = if record.inputs != fresh.inputs {
        RenderReason::Edited
    } else if !fresh.refresh.is_empty() && record.refresh != fresh.refresh {
        RenderReason::Refreshed
    } else if is_forced && (is_outdated || is_pending) {
        RenderReason::Forced
    } else if drift.is_some() && contested.is_empty() {
        RenderReason::Drifted
    } else if !runs(live) && ((is_outdated && !is_anothers) || (is_pending && will_run)) {
        RenderReason::Idle
    } else {
        let verdict = if is_pending { TemplateVerdict::Pending } else { TemplateVerdict::Current };
        let mut pending = Vec::new();
        if is_pending {
            pending = template_differences(held, &with_others_metadata(wanted, held, &record), "");
        }
        let mut record = record;
        record.refresh = fresh.refresh;
        record.own = fresh.own;
        return TemplateUpdate { verdict, pending, contested, record, template: None, retired_labels };
    };
    let template = with_others_metadata(wanted, held, &record);
    let differs =
        fresh.fingerprint(held) != fresh.rendered || record.fingerprint(&template) != record.fingerprint(held);
    let verdict = TemplateVerdict::Render { reason, restarts: runs(live) && differs };
    let mut fresh = fresh;
    fresh.generation = record.generation;
    if !matches!(reason, RenderReason::Edited | RenderReason::Refreshed) {
        fresh.repaired = record.repaired;
    }
    if reason == RenderReason::Drifted && runs(live) {
        let new: Vec<_> = drift.into_iter().flatten().filter(|field| !fresh.repaired.contains(field)).collect();
        fresh.repaired.extend(new.into_iter().take(MAX_REPAIRS));
    }
    TemplateUpdate {
        verdict,
        pending: Vec::new(),
        contested: Vec::new(),
        record: fresh,
        template: Some(template),
        retired_labels,
    }
}

/// Whether each of these fields has had its one repair. They include any that a webhook adds or that is pending.
fn are_all_repaired(record: &Record, fields: &[String]) -> bool {
    record.repaired.len() >= MAX_REPAIRS || fields.iter().all(|field| record.repaired.contains(field))
}

/// Whether the live template was made for another parent, such as the one that was backed up.
fn is_a_copy(rollout: &Rollout, held: &Value, wanted: &Value) -> bool {
    let (held, wanted) = (PodSpec::new(&held["spec"]), PodSpec::new(&wanted["spec"]));
    let Some((held, wanted)) = held.first_container().zip(wanted.first_container()) else { return false };
    rollout.identity.iter().filter_map(|name| held.variable(name).zip(wanted.variable(name))).any(|(was, is)| was != is)
}

/// Returns the workload's record, or one that adopts its template as it is.
fn record_of(live: &Object, child: &Child, parent: &ObjectMeta, fresh: &Record) -> Record {
    let Some(mut record) = Record::read(live.annotation(RECORD)) else {
        let mut adopted = Record::of(live.template(), child, parent);
        let held = std::mem::replace(&mut adopted.rendered, fresh.rendered.clone());
        adopted.adopted = Some(live.generation());
        adopted.accept(held);
        return adopted;
    };
    // If nobody has edited the workload, a difference in its template is the server's own doing.
    if record.is_current(live.generation()) {
        record.accept(record.fingerprint(live.template()));
    }
    record
}

/// Whether somebody changed the template. A field that is newer than berth may be a new default, and does not count.
fn has_drifted(record: &Record, held: &Value, wanted: &Value) -> bool {
    if record.fingerprint(held) == record.expected() {
        return false;
    }
    let mut known = held.clone();
    Shape::pod_template(&[]).remove_unknown_fields(&mut known, wanted);
    let fingerprint = record.fingerprint(&known);
    known == *held || (fingerprint != record.expected() && fingerprint != record.rendered)
}

/// Returns the wanted template with the labels and annotations that others have put on the live one.
fn with_others_metadata(wanted: &Value, held: &Value, record: &Record) -> Value {
    let mut template = wanted.clone();
    for (map, ours) in [("labels", &record.labels), ("annotations", &record.annotations)] {
        for (key, value) in held["metadata"][map].entries() {
            if !ours.contains(key) && wanted["metadata"][map].get(key).is_none() {
                template.set(&["metadata", map, key], value.clone());
            }
        }
    }
    template
}

impl TemplateUpdate {
    /// Makes the edits in `next`, which is `live` with the pass's other changes.
    pub fn apply(self, resource: &Resource, live: &Object, next: &mut Object) {
        for key in &self.retired_labels {
            next.unset(&["metadata", "labels", key]);
        }
        if let Some(template) = self.template {
            next.set(&["spec", "template"], template);
        }
        self.record.write(next);
        // The generation alone is worth no write, and no edit that a Deployment would have to roll out.
        let is_edited = |path| at(next.json(), path) != at(live.json(), path);
        // With the generation on record, a contested template would pass for what the server made of berth's.
        if self.contested.is_empty() && (is_edited(&["spec"]) || is_edited(&["metadata", "annotations"])) {
            stamp_generation(resource, self.record, live, next);
        }
    }
}

/// Writes the record with the generation that the workload has once `live` has been patched to `next`.
fn stamp_generation(resource: &Resource, mut record: Record, live: &Object, next: &mut Object) {
    // A Deployment counts a change to its annotations, and so to the record, as an edit.
    let is_edit = *resource == DEPLOYMENT || next.spec() != live.spec();
    record.generation = Some(live.generation() + i64::from(is_edit)).filter(|generation| *generation > 1);
    record.write(next);
}

/// Returns the patch that brings the record up to what the server made of berth's write, if it does not say that yet.
/// An admission plugin or a default unknown to berth may have changed the template.
pub fn acknowledge(resource: &Resource, written: &Object) -> Option<Value> {
    let before = Record::read(written.annotation(RECORD))?;
    let mut record = before.clone();
    record.accept(record.fingerprint(written.template()));
    // A generation that the workload has yet to reach would make the next edit pass for berth's own.
    if record == before && record.generation <= Some(written.generation()) {
        return None;
    }
    let mut next = written.clone();
    stamp_generation(resource, record, written, &mut next);
    merge_patch(written.json(), next.json())
}
