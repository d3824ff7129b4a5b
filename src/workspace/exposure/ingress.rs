//! Renders a route as an Ingress for ingress-nginx, which takes the rewrite, timeout and login as annotations.
//! Annotations apply to the whole Ingress, so the rewrite and timeout come from the first endpoint.

use serde_json::{Value, json};

use super::live::LiveRoute;
use super::{Endpoint, Rewrite, Route, Timeout};
use crate::framework::child::Child;
use crate::k8s::json::Json;

const NGINX: &str = "nginx.ingress.kubernetes.io";
/// For a path whose prefix is stripped: the regular expression that follows the prefix, and the matching
/// `rewrite-target`.
const WITH_BARE_PREFIX: (&str, &str) = ("(/|$)(.*)", "/$2");
const BELOW_PREFIX: (&str, &str) = ("/(.*)", "/$1");

pub fn spec(route: &Route) -> Value {
    let paths: Value = route.endpoints.iter().map(path).collect();
    json!({
        "tls": route.tls_secret.map(|secret| json!([{"hosts": route.hosts, "secretName": secret}])),
        "rules": route.hosts.iter().map(|host| json!({"host": host, "http": {"paths": paths}})).collect::<Value>(),
    })
}

fn pattern(endpoint: &Endpoint) -> Option<(&'static str, &'static str)> {
    match endpoint.rewrite {
        Rewrite::Strip { matches_bare_prefix: true } => Some(WITH_BARE_PREFIX),
        Rewrite::Strip { matches_bare_prefix: false } => Some(BELOW_PREFIX),
        Rewrite::None | Rewrite::To(_) => None,
    }
}

fn path(endpoint: &Endpoint) -> Value {
    let ending = pattern(endpoint).map(|(ending, _)| ending);
    json!({
        "path": format!("{}{}", endpoint.prefix, ending.unwrap_or_default()),
        // With strict path validation, ingress-nginx refuses a regular expression in a path of type Prefix.
        "pathType": if ending.is_some() { "ImplementationSpecific" } else { "Prefix" },
        "backend": {"service": {"name": endpoint.service(), "port": {"name": endpoint.port_name}}},
    })
}

pub fn annotate(mut child: Child, route: &Route, live: Option<&LiveRoute>, auth_url: Option<&str>) -> Child {
    let endpoint = route.endpoints.first();
    // The path is written only at creation, so the rewrite target must match the live path.
    let pattern = match live.and_then(|live| live.spec.rules.first()) {
        Some(rule) => {
            let path = rule["http"]["paths"][0]["path"].text();
            [WITH_BARE_PREFIX, BELOW_PREFIX].into_iter().find(|(ending, _)| path.ends_with(ending))
        }
        None => endpoint.and_then(pattern),
    };
    let timeout = match endpoint.map(|endpoint| &endpoint.timeout) {
        Some(Timeout::Seconds(seconds)) => Some(seconds.to_string()),
        _ => None,
    };
    child = set(child, "rewrite-target", pattern.map(|(_, target)| target.to_owned()));
    child = set(child, "proxy-read-timeout", timeout.clone());
    child = set(child, "proxy-send-timeout", timeout);
    with_login(child, auth_url)
}

/// Makes ingress-nginx authenticate each request with the proxy at this base URL. `None` removes the login annotations.
pub fn with_login(child: Child, auth_url: Option<&str>) -> Child {
    let child = set(child, "auth-url", auth_url.map(|url| format!("{url}/auth")));
    set(child, "auth-signin", auth_url.map(|url| format!("{url}/start?rd=$escaped_request_uri")))
}

pub fn has_login(live: &LiveRoute) -> bool {
    live.metadata.annotation(&format!("{NGINX}/auth-url")).is_some()
}

fn set(mut child: Child, name: &str, value: Option<String>) -> Child {
    let key = format!("{NGINX}/{name}");
    match value {
        Some(value) => return child.annotated(&key, &value),
        None => child.retired.push(key),
    }
    child
}
