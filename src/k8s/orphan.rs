//! The fields that berth reads from an object without an owner, to work out which parent it belonged to. A restore
//! strips owner references, and so does a deletion with `--cascade=orphan`.

use std::collections::BTreeMap;

use serde_json::Value;

use super::meta::{Dropped, ObjectMeta};
use super::read::{read_types, readable};
use super::resource::Resource;

/// A kind's function for recognising its orphans. The function returns the name of the parent that the object was made
/// for, or `None` if the object is not a child of that kind.
pub type ParentOfOrphan = for<'a> fn(&Resource, &'a Orphan) -> Option<&'a str>;

read_types! {
    /// An object of any resource that can be a child. Each resource has only some of these fields.
    pub struct Orphan {
        pub metadata: ObjectMeta,
        pub spec: Spec,
        /// The keys of a Secret.
        pub data: BTreeMap<String, Dropped>,
        /// The rules of a Role.
        pub rules: Vec<RoleRule>,
        pub role_ref: Reference,
        pub subjects: Vec<Reference>,
    }

    pub struct Spec {
        /// A Service has labels here, and a workload a label selector.
        pub selector: Value,
        pub storage_class_name: String,
        /// The rules of a VirtualService.
        pub http: Vec<IstioRule>,
        /// The rules of an HTTPRoute.
        pub rules: Vec<GatewayRule>,
    }

    pub struct IstioRule {
        #[serde(rename = "match")]
        pub matches: Vec<Match>,
        pub route: Vec<IstioTarget>,
    }

    /// A VirtualService has its path in `uri`, and an HTTPRoute in `path`.
    pub struct Match {
        pub uri: Path,
        pub path: Path,
    }

    pub struct Path {
        pub prefix: String,
        pub value: String,
    }

    pub struct IstioTarget {
        pub destination: Destination,
    }

    pub struct Destination {
        pub host: String,
    }

    pub struct GatewayRule {
        pub matches: Vec<Match>,
        pub backend_refs: Vec<Reference>,
    }

    pub struct RoleRule {
        pub resources: Vec<String>,
        pub resource_names: Vec<String>,
    }

    pub struct Reference {
        pub kind: String,
        pub name: String,
    }
}

readable!(Orphan);

/// Returns the cache tag for the orphans of one parent.
pub fn tag(kind: &Resource, parent: &str) -> String {
    format!("orphan/{}/{parent}", kind.plural)
}

impl Orphan {
    pub fn name(&self) -> &str {
        &self.metadata.name
    }

    /// Returns the value that the selector of a workload or Service requires for the label `key`.
    pub fn selects(&self, key: &str) -> Option<&str> {
        self.spec.selector.get("matchLabels").unwrap_or(&self.spec.selector)[key].as_str()
    }

    /// Returns each path that a route matches.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        let prefixes = self.spec.http.iter().flat_map(|rule| &rule.matches).map(|case| case.uri.prefix.as_str());
        prefixes.chain(self.spec.rules.iter().flat_map(|rule| &rule.matches).map(|case| case.path.value.as_str()))
    }

    /// Returns the name of each Service that a route leads to.
    pub fn backends(&self) -> impl Iterator<Item = &str> {
        let hosts = self.spec.http.iter().flat_map(|rule| &rule.route).map(|target| target.destination.host.as_str());
        let names = self.spec.rules.iter().flat_map(|rule| &rule.backend_refs).map(|backend| backend.name.as_str());
        hosts.map(|host| host.split('.').next().unwrap_or_default()).chain(names)
    }

    /// Returns the name of a route's Service, if all of its back ends are that one Service.
    pub fn only_backend(&self) -> Option<&str> {
        self.backends().next().filter(|first| self.backends().all(|backend| backend == *first))
    }
}
