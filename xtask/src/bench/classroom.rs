//! A cluster in which pods start, with berth's operator and its gate. Stand-ins take the place of the kubelet, the
//! provider and the users' servers.

use std::net::{Ipv4Addr, SocketAddr};
use std::sync::mpsc::Receiver;

use anyhow::Result;

use super::clusters::{Crds, Crowd};
use super::gate::servers::{DOMAIN, Server};
use super::kubelet::{self, Pace};
use super::stage::Setup;
use super::usage::Usage;
use crate::stand_in::pod;
use crate::stand_in::provider::Provider;
use crate::testbed::{ADMIN, BERTH, Berth, ControlPlane, SYSTEM_NAMESPACE, berth_command, free_port, run};

/// A control plane on which each new pod is soon ready, with a server that answers at its address.
pub struct Cluster {
    pub plane: ControlPlane,
    /// The port on which every server listens.
    pub port: u16,
    kubelet_failure: Receiver<anyhow::Error>,
    _servers: pod::Servers,
}

impl Cluster {
    pub fn start(setup: &Setup, pods: usize, pace: Pace) -> Result<Self> {
        let address = |number: usize| Ipv4Addr::from_bits(Ipv4Addr::new(127, 3, 0, 1).to_bits() + number as u32);
        let (plane, _) = setup.clusters.start(Crowd::None, Crds::Berth)?;
        let port = free_port()?;
        let servers = pod::serve((0..pods).map(|number| SocketAddr::from((address(number), port))))?;
        let kubelet_failure = kubelet::start(plane.api(ADMIN), pace, address)?;
        Ok(Self { plane, port, kubelet_failure, _servers: servers })
    }

    pub fn ensure_kubelet_runs(&self) -> Result<()> {
        self.kubelet_failure.try_recv().map_or(Ok(()), Err)
    }
}

/// berth's two processes.
pub struct Berths {
    operator: Berth,
    pub gate: Server,
    pub provider: Provider,
}

impl Berths {
    pub fn start(setup: &Setup, cluster: &Cluster) -> Result<Self> {
        let flags = ["--gate-domain", DOMAIN, "--system-namespace", SYSTEM_NAMESPACE];
        let roles = run(berth_command(&setup.berth).args(["manifests", "rbac", "--register-webhooks"]).args(flags))?;
        cluster.plane.apply(&roles)?;
        let provider = Provider::start()?;
        let gate = Server::gate(&setup.berth, &cluster.plane, &provider)?;
        let gate_url = format!("http://{}", gate.address);
        let test_port = free_port()?.to_string();
        let flags = ["--gate-domain", DOMAIN, "--gate-url", &gate_url, "--gate-test-port", &test_port];
        let operator = Berth::start(&setup.berth, &cluster.plane, BERTH, &flags)?;
        Ok(Self { operator, gate, provider })
    }

    pub fn usage(&self) -> Result<Usage> {
        Usage::of([self.operator.pid(), self.gate.process.pid()])
    }
}
