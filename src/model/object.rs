//! A Kubernetes object held as JSON, so that fields our types do not know are never lost.

use std::ops::{Deref, DerefMut};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use jiff::Timestamp;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::json::Json;

/// Where an object lives. The namespace is empty for a cluster-scoped one.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key {
    pub namespace: Box<str>,
    pub name: Box<str>,
}

impl Key {
    pub fn new(namespace: &str, name: &str) -> Self {
        Self { namespace: namespace.into(), name: name.into() }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Object(pub Value);

impl Object {
    pub fn name(&self) -> &str {
        self["metadata"]["name"].text()
    }

    pub fn namespace(&self) -> &str {
        self["metadata"]["namespace"].text()
    }

    pub fn key(&self) -> Key {
        Key::new(self.namespace(), self.name())
    }

    pub fn uid(&self) -> &str {
        self["metadata"]["uid"].text()
    }

    pub fn generation(&self) -> i64 {
        self["metadata"]["generation"].number()
    }

    pub fn created(&self) -> Option<Timestamp> {
        time(&self["metadata"]["creationTimestamp"])
    }

    /// Orders objects oldest first, by name on a tie. One that is not stored yet comes last.
    pub fn seniority(&self) -> (Timestamp, String) {
        (self.created().unwrap_or(Timestamp::MAX), self.name().to_owned())
    }

    pub fn is_terminating(&self) -> bool {
        !self["metadata"]["deletionTimestamp"].is_null()
    }

    pub fn labels(&self) -> &Value {
        &self["metadata"]["labels"]
    }

    pub fn label(&self, key: &str) -> Option<&str> {
        self.labels()[key].as_str()
    }

    pub fn annotation(&self, key: &str) -> Option<&str> {
        self["metadata"]["annotations"][key].as_str()
    }

    /// A Secret's entry, if it is text.
    pub fn secret_text(&self, key: &str) -> Option<String> {
        String::from_utf8(BASE64_STANDARD.decode(self["data"][key].as_str()?).ok()?).ok()
    }

    /// The owner reference that has `controller: true`.
    pub fn controller(&self) -> Option<&Value> {
        self["metadata"]["ownerReferences"].items().iter().find(|owner| owner["controller"] == true)
    }

    /// Goes by uid alone: children made by other controllers name other versions of the parent's API.
    pub fn is_controlled_by(&self, parent: &Object) -> bool {
        self.controller().is_some_and(|owner| owner["uid"] == parent.uid())
    }

    /// The entry of `status.conditions` of this type, or null.
    pub fn condition(&self, kind: &str) -> &Value {
        self["status"]["conditions"].find("type", kind)
    }

    /// The spec as a type. Every field of our specs has a default, so this cannot fail on an object that has been
    /// through `Shape::conform`.
    pub fn spec<T: DeserializeOwned + Default>(&self) -> T {
        T::deserialize(&self["spec"]).unwrap_or_default()
    }
}

impl Deref for Object {
    type Target = Value;

    fn deref(&self) -> &Value {
        &self.0
    }
}

impl DerefMut for Object {
    fn deref_mut(&mut self) -> &mut Value {
        &mut self.0
    }
}

/// Reads an RFC 3339 time.
pub fn time(value: &Value) -> Option<Timestamp> {
    value.as_str()?.parse().ok()
}

/// Writes a time as Kubernetes does: RFC 3339 in whole seconds.
pub fn stamp(time: Timestamp) -> String {
    format!("{time:.0}")
}
