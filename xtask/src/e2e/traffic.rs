//! A steady stream of applies, each of which the API server must put to the webhooks.

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, ensure};
use serde_json::{Value, json};

use super::stage::{NAMESPACE, Stage, TIMEOUT};
use super::workloads::STOPPED;
use crate::image;
use crate::testbed::Api;

const SERVE: &str = "trap exit TERM; httpd -f -p 8080 & wait $!";

/// More than one, so that the API server keeps opening connections and holds some idle.
const CLIENTS: usize = 3;
const PAUSE: Duration = Duration::from_millis(100);

/// A Notebook that is stopped, and so costs no pod.
pub fn stopped_notebook(name: &str, revision: usize) -> Value {
    let env = json!([{"name": "REVISION", "value": revision.to_string()}]);
    let server = json!({"name": name, "image": image::FILE_SERVER, "args": ["sh", "-c", SERVE], "env": env, "ports": [{"containerPort": 8080}]});
    json!({
        "apiVersion": "kubeflow.org/v1",
        "kind": "Notebook",
        "metadata": {"namespace": NAMESPACE, "name": name, "annotations": {STOPPED: "always"}},
        "spec": {"template": {"spec": {"containers": [server]}}},
    })
}

/// Runs `disturb` under the stream, and fails if any call did.
pub fn without_a_failed_call(stage: &Stage, disturb: impl FnOnce() -> Result<()>) -> Result<()> {
    let (api, is_over) = (&stage.api, &AtomicBool::new(false));
    let mut outcomes = Vec::new();
    thread::scope(|scope| {
        let clients: Vec<_> =
            (0..CLIENTS).map(|client| scope.spawn(move || apply_until(api, client, is_over))).collect();
        let disturbed = disturb();
        is_over.store(true, Ordering::Relaxed);
        for client in clients {
            outcomes.extend(client.join().map_err(|_| anyhow!("a client panicked"))?);
        }
        disturbed
    })?;
    let failures: Vec<_> = outcomes.iter().filter_map(|outcome| outcome.as_ref().err()).collect();
    println!("    {} of {} applies failed", failures.len(), outcomes.len());
    ensure!(!outcomes.is_empty(), "no apply was made");
    failures.first().map_or(Ok(()), |first| Err(anyhow!("the first failure: {first:#}")))
}

fn apply_until(api: &Api, client: usize, is_over: &AtomicBool) -> Vec<Result<()>> {
    let (started, mut outcomes) = (Instant::now(), Vec::new());
    while !is_over.load(Ordering::Relaxed) && started.elapsed() < 3 * TIMEOUT {
        outcomes.push(api.apply(&stopped_notebook(&format!("edited-{client}"), outcomes.len())).map(drop));
        outcomes.push(is_refused(api));
        thread::sleep(PAUSE);
    }
    outcomes
}

/// Only berth refuses this, and only after its mutating webhook has answered too.
fn is_refused(api: &Api) -> Result<()> {
    let metadata = json!({"namespace": NAMESPACE, "name": "refused"});
    let viewer =
        json!({"apiVersion": "kubeflow.org/v1alpha1", "kind": "PVCViewer", "metadata": metadata, "spec": {"pvc": ""}});
    let response = api.try_create(&viewer)?;
    ensure!(response.code == 422 && response.to_string().contains("denied the request"), "{response}");
    Ok(())
}
