//! A stand-in for Velero: what it keeps of an object, and the order in which it brings objects back.

use serde_json::{Value, json};

use crate::harness::Namespace;
use crate::harness::kubeflow::merged;

/// Velero restores a few resources first, and then the rest by the alphabet.
pub const ORDER: [&str; 19] = [
    "PersistentVolumeClaim",
    "ServiceAccount",
    "Role",
    "RoleBinding",
    "Secret",
    "Pod",
    "Service",
    "DataVolume",
    "Deployment",
    "Ingress",
    "Instance",
    "Notebook",
    "PVCViewer",
    "StatefulSet",
    "Submarine",
    "Template",
    "Viewer",
    "VirtualMachine",
    "VirtualService",
];

/// Velero leaves out an object that has this label.
const EXCLUDED: &str = "velero.io/exclude-from-backup";

/// The objects of a namespace as they were.
pub struct Backup(Vec<Value>);

impl Backup {
    pub fn of(ns: &Namespace, kinds: &[&str]) -> Self {
        let typed = |kind| ns.list(kind).into_iter().map(move |object| merged(object, json!({"kind": kind})));
        let is_kept = |object: &Value| {
            object["metadata"]["name"] != "default" && object["metadata"]["labels"][EXCLUDED] != "true"
        };
        Self(kinds.iter().copied().flat_map(typed).filter(is_kept).collect())
    }

    pub fn all<'a>(&'a self, kind: &'a str) -> impl Iterator<Item = &'a Value> {
        self.0.iter().filter(move |object| object["kind"] == kind)
    }

    pub fn get(&self, kind: &str, name: &str) -> Value {
        self.all(kind).find(|object| object["metadata"]["name"] == name).unwrap().clone()
    }

    /// Returns the objects that it created. One whose name is taken is left out, and any other refusal fails the test.
    #[track_caller]
    pub fn restore(&self, ns: &Namespace, kinds: &[&str]) -> Vec<Value> {
        let mut created = Vec::new();
        for object in kinds.iter().flat_map(|kind| self.all(kind)) {
            let labels = json!({"velero.io/backup-name": "nightly", "velero.io/restore-name": "monday"});
            let response = ns
                .world
                .api
                .try_create(&merged(stripped(ns, object), json!({"metadata": {"labels": labels}})))
                .unwrap();
            assert!(!response.warnings.iter().any(|warning| warning.contains("no owner")), "{response:?}");
            if response.code != 409 {
                created.push(response.into_result().unwrap());
            }
        }
        created
    }
}

/// Returns the object with no status, and of its metadata only the name, labels and annotations.
pub fn stripped(ns: &Namespace, object: &Value) -> Value {
    let (mut body, metadata) = (object.clone(), &object["metadata"]);
    body["metadata"] = json!({"labels": metadata["labels"], "annotations": metadata["annotations"]});
    body["status"] = Value::Null;
    if object["kind"] == "Service" && object["spec"]["clusterIP"] != "None" {
        body = merged(body, json!({"spec": {"clusterIP": null, "clusterIPs": null}}));
    }
    ns.object(object["kind"].as_str().unwrap(), metadata["name"].as_str().unwrap(), body)
}
