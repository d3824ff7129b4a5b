//! A cluster with berth, the gate and the two stand-ins.

use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex};
use std::time::Duration;

use serde_json::{Value, json};
use xtask::stand_in::provider::{CLIENT, Provider, SECRET};
use xtask::stand_in::server::{respond, serve};
use xtask::testbed::{Process, SYSTEM_NAMESPACE, berth_command, free_port, run};

use super::gateway::Gateway;
use crate::harness::{BINARY, GATEWAY_API, ISTIO, KUBEVIRT, Setup, World, eventually};

pub const DOMAIN: &str = "nb.example.org";
pub const HOME: &str = "https://nb.example.org";

pub struct Site {
    pub world: World,
    pub provider: Provider,
    pub gateway: Gateway,
    pub gate: Replica,
    /// The gate's own service account.
    kubeconfig: PathBuf,
    /// The flags that berth and the gate have alike.
    shared_flags: Vec<String>,
}

/// One `berth gate`.
pub struct Replica {
    pub url: String,
    pub ops_url: String,
    process: Mutex<Process>,
}

impl Replica {
    pub fn log(&self) -> String {
        self.process.lock().unwrap().log()
    }
}

impl Site {
    /// Every kind of workspace is behind the gate, by Traefik's Middleware.
    pub fn shared() -> &'static Site {
        static SITE: LazyLock<Site> = LazyLock::new(|| {
            let crds = [GATEWAY_API, KUBEVIRT[0], KUBEVIRT[1], KUBEVIRT[2]];
            let world = World::start(Setup { crds: &crds, ..Setup::default() });
            world.cluster.apply(include_str!("../../crds/middlewares.yaml")).unwrap();
            // It stands in for every pod, none of which is a Jupyter.
            let pods = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
            let probe_url = format!("--probe-url=http://{}/{{namespace}}/{{name}}", pods.local_addr().unwrap());
            serve(pods, |_| respond(404, &[], "<html>")).unwrap();
            let flags = [
                "--routing=gateway-api",
                "--instance-gateway-api",
                "--instance-gateway=kubeflow/kubeflow-gateway",
                "--submarine-gateway=kubeflow/kubeflow-gateway",
                "--stop-idle=notebook,pvcviewer,viewer",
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
        let (provider, gateway) = (Provider::start().unwrap(), Gateway::start(format!("http://127.0.0.1:{port}")));
        let shared_flags = vec![
            format!("--gate-domain={DOMAIN}"),
            format!("--gate-kinds={kinds}"),
            format!("--gate-gateway-url={}", gateway.url),
            "--gate-request-period=1s".to_owned(),
        ];
        let flags: Vec<_> = shared_flags.iter().map(String::as_str).chain(operator_flags.iter().copied()).collect();
        for part in [&["rbac", "--register-webhooks"][..], &["gate"]] {
            let manifests = run(berth_command(BINARY.as_ref()).arg("manifests").args(part).args(&flags)).unwrap();
            world.cluster.apply(&manifests).unwrap();
        }
        eventually("the edit role to gain the gate's", || {
            let edit = world.api.get("rbac.authorization.k8s.io/v1", "ClusterRole", "", "edit").unwrap();
            json!(edit).to_string().matches("/connect").count() == kinds.split(',').count()
        });
        world.restart_with(&[&flags[..], &["--gate-test-period=1s"]].concat());

        let kubeconfig = world.cluster.dir().join("gate.kubeconfig");
        let mut config: Value =
            serde_json::from_slice(&std::fs::read(world.cluster.kubeconfig("alice")).unwrap()).unwrap();
        config["users"][0]["user"]["token"] = token(&world, SYSTEM_NAMESPACE, "berth-gate", None).into();
        std::fs::write(&kubeconfig, config.to_string()).unwrap();
        // Editors and `echo` end it with a newline.
        std::fs::write(world.cluster.dir().join("client-secret"), format!("{SECRET}\n")).unwrap();
        let gate = launch(&world, port, &kubeconfig, &shared_flags, &provider.issuer, &[]);
        Self { world, provider, gateway, gate, kubeconfig, shared_flags }
    }

    /// Starts another replica. A flag given here replaces the usual one.
    pub fn replica(&self, flags: &[&str]) -> Replica {
        launch(&self.world, free_port().unwrap(), &self.kubeconfig, &self.shared_flags, &self.provider.issuer, flags)
    }
}

/// Returns a token of a service account, by default for the API server.
pub fn token(world: &World, namespace: &str, account: &str, audience: Option<&str>) -> String {
    let mut kubectl = world.cluster.kubectl();
    kubectl.args(["create", "token", account, "--duration=2h", "--namespace", namespace]);
    run(kubectl.args(audience.map(|audience| format!("--audience={audience}")))).unwrap().trim().to_owned()
}

fn launch(world: &World, port: u16, kubeconfig: &Path, shared: &[String], issuer: &str, flags: &[&str]) -> Replica {
    let (address, ops) = (format!("127.0.0.1:{port}"), format!("127.0.0.1:{}", free_port().unwrap()));
    let mut command = berth_command(BINARY.as_ref());
    command.args(["gate", "--gate-addr", &address, "--ops-addr", &ops, "--system-namespace", SYSTEM_NAMESPACE]);
    command.args(["--oidc-issuer-url", issuer, "--oidc-client-id", CLIENT, "--oidc-client-secret-file"]);
    command.arg(world.cluster.dir().join("client-secret")).arg("--kubeconfig").arg(kubeconfig);
    command.args(shared).arg("--log-level=debug").args(flags);
    let mut process = Process::spawn(&mut command, &world.cluster.dir().join(format!("gate-{port}.log"))).unwrap();
    let is_ready = || xtask::http::get(&format!("http://{ops}/readyz")).map(drop);
    process.wait_until("the gate to be ready", Duration::from_secs(120), is_ready).unwrap();
    Replica { url: format!("http://{address}"), ops_url: format!("http://{ops}"), process: Mutex::new(process) }
}
