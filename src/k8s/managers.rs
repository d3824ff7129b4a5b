//! Who last wrote a field, according to an object's managed fields.

use serde_json::Value;

use super::read::read_types;

read_types! {
    /// The managed fields of an object. Decode this from the API server's response, since the cache keeps no managed
    /// fields.
    pub struct Managed {
        pub metadata: Metadata,
    }

    pub struct Metadata {
        pub managed_fields: Vec<Entry>,
    }

    pub struct Entry {
        pub manager: String,
        pub subresource: String,
        pub time: String,
        pub fields_v1: Value,
    }
}

impl Managed {
    /// Returns the field manager of one of `fields`, which are named as the `diff` module names them. If none of them
    /// has a manager, as when a field was removed, returns the manager that wrote last. The manager `except` and
    /// writers of the status are ignored.
    pub fn manager_of(&self, fields: &[String], except: &str) -> Option<&str> {
        let entries = self.metadata.managed_fields.iter();
        let others = entries.filter(|entry| entry.manager != except && entry.subresource != "status");
        let best = others.max_by_key(|entry| (fields.iter().any(|field| entry.has(field)), &entry.time))?;
        Some(&best.manager)
    }
}

impl Entry {
    fn has(&self, field: &str) -> bool {
        let path: Vec<String> = match field.split_once(' ') {
            Some((noun, key)) => vec!["metadata".to_owned(), format!("{noun}s"), key.to_owned()],
            None => field.split('[').next().unwrap_or_default().split('.').map(str::to_owned).collect(),
        };
        path.iter().try_fold(&self.fields_v1, |set, name| set.get(format!("f:{name}"))).is_some()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::k8s::read::decode;

    #[test]
    fn the_fields_manager_goes_before_the_last_writer() {
        let entry = |manager, time, set| json!({"manager": manager, "time": time, "fieldsV1": set});
        let entries = [
            entry("scaler", "1", json!({"f:spec": {"f:replicas": {}}})),
            entry("labeller", "2", json!({"f:metadata": {"f:labels": {"f:a.b/c": {}}}})),
            entry("kubectl", "3", json!({})),
            entry("berth", "4", json!({"f:spec": {"f:replicas": {}}})),
        ];
        let object: Managed = decode(&json!({"metadata": {"managedFields": entries}}));
        let of = |field: &str| object.manager_of(&[field.to_owned()], "berth").unwrap();
        assert_eq!(["spec.replicas", "label a.b/c", "spec.ports"].map(of), ["scaler", "labeller", "kubectl"]);
    }
}
