//! The running Notebooks that both proxies lead to, each with a stand-in for its server at an address of its own.

use std::net::{Ipv4Addr, SocketAddr};

use anyhow::Result;
use serde_json::{Value, json};

use super::servers::DOMAIN;
use crate::bench::kind::Kind;
use crate::bench::objects::{self, key};
use crate::bench::pool::{self, create_all};
use crate::stand_in::pod;
use crate::testbed::{Api, free_port};

const RBAC: &str = "rbac.authorization.k8s.io";
const FIRST_ADDRESS: Ipv4Addr = Ipv4Addr::new(127, 2, 0, 1);

pub struct Population {
    /// How many namespaces there are. Each has one user.
    pub users: usize,
    notebooks: Vec<(Value, SocketAddr)>,
    _servers: pod::Servers,
}

pub fn user(index: usize) -> String {
    format!("user-{index:03}@example.com")
}

fn path(notebook: &Value) -> String {
    let (namespace, name) = key(notebook);
    format!("/notebook/{namespace}/{name}")
}

impl Population {
    pub fn start(count: usize, users: usize) -> Result<Self> {
        let port = free_port()?;
        let addresses = (FIRST_ADDRESS.to_bits()..).map(|bits| SocketAddr::from((Ipv4Addr::from_bits(bits), port)));
        let mut notebooks: Vec<_> =
            objects::workloads(Kind::Notebook, count, users).into_iter().zip(addresses).collect();
        for (notebook, _) in &mut notebooks {
            notebook["spec"]["template"]["spec"]["containers"][0]["ports"] = json!([{"containerPort": port}]);
        }
        let servers = pod::serve(notebooks.iter().map(|(_, address)| *address))?;
        Ok(Self { users, notebooks, _servers: servers })
    }

    /// Returns the URL of each Notebook's list of kernels.
    pub fn urls(&self) -> Vec<String> {
        let url = |notebook| format!("https://{}.{DOMAIN}{}/api/kernels", key(notebook).0, path(notebook));
        self.notebooks.iter().map(|(notebook, _)| url(notebook)).collect()
    }

    /// Returns each Notebook's path, with the address of its server.
    pub fn routes(&self) -> impl Iterator<Item = (String, SocketAddr)> {
        self.notebooks.iter().map(|(notebook, address)| (path(notebook), *address))
    }

    /// Stores the Notebooks and their pods, and lets each user connect to those of one namespace.
    pub fn store(&self, api: &Api) -> Result<()> {
        let binding = |index| {
            json!({
                "apiVersion": format!("{RBAC}/v1"),
                "kind": "RoleBinding",
                "metadata": {"name": "connect", "namespace": objects::namespace(index)},
                "roleRef": {"apiGroup": RBAC, "kind": "ClusterRole", "name": "berth-notebooks-connect"},
                "subjects": [{"apiGroup": RBAC, "kind": "User", "name": user(index)}],
            })
        };
        create_all(api, &(0..self.users).map(binding).collect::<Vec<_>>())?;

        let store = |index: usize| {
            let (notebook, address) = &self.notebooks[index];
            let (namespace, name) = key(&api.create(notebook)?);
            api.create(&json!({
                "apiVersion": "v1",
                "kind": "Pod",
                "metadata": {"name": name, "namespace": namespace, "labels": {"notebook-name": name, "statefulset": name}},
                "spec": {"containers": [{"name": "server", "image": "server"}]},
            }))?;
            let ready = json!([{"type": "Ready", "status": "True"}]);
            let status = json!({"status": {"phase": "Running", "podIP": address.ip(), "conditions": ready}});
            api.merge_patch("v1", "Pod", &namespace, &format!("{name}/status"), &status).map(drop)
        };
        pool::map(self.notebooks.len(), pool::CLIENTS, store).map(drop)
    }
}
