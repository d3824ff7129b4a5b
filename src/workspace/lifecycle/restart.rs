//! A restart is a stop with an annotation, which asks berth to start the workspace again once its pods have gone. So a
//! restart applies pending updates as any start does, and it is completed even if whoever asked for it goes away.

use jiff::Timestamp;
use serde_json::{Value, json};

use super::{RESTART, start_patch, stop_patch};
use crate::framework::dynamic::AnyParent;
use crate::framework::info::StopSwitch;
use crate::framework::plan::ParentPatch;
use crate::framework::view::Context;
use crate::k8s::json::Json;
use crate::workspace::pods;

/// Returns the merge patch that begins a restart.
pub fn restart_patch(switch: StopSwitch, now: Timestamp, by: Option<&str>) -> Value {
    let mut patch = stop_patch(switch, now, by);
    patch.set(&["metadata", "annotations", RESTART], "true");
    patch
}

/// Returns the patch that completes a restart, once that is due.
pub fn completion(parent: &dyn AnyParent, cx: Context) -> Option<ParentPatch> {
    let info = parent.kind().info();
    let metadata = parent.metadata();
    let switch = metadata.annotation(RESTART).and(info.stop_switch)?;
    if !parent.describe().is_stopped {
        return Some(ParentPatch { patch: json!({"metadata": {"annotations": {RESTART: null}}}), stop: None });
    }
    let mut pods = pods::tagged_partial(info, &metadata.namespace, &metadata.name, cx).ok()?;
    pods.all(|pod| pod.is_finished()).then(|| ParentPatch { patch: start_patch(switch), stop: None })
}
