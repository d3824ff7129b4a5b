//! The condition `Interrupted`: the last time that a running workspace lost its programs although nobody stopped it.
//!
//! Kubernetes restarts such a server within seconds, and keeps no trace of an evicted pod. So the condition is copied
//! from one status to the next until the workspace is stopped.

use jiff::{SignedDuration, Timestamp};

use super::diagnosis;
use crate::framework::cause::{Cause, Reason};
use crate::framework::description::Description;
use crate::framework::dynamic::AnyParent;
use crate::framework::view::Context;
use crate::k8s::condition::{Condition, Conditions, READY};
use crate::k8s::meta::{stamp, time};
use crate::k8s::pod::Pod;
use crate::workspace::pods;

pub const INTERRUPTED: &str = "Interrupted";
/// A pod's status may record its end this much earlier than the workspace's status does.
const REPORT_DELAY: SignedDuration = SignedDuration::from_secs(5);
/// Anybody in the namespace can create more pods with a workspace's labels.
const MAX_PODS_READ: usize = 16;

/// Returns the condition for the parent's next status, if it should have one.
pub fn condition(parent: &dyn AnyParent, cx: Context) -> Option<Condition> {
    let info = parent.kind().info();
    let description = parent.describe();
    if description.is_stopped || info.stop_switch.is_none() {
        return None;
    }
    let metadata = parent.metadata();
    let pods = pods::tagged_partial(info, &metadata.namespace, &metadata.name, cx).into_iter().flatten();
    let seen = pods.take(MAX_PODS_READ).filter_map(|pod| of_pod(&pod, &description));
    let stored = description.conditions.if_true(INTERRUPTED).cloned();
    stored.into_iter().chain(seen).max_by_key(Condition::since)
}

/// Returns the condition for an interruption of the pod with this uid.
pub fn at(time: Timestamp, pod_uid: &str, cause: Cause) -> Condition {
    let cause = cause.with(|details| pod_uid.clone_into(&mut details.pod));
    Condition {
        status: "True".to_owned(),
        last_transition_time: Some(stamp(time)),
        ..Condition::failing(INTERRUPTED, &cause)
    }
}

fn of_pod(pod: &Pod, description: &Description) -> Option<Condition> {
    let (time, cause) = if pod.is_live() {
        restart(pod, &description.main_server.container)?
    } else {
        let (time, cause) = end(pod)?;
        // A Deployment keeps its failed pods, also from before a stop.
        let ready_changed = description.conditions.of_type(READY).and_then(Condition::since);
        let is_old = ready_changed.is_some_and(|changed| changed.duration_since(time) > REPORT_DELAY);
        if is_old && !pod.metadata.is_terminating() {
            return None;
        }
        (time, cause)
    };
    Some(at(time, &pod.metadata.uid, cause))
}

/// Returns the last end of the server's container, or of any container that ran out of memory.
fn restart(pod: &Pod, server: &str) -> Option<(Timestamp, Cause)> {
    let ends = pod.containers().filter(|(status, _)| !pod.runs_once(&status.name)).filter_map(|(status, spec)| {
        let ended = status.last_termination()?;
        let when = time(ended.finished_at.as_deref()?)?;
        let crash = || {
            let message = format!("container {server:?} exited with code {} at {}", ended.exit_code, stamp(when));
            Reason::Crashing.because(message).with(|details| details.last_lines = diagnosis::last_lines(&ended))
        };
        Some((when, diagnosis::oom_killed(pod, status, spec).or_else(|| (status.name == server).then(crash))?))
    });
    ends.max_by_key(|(when, _)| *when)
}

/// Returns when and why a pod was evicted or failed. A pod that was only deleted has no such cause.
fn end(pod: &Pod) -> Option<(Timestamp, Cause)> {
    let disrupted = pod.status.conditions.if_true("DisruptionTarget").and_then(Condition::since);
    let unready = pod.status.conditions.if_false(READY).and_then(Condition::since);
    let when = disrupted.or(unready).or(pod.metadata.created())?;
    let cause = diagnosis::involuntary_end(pod)?;
    Some((when, cause.reason.because(format!("at {}, {}", stamp(when), cause.details.problem))))
}
