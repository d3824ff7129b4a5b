//! Runs the current program again in namespaces of its own, so that ending one process ends the whole node.

use std::path::{Path, PathBuf};
use std::process::{self, Command};
use std::time::Duration;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::{forward, host};
use crate::testbed::{Process, Scratch, claim_port, free_port, run};
use crate::tools::{self, Tool};

const TOOLS: [Tool; 10] = [
    tools::ETCD,
    tools::KUBE_APISERVER,
    tools::KUBE_CONTROLLER_MANAGER,
    tools::KUBE_SCHEDULER,
    tools::KUBELET,
    tools::KUBE_PROXY,
    tools::KUBECTL,
    tools::HELM,
    tools::COREDNS,
    tools::TRAEFIK,
];

/// What the outer process tells the inner one.
const HANDOVER: &str = "XTASK_SANDBOX";

/// Containers' control groups are the one thing that the namespaces do not take with them. `$1` is the sandbox's folder,
/// where containerd has a folder named for each container.
const REMOVE_CGROUPS: &str = r#"sleep 1
for container in "$1"/containerd/io.containerd.grpc.v1.cri/*/*; do
    rmdir /sys/fs/cgroup/k8s.io/"${container##*/}" /sys/fs/cgroup/*/k8s.io/"${container##*/}"
done 2>/dev/null"#;

/// Proof of running inside [`isolated`], good for one [`Node`](super::Node).
#[derive(Debug)]
pub struct Sandbox {
    pub(super) dir: PathBuf,
    pub(super) api_port: u16,
    pub(super) gateway_port: u16,
}

/// Runs this program again, with the same arguments, in new namespaces. There this call runs `inside`; here it waits
/// for that process, and forwards the API server's and the gateway's ports on loopback.
///
/// So call it once in a program: from `main`, or from the only test of its file. The control plane, the node's programs
/// and Helm are provisioned first; any other tool, build or image must be fetched before this call.
pub fn isolated(inside: impl FnOnce(Sandbox) -> Result<()>) -> Result<()> {
    match env::var(HANDOVER) {
        Ok(handover) => inside(Sandbox::enter(&serde_json::from_str(&handover)?)?),
        Err(_) => supervise(),
    }
}

fn supervise() -> Result<()> {
    host::check()?;
    for tool in TOOLS {
        tool.path()?;
    }
    let dir = Scratch::with_cleanup(REMOVE_CGROUPS)?;
    let ports = [free_port()?, free_port()?];
    for port in ports {
        forward::port_to_socket(port, socket(dir.path(), port))?;
    }
    let handover = json!({"dir": dir.path(), "ports": ports, "outside": namespaces()?});
    let mut unshare = Command::new("unshare");
    unshare.args(["--net", "--mount", "--pid", "--fork", "--kill-child", "--mount-proc"]);
    // The shell stays as process 1, to reap the orphans that containerd leaves.
    unshare.args(["/bin/sh", "-c", r#""$@"; exit $?"#, "init"]).arg(env::current_exe()?).args(env::args_os().skip(1));
    // The watchdogs inside die with the namespaces, so all that is temporary goes where the one outside removes it.
    unshare.env(HANDOVER, handover.to_string()).env("TMPDIR", dir.path());
    // No proxy can be reached from there, and the node's programs would try it for every address but loopback.
    for name in ["HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"] {
        unshare.env_remove(name).env_remove(name.to_lowercase());
    }
    let status = Process::attached(&mut unshare)?.wait(Duration::MAX)?;
    ensure!(status.success(), "the run inside the sandbox failed ({status})");
    Ok(())
}

impl Sandbox {
    fn enter(handover: &Value) -> Result<Self> {
        let outside: [PathBuf; 2] = serde_json::from_value(handover["outside"].clone())?;
        let isolated = outside.iter().zip(namespaces()?).all(|(outside, ours)| *outside != ours);
        ensure!(isolated, "{HANDOVER} is set, but process {} is not in a sandbox", process::id());
        let dir: PathBuf = serde_json::from_value(handover["dir"].clone())?;
        let [api_port, gateway_port] = serde_json::from_value(handover["ports"].clone())?;
        run(Command::new("ip").args(["link", "set", "lo", "up"]))?;
        for port in [api_port, gateway_port] {
            ensure!(claim_port(port), "port {port} is taken inside the sandbox");
            forward::socket_to_port(&socket(&dir, port), port)?;
        }
        Ok(Self { dir, api_port, gateway_port })
    }
}

fn socket(dir: &Path, port: u16) -> PathBuf {
    dir.join(format!("{port}.sock"))
}

fn namespaces() -> Result<[PathBuf; 2]> {
    let read = |kind| fs::read_link(format!("/proc/self/ns/{kind}")).context("reading this process's namespaces");
    Ok([read("net")?, read("mnt")?])
}
