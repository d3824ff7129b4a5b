//! Explains to the user why a Deployment or StatefulSet is not ready. Each submodule covers one stage of a pod's life:
//! creation, scheduling, setup on the node, running containers, probes and termination.

mod containers;
mod creation;
mod ending;
mod events;
mod probes;
mod scheduling;
mod setup;
mod shortage;
#[cfg(test)]
mod tests;
mod volumes;

use jiff::{SignedDuration, Timestamp};

pub use self::containers::{last_lines, oom_killed, out_of_memory};
pub use self::creation::{missing_account, objection, refusal, replica_failure};
pub use self::ending::involuntary_end;
pub use self::shortage::over_quota;
use super::lifecycle::RunState;
use super::pods;
use crate::framework::cause::{Cause, Reason, Step};
use crate::framework::info::KindInfo;
use crate::framework::record::{RECORD, Record};
use crate::framework::view::{Context, Unknown};
use crate::k8s::pod::Pod;
use crate::k8s::pod_spec::PodSpec;
use crate::k8s::workload::Workload;

/// How long a step that normally takes seconds may last before it is reported as a problem.
const STEP_TIMEOUT: SignedDuration = SignedDuration::from_mins(1);
/// The timeout for a step that may wait for a cloud provider, such as provisioning a disk.
const SLOW_STEP_TIMEOUT: SignedDuration = SignedDuration::from_mins(10);

/// A check for one possible reason why a workload is not ready.
type Check<'a> = &'a dyn Fn() -> Result<Option<Cause>, Unknown>;

/// Returns why one of a kind's workloads is not ready, or `None` if it is ready. The workload may not exist yet.
pub fn not_ready(
    kind: &KindInfo,
    state: RunState,
    workload: Option<&Workload>,
    cx: Context,
) -> Result<Option<Cause>, Unknown> {
    if !state.is_running() {
        return Ok(state.cause());
    }
    let Some(workload) = workload else { return Ok(Some(starting())) };
    let pods = || pods::labelled(kind, &workload.metadata.namespace, &workload.spec.template.metadata.labels, cx);
    // A StatefulSet goes on counting a pod as ready while it is being deleted.
    let is_stateful_set = workload.status.update_revision.is_some();
    if is_rolled_out(workload) && !(is_stateful_set && pods()?.iter().any(|pod| pod.metadata.is_terminating())) {
        return Ok(None);
    }
    let pods = pods()?;
    if has_ready_pods(workload, &pods) {
        return Ok(None);
    }
    diagnose(workload, &pods, cx).map(Some)
}

/// Whether the pods of a StatefulSet show that it is ready, although its status may not say so yet. The StatefulSet
/// controller makes only 20 requests a second, so when a class starts, its count of ready pods is half a minute late.
fn has_ready_pods(set: &Workload, pods: &[Pod]) -> bool {
    let Some(revision) = set.latest_revision() else { return false };
    let serves = |pod: &Pod| {
        pod.metadata.is_controlled_by(&set.metadata)
            && pod.revision() == Some(revision)
            && pod.is_live()
            && pod.is_ready()
    };
    !pods.is_empty() && pods.len() as i64 == set.wanted_replicas() && pods.iter().all(serves)
}

/// Whether the workload's controller has seen its spec, and every wanted replica is up to date and ready.
fn is_rolled_out(workload: &Workload) -> bool {
    let wanted = workload.wanted_replicas();
    let status = &workload.status;
    let generation = workload.metadata.generation;
    let observed = status.observed_generation.unwrap_or_default();
    // The annotation that marks an adoption raises a Deployment's generation by one, and changes nothing.
    let adopted = || Record::read(workload.metadata.annotation(RECORD))?.adopted;
    wanted > 0
        && (observed >= generation || (observed + 1 == generation && adopted() == Some(observed)))
        && i64::from(status.updated_replicas) >= wanted
        && i64::from(status.ready_replicas) >= wanted
        // While a pod of an old template exists, the ready replica may be that pod.
        && status.replicas <= status.updated_replicas
}

/// Returns the first step of a start. The step lasts until the pod has a node, so that creation and scheduling together
/// cost only one status write.
pub fn starting() -> Cause {
    Step::Node.because("waiting for Kubernetes to create it and choose a node")
}

/// Returns the `healthy` cause until the deadline, if one is known, and the `overdue` one from then on.
fn healthy_until(healthy: Cause, deadline: Option<Timestamp>, overdue: Cause, cx: Context) -> Cause {
    if deadline.is_some_and(|deadline| deadline <= cx.now) { overdue } else { healthy.recheck_by(deadline) }
}

/// Adds a duration to a time. Returns `None` on overflow, because a status can hold any timestamp.
fn after(time: Option<Timestamp>, span: SignedDuration) -> Option<Timestamp> {
    time?.checked_add(span).ok()
}

/// Returns the cause for a workload that is known not to be ready. `pods` are the workload's pods, newest first.
pub fn diagnose(workload: &Workload, pods: &[Pod], cx: Context) -> Result<Cause, Unknown> {
    if workload.spec.replicas == Some(0) {
        return Ok(Reason::Stopped.because("it is scaled to zero"));
    }
    let namespace = &workload.metadata.namespace;
    let spec = workload.pod_spec();
    let cause = match pods.iter().find(|pod| pod.is_live() && !pod.is_ready()) {
        Some(pod) => first_cause(&[
            // If the pod of the new template is refused, that matters more than any problem of the old pod.
            &|| if workload.status.updated_replicas == 0 { creation::refused(workload, pods, cx) } else { Ok(None) },
            &|| of_unready_pod(pod, spec, cx),
        ]),
        None => first_cause(&[
            &|| missing_account(namespace, spec, cx),
            &|| creation::refused(workload, pods, cx),
            &|| volumes::missing_claim(namespace, spec, cx),
            &|| ending::previous_pod(pods, cx),
            &|| ending::undeletable(workload, pods, cx),
            &|| creation::name_taken(workload, pods, cx),
            &|| Ok(creation::held_back(workload)),
            // The pod is ready, but the workload's controller has not counted it yet. Repeat the last step, so that the
            // status does not change for this short moment.
            &|| Ok(pods.iter().find(|pod| pod.is_live()).map(|pod| probes::last_step(pod, spec))),
        ]),
    };
    Ok(cause?.unwrap_or_else(starting))
}

/// Returns why a pod that has no workload is not ready, or `None` if it is.
pub fn of_bare_pod(pod: &Pod, spec: &PodSpec, cx: Context) -> Result<Option<Cause>, Unknown> {
    if !pod.is_live() {
        return ending::previous_pod(std::slice::from_ref(pod), cx);
    }
    if pod.is_ready() {
        return Ok(None);
    }
    Ok(of_unready_pod(pod, spec, cx)?.or_else(|| Some(starting())))
}

fn of_unready_pod(pod: &Pod, spec: &PodSpec, cx: Context) -> Result<Option<Cause>, Unknown> {
    first_cause(&[
        &|| Ok(ending::lost_node(pod)),
        &|| volumes::missing_claim(&pod.metadata.namespace, spec, cx),
        &|| volumes::claim_in_use(pod, cx),
        &|| scheduling::unscheduled(pod, spec, cx),
        &|| setup::failing(pod, cx),
        &|| containers::failing(pod, cx),
        &|| setup::in_progress(pod, cx),
        &|| probes::unready(pod, spec, cx),
    ])
}

/// Returns only the problems between a pod and its node: a lost node, a claim in use, or a failed setup. Use this for a
/// pod whose containers are managed by another controller.
pub fn node_problem(pod: &Pod, cx: Context) -> Result<Option<Cause>, Unknown> {
    first_cause(&[&|| Ok(ending::lost_node(pod)), &|| volumes::claim_in_use(pod, cx), &|| setup::failing(pod, cx)])
}

fn first_cause(checks: &[Check]) -> Result<Option<Cause>, Unknown> {
    checks.iter().find_map(|check| check().transpose()).transpose()
}

/// Returns advice with the command that shows a container's log.
fn see_logs(pod: &Pod, container: &str) -> String {
    format!("see kubectl logs -n {} {} -c {container}", pod.metadata.namespace, pod.metadata.name)
}

/// Returns advice with the command that shows a pod's state and events.
fn see_description(pod: &Pod) -> String {
    format!("see kubectl describe pod -n {} {}", pod.metadata.namespace, pod.metadata.name)
}
