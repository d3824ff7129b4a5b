//! The few events that are the only record of why a pod is missing or stuck.

use jiff::Timestamp;

use super::meta::{Identity, time};
use super::read::{read_types, readable};
use super::stored::{Index, Parents};
use super::types::InvolvedObject;

read_types! {
    /// An event about a pod, about the workload that creates the pod, or about a claim that the pod needs.
    pub struct PodEvent {
        pub metadata: Identity,
        pub involved_object: InvolvedObject,
        pub reason: String,
        pub message: String,
        pub count: i64,
        pub last_timestamp: Option<String>,
    }
}

readable!(PodEvent);

/// What an event reports.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Topic {
    Refusal,
    Deletion,
    Provisioning,
    ResourceClaim,
    Mount,
    /// The kubelet is changing the group of a volume's files to the pod's `fsGroup`.
    Ownership,
    Sandbox,
    Devices,
    Pull,
    /// The Cluster Autoscaler or Karpenter has ordered a node for the pod.
    NodeOrdered,
    /// The Cluster Autoscaler can order no node that would take the pod.
    NoNodeOrdered,
    Probe,
    StartHook,
    Kill,
}

impl Topic {
    /// Whether events of this topic have the type `Normal`, and not `Warning`.
    pub fn is_normal(self) -> bool {
        matches!(self, Self::Pull | Self::NodeOrdered | Self::NoNodeOrdered)
    }
}

impl PodEvent {
    pub fn topic(&self) -> Option<Topic> {
        Some(match (self.involved_object.kind.as_str(), self.reason.as_str()) {
            ("StatefulSet", "FailedCreate") => Topic::Refusal,
            ("StatefulSet", "FailedDelete") => Topic::Deletion,
            ("PersistentVolumeClaim", "ProvisioningFailed") => Topic::Provisioning,
            ("Pod", "FailedResourceClaimCreation") => Topic::ResourceClaim,
            ("Pod", "FailedMount" | "FailedAttachVolume" | "FailedMapVolume") => Topic::Mount,
            ("Pod", "FailedCreatePodSandBox" | "FailedPodSandBoxStatus") => Topic::Sandbox,
            ("Pod", "FailedCreatePodContainer" | "NetworkNotReady") => Topic::Sandbox,
            ("Pod", "FailedPrepareDynamicResources") => Topic::Devices,
            ("Pod", "VolumePermissionChangeInProgress") => Topic::Ownership,
            ("Pod", "Pulling") => Topic::Pull,
            ("Pod", "TriggeredScaleUp" | "Nominated") => Topic::NodeOrdered,
            ("Pod", "NotTriggerScaleUp") => Topic::NoNodeOrdered,
            ("Pod", "Unhealthy") => Topic::Probe,
            ("Pod", "FailedPostStartHook") => Topic::StartHook,
            ("Pod", "FailedKillPod") => Topic::Kill,
            _ => return None,
        })
    }

    pub fn last_seen(&self) -> Option<Timestamp> {
        time(self.last_timestamp.as_deref()?)
    }

    /// Returns the name of the container that the event is about.
    pub fn container(&self) -> Option<&str> {
        self.involved_object.field_path.split_once('{')?.1.strip_suffix('}')
    }
}

impl Index for PodEvent {
    /// Tags the event with the uid of the involved object. Events about any pod in the cluster are cached, so each is
    /// cut down to a few fields and a short message.
    fn index(&mut self, _: &Parents) -> Option<Vec<String>> {
        let topic = self.topic()?;
        let max_message_bytes = match topic {
            Topic::Pull | Topic::Ownership | Topic::NodeOrdered | Topic::NoNodeOrdered => 0,
            Topic::Probe | Topic::StartHook => 256,
            _ => 2048,
        };
        let message = self.message.trim_start_matches("(combined from similar events): ");
        self.message = message[..message.floor_char_boundary(max_message_bytes)].trim_end().to_owned();
        self.metadata = self.metadata.bare();
        self.involved_object.name.clear();
        Some(vec![std::mem::take(&mut self.involved_object.uid)])
    }
}
