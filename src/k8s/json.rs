//! Reading and editing unvalidated JSON. Nothing here panics on an unexpected type.

use std::fmt::Write;

use serde_json::{Map, Value, json};

/// Lenient readers: a missing or mistyped value reads as Go's zero value, as it does in Kubernetes.
pub trait Json {
    fn text(&self) -> &str;
    fn number(&self) -> i64;
    fn items(&self) -> &[Value];
    fn entries(&self) -> impl Iterator<Item = (&String, &Value)>;
    /// Whether this is null, or an empty string, list or object.
    fn is_blank(&self) -> bool;
    /// Returns the list item whose `key` is `value`, or null.
    fn find(&self, key: &str, value: &str) -> &Value;
    /// Returns the value at `path`, creating any missing objects along it. Returns `None` if the path leads through a
    /// value that is neither an object nor null.
    fn slot(&mut self, path: &[&str]) -> Option<&mut Value>;
    /// Stores `value` at `path`. Does nothing if the path leads through a value that is neither an object nor null.
    fn set(&mut self, path: &[&str], value: impl Into<Value>);
    /// Appends to the list at `path`, creating the list if it is missing.
    fn push(&mut self, path: &[&str], value: Value);
    /// Removes and returns the value at `path`.
    fn unset(&mut self, path: &[&str]) -> Option<Value>;
}

impl Json for Value {
    fn text(&self) -> &str {
        self.as_str().unwrap_or_default()
    }

    fn number(&self) -> i64 {
        self.as_i64().unwrap_or_default()
    }

    fn items(&self) -> &[Value] {
        self.as_array().map_or(&[], Vec::as_slice)
    }

    fn entries(&self) -> impl Iterator<Item = (&String, &Value)> {
        self.as_object().into_iter().flatten()
    }

    fn is_blank(&self) -> bool {
        match self {
            Value::Null => true,
            Value::String(text) => text.is_empty(),
            Value::Array(items) => items.is_empty(),
            Value::Object(entries) => entries.is_empty(),
            Value::Bool(_) | Value::Number(_) => false,
        }
    }

    fn find(&self, key: &str, value: &str) -> &Value {
        self.items().iter().find(|item| item[key] == value).unwrap_or(&Value::Null)
    }

    fn slot(&mut self, path: &[&str]) -> Option<&mut Value> {
        path.iter().try_fold(self, |value, key| {
            if value.is_null() {
                *value = json!({});
            }
            Some(value.as_object_mut()?.entry(*key).or_insert(Value::Null))
        })
    }

    fn set(&mut self, path: &[&str], value: impl Into<Value>) {
        if let Some(slot) = self.slot(path) {
            *slot = value.into();
        }
    }

    fn push(&mut self, path: &[&str], value: Value) {
        match self.slot(path) {
            Some(Value::Array(items)) => items.push(value),
            Some(slot @ Value::Null) => *slot = json!([value]),
            _ => {}
        }
    }

    fn unset(&mut self, path: &[&str]) -> Option<Value> {
        let (last, parents) = path.split_last()?;
        parents.iter().try_fold(self, |value, key| value.get_mut(key))?.as_object_mut()?.remove(*last)
    }
}

/// Returns the value at `path`, or null.
pub fn at<'a>(value: &'a Value, path: &[&str]) -> &'a Value {
    path.iter().fold(value, |value, key| &value[key])
}

/// Counts how many lists and objects the deepest value is inside.
pub fn depth(value: &Value) -> usize {
    members(value).map(|inner| depth(inner) + 1).max().unwrap_or(0)
}

/// Counts the values in `value` at every depth, including `value` itself.
pub fn size(value: &Value) -> usize {
    1 + members(value).map(size).sum::<usize>()
}

fn members(value: &Value) -> impl Iterator<Item = &Value> {
    value.items().iter().chain(value.entries().map(|(_, member)| member))
}

/// Removes null members at every depth, so that a manifest can spell an optional field as an `Option`.
pub fn drop_nulls(value: &mut Value) {
    match value {
        Value::Object(entries) => entries.retain(|_, member| {
            drop_nulls(member);
            !member.is_null()
        }),
        Value::Array(items) => items.iter_mut().for_each(drop_nulls),
        _ => {}
    }
}

/// Compares two values, treating an empty member as equal to a missing one, since the API server drops empty members.
pub fn equivalent(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Array(a), Value::Array(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| equivalent(a, b)),
        (Value::Object(_), Value::Object(_) | Value::Null) | (Value::Null, Value::Object(_)) => {
            a.entries().all(|(key, member)| equivalent(member, &b[key]))
                && b.entries().all(|(key, member)| a.get(key).is_some() || equivalent(member, &Value::Null))
        }
        _ => a == b || (a.is_blank() && b.is_blank()),
    }
}

/// Whether `whole` has every member and list item of `part`, at every depth.
pub fn includes(whole: &Value, part: &Value) -> bool {
    match part {
        Value::Object(members) => members.iter().all(|(key, member)| includes(&whole[key], member)),
        Value::Array(items) => items.iter().all(|item| whole.items().iter().any(|listed| includes(listed, item))),
        _ => equivalent(whole, part),
    }
}

/// Returns the JSON merge patch that turns `from` into `to`, or `None` if they are equal.
pub fn merge_patch(from: &Value, to: &Value) -> Option<Value> {
    let (Value::Object(old), Value::Object(new)) = (from, to) else {
        return (from != to).then(|| to.clone());
    };
    let removed = old.keys().filter(|key| !new.contains_key(*key)).map(|key| (key.clone(), Value::Null));
    let changed = new.iter().filter_map(|(key, member)| Some((key.clone(), merge_patch(&from[key], member)?)));
    let patch: Map<_, _> = removed.chain(changed).collect();
    (!patch.is_empty()).then_some(Value::Object(patch))
}

/// Returns a short fingerprint that does not depend on key order. Fingerprints are stored in annotations, so the
/// algorithm must never change.
pub fn fingerprint(mut value: Value) -> String {
    value.sort_all_objects();
    let digest = ring::digest::digest(&ring::digest::SHA256, &serde_json::to_vec(&value).unwrap_or_default());
    digest.as_ref()[..8].iter().fold(String::new(), |mut hex, byte| {
        let _ = write!(hex, "{byte:02x}");
        hex
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn editing_stops_at_a_value_of_another_type() {
        let mut value = json!({"a": "text", "b": null});
        value.set(&["a", "x"], 1);
        value.push(&["a"], json!(1));
        value.push(&["b", "list"], json!(1));
        assert_eq!(value, json!({"a": "text", "b": {"list": [1]}}));
    }

    #[test]
    fn a_merge_patch_removes_what_is_gone() {
        let mut from = json!({"a": {"x": 1, "y": 2}, "b": [1], "c": 1});
        let to = json!({"a": {"y": 3}, "c": 1});
        let patch = merge_patch(&from, &to).unwrap();
        assert_eq!(patch, json!({"a": {"x": null, "y": 3}, "b": null}));
        json_patch::merge(&mut from, &patch);
        assert_eq!(merge_patch(&from, &to), None);
    }

    #[test]
    fn empty_members_are_equivalent_to_missing_ones() {
        assert!(equivalent(&json!({"a": {"set": {}}, "b": [], "c": 1}), &json!({"c": 1, "d": ""})));
        assert!(!equivalent(&json!({"c": 1}), &json!({"c": 1, "d": {"e": false}})));
    }
}
