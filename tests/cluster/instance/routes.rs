//! Ingresses, HTTPRoutes and URLs.

use super::*;
use crate::harness::{World, spare};

fn nginx<'a>(ingress: &'a Value, key: &str) -> &'a Value {
    &ingress["metadata"]["annotations"][format!("nginx.ingress.kubernetes.io/{key}")]
}

#[test]
fn each_environment_with_a_gui_gets_the_path_and_rewrite_that_it_expects() {
    let ns = World::shared().namespace();
    let environments = json!([
        environment("vm", VM, json!({})),
        environment("box", "Container", json!({"rewriteURL": true})),
        environment("desk", "Container", json!({"rewriteURL": true, "mode": "Standard"})),
        environment("exam", "Standalone", json!({"mode": "Exam"})),
    ]);
    let uid = launch(&ns, "lab", environments);
    for (name, ending, kind, target, host) in [
        ("vm", "/(.*)", "ImplementationSpecific", json!("/$1"), "crownlabs.polito.it"),
        ("box", "(/|$)(.*)", "ImplementationSpecific", json!("/$2"), "crownlabs.polito.it"),
        ("desk", "", "Prefix", json!(null), "crownlabs.polito.it"),
        ("exam", "", "Prefix", json!(null), "exam.crownlabs.polito.it"),
    ] {
        let ingress = ns.exists("Ingress", &format!("lab-{name}"));
        let (rule, base) = (&ingress["spec"]["rules"][0], format!("/instance/{uid}/{name}{ending}"));
        let path = &rule["http"]["paths"][0];
        assert_eq!([&path["path"], &path["pathType"], &rule["host"]], [&base, kind, host]);
        assert_eq!((nginx(&ingress, "rewrite-target"), nginx(&ingress, "auth-url")), (&target, &json!("/auth")));
    }
    let url = format!("https://crownlabs.polito.it/instance/{uid}/");
    assert_eq!(phase(&ns, "lab", "Starting")["url"], url);
    switch(&ns, "lab", false);
    let status = phase(&ns, "lab", "Off");
    assert_eq!((&status["url"], &status["environments"][0]["expositionAccepted"]), (&json!(url), &json!(false)));

    launch(&ns, "blind", json!([merged(web(), json!({"guiEnabled": false}))]));
    assert_eq!((&phase(&ns, "blind", "Starting")["url"], names(&ns, "Ingress")), (&Value::Null, json!([])));
}

#[test]
fn routes_follow_the_settings_and_the_old_one_serves_until_the_new_one_is_accepted() {
    const HOST: &str = "--instance-host=labs.example";
    const LOGIN: &str = "--instance-auth-url=https://login.example";
    const GUESTS: &str = "--instance-unauthenticated-modes";
    let world = spare::lock(&[HOST, LOGIN, GUESTS]);
    let ns = world.namespace();
    let uid = launch(&ns, "lab", json!([merged(web(), json!({"rewriteURL": true}))]));
    launch(&ns, "exam", json!([merged(web(), json!({"mode": "Exam"}))]));
    let sign_in = "https://login.example/start?rd=$escaped_request_uri";
    assert_eq!(nginx(&ns.exists("Ingress", "lab-web"), "auth-signin"), sign_in);
    assert_eq!(nginx(&ns.exists("Ingress", "exam-web"), "auth-url"), &Value::Null);
    let deployment = ns.exists("Deployment", "lab-web");

    world.restart_with(&[
        "--instance-gateway-api",
        "--instance-gateway=edge/main",
        "--gateway-has-login",
        HOST,
        GUESTS,
    ]);
    let rewrite = ns.exists("HTTPRoute", "lab-web")["spec"]["rules"][0]["filters"][0]["urlRewrite"]["path"].take();
    assert_eq!(rewrite, json!({"type": "ReplacePrefixMatch", "replacePrefixMatch": ""}));
    assert_eq!(ns.exists("HTTPRoute", "exam-web")["spec"]["hostnames"], json!(["exam.labs.example"]));
    let accepted =
        |is: bool| ns.wait("Instance", "lab", |it| it["status"]["environments"][0]["expositionAccepted"] == is);
    accepted(false);
    ns.assert_at_rest("Instance");
    assert!(ns.get("Ingress", "lab-web").is_some());
    let time = "2026-01-01T00:00:00Z";
    let yes = json!({"type": "Accepted", "status": "True", "reason": "Ok", "message": "", "lastTransitionTime": time});
    let parent = json!({"parentRef": {"name": "main"}, "controllerName": "example.com/stand-in", "conditions": [yes]});
    ns.patch("HTTPRoute", "lab-web/status", json!({"status": {"parents": [parent]}}));
    accepted(true);
    ns.gone("Ingress", "lab-web");

    ns.patch("Template", "lab", json!({"spec": {"environmentList": [web()]}}));
    let guard = json!({"type": "ExtensionRef", "extensionRef": {"group": "example.com", "kind": "Login", "name": "a"}});
    let filter = format!("--route-filter={guard}");
    world.restart_with(&["--instance-gateway-api", "--instance-gateway=edge/main", HOST, &filter]);
    ns.wait("HTTPRoute", "exam-web", |route| route["spec"]["hostnames"].is_null());
    let guarded = ns.wait("HTTPRoute", "lab-web", |route| route["spec"]["rules"][0]["filters"][0] == guard);
    let rewrite_now = &guarded["spec"]["rules"][0]["filters"][1]["urlRewrite"]["path"];
    assert_eq!(*rewrite_now, rewrite, "the pod is as it was before the Template's edit");

    world.restart_with(&["--instance-direct-status-url", HOST, LOGIN]);
    ns.gone("HTTPRoute", "lab-web");
    ns.wait("Ingress", "exam-web", |ingress| nginx(ingress, "auth-url") == "https://login.example/auth");
    ns.wait("Instance", "lab", |it| it["status"]["url"] == format!("https://labs.example/instance/{uid}/web/"));
    world.restart_with(&["--instance-auth=false"]);
    ns.wait("Ingress", "lab-web", |it| nginx(it, "auth-url").is_null() && nginx(it, "auth-signin").is_null());
    ns.wait("Instance", "lab", |it| it["status"]["url"] == format!("https://labs.example/instance/{uid}/"));
    assert_eq!(ns.exists("Deployment", "lab-web"), deployment);
}
