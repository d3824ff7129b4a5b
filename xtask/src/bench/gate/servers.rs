//! The two proxies: `berth gate` and JupyterHub's `configurable-http-proxy`.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::population::Population;
use crate::bench::stage::START_TIMEOUT;
use crate::http;
use crate::jupyterhub::Proxy;
use crate::stand_in::provider::{CLIENT, Provider, SECRET};
use crate::testbed::{ADMIN, ControlPlane, Process, SYSTEM_NAMESPACE, Scratch, berth_command, free_port, run};

/// The host of the gate's login. Each namespace has a host below it.
pub const DOMAIN: &str = "notebooks.example.com";

/// A running server, which ends on drop.
pub struct Server {
    pub process: Process,
    pub address: String,
    _dir: Scratch,
}

impl Server {
    /// Installs the gate's account and roles, and starts it under that account.
    pub fn gate(berth: &Path, cluster: &ControlPlane, provider: &Provider) -> Result<Self> {
        let shared = ["--gate-domain", DOMAIN, "--system-namespace", SYSTEM_NAMESPACE];
        cluster.apply(&run(berth_command(berth).args(["manifests", "gate"]).args(shared))?)?;
        let token = run(cluster.kubectl().args(["create", "token", "berth-gate", "--namespace", SYSTEM_NAMESPACE]))?;
        let mut kubeconfig: Value = serde_json::from_slice(&fs::read(cluster.kubeconfig(ADMIN))?)?;
        kubeconfig["users"][0]["user"]["token"] = token.trim().into();

        let (dir, address, ops) = (Scratch::new()?, free_address()?, free_address()?);
        let mut command = berth_command(berth);
        command.args(["gate", "--gate-addr", &address, "--ops-addr", &ops]).args(shared);
        command.arg(format!("--gate-test-port={}", free_port()?));
        command.args(["--oidc-issuer-url", &provider.issuer, "--oidc-client-id", CLIENT]);
        command.arg("--oidc-client-secret-file").arg(dir.write("client-secret", SECRET)?);
        command.arg("--kubeconfig").arg(dir.write("kubeconfig", kubeconfig.to_string())?);
        let mut process = Process::spawn(&mut command, &dir.path().join("log"))?;
        let is_ready = || http::get(&format!("http://{ops}/readyz")).map(drop);
        process.wait_until("the gate to be ready", START_TIMEOUT, is_ready)?;
        Ok(Self { process, address, _dir: dir })
    }

    /// Starts JupyterHub's proxy at its defaults, and gives it a route for each Notebook as the hub would.
    pub fn jupyterhub_proxy(population: &Population) -> Result<Self> {
        let dir = Scratch::new()?;
        let Proxy { process, address, api_url } = Proxy::start(&dir)?;
        let routes = format!("{api_url}/api/routes");
        let agent = http::local_agent(&[], START_TIMEOUT);
        for (path, address) in population.routes() {
            let route = json!({"target": format!("http://{address}")});
            let status = agent.post(format!("{routes}{path}")).send(route.to_string())?.status();
            ensure!(status == 201, "the route for {path} got {status}");
        }
        Ok(Self { process, address, _dir: dir })
    }
}

fn free_address() -> Result<String> {
    Ok(format!("127.0.0.1:{}", free_port()?))
}
