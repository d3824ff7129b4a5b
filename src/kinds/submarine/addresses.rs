//! The hosts and gateways of a Submarine's route, which catches every path and so must stay out of others' way.

use super::admit::{FOREIGN_GATEWAY, SHARED_HOST};
use super::api::SubmarineSpec;
use super::{Controller, SUBMARINE};
use crate::model::codes::INVALID_VALUE;
use crate::model::finding::{Finding, quote};
use crate::model::object::Object;
use crate::model::route::{self, Mode};
use crate::model::view::{self, Context};

pub fn hosts(spec: &SubmarineSpec) -> Vec<String> {
    Some(spec.virtualservice.hosts.clone()).filter(|hosts| !hosts.is_empty()).unwrap_or_else(|| vec!["*".to_owned()])
}

pub fn gateways(controller: &Controller, spec: &SubmarineSpec) -> Vec<String> {
    Some(spec.virtualservice.gateways.clone())
        .filter(|gateways| !gateways.is_empty())
        .unwrap_or_else(|| vec![controller.routing.gateway.clone()])
}

pub fn are_usable(controller: &Controller, submarine: &Object, spec: &SubmarineSpec) -> Vec<Finding> {
    let is_istio = controller.routing.mode != Mode::GatewayApi;
    let invalid =
        |field: String, message: String, fix: &str| INVALID_VALUE.at(field, message).fix(fix).sparing_stored();
    let of_hosts = spec.virtualservice.hosts.iter().enumerate().filter_map(|(index, host)| {
        let field = format!("spec.virtualservice.hosts[{index}]");
        if !route::is_host(host) {
            return Some(invalid(
                field,
                format!("{} is not a host", quote(host)),
                "Write a DNS name, *.domain or *, with no scheme, port or path",
            ));
        }
        (!is_istio && route::is_address(host))
            .then(|| invalid(field, "an HTTPRoute cannot match an IP address".to_owned(), "Write a DNS name, or *"))
    });
    let of_gateways = spec.virtualservice.gateways.iter().enumerate().filter_map(|(index, gateway)| {
        let field = format!("spec.virtualservice.gateways[{index}]");
        match gateway.as_str() {
            "mesh" if !is_istio => Some(invalid(field, "\"mesh\" is Istio's, and berth routes by Gateway API here".to_owned(), "Name a Gateway")),
            "mesh" => hosts(spec).iter().any(|host| host == "*").then(|| invalid(field, "Istio refuses the host \"*\" on the mesh".to_owned(), "Name the hosts")),
            _ if !route::is_gateway(gateway) => Some(invalid(field, format!("{} is not a gateway", quote(gateway)), "Write namespace/name")),
            _ => {
                let is_listed = *gateway == controller.routing.gateway || controller.settings.submarine_allowed_gateways.contains(gateway);
                (!is_listed && locate(gateway, submarine).0 != submarine.namespace()).then(|| {
                    FOREIGN_GATEWAY
                        .at(field, format!("the route catches every path, so it may not use {gateway:?}, a gateway of another namespace"))
                        .fix(format!("Use {:?} or one in this namespace, or ask your administrator to allow it", controller.routing.gateway))
                })
            }
        }
    });
    of_hosts.chain(of_gateways).collect()
}

/// A gateway's namespace and name. Istio also reads `name.namespace.svc...` as another namespace's gateway.
fn locate<'a>(gateway: &'a str, submarine: &'a Object) -> (&'a str, &'a str) {
    let qualified = || gateway.split_once('.').map(|(name, rest)| (rest.split('.').next().unwrap_or_default(), name));
    gateway.split_once('/').or_else(qualified).unwrap_or((submarine.namespace(), gateway))
}

/// Does not name the other Submarine, which is another tenant's.
pub fn has_its_host_to_itself(
    controller: &Controller,
    submarine: &Object,
    spec: &SubmarineSpec,
    cx: Context,
) -> Option<Finding> {
    if controller.routing.mode == Mode::None {
        return None;
    }
    let (our_hosts, our_gateways) = (hosts(spec), gateways(controller, spec));
    view::each(cx.view, &SUBMARINE).filter(|other| other.namespace() != submarine.namespace()).find_map(|other| {
        let theirs = other.spec::<SubmarineSpec>();
        let host = hosts(&theirs).into_iter().find(|host| our_hosts.contains(host))?;
        let their_gateways = gateways(controller, &theirs);
        let is_shared = |ours: &&String| their_gateways.iter().any(|theirs| locate(theirs, &other) == locate(ours, submarine));
        let gateway = our_gateways.iter().find(is_shared)?;
        let message = format!("a Submarine in another namespace also has the host {host:?} on {gateway:?}, and one of them gets all the traffic");
        Some(SHARED_HOST.at("spec.virtualservice.hosts", message).fix("Give this one a host of its own"))
    })
}
