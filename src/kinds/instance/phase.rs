//! CrownLabs' phases, from the state of KubeVirt's objects and of Deployments.

use std::fmt;

use super::kubevirt::{Machine, Vmi};
use crate::framework::cause::{Cause, Reason};
use crate::k8s::condition::{Condition, Conditions, READY};
use crate::k8s::workload::Workload;
use crate::workspace::diagnosis;

/// The state of an environment or an Instance. The variants are in order of precedence: when environments differ, the
/// earliest variant decides the Instance's phase. See [`combined`] for the exceptions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    Failed,
    CreationLoopBackoff,
    ResourceQuotaExceeded,
    Running,
    Ready,
    Starting,
    Importing,
    Stopping,
    Off,
}

impl fmt::Display for Phase {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Debug::fmt(self, formatter)
    }
}

fn is_over_quota(condition: &&Condition) -> bool {
    condition.reason() == "FailedCreate" && condition.message().contains("exceeded quota")
}

/// Returns KubeVirt's error message if a ResourceQuota keeps the VMI's pod from being created.
fn quota_refusal(vmi: &Vmi) -> Option<&str> {
    vmi.status.conditions.if_false("Synchronized").filter(is_over_quota).map(Condition::message)
}

fn starting(is_over_quota: bool) -> Phase {
    if is_over_quota { Phase::ResourceQuotaExceeded } else { Phase::Starting }
}

fn running(is_ready: bool) -> Phase {
    if is_ready { Phase::Ready } else { Phase::Running }
}

pub fn of_machine(machine: &Machine, vmi: Option<&Vmi>) -> Option<Phase> {
    Some(match machine.status.printable_status.as_str() {
        "Starting" => starting(vmi.and_then(quota_refusal).is_some()),
        "Provisioning" | "WaitingForVolumeBinding" => Phase::Importing,
        "Running" | "Migrating" | "Paused" => running(machine.status.ready),
        "Stopping" | "Terminating" => Phase::Stopping,
        "Stopped" => Phase::Off,
        "ErrorUnschedulable" | "ErrorPvcNotFound" => Phase::Starting,
        "CrashLoopBackOff" | "ErrImagePull" | "ImagePullBackOff" | "DataVolumeError" => Phase::CreationLoopBackoff,
        _ => return None,
    })
}

pub fn of_vmi(vmi: &Vmi) -> Option<Phase> {
    Some(match vmi.status.phase.as_str() {
        _ if vmi.metadata.is_terminating() => Phase::Stopping,
        "Pending" => starting(quota_refusal(vmi).is_some()),
        "Scheduling" | "Scheduled" => Phase::Starting,
        "Running" => running(vmi.status.conditions.if_true(READY).is_some()),
        "Succeeded" | "Failed" | "Unknown" => Phase::Failed,
        _ => return None,
    })
}

pub fn of_deployment(deployment: &Workload) -> Phase {
    match deployment.wanted_replicas() {
        _ if deployment.metadata.is_terminating() => Phase::Stopping,
        0 => Phase::Off,
        wanted if i64::from(deployment.status.ready_replicas) == wanted => Phase::Ready,
        _ => starting(deployment.status.conditions.if_true("ReplicaFailure").filter(is_over_quota).is_some()),
    }
}

/// Explains why a VirtualMachine, or a VMI without one, is not ready. The message quotes KubeVirt's state and
/// conditions.
pub fn machine_cause(machine: Option<&Machine>, vmi: Option<&Vmi>, phase: Option<Phase>) -> Cause {
    if let Some(refusal) = vmi.and_then(quota_refusal) {
        return diagnosis::over_quota(refusal);
    }
    let of_vmi = vmi.map(|vmi| (vmi.status.phase.as_str(), &vmi.status.conditions[..]));
    let of_machine = machine.map(|machine| (machine.status.printable_status.as_str(), &machine.status.conditions[..]));
    let (state, own_conditions) = of_machine.or(of_vmi).unwrap_or_default();
    let (_, pod_conditions) = of_vmi.or(of_machine).unwrap_or_default();
    let failure = own_conditions
        .if_true("Failure")
        .or(pod_conditions.if_false("Synchronized"))
        .or(pod_conditions.if_false("PodScheduled"));
    let message = match failure {
        _ if state.is_empty() => "KubeVirt has not reported on the machine yet".to_owned(),
        Some(failure) => format!("the machine is {state} and not ready: {}", failure.message()),
        None => format!("the machine is {state} and not ready"),
    };
    let is_failing = matches!(phase, Some(Phase::Failed | Phase::CreationLoopBackoff))
        || failure.is_some()
        || state.starts_with("Error");
    if is_failing { Reason::OfKind("MachineFailing") } else { Reason::Starting }.because(message)
}

/// Combines the environments' phases into the Instance's phase. The result is `Ready` or `Off` only if every
/// environment has that phase.
pub fn combined(phases: &[Option<Phase>]) -> Option<Phase> {
    match *phases.iter().flatten().min()? {
        first if phases.iter().all(|phase| *phase == Some(first)) => Some(first),
        Phase::Ready => Some(Phase::Running),
        Phase::Off => None,
        first => Some(first),
    }
}

#[cfg(test)]
mod tests {
    use super::Phase::*;
    use super::combined;

    #[test]
    fn several_environments_make_one_phase() {
        for (phases, whole) in [
            ([Some(Ready), Some(Failed)], Some(Failed)),
            ([Some(ResourceQuotaExceeded), Some(CreationLoopBackoff)], Some(CreationLoopBackoff)),
            ([Some(Ready), Some(ResourceQuotaExceeded)], Some(ResourceQuotaExceeded)),
            ([Some(Ready), Some(Ready)], Some(Ready)),
            ([Some(Ready), Some(Starting)], Some(Running)),
            ([Some(Importing), Some(Starting)], Some(Starting)),
            ([Some(Importing), Some(Stopping)], Some(Importing)),
            ([Some(Off), Some(Stopping)], Some(Stopping)),
            ([Some(Off), Some(Off)], Some(Off)),
            ([Some(Off), None], None),
        ] {
            assert_eq!(combined(&phases), whole, "{phases:?}");
        }
        assert_eq!(combined(&[]), None);
    }
}
