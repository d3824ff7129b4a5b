//! CrownLabs' phases, from the state of KubeVirt's objects and of Deployments.

use serde_json::Value;

use crate::model::json::Json;
use crate::model::object::Object;

/// In the order in which one environment's phase outweighs another's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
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

fn is_over_quota(condition: &Value, status: &str) -> bool {
    condition["status"] == status
        && condition["reason"] == "FailedCreate"
        && condition["message"].text().contains("exceeded quota")
}

/// The message of a guest that a ResourceQuota holds back.
pub fn quota_refusal(guest: &Object) -> Option<&str> {
    let condition = guest.condition("Synchronized");
    is_over_quota(condition, "False").then(|| condition["message"].text())
}

fn starting(is_over_quota: bool) -> Phase {
    if is_over_quota { Phase::ResourceQuotaExceeded } else { Phase::Starting }
}

fn running(is_ready: bool) -> Phase {
    if is_ready { Phase::Ready } else { Phase::Running }
}

pub fn of_machine(machine: &Object, guest: Option<&Object>) -> Option<Phase> {
    Some(match machine["status"]["printableStatus"].text() {
        "Starting" => starting(guest.and_then(quota_refusal).is_some()),
        "Provisioning" | "WaitingForVolumeBinding" => Phase::Importing,
        "Running" | "Migrating" | "Paused" => running(machine["status"]["ready"] == true),
        "Stopping" | "Terminating" => Phase::Stopping,
        "Stopped" => Phase::Off,
        "ErrorUnschedulable" | "ErrorPvcNotFound" => Phase::Starting,
        "CrashLoopBackOff" | "ErrImagePull" | "ImagePullBackOff" | "DataVolumeError" => Phase::CreationLoopBackoff,
        _ => return None,
    })
}

pub fn of_guest(guest: &Object) -> Option<Phase> {
    Some(match guest["status"]["phase"].text() {
        _ if guest.is_terminating() => Phase::Stopping,
        "Pending" => starting(quota_refusal(guest).is_some()),
        "Scheduling" | "Scheduled" => Phase::Starting,
        "Running" => running(guest.condition("Ready")["status"] == "True"),
        "Succeeded" | "Failed" | "Unknown" => Phase::Failed,
        _ => return None,
    })
}

pub fn of_deployment(deployment: &Object) -> Phase {
    match deployment["spec"]["replicas"].number() {
        _ if deployment.is_terminating() => Phase::Stopping,
        0 => Phase::Off,
        wanted if deployment["status"]["readyReplicas"].number() == wanted => Phase::Ready,
        _ => starting(is_over_quota(deployment.condition("ReplicaFailure"), "True")),
    }
}

/// `Ready` and `Off` hold only if every environment is so.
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
