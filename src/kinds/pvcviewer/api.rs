//! `PVCViewer`, of `kubeflow.org/v1alpha1`.

use k8s_openapi::apimachinery::pkg::util::intstr::IntOrString;
use kube::CustomResource;
use serde_json::Value;

use crate::framework::schema::{self, api_types};
use crate::k8s::condition::Condition;

api_types! {
    /// One pod, by default a file browser, on a PersistentVolumeClaim.
    #[derive(CustomResource)]
    #[kube(group = "kubeflow.org", version = "v1alpha1", kind = "PVCViewer", plural = "pvcviewers", namespaced)]
    #[kube(status = "PVCViewerStatus", category = "berth", doc = "A viewer of a PersistentVolumeClaim.")]
    pub struct PVCViewerSpec {
        /// The claim to show, in the same namespace.
        pub pvc: String,
        /// The pod that shows it. If absent or empty, a file browser is filled in.
        #[schemars(schema_with = "schema::opaque")]
        pub pod_spec: Option<Value>,
        /// Whether to steer the pod to the node that has a ReadWriteOnce claim mounted.
        #[schemars(extend("default" = false))]
        pub rwo_scheduling: bool,
        /// The Service and the route.
        pub networking: Option<Networking>,
    }

    /// How a viewer is published. It is off if no field is set.
    pub struct Networking {
        /// Set to false for no Service and no route, whatever the other fields say.
        pub enabled: Option<bool>,
        /// The pod's port behind the Service.
        #[schemars(schema_with = "schema::int_or_string")]
        pub target_port: Option<IntOrString>,
        /// The first segment of the URL path, which goes on with the namespace and the name.
        pub base_prefix: String,
        /// What the pod sees in place of the prefix. By default, the prefix itself.
        pub rewrite: String,
        /// How long a request may take, such as `30s`. By default there is no limit.
        pub timeout: String,
    }

    /// What berth has observed of a viewer.
    pub struct PVCViewerStatus {
        /// Whether the pod is up to date and ready.
        #[schemars(extend("default" = false))]
        pub ready: bool,
        /// The URL path, or behind the gate the whole URL. It is empty if networking is off.
        pub url: String,
        /// `Ready`, `Routed`, and those of the Deployment.
        pub conditions: Vec<Condition>,
        /// When berth will stop it, if nothing changes.
        pub next_stop_time: String,
        /// The generation that this status is about.
        pub observed_generation: i64,
    }
}
