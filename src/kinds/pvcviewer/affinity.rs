//! Steering a viewer to the node that has its ReadWriteOnce claim mounted.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::PVC_VIEWER;
use super::render::child_name;
use crate::model::json::{Json, at};
use crate::model::object::Object;
use crate::model::pod::{self, canonical};
use crate::model::resource::{CLAIM, DEPLOYMENT};
use crate::model::view::{Context, Lookup};

/// Names the node of the preferred term that berth added to the viewer's pod spec.
pub const NODE: &str = "berth.dev/rwo-node";
const PREFERRED: &[&str] = &["affinity", "nodeAffinity", "preferredDuringSchedulingIgnoredDuringExecution"];
const REQUIRED: &[&str] =
    &["affinity", "nodeAffinity", "requiredDuringSchedulingIgnoredDuringExecution", "nodeSelectorTerms"];

/// By name and not by the hostname label, which can differ.
fn is_node(node: &str) -> Value {
    json!({"key": "metadata.name", "operator": "In", "values": [node]})
}

fn term(node: &str) -> Value {
    json!({"weight": 100, "preference": {"matchFields": [is_node(node)]}})
}

pub fn prefer(pod_spec: &mut Value, node: &str) {
    pod_spec.push(PREFERRED, term(node));
}

/// Required terms are alternatives, so the node goes into each of the user's.
fn require(pod_spec: &mut Value, node: &str) {
    if at(pod_spec, REQUIRED).items().is_empty() {
        pod_spec.push(REQUIRED, json!({}));
    }
    for alternative in pod_spec.slot(REQUIRED).and_then(Value::as_array_mut).into_iter().flatten() {
        alternative.push(&["matchFields"], is_node(node));
    }
}

/// Takes our term out, with whatever that leaves empty.
pub fn remove(pod_spec: &mut Value, node: &str) {
    let Some(index) = at(pod_spec, PREFERRED).items().iter().rposition(|listed| *listed == term(node)) else { return };
    pod_spec.slot(PREFERRED).and_then(Value::as_array_mut).map(|terms| terms.remove(index));
    for length in (1..=PREFERRED.len()).rev() {
        if at(pod_spec, &PREFERRED[..length]).is_blank() {
            pod_spec.unset(&PREFERRED[..length]);
        }
    }
}

pub fn users_pod_spec(viewer: &Object) -> Value {
    let mut pod_spec = viewer["spec"]["podSpec"].clone();
    if let Some(node) = viewer.annotation(NODE) {
        remove(&mut pod_spec, node);
    }
    pod_spec
}

/// The one node on which other pods hold the claim, or `fallback` if the cluster cannot tell.
pub fn holder_node(viewer: &Object, fallback: Option<&str>, cx: Context) -> Option<String> {
    let (namespace, claim) = (viewer.namespace(), viewer["spec"]["pvc"].text());
    if viewer["spec"]["rwoScheduling"] != true {
        return None;
    }
    let holders = pod::holders(cx.view, namespace, claim);
    if holders.as_ref().is_some_and(Vec::is_empty) && cx.view.has(&CLAIM, namespace, claim) {
        return None;
    }
    match (cx.view.get(&CLAIM, namespace, claim), holders) {
        (Lookup::Unknown, _) | (_, None) => fallback.map(str::to_owned),
        (Lookup::Found(claim), Some(holders)) if pod::is_single_node(&claim) => {
            let others =
                holders.iter().filter(|holder| (super::ABOUT.workload_of)(holder.labels()) != Some(viewer.name()));
            let mut nodes: BTreeSet<_> = others.filter_map(pod::node).collect();
            nodes.pop_first().filter(|_| nodes.is_empty()).map(str::to_owned)
        }
        _ => None,
    }
}

#[derive(PartialEq)]
struct Placement {
    node: String,
    is_required: bool,
}

impl Placement {
    /// What berth, or upstream with its hostname term, added to the user's pod spec to give `live`.
    fn of(live: &Value, written: &Value) -> Option<Self> {
        let mut added =
            at(live, PREFERRED).items().iter().filter(|term| !at(written, PREFERRED).items().contains(term));
        let node = added.find_map(|term| {
            let keys = [("matchFields", "metadata.name"), ("matchExpressions", "kubernetes.io/hostname")];
            keys.iter().find_map(|(list, key)| term["preference"][list].find("key", key)["values"][0].as_str())
        })?;
        let demands = |spec| at(spec, REQUIRED)[0]["matchFields"].items().len();
        Some(Self { node: node.to_owned(), is_required: demands(live) > demands(written) })
    }

    fn apply(placement: Option<&Self>, written: &Value) -> Value {
        let mut pod_spec = written.clone();
        if let Some(Self { node, is_required }) = placement {
            prefer(&mut pod_spec, node);
            if *is_required {
                require(&mut pod_spec, node);
            }
        }
        pod_spec
    }
}

/// The Deployment's pod spec, and whether a viewer that is not running must be moved now to follow the claim.
pub fn place(viewer: &Object, written: &Value, cx: Context) -> (Value, bool) {
    let Some(deployment) = cx.owned(viewer, &DEPLOYMENT, &child_name(viewer)) else {
        let placement =
            holder_node(viewer, viewer.annotation(NODE), cx).map(|node| Placement { node, is_required: false });
        return (Placement::apply(placement.as_ref(), written), false);
    };
    let live = &deployment["spec"]["template"]["spec"];
    let current = Placement::of(live, written);
    let pods = pod::of(cx.view, &PVC_VIEWER, viewer.namespace(), viewer.name()).unwrap_or_default();
    // A pod that runs has its claim mounted, so moving it cannot help, even while it fails a probe.
    let is_placed = deployment["status"]["readyReplicas"].number() > 0
        || pods.iter().any(|pod| pod::is_live(pod) && pod["status"]["phase"] == "Running");
    let unmoved = Placement::apply(current.as_ref(), written);
    if is_placed && viewer["spec"]["rwoScheduling"] == true && canonical::spec(&unmoved) == canonical::spec(live) {
        return (unmoved, false);
    }
    let wanted = holder_node(viewer, current.as_ref().map(|current| current.node.as_str()), cx).map(|node| {
        let is_astray =
            |pod: &Object| pod::is_live(pod) && !is_placed && pod::node(pod).is_some_and(|landed| landed != node);
        // Once required it stays so: the replacement pod has no node yet, and would otherwise relax it again.
        let is_required = pods.iter().any(is_astray)
            || current.as_ref().is_some_and(|current| current.is_required && current.node == node);
        Placement { node, is_required }
    });
    // A preference for a node that no longer holds the claim does no harm, and is not worth a restart.
    if wanted.is_none()
        && !is_placed
        && viewer["spec"]["rwoScheduling"] == true
        && current.as_ref().is_some_and(|current| !current.is_required)
    {
        return (unmoved, false);
    }
    let must_move = !is_placed && viewer["spec"]["rwoScheduling"] == true && wanted != current;
    (Placement::apply(wanted.as_ref(), written), must_move)
}
