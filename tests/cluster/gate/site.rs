//! A cluster with berth, the gate and a stand-in for the provider.

use std::sync::LazyLock;

use serde_json::json;
use xtask::stand_in::provider::Provider;
use xtask::stand_in::server::{respond, serve};
use xtask::testbed::free_port;

use super::replica::{Launcher, Replica};
use crate::harness::{BINARY, GATEWAY_API, ISTIO, KUBEVIRT, Setup, World, eventually};

pub const DOMAIN: &str = "nb.example.org";
pub const HOME: &str = "https://nb.example.org";

pub struct Site {
    pub world: World,
    pub provider: Provider,

    pub gate: Replica,
    launcher: Launcher,
}

impl Site {
    /// Every kind of workspace is behind the gate.
    pub fn shared() -> &'static Site {
        static SITE: LazyLock<Site> = LazyLock::new(|| {
            let crds = [GATEWAY_API, KUBEVIRT[0], KUBEVIRT[1], KUBEVIRT[2]];
            let world = World::start(Setup { crds: &crds, ..Setup::default() });

            // It stands in for every pod, none of which is a Jupyter.
            let pods = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
            let probe_url = format!("--probe-url=http://{}/{{namespace}}/{{name}}", pods.local_addr().unwrap());
            serve(pods, |_| respond(404, &[], "<html>")).unwrap();
            let flags = [
                "--routing=gateway-api",
                "--submarine-gateway=kubeflow/kubeflow-gateway",
                "--stop-idle=notebook,pvcviewer,viewer",
                "--busy-cpu=off",
                "--probe-period=1s",
                "--stop-warning=2s",
                &probe_url,
            ];
            Site::over(world, "notebook,pvcviewer,viewer,instance", &flags)
        });
        &SITE
    }

    pub fn istio() -> World {
        World::start(Setup { crds: &[ISTIO], ..Setup::default() })
    }

    /// Turns the gate on in a world that has run without it.
    pub fn over(world: World, kinds: &str, operator_flags: &[&str]) -> Self {
        let port = free_port().unwrap();
        let provider = Provider::start().unwrap();
        let shared_flags = vec![
            format!("--gate-domain={DOMAIN}"),
            format!("--gate-kinds={kinds}"),
            "--gate-request-period=1s".to_owned(),
        ];
        let flags: Vec<_> = shared_flags.iter().map(String::as_str).chain(operator_flags.iter().copied()).collect();
        Launcher::install(BINARY.as_ref(), &world.cluster, &flags);
        eventually("the edit role to gain the gate's", || {
            let edit = world.api.get("rbac.authorization.k8s.io/v1", "ClusterRole", "", "edit").unwrap();
            json!(edit).to_string().matches("/connect").count() == kinds.split(',').count()
        });
        let launcher = Launcher::new(BINARY.as_ref(), &world.cluster, &provider, shared_flags.clone());
        let gate = launcher.launch(port, &[]);
        // Nothing closes the gate's second port here, as in a cluster that enforces no NetworkPolicy.
        let test = [format!("--gate-url={}", gate.url), format!("--gate-test-port={}", gate.test_port)];
        world.restart_with(&[&flags[..], &[&test[0], &test[1], "--gate-test-period=1s"]].concat());
        Self { world, provider, gate, launcher }
    }

    /// Starts another replica. A flag given here replaces the usual one.
    pub fn replica(&self, flags: &[&str]) -> Replica {
        self.launcher.launch(free_port().unwrap(), flags)
    }
}
