//! Works around gateways that confuse the Services of two namespaces, as [`backend_key`] explains.
//!
//! The port is part of the key. So the newer of two colliding routes uses a spare port, which is added to its Service
//! beside the usual one. Both workspaces then work, and no other route changes.

use std::borrow::Cow;
use std::ops::Range;

use serde_json::Value;

use super::live::LiveRoute;
use super::{Backend, Route};
use crate::framework::child::Child;
use crate::framework::plan::{Plan, Safeguard};
use crate::framework::view::{Context, Unknown};
use crate::k8s::backend_key;
use crate::k8s::json::Json;
use crate::k8s::meta::ObjectMeta;
use crate::k8s::resource::{HTTP_ROUTE, SERVICE};
use crate::k8s::types::Named;

/// No kind's Service has a port of its own in this range.
const SPARE_PORTS: Range<u16> = 20_000..30_000;
const PORT_NAME: &str = "http-berth-spare";

/// Returns the route with a spare port for each endpoint that needs one, and adds those ports to the planned Services.
pub fn assign<'a>(
    mut route: Cow<'a, Route>,
    live: Option<&LiveRoute>,
    parent: &ObjectMeta,
    cx: Context,
    plan: &mut Plan,
) -> Result<Cow<'a, Route>, Unknown> {
    for index in 0..route.endpoints.len() {
        let endpoint = &route.endpoints[index];
        let service = endpoint.service();
        let usual = endpoint.port;
        // A route keeps its spare port, because a change would briefly disconnect its user.
        let earlier = live.and_then(|live| live.port_of(service)).filter(|port| SPARE_PORTS.contains(port));
        let port = free_port(service, earlier.unwrap_or(usual), live, parent, cx)?;
        if port == usual {
            continue;
        }
        if let Some(planned) = plan.children.iter_mut().find(|child| child.is(&SERVICE, service)) {
            add_port(planned, usual, port);
        }
        route.to_mut().endpoints[index].port = port;
    }
    Ok(route)
}

/// Moves an existing route to a spare port if its key collides, even if the route is written only once or its parent is
/// invalid.
pub fn move_existing(name: &str, parent: &ObjectMeta, cx: Context, plan: &mut Plan) -> Result<(), Unknown> {
    let Some(live) = LiveRoute::of(Backend::GatewayApi, parent, name, cx)? else { return Ok(()) };
    let mut rules = Cow::Borrowed(&live.spec.rules);
    for (index, (service, port)) in live.backends() {
        let free = free_port(service, port, Some(&live), parent, cx)?;
        if free != port {
            rules.to_mut()[index]["backendRefs"][0]["port"] = free.into();
        }
    }
    if let Cow::Owned(rules) = rules {
        let moved = Child::existing(&HTTP_ROUTE, name).with_managed_field(&["spec", "rules"], rules);
        plan.safeguards.push(Safeguard::Patch(Box::new(moved)));
    }
    Ok(())
}

/// Returns `wanted` if no route of another namespace has the same key. Otherwise returns a spare port whose key is
/// free.
fn free_port(
    service: &str,
    wanted: u16,
    live: Option<&LiveRoute>,
    parent: &ObjectMeta,
    cx: Context,
) -> Result<u16, Unknown> {
    // Two new routes may be planned at the same moment. Neither exists yet, so only their Services show that they would
    // collide.
    let may_collide = live.is_none() && has_colliding_service(&parent.namespace, service, cx)?;
    // The start of the search depends on the parent's UID, so that two routes that move at once are unlikely to choose
    // the same port.
    let start = usize::from_str_radix(parent.uid.get(..4).unwrap_or_default(), 16).unwrap_or_default();
    let spare = SPARE_PORTS.cycle().skip(start % SPARE_PORTS.len()).take(SPARE_PORTS.len());
    for port in Some(wanted).filter(|_| !may_collide).into_iter().chain(spare) {
        if !is_taken(&backend_key::of(&parent.namespace, service, port.into()), live, parent, cx)? {
            return Ok(port);
        }
    }
    Err(Unknown(&HTTP_ROUTE))
}

/// Whether a route of another namespace has this key and will keep it.
///
/// If two of berth's routes collide, the newer one moves. The cache does not keep the creation time of a route that is
/// not berth's, so such a route always counts as the older one.
fn is_taken(key: &str, live: Option<&LiveRoute>, parent: &ObjectMeta, cx: Context) -> Result<bool, Unknown> {
    let routes = cx.view.tagged_partial(&HTTP_ROUTE, "", key)?;
    let mut others = routes.iter().map(|route| route.read::<Named>().metadata);
    Ok(others.any(|other| {
        let is_older = |own: &ObjectMeta| (other.created(), &other.namespace) < (own.created(), &own.namespace);
        other.namespace != parent.namespace && live.is_none_or(|live| is_older(&live.metadata))
    }))
}

/// Whether another namespace has a Service with the same `<namespace>-<name>`. For example, `x` in `physics-lab`
/// collides with `lab-x` in `physics`.
fn has_colliding_service(namespace: &str, service: &str, cx: Context) -> Result<bool, Unknown> {
    let joined = format!("{namespace}-{service}");
    for (dash, _) in joined.match_indices('-').filter(|(dash, _)| *dash != namespace.len()) {
        if cx.exists(&SERVICE, &joined[..dash], &joined[dash + 1..])? {
            return Ok(true);
        }
    }
    Ok(false)
}

fn add_port(service: &mut Child, usual: u16, spare: u16) {
    const PORTS: &[&str] = &["spec", "ports"];
    let ports = service.manifest.spec()["ports"].items();
    let Some(mut port) = ports.iter().find(|port| port["port"] == usual).cloned() else { return };
    port["name"] = PORT_NAME.into();
    port["port"] = Value::from(spare);
    service.manifest.json_mut().push(PORTS, port);
    service.managed.push(PORTS);
}
