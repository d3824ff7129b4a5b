//! Every metric that a release served still has its name and its labels.

use serde_json::json;
use xtask::testbed::free_port;

use super::installation::restart;
use super::upgrade::{Upgrade, create_namespace};
use crate::harness::eventually;

const SERIES: &[(&str, &[&str])] = &[
    ("berth_admission_duration_seconds_bucket", &["kind", "webhook", "le"]),
    ("berth_admission_findings_total", &["kind", "code"]),
    ("berth_admission_put_off_total", &["kind"]),
    ("berth_admission_total", &["kind", "webhook", "result"]),
    ("berth_api_requests_total", &["method", "code"]),
    ("berth_build_info", &["version"]),
    ("berth_cache_bytes", &["resource"]),
    ("berth_cache_objects", &["resource"]),
    ("berth_certificate_expiry_timestamp_seconds", &["certificate"]),
    ("berth_leader", &[]),
    ("berth_objects", &["kind", "reason"]),
    ("berth_reconcile_duration_seconds_bucket", &["kind", "le"]),
    ("berth_reconcile_total", &["kind", "result"]),
    ("berth_watch_failing", &["resource"]),
    ("berth_watch_refused", &["resource"]),
    ("berth_workspace_stops_total", &["kind", "cause"]),
    ("berth_workspaces", &["kind", "namespace", "state"]),
    ("last_notebook_culling_timestamp_seconds", &["namespace", "name"]),
    ("notebook_create_failed_total", &["namespace"]),
    ("notebook_create_total", &["namespace"]),
    ("notebook_culling_total", &["namespace", "name"]),
    ("notebook_running", &["namespace"]),
];

/// The operator serves these where the gate is on and a stop has been announced.
const SERIES_BEHIND_THE_GATE: &[(&str, &[&str])] =
    &[("berth_workspaces_stopping_soon", &["kind", "namespace", "cause"])];

/// A labelled metric has no series until something has happened, so one Notebook is denied, and another is created and
/// then stopped because its pod never starts.
fn exercise(upgrade: &mut Upgrade) {
    const NAMESPACE: &str = "measured";
    let nowhere = format!("--probe-url=http://127.0.0.1:{}", free_port().unwrap());
    restart(&mut upgrade.berth, &["--stop-idle=notebook", "--notebook-idle-time=1s", &nowhere]);
    create_namespace(&upgrade.cluster, NAMESPACE);
    let api = &upgrade.cluster.api;
    let notebook = |pod| {
        let metadata = json!({"name": "lab", "namespace": NAMESPACE});
        json!({"apiVersion": "kubeflow.org/v1", "kind": "Notebook", "metadata": metadata, "spec": {"template": {"spec": pod}}})
    };
    eventually("a denial", || api.try_create(&notebook(json!({}))).unwrap().to_string().contains("denied the request"));
    api.create(&notebook(json!({"containers": [{"name": "lab", "image": "jupyter:1"}]}))).unwrap();

    let set = eventually("the StatefulSet", || api.get("apps/v1", "StatefulSet", NAMESPACE, "lab"));
    let owner = json!({"apiVersion": "apps/v1", "kind": "StatefulSet", "name": "lab", "uid": set["metadata"]["uid"], "controller": true});
    let mut pod = json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "lab-0", "namespace": NAMESPACE, "ownerReferences": [owner]}});
    json_patch::merge(&mut pod, &set["spec"]["template"]);
    api.create(&pod).unwrap();
    eventually("the Notebook to be stopped", || {
        api.get("apps/v1", "StatefulSet", NAMESPACE, "lab").unwrap().is_some_and(|set| set["spec"]["replicas"] == 0)
    });
}

fn is_series(line: &str, name: &str, labels: &[&str]) -> bool {
    let has = |label: &&str| line.contains(&format!("{{{label}=")) || line.contains(&format!(",{label}="));
    line.split(['{', ' ']).next() == Some(name) && labels.iter().all(has)
}

#[test]
fn every_metric_keeps_its_name_and_labels() {
    let upgrade = &mut Upgrade::shared()[0];
    exercise(upgrade);
    assert_serves(upgrade, SERIES);
}

#[test]
fn every_metric_behind_the_gate_keeps_its_name_and_labels() {
    assert_serves(&Upgrade::behind_the_gate()[0], SERIES_BEHIND_THE_GATE);
}

#[track_caller]
fn assert_serves(upgrade: &Upgrade, series: &[(&str, &[&str])]) {
    let text = upgrade.berth.metrics().unwrap();
    let lost: Vec<_> =
        series.iter().filter(|(name, labels)| !text.lines().any(|line| is_series(line, name, labels))).collect();
    assert!(lost.is_empty(), "berth no longer serves {lost:?}");
}
