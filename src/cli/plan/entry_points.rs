//! Finds the entry points that a patch would remove from a Service or a route: ports, hosts, gateways and paths.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::engine::decide::Patch;
use crate::k8s::json::Json;
use crate::k8s::resource::{Resource, SERVICE};

/// Returns the entry points that the live object has and the patched object lacks, such as `port 80`.
pub fn lost(resource: &Resource, patch: &Patch) -> Vec<String> {
    let mut patched = patch.live.json().clone();
    json_patch::merge(&mut patched, &patch.body);
    let entry_points_of = match resource {
        _ if *resource == SERVICE => of_service,
        _ if resource.is_route() => of_route,
        _ => return Vec::new(),
    };
    let after = entry_points_of(&patched["spec"]);
    let has_every_host = after.contains("host *");
    let is_kept = |point: &String| after.contains(point) || (has_every_host && point.starts_with("host "));
    entry_points_of(patch.live.spec()).into_iter().filter(|point| !is_kept(point)).collect()
}

fn of_service(spec: &Value) -> BTreeSet<String> {
    let ports = spec["ports"].items().iter().map(|port| format!("port {}", port["port"]));
    ports.chain(spec["externalName"].as_str().map(|name| format!("the external name {name}"))).collect()
}

/// Lists the entry points of a VirtualService, an HTTPRoute or an Ingress. Each of those has only some of the fields
/// read here.
fn of_route(spec: &Value) -> BTreeSet<String> {
    let mut points = BTreeSet::new();
    let mut add = |noun: &str, value: &Value| points.extend(value.as_str().map(|value| format!("{noun} {value}")));
    ["hosts", "hostnames"].iter().flat_map(|list| spec[list].items()).for_each(|host| add("host", host));
    spec["gateways"].items().iter().for_each(|gateway| add("gateway", gateway));
    for gateway in spec["parentRefs"].items() {
        let namespace = gateway["namespace"].as_str().map(|namespace| format!("{namespace}/")).unwrap_or_default();
        add("gateway", &format!("{namespace}{}", gateway["name"].text()).into());
    }
    if spec.get("parentRefs").is_some() && spec["hostnames"].is_blank() {
        add("host", &"*".into());
    }
    for rule in ["http", "rules"].iter().flat_map(|list| spec[list].items()) {
        add("host", &rule["host"]);
        rule["match"].items().iter().flat_map(|case| case["uri"].entries()).for_each(|(_, path)| add("path", path));
        rule["matches"].items().iter().for_each(|case| add("path", &case["path"]["value"]));
        rule["http"]["paths"].items().iter().for_each(|case| add("path", &case["path"]));
    }
    points
}
