//! The kubelet, with the scheduler that gives it pods and the proxy that routes to them.

use std::fs;

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::{ADDRESS, NAME, POD_RANGE, START_TIMEOUT, runtime};
use crate::testbed::{ADMIN, ControlPlane, KUBERNETES, Process};
use crate::{http, tools};

pub(super) fn start(cluster: &ControlPlane) -> Result<Vec<Process>> {
    let spawn = |tool: tools::Tool, args: &[&str]| -> Result<Process> {
        let mut command = tool.command()?;
        command.current_dir(cluster.dir()).arg("--kubeconfig").arg(cluster.kubeconfig(KUBERNETES)).args(args);
        Process::spawn(&mut command, &cluster.dir().join(format!("{}.log", tool.program)))
    };
    let hostname = format!("--hostname-override={NAME}");

    fs::write(cluster.dir().join("kubelet.json"), config().to_string())?;
    let mut kubelet = spawn(tools::KUBELET, &["--config=kubelet.json", &hostname, &format!("--node-ip={ADDRESS}")])?;
    let scheduler = spawn(tools::KUBE_SCHEDULER, &["--leader-elect=false", "--secure-port=0"])?;
    let api = cluster.api(ADMIN);
    kubelet.wait_until("the node to be ready", START_TIMEOUT, || {
        let node = api.get("v1", "Node", "", NAME)?.unwrap_or_default();
        let mut conditions = node["status"]["conditions"].as_array().into_iter().flatten();
        let ready = conditions.find(|condition| condition["type"] == "Ready").unwrap_or(&Value::Null);
        ensure!(ready["status"] == "True", "its condition is {ready}");
        ensure!(node["spec"]["taints"].is_null(), "it has the taints {}", node["spec"]["taints"]);
        Ok(())
    })?;

    let mut proxy = spawn(
        tools::KUBE_PROXY,
        &[
            &hostname,
            &format!("--cluster-cidr={POD_RANGE}"),
            // Replies between pods then pass through the node, whether or not the kernel filters bridged traffic.
            "--masquerade-all",
            // Zero leaves the machine's connection tracking as it is.
            "--conntrack-max-per-core=0",
            "--conntrack-tcp-timeout-established=0",
            "--conntrack-tcp-timeout-close-wait=0",
        ],
    )?;
    proxy.wait_until("kube-proxy to be healthy", START_TIMEOUT, || {
        http::get("http://127.0.0.1:10256/healthz").map(drop)
    })?;
    Ok(vec![proxy, scheduler, kubelet])
}

fn config() -> Value {
    json!({
        "apiVersion": "kubelet.config.k8s.io/v1beta1",
        "kind": "KubeletConfiguration",
        "containerRuntimeEndpoint": format!("unix://{}", runtime::SOCKET),
        "clusterDNS": [ADDRESS.to_string()],
        "clusterDomain": "cluster.local",
        "resolvConf": "",
        // Only the sandbox can reach it, and the API server has no client certificate for `kubectl logs` and `exec`.
        "authentication": {"anonymous": {"enabled": true}, "webhook": {"enabled": false}},
        "authorization": {"mode": "AlwaysAllow"},
        // The machine is not the node's to manage: no control groups of its own, no eviction, no image collection.
        "cgroupDriver": "cgroupfs",
        "cgroupsPerQOS": false,
        "enforceNodeAllocatable": [],
        "failSwapOn": false,
        "evictionHard": {"memory.available": "0%"},
        "imageGCHighThresholdPercent": 100,
        "featureGates": {"KubeletInUserNamespace": true, "HostnameOverride": true},
        "volumePluginDir": "/var/lib/kubelet/volume-plugins",
        // A changed Secret reaches its pods in seconds instead of a minute.
        "syncFrequency": "5s",
        "nodeStatusUpdateFrequency": "2s",
    })
}
