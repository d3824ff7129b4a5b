//! berth keeps only a part of a large object, and serves it like any other.

use serde_json::{Value, json};

use crate::harness::kubeflow::{annotated, claim, example, notebook, pod_of, pod_spec, report, running};
use crate::harness::{World, eventually, spare};
use crate::instance::{launch, persistent, phase, switch};

fn with_a_variable_of(letter: &str) -> Value {
    let env = json!([{"name": "BLOB", "value": letter.repeat(400_000)}]);
    notebook(json!({"containers": [{"name": "server", "image": "lab:1", "env": env}]}))
}

fn padded() -> Value {
    annotated("example.com/padding", "x".repeat(100_000))
}

#[test]
fn large_objects_take_little_of_the_cache_also_after_a_restart() {
    let world = spare::lock(&["--routing=none"]);
    let (ns, held) = (world.namespace(), || world.metric("berth_cache_bytes"));
    let before = held();
    for name in ["a", "b", "c", "d"] {
        ns.create("Notebook", name, with_a_variable_of(name));
        pod_of(&ns, "StatefulSet", name, Some("node"), running());
        report(&ns, "Pod", &format!("{name}-0"), "FailedMount", &"x".repeat(1_000_000));
        claim(&ns, name, &["ReadWriteOnce"]);
        ns.patch("PersistentVolumeClaim", name, annotated("example.com/padding", "x".repeat(15_000)));
        ns.event(name, "FailedMount");
    }
    for _ in ["as they came", "as they are listed"] {
        ns.assert_at_rest("Notebook");
        assert!((4_000.0..50_000.0).contains(&(held() - before)), "{} bytes more", held() - before);
        world.berth().restart().unwrap();
    }
    ["a", "b", "c", "d"].into_iter().for_each(|name| ns.delete("Notebook", name));
}

#[test]
fn a_large_notebook_is_edited_repaired_and_stopped() {
    let ns = World::shared().namespace();
    let has = |letter: &str| {
        let wanted = pod_spec(&with_a_variable_of(letter))["containers"][0]["env"][0].clone();
        ns.wait("StatefulSet", "lab", |set| pod_spec(set)["containers"][0]["env"][0] == wanted);
    };
    ns.create("Notebook", "lab", with_a_variable_of("a"));
    has("a");
    // Only what the outline leaves out is changed.
    ns.patch("Notebook", "lab", with_a_variable_of("b"));
    has("b");
    ns.patch("StatefulSet", "lab", with_a_variable_of("c"));
    has("b");
    ns.patch("Notebook", "lab", annotated("kubeflow-resource-stopped", "now"));
    ns.wait("StatefulSet", "lab", |set| set["spec"]["replicas"] == 0);
    ns.reason("Notebook", "lab", "Stopped");
    ns.assert_at_rest("Notebook");
    ns.delete("Notebook", "lab");
}

#[test]
fn every_kind_goes_on_when_it_and_its_children_are_large() {
    let ns = World::shared().namespace();
    for kind in ["pvcviewer", "viewer", "submarine"] {
        assert!(ns.apply(&example(kind, &ns)).succeeded);
    }
    launch(&ns, "lab", json!([persistent("web", "Standalone")]));
    let kinds = ["PVCViewer", "Viewer", "Submarine", "Instance"];
    let name = |object: &Value| object["metadata"]["name"].as_str().unwrap().to_owned();
    ns.exists("Deployment", "lab-web");
    ns.assert_all_at_rest(&kinds);
    for kind in ["Template", "Deployment", "Service"].into_iter().chain(kinds) {
        ns.list(kind).iter().for_each(|object| drop(ns.patch(kind, &name(object), padded())));
    }
    ns.assert_all_at_rest(&kinds);
    let services = ns.list("Service");
    services.iter().for_each(|service| ns.delete("Service", &name(service)));
    eventually("the Services to be made again", || ns.list("Service").len() == services.len());
    ns.patch("Instance", "lab", json!({"spec": {"prettyName": "Large"}}));
    switch(&ns, "lab", false);
    phase(&ns, "lab", "Off");
    ns.wait("Deployment", "lab-web", |deployment| deployment["spec"]["replicas"] == 0);
}

#[test]
fn a_crowd_of_large_objects_that_claim_to_be_its_children_does_not_keep_a_notebook_running() {
    let ns = World::shared().namespace();
    let lab = ns.create("Notebook", "lab", with_a_variable_of("a"));
    let owner = ns.exists("StatefulSet", "lab")["metadata"]["ownerReferences"].take();
    assert_eq!(owner[0]["uid"], lab["metadata"]["uid"]);
    let metadata = json!({"ownerReferences": owner, "annotations": {"padding": "x".repeat(17_000)}});
    for number in 0..70 {
        ns.create("VirtualService", &format!("route-{number}"), json!({"metadata": metadata, "spec": {}}));
    }
    ns.await_passes("Notebook");
    ns.patch("Notebook", "lab", annotated("kubeflow-resource-stopped", "now"));
    ns.wait("StatefulSet", "lab", |set| set["spec"]["replicas"] == 0);
    ns.delete("Notebook", "lab");
}
