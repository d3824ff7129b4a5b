//! NetworkPolicies that keep other namespaces away from the components whose credentials are public. The database's
//! passwords and MinIO's default keys are built into Submarine's images.

use serde_json::json;

use super::components::Role;
use crate::framework::child::Child;
use crate::framework::plan::Plan;
use crate::k8s::orphan::Orphan;
use crate::k8s::resource::NETWORK_POLICY;

/// The label on berth's policies, so that berth does not adopt a user's policy that has the same name.
const LABEL: &str = "berth.dev/isolates";

/// Isolates the database always, and MinIO only while it has the default secret key. With a custom key MinIO has a
/// route, and a policy would block the gateway, which may be in any namespace.
pub fn plan(has_public_keys: bool, plan: &mut Plan) {
    plan.children.push(policy(Role::Database));
    if has_public_keys {
        plan.children.push(policy(Role::Minio));
    } else {
        plan.unwanted.push((&NETWORK_POLICY, policy_name(Role::Minio)));
    }
}

pub fn is_own_policy(orphan: &Orphan) -> bool {
    orphan.metadata.label(LABEL).is_some()
        && [Role::Database, Role::Minio].into_iter().any(|role| orphan.name() == policy_name(role))
}

fn policy_name(role: Role) -> String {
    format!("submarine-{}-isolation", role.key())
}

fn policy(role: Role) -> Child {
    let spec = json!({
        "podSelector": {"matchLabels": {"app": format!("submarine-{}", role.key())}},
        "policyTypes": ["Ingress"],
        "ingress": [{"from": [{"podSelector": {}}]}],
    });
    let metadata = json!({"name": policy_name(role), "labels": {LABEL: role.key()}});
    Child::new(&NETWORK_POLICY, json!({"metadata": metadata, "spec": spec})).managing(&[&["spec"]])
}
