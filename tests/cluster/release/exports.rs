//! A program that uses every item that a release exported still compiles. The compiler makes most of these checks.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::process::ExitCode;

use berth::api::*;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use k8s_openapi::apimachinery::pkg::util::intstr::IntOrString;
use kube::core::NamespaceResourceScope;
use kube::core::object::{HasSpec, HasStatus};
use kube::{CustomResourceExt, Resource};
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

const _: fn() -> ExitCode = berth::main;

const fn is_data<T: Clone + Debug + Serialize + DeserializeOwned + JsonSchema + Send + Sync>() {}
const fn is_plain<T: Default + PartialEq>() {}

/// Reaches each field through a raw pointer, so that no conversion can hide a change of its type.
macro_rules! structs {
    ($($name:ident { $($field:ident: $type:ty),* $(,)? })*) => {$(
        const _: fn(&$name) = |_value| {
            is_data::<$name>();
            is_plain::<$name>();
            $(let _: *const $type = &raw const _value.$field;)*
        };
    )*};
}

structs! {
    Condition {
        kind: String,
        status: String,
        reason: Option<String>,
        message: Option<String>,
        last_transition_time: Option<String>,
        last_probe_time: Option<String>,
        last_update_time: Option<String>,
    }
    NotebookSpec { template: NotebookTemplate }
    NotebookTemplate { spec: Option<Value> }
    NotebookStatus {
        ready_replicas: i32,
        container_state: Option<Value>,
        conditions: Vec<Condition>,
        next_stop_time: String,
        url: String,
        observed_generation: i64,
    }
    PVCViewerSpec { pvc: String, pod_spec: Option<Value>, rwo_scheduling: bool, networking: Option<Networking> }
    Networking {
        enabled: Option<bool>,
        target_port: Option<IntOrString>,
        base_prefix: String,
        rewrite: String,
        timeout: String,
    }
    PVCViewerStatus {
        ready: bool,
        url: String,
        next_stop_time: String,
        conditions: Vec<Condition>,
        observed_generation: i64,
    }
    ViewerSpec { kind: String, tensorboard_spec: TensorboardSpec, pod_template_spec: Option<Value> }
    TensorboardSpec { log_dir: String, tensorflow_image: String }
    ViewerStatus { url: String, next_stop_time: String, conditions: Vec<Condition>, observed_generation: i64 }
    SubmarineSpec {
        version: String,
        server: SubmarineServer,
        database: SubmarineDatabase,
        tensorboard: SubmarineAddOn,
        mlflow: SubmarineAddOn,
        minio: SubmarineMinio,
        virtualservice: SubmarineRoute,
        common: SubmarineCommon,
        agent: SubmarineAgent,
    }
    SubmarineServer { image: String, replicas: Option<i32>, env: Vec<Value> }
    SubmarineDatabase { image: String, storage_size: String, mysql_root_password_secret: String }
    SubmarineAddOn { enabled: Option<bool>, image: String, storage_size: String }
    SubmarineMinio {
        enabled: Option<bool>,
        image: String,
        storage_size: String,
        access_key: String,
        secret_key: String,
    }
    SubmarineRoute { hosts: Vec<String>, gateways: Vec<String> }
    SubmarineCommon { image: SubmarineImages }
    SubmarineImages { busybox: String, mc: String, pull_secrets: Vec<String> }
    SubmarineAgent { image: String }
    SubmarineStatus {
        available_server_replicas: i32,
        available_database_replicas: i32,
        submarine_state: SubmarineState,
        url: String,
        conditions: Vec<Condition>,
        observed_generation: i64,
    }
    SubmarineState { state: String, error_message: String }
    InstanceSpec {
        template: NamedRef,
        tenant: NamedRef,
        running: Option<bool>,
        pretty_name: String,
        content_urls: BTreeMap<String, ContentUrls>,
        status_check_url: String,
        customization_urls: CustomizationUrls,
        node_selector: BTreeMap<String, String>,
        public_exposure: PublicExposure,
    }
    NamedRef { name: String, namespace: String }
    ContentUrls { origin: String, destination: String }
    CustomizationUrls { content_origin: String, content_destination: String, status_check: String }
    PublicExposure { ports: Vec<PublicPort> }
    PublicPort { name: String, port: i32, target_port: i32, protocol: String }
    InstanceStatus {
        phase: String,
        url: String,
        ip: String,
        initial_ready_time: String,
        environments: Vec<EnvironmentStatus>,
        node_name: String,
        node_selector: BTreeMap<String, String>,
        automation: Option<Value>,
        public_exposure: Option<Value>,
        next_stop_time: String,
        conditions: Vec<Condition>,
        observed_generation: i64,
    }
    EnvironmentStatus {
        name: String,
        phase: String,
        ip: String,
        exposition_accepted: bool,
        initial_ready_time: String,
        automation: Option<Value>,
    }
    TemplateSpec {
        pretty_name: String,
        description: String,
        workspace: NamedRef,
        environment_list: Vec<Environment>,
        node_selector: Option<BTreeMap<String, String>>,
        allow_public_exposure: bool,
        cleanup: Cleanup,
        delete_after: String,
    }
    Cleanup { delete_after_creation: String, delete_after_inactivity: String, stop_after_inactivity: String }
    Environment {
        name: String,
        image: String,
        environment_type: String,
        mode: String,
        gui_enabled: Option<bool>,
        mount_my_drive_volume: Option<bool>,
        persistent: bool,
        rewrite_url: bool,
        disable_controls: bool,
        storage_class_name: String,
        resources: EnvironmentResources,
        container_startup_options: StartupOptions,
        shared_volume_mounts: Vec<SharedVolumeMount>,
    }
    EnvironmentResources {
        cpu: Value,
        reserved_cpu_percentage: i32,
        memory: Value,
        disk: Value,
        other_resources: BTreeMap<String, Value>,
    }
    StartupOptions {
        source_archive_url: String,
        content_path: String,
        startup_args: Vec<String>,
        enforce_workdir: bool,
    }
    SharedVolumeMount { shared_volume: NamedRef, mount_path: String, read_only: bool }
    TemplateStatus {}
}

fn identity<T>() -> String
where
    T: Resource<DynamicType = (), Scope = NamespaceResourceScope> + CustomResourceExt + HasSpec + HasStatus,
{
    format!("{} {} {}", T::api_version(&()), T::kind(&()), T::plural(&()))
}

macro_rules! resource {
    ($name:ident, $spec:ty, $status:ty) => {{
        is_data::<$name>();
        let $name { metadata, spec, status } = $name::new("name", <$spec>::default());
        let _: (ObjectMeta, $spec, Option<$status>) = (metadata, spec, status);
        identity::<$name>()
    }};
}

#[test]
fn each_exported_resource_keeps_its_parts_and_its_place_in_the_api() {
    assert_eq!(resource!(Notebook, NotebookSpec, NotebookStatus), "kubeflow.org/v1 Notebook notebooks");
    assert_eq!(resource!(PVCViewer, PVCViewerSpec, PVCViewerStatus), "kubeflow.org/v1alpha1 PVCViewer pvcviewers");
    assert_eq!(resource!(Viewer, ViewerSpec, ViewerStatus), "kubeflow.org/v1beta1 Viewer viewers");
    assert_eq!(resource!(Submarine, SubmarineSpec, SubmarineStatus), "submarine.apache.org/v1 Submarine submarines");
    assert_eq!(resource!(Instance, InstanceSpec, InstanceStatus), "crownlabs.polito.it/v1alpha2 Instance instances");
    assert_eq!(resource!(Template, TemplateSpec, TemplateStatus), "crownlabs.polito.it/v1alpha2 Template templates");
}
