//! Computes the patch for a child that exists and belongs to the parent. The patch changes only the fields that berth
//! manages, and leaves the rest to whoever set them.

use serde_json::Value;

use crate::engine::ownership::Owner;
use crate::engine::rollout::{self, TemplateVerdict};
use crate::framework::child::{Child, Power};
use crate::framework::record::{RECORD, Record};
use crate::k8s::json::{Json, at, equivalent, merge_patch};
use crate::k8s::object::Object;
use crate::k8s::resource::SERVICE;

/// A merge patch for a child.
#[derive(Debug)]
pub struct Patch {
    pub live: Object,
    pub body: Value,
    pub purpose: PatchPurpose,
    /// A fallback for when a policy refuses the labels: the same patch without its label changes. `None` if the patch
    /// changes no labels, or nothing but labels.
    pub without_labels: Option<Value>,
}

impl Patch {
    pub fn has_template(&self) -> bool {
        !self.body["spec"]["template"].is_null()
    }

    /// Whether the patch starts, stops or scales the child.
    pub fn changes_power(&self, child: &Child) -> bool {
        child.power.is_some_and(|power| !at(&self.body, power.field).is_null())
    }
}

/// What a patch is for. A refused stop or safeguard is retried sooner than a refused update.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PatchPurpose {
    Update,
    Stop,
    Safeguard,
}

/// The patch for an existing child, and what to report about its pod template. See `ChildDecision` for the fields.
#[derive(Default)]
pub struct Update {
    pub patch: Option<Patch>,
    pub rollout: Option<TemplateVerdict>,
    pub pending: Vec<String>,
    pub contested: Vec<String>,
}

/// Compares the child with its live object. `unwritten` is the workload's template record, if berth keeps that in
/// memory because writing it would restart the pods.
pub fn update(owner: Owner, child: &Child, live: Object, unwritten: Option<&str>) -> Update {
    if let Some(body) = stop_patch(child, &live) {
        let patch = Patch { live, body, purpose: PatchPurpose::Stop, without_labels: None };
        return Update { patch: Some(patch), ..Update::default() };
    }
    let (body, mut update) = changes(owner, child, &live, unwritten);
    update.patch = body.map(|body| {
        let has_labels = !body["metadata"]["labels"].is_null();
        let without_labels =
            if has_labels { changes(owner, &with_live_labels(child, &live), &live, unwritten).0 } else { None };
        Patch { live, body, purpose: PatchPurpose::Update, without_labels }
    });
    update
}

/// Returns the patch that stops the child, if it should stop and has not. A stop is sent without any other change,
/// since the API server might refuse that change and so keep the pod running.
fn stop_patch(child: &Child, live: &Object) -> Option<Value> {
    let power = child.power.filter(|power| !power.is_on && child.managed.contains(&power.field))?;
    let off = at(child.manifest.json(), power.field);
    let mut body = Value::Null;
    body.set(power.field, off.clone());
    if let Some(mark) = power.mark {
        body.set(&["metadata", "annotations", mark], "true");
    }
    (at(live.json(), power.field) != off).then_some(body)
}

fn changes(owner: Owner, child: &Child, live: &Object, unwritten: Option<&str>) -> (Option<Value>, Update) {
    let mut next = with_managed_fields(child, live);
    let mut update = Update::default();
    owner.mark(&mut next, child.deletion_policy);
    if child.rollout.is_some() {
        let remembered = unwritten.filter(|_| live.annotation(RECORD).is_none()).map(|record| {
            let mut remembered = live.clone();
            remembered.set(&["metadata", "annotations", RECORD], record);
            remembered
        });
        let template = rollout::update_template(
            remembered.as_ref().unwrap_or(live),
            child,
            owner.metadata,
            rollout::has_replicas(&next),
        );
        update.rollout = Some(template.verdict);
        update.pending = template.pending.clone();
        update.contested = template.contested.clone();
        template.apply(child.resource, live, &mut next);
    }
    (merge_patch(live.json(), next.json()), update)
}

/// Returns the child with those labels that berth has already put on the live object, and no others.
fn with_live_labels(child: &Child, live: &Object) -> Child {
    let own = Record::read(live.annotation(RECORD)).map(|record| record.own).unwrap_or_default();
    let labels = live.json()["metadata"]["labels"].entries().filter(|(key, _)| own.contains(key));
    let mut child = child.clone();
    child.manifest.set(&["metadata", "labels"], labels.map(|(key, value)| (key, value.clone())).collect::<Value>());
    child
}

/// Returns the live object with the child's labels, annotations and managed fields applied to it.
fn with_managed_fields(child: &Child, live: &Object) -> Object {
    let shared = (*child.resource == SERVICE).then(|| shared_service(&child.manifest, live));
    let mut next = live.clone();
    let manifest = shared.as_ref().unwrap_or(&child.manifest).json();
    for key in &child.retired {
        next.unset(&["metadata", "annotations", key]);
    }
    if let Some(Power { field, is_on: true, mark: Some(mark) }) = child.power
        && next.unset(&["metadata", "annotations", mark]).is_some()
    {
        next.set(field, 1);
    }
    for map in ["labels", "annotations"] {
        for (key, value) in manifest["metadata"][map].entries() {
            next.set(&["metadata", map, key], value.clone());
        }
    }
    for field in child.managed.iter().filter(|field| !equivalent(at(live.json(), field), at(manifest, field))) {
        match at(manifest, field) {
            Value::Null => drop(next.unset(field)),
            wanted => next.set(field, wanted.clone()),
        }
    }
    next
}

/// Returns a Service's manifest, merged with what others have set in order to expose the Service: its type, node ports
/// and extra ports.
fn shared_service(wanted: &Object, live: &Object) -> Object {
    let mut shared = wanted.clone();
    if matches!(live.spec()["type"].text(), "NodePort" | "LoadBalancer") {
        shared.set(&["spec", "type"], live.spec()["type"].clone());
    }
    let mut ports = live.spec()["ports"].items().to_vec();
    for own in wanted.spec()["ports"].items() {
        let has_its_number = |port: &Value| port["port"] == own["port"] && port["protocol"] == own["protocol"];
        let has_its_name = |port: &Value| port["name"] == own["name"] || port["name"].is_blank();
        match ports.iter().position(has_its_number).or_else(|| ports.iter().position(has_its_name)) {
            Some(index) => json_patch::merge(&mut ports[index], own),
            None => ports.push(own.clone()),
        }
        ports.retain(|port| port["name"] != own["name"] || has_its_number(port));
    }
    shared.set(&["spec", "ports"], ports);
    shared
}
