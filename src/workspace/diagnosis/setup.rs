//! What the kubelet does before a container runs: it mounts volumes, makes the sandbox with its network, and pulls images.

use jiff::{SignedDuration, Timestamp};

use super::{LONG_PATIENCE, after, describe, events, logs, patiently, step};
use crate::framework::cause::{Cause, Reason};
use crate::framework::view::{Context, Unknown};
use crate::k8s::condition::Conditions;
use crate::k8s::event::{PodEvent, Topic};
use crate::k8s::meta::time;
use crate::k8s::pod::{ContainerStatus, Pod};

const SANDBOX: &str = "PodReadyToStartContainers";
/// An image can have tens of gigabytes.
const PULL_PATIENCE: SignedDuration = SignedDuration::from_mins(30);

/// Returns the error that the kubelet last met, unless it has got past it. Only events tell of these errors.
pub fn failing(pod: &Pod, cx: Context) -> Result<Option<Cause>, Unknown> {
    if is_set_up(pod) {
        return Ok(None);
    }
    let errors = events::about(&pod.metadata, &[Topic::Mount, Topic::Sandbox, Topic::Devices], cx)?;
    let Some(error) = errors.first() else { return Ok(None) };
    let pull = events::latest(&pod.metadata, Topic::Pull, cx)?;
    let expiry = expiry(error, errors.iter().map(|error| error.count.max(1)).fold(0, i64::saturating_add));
    if pull.is_some_and(|pull| pull.last_seen() >= error.last_seen()) || expiry.is_some_and(|expiry| expiry <= cx.now) {
        return Ok(None);
    }
    let (words, node) = (events::plain(&error.message), &pod.spec.node_name);
    let cause = match error.topic() {
        Some(Topic::Mount) => Reason::MountFailed.because(words),
        Some(Topic::Devices) => Reason::ResourceClaimNotReady.because(format!(
            "node {node:?} cannot prepare the pod's devices: {words}; tell the cluster's administrator"
        )),
        _ => Reason::SandboxFailed
            .because(format!("node {node:?} cannot set the pod up: {words}; tell the cluster's administrator")),
    };
    Ok(Some(cause.at_most_until(expiry)))
}

fn is_set_up(pod: &Pod) -> bool {
    match pod.status.conditions.of_type(SANDBOX) {
        // Containers that have run before say nothing of a sandbox that is being made again.
        Some(sandbox) => sandbox.is_true() || pod.containers().any(|(status, _)| status.state.running().is_some()),
        None => pod.containers().any(|(status, _)| !is_being_created(status)),
    }
}

fn is_being_created(status: &ContainerStatus) -> bool {
    status
        .state
        .waiting()
        .is_some_and(|waiting| matches!(&*waiting.reason, "" | "ContainerCreating" | "PodInitializing"))
}

/// Returns when an error has passed, unless it is reported again. The kubelet tries every two minutes or so, but after
/// its first reports about a pod it sends only one in five minutes.
fn expiry(error: &PodEvent, reports: i64) -> Option<Timestamp> {
    // A volume that another node holds is reported only once.
    if error.message.starts_with("Multi-Attach") {
        return None;
    }
    after(error.last_seen(), SignedDuration::from_mins(if reports < 20 { 4 } else { 15 }))
}

/// Returns the step of a pod whose containers do not all run yet.
pub fn in_progress(pod: &Pod, cx: Context) -> Result<Option<Cause>, Unknown> {
    let is_initialising = |status: &ContainerStatus| pod.runs_once(&status.name) && status.state.running().is_some();
    if let Some((ContainerStatus { name, .. }, _)) = pod.containers().find(|(status, _)| is_initialising(status)) {
        return Ok(Some(step(format!("init container {name:?} is running; see {}", logs(pod, name)))));
    }
    // A sidecar that has yet to pass its startup probe holds the later containers up.
    let is_probed = |status: &ContainerStatus| status.state.running().is_some() && !status.has_started();
    let next = pod.containers().find(|(status, _)| is_being_created(status) || is_probed(status));
    if next.map_or(pod.containers().next().is_some(), |(status, _)| is_probed(status)) {
        return Ok(None);
    }
    let pulled = events::latest(&pod.metadata, Topic::Pull, cx)?;
    let is_pulled = |status: &ContainerStatus| {
        pulled.as_ref().is_some_and(|pull| pull.container().is_none_or(|name| name == status.name))
    };
    if let Some((status, Some(spec))) =
        pod.containers().find(|(status, _)| is_being_created(status) && is_pulled(status))
    {
        return Ok(Some(creating(pod, &status.name, step(format!("pulling image {:?}", spec.image)), cx)));
    }
    if is_set_up(pod) {
        let name = next.map_or("", |(status, _)| &status.name);
        return Ok(Some(creating(pod, name, step("pulling its images and creating its containers"), cx)));
    }
    let stalled =
        format!("node {:?} has not started the pod in ten minutes; see {}", pod.spec.node_name, describe(pod));
    // The kubelet tells of a change of ownership every minute or so, for as long as that goes on.
    let ownership = events::latest(&pod.metadata, Topic::Ownership, cx)?;
    let healthy = step(match ownership {
        Some(_) => "giving every file on its volumes to the pod's fsGroup, which takes long if there are many",
        None => "mounting its volumes and pulling its images",
    });
    let progress = last_progress(pod).max(ownership.and_then(|event| event.last_seen()));
    Ok(Some(patiently(healthy, after(progress, LONG_PATIENCE), Reason::StartStalled.because(stalled), cx)))
}

/// Neither a pull nor a postStart hook has a time limit, and the kubelet reports nothing until they end.
fn creating(pod: &Pod, container: &str, healthy: Cause, cx: Context) -> Cause {
    let stalled = format!(
        "node {:?} has not started container {container:?} in half an hour; its pull or a postStart hook may hang; see {}",
        pod.spec.node_name,
        describe(pod)
    );
    patiently(healthy, after(last_progress(pod), PULL_PATIENCE), Reason::StartStalled.because(stalled), cx)
}

/// Returns when the pod last got a node or a sandbox, lost its sandbox, or had a container start or end.
fn last_progress(pod: &Pod) -> Option<Timestamp> {
    let conditions = &pod.status.conditions;
    let steps = [conditions.if_true("PodScheduled"), conditions.of_type(SANDBOX)];
    let of_containers = pod
        .containers()
        .filter_map(|(status, _)| status.running_since().or_else(|| time(&status.last_termination()?.finished_at?)));
    steps.into_iter().filter_map(|condition| condition?.since()).chain(of_containers).max()
}
