//! An object's metadata, and the ways of pointing at an object.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer, Serialize};

use super::read::{is_default, read_types};

/// kubectl's copy of the whole manifest, which berth never reads and never keeps.
pub const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

pub type Labels = BTreeMap<String, String>;

/// An object's namespace and name. The namespace is empty for a cluster-scoped object.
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

/// Identifies one version of an object. A write uses the uid and the resource version as preconditions.
#[derive(Clone, Copy)]
pub struct ObjectRef<'a> {
    pub namespace: &'a str,
    pub name: &'a str,
    pub uid: &'a str,
    pub resource_version: &'a str,
}

/// The metadata of an object. `A` says whether its annotations are kept.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[serde(bound(serialize = "A: Serialize + Default + PartialEq", deserialize = "A: Deserialize<'de> + Default"))]
pub struct ObjectMeta<A = Annotations> {
    pub name: String,
    #[serde(skip_serializing)]
    pub generate_name: String,
    pub namespace: String,
    pub uid: String,
    /// The cache stores the resource version separately from the JSON, so this field is empty in a struct read from a
    /// view.
    #[serde(skip_serializing)]
    pub resource_version: String,
    #[serde(skip_serializing_if = "is_default")]
    pub generation: i64,
    #[serde(skip_serializing_if = "is_default")]
    pub creation_timestamp: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub deletion_timestamp: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub labels: Labels,
    #[serde(skip_serializing_if = "is_default")]
    pub annotations: A,
    #[serde(skip_serializing_if = "is_default")]
    pub owner_references: Vec<OwnerReference>,
}

/// Metadata without annotations, for objects whose annotations berth does not read. Those can be large.
pub type Identity = ObjectMeta<Dropped>;

/// An object's annotations, less [`LAST_APPLIED`].
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(transparent)]
pub struct Annotations(pub BTreeMap<String, String>);

impl<'de> Deserialize<'de> for Annotations {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut annotations = BTreeMap::deserialize(deserializer)?;
        annotations.remove(LAST_APPLIED);
        Ok(Self(annotations))
    }
}

/// A placeholder for a value that is skipped while decoding.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Dropped;

impl<'de> Deserialize<'de> for Dropped {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        IgnoredAny::deserialize(deserializer).map(|_| Self)
    }
}

read_types! {
    /// Unlike most narrow structs, this one has every field, because the engine writes the list of owner references
    /// back.
    pub struct OwnerReference {
        pub api_version: String,
        pub kind: String,
        pub name: String,
        pub uid: String,
        pub controller: Option<bool>,
        pub block_owner_deletion: Option<bool>,
    }
}

impl<A> ObjectMeta<A> {
    pub fn key(&self) -> Key {
        Key::new(&self.namespace, &self.name)
    }

    pub fn reference(&self) -> ObjectRef<'_> {
        ObjectRef {
            namespace: &self.namespace,
            name: &self.name,
            uid: &self.uid,
            resource_version: &self.resource_version,
        }
    }

    pub fn label(&self, key: &str) -> Option<&str> {
        self.labels.get(key).map(String::as_str)
    }

    pub fn created(&self) -> Option<Timestamp> {
        time(self.creation_timestamp.as_deref()?)
    }

    /// Returns a sort key that orders objects oldest first, and by name on a tie. An object that is not stored yet
    /// comes last.
    pub fn creation_order(&self) -> (Timestamp, String) {
        (self.created().unwrap_or(Timestamp::MAX), self.name.clone())
    }

    pub fn is_terminating(&self) -> bool {
        self.deletion_timestamp.is_some()
    }

    /// Returns the owner reference that has `controller: true`.
    pub fn controller(&self) -> Option<&OwnerReference> {
        self.owner_references.iter().find(|owner| owner.controller == Some(true))
    }

    /// Compares only the uid, since a child made by another controller may name a different version of the parent's
    /// API.
    pub fn is_controlled_by<B>(&self, parent: &ObjectMeta<B>) -> bool {
        self.controller().is_some_and(|owner| owner.uid == parent.uid)
    }

    /// Returns a copy with only the name, namespace, uid, resource version and deletion timestamp.
    pub fn bare(&self) -> Identity {
        Identity {
            name: self.name.clone(),
            namespace: self.namespace.clone(),
            uid: self.uid.clone(),
            resource_version: self.resource_version.clone(),
            deletion_timestamp: self.deletion_timestamp.clone(),
            ..Identity::default()
        }
    }
}

impl ObjectMeta {
    pub fn annotation(&self, key: &str) -> Option<&str> {
        self.annotations.0.get(key).map(String::as_str)
    }
}

/// Reads an RFC 3339 time.
pub fn time(text: &str) -> Option<Timestamp> {
    text.parse().ok()
}

/// Writes a time as Kubernetes does: RFC 3339 in whole seconds.
pub fn stamp(time: Timestamp) -> String {
    format!("{time:.0}")
}
