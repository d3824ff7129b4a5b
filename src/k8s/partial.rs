//! Partial objects, which the cache keeps in place of large ones. A partial object has the small members of the
//! original, and a hash that changes when any part of the original does.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use serde_json::Value;
use serde_json::value::RawValue;

use super::mask;

/// The text of every partial object starts with this prefix, followed by the hash.
const PREFIX: &str = r#"{"berth.dev/outline":"#;
const MAX_WHOLE_TEXT_BYTES: usize = 16 << 10;
/// A limit on `mask::weight`. A short text can still be large as a tree, if it has many small objects.
const MAX_WHOLE_TREE_BYTES: usize = 384 << 10;
/// Metadata has so few members that the name, the uid and the timestamps always fit in their shares of this budget.
const MAX_METADATA_BYTES: usize = 3 << 10;
const MAX_OTHER_BYTES: usize = 5 << 10;
const MAX_DEPTH: usize = 8;

pub fn is_partial(json: &str) -> bool {
    json.starts_with(PREFIX)
}

pub fn is_large(json: &str) -> bool {
    json.len() > MAX_WHOLE_TEXT_BYTES || mask::weight(json.as_bytes()) > MAX_WHOLE_TREE_BYTES
}

/// Returns the partial form of an object, or `None` if the object is small enough to be kept whole.
pub fn of(json: &str) -> Option<String> {
    if !is_large(json) {
        return None;
    }
    let mut members: BTreeMap<String, &RawValue> = serde_json::from_str(json).ok()?;
    let metadata = members.remove("metadata").and_then(|metadata| shrink(metadata, MAX_METADATA_BYTES, 1));
    let mut kept = shrink_members(members, MAX_OTHER_BYTES, 0);
    kept.insert("metadata".to_owned(), metadata.unwrap_or_default());
    let mut hasher = DefaultHasher::new();
    json.hash(&mut hasher);
    Some(format!("{PREFIX}{},{}", hasher.finish(), &Value::Object(kept).to_string()[1..]))
}

/// Returns as much of the value as fits in `budget` bytes. A string is kept whole or dropped, never truncated, so every
/// string that is kept is accurate.
fn shrink(value: &RawValue, budget: usize, depth: usize) -> Option<Value> {
    let text = value.get();
    match text.as_bytes().first()? {
        _ if text.len() <= budget => serde_json::from_str(text).ok(),
        _ if depth > MAX_DEPTH || budget < 32 => None,
        b'{' => Some(shrink_members(serde_json::from_str(text).ok()?, budget - 2, depth).into()),
        b'[' => {
            let items = serde_json::from_str::<Vec<&RawValue>>(text).ok()?.into_iter().enumerate();
            let kept: BTreeMap<_, _> = shrink_parts(items.collect(), |_| 1, budget - 2, depth).collect();
            Some(kept.into_values().collect())
        }
        _ => None,
    }
}

fn shrink_members(members: BTreeMap<String, &RawValue>, budget: usize, depth: usize) -> serde_json::Map<String, Value> {
    shrink_parts(members.into_iter().collect(), |key| Value::from(key.as_str()).to_string().len() + 2, budget, depth)
        .collect()
}

/// Shrinks the parts to fit in `budget` bytes together. Going from the smallest part to the largest, each may use an
/// equal share of the bytes that remain.
fn shrink_parts<K>(
    mut parts: Vec<(K, &RawValue)>,
    overhead: impl Fn(&K) -> usize,
    mut budget: usize,
    depth: usize,
) -> impl Iterator<Item = (K, Value)> {
    parts.sort_by_cached_key(|(key, part)| overhead(key) + part.get().len());
    let count = parts.len();
    parts.into_iter().enumerate().filter_map(move |(index, (key, part))| {
        let kept = shrink(part, (budget / (count - index)).checked_sub(overhead(&key))?, depth + 1)?;
        budget = budget.saturating_sub(overhead(&key) + kept.to_string().len());
        Some((key, kept))
    })
}

#[cfg(test)]
mod tests {
    use serde_json::{Map, json};

    use super::*;

    fn many(value: Value) -> Value {
        (0..5000).map(|number| (format!("k{number}"), value.clone())).collect::<Map<_, _>>().into()
    }

    #[test]
    fn a_partial_object_is_small_and_keeps_its_name_wherever_the_bulk_is() {
        let name = "n".repeat(253);
        let long = json!("x".repeat(1 << 20));
        for bulk in
            [long.clone(), many(json!("")), many(json!({"a": [1]})), vec![json!({}); 1000].into(), json!([long])]
        {
            let metadata = json!({
                "name": name, "uid": "u", "generateName": name, "labels": bulk, "annotations": bulk,
                "ownerReferences": bulk, "finalizers": bulk,
            });
            let spec = json!({"replicas": 0, "template": {"spec": {"containers": [{"name": "lab", "env": bulk}]}}});
            let text = of(&json!({"metadata": metadata, "spec": spec, "other": bulk}).to_string()).unwrap();
            assert!(is_partial(&text) && text.len() < 9 << 10, "{} bytes", text.len());
            let partial: Value = serde_json::from_str(&text).unwrap();
            assert_eq!([&partial["metadata"]["name"], &partial["metadata"]["uid"]], [&name, "u"]);
            assert_eq!(partial["spec"]["replicas"], 0);
            assert_eq!(partial["spec"]["template"]["spec"]["containers"][0]["name"], "lab");
        }
    }

    #[test]
    fn a_partial_object_changes_with_what_it_leaves_out_and_a_small_object_stays_whole() {
        let partial = |letter: &str, length| of(&json!({"metadata": {}, "spec": letter.repeat(length)}).to_string());
        assert_ne!(partial("a", 20_000).unwrap(), partial("b", 20_000).unwrap());
        assert_eq!(partial("a", 16_000), None);
    }
}
