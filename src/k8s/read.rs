//! Reading objects through narrow structs, which hold the fields that berth uses and no others.

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::lenient::Lenient;
use super::meta::ObjectMeta;
use super::resource::Resource;

/// A struct that an object can be decoded into.
pub trait Read: DeserializeOwned + Default {
    fn metadata(&self) -> &ObjectMeta<impl Sized>;
}

/// A [`Read`] struct that belongs to one resource.
pub trait Typed: Read {
    fn resource() -> &'static Resource;
}

/// Decodes any JSON. Whatever is missing or has the wrong type reads as its zero value.
pub fn decode<T: DeserializeOwned + Default>(value: &Value) -> T {
    T::deserialize(value).or_else(|_| T::deserialize(Lenient(value))).unwrap_or_default()
}

/// Tells `skip_serializing_if` that a field has its zero value.
pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Declares narrow structs. Every field is optional on the wire. A field at its zero value is not serialized, so it
/// takes no space in the cache.
macro_rules! read_types {
    ($($(#[$attribute:meta])* pub struct $name:ident { $($(#[$field_attribute:meta])* pub $field:ident: $type:ty,)* })*) => {$(
        $(#[$attribute])*
        #[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        pub struct $name {$(
            $(#[$field_attribute])*
            #[serde(skip_serializing_if = "crate::k8s::read::is_default")]
            pub $field: $type,
        )*}
    )*};
}
pub(crate) use read_types;

/// Implements [`Read`] for a struct with a `metadata` field, and [`Typed`] if its resource is given.
macro_rules! readable {
    ($type:ty $(, $resource:expr)?) => {
        impl $crate::k8s::read::Read for $type {
            fn metadata(&self) -> &$crate::k8s::meta::ObjectMeta<impl Sized> {
                &self.metadata
            }
        }
        $(impl $crate::k8s::read::Typed for $type {
            fn resource() -> &'static $crate::k8s::resource::Resource {
                &$resource
            }
        })?
    };
}
pub(crate) use readable;

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::k8s::pod::{Phase, Pod};

    #[test]
    fn a_mistyped_field_reads_as_zero_and_costs_no_other() {
        let pod: Pod = decode(&json!({
            "metadata": {"name": "a", "labels": ["not", "a", "map"], "generation": "two"},
            "spec": {"nodeName": 7, "volumes": [3, {"persistentVolumeClaim": {"claimName": "data"}}]},
            "status": {"phase": "Running", "conditions": [{"type": "Ready"}], "containerStatuses": null},
        }));
        assert_eq!((pod.metadata.name.as_str(), pod.metadata.generation, pod.node()), ("a", 0, None));
        assert_eq!(pod.claims().collect::<Vec<_>>(), ["data"]);
        assert_eq!((pod.status.phase, pod.is_ready()), (Phase::Running, false));
    }
}
