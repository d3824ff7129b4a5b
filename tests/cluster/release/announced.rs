//! What an upgrade does change, as `CHANGELOG.md` announces it. Each function here takes one such change back, so that
//! any other still shows.

use serde_json::Value;

use super::recording::text;
use super::upgrade::Objects;
use super::workloads::RECORD;
use crate::harness::condition;

/// Returns the objects after an upgrade as they would be without the announced changes.
pub fn undone(mut objects: Objects, before: &Objects) -> Objects {
    for (key, object) in &mut objects {
        let Some(was) = before.get(key) else { continue };
        undo_new_condition(object, was, "UpdatePending");
        undo_new_template(object, was);
        undo_retention(object, was);
        undo_closing_of_minio(object, was);
    }
    undo_the_proxy(&mut objects, before);
    objects.retain(|key @ (kind, name), _| {
        before.contains_key(key) || kind != "NetworkPolicy" || !name.starts_with("submarine-")
    });
    objects
}

/// Whether an object served only to have the gateway ask the gate.
pub fn is_replaced_by_the_proxy((kind, _): &(String, String), object: &Value) -> bool {
    let is_on_a_gated_host =
        ["hosts", "hostnames"].iter().any(|hosts| object["spec"][hosts].to_string().contains(".nb.example.org"));
    kind == "Middleware" || is_on_a_gated_host
}

/// Behind the gate, routes and Middlewares go, and NetworkPolicies admit the gate in place of the gateway.
fn undo_the_proxy(objects: &mut Objects, before: &Objects) {
    for (key, was) in before {
        if is_replaced_by_the_proxy(key, was) {
            objects.entry(key.clone()).or_insert_with(|| was.clone());
        } else if let Some(policy) =
            objects.get_mut(key).filter(|it| it["metadata"]["labels"]["berth.dev/gate"] == "workspace")
        {
            policy["spec"]["ingress"] = was["spec"]["ingress"].clone();
        }
    }
}

/// A Submarine's claims and Secrets lose their owner, so that they outlive it.
fn undo_retention(object: &mut Value, was: &Value) {
    undo_new_condition(object, was, "VolumesRetained");
    if object["metadata"]["annotations"]["berth.dev/retained"] == "Submarine"
        && was["metadata"]["ownerReferences"].is_array()
    {
        object["metadata"]["ownerReferences"] = was["metadata"]["ownerReferences"].clone();
    }
}

/// A Submarine's route loses its path to a MinIO that has the public keys.
fn undo_closing_of_minio(route: &mut Value, was: &Value) {
    for field in ["http", "rules"] {
        let Some(rules) = was["spec"][field].as_array() else { continue };
        let rest = rules.iter().filter(|rule| !rule.to_string().contains("submarine-minio-service"));
        if route["spec"][field] == rest.cloned().collect::<Value>() {
            route["spec"][field] = was["spec"][field].clone();
        }
    }
}

fn undo_new_condition(object: &mut Value, was: &Value, kind: &str) {
    if let Some(Value::Array(conditions)) = object.pointer_mut("/status/conditions")
        && condition(was, kind).is_null()
    {
        conditions.retain(|each| each["type"] != kind);
    }
}

/// A workload that berth rendered, and that runs no pod, gets the new defaults at once.
fn undo_new_template(workload: &mut Value, was: &Value) {
    let record = |of: &Value| serde_json::from_str::<Value>(text(&of["metadata"]["annotations"][RECORD], "")).ok();
    let (Some(mut now), Some(earlier)) = (record(workload), record(was)) else { return };
    if was["spec"]["replicas"] != 0 || earlier["stored"].is_string() {
        return;
    }
    workload["spec"]["template"] = was["spec"]["template"].clone();
    for field in ["rendered", "annotations", "generation"] {
        now[field] = earlier[field].clone();
    }
    workload["metadata"]["annotations"][RECORD] = now.to_string().into();
}
