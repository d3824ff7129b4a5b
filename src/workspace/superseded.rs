//! Deletes a StatefulSet's pod that is stuck on an old template. A StatefulSet replaces only a pod that is ready, so a
//! pod that cannot start would stay even after the user has corrected the spec.

use super::restore::is_being_filled;
use crate::framework::cause::Event;
use crate::framework::plan::Deletion;
use crate::k8s::pod::Pod;
use crate::k8s::resource::POD;
use crate::k8s::workload::Workload;

/// Returns the deletion of the StatefulSet's pod, if the pod is not ready and comes from an earlier template.
pub fn deletion(set: &Workload, pod: Pod) -> Option<Deletion> {
    let latest = set.latest_revision()?;
    let is_stuck = pod.metadata.is_controlled_by(&set.metadata) && !pod.is_ready() && !pod.metadata.is_terminating();
    // While the rollout is held back, for example by a partition, the pod could be recreated from the same old
    // template.
    if !is_stuck || set.is_rollout_paused() || is_being_filled(&pod) || pod.revision()? == latest {
        return None;
    }
    let message = format!("pod {:?} was not ready and the spec has changed, so it was replaced", pod.metadata.name);
    Some(Deletion { resource: &POD, object: pod.metadata, grace: None, event: Event::normal("PodReplaced", message) })
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::k8s::read::decode;

    #[test]
    fn a_stuck_pod_is_replaced_unless_somebody_holds_the_update_back() {
        let is_deleted = |strategy: Value| {
            let status = json!({"updateRevision": "new", "observedGeneration": 1});
            let set = json!({"metadata": {"uid": "s"}, "spec": {"updateStrategy": strategy}, "status": status});
            let owners = json!([{"uid": "s", "controller": true}]);
            let pod = json!({"metadata": {"labels": {"controller-revision-hash": "old"}, "ownerReferences": owners}});
            deletion(&decode(&set), decode(&pod)).is_some()
        };
        assert!(is_deleted(json!({"rollingUpdate": {"partition": 0}})));
        assert!(!is_deleted(json!({"rollingUpdate": {"partition": 1}})));
        assert!(!is_deleted(json!({"type": "OnDelete"})));
    }
}
