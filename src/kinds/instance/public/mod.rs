//! Public exposure: some ports of an Instance on a load balancer's address, with no login. Nothing that goes wrong here
//! changes the Instance's phase.

mod allocation;
mod service;
mod settings;

use std::collections::BTreeSet;

use serde_json::{Value, json};

use self::allocation::{Allocation, allocate};
pub use self::service::PUBLIC_SERVICE;
use self::service::{COMPONENT, PublicService};
pub use self::settings::Settings;
use super::api::{InstanceStatus, PublicPort, TemplateSpec};
use super::identity::{self, INSTANCE_LABEL};
use super::resolved::Resolved;
use super::{Instance, admit, quota};
use crate::framework::cause::{Event, Reason};
use crate::framework::child::Child;
use crate::framework::codes::INVALID_VALUE;
use crate::framework::finding::Finding;
use crate::framework::outcome::{Outcome, Report};
use crate::framework::plan::{Obstacle, Plan, Pool, Safeguard};
use crate::framework::view::Unknown;
use crate::k8s::orphan::Orphan;
use crate::k8s::resource::{NETWORK_POLICY, Resource, SERVICE};

/// The name of the plan's part for public exposure. The slash keeps it from colliding with an environment's name.
const PART: &str = "/public";
/// The most public ports that one Instance may have. Each port uses one of the cluster's few thousand node ports.
const MAX_PORTS: usize = 64;
const POLICY_PREFIX: &str = "crownlabs-allow-publicexposure-ingress-traffic-";
const SEVERAL_ENVIRONMENTS: &str = "Public exposure is not allowed for templates with multiple environments";

fn service_name(instance: &str) -> String {
    format!("{}-pe", identity::base_name(instance))
}

/// Returns the name of the Instance that an orphaned public Service or its NetworkPolicy belongs to.
pub fn instance_of<'a>(resource: &Resource, orphan: &'a Orphan) -> Option<&'a str> {
    if *resource == PUBLIC_SERVICE {
        return orphan.selects(INSTANCE_LABEL).filter(|name| orphan.name() == service_name(name));
    }
    orphan.name().strip_prefix(POLICY_PREFIX).filter(|_| *resource == NETWORK_POLICY)
}

/// Returns why an Instance of this Template gets no public ports, whatever it asks for.
pub fn unavailable_reason(settings: &Settings, template: &TemplateSpec) -> Option<&'static str> {
    if settings.pool().is_none() {
        Some(
            "berth does not serve public exposure without --instance-public-pool, and leaves whatever exists of it alone",
        )
    } else if !template.allow_public_exposure {
        Some("this counts only if the Template has \"allowPublicExposure: true\"")
    } else if template.environment_list.len() != 1 {
        Some(SEVERAL_ENVIRONMENTS)
    } else {
        None
    }
}

/// Returns the ports that should be open, with the protocol defaulted. The list is empty if the Instance is stopped or
/// cannot have public ports.
fn requested_ports(resolved: &Resolved) -> Vec<PublicPort> {
    let is_active = resolved.instance.run_state().is_running()
        && unavailable_reason(&resolved.kind.settings.public, &resolved.template.spec).is_none();
    let complete = |request: &PublicPort| {
        let protocol = if request.protocol.is_empty() { "TCP" } else { &request.protocol };
        PublicPort { protocol: protocol.to_owned(), ..request.clone() }
    };
    resolved.instance.spec.public_exposure.ports.iter().filter(|_| is_active).map(complete).collect()
}

/// Refuses more than [`MAX_PORTS`] ports.
pub fn check_port_count(settings: &Settings, ports: &[PublicPort]) -> Option<Finding> {
    (settings.pool().is_some() && ports.len() > MAX_PORTS).then(|| {
        let message = format!("an Instance can have {MAX_PORTS} public ports, and this asks for {}", ports.len());
        INVALID_VALUE.at(["spec", "publicExposure", "ports"], message).fix("Remove some")
    })
}

/// Whether the Instance is stopped or requests no ports, while public exposure is on. The result does not depend on the
/// Template, which may be missing.
pub fn is_closed(settings: &Settings, instance: &Instance) -> bool {
    settings.pool().is_some() && (!instance.run_state().is_running() || instance.spec.public_exposure.ports.is_empty())
}

/// Deletes the public Service and its NetworkPolicy. For a stopped Instance the deletions are safeguards, which are
/// carried out even if the Instance is invalid.
pub fn close(settings: &Settings, instance: &Instance, plan: &mut Plan) {
    let both =
        [(&SERVICE, service_name(instance.name())), (&NETWORK_POLICY, format!("{POLICY_PREFIX}{}", instance.name()))];
    for (resource, name) in both {
        // A stored Template may have an environment whose Service has the same name.
        if settings.pool().is_none() || plan.has_child(resource, &name) {
            continue;
        }
        match instance.run_state().is_running() {
            true => plan.unwanted.push((resource, name)),
            false => plan.safeguards.push(Safeguard::Delete(resource, name)),
        }
    }
}

fn obstacle(why: String) -> Obstacle {
    Obstacle { part: Some(PART.to_owned()), cause: Reason::OfKind("NotExposed").because(why) }
}

pub fn plan(resolved: &Resolved, plan: &mut Plan) -> Result<(), Unknown> {
    let settings = &resolved.kind.settings.public;
    let requested = requested_ports(resolved);
    let instance = resolved.instance;
    let Some(pool) = settings.pool().filter(|_| !requested.is_empty()) else {
        close(settings, instance, plan);
        return Ok(());
    };
    if let Some(finding) = check_port_count(settings, &requested) {
        plan.obstacles.push(obstacle(finding.to_string()));
        return Ok(());
    }
    let live = PublicService::of(&instance.metadata, &service_name(instance.name()), resolved.cx)?;
    let current = live.as_ref().map(|live| live.allocation(&settings.address_key)).unwrap_or_default();
    let mut kept = Allocation { address: current.address.clone(), ports: Vec::new() };
    if let Some(live) = &live {
        let wanted: Vec<_> = requested.iter().filter_map(|request| current.serving(request)).collect();
        for port in current.ports.iter().filter(|port| wanted.contains(port)) {
            if !live.is_taken_by_older(&settings.address_key, &current.address, port.port, resolved.cx)? {
                kept.ports.push(port.clone());
            }
        }
    }
    let is_load_balancer = live.as_ref().is_some_and(|live| live.spec.kind == "LoadBalancer");
    // Keeping or closing ports takes nothing from the pool, so it does not need the pool's lock.
    if is_load_balancer && kept.serves(&requested) && pool.contains(&kept.address) {
        plan.children.extend(children(resolved, &kept, kept != current));
        return Ok(());
    }
    match find_allocation(resolved, &requested, live.as_ref(), pool)? {
        // The pool's lock is cluster-wide, and must not be held through all the writes that start an Instance. So the
        // public Service is created in a later pass, once the Instance has started.
        Ok(found) if live.is_none() && !quota::has_started(&instance.metadata, resolved.cx)? => {
            plan.children.extend(children(resolved, &found, false).map(|child| Child { create: false, ..child }));
        }
        Ok(found) if plan.pool.is_none() => {
            plan.pool = Some(Pool { resource: &PUBLIC_SERVICE, namespace: String::new() });
            plan.children.extend(children(resolved, &found, true));
        }
        Ok(_) => {}
        Err(why) => {
            plan.obstacles.push(obstacle(why));
            // Ports that are allocated and still requested stay open. The others are closed.
            match is_load_balancer && !kept.ports.is_empty() {
                true => plan.children.extend(children(resolved, &kept, kept != current)),
                false => close(settings, instance, plan),
            }
        }
    }
    Ok(())
}

/// Finds an address and port numbers for the requested ports. The inner error says why that is not possible.
fn find_allocation(
    resolved: &Resolved,
    requested: &[PublicPort],
    live: Option<&PublicService>,
    pool: &BTreeSet<String>,
) -> Result<Result<Allocation, String>, Unknown> {
    if let Some(error) = admit::ports_are_distinct(requested).first() {
        return Ok(Err(error.to_string()));
    }
    let key = &resolved.kind.settings.public.address_key;
    let current = live.map(|live| live.allocation(key)).unwrap_or_default();
    if let Some(found) = allocate(requested, &current, pool, &service::taken(key, live, resolved.cx)?) {
        return Ok(Ok(found));
    }
    service::wake_on_any_change(resolved.cx)?;
    let explicit: Vec<_> =
        requested.iter().filter(|request| request.port != 0).take(10).map(|request| request.port.to_string()).collect();
    Ok(Err(match explicit.is_empty() {
        true => "the pool is full; the ports are opened when there is room".to_owned(),
        false => format!(
            "no address of the pool has room for the ports {}; they are opened when one has. Set port to 0 for any number",
            explicit.join(", ")
        ),
    }))
}

/// Returns the public Service and its NetworkPolicy. The live Service's ports are rewritten only if the allocation
/// `is_new`. Otherwise they keep the node ports that the API server assigned.
fn children(resolved: &Resolved, allocation: &Allocation, is_new: bool) -> [Child; 2] {
    let settings = &resolved.kind.settings.public;
    let instance = resolved.instance;
    let mut labels = settings.labels.clone().unwrap_or_default();
    labels.insert(COMPONENT.0.to_owned(), COMPONENT.1.to_owned());
    let metadata =
        json!({"name": service_name(instance.name()), "labels": labels, "annotations": settings.annotations});
    let spec = json!({"type": "LoadBalancer", "selector": identity::selector(instance), "ports": allocation.ports});
    let mut service = Child::new(&PUBLIC_SERVICE, json!({"metadata": metadata, "spec": spec}))
        .annotated(&settings.address_key, &allocation.address)
        .managing(&[&["spec", "selector"]]);
    if is_new {
        service = service.managing(&[&["spec", "type"], &["spec", "ports"]]);
    }

    let labels = identity::labels(instance);
    let targets: Value =
        allocation.ports.iter().map(|it| json!({"port": it.target_port, "protocol": it.protocol})).collect();
    let policy = json!({
        "metadata": {"name": format!("{POLICY_PREFIX}{}", instance.name()), "labels": labels},
        "spec": {
            "podSelector": {"matchLabels": {INSTANCE_LABEL: instance.name()}},
            "policyTypes": ["Ingress"],
            "ingress": [{"ports": targets}],
        },
    });
    [service, Child::new(&NETWORK_POLICY, policy).managing(&[&["spec"]])]
        .map(|child| Child { part: PART.to_owned(), ..child })
}

/// Sets `status.publicExposure`. If no pool is configured, that field belongs to another controller and is left alone.
pub fn report(resolved: &Resolved, outcome: &Outcome, report: &mut Report<InstanceStatus>) -> Result<(), Unknown> {
    let settings = &resolved.kind.settings.public;
    let instance = resolved.instance;
    if settings.pool().is_none() {
        return Ok(());
    }
    report.status.public_exposure = None;
    if requested_ports(resolved).is_empty() {
        let is_asked_for = instance.run_state().is_running() && !instance.spec.public_exposure.ports.is_empty();
        if is_asked_for && unavailable_reason(settings, &resolved.template.spec) == Some(SEVERAL_ENVIRONMENTS) {
            report.events.push(Event::warning("PublicExposureMultipleEnvironments", SEVERAL_ENVIRONMENTS));
        }
        return Ok(());
    }
    let live = PublicService::of(&instance.metadata, &service_name(instance.name()), resolved.cx)?.unwrap_or_default();
    let address = live.status.load_balancer.ingress.into_iter().map(|ingress| ingress.ip).find(|ip| !ip.is_empty());
    let (phase, message) = match (outcome.blocker_of(PART), &address) {
        (Some(cause), _) if outcome.blocker().is_none() => {
            report.events.extend(cause.event());
            ("Error", cause.message)
        }
        (_, Some(_)) => ("Ready", "the ports are open".to_owned()),
        _ if live.spec.ports.is_empty() => ("Provisioning", "waiting for the Instance to start".to_owned()),
        _ => ("Provisioning", "waiting for the load balancer to give the Service its address".to_owned()),
    };
    let ports = Some(live.spec.ports).filter(|ports| !ports.is_empty());
    report.status.public_exposure =
        Some(json!({"phase": phase, "message": message, "externalIP": address, "ports": ports}));
    Ok(())
}
