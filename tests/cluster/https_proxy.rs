//! berth reaches the API server through a proxy when kubectl would.

use std::io::{self, BufRead, BufReader, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::{Value, json};
use xtask::testbed::{ADMIN, BERTH, Berth, BerthOptions, ControlPlane, Scratch, berth_command, free_port, run};

use crate::harness::BINARY;
use crate::harness::replicas::SharedCluster;

/// Only the proxy can reach a server of this name.
const REMOTE: &str = "https://cluster.invalid:6443";

/// An HTTP proxy whose every tunnel leads to the API server.
struct Proxy {
    address: String,
    heads: Arc<Mutex<Vec<String>>>,
}

impl Proxy {
    fn start(cluster: &ControlPlane) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let proxy = Self { address: listener.local_addr().unwrap().to_string(), heads: Arc::default() };
        let (heads, port) = (proxy.heads.clone(), cluster.port());
        thread::spawn(move || {
            for client in listener.incoming().flatten() {
                let heads = heads.clone();
                thread::spawn(move || tunnel(client, port, &heads));
            }
        });
        proxy
    }

    /// Returns the head of each request since the last call.
    fn take_heads(&self) -> Vec<String> {
        std::mem::take(&mut self.heads.lock().unwrap())
    }
}

fn tunnel(mut client: TcpStream, port: u16, heads: &Mutex<Vec<String>>) -> io::Result<()> {
    let mut from_client = BufReader::new(client.try_clone()?);
    let head: Vec<_> = (&mut from_client).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    heads.lock().unwrap().push(head.join("\n"));
    let mut server = TcpStream::connect(("127.0.0.1", port))?;
    let mut to_server = server.try_clone()?;
    client.write_all(b"HTTP/1.1 200 OK\r\n\r\n")?;
    thread::spawn(move || {
        let _ = io::copy(&mut from_client, &mut to_server);
        to_server.shutdown(Shutdown::Both)
    });
    io::copy(&mut server, &mut client)?;
    client.shutdown(Shutdown::Both)
}

/// Writes a kubeconfig for `user` whose cluster has these further fields.
fn kubeconfig(cluster: &ControlPlane, user: &str, fields: &Value) -> PathBuf {
    let mut config: Value = serde_json::from_slice(&std::fs::read(cluster.kubeconfig(user)).unwrap()).unwrap();
    json_patch::merge(&mut config["clusters"][0]["cluster"], fields);
    let path = cluster.dir().join(format!("{user}-proxied.kubeconfig"));
    std::fs::write(&path, config.to_string()).unwrap();
    path
}

#[track_caller]
fn succeed(command: &[&str], kubeconfig: &Path, variables: &[(&str, &str)]) {
    run(berth_command(BINARY.as_ref()).args(command).env("KUBECONFIG", kubeconfig).envs(variables.iter().copied()))
        .unwrap();
}

#[test]
fn every_command_goes_through_the_proxy_with_its_credentials() {
    let turn = SharedCluster::take();
    let (cluster, proxy) = (&turn.world.cluster, Proxy::start(&turn.world.cluster));
    let remote = json!({"server": REMOTE, "tls-server-name": "localhost"});
    let url = format!("http://ada:p%40ss@{}", proxy.address);
    let options = BerthOptions {
        kubeconfig: kubeconfig(cluster, BERTH, &remote),
        env: vec![("HTTPS_PROXY".to_owned(), url.clone())],
        ..BerthOptions::new(cluster, BERTH, &[])
    };
    let _berth = Berth::start_with(BINARY, cluster, options).unwrap();

    let kubeconfig = kubeconfig(cluster, ADMIN, &remote);
    for command in [&["status"][..], &["plan", "--controllers=viewer"], &["ping", "--controllers=notebook"]] {
        succeed(command, &kubeconfig, &[("HTTPS_PROXY", &url)]);
        succeed(command, &kubeconfig, &[("https_proxy", &url), ("NO_PROXY", ",.example.org,10.0.0.0/8,")]);
    }
    for head in proxy.take_heads() {
        assert!(head.starts_with("CONNECT cluster.invalid:6443 ") && head.contains("Basic YWRhOnBAc3M="), "{head}");
    }
}

#[test]
fn a_cluster_on_loopback_is_reached_directly_unless_its_kubeconfig_names_a_proxy() {
    let turn = SharedCluster::take();
    let (cluster, proxy) = (&turn.world.cluster, Proxy::start(&turn.world.cluster));
    succeed(&["status"], &cluster.kubeconfig(ADMIN), &[("HTTPS_PROXY", &proxy.address)]);
    assert_eq!(proxy.take_heads(), [""; 0]);

    let named = kubeconfig(cluster, ADMIN, &json!({"proxy-url": format!("http://{}", proxy.address)}));
    succeed(&["status"], &named, &[("NO_PROXY", "*")]);
    assert!(!proxy.take_heads().is_empty());
}

#[test]
fn a_proxy_that_is_down_is_named_with_the_cause_and_without_its_password() {
    let (scratch, port) = (Scratch::new().unwrap(), free_port().unwrap());
    let cluster = json!({"server": REMOTE, "insecure-skip-tls-verify": true});
    let config = json!({
        "clusters": [{"name": "a", "cluster": cluster}],
        "contexts": [{"name": "a", "context": {"cluster": "a"}}],
        "current-context": "a",
    });
    let kubeconfig = scratch.write("config", config.to_string()).unwrap();
    for (scheme, cause) in [("http", "Connection refused"), ("socks5", "failed to create underlying connection")] {
        for arguments in [&["status"][..], &["logs", "notebook/lab"]] {
            let mut command = berth_command(BINARY.as_ref());
            command.args(arguments).env("KUBECONFIG", &kubeconfig);
            let output =
                command.env("HTTPS_PROXY", format!("{scheme}://ada:secret@127.0.0.1:{port}")).output().unwrap();
            let said = String::from_utf8_lossy(&output.stderr);
            assert!(said.contains(&format!("proxy 127.0.0.1:{port}")) && said.contains(cause), "{said}");
            assert!(!output.status.success() && !said.contains("secret"), "{said}");
        }
    }
}
