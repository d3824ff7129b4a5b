//! Finds the object that a command's `KIND/NAME` argument names, and its pods. The `view` role is enough for these
//! reads.

pub mod reference;

use std::cmp::Reverse;
use std::fmt;
use std::process::ExitCode;

use anyhow::{Context, anyhow};

use super::{Access, note};
use crate::cluster::client::Client;
use crate::engine::summary::Summary;
use crate::framework::description::{Description, MainServer};
use crate::framework::dynamic::{AnyKind, Kinds};
use crate::framework::finding::nearest;
use crate::framework::info::StopSwitch;
use crate::k8s::meta::ObjectMeta;
use crate::k8s::object::Object;
use crate::k8s::resource::POD;
pub use crate::k8s::serving_pod::Pod;

#[derive(clap::Args)]
pub struct TargetArgs {
    /// The object, such as notebook/lab. KIND is written as for kubectl
    #[arg(value_name = "KIND/NAME")]
    object: String,
    #[command(flatten)]
    access: Access,
}

/// An object of one of berth's kinds, as it was when the command began.
pub struct Target<'a> {
    pub client: Client,
    pub metadata: ObjectMeta,
    pub summary: Summary,
    pub main_server: MainServer,
    pub kind: &'a dyn AnyKind,
    pub is_running: bool,
}

impl fmt::Display for Target<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}/{}", self.kind.info().name, self.metadata.name)
    }
}

impl<'a> Target<'a> {
    pub async fn find(args: &TargetArgs, kinds: &'a Kinds) -> anyhow::Result<Self> {
        Self::named(&args.object, &args.access, kinds).await
    }

    pub async fn named(object: &str, access: &Access, kinds: &'a Kinds) -> anyhow::Result<Self> {
        let (kind, name) = reference::parse(object, kinds)?;
        let client = access.connect().await?;
        let info = kind.info();
        let namespace = access.namespace(&client);
        let Some(object) = client.get(info.resource, namespace, name).await? else {
            let mut names = Vec::new();
            // An error is ignored, because the list is needed only to suggest a name.
            let _ = client.scan(info.resource, namespace, "", |other| names.push(other.name().to_owned())).await;
            let hint = nearest(name, names.iter().map(String::as_str))
                .map_or("Name another with -n".to_owned(), |meant| format!("Did you mean {meant:?}?"));
            return Err(anyhow!("there is no {} {name:?} in namespace {namespace}. {hint}", info.resource.kind));
        };
        Ok(Self::of(&client, kind, object))
    }

    pub fn of(client: &Client, kind: &'a dyn AnyKind, object: Object) -> Self {
        let client = client.clone();
        let parent = kind.parse(object.clone()).parent;
        let metadata = object.metadata();
        let Description { main_server, is_stopped, .. } = parent.describe();
        Self { summary: Summary::of(kind, object), client, metadata, main_server, kind, is_running: !is_stopped }
    }

    pub fn stop_switch(&self) -> anyhow::Result<StopSwitch> {
        let info = self.kind.info();
        info.stop_switch.with_context(|| format!("a {} cannot be stopped or started", info.resource.kind))
    }

    /// Patches the object, prints any admission warnings as kubectl does, and returns how many there were.
    pub async fn patch(&self, patch: serde_json::Value) -> anyhow::Result<usize> {
        let resource = self.kind.info().resource;
        let reply = self.client.patch_unconditionally("berth-cli", resource, self.metadata.reference(), patch).await;
        reply.warnings.iter().for_each(|warning| note(&format!("Warning: {warning}")));
        reply.body?;
        Ok(reply.warnings.len())
    }

    /// Lists the object's current pods. The main server's pods come first. Among those, live pods come first, and then
    /// newer ones.
    pub async fn pods(&self) -> anyhow::Result<Vec<Pod>> {
        let mut pods = Vec::new();
        let keep_ours = |object: Object| pods.extend(Some(object.read::<Pod>()).filter(|pod| self.owns(pod)));
        self.client.scan(&POD, &self.metadata.namespace, "", keep_ours).await.context("cannot list pods")?;
        pods.sort_by_cached_key(|pod| {
            let has_server = pod.containers().any(|name| name == self.main_server.container);
            Reverse((self.is_server_pod(pod), has_server, pod.is_live(), pod.metadata.creation_order()))
        });
        Ok(pods)
    }

    /// Whether the pod belongs to the workload that runs the main server.
    pub fn is_server_pod(&self, pod: &Pod) -> bool {
        self.main_server
            .workload
            .is_none_or(|workload| (self.kind.info().workload_of)(&pod.metadata.labels) == Some(workload))
    }

    pub fn owns(&self, pod: &Pod) -> bool {
        (self.kind.info().workload_of)(&pod.metadata.labels)
            .is_some_and(|workload| self.kind.info().is_one_per_namespace || workload == self.metadata.name)
    }

    /// Prints a problem such as "is not ready" together with the object's status message, and returns the exit code for
    /// a failure.
    pub fn report_failure(&self, state: &str) -> ExitCode {
        let Summary { kind, name, message, .. } = &self.summary;
        note(format!("{kind} {name} {state}: {message}").trim_end_matches([':', ' ']));
        ExitCode::FAILURE
    }
}
