//! A real JupyterHub with KubeSpawner, at the settings of its chart. It runs on the node's bridge, and starts real pods.

use std::fs::File;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use ureq::http::{Request, Response};

use crate::e2e::stage::{Stage, TIMEOUT};
use crate::http::local_agent;
use crate::node::ADDRESS;
use crate::testbed::{ADMIN, Process, Scratch, free_port, run, wait_for};
use crate::{image, tools};

const PACKAGES: [&str; 4] =
    ["jupyterhub==5.5.0", "jupyterhub-kubespawner==7.0.0", "kubernetes-asyncio==36.1.0", "pycurl"];
pub const TOKEN: &str = "only-for-the-testbed";

pub fn prepare() -> Result<()> {
    tools::npm_package(tools::JUPYTERHUB_PROXY)?;
    program().map(drop)
}

/// Installs it into the cache from PyPI, since conda-forge's mirrors may lack KubeSpawner.
fn program() -> Result<PathBuf> {
    let folder = tools::cache_dir()?.join(PACKAGES[..2].join("_"));
    if !folder.join(".complete").exists() {
        run(Command::new(tools::STOCK_JUPYTER.environment()?.join("bin/python")).args(["-m", "venv"]).arg(&folder))?;
        run(Command::new(folder.join("bin/pip")).args(["install", "--quiet"]).args(PACKAGES))?;
        File::create(folder.join(".complete"))?;
    }
    Ok(folder.join("bin/jupyterhub"))
}

pub struct JupyterHub {
    pub url: String,
    process: Process,
    _dir: Scratch,
}

impl JupyterHub {
    /// `spawner` has KubeSpawner's settings for the homes.
    pub fn start(stage: &Stage, namespace: &str, mut spawner: Value) -> Result<Self> {
        let dir = Scratch::new()?;
        let url = format!("http://127.0.0.1:{}", free_port()?);
        let proxy = tools::npm_package(tools::JUPYTERHUB_PROXY)?.join("node_modules/.bin/configurable-http-proxy");
        for (key, value) in [("namespace", namespace), ("image", image::STOCK_JUPYTER), ("working_dir", "/home/jovyan")]
        {
            spawner[key] = value.into();
        }
        spawner["cmd"] = json!(["jupyterhub-singleuser"]);
        spawner["uid"] = 1000.into();
        let config = json!({
            "JupyterHub": {
                "bind_url": url,
                "hub_bind_url": format!("http://{ADDRESS}:{}", free_port()?),
                "authenticator_class": "dummy",
                "spawner_class": "kubespawner.KubeSpawner",
                "concurrent_spawn_limit": 64,
                "cleanup_servers": false,
                "tornado_settings": {"slow_spawn_timeout": 0},
                "services": [{"name": "tester", "api_token": TOKEN}],
                "load_roles": [{"name": "tester", "scopes": ["admin:users", "admin:servers", "access:servers"], "services": ["tester"]}],
            },
            "Authenticator": {"allow_all": true},
            "ConfigurableHTTPProxy": {
                "command": [tools::NODE.environment()?.join("bin/node"), proxy],
                "api_url": format!("http://127.0.0.1:{}", free_port()?),
            },
            "KubeSpawner": spawner,
        });
        let mut command = Command::new(program()?);
        command.arg("--config").arg(dir.write("config.json", config.to_string())?).current_dir(dir.path());
        command.env("KUBECONFIG", stage.node.cluster().kubeconfig(ADMIN));
        for proxy in ["http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY"] {
            command.env_remove(proxy);
        }
        let mut process = Process::spawn(&mut command, &dir.path().join("jupyterhub.log"))?;
        process
            .wait_until("JupyterHub to answer", TIMEOUT, || crate::http::get(&format!("{url}/hub/api/")).map(drop))?;
        Ok(Self { url, process, _dir: dir })
    }

    pub fn call(&self, method: &str, path: &str, body: &str) -> Result<Response<String>> {
        let request = Request::builder().method(method).uri(format!("{}{path}", self.url));
        let request = request.header("authorization", format!("token {TOKEN}")).body(body)?;
        let (head, mut body) = local_agent(&[], TIMEOUT).run(request)?.into_parts();
        Ok(Response::from_parts(head, body.read_to_string()?))
    }

    /// Creates the user if need be, and returns once their server is ready.
    pub fn spawn(&self, user: &str) -> Result<()> {
        self.call("POST", &format!("/hub/api/users/{user}"), "")?;
        self.call("POST", &format!("/hub/api/users/{user}/server"), "")?;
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
