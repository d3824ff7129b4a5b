//! The gate's service account and its permissions, and the roles that let users connect through the gate.

mod policy;

use serde_json::{Value, json};

use super::rbac::{API_VERSION, account, aggregation_labels};
use crate::framework::info::{KindInfo, Roles};
use crate::k8s::rbac::PolicyRule;
use crate::k8s::resource::{ACCESS_REVIEW, CLUSTER_ROLE_BINDING, POD, ROLE_BINDING, SECRET, TOKEN_REVIEW};
use crate::workspace::gated::{CONNECT, NAME, SPARE_PRIORITY_CLASS};

/// Returns every manifest that the gate needs for these kinds, except its pods and its route. The admission policies
/// come first, so that the service account never has its permissions without the policies that limit them.
pub fn manifests(kinds: &[&KindInfo], namespace: &str) -> Vec<Value> {
    let mut cluster_rules = vec![
        PolicyRule::on(&TOKEN_REVIEW, &["create"]),
        PolicyRule::on(&ACCESS_REVIEW, &["create"]),
        // The proxy connects directly to pod IP addresses.
        PolicyRule::on(&POD, &["list", "watch"]),
        // The home page uses role bindings to find a user's namespaces.
        PolicyRule::new(ROLE_BINDING.group, &[CLUSTER_ROLE_BINDING.plural, ROLE_BINDING.plural], &["list", "watch"]),
    ];
    cluster_rules.extend(kinds.iter().map(|kind| PolicyRule::on(kind.resource, verbs(kind))));
    let workspaces = || kinds.iter().filter(|kind| kind.stop_switch.is_some());
    // The gate may not create its Secret. RBAC cannot limit `create` to one name, and whoever can create Secrets can
    // get a token for any service account in the namespace.
    let rules = [PolicyRule::on(&SECRET, &["get", "patch"]).named(NAME)];
    // The manifest has no `data`, so applying it again leaves the keys that the gate has stored in the Secret.
    let secret = json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": NAME, "namespace": namespace}});

    let mut manifests: Vec<_> = workspaces().flat_map(|kind| policy::manifests(kind, &username(namespace))).collect();
    manifests.extend(account(NAME, namespace, &cluster_rules, &rules));
    manifests.push(secret);
    manifests.extend(workspaces().map(|kind| connect_role(kind)));
    if kinds.iter().any(|kind| kind.needs_gate) {
        manifests.push(spare_priority_class());
    }
    manifests
}

fn verbs(kind: &KindInfo) -> &'static [&'static str] {
    match (kind.stop_switch, kind.gate_rights.creates_with) {
        (None, _) => &["list", "watch"],
        (Some(_), None) => &["list", "watch", "patch"],
        (Some(_), Some(_)) => &["list", "watch", "patch", "create"],
    }
}

/// The Cluster Autoscaler orders no node for a pod whose priority is below -10.
fn spare_priority_class() -> Value {
    json!({
        "apiVersion": "scheduling.k8s.io/v1",
        "kind": "PriorityClass",
        "metadata": {"name": SPARE_PRIORITY_CLASS},
        "value": -10,
        "preemptionPolicy": "Never",
        "description": "Pods that only hold room or images for users' servers.",
    })
}

/// Returns the username of the gate's service account.
pub fn username(namespace: &str) -> String {
    format!("system:serviceaccount:{namespace}:{NAME}")
}

/// Returns the ClusterRole that lets users connect to workspaces of this kind. A workspace gives shell access, so the
/// role is aggregated into `admin` and `edit` but not into `view`.
fn connect_role(kind: &KindInfo) -> Value {
    json!({
        "apiVersion": API_VERSION,
        "kind": "ClusterRole",
        "metadata": {
            "name": format!("{}-{}-{CONNECT}", super::NAME, kind.resource.plural),
            "labels": aggregation_labels(if kind.user_roles == Roles::AdminOnly { &["admin"] } else { &["admin", "edit"] }),
        },
        "rules": [PolicyRule::on_subresource(kind.resource, CONNECT, &["create"])],
    })
}
