//! What a kind says of one object, once, for everybody who needs it.
//!
//! From a description the shared code writes the NetworkPolicy or the route, and reports the URL, `Routed` and
//! `Protected`. The gate finds the pod by it, and the commands find the server. It reads nothing but the object, since
//! the gate and a user's command may read nothing else.

use serde_json::Value;

use super::endpoint::Endpoint;
use crate::k8s::condition::Condition;
use crate::k8s::meta::Labels;
use crate::k8s::pod_spec::{Container, PodSpec};

#[derive(Default)]
pub struct Description<'a> {
    /// Whether the switch that its `KindInfo` declares is off.
    pub is_stopped: bool,
    /// The conditions of its stored status.
    pub conditions: &'a [Condition],
    /// The generation that its stored status is about, or 0 if the status does not say.
    pub observed_generation: i64,
    /// The labels that all its pods have.
    pub pods: Labels,
    /// The path or the address that its user opens.
    pub url: Option<String>,
    /// It is empty while the object is not published.
    pub endpoints: Vec<Endpoint>,
    /// It is `None` for a kind that has no route, and for one whose routes depend on other objects. Such a kind plans
    /// its routes itself.
    pub route: Option<OwnRoute>,
    pub main_server: MainServer,
}

/// The one route that leads to all of an object's endpoints, unless the gate does.
#[derive(Default)]
pub struct OwnRoute {
    pub name: String,
    pub labels: Value,
    /// Whether the endpoints cannot be trusted, so that the route is neither created nor changed.
    pub is_held: bool,
}

/// The server among an object's containers. Its user reads its log, and forwards a port to it.
#[derive(Debug, Default)]
pub struct MainServer {
    /// The name of its container.
    pub container: String,
    /// What `KindInfo::workload_of` gives for its pod, if another of the pods has a container of that name.
    pub workload: Option<&'static str>,
    /// The name of its Service's port, if that may have several.
    pub port: Option<&'static str>,
    /// The path at which the server itself answers.
    pub path: String,
}

impl MainServer {
    /// Describes a server that is the first container of a user's pod spec.
    pub fn of_first(spec: &PodSpec, path: String) -> Self {
        Self { container: spec.first_container().map_or("", Container::name).to_owned(), path, ..Self::default() }
    }
}

/// What a pod shows of its place in a workspace that has several servers.
#[derive(Clone, Debug, Default)]
pub struct Part {
    /// It serves the endpoints of this part. A pod with no name serves all.
    pub name: Option<String>,
    /// Whether it answers at `/`, and not under the endpoint's prefix.
    pub is_at_root: bool,
}
