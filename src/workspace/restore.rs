//! Gives a Velero restore time to finish.
//!
//! Velero restores objects one resource at a time, and skips any object that already exists, so berth must not create a
//! child too early. Velero also restores the data in a pod's volumes while an init container blocks that pod, so berth
//! must not replace the pod in the meantime.

use jiff::{SignedDuration, Timestamp};

use super::pods;
use crate::framework::cause::{Cause, Reason};
use crate::framework::child::Child;
use crate::framework::info::KindInfo;
use crate::framework::view::{Context, Unknown};
use crate::k8s::meta::{ObjectMeta, stamp};
use crate::k8s::pod::Pod;
use crate::k8s::read;

/// Velero puts labels with this prefix on everything that it restores.
pub const LABEL_PREFIX: &str = "velero.io/";
const RESTORE_NAME_LABEL: &str = "velero.io/restore-name";
const WAIT_CONTAINER: &str = "restore-wait";
/// How long after the creation of a restored parent berth waits for its children to be restored.
const RESTORE_TIMEOUT: SignedDuration = SignedDuration::from_mins(5);

/// Whether the object was created by a restore, however long ago.
pub fn is_restored<A>(object: &ObjectMeta<A>) -> bool {
    object.label(RESTORE_NAME_LABEL).is_some()
}

/// Decides whether to wait for the restore to create a missing child. Returns the deadline and the cause to report.
///
/// berth waits only for a child that holds state, or for a workload whose pods are already restored, because a new
/// workload might replace those pods.
pub fn wait_for_child(
    kind: &KindInfo,
    parent: &ObjectMeta,
    child: &Child,
    cx: Context,
) -> Result<Option<(Timestamp, Cause)>, Unknown> {
    let deadline = parent.label(RESTORE_NAME_LABEL).and(parent.created()).map(|created| created + RESTORE_TIMEOUT);
    let Some(deadline) = deadline.filter(|deadline| cx.now < *deadline) else { return Ok(None) };
    if !child.holds_state && !pods_of(kind, parent, child, cx)?.iter().any(Pod::is_live) {
        return Ok(None);
    }
    let message = format!(
        "berth waits until {} for the restore to bring {} {:?}, and then makes a new one. To go on now, remove the label {RESTORE_NAME_LABEL}",
        stamp(deadline),
        child.resource.kind,
        child.name()
    );
    Ok(Some((deadline, Reason::Restoring.because(message))))
}

/// Whether a restore is still filling the volumes of one of the workload's pods. The restore fails if that pod is
/// replaced.
pub fn is_filling(kind: &KindInfo, parent: &ObjectMeta, workload: &Child, cx: Context) -> Result<bool, Unknown> {
    Ok(is_restored(parent) && pods_of(kind, parent, workload, cx)?.iter().any(is_being_filled))
}

pub fn is_being_filled(pod: &Pod) -> bool {
    let mut statuses = pod.status.init_container_statuses.iter();
    pod.is_live()
        && pod.spec.init_containers.iter().any(|container| container.name == WAIT_CONTAINER)
        && !statuses.any(|status| status.name == WAIT_CONTAINER && status.state.terminated().is_some())
}

fn pods_of(kind: &KindInfo, parent: &ObjectMeta, workload: &Child, cx: Context) -> Result<Vec<Pod>, Unknown> {
    pods::labelled(kind, &parent.namespace, &read::decode(&workload.manifest.template()["metadata"]["labels"]), cx)
}
