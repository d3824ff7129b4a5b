//! Diagnoses pods that have failed, are terminating, or are on an unreachable node.

use super::{STEP_TIMEOUT, after, events, healthy_until, objection, see_description};
use crate::framework::cause::{Cause, Reason, Step};
use crate::framework::view::{Context, Unknown};
use crate::k8s::condition::{Conditions, READY};
use crate::k8s::event::Topic;
use crate::k8s::meta::time;
use crate::k8s::pod::Pod;
use crate::k8s::workload::Workload;

/// Reports a pod whose node is unreachable.
///
/// When a node stops reporting, the control plane marks its pods as not ready and leaves their container statuses
/// unchanged. The kubelet marks a pod with ready containers as not ready only for a readiness gate, and it always gives
/// a reason of its own. The reason therefore tells the two cases apart.
pub fn lost_node(pod: &Pod) -> Option<Cause> {
    let is_marked =
        pod.status.conditions.if_false(READY).is_some_and(|ready| matches!(ready.reason(), "" | "NodeNotReady"));
    let was_ready = !pod.status.container_statuses.is_empty() && pod.containers().all(|(status, _)| status.ready);
    if !((is_marked && was_ready) || pod.status.reason == "NodeLost") {
        return None;
    }
    let node = &pod.spec.node_name;
    let name = &pod.metadata.name;
    Some(Reason::NodeLost.because(format!(
        "node {node:?}, which runs pod {name:?}, has stopped answering; if it does not come back, ask the cluster's \
         administrator to remove it"
    )))
}

/// Returns what happened to the previous pod, while there is no new one.
pub fn previous_pod(pods: &[Pod], cx: Context) -> Result<Option<Cause>, Unknown> {
    if let Some(pod) = pods.iter().find(|pod| pod.metadata.is_terminating()) {
        return terminating(pod, cx).map(Some);
    }
    // A Deployment keeps its failed pods. They no longer matter once it has a pod that has not finished.
    Ok(pods.first().filter(|_| pods.iter().all(Pod::is_finished)).map(failed))
}

/// Reports the error that keeps a workload's controller from deleting the pod of an earlier template.
pub fn undeletable(workload: &Workload, pods: &[Pod], cx: Context) -> Result<Option<Cause>, Unknown> {
    let status = &workload.status;
    let earlier = pods.iter().rfind(|pod| pod.is_live()).filter(|_| status.updated_replicas < status.replicas);
    let Some(pod) = earlier else { return Ok(None) };
    let refusal = match status.conditions.if_true("ReplicaFailure").filter(|it| it.reason() == "FailedDelete") {
        Some(failure) => Some(failure.message().to_owned()),
        None => events::latest(&workload.metadata, Topic::Deletion, cx)?.map(|event| event.message),
    };
    Ok(refusal.map(|refusal| {
        let name = &pod.metadata.name;
        let why = objection(&refusal);
        let message = format!("the earlier pod {name:?} cannot be deleted: {why}; tell the cluster's administrator");
        Reason::PodStuckTerminating.because(message)
    }))
}

fn failed(pod: &Pod) -> Cause {
    let detail = format!("{} {}", pod.status.reason, pod.status.message);
    let detail = Some(detail.trim().trim_end_matches('.')).filter(|detail| !detail.is_empty()).unwrap_or("it ended");
    Reason::PodFailed.because(format!("the pod failed: {detail}")).advise("a new one replaces it")
}

/// Returns why a pod has ended or is ending, unless it was only deleted.
pub fn involuntary_end(pod: &Pod) -> Option<Cause> {
    // A pod that its node rejected, or that filled its disk, has only a reason and no `DisruptionTarget` condition.
    disruption(pod).or_else(|| (pod.is_finished() && !pod.status.reason.is_empty()).then(|| failed(pod)))
}

fn terminating(pod: &Pod, cx: Context) -> Result<Cause, Unknown> {
    if let Some(cause) = lost_node(pod) {
        return Ok(cause);
    }
    let name = &pod.metadata.name;
    let why = match events::latest(&pod.metadata, Topic::Kill, cx)? {
        Some(event) => events::clean_message(&event.message),
        None if pod.is_finished() || pod.node().is_none() => "a finalizer may be holding it".to_owned(),
        None => format!("check its finalizers and node {:?}", pod.spec.node_name),
    };
    let stuck = Reason::PodStuckTerminating.because(format!("the earlier pod {name:?} will not go: {why}"));
    // A StatefulSet deletes a failed pod at once, so the failure must be reported while the pod terminates.
    let healthy = involuntary_end(pod)
        .unwrap_or_else(|| Step::EarlierPod.because(format!("waiting for the earlier pod {name:?} to stop")));
    // `deletionTimestamp` is the end of the grace period, not its start.
    let deadline = after(pod.metadata.deletion_timestamp.as_deref().and_then(time), STEP_TIMEOUT);
    Ok(healthy_until(healthy, deadline, stuck.advise(&see_description(pod)), cx))
}

fn disruption(pod: &Pod) -> Option<Cause> {
    let condition = pod.status.conditions.if_true("DisruptionTarget")?;
    let (reason, what) = match condition.reason() {
        "PreemptionByScheduler" => (Reason::Preempted, "had to make room for one of higher priority"),
        _ => (Reason::Evicted, "was evicted"),
    };
    let node = &pod.spec.node_name;
    let detail = condition.message().trim_end_matches([' ', '.']);
    Some(
        reason
            .because(format!("the pod {what} on node {node:?} ({detail})"))
            .advise("a new one follows when it has gone"),
    )
}
