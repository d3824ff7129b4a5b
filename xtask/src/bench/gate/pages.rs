//! The home page and its search, for three users who may use every workspace: by one ClusterRoleBinding, by a ClusterRole
//! that is bound in each namespace, and by a Role in each namespace. The figures for CPU are those of the dearest user.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::servers::{DOMAIN, Server};
use super::visitor::Visitor;
use crate::bench::clusters::{Crds, Crowd};
use crate::bench::kind::Kind;
use crate::bench::objects;
use crate::bench::pool::create_all;
use crate::bench::requests::milliseconds_since;
use crate::bench::results::{Measure, Outcome};
use crate::bench::scenario::Scenario;
use crate::bench::stage::{START_TIMEOUT, Setup};
use crate::bench::usage::Usage;
use crate::http::local_agent;
use crate::stand_in::provider::Provider;
use crate::testbed::{ADMIN, Api, wait_for};

const RBAC: &str = "rbac.authorization.k8s.io";
const CONNECT: &str = "berth-notebooks-connect";
const USERS: [&str; 3] = ["cluster@example.com", "bindings@example.com", "roles@example.com"];
const REPEATS: u32 = 40;

pub fn run(setup: &Setup) -> Result<Outcome> {
    let count = setup.scale.count(Scenario::Pages);
    let (cluster, _) = setup.clusters.start(Crowd::None, Crds::Berth)?;
    store(&cluster.api(ADMIN), count)?;
    let provider = Provider::start()?;
    let server = Server::gate(&setup.berth, &cluster, &provider)?;
    let agent = local_agent(&[], Duration::from_secs(60));
    let home = format!("https://{DOMAIN}/");
    let search = format!("{home}?q=student+0");

    let mut outcome = Outcome::default();
    for (user, first_page) in
        USERS.into_iter().zip([None, Some(Measure::FirstPageMs), Some(Measure::FirstPageByRolesMs)])
    {
        let mut visitor = Visitor::new(&agent, &server.address);
        wait_for("a login", START_TIMEOUT, || visitor.log_in(&provider, user, &home))?;
        let started = Instant::now();
        let page = visitor.fetch(&home)?.into_body();
        outcome.measures.extend(first_page.map(|measure| (measure, milliseconds_since(started))));
        let is_whole = page.contains(&format!(" of {count}<")) || page.matches("<li ").count() == count;
        ensure!(is_whole, "the home page of {user} does not have all {count} workspaces");

        for (measure, url) in [(Measure::HomeCpuMs, &home), (Measure::SearchCpuMs, &search)] {
            let each = cpu_milliseconds(&server, &visitor, url)?;
            let worst = outcome.measures.entry(measure).or_default();
            *worst = worst.max(each);
        }
    }
    outcome.measures.insert(Measure::PeakMib, Usage::of([server.process.pid()])?.peak_mib);
    Ok(outcome)
}

/// Returns how much of the gate's CPU a page takes, once it has been seen before.
pub fn cpu_milliseconds(gate: &Server, visitor: &Visitor, url: &str) -> Result<f64> {
    visitor.fetch(url)?;
    let before = Usage::of([gate.process.pid()])?.cpu_seconds;
    for _ in 0..REPEATS {
        ensure!(visitor.fetch(url)?.status() == 200, "{url} was refused");
    }
    Ok((Usage::of([gate.process.pid()])?.cpu_seconds - before) * 1000.0 / f64::from(REPEATS))
}

fn store(api: &Api, count: usize) -> Result<()> {
    let names: Vec<_> = (0..count.div_ceil(10)).map(|index| format!("student-{index:04}")).collect();
    let namespace = |name| json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}});
    create_all(api, &names.iter().map(namespace).collect::<Vec<_>>())?;

    let mut all = objects::workloads(Kind::Notebook, count, 1);
    for (notebook, namespace) in all.iter_mut().zip(names.iter().cycle()) {
        notebook["metadata"]["namespace"] = json!(namespace);
    }
    all.push(binding("ClusterRoleBinding", None, ("ClusterRole", CONNECT), USERS[0]));
    for namespace in &names {
        let rules = json!([{"apiGroups": ["kubeflow.org"], "resources": ["notebooks/connect"], "verbs": ["create"]}]);
        let metadata = json!({"name": "own", "namespace": namespace});
        all.push(json!({"apiVersion": format!("{RBAC}/v1"), "kind": "Role", "metadata": metadata, "rules": rules}));
        all.push(binding("RoleBinding", Some(namespace), ("ClusterRole", CONNECT), USERS[1]));
        all.push(binding("RoleBinding", Some(namespace), ("Role", "own"), USERS[2]));
    }
    create_all(api, &all).map(drop)
}

fn binding(kind: &str, namespace: Option<&str>, (role_kind, role): (&str, &str), user: &str) -> Value {
    json!({
        "apiVersion": format!("{RBAC}/v1"),
        "kind": kind,
        "metadata": {"name": user, "namespace": namespace},
        "roleRef": {"apiGroup": RBAC, "kind": role_kind, "name": role},
        "subjects": [{"apiGroup": RBAC, "kind": "User", "name": user}],
    })
}
