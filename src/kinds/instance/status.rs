//! An Instance's status. Fields that other CrownLabs components write there are preserved.

use super::api::{EnvironmentStatus, InstanceStatus};
use super::instance_env::InstanceEnv;
use super::kubevirt::Vmi;
use super::phase::{self, Phase};
use super::resolved::Resolved;
use super::workload::LiveWorkload;
use super::{INFO, Instance, Instances, endpoints, mounts, public};
use crate::framework::cause::{Cause, Event, Reason};
use crate::framework::outcome::{Milestone, Outcome, Report};
use crate::framework::view::{Context, Unknown};

use crate::k8s::duration;
use crate::k8s::pod::Pod;
use crate::k8s::types::Service;
use crate::workspace::{diagnosis, pods};

/// A first start that took longer than this is left out of the histogram. Such an Instance was presumably created
/// stopped, so its age says nothing about start-up times.
const MAX_OBSERVED_SECONDS: i64 = 1800;

pub fn report(
    kind: &Instances,
    instance: &Instance,
    outcome: &Outcome,
    cx: Context,
) -> Result<Report<InstanceStatus>, Unknown> {
    let resolved = match Resolved::of(kind, instance, cx)? {
        Ok(resolved) => resolved,
        Err(cause) => return Ok(Report::new(unresolved(kind, instance), Some(&outcome.blocker().unwrap_or(cause)))),
    };
    let environments = resolved.environments()?;
    let pods = pods::named(&INFO, instance.namespace(), instance.name(), cx)?;
    let observed = environments.iter().map(|env| Observed::of(env, &pods, outcome)).collect::<Result<Vec<_>, _>>()?;
    let entries = observed.iter().map(Observed::entry).collect::<Result<Vec<_>, _>>()?;
    let phases: Vec<_> = observed.iter().map(|observed| observed.phase).collect();
    let first = entries.first().cloned().unwrap_or_default();
    let mut status = InstanceStatus {
        phase: name_of(phase::combined(&phases)),
        url: endpoints::url(&environments)?.unwrap_or_default(),
        ip: first.ip,
        initial_ready_time: first.initial_ready_time,
        environments: entries,
        ..instance.status.clone()
    };
    set_node(&mut status, instance, &observed);

    let mut report = Report::new(status, outcome.blocker().or_else(|| worst_cause(&observed)).as_ref());
    report.revisit = observed.iter().filter_map(|observed| observed.cause.as_ref()?.until).min();
    if instance.run_state().is_running() {
        let routes: Vec<_> = endpoints::published(&environments)
            .filter(|env| !endpoints::is_gated(env))
            .map(InstanceEnv::route_name)
            .collect();
        kind.exposure.report_routes(&routes, &instance.metadata, outcome, cx, &mut report)?;
    }
    public::report(&resolved, outcome, &mut report)?;
    report.events.extend(observed.iter().flat_map(Observed::events));
    report.milestones.extend(observed.iter().filter_map(Observed::milestone));
    Ok(report)
}

fn name_of(phase: Option<Phase>) -> String {
    phase.map(|phase| phase.to_string()).unwrap_or_default()
}

/// Returns the status of an Instance whose Template or Tenant does not exist.
fn unresolved(kind: &Instances, instance: &Instance) -> InstanceStatus {
    let mut status = InstanceStatus { phase: Phase::CreationLoopBackoff.to_string(), ..instance.status.clone() };
    status.environments.iter_mut().for_each(|entry| entry.phase.clone_from(&status.phase));
    status.public_exposure.take_if(|_| public::is_closed(&kind.settings.public, instance));
    status
}

/// Sets the node name and the node selector from a live pod. While a running Instance has no live pod, the last values
/// stay.
fn set_node(status: &mut InstanceStatus, instance: &Instance, observed: &[Observed]) {
    if !instance.run_state().is_running() {
        status.node_name.clear();
        status.node_selector.clear();
    } else if let Some(pod) = observed.iter().flat_map(|observed| &observed.pods).find(|pod| pod.is_live()) {
        status.node_name.clone_from(&pod.spec.node_name);
        status.node_selector.clone_from(&pod.spec.node_selector);
        status.node_selector.remove("kubevirt.io/schedulable");
    }
}

/// Returns the cause of the environment that decides the Instance's phase. Environments that are in trouble take
/// precedence over those that are not.
fn worst_cause(observed: &[Observed]) -> Option<Cause> {
    let causes = observed.iter().filter_map(|observed| Some((observed, observed.cause.as_ref()?)));
    let (worst, cause) = causes.min_by_key(|(env, cause)| (!cause.needs_action(), env.phase.is_none(), env.phase))?;
    Some(if observed.len() > 1 { cause.in_part(&worst.env.spec.name) } else { cause.clone() })
}

/// An environment with its pods, and the phase and cause derived from them.
struct Observed<'a> {
    env: &'a InstanceEnv<'a>,
    /// The environment's pods, newest first.
    pods: Vec<Pod>,
    /// The problem that kept the environment's children from being written as planned.
    blocker: Option<Cause>,
    phase: Option<Phase>,
    /// Why the environment is not ready.
    cause: Option<Cause>,
}

impl<'a> Observed<'a> {
    fn of(env: &'a InstanceEnv<'a>, pods: &[Pod], outcome: &Outcome) -> Result<Self, Unknown> {
        let pods: Vec<_> = pods.iter().filter(|pod| env.has_pod(pod)).cloned().collect();
        let blocker = outcome.blocker_of(&env.spec.name);
        let (phase, cause) = match &blocker {
            Some(cause) if cause.reason == Reason::QuotaExceeded => (Some(Phase::ResourceQuotaExceeded), None),
            Some(cause) if cause.needs_action() => (Some(Phase::CreationLoopBackoff), None),
            _ => of_workload(env, &pods)?,
        };
        Ok(Self { env, pods, phase, cause: blocker.clone().or(cause), blocker: blocker.filter(Cause::needs_action) })
    }

    /// Returns the environment's entry in the stored status. A status from 2023 has no list of environments, and its
    /// top-level fields describe the first environment.
    fn stored(&self) -> EnvironmentStatus {
        let status = &self.env.resolved.instance.status;
        if status.environments.is_empty() && self.env.index == 0 {
            return EnvironmentStatus {
                initial_ready_time: status.initial_ready_time.clone(),
                ..EnvironmentStatus::default()
            };
        }
        status.environments.iter().find(|entry| entry.name == self.env.spec.name).cloned().unwrap_or_default()
    }

    /// Returns the Instance's age in seconds, if the environment is ready for the first time.
    fn first_ready(&self) -> Option<i64> {
        if self.phase != Some(Phase::Ready) || !self.stored().initial_ready_time.is_empty() {
            return None;
        }
        let resolved = self.env.resolved;
        Some((resolved.cx.now.as_second() - resolved.instance.metadata.created()?.as_second()).max(0))
    }

    fn ip(&self) -> Result<String, Unknown> {
        let resolved = self.env.resolved;
        let mut of_pods = self.pods.iter().filter(|pod| pod.is_live()).map(|pod| pod.status.pod_ip.clone());
        Ok(match resolved.cx.owned::<Service>(&resolved.instance.metadata, &self.env.name)? {
            Some(service) if service.is_headless() => of_pods.find(|ip| !ip.is_empty()).unwrap_or_default(),
            Some(service) => service.spec.cluster_ip,
            None => String::new(),
        })
    }

    fn entry(&self) -> Result<EnvironmentStatus, Unknown> {
        let env = self.env;
        let stored = self.stored();
        let is_routed = || {
            env.resolved.kind.exposure.is_accepted(&env.route_name(), &env.resolved.instance.metadata, env.resolved.cx)
        };
        let first_ready = self.first_ready().map(|age| duration::go_style(age.unsigned_abs()));
        Ok(EnvironmentStatus {
            name: env.spec.name.clone(),
            phase: name_of(self.phase),
            ip: if env.is_running() { self.ip()? } else { String::new() },
            exposition_accepted: env.is_running() && ((endpoints::is_gated(env) && env.spec.has_gui()) || is_routed()?),
            initial_ready_time: first_ready.unwrap_or(stored.initial_ready_time),
            automation: stored.automation,
        })
    }

    fn milestone(&self) -> Option<Milestone> {
        let seconds = self.first_ready().filter(|age| *age <= MAX_OBSERVED_SECONDS)?;
        let environment = self.env.spec;
        let resolved = self.env.resolved;
        let labels = vec![
            ("environment", environment.name.clone()),
            ("persistent", environment.persistent.to_string()),
            ("template", resolved.instance.spec.template.name.clone()),
            ("type", environment.environment_type.clone()),
            ("workspace", resolved.workspace().to_owned()),
        ];
        Some(Milestone { labels, seconds })
    }

    /// Returns the events that upstream's clients know for an environment that cannot be created.
    fn events(&self) -> Vec<Event> {
        let Some(blocker) = &self.blocker else { return Vec::new() };
        let detail = match blocker.reason {
            Reason::QuotaExceeded => Some("Resource quota exceeded, retrying automatically".to_owned()),
            mounts::VOLUME_NOT_FOUND => Some(blocker.message.clone()),
            _ => None,
        };
        let messages = [format!("Failed to enforce environment {}", self.env.spec.name)].into_iter().chain(detail);
        messages.map(|message| Event::warning("EnvironmentEnforcementFailed", message)).collect()
    }
}

/// Returns the environment's phase, and why that is not `Ready`.
fn of_workload(env: &InstanceEnv, pods: &[Pod]) -> Result<(Option<Phase>, Option<Cause>), Unknown> {
    let cx = env.resolved.cx;
    let stopped = env.run_state().cause();
    let live = match &env.live {
        Some(live) if env.is_running() || env.is_persistent() => live,
        _ if env.is_running() => return Ok((None, Some(diagnosis::starting()))),
        _ => return Ok((Some(Phase::Off), stopped)),
    };
    let machine_vmi: Option<Vmi> = match live {
        LiveWorkload::Machine(machine) => cx.get(&machine.metadata.namespace, &machine.metadata.name)?,
        _ => None,
    };
    let phase = match live {
        LiveWorkload::Deployment(deployment) => Some(phase::of_deployment(deployment)),
        LiveWorkload::Machine(machine) => phase::of_machine(machine, machine_vmi.as_ref()),
        LiveWorkload::Vmi(vmi) => phase::of_vmi(vmi),
    };
    let cause = match live {
        _ if stopped.is_some() || phase == Some(Phase::Ready) => stopped,
        LiveWorkload::Deployment(deployment) => Some(diagnosis::diagnose(deployment, pods, cx)?),
        LiveWorkload::Machine(machine) => {
            Some(or_launcher_cause(phase::machine_cause(Some(machine), machine_vmi.as_ref(), phase), pods, cx)?)
        }
        LiveWorkload::Vmi(vmi) => Some(or_launcher_cause(phase::machine_cause(None, Some(vmi), phase), pods, cx)?),
    };
    Ok((phase, cause))
}

/// Returns the node problem of the machine's launcher pod if there is one and `machine_cause` reports no trouble.
/// KubeVirt reports only that a machine is starting, even when its pod has lost its node or cannot be set up there.
fn or_launcher_cause(machine_cause: Cause, pods: &[Pod], cx: Context) -> Result<Cause, Unknown> {
    match pods.iter().find(|pod| pod.is_live()) {
        Some(pod) if !machine_cause.needs_action() => Ok(diagnosis::node_problem(pod, cx)?.unwrap_or(machine_cause)),
        _ => Ok(machine_cause),
    }
}
