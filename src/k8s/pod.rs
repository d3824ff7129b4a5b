//! What berth reads of a Pod.

use std::collections::BTreeMap;
use std::net::IpAddr;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::condition::{Condition, Conditions, READY};
use super::meta::{Identity, Labels, time};
use super::quantity::Quantity;
use super::read::{self, read_types, readable};
use super::resource::{POD, Resource};
use super::stored::{Family, Index, Parents};
use super::types::Resources;

read_types! {
    pub struct Pod {
        pub metadata: Identity,
        pub spec: Spec,
        pub status: Status,
    }

    pub struct Spec {
        pub node_name: String,
        pub host_network: bool,
        pub node_selector: Labels,
        pub volumes: Vec<Volume>,
        pub containers: Vec<Container>,
        pub init_containers: Vec<Container>,
        /// Pod-level requests and limits.
        pub resources: Resources,
        pub overhead: BTreeMap<String, Value>,
        pub scheduling_gates: Vec<Name>,
        pub resource_claims: Vec<Name>,
    }

    /// An item of a list, of which only the name is read.
    pub struct Name {
        pub name: String,
    }

    pub struct Volume {
        pub persistent_volume_claim: Option<ClaimSource>,
    }

    pub struct ClaimSource {
        pub claim_name: String,
    }

    pub struct Container {
        pub name: String,
        pub image: String,
        pub restart_policy: String,
        pub resources: Resources,
    }

    pub struct Status {
        pub phase: Phase,
        pub reason: String,
        pub message: String,
        #[serde(rename = "podIP")]
        pub pod_ip: String,
        #[serde(rename = "podIPs")]
        pub pod_ips: Vec<Address>,
        pub nominated_node_name: String,
        pub resource_claim_statuses: Vec<Name>,
        pub conditions: Vec<Condition>,
        pub container_statuses: Vec<ContainerStatus>,
        pub init_container_statuses: Vec<ContainerStatus>,
    }

    pub struct Address {
        pub ip: String,
    }

    pub struct ContainerStatus {
        pub name: String,
        pub ready: bool,
        /// False until the startup probe has passed.
        pub started: Option<bool>,
        pub restart_count: i64,
        pub state: ContainerState,
        pub last_state: ContainerState,
    }

    /// Why a container has not started.
    pub struct Waiting {
        pub reason: String,
        pub message: Option<String>,
    }

    pub struct Running {
        pub started_at: String,
    }

    /// How a container ended.
    pub struct Terminated {
        pub reason: String,
        pub message: String,
        pub exit_code: i64,
        pub finished_at: Option<String>,
    }
}

readable!(Pod, POD);

/// A pod's `status.phase`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Phase {
    Pending,
    Running,
    Succeeded,
    Failed,
    #[default]
    #[serde(other)]
    Unknown,
}

/// A container's state with every field, since a kind may copy it into its own status.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ContainerState(pub Value);

impl ContainerState {
    pub fn waiting(&self) -> Option<Waiting> {
        self.0.get("waiting").map(read::decode)
    }

    pub fn running(&self) -> Option<Running> {
        self.0.get("running").map(read::decode)
    }

    pub fn terminated(&self) -> Option<Terminated> {
        self.0.get("terminated").map(read::decode)
    }
}

impl ContainerStatus {
    /// Returns the container's most recent termination, even if it has restarted since.
    pub fn last_termination(&self) -> Option<Terminated> {
        self.state.terminated().or_else(|| self.last_state.terminated())
    }

    pub fn running_since(&self) -> Option<Timestamp> {
        time(&self.state.running()?.started_at)
    }

    /// Whether the container is running and has passed its startup probe, so that only its readiness probe can keep it
    /// unready.
    pub fn has_started(&self) -> bool {
        self.state.running().is_some() && self.started != Some(false)
    }

    pub fn is_crash_looping(&self) -> bool {
        self.state.waiting().is_some_and(|waiting| waiting.reason == "CrashLoopBackOff")
    }
}

/// Returns the cache tag for the pods of one workload of a kind.
pub fn workload_tag(kind: &Resource, workload: &str) -> String {
    format!("{}/{workload}", kind.plural)
}

/// Returns the cache tag for the pods that mount a claim.
pub fn claim_tag(claim: &str) -> String {
    format!("claim/{claim}")
}

/// Returns the cache tag for the pod that is the only user of this IP address.
pub fn address_tag(address: IpAddr) -> String {
    format!("ip/{}", address.to_canonical())
}

impl Index for Pod {
    /// Keeps every field for the pods of berth's workloads. For any other pod, keeps only its name, phase, IP
    /// addresses, claims and node. Such a pod is dropped if it has neither an address of its own nor a claim.
    fn index(&mut self, parents: &Parents) -> Option<Vec<String>> {
        let of_parent =
            |family: &Family| Some(workload_tag(family.parent, (family.workload_of)(&self.metadata.labels)?));
        let mut tags: Vec<_> = parents.0.iter().filter_map(of_parent).collect();
        if tags.is_empty() {
            let Spec { node_name, host_network, mut volumes, .. } = std::mem::take(&mut self.spec);
            let Status { phase, pod_ips, .. } = std::mem::take(&mut self.status);
            volumes.retain(|volume| volume.persistent_volume_claim.is_some());
            *self = Self {
                metadata: self.metadata.bare(),
                spec: Spec { node_name, host_network, volumes, ..Spec::default() },
                status: Status { phase, pod_ips, ..Status::default() },
            };
        }
        // The addresses go first, since the cache drops the last tags of a pod that has too many.
        tags.extend(self.own_addresses().map(address_tag));
        tags.extend(self.claims().map(claim_tag));
        Some(tags).filter(|tags| !tags.is_empty())
    }
}

impl Pod {
    pub fn node(&self) -> Option<&str> {
        Some(self.spec.node_name.as_str()).filter(|node| !node.is_empty())
    }

    /// Returns the IP addresses that only this pod uses. A pod on the host network has none, since it shares its node's
    /// address. Nor has a finished pod, since its address may have been reassigned.
    fn own_addresses(&self) -> impl Iterator<Item = IpAddr> {
        let has_own = !self.spec.host_network && !self.is_finished();
        self.status.pod_ips.iter().filter(move |_| has_own).filter_map(|address| address.ip.parse().ok())
    }

    pub fn claims(&self) -> impl Iterator<Item = &str> {
        let sources = self.spec.volumes.iter().filter_map(|volume| volume.persistent_volume_claim.as_ref());
        sources.map(|source| source.claim_name.as_str())
    }

    /// Returns the name of each extended resource, such as a GPU, once for each container that has a limit above zero
    /// for it.
    pub fn extended_resources(&self) -> impl Iterator<Item = &str> {
        let containers = self.spec.init_containers.iter().chain(&self.spec.containers);
        let amounts = containers.flat_map(|container| &container.resources.limits);
        let requested = amounts.filter(|(_, amount)| Quantity::of(amount) > Some(Quantity::ZERO));
        requested.map(|(name, _)| name.as_str()).filter(|name| name.contains('/') && !name.contains("kubernetes.io/"))
    }

    pub fn is_finished(&self) -> bool {
        matches!(self.status.phase, Phase::Succeeded | Phase::Failed)
    }

    /// Whether the pod is running or has yet to start.
    pub fn is_live(&self) -> bool {
        !self.is_finished() && !self.metadata.is_terminating()
    }

    pub fn is_ready(&self) -> bool {
        self.status.conditions.if_true(READY).is_some()
    }

    /// Returns the revision of the StatefulSet's template that the pod was made from.
    pub fn revision(&self) -> Option<&str> {
        self.metadata.label("controller-revision-hash")
    }

    /// Whether `container` names an init container that runs to completion, as opposed to a sidecar.
    pub fn runs_once(&self, container: &str) -> bool {
        self.spec.init_containers.iter().any(|init| init.name == container && init.restart_policy != "Always")
    }

    /// Returns each container's status with its spec, init containers first.
    pub fn containers(&self) -> impl Iterator<Item = (&ContainerStatus, Option<&Container>)> {
        let specs = || self.spec.init_containers.iter().chain(&self.spec.containers);
        let statuses = self.status.init_container_statuses.iter().chain(&self.status.container_statuses);
        statuses.map(move |status| (status, specs().find(|spec| spec.name == status.name)))
    }
}
