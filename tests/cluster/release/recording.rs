//! The files that were recorded from each release, and the kinds of object in them.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;
use xtask::testbed::Api;
use xtask::{workspace, yaml};

/// Each kind that is recorded, with its `apiVersion` and its folder in etcd.
pub const KINDS: [(&str, &str, &str); 26] = [
    ("Workspace", "crownlabs.polito.it/v1alpha1", "crownlabs.polito.it/workspaces"),
    ("Tenant", "crownlabs.polito.it/v1alpha2", "crownlabs.polito.it/tenants"),
    ("SharedVolume", "crownlabs.polito.it/v1alpha2", "crownlabs.polito.it/sharedvolumes"),
    ("Template", "crownlabs.polito.it/v1alpha2", "crownlabs.polito.it/templates"),
    ("Instance", "crownlabs.polito.it/v1alpha2", "crownlabs.polito.it/instances"),
    ("Notebook", "kubeflow.org/v1", "kubeflow.org/notebooks"),
    ("PVCViewer", "kubeflow.org/v1alpha1", "kubeflow.org/pvcviewers"),
    ("Viewer", "kubeflow.org/v1beta1", "kubeflow.org/viewers"),
    ("Submarine", "submarine.apache.org/v1", "submarine.apache.org/submarines"),
    ("StatefulSet", "apps/v1", "statefulsets"),
    ("Deployment", "apps/v1", "deployments"),
    ("VirtualMachine", "kubevirt.io/v1", "kubevirt.io/virtualmachines"),
    ("VirtualMachineInstance", "kubevirt.io/v1", "kubevirt.io/virtualmachineinstances"),
    ("DataVolume", "cdi.kubevirt.io/v1beta1", "cdi.kubevirt.io/datavolumes"),
    ("PersistentVolumeClaim", "v1", "persistentvolumeclaims"),
    ("Secret", "v1", "secrets"),
    ("Service", "v1", "services/specs"),
    ("VirtualService", "networking.istio.io/v1alpha3", "networking.istio.io/virtualservices"),
    ("HTTPRoute", "gateway.networking.k8s.io/v1", "gateway.networking.k8s.io/httproutes"),
    ("Ingress", "networking.k8s.io/v1", "ingress"),
    ("Middleware", "traefik.io/v1alpha1", "traefik.io/middlewares"),
    ("NetworkPolicy", "networking.k8s.io/v1", "networkpolicies"),
    ("ServiceAccount", "v1", "serviceaccounts"),
    ("Role", "rbac.authorization.k8s.io/v1", "roles"),
    ("RoleBinding", "rbac.authorization.k8s.io/v1", "rolebindings"),
    ("Pod", "v1", "pods"),
];

pub fn api_version(kind: &str) -> &'static str {
    KINDS.iter().find(|(listed, ..)| *listed == kind).expect(kind).1
}

pub fn text<'a>(object: &'a Value, pointer: &str) -> &'a str {
    object.pointer(pointer).and_then(Value::as_str).unwrap_or_default()
}

/// Returns the objects of a namespace, with the Tenant and the Workspace that have its name.
pub fn objects_of(api: &Api, namespace: &str) -> Vec<Value> {
    let mut objects = Vec::new();
    for (kind, api_version, _) in KINDS {
        for mut object in api.list(api_version, kind, namespace).unwrap() {
            if object["metadata"]["namespace"] == namespace || object["metadata"]["name"] == namespace {
                // The items of a built-in list do not say what they are.
                (object["apiVersion"], object["kind"]) = (api_version.into(), kind.into());
                objects.push(object);
            }
        }
    }
    objects
}

pub fn folder(name: &str) -> PathBuf {
    workspace::root().join("tests/cluster/release").join(name)
}

/// Returns the folder of each release.
pub fn releases() -> Vec<PathBuf> {
    entries(&folder("recorded"))
}

pub fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!paths.is_empty(), "{} is empty", folder.display());
    paths.sort();
    paths
}

pub fn read(file: &Path) -> Vec<Value> {
    yaml::documents(&fs::read_to_string(file).unwrap()).unwrap()
}
