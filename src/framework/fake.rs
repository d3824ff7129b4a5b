//! An in-memory cluster for table tests of pure code. It uses the real stores, so a test can read only the fields that
//! the operator's cache would keep.

use std::sync::LazyLock;

use jiff::Timestamp;
use serde_json::{Value, json};

use super::info::{KindInfo, Scope, StopSwitch, Webhook};
use super::shape::Shape;
use super::snapshot::Snapshot;
use super::store::State;
use super::view::{Context, View};
use crate::k8s::meta::ObjectMeta;
use crate::k8s::object::Object;
use crate::k8s::resource::{DEPLOYMENT, HTTP_ROUTE, INGRESS, Resource, SERVICE, STATEFUL_SET, VIRTUAL_SERVICE};

pub const NAMESPACE: &str = "team";

static SAMPLES: Resource = Resource::custom("berth.test", "v1", "Sample", "samples");
static ANY: LazyLock<Shape> = LazyLock::new(Shape::default);

/// A kind for the tests of shared code, whose pods have the label `sample`.
pub static SAMPLE: KindInfo = KindInfo {
    children: &[&DEPLOYMENT, &STATEFUL_SET, &SERVICE, &VIRTUAL_SERVICE, &HTTP_ROUTE, &INGRESS],
    stop_switch: Some(StopSwitch::Annotation("stopped")),
    workload_of: |labels| labels.get("sample").map(String::as_str),
    ..KindInfo::new("sample", &SAMPLES, &["v1"], &ANY, Webhook { name: "sample", path: "/sample" })
};

/// A few objects and a clock that stands still.
pub struct FakeCluster {
    snapshot: Snapshot,
    pub now: Timestamp,
}

impl FakeCluster {
    pub fn new(scope: Scope) -> Self {
        Self { snapshot: Snapshot::new(scope), now: "2030-01-01T12:00:00Z".parse().unwrap() }
    }

    pub fn of_samples(objects: impl IntoIterator<Item = Value>) -> Self {
        let mut cluster = Self::new([&SAMPLE].into_iter().collect());
        objects.into_iter().for_each(|object| cluster.put(object));
        cluster
    }

    pub fn context(&self) -> Context<'_> {
        Context { view: &self.snapshot, now: self.now }
    }

    pub fn put(&mut self, object: Value) {
        self.snapshot.insert(&placed(object));
    }

    pub fn get(&self, resource: &'static Resource, name: &str) -> Option<Value> {
        self.snapshot.get(resource, NAMESPACE, name).unwrap().map(|stored| stored.object().into_json())
    }

    /// Applies a merge patch to an object that exists.
    pub fn patch(&mut self, resource: &'static Resource, name: &str, patch: Value) {
        self.put(manifest(resource, name, merged(self.get(resource, name).unwrap(), patch)));
    }

    /// Makes every read of the resource unknown, as a refused watch does.
    pub fn refuse(&mut self, resource: &'static Resource) {
        self.snapshot.store_mut(resource).state = State::Refused("forbidden".to_owned());
    }

    pub fn uninstall(&mut self, resource: &'static Resource) {
        self.snapshot.store_mut(resource).state = State::NotInstalled;
    }
}

pub fn merged(mut base: Value, patch: Value) -> Value {
    json_patch::merge(&mut base, &patch);
    base
}

/// Puts the object into the tests' namespace, unless it names another.
pub fn placed(object: Value) -> Object {
    let mut object = Object::new(object);
    if object.namespace().is_empty() {
        object.set(&["metadata", "namespace"], NAMESPACE);
    }
    object
}

/// Returns an object with the uid `<plural>-<name>`, and with `body` applied as a merge patch.
pub fn manifest(resource: &Resource, name: &str, body: Value) -> Value {
    let metadata = json!({"name": name, "namespace": NAMESPACE, "uid": format!("{}-{name}", resource.plural)});
    merged(json!({"apiVersion": resource.api_version(), "kind": resource.kind, "metadata": metadata}), body)
}

/// Makes `object` a child of the parent that `manifest` returns for this resource and name.
pub fn owned_by(parent: &Resource, name: &str, object: Value) -> Value {
    let uid = format!("{}-{name}", parent.plural);
    let owner =
        json!({"apiVersion": parent.api_version(), "kind": parent.kind, "name": name, "uid": uid, "controller": true});
    merged(object, json!({"metadata": {"ownerReferences": [owner]}}))
}

/// Returns the metadata of the Sample `a`.
pub fn sample() -> ObjectMeta {
    Object::new(manifest(&SAMPLES, "a", json!({}))).metadata()
}

/// Returns a child of the Sample `a`.
pub fn child_of_sample(resource: &Resource, name: &str, body: Value) -> Value {
    owned_by(&SAMPLES, "a", manifest(resource, name, body))
}
