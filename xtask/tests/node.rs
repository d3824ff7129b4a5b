//! The real node runs real workloads. As root: `cargo test --package xtask --test node -- --ignored`.

use std::fs;
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};
use serde_json::json;
use xtask::node::{self, GATEWAY_NAME, GATEWAY_NAMESPACE, Node};
use xtask::testbed::{ADMIN, Options, run, wait_for};
use xtask::{http, image};

const TIMEOUT: Duration = Duration::from_secs(120);

#[test]
#[ignore = "needs root and containerd"]
fn pods_are_reached_through_the_gateway_find_each_other_and_share_a_claim() -> Result<()> {
    let images = [image::file_server()?.cached()?, image::jupyterlab()?.cached()?, image::tensorboard()?.cached()?];
    node::isolated(|sandbox| {
        let node = Node::start(sandbox, Options::default())?;
        images.iter().try_for_each(|archive| node.load(archive))?;
        node.cluster().api(ADMIN).create(&json!({
            "apiVersion": "v1",
            "kind": "PersistentVolumeClaim",
            "metadata": {"namespace": "default", "name": "data"},
            "spec": {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}},
        }))?;
        serve(&node, "files", image::FILE_SERVER, 8080, &[])?;
        serve(&node, "lab", image::JUPYTERLAB, 8888, &[])?;
        let tensorboard = ["tensorboard", "--logdir=/data", "--path_prefix=/board/", "--bind_all"];
        serve(&node, "board", image::TENSORBOARD, 6006, &tensorboard)?;

        expect(&node, "/lab/lab", "JupyterLab")?;
        expect(&node, "/lab/api/kernelspecs", "python3")?;
        expect(&node, "/board/data/environment", "/data")?;
        run(&mut shell(&node, "lab", "echo hello > /data/note"))?;
        expect(&node, "/files/note", "hello")?;
        assert_eq!(fs::read_to_string(node.volume_dir("default", "data")?.join("note"))?, "hello\n");

        let by_name = "import urllib.request as r; print(r.urlopen('http://files/files/note').read().decode(), end='')";
        assert_eq!(run(&mut shell(&node, "lab", &format!("python -c \"{by_name}\"")))?, "hello\n");
        let api_server = "import ssl, socket; \
            ssl.create_default_context(cafile='/var/run/secrets/kubernetes.io/serviceaccount/ca.crt') \
            .wrap_socket(socket.create_connection(('kubernetes.default.svc', 443)), server_hostname='10.96.0.1')";
        run(&mut shell(&node, "lab", &format!("python -c \"{api_server}\""))).map(drop)
    })
}

/// A pod with the claim at `/data`, behind a Service and a route for `/<name>`.
fn serve(node: &Node, name: &str, image: &str, port: u16, args: &[&str]) -> Result<()> {
    let api = node.cluster().api(ADMIN);
    let metadata = json!({"namespace": "default", "name": name, "labels": {"app": name}});
    let prefix = format!("/{name}");
    let container = json!({
        "name": name,
        "image": image,
        "args": args,
        "env": [{"name": "NB_PREFIX", "value": prefix}, {"name": "FB_BASEURL", "value": prefix}],
        "volumeMounts": [{"name": "data", "mountPath": "/data"}],
    });
    let volume = json!({"name": "data", "persistentVolumeClaim": {"claimName": "data"}});
    let pod = json!({"containers": [container], "volumes": [volume], "securityContext": {"runAsNonRoot": true}});
    api.create(&json!({"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": pod}))?;
    let service = json!({"selector": {"app": name}, "ports": [{"port": 80, "targetPort": port}]});
    api.create(&json!({"apiVersion": "v1", "kind": "Service", "metadata": metadata, "spec": service}))?;
    api.create(&json!({
        "apiVersion": "gateway.networking.k8s.io/v1",
        "kind": "HTTPRoute",
        "metadata": metadata,
        "spec": {
            "parentRefs": [{"namespace": GATEWAY_NAMESPACE, "name": GATEWAY_NAME}],
            "rules": [{"matches": [{"path": {"value": prefix}}], "backendRefs": [{"name": name, "port": 80}]}],
        },
    }))
    .map(drop)
}

fn expect(node: &Node, path: &str, text: &str) -> Result<()> {
    wait_for(&format!("{text:?} at {path}"), TIMEOUT, || {
        let body = http::get(&format!("{}{path}", node.gateway_url()))?;
        ensure!(body.contains(text), "it answers {body}");
        Ok(())
    })
}

fn shell(node: &Node, pod: &str, script: &str) -> Command {
    let mut kubectl = node.cluster().kubectl();
    kubectl.args(["exec", pod, "--", "sh", "-c", script]);
    kubectl
}
