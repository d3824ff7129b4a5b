//! The fields of a pod that the gate and the workspace commands read in order to reach its server. The operator's cache
//! keeps fewer (see the `pod` module).

use crate::k8s::meta::{Dropped, ObjectMeta};
use crate::k8s::pod::{ContainerStatus, Phase, Status};
use crate::k8s::read::read_types;
use crate::k8s::types::Resources;

read_types! {
    pub struct Pod {
        pub metadata: ObjectMeta,
        pub spec: Spec,
        pub status: Status,
    }

    pub struct Spec {
        pub host_network: bool,
        pub containers: Vec<Container>,
        pub init_containers: Vec<Container>,
    }

    pub struct Container {
        pub name: String,
        pub image: String,
        pub env: Vec<Variable>,
        pub resources: Resources,
        pub restart_policy: String,
        pub ports: Vec<Port>,
        pub readiness_probe: Probe,
    }

    pub struct Variable {
        pub name: String,
        pub value: String,
    }

    pub struct Probe {
        pub http_get: HttpGet,
        pub tcp_socket: Option<Dropped>,
    }

    pub struct HttpGet {
        pub path: String,
    }

    pub struct Port {
        pub name: String,
        pub container_port: u16,
    }
}

impl Container {
    /// Whether the readiness probe requests `/` or only opens a TCP connection. Either means that the server serves at
    /// the root, since a server that serves under its route's path is probed at that path.
    pub fn is_probed_at_root(&self) -> bool {
        self.readiness_probe.http_get.path == "/" || self.readiness_probe.tcp_socket.is_some()
    }
}

impl Pod {
    /// Returns the ports that the pod's containers declare.
    pub fn ports(&self) -> impl Iterator<Item = &Port> {
        self.spec.containers.iter().chain(&self.spec.init_containers).flat_map(|container| &container.ports)
    }
    /// Returns the names of the pod's containers, with the init containers last.
    pub fn containers(&self) -> impl Iterator<Item = &str> {
        self.spec.containers.iter().chain(&self.spec.init_containers).map(|container| container.name.as_str())
    }

    pub fn status_of(&self, container: &str) -> Option<&ContainerStatus> {
        let mut statuses = self.status.container_statuses.iter().chain(&self.status.init_container_statuses);
        statuses.find(|status| status.name == container)
    }

    pub fn is_finished(&self) -> bool {
        matches!(self.status.phase, Phase::Succeeded | Phase::Failed)
    }

    pub fn is_live(&self) -> bool {
        !self.is_finished() && !self.metadata.is_terminating()
    }

    pub fn is_running(&self) -> bool {
        self.is_live() && self.status.phase == Phase::Running
    }
}
