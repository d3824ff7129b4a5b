//! The hosts and gateways of a Submarine's route. The route matches every path, so it must not take other tenants'
//! traffic.

use super::admit::{FOREIGN_GATEWAY, SHARED_HOST};
use super::{Submarine, Submarines};
use crate::framework::codes::{IGNORED_FIELD, INVALID_VALUE};
use crate::framework::field::FieldPath;
use crate::framework::finding::{Finding, quote};
use crate::framework::view::{Context, Unknown};
use crate::k8s::names::is_label;
use crate::workspace::exposure::{Backend, settings};

const ROUTE: [&str; 2] = ["spec", "virtualservice"];

pub fn hosts(submarine: &Submarine) -> Vec<String> {
    let chosen = &submarine.spec.virtualservice.hosts;
    if chosen.is_empty() { vec!["*".to_owned()] } else { chosen.clone() }
}

pub fn gateways(kind: &Submarines, submarine: &Submarine) -> Vec<String> {
    let chosen = &submarine.spec.virtualservice.gateways;
    if chosen.is_empty() { vec![kind.gateway.clone()] } else { chosen.clone() }
}

pub fn are_usable(kind: &Submarines, submarine: &Submarine) -> Vec<Finding> {
    let route = &submarine.spec.virtualservice;
    let field = FieldPath::from(ROUTE);
    let hosts = route.hosts.iter().enumerate();
    let of_hosts = hosts.filter_map(|(index, host)| host_can_be_matched(kind, field.item("hosts", index), host));
    let gateways = route.gateways.iter().enumerate();
    let of_gateways = gateways
        .filter_map(|(index, gateway)| gateway_may_be_used(kind, submarine, field.item("gateways", index), gateway));
    of_hosts.chain(of_gateways).chain(fit_an_http_route(kind, submarine)).collect()
}

fn fit_an_http_route(kind: &Submarines, submarine: &Submarine) -> impl Iterator<Item = Finding> {
    let route = &submarine.spec.virtualservice;
    let lists = [("hosts", route.hosts.len(), 16), ("gateways", route.gateways.len(), 32)];
    let is_http_route = kind.exposure.backend == Some(Backend::GatewayApi);
    lists.into_iter().filter(move |(_, count, max_count)| is_http_route && count > max_count).filter_map(
        |(list, _, max_count)| {
            invalid(
                FieldPath::from(ROUTE).field(list),
                format!("an HTTPRoute has at most {max_count} {list}"),
                "Remove some",
            )
        },
    )
}

/// Warns of each host that Istio accepts and that no browser's request matches.
pub fn hosts_can_match_requests(kind: &Submarines, submarine: &Submarine) -> Vec<Finding> {
    let route = &submarine.spec.virtualservice;
    if kind.exposure.backend != Some(Backend::Istio) || route.gateways.iter().any(|gateway| gateway == "mesh") {
        return Vec::new();
    }
    let is_short = |host: &str| host != "*" && !host.contains('.') && settings::is_host(host);
    let warn = |(index, host): (usize, &String)| {
        let message = format!("Istio matches no host without a dot, such as {host:?}, so requests for it get 404");
        IGNORED_FIELD.at(FieldPath::from(ROUTE).item("hosts", index), message).fix("Write a full DNS name, or *")
    };
    route.hosts.iter().enumerate().filter(|(_, host)| is_short(host)).map(warn).collect()
}

fn invalid(field: FieldPath, message: impl Into<String>, fix: &str) -> Option<Finding> {
    Some(INVALID_VALUE.at(field, message).fix(fix).non_blocking())
}

fn host_can_be_matched(kind: &Submarines, field: FieldPath, host: &str) -> Option<Finding> {
    if !settings::is_host(host) {
        invalid(
            field,
            format!("{} is not a host", quote(host)),
            "Write a DNS name, *.domain or *, with no scheme, port or path",
        )
    } else if kind.exposure.backend == Some(Backend::GatewayApi) && settings::is_address(host) {
        invalid(field, "an HTTPRoute cannot match an IP address", "Write a DNS name, or *")
    } else {
        None
    }
}

fn gateway_may_be_used(
    kind: &Submarines,
    submarine: &Submarine,
    field: FieldPath,
    gateway: &String,
) -> Option<Finding> {
    let is_listed = *gateway == kind.gateway || kind.settings.submarine_allowed_gateways.contains(gateway);
    match gateway.as_str() {
        "mesh" if kind.exposure.backend == Some(Backend::GatewayApi) => {
            invalid(field, "\"mesh\" is Istio's, and berth routes by Gateway API here", "Name a Gateway")
        }
        "mesh" if hosts(submarine).iter().any(|host| host == "*") => {
            invalid(field, "Istio refuses the host \"*\" on the mesh", "Name the hosts")
        }
        _ if !settings::is_gateway(gateway) => {
            invalid(field, format!("{} is not a gateway", quote(gateway)), "Write namespace/name")
        }
        _ if kind.exposure.backend == Some(Backend::Istio) && !istio_can_name(gateway) => invalid(
            field,
            format!("Istio cannot refer to a gateway as {}", quote(gateway)),
            "Write namespace/name, with no dot in the name",
        ),
        _ if is_listed || locate(gateway, submarine).0 == submarine.namespace() => None,
        _ => {
            let message =
                format!("the route catches every path, so it may not use {gateway:?}, a gateway of another namespace");
            let fix = format!("Use {:?} or one in this namespace, or ask your administrator to allow it", kind.gateway);
            Some(FOREIGN_GATEWAY.at(field, message).fix(fix))
        }
    }
}

fn istio_can_name(gateway: &str) -> bool {
    gateway.split_once('/').map_or(settings::is_dns_name(gateway), |(_, name)| is_label(name))
}

/// Returns a gateway's namespace and name. Istio also reads `name.namespace.svc...` as another namespace's gateway.
fn locate<'a>(gateway: &'a str, submarine: &'a Submarine) -> (&'a str, &'a str) {
    let qualified = || gateway.split_once('.').map(|(name, rest)| (rest.split('.').next().unwrap_or_default(), name));
    gateway.split_once('/').or_else(qualified).unwrap_or((submarine.namespace(), gateway))
}

/// Warns if a Submarine in another namespace has the same host on the same gateway. The warning does not name that
/// Submarine, because it belongs to another tenant.
pub fn host_is_not_shared(kind: &Submarines, submarine: &Submarine, cx: Context) -> Result<Option<Finding>, Unknown> {
    if kind.exposure.backend.is_none() {
        return Ok(None);
    }
    let our_hosts = hosts(submarine);
    let our_gateways = gateways(kind, submarine);
    Ok(cx.list::<Submarine>("")?.filter(|other| other.namespace() != submarine.namespace()).find_map(|other| {
        let host = hosts(&other).into_iter().find(|host| our_hosts.contains(host))?;
        let their_gateways = gateways(kind, &other);
        let is_shared = |ours: &&String| their_gateways.iter().any(|theirs| locate(theirs, &other) == locate(ours, submarine));
        let gateway = our_gateways.iter().find(is_shared)?;
        let message = format!("a Submarine in another namespace also has the host {host:?} on {gateway:?}, and one of them gets all the traffic");
        Some(SHARED_HOST.at(FieldPath::from(ROUTE).field("hosts"), message).fix("Give this one a host of its own"))
    }))
}
