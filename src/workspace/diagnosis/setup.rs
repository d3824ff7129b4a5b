//! Diagnoses what the kubelet does before a container runs: mounting volumes, creating the sandbox with its network,
//! and pulling images.

use jiff::{SignedDuration, Timestamp};

use super::{SLOW_STEP_TIMEOUT, after, events, healthy_until, see_description, see_logs};
use crate::framework::cause::{Cause, Reason, Step};
use crate::framework::view::{Context, Unknown};
use crate::k8s::condition::Conditions;
use crate::k8s::event::{PodEvent, Topic};
use crate::k8s::meta::time;
use crate::k8s::pod::{ContainerStatus, Pod};

const SANDBOX: &str = "PodReadyToStartContainers";
/// The timeout is long because an image can have tens of gigabytes.
const PULL_TIMEOUT: SignedDuration = SignedDuration::from_mins(30);

/// Returns the kubelet's latest setup error, unless the kubelet has made progress since. These errors appear only in
/// events.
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
    let detail = events::clean_message(&error.message);
    let node = &pod.spec.node_name;
    let cause = match error.topic() {
        Some(Topic::Mount) => Reason::MountFailed.because(detail),
        Some(Topic::Devices) => Reason::ResourceClaimNotReady.because(format!(
            "node {node:?} cannot prepare the pod's devices: {detail}; tell the cluster's administrator"
        )),
        _ => Reason::SandboxFailed
            .because(format!("node {node:?} cannot set the pod up: {detail}; tell the cluster's administrator")),
    };
    Ok(Some(cause.recheck_by(expiry)))
}

fn is_set_up(pod: &Pod) -> bool {
    match pod.status.conditions.of_type(SANDBOX) {
        // Only a running container proves that there is a sandbox. One that ran earlier does not, because the sandbox
        // may have been lost since.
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

/// Returns the time at which an error counts as resolved, unless it is reported again.
///
/// The kubelet retries about every two minutes. After its first events about a pod it is rate limited to one event in
/// five minutes, so an error with many reports expires later.
fn expiry(error: &PodEvent, reports: i64) -> Option<Timestamp> {
    // A Multi-Attach error (another node holds the volume) is reported only once, so it never expires.
    if error.message.starts_with("Multi-Attach") {
        return None;
    }
    after(error.last_seen(), SignedDuration::from_mins(if reports < 20 { 4 } else { 15 }))
}

/// Returns the current step of a pod whose containers are not all running yet.
pub fn in_progress(pod: &Pod, cx: Context) -> Result<Option<Cause>, Unknown> {
    let is_initialising = |status: &ContainerStatus| pod.runs_once(&status.name) && status.state.running().is_some();
    if let Some((ContainerStatus { name, .. }, _)) = pod.containers().find(|(status, _)| is_initialising(status)) {
        return Ok(Some(
            Step::Server.because(format!("init container {name:?} is running")).advise(&see_logs(pod, name)),
        ));
    }
    // A sidecar that has not passed its startup probe blocks the later containers. The `probes` module reports that
    // case.
    let awaits_startup_probe = |status: &ContainerStatus| status.state.running().is_some() && !status.has_started();
    let next = pod.containers().find(|(status, _)| is_being_created(status) || awaits_startup_probe(status));
    if next.map_or(pod.containers().next().is_some(), |(status, _)| awaits_startup_probe(status)) {
        return Ok(None);
    }
    let pulled = events::latest(&pod.metadata, Topic::Pull, cx)?;
    let is_pulled = |status: &ContainerStatus| {
        pulled.as_ref().is_some_and(|pull| pull.container().is_none_or(|name| name == status.name))
    };
    if let Some((status, Some(spec))) =
        pod.containers().find(|(status, _)| is_being_created(status) && is_pulled(status))
    {
        return Ok(Some(creating(
            pod,
            &status.name,
            Step::Image.because(format!("pulling image {:?}", spec.image)),
            cx,
        )));
    }
    if is_set_up(pod) {
        let name = next.map_or("", |(status, _)| &status.name);
        return Ok(Some(creating(
            pod,
            name,
            Step::Image.because("pulling its images and creating its containers"),
            cx,
        )));
    }
    let stalled = stalled(pod, "the pod in ten minutes");
    // While the kubelet changes the ownership of a volume's files, it sends an event about every minute.
    let ownership = events::latest(&pod.metadata, Topic::Ownership, cx)?;
    let healthy = Step::Volumes.because(match ownership {
        Some(_) => "giving every file on its volumes to the pod's fsGroup, which takes long if there are many",
        None => "mounting its volumes and pulling its images",
    });
    let progress = last_progress(pod).max(ownership.and_then(|event| event.last_seen()));
    Ok(Some(healthy_until(healthy, after(progress, SLOW_STEP_TIMEOUT), stalled, cx)))
}

fn stalled(pod: &Pod, what: &str) -> Cause {
    Reason::StartStalled
        .because(format!("node {:?} has not started {what}", pod.spec.node_name))
        .advise(&see_description(pod))
}

/// Returns `healthy` until `PULL_TIMEOUT` has passed without progress, and then reports a stalled start. Kubernetes has
/// no time limit for a pull or a postStart hook, and the kubelet reports nothing until they end.
fn creating(pod: &Pod, container: &str, healthy: Cause, cx: Context) -> Cause {
    let stalled =
        stalled(pod, &format!("container {container:?} in half an hour; its pull or a postStart hook may hang"));
    healthy_until(healthy, after(last_progress(pod), PULL_TIMEOUT), stalled, cx)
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
