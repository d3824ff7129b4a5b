//! A form of a pod spec that is the same before and after the API server has defaulted it.
//!
//! Fingerprints of this form are stored on workloads, and a fingerprint that changes restarts pods. So any change to
//! the form needs a new version of `framework::record::Record`.

use serde_json::Value;

use crate::k8s::image;
use crate::k8s::json::Json;
use crate::k8s::quantity::Quantity;

pub fn spec(spec: &Value) -> Value {
    let mut spec = spec.clone();
    if let Some(alias) = spec.unset(&["serviceAccount"])
        && spec["serviceAccountName"].is_blank()
    {
        spec.set(&["serviceAccountName"], alias);
    }
    reduce("", &mut spec);
    spec
}

/// Removes defaults and empty members from `value`, and normalises its quantities. `parent` is the key of `value` or,
/// for a list item, the key of the list.
fn reduce(parent: &str, value: &mut Value) {
    let pull_policy = value["image"].as_str().map(default_pull_policy);
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| reduce(parent, item)),
        Value::Object(entries) => entries.retain(|key, member| {
            if (matches!(parent, "limits" | "requests" | "overhead") || matches!(key.as_str(), "sizeLimit" | "divisor"))
                && let Some(amount) = Quantity::of(member)
            {
                *member = amount.ceil_milli().to_string().into();
            }
            if is_free_form(parent) {
                return true;
            }
            reduce(key, member);
            // An empty label selector matches everything, and a missing one nothing.
            let is_empty = member.is_blank()
                && !(member.is_object() && matches!(key.as_str(), "labelSelector" | "namespaceSelector"));
            !(is_empty
                || is_default(parent, key, member)
                || (key == "imagePullPolicy" && member.as_str() == pull_policy))
        }),
        _ => {}
    }
}

/// Whether `key` holds a map with user-chosen keys. An empty value in such a map is significant.
fn is_free_form(key: &str) -> bool {
    matches!(
        key,
        "nodeSelector" | "matchLabels" | "labels" | "annotations" | "volumeAttributes" | "limits" | "requests"
    )
}

fn is_default(parent: &str, key: &str, value: &Value) -> bool {
    match (parent, key) {
        ("", "restartPolicy") => value == "Always",
        ("", "dnsPolicy") => value == "ClusterFirst",
        ("", "schedulerName") => value == "default-scheduler",
        ("", "terminationGracePeriodSeconds") => value == 30,
        ("httpGet", "path") => value == "/",
        ("httpGet", "scheme") => value == "HTTP",
        ("fieldRef", "apiVersion") => value == "v1",
        ("ports", "protocol") => value == "TCP",
        (_, "terminationMessagePath") => value == "/dev/termination-log",
        (_, "terminationMessagePolicy") => value == "File",
        (_, "timeoutSeconds" | "successThreshold") => value == 1,
        (_, "periodSeconds") => value == 10,
        (_, "failureThreshold") => value == 3,
        (_, "defaultMode") => value == 0o644,
        (_, "expirationSeconds") => value == 3600,
        (_, "volumeMode") => value == "Filesystem",
        (_, "divisor") => value == "0",
        (_, "hostPort" | "initialDelaySeconds") => value == 0,
        (_, "readOnly" | "hostNetwork" | "hostPID" | "hostIPC" | "stdin" | "stdinOnce" | "tty") => value == false,
        _ => false,
    }
}

fn default_pull_policy(image: &str) -> &'static str {
    match image::tag(image) {
        Some("latest") => "Always",
        None if !image.contains('@') => "Always",
        _ => "IfNotPresent",
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::k8s::json::fingerprint;

    fn written() -> Value {
        json!({"serviceAccountName": "a", "tolerations": [], "volumes": [{"name": "v"}], "containers": [{
            "name": "c", "image": "x", "env": [], "ports": [{"containerPort": 1}],
            "resources": {"limits": {"cpu": 0.5, "memory": "1.2Gi"}},
        }]})
    }

    #[test]
    fn the_servers_defaults_make_no_difference() {
        let stored = json!({
            "serviceAccountName": "a", "serviceAccount": "a", "restartPolicy": "Always", "securityContext": {},
            "volumes": [{"name": "v", "emptyDir": {}}],
            "containers": [{
                "name": "c", "image": "x", "imagePullPolicy": "Always", "terminationMessagePolicy": "File",
                "ports": [{"containerPort": 1, "protocol": "TCP"}],
                "resources": {"limits": {"cpu": "500m", "memory": "1288490188800m"}},
            }],
        });
        assert_eq!(spec(&written()), spec(&stored));
    }

    #[test]
    fn a_sidecars_restart_policy_does() {
        let plain = json!({"initContainers": [{"name": "c"}]});
        assert_ne!(spec(&plain), spec(&json!({"initContainers": [{"name": "c", "restartPolicy": "Always"}]})));
    }

    #[test]
    fn stored_fingerprints_stay_valid() {
        assert_eq!(fingerprint(spec(&written())), "9b266c5928fb1dee");
    }
}
