//! A whole Kubernetes object as JSON, for the code that must lose no field: diffs, patches and defaulting.

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::json::Json;
use super::mask::{self, Mask};
use super::meta::{ObjectMeta, ObjectRef};
use super::read;

/// An object of any resource. Code that only reads takes a narrow struct instead.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Object(Value);

impl Object {
    pub fn new(json: Value) -> Self {
        Self(json)
    }

    /// Decodes an object from the API server, without its managed fields. `apiVersion` and `kind` are dropped too: list
    /// items lack them, and an object must look the same whether it came from a list, a watch or a get.
    pub fn decode(json: &[u8]) -> serde_json::Result<Self> {
        const WHOLE: Mask =
            Mask::Members(&[("metadata", mask::METADATA), ("apiVersion", Mask::Skip), ("kind", Mask::Skip)]);
        WHOLE.decode_or_salvage(json).map(Self)
    }

    pub fn json(&self) -> &Value {
        &self.0
    }

    pub fn json_mut(&mut self) -> &mut Value {
        &mut self.0
    }

    pub fn into_json(self) -> Value {
        self.0
    }

    /// Decodes the object into a struct.
    pub fn read<T: DeserializeOwned + Default>(&self) -> T {
        read::decode(&self.0)
    }

    pub fn metadata(&self) -> ObjectMeta {
        read::decode(&self.0["metadata"])
    }

    pub fn spec(&self) -> &Value {
        &self.0["spec"]
    }

    pub fn status(&self) -> &Value {
        &self.0["status"]
    }

    /// Returns the pod template of a workload.
    pub fn template(&self) -> &Value {
        &self.spec()["template"]
    }

    pub fn api_version(&self) -> &str {
        self.0["apiVersion"].text()
    }

    pub fn kind(&self) -> &str {
        self.0["kind"].text()
    }

    pub fn name(&self) -> &str {
        self.0["metadata"]["name"].text()
    }

    pub fn namespace(&self) -> &str {
        self.0["metadata"]["namespace"].text()
    }

    pub fn uid(&self) -> &str {
        self.0["metadata"]["uid"].text()
    }

    pub fn generation(&self) -> i64 {
        self.0["metadata"]["generation"].number()
    }

    /// Returns the resourceVersion as a number.
    pub fn version(&self) -> u64 {
        self.reference().resource_version.parse().unwrap_or_default()
    }

    pub fn is_terminating(&self) -> bool {
        !self.0["metadata"]["deletionTimestamp"].is_null()
    }

    pub fn annotation(&self, key: &str) -> Option<&str> {
        self.0["metadata"]["annotations"][key].as_str()
    }

    pub fn reference(&self) -> ObjectRef<'_> {
        let resource_version = self.0["metadata"]["resourceVersion"].text();
        ObjectRef { namespace: self.namespace(), name: self.name(), uid: self.uid(), resource_version }
    }

    /// Stores `value` at `path`. Does nothing if the path leads through a value that is neither an object nor null.
    pub fn set(&mut self, path: &[&str], value: impl Into<Value>) {
        self.0.set(path, value);
    }

    /// Removes and returns the value at `path`.
    pub fn unset(&mut self, path: &[&str]) -> Option<Value> {
        self.0.unset(path)
    }
}
