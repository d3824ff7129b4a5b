//! The lifecycle policy. The tests set each pod's status, and berth probes a loopback port that is named like the namespace.

mod admission;
mod commands;
mod jupyter;
mod kinds;
mod servers;
mod signals;
mod stand_in;

use std::sync::LazyLock;

use jiff::Timestamp;
use serde_json::{Value, json};
use xtask::testbed::free_port;

use crate::harness::kubeflow::{annotated, merged, notebook, pod_of, running};
use crate::harness::{ISTIO, KUBEVIRT, Namespace, Setup, Transient, World, condition};

const STOPPED: &str = "kubeflow-resource-stopped";
const STOPPED_BY: &str = "berth.dev/stopped-by";
const IDLE_TIME: &str = "berth.dev/idle-time";
const MAX_RUN_TIME: &str = "berth.dev/max-run-time";
const KEEP_UNTIL: &str = "berth.dev/keep-until";
const LONG_AGO: &str = "2020-01-01T00:00:00Z";
/// The control plane has no metrics API.
const FLAGS: [&str; 6] = [
    "--busy-cpu=off",
    "--stop-idle=notebook,pvcviewer,viewer,instance",
    "--idle-time=8h",
    "--stop-warning=3s",
    "--probe-period=1s",
    "--probe-url=http://127.0.0.1:{namespace}/{name}",
];

/// Returns a namespace of a world in which every kind is stopped when idle.
fn governed() -> Transient<'static> {
    static WORLD: LazyLock<World> = LazyLock::new(|| {
        World::start(Setup { flags: &FLAGS, crds: &[ISTIO, KUBEVIRT[0], KUBEVIRT[1], KUBEVIRT[2]], ..Setup::default() })
    });
    Transient(probed_namespace(&WORLD))
}

fn probed_namespace(world: &World) -> Namespace<'_> {
    world.namespace_named(&free_port().unwrap().to_string())
}

/// Creates a Notebook with `more` laid over it, and its ready pod.
fn start(ns: &Namespace, name: &str, more: Value) {
    ns.create("Notebook", name, merged(notebook(json!({})), more));
    pod_of(ns, "StatefulSet", name, Some("node"), running());
}

fn limit(ns: &Namespace, key: &str, value: &str) {
    ns.world.api.merge_patch("v1", "Namespace", "", &ns.name, &annotated(key, value)).unwrap();
}

fn is_stopped(object: &Value) -> bool {
    object["metadata"]["annotations"][STOPPED_BY].is_string()
}

fn seconds(time: &Value) -> i64 {
    time.as_str().map_or(0, |time| time.parse::<Timestamp>().unwrap().as_second())
}

/// Waits for the condition `IdleStop` to have this status and text.
#[track_caller]
fn idle_stop(ns: &Namespace, kind: &str, name: &str, status: &str, text: &str) -> Value {
    ns.wait(kind, name, |object| {
        let condition = condition(object, "IdleStop");
        condition["status"] == status && condition["message"].as_str().unwrap().contains(text)
    })
}

#[track_caller]
fn says(ns: &Namespace, name: &str, status: &str, text: &str) -> Value {
    idle_stop(ns, "Notebook", name, status, text)
}

fn last_activity(notebook: &Value) -> i64 {
    seconds(&notebook["metadata"]["annotations"]["notebooks.kubeflow.org/last-activity"])
}

/// Asserts that berth goes on finding the Notebook in use for this many seconds.
#[track_caller]
fn runs_on(ns: &Namespace, name: &str, length: i64) {
    let goal = Timestamp::now().as_second() + length;
    let notebook = ns.wait("Notebook", name, |notebook| is_stopped(notebook) || last_activity(notebook) > goal);
    assert!(!is_stopped(&notebook), "{notebook}");
}
