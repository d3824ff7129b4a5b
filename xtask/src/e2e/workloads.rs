//! What users do: real JupyterLab, a file server, TensorBoard and an Instance.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::jupyter;
use super::stage::{NAMESPACE, Stage, TIMEOUT, expect_page};
use crate::testbed::{run, wait_for};
use crate::yaml;

pub const NOTEBOOK_PATH: &str = "/notebook/demo/intro";
pub const PVCVIEWER_PATH: &str = "/pvcviewers/demo/home";
pub(super) const STOPPED: &str = "kubeflow-resource-stopped";
pub(super) const NOTE: &str = "written by a cell";

pub(super) fn objects() -> Result<Vec<Value>> {
    yaml::documents(include_str!("workloads.yaml"))
}

pub fn install_and_apply(stage: &Stage) -> Result<()> {
    let objects = objects()?;
    stage.install(&[])?;
    // No retry, and no kubectl, whose start would give a late webhook time to catch up.
    objects.iter().try_for_each(|object| stage.api.create(object).map(drop))?;
    let viewer = stage.api.get("kubeflow.org/v1alpha1", "PVCViewer", NAMESPACE, "home")?.unwrap_or_default();
    ensure!(viewer["spec"]["podSpec"].is_object(), "admission gave the PVCViewer no podSpec");
    Ok(())
}

pub fn notebook_executes_a_cell(stage: &Stage) -> Result<()> {
    let printed = execute(stage, &format!("open('note.txt', 'w').write({NOTE:?}); print(6 * 7)"))?;
    ensure!(printed == "42\n", "the cell printed {printed:?}");
    Ok(())
}

pub fn pvcviewer_serves_the_file(stage: &Stage) -> Result<()> {
    await_ready(stage, "pvcviewer/home")?;
    stage.expect_page(&format!("{PVCVIEWER_PATH}/note.txt"), NOTE)
}

/// At its Service, as the Pipelines UI reaches it.
pub fn viewer_serves_tensorboard(stage: &Stage) -> Result<()> {
    await_ready(stage, "viewer/training")?;
    let service = stage.api.get("v1", "Service", NAMESPACE, "training-service")?.unwrap_or_default();
    let address = service["spec"]["clusterIP"].as_str().context("the Viewer has no Service")?;
    expect_page(&format!("http://{address}/tensorboard/training/"), "<title>TensorBoard</title>")?;
    expect_page(&format!("http://{address}/tensorboard/training/data/environment"), "/tmp/logs")
}

pub fn instance_answers(stage: &Stage) -> Result<()> {
    stage.expect_page(&instance_path(stage)?, "a Standalone environment")
}

/// The path in the Instance's URL, once it is `Ready`. The node's gateway has no TLS.
pub fn instance_path(stage: &Stage) -> Result<String> {
    await_ready(stage, "instance/lab")?;
    let instance = stage.api.get("crownlabs.polito.it/v1alpha2", "Instance", NAMESPACE, "lab")?.unwrap_or_default();
    let status = &instance["status"];
    ensure!(status["phase"] == "Ready", "its status is {status}");
    let path = status["url"].as_str().and_then(|url| url.strip_prefix("https://localhost"));
    Ok(path.with_context(|| format!("its URL is {}", status["url"]))?.to_owned())
}

pub fn file_survives_stop_and_start(stage: &Stage) -> Result<()> {
    annotate(stage, "intro", STOPPED, "now".into())?;
    await_no_pod(stage, "intro")?;
    annotate(stage, "intro", STOPPED, Value::Null)?;
    let printed = execute(stage, "print(open('note.txt').read(), end='')")?;
    ensure!(printed == NOTE, "the file holds {printed:?}");
    let settled = containers(stage)?;
    ensure!(settled.len() == 4, "expected one container for each workload, but there are {settled:#?}");
    stage.settled.get_or_init(|| settled);
    Ok(())
}

pub fn pods_are_undisturbed(stage: &Stage) -> Result<()> {
    let (before, now) = (stage.settled.get().context("the workloads never ran")?, containers(stage)?);
    ensure!(*before == now, "the containers were {before:#?} and are {now:#?}");
    stage.expect_page(&format!("{NOTEBOOK_PATH}/api/kernels"), "python3")?;
    stage.expect_page(&format!("{PVCVIEWER_PATH}/note.txt"), NOTE)
}

/// berth finds the server through cluster DNS, and reads its real kernel's last activity.
pub fn await_jupyterlab(stage: &Stage) -> Result<()> {
    await_ready(stage, "notebook/intro")?;
    stage.expect_page(&format!("{NOTEBOOK_PATH}/lab"), "JupyterLab")
}

fn execute(stage: &Stage, code: &str) -> Result<String> {
    await_jupyterlab(stage)?;
    jupyter::execute(stage.node.gateway_url().trim_start_matches("http://"), NOTEBOOK_PATH, code)
}

fn await_ready(stage: &Stage, object: &str) -> Result<()> {
    let timeout = format!("--timeout={}s", TIMEOUT.as_secs());
    let wait = ["wait", "--for=condition=Ready", &timeout, "--namespace", NAMESPACE, object];
    run(stage.node.cluster().kubectl().args(wait)).map(drop)
}

fn await_no_pod(stage: &Stage, notebook: &str) -> Result<()> {
    let pod = format!("{notebook}-0");
    wait_for(&format!("{pod} to go"), TIMEOUT, || stage.api.get("v1", "Pod", NAMESPACE, &pod).map(|pod| pod.is_none()))
}

pub(super) fn annotate(stage: &Stage, notebook: &str, key: &str, value: Value) -> Result<()> {
    let patch = json!({"metadata": {"annotations": {key: value}}});
    stage.api.merge_patch("kubeflow.org/v1", "Notebook", NAMESPACE, notebook, &patch).map(drop)
}

/// A line for each container, which changes if it restarts or its pod is deleted.
fn containers(stage: &Stage) -> Result<BTreeSet<String>> {
    let pods = stage.api.list("v1", "Pod", NAMESPACE)?;
    let lines = pods.iter().flat_map(|pod| {
        let (name, deleted) = (&pod["metadata"]["name"], &pod["metadata"]["deletionTimestamp"]);
        let statuses = pod["status"]["containerStatuses"].as_array().into_iter().flatten();
        statuses.map(move |status| format!("{name} {} {} deleted: {deleted}", status["containerID"], status["state"]))
    });
    Ok(lines.collect())
}
