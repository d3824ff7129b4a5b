//! Each rejection and warning of an Instance, but for quota.

use super::*;
use crate::harness::{Ruling, World};

fn creation(ns: &Namespace, name: &str, template: &str, changes: Value) -> Ruling {
    Ruling::on_creation(ns, &instance(ns, name, template, changes))
}

#[test]
fn it_needs_a_spec_and_names_that_fit_services_and_labels() {
    let ns = World::shared().namespace();
    offer(&ns, "course", json!([web()]));
    Ruling::on_creation(&ns, &ns.object("Instance", "lab", json!({}))).denies(&[("spec", "has no spec")]);
    creation(&ns, "1st", "course", json!({})).denies(&[("metadata.name", r#"Try "inst-1st""#)]);
    creation(&ns, &"a".repeat(60), "course", json!({})).denies(&[("metadata.name", "at most 59 fit")]);
    creation(&ns, &"a".repeat(59), "course", json!({})).admits();
    let long = "a".repeat(64);
    creation(&ns, &long, &long, json!({TENANT: {"name": ""}})).denies(&[
        ("metadata.name", "at most 63 fit"),
        (&format!("{TEMPLATE_FIELD}.name"), "at most 63"),
        (&format!("{TENANT_FIELD}.name"), "names no Tenant"),
    ]);
}

#[test]
fn two_instances_may_not_contend_for_a_childs_name() {
    let ns = World::shared().namespace();
    offer(&ns, "short", json!([environment("web1", "Standalone", json!({}))]));
    offer(&ns, "long", json!([environment("b-web1", "Standalone", json!({}))]));
    start(&ns, "a-b", "short", json!({"running": false}));
    phase(&ns, "a-b", "Off");
    for (name, template) in [("a.b", "short"), ("a", "long")] {
        creation(&ns, name, template, json!({}))
            .denies(&[("metadata.name", r#""a-b-web1", like those of Instance "a-b""#)]);
    }
    creation(&ns, "a", "short", json!({})).admits();
}

#[test]
fn its_references_never_change_and_a_tenants_namespace_is_that_tenants_alone() {
    let ns = World::shared().namespace();
    launch(&ns, "lab", json!([web()]));
    let edit = |spec: Value| Ruling::on_edit(&ns, "Instance", "lab", json!({"spec": spec}));
    edit(json!({TEMPLATE: {"name": "other"}, TENANT: {"name": "other"}}))
        .denies(&[(TEMPLATE_FIELD, "cannot change"), (TENANT_FIELD, "cannot change")]);
    edit(json!({TEMPLATE: {"namespace": ns.name}})).admits();

    let labels = json!({"crownlabs.polito.it/type": "tenant", "crownlabs.polito.it/name": "student"});
    ns.create("Namespace", "tenant-student", json!({"metadata": {"namespace": null, "labels": labels}}));
    let home = ns.world.namespace_named("tenant-student");
    creation(&home, "lab", "course", json!({}))
        .denies(&[(&format!("{TENANT_FIELD}.name"), r#"belongs to the Tenant "student""#)]);
    creation(&home, "lab", "course", json!({TENANT: {"name": "student"}})).admits();
}

#[test]
fn exposed_ports_must_be_distinct_and_a_persistent_environment_needs_a_disk() {
    let ns = World::shared().namespace();
    offer(&ns, "course", json!([merged(persistent("web", "Standalone"), json!({"resources": {"disk": null}}))]));
    let ports = json!([
        {"name": "a", "targetPort": 1, "port": 80},
        {"name": "a", "targetPort": 2},
        {"name": "b", "targetPort": 2},
        {"name": "c", "targetPort": 3, "port": 80},
    ]);
    creation(&ns, "lab", "course", json!({"publicExposure": {"ports": ports}})).denies(&[
        ("spec.publicExposure.ports[1].name", "another port has"),
        ("spec.publicExposure.ports[2].targetPort", "another port has"),
        ("spec.publicExposure.ports[3].port", "another port has"),
        (TEMPLATE_FIELD, r#""web" is persistent and has no disk"#),
    ]);
}

#[test]
fn what_may_still_arrive_and_what_is_ignored_only_warn() {
    let ns = World::shared().namespace();
    launch(&ns, "course", json!([web()]));
    phase(&ns, "course", "Starting");
    creation(&ns, "lab", "coarse", json!({TENANT: {"name": "nobody-at-all"}}))
        .warns(TEMPLATE_FIELD, r#"Did you mean "course"?"#)
        .warns(TENANT_FIELD, "does not exist");
    let moot = json!({
        "contentUrls": {"wbe": {"origin": "https://files.example/a"}},
        "customizationUrls": {"contentOrigin": "https://files.example/b"},
        "nodeSelector": {"pool": "labs"},
        "publicExposure": {"ports": [{"name": "ssh", "targetPort": 22}]},
    });
    creation(&ns, "lab", "course", moot)
        .warns("spec.contentUrls[wbe]", "has no environment")
        .warns("spec.customizationUrls", "older form")
        .warns("spec.nodeSelector", "counts only if")
        .warns("spec.publicExposure", "does not serve public exposure");
}

#[test]
fn a_generated_name_works_like_any_other() {
    let ns = World::shared().namespace();
    offer(&ns, "course", json!([web()]));
    let metadata = json!({"metadata": {"name": null, "generateName": "lab-"}});
    let created = ns.world.api.create(&merged(instance(&ns, "", "course", json!({})), metadata)).unwrap();
    phase(&ns, created["metadata"]["name"].as_str().unwrap(), "Starting");
    assert!(ns.list("Instance")[0]["spec"]["prettyName"].is_string());
}
