//! Why a container cannot start, or does not stay up.

use super::{SLOW_STEP_TIMEOUT, STEP_TIMEOUT, after, events, see_description, see_logs};
use crate::framework::cause::{Cause, Reason};
use crate::framework::finding::shorten;
use crate::framework::view::{Context, Unknown};
use crate::k8s::event::{PodEvent, Topic};
use crate::k8s::json::Json;
use crate::k8s::meta::time;
use crate::k8s::pod::{Container, ContainerStatus, Pod, Terminated};
use crate::k8s::quantity::Quantity;

const MAX_LAST_LINES: usize = 20;
const MAX_LAST_BYTES: usize = 1500;

/// Returns the end of what a container printed before it crashed, without the codes that colour a terminal. The kubelet
/// puts that in the pod's status under `terminationMessagePolicy: FallbackToLogsOnError`.
pub fn last_lines(ended: &Terminated) -> String {
    let text = anstream::adapter::strip_str(&ended.message).to_string();
    let text = &text[text.ceil_char_boundary(text.len().saturating_sub(MAX_LAST_BYTES))..];
    let lines: Vec<_> = text.trim_end().lines().collect();
    lines[lines.len().saturating_sub(MAX_LAST_LINES)..].join("\n")
}

/// Reports a container whose latest termination was an OOM kill, even if it has restarted since. Returns `None` once
/// the pod is being deleted.
pub fn out_of_memory(pod: &Pod) -> Option<Cause> {
    let mut containers = pod.containers().filter(|_| !pod.metadata.is_terminating());
    containers.find_map(|(status, spec)| oom_killed(pod, status, spec))
}

/// Returns the cause for the first container that cannot start or keeps exiting.
pub fn failing(pod: &Pod, cx: Context) -> Result<Option<Cause>, Unknown> {
    for (status, spec) in pod.containers().filter(|(status, _)| !status.ready) {
        if let Some(cause) = cannot_start(pod, status, spec) {
            return Ok(Some(cause));
        }
        if status.last_termination().is_some_and(|ended| is_lost(&ended)) {
            if status.state.terminated().is_none() && !status.is_crash_looping() {
                continue;
            }
            let node = &pod.spec.node_name;
            let name = &status.name;
            let message = format!("node {node:?} lost container {name:?}, as when it restarts, and starts it again");
            return Ok(Some(Reason::Crashing.because(message)));
        }
        // A container has recovered from its last termination once it has been running for `STEP_TIMEOUT`.
        let recovery = after(status.running_since(), STEP_TIMEOUT);
        let ended = status.last_termination().filter(|_| recovery.is_none_or(|recovery| cx.now < recovery));
        if let Some(ended) = ended.filter(|ended| ended.exit_code != 0 || !pod.runs_once(&status.name)) {
            let cause = oom_killed(pod, status, spec).map_or_else(|| exit_cause(pod, status, &ended, cx), Ok)?;
            return Ok(Some(cause.recheck_by(recovery)));
        }
        // The node may have removed the terminated container and its log, so there is no exit code to report.
        if status.is_crash_looping() {
            let message = format!("container {:?} keeps ending", status.name);
            return Ok(Some(Reason::Crashing.because(message).advise(&see_description(pod))));
        }
    }
    Ok(None)
}

/// Whether the runtime or the kubelet lost track of the container. The exit code is then a placeholder.
fn is_lost(ended: &Terminated) -> bool {
    matches!(ended.reason.as_str(), "Unknown" | "ContainerStatusUnknown")
}

fn cannot_start(pod: &Pod, status: &ContainerStatus, spec: Option<&Container>) -> Option<Cause> {
    let waiting = status.state.waiting()?;
    let detail = waiting.message.as_ref().unwrap_or(&waiting.reason);
    match waiting.reason.as_str() {
        "" | "ContainerCreating" | "PodInitializing" | "CrashLoopBackOff" => None,
        "ErrImagePull"
        | "ImagePullBackOff"
        | "ErrImageNeverPull"
        | "InvalidImageName"
        | "ImageInspectError"
        | "RegistryUnavailable"
        | "SignatureValidationFailed" => {
            let image = spec.map_or("", |spec| &spec.image);
            let problem = format!("image {image:?} cannot be pulled");
            Some(match pull_error(image, detail) {
                Some(why) => Reason::ImagePullFailed.because(format!("{problem}: {why}")),
                None => Reason::ImagePullFailed.because(problem).advise(&see_description(pod)),
            })
        }
        "CreateContainerConfigError" => Some(not_started(status, detail, "the pod starts when that is put right")),
        _ => Some(not_started(status, detail, "check its command and mounts")),
    }
}

fn not_started(status: &ContainerStatus, detail: &str, advice: &str) -> Cause {
    let message = format!("container {:?} cannot start: {}", status.name, events::clean_message(detail));
    Reason::ContainerCannotStart.because(message).advise(advice)
}

/// Summarizes a failed image pull. The runtime wraps the error in several layers, each of which repeats the image's
/// name. Returns `None` if the text only says that the kubelet is backing off.
fn pull_error(image: &str, detail: &str) -> Option<String> {
    let lower = detail.replace(image, "").to_lowercase();
    let mentions = |phrases: &[&str]| phrases.iter().any(|phrase| lower.contains(phrase));
    Some(if mentions(&["no match for platform"]) {
        "it is not built for the node's architecture".to_owned()
    } else if mentions(&["too many requests", "toomanyrequests"]) {
        "the registry limits pulls; wait, or add an imagePullSecret".to_owned()
    } else if mentions(&["denied", "unauthorized", "forbidden", "failed to authorize"]) {
        "access denied; check its name and imagePullSecrets".to_owned()
    } else if mentions(&["not found", "manifest unknown"]) {
        "not found; check its name and tag".to_owned()
    } else if detail.starts_with("Back-off") && !detail.contains(": ") {
        return None;
    } else {
        shorten(detail.rsplit(": ").next().unwrap_or(detail), 120)
    })
}

/// Returns the cause if the container's latest termination was an OOM kill.
pub fn oom_killed(pod: &Pod, status: &ContainerStatus, spec: Option<&Container>) -> Option<Cause> {
    let ended = status.last_termination().filter(|ended| ended.reason == "OOMKilled")?;
    let own = spec.and_then(|spec| spec.resources.limits.get("memory"));
    let shared = pod.spec.resources.limits.get("memory");
    let limit = match (own, shared) {
        (Some(own), Some(shared)) => format!("its limit is {} and the pod's is {}", own.text(), shared.text()),
        (Some(own), None) => format!("its limit is {}", own.text()),
        (None, Some(shared)) => format!("the pod's limit is {}", shared.text()),
        (None, None) => "it has no limit, so the node ran out".to_owned(),
    };
    let when = ended.finished_at.map(|time| format!(" at {time}")).unwrap_or_default();
    let message = format!("container {:?} ran out of memory{when}; {limit}. Ask for more, or use less", status.name);
    let lowest = own.into_iter().chain(shared).filter_map(Quantity::of).min();
    Some(
        Reason::OOMKilled
            .because(message)
            .with(|details| details.limit = lowest.map(Quantity::readable).unwrap_or_default()),
    )
}

fn exit_cause(pod: &Pod, status: &ContainerStatus, ended: &Terminated, cx: Context) -> Result<Cause, Unknown> {
    if matches!(ended.reason.as_str(), "StartError" | "ContainerCannotRun") {
        return Ok(not_started(status, &ended.message, "check its command and mounts"));
    }
    let name = &status.name;
    let code = ended.exit_code;
    // Until the kubelet has recorded the restart, the terminated container is still the current one, and `kubectl logs`
    // shows it without `--previous`.
    let previous = if status.state.terminated().is_some() { "" } else { " --previous" };
    let log = format!("{}{previous}", see_logs(pod, name));
    let lines = last_lines(ended);
    let cause = match kill_event(pod, name, ended, cx)? {
        Some(event) if event.topic() == Some(Topic::StartHook) => {
            return Ok(not_started(status, &event.message, "correct its postStart hook"));
        }
        Some(event) => Reason::ProbeFailing
            .because(format!("container {name:?} is being restarted: {}", events::clean_message(&event.message))),
        None => {
            let crash =
                Reason::Crashing.because(format!("container {name:?} exited with code {code} and is being restarted"));
            match lines.lines().last() {
                Some(line) => crash.advise(&format!("its last line was {:?}", shorten(line.trim(), 300))),
                None => crash,
            }
        }
    };
    Ok(cause.advise(&log).with(|details| details.last_lines = lines))
}

/// Returns the event of the failed probe or hook that made the kubelet kill the container.
fn kill_event(pod: &Pod, container: &str, ended: &Terminated, cx: Context) -> Result<Option<PodEvent>, Unknown> {
    // A killed process exits with 0 if it handles SIGTERM, with 143 if it dies of SIGTERM, and with 137 after SIGKILL.
    if ![0, 143, 137].contains(&ended.exit_code) {
        return Ok(None);
    }
    let earliest = after(ended.finished_at.as_deref().and_then(time), -SLOW_STEP_TIMEOUT);
    let mut failures = events::about(&pod.metadata, &[Topic::Probe, Topic::StartHook], cx)?.into_iter();
    // The kubelet does not kill a container for a readiness probe, or for a probe that it could not run.
    let is_fatal = |message: &str| !message.starts_with("Readiness") && !message.contains(" probe errored");
    Ok(failures.find(|event| {
        event.container() == Some(container) && is_fatal(&event.message) && event.last_seen() >= earliest
    }))
}
