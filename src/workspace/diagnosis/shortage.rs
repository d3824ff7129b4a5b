//! Tells a pod that must wait for room from one that is too large ever to fit, since they need different advice.

use super::objection;
use crate::framework::cause::{Cause, Reason};
use crate::framework::view::Context;
use crate::k8s::details::Shortage;
use crate::k8s::pod::Pod;
use crate::k8s::pod_resources::{self, Side};
use crate::k8s::quantity::Quantity;
use crate::k8s::quota::ExceededQuota;
use crate::k8s::types::Node;

/// Returns the cause for an object that the API server has refused because of a ResourceQuota.
pub fn over_quota(refusal: &str) -> Cause {
    let cause = Reason::QuotaExceeded.because(objection(refusal));
    let entries = ExceededQuota::parse(refusal).map(|quota| quota.entries).unwrap_or_default();
    let Some(entry) = entries.iter().find(|entry| entry.is_too_large()).or(entries.first()) else { return cause };
    let shortage = Shortage {
        resource: entry.resource().to_owned(),
        requested: entry.requested.readable(),
        allowed: entry.limit.readable(),
        too_large: entry.is_too_large(),
    };
    let advice = match &shortage {
        Shortage { too_large: true, requested, allowed, .. } => format!(
            "it asks for {requested} of {}, and the whole quota is {allowed}, so ask for less or for a larger quota",
            entry.name
        ),
        _ => "stop something else or ask for less".to_owned(),
    };
    cause.advise(&advice).with(|details| details.shortage = Some(shortage))
}

/// Adds advice to the cause of a pod that the scheduler has refused with this message.
pub fn on_nodes(cause: Cause, scheduler_message: &str, pod: &Pod, cx: Context) -> Cause {
    let resources = scheduler_message.split("Insufficient ").skip(1);
    let resources = resources.filter_map(|rest| rest.split([',', ' ']).next()).map(|name| name.trim_end_matches('.'));
    let shortages: Vec<_> = resources.map(|resource| shortage_of(resource, pod, cx)).collect();
    let Some(shortage) = shortages.into_iter().min_by_key(|shortage| !shortage.too_large) else { return cause };
    let advice = match &shortage {
        Shortage { too_large: true, resource, requested, allowed } => format!(
            "it asks for {requested} of {resource}, and no node has more than {allowed}, so ask for less or for a larger node"
        ),
        _ => "ask for less, or wait for room".to_owned(),
    };
    cause.advise(&advice).with(|details| details.shortage = Some(shortage))
}

fn shortage_of(resource: &str, pod: &Pod, cx: Context) -> Shortage {
    let requested = pod_resources::total(&pod.spec, Side::Requests, resource);
    let allocatable = |node: Node| node.status.allocatable.get(resource).and_then(Quantity::of).unwrap_or_default();
    // Without the nodes, the advice is only less exact.
    let largest = cx.list::<Node>("").ok().and_then(|nodes| nodes.map(allocatable).max());
    Shortage {
        resource: resource.to_owned(),
        requested: requested.readable(),
        allowed: largest.map(Quantity::readable).unwrap_or_default(),
        too_large: largest.is_some_and(|largest| requested > largest),
    }
}
