//! Phases, addresses, `initialReadyTime` and its histogram. No two neighbours in a table have the same phase, so each
//! row is seen to take effect.

use super::*;
use crate::harness::kubeflow::{assert_has, report};
use crate::harness::{World, condition, eventually, spare};

fn over_quota(kind: &str, status: &str) -> Value {
    let message = r#"pods "p" is forbidden: exceeded quota: cpu"#;
    json!([{"type": kind, "status": status, "reason": "FailedCreate", "message": message}])
}

#[test]
fn a_persistent_machines_phase_follows_its_printable_status() {
    let ns = World::shared().namespace();
    launch(&ns, "lab", json!([persistent("vm", VM)]));
    for (printed, is_ready, expected) in [
        ("Provisioning", false, "Importing"),
        ("ErrorUnschedulable", false, "Starting"),
        ("WaitingForVolumeBinding", false, "Importing"),
        ("ErrorPvcNotFound", false, "Starting"),
        ("CrashLoopBackOff", false, "CreationLoopBackoff"),
        ("Running", false, "Running"),
        ("Running", true, "Ready"),
        ("ErrImagePull", false, "CreationLoopBackoff"),
        ("Migrating", true, "Ready"),
        ("Paused", false, "Running"),
        ("ImagePullBackOff", false, "CreationLoopBackoff"),
        ("Stopping", false, "Stopping"),
        ("DataVolumeError", false, "CreationLoopBackoff"),
        ("Terminating", false, "Stopping"),
        ("Stopped", false, "Off"),
        ("Unknown", false, ""),
        ("Starting", false, "Starting"),
    ] {
        report_as_kubevirt(&ns, VM, "lab-vm", json!({"printableStatus": printed, "ready": is_ready}));
        let status = json!({"status": phase(&ns, "lab", expected)});
        let message = condition(&status, "Ready")["message"].to_string();
        assert_eq!(condition(&status, "Ready")["status"] == "True", is_ready, "{printed}");
        assert!(is_ready || message.contains(printed), "{printed}: {message}");
    }
    ns.create(VMI, "lab-vm", ns.exists(VM, "lab-vm")["spec"]["template"].take());
    report_as_kubevirt(&ns, VMI, "lab-vm", json!({"conditions": over_quota("Synchronized", "False")}));
    phase(&ns, "lab", "ResourceQuotaExceeded");
    assert_eq!(ns.reason("Instance", "lab", "QuotaExceeded"), "exceeded quota: cpu");
}

#[test]
fn a_transient_machines_phase_follows_its_guest() {
    let ns = World::shared().namespace();
    launch(&ns, "lab", json!([environment("vm", VM, json!({}))]));
    for (guest, conditions, expected) in [
        ("Pending", json!([]), "Starting"),
        ("Pending", over_quota("Synchronized", "False"), "ResourceQuotaExceeded"),
        ("Scheduling", json!([]), "Starting"),
        ("Succeeded", json!([]), "Failed"),
        ("Scheduled", json!([]), "Starting"),
        ("Failed", json!([]), "Failed"),
        ("Running", json!([{"type": "Ready", "status": "False"}]), "Running"),
        ("Unknown", json!([]), "Failed"),
        ("WaitingForSync", json!([]), ""),
        ("Running", json!([{"type": "Ready", "status": "True"}]), "Ready"),
    ] {
        report_as_kubevirt(&ns, VMI, "lab-vm", json!({"phase": guest, "conditions": conditions}));
        phase(&ns, "lab", expected);
    }
    ns.patch(VMI, "lab-vm", json!({"metadata": {"finalizers": ["example.com/hold"]}}));
    ns.delete(VMI, "lab-vm");
    phase(&ns, "lab", "Stopping");
}

#[test]
fn a_machine_that_only_seems_to_start_gets_the_cause_from_its_launcher_pod() {
    let ns = World::shared().namespace();
    launch(&ns, "lab", json!([persistent("disk", VM)]));
    launch(&ns, "try", json!([environment("bare", VM, json!({}))]));
    report_as_kubevirt(&ns, VM, "lab-disk", json!({"printableStatus": "Starting"}));
    report_as_kubevirt(&ns, VMI, "try-bare", json!({"phase": "Scheduling"}));
    // KubeVirt gives the pod the labels of the guest.
    for (name, guest) in
        [("lab", ns.exists(VM, "lab-disk")["spec"]["template"].take()), ("try", ns.exists(VMI, "try-bare"))]
    {
        phase(&ns, name, "Starting");
        let pod = format!("virt-launcher-{name}");
        let spec = json!({"nodeName": "node-a", "containers": [{"name": "compute", "image": "launcher:1"}]});
        ns.create("Pod", &pod, json!({"metadata": {"labels": guest["metadata"]["labels"]}, "spec": spec}));
        report(&ns, "Pod", &pod, "FailedMapVolume", "no such device");
        assert_has(&ns.reason("Instance", name, "MountFailed"), "no such device");

        let compute =
            json!({"name": "compute", "image": "launcher:1", "imageID": "", "ready": true, "restartCount": 0});
        let cut_off = json!({"containerStatuses": [compute], "conditions": [{"type": "Ready", "status": "False"}]});
        ns.patch("Pod", &format!("{pod}/status"), json!({"status": cut_off}));
        assert_has(&ns.reason("Instance", name, "NodeLost"), "node \"node-a\"");
    }
}

#[test]
fn a_containers_phase_follows_its_deployment() {
    let ns = World::shared().namespace();
    launch(&ns, "lab", json!([persistent("web", "Standalone")]));
    phase(&ns, "lab", "Starting");
    ns.patch("Deployment", "lab-web/status", json!({"status": {"conditions": over_quota("ReplicaFailure", "True")}}));
    phase(&ns, "lab", "ResourceQuotaExceeded");
    ns.mark_ready("Deployment", "lab-web");
    phase(&ns, "lab", "Ready");
    switch(&ns, "lab", false);
    phase(&ns, "lab", "Off");
    ns.patch("Deployment", "lab-web", json!({"metadata": {"finalizers": ["example.com/hold"]}}));
    ns.delete("Deployment", "lab-web");
    phase(&ns, "lab", "Stopping");
}

#[test]
fn a_child_that_a_resource_quota_refuses_is_reported_as_such() {
    let ns = World::shared().namespace();
    ns.create("ResourceQuota", "disks", json!({"spec": {"hard": {"requests.storage": "1Gi"}}}));
    ns.wait("ResourceQuota", "disks", |quota| quota["status"]["used"].is_object());
    launch(&ns, "lab", json!([persistent("web", "Standalone")]));
    phase(&ns, "lab", "ResourceQuotaExceeded");
    assert!(ns.reason("Instance", "lab", "QuotaExceeded").contains("limited: requests.storage=1Gi"));
    let is_it = |event: &Value| event["message"] == "Resource quota exceeded, retrying automatically";
    let event = eventually("the event", || ns.list("Event").into_iter().find(is_it));
    assert_eq!([&event["reason"], &event["source"]["component"]], ["EnvironmentEnforcementFailed", "Instance"]);
    assert_eq!(names(&ns, "Deployment"), json!([]));
}

#[test]
fn a_template_or_tenant_that_appears_later_wakes_the_instance() {
    let ns = World::shared().namespace();
    start(&ns, "lab", "course", json!({}));
    phase(&ns, "lab", "CreationLoopBackoff");
    assert_eq!(ns.event("lab", "TemplateNotFound")["message"], format!("Template {}/course not found", ns.name));
    ns.world.api.create(&template(&ns, "course", json!([web()]))).unwrap();
    assert_eq!(ns.event("lab", "TenantNotFound")["message"], format!("Tenant {} not found", ns.name));
    ns.assert_at_rest("Instance");
    cluster_wide(&ns, "Tenant", &ns.name, json!({"spec": {}}));
    phase(&ns, "lab", "Starting");
    assert_eq!(ns.exists("Instance", "lab")["metadata"]["labels"]["crownlabs.polito.it/template"], "course");

    ns.delete("Template", "course");
    assert_eq!(phase(&ns, "lab", "CreationLoopBackoff")["environments"][0]["phase"], "CreationLoopBackoff");
    assert_eq!([names(&ns, "Service"), names(&ns, "Deployment")], [json!(["lab-web"]), json!(["lab-web"])]);
}

#[test]
fn its_address_and_node_are_those_of_its_own_live_pod() {
    let (ns, elsewhere) = (World::shared().namespace(), World::shared().namespace());
    launch(&ns, "lab", json!([web()]));
    let labels = ns.exists("Service", "lab-web")["spec"]["selector"].take();
    for (ns, name, ip, state) in [
        (&elsewhere, "twin", "192.0.2.1", "Running"),
        (&ns, "over", "192.0.2.3", "Failed"),
        (&ns, "live", "192.0.2.2", "Running"),
    ] {
        let selector = json!({"pool": "labs", "kubevirt.io/schedulable": "true"});
        let spec = json!({"nodeName": name, "nodeSelector": selector, "containers": [{"name": "c", "image": "c"}]});
        ns.create("Pod", name, json!({"metadata": {"labels": labels}, "spec": spec}));
        ns.patch("Pod", &format!("{name}/status"), json!({"status": {"phase": state, "podIP": ip}}));
    }
    let place = |it: &Value| json!([it["ip"], it["environments"][0]["ip"], it["nodeName"], it["nodeSelector"]]);
    let expected = json!(["192.0.2.2", "192.0.2.2", "live", {"pool": "labs"}]);
    ns.wait("Instance", "lab", |it| place(&it["status"]) == expected);
    switch(&ns, "lab", false);
    assert_eq!(place(&phase(&ns, "lab", "Off")), json!([null, null, null, null]));
}

#[test]
fn the_first_readiness_is_recorded_and_observed_once_and_a_slow_pass_logs_its_steps() {
    let world = spare::lock(&["--slow-pass=1ms"]);
    let ns = world.namespace();
    launch(&ns, "timed", json!([persistent("web", "Standalone")]));
    let labels = r#"environment="web",persistent="true",template="timed",type="Standalone""#;
    let series = format!(r#"instance_initial_ready_time_second_count{{{labels},workspace="{}"}}"#, ns.name);
    let ready = || {
        ns.mark_ready("Deployment", "timed-web");
        let status = phase(&ns, "timed", "Ready");
        assert_eq!(status["initialReadyTime"], status["environments"][0]["initialReadyTime"]);
        ns.assert_at_rest("Instance");
        (status["initialReadyTime"].as_str().unwrap().to_owned(), world.metric(&series))
    };
    let (first, metrics) = (ready(), world.berth().metrics().unwrap());
    assert!(first.0.ends_with('s') && first.1 == 1.0, "{first:?} {metrics}");
    assert_eq!(metrics.lines().filter(|line| line.contains("second_bucket") && line.contains(labels)).count(), 30 + 1);
    switch(&ns, "timed", false);
    phase(&ns, "timed", "Off");
    switch(&ns, "timed", true);
    ns.wait("Deployment", "timed-web", |it| it["spec"]["replicas"] == 1);
    assert_eq!(ready(), first);
    let writes = ns.writes().len();
    world.berth().restart().unwrap();
    assert_eq!((ready(), ns.writes().len()), ((first.0, 0.0), writes));

    let steps = ["slow pass", "plan: ", "create Service timed-web: ", "create Deployment timed-web: "];
    assert!(world.berth().log().lines().any(|line| steps.iter().all(|step| line.contains(step))));
}
