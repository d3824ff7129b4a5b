//! Notebooks that start well, slowly or never, side by side. None may be ready unless its Service answers, and each
//! must come to name what holds it up. They are watched from a thread, since some causes take a minute to be named.

use std::thread::{self, JoinHandle};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use serde_json::{Value, json};

use super::stage::{Stage, TIMEOUT};
use crate::testbed::{Api, wait_for};
use crate::{http, image};

const NAMESPACE: &str = "causes";
const NOTEBOOK: &str = "kubeflow.org/v1";
/// How far kube-proxy may be behind a pod's readiness on a busy machine. The slow server takes longer than this.
const PROXY_LAG: Duration = Duration::from_secs(15);

pub type Watcher = JoinHandle<Result<Vec<Case>>>;

/// One Notebook, with what its `Ready` condition must say and has said.
pub struct Case {
    name: &'static str,
    pod_spec: Value,
    /// Each must be a part of `Reason: message` at some time.
    expected: &'static [&'static str],
    seen: Vec<String>,
}

fn serving(before: &str, port: u16) -> Value {
    let script = format!("{before}; echo here > /tmp/index.html; exec httpd -f -p {port} -h /tmp");
    json!({"name": "lab", "image": image::FILE_SERVER, "command": ["/bin/sh", "-c", script]})
}

fn cases() -> Vec<Case> {
    let case = |name, pod_spec, expected| Case { name, pod_spec, expected, seen: Vec::new() };
    let alone = |container| json!({"containers": [container]});
    let with = |key: &str, value| {
        let mut container = serving("true", 8888);
        container[key] = value;
        alone(container)
    };
    let beside = |key: &str, value| {
        let mut spec = alone(serving("true", 8888));
        spec[key] = value;
        spec
    };
    let absent = json!({"httpGet": {"path": "/absent", "port": 8888}, "periodSeconds": 2});
    let sidecar = json!({"name": "proxy", "image": image::PAUSE, "readinessProbe": absent});
    let token = json!([{"name": "TOKEN", "valueFrom": {"secretKeyRef": {"name": "keys", "key": "token"}}}]);
    let mut unmounted = with("volumeMounts", json!([{"name": "files", "mountPath": "/files"}]));
    unmounted["volumes"] = json!([{"name": "files", "configMap": {"name": "absent"}}]);
    vec![
        case("normal", alone(serving("true", 8888)), &["ready"]),
        case(
            "slow",
            alone(serving("sleep 25", 8888)),
            &["waiting for container \"lab\" to listen on port 8888", "ready"],
        ),
        case(
            "wrong-port",
            alone(serving("true", 9999)),
            &["NotListening: container \"lab\" runs, but nothing answers on port 8888"],
        ),
        case(
            "crash",
            alone(serving("sleep 4; exit 3", 8888)),
            &["Crashing: container \"lab\" exited with code 3", "kubectl logs -n causes crash-0 -c lab --previous"],
        ),
        case(
            "sidecar",
            json!({"containers": [serving("true", 8888), sidecar]}),
            &["ProbeFailing: container \"proxy\" fails its readiness probe (HTTP probe failed with statuscode: 404)"],
        ),
        case(
            "secret-key",
            with("env", token),
            &["ContainerCannotStart: container \"lab\" cannot start: couldn't find key token in Secret causes/keys"],
        ),
        case(
            "liveness",
            with("livenessProbe", absent),
            &["ProbeFailing: container \"lab\" is being restarted: Liveness probe failed"],
        ),
        case("command", with("command", json!(["absent"])), &["ContainerCannotStart: ", "executable file not found"]),
        case(
            "image",
            with("image", "localhost/absent:1".into()),
            &["ImagePullFailed: image \"localhost/absent:1\" cannot be pulled: connection refused"],
        ),
        case("mount", unmounted, &["MountFailed: ", "configmap \"absent\" not found"]),
        case(
            "devices",
            beside("resourceClaims", json!([{"name": "gpu", "resourceClaimTemplateName": "absent"}])),
            &["ResourceClaimNotReady: ResourceClaimTemplate \"absent\" does not exist"],
        ),
    ]
}

pub fn start(stage: &Stage) -> Result<()> {
    let api = stage.api.clone();
    api.apply(&json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": NAMESPACE}}))?;
    api.create(&json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "keys", "namespace": NAMESPACE}}))?;
    let mut cases = cases();
    for case in &mut cases {
        case.pod_spec["terminationGracePeriodSeconds"] = 1.into();
        let (metadata, template) = (json!({"name": case.name, "namespace": NAMESPACE}), json!({"spec": case.pod_spec}));
        api.create(
            &json!({"apiVersion": NOTEBOOK, "kind": "Notebook", "metadata": metadata, "spec": {"template": template}}),
        )?;
    }
    stage.causes.set(Some(thread::spawn(move || watch(&api, cases))));
    Ok(())
}

pub fn are_named(stage: &Stage) -> Result<()> {
    let watcher = stage.causes.take().context("the Notebooks were not created")?;
    for case in watcher.join().map_err(|_| anyhow!("the watcher panicked"))?? {
        println!("    {}: {}", case.name, case.seen.last().map_or("", String::as_str));
        let is_healthy = |state: &String| state == "ready" || state.contains(": the pod is starting");
        ensure!(!case.expected.contains(&"ready") || case.seen.iter().all(is_healthy), "it said {:#?}", case.seen);
    }
    let silent = stage.api.get(NOTEBOOK, "Notebook", NAMESPACE, "wrong-port")?.unwrap_or_default();
    ensure!(condition(&silent, "IdleStop")["status"] == "Unknown", "the culler made this of it: {}", silent["status"]);
    stage.api.delete("v1", "Namespace", "", NAMESPACE).map(drop)
}

/// Follows the Notebooks until each has said all that is expected of it.
fn watch(api: &Api, mut cases: Vec<Case>) -> Result<Vec<Case>> {
    let mut broken = Ok(());
    let named = wait_for("each Notebook to name its state", TIMEOUT, || {
        for notebook in api.list(NOTEBOOK, "Notebook", NAMESPACE)? {
            let Some(case) = cases.iter_mut().find(|case| notebook["metadata"]["name"] == case.name) else { continue };
            let Some(state) = state(&notebook).filter(|state| case.seen.last() != Some(state)) else { continue };
            if state == "ready" && broken.is_ok() {
                broken = answers_while_ready(api, case.name);
            }
            case.seen.push(state);
        }
        for Case { name, expected, seen, .. } in cases.iter().filter(|_| broken.is_ok()) {
            let has_said = |part: &&str| {
                seen.iter().any(|state| if *part == "ready" { state == part } else { state.contains(part) })
            };
            ensure!(expected.iter().all(has_said), "{name} should say {expected:?}, and has said {seen:#?}");
        }
        Ok(())
    });
    broken.and(named).map(|()| cases)
}

fn answers_while_ready(api: &Api, name: &str) -> Result<()> {
    let service = api.get("v1", "Service", NAMESPACE, name)?.unwrap_or_default();
    let address = service["spec"]["clusterIP"].as_str().with_context(|| format!("{name} has no Service"))?;
    wait_for(&format!("{name}, which is ready, to answer at its Service"), PROXY_LAG, || {
        let notebook = api.get(NOTEBOOK, "Notebook", NAMESPACE, name)?.unwrap_or_default();
        // The server that its liveness probe kills is rightly ready for only a few seconds.
        if name == "liveness" && state(&notebook).is_some_and(|state| state != "ready") {
            return Ok(());
        }
        http::get(&format!("http://{address}/")).map(drop)
    })
}

/// Returns `ready`, or the reason and the message of the `Ready` condition.
fn state(notebook: &Value) -> Option<String> {
    let ready = condition(notebook, "Ready");
    let text = |key: &str| ready[key].as_str().unwrap_or_default();
    Some(if ready["status"].as_str()? == "True" {
        "ready".to_owned()
    } else {
        format!("{}: {}", text("reason"), text("message"))
    })
}

fn condition<'a>(notebook: &'a Value, kind: &str) -> &'a Value {
    let mut conditions = notebook["status"]["conditions"].as_array().into_iter().flatten();
    conditions.find(|condition| condition["type"] == kind).unwrap_or(&Value::Null)
}
