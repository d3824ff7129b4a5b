//! Node affinity that schedules a viewer on the node where its ReadWriteOnce claim is already mounted.

use std::collections::BTreeSet;

use super::{INFO, PvcViewer, render};
use crate::framework::view::{Context, Unknown};
use crate::k8s::pod::{Phase, Pod};
use crate::k8s::pod_spec::PodSpec;
use crate::k8s::types::Claim;
use crate::k8s::workload::Workload;
use crate::workspace::pods;

/// The annotation that names the node of the preferred affinity term that berth added to the viewer's pod spec.
pub const NODE: &str = "berth.dev/rwo-node";

/// Returns the pod spec without the affinity term that berth added for `node`.
pub fn without_node_preference<'a>(mut pod_spec: PodSpec<'a>, node: Option<&str>) -> PodSpec<'a> {
    if let Some(node) = node {
        pod_spec.stop_preferring_node(node);
    }
    pod_spec
}

/// Returns the node on which other pods use the claim. The viewer's own pods do not count. Returns `None` unless those
/// pods are all on one node and the claim can be mounted on only one node.
pub fn holder_node(namespace: &str, viewer: &str, claim: &str, cx: Context) -> Result<Option<String>, Unknown> {
    let mut holders = pods::holding(namespace, claim, cx)?;
    holders.retain(|holder| render::viewer_of(&holder.metadata.labels) != Some(viewer));
    let mut nodes: BTreeSet<_> = holders.into_iter().map(|holder| holder.spec.node_name).collect();
    if nodes.len() == 1 && cx.get::<Claim>(namespace, claim)?.is_some_and(|claim| claim.is_single_node()) {
        return Ok(nodes.pop_first());
    }
    Ok(None)
}

/// The node affinity that berth gives a viewer's Deployment: a preference for `node`, and perhaps also a requirement.
#[derive(Clone, PartialEq)]
struct Placement {
    node: String,
    is_required: bool,
}

impl Placement {
    /// Returns the placement that `live` has in addition to `written`, the user's pod spec. Either berth added it, or
    /// upstream did, as a term on the hostname.
    fn of(live: &PodSpec, written: &PodSpec) -> Option<Self> {
        Some(Self {
            node: live.node_preferred_beyond(written)?.to_owned(),
            is_required: live.requires_node_beyond(written),
        })
    }
}

fn with_placement<'a>(mut pod_spec: PodSpec<'a>, placement: Option<&Placement>) -> PodSpec<'a> {
    if let Some(Placement { node, is_required }) = placement {
        pod_spec.prefer_node(node);
        if *is_required {
            pod_spec.require_node(node);
        }
    }
    pod_spec
}

/// Returns the Deployment's pod spec with its node affinity, and whether to force a rollout. A rollout is forced when
/// the viewer's pod is not running and its affinity must change to follow the claim.
pub fn place<'a>(
    viewer: &PvcViewer,
    live: Option<&Workload>,
    written: PodSpec<'a>,
    cx: Context,
) -> Result<(PodSpec<'a>, bool), Unknown> {
    if !viewer.spec.rwo_scheduling {
        return Ok((written, false));
    }
    let holder = holder_node(viewer.namespace(), viewer.name(), &viewer.spec.pvc, cx)?;
    let (placement, must_move) = match live {
        None => (holder.map(|node| Placement { node, is_required: false }), false),
        Some(deployment) => {
            next_placement(deployment, &pods::named(&INFO, viewer.namespace(), viewer.name(), cx)?, &written, holder)
        }
    };
    Ok((with_placement(written, placement.as_ref()), must_move))
}

/// Returns the placement that an existing Deployment should have, and whether to force a rollout to apply it.
fn next_placement(
    deployment: &Workload,
    pods: &[Pod],
    written: &PodSpec,
    holder: Option<String>,
) -> (Option<Placement>, bool) {
    let current = Placement::of(deployment.pod_spec(), written);
    let mut live_pods = pods.iter().filter(|pod| pod.is_live());
    // A running pod has already mounted the claim, so moving it cannot help, even if it is failing a probe.
    let is_running =
        deployment.status.ready_replicas > 0 || live_pods.clone().any(|pod| pod.status.phase == Phase::Running);
    if is_running && with_placement(written.clone(), current.as_ref()).canonical() == deployment.pod_spec().canonical()
    {
        return (current, false);
    }
    let wanted = match holder {
        Some(node) => {
            let is_on_wrong_node = !is_running && live_pods.any(|pod| pod.node().is_some_and(|actual| actual != node));
            // A required node stays required. The replacement pod has no node at first, so without this rule the next
            // pass would relax the requirement to a preference again.
            let was_required = current.as_ref().is_some_and(|current| current.is_required && current.node == node);
            Some(Placement { node, is_required: is_on_wrong_node || was_required })
        }
        // A preference for a node that no longer holds the claim does no harm, and is not worth a restart.
        None => current.clone().filter(|current| !is_running && !current.is_required),
    };
    let must_move = !is_running && wanted != current;
    (wanted, must_move)
}
