//! One environment of one Instance: its names, its paths and its live workload.

use serde_json::{Value, json};

use super::api::Environment;
use super::environment::EnvironmentType;
use super::identity::{self, ENVIRONMENT_LABEL, MANAGED_BY};
use super::kubevirt::Volume;
use super::mounts;
use super::resolved::Resolved;
use super::settings::Settings;
use super::workload::LiveWorkload;
use crate::k8s::meta::Labels;
use crate::k8s::pod::Pod;
use crate::workspace::lifecycle::RunState;

/// One entry of a Template's `environmentList`, as it applies to one Instance.
pub struct InstanceEnv<'a> {
    pub resolved: &'a Resolved<'a>,
    pub index: usize,
    pub spec: &'a Environment,
    /// The name of the environment's workload, disk and Service.
    pub name: String,
    /// Whether the environment's children have the names, selector and paths of 2023. Such an environment is never
    /// migrated.
    pub is_2023: bool,
    /// Whether this is a later environment of an Instance whose first environment is from 2023. The selector of 2023
    /// would match this environment's pods too, so it cannot be created.
    pub is_shadowed: bool,
    pub live: Option<LiveWorkload>,
}

impl InstanceEnv<'_> {
    pub fn settings(&self) -> &Settings {
        &self.resolved.kind.settings
    }

    pub fn run_state(&self) -> RunState<'_> {
        self.resolved.instance.run_state()
    }

    pub fn is_running(&self) -> bool {
        self.run_state().is_running()
    }

    pub fn is_desktop(&self) -> bool {
        self.spec.is_desktop(&self.resolved.template.spec)
    }

    /// Whether the environment's data survives a stop. A live workload overrides the Template, because stopping a
    /// workload that has no disk loses its data even if the Template was edited to say `persistent`.
    pub fn is_persistent(&self) -> bool {
        self.live.as_ref().map_or(self.spec.persistent, LiveWorkload::survives_a_stop)
    }

    /// Returns the volumes of the environment's live virtual machine, if it has one.
    pub fn vm_volumes(&self) -> Option<&[Volume]> {
        self.live.as_ref()?.vm_volumes()
    }

    /// Whether the claim can be mounted. A live machine's volumes never change, but its cloud-init Secret is updated,
    /// and must list only the claims that the machine has.
    pub fn can_mount(&self, claim: &str) -> bool {
        self.vm_volumes().is_none() || self.vm_volume_of(claim).is_some()
    }

    /// Returns the name of the machine's volume for a claim, which is also the virtiofs tag that the guest mounts.
    pub fn virtiofs_tag(&self, claim: &str) -> String {
        self.vm_volume_of(claim).map_or_else(|| mounts::new_virtiofs_tag(claim), |volume| volume.name.clone())
    }

    fn vm_volume_of(&self, claim: &str) -> Option<&Volume> {
        let mut volumes = self.vm_volumes()?.iter();
        volumes.find(|volume| volume.name == claim || volume.persistent_volume_claim.claim_name == claim)
    }

    pub fn selector(&self) -> Labels {
        let mut selector = identity::selector(self.resolved.instance);
        if !self.is_2023 {
            selector.insert(ENVIRONMENT_LABEL.to_owned(), self.spec.name.clone());
        }
        selector
    }

    /// Whether a pod of the Instance belongs to this environment.
    pub fn has_pod(&self, pod: &Pod) -> bool {
        pod.metadata.label(ENVIRONMENT_LABEL) == (!self.is_2023).then_some(self.spec.name.as_str())
    }

    /// Returns the labels of the environment's children.
    pub fn labels(&self) -> Labels {
        let mut labels = self.selector();
        labels.insert(MANAGED_BY.to_owned(), "instance".to_owned());
        labels
    }

    /// Returns the metadata of the environment's workload and disk.
    pub fn metadata(&self) -> Value {
        json!({"name": self.name, "labels": self.labels()})
    }

    pub fn route_name(&self) -> String {
        match self.spec.kind() {
            _ if !self.is_2023 => self.name.clone(),
            Some(EnvironmentType::Standalone) => format!("{}-app", self.name),
            _ => format!("{}-gui", self.name),
        }
    }

    pub fn base_path(&self) -> String {
        let last = match (self.is_2023, self.spec.is_machine()) {
            (false, _) => &self.spec.name,
            (true, true) => "vnc",
            (true, false) => "app",
        };
        format!("/instance/{}/{last}", self.resolved.path_id)
    }

    pub fn host(&self) -> String {
        let host = &self.settings().host;
        self.spec.guest_mode().map_or_else(|| host.clone(), |mode| format!("{mode}.{host}"))
    }

    pub fn node_selector(&self) -> Option<&Labels> {
        identity::node_selector(&self.resolved.instance.spec, &self.resolved.template.spec)
    }
}
