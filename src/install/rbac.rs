//! berth's own permissions, and the roles that give users access to their kinds.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::{CA_SECRET, NAME};
use crate::framework::dynamic::{AnyKind, Kinds};
use crate::framework::info::{KindInfo, Roles};
use crate::k8s::rbac::{PolicyRule, READ, WRITE};
use crate::k8s::resource::{
    EVENT, LEASE, MUTATING_WEBHOOKS, POD, POD_METRICS, POD_TEMPLATE, SECRET, VALIDATING_WEBHOOKS, Watch,
};
use crate::workspace::gated::OBSOLETE_RESOURCES;

pub(super) const API_VERSION: &str = "rbac.authorization.k8s.io/v1";

/// Returns the service account, its ClusterRole and Role, their bindings, and the users' roles.
pub fn manifests(kinds: &Kinds, has_gate: bool, namespace: &str, registers_webhooks: bool) -> Vec<Value> {
    let for_leftovers = OBSOLETE_RESOURCES
        .into_iter()
        .filter(|_| has_gate)
        .map(|resource| PolicyRule::on(resource, &["list", "delete"]));
    let mut cluster_rules = merged(kinds.reconciled().iter().flat_map(|kind| rules_of(&**kind)).chain(for_leftovers));
    for resource in [&MUTATING_WEBHOOKS, &VALIDATING_WEBHOOKS] {
        cluster_rules.push(PolicyRule::on(resource, &["get", "list", "watch", "patch"]).named(NAME));
        if registers_webhooks {
            cluster_rules.push(PolicyRule::on(resource, &["create"]));
        }
    }
    let rules = [
        PolicyRule::on(&LEASE, &["create"]),
        PolicyRule::on(&LEASE, &["get", "patch"]).named(NAME),
        PolicyRule::on(&SECRET, &["create"]),
        PolicyRule::on(&SECRET, &["get", "list", "watch", "patch"]).named(CA_SECRET),
    ];
    account(NAME, namespace, &cluster_rules, &rules)
        .into_iter()
        .chain(kinds.reconciled().iter().flat_map(|kind| user_roles(kind.info())))
        .collect()
}

/// Returns a service account with a ClusterRole and a Role of the same name, and their bindings.
pub(super) fn account(name: &str, namespace: &str, cluster_rules: &[PolicyRule], rules: &[PolicyRule]) -> [Value; 5] {
    let global = json!({"name": name});
    let local = json!({"name": name, "namespace": namespace});
    let binding = |role: &str, metadata: &Value| {
        json!({
            "apiVersion": API_VERSION,
            "kind": format!("{role}Binding"),
            "metadata": metadata,
            "roleRef": {"apiGroup": "rbac.authorization.k8s.io", "kind": role, "name": name},
            "subjects": [{"kind": "ServiceAccount", "name": name, "namespace": namespace}],
        })
    };
    [
        json!({"apiVersion": "v1", "kind": "ServiceAccount", "metadata": local}),
        json!({"apiVersion": API_VERSION, "kind": "ClusterRole", "metadata": global, "rules": cluster_rules}),
        binding("ClusterRole", &global),
        json!({"apiVersion": API_VERSION, "kind": "Role", "metadata": local, "rules": rules}),
        binding("Role", &local),
    ]
}

fn rules_of(kind: &dyn AnyKind) -> Vec<PolicyRule> {
    let info = kind.info();
    let mut rules = vec![
        PolicyRule::on_subresource(info.resource, "status", &["patch"]),
        // With the OwnerReferencesPermissionEnforcement admission plugin, setting `blockOwnerDeletion` on a child needs
        // this permission.
        PolicyRule::on_subresource(info.resource, "finalizers", &["update"]),
        PolicyRule::on(&EVENT, &["create", "patch"]),
        // berth creates Pods and PodTemplates in dry runs, and RBAC cannot tell a dry run from a real request.
        PolicyRule::on(&POD, &["create"]),
        PolicyRule::on(&POD_TEMPLATE, &["create"]),
    ];
    rules.extend(kind.resources().into_iter().filter_map(|resource| match resource.watch {
        Watch::Local => None,
        Watch::Never => Some(PolicyRule::on(resource, &["get"])),
        _ => Some(PolicyRule::on(resource, READ)),
    }));
    // With the OwnerReferencesPermissionEnforcement admission plugin, changing an object's owner references needs
    // permission to delete it. So `delete` is granted even for a disk that berth never deletes.
    rules.extend(kind.children().iter().map(|resource| PolicyRule::on(resource, &["create", "patch", "delete"])));
    rules.extend(info.deletes.iter().map(|resource| PolicyRule::on(resource, &["delete"])));
    if info.stop_switch.is_some() {
        rules.extend([
            PolicyRule::on(info.resource, &["patch"]),
            PolicyRule::on(&POD, &["delete"]),
            PolicyRule::on(&POD_METRICS, &["list"]),
        ]);
    }
    rules.extend(kind.config().extra_permissions.iter().cloned());
    rules
}

/// Merges the rules into one for each API group and set of verbs. Rules with `resourceNames` are kept as they are.
fn merged(rules: impl Iterator<Item = PolicyRule>) -> Vec<PolicyRule> {
    let (restricted, general): (Vec<_>, Vec<_>) = rules.partition(|rule| rule.resource_names.is_some());
    let mut verbs = BTreeMap::<_, BTreeSet<&str>>::new();
    for rule in &general {
        for resource in &rule.resources {
            verbs.entry((rule.api_groups[0], resource)).or_default().extend(&rule.verbs);
        }
    }
    let mut resources = BTreeMap::<_, Vec<_>>::new();
    for ((group, resource), verbs) in verbs {
        resources.entry((group, Vec::from_iter(verbs))).or_default().push(resource);
    }
    resources
        .iter()
        .map(|((group, verbs), resources)| PolicyRule::new(group, resources, verbs))
        .chain(restricted)
        .collect()
}

/// Returns the kind's `admin`, `edit` and `view` ClusterRoles. Each is aggregated into the Kubernetes role and the
/// Kubeflow role of the same name.
fn user_roles(info: &KindInfo) -> impl Iterator<Item = Value> {
    let plural = info.resource.plural;
    let roles: &[_] = match info.user_roles {
        Roles::None => &[],
        Roles::AdminOnly => &[("admin", WRITE)],
        Roles::All => &[("admin", WRITE), ("edit", WRITE), ("view", READ)],
    };
    roles.iter().map(move |(role, verbs)| {
        json!({
            "apiVersion": API_VERSION,
            "kind": "ClusterRole",
            "metadata": {
                "name": format!("{NAME}-{plural}-{role}"),
                "labels": aggregation_labels(&[role]),
            },
            "rules": [PolicyRule::on(info.resource, verbs), PolicyRule::on_subresource(info.resource, "status", READ)],
        })
    })
}

/// Returns the labels that aggregate a ClusterRole into these roles, both Kubernetes' and Kubeflow's.
pub(super) fn aggregation_labels(roles: &[&str]) -> Value {
    let prefixes =
        ["rbac.authorization.k8s.io/aggregate-to-", "rbac.authorization.kubeflow.org/aggregate-to-kubeflow-"];
    prefixes.iter().flat_map(|prefix| roles.iter().map(move |role| (format!("{prefix}{role}"), "true"))).collect()
}
