//! A StatefulSet replaces only a pod that is ready, so one that cannot start would outlast its own correction.

use super::is_ready;
use crate::model::child::Deletion;
use crate::model::condition::Notice;
use crate::model::json::Json;
use crate::model::object::Object;
use crate::model::resource::POD;

/// The deletion of the set's pod, if that is not ready and comes from an earlier template.
pub fn deletion(set: &Object, pod: Object) -> Option<Deletion> {
    let status = &set["status"];
    let latest =
        status["updateRevision"].as_str().filter(|_| status["observedGeneration"].number() >= set.generation())?;
    let is_stuck = pod.is_controlled_by(set) && !is_ready(&pod) && !pod.is_terminating();
    // Under either of these somebody is holding the update back, and a partition would bring the same pod again.
    let strategy = &set["spec"]["updateStrategy"];
    let is_held_back = strategy["type"] == "OnDelete" || strategy["rollingUpdate"]["partition"].number() > 0;
    let is_superseded = pod.label("controller-revision-hash")? != latest && !is_held_back;
    let message = format!("pod {:?} was not ready and the spec has changed, so it was replaced", pod.name());
    (is_stuck && is_superseded).then(|| Deletion {
        resource: &POD,
        notice: Notice::normal("PodReplaced", message),
        object: pod,
    })
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    #[test]
    fn a_stuck_pod_is_replaced_unless_somebody_holds_the_update_back() {
        let is_deleted = |strategy: Value| {
            let status = json!({"updateRevision": "new", "observedGeneration": 1});
            let set = json!({"metadata": {"uid": "s"}, "spec": {"updateStrategy": strategy}, "status": status});
            let owners = json!([{"uid": "s", "controller": true}]);
            let pod = json!({"metadata": {"labels": {"controller-revision-hash": "old"}, "ownerReferences": owners}});
            deletion(&Object(set), Object(pod)).is_some()
        };
        assert!(is_deleted(json!({"rollingUpdate": {"partition": 0}})));
        assert!(!is_deleted(json!({"rollingUpdate": {"partition": 1}})));
        assert!(!is_deleted(json!({"type": "OnDelete"})));
    }
}
