//! `berth stop`, `start`, `keep`, `status` and `plan`.

use std::time::Duration;

use xtask::testbed::{ADMIN, Process, Scratch, berth_command};

use super::stand_in::{StandIn, jupyter, reply};
use super::*;
use crate::cli::everyday::{EDITOR, as_user, grant};
use crate::harness::kubeflow::{assert_has, tensorboard};
use crate::harness::{BINARY, eventually};
use crate::{instance, submarine};

#[test]
fn a_user_stops_keeps_and_starts_a_workspace() {
    let ns = governed();
    let _server = StandIn::idle(&ns);
    grant(&ns, EDITOR, "edit");
    start(&ns, "lab", json!({}));
    ns.create("Viewer", "runs", tensorboard("/logs"));
    pod_of(&ns, "Deployment", "runs-deployment", None, running());
    let run = |line: &str| as_user(&ns, EDITOR, line);

    let kept = run("keep notebook/lab --for 30h30m");
    assert!(
        kept.code == 0 && kept.stderr.is_empty() && kept.stdout.starts_with("notebook/lab is kept until 20"),
        "{kept:?}"
    );
    says(&ns, "lab", "True", "to which it is kept");
    idle_stop(&ns, "Viewer", "runs", "Unknown", "");
    let table = run("status").stdout;
    let rows: Vec<_> = table.lines().collect();
    assert!(rows[1].contains("in 30h (idle)") && rows[2].contains("its activity cannot be told"), "{table}");
    assert_has(
        &run("keep notebook/lab --for 30d").stderr,
        "Warning: metadata.annotations[berth.dev/keep-until]: it can be kept",
    );

    assert_eq!(run("keep notebook/lab --undo").stdout, "notebook/lab is not kept\n");
    assert!(ns.exists("Notebook", "lab")["metadata"]["annotations"]["berth.dev/keep-until"].is_null());

    let late = run("stop notebook/lab --wait --timeout 1s");
    assert_eq!((late.code, &*late.stderr), (1, "notebook/lab is stopped, but still has a pod after 1s\n"));
    assert_has(&ns.reason("Notebook", "lab", "Stopped"), &format!("it was stopped by {EDITOR}; remove"));
    ns.kubectl(&["delete", "pod", "lab-0", "--force"], "");
    assert_eq!(run("stop notebook/lab --wait").stdout, "notebook/lab is already stopped\n");

    let (scratch, mut command) = (Scratch::new().unwrap(), berth_command(BINARY.as_ref()));
    command
        .args(["start", "notebook/lab", "--wait", "-n", &ns.name])
        .env("KUBECONFIG", ns.world.cluster.kubeconfig(EDITOR));
    let mut start = Process::spawn(&mut command, &scratch.path().join("log")).unwrap();
    eventually("the first step", || start.log().contains("the pod is starting"));
    assert!(start.exit_status().unwrap().is_none() && !is_stopped(&ns.exists("Notebook", "lab")));
    ns.mark_ready("StatefulSet", "lab");
    assert!(start.wait(Duration::from_secs(120)).unwrap().success());
    assert!(start.log().ends_with("notebook/lab is ready\n"), "{}", start.log());
    let late = run("start viewer/runs --wait --timeout 1s");
    assert!(late.code == 1 && late.stderr.ends_with("viewer/runs is not ready after 1s\n"), "{late:?}");
}

#[test]
fn an_instance_is_switched_by_its_spec_and_a_submarine_is_no_workspace() {
    let ns = World::shared().namespace();
    instance::launch(&ns, "course", json!([instance::persistent("web", "Standalone")]));
    assert_eq!(as_user(&ns, ADMIN, "stop inst/course").stdout, "instance/course stopped\n");
    assert_has(&ns.reason("Instance", "course", "Stopped"), &format!("stopped by {ADMIN}; set spec.running"));
    assert_eq!(as_user(&ns, ADMIN, "start inst/course").stdout, "instance/course started\n");
    instance::phase(&ns, "course", "Starting");
    submarine::launch(&ns, json!({}));
    let refused = as_user(&ns, ADMIN, &format!("stop submarine/{}", submarine::NAME));
    assert_eq!((refused.code, &*refused.stderr), (2, "error: a Submarine cannot be stopped or started\n"));
}

#[test]
fn a_plan_shows_what_a_policy_would_stop_before_it_is_on() {
    let ns = probed_namespace(World::shared());
    let _server = StandIn::start(&ns, |request| match &*request.path {
        "busy/api/kernels" => reply("200 OK", json!([{"execution_state": "busy"}])),
        "locked/api/kernels" => reply("403 Forbidden", ""),
        _ => jupyter(request, LONG_AGO),
    });
    ["busy", "idle", "locked"].iter().for_each(|name| start(&ns, name, json!({})));
    let plan = |flags: &str| as_user(&ns, ADMIN, &format!("plan --defaults {} {flags}", FLAGS[5]));
    assert_eq!(plan("--idle-time=3s").code, 0);
    let ran = eventually("three idle seconds", || {
        Some(plan("--stop-idle=notebook --idle-time=3s --busy-cpu=off")).filter(|ran| ran.code == 1)
    });
    assert_has(&ran.stdout, "/idle\n  stop     it shows no use since");
    assert_has(&ran.stdout, "/locked\n  unknown  its activity cannot be told from here: api/kernels answered 403");
    assert_has(&ran.stdout, "Lifecycle: 1 workspace past a limit, and 1 that cannot be judged.");
    assert_has(&plan("--max-run-time=1s").stdout, "/busy\n  stop     it has run since");
    assert!(!ns.list("Notebook").iter().any(is_stopped));
}
