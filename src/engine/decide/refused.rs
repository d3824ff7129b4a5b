//! Gets a refused pod created as soon as the API server would accept it. After refusals, a workload's controller backs
//! off for up to a quarter of an hour. Any change to the workload makes the controller retry at once, so berth changes
//! an annotation.

use serde_json::json;

use super::{Patch, Step, UnwrittenRecords, decide};
use crate::engine::ownership::Owner;
use crate::framework::child::Child;
use crate::framework::view::{Context, Unknown};
use crate::k8s::object::Object;
use crate::k8s::quantity::Quantity;
use crate::k8s::quota::{ExceededQuota, QuotaEntry};
use crate::k8s::resource::RESOURCE_QUOTA;
use crate::k8s::types::ResourceQuota;
use crate::k8s::workload::{DRY_RUN_NAME_PREFIX, Workload, dry_run_pod};
use crate::workspace::diagnosis::{self, missing_account};
use crate::workspace::pods;

const ACCOUNT: &str = "berth.dev/service-account";
const QUOTA: &str = "berth.dev/quota";
const RETRY: &str = "berth.dev/retry";

/// A patch whose only purpose is to make a workload's controller retry. The patch is sent once a dry run of `pod`
/// succeeds.
pub struct PodRetry {
    pub pod: Object,
    pub child: Child,
    pub patch: Patch,
}

/// Gives the workload an annotation that changes when its missing service account appears.
pub fn annotate_service_account(child: &mut Child, namespace: &str, cx: Context) -> Result<(), Unknown> {
    let is_missing = missing_account(namespace, &child.pod_spec(), cx)?.is_some();
    // Searching the JSON text first saves most passes from decoding the workload a second time.
    let live = cx.view.get(child.resource, namespace, child.name())?.filter(|live| live.json.contains(ACCOUNT));
    if is_missing || live.is_some_and(|live| live.object().annotation(ACCOUNT).is_some()) {
        child.manifest.set(&["metadata", "annotations", ACCOUNT], if is_missing { "missing" } else { "found" });
    }
    Ok(())
}

/// Handles a workload whose pod is refused. If a quota was the cause and has room again, this changes an annotation of
/// the child. If the workload has no pod that could restart, its pending template changes are applied too, since they
/// may be what the API server demands.
///
/// Returns whether dry runs are needed to tell when the refusal ends. They are not needed while a quota is full or the
/// service account is missing, since a change to either wakes the pass.
pub fn retry_when_possible(owner: Owner, child: &mut Child, cx: Context) -> Result<bool, Unknown> {
    if !child.resource.is_workload() || child.is_stopped() {
        return Ok(false);
    }
    let namespace = &owner.metadata.namespace;
    let Some(stored) = cx.view.get(child.resource, namespace, child.name())? else { return Ok(false) };
    // Searching the JSON text first saves decoding a running workload a second time.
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
    if let Some(quota) = ExceededQuota::parse(&refusal) {
        let Some(state) = quota_annotation(&quota, namespace, cx)? else { return Ok(false) };
        child.manifest.set(&["metadata", "annotations", QUOTA], state);
    }
    // A ReplicaSet keeps reporting its first refusal. So even if the quota has room, the pod may be refused for another
    // cause.
    Ok(missing_account(namespace, live.pod_spec(), cx)?.is_none())
}

/// Returns the retry for a workload that exists and belongs to the parent. Returns `None` if its template is about to
/// be replaced, since that makes its controller retry anyway.
pub fn prepare_retry(owner: Owner, child: &Child, unwritten: &UnwrittenRecords, cx: Context) -> Option<Box<PodRetry>> {
    let namespace = &owner.metadata.namespace;
    let version = cx.view.get(child.resource, namespace, child.name()).ok()??.version;
    let decision = decide(owner, child.clone().annotated(RETRY, &version.to_string()), unwritten, cx);
    let Step::Patch(patch) = decision.step else { return None };
    if patch.has_template() {
        return None;
    }
    let resource = child.resource;
    let live = &patch.live;
    let mut pod = dry_run_pod(resource, live.template());
    // A policy may refuse every pod that has no controller.
    let controller = json!({
        "apiVersion": resource.api_version(), "kind": resource.kind, "name": live.name(), "uid": live.uid(),
        "controller": true,
    });
    let metadata =
        json!({"generateName": DRY_RUN_NAME_PREFIX, "namespace": namespace, "ownerReferences": [controller]});
    json_patch::merge(&mut pod, &json!({"apiVersion": "v1", "kind": "Pod", "metadata": metadata}));
    Some(PodRetry { pod: Object::new(pod), child: decision.child, patch: *patch }.into())
}

/// Returns a value for the annotation `QUOTA` if the quota has room for the requested amounts or has been deleted. The
/// value differs for each version of the quota, so each change that leaves room causes one retry.
fn quota_annotation(quota: &ExceededQuota, namespace: &str, cx: Context) -> Result<Option<String>, Unknown> {
    let name = quota.name;
    let Some(stored) = cx.view.get(&RESOURCE_QUOTA, namespace, name)? else {
        return Ok(Some(format!("{name} is gone")));
    };
    let ResourceQuota { status, .. } = stored.read();
    let fits = |entry: &QuotaEntry| {
        let used = status.used.get(entry.name).and_then(Quantity::of).unwrap_or_default();
        status.hard.get(entry.name).and_then(Quantity::of).is_none_or(|hard| used + entry.requested <= hard)
    };
    Ok(quota.entries.iter().all(fits).then(|| format!("{name} had room at version {}", stored.version)))
}
