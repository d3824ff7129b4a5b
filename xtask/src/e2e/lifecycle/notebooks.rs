//! What people do in Notebooks, or leave undone. Each one that must run on is stopped afterwards, when its reason to run
//! has ended, which shows that this reason is what kept it.

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::NAMESPACE;
use super::user::User;
use super::workspace::{Cpu, Workspace};
use crate::browser::{Browser, CONTROL};
use crate::e2e::jupyter;
use crate::e2e::stage::{TIMEOUT, expect_page};
use crate::testbed::wait_for;
use crate::{http, image};

const EDITOR: &str = ".jp-FileEditor .cm-content";

pub fn edited(user: &User) -> Result<()> {
    user.api.create(&json!({
        "apiVersion": "v1",
        "kind": "PersistentVolumeClaim",
        "metadata": {"namespace": NAMESPACE, "name": "home"},
        "spec": {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}},
    }))?;
    let mounts = json!([{"name": "home", "mountPath": "/home/jovyan"}]);
    let mut object = notebook("edited", json!({"image": image::JUPYTERLAB, "volumeMounts": mounts}));
    let pod = &mut object["spec"]["template"]["spec"];
    pod["volumes"] = json!([{"name": "home", "persistentVolumeClaim": {"claimName": "home"}}]);
    pod["initContainers"] = json!([{
        "name": "file",
        "image": image::FILE_SERVER,
        "command": ["touch", "/home/jovyan/notes.txt"],
        "volumeMounts": mounts,
    }]);
    let workspace = start_jupyter(user, "edited", &object)?;
    let url = url(user, "edited");

    let browser = Browser::start()?;
    browser.open(&format!("{url}/lab/tree/notes.txt"))?;
    let mut typed = String::new();
    let mut edit_and_save = || {
        typed += "more ";
        browser.type_in(EDITOR, &format!("more {CONTROL}s"))
    };
    edit_and_save()?;
    workspace.runs_on(Cpu::Quiet, edit_and_save)?;
    let is_saved = || {
        let file = ask(&url, "contents/notes.txt")?;
        ensure!(file["content"] == typed, "the file holds {} and not {typed:?}", file["content"]);
        Ok(())
    };
    wait_for("the last save", TIMEOUT, is_saved)?;
    let kernels = ask(&url, "kernels")?;
    ensure!(kernels == json!([]), "it has the kernels {kernels}");
    drop(browser);
    workspace.is_stopped_as_idle()?;

    workspace.annotate("berth.dev/idle-time", Value::Null)?;
    user.berth("start notebook/edited --wait")?;
    workspace.ensure_ready()?;
    wait_for("the file after the start", TIMEOUT, is_saved)
}

pub fn silent_job(user: &User) -> Result<()> {
    // The limit leaves the machine to the other cases.
    let resources = json!({"requests": {"cpu": "100m"}, "limits": {"cpu": "400m"}});
    let object = notebook("job", json!({"image": image::JUPYTERLAB, "resources": resources}));
    let workspace = start_jupyter(user, "job", &object)?;
    let (host, path) = (user.host(), path("job"));
    let terminal = jupyter::open_terminal(&host, &path)?;
    // The shell computes each answer, so the echo of what is typed is not mistaken for it.
    let job = "echo job $((6 * 7)); python -c 'while True: pass' > job.log 2>&1\r";
    jupyter::type_in_terminal(&host, &path, &terminal, job, "job 42")?;
    let terminals = ask(&url(user, "job"), "terminals")?;
    workspace.runs_on(Cpu::Busy, || Ok(()))?;
    let later = ask(&url(user, "job"), "terminals")?;
    ensure!(later == terminals, "the job was not silent: its terminal went from {terminals} to {later}");
    jupyter::type_in_terminal(&host, &path, &terminal, "\u{3}", "^C")?;
    workspace.is_stopped_as_idle()
}

pub fn kept(user: &User) -> Result<()> {
    let workspace = Workspace::start(user, &notebook("kept", json!({"image": image::JUPYTERLAB})))?;
    user.berth("keep notebook/kept --for 12h")?;
    workspace.runs_on(Cpu::Quiet, || Ok(()))?;
    user.berth("keep notebook/kept --for 15s")?;
    workspace.is_stopped_as_idle()
}

pub fn with_token(user: &User) -> Result<()> {
    let metadata = json!({"namespace": NAMESPACE, "name": "jupyter"});
    let data = json!({"token": "known-only-to-the-secret"});
    user.api.create(&json!({"apiVersion": "v1", "kind": "Secret", "metadata": metadata, "stringData": data}))?;
    let env = json!([{"name": "JUPYTER_TOKEN", "valueFrom": {"secretKeyRef": {"name": "jupyter", "key": "token"}}}]);
    let workspace = start_jupyter(user, "token", &notebook("token", json!({"image": image::JUPYTERLAB, "env": env})))?;
    let status = http::local_agent(&[], TIMEOUT).get(format!("{}/api/status", url(user, "token"))).call()?.status();
    ensure!(status == 403, "without the token it answers {status}");
    workspace.shorten_idle_time()?;
    workspace.is_stopped_as_idle()
}

pub fn closed_code_server(user: &User) -> Result<()> {
    user.node.load(&image::code_server()?.cached()?)?;
    let mut object = notebook("code", json!({"image": image::CODE_SERVER}));
    object["metadata"]["annotations"] = json!({"notebooks.kubeflow.org/http-rewrite-uri": "/"});
    let workspace = Workspace::start(user, &object)?;
    let url = url(user, "code");
    expect_page(&format!("{url}/healthz"), "lastHeartbeat")?;

    let browser = Browser::start()?;
    browser.open(&format!("{url}/"))?;
    // The explorer gets the folder's contents over the websocket.
    wait_for("the explorer to list the home folder", TIMEOUT, || {
        browser.text(".explorer-folders-view").map(|listing| listing.contains(".config"))
    })?;
    drop(browser);
    workspace.shorten_idle_time()?;
    workspace.is_stopped_as_idle()
}

pub fn busy_kernel(user: &User) -> Result<()> {
    let workspace = start_jupyter(user, "busy", &notebook("busy", json!({"image": image::JUPYTERLAB})))?;
    let _cell = jupyter::start_cell(&user.host(), &path("busy"), "import time; time.sleep(3600)")?;
    wait_for("the kernel to be busy", TIMEOUT, || {
        ask(&url(user, "busy"), "kernels").map(|kernels| kernels[0]["execution_state"] == "busy")
    })?;
    workspace.runs_on(Cpu::Quiet, || Ok(()))?;
    // It has run for longer than this, and must still get its warning.
    workspace.annotate("berth.dev/max-run-time", "30s".into())?;
    workspace.is_stopped("max-run-time", "MaxRunTime")
}

fn notebook(name: &str, mut container: Value) -> Value {
    container["name"] = name.into();
    json!({
        "apiVersion": "kubeflow.org/v1",
        "kind": "Notebook",
        "metadata": {"namespace": NAMESPACE, "name": name},
        "spec": {"template": {"spec": {"containers": [container]}}},
    })
}

/// Also waits for the gateway to reach it, at a path that is not activity and needs no token.
fn start_jupyter(user: &User, name: &str, object: &Value) -> Result<Workspace> {
    let workspace = Workspace::start(user, object)?;
    expect_page(&format!("{}/api", url(user, name)), "version")?;
    Ok(workspace)
}

fn path(name: &str) -> String {
    format!("/notebook/{NAMESPACE}/{name}")
}

fn url(user: &User, name: &str) -> String {
    format!("{}{}", user.node.gateway_url(), path(name))
}

/// Asks Jupyter's API in a way that is not activity.
fn ask(url: &str, what: &str) -> Result<Value> {
    Ok(serde_json::from_str(&http::get(&format!("{url}/api/{what}?no_track_activity=1"))?)?)
}
