//! Finds the PersistentVolumeClaims that keep a pod from starting.

use super::{SLOW_STEP_TIMEOUT, after, events, healthy_until};
use crate::framework::cause::{Cause, Reason, Step};
use crate::framework::view::{Context, Unknown};
use crate::k8s::condition::Conditions;
use crate::k8s::event::Topic;
use crate::k8s::pod::{Phase, Pod};
use crate::k8s::pod_spec::PodSpec;
use crate::k8s::resource::CLAIM;
use crate::k8s::types::Claim;
use crate::workspace::pods;

pub fn missing_claim(namespace: &str, spec: &PodSpec, cx: Context) -> Result<Option<Cause>, Unknown> {
    for (_, name) in spec.claims() {
        if !cx.exists(&CLAIM, namespace, name)? {
            return Ok(Some(
                Reason::ClaimNotFound.because(format!("claim {name:?} does not exist; the pod starts when it does")),
            ));
        }
    }
    Ok(None)
}

/// Reports another pod that uses one of this pod's claims and cannot share it. That is any other pod for a
/// ReadWriteOncePod claim, and a pod on a different node for a ReadWriteOnce claim.
pub fn claim_in_use(pod: &Pod, cx: Context) -> Result<Option<Cause>, Unknown> {
    let was_seen_by_scheduler = pod.node().is_some() || pod.status.conditions.if_false("PodScheduled").is_some();
    if pod.status.phase == Phase::Running || !was_seen_by_scheduler {
        return Ok(None);
    }
    for name in pod.claims() {
        let Some(claim) = cx.get::<Claim>(&pod.metadata.namespace, name)? else { continue };
        let is_elsewhere = |other: &Pod| claim.is_single_node() && pod.node().is_some() && other.node() != pod.node();
        let excludes =
            |other: &Pod| other.metadata.uid != pod.metadata.uid && (claim.is_single_pod() || is_elsewhere(other));
        if let Some(holder) = pods::holding(&pod.metadata.namespace, name, cx)?.into_iter().find(excludes) {
            let mode = if claim.is_single_pod() { "ReadWriteOncePod" } else { "ReadWriteOnce" };
            let advice = if holder.metadata.is_terminating() { "that pod is being deleted" } else { "stop that first" };
            let node = holder.spec.node_name;
            let holder = holder.metadata.name;
            let message = format!("claim {name:?} is {mode}, and pod {holder:?} holds it on node {node:?}; {advice}");
            return Ok(Some(Reason::ClaimInUse.because(message)));
        }
    }
    Ok(None)
}

/// Reports a claim of the pod that has no volume. For a new pod this is a normal step of its start, unless provisioning
/// has failed.
pub fn unbound_claim(pod: &Pod, cx: Context) -> Result<Option<Cause>, Unknown> {
    let namespace = &pod.metadata.namespace;
    for name in pod.claims() {
        let claim = cx.get::<Claim>(namespace, name)?;
        let Some(claim) = claim.filter(|claim| claim.status.phase == "Pending") else { continue };
        let unbound = format!("claim {name:?} has no volume");
        return Ok(Some(match events::latest(&claim.metadata, Topic::Provisioning, cx)? {
            Some(event) => Reason::ClaimNotBound
                .because(format!("{unbound}: {}", events::clean_message(&event.message)))
                .advise("check its storage class and size"),
            None => healthy_until(
                Step::Node.because(format!("waiting for claim {name:?} to get a volume")),
                after(pod.metadata.created(), SLOW_STEP_TIMEOUT),
                Reason::ClaimNotBound
                    .because(unbound)
                    .advise(&format!("see kubectl describe pvc -n {namespace} {name}")),
                cx,
            ),
        }));
    }
    Ok(None)
}
