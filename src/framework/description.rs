//! A kind-independent description of one object: its URL, its endpoints, its pods and whether it is stopped.
//!
//! From a description, the shared code writes the NetworkPolicy or the route, and reports the URL and the conditions
//! `Routed` and `Protected`. The gate uses it to find the pod, and the commands use it to find the server. A
//! description is computed from the object alone, since the gate and a user's command may not be allowed to read
//! anything else.

use serde_json::Value;

use super::endpoint::Endpoint;
use crate::k8s::condition::Condition;
use crate::k8s::meta::Labels;
use crate::k8s::pod_spec::{Container, PodSpec};

#[derive(Default)]
pub struct Description<'a> {
    /// Whether the object is stopped, according to `KindInfo::stop_switch`.
    pub is_stopped: bool,
    /// The conditions of the object's stored status.
    pub conditions: &'a [Condition],
    /// The `observedGeneration` of the stored status, or 0 if the status has none.
    pub observed_generation: i64,
    /// The labels that all of the object's pods have.
    pub pods: Labels,
    /// The path or address that the user opens.
    pub url: Option<String>,
    /// The first label of a host that this object has to itself. Without one, it is served at its namespace's host.
    pub own_host: Option<String>,
    /// The object's endpoints. The list is empty while the object is not published.
    pub endpoints: Vec<Endpoint>,
    /// The route that the shared code should write. `None` if the kind has no route, or if it plans its routes itself
    /// because they depend on other objects.
    pub route: Option<OwnRoute>,
    pub main_server: MainServer,
    pub presentation: Presentation<'a>,
}

/// What the gate's pages say that a workspace is.
#[derive(Default)]
pub struct Presentation<'a> {
    /// What users call the program that it runs, such as `JupyterLab`.
    pub program: &'static str,
    /// A name for people. If it is empty, the object's name is shown.
    pub title: &'a str,
    /// The user whose workspace it is, if that is known. It only orders the home page, and grants nothing.
    pub owner: &'a str,
    /// The pod spec whose first container has the image and the size to show while there is no pod.
    pub pod_spec: Option<&'a Value>,
}

/// The single route to all of an object's endpoints. Behind the gate, the gate serves the endpoints instead.
#[derive(Default)]
pub struct OwnRoute {
    pub name: String,
    pub labels: Value,
    /// Whether the endpoints cannot be trusted, so that the route is neither created nor changed.
    pub is_held: bool,
}

/// The object's main server: the container whose log the user reads, and to which the user forwards a port.
#[derive(Debug, Default)]
pub struct MainServer {
    /// The name of the server's container.
    pub container: String,
    /// The workload of the server's pod, as `KindInfo::workload_of` returns it. Needed only if another of the object's
    /// pods has a container of the same name.
    pub workload: Option<&'static str>,
    /// The name of the Service's port. Needed only if the Service can have several ports.
    pub port: Option<&'static str>,
    /// The base path under which the server serves when it is reached directly.
    pub path: String,
}

impl MainServer {
    /// Describes a server that is the first container of a user's pod spec.
    pub fn of_first(spec: &PodSpec, path: String) -> Self {
        Self { container: spec.first_container().map_or("", Container::name).to_owned(), path, ..Self::default() }
    }
}

/// Which part of a workspace a pod serves, in a workspace that has several servers.
#[derive(Clone, Default)]
pub struct Part {
    /// The pod serves the endpoints whose `part` has this name. `None` means that it serves all endpoints.
    pub name: Option<String>,
    /// Whether the pod serves at `/`, and not under the endpoint's prefix.
    pub is_at_root: bool,
    /// The secret without which the pod's server refuses a request.
    pub credential: Option<Credential>,
}

/// What the gate adds to each request that it allows.
#[derive(Clone)]
pub enum Credential {
    /// The value of the header `Authorization`.
    Authorization(String),
    /// A cookie, as `name=value`.
    Cookie(String),
}
