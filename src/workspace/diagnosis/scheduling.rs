//! Why a pod has no node.

use jiff::SignedDuration;

use super::{SLOW_STEP_TIMEOUT, STEP_TIMEOUT, after, events, healthy_until, shortage, starting, volumes};
use crate::framework::cause::{Cause, Reason, Step};
use crate::framework::view::{Context, Unknown};
use crate::k8s::condition::{Condition, Conditions};
use crate::k8s::event::Topic;
use crate::k8s::pod::Pod;
use crate::k8s::pod_spec::PodSpec;

/// How long the Cluster Autoscaler waits for a node by default, before it gives that node up.
const NEW_NODE_TIMEOUT: SignedDuration = SignedDuration::from_mins(15);

pub fn unscheduled(pod: &Pod, spec: &PodSpec, cx: Context) -> Result<Option<Cause>, Unknown> {
    let refusal = pod.status.conditions.if_false("PodScheduled");
    if refusal.is_none() && (pod.node().is_some() || pod.containers().next().is_some()) {
        return Ok(None);
    }
    // After the last scheduling gate is removed, the condition still says `SchedulingGated` until the scheduler has
    // tried the pod.
    let (gated, refusal) = match refusal {
        Some(refusal) if refusal.reason() == "SchedulingGated" => (Some(queued(pod)), None),
        refusal => (None, refusal),
    };
    let is_about = |phrases: &[&str]| {
        refusal.is_none_or(|refusal| phrases.iter().any(|phrase| refusal.message().contains(phrase)))
    };
    if !pod.spec.scheduling_gates.is_empty() {
        return Ok(Some(queued(pod)));
    }
    if let Some(cause) = pending_resource_claim(pod, spec, cx)? {
        return Ok(Some(cause));
    }
    // Check this before unbound claims. A missing ResourceClaim keeps the scheduler from trying the pod, and a
    // `WaitForFirstConsumer` claim then has no volume only as a consequence.
    if let Some(cause) = named_resource_claim(pod, spec, cx).filter(|_| refusal.is_none()) {
        return Ok(Some(cause));
    }
    if is_about(&["unbound immediate", "VolumeBinding"])
        && gated.is_none()
        && let Some(cause) = volumes::unbound_claim(pod, cx)?
    {
        return Ok(Some(cause));
    }
    Ok(Some(match refusal {
        Some(refusal) => refused(pod, refusal, cx)?,
        None => gated.unwrap_or_else(|| not_yet_scheduled(pod, cx)),
    }))
}

fn queued(pod: &Pod) -> Cause {
    let gates: Vec<_> = pod.spec.scheduling_gates.iter().map(|gate| gate.name.as_str()).collect();
    Reason::Queued.because(match &gates[..] {
        [] => "the pod was held by a scheduling gate, and waits for the scheduler".to_owned(),
        gates => {
            format!("the pod is held by a scheduling gate ({}); it starts when its queue admits it", gates.join(", "))
        }
    })
}

fn refused(pod: &Pod, refusal: &Condition, cx: Context) -> Result<Cause, Unknown> {
    // Drop the rest of the message, which only explains at length that preemption would not help.
    let detail = refusal.message().split(" preemption: ").next().unwrap_or_default();
    // The scheduler's plugin for dynamic resources puts one of these phrases before the part about preemption.
    let detail = detail.trim_end_matches(" no new claims to deallocate,").trim_end_matches(" still not schedulable,");
    let detail = detail.trim_end_matches('.');
    let unschedulable = Reason::Unschedulable.because(format!("no node can take the pod: {detail}"));
    let unschedulable = shortage::on_nodes(unschedulable, detail, pod, cx);
    let autoscaling = events::about(&pod.metadata, &[Topic::NodeOrdered, Topic::NoNodeOrdered], cx)?;
    if let Some(order) = autoscaling.first().filter(|event| event.topic() == Some(Topic::NodeOrdered)) {
        let on_its_way = Step::NewNode.because("a new node is on its way, which takes some minutes");
        return Ok(healthy_until(on_its_way, after(order.last_seen(), NEW_NODE_TIMEOUT), unschedulable, cx));
    }
    let deadline = after(refusal.since(), SLOW_STEP_TIMEOUT);
    Ok(match pod.status.nominated_node_name.as_str() {
        // The pod's claims are still being created or bound, and the scheduler is about to try again.
        "" if detail.contains("unbound immediate") || detail.contains("waiting for ephemeral volume") => {
            healthy_until(starting(), after(refusal.since(), STEP_TIMEOUT), unschedulable, cx)
        }
        "" => unschedulable,
        node => healthy_until(
            Step::Node.because(format!("waiting for other pods to leave node {node:?}")),
            deadline,
            unschedulable,
            cx,
        ),
    })
}

/// Reports a ResourceClaim that has not been created from its template yet. The scheduler ignores a pod, and reports
/// nothing about it, until all its ResourceClaims exist.
fn pending_resource_claim(pod: &Pod, spec: &PodSpec, cx: Context) -> Result<Option<Cause>, Unknown> {
    let is_created = |name: &str| pod.status.resource_claim_statuses.iter().any(|created| created.name == name);
    let mut sources = spec.resource_claim_sources().into_iter();
    let pending = sources.find(|source| !source.resource_claim_template_name.is_empty() && !is_created(&source.name));
    let Some(source) = pending else { return Ok(None) };
    let template = format!("ResourceClaimTemplate {:?}", source.resource_claim_template_name);
    let failed = |message| Reason::ResourceClaimNotReady.because(message);
    Ok(Some(match events::latest(&pod.metadata, Topic::ResourceClaim, cx)? {
        Some(event) if event.message.ends_with("not found") => {
            failed(format!("{template} does not exist; create it or correct the name"))
        }
        Some(event) => failed(format!("no claim can be made from {template}: {}", event.message)),
        None => healthy_until(
            Step::Node.because(format!("waiting for a claim to be made from {template}")),
            after(pod.metadata.created(), STEP_TIMEOUT),
            failed(format!("no claim has been made from {template}; check that it exists")),
            cx,
        ),
    }))
}

/// Reports the ResourceClaims that the pod refers to by name, since one of them may be missing. Kubernetes has no event
/// or condition for that case.
fn named_resource_claim(pod: &Pod, spec: &PodSpec, cx: Context) -> Option<Cause> {
    let names = spec.resource_claim_sources().into_iter().map(|source| source.resource_claim_name);
    let names: Vec<_> = names.filter(|name| !name.is_empty()).map(|name| format!("{name:?}")).collect();
    if names.is_empty() {
        return None;
    }
    let waiting = format!("waiting for ResourceClaim {}", names.join(", "));
    let overdue = Reason::ResourceClaimNotReady.because(format!("the scheduler is {waiting}; check that it exists"));
    Some(healthy_until(Step::Node.because(waiting), after(pod.metadata.created(), STEP_TIMEOUT), overdue, cx))
}

fn not_yet_scheduled(pod: &Pod, cx: Context) -> Cause {
    let message = "no scheduler has looked at the pod; check its schedulerName, or tell the cluster's administrator";
    healthy_until(
        starting(),
        after(pod.metadata.created(), SLOW_STEP_TIMEOUT),
        Reason::Unschedulable.because(message),
        cx,
    )
}
