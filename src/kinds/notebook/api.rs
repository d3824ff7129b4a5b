//! `Notebook`, of `kubeflow.org/v1`. `v1beta1` and `v1alpha1` have the same schema.

use kube::CustomResource;
use serde_json::Value;

use crate::framework::schema::{self, api_types};
use crate::k8s::condition::Condition;

api_types! {
    /// One interactive server, such as JupyterLab.
    #[derive(CustomResource)]
    #[kube(group = "kubeflow.org", version = "v1", kind = "Notebook", namespaced)]
    #[kube(status = "NotebookStatus", category = "berth", doc = "An interactive server.")]
    pub struct NotebookSpec {
        /// The server's pod.
        pub template: NotebookTemplate,
    }

    /// The pod of a Notebook. Its labels and annotations are the Notebook's own.
    pub struct NotebookTemplate {
        /// A pod spec, whose first container is the server.
        #[schemars(schema_with = "schema::opaque")]
        pub spec: Option<Value>,
    }

    /// What berth has observed of a Notebook.
    pub struct NotebookStatus {
        /// 1 if the pod is ready, else 0.
        pub ready_replicas: i32,
        /// The state of the server's container, as in a pod's status.
        #[schemars(schema_with = "schema::opaque")]
        pub container_state: Option<Value>,
        /// `Ready`, the pod's other conditions, and berth's own.
        pub conditions: Vec<Condition>,
        /// Its route's path, after the host if the route has one. It is empty if Notebooks get no routes.
        pub url: String,
        /// When berth will stop it, if nothing changes.
        pub next_stop_time: String,
        /// The generation that this status is about.
        pub observed_generation: i64,
    }
}
