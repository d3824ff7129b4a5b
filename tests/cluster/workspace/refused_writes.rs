//! A write that a policy refuses shows in the `Reconciled` condition and in an event, and is made once it is allowed.

use serde_json::json;

use super::{GATEWAY_ROUTING, STOPPED, VOUCHED, notebook_route, pvcviewer};
use crate::harness::kubeflow::*;
use crate::harness::policy::Rule;
use crate::harness::{Namespace, World, condition, eventually, spare};
use crate::{instance, submarine};

const REFUSAL: &str = "the change freeze forbids this";

/// A policy that refuses berth one operation on one resource in the test's namespace, until it is dropped.
struct Policy<'a> {
    ns: &'a Namespace<'a>,
    rule: Rule<'a>,
}

impl<'a> Policy<'a> {
    fn against_deleting(ns: &'a Namespace, kind: &str, name: &str) -> Self {
        Self { ns, rule: Rule::enforce(ns, (kind, name), None, "false", REFUSAL) }
    }

    /// The object's status can still be written.
    fn against_patching(ns: &'a Namespace, kind: &str, name: &str) -> Self {
        Self { ns, rule: Rule::enforce(ns, (kind, name), Some(json!({})), "false", REFUSAL) }
    }

    /// Asserts that the parent reports the refusal, and that the reason of its `Ready` is `ready` all the same.
    #[track_caller]
    fn assert_reported(&self, kind: &str, name: &str, ready: &str) {
        let parent = self.ns.wait(kind, name, |parent| condition(parent, "Reconciled")["status"] == "False");
        let reconciled = condition(&parent, "Reconciled");
        assert_eq!(reconciled["reason"], "WriteFailed");
        assert_has(reconciled["message"].as_str().unwrap(), REFUSAL);
        let event = self.ns.event(name, "WriteFailed");
        assert_eq!(event["type"], "Warning");
        assert_has(event["message"].as_str().unwrap(), REFUSAL);
        let status = json!(if ready == "Running" { "True" } else { "False" });
        let actual = condition(&parent, "Ready");
        assert_eq!((&actual["status"], &actual["reason"]), (&status, &json!(ready)), "{actual}");
    }

    /// Lifts the policy, touches the parent, and waits for its condition to go.
    #[track_caller]
    fn lift(&self, kind: &str, name: &str) {
        self.rule.lift();
        self.ns.patch(kind, name, annotated("berth.dev/nudge", "lifted"));
        self.ns.wait(kind, name, |parent| condition(parent, "Reconciled").is_null());
    }
}

fn unpublish_a_pvcviewer_that_must_keep(child: &str) {
    let ns = World::shared().namespace();
    claim(&ns, "data", &["ReadWriteMany"]);
    ns.create("PVCViewer", "files", pvcviewer("browser:1"));
    ns.mark_ready("Deployment", "pvcviewer-files");
    ns.reason("PVCViewer", "files", "Running");
    let policy = Policy::against_deleting(&ns, child, "pvcviewer-files");
    ns.patch("PVCViewer", "files", json!({"spec": {"networking": null}}));
    policy.assert_reported("PVCViewer", "files", "Running");
    policy.lift("PVCViewer", "files");
    ns.gone(child, "pvcviewer-files");
}

#[test]
fn a_pvcviewer_says_that_its_route_cannot_be_deleted() {
    unpublish_a_pvcviewer_that_must_keep("VirtualService");
}

#[test]
fn a_pvcviewer_says_that_its_service_cannot_be_deleted() {
    unpublish_a_pvcviewer_that_must_keep("Service");
}

fn stop_an_instance_that_must_keep(child: &str) {
    let ns = World::shared().namespace();
    instance::launch(&ns, "lab", json!([instance::web()]));
    let policy = Policy::against_deleting(&ns, child, "lab-web");
    instance::switch(&ns, "lab", false);
    policy.assert_reported("Instance", "lab", "Stopped");
    policy.lift("Instance", "lab");
    ns.gone(child, "lab-web");
}

#[test]
fn a_stopped_instance_says_that_its_route_cannot_be_deleted() {
    stop_an_instance_that_must_keep("Ingress");
}

#[test]
fn a_stopped_instance_says_that_its_service_cannot_be_deleted() {
    stop_an_instance_that_must_keep("Service");
}

fn disable_a_component_that_must_keep(child: &str, name: &str) {
    let ns = World::shared().namespace();
    submarine::launch(&ns, json!({}));
    submarine::mark_ready(&ns, &submarine::COMPONENTS);
    ns.reason("Submarine", submarine::NAME, "Running");
    let policy = Policy::against_deleting(&ns, child, name);
    submarine::edit(&ns, json!({"mlflow": {"enabled": false}}));
    policy.assert_reported("Submarine", submarine::NAME, "Running");
    policy.lift("Submarine", submarine::NAME);
    ns.gone(child, name);
}

#[test]
fn a_submarine_says_that_a_disabled_component_cannot_be_deleted() {
    disable_a_component_that_must_keep("Deployment", "submarine-mlflow");
}

#[test]
fn a_submarine_says_that_a_disabled_components_service_cannot_be_deleted() {
    disable_a_component_that_must_keep("Service", "submarine-mlflow-service");
}

#[test]
fn a_notebook_and_a_submarine_say_that_their_routes_outlast_routing() {
    let world = spare::lock(&[GATEWAY_ROUTING, VOUCHED]);
    let ns = world.namespace();
    ns.create("Notebook", "lab", notebook(json!({})));
    submarine::launch(&ns, json!({}));
    ns.exists("HTTPRoute", &notebook_route(&ns));
    let policy = Policy::against_deleting(&ns, "HTTPRoute", submarine::ROUTE);
    world.restart_with(&["--routing=none"]);
    let parents = [("Notebook", "lab"), ("Submarine", submarine::NAME)];
    parents.iter().for_each(|(kind, name)| policy.assert_reported(kind, name, "Starting"));
    parents.iter().for_each(|(kind, name)| policy.lift(kind, name));
    eventually("the routes to go", || ns.list("HTTPRoute").is_empty());
}

#[test]
fn a_new_viewer_says_that_the_oldest_cannot_be_evicted() {
    let tuned = Tuned::shared();
    let ns = tuned.namespace();
    for name in ["a", "b", "c"] {
        ns.create("Viewer", name, tensorboard("/logs"));
        ns.reason("Viewer", name, "Starting");
    }
    let policy = Policy::against_deleting(&ns, "Viewer", "a");
    ns.create("Viewer", "d", tensorboard("/logs"));
    policy.assert_reported("Viewer", "d", "Starting");
    policy.lift("Viewer", "d");
    ns.gone("Viewer", "a");
}

/// Stands in for the StatefulSet's controller, whose pod is not ready and comes from an earlier template.
fn supersede_a_pod_that_must_stay(ns: &Namespace, kind: &str, name: &str, set_name: &str) {
    let (set, pod) = (ns.exists("StatefulSet", set_name), format!("{set_name}-0"));
    let owner = json!({"apiVersion": "apps/v1", "kind": "StatefulSet", "name": set_name, "uid": set["metadata"]["uid"], "controller": true});
    let metadata = json!({"labels": {"controller-revision-hash": "old"}, "ownerReferences": [owner]});
    ns.create("Pod", &pod, merged(set["spec"]["template"].clone(), json!({"metadata": metadata})));
    let policy = Policy::against_deleting(ns, "Pod", &pod);
    let status = json!({"observedGeneration": set["metadata"]["generation"], "replicas": 1, "updateRevision": "new"});
    ns.patch("StatefulSet", &format!("{set_name}/status"), json!({"status": status}));
    policy.assert_reported(kind, name, "Starting");
    policy.lift(kind, name);
    ns.gone("Pod", &pod);
}

#[test]
fn a_notebook_says_that_its_superseded_pod_cannot_be_deleted() {
    let ns = World::shared().namespace();
    ns.create("Notebook", "lab", notebook(json!({})));
    supersede_a_pod_that_must_stay(&ns, "Notebook", "lab", "lab");
}

#[test]
fn a_submarine_says_that_its_superseded_database_pod_cannot_be_deleted() {
    let ns = World::shared().namespace();
    submarine::launch(&ns, json!({}));
    supersede_a_pod_that_must_stay(&ns, "Submarine", submarine::NAME, "submarine-database");
}

#[test]
fn an_idle_notebook_says_that_it_cannot_be_stopped() {
    let tuned = Tuned::shared();
    let ns = tuned.namespace();
    ns.create("Notebook", "lab", merged(notebook(json!({})), annotated("berth.dev/idle-time", "1s")));
    let policy = Policy::against_patching(&ns, "Notebook", "lab");
    pod_of(&ns, "StatefulSet", "lab", None, json!({"phase": "Pending"}));
    policy.assert_reported("Notebook", "lab", "Starting");
    policy.lift("Notebook", "lab");
    ns.wait("Notebook", "lab", |lab| lab["metadata"]["annotations"][STOPPED].is_string());
    ns.wait("StatefulSet", "lab", |set| set["spec"]["replicas"] == 0);
}

#[test]
fn an_instance_says_that_its_labels_cannot_follow_its_template() {
    let ns = World::shared().namespace();
    instance::launch(&ns, "lab", json!([instance::web()]));
    ns.mark_ready("Deployment", "lab-web");
    ns.reason("Instance", "lab", "Running");
    let policy = Policy::against_patching(&ns, "Instance", "lab");
    ns.patch("Template", "lab", json!({"spec": {"workspace.crownlabs.polito.it/WorkspaceRef": {"name": "moved"}}}));
    policy.assert_reported("Instance", "lab", "Running");
    policy.lift("Instance", "lab");
    ns.wait("Instance", "lab", |lab| lab["metadata"]["labels"]["crownlabs.polito.it/workspace"] == "moved");
}
