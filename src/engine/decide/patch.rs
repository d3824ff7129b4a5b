//! The patch for one child that exists and is ours. It touches only what berth needs, and leaves the rest to whoever
//! set it.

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
    /// The same without its labels, for when a policy refuses those. It is `None` if that leaves nothing or the same.
    pub without_labels: Option<Value>,
}

impl Patch {
    pub fn has_template(&self) -> bool {
        !self.body["spec"]["template"].is_null()
    }

    /// Whether it switches the child on or off, or scales it.
    pub fn switches(&self, child: &Child) -> bool {
        child.power.is_some_and(|power| !at(&self.body, power.field).is_null())
    }
}

/// What a patch is for. One that is more than an update is tried again sooner if it is refused.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PatchPurpose {
    Update,
    Stop,
    Safeguard,
}

/// What there is to do and to say about a child that exists.
#[derive(Default)]
pub struct Update {
    pub patch: Option<Patch>,
    /// It is set if the child's pod template was looked at.
    pub rollout: Option<TemplateVerdict>,
    pub pending: Vec<String>,
    pub contested: Vec<String>,
}

/// `unwritten` is the record that the workload would have, had berth been able to write it without a restart.
pub fn update(owner: Owner, child: &Child, live: Object, unwritten: Option<&str>) -> Update {
    if let Some(body) = stop(child, &live) {
        let patch = Patch { live, body, purpose: PatchPurpose::Stop, without_labels: None };
        return Update { patch: Some(patch), ..Update::default() };
    }
    let (body, mut update) = changes(owner, child, &live, unwritten);
    update.patch = body.map(|body| {
        let has_labels = !body["metadata"]["labels"].is_null();
        let without_labels =
            has_labels.then(|| changes(owner, &with_live_labels(child, &live), &live, unwritten).0).flatten();
        Patch { live, body, purpose: PatchPurpose::Update, without_labels }
    });
    update
}

/// A stop goes alone, so that nothing else that the API server refuses can keep the pod running.
fn stop(child: &Child, live: &Object) -> Option<Value> {
    let power = child.power.filter(|power| !power.is_on && child.managed.contains(&power.field))?;
    let (off, mut body) = (at(child.manifest.json(), power.field), Value::Null);
    body.set(power.field, off.clone());
    if let Some(mark) = power.mark {
        body.set(&["metadata", "annotations", mark], "true");
    }
    (at(live.json(), power.field) != off).then_some(body)
}

fn changes(owner: Owner, child: &Child, live: &Object, unwritten: Option<&str>) -> (Option<Value>, Update) {
    let (mut next, mut update) = (converged(child, live), Update::default());
    owner.mark(&mut next, child.deletion_policy);
    if child.rollout.is_some() {
        let remembered = unwritten.filter(|_| live.annotation(RECORD).is_none()).map(|record| {
            let mut remembered = live.clone();
            remembered.set(&["metadata", "annotations", RECORD], record);
            remembered
        });
        let update_template =
            rollout::update_template(remembered.as_ref().unwrap_or(live), child, owner.metadata, rollout::runs(&next));
        update.rollout = Some(update_template.verdict);
        update.pending = update_template.pending.clone();
        update.contested = update_template.contested.clone();
        update_template.apply(child.resource, live, &mut next);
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

/// Lays our labels, annotations and managed fields over the live object.
fn converged(child: &Child, live: &Object) -> Object {
    let shared = (*child.resource == SERVICE).then(|| shared_service(&child.manifest, live));
    let (mut next, manifest) = (live.clone(), shared.as_ref().unwrap_or(&child.manifest).json());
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

/// Returns a Service's manifest with what others have added to publish it: its type, node ports and further ports.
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
