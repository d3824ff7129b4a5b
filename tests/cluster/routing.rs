//! Routes under Istio, Gateway API and neither. No gateway runs, so the tests set an HTTPRoute's status.

use serde_json::{Value, json};

use crate::harness::kubeflow::*;
use crate::harness::{GATEWAY_API, ISTIO, Namespace, Setup, World, condition, eventually, gateway, third_party};

const HEADERS: &str = "notebooks.kubeflow.org/http-headers-request-set";

fn files() -> Value {
    json!({"spec": {"pvc": "data", "networking": {"rewrite": "/", "timeout": "1.5m"}}})
}

#[track_caller]
fn routed(ns: &Namespace, status: &str, text: &str) {
    ns.wait("PVCViewer", "files", |viewer| {
        let routed = condition(viewer, "Routed");
        routed["status"] == status && routed["message"].as_str().unwrap().contains(text)
    });
}

#[test]
fn a_route_waits_for_its_api_and_a_new_mode_creates_before_it_removes() {
    let world = World::start(Setup { crds: &[], ..Setup::default() });
    let ns = world.namespace();
    let routes = ["pvcviewer-files".to_owned(), format!("notebook-{}-lab", ns.name)];
    ns.create("PVCViewer", "files", files());
    ns.create("Notebook", "lab", notebook(json!({})));
    ns.mark_ready("Deployment", "pvcviewer-files");
    ns.reason("PVCViewer", "files", "Running");
    routed(&ns, "False", "no VirtualService API");
    ns.assert_at_rest("PVCViewer");
    world.cluster.apply(&third_party(ISTIO)).unwrap();
    routed(&ns, "True", "the VirtualService exists");
    ns.exists("VirtualService", &routes[1]);

    world.restart_with(&["--routing=gateway-api", "--gateway-has-login"]);
    routed(&ns, "False", "no HTTPRoute API");
    ns.settle();
    assert_eq!(ns.list("VirtualService").len(), 2);
    world.cluster.apply(&third_party(GATEWAY_API)).unwrap();
    routes.iter().for_each(|route| gateway::accept(&ns, route));
    routes.iter().for_each(|route| ns.gone("VirtualService", route));

    world.restart_with(&["--routing=istio", "--pvcviewer-base-prefixes=/a/b"]);
    ns.create("PVCViewer", "listed", merged(files(), json!({"spec": {"networking": {"basePrefix": "/a/b"}}})));
    ns.exists("VirtualService", "pvcviewer-listed");
    routes.iter().for_each(|route| ns.gone("HTTPRoute", route));
    world.restart_with(&["--routing=none"]);
    routes.iter().for_each(|route| ns.gone("VirtualService", route));
    ns.gone("VirtualService", "pvcviewer-listed");
    ns.wait("PVCViewer", "files", |viewer| condition(viewer, "Routed").is_null());
    ns.settle();
    for route in &routes {
        let writes = ns.writes().into_iter().filter(|write| {
            write.name == *route && write.code < 300 && ["virtualservices", "httproutes"].contains(&&*write.resource)
        });
        assert_eq!(
            writes.map(|write| format!("{} {}", write.verb, write.resource)).collect::<Vec<_>>().join(", "),
            "create virtualservices, create httproutes, delete virtualservices, \
             create virtualservices, delete httproutes, delete virtualservices"
        );
    }
    assert_eq!(ns.exists("Deployment", "pvcviewer-files")["metadata"]["generation"], 1);
    assert_eq!(ns.exists("StatefulSet", "lab")["metadata"]["generation"], 1);
}

#[test]
fn an_httproute_means_the_same_carries_the_operators_filters_and_shows_the_gateways_verdict() {
    let login = json!({"type": "ExtensionRef", "extensionRef": {"group": "auth.test", "kind": "Login", "name": "sso"}});
    let mirror = json!({"type": "RequestMirror", "requestMirror": {"backendRef": {"name": "audit", "port": 80}}});
    let modifier = |set: Value| json!({"type": "RequestHeaderModifier", "requestHeaderModifier": {"set": set, "remove": ["Cookie"]}});
    let tenant = json!({"name": "X-Tenant", "value": "ours"});
    let filters = format!("--route-filter={}", json!([login, mirror, modifier(json!([tenant]))]));
    let flags = ["--routing=gateway-api", "--gateway=edge/public", "--notebook-host=lab.example.test", &filters];
    let world = World::start(Setup { flags: &flags, crds: &[GATEWAY_API], ..Setup::default() });
    let ns = world.namespace();
    ns.create("PVCViewer", "files", files());
    let headers = annotated(HEADERS, r#"{"X-Root": "/lab/", "x-tenant": "theirs", "cookie": "a"}"#);
    ns.create("Notebook", "lab", merged(notebook(json!({})), headers));

    let gateway =
        json!({"group": "gateway.networking.k8s.io", "kind": "Gateway", "namespace": "edge", "name": "public"});
    let mirror = merged(mirror, json!({"requestMirror": {"backendRef": {"group": "", "kind": "Service"}}}));
    let rule = |prefix: String, service: &str, filters: Value, timeout: &str| {
        json!({
            "matches": [{"path": {"type": "PathPrefix", "value": prefix}}],
            "filters": filters,
            "backendRefs": [{"group": "", "kind": "Service", "name": service, "port": 80, "weight": 1}],
            "timeouts": {"request": timeout},
        })
    };
    let rewrite = json!({"type": "URLRewrite", "urlRewrite": {"path": {"type": "ReplacePrefixMatch", "replacePrefixMatch": "/"}}});
    let filters = json!([login, mirror, modifier(json!([tenant])), rewrite]);
    let rules = [rule(format!("/pvcviewers/{}/files/", ns.name), "pvcviewer-files", filters, "1m30s")];
    assert_eq!(ns.exists("HTTPRoute", "pvcviewer-files")["spec"], json!({"parentRefs": [gateway], "rules": rules}));
    let filters = json!([login, mirror, modifier(json!([tenant, {"name": "X-Root", "value": "/lab/"}]))]);
    let rules = [rule(format!("/notebook/{}/lab/", ns.name), "lab", filters, "0s")];
    assert_eq!(
        ns.exists("HTTPRoute", &format!("notebook-{}-lab", ns.name))["spec"],
        json!({"parentRefs": [gateway], "hostnames": ["lab.example.test"], "rules": rules})
    );

    routed(&ns, "Unknown", "no gateway has reported");
    for (status, reason, text) in [("False", "NotAllowedByListeners", "NotAllowed"), ("True", "Accepted", "accepted")] {
        let verdict = json!({
            "type": "Accepted", "status": status, "reason": reason, "message": "",
            "observedGeneration": 1, "lastTransitionTime": "2024-01-01T00:00:00Z",
        });
        let parent = json!({"parentRef": gateway, "controllerName": "example.test/gateway", "conditions": [verdict]});
        ns.patch("HTTPRoute", "pvcviewer-files/status", json!({"status": {"parents": [parent]}}));
        routed(&ns, status, text);
    }
    ns.assert_at_rest("PVCViewer");
    ns.assert_at_rest("Notebook");
    ns.patch("PVCViewer", "files", json!({"spec": {"networking": {"timeout": "5s"}}}));
    routed(&ns, "Unknown", "no gateway has reported");

    let empty = merged(notebook(json!({})), annotated(HEADERS, r#"{"X-Root": ""}"#));
    assert_refused(&ns, "Notebook", "a", empty, &format!("metadata.annotations[{HEADERS}]"), "1 to 4096 characters");
    ns.create("PVCViewer", "guarded", json!({"spec": {"pvc": "data"}}));
    eventually("a viewer behind the filter to be published", || ns.get("HTTPRoute", "pvcviewer-guarded"));
}
