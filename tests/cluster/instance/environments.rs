//! An Instance's metadata, and its environments as their Template and their neighbours change.

use super::*;
use crate::harness::{Ruling, World, spare};

fn label<'a>(object: &'a Value, key: &str) -> &'a Value {
    &object["metadata"]["labels"][format!("crownlabs.polito.it/{key}")]
}

#[test]
fn it_gets_labels_and_a_pretty_name_and_keeps_what_other_components_write() {
    const WATCH: &str = "watch-for-instance-termination";
    const POWERED_OFF: &str = "/metadata/annotations/crownlabs.polito.it~1last-powered-off-timestamp";
    let ns = World::shared().namespace();
    offer(&ns, "course", json!([web(), persistent("ide", "Standalone")]));
    let created = start(&ns, "lab", "course", json!({"customizationUrls": {"statusCheck": "https://exams.example"}}));
    let labels = ["managed-by", "workspace", "template", "persistent", "has-node-selector", WATCH];
    assert_eq!(labels.map(|key| label(&created, key)), ["instance", &ns.name, "course", "true", "false", "true"]);
    assert_eq!(created["spec"]["prettyName"].as_str().unwrap().split(' ').count(), 2);

    let (automation, exposure) = (json!({"lastCheckTime": "2026-01-01T00:00:00Z"}), json!({"phase": "Ready"}));
    let mut environments = phase(&ns, "lab", "Starting")["environments"].take();
    environments[1]["automation"] = automation.clone();
    let status = json!({"automation": automation, "publicExposure": exposure, "environments": environments});
    ns.patch("Instance", "lab/status", json!({"status": status}));
    ns.patch("Instance", "lab", json!({"metadata": {"labels": {format!("crownlabs.polito.it/{WATCH}"): "false"}}}));
    let owners = ns.exists("Service", "lab-web")["metadata"]["ownerReferences"].take();
    let public = json!({"type": "LoadBalancer", "ports": [{"port": 22}]});
    let public = ns.create("Service", "lab-pe", json!({"metadata": {"ownerReferences": owners}, "spec": public}));

    switch(&ns, "lab", false);
    let status = phase(&ns, "lab", "Off");
    assert_eq!([&status["automation"], &status["environments"][1]["automation"]], [&automation; 2]);
    assert_eq!((&status["publicExposure"], ns.get("Service", "lab-pe")), (&exposure, Some(public)));
    assert_eq!(label(&ns.wait("Instance", "lab", |it| it.pointer(POWERED_OFF).is_some()), WATCH), "false");
    switch(&ns, "lab", true);
    ns.wait("Instance", "lab", |it| it.pointer(POWERED_OFF).is_none());
}

#[test]
fn the_template_decides_whose_node_selector_counts() {
    let ns = World::shared().namespace();
    cluster_wide(&ns, "Tenant", &ns.name, json!({"spec": {}}));
    let (none, own, theirs) = (Value::Null, json!({"pool": "own"}), json!({"pool": "theirs"}));
    for (name, offered, expected) in [("absent", &none, &none), ("empty", &json!({}), &own), ("set", &theirs, &theirs)]
    {
        let template = merged(template(&ns, name, json!([web()])), json!({"spec": {"nodeSelector": offered}}));
        ns.world.api.create(&template).unwrap();
        let created = start(&ns, name, name, json!({"nodeSelector": own}));
        assert_eq!(*label(&created, "has-node-selector"), expected.is_object().to_string());
        let deployment = ns.exists("Deployment", &format!("{name}-web"));
        assert_eq!(&deployment["spec"]["template"]["spec"]["nodeSelector"], expected);
    }
}

#[test]
fn editing_the_template_restarts_nothing_and_a_removed_environment_keeps_its_disk() {
    let ns = World::shared().namespace();
    launch(&ns, "lab", json!([persistent("one", "Standalone"), persistent("two", "Standalone"), persistent("vm", VM)]));
    ns.mark_ready("Deployment", "lab-two");
    let ready_in = phase(&ns, "lab", "Running")["environments"][1]["initialReadyTime"].take();
    let running = ns.exists("Deployment", "lab-two");
    ns.settle();

    let edited = merged(persistent("two", "Standalone"), json!({"image": "lab:2", "resources": {"cpu": 4}}));
    ns.patch("Template", "lab", json!({"spec": {"environmentList": [edited]}}));
    let environments = phase(&ns, "lab", "Ready")["environments"].take();
    assert_eq!((each(&environments, "name"), &environments[0]["initialReadyTime"]), (json!(["two"]), &ready_in));
    ns.assert_at_rest("Instance");
    assert_eq!(ns.exists("Deployment", "lab-two"), running);
    assert_eq!(ns.exists("Deployment", "lab-one")["spec"]["replicas"], 0);
    assert_eq!(ns.exists(VM, "lab-vm")["spec"]["running"], false);
    let kept = ["Service", "Ingress", CLAIM, "DataVolume"].map(|kind| names(&ns, kind));
    assert_eq!(json!(kept), json!([["lab-two"], ["lab-two"], ["lab-one", "lab-two"], ["lab-vm"]]));
}

#[test]
fn another_owners_child_fails_one_environment_and_is_never_touched() {
    let ns = World::shared().namespace();
    launch(&ns, "lab", json!([web()]));
    phase(&ns, "lab", "Starting");
    let disk = json!({"source": {"blank": {}}, "pvc": {"resources": {"requests": {"storage": "1"}}}});
    let foreign = [
        ns.create("Service", "lab-taken", json!({"spec": {"ports": [{"port": 80}]}})),
        ns.create("DataVolume", "lab-vm", json!({"spec": disk})),
    ];
    let environments = json!([environment("taken", "Standalone", json!({})), persistent("vm", VM), web()]);
    ns.patch("Template", "lab", json!({"spec": {"environmentList": environments}}));
    let phases = each(&phase(&ns, "lab", "CreationLoopBackoff")["environments"], "phase");
    assert_eq!(phases, json!(["CreationLoopBackoff", "CreationLoopBackoff", "Starting"]));
    assert!(ns.reason("Instance", "lab", "NameTaken").starts_with(r#"taken: Service "lab-taken" already exists"#));
    let event = ns.event("lab", "EnvironmentEnforcementFailed");
    assert!(event["message"].as_str().unwrap().starts_with("Failed to enforce environment "));
    switch(&ns, "lab", false);
    ns.gone("Service", "lab-web");
    ns.assert_at_rest("Instance");
    assert_eq!([ns.exists("Service", "lab-taken"), ns.exists("DataVolume", "lab-vm")], foreign);
    assert_eq!(names(&ns, VM), json!([]));
}

#[test]
fn a_deleted_child_comes_back_unless_the_instance_is_being_deleted() {
    let ns = World::shared().namespace();
    launch(&ns, "lab", json!([environment("vm", VM, json!({}))]));
    for (kind, name) in [("Service", "lab-vm"), ("Ingress", "lab-vm"), ("Secret", "lab")] {
        let uid = ns.exists(kind, name)["metadata"]["uid"].take();
        ns.delete(kind, name);
        ns.wait(kind, name, |child| child["metadata"]["uid"] != uid);
    }
    ns.patch("Instance", "lab", json!({"metadata": {"finalizers": ["example.com/hold"]}}));
    ns.delete("Instance", "lab");
    ns.settle();
    ns.delete("Service", "lab-vm");
    ns.assert_at_rest("Instance");
    assert_eq!(names(&ns, "Service"), json!([]));
}

#[test]
fn an_instance_with_children_named_as_in_2023_keeps_them() {
    let ns = World::shared().namespace();
    let created = start(&ns, "lab", "course", json!({}));
    let (version, uid) = (&created["apiVersion"], created["metadata"]["uid"].as_str().unwrap());
    let owner = json!({"apiVersion": version, "kind": "Instance", "name": "lab", "uid": uid, "controller": true});
    let disk = json!({"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}});
    ns.create(CLAIM, "lab", json!({"metadata": {"ownerReferences": [owner]}, "spec": disk}));
    ns.settle();
    offer(&ns, "course", json!([persistent("ide", "Standalone"), web()]));

    ns.reason("Instance", "lab", "OldLayout");
    let status = phase(&ns, "lab", "CreationLoopBackoff");
    assert_eq!(each(&status["environments"], "phase"), json!(["Starting", "CreationLoopBackoff"]));
    assert_eq!(status["url"], format!("https://crownlabs.polito.it/instance/{uid}/app/"));
    let children = [CLAIM, "Deployment", "Service", "Ingress"].map(|kind| names(&ns, kind));
    assert_eq!(json!(children), json!([["lab"], ["lab"], ["lab"], ["lab-app"]]));
    let service = ns.exists("Service", "lab")["spec"].take();
    assert_eq!((&status["ip"], service["selector"].as_object().unwrap().len()), (&service["clusterIP"], 3));
    let swapped = json!({"spec": {"environmentList": [web(), persistent("ide", "Standalone")]}});
    Ruling::on_edit(&ns, "Template", "course", swapped).denies(&[("spec.environmentList[1]", r#"Keep "ide" first"#)]);

    switch(&ns, "lab", false);
    ns.gone("Ingress", "lab-app");
    ns.wait("Instance", "lab", |it| it["status"]["url"].is_null());
    assert_eq!(ns.exists("Deployment", "lab")["spec"]["replicas"], 0);
}

#[test]
fn only_selected_namespaces_are_served_and_labelling_one_is_enough() {
    let world = spare::lock(&["--instance-namespace-selector=labs=yes"]);
    let ns = world.namespace();
    offer(&ns, "course", json!([web()]));
    Ruling::on_creation(&ns, &instance(&ns, "lab", "course", json!({}))).warns("metadata.namespace", "does not serve");
    assert_eq!(start(&ns, "lab", "course", json!({}))["spec"]["prettyName"], Value::Null);
    ns.assert_at_rest("Instance");
    assert_eq!(ns.writes(), []);

    ns.patch("Namespace", &ns.name, json!({"metadata": {"labels": {"labs": "yes"}}}));
    phase(&ns, "lab", "Starting");
    let served = ns.exists("Instance", "lab");
    assert!(served["spec"]["prettyName"].is_string() && label(&served, "template") == "course", "{served}");
}
