//! An Instance's plan. Each environment is a part of its own, so that one that fails does not stop the others.

use std::time::Duration;

use super::identity::{self, MANAGED_BY};
use super::instance_env::InstanceEnv;
use super::mounts::{self, Mounts};
use super::resolved::Resolved;
use super::workload::LiveWorkload;
use super::{Instance, Instances, RUNNING, cloud_init, container, endpoints, machine, public, quota};
use crate::framework::cause::{Cause, Reason};
use crate::framework::child::Child;
use crate::framework::info::StopSwitch;
use crate::framework::plan::{Obstacle, Plan};
use crate::framework::view::{Context, Unknown};
use crate::k8s::resource::SERVICE;
use crate::k8s::types::Named;
use crate::workspace::exposure::Route;
use crate::workspace::lifecycle::RunState;

pub fn plan(kind: &Instances, instance: &Instance, cx: Context) -> Plan {
    let mut plan = Plan::default();

    let mut is_complete = false;
    plan.attempt(|plan| {
        is_complete = environments(kind, instance, cx, plan)?;
        Ok(())
    });
    // Children that an incomplete plan leaves out may still be wanted. So they are stopped only if the plan is
    // complete, or if the whole Instance is stopped.
    let stops_unplanned = !instance.run_state().is_running() || (is_complete && plan.unknown().is_none());
    plan.attempt(|plan| unplanned_routes(kind, instance, stops_unplanned, cx, plan));
    if public::is_closed(&kind.settings.public, instance) {
        public::close(&kind.settings.public, instance, &mut plan);
    }
    if stops_unplanned {
        stop_unplanned(instance, cx, &mut plan);
    }
    plan
}

/// Plans each environment of the Template. Returns whether the plan is complete, which means that the Instance should
/// have no other environments.
fn environments(kind: &Instances, instance: &Instance, cx: Context, plan: &mut Plan) -> Result<bool, Unknown> {
    let resolved = match Resolved::of(kind, instance, cx)? {
        Ok(resolved) => resolved,
        Err(cause) => {
            plan.block(cause);
            return Ok(false);
        }
    };
    plan.parent_patches.extend(identity::patch(instance, &resolved.template.spec, cx.now));
    if instance.run_state().is_running() && !quota::acquire_slot(&resolved, plan)? {
        return Ok(false);
    }
    let all = resolved.environments()?;
    for env in &all {
        plan.attempt(|plan| environment(env, &all, plan));
    }
    if resolved.template.errors.is_empty() || !resolved.template.spec.allow_public_exposure {
        plan.attempt(|plan| public::plan(&resolved, plan));
    }
    if let Some(error) = resolved.template.errors.first().filter(|_| all.is_empty()) {
        plan.block(in_template(error));
    }
    // An invalid Template may only seem to have lost an environment, so its plan does not count as complete.
    Ok(resolved.template.errors.is_empty())
}

fn in_template(problem: impl std::fmt::Display) -> Cause {
    Reason::OfKind("TemplateInvalid").because(format!("in the Template, {problem}"))
}

/// Returns why the environment's workload cannot be created, if the cause is the Template or the Instance's existing
/// children.
fn creation_blocker(env: &InstanceEnv) -> Option<Cause> {
    if env.is_shadowed {
        let message = "this Instance has its children from 2023, which allow one environment; create a new Instance";
        return Some(Reason::OfKind("OldLayout").because(message));
    }
    match (&env.live, env.resolved.template.error_for(env.index)) {
        (Some(live), _) if live.resource() != env.spec.workload() => {
            let needed = env.spec.workload().kind;
            let existing = live.resource().kind;
            Some(in_template(format!("the environment now needs a {needed}, and this Instance has a {existing}")))
        }
        (None, Some(error)) => Some(in_template(error)),
        (None, None) if env.spec.lacks_disk() => Some(in_template("the environment is persistent and has no disk")),
        _ => None,
    }
}

fn environment(env: &InstanceEnv, all: &[InstanceEnv], plan: &mut Plan) -> Result<(), Unknown> {
    let (mut mounts, unmountable) = match mounts::of(env)? {
        Ok(mounts) => (mounts, None),
        Err(cause) => (Mounts::default(), Some(cause)),
    };
    // berth does not watch the tenant operator's Secret, so it polls until the Secret is fixed.
    if unmountable.as_ref().is_some_and(|cause| cause.reason == mounts::INCOMPLETE) {
        plan.revisit_at(env.resolved.cx.now + Duration::from_secs(15));
    }
    let obstacle = creation_blocker(env).or(unmountable);
    // berth must not use its permissions to create what an invalid Template asks for, even if the workload already
    // exists.
    let is_renderable = obstacle.is_none() && env.resolved.template.error_for(env.index).is_none();
    let may_expose = is_renderable || env.live.is_some();
    // Two environments can share one mirror.
    mounts.mirrors.retain(|mirror| !plan.has_child(mirror.resource, mirror.name()));
    let inner = workload(env, all, mounts, is_renderable)?;

    let part = &env.spec.name;
    if env.is_running() {
        plan.children.push(Child { create: may_expose, part: part.clone(), ..endpoints::service(env) });
    }
    plan.children.extend(inner.into_iter().map(|child| Child {
        create: child.create && is_renderable,
        part: part.clone(),
        ..child
    }));
    if env.spec.has_gui() && env.is_running() {
        let route = Route { create: may_expose, ..endpoints::route(env) };
        env.resolved.kind.exposure.publish(&route, &env.resolved.instance.metadata, env.resolved.cx, plan);
    }
    plan.obstacles.extend(obstacle.map(|cause| Obstacle { part: Some(part.clone()), cause }));
    Ok(())
}

/// Returns the claims and the Secret that the environment's workload needs, followed by the workload.
fn workload(
    env: &InstanceEnv,
    all: &[InstanceEnv],
    Mounts { mounts, mirrors }: Mounts,
    is_renderable: bool,
) -> Result<Vec<Child>, Unknown> {
    let mut children = mirrors;
    match &env.live {
        // The Template asks for another kind of workload than the live one. The live workload is left running.
        Some(live) if live.resource() != env.spec.workload() => {
            if env.is_running() {
                children.push(Child::existing(live.resource(), live.name()));
            }
        }
        _ if env.spec.is_machine() => {
            let secret = cloud_init::secret_of(env, all);
            if let Some(secret) = secret.as_ref().filter(|secret| secret.is_filled_here && is_renderable) {
                children.push(cloud_init::secret(env, &secret.name, &mounts)?);
            }
            children.extend(machine::children(env, &mounts, secret.as_ref().map(|secret| secret.name.as_str()))?);
        }
        _ => children.extend(container::children(env, &mounts, is_renderable)),
    }
    Ok(children)
}

/// Handles the Instance's routes that are not in the plan. They are withdrawn if `closes` is true, and otherwise kept
/// behind the login.
fn unplanned_routes(
    kind: &Instances,
    instance: &Instance,
    closes: bool,
    cx: Context,
    plan: &mut Plan,
) -> Result<(), Unknown> {
    let is_planned = |name: &str| plan.children.iter().any(|child| child.resource.is_route() && child.name() == name);
    let mut others = kind.exposure.routes_of(&instance.metadata, cx)?;
    others.retain(|route| route.label(MANAGED_BY).is_some() && !is_planned(&route.name));
    for name in others.into_iter().map(|route| route.name).collect::<std::collections::BTreeSet<_>>() {
        if closes {
            kind.exposure.withdraw(&name, &instance.metadata, cx, plan);
        } else {
            kind.exposure.keep(&name, &instance.metadata, cx, plan);
        }
    }
    Ok(())
}

/// Stops the environments that are not in the plan, because they are stopped or were removed from the Template. Their
/// Services are deleted, and their workloads are powered off if the data survives that. No disk is ever deleted.
fn stop_unplanned(instance: &Instance, cx: Context, plan: &mut Plan) {
    plan.attempt(|plan| {
        for Named { metadata: service } in cx.children(&SERVICE, &instance.metadata)? {
            // The label check skips the Service for public exposure, which does not have this label.
            if service.label(MANAGED_BY).is_some() && !plan.has_child(&SERVICE, &service.name) {
                plan.unwanted.push((&SERVICE, service.name));
            }
        }
        Ok(())
    });
    for find in [LiveWorkload::persistent_deployments, LiveWorkload::machines] {
        plan.attempt(|plan| {
            for live in find(&instance.metadata, cx)? {
                if live.has_label(MANAGED_BY) && !plan.has_child(live.resource(), live.name()) {
                    plan.children.push(live.switched(RunState::Stopped(StopSwitch::SpecField(RUNNING), None)));
                }
            }
            Ok(())
        });
    }
}
