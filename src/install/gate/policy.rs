//! The admission policy that keeps the gate from changing what a workspace runs. RBAC alone cannot do this, because the
//! `patch` verb covers every field.

use serde_json::{Value, json};

use crate::framework::info::{KindInfo, Marks, StopSwitch};
use crate::workspace::gated::NAME;
use crate::workspace::lifecycle::{KEEP_UNTIL, LAST_REQUEST, RESTART, STOPPED_BY};

const API_VERSION: &str = "admissionregistration.k8s.io/v1";
/// Metadata fields that the API server itself changes during a patch.
const SERVER_MANAGED_FIELDS: [&str; 3] = ["generation", "managedFields", "resourceVersion"];

/// Returns policies and their bindings. They let `username` write only the kind's stop switch, the gate's annotations
/// and what the kind's `gate_rights` add.
pub fn manifests(kind: &KindInfo, username: &str) -> Vec<Value> {
    let rights = &kind.gate_rights;
    let mut annotations = [&[STOPPED_BY, RESTART, KEEP_UNTIL, LAST_REQUEST], rights.annotations].concat();
    let mut fields = rights.fields.to_vec();
    match kind.stop_switch {
        Some(StopSwitch::Annotation(key)) => annotations.push(key),
        Some(StopSwitch::SpecField(name)) => fields.push(name),
        None => {}
    }
    let metadata = [&["annotations"], &SERVER_MANAGED_FIELDS[..]].concat();
    let mut validations = vec![
        unchanged(".?spec", &fields, "the gate may not change what a workspace runs"),
        unchanged(".?status", &[], "the gate may not change a workspace's status"),
        unchanged(".?metadata", &metadata, "the gate may not change a workspace's labels, owners or finalizers"),
        unchanged(
            ".metadata.?annotations",
            &annotations,
            &format!("the gate may change no annotation but {}", annotations.join(", ")),
        ),
    ];
    validations.extend(rights.rule.map(|(expression, message)| validation(expression, message)));
    let name = format!("{NAME}-{}", kind.resource.plural);
    let mut manifests = Vec::from(policy(&name, kind, "UPDATE", username, validations));
    if let Some(Marks { annotation: mark, label }) = rights.creates_with {
        let allowed = quoted(&[&annotations[..], &[mark]].concat());
        let annotations = "object.metadata.?annotations.orValue({})";
        let is_bare = format!(
            "object.metadata.?labels.orValue({{}}).all(key, key == '{label}') \
             && !has(object.metadata.ownerReferences) && !has(object.metadata.finalizers)"
        );
        let validations = vec![
            validation(&format!("'{mark}' in {annotations}"), "the gate may not choose what berth fills in"),
            validation(
                &format!("{annotations}.all(key, key in [{allowed}])"),
                "the gate may set only its own annotations",
            ),
            validation(&is_bare, "the gate may set no labels, owners or finalizers"),
        ];
        manifests.extend(policy(&format!("{name}-create"), kind, "CREATE", username, validations));
    }
    manifests
}

/// Returns a policy and its binding.
fn policy(name: &str, kind: &KindInfo, operation: &str, username: &str, validations: Vec<Value>) -> [Value; 2] {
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
                    "operations": [operation],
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
        let exempt = quoted(exempt);
        format!(
            "{new}.all(key, key in [{exempt}] || (key in {old} && {new}[key] == {old}[key])) \
             && {old}.all(key, key in [{exempt}] || key in {new})"
        )
    };
    validation(&expression, message)
}

fn quoted(keys: &[&str]) -> String {
    keys.iter().map(|key| format!("'{key}'")).collect::<Vec<_>>().join(", ")
}

fn validation(expression: &str, message: &str) -> Value {
    json!({"expression": expression, "message": message, "reason": "Forbidden"})
}
