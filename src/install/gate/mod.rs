//! The gate's account and what it may do, and the roles that let users through it.

mod policy;

use serde_json::{Value, json};

use super::rbac::{API_VERSION, account, aggregation_labels};
use crate::framework::info::KindInfo;
use crate::k8s::rbac::PolicyRule;
use crate::k8s::resource::{ACCESS_REVIEW, CLUSTER_ROLE_BINDING, POD, ROLE_BINDING, SECRET, TOKEN_REVIEW};
use crate::workspace::gated::{CONNECT, NAME};

/// Returns all that the gate needs for these kinds, but its pods and its route. The policies come first, so that the
/// account never has its rights without their limits.
pub fn manifests(kinds: &[&KindInfo], namespace: &str) -> Vec<Value> {
    let mut cluster_rules = vec![
        PolicyRule::on(&TOKEN_REVIEW, &["create"]),
        PolicyRule::on(&ACCESS_REVIEW, &["create"]),
        // The proxy sends to pods' own addresses.
        PolicyRule::on(&POD, &["list", "watch"]),
        // The home page finds a user's namespaces by these.
        PolicyRule::new(ROLE_BINDING.group, &[CLUSTER_ROLE_BINDING.plural, ROLE_BINDING.plural], &["list", "watch"]),
    ];
    cluster_rules.extend(kinds.iter().map(|kind| PolicyRule::on(kind.resource, &["list", "watch", "patch"])));
    // RBAC cannot limit a creation to one name, and whoever creates Secrets can get a token of any account beside them.
    let rules = [PolicyRule::on(&SECRET, &["get", "patch"]).named(NAME)];
    // It has no `data`, so applying it again leaves the keys that the gate has put there.
    let secret = json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": NAME, "namespace": namespace}});

    let mut manifests: Vec<_> = kinds.iter().flat_map(|kind| policy::manifests(kind, &username(namespace))).collect();
    manifests.extend(account(NAME, namespace, &cluster_rules, &rules));
    manifests.push(secret);
    manifests.extend(kinds.iter().map(|kind| connect_role(kind)));
    manifests
}

/// Returns the name by which the API server knows the gate.
pub fn username(namespace: &str) -> String {
    format!("system:serviceaccount:{namespace}:{NAME}")
}

/// A workspace is a shell, so the roles that only view get no part of this.
fn connect_role(kind: &KindInfo) -> Value {
    json!({
        "apiVersion": API_VERSION,
        "kind": "ClusterRole",
        "metadata": {
            "name": format!("{}-{}-{CONNECT}", super::NAME, kind.resource.plural),
            "labels": aggregation_labels(&["admin", "edit"]),
        },
        "rules": [PolicyRule::on_subresource(kind.resource, CONNECT, &["create"])],
    })
}
