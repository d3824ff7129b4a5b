//! The one policy over each of the four kinds.

use super::stand_in::{StandIn, reply};
use super::*;
use crate::harness::eventually;
use crate::harness::kubeflow::{assert_has, mounting, tensorboard};
use crate::instance;

const SWITCH: &str = "berth.dev/stopped";

/// Each has its kind and name, and those of its workload.
const ALL: [(&str, &str, &str, &str); 4] = [
    ("Notebook", "lab", "StatefulSet", "lab"),
    ("PVCViewer", "files", "Deployment", "pvcviewer-files"),
    ("Viewer", "runs", "Deployment", "runs-deployment"),
    ("Instance", "course", "Deployment", "course-web"),
];

fn create_viewers(ns: &Namespace) {
    let pod = merged(mounting("data"), json!({"containers": [{"name": "a", "image": "a"}]}));
    ns.create("PVCViewer", "files", json!({"spec": {"pvc": "data", "podSpec": pod, "networking": {"targetPort": 81}}}));
    ns.create("Viewer", "runs", tensorboard("/logs"));
}

/// Creates one of each kind, and an Instance without a disk, all with ready pods.
fn run_all(ns: &Namespace) {
    ns.create("Notebook", "lab", notebook(json!({})));
    create_viewers(ns);
    instance::launch(ns, "course", json!([instance::persistent("web", "Standalone")]));
    instance::launch(ns, "scratch", json!([instance::persistent("kept", "Standalone"), instance::web()]));
    ALL.iter().for_each(|(_, _, kind, workload)| pod_of(ns, kind, workload, Some("node"), running()));
    ["scratch-kept", "scratch-web"].iter().for_each(|name| pod_of(ns, "Deployment", name, Some("node"), running()));
}

fn replicas(ns: &Namespace, kind: &str, name: &str, count: i64) {
    ns.wait(kind, name, |workload| workload["spec"]["replicas"] == count);
}

#[test]
fn a_maximum_run_time_stops_every_kind_after_its_warning_but_no_instance_without_a_disk() {
    let ns = governed();
    let _busy = StandIn::start(&ns, |_| reply("200 OK", json!({"status": "alive", "lastHeartbeat": 1})));
    run_all(&ns);
    ns.patch(
        "Notebook",
        "lab",
        annotated(KEEP_UNTIL, (Timestamp::now() + jiff::SignedDuration::from_hours(9)).to_string()),
    );
    limit(&ns, MAX_RUN_TIME, "1h");
    for (kind, name, workload_kind, workload) in ALL {
        let created = seconds(&ns.exists("Pod", &format!("{workload}-0"))["metadata"]["creationTimestamp"]);
        ns.wait(kind, name, |object| seconds(&object["status"]["nextStopTime"]) == created + 3600);
        replicas(&ns, workload_kind, workload, 1);
    }
    ["course", "scratch"].iter().for_each(|template| ns.delete("Template", template));
    ns.reason("Instance", "scratch", "TemplateNotFound");
    let lowered = Timestamp::now().as_second();
    limit(&ns, MAX_RUN_TIME, "1s");
    for (kind, name, workload_kind, workload) in ALL {
        assert_eq!(ns.wait(kind, name, is_stopped)["metadata"]["annotations"][STOPPED_BY], "max-run-time");
        replicas(&ns, workload_kind, workload, 0);
        assert_has(ns.event(name, "StopSoon")["message"].as_str().unwrap(), "even if it is busy");
        assert!(seconds(&ns.event(name, "MaxRunTime")["firstTimestamp"]) >= lowered + 3);
        assert!(
            ns.world.metric(&format!(r#"berth_workspace_stops_total{{kind="{kind}",cause="max-run-time"}}"#)) >= 1.0
        );
    }
    assert_has(&ns.reason("Viewer", "runs", "Stopped"), "it was stopped at its maximum run time; ");
    let scratch = ns.wait("Instance", "scratch", |scratch| condition(scratch, "RunTimeStop")["status"] == "False");
    assert_has(condition(&scratch, "RunTimeStop")["message"].as_str().unwrap(), "has no disk");
    assert_ne!(scratch["spec"]["running"], false);
    assert_eq!(ns.world.metric(&format!(r#"notebook_culling_total{{namespace="{}""#, ns.name)), 0.0);
}

#[test]
fn each_kind_is_stopped_when_its_server_shows_no_use_and_is_unknown_without_one() {
    let ns = governed();
    let server = StandIn::idle(&ns);
    run_all(&ns);
    let set_idle_time =
        |time| ns.patch("Template", "course", json!({"spec": {"cleanup": {"stopAfterInactivity": time}}}));
    idle_stop(&ns, "Instance", "course", "False", "its idle time is set to never");
    set_idle_time("1d");
    idle_stop(&ns, "Instance", "course", "True", "unless it is used");
    let path = format!(
        "course-web/instance/{}/web/api/status",
        ns.exists("Instance", "course")["metadata"]["uid"].as_str().unwrap()
    );
    assert!(server.count(&path) > 0, "{:#?}", server.requests());
    set_idle_time("1s");
    assert_has(&ns.reason("Instance", "course", "Stopped"), "because it was idle; set spec.running to start it");

    limit(&ns, IDLE_TIME, "1s");
    ns.wait("Notebook", "lab", is_stopped);
    assert_has(
        &ns.reason("PVCViewer", "files", "Stopped"),
        "because it was idle; remove the annotation berth.dev/stopped",
    );
    assert!(!is_stopped(&idle_stop(&ns, "Viewer", "runs", "Unknown", "no server that reports when it was last used")));
    assert!(!is_stopped(&idle_stop(&ns, "Instance", "scratch", "False", "has no disk")));
}

#[test]
fn the_settings_of_an_earlier_install_stop_only_notebooks() {
    let tuned = crate::harness::kubeflow::Tuned::shared();
    let ns = tuned.namespace();
    limit(&ns, IDLE_TIME, "1s");
    create_viewers(&ns);
    instance::launch(&ns, "course", json!([instance::persistent("web", "Standalone")]));
    ns.patch("Template", "course", json!({"spec": {"cleanup": {"stopAfterInactivity": "1s"}}}));
    ns.create("Notebook", "lab", notebook(json!({})));
    ALL.iter().rev().for_each(|(_, _, kind, workload)| pod_of(&ns, kind, workload, None, json!({"phase": "Pending"})));
    ns.wait("Notebook", "lab", is_stopped);
    for (kind, name, ..) in &ALL[1..] {
        ns.await_passes(kind);
        let object = ns.exists(kind, name);
        assert!(!is_stopped(&object) && condition(&object, "IdleStop").is_null(), "{object}");
    }
}

#[test]
fn a_viewer_is_held_at_no_pods_only_while_it_is_stopped() {
    let ns = World::shared().namespace();
    create_viewers(&ns);
    for (kind, name, _, deployment) in &ALL[1..3] {
        let scale = |count: i64| ns.patch("Deployment", deployment, json!({"spec": {"replicas": count}}));
        ns.mark_ready("Deployment", deployment);
        ns.reason(kind, name, "Running");
        ns.patch(kind, name, annotated(SWITCH, ""));
        assert_eq!(
            ns.reason(kind, name, "Stopped"),
            "it is stopped; remove the annotation berth.dev/stopped to start it"
        );
        assert_ne!(ns.exists(kind, name)["status"]["ready"], true);
        replicas(&ns, "Deployment", deployment, 0);
        scale(2);
        replicas(&ns, "Deployment", deployment, 0);
        ns.patch(kind, name, annotated(SWITCH, Value::Null));
        replicas(&ns, "Deployment", deployment, 1);

        scale(0);
        // The status may still tell of the earlier stop.
        eventually("the new cause", || ns.reason(kind, name, "Stopped") == "it is scaled to zero");
        ns.assert_at_rest(kind);
        assert_eq!(ns.exists("Deployment", deployment)["spec"]["replicas"], 0);
    }
    ns.create("Viewer", "later", merged(tensorboard("/logs"), annotated(SWITCH, "")));
    replicas(&ns, "Deployment", "later-deployment", 0);
    ns.patch("Viewer", "later", annotated(SWITCH, Value::Null));
    replicas(&ns, "Deployment", "later-deployment", 1);
}

#[test]
fn what_an_idle_workspace_holds_is_counted_by_namespace() {
    let ns = governed();
    let _server = StandIn::idle(&ns);
    let resources = json!({"requests": {"cpu": "1500m", "memory": "1Gi"}, "limits": {"example.com/gpu": 2}});
    let body = notebook(json!({"containers": [{"name": "a", "image": "a", "resources": resources}]}));
    let keep = (Timestamp::now() + jiff::SignedDuration::from_hours(1)).to_string();
    start(&ns, "fresh", body.clone());
    start(
        &ns,
        "lab",
        merged(body, json!({"metadata": {"annotations": {"berth.dev/accelerator-idle-time": "2s", KEEP_UNTIL: keep}}})),
    );
    let held =
        |resource| ns.world.metric(&format!(r#"berth_idle_requests{{namespace="{}",resource="{resource}"}}"#, ns.name));
    eventually("an idle GPU", || held("example.com/gpu") == 2.0);
    assert_eq!([held("cpu"), held("memory")], [1.5, f64::from(1 << 30)]);
    let all = format!(r#"berth_accelerators{{namespace="{}",resource="example.com/gpu"}}"#, ns.name);
    assert_eq!(ns.world.metric(&all), 4.0, "the workspace that is in use counts too");
    says(&ns, "lab", "True", "to which it is kept");
}

#[test]
fn a_workspace_that_cannot_start_is_counted_as_failing_until_it_is_stopped() {
    let ns = governed();
    let failing = format!(r#"berth_workspaces_failing{{kind="Notebook",namespace="{}"}}"#, ns.name);
    ns.create("Notebook", "lab", notebook(json!({"serviceAccountName": "absent"})));
    eventually("a failing Notebook", || ns.world.metric(&failing) == 1.0);
    ns.patch("Notebook", "lab", json!({"metadata": {"annotations": {"kubeflow-resource-stopped": "now"}}}));
    eventually("no failing Notebook", || ns.world.metric(&failing) == 0.0);
}

#[test]
fn a_long_grace_period_is_no_way_round_the_maximum_run_time() {
    let ns = governed();
    start(&ns, "lab", notebook(json!({"terminationGracePeriodSeconds": 31_536_000})));
    ns.kubectl(&["delete", "pod", "lab-0", "--wait=false"], "");
    ns.await_passes("Notebook");
    assert_eq!(ns.exists("Pod", "lab-0")["metadata"]["deletionGracePeriodSeconds"], 31_536_000);
    limit(&ns, MAX_RUN_TIME, "1h");
    ns.wait("Pod", "lab-0", |pod| pod["metadata"]["deletionGracePeriodSeconds"] == 300);
    ns.assert_at_rest("Notebook");
}

#[test]
fn an_instance_that_runs_code_server_is_not_kept_awake_by_its_own_probe() {
    let ns = governed();
    let _closed = StandIn::start(&ns, |_| reply("200 OK", json!({"status": "expired", "lastHeartbeat": 0})));
    limit(&ns, IDLE_TIME, "1s");
    let environment = merged(instance::persistent("code", "Standalone"), json!({"rewriteURL": true}));
    instance::launch(&ns, "course", json!([environment]));
    pod_of(&ns, "Deployment", "course-code", Some("node"), running());
    ns.wait("Instance", "course", is_stopped);
}
