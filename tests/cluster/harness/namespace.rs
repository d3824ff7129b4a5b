//! One test's namespace, with short ways to act in it as a user and to watch what berth does.

use std::io::Write;
use std::process::Stdio;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use xtask::testbed::{AuditEntry, BERTH, wait_for};

use super::{TIMEOUT, World, condition, eventually};

pub struct Namespace<'a> {
    pub world: &'a World,
    pub name: String,
}

/// What kubectl said.
#[derive(Debug)]
pub struct Applied {
    pub succeeded: bool,
    pub stdout: String,
    /// Warnings and errors.
    pub stderr: String,
}

impl World {
    /// A new namespace with its default service account.
    pub fn namespace(&self) -> Namespace<'_> {
        static COUNT: AtomicUsize = AtomicUsize::new(0);
        self.namespace_named(&format!("test-{}", COUNT.fetch_add(1, Ordering::Relaxed)))
    }

    pub fn namespace_named(&self, name: &str) -> Namespace<'_> {
        self.api.apply(&json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}})).unwrap();
        self.api.apply(&json!({"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": "default", "namespace": name}})).unwrap();
        Namespace { world: self, name: name.to_owned() }
    }
}

fn api_version(kind: &str) -> &'static str {
    match kind {
        "PVCViewer" => "kubeflow.org/v1alpha1",
        "Notebook" | "Viewer" => "kubeflow.org/v1beta1",
        "Submarine" => "submarine.apache.org/v1",
        "Instance" | "Template" | "Tenant" | "SharedVolume" => "crownlabs.polito.it/v1alpha2",
        "Workspace" => "crownlabs.polito.it/v1alpha1",
        "Hub" | "UserServer" => "berth.dev/v1alpha1",
        "Deployment" | "StatefulSet" | "ReplicaSet" | "DaemonSet" => "apps/v1",
        "Role" | "RoleBinding" => "rbac.authorization.k8s.io/v1",
        "Ingress" | "NetworkPolicy" => "networking.k8s.io/v1",
        "Middleware" => "traefik.io/v1alpha1",
        "VirtualService" => "networking.istio.io/v1alpha3",
        "HTTPRoute" => "gateway.networking.k8s.io/v1",
        "VirtualMachine" | "VirtualMachineInstance" => "kubevirt.io/v1",
        "DataVolume" => "cdi.kubevirt.io/v1beta1",
        _ => "v1",
    }
}

impl Namespace<'_> {
    /// An object of this namespace, with `body` as its other top-level members.
    pub fn object(&self, kind: &str, name: &str, body: Value) -> Value {
        let mut object =
            json!({"apiVersion": api_version(kind), "kind": kind, "metadata": {"name": name, "namespace": self.name}});
        json_patch::merge(&mut object, &body);
        object
    }

    #[track_caller]
    pub fn create(&self, kind: &str, name: &str, body: Value) -> Value {
        self.world.api.create(&self.object(kind, name, body)).unwrap()
    }

    /// The API's path of the object, or of its collection if `name` is empty.
    pub fn path(&self, kind: &str, name: &str) -> String {
        self.world.api.path(api_version(kind), kind, &self.name, name).unwrap()
    }

    /// Runs the real kubectl in this namespace.
    pub fn kubectl(&self, arguments: &[&str], input: &str) -> Applied {
        let mut command = self.world.cluster.kubectl();
        command
            .args(["--namespace", &self.name])
            .args(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Applied { succeeded: output.status.success(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    pub fn apply(&self, manifests: &str) -> Applied {
        self.kubectl(&["apply", "--filename", "-"], manifests)
    }

    pub fn get(&self, kind: &str, name: &str) -> Option<Value> {
        self.world.api.get(api_version(kind), kind, &self.name, name).unwrap()
    }

    pub fn list(&self, kind: &str) -> Vec<Value> {
        self.world.api.list(api_version(kind), kind, &self.name).unwrap()
    }

    /// A merge patch. `name/status` patches the status.
    #[track_caller]
    pub fn patch(&self, kind: &str, name: &str, patch: Value) -> Value {
        self.world.api.merge_patch(api_version(kind), kind, &self.name, name, &patch).unwrap()
    }

    pub fn delete(&self, kind: &str, name: &str) {
        self.world.api.delete(api_version(kind), kind, &self.name, name).unwrap();
    }

    pub fn delete_all(&self, kind: &str) -> anyhow::Result<Value> {
        let collection = self.world.api.path(api_version(kind), kind, &self.name, "")?;
        self.world.api.request("DELETE", &collection, "", None)?.into_result()
    }

    /// Waits for the object to exist and to satisfy `holds`.
    #[track_caller]
    pub fn wait(&self, kind: &str, name: &str, holds: impl Fn(&Value) -> bool) -> Value {
        match wait_for(name, TIMEOUT, || self.get(kind, name).filter(&holds)) {
            Ok(object) => object,
            Err(_) => panic!("{kind} {name} did not get there. It is {:#}", json!(self.get(kind, name))),
        }
    }

    #[track_caller]
    pub fn exists(&self, kind: &str, name: &str) -> Value {
        self.wait(kind, name, |_| true)
    }

    #[track_caller]
    pub fn gone(&self, kind: &str, name: &str) {
        eventually(&format!("{kind} {name} to go"), || self.get(kind, name).is_none());
    }

    /// Waits for the `Ready` condition of the latest generation to have this reason, and returns its message.
    #[track_caller]
    pub fn reason(&self, kind: &str, name: &str, reason: &str) -> String {
        let is_current = |object: &Value| object["status"]["observedGeneration"] == object["metadata"]["generation"];
        let object =
            self.wait(kind, name, |object| is_current(object) && condition(object, "Ready")["reason"] == reason);
        condition(&object, "Ready")["message"].as_str().unwrap().to_owned()
    }

    /// Stands in for the workload's controller and the kubelet.
    pub fn mark_ready(&self, kind: &str, name: &str) {
        let workload = self.exists(kind, name);
        let (generation, count) = (&workload["metadata"]["generation"], &workload["spec"]["replicas"]);
        let status = json!({"observedGeneration": generation, "replicas": count, "updatedReplicas": count, "readyReplicas": count, "availableReplicas": count});
        self.patch(kind, &format!("{name}/status"), json!({"status": status}));
    }

    /// Waits for an event with this reason about the object of this name.
    #[track_caller]
    pub fn event(&self, name: &str, reason: &str) -> Value {
        let is_it = |event: &Value| event["involvedObject"]["name"] == name && event["reason"] == reason;
        eventually(&format!("a {reason} event on {name}"), || self.list("Event").into_iter().find(is_it))
    }

    /// berth's writes here, from the audit log.
    pub fn writes(&self) -> Vec<AuditEntry> {
        self.world.cluster.audit_where(BERTH, |entry| entry.namespace == self.name && entry.is_write()).unwrap()
    }

    /// Waits until berth has written nothing here for a second, and returns how many writes it made before.
    ///
    /// On a busy machine, a second can pass between two writes of one pass. So the API server and berth must also each
    /// have answered ten times since the last write. The slower they are, the longer that takes.
    #[track_caller]
    pub fn settle(&self) -> usize {
        let (mut count, mut since, mut answers) = (0, Instant::now(), 0);

        eventually("berth to stop writing", || {
            // Some tests have stopped berth, and it then writes nothing.
            let _ = xtask::http::get(&self.world.health_url);
            answers += usize::from(self.world.api.get("v1", "Namespace", "", &self.name).is_ok());
            let now = self.writes().len();
            if now != count {
                (count, since, answers) = (now, Instant::now(), 0);
            }
            answers >= 10 && since.elapsed() > Duration::from_secs(1)
        });
        count
    }

    /// Makes berth look at every object of `kind` again, and asserts that it finds nothing to write.
    #[track_caller]
    pub fn assert_at_rest(&self, kind: &str) {
        self.assert_all_at_rest(&[kind]);
    }

    #[track_caller]
    pub fn assert_all_at_rest(&self, kinds: &[&str]) {
        let before = self.settle();
        for kind in kinds {
            self.await_passes(kind);
        }
        self.settle();
        let late = self.writes().split_off(before);
        assert!(late.is_empty(), "berth wrote at rest: {late:#?}");
    }
}
