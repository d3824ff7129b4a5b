//! Naming the fields that a patch or a new template would change.

use serde_json::{Value, json};

use super::json::Json;
use super::pod_spec::canonical;

/// Returns the names of the fields that a merge patch changes, such as `spec.replicas` or `label team`. Values are left
/// out, since they may come from a Secret. Labels and annotations under `berth.dev/` are left out too.
pub fn changed_fields(patch: &Value) -> Vec<String> {
    let mut fields = Vec::new();
    for (top, value) in patch.entries() {
        if !value.is_object() {
            fields.push(top.clone());
        }
        for (member, value) in value.entries() {
            match (top.as_str(), member.strip_suffix('s')) {
                ("metadata", Some(noun @ ("label" | "annotation"))) if value.is_object() => {
                    let keys = value.entries().map(|(key, _)| key).filter(|key| !key.starts_with("berth.dev/"));
                    fields.extend(keys.map(|key| format!("{noun} {key}")));
                }
                _ => fields.push(format!("{top}.{member}")),
            }
        }
    }
    fields
}

/// Returns the paths at which two pod templates differ in more than the API server's defaults.
pub fn template_differences(left: &Value, right: &Value, path: &str) -> Vec<String> {
    let [left, right] = [left, right].map(|template| {
        let metadata = &template["metadata"];
        let spec = canonical::spec(&template["spec"]);
        json!({"metadata": {"labels": metadata["labels"], "annotations": metadata["annotations"]}, "spec": spec})
    });
    differences(&left, &right, path)
}

/// Returns the paths below `path` at which two values differ.
fn differences(left: &Value, right: &Value, path: &str) -> Vec<String> {
    match (left, right) {
        _ if left == right || (left.is_blank() && right.is_blank()) => Vec::new(),
        (Value::Object(left_members), Value::Object(right_members)) => {
            let keys = left_members.keys().chain(right_members.keys().filter(|key| !left_members.contains_key(*key)));
            let dot = if path.is_empty() { "" } else { "." };
            keys.flat_map(|key| differences(&left[key], &right[key], &format!("{path}{dot}{key}"))).collect()
        }
        (Value::Array(left), Value::Array(right)) if left.len() == right.len() && path.ends_with(".containers") => {
            let pairs = left.iter().zip(right).enumerate();
            pairs.flat_map(|(index, (left, right))| differences(left, right, &format!("{path}[{index}]"))).collect()
        }
        _ => vec![path.to_owned()],
    }
}

/// Lists the first few fields, and counts the rest.
pub fn brief(fields: &[String]) -> String {
    const MAX_SHOWN: usize = 4;
    match fields.split_at_checked(MAX_SHOWN) {
        Some((shown, rest)) if !rest.is_empty() => format!("{} and {} more", shown.join(", "), rest.len()),
        _ => fields.join(", "),
    }
}
