//! Why a pod whose containers run is not ready. Probes are read from the workload's template, since a service mesh
//! rewrites those of the pod.

use jiff::SignedDuration;

use super::{STEP_TIMEOUT, after, events, healthy_until, see_logs};
use crate::framework::cause::{Cause, Reason, Step};
use crate::framework::view::{Context, Unknown};
use crate::k8s::condition::{Conditions, READY};
use crate::k8s::event::Topic;
use crate::k8s::pod::{ContainerStatus, Pod};
use crate::k8s::pod_spec::{Container, PodSpec};

pub fn unready(pod: &Pod, spec: &PodSpec, cx: Context) -> Result<Option<Cause>, Unknown> {
    let running = pod.containers().filter(|(status, _)| !status.ready && status.state.running().is_some());
    let causes = running.map(|(status, _)| of_container(pod, status, spec, cx)).collect::<Result<Vec<_>, _>>()?;
    let until = causes.iter().filter_map(|cause| cause.until).min();
    let worst = causes.into_iter().min_by_key(|cause| !cause.needs_action());
    Ok(worst.map(|cause| cause.recheck_by(until)).or_else(|| unmet_readiness_gate(pod, cx)))
}

/// Returns the step that was reported for a pod just before it became ready.
pub fn last_step(pod: &Pod, spec: &PodSpec) -> Cause {
    let mut probed = spec.containers().filter_map(|container| Some((container.name(), container.probed_port()?)));
    match probed.next() {
        Some((name, port)) => awaiting_port(name, port),
        None => Step::Server.because(format!("waiting for pod {:?} to be counted as ready", pod.metadata.name)),
    }
}

fn awaiting_port(container: &str, port: i64) -> Cause {
    Step::Server.because(format!("waiting for container {container:?} to listen on port {port}"))
}

fn of_container(pod: &Pod, status: &ContainerStatus, spec: &PodSpec, cx: Context) -> Result<Cause, Unknown> {
    let name = &status.name;
    let written = spec.container(&status.name);
    // The kubelet restarts a container that takes longer than its startup probe allows, so this needs no deadline.
    if !status.has_started() {
        return Ok(Step::Server.because(format!("waiting for container {name:?} to pass its startup probe")));
    }
    let delay = SignedDuration::from_secs(written.map_or(0, Container::readiness_delay).into());
    let deadline = after(status.running_since(), STEP_TIMEOUT + delay);
    let log = see_logs(pod, name);
    if let Some(port) = written.and_then(Container::probed_port) {
        let overdue = Reason::NotListening
            .because(format!("container {name:?} runs, but nothing answers on port {port}"))
            .advise("have the server listen there on all addresses, or correct the port")
            .advise(&log);
        return Ok(healthy_until(awaiting_port(name, port), deadline, overdue, cx));
    }
    let failure = events::about(&pod.metadata, &[Topic::Probe], cx)?.into_iter().find(|event| {
        event.container().is_none_or(|subject| subject == name) && event.message.starts_with("Readiness")
    });
    let detail =
        failure.map(|event| events::clean_message(event.message.trim_start_matches("Readiness probe failed:").trim()));
    let error = detail.filter(|detail| !detail.is_empty()).map(|detail| format!(" ({detail})")).unwrap_or_default();
    Ok(healthy_until(
        Step::Server.because(format!("waiting for container {name:?} to pass its readiness probe{error}")),
        deadline,
        Reason::ProbeFailing.because(format!("container {name:?} fails its readiness probe{error}")).advise(&log),
        cx,
    ))
}

fn unmet_readiness_gate(pod: &Pod, cx: Context) -> Option<Cause> {
    let conditions = &pod.status.conditions;
    let detail = conditions.if_false(READY).filter(|ready| ready.reason() == "ReadinessGatesNotReady")?.message();
    let detail = detail.trim_end_matches('.');
    let overdue = format!("the pod waits for a readiness gate: {detail}; check the controller that sets it");
    let deadline = after(conditions.if_true("ContainersReady").and_then(|ready| ready.since()), STEP_TIMEOUT);
    let healthy = Step::Server.because(format!("waiting for a readiness gate: {detail}"));
    Some(healthy_until(healthy, deadline, Reason::ReadinessGateFailing.because(overdue), cx))
}
