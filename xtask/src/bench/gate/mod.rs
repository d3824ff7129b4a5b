//! The check that a gateway makes for each request of a user who has logged in.

mod servers;
mod visitor;

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use self::servers::{DOMAIN, Server};
use self::visitor::Visitor;
use super::clusters::{Crds, Crowd};
use super::kind::Kind;
use super::objects::{self, key};
use super::pool::{self, create_all};
use super::requests;
use super::results::{Contestant, Outcome};
use super::scenario::Scenario;
use super::stage::{START_TIMEOUT, Setup};
use super::usage::Usage;
use crate::http::local_agent;
use crate::stand_in::provider::Provider;
use crate::testbed::{ADMIN, Api, wait_for};

/// Each namespace has one user, who asks for each of its Notebooks in turn. oauth2-proxy needs no cluster.
pub fn run(setup: &Setup, contestant: &Contestant) -> Result<Outcome> {
    let (provider, users) = (Provider::start()?, setup.scale.namespaces());
    let notebooks = objects::workloads(Kind::Notebook, setup.scale.count(Scenario::Notebooks), users);
    let cluster;
    let server = if *contestant == Contestant::Berth {
        (cluster, _) = setup.clusters.start(Crowd::None, Crds::Berth)?;
        let server = Server::gate(&setup.berth, &cluster, &provider)?;
        populate(&cluster.api(ADMIN), &notebooks, users)?;
        server
    } else {
        Server::oauth2_proxy(setup.oauth2_proxy.as_ref().context("there is no --oauth2-proxy")?, &provider)?
    };
    measure(&server, &provider, &notebooks, setup).with_context(|| server.process.log_tail())
}

fn measure(server: &Server, provider: &Provider, notebooks: &[Value], setup: &Setup) -> Result<Outcome> {
    let agent = local_agent(&[], Duration::from_secs(30));
    let urls: Vec<_> = notebooks.iter().map(kernels_url).collect();
    let mut visitors = Vec::new();
    for (index, url) in urls.iter().enumerate().take(setup.scale.namespaces()) {
        // The gate limits the rate of logins.
        visitors.push(wait_for("a login", START_TIMEOUT, || {
            let mut visitor = Visitor::new(&agent, server);
            visitor.log_in(provider, &user(index), url).map(|()| Some(visitor))
        })?);
    }
    let status = Visitor::new(&agent, server).check(&urls[0])?;
    ensure!(status == 401, "a request with no session got {status}");

    let check = |index: usize| {
        let index = index % urls.len();
        let started = Instant::now();
        let status = visitors[index % visitors.len()].check(&urls[index])?;
        ensure!(status == server.consent(), "a request for {} with a session got {status}", urls[index]);
        Ok(requests::milliseconds_since(started))
    };
    for index in 0..urls.len() {
        wait_for("a Notebook's user to be let in", START_TIMEOUT, || check(index).map(drop))?;
    }
    requests::measure(setup.scale.count(Scenario::Gate), check, || Usage::of([server.process.pid()]))
}

/// Stores the Notebooks as ready, and lets each user connect to those of one namespace.
fn populate(api: &Api, notebooks: &[Value], users: usize) -> Result<()> {
    const RBAC: &str = "rbac.authorization.k8s.io";
    let binding = |index| {
        json!({
            "apiVersion": format!("{RBAC}/v1"),
            "kind": "RoleBinding",
            "metadata": {"name": "connect", "namespace": objects::namespace(index)},
            "roleRef": {"apiGroup": RBAC, "kind": "ClusterRole", "name": "berth-notebooks-connect"},
            "subjects": [{"apiGroup": RBAC, "kind": "User", "name": user(index)}],
        })
    };
    create_all(api, &(0..users).map(binding).collect::<Vec<_>>())?;

    let (api_version, kind) = Kind::Notebook.api_type();
    let since = "2026-01-01T00:00:00Z";
    let ready = json!({"status": {
        "observedGeneration": 1,
        "readyReplicas": 1,
        "containerState": {"running": {"startedAt": since}},
        "conditions": [{"type": "Ready", "status": "True", "lastTransitionTime": since}],
    }});
    let store = |index: usize| {
        let (namespace, name) = key(&api.create(&notebooks[index])?);
        api.merge_patch(api_version, kind, &namespace, &format!("{name}/status"), &ready).map(drop)
    };
    pool::map(notebooks.len(), pool::CLIENTS, store).map(drop)
}

fn user(index: usize) -> String {
    format!("user-{index:03}@example.com")
}

fn kernels_url(notebook: &Value) -> String {
    let (namespace, name) = key(notebook);
    format!("https://{namespace}.{DOMAIN}/notebook/{namespace}/{name}/api/kernels")
}
