//! What berth reads of claims, Secrets, Services, namespaces, nodes and quotas.

use std::collections::BTreeMap;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::Value;

use super::meta::{Identity, ObjectMeta};
use super::quantity::Quantity;
use super::read::{read_types, readable};
use super::resource::{CLAIM, NAMESPACE, NODE, RESOURCE_QUOTA, SECRET, SERVICE};
use super::stored::{Index, Parents};

read_types! {
    /// An object of any resource, for a reader that needs no more than its name, labels and owners.
    pub struct Named {
        pub metadata: Identity,
    }

    pub struct Namespace {
        pub metadata: ObjectMeta,
    }

    /// A PersistentVolumeClaim.
    pub struct Claim {
        pub metadata: ObjectMeta,
        pub spec: ClaimSpec,
        pub status: ClaimStatus,
    }

    pub struct ClaimSpec {
        pub access_modes: Vec<String>,
        pub resources: Resources,
        /// This field is never read through `Claim`. It is declared so that the cache keeps the storage class, which
        /// `Orphan` reads.
        pub storage_class_name: String,
    }

    pub struct ClaimStatus {
        /// A claim can be expanded only once it is bound. The phase is cached so that a change to it wakes any parent
        /// that is waiting to expand the claim.
        pub phase: String,
    }

    /// The quantities that a container or a claim asks for.
    pub struct Resources {
        pub requests: BTreeMap<String, Value>,
        pub limits: BTreeMap<String, Value>,
    }

    pub struct Secret {
        pub metadata: ObjectMeta,
        /// The values are in Base64.
        pub data: BTreeMap<String, String>,
        /// Only a Secret read from a file has `stringData`. The API server moves it into `data`.
        pub string_data: BTreeMap<String, String>,
    }

    pub struct Service {
        pub metadata: Identity,
        pub spec: ServiceSpec,
    }

    pub struct ServiceSpec {
        #[serde(rename = "type")]
        pub kind: String,
        #[serde(rename = "clusterIP")]
        pub cluster_ip: String,
    }

    pub struct Node {
        pub metadata: Identity,
        pub status: NodeStatus,
    }

    pub struct NodeStatus {
        /// How much of each resource the node has for all its pods together.
        pub allocatable: BTreeMap<String, Value>,
    }

    pub struct ResourceQuota {
        pub metadata: Identity,
        pub status: QuotaStatus,
    }

    /// The API server enforces these figures, and not those of the spec.
    pub struct QuotaStatus {
        pub hard: BTreeMap<String, Value>,
        pub used: BTreeMap<String, Value>,
    }

    /// The object that an event is about.
    pub struct InvolvedObject {
        pub kind: String,
        pub name: String,
        pub uid: String,
        /// For an event about one container, a path such as `spec.containers{lab}`.
        pub field_path: String,
    }
}

readable!(Named);
readable!(Namespace, NAMESPACE);
readable!(Claim, CLAIM);
readable!(Secret, SECRET);
readable!(Service, SERVICE);
readable!(ResourceQuota, RESOURCE_QUOTA);
readable!(Node, NODE);

impl Index for Named {}
impl Index for Namespace {}

impl Index for Claim {
    /// Keeps every claim, since a workspace may use any of them. Drops all annotations except berth's.
    fn index(&mut self, _: &Parents) -> Option<Vec<String>> {
        self.metadata.annotations.0.retain(|key, _| key.starts_with("berth.dev/"));
        Some(Vec::new())
    }
}

impl Index for ResourceQuota {
    fn index(&mut self, _: &Parents) -> Option<Vec<String>> {
        self.metadata = self.metadata.bare();
        Some(Vec::new())
    }
}

impl Index for Node {
    fn index(&mut self, _: &Parents) -> Option<Vec<String>> {
        self.metadata = self.metadata.bare();
        Some(Vec::new())
    }
}

impl Service {
    pub fn is_external_name(&self) -> bool {
        self.spec.kind == "ExternalName"
    }

    pub fn is_headless(&self) -> bool {
        self.spec.cluster_ip == "None"
    }
}

impl Claim {
    fn allows(&self, mode: &str) -> bool {
        self.spec.access_modes.iter().any(|listed| listed == mode)
    }

    /// Whether only one node at a time can write to the claim.
    pub fn is_single_node(&self) -> bool {
        self.allows("ReadWriteOnce") && !self.allows("ReadWriteMany")
    }

    pub fn is_single_pod(&self) -> bool {
        self.allows("ReadWriteOncePod")
    }

    pub fn requested_size(&self) -> Option<Quantity> {
        Quantity::of(self.spec.resources.requests.get("storage")?)
    }
}

impl Secret {
    pub fn has(&self, key: &str) -> bool {
        self.data.contains_key(key) || self.string_data.contains_key(key)
    }

    /// Returns the value of an entry, if it is text.
    pub fn text(&self, key: &str) -> Option<String> {
        let decoded = || String::from_utf8(BASE64_STANDARD.decode(self.data.get(key)?).ok()?).ok();
        self.string_data.get(key).cloned().or_else(decoded)
    }
}
