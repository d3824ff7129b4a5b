//! Why a Deployment or StatefulSet is not ready, in the words that its user needs.

use serde_json::Value;

use super::{account, claims, holders, is_ready, is_single_node, node};
use crate::model::condition::Cause;
use crate::model::json::Json;
use crate::model::object::Object;
use crate::model::outcome::QUOTA_EXCEEDED;
use crate::model::record::Record;
use crate::model::resource::{CLAIM, SERVICE_ACCOUNT, WARNING};
use crate::model::view::View;

pub const STARTING: &str = "Starting";
pub const STOPPED: &str = "Stopped";

/// Whether the workload's controller has seen its spec, and every wanted replica is up to date and ready.
pub fn is_rolled_out(workload: &Object) -> bool {
    let (wanted, status) = (workload["spec"]["replicas"].as_i64().unwrap_or(1), &workload["status"]);
    // The annotation that marks an adoption raises a Deployment's generation by one, and changes nothing.
    let adopted = || {
        Record::read(workload).and_then(|record| record.adopted).filter(|adopted| adopted + 1 == workload.generation())
    };
    let observed = status["observedGeneration"].number();
    wanted > 0
        && (observed >= workload.generation() || adopted() == Some(observed))
        && status["updatedReplicas"].number() >= wanted
        && status["readyReplicas"].number() >= wanted
        // With an old pod still about, the ready one may be that.
        && status["replicas"].number() <= status["updatedReplicas"].number()
}

/// The same for every step of a healthy start, so that one costs no status writes.
pub fn starting() -> Cause {
    Cause::waiting(STARTING, "the pod is starting")
}

/// Takes the workload's pods, newest first.
pub fn diagnose(view: &dyn View, workload: &Object, pods: &[Object]) -> Cause {
    if workload["spec"]["replicas"] == 0 {
        return Cause::waiting(STOPPED, "it is scaled to zero");
    }
    let spec = &workload["spec"]["template"]["spec"];
    let found = match pods.iter().find(|pod| !pod.is_terminating() && !is_ready(pod)) {
        Some(pod) => missing_claim(view, workload.namespace(), spec)
            .or_else(|| failing_container(pod))
            .or_else(|| claim_in_use(view, pod))
            .or_else(|| stuck_pod(view, pod)),
        None => missing_account(view, workload.namespace(), spec)
            .or_else(|| refusal(view, workload, pods))
            .or_else(|| missing_claim(view, workload.namespace(), spec)),
    };
    found.unwrap_or_else(starting)
}

pub fn missing_account(view: &dyn View, namespace: &str, spec: &Value) -> Option<Cause> {
    let name = account(spec).filter(|name| view.get(&SERVICE_ACCOUNT, namespace, name).is_absent())?;
    Some(Cause::trouble(
        "ServiceAccountNotFound",
        format!("service account {name:?} does not exist; the pod starts when it does"),
    ))
}

fn missing_claim(view: &dyn View, namespace: &str, spec: &Value) -> Option<Cause> {
    let (_, name) = claims(spec).find(|(_, name)| view.get(&CLAIM, namespace, name).is_absent())?;
    Some(Cause::trouble("ClaimNotFound", format!("claim {name:?} does not exist; the pod starts when it does")))
}

/// The message of a Deployment's `ReplicaFailure` condition.
pub fn replica_failure(workload: &Object) -> Option<&str> {
    let condition = workload.condition("ReplicaFailure");
    (condition["status"] == "True").then(|| condition["message"].text())
}

/// Why the API server refuses the pod. A StatefulSet has no condition for that and says so only in events.
fn refusal(view: &dyn View, workload: &Object, pods: &[Object]) -> Option<Cause> {
    // An event outlives its cause, so it counts only if the controller has tried the current spec and has no pod.
    let status = &workload["status"];
    let has_tried = status["observedGeneration"].as_i64().is_none_or(|seen| seen >= workload.generation());
    let event =
        || latest_warning(view, workload).filter(|_| has_tried && pods.is_empty() && status["replicas"].number() == 0);
    let message = replica_failure(workload).map(str::to_owned).or_else(event)?;
    // What comes before names the pod, which is a new one at every attempt.
    let message = message.split_once("is forbidden: ").map_or(message.as_str(), |(_, objection)| objection);
    if message.contains("error looking up service account") && account(&workload["spec"]["template"]["spec"]).is_some()
    {
        return None;
    }
    Some(if message.contains("exceeded quota") {
        Cause::trouble(QUOTA_EXCEEDED, message)
    } else {
        Cause::trouble("PodRefused", format!("the API server refuses the pod: {message}"))
    })
}

fn latest_warning(view: &dyn View, subject: &Object) -> Option<String> {
    let events = view.tagged(&WARNING, subject.namespace(), subject.uid())?;
    let latest = events.iter().max_by_key(|event| (event["lastTimestamp"].text(), event.name()))?;
    Some(latest["message"].text().to_owned())
}

/// Each container's status with its spec.
fn container_states(pod: &Object) -> impl Iterator<Item = (&Value, &Value)> {
    [("initContainerStatuses", "initContainers"), ("containerStatuses", "containers")].into_iter().flat_map(
        move |(statuses, specs)| {
            pod["status"][statuses]
                .items()
                .iter()
                .map(move |status| (status, pod["spec"][specs].find("name", status["name"].text())))
        },
    )
}

/// The latest death of one of the pod's containers for want of memory, also if it has restarted since.
pub fn out_of_memory(pod: &Object) -> Option<Cause> {
    container_states(pod).find_map(|(status, spec)| killed_for_memory(status, spec))
}

fn last_termination(status: &Value) -> Option<&Value> {
    status["state"].get("terminated").or(status["lastState"].get("terminated"))
}

fn killed_for_memory(status: &Value, spec: &Value) -> Option<Cause> {
    let ended = last_termination(status).filter(|ended| ended["reason"] == "OOMKilled")?;
    let limit = match spec["resources"]["limits"]["memory"].as_str() {
        Some(limit) => format!("its limit is {limit}"),
        None => "it has no limit, so the node ran out".to_owned(),
    };
    let when = ended["finishedAt"].as_str().map(|time| format!(" at {time}")).unwrap_or_default();
    Some(Cause::trouble("OOMKilled", format!("container {} ran out of memory{when}; {limit}", status["name"])))
}

fn failing_container(pod: &Object) -> Option<Cause> {
    container_states(pod).filter(|(status, _)| status["ready"] != true).find_map(|(status, spec)| {
        let (name, waiting) = (&status["name"], &status["state"]["waiting"]);
        let detail = waiting["message"].as_str().unwrap_or(waiting["reason"].text());
        match waiting["reason"].text() {
            "ErrImagePull" | "ImagePullBackOff" | "ErrImageNeverPull" | "InvalidImageName" => {
                Some(Cause::trouble("ImagePullFailed", format!("image {} cannot be pulled: {detail}", spec["image"])))
            }
            "CreateContainerConfigError" | "CreateContainerError" | "RunContainerError" => {
                Some(Cause::trouble("ContainerCannotStart", format!("container {name} cannot start: {detail}")))
            }
            reason => killed_for_memory(status, spec).or_else(|| {
                let ended =
                    last_termination(status).filter(|ended| ended["exitCode"] != 0 || reason == "CrashLoopBackOff")?;
                let message = format!(
                    "container {name} exited with code {} and is being restarted; see its log",
                    ended["exitCode"]
                );
                Some(Cause::trouble("Crashing", message))
            }),
        }
    })
}

/// Another pod that holds one of this pod's claims where this one cannot share it.
fn claim_in_use(view: &dyn View, pod: &Object) -> Option<Cause> {
    let is_placed_or_refused = node(pod).is_some() || pod.condition("PodScheduled")["status"] == "False";
    if pod["status"]["phase"] == "Running" || !is_placed_or_refused {
        return None;
    }
    claims(&pod["spec"]).find_map(|(_, name)| {
        let claim = view.get(&CLAIM, pod.namespace(), name).found()?;
        let single_pod = claim["spec"]["accessModes"].items().iter().any(|mode| mode == "ReadWriteOncePod");
        let elsewhere = |other: &Object| is_single_node(&claim) && node(pod).is_some() && node(other) != node(pod);
        let holders = holders(view, pod.namespace(), name)?;
        let holder = holders.iter().find(|other| other.uid() != pod.uid() && (single_pod || elsewhere(other)))?;
        let (mode, holder, node) =
            (if single_pod { "ReadWriteOncePod" } else { "ReadWriteOnce" }, holder.name(), node(holder)?);
        Some(Cause::trouble(
            "ClaimInUse",
            format!("claim {name:?} is {mode}, and pod {holder:?} holds it on node {node:?}"),
        ))
    })
}

fn stuck_pod(view: &dyn View, pod: &Object) -> Option<Cause> {
    let scheduled = pod.condition("PodScheduled");
    if scheduled["reason"] == "SchedulingGated" {
        Some(Cause::waiting("Queued", "the pod is held by a scheduling gate"))
    } else if scheduled["status"] == "False" {
        Some(Cause::trouble("Unschedulable", format!("no node can take the pod: {}", scheduled["message"].text())))
    } else if pod["status"]["phase"] == "Failed" {
        Some(Cause::trouble(
            "PodFailed",
            format!("the pod failed: {} {}", pod["status"]["reason"].text(), pod["status"]["message"].text()),
        ))
    } else if container_states(pod).all(|(status, _)| status["state"].get("waiting").is_some()) {
        latest_warning(view, pod).map(|message| Cause::trouble("MountFailed", message))
    } else {
        None
    }
}
