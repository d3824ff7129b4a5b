//! Getting a workload its pod as soon as the API server would take it. After refusals the workload's controller backs
//! off for up to a quarter of an hour, but any change to the workload makes it try again at once.

use serde_json::json;

use super::{Patch, Step, Unwritten, decide};
use crate::engine::ownership::Owner;
use crate::framework::child::Child;
use crate::framework::view::{Context, Unknown};
use crate::k8s::object::Object;
use crate::k8s::quantity::Quantity;
use crate::k8s::resource::RESOURCE_QUOTA;
use crate::k8s::types::ResourceQuota;
use crate::k8s::workload::{TRIAL_NAME, Workload, trial_pod};
use crate::workspace::diagnosis::{self, missing_account};
use crate::workspace::pods;

const ACCOUNT: &str = "berth.dev/service-account";
const QUOTA: &str = "berth.dev/quota";
const RETRY: &str = "berth.dev/retry";

/// A patch that only makes a workload's controller try again. It is for when the API server would take `pod`.
pub struct PodRetry {
    pub pod: Object,
    pub child: Child,
    pub patch: Patch,
}

/// Gives the workload an annotation that changes when its missing service account appears.
pub fn note_account(child: &mut Child, namespace: &str, cx: Context) -> Result<(), Unknown> {
    let is_missing = missing_account(namespace, &child.pod_spec(), cx)?.is_some();
    // The search of the text spares most passes a second decoding of the workload.
    let live = cx.view.get(child.resource, namespace, child.name())?.filter(|live| live.json.contains(ACCOUNT));
    if is_missing || live.is_some_and(|live| live.object().annotation(ACCOUNT).is_some()) {
        child.manifest.set(&["metadata", "annotations", ACCOUNT], if is_missing { "missing" } else { "found" });
    }
    Ok(())
}

/// If the child is a workload whose pod is refused, this touches it once its quota has room. If it has no pod that
/// could restart, its pending changes are applied too, since they may be what the API server asks for.
///
/// Returns whether only a dry run can tell when the refusal is over. A full quota or a missing account wakes the pass.
pub fn retry_when_possible(owner: Owner, child: &mut Child, cx: Context) -> Result<bool, Unknown> {
    if !child.resource.is_workload() || child.is_stopped() {
        return Ok(false);
    }
    let namespace = &owner.metadata.namespace;
    let Some(stored) = cx.view.get(child.resource, namespace, child.name())? else { return Ok(false) };
    // The search of the text spares the passes over a running workload a second decoding of it.
    let has = |text| stored.json.contains(text);
    if has("\"readyReplicas\":") && !has("ReplicaFailure") && !has("ReplicaSetCreateError") {
        return Ok(false);
    }
    let live: Workload = stored.read();
    let pods = pods::labelled(owner.kind, namespace, &live.spec.template.metadata.labels, cx)?;
    let Some(refusal) = diagnosis::refusal(&live, &pods, cx)? else { return Ok(false) };
    if let Some(rollout) = &mut child.rollout {
        rollout.forced |= live.status.replicas == 0 && pods.iter().all(|pod| pod.is_finished());
    }
    if let Some((quota, requested)) = exceeded(&refusal) {
        let Some(state) = room(quota, requested, namespace, cx)? else { return Ok(false) };
        child.manifest.set(&["metadata", "annotations", QUOTA], state);
    }
    // A ReplicaSet goes on giving its first refusal, so another obstacle may stand behind a quota that has room.
    Ok(missing_account(namespace, live.pod_spec(), cx)?.is_none())
}

/// Returns the nudge for a workload that exists and is ours, unless its template is to be replaced anyway.
pub fn pod_retry(owner: Owner, child: &Child, unwritten: &Unwritten, cx: Context) -> Option<Box<PodRetry>> {
    let namespace = &owner.metadata.namespace;
    let version = cx.view.get(child.resource, namespace, child.name()).ok()??.version;
    let decision = decide(owner, child.clone().annotated(RETRY, &version.to_string()), unwritten, cx);
    let Step::Patch(patch) = decision.step else { return None };
    if patch.has_template() {
        return None;
    }
    let (resource, live) = (child.resource, &patch.live);
    let mut pod = trial_pod(resource, live.template());
    // A policy may refuse every pod that has no controller.
    let controller = json!({
        "apiVersion": resource.api_version(), "kind": resource.kind, "name": live.name(), "uid": live.uid(),
        "controller": true,
    });
    let metadata = json!({"generateName": TRIAL_NAME, "namespace": namespace, "ownerReferences": [controller]});
    json_patch::merge(&mut pod, &json!({"apiVersion": "v1", "kind": "Pod", "metadata": metadata}));
    Some(PodRetry { pod: Object::new(pod), child: decision.child, patch: *patch }.into())
}

/// If the quota has room for these amounts, this returns a text that is new for each state of it.
fn room(name: &str, requested: &str, namespace: &str, cx: Context) -> Result<Option<String>, Unknown> {
    let Some(stored) = cx.view.get(&RESOURCE_QUOTA, namespace, name)? else {
        return Ok(Some(format!("{name} is gone")));
    };
    let ResourceQuota { status, .. } = stored.read();
    let fits = |(resource, amount): (&str, &str)| {
        let used = status.used.get(resource).and_then(Quantity::of).unwrap_or_default();
        let hard = status.hard.get(resource).and_then(Quantity::of);
        hard.is_none_or(|hard| used + Quantity::parse(amount).unwrap_or_default() <= hard)
    };
    let has_room = requested.split(',').filter_map(|request| request.split_once('=')).all(fits);
    Ok(has_room.then(|| format!("{name} had room at version {}", stored.version)))
}

/// Reads the quota's name and the amounts from `exceeded quota: gpus, requested: cpu=1,pods=1, used: ...`.
fn exceeded(refusal: &str) -> Option<(&str, &str)> {
    let (name, rest) = refusal.split_once("exceeded quota: ")?.1.split_once(", requested: ")?;
    Some((name, rest.split_once(", used: ")?.0))
}
