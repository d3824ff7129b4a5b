//! `berth logs` and `berth open` against running pods, as a user who has only the built-in `edit` role.

use std::process::Command;

use anyhow::{Result, ensure};
use serde_json::json;

use super::stage::{NAMESPACE, Stage, TIMEOUT, expect_page};
use super::workloads::{NOTEBOOK_PATH, PVCVIEWER_PATH};
use super::{jupyter, workloads};
use crate::image;
use crate::testbed::{Process, SPARE_USERS, berth_command, run, wait_for};

const USER: &str = SPARE_USERS[0];
const CRASHES_ONCE: &str = "test -e /tmp/ran || { touch /tmp/ran; echo first run; exit 3; }
trap exit TERM; echo second run; sleep 3600 & wait $!";

pub fn logs_and_open(stage: &Stage) -> Result<()> {
    let grant = ["create", "rolebinding", USER, "--clusterrole=edit", "--user", USER, "--namespace", NAMESPACE];
    run(stage.node.cluster().kubectl().args(grant))?;
    let mounts = [json!({"name": "tmp", "mountPath": "/tmp"})];
    let server = json!({"name": "server", "image": image::STANDALONE, "command": ["sh", "-c", CRASHES_ONCE], "volumeMounts": mounts});
    let notebook = json!({
        "apiVersion": "kubeflow.org/v1", "kind": "Notebook", "metadata": {"name": "crash", "namespace": NAMESPACE},
        "spec": {"template": {"spec": {"containers": [server], "volumes": [{"name": "tmp", "emptyDir": {}}]}}},
    });
    wait_for("the edit role to allow a Notebook", TIMEOUT, || {
        stage.node.cluster().api(USER).create(&notebook).map(drop)
    })?;
    opens(stage)?;
    shows_logs(stage)?;
    stage.api.delete("kubeflow.org/v1", "Notebook", NAMESPACE, "crash").map(drop)
}

fn opens(stage: &Stage) -> Result<()> {
    let url = run(&mut berth(stage, "open notebook/intro"))?;
    ensure!(url == format!("{NOTEBOOK_PATH}/\n"), "the Notebook's URL is {url:?}");

    let (_viewer, url) = forward(stage, "open vi/training")?;
    expect_page(&url, "<title>TensorBoard</title>")?;
    let (_files, url) = forward(stage, "open pvcviewer/home --forward")?;
    ensure!(url.ends_with(&format!("{PVCVIEWER_PATH}/")), "the PVCViewer is at {url}");
    expect_page(&format!("{url}note.txt"), workloads::NOTE)?;

    // A kernel needs a websocket through the forward, which is one itself.
    let (_notebook, url) = forward(stage, "open notebook/intro --forward")?;
    let host = url.split('/').nth(2).unwrap_or_default();
    let printed = jupyter::execute(host, NOTEBOOK_PATH, "print(6 * 7)")?;
    ensure!(printed == "42\n", "the cell printed {printed:?}");
    Ok(())
}

fn shows_logs(stage: &Stage) -> Result<()> {
    wait_for("the second run's log", TIMEOUT, || {
        run(&mut berth(stage, "logs notebook/crash")).map(|log| log == "second run\n")
    })?;
    let previous = run(&mut berth(stage, "logs notebook/crash --previous"))?;
    ensure!(previous == "first run\n", "the previous run's log is {previous:?}");

    let follower = start(stage, "logs notebook/intro --follow --tail=1")?;
    wait_for("the end of the log", TIMEOUT, || !follower.log().is_empty())?;
    let _ = crate::http::get(&format!("{}{NOTEBOOK_PATH}/api/no-such-page", stage.node.gateway_url()));
    wait_for("a new line of the log", TIMEOUT, || follower.log().contains("no-such-page"))
}

fn berth(stage: &Stage, line: &str) -> Command {
    let mut command = berth_command(&stage.release.program);
    command.args(line.split(' ')).args(["-n", NAMESPACE, "--kubeconfig"]).arg(stage.node.cluster().kubeconfig(USER));
    command
}

fn start(stage: &Stage, line: &str) -> Result<Process> {
    let log = format!("{}.log", line.replace([' ', '/'], "-"));
    Process::spawn(&mut berth(stage, line), &stage.node.cluster().dir().join(log))
}

/// Returns the command, which forwards until it is dropped, and the URL that it printed.
fn forward(stage: &Stage, line: &str) -> Result<(Process, String)> {
    let process = start(stage, line)?;
    let url = wait_for("a local URL", TIMEOUT, || {
        let log = process.log();
        ensure!(log.starts_with("http://127.0.0.1:") && log.contains('\n'), "`berth {line}` says {log:?}");
        Ok(log.lines().next().map(str::to_owned))
    })?;
    Ok((process, url))
}
