//! An Instance's plan. Each environment is a part of its own, so that one that fails does not stop the others.

use std::time::Duration;

use serde_json::json;

use super::api::InstanceSpec;
use super::identity::{self, MANAGED_BY};
use super::quota::{self, Limits};
use super::resolved::{Resolved, unknown};
use super::site::{Site, survives_a_stop};
use super::{Controller, MACHINE, cloud_init, container, exposure, machine, mounts};
use crate::model::child::{Child, Plan, REPLICAS};
use crate::model::condition::Cause;
use crate::model::object::Object;
use crate::model::outcome::QUOTA_EXCEEDED;
use crate::model::resource::{DEPLOYMENT, HTTP_ROUTE, INGRESS, Resource, SERVICE};
use crate::model::view::Context;

pub fn plan(controller: &Controller, instance: &Object, cx: Context) -> Plan {
    let (spec, mut plan) = (instance.spec::<InstanceSpec>(), Plan::default());
    let resolved = match Resolved::of(controller, instance, &spec, cx) {
        Ok(resolved) => resolved,
        Err(cause) => {
            plan.obstacles.push((String::new(), cause));
            if !spec.is_running() {
                stop_the_rest(instance, cx, &mut plan);
            }
            return plan;
        }
    };
    plan.amendment = identity::amendment(instance, &spec, &resolved.template.spec, cx);
    if spec.is_running()
        && !quota::has_started(instance, cx)
        && let Err(cause) = take_a_place(&resolved, &mut plan)
    {
        plan.obstacles.push((String::new(), cause));
        return plan;
    }
    let sites = resolved.sites();
    sites.iter().for_each(|site| environment(site, &sites, &mut plan));
    // A Template that cannot be read may only seem to have lost an environment.
    if resolved.template.faults.is_empty() || !spec.is_running() {
        stop_the_rest(instance, cx, &mut plan);
    }
    if let Some(fault) = resolved.template.faults.first().filter(|_| sites.is_empty()) {
        plan.obstacles.push((String::new(), Cause::trouble("TemplateInvalid", format!("in the Template, {fault}"))));
    }
    plan
}

fn take_a_place(resolved: &Resolved, plan: &mut Plan) -> Result<(), Cause> {
    let workspace = &resolved.template.spec.workspace.name;
    match quota::limits(resolved) {
        Limits::Set(limits) if !quota::is_boundless(resolved, &limits) => match quota::queue(resolved, &limits) {
            Some(excess) => {
                return Err(Cause::trouble(
                    QUOTA_EXCEEDED,
                    format!("{excess} in Workspace {workspace:?}; it starts when another Instance stops"),
                ));
            }
            None => plan.exclusive = true,
        },
        Limits::Set(_) | Limits::NoWorkspace => {}
        Limits::NotAllowed => {
            return Err(Cause::trouble(
                QUOTA_EXCEEDED,
                format!("Tenant {} has no personal Workspace", resolved.spec.tenant.name),
            ));
        }
        Limits::Unknown => return Err(unknown(&format!("Workspace {workspace}"))),
    }
    Ok(())
}

/// Why the environment's workload cannot be created, whatever else exists.
fn defect(site: &Site) -> Option<Cause> {
    let in_template = |problem: String| Some(Cause::trouble("TemplateInvalid", format!("in the Template, {problem}")));
    match (&site.live, site.of.template.fault(site.index)) {
        _ if site.is_shadowed => Some(Cause::trouble(
            "OldLayout",
            "this Instance has its children from 2023, which allow one environment; create a new Instance",
        )),
        (Some((resource, _)), _) if *resource != site.environment.workload() => in_template(format!(
            "the environment now needs a {}, and this Instance has a {}",
            site.environment.workload().kind,
            resource.kind
        )),
        (Some(_), _) => None,
        (None, Some(fault)) => in_template(fault.to_string()),
        (None, None) => site
            .environment
            .lacks_disk()
            .then(|| in_template("the environment is persistent and has no disk".to_owned()))?,
    }
}

fn environment(site: &Site, all: &[Site], plan: &mut Plan) {
    let (part, is_running) = (&site.environment.name, site.of.spec.is_running());
    let (mut obstacle, mut mounts, mut mirrors) = (defect(site), Vec::new(), Vec::new());
    // A pod's mounts are written once, so an existing one's drive need not be looked up.
    let drive = if site.live.is_some() && !site.environment.is_machine() { Ok(None) } else { mounts::my_drive(site) };
    match drive.and_then(|drive| Ok((drive, mounts::shared(site)?))) {
        Ok((drive, shared)) => {
            mounts.extend(drive);
            for (mount, mirror) in shared {
                mounts.extend(site.can_mount(mirror.name()).then_some(mount));
                // Two environments can share one mirror.
                mirrors.extend(
                    (!plan
                        .children
                        .iter()
                        .any(|child| child.resource == mirror.resource && child.name() == mirror.name()))
                    .then_some(mirror),
                );
            }
        }
        Err(cause) => {
            // Nobody watches the tenant operator's Secret, so only looking again finds it mended.
            if cause.reason == mounts::INCOMPLETE {
                plan.revisit = Some(site.of.cx.now + Duration::from_secs(15));
            }
            obstacle = obstacle.or(Some(cause));
        }
    }
    // What a faulty Template asks for is not trusted with berth's permissions, even beside a workload that exists.
    let is_sound = obstacle.is_none() && site.of.template.fault(site.index).is_none();

    let mut inner = mirrors;
    if site.live.as_ref().is_none_or(|(resource, _)| *resource == site.environment.workload()) {
        let secret = cloud_init::secret_of(site, all);
        inner.extend(
            secret
                .iter()
                .filter(|(_, is_filled_here)| *is_filled_here && is_sound)
                .map(|(name, _)| cloud_init::secret(site, name, &mounts)),
        );
        inner.extend(match site.environment.is_machine() {
            true => machine::children(site, &mounts, secret.as_ref().map(|(name, _)| name.as_str())),
            false => container::children(site, &mounts),
        });
    } else if is_running && let Some((resource, live)) = &site.live {
        inner.push(Child::new(resource, json!({"metadata": {"name": live.name()}})));
    }
    inner.iter_mut().for_each(|child| child.create &= is_sound);

    let may_expose = is_sound || site.live.is_some();
    let exposed = |child: Child| Child { create: may_expose, ..child };
    let has_route = is_running && site.environment.has_gui();
    let children = is_running
        .then(|| exposed(exposure::service(site)))
        .into_iter()
        .chain(inner)
        .chain(has_route.then(|| exposed(exposure::route(site))));
    plan.children.extend(children.map(|child| Child { part: part.clone(), ..child }));
    // While the mode is being switched, the other kind of route serves until this one is accepted.
    if has_route && !exposure::is_accepted(site) {
        let other = Child::new(exposure::resources(site).1, json!({"metadata": {"name": site.route_name()}}));
        plan.children.push(Child { create: false, part: part.clone(), ..other });
    }
    plan.obstacles.extend(obstacle.map(|cause| (part.clone(), cause)));
}

/// Whatever the Instance has and the plan does not mention is of an environment that is stopped or has been removed.
/// It loses its Service and route, and is powered off if its data survives that. No disk is ever deleted.
fn stop_the_rest(instance: &Object, cx: Context, plan: &mut Plan) {
    let unplanned = |resource: &'static Resource, plan: &Plan| -> Vec<Object> {
        let mut owned = cx.view.tagged(resource, instance.namespace(), instance.uid()).unwrap_or_default();
        // Public exposure's Service has no such label, and is another component's.
        owned.retain(|live| {
            live.label(MANAGED_BY).is_some()
                && !plan.children.iter().any(|child| child.resource == resource && child.name() == live.name())
        });
        owned
    };
    for resource in [&INGRESS, &HTTP_ROUTE, &SERVICE] {
        let names: Vec<_> = unplanned(resource, plan).iter().map(|live| (resource, live.name().to_owned())).collect();
        plan.unwanted.extend(names);
    }
    for resource in [&DEPLOYMENT, &MACHINE] {
        for live in unplanned(resource, plan).iter().filter(|live| survives_a_stop(resource, live)) {
            let child = Child {
                create: false,
                ..Child::new(resource, json!({"metadata": {"name": live.name()}, "spec": {"replicas": 0}}))
            };
            plan.children.push(if *resource == MACHINE {
                machine::powered(child, Some(live), false)
            } else {
                child.managing(&[REPLICAS])
            });
        }
    }
}
