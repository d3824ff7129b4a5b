//! Submarines. None of Submarine's images is run: tests mark workloads ready themselves.

mod admission;
mod bucket;
mod children;
mod isolation;
mod states;
mod storage;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};

use crate::harness::Namespace;

pub const NAME: &str = "platform";
pub const ROUTE: &str = "submarine-virtual-service";
pub const COMPONENTS: [&str; 6] = ["database", "server", "tensorboard", "mlflow", "minio", "agent"];

/// A valid Submarine with `changes` merged into its spec.
pub fn submarine(ns: &Namespace, changes: Value) -> Value {
    let stored = json!({"enabled": true, "storageSize": "10Gi"});
    let mut spec = json!({
        "version": "0.8.0",
        "server": {"replicas": 1},
        "database": {"storageSize": "1Gi"},
        "tensorboard": stored, "mlflow": stored, "minio": stored,
    });
    json_patch::merge(&mut spec, &changes);
    ns.object("Submarine", NAME, json!({"spec": spec}))
}

/// Creates one, and waits for the last of its workloads.
pub fn launch(ns: &Namespace, changes: Value) -> Value {
    let created = ns.world.api.create(&submarine(ns, changes)).unwrap();
    ns.exists("Deployment", "submarine-agent");
    created
}

pub fn edit(ns: &Namespace, spec: Value) {
    ns.patch("Submarine", NAME, json!({"spec": spec}));
}

pub fn kind_of(component: &str) -> &'static str {
    if component == "database" { "StatefulSet" } else { "Deployment" }
}

pub fn mark_ready(ns: &Namespace, components: &[&str]) {
    components.iter().for_each(|component| ns.mark_ready(kind_of(component), &format!("submarine-{component}")));
}

fn pod_spec(ns: &Namespace, component: &str) -> Value {
    ns.exists(kind_of(component), &format!("submarine-{component}"))["spec"]["template"]["spec"].take()
}

/// Waits for the namespace's Submarine to be in this state, as of its latest generation.
#[track_caller]
fn state(ns: &Namespace, state: &str) -> Value {
    let name = ns.list("Submarine")[0]["metadata"]["name"].take();
    ns.wait("Submarine", name.as_str().unwrap(), |submarine| {
        let status = &submarine["status"];
        status["submarineState"]["state"] == state
            && status["observedGeneration"] == submarine["metadata"]["generation"]
    })
}

fn secret(ns: &Namespace, name: &str, key: &str) -> String {
    let encoded = ns.exists("Secret", name)["data"][key].take();
    String::from_utf8(BASE64_STANDARD.decode(encoded.as_str().unwrap()).unwrap()).unwrap()
}

fn names(ns: &Namespace, kind: &str) -> Vec<String> {
    ns.list(kind).iter().map(|object| object["metadata"]["name"].as_str().unwrap().to_owned()).collect()
}
