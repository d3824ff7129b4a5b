//! An environment's Service, and its Ingress or HTTPRoute.

use serde_json::{Value, json};

use super::environment::GUI_PORT;
use super::site::Site;
use crate::model::child::Child;
use crate::model::json::Json;
use crate::model::object::Object;
use crate::model::resource::{HTTP_ROUTE, INGRESS, Resource, SERVICE};
use crate::model::route;

const NGINX: &str = "nginx.ingress.kubernetes.io";

pub fn service(site: &Site) -> Child {
    let environment = site.environment;
    let has_metrics = site.is_desktop() || !(environment.is_machine() || environment.has_gui());
    let ports = [
        ("ssh", 22, environment.is_machine()),
        ("gui", GUI_PORT, environment.has_gui()),
        ("metrics", 9090, has_metrics),
    ];
    let ports = ports
        .into_iter()
        .filter(|(.., is_open)| *is_open)
        .map(|(name, port, _)| json!({"name": name, "port": port, "targetPort": port, "protocol": "TCP"}));
    let mut metadata = site.metadata(&site.name);
    if environment.environment_type == "Container" {
        metadata.set(&["labels", "crownlabs.polito.it/metrics-enabled"], "true");
    }
    let spec = json!({"type": "ClusterIP", "clusterIP": (!site.is_2023).then_some("None"), "selector": site.selector(), "ports": ports.collect::<Vec<_>>()});
    Child::new(&SERVICE, json!({"metadata": metadata, "spec": spec}))
}

/// The kind of route in use, and the other.
pub fn resources(site: &Site) -> (&'static Resource, &'static Resource) {
    if site.settings().gateway_api { (&HTTP_ROUTE, &INGRESS) } else { (&INGRESS, &HTTP_ROUTE) }
}

pub fn is_accepted(site: &Site) -> bool {
    let accepted = |route: &Object| {
        let mut conditions = route["status"]["parents"].items().iter().flat_map(|parent| parent["conditions"].items());
        conditions
            .find(|condition| condition["type"] == "Accepted")
            .is_some_and(|condition| condition["status"] == "True")
    };
    let live = site.of.owned(resources(site).0, &site.route_name()).filter(|route| !route.is_terminating());
    live.is_some_and(|route| !site.settings().gateway_api || accepted(&route))
}

/// The host at which it answers. An Ingress keeps the one that it was created with.
pub fn host(site: &Site) -> String {
    let live = site.of.owned(&INGRESS, &site.route_name());
    live.and_then(|live| live["spec"]["rules"][0]["host"].as_str().map(str::to_owned)).unwrap_or_else(|| site.host())
}

pub fn route(site: &Site) -> Child {
    if site.settings().gateway_api { http_route(site) } else { ingress(site) }
}

/// Whether the guest or application expects paths without the Instance's prefix.
fn is_rewritten(site: &Site) -> bool {
    if site.environment.is_machine() { !site.is_2023 } else { site.environment.rewrite_url && !site.is_desktop() }
}

fn is_open(site: &Site) -> bool {
    site.environment.guest_mode().is_some() && site.settings().unauthenticated_modes
}

fn ingress(site: &Site) -> Child {
    let (base, host, settings) = (site.base_path(), site.host(), site.settings());
    let (path, target) = match (is_rewritten(site), site.environment.is_machine()) {
        (false, _) => (base, None),
        (true, true) => (format!("{base}/(.*)"), Some("/$1")),
        (true, false) => (format!("{base}(/|$)(.*)"), Some("/$2")),
    };
    // The path is written once, and the target must fit the one that is there and not a Template edited since.
    let live = site.of.owned(&INGRESS, &site.route_name());
    let target = match live.as_ref().and_then(|live| live["spec"]["rules"][0]["http"]["paths"][0]["path"].as_str()) {
        Some(path) => [("(/|$)(.*)", "/$2"), ("/(.*)", "/$1")]
            .into_iter()
            .find(|(ending, _)| path.ends_with(ending))
            .map(|(_, target)| target),
        None => target,
    };
    let auth = (settings.auth && !is_open(site)).then(|| settings.auth_url.as_deref().unwrap_or_default());
    let annotations = [
        ("rewrite-target", target.map(str::to_owned)),
        ("proxy-read-timeout", Some("3600".to_owned())),
        ("proxy-send-timeout", Some("3600".to_owned())),
        ("auth-url", auth.map(|url| format!("{url}/auth"))),
        ("auth-signin", auth.map(|url| format!("{url}/start?rd=$escaped_request_uri"))),
    ]
    .map(|(key, value)| (format!("{NGINX}/{key}"), value));
    let mut metadata = site.metadata(&site.route_name());
    metadata.set(&["annotations"], annotations.iter().cloned().collect::<Value>());
    let spec = json!({
        "tls": [{"hosts": [host], "secretName": "crownlabs-ingress-secret"}],
        "rules": [{"host": host, "http": {"paths": [{
            "path": path,
            // Strict ingress-nginx refuses a pattern that is typed Prefix.
            "pathType": if is_rewritten(site) { "ImplementationSpecific" } else { "Prefix" },
            "backend": {"service": {"name": site.name, "port": {"name": "gui"}}},
        }]}}],
    });
    let retired = annotations.into_iter().filter(|(_, value)| value.is_none()).map(|(key, _)| key).collect();
    Child { retired, ..Child::new(&INGRESS, json!({"metadata": metadata, "spec": spec})) }
}

fn http_route(site: &Site) -> Child {
    let guards = if is_open(site) { &[][..] } else { &site.of.controller.filters };
    // The pod is written once, and the rewrite must fit it and not a Template edited since.
    let rewrites = site.of.owned(&HTTP_ROUTE, &site.route_name()).map_or_else(
        || is_rewritten(site),
        |live| !live["spec"]["rules"][0]["filters"].find("type", "URLRewrite").is_null(),
    );
    let filters: Vec<_> = guards.iter().cloned().chain(rewrites.then(|| route::rewrite_filter(""))).collect();
    let spec = json!({
        "parentRefs": [route::parent_ref(site.settings().gateway.as_deref().unwrap_or_default())],
        // A Gateway may well leave these hosts unauthenticated, so they are used only where that is allowed.
        "hostnames": is_open(site).then(|| [site.host()]),
        "rules": [{
            "matches": [route::path_match(&site.base_path())],
            "filters": (!filters.is_empty()).then_some(filters),
            "backendRefs": [route::backend(&site.name, GUI_PORT)],
            "timeouts": {"request": "3600s", "backendRequest": "3600s"},
        }],
    });
    let mut child = Child::new(&HTTP_ROUTE, json!({"metadata": site.metadata(&site.route_name()), "spec": spec}));
    // A route is written once, but a setting that protects it must also reach those that exist.
    if !guards.is_empty() {
        child.managed.push(&["spec", "rules"]);
    }
    if site.environment.guest_mode().is_some() && !is_open(site) {
        child.managed.push(&["spec", "hostnames"]);
    }
    child
}
