//! The real node with a release and every image loaded, and short ways to install berth on it and to look at its replicas.

use std::cell::{Cell, OnceCell};
use std::collections::BTreeSet;
use std::net::SocketAddr;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::causes::Watcher;
use super::cert_manager::StandIn;
use super::lifecycle;
use crate::dist::{self, Release};
use crate::node::{self, GATEWAY_NAME, GATEWAY_NAMESPACE, Node};
use crate::testbed::{ADMIN, Api, Options, SYSTEM_NAMESPACE, Scratch, run, wait_for};
use crate::{chart, http, image};

/// Where the workloads run.
pub const NAMESPACE: &str = "demo";
/// Long enough for a busy machine. Nothing that passes waits this long.
pub const TIMEOUT: Duration = Duration::from_secs(240);

pub struct Stage {
    pub node: Node,
    pub api: Api,
    /// What `cargo xtask dist` makes, outside the checkout. Every install and command uses these files.
    pub(super) release: Release,
    /// The workloads' containers, from when they all ran.
    pub(super) settled: OnceCell<BTreeSet<String>>,
    pub(super) cert_manager: OnceCell<StandIn>,
    pub(super) causes: Cell<Option<Watcher>>,
}

/// Runs `inside` in the node's sandbox. See [`node::isolated`].
pub fn enter(binary: &Path, inside: impl FnOnce(&Stage) -> Result<()>) -> Result<()> {
    node::check()?;
    // cargo may have to download a crate for this.
    crate::licences::text()?;
    let images = [image::jupyterlab()?, image::tensorboard()?, image::file_server()?, image::standalone()?];
    let archives = images.iter().map(image::Image::cached).collect::<Result<Vec<_>>>()?;
    node::isolated(|sandbox| {
        // Not in the cache, where every build would leave one.
        let scratch = Scratch::new()?;
        let release = dist::write(binary, dist::DEFAULT_REPOSITORY, scratch.path())?;
        run(Command::new("sha256sum").args(["--check", "SHA256SUMS"]).current_dir(scratch.path()))?;
        println!("Starting the node and loading its images");
        let node = Node::start(sandbox, Options::default())?;
        archives.iter().chain([&release.image]).try_for_each(|archive| node.load(archive))?;
        let api = node.cluster().api(ADMIN);
        for (name, level) in [(SYSTEM_NAMESPACE, "restricted"), (NAMESPACE, "baseline")] {
            let metadata = json!({"name": name, "labels": {"pod-security.kubernetes.io/enforce": level}});
            api.apply(&json!({"apiVersion": "v1", "kind": "Namespace", "metadata": metadata}))?;
        }
        inside(&Stage {
            node,
            api,
            release,
            settled: OnceCell::new(),
            cert_manager: OnceCell::new(),
            causes: Cell::new(None),
        })
    })
}

/// A running pod of berth's.
#[derive(Clone, Debug, PartialEq)]
pub struct Replica {
    pub name: String,
    pub container: String,
    pub webhook: SocketAddr,
}

impl Replica {
    fn of(pod: &Value) -> Option<Self> {
        let container = &pod["status"]["containerStatuses"][0];
        (container["ready"] == true).then_some(Self {
            name: pod["metadata"]["name"].as_str()?.to_owned(),
            container: container["containerID"].as_str()?.rsplit('/').next()?.to_owned(),
            webhook: SocketAddr::new(pod["status"]["podIP"].as_str()?.parse().ok()?, 9443),
        })
    }

    pub fn is_leader(&self) -> Result<bool> {
        let metrics = http::get(&format!("http://{}:8080/metrics", self.webhook.ip()))?;
        Ok(metrics.lines().any(|line| line == "berth_leader 1"))
    }
}

impl Stage {
    /// `helm upgrade --install --wait`, with the values that fit this node and further `args`.
    pub fn install(&self, args: &[&str]) -> Result<()> {
        let settings = json!({
            "routing": "gateway-api",
            "pvcviewer-image": image::FILE_SERVER,
            // Until the step for the gate, this gateway has no login. Only this machine reaches it.
            "gateway-has-login": true,
            "instance-gateway-api": true,
            "instance-gateway": format!("{GATEWAY_NAMESPACE}/{GATEWAY_NAME}"),
            "instance-host": "localhost",
            "instance-direct-status-url": true,
            "stop-idle": "notebook",
            // The lifecycle step brings a metrics API, and turns this on.
            "busy-cpu": "off",
            "probe-period": format!("{}s", lifecycle::PROBE_PERIOD.as_secs()),
            "stop-warning": format!("{}s", lifecycle::WARNING.as_secs()),
            "ca-overlap": "8s",
        });
        let values = json!({"settings": settings});
        chart::install_from(&self.release.chart, self.node.cluster(), &values, &[&["--wait"], args].concat())
    }

    /// The operator's pods, terminating ones included.
    pub(super) fn operator_pods(&self) -> Result<Vec<Value>> {
        let pods = self.api.list("v1", "Pod", SYSTEM_NAMESPACE)?.into_iter();
        Ok(pods.filter(|pod| pod["metadata"]["labels"]["app.kubernetes.io/component"] == "operator").collect())
    }

    /// Waits until there are two ready replicas and no other.
    pub(super) fn replicas(&self) -> Result<[Replica; 2]> {
        wait_for("two ready replicas", TIMEOUT, || {
            let pods = self.operator_pods()?;
            ensure!(pods.len() == 2, "there are {} pods", pods.len());
            Ok(Replica::of(&pods[0]).zip(Replica::of(&pods[1])).map(<[_; 2]>::from))
        })
    }

    /// Waits until the gateway answers `path` with a page that has `text` in it.
    pub(super) fn expect_page(&self, path: &str, text: &str) -> Result<()> {
        expect_page(&format!("{}{path}", self.node.gateway_url()), text)
    }

    /// What a person would look at after a failure, since the cluster is about to go.
    pub fn print_state(&self) {
        // kubectl looks up `berth` among the resources that it has cached, which may be from before the install.
        let _ = self.node.cluster().kubectl().arg("api-resources").output();
        for args in [
            "get pods --all-namespaces --output=wide",
            "get berth --all-namespaces",
            "get events --all-namespaces --field-selector=type=Warning",
            "logs --namespace=berth-system --selector=app.kubernetes.io/name=berth --prefix --tail=30",
        ] {
            println!("$ kubectl {args}");
            let _ = self.node.cluster().kubectl().args(args.split(' ')).status();
        }
    }
}

pub(super) fn expect_page(url: &str, text: &str) -> Result<()> {
    wait_for(&format!("{text:?} at {url}"), TIMEOUT, || {
        let body = http::get(url)?;
        ensure!(body.contains(text), "it answers {body}");
        Ok(())
    })
}
