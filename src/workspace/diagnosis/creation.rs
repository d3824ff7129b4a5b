//! Why a workload's controller does not create its pod.

use super::{STEP_TIMEOUT, events, over_quota};
use crate::framework::cause::{Cause, Reason};
use crate::framework::view::{Context, Unknown};
use crate::k8s::condition::{Condition, Conditions};
use crate::k8s::event::Topic;
use crate::k8s::pod::Pod;
use crate::k8s::pod_spec::PodSpec;
use crate::k8s::resource::{POD_NAME, SERVICE_ACCOUNT};
use crate::k8s::workload::Workload;

pub fn missing_account(namespace: &str, spec: &PodSpec, cx: Context) -> Result<Option<Cause>, Unknown> {
    match spec.service_account() {
        Some(name) if !cx.exists(&SERVICE_ACCOUNT, namespace, name)? => {
            let message = format!("service account {name:?} does not exist; the pod starts when it does");
            Ok(Some(Reason::ServiceAccountNotFound.because(message)))
        }
        _ => Ok(None),
    }
}

/// Returns why a Deployment's pod cannot be created.
pub fn replica_failure(workload: &Workload) -> Option<&str> {
    let failure = workload.status.conditions.if_true("ReplicaFailure");
    failure.filter(|failure| failure.reason() != "FailedDelete").map(Condition::message)
}

/// Returns why a Deployment's ReplicaSet cannot be created.
fn replica_set_failure(workload: &Workload) -> Option<&str> {
    let failure = workload.status.conditions.if_false("Progressing");
    failure.filter(|failure| failure.reason() == "ReplicaSetCreateError").map(Condition::message)
}

/// Returns the API server's error message without the pod's name, because that name changes with every attempt.
pub fn objection(refusal: &str) -> &str {
    refusal.split_once("is forbidden: ").map_or(refusal, |(_, objection)| objection)
}

/// Returns the error with which the API server refused the workload's pod. A Deployment reports the error in a
/// condition. A StatefulSet reports it only in events.
pub fn refusal(workload: &Workload, pods: &[Pod], cx: Context) -> Result<Option<String>, Unknown> {
    let metadata = &workload.metadata;
    let status = &workload.status;
    // An event outlives its cause, so it counts only if the controller has tried the current spec and has no pod.
    let has_tried = status.observed_generation.is_none_or(|seen| seen >= metadata.generation);
    Ok(match replica_set_failure(workload).or(replica_failure(workload)) {
        Some(message) => Some(message.to_owned()),
        None if has_tried && pods.is_empty() && status.replicas == 0 => {
            events::latest(metadata, Topic::Refusal, cx)?.map(|event| event.message)
        }
        None => None,
    })
}

pub fn refused(workload: &Workload, pods: &[Pod], cx: Context) -> Result<Option<Cause>, Unknown> {
    Ok(refusal(workload, pods, cx)?.as_deref().map(objection).and_then(|objection| {
        if objection.contains("error looking up service account") && workload.pod_spec().service_account().is_some() {
            None
        } else if objection.contains("exceeded quota") {
            Some(over_quota(objection))
        } else {
            let what = if replica_set_failure(workload).is_some() { "the pod's ReplicaSet" } else { "the pod" };
            Some(Reason::PodRefused.because(format!("the API server refuses {what}: {objection}")))
        }
    }))
}

/// Reports an unrelated pod that has the name that a StatefulSet needs for its own pod. The StatefulSet controller does
/// not report this conflict.
pub fn name_taken(workload: &Workload, pods: &[Pod], cx: Context) -> Result<Option<Cause>, Unknown> {
    let metadata = &workload.metadata;
    let status = &workload.status;
    let has_tried = status.update_revision.is_some() && status.observed_generation >= Some(metadata.generation);
    if !has_tried || !pods.is_empty() {
        return Ok(None);
    }
    // A pod that the StatefulSet controls is no conflict. It is missing from `pods` only because it has not reached the
    // cache yet.
    let pod = cx.identity(&POD_NAME, &metadata.namespace, &format!("{}-0", metadata.name))?;
    Ok(pod.filter(|pod| !pod.is_controlled_by(metadata)).map(|pod| {
        let message = format!("another pod is named {:?}, and this one needs that name; delete the other", pod.name);
        Reason::NameTaken.because(message).recheck_by(Some(cx.now + STEP_TIMEOUT))
    }))
}

/// Reports the setting that keeps the workload's controller from rolling out the template: `paused` or
/// `updateStrategy`.
pub fn held_back(workload: &Workload) -> Option<Cause> {
    let name = &workload.metadata.name;
    let status = &workload.status;
    if workload.spec.paused {
        let problem = format!("Deployment {name:?} is paused");
        return Some(Reason::RolloutHeld.because(problem).advise("resume it with kubectl rollout resume"));
    }
    let is_held = workload.is_rollout_paused() && status.updated_replicas < status.replicas;
    let problem = format!("the updateStrategy of StatefulSet {name:?} keeps its earlier pod");
    is_held.then(|| Reason::RolloutHeld.because(problem).advise("remove that, or delete the pod"))
}
