//! containerd, with pods on the sandbox's bridge.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::json;

use super::{ADDRESS, POD_RANGE, START_TIMEOUT, host};
use crate::image;
use crate::testbed::{Process, run};

/// In the sandbox's own `/run`.
pub(super) const SOCKET: &str = "/run/containerd/containerd.sock";

#[derive(Debug)]
pub(super) struct Runtime {
    _containerd: Process,
}

impl Runtime {
    pub(super) fn start(dir: &Path) -> Result<Self> {
        let networks = dir.join("cni");
        fs::create_dir(&networks)?;
        let bridge = json!({
            "type": "bridge",
            "bridge": host::BRIDGE,
            "hairpinMode": true,
            "ipam": {
                "type": "host-local",
                "ranges": [[{"subnet": POD_RANGE, "gateway": ADDRESS.to_string()}]],
                "routes": [{"dst": "0.0.0.0/0", "gw": ADDRESS.to_string()}],
            },
        });
        let network = json!({"cniVersion": "0.4.0", "name": "pods", "plugins": [bridge]});
        fs::write(networks.join("pods.conflist"), network.to_string())?;

        let config = format!(
            r#"version = 2
root = {root:?}
disabled_plugins = ["io.containerd.internal.v1.opt"]

[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = {pause:?}
restrict_oom_score_adj = true
disable_apparmor = true

[plugins."io.containerd.grpc.v1.cri".cni]
bin_dir = {plugins:?}
conf_dir = {networks:?}
"#,
            root = dir.join("containerd"),
            pause = image::PAUSE,
            plugins = host::cni_plugins().context("the CNI plugins are missing")?,
        );
        fs::write(dir.join("containerd.toml"), config)?;

        let mut command = Command::new("containerd");
        command.arg("--config").arg(dir.join("containerd.toml"));
        let mut containerd = Process::spawn(&mut command, &dir.join("containerd.log"))?;
        containerd.wait_until("containerd to answer", START_TIMEOUT, || run(ctr().arg("version")).map(drop))?;
        let runtime = Self { _containerd: containerd };
        runtime.load(&image::pause()?.cached()?)?;
        Ok(runtime)
    }

    pub(super) fn load(&self, archive: &Path) -> Result<()> {
        run(ctr().args(["images", "import"]).arg(archive)).map(drop)
    }

    pub(super) fn kill(&self, container: &str) -> Result<()> {
        run(ctr().args(["tasks", "kill", "--signal", "SIGKILL", container])).map(drop)
    }

    pub(super) fn tag(&self, name: &str, alias: &str) -> Result<()> {
        run(ctr().args(["images", "tag", "--force", name, alias])).map(drop)
    }
}

fn ctr() -> Command {
    let mut ctr = Command::new("ctr");
    ctr.args(["--address", SOCKET, "--namespace", "k8s.io"]);
    ctr
}
