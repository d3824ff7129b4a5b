//! Adds node affinity for one node to a pod spec, while keeping any affinity that the user wrote.

use serde_json::{Value, json};

use super::PodSpec;
use crate::k8s::json::{Json, at};

const PREFERRED: &[&str] = &["affinity", "nodeAffinity", "preferredDuringSchedulingIgnoredDuringExecution"];
const REQUIRED: &[&str] =
    &["affinity", "nodeAffinity", "requiredDuringSchedulingIgnoredDuringExecution", "nodeSelectorTerms"];

/// Selects the node by its name and not by its hostname label, which can differ.
fn is_node(node: &str) -> Value {
    json!({"key": "metadata.name", "operator": "In", "values": [node]})
}

fn preference(node: &str) -> Value {
    json!({"weight": 100, "preference": {"matchFields": [is_node(node)]}})
}

impl PodSpec<'_> {
    pub fn prefer_node(&mut self, node: &str) {
        self.0.to_mut().push(PREFERRED, preference(node));
    }

    /// Undoes `prefer_node`, and removes whatever that leaves empty.
    pub fn stop_preferring_node(&mut self, node: &str) {
        let term = preference(node);
        let Some(index) = at(&self.0, PREFERRED).items().iter().rposition(|listed| *listed == term) else { return };
        let spec = self.0.to_mut();
        spec.slot(PREFERRED).and_then(Value::as_array_mut).map(|terms| terms.remove(index));
        for length in (1..=PREFERRED.len()).rev() {
            if at(spec, &PREFERRED[..length]).is_blank() {
                spec.unset(&PREFERRED[..length]);
            }
        }
    }

    /// Requires the pod to run on this node. Kubernetes ORs the required terms, so the node is added to each of the
    /// user's terms.
    pub fn require_node(&mut self, node: &str) {
        let spec = self.0.to_mut();
        if at(spec, REQUIRED).items().is_empty() {
            spec.push(REQUIRED, json!({}));
        }
        for alternative in spec.slot(REQUIRED).and_then(Value::as_array_mut).into_iter().flatten() {
            alternative.push(&["matchFields"], is_node(node));
        }
    }

    /// Returns the node that this spec prefers, by name or by hostname, in a term that `base` does not have.
    pub fn node_preferred_beyond(&self, base: &PodSpec) -> Option<&str> {
        let known = at(&base.0, PREFERRED).items();
        let mut added = at(&self.0, PREFERRED).items().iter().filter(|term| !known.contains(term));
        added.find_map(|term| {
            let keys = [("matchFields", "metadata.name"), ("matchExpressions", "kubernetes.io/hostname")];
            keys.iter().find_map(|(list, key)| term["preference"][list].find("key", key)["values"][0].as_str())
        })
    }

    /// Whether this spec requires a node that `base` does not.
    pub fn requires_node_beyond(&self, base: &PodSpec) -> bool {
        let required_fields = |spec: &PodSpec| at(&spec.0, REQUIRED)[0]["matchFields"].items().len();
        required_fields(self) > required_fields(base)
    }
}
