//! Finds the pods of a workload, and the pods that use a PersistentVolumeClaim.

use std::cmp::Reverse;

use crate::framework::info::KindInfo;
use crate::framework::view::{Context, Unknown};
use crate::k8s::meta::Labels;
use crate::k8s::pod::{Pod, claim_tag, workload_tag};

/// Returns the pods that the kind counts as this workload's, newest first.
pub fn named(kind: &KindInfo, namespace: &str, workload: &str, cx: Context) -> Result<Vec<Pod>, Unknown> {
    let mut pods: Vec<Pod> = cx.tagged(namespace, &workload_tag(kind.resource, workload))?;
    pods.sort_by_cached_key(|pod| Reverse(pod.metadata.creation_order()));
    Ok(pods)
}

/// Iterates over the same pods as [`named`], in no particular order. A large pod is returned as a partial object.
pub fn tagged_partial(
    kind: &KindInfo,
    namespace: &str,
    workload: &str,
    cx: Context,
) -> Result<impl Iterator<Item = Pod> + use<>, Unknown> {
    cx.tagged_partial(namespace, &workload_tag(kind.resource, workload))
}

/// Returns the pods of the workload whose template has these labels, newest first.
pub fn labelled(kind: &KindInfo, namespace: &str, labels: &Labels, cx: Context) -> Result<Vec<Pod>, Unknown> {
    (kind.workload_of)(labels).map_or(Ok(Vec::new()), |workload| named(kind, namespace, workload, cx))
}

/// Returns the pods that have the claim mounted, or are about to.
pub fn holding(namespace: &str, claim: &str, cx: Context) -> Result<Vec<Pod>, Unknown> {
    Ok(cx
        .tagged_partial::<Pod>(namespace, &claim_tag(claim))?
        .filter(|pod| pod.node().is_some() && !pod.is_finished())
        .collect())
}
