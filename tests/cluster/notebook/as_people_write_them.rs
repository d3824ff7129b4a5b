//! Notebooks as people really write and edit them.

use serde_json::{Value, json};

use super::STOPPED;
use crate::harness::kubeflow::*;
use crate::harness::{Namespace, Ruling, World, eventually};

const ENV: &str = "spec.template.spec.containers[0].env";

fn with_server(server: Value) -> Value {
    notebook(json!({"containers": [merged(json!({"name": "server", "image": "lab:1"}), server)]}))
}

fn template_of(ns: &Namespace, name: &str, body: Value) -> Value {
    ns.create("Notebook", name, body);
    ns.exists("StatefulSet", name)["spec"]["template"].take()
}

fn base_url_argument() -> Value {
    json!({"name": "NOTEBOOK_ARGS", "value": "--ServerApp.base_url=$(NB_PREFIX)"})
}

#[test]
fn the_prefix_stands_before_a_variable_that_refers_to_it() {
    let ns = World::shared().namespace();
    let template = template_of(&ns, "lab", with_server(json!({"env": [{"name": "FIRST"}, base_url_argument()]})));
    let names: Vec<_> = items(&template["spec"]["containers"][0]["env"]).iter().map(|it| &it["name"]).collect();
    assert_eq!(names, ["FIRST", "NB_PREFIX", "NOTEBOOK_ARGS"]);
}

#[test]
fn one_of_jupyters_own_images_is_warned_of_until_it_is_told_its_path() {
    let ns = World::shared().namespace();
    let ruling = |env: Value| {
        let server = json!({"image": "quay.io/jupyter/base-notebook:2025-12-31", "env": env});
        Ruling::on_creation(&ns, &ns.object("Notebook", "lab", with_server(server)))
    };
    ruling(json!([])).warns(ENV, "--ServerApp.base_url=$(NB_PREFIX)");
    ruling(json!([base_url_argument()])).is_silent_on(ENV);
}

#[test]
fn service_links_are_off_unless_the_user_turns_them_on() {
    let ns = World::shared().namespace();
    assert_eq!(template_of(&ns, "jupyter", notebook(json!({})))["spec"]["enableServiceLinks"], false);
    let linked = notebook(json!({"enableServiceLinks": true}));
    assert_eq!(template_of(&ns, "linked", linked)["spec"]["enableServiceLinks"], true);
}

#[test]
fn the_default_group_walks_the_files_only_at_the_first_start() {
    let template = template_of(&World::shared().namespace(), "lab", notebook(json!({})));
    assert_eq!(template["spec"]["securityContext"], json!({"fsGroup": 100, "fsGroupChangePolicy": "OnRootMismatch"}));
}

#[test]
fn autoscalers_are_told_to_leave_the_pod_unless_the_notebook_says_otherwise() {
    const EVICTABLE: &str = "cluster-autoscaler.kubernetes.io/safe-to-evict";
    let ns = World::shared().namespace();
    let annotations = template_of(&ns, "lab", notebook(json!({})))["metadata"]["annotations"].take();
    assert_eq!(annotations, super::not_to_be_evicted());
    let willing = merged(notebook(json!({})), annotated(EVICTABLE, "true"));
    assert_eq!(template_of(&ns, "willing", willing)["metadata"]["annotations"][EVICTABLE], "true");
}

#[test]
fn an_edit_warns_of_a_restart_only_if_there_will_be_one() {
    let ns = World::shared().namespace();
    ns.create("Notebook", "lab", notebook(json!({})));
    ns.mark_ready("StatefulSet", "lab");
    ns.wait("Notebook", "lab", |lab| lab["status"]["readyReplicas"] == 1);
    let edit = |patch: Value| Ruling::on_edit(&ns, "Notebook", "lab", patch);
    let new_image = with_server(json!({"image": "lab:2"}));
    edit(new_image.clone()).warns("spec", "this edit restarts the server");
    edit(json!({"metadata": {"labels": {"team": "a"}}})).is_silent_on("spec:");
    edit(merged(new_image, annotated(STOPPED, "now"))).is_silent_on("spec:");
}

#[test]
fn every_start_and_stop_is_logged_with_its_cause() {
    let ns = World::shared().namespace();
    let mut log = ns.world.berth().tail().unwrap();
    let mut next_switch = || {
        eventually("a start or a stop in the log", || {
            let entries =
                log.new_lines().unwrap().into_iter().map(|line| serde_json::from_str::<Value>(&line).unwrap());
            let mut switches =
                entries.filter(|entry| entry["span"]["namespace"] == ns.name && entry["cause"].is_string());
            switches.next().map(|entry| format!("{} {}", entry["message"], entry["cause"]))
        })
    };
    ns.create("Notebook", "lab", notebook(json!({})));
    assert_eq!(next_switch(), format!(r#""started" "it does not have the annotation {STOPPED}""#));
    ns.patch("Notebook", "lab", annotated(STOPPED, "now"));
    assert_eq!(next_switch(), format!(r#""stopped" "it has the annotation {STOPPED}""#));
}
