//! Each rejection and warning of a Template.

use super::*;
use crate::harness::{Ruling, World, spare};

fn creation(ns: &Namespace, environments: Value) -> Ruling {
    Ruling::on_creation(ns, &template(ns, "course", environments))
}

fn mounting(mounts: &[(&str, &str)]) -> Value {
    let mounts = mounts.iter().map(|(name, path)| json!({"sharedVolume": {"name": name}, "mountPath": path}));
    json!({"sharedVolumeMounts": mounts.collect::<Value>()})
}

fn mounting_from(namespace: &str) -> Value {
    json!({"sharedVolumeMounts": [{"sharedVolume": {"name": "data", "namespace": namespace}, "mountPath": "/data"}]})
}

#[test]
fn every_mistake_in_an_environment_is_refused_in_its_own_field() {
    const POD: &str = "Standalone";
    let ns = World::shared().namespace();
    let sized = |member: &str, value: Value| json!({"resources": {member: value}});
    let relative = json!({"containerStartupOptions": {"contentPath": "data"}});
    for (class, changes, field, text) in [
        (POD, sized("memory", json!(0)), "resources.memory", "above zero"),
        (POD, sized("memory", json!("2GB")), "resources.memory", r#"Write "2G" or "2Gi""#),
        (POD, sized("disk", json!("lots")), "resources.disk", "not a quantity"),
        (POD, sized("cpu", json!(0.5)), "resources.cpu", "whole number of cores"),
        (POD, sized("reservedCPUPercentage", json!(101)), "resources.reservedCPUPercentage", "1 to 100"),
        (POD, sized("otherResources", json!({"gpu": 1})), "resources.otherResources[gpu]", "extended"),
        ("standalone", json!({}), "environmentType", "Standalone"),
        (POD, json!({"mode": "Quiz"}), "mode", "Exercise"),
        (POD, json!({"image": null}), "image", "has no image"),
        (POD, json!({"storageClassName": "Fast Disks", "persistent": true}), "storageClassName", "storage class"),
        ("CloudVM", json!({"image": "https://images.example/os.img"}), "persistent", "must be persistent"),
        ("LocalVM", json!({"image": format!("{}/golden", ns.name)}), "persistent", "must be persistent"),
        ("CloudVM", json!({"persistent": true}), "image", "http or https URL"),
        ("LocalVM", json!({"persistent": true}), "image", "namespace/name"),
        ("LocalVM", json!({"persistent": true, "image": "theirs/disk"}), "image", "may not take data"),
        (VM, mounting_from("theirs"), "sharedVolumeMounts[0].sharedVolume.namespace", "may not take data"),
        (VM, json!({"name": "Web_1"}), "name", "web-1"),
        (VM, json!({"name": "pe"}), "name", "public exposure"),
        (POD, json!({"name": "content-downloader"}), "name", "an init container"),
        ("Container", json!({"name": "xvnc", "mode": "Standard"}), "name", "the desktop"),
        ("Container", json!({"name": "websockify", "mode": "Standard"}), "name", "the desktop"),
        (POD, relative, "containerStartupOptions.contentPath", "absolute"),
        (POD, mounting(&[("a", "/media/data/")]), "sharedVolumeMounts[0].mountPath", "something else is mounted"),
        (VM, mounting(&[("a", "/media/mydrive")]), "sharedVolumeMounts[0].mountPath", "something else is mounted"),
        (VM, mounting(&[("a", "/a"), ("a", "/b")]), "sharedVolumeMounts[1].sharedVolume.name", "mounted twice"),
        (VM, mounting(&[("a.b", "/a"), ("a-b", "/b")]), "sharedVolumeMounts[1].sharedVolume.name", "same claim"),
    ] {
        let environments = json!([environment("fine", VM, json!({})), environment("web", class, changes)]);
        creation(&ns, environments).denies(&[(&format!("spec.environmentList[1].{field}"), text)]);
    }
}

#[test]
fn it_needs_one_to_ten_environments_and_lifetimes_that_crownlabs_can_read() {
    let ns = World::shared().namespace();
    creation(&ns, json!([])).denies(&[("spec.environmentList", "has no environment")]);
    let eleven = (0..11).map(|number| environment(&format!("vm{number}"), VM, json!({}))).collect();
    let times = json!({"deleteAfter": "30s", "cleanup": {"deleteAfterCreation": "+1d", "stopAfterInactivity": "30s"}});
    Ruling::on_creation(&ns, &merged(template(&ns, "course", eleven), json!({"spec": times}))).denies(&[
        ("spec.environmentList", "at most 10"),
        ("spec.deleteAfter", "not a lifetime"),
        ("spec.cleanup.deleteAfterCreation", "not a lifetime"),
    ]);
}

#[test]
fn small_memory_and_short_or_long_names_are_admitted() {
    let ns = World::shared().namespace();
    let environments = json!([
        environment("a", "Container", json!({"resources": {"memory": "1G", "cpu": "8"}})),
        environment("a-name-of-22-character", VM, json!({"resources": {"memory": 536_870_912, "cpu": "8000m"}})),
        environment("xvnc", "Container", json!({})),
    ]);
    creation(&ns, environments).is_silent_on("spec");
}

#[test]
fn a_missing_disk_or_volume_and_a_mode_without_login_warn() {
    let ns = World::shared().namespace();
    let doubtful = json!({"persistent": true, "mode": "Exam", "resources": {"disk": null}});
    creation(&ns, json!([merged(merged(web(), doubtful), mounting(&[("data", "/data")]))]))
        .warns("spec.environmentList[0].resources.disk", "has no disk")
        .warns("spec.environmentList[0].mode", "no login")
        .warns("spec.environmentList[0].sharedVolumeMounts[0].sharedVolume", "does not exist");
}

#[test]
fn an_environment_in_use_keeps_its_nature() {
    let ns = World::shared().namespace();
    offer(&ns, "course", json!([web()]));
    let edit = |it| Ruling::on_edit(&ns, "Template", "course", json!({"spec": {"environmentList": [it]}}));
    edit(persistent("web", VM)).is_silent_on("spec");
    start(&ns, "lab", "course", json!({}));
    phase(&ns, "lab", "Starting");
    edit(persistent("web", "Standalone")).denies(&[("spec.environmentList[0].persistent", "an Instance uses")]);
    edit(environment("web", VM, json!({}))).denies(&[("spec.environmentList[0].environmentType", "an Instance uses")]);
    edit(environment("web", "Container", json!({"image": "lab:2"}))).is_silent_on("spec");
    edit(environment("site", "Standalone", json!({}))).warns("spec.environmentList", "stopped with its disk kept");
}

#[test]
fn a_stored_template_takes_no_foreign_volume_until_the_operator_lists_its_namespace() {
    let world = spare::lock(&[]);
    let ns = world.namespace();
    cluster_wide(&ns, "Tenant", &ns.name, json!({"spec": {}}));
    world.namespace_named("library").create("SharedVolume", "data", json!({"spec": {}}));
    let environments = json!([environment("ide", "Standalone", mounting_from("library")), web()]);
    spare::store_unjudged(&world, &[template(&ns, "course", environments), instance(&ns, "lab", "course", json!({}))]);
    assert!(ns.reason("Instance", "lab", "TemplateInvalid").contains(r#"take data from the namespace "library""#));
    assert_eq!([names(&ns, "Deployment"), names(&ns, CLAIM)], [json!(["lab-web"]), json!([])]);
    Ruling::on_edit(&ns, "Template", "course", json!({"spec": {"description": "still editable"}})).admits();

    world.restart_with(&["--instance-source-namespaces=library"]);
    assert_eq!(ns.exists(CLAIM, "data-lab-mirror")["spec"]["dataSourceRef"]["namespace"], "library");
}
