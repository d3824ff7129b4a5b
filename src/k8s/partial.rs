//! What stands in memory for a large object: its small members, and a hash that changes with any of the rest.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use serde_json::Value;
use serde_json::value::RawValue;

use super::mask;

/// Every outline starts with this.
const MARK: &str = r#"{"berth.dev/outline":"#;
const LONGEST_WHOLE: usize = 16 << 10;
/// A text of many small objects is large as a tree long before it is long.
const HEAVIEST_WHOLE: usize = 384 << 10;
/// Metadata have so few members that the name, the uid and the times always fit their shares of this.
const ROOM_FOR_METADATA: usize = 3 << 10;
const ROOM_FOR_THE_REST: usize = 5 << 10;
const DEEPEST: usize = 8;

pub fn is_partial(json: &str) -> bool {
    json.starts_with(MARK)
}

pub fn is_large(json: &str) -> bool {
    json.len() > LONGEST_WHOLE || mask::weight(json.as_bytes()) > HEAVIEST_WHOLE
}

/// Returns the outline of an object, unless that is small enough to be kept whole.
pub fn of(json: &str) -> Option<String> {
    if !is_large(json) {
        return None;
    }
    let mut members: BTreeMap<String, &RawValue> = serde_json::from_str(json).ok()?;
    let metadata = members.remove("metadata").and_then(|metadata| shrink(metadata, ROOM_FOR_METADATA, 1));
    let mut kept = shrink_members(members, ROOM_FOR_THE_REST, 0);
    kept.insert("metadata".to_owned(), metadata.unwrap_or_default());
    let mut hasher = DefaultHasher::new();
    json.hash(&mut hasher);
    Some(format!("{MARK}{},{}", hasher.finish(), &Value::Object(kept).to_string()[1..]))
}

/// Returns as much of the value as fits. A text is never cut, so whatever is kept is true.
fn shrink(value: &RawValue, room: usize, depth: usize) -> Option<Value> {
    let text = value.get();
    match text.as_bytes().first()? {
        _ if text.len() <= room => serde_json::from_str(text).ok(),
        _ if depth > DEEPEST || room < 32 => None,
        b'{' => Some(shrink_members(serde_json::from_str(text).ok()?, room - 2, depth).into()),
        b'[' => {
            let items = serde_json::from_str::<Vec<&RawValue>>(text).ok()?.into_iter().enumerate();
            let kept: BTreeMap<_, _> = share(items.collect(), |_| 1, room - 2, depth).collect();
            Some(kept.into_values().collect())
        }
        _ => None,
    }
}

fn shrink_members(members: BTreeMap<String, &RawValue>, room: usize, depth: usize) -> serde_json::Map<String, Value> {
    share(members.into_iter().collect(), |key| Value::from(key.as_str()).to_string().len() + 2, room, depth).collect()
}

/// Gives each part an equal share of the room that the smaller ones have left.
fn share<K>(
    mut parts: Vec<(K, &RawValue)>,
    overhead: impl Fn(&K) -> usize,
    mut room: usize,
    depth: usize,
) -> impl Iterator<Item = (K, Value)> {
    parts.sort_by_cached_key(|(key, part)| overhead(key) + part.get().len());
    let count = parts.len();
    parts.into_iter().enumerate().filter_map(move |(index, (key, part))| {
        let kept = shrink(part, (room / (count - index)).checked_sub(overhead(&key))?, depth + 1)?;
        room = room.saturating_sub(overhead(&key) + kept.to_string().len());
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
    fn an_outline_is_small_and_names_its_object_wherever_the_bulk_is() {
        let (name, long) = ("n".repeat(253), json!("x".repeat(1 << 20)));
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
            let outline: Value = serde_json::from_str(&text).unwrap();
            assert_eq!([&outline["metadata"]["name"], &outline["metadata"]["uid"]], [&name, "u"]);
            assert_eq!(outline["spec"]["replicas"], 0);
            assert_eq!(outline["spec"]["template"]["spec"]["containers"][0]["name"], "lab");
        }
    }

    #[test]
    fn an_outline_changes_with_what_it_leaves_out_and_a_small_object_needs_none() {
        let outline = |letter: &str, length| of(&json!({"metadata": {}, "spec": letter.repeat(length)}).to_string());
        assert_ne!(outline("a", 20_000).unwrap(), outline("b", 20_000).unwrap());
        assert_eq!(outline("a", 16_000), None);
    }
}
