//! A Submarine's plan: its RBAC, credentials and claims, then each component that runs, and the route to them.

use super::adoption::{Hold, not_in_effect_message};
use super::components::{self, Component, Role};
use super::{INFO, Submarine, Submarines, access, addresses, credentials, isolation, storage, workloads};
use crate::framework::cause::{Cause, Reason};
use crate::framework::child::Child;
use crate::framework::plan::Plan;
use crate::framework::view::{Context, Unknown};
use crate::k8s::pod_spec::Container;
use crate::k8s::resource::{ROLE, SERVICE};
use crate::k8s::workload::{Workload, WorkloadKind};
use crate::workspace::exposure::{Endpoint, Route};
use crate::workspace::{pods, superseded};

pub const ROUTE: &str = "submarine-virtual-service";
pub const RESOURCE_EXISTS: Reason = Reason::OfKind("ErrResourceExists");

pub fn exists_already(child: &str) -> Cause {
    RESOURCE_EXISTS.because(format!("Resource {child:?} already exists and is not managed by Submarine"))
}

pub fn plan(kind: &Submarines, submarine: &Submarine, cx: Context) -> Plan {
    let mut plan = Plan::default();
    let mut route = None;
    plan.attempt(|plan| {
        if owns_namespace(submarine, cx)? {
            route = usable_route(kind, submarine, plan_children(kind, submarine, cx, plan)?);
        } else {
            plan.block(exists_already(access::SERVER));
        }
        Ok(())
    });
    match route {
        Some(route) => kind.exposure.publish(&route, &submarine.metadata, cx, &mut plan),
        None => kind.exposure.keep(ROUTE, &submarine.metadata, cx, &mut plan),
    }
    plan
}

/// Whether this is the Submarine that berth runs in its namespace. Admission allows only one, but a race can admit two.
/// The one that controls the server's Role then wins. If that Role has no controller, the older Submarine wins.
pub fn owns_namespace(submarine: &Submarine, cx: Context) -> Result<bool, Unknown> {
    let all = cx.list::<Submarine>(submarine.namespace())?.map(|other| other.metadata);
    let mut others = all.filter(|other| other.name != submarine.name());
    let first_child = cx.identity(&ROLE, submarine.namespace(), access::SERVER)?;
    Ok(match first_child.filter(|role| role.controller().is_some()) {
        Some(first_child) => !others.any(|other| first_child.is_controlled_by(&other)),
        None => {
            others.all(|other| other.is_terminating() || submarine.metadata.creation_order() < other.creation_order())
        }
    })
}

/// Plans every child except the route, and returns the endpoints that the route should have.
fn plan_children(
    kind: &Submarines,
    submarine: &Submarine,
    cx: Context,
    plan: &mut Plan,
) -> Result<Vec<Endpoint>, Unknown> {
    let components = components::all(kind, submarine);
    access::plan(&kind.settings, plan);
    credentials::plan(submarine, cx, plan)?;
    let has_public_keys = credentials::has_public_keys(submarine, cx)?;
    isolation::plan(has_public_keys, plan);
    for component in &components {
        storage::plan(submarine, component, cx, plan)?;
    }
    let may_create = plan.obstacles.is_empty();
    let mut endpoints = Vec::new();
    for component in &components {
        let live = component.live(submarine, cx)?;
        let hold = hold(submarine, component, live.as_ref());
        let is_held = hold.as_ref().is_some_and(Hold::is_held);
        if !component.is_enabled && !is_held {
            plan.unwanted.push((component.role.workload_kind().resource(), component.name()));
            plan.unwanted.extend(component.service.as_ref().map(|service| (&SERVICE, service.name.to_owned())));
            continue;
        }
        let held_image = live.as_ref().filter(|_| is_held && component.role == Role::Minio).map(live_image);
        let mut workload =
            workloads::workload(&kind.settings, &submarine.spec, component, held_image.unwrap_or(component.image()));
        if let Some(hold) = hold {
            workload = hold.mark(workload);
        }
        plan.children.push(Child { create: may_create, ..workload });
        plan.children.extend(workloads::service(component));
        match &component.service {
            Some(service) if component.role == Role::Minio && has_public_keys => {
                kind.exposure.close_paths_to(service.name, ROUTE, &submarine.metadata, cx, plan);
            }
            _ => endpoints.extend(endpoint(component)),
        }
        if let Some(set) = live.filter(|_| component.role.workload_kind() == WorkloadKind::StatefulSet) {
            plan.attempt(|plan| replace_superseded_pods(&set, cx, plan));
        }
    }
    Ok(endpoints)
}

fn replace_superseded_pods(set: &Workload, cx: Context, plan: &mut Plan) -> Result<(), Unknown> {
    let pods = pods::named(&INFO, &set.metadata.namespace, &set.metadata.name, cx)?;
    plan.deletions.extend(pods.into_iter().filter_map(|pod| superseded::deletion(set, pod)));
    Ok(())
}

fn endpoint(component: &Component) -> Option<Endpoint> {
    let service = component.service.as_ref()?;
    Some(Endpoint {
        prefix: service.route?.to_owned(),
        host: service.name.to_owned(),
        port: service.port,
        ..Endpoint::default()
    })
}

/// Returns the route, or `None` if admission would refuse one of its hosts or gateways. The route matches every path,
/// so in that case it is neither created nor changed.
fn usable_route(kind: &Submarines, submarine: &Submarine, mut endpoints: Vec<Endpoint>) -> Option<Route> {
    if !addresses::are_usable(kind, submarine).is_empty() {
        return None;
    }
    endpoints.sort_by_key(|endpoint| endpoint.prefix.is_empty());
    Some(Route::new(ROUTE.to_owned(), addresses::hosts(submarine), addresses::gateways(kind, submarine), endpoints))
}

/// Returns the hold on the one field of this component's workload that upstream ignores.
fn hold(submarine: &Submarine, component: &Component, live: Option<&Workload>) -> Option<Hold> {
    let live = live.map(|live| &live.metadata);
    match component.role {
        Role::Tensorboard | Role::Mlflow => Some(Hold::of(live, &component.is_enabled.to_string(), submarine)),
        Role::Minio => Some(Hold::of(live, &component.chosen_image, submarine)),
        Role::Database | Role::Server | Role::Agent => None,
    }
}

fn live_image(workload: &Workload) -> &str {
    workload.pod_spec().first_container().map_or("", Container::image)
}

/// Returns a message if the component has a held field that disagrees with the live workload.
pub fn held_field_message(submarine: &Submarine, component: &Component, live: &Workload) -> Option<String> {
    hold(submarine, component, Some(live)).filter(Hold::is_held)?;
    if !component.is_enabled {
        return Some(not_in_effect_message(&component.field("enabled"), "the component still runs"));
    }
    let chosen = &component.chosen_image;
    let differs = component.role == Role::Minio && !chosen.is_empty() && chosen != live_image(live);
    differs.then(|| not_in_effect_message(&component.field("image"), "MinIO runs the image that it was created with"))
}
