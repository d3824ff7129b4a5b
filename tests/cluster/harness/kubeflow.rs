//! What the tests of Kubeflow's three kinds share: samples, stand-ins for the kubelet, and a world with other settings.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, PoisonError, RwLock, RwLockReadGuard};

use serde_json::{Value, json};
use xtask::testbed::{Scratch, free_port};
use xtask::workspace;

use super::{GATEWAY_API, ISTIO, Namespace, Setup, World};

/// Our example of a kind, moved into `ns`.
pub fn example(kind: &str, ns: &Namespace) -> String {
    moved(&workspace::root().join(format!("examples/{kind}.yaml")), ns)
}

/// Upstream's samples of a kind, each moved into `ns`. Without them it says that they are skipped, and gives our example.
pub fn samples(kind: &str, ns: &Namespace) -> Vec<String> {
    let Some(shared) =
        workspace::shared_or_stand_in(&format!("upstream's {kind} samples, for which our example stands in"))
    else {
        return vec![example(kind, ns)];
    };
    let files = fs::read_dir(shared.join("manifests").join(kind)).unwrap();
    let samples: Vec<_> = files.map(|file| moved(&file.unwrap().path(), ns)).collect();
    assert!(!samples.is_empty(), "the reference folder has no {kind} samples");
    samples
}

fn moved(file: &Path, ns: &Namespace) -> String {
    let text = fs::read_to_string(file).unwrap().replace("team-a", &ns.name);
    text.lines().filter(|line| !line.starts_with("  namespace:")).map(|line| format!("{line}\n")).collect()
}

pub fn merged(mut base: Value, patch: Value) -> Value {
    json_patch::merge(&mut base, &patch);
    base
}

pub fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

pub fn pod_spec(workload: &Value) -> &Value {
    &workload["spec"]["template"]["spec"]
}

/// A Notebook's body, with `more` laid over its pod spec.
pub fn notebook(more: Value) -> Value {
    json!({"spec": {"template": {"spec": merged(json!({"containers": [{"name": "server", "image": "lab:1"}]}), more)}}})
}

pub fn tensorboard(log_dir: &str) -> Value {
    json!({"spec": {"type": "tensorboard", "tensorboardSpec": {"logDir": log_dir}}})
}

pub fn annotated(key: &str, value: impl Into<Value>) -> Value {
    json!({"metadata": {"annotations": {key: value.into()}}})
}

pub fn mounting(claim: &str) -> Value {
    json!({"volumes": [{"name": "data", "persistentVolumeClaim": {"claimName": claim}}]})
}

pub fn claim(ns: &Namespace, name: &str, modes: &[&str]) {
    let spec = json!({"accessModes": modes, "resources": {"requests": {"storage": "1Gi"}}});
    ns.create("PersistentVolumeClaim", name, json!({"spec": spec}));
}

/// Somebody else's pod that mounts the claim.
pub fn holder(ns: &Namespace, name: &str, claim: &str, node: Option<&str>) {
    let spec = json!({"nodeName": node, "containers": [{"name": "job", "image": "job:1"}]});
    ns.create("Pod", name, json!({"spec": merged(spec, mounting(claim))}));
}

/// Stands in for the workload's controller, the scheduler and the kubelet: a pod from the template, with this status.
pub fn pod_of(ns: &Namespace, kind: &str, workload: &str, node: Option<&str>, status: Value) {
    let (template, name) = (ns.exists(kind, workload)["spec"]["template"].clone(), format!("{workload}-0"));
    ns.create("Pod", &name, merged(template, json!({"spec": {"nodeName": node}})));
    ns.patch("Pod", &format!("{name}/status"), json!({"status": status}));
}

pub fn running() -> Value {
    json!({"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]})
}

/// Stands in for a controller that reports on the object.
pub fn report(ns: &Namespace, kind: &str, name: &str, reason: &str, message: &str) -> String {
    let (subject, event) = (ns.exists(kind, name), format!("{name}.{}", reason.to_lowercase()));
    let involved = json!({"kind": kind, "name": name, "namespace": ns.name, "uid": subject["metadata"]["uid"]});
    let body = json!({"involvedObject": involved, "type": "Warning", "reason": reason, "message": message, "count": 1});
    ns.create("Event", &event, body);
    event
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "expected {part:?} in: {text}");
}

#[track_caller]
pub fn assert_refused(ns: &Namespace, kind: &str, name: &str, body: Value, field: &str, text: &str) {
    let response = ns.world.api.try_create(&ns.object(kind, name, body)).unwrap();
    assert_eq!(response.code, 422, "{response}");
    let is_it = |cause: &Value| cause["field"] == field && cause["message"].as_str().unwrap().contains(text);
    assert!(items(&response.body["details"]["causes"]).iter().any(is_it), "expected {field}: {text} in {response}");
}

#[track_caller]
pub fn assert_controlled(child: &Value, parent: &Value, api_version: &str) {
    let owner = json!({
        "apiVersion": api_version,
        "kind": parent["kind"],
        "name": parent["metadata"]["name"],
        "uid": parent["metadata"]["uid"],
        "controller": true,
        "blockOwnerDeletion": true,
    });
    assert_eq!(child["metadata"]["ownerReferences"], json!([owner]));
}

/// berth with culling on, three Viewers to a namespace, a default pod spec in a file, and another cluster domain.
pub struct Tuned {
    world: World,
    pub pod_spec_file: PathBuf,
    _scratch: Scratch,
}

static TUNED: LazyLock<RwLock<Tuned>> = LazyLock::new(|| {
    let scratch = Scratch::new().unwrap();
    let pod_spec_file = scratch.write("pod.yaml", "{}").unwrap();
    let flags = [
        "--stop-idle=notebook",
        "--busy-cpu=off",
        "--notebook-idle-time=1h",
        "--probe-period=1s",
        "--probe-url=http://127.0.0.1:{namespace}",
        "--notebook-enable-lab",
        "--notebook-fs-group=false",
        "--gateway-has-login",
        "--viewer-max=3",
        "--cluster-domain=example.test",
        &format!("--pvcviewer-pod-spec={}", pod_spec_file.display()),
    ];
    let world = World::start(Setup { flags: &flags, crds: &[ISTIO, GATEWAY_API], ..Setup::default() });
    RwLock::new(Tuned { world, pod_spec_file, _scratch: scratch })
});

impl Tuned {
    pub fn shared() -> RwLockReadGuard<'static, Tuned> {
        TUNED.read().unwrap_or_else(PoisonError::into_inner)
    }

    /// Runs a test that stops berth, while no other test uses this world.
    pub fn alone(test: impl FnOnce(&Tuned)) {
        let tuned = TUNED.write().unwrap_or_else(PoisonError::into_inner);
        test(&tuned);
    }

    /// Named for a loopback port that is reserved for the test, which is where berth probes its Notebooks.
    pub fn namespace(&self) -> Namespace<'_> {
        self.world.namespace_named(&free_port().unwrap().to_string())
    }

    /// Runs `store` with neither berth nor its webhooks, as before it was installed.
    pub fn without_berth(&self, store: impl FnOnce()) {
        let api = &self.world.api;
        self.world.berth().stop().unwrap();
        for kind in ["MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"] {
            api.delete("admissionregistration.k8s.io/v1", kind, "", "berth").unwrap();
        }
        let ns = self.namespace();
        super::eventually("the API server to forget the webhooks", || {
            api.create(&ns.object("PVCViewer", "canary", json!({"spec": {"pvc": ""}}))).map(drop)
        });
        let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(store));
        self.world.berth().restart().unwrap();
        outcome.unwrap();
    }
}
