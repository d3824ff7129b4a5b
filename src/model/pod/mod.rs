//! Pods and pod specs, carried as JSON so that fields newer than our types reach the cluster.

pub mod canonical;
pub mod cause;
pub mod image;
pub mod references;
pub mod rules;
pub mod superseded;

use serde_json::Value;

use super::json::Json;
use super::object::Object;
use super::resource::{POD, Resource};
use super::view::View;

/// Every container with its path, init containers first.
pub fn containers(spec: &Value) -> impl Iterator<Item = (String, &Value)> {
    ["initContainers", "containers"].into_iter().flat_map(move |list| {
        spec[list].items().iter().enumerate().map(move |(index, item)| (format!("{list}[{index}]"), item))
    })
}

/// The claims that a pod spec refers to, each with its volume's index.
pub fn claims(spec: &Value) -> impl Iterator<Item = (usize, &str)> {
    let volumes = spec["volumes"].items().iter().enumerate();
    volumes.filter_map(|(index, volume)| Some((index, volume["persistentVolumeClaim"]["claimName"].as_str()?)))
}

/// The service account that a pod spec names, unless it is the one that every namespace has.
pub fn account(spec: &Value) -> Option<&str> {
    let named =
        ["serviceAccountName", "serviceAccount"].into_iter().map(|key| spec[key].text()).find(|name| !name.is_empty());
    named.filter(|name| *name != "default")
}

/// The cache's tag for the pods of one workload of a kind.
pub fn tag(kind: &Resource, workload: &str) -> String {
    format!("{}/{workload}", kind.plural)
}

/// The pods of a workload, newest first.
pub fn of(view: &dyn View, kind: &Resource, namespace: &str, workload: &str) -> Option<Vec<Object>> {
    let mut pods = view.tagged(&POD, namespace, &tag(kind, workload))?;
    pods.sort_by_cached_key(|pod| std::cmp::Reverse(pod.seniority()));
    Some(pods)
}

pub fn node(pod: &Object) -> Option<&str> {
    pod["spec"]["nodeName"].as_str().filter(|node| !node.is_empty())
}

pub fn is_finished(pod: &Object) -> bool {
    matches!(pod["status"]["phase"].text(), "Succeeded" | "Failed")
}

pub fn is_live(pod: &Object) -> bool {
    !is_finished(pod) && !pod.is_terminating()
}

pub fn is_ready(pod: &Object) -> bool {
    pod.condition("Ready")["status"] == "True"
}

/// Whether only one node at a time can write to the claim.
pub fn is_single_node(claim: &Object) -> bool {
    let has = |mode: &str| claim["spec"]["accessModes"].items().iter().any(|listed| listed == mode);
    has("ReadWriteOnce") && !has("ReadWriteMany")
}

/// The pods that have the claim mounted, or are about to.
pub fn holders(view: &dyn View, namespace: &str, claim: &str) -> Option<Vec<Object>> {
    let mut pods = view.tagged(&POD, namespace, &format!("claim/{claim}"))?;
    pods.retain(|pod| node(pod).is_some() && !is_finished(pod));
    Some(pods)
}
