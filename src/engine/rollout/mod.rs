//! Decides when a workload's pod template may change.
//!
//! A changed template restarts the pods. So berth renders it again only for a `RenderReason`, such as an edit by the
//! user, or when no pod is running. A difference that berth itself causes, by an upgrade or a new setting, is deferred
//! and shown in the status. To tell these cases apart, berth keeps a `Record` of fingerprints in an annotation of the
//! workload.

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

/// Limits how many restarts the repair of others' edits can cause between two edits by the user. It also limits the
/// size of the record.
const MAX_REPAIRS: usize = 8;

/// What becomes of a workload's template.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TemplateVerdict {
    Current,
    /// berth would render a different template, but defers that until there is a `RenderReason`.
    Pending,
    /// The template is replaced by berth's rendering. `restarts` says whether that restarts running pods.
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
    /// The fields of the template whose change is deferred.
    pub pending: Vec<String>,
    /// The fields that somebody has changed again after a repair, and that berth leaves as they are.
    pub contested: Vec<String>,
    record: Record,
    template: Option<Value>,
    /// The workload's own labels that berth once set and no longer wants.
    retired_labels: Vec<String>,
}

pub fn has_replicas(workload: &Object) -> bool {
    workload.spec()["replicas"] != 0
}

/// Adds the record to a workload that is about to be created.
pub fn add_record(manifest: &mut Object, child: &Child, parent: &ObjectMeta) {
    Record::of(manifest.template(), child, parent).write(manifest);
}

/// Decides whether to replace the template of a live workload. `will_run` says whether the workload has any replicas
/// after this pass.
pub fn update_template(live: &Object, child: &Child, parent: &ObjectMeta, will_run: bool) -> TemplateUpdate {
    let wanted = child.manifest.template();
    let current = live.template();
    let fresh = Record::of(wanted, child, parent);
    let record = record_of(live, child, parent, &fresh);
    let retired_labels = record.own.iter().filter(|key| !fresh.own.contains(key)).cloned().collect();

    let is_outdated = record.rendered != fresh.rendered;
    let is_adopted = record.adopted.is_some() && record.stored.is_some();
    let is_pending = (is_outdated || is_adopted) && Record::of(current, child, parent).rendered != fresh.rendered;
    let is_forced =
        child.rollout.as_ref().is_some_and(|rollout| rollout.forced || is_for_another_parent(rollout, current, wanted));
    let drift = (!record.is_current(live.generation()) && has_drifted(&record, current, wanted))
        .then(|| template_differences(current, &with_others_metadata(wanted, current, &record), "spec.template"));
    // If berth's own rendering has changed, that change shows up in the drift too. It must not count as a new field to
    // repair, or a contested template would be restarted again.
    let is_contested =
        |drift: &Vec<_>| are_all_repaired(&record, drift) || (is_outdated && !record.repaired.is_empty());
    let contested = drift.clone().filter(|drift| has_replicas(live) && is_contested(drift)).unwrap_or_default();
    let reason = if record.inputs != fresh.inputs {
        RenderReason::Edited
    } else if !fresh.refresh.is_empty() && record.refresh != fresh.refresh {
        RenderReason::Refreshed
    } else if is_forced && (is_outdated || is_pending) {
        RenderReason::Forced
    } else if drift.is_some() && contested.is_empty() {
        RenderReason::Drifted
    } else if !has_replicas(live) && ((is_outdated && !is_adopted) || (is_pending && will_run)) {
        RenderReason::Idle
    } else {
        let verdict = if is_pending { TemplateVerdict::Pending } else { TemplateVerdict::Current };
        let mut pending = Vec::new();
        if is_pending {
            pending = template_differences(current, &with_others_metadata(wanted, current, &record), "");
        }
        let mut record = record;
        record.refresh = fresh.refresh;
        record.own = fresh.own;
        return TemplateUpdate { verdict, pending, contested, record, template: None, retired_labels };
    };
    let template = with_others_metadata(wanted, current, &record);
    let differs =
        fresh.fingerprint(current) != fresh.rendered || record.fingerprint(&template) != record.fingerprint(current);
    let verdict = TemplateVerdict::Render { reason, restarts: has_replicas(live) && differs };
    let mut fresh = fresh;
    fresh.generation = record.generation;
    if !matches!(reason, RenderReason::Edited | RenderReason::Refreshed) {
        fresh.repaired = record.repaired;
    }
    if reason == RenderReason::Drifted && has_replicas(live) {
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

/// Whether each of these fields has already been repaired once, or the limit on repairs has been reached. The fields
/// include any that a webhook adds or whose change is pending.
fn are_all_repaired(record: &Record, fields: &[String]) -> bool {
    record.repaired.len() >= MAX_REPAIRS || fields.iter().all(|field| record.repaired.contains(field))
}

/// Whether the live template was made for another parent, such as the one that was backed up.
fn is_for_another_parent(rollout: &Rollout, current: &Value, wanted: &Value) -> bool {
    let current = PodSpec::new(&current["spec"]);
    let wanted = PodSpec::new(&wanted["spec"]);
    let Some((current, wanted)) = current.first_container().zip(wanted.first_container()) else { return false };
    rollout
        .identity
        .iter()
        .filter_map(|name| current.variable(name).zip(wanted.variable(name)))
        .any(|(was, is)| was != is)
}

/// Returns the workload's record. If the workload has none, this returns a new record that accepts its template as it
/// is.
fn record_of(live: &Object, child: &Child, parent: &ObjectMeta, fresh: &Record) -> Record {
    let Some(mut record) = Record::read(live.annotation(RECORD)) else {
        let mut adopted = Record::of(live.template(), child, parent);
        let current = std::mem::replace(&mut adopted.rendered, fresh.rendered.clone());
        adopted.adopted = Some(live.generation());
        adopted.accept(current);
        return adopted;
    };
    // If nobody but berth has edited the workload, any difference in its template comes from the API server.
    if record.is_current(live.generation()) {
        record.accept(record.fingerprint(live.template()));
    }
    record
}

/// Whether somebody else has changed the template. A field that berth's schema does not know is ignored, since it may
/// be a new default of a newer API server.
fn has_drifted(record: &Record, current: &Value, wanted: &Value) -> bool {
    if record.fingerprint(current) == record.expected() {
        return false;
    }
    let mut known = current.clone();
    Shape::pod_template(&[]).remove_unknown_fields(&mut known, wanted);
    let fingerprint = record.fingerprint(&known);
    known == *current || (fingerprint != record.expected() && fingerprint != record.rendered)
}

/// Returns the wanted template with the labels and annotations that others have put on the live one.
fn with_others_metadata(wanted: &Value, current: &Value, record: &Record) -> Value {
    let mut template = wanted.clone();
    for (map, ours) in [("labels", &record.labels), ("annotations", &record.annotations)] {
        for (key, value) in current["metadata"][map].entries() {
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
        // The generation is recorded only along with another edit. By itself it is not worth a write, least of all one
        // that a Deployment counts as a new generation to roll out.
        let is_edited = |path| at(next.json(), path) != at(live.json(), path);
        // The generation is not recorded for a contested template either. The next pass would then mistake the other
        // writer's changes for the API server's defaults.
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

/// Returns the patch that makes the record match the template as the API server stored it, or `None` if it matches
/// already. An admission plugin, or a default that berth does not know, may have changed the template during the write.
pub fn record_correction(resource: &Resource, written: &Object) -> Option<Value> {
    let before = Record::read(written.annotation(RECORD))?;
    let mut record = before.clone();
    record.accept(record.fingerprint(written.template()));
    // The record must also be corrected if its generation is ahead of the workload's. Otherwise somebody else's next
    // edit would be mistaken for berth's own.
    if record == before && record.generation <= Some(written.generation()) {
        return None;
    }
    let mut next = written.clone();
    stamp_generation(resource, record, written, &mut next);
    merge_patch(written.json(), next.json())
}
