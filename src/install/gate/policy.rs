//! The admission policy that keeps the gate from changing what a workspace runs. RBAC alone cannot do this, because the
//! `patch` verb covers every field.

use serde_json::{Value, json};

use crate::framework::info::{KindInfo, StopSwitch};
use crate::workspace::gated::NAME;
use crate::workspace::lifecycle::{KEEP_UNTIL, LAST_REQUEST, RESTART, STOPPED_BY};

const API_VERSION: &str = "admissionregistration.k8s.io/v1";
/// Metadata fields that the API server itself changes during a patch.
const SERVER_MANAGED_FIELDS: [&str; 3] = ["generation", "managedFields", "resourceVersion"];

/// Returns a policy and its binding. The policy lets `username` change only the kind's stop switch and the gate's
/// annotations.
pub fn manifests(kind: &KindInfo, username: &str) -> [Value; 2] {
    let mut annotations = vec![STOPPED_BY, RESTART, KEEP_UNTIL, LAST_REQUEST];
    let mut fields = Vec::new();
    match kind.stop_switch {
        Some(StopSwitch::Annotation(key)) => annotations.push(key),
        Some(StopSwitch::SpecField(name)) => fields.push(name),
        None => {}
    }
    let metadata = [&["annotations"], &SERVER_MANAGED_FIELDS[..]].concat();
    let validations = [
        unchanged(".?spec", &fields, "the gate may not change what a workspace runs"),
        unchanged(".?status", &[], "the gate may not change a workspace's status"),
        unchanged(".?metadata", &metadata, "the gate may not change a workspace's labels, owners or finalizers"),
        unchanged(
            ".metadata.?annotations",
            &annotations,
            &format!("the gate may change no annotation but {}", annotations.join(", ")),
        ),
    ];
    let name = format!("{NAME}-{}", kind.resource.plural);
    let policy = json!({
        "apiVersion": API_VERSION,
        "kind": "ValidatingAdmissionPolicy",
        "metadata": {"name": name},
        "spec": {
            "failurePolicy": "Fail",
            "matchConstraints": {
                "resourceRules": [{
                    "apiGroups": [kind.resource.group],
                    "apiVersions": ["*"],
                    "resources": [kind.resource.plural],
                    "operations": ["UPDATE"],
                    "scope": "Namespaced",
                }],
            },
            "matchConditions": [{"name": "by-the-gate", "expression": format!("request.userInfo.username == '{username}'")}],
            "validations": validations,
        },
    });
    let binding = json!({
        "apiVersion": API_VERSION,
        "kind": "ValidatingAdmissionPolicyBinding",
        "metadata": {"name": name},
        "spec": {"policyName": name, "validationActions": ["Deny"]},
    });
    [policy, binding]
}

/// Returns a CEL validation that forbids adding, changing or removing any entry of the map at `path`, except for the
/// keys in `exempt`.
fn unchanged(path: &str, exempt: &[&str], message: &str) -> Value {
    let [new, old] = ["object", "oldObject"].map(|root| format!("{root}{path}.orValue({{}})"));
    let expression = if exempt.is_empty() {
        format!("{new} == {old}")
    } else {
        let exempt = exempt.iter().map(|key| format!("'{key}'")).collect::<Vec<_>>().join(", ");
        format!(
            "{new}.all(key, key in [{exempt}] || (key in {old} && {new}[key] == {old}[key])) \
             && {old}.all(key, key in [{exempt}] || key in {new})"
        )
    };
    json!({"expression": expression, "message": message, "reason": "Forbidden"})
}
