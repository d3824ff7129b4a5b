//! Routing in one place: a kind says "this prefix to that port", and this turns it into Istio or Gateway API.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::child::{Child, Plan};
use super::codes::{INVALID_VALUE, REWRITE_WITHOUT_SLASH};
use super::condition::Condition;
use super::duration;
use super::finding::{Finding, quote};
use super::json::Json;
use super::names::{is_label, is_subdomain};
use super::object::Object;
use super::outcome::{Outcome, Report};
use super::resource::{HTTP_ROUTE, Resource, VIRTUAL_SERVICE};
use super::view::Context;

/// How many headers an HTTPRoute can set.
pub const MOST_HEADERS: usize = 16;
const ROUTED: &str = "Routed";

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Mode {
    Istio,
    GatewayApi,
    None,
}

#[derive(Clone, Debug, clap::Args)]
pub struct Routing {
    /// How PVCViewers, Notebooks and Submarines are published
    #[arg(long = "routing", id = "routing", value_enum, default_value = "istio", value_name = "MODE")]
    pub mode: Mode,
    /// The gateway of PVCViewer and Notebook routes
    #[arg(long, default_value = "kubeflow/kubeflow-gateway", value_name = "NAMESPACE/NAME", value_parser = gateway_setting)]
    pub gateway: String,
    /// A Gateway API filter, or a list of them, put first on every HTTPRoute; usually the one that authenticates
    #[arg(long, value_name = "JSON", value_parser = filters_setting)]
    pub route_filter: Option<Filters>,
    /// The cluster's DNS domain
    #[arg(long, default_value = "cluster.local", value_name = "DOMAIN", value_parser = host_setting)]
    pub cluster_domain: String,
}

#[derive(Clone, Debug)]
pub struct Filters(Vec<Value>);

fn filters_setting(text: &str) -> Result<Filters, String> {
    let mut filters = match serde_json::from_str(text).map_err(|error| error.to_string())? {
        Value::Array(filters) => filters,
        filter => vec![filter],
    };
    if filters.is_empty() || filters.iter().any(|filter| filter["type"].text().is_empty()) {
        return Err("expected a filter with a \"type\", such as ExtensionRef".to_owned());
    }
    filters.iter_mut().for_each(spell_out_defaults);
    Ok(Filters(filters))
}

/// What the API server adds to a filter, without which the stored route would differ from ours at every pass.
fn spell_out_defaults(filter: &mut Value) {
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

/// A rule may have only one header filter, so this joins the operator's, whose headers a user cannot override.
fn set_header(filters: &mut Vec<Value>, name: &str, value: &str) {
    const TYPE: &str = "RequestHeaderModifier";
    const BODY: &str = "requestHeaderModifier";
    let index = filters.iter().position(|filter| filter["type"] == TYPE).unwrap_or_else(|| {
        filters.push(json!({"type": TYPE}));
        filters.len() - 1
    });
    let filter = &mut filters[index];
    let mut entries = ["set", "add", "remove"].into_iter().flat_map(|list| filter[BODY][list].items());
    if !entries.any(|entry| entry.get("name").unwrap_or(entry).text().eq_ignore_ascii_case(name)) {
        filter.push(&[BODY, "set"], json!({"name": name, "value": value}));
    }
}

pub fn gateway_setting(text: &str) -> Result<String, String> {
    is_gateway(text).then(|| text.to_owned()).ok_or_else(|| "expected NAMESPACE/NAME".to_owned())
}

pub fn host_setting(text: &str) -> Result<String, String> {
    is_host(text).then(|| text.to_owned()).ok_or_else(|| "expected a host name, with no scheme or path".to_owned())
}

/// `[namespace/]name`.
pub fn is_gateway(text: &str) -> bool {
    text.split_once('/').map_or(is_subdomain(text), |(namespace, name)| is_label(namespace) && is_subdomain(name))
}

/// `*`, `*.domain`, a DNS name or an address.
pub fn is_host(text: &str) -> bool {
    text == "*" || is_subdomain(&text.strip_prefix("*.").unwrap_or(text).to_lowercase()) || is_address(text)
}

pub fn is_address(text: &str) -> bool {
    text.parse::<std::net::IpAddr>().is_ok()
}

#[derive(Clone, Debug, Default)]
pub struct Route {
    pub name: String,
    pub labels: Value,
    pub hosts: Vec<String>,
    pub gateways: Vec<String>,
    /// The first that matches wins, so the most specific comes first.
    pub rules: Vec<Rule>,
}

#[derive(Clone, Debug, Default)]
pub struct Rule {
    /// Every path, if empty. A trailing slash makes Istio match whole segments, as Gateway API always does.
    pub prefix: String,
    /// Replaces the prefix.
    pub rewrite: Option<String>,
    /// Request headers to set.
    pub headers: Option<BTreeMap<String, String>>,
    /// Requests take as long as they need without one.
    pub timeout: Option<String>,
    /// The Service as Istio is to name it. Its first label is the Service's name.
    pub host: String,
    pub port: u16,
}

impl Routing {
    /// For a kind whose routes can be switched off by themselves.
    pub fn only_if(&self, is_on: bool) -> Self {
        Self { mode: if is_on { self.mode } else { Mode::None }, ..self.clone() }
    }

    pub fn service_host(&self, namespace: &str, service: &str) -> String {
        format!("{service}.{namespace}.svc.{}", self.cluster_domain)
    }

    pub fn filters(&self) -> Vec<Value> {
        self.route_filter.clone().map(|filters| filters.0).unwrap_or_default()
    }

    fn resource(&self) -> Option<&'static Resource> {
        match self.mode {
            Mode::Istio => Some(&VIRTUAL_SERVICE),
            Mode::GatewayApi => Some(&HTTP_ROUTE),
            Mode::None => None,
        }
    }

    /// Adds the route to the plan. The other back end's route goes only once this one exists.
    pub fn publish(&self, route: &Route, parent: &Object, cx: Context, plan: &mut Plan) {
        let Some(resource) = self.resource() else {
            return withdraw(&route.name, plan);
        };
        let (spec, other) = match self.mode {
            Mode::Istio => (virtual_service(route), &HTTP_ROUTE),
            _ => (self.http_route(route), &VIRTUAL_SERVICE),
        };
        let manifest = json!({"metadata": {"name": route.name, "labels": route.labels}, "spec": spec});
        plan.children.push(Child::new(resource, manifest).managing(&[&["spec"]]));
        if cx.owned(parent, resource, &route.name).is_some() {
            plan.unwanted.push((other, route.name.clone()));
        }
    }

    /// Spells out what the API server would default, so that the stored route equals the rendered one.
    fn http_route(&self, route: &Route) -> Value {
        let rules = route.rules.iter().map(|rule| {
            let mut filters = self.filters();
            // One more than fits is enough to have the route refused.
            for (name, value) in rule.headers.iter().flatten().take(MOST_HEADERS + 1) {
                set_header(&mut filters, name, value);
            }
            filters.extend(rule.rewrite.as_deref().filter(|rewrite| *rewrite != rule.prefix).map(rewrite_filter));
            // Gateways pick their own timeout if none is given, and Istio has none. Zero switches it off.
            let timeout = rule.timeout.as_deref().and_then(duration::parse).unwrap_or_default();
            json!({
                "matches": [path_match(if rule.prefix.is_empty() { "/" } else { &rule.prefix })],
                "filters": (!filters.is_empty()).then_some(filters),
                "backendRefs": [backend(rule.host.split('.').next().unwrap_or_default(), rule.port)],
                "timeouts": {"request": duration::compact(timeout)},
            })
        });
        let hosts = route.hosts.iter().map(|host| host.to_lowercase());
        json!({
            "parentRefs": route.gateways.iter().map(|gateway| parent_ref(gateway)).collect::<Vec<_>>(),
            "hostnames": (!route.hosts.iter().any(|host| host == "*")).then(|| hosts.collect::<Vec<_>>()),
            "rules": rules.collect::<Vec<_>>(),
        })
    }

    /// Adds the `Routed` condition for the route of this name.
    pub fn report(&self, name: &str, parent: &Object, outcome: &Outcome, cx: Context, report: &mut Report) {
        let Some(resource) = self.resource() else { return };
        let failure = outcome.failures.iter().find(|failure| failure.resource == resource);
        report.notices.extend(failure.and_then(|failure| failure.cause.notice()));
        report.conditions.push(match (failure, cx.owned(parent, resource, name)) {
            (Some(failure), _) => Condition::new(ROUTED, false, failure.cause.reason, &failure.cause.message),
            (None, None) => {
                Condition::new(ROUTED, false, "NotCreated", "the route waits for what the other conditions name")
            }
            (None, Some(route)) if self.mode == Mode::GatewayApi => acceptance(&route),
            (None, Some(_)) => {
                Condition::new(ROUTED, true, "Created", "the VirtualService exists; Istio reports no acceptance")
            }
        });
    }
}

/// Removes the route of this name under either back end.
pub fn withdraw(name: &str, plan: &mut Plan) {
    plan.unwanted.extend([(&VIRTUAL_SERVICE, name.to_owned()), (&HTTP_ROUTE, name.to_owned())]);
}

fn virtual_service(route: &Route) -> Value {
    let http = route.rules.iter().map(|rule| {
        json!({
            "match": (!rule.prefix.is_empty()).then(|| json!([{"uri": {"prefix": rule.prefix}}])),
            "rewrite": rule.rewrite.as_ref().map(|uri| json!({"uri": uri})),
            "headers": rule.headers.as_ref().map(|set| json!({"request": {"set": set}})),
            "route": [{"destination": {"host": rule.host, "port": {"number": rule.port}}}],
            "timeout": rule.timeout,
        })
    });
    json!({"hosts": route.hosts, "gateways": route.gateways, "http": http.collect::<Vec<_>>()})
}

pub fn parent_ref(gateway: &str) -> Value {
    let (namespace, name) =
        gateway.split_once('/').map_or((None, gateway), |(namespace, name)| (Some(namespace), name));
    json!({"group": "gateway.networking.k8s.io", "kind": "Gateway", "namespace": namespace, "name": name})
}

pub fn path_match(prefix: &str) -> Value {
    json!({"path": {"type": "PathPrefix", "value": prefix}})
}

pub fn backend(service: &str, port: u16) -> Value {
    json!({"group": "", "kind": "Service", "name": service, "port": port, "weight": 1})
}

pub fn rewrite_filter(replacement: &str) -> Value {
    json!({"type": "URLRewrite", "urlRewrite": {"path": {"type": "ReplacePrefixMatch", "replacePrefixMatch": replacement}}})
}

/// What the gateways say of the HTTPRoute as it is now.
fn acceptance(route: &Object) -> Condition {
    let verdicts: Vec<_> = route["status"]["parents"]
        .items()
        .iter()
        .flat_map(|parent| parent["conditions"].items())
        .filter(|condition| matches!(condition["type"].text(), "Accepted" | "ResolvedRefs"))
        .filter(|condition| condition["observedGeneration"].as_i64().is_none_or(|seen| seen >= route.generation()))
        .collect();
    if let Some(refusal) = verdicts.iter().find(|condition| condition["status"] == "False") {
        let message =
            format!("the gateway refused the route: {}: {}", refusal["reason"].text(), refusal["message"].text());
        Condition::new(ROUTED, false, "NotAccepted", message.trim_end_matches([':', ' ']))
    } else if verdicts.iter().any(|condition| condition["type"] == "Accepted" && condition["status"] == "True") {
        Condition::new(ROUTED, true, "Accepted", "the gateway accepted the route")
    } else {
        Condition::unknown(ROUTED, "Pending", "no gateway has reported on the route yet")
    }
}

pub fn check_rewrite(field: &str, rewrite: &str) -> Option<Finding> {
    if rewrite.is_empty() {
        None
    } else if !rewrite.starts_with('/')
        || rewrite.len() > 1024
        || rewrite.contains(|c: char| c.is_whitespace() || c.is_control())
    {
        let finding = INVALID_VALUE.at(field, format!("{} is not a URL path", quote(rewrite)));
        Some(finding.fix("Start it with \"/\" and leave out spaces").sparing_stored())
    } else {
        let finding =
            REWRITE_WITHOUT_SLASH.at(field, "Istio and Gateway API join the rest of the path to this differently");
        (!rewrite.ends_with('/')).then(|| finding.fix(format!("Write {}", quote(&format!("{rewrite}/")))))
    }
}
