//! Renders a route as an HTTPRoute. The manifest includes the API server's defaults, so that the stored route equals
//! the rendered one.

use serde_json::{Value, json};

use super::headers::GATEWAY_API;
use super::live::LiveRoute;
use super::{Endpoint, Rewrite, Route, Timeout};
use crate::framework::child::Child;
use crate::k8s::duration;
use crate::k8s::json::{Json, includes};

const HEADER_FILTER: &str = "RequestHeaderModifier";
const HEADER_BODY: &str = "requestHeaderModifier";
const REWRITE_FILTER: &str = "URLRewrite";

/// The filters that the administrator configured. They come first on every rule.
#[derive(Clone, Debug, Default)]
pub struct Filters(Vec<Value>);

impl Filters {
    /// Reads one filter, or a list of them, as JSON.
    pub fn setting(text: &str) -> Result<Self, String> {
        let mut filters = match serde_json::from_str(text).map_err(|error| error.to_string())? {
            Value::Array(filters) => filters,
            filter => vec![filter],
        };
        if filters.is_empty() || filters.iter().any(|filter| filter["type"].text().is_empty()) {
            return Err("expected a filter with a \"type\", such as ExtensionRef".to_owned());
        }
        filters.iter_mut().for_each(fill_in_defaults);
        Ok(Self(filters))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether any filter is of a type that can implement a login.
    pub fn can_authenticate(&self) -> bool {
        self.0.iter().any(can_authenticate)
    }

    /// Whether every rule of the route has all of these filters.
    pub(super) fn are_on(&self, live: &LiveRoute) -> bool {
        let wanted = json!(self.0);
        live.spec.rules.iter().all(|rule| includes(&rule["filters"], &wanted))
    }

    /// Returns all filters of one rule: first the configured filters, then the filters for the rule's own headers and
    /// rewrite.
    fn for_rule<'a>(
        &self,
        headers: impl Iterator<Item = (&'a str, &'a str)>,
        rewrite: Option<Value>,
    ) -> Option<Vec<Value>> {
        let mut filters = self.0.clone();
        // One header over the limit is enough to make the API server refuse the route, so the rest need not be copied.
        headers.take(GATEWAY_API.max_count + 1).for_each(|(name, value)| set_header(&mut filters, name, value));
        filters.extend(rewrite);
        Some(filters).filter(|filters| !filters.is_empty())
    }
}

fn fill_in_defaults(filter: &mut Value) {
    let service = json!({"group": "", "kind": "Service"});
    for (pointer, mut completed) in [
        ("/externalAuth/backendRef", service.clone()),
        ("/requestMirror/backendRef", service),
        ("/requestMirror/fraction", json!({"denominator": 100})),
        ("/requestRedirect", json!({"statusCode": 302})),
        ("/cors", json!({"maxAge": 5})),
    ] {
        if let Some(written) = filter.pointer_mut(pointer) {
            json_patch::merge(&mut completed, written);
            *written = completed;
        }
    }
}

/// Adds a header to the rule's header filter. A rule may have only one such filter, so a configured one is extended. A
/// header that the filter already names is skipped, so that a user cannot override the administrator's headers.
fn set_header(filters: &mut Vec<Value>, name: &str, value: &str) {
    let index = filters.iter().position(|filter| filter["type"] == HEADER_FILTER).unwrap_or_else(|| {
        filters.push(json!({"type": HEADER_FILTER}));
        filters.len() - 1
    });
    let filter = &mut filters[index];
    let mut entries = ["set", "add", "remove"].into_iter().flat_map(|list| filter[HEADER_BODY][list].items());
    if !entries.any(|entry| entry.get("name").unwrap_or(entry).text().eq_ignore_ascii_case(name)) {
        filter.push(&[HEADER_BODY, "set"], json!({"name": name, "value": value}));
    }
}

/// `has_timeouts` says whether the gateway supports the field `timeouts`, which is an extended feature of Gateway API.
pub fn spec(route: &Route, filters: &Filters, has_timeouts: bool) -> Value {
    let hosts = route.hosts.iter().map(|host| host.to_lowercase());
    let gateways = route.gateways.iter().enumerate().filter(|(index, it)| !route.gateways[..*index].contains(it));
    json!({
        "parentRefs": gateways.map(|(_, gateway)| parent_ref(gateway)).collect::<Value>(),
        "hostnames": (!route.hosts.iter().any(|host| host == "*")).then(|| hosts.collect::<Value>()),
        "rules": route.endpoints.iter().map(|endpoint| rule(endpoint, filters, has_timeouts)).collect::<Value>(),
    })
}

fn parent_ref(gateway: &str) -> Value {
    let (namespace, name) =
        gateway.split_once('/').map_or((None, gateway), |(namespace, name)| (Some(namespace), name));
    json!({"group": "gateway.networking.k8s.io", "kind": "Gateway", "namespace": namespace, "name": name})
}

fn rule(endpoint: &Endpoint, filters: &Filters, has_timeouts: bool) -> Value {
    let replacement = match &endpoint.rewrite {
        Rewrite::To(path) if *path != endpoint.prefix => Some(path.as_str()),
        Rewrite::Strip { .. } => Some(""),
        _ => None,
    };
    let rewrite = replacement.map(|replacement| {
        json!({"type": REWRITE_FILTER, "urlRewrite": {"path": {"type": "ReplacePrefixMatch", "replacePrefixMatch": replacement}}})
    });
    let headers = endpoint.headers.iter().flatten().map(|(name, value)| (name.as_str(), value.as_str()));
    let timeouts = match &endpoint.timeout {
        // A VirtualService has no timeout by default, but a gateway picks its own for an HTTPRoute. Zero switches that
        // off.
        Timeout::None => json!({"request": "0s"}),
        Timeout::Request(text) => json!({"request": duration::compact(duration::parse(text).unwrap_or_default())}),
        Timeout::Seconds(seconds) => json!({"request": format!("{seconds}s"), "backendRequest": format!("{seconds}s")}),
    };
    json!({
        "matches": [{"path": {"type": "PathPrefix", "value": if endpoint.prefix.is_empty() { "/" } else { &endpoint.prefix }}}],
        "filters": filters.for_rule(headers, rewrite),
        "backendRefs": [{"group": "", "kind": "Service", "name": endpoint.service(), "port": endpoint.port, "weight": 1}],
        "timeouts": has_timeouts.then_some(timeouts),
    })
}

/// Makes the child manage these rules, with the configured filters in place of any earlier ones. Each rule keeps the
/// rewrite of the live route, because that rewrite matches the running pod.
pub fn with_filters(child: Child, rules: &[Value], live: &LiveRoute, filters: &Filters) -> Child {
    let guarded = |(index, rule): (usize, &Value)| {
        let headers = rule["filters"].find("type", HEADER_FILTER)[HEADER_BODY]["set"].items().iter();
        let headers = headers.map(|header| (header["name"].text(), header["value"].text()));
        let rewrite = live.spec.rules.get(index).unwrap_or(rule)["filters"].find("type", REWRITE_FILTER);
        let mut guarded = rule.clone();
        guarded.set(&["filters"], filters.for_rule(headers, Some(rewrite.clone()).filter(|filter| !filter.is_null())));
        guarded
    };
    child.with_managed_field(&["spec", "rules"], rules.iter().enumerate().map(guarded).collect::<Value>())
}

/// Removes `timeouts` from a route that is otherwise written only once. A gateway that does not support the field
/// refuses the route until then.
pub fn without_timeouts(child: Child, live: &LiveRoute) -> Child {
    if live.spec.rules.iter().all(|rule| rule.get("timeouts").is_none()) {
        return child;
    }
    let mut rules = live.spec.rules.clone();
    rules.iter_mut().for_each(|rule| drop(rule.unset(&["timeouts"])));
    child.with_managed_field(&["spec", "rules"], rules)
}

/// Whether every rule has a filter of a type that can authenticate.
pub fn has_login(live: &LiveRoute) -> bool {
    live.spec.rules.iter().all(|rule| rule["filters"].items().iter().any(can_authenticate))
}

fn can_authenticate(filter: &Value) -> bool {
    matches!(filter["type"].text(), "ExtensionRef" | "ExternalAuth")
}
