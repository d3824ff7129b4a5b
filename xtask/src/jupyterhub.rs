//! A real JupyterHub with KubeSpawner and its proxy, at the settings of its chart.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use ureq::Agent;
use ureq::http::{Request, Response};

use crate::testbed::{Process, Scratch, free_port, run, wait_for};
use crate::{http, tools};

const PACKAGES: [&str; 4] =
    ["jupyterhub==5.5.0", "jupyterhub-kubespawner==7.0.0", "kubernetes-asyncio==36.1.0", "pycurl"];
const TIMEOUT: Duration = Duration::from_secs(300);
pub const TOKEN: &str = "only-for-the-testbed";

/// Gets the programs, for a caller that is about to lose the network.
pub fn prepare() -> Result<()> {
    proxy_command()?;
    program().map(drop)
}

/// Installs it into the cache from PyPI, since conda-forge's mirrors may lack KubeSpawner.
fn program() -> Result<PathBuf> {
    let folder = tools::cache_dir()?.join(PACKAGES[..2].join("_"));
    let python = tools::STOCK_JUPYTER.environment()?.join("bin/python");
    tools::install_once(&folder, || {
        run(Command::new(python).args(["-m", "venv"]).arg(&folder))?;
        run(Command::new(folder.join("bin/pip")).args(["install", "--quiet"]).args(PACKAGES)).map(drop)
    })?;
    Ok(folder.join("bin/jupyterhub"))
}

fn proxy_command() -> Result<Command> {
    let mut command = Command::new(tools::NODE.environment()?.join("bin/node"));
    let program = tools::npm_package(tools::JUPYTERHUB_PROXY)?.join("node_modules/.bin/configurable-http-proxy");
    command.env_clear().arg(program).args(["--ip=127.0.0.1", "--api-ip=127.0.0.1"]);
    Ok(command)
}

/// JupyterHub's `configurable-http-proxy`, at its defaults.
pub struct Proxy {
    pub process: Process,
    pub address: String,
    pub api_url: String,
}

impl Proxy {
    pub fn start(dir: &Scratch) -> Result<Self> {
        let port = free_port()?;
        let api_port = free_port()?;
        let api_url = format!("http://127.0.0.1:{api_port}");
        let mut command = proxy_command()?;
        command.args([format!("--port={port}"), format!("--api-port={api_port}")]);
        let mut process = Process::spawn(&mut command, &dir.path().join("proxy.log"))?;
        process.wait_until("the proxy to answer", TIMEOUT, || http::get(&format!("{api_url}/api/routes")).map(drop))?;
        Ok(Self { process, address: format!("127.0.0.1:{port}"), api_url })
    }
}

pub struct JupyterHub {
    pub url: String,
    agent: Agent,
    process: Process,
    proxy: Proxy,
    _dir: Scratch,
}

/// Where a JupyterHub runs, and what it starts.
pub struct Settings<'a> {
    pub kubeconfig: &'a Path,
    /// The address at which its pods reach it.
    pub address: &'a str,
    pub namespace: &'a str,
    pub image: &'a str,
    pub port: u16,
    /// A claim on which each user has a folder. With none, each user gets a claim.
    pub shared_claim: Option<&'a str>,
}

impl Settings<'_> {
    fn spawner(&self) -> Value {
        json!({
            "namespace": self.namespace,
            "image": self.image,
            "port": self.port,
            "cmd": ["jupyterhub-singleuser"],
            "uid": 1000,
            "working_dir": "/home/jovyan",
            "storage_pvc_ensure": self.shared_claim.is_none(),
            "storage_capacity": "1Gi",
            "volumes": [{"name": "home", "persistentVolumeClaim": {"claimName": self.shared_claim.unwrap_or("{pvc_name}")}}],
            "volume_mounts": [{"name": "home", "mountPath": "/home/jovyan", "subPath": self.shared_claim.and(Some("{username}"))}],
        })
    }
}

impl JupyterHub {
    pub fn start(settings: &Settings) -> Result<Self> {
        let dir = Scratch::new()?;
        let proxy = Proxy::start(&dir)?;
        let url = format!("http://{}", proxy.address);
        let config = json!({
            "JupyterHub": {
                "bind_url": url,
                "hub_bind_url": format!("http://{}:{}", settings.address, free_port()?),
                "authenticator_class": "dummy",
                "spawner_class": "kubespawner.KubeSpawner",
                "concurrent_spawn_limit": 64,
                "cleanup_servers": false,
                "tornado_settings": {"slow_spawn_timeout": 0},
                "services": [{"name": "tester", "api_token": TOKEN}],
                "load_roles": [{"name": "tester", "scopes": ["admin:users", "admin:servers", "access:servers"], "services": ["tester"]}],
            },
            "Authenticator": {"allow_all": true},
            "ConfigurableHTTPProxy": {"should_start": false, "api_url": proxy.api_url, "auth_token": TOKEN},
            "KubeSpawner": settings.spawner(),
        });
        let mut command = Command::new(program()?);
        command.arg("--config").arg(dir.write("config.json", config.to_string())?).current_dir(dir.path());
        command.env("KUBECONFIG", settings.kubeconfig);
        for variable in ["http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY"] {
            command.env_remove(variable);
        }
        let mut process = Process::spawn(&mut command, &dir.path().join("jupyterhub.log"))?;
        process.wait_until("JupyterHub to answer", TIMEOUT, || http::get(&format!("{url}/hub/api/")).map(drop))?;
        Ok(Self { url, agent: http::local_agent(&[], TIMEOUT), process, proxy, _dir: dir })
    }

    /// Returns the process ids of the hub and of its proxy.
    pub fn pids(&self) -> [u32; 2] {
        [self.process.pid(), self.proxy.process.pid()]
    }

    pub fn call(&self, method: &str, path: &str, body: &str) -> Result<Response<String>> {
        let request = Request::builder().method(method).uri(format!("{}{path}", self.url));
        // The proxy closes a connection after 5 s of silence, which would break a request that is sent just then.
        let request = request.header("connection", "close");
        let request = request.header("authorization", format!("token {TOKEN}")).body(body)?;
        let (head, mut body) = self.agent.run(request)?.into_parts();
        Ok(Response::from_parts(head, body.read_to_string()?))
    }

    /// Creates the user if need be, and returns once their server is ready.
    pub fn spawn(&self, user: &str) -> Result<()> {
        self.call("POST", &format!("/hub/api/users/{user}"), "")?;
        self.call("POST", &format!("/hub/api/users/{user}/server"), "")?;
        self.await_ready(user)
    }

    /// Follows a start, as JupyterHub's own page does.
    pub fn await_ready(&self, user: &str) -> Result<()> {
        let progress = self.call("GET", &format!("/hub/api/users/{user}/server/progress"), "")?.into_body();
        ensure!(progress.contains(r#""ready": true"#), "{progress}\n{}", self.process.log_tail());
        Ok(())
    }

    pub fn stop(&self, user: &str) -> Result<()> {
        self.call("DELETE", &format!("/hub/api/users/{user}/server"), "")?;
        wait_for("JupyterHub to stop a server", TIMEOUT, || {
            let model: Value = serde_json::from_str(self.call("GET", &format!("/hub/api/users/{user}"), "")?.body())?;
            anyhow::Ok(model["servers"] == json!({}))
        })
    }
}
