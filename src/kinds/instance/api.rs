//! `Instance` and `Template`, of `crownlabs.polito.it/v1alpha2`, in both their 2023 and their present shape.

use std::collections::BTreeMap;

use kube::CustomResource;
use serde_json::Value;

use crate::framework::schema::{self, api_types};
use crate::k8s::condition::Condition;

api_types! {
    /// One user's running copy of a Template.
    #[derive(CustomResource)]
    #[kube(group = "crownlabs.polito.it", version = "v1alpha2", kind = "Instance", shortname = "inst", namespaced)]
    #[kube(status = "InstanceStatus", category = "berth", doc = "One user's copy of a Template.")]
    pub struct InstanceSpec {
        /// The Template, by default in the Instance's namespace. It cannot be changed.
        #[serde(rename = "template.crownlabs.polito.it/TemplateRef")]
        pub template: NamedRef,
        /// The Tenant whom it belongs to. It cannot be changed.
        #[serde(rename = "tenant.crownlabs.polito.it/TenantRef")]
        pub tenant: NamedRef,
        /// False stops a persistent environment, and only hides one that is not.
        #[schemars(extend("default" = true))]
        pub running: Option<bool>,
        /// The name that people see. Filled in if empty.
        pub pretty_name: String,
        /// By environment, where its content comes from and goes to.
        pub content_urls: BTreeMap<String, ContentUrls>,
        /// Where another component asks whether to end the Instance.
        pub status_check_url: String,
        /// The 2023 form of `contentUrls` and `statusCheckUrl`.
        pub customization_urls: CustomizationUrls,
        /// Counts only if the Template's is empty but present.
        pub node_selector: BTreeMap<String, String>,
        /// Ports to open on a load balancer's address, if the Template allows that.
        pub public_exposure: PublicExposure,
    }

    /// The name of another object.
    pub struct NamedRef {
        /// Its name.
        pub name: String,
        /// Its namespace.
        pub namespace: String,
    }

    /// An environment's content.
    pub struct ContentUrls {
        /// An archive to unpack before the environment starts.
        pub origin: String,
        /// Where another component submits the result.
        pub destination: String,
    }

    /// The URLs of a 2023 Instance.
    pub struct CustomizationUrls {
        /// The first environment's origin.
        pub content_origin: String,
        /// Where another component submits the result.
        pub content_destination: String,
        /// Counts if `statusCheckUrl` is empty.
        pub status_check: String,
    }

    /// Ports to publish on an address of their own.
    pub struct PublicExposure {
        /// The ports.
        pub ports: Vec<PublicPort>,
    }

    /// One published port.
    pub struct PublicPort {
        /// Its name.
        pub name: String,
        /// The public number, or 0 for any.
        #[schemars(extend("default" = 0))]
        pub port: i32,
        /// The number in the environment.
        pub target_port: i32,
        /// `TCP`, `UDP` or `SCTP`.
        #[schemars(extend("default" = "TCP"))]
        pub protocol: String,
    }

    /// What berth has observed of an Instance, and what other components keep there.
    pub struct InstanceStatus {
        /// The phase of all environments together.
        pub phase: String,
        /// Where its user finds it.
        pub url: String,
        /// The first environment's address.
        pub ip: String,
        /// How long the first environment took to become ready.
        pub initial_ready_time: String,
        /// In the Template's order.
        #[schemars(extend("x-kubernetes-list-type" = "map", "x-kubernetes-list-map-keys" = ["name"]))]
        pub environments: Vec<EnvironmentStatus>,
        /// The node that it runs on.
        pub node_name: String,
        /// The node selector that it runs with.
        pub node_selector: BTreeMap<String, String>,
        /// Another component's, and left as it is.
        #[schemars(schema_with = "schema::opaque")]
        pub automation: Option<Value>,
        /// The public ports: `phase`, `message`, `externalIP` and `ports`.
        #[schemars(schema_with = "schema::opaque")]
        pub public_exposure: Option<Value>,
        /// `Ready`, with the cause if it is not.
        pub conditions: Vec<Condition>,
        /// When berth will stop it, if nothing changes.
        pub next_stop_time: String,
        /// The generation that this status is about.
        pub observed_generation: i64,
    }

    /// What berth has observed of one environment.
    #[schemars(extend("required" = ["name"]))]
    pub struct EnvironmentStatus {
        /// As in the Template.
        pub name: String,
        /// `Importing`, `Starting`, `ResourceQuotaExceeded`, `Running`, `Ready`, `Stopping`, `Off`, `Failed` or `CreationLoopBackoff`.
        pub phase: String,
        /// Its address within the cluster.
        pub ip: String,
        /// Whether its route exists and has been accepted.
        #[schemars(extend("default" = false))]
        pub exposition_accepted: bool,
        /// The Instance's age when this was first ready.
        pub initial_ready_time: String,
        /// Another component's, and left as it is.
        #[schemars(schema_with = "schema::opaque")]
        pub automation: Option<Value>,
    }

    /// The environments that each Instance of it gets. Editing it changes no existing Instance's workloads.
    #[derive(CustomResource)]
    #[kube(group = "crownlabs.polito.it", version = "v1alpha2", kind = "Template", shortname = "tmpl", namespaced)]
    #[kube(status = "TemplateStatus", category = "berth", doc = "The environments that each Instance of it gets.")]
    pub struct TemplateSpec {
        /// The name that people see.
        pub pretty_name: String,
        /// What it is for.
        pub description: String,
        /// The Workspace whose quota its Instances count against.
        #[serde(rename = "workspace.crownlabs.polito.it/WorkspaceRef")]
        pub workspace: NamedRef,
        /// At most ten.
        #[schemars(extend("x-kubernetes-list-type" = "map", "x-kubernetes-list-map-keys" = ["name"]))]
        pub environment_list: Vec<Environment>,
        /// Where its Instances run. If empty but present, each Instance chooses.
        pub node_selector: Option<BTreeMap<String, String>>,
        /// Whether its Instances may open ports on a load balancer's address. It takes exactly one environment.
        #[schemars(extend("default" = false))]
        pub allow_public_exposure: bool,
        /// When its Instances are stopped and deleted. berth does the stopping, and only CrownLabs' own automation deletes.
        #[schemars(extend("default" = {}))]
        pub cleanup: Cleanup,
        /// The 2023 form of `cleanup`. Its presence gives a `Container` a desktop.
        pub delete_after: String,
    }

    /// Times such as `30m`, `12h` or `7d`, or `never`.
    pub struct Cleanup {
        /// After creation.
        #[schemars(extend("default" = "never"))]
        pub delete_after_creation: String,
        /// After the last use.
        #[schemars(extend("default" = "never"))]
        pub delete_after_inactivity: String,
        /// After the last use.
        #[schemars(extend("default" = "never"))]
        pub stop_after_inactivity: String,
    }

    /// One virtual machine or container.
    #[schemars(extend("required" = ["name"]))]
    pub struct Environment {
        /// Part of its children's names and of its URL.
        pub name: String,
        /// A registry reference; an HTTP URL for `CloudVM`; `namespace/claim` for `LocalVM`.
        pub image: String,
        /// `VirtualMachine`, `CloudVM`, `LocalVM`, `Container` or `Standalone`.
        pub environment_type: String,
        /// `Standard`, `Exam` or `Exercise`. Its presence gives a `Container` a desktop.
        pub mode: String,
        /// Whether it has a web interface, and so a route.
        #[schemars(extend("default" = true))]
        pub gui_enabled: Option<bool>,
        /// Whether the Tenant's own drive is mounted.
        #[schemars(extend("default" = true))]
        pub mount_my_drive_volume: Option<bool>,
        /// Whether it has a disk that survives a stop.
        #[schemars(extend("default" = false))]
        pub persistent: bool,
        /// Whether the application sees paths without the Instance's prefix.
        #[serde(rename = "rewriteURL")]
        #[schemars(extend("default" = false))]
        pub rewrite_url: bool,
        /// Hides the desktop's control bar.
        #[schemars(extend("default" = false))]
        pub disable_controls: bool,
        /// Of its disk. By default, the cluster's.
        pub storage_class_name: String,
        /// What it may use.
        pub resources: EnvironmentResources,
        /// For a `Container` or `Standalone`.
        pub container_startup_options: StartupOptions,
        /// SharedVolumes to mount.
        pub shared_volume_mounts: Vec<SharedVolumeMount>,
    }

    /// What an environment may use.
    pub struct EnvironmentResources {
        /// Whole cores.
        #[schemars(schema_with = "schema::quantity")]
        pub cpu: Value,
        /// How much of those is requested, from 1 to 100.
        #[serde(rename = "reservedCPUPercentage")]
        pub reserved_cpu_percentage: i32,
        /// A quantity.
        #[schemars(schema_with = "schema::quantity")]
        pub memory: Value,
        /// A quantity, needed if the environment is persistent.
        #[schemars(schema_with = "schema::quantity")]
        pub disk: Value,
        /// Extended resources, such as `nvidia.com/gpu`.
        #[schemars(schema_with = "schema::quantities")]
        pub other_resources: BTreeMap<String, Value>,
    }

    /// How a container starts.
    pub struct StartupOptions {
        /// An archive to unpack first, unless the Instance names one.
        #[serde(rename = "sourceArchiveURL")]
        pub source_archive_url: String,
        /// Where its disk is mounted. By default, `/media/data`.
        pub content_path: String,
        /// The container's arguments.
        pub startup_args: Vec<String>,
        /// Whether to start in `contentPath`.
        #[schemars(extend("default" = false))]
        pub enforce_workdir: bool,
    }

    /// A SharedVolume in an environment.
    pub struct SharedVolumeMount {
        /// The SharedVolume, by default in the Template's namespace.
        pub shared_volume: NamedRef,
        /// An absolute path.
        pub mount_path: String,
        /// Does not bind the Workspace's managers.
        pub read_only: bool,
    }

    /// A Template has nothing to report.
    pub struct TemplateStatus {}
}
