//! The two servers that answer a gateway's check: `berth gate` and oauth2-proxy.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::Result;
use serde_json::Value;

use super::visitor::split;
use crate::bench::stage::START_TIMEOUT;
use crate::http;
use crate::stand_in::provider::{CLIENT, Provider, SECRET};
use crate::testbed::{ADMIN, ControlPlane, Process, SYSTEM_NAMESPACE, Scratch, berth_command, free_port, run};

/// The host of the gate's login. Each namespace has a host below it.
pub const DOMAIN: &str = "notebooks.example.com";
/// oauth2-proxy takes a key of exactly this length.
const COOKIE_SECRET: &str = "only-for-the-benchmark-32-bytes!";

#[derive(Clone, Copy, PartialEq)]
enum Program {
    Gate,
    Oauth2Proxy,
}

/// A running server, which ends on drop.
pub struct Server {
    pub process: Process,
    program: Program,
    address: String,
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
        // No gateway runs. Without this, the gate would look for one under each host's own name.
        command.args(["--gate-gateway-url", &format!("http://{}", free_address()?)]);
        command.args(["--oidc-issuer-url", &provider.issuer, "--oidc-client-id", CLIENT]);
        command.arg("--oidc-client-secret-file").arg(dir.write("client-secret", SECRET)?);
        command.arg("--kubeconfig").arg(dir.write("kubeconfig", kubeconfig.to_string())?);
        let process = launch(&mut command, &dir, &format!("http://{ops}/readyz"))?;
        Ok(Self { process, program: Program::Gate, address, _dir: dir })
    }

    /// Starts oauth2-proxy. Like the gate, it logs no allowed request and keeps none of the provider's tokens in its cookie.
    pub fn oauth2_proxy(program: &Path, provider: &Provider) -> Result<Self> {
        let (dir, address) = (Scratch::new()?, free_address()?);
        let mut command = Command::new(program);
        command.env_clear().args([
            &format!("--http-address={address}"),
            "--provider=oidc",
            &format!("--oidc-issuer-url={}", provider.issuer),
            &format!("--client-id={CLIENT}"),
            &format!("--client-secret={SECRET}"),
            &format!("--cookie-secret={COOKIE_SECRET}"),
            "--code-challenge-method=S256",
            "--insecure-oidc-skip-nonce=false",
            "--email-domain=*",
            "--upstream=static://202",
            "--request-logging=false",
            "--session-cookie-minimal",
        ]);
        let process = launch(&mut command, &dir, &format!("http://{address}/ping"))?;
        Ok(Self { process, program: Program::Oauth2Proxy, address, _dir: dir })
    }

    /// The status with which its check lets a request pass.
    pub fn consent(&self) -> u16 {
        if self.program == Program::Gate { 200 } else { 202 }
    }

    /// Returns the URL at which a login begins that ends at `page`.
    pub fn entrance(&self, page: &str) -> Result<String> {
        let (host, path) = split(page)?;
        Ok(match self.program {
            Program::Gate => page.to_owned(),
            Program::Oauth2Proxy => format!("https://{host}/oauth2/start?rd={path}"),
        })
    }

    /// Returns where a gateway takes a request: to the server's own pages, or else to its check.
    pub fn route(&self, host: &str, target: &str) -> String {
        let path = match self.program {
            Program::Gate if host == DOMAIN => target,
            Program::Gate => "/check/forwarded",
            Program::Oauth2Proxy if target.starts_with("/oauth2/") => target,
            Program::Oauth2Proxy => "/oauth2/auth",
        };
        format!("http://{}{path}", self.address)
    }
}

fn free_address() -> Result<String> {
    Ok(format!("127.0.0.1:{}", free_port()?))
}

fn launch(command: &mut Command, dir: &Scratch, health_url: &str) -> Result<Process> {
    let mut process = Process::spawn(command, &dir.path().join("log"))?;
    process.wait_until("the server to be ready", START_TIMEOUT, || http::get(health_url).map(drop))?;
    Ok(process)
}
