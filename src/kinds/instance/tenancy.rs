//! What berth reads of the objects of CrownLabs' other components: Tenants, Workspaces and SharedVolumes.

use std::collections::BTreeMap;

use serde_json::Value;

use super::GROUP;
use crate::k8s::meta::Identity;
use crate::k8s::read::{self, read_types, readable};
use crate::k8s::resource::Resource;
use crate::k8s::stored::{Index, Parents, Trim};
use crate::k8s::types::Named;

pub static TENANT: Resource =
    Resource::custom(GROUP, "v1alpha2", "Tenant", "tenants").cluster_scoped().keeping(Trim::narrow::<Tenant>());
pub static WORKSPACE: Resource = Resource::custom(GROUP, "v1alpha1", "Workspace", "workspaces")
    .cluster_scoped()
    .keeping(Trim::narrow::<CrownLabsWorkspace>());
pub static SHARED_VOLUME: Resource =
    Resource::custom(GROUP, "v1alpha2", "SharedVolume", "sharedvolumes").keeping(Trim::narrow::<Named>());

read_types! {
    /// A user of CrownLabs.
    pub struct Tenant {
        pub metadata: Identity,
        pub spec: TenantSpec,
    }

    pub struct TenantSpec {
        pub public_keys: Vec<String>,
        /// Kept as raw JSON, so that a value such as `false` is not decoded as a quota without limits.
        pub personal_workspace: Value,
    }

    /// A course or a team.
    pub struct CrownLabsWorkspace {
        pub metadata: Identity,
        pub spec: WorkspaceSpec,
    }

    pub struct WorkspaceSpec {
        pub quota: Quota,
    }

    /// The quantities that one tenant's running Instances may add up to.
    pub struct Quota {
        pub instances: Value,
        pub cpu: Value,
        pub memory: Value,
        pub disk: Value,
        pub other_resources: BTreeMap<String, Value>,
    }
}

readable!(Tenant, TENANT);
readable!(CrownLabsWorkspace, WORKSPACE);
impl Index for CrownLabsWorkspace {}

impl Index for Tenant {
    /// Tags the Tenant with the name of each Workspace that it manages.
    fn index(&mut self, _: &Parents) -> Option<Vec<String>> {
        Some(self.managed_workspaces().map(str::to_owned).collect())
    }
}

impl Tenant {
    pub fn managed_workspaces(&self) -> impl Iterator<Item = &str> {
        let as_manager = self.metadata.labels.iter().filter(|(_, role)| *role == "manager");
        as_manager.filter_map(|(key, _)| key.strip_prefix("crownlabs.polito.it/workspace-"))
    }

    /// Returns the quota of the Tenant's personal Workspace, if the Tenant has one.
    pub fn personal_quota(&self) -> Option<Quota> {
        Some(&self.spec.personal_workspace).filter(|quota| quota.is_object()).map(read::decode)
    }
}
