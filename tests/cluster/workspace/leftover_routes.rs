//! A login that is turned on also reaches the routes that berth no longer renders. One that cannot carry it is deleted.

use serde_json::{Value, json};

use super::*;
use crate::harness::kubeflow::{items, notebook};
use crate::harness::{eventually, spare};
use crate::{instance, submarine};

const GUESTS: &str = "--instance-unauthenticated-modes";
const ALLOWANCES: [&str; 2] = ["--pvcviewer-base-prefixes=/a/b", "--submarine-allowed-gateways=edge/other"];
const AUTH_URL: &str = "nginx.ingress.kubernetes.io/auth-url";

/// Creates a parent whose route berth will not render once the `ALLOWANCES` are gone, and returns that route.
type Leftover = fn(ns: &Namespace, route_kind: &str) -> Value;

fn of_a_pvcviewer(ns: &Namespace, route_kind: &str) -> Value {
    let prefix = json!({"spec": {"networking": {"basePrefix": "/a/b"}}});
    ns.create("PVCViewer", "files", merged(pvcviewer("browser:1"), prefix));
    ns.exists(route_kind, "pvcviewer-files")
}

fn of_a_submarine(ns: &Namespace, route_kind: &str) -> Value {
    submarine::launch(ns, json!({"virtualservice": {"gateways": ["edge/other"]}}));
    ns.exists(route_kind, submarine::ROUTE)
}

fn of_a_notebook_without_an_image(ns: &Namespace, route_kind: &str) -> Value {
    of_an_invalid_notebook(ns, route_kind, json!([{"name": "server"}]))
}

fn of_a_notebook_with_a_mistyped_spec(ns: &Namespace, route_kind: &str) -> Value {
    of_an_invalid_notebook(ns, route_kind, json!("one"))
}

fn of_an_invalid_notebook(ns: &Namespace, route_kind: &str, containers: Value) -> Value {
    let rewrite = json!({"metadata": {"annotations": {"notebooks.kubeflow.org/http-rewrite-uri": "/"}}});
    ns.create("Notebook", "lab", merged(notebook(json!({})), rewrite));
    let route = ns.exists(route_kind, &notebook_route(ns));
    let damage = notebook(json!({"containers": containers}));
    spare::without_webhooks(ns.world, || {
        eventually("the API server to forget the webhooks", || {
            ns.world.api.merge_patch("kubeflow.org/v1beta1", "Notebook", &ns.name, "lab", &damage).map(drop)
        });
    });
    ns.reason("Notebook", "lab", "InvalidSpec");
    route
}

/// Creates an Instance whose route has a rewrite, deletes its Template, and returns the route.
fn of_an_instance(ns: &Namespace, route_kind: &str, name: &str, mode: Option<&str>) -> Value {
    instance::launch(ns, name, json!([merged(instance::web(), json!({"rewriteURL": true, "mode": mode}))]));
    let route = ns.exists(route_kind, &format!("{name}-web"));
    ns.delete("Template", name);
    ns.reason("Instance", name, "TemplateNotFound");
    route
}

fn name(route: &Value) -> &str {
    route["metadata"]["name"].as_str().unwrap()
}

/// Waits for the login to come first in every rule of the HTTPRoute, and asserts that the rest is as it was.
#[track_caller]
fn assert_gets_the_filter(ns: &Namespace, before: &Value) {
    let login: Value = serde_json::from_str(LOGIN_FILTER.split_once('=').unwrap().1).unwrap();
    let has_login = |rule: &Value| rule["filters"][0] == login;
    let after = ns.wait("HTTPRoute", name(before), |route| items(&route["spec"]["rules"]).iter().any(has_login));
    let with_login = |rule: &Value| {
        let filters: Vec<_> = [&login].into_iter().chain(items(&rule["filters"])).collect();
        merged(rule.clone(), json!({"filters": filters}))
    };
    assert_eq!(after["spec"]["rules"], items(&before["spec"]["rules"]).iter().map(with_login).collect::<Value>());
    assert_eq!(after["spec"]["parentRefs"], before["spec"]["parentRefs"]);
}

/// Waits for the Ingress to have the login, and asserts that the rest is as it was.
#[track_caller]
fn assert_gets_the_annotations(ns: &Namespace, before: &Value) {
    let after = ns.wait("Ingress", name(before), |ingress| ingress["metadata"]["annotations"][AUTH_URL].is_string());
    let login = json!({
        AUTH_URL: "https://login.example/auth",
        "nginx.ingress.kubernetes.io/auth-signin": "https://login.example/start?rd=$escaped_request_uri",
    });
    assert_eq!(after["metadata"]["annotations"], merged(before["metadata"]["annotations"].clone(), login));
    assert_eq!(after["spec"], before["spec"]);
}

#[test]
fn the_ingress_of_an_instance_without_its_template_gets_the_login() {
    let world = spare::lock(&[NO_INGRESS_LOGIN]);
    let ns = world.namespace();
    let ingress = of_an_instance(&ns, "Ingress", "lab", None);
    world.restart_with(&[INGRESS_LOGIN]);
    assert_gets_the_annotations(&ns, &ingress);
    ns.assert_at_rest("Instance");
}

#[test]
fn the_ingress_of_an_exam_without_its_template_gets_the_login_once_exams_need_one() {
    let world = spare::lock(&[INGRESS_LOGIN, GUESTS]);
    let ns = world.namespace();
    let ingress = of_an_instance(&ns, "Ingress", "exam", Some("Exam"));
    ns.await_passes("Instance");
    assert_eq!(ns.exists("Ingress", "exam-web")["metadata"]["annotations"][AUTH_URL], Value::Null);
    world.restart_with(&[INGRESS_LOGIN]);
    assert_gets_the_annotations(&ns, &ingress);
    ns.assert_at_rest("Instance");
}

#[test]
fn the_httproute_of_an_instance_without_its_template_gets_the_login() {
    let world = spare::lock(&[&INSTANCE_GATEWAY[..], &[VOUCHED]].concat());
    let ns = world.namespace();
    let route = of_an_instance(&ns, "HTTPRoute", "lab", None);
    world.restart_with(&[&INSTANCE_GATEWAY[..], &[LOGIN_FILTER]].concat());
    assert_gets_the_filter(&ns, &route);
    ns.assert_at_rest("Instance");
}

#[test]
fn the_httproute_of_an_exam_without_its_template_gets_the_login_once_exams_need_one() {
    let world = spare::lock(&[&INSTANCE_GATEWAY[..], &[LOGIN_FILTER, GUESTS]].concat());
    let ns = world.namespace();
    let route = of_an_instance(&ns, "HTTPRoute", "exam", Some("Exam"));
    ns.await_passes("Instance");
    assert_eq!(ns.exists("HTTPRoute", "exam-web")["spec"], route["spec"]);
    world.restart_with(&[&INSTANCE_GATEWAY[..], &[LOGIN_FILTER]].concat());
    assert_gets_the_filter(&ns, &route);
    ns.assert_at_rest("Instance");
}

#[test]
fn the_open_ingress_of_an_instance_without_its_template_goes_when_the_login_is_a_filter() {
    let world = spare::lock(&[NO_INGRESS_LOGIN]);
    let ns = world.namespace();
    of_an_instance(&ns, "Ingress", "lab", None);
    world.restart_with(&[&INSTANCE_GATEWAY[..], &[NO_INGRESS_LOGIN, LOGIN_FILTER]].concat());
    ns.gone("Ingress", "lab-web");
    ns.assert_at_rest("Instance");
}

fn assert_the_httproute_gets_the_login(kind: &str, leftover: Leftover) {
    let world = spare::lock(&[&ALLOWANCES[..], &[GATEWAY_ROUTING, VOUCHED]].concat());
    let ns = world.namespace();
    let route = leftover(&ns, "HTTPRoute");
    world.restart_with(&[GATEWAY_ROUTING, LOGIN_FILTER]);
    assert_gets_the_filter(&ns, &route);
    // The pass that wrote the route has yet to write its status and events.
    ns.await_passes(kind);
    ns.assert_at_rest(kind);
}

#[test]
fn the_httproute_of_a_pvcviewer_with_a_forbidden_prefix_gets_the_login() {
    assert_the_httproute_gets_the_login("PVCViewer", of_a_pvcviewer);
}

#[test]
fn the_httproute_of_a_submarine_on_a_forbidden_gateway_gets_the_login() {
    assert_the_httproute_gets_the_login("Submarine", of_a_submarine);
}

#[test]
fn the_httproute_of_an_invalid_notebook_gets_the_login() {
    assert_the_httproute_gets_the_login("Notebook", of_a_notebook_without_an_image);
}

#[test]
fn the_httproute_of_a_mistyped_notebook_gets_the_login() {
    assert_the_httproute_gets_the_login("Notebook", of_a_notebook_with_a_mistyped_spec);
}

fn assert_the_virtualservice_goes(kind: &str, leftover: Leftover) {
    with_every_back_end(|ns, flags| {
        flags.set(&ALLOWANCES);
        let route = leftover(ns, "VirtualService");
        flags.set(&[GATEWAY_ROUTING, LOGIN_FILTER]);
        ns.gone("VirtualService", name(&route));
        // The pass that wrote the route has yet to write its status and events.
        ns.await_passes(kind);
        ns.assert_at_rest(kind);
    });
}

#[test]
fn the_virtualservice_of_a_pvcviewer_with_a_forbidden_prefix_goes_when_the_login_is_a_filter() {
    assert_the_virtualservice_goes("PVCViewer", of_a_pvcviewer);
}

#[test]
fn the_virtualservice_of_a_submarine_on_a_forbidden_gateway_goes_when_the_login_is_a_filter() {
    assert_the_virtualservice_goes("Submarine", of_a_submarine);
}

#[test]
fn the_virtualservice_of_an_invalid_notebook_goes_when_the_login_is_a_filter() {
    assert_the_virtualservice_goes("Notebook", of_a_notebook_without_an_image);
}

#[test]
fn the_virtualservice_of_a_mistyped_notebook_goes_when_the_login_is_a_filter() {
    assert_the_virtualservice_goes("Notebook", of_a_notebook_with_a_mistyped_spec);
}
