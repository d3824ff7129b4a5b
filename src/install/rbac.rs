//! berth's own permissions, and the roles that give Kubeflow's users access to their kinds.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::{CA_SECRET, NAME};
use crate::kinds::{About, Kind, Kinds};
use crate::model::json::Json;
use crate::model::resource::{EVENT, LEASE, MUTATING_WEBHOOKS, POD, Resource, SECRET, VALIDATING_WEBHOOKS, Watch};

const API_VERSION: &str = "rbac.authorization.k8s.io/v1";
pub const READ: &[&str] = &["get", "list", "watch"];
pub const WRITE: &[&str] = &["get", "list", "watch", "create", "delete", "deletecollection", "patch", "update"];

pub fn rule(group: &str, resources: &[impl AsRef<str>], verbs: &[&str]) -> Value {
    json!({"apiGroups": [group], "resources": resources.iter().map(AsRef::as_ref).collect::<Vec<_>>(), "verbs": verbs})
}

pub fn allow(resource: &Resource, verbs: &[&str]) -> Value {
    rule(resource.group, &[resource.plural], verbs)
}

pub fn named(mut rule: Value, name: &str) -> Value {
    rule.set(&["resourceNames"], json!([name]));
    rule
}

/// The service account, its ClusterRole and Role, their bindings, and the users' roles.
pub fn manifests(kinds: &Kinds, namespace: &str, registers_webhooks: bool) -> Vec<Value> {
    let mut cluster_rules = merged(kinds.iter().flat_map(rules_of));
    for resource in [&MUTATING_WEBHOOKS, &VALIDATING_WEBHOOKS] {
        cluster_rules.push(named(allow(resource, &["get", "list", "watch", "patch"]), NAME));
        cluster_rules.extend(registers_webhooks.then(|| allow(resource, &["create"])));
    }
    let rules = [
        allow(&LEASE, &["create"]),
        named(allow(&LEASE, &["get", "patch"]), NAME),
        allow(&SECRET, &["create"]),
        named(allow(&SECRET, &["get", "list", "watch", "patch"]), CA_SECRET),
    ];
    let (global, local) = (json!({"name": NAME}), json!({"name": NAME, "namespace": namespace}));
    let binding = |role: &str, metadata: &Value| {
        json!({
            "apiVersion": API_VERSION,
            "kind": format!("{role}Binding"),
            "metadata": metadata,
            "roleRef": {"apiGroup": "rbac.authorization.k8s.io", "kind": role, "name": NAME},
            "subjects": [{"kind": "ServiceAccount", "name": NAME, "namespace": namespace}],
        })
    };
    let own = [
        json!({"apiVersion": "v1", "kind": "ServiceAccount", "metadata": local}),
        json!({"apiVersion": API_VERSION, "kind": "ClusterRole", "metadata": global, "rules": cluster_rules}),
        binding("ClusterRole", &global),
        json!({"apiVersion": API_VERSION, "kind": "Role", "metadata": local, "rules": rules}),
        binding("Role", &local),
    ];
    own.into_iter()
        .chain(kinds.iter().map(|kind| kind.about()).filter(|about| about.is_for_kubeflow_users).flat_map(user_roles))
        .collect()
}

fn rules_of(kind: &dyn Kind) -> Vec<Value> {
    let about = kind.about();
    let subresource =
        |name: &str, verb| rule(about.resource.group, &[format!("{}/{name}", about.resource.plural)], &[verb]);
    let mut rules = vec![
        subresource("status", "patch"),
        // An owner reference that blocks its owner's deletion needs this where owner references are enforced.
        subresource("finalizers", "update"),
        allow(&EVENT, &["create", "patch"]),
        // For the dry run, which RBAC cannot tell from a real creation.
        allow(&POD, &["create"]),
    ];
    rules.extend(about.resources().filter_map(|resource| match resource.watch {
        Watch::Local => None,
        Watch::Never => Some(allow(resource, &["get"])),
        _ => Some(allow(resource, READ)),
    }));
    rules.extend(about.children.iter().map(|resource| allow(resource, &["create", "patch"])));
    rules.extend(about.prunes.iter().map(|resource| allow(resource, &["delete"])));
    rules.extend(kind.extra_permissions());
    rules
}

/// One rule for each API group and set of verbs.
fn merged(rules: impl Iterator<Item = Value>) -> Vec<Value> {
    let (restricted, general): (Vec<_>, Vec<_>) = rules.partition(|rule| rule.get("resourceNames").is_some());
    let mut verbs = BTreeMap::<_, BTreeSet<_>>::new();
    for rule in &general {
        for resource in rule["resources"].items() {
            verbs
                .entry((rule["apiGroups"][0].text(), resource.text()))
                .or_default()
                .extend(rule["verbs"].items().iter().map(Json::text));
        }
    }
    let mut resources = BTreeMap::<_, Vec<_>>::new();
    for ((group, resource), verbs) in verbs {
        resources.entry((group, Vec::from_iter(verbs))).or_default().push(resource);
    }
    resources
        .iter()
        .map(|((group, verbs), resources)| rule(group, resources, verbs))
        .chain(restricted.iter().cloned())
        .collect()
}

fn user_roles(about: &About) -> [Value; 3] {
    let Resource { group, plural, .. } = about.resource;
    [("admin", WRITE), ("edit", WRITE), ("view", READ)].map(|(role, verbs)| {
        json!({
            "apiVersion": API_VERSION,
            "kind": "ClusterRole",
            "metadata": {
                "name": format!("{NAME}-{plural}-{role}"),
                "labels": {format!("rbac.authorization.kubeflow.org/aggregate-to-kubeflow-{role}"): "true"},
            },
            "rules": [allow(about.resource, verbs), rule(group, &[format!("{plural}/status")], READ)],
        })
    })
}
