//! What berth reads of a Deployment or StatefulSet.

use serde_json::{Value, json};

use super::condition::Condition;
use super::json::Json;
use super::meta::{Identity, ObjectMeta};
use super::pod_spec::PodSpec;
use super::read::{read_types, readable};
use super::resource::{DEPLOYMENT, Resource, STATEFUL_SET};

/// The two resources that a [`Workload`] can be read from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum WorkloadKind {
    Deployment,
    StatefulSet,
}

impl WorkloadKind {
    pub fn resource(self) -> &'static Resource {
        match self {
            Self::Deployment => &DEPLOYMENT,
            Self::StatefulSet => &STATEFUL_SET,
        }
    }
}

read_types! {
    /// A Deployment or a StatefulSet.
    pub struct Workload {
        pub metadata: ObjectMeta,
        pub spec: Spec,
        pub status: Status,
    }

    pub struct Spec {
        pub replicas: Option<i64>,
        pub template: PodTemplate,
        /// Only a Deployment has this.
        pub paused: bool,
        /// Only a StatefulSet has this.
        pub update_strategy: UpdateStrategy,
    }

    pub struct PodTemplate {
        pub metadata: Identity,
        pub spec: PodSpec<'static>,
    }

    pub struct UpdateStrategy {
        #[serde(rename = "type")]
        pub kind: String,
        pub rolling_update: RollingUpdate,
    }

    pub struct RollingUpdate {
        pub partition: i64,
    }

    pub struct Status {
        pub observed_generation: Option<i64>,
        pub replicas: i32,
        pub updated_replicas: i32,
        pub ready_replicas: i32,
        pub available_replicas: i32,
        pub update_revision: Option<String>,
        pub conditions: Vec<Condition>,
    }
}

readable!(Workload);

impl Workload {
    pub fn wanted_replicas(&self) -> i64 {
        self.spec.replicas.unwrap_or(1)
    }

    /// Returns the revision of a StatefulSet's present template, once its controller has seen that template.
    pub fn latest_revision(&self) -> Option<&str> {
        let has_seen_spec = self.status.observed_generation.unwrap_or_default() >= self.metadata.generation;
        self.status.update_revision.as_deref().filter(|_| has_seen_spec)
    }

    /// Whether the workload is configured not to replace its pods when the template changes.
    pub fn is_rollout_paused(&self) -> bool {
        let strategy = &self.spec.update_strategy;
        self.spec.paused || strategy.kind == "OnDelete" || strategy.rolling_update.partition > 0
    }

    pub fn pod_spec(&self) -> &PodSpec<'static> {
        &self.spec.template.spec
    }
}

/// The `generateName` of the objects that berth creates in dry runs. Other admission webhooks see this name.
pub const DRY_RUN_NAME_PREFIX: &str = "preflight-";

/// Returns the body of the Pod that a workload's controller would make from `template`, for a dry run.
pub fn dry_run_pod(workload: &Resource, template: &Value) -> Value {
    let metadata = &template["metadata"];
    let mut pod = json!({
        "metadata": {"labels": metadata["labels"], "annotations": metadata["annotations"]},
        "spec": template["spec"],
    });
    if *workload == STATEFUL_SET {
        // The StatefulSet controller overwrites both fields, so the user's values cannot make a pod invalid.
        pod.unset(&["spec", "hostname"]);
        pod.unset(&["spec", "subdomain"]);
    }
    pod
}
