//! A cluster with one real node, on which pods run: containerd, kubelet, scheduler, kube-proxy, DNS, a gateway and
//! volumes. It needs root, and lives in network, mount and process namespaces of its own, with no uplink.
//!
//! Call [`Node::start`] inside [`isolated`]. What needs the network comes before that call. It runs twice, so it should be
//! cached, as builds and images are.

mod dns;
mod forward;
mod gateway;
mod host;
mod kubelet;
mod metrics_api;
mod nginx;
mod provider;
mod runtime;
mod sandbox;
mod usage;
mod volumes;

use std::net::Ipv4Addr;
use std::path::Path;
use std::time::Duration;

use anyhow::Result;

pub use gateway::{GATEWAY_NAME, GATEWAY_NAMESPACE};
pub use host::check;
pub use metrics_api::MetricsStandIn;
pub use nginx::Nginx;
pub use provider::Provider;
pub use sandbox::{Sandbox, isolated};
pub use volumes::STORAGE_CLASS;

use crate::certificates::{Authority, Pair};
use crate::testbed::{ControlPlane, Options, Process};
use runtime::Runtime;
use volumes::Provisioner;

/// The name of the Node object.
pub const NAME: &str = "testbed";
/// The node's address, at which pods reach a server that a test runs.
pub const ADDRESS: Ipv4Addr = Ipv4Addr::new(10, 244, 0, 1);
/// The gate's domain. A browser takes every name below `localhost` for loopback.
pub const DOMAIN: &str = "berth.localhost";
const POD_RANGE: &str = "10.244.0.0/16";
const START_TIMEOUT: Duration = Duration::from_secs(120);

/// Returns a certificate for [`DOMAIN`] and the hosts below it, from an authority that nobody knows.
fn certificate() -> Result<Pair> {
    Authority::new("testbed")?.issue(&[DOMAIN, &format!("*.{DOMAIN}")], 2100)
}

/// The running cluster. From inside the sandbox, the addresses of pods and Services can be reached directly.
#[derive(Debug)]
pub struct Node {
    _volumes: Provisioner,
    _daemons: Vec<Process>,
    runtime: Runtime,
    cluster: ControlPlane,
    gateway_port: u16,
}

impl Node {
    /// Starts everything and waits until a pod could run and be routed to. Of `options`, the port and the address are the
    /// node's to choose, and all controllers always run.
    pub fn start(sandbox: Sandbox, options: Options) -> Result<Self> {
        host::prepare()?;
        let (port, node_address) = (Some(sandbox.api_port), Some(ADDRESS));
        let cluster = ControlPlane::start(Options { controller_manager: true, port, node_address, ..options })?;
        let runtime = Runtime::start(&sandbox.dir)?;
        let mut daemons = kubelet::start(&cluster)?;
        daemons.push(dns::start(&cluster)?);
        daemons.push(gateway::start(&cluster, sandbox.gateway_port)?);
        let volumes = Provisioner::start(&cluster, sandbox.dir.join("volumes"))?;
        Ok(Self { _volumes: volumes, _daemons: daemons, runtime, cluster, gateway_port: sandbox.gateway_port })
    }

    /// The control plane. Its URL and kubeconfig files work outside the sandbox too, and its folder has the logs.
    ///
    /// To have the garbage collector know new CRDs at once, start the controller manager again.
    pub fn cluster(&self) -> &ControlPlane {
        &self.cluster
    }

    /// Where HTTPRoutes attached to [`GATEWAY_NAME`] answer, inside the sandbox and outside.
    pub fn gateway_url(&self) -> String {
        format!("http://127.0.0.1:{}", self.gateway_port)
    }

    /// Loads an image archive. No image can be pulled here.
    pub fn load(&self, archive: &Path) -> Result<()> {
        self.runtime.load(archive)
    }

    /// Gives the loaded image `name` a second, fully qualified name.
    pub fn tag(&self, name: &str, alias: &str) -> Result<()> {
        self.runtime.tag(name, alias)
    }

    /// Sends SIGKILL to the container with this id.
    pub fn kill(&self, container: &str) -> Result<()> {
        self.runtime.kill(container)
    }
}
