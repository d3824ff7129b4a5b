//! The one object that `KIND/NAME` names, with its pods, as a user with the `view` role can read them.

mod reference;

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
use crate::k8s::meta::ObjectMeta;
use crate::k8s::object::Object;
use crate::k8s::resource::POD;
pub use crate::k8s::serving_pod::Pod;

#[derive(clap::Args)]
pub struct Target {
    /// The object, such as notebook/lab. KIND is written as for kubectl
    #[arg(value_name = "KIND/NAME")]
    object: String,
    #[command(flatten)]
    access: Access,
}

/// An object of one of berth's kinds, as it was when the command began.
pub struct Workspace<'a> {
    pub client: Client,
    pub metadata: ObjectMeta,
    pub summary: Summary,
    pub main_server: MainServer,
    pub kind: &'a dyn AnyKind,
    pub is_running: bool,
}

impl fmt::Display for Workspace<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}/{}", self.kind.info().name, self.metadata.name)
    }
}

impl<'a> Workspace<'a> {
    pub async fn find(target: &Target, kinds: &'a Kinds) -> anyhow::Result<Self> {
        let (kind, name) = reference::parse(&target.object, kinds)?;
        let client = target.access.connect().await?;
        let (info, namespace) = (kind.info(), target.access.namespace(&client));
        let Some(object) = client.get(info.resource, namespace, name).await? else {
            let mut names = Vec::new();
            // Without the list there is only no hint.
            let _ = client.scan(info.resource, namespace, "", |other| names.push(other.name().to_owned())).await;
            let hint = nearest(name, names.iter().map(String::as_str))
                .map_or("Name another with -n".to_owned(), |meant| format!("Did you mean {meant:?}?"));
            return Err(anyhow!("there is no {} {name:?} in namespace {namespace}. {hint}", info.resource.kind));
        };
        let parent = kind.parse(object.clone()).parent;
        let metadata = object.metadata();
        let Description { main_server, is_stopped, .. } = parent.describe();
        Ok(Self { summary: Summary::of(kind, object), client, metadata, main_server, kind, is_running: !is_stopped })
    }

    /// Returns its pods as they are now. The server's come first, and of those the live and then the newest.
    pub async fn pods(&self) -> anyhow::Result<Vec<Pod>> {
        let mut pods = Vec::new();
        let keep_ours = |object: Object| pods.extend(Some(object.read::<Pod>()).filter(|pod| self.has(pod)));
        self.client.scan(&POD, &self.metadata.namespace, "", keep_ours).await.context("cannot list pods")?;
        pods.sort_by_cached_key(|pod| {
            let has_server = pod.containers().any(|name| name == self.main_server.container);
            Reverse((self.may_serve(pod), has_server, pod.is_live(), pod.metadata.seniority()))
        });
        Ok(pods)
    }

    /// Whether the pod is of the workload that has the server.
    pub fn may_serve(&self, pod: &Pod) -> bool {
        self.main_server
            .workload
            .is_none_or(|workload| (self.kind.info().workload_of)(&pod.metadata.labels) == Some(workload))
    }

    fn has(&self, pod: &Pod) -> bool {
        (self.kind.info().workload_of)(&pod.metadata.labels)
            .is_some_and(|workload| self.kind.info().is_one_per_namespace || workload == self.metadata.name)
    }

    /// Says what is so of the object, with the cause that its status gives, and returns the exit status for that.
    pub fn fails(&self, state: &str) -> ExitCode {
        let Summary { kind, name, message, .. } = &self.summary;
        note(format!("{kind} {name} {state}: {message}").trim_end_matches([':', ' ']));
        ExitCode::FAILURE
    }
}
