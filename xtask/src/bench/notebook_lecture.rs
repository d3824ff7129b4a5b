//! A lecture whose students have Notebooks behind the gate. All are started at once, and each user waits at the address
//! of theirs.
//!
//! Kubernetes' StatefulSet controller runs at its default rate, and takes most of the time. So the figures are only of
//! what berth adds after a pod has started.

use std::collections::HashMap;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::classroom::{Berths, Cluster};
use super::gate::servers::DOMAIN;
use super::gate::visitor::Visitor;
use super::kind::{Kind, STATEFUL_SET, Type};
use super::kubelet::Pace;
use super::objects::{self, STOPPED, key};
use super::pool::{self, create_all};
use super::results::{Measure, Outcome, quantile};
use super::scenario::Scenario;
use super::stage::{START_TIMEOUT, Setup};
use super::watch;
use crate::http::local_agent;
use crate::testbed::{ADMIN, Api, Controllers, wait_for};

const POD: Type = ("v1", "Pod");
/// When something first held for each Notebook, by the Notebook's name.
type Times = HashMap<String, Instant>;

pub fn run(setup: &Setup) -> Result<Outcome> {
    let count = setup.scale.count(Scenario::NotebookLecture);
    let cluster = Cluster::start(setup, count, Pace::Real)?;
    let berths = Berths::start(setup, &cluster)?;
    cluster.plane.start_controller_manager_at_default_rate(Controllers(&["statefulset-controller"]))?;
    let api = cluster.plane.api(ADMIN);
    let notebooks = store_stopped(setup, &api, count, cluster.port)?;

    let agent = local_agent(&[], setup.deadline * 5);
    let mut users = Vec::new();
    for notebook in &notebooks {
        let (namespace, name) = key(notebook);
        let url = format!("https://{namespace}.{DOMAIN}/notebook/{namespace}/{name}/");
        let mut visitor = Visitor::new(&agent, &berths.gate.address);
        wait_for("a login", START_TIMEOUT, || visitor.log_in(&berths.provider, &format!("{name}@example.com"), &url))?;
        users.push((visitor, url));
    }

    let pod_listens = note_times(&api, POD, |pod| pod["status"]["podIP"].is_string())?;
    let pod_is_ready = note_times(&api, POD, is_ready)?;
    let notebook_is_ready = note_times(&api, Kind::Notebook.api_type(), is_ready)?;
    let began = Instant::now();
    let entries = pool::map(count, count, |index| {
        let (namespace, name) = key(&notebooks[index]);
        let (api_version, kind) = Kind::Notebook.api_type();
        api.merge_patch(api_version, kind, &namespace, &name, &json!({"metadata": {"annotations": {STOPPED: null}}}))?;
        let (visitor, url) = &users[index];
        let mut visitor = visitor.clone();
        let page = visitor.open(url)?.1;
        visitor.await_server(url, page)?;
        Ok((name, Instant::now()))
    });
    cluster.ensure_kubelet_runs()?;
    let user_is_in: Times = entries?.into_iter().collect();

    let [pod_listens, pod_is_ready, notebook_is_ready] =
        [pod_listens, pod_is_ready, notebook_is_ready].map(|times| collect(&times, count, setup.deadline * 5));
    let starts = delays(&user_is_in.keys().map(|name| (name.clone(), began)).collect(), &user_is_in);
    let measures = [
        (Measure::MedianStartSeconds, quantile(&starts, 0.5)),
        (Measure::LastStartSeconds, quantile(&starts, 1.0)),
        (Measure::UntilInSeconds, quantile(&delays(&pod_listens?, &user_is_in), 0.5)),
        (Measure::UntilReadySeconds, quantile(&delays(&pod_is_ready?, &notebook_is_ready?), 0.5)),
    ];
    Ok(Outcome { measures: measures.into(), ..Outcome::default() })
}

/// Stores Notebooks that everybody may use, and waits until the StatefulSet controller has nothing left to do for them.
fn store_stopped(setup: &Setup, api: &Api, count: usize, port: u16) -> Result<Vec<Value>> {
    const RBAC: &str = "rbac.authorization.k8s.io";
    api.create(&json!({
        "apiVersion": format!("{RBAC}/v1"),
        "kind": "ClusterRoleBinding",
        "metadata": {"name": "everybody"},
        "roleRef": {"apiGroup": RBAC, "kind": "ClusterRole", "name": "berth-notebooks-connect"},
        "subjects": [{"apiGroup": RBAC, "kind": "Group", "name": "system:authenticated"}],
    }))?;
    let mut notebooks = objects::workloads(Kind::Notebook, count, setup.scale.namespaces());
    for notebook in &mut notebooks {
        notebook["metadata"]["annotations"][STOPPED] = json!("yes");
        notebook["spec"]["template"]["spec"]["containers"][0]["ports"] = json!([{"containerPort": port}]);
    }
    wait_for("a Notebook to be admitted", START_TIMEOUT, || api.create(&notebooks[0]).map(drop))?;
    create_all(api, &notebooks[1..])?;
    let seen = note_times(api, STATEFUL_SET, |set| set["status"]["observedGeneration"] == 1)?;
    collect(&seen, count, setup.deadline * 5)?;
    Ok(notebooks)
}

fn is_ready(object: &Value) -> bool {
    let mut conditions = object["status"]["conditions"].as_array().into_iter().flatten();
    conditions.any(|condition| condition["type"] == "Ready" && condition["status"] == "True")
}

/// Reports the Notebook's name and the time, whenever an object of this type changes and `holds` for it.
fn note_times(api: &Api, of: Type, holds: fn(&Value) -> bool) -> Result<Receiver<Result<(String, Instant)>>> {
    let (sender, times) = channel();
    watch::follow(api, of, watch::WHOLE, sender, move |event| {
        let (_, name) = key(&event["object"]);
        let notebook = if of == POD { name.strip_suffix("-0")? } else { &name };
        holds(&event["object"]).then(|| (notebook.to_owned(), Instant::now()))
    })?;
    Ok(times)
}

/// Waits until there is a time for each of `count` Notebooks.
fn collect(reports: &Receiver<Result<(String, Instant)>>, count: usize, timeout: Duration) -> Result<Times> {
    let mut times = Times::new();
    while times.len() < count {
        let report = reports.recv_timeout(timeout).with_context(|| format!("only {} of {count} came", times.len()))?;
        let (name, time) = report?;
        times.entry(name).or_insert(time);
    }

    Ok(times)
}

/// Returns the seconds from one time to the other for each Notebook, in ascending order. berth's watch can be ahead of
/// the benchmark's, and the delay then counts as zero.
fn delays(from: &Times, to: &Times) -> Vec<f64> {
    let mut seconds: Vec<_> = from.iter().map(|(name, time)| to[name].duration_since(*time).as_secs_f64()).collect();
    seconds.sort_by(f64::total_cmp);
    seconds
}
