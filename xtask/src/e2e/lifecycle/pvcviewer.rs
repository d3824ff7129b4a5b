//! `berth stop` and `berth start` on a PVCViewer whose claim only one pod can have at a time.

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::NAMESPACE;
use super::user::{self, User};
use super::workspace::Workspace;
use crate::e2e::stage::{TIMEOUT, expect_page};
use crate::image;
use crate::testbed::wait_for;

const NOTE: &str = "written while the viewer was stopped";

pub fn frees_its_claim(user: &User) -> Result<()> {
    let metadata = json!({"namespace": NAMESPACE, "name": "files"});
    let claim = json!({"accessModes": ["ReadWriteOncePod"], "resources": {"requests": {"storage": "1Gi"}}});
    user.api
        .create(&json!({"apiVersion": "v1", "kind": "PersistentVolumeClaim", "metadata": metadata, "spec": claim}))?;
    let viewer = json!({"apiVersion": "kubeflow.org/v1alpha1", "kind": "PVCViewer", "metadata": metadata, "spec": {"pvc": "files"}});
    let viewer = Workspace::start(user, &viewer)?;

    user.api.create(&writer())?;
    await_writer(user, "the viewer to hold the claim", |status| {
        status["conditions"][0]["message"].as_str().is_some_and(|message| message.contains("ReadWriteOncePod"))
    })?;
    user.berth("stop pvcviewer/files")?;
    await_writer(user, "another pod to get the claim", |status| status["phase"] == "Succeeded")?;
    let (ready, stopped_by) = (viewer.condition("Ready")?, viewer.stopped_by()?);
    ensure!(ready["status"] == "False", "while it is stopped, its condition is {ready}");
    ensure!(stopped_by.as_deref() == Some(user::NAME), "it was stopped by {stopped_by:?}");

    user.berth("start pvcviewer/files --wait")?;
    viewer.ensure_ready()?;
    expect_page(&format!("{}/pvcviewers/{NAMESPACE}/files/note.txt", user.node.gateway_url()), NOTE)
}

fn writer() -> Value {
    let container = json!({
        "name": "writer",
        "image": image::FILE_SERVER,
        "command": ["sh", "-c", format!("echo {NOTE} > /data/note.txt")],
        "volumeMounts": [{"name": "files", "mountPath": "/data"}],
    });
    let volume = json!({"name": "files", "persistentVolumeClaim": {"claimName": "files"}});
    json!({
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": {"namespace": NAMESPACE, "name": "writer"},
        "spec": {"restartPolicy": "Never", "containers": [container], "volumes": [volume]},
    })
}

fn await_writer(user: &User, what: &str, has_happened: impl Fn(&Value) -> bool) -> Result<()> {
    wait_for(what, TIMEOUT, || {
        let pod = user.api.get("v1", "Pod", NAMESPACE, "writer")?.unwrap_or_default();
        ensure!(has_happened(&pod["status"]), "the other pod's status is {}", pod["status"]);
        Ok(())
    })
}
