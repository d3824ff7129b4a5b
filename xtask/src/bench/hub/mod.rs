//! One Hub with many members. Stand-ins take the place of the kubelet, the provider and the users' servers.

pub mod lecture;
pub mod term;

use std::net::{Ipv4Addr, SocketAddr};
use std::sync::mpsc::Receiver;

use anyhow::Result;
use serde_json::{Value, json};

use super::clusters::{Crds, Crowd};
use super::gate::servers::{DOMAIN, Server};
use super::stage::{START_TIMEOUT, Setup};
use super::usage::Usage;
use super::{kubelet, objects};
use crate::stand_in::pod;
use crate::stand_in::provider::Provider;
use crate::testbed::{ADMIN, BERTH, Berth, ControlPlane, SYSTEM_NAMESPACE, berth_command, free_port, run, wait_for};

const API: &str = "berth.dev/v1alpha1";
const HUB: &str = "course";
const IMAGE: &str = "jupyter/lab:1";
const ASSISTANT: &str = "assistant@example.com";

fn namespace() -> String {
    objects::namespace(0)
}

fn member(index: usize) -> String {
    format!("student-{index:05}@example.com")
}

fn user_server(index: usize, is_running: bool) -> Value {
    json!({
        "apiVersion": API,
        "kind": "UserServer",
        "metadata": {"name": format!("server-{index:05}"), "namespace": namespace()},
        "spec": {"hub": HUB, "owner": {"name": member(index), "id": index.to_string()}, "running": is_running},
    })
}

/// A control plane on which each new pod is soon ready, with a server that answers at its address.
struct Cluster {
    plane: ControlPlane,
    port: u16,
    kubelet_failure: Receiver<anyhow::Error>,
    _servers: pod::Servers,
}

impl Cluster {
    fn start(setup: &Setup, pods: usize) -> Result<Self> {
        let address = |number: usize| Ipv4Addr::from_bits(Ipv4Addr::new(127, 3, 0, 1).to_bits() + number as u32);
        let (plane, _) = setup.clusters.start(Crowd::None, Crds::Berth)?;
        let port = free_port()?;
        let servers = pod::serve((0..pods).map(|number| SocketAddr::from((address(number), port))))?;
        let kubelet_failure = kubelet::start(plane.api(ADMIN), address)?;
        Ok(Self { plane, port, kubelet_failure, _servers: servers })
    }

    fn ensure_kubelet_runs(&self) -> Result<()> {
        self.kubelet_failure.try_recv().map_or(Ok(()), Err)
    }
}

/// berth's two processes, serving one Hub of which everybody is a member.
struct Berths {
    operator: Berth,
    gate: Server,
    provider: Provider,
}

impl Berths {
    fn start(setup: &Setup, cluster: &Cluster) -> Result<Self> {
        let flags = ["--gate-domain", DOMAIN, "--system-namespace", SYSTEM_NAMESPACE];
        let roles = run(berth_command(&setup.berth).args(["manifests", "rbac", "--register-webhooks"]).args(flags))?;
        cluster.plane.apply(&roles)?;
        let provider = Provider::start()?;
        let gate = Server::gate(&setup.berth, &cluster.plane, &provider)?;
        let gate_url = format!("http://{}", gate.address);
        let test_port = free_port()?.to_string();
        let flags = ["--gate-domain", DOMAIN, "--gate-url", &gate_url, "--gate-test-port", &test_port];
        let operator = Berth::start(&setup.berth, &cluster.plane, BERTH, &flags)?;

        let hub = json!({
            "apiVersion": API,
            "kind": "Hub",
            "metadata": {"name": HUB, "namespace": namespace()},
            "spec": {
                "members": {"groups": ["system:authenticated"]},
                "staff": {"users": [ASSISTANT]},
                "images": [{"name": "python", "image": IMAGE, "port": cluster.port}],
            },
        });
        wait_for("the Hub to be admitted", START_TIMEOUT, || cluster.plane.api(ADMIN).create(&hub).map(drop))?;
        Ok(Self { operator, gate, provider })
    }

    fn usage(&self) -> Result<Usage> {
        Usage::of([self.operator.pid(), self.gate.process.pid()])
    }
}
