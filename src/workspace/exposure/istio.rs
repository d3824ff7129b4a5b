//! A route as a VirtualService.

use std::collections::BTreeSet;
use std::time::Duration;

use serde_json::{Value, json};

use super::headers::for_istio;
use super::{Endpoint, Rewrite, Route, Timeout};
use crate::k8s::duration;

pub fn spec(route: &Route) -> Value {
    let mut spec = json!({"hosts": distinct(&route.hosts), "gateways": route.gateways});
    spec["http"] = route.endpoints.iter().map(rule).collect();
    spec
}

/// Istio refuses hosts that overlap, so each that another covers is left out.
fn distinct(hosts: &[String]) -> Vec<&String> {
    let domains: BTreeSet<_> = hosts.iter().filter_map(|host| host.strip_prefix('*')).collect();
    let is_covered = |host: &str| {
        let own = host.strip_prefix('*');
        let mut ends = host.match_indices('.').map(|(dot, _)| &host[dot..]).chain([""]);
        ends.any(|end| Some(end) != own && domains.contains(end))
    };
    let mut seen = BTreeSet::new();
    hosts.iter().filter(|host| !is_covered(host) && seen.insert(*host)).collect()
}

/// Istio takes only whole milliseconds. Any other duration stays as its user wrote it.
fn whole_milliseconds(text: &str) -> String {
    let too_fine = duration::parse(text).filter(|parsed| parsed.subsec_nanos() % 1_000_000 != 0);
    too_fine.map_or_else(|| text.to_owned(), |parsed| duration::compact(parsed.max(Duration::from_millis(1))))
}

fn rule(endpoint: &Endpoint) -> Value {
    let rewrite = match &endpoint.rewrite {
        Rewrite::None => None,
        Rewrite::To(path) => Some(path.as_str()),
        Rewrite::Strip { .. } => Some("/"),
    };
    let timeout = match &endpoint.timeout {
        Timeout::None => None,
        Timeout::Request(text) => Some(whole_milliseconds(text)),
        Timeout::Seconds(seconds) => Some(format!("{seconds}s")),
    };
    json!({
        "match": (!endpoint.prefix.is_empty()).then(|| json!([{"uri": {"prefix": endpoint.prefix}}])),
        "rewrite": rewrite.map(|uri| json!({"uri": uri})),
        "headers": endpoint.headers.as_ref().map(|set| json!({"request": {"set": for_istio(set)}})),
        "route": [{"destination": {"host": endpoint.host, "port": {"number": endpoint.port}}}],
        "timeout": timeout,
    })
}
