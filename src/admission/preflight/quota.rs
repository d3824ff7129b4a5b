//! Turns a quota's refusal into a warning, allowing for the pods that an update replaces.

use crate::framework::codes::QUOTA_EXHAUSTED;
use crate::framework::field::FieldPath;
use crate::framework::finding::Finding;
use crate::k8s::pod::Pod;
use crate::k8s::pod_resources::{self, Side};
use crate::k8s::quantity::Quantity;
use crate::k8s::quota::{ExceededQuota, QuotaEntry};

/// Says which resources a quota is short of. Returns `None` if the pod fits once the `replaced` pods are gone.
pub fn shortage(field: FieldPath, refusal: &str, replaced: &[Pod]) -> Option<Finding> {
    let Some(ExceededQuota { name, mut entries }) = ExceededQuota::parse(refusal) else {
        return Some(QUOTA_EXHAUSTED.at(field, format!("a ResourceQuota has no room: {refusal}")));
    };
    entries.retain(|entry| {
        let freed = replaced.iter().map(|pod| usage(pod, entry.name)).sum();
        entry.is_too_large() || entry.requested + entry.used > entry.limit + freed
    });
    if entries.is_empty() {
        return None;
    }
    let describe = |entry: &QuotaEntry| {
        let [requested, used, limit] = [entry.requested, entry.used, entry.limit].map(Quantity::readable);
        format!("{} (requested {requested}, used {used}, limit {limit})", entry.name)
    };
    let list = entries.iter().map(describe).collect::<Vec<_>>().join(", ");
    let fix = match entries.iter().any(QuotaEntry::is_too_large) {
        true => "That is more than the whole quota, so ask for less or for a larger quota",
        false => "The pod starts when there is room",
    };
    Some(QUOTA_EXHAUSTED.at(field, format!("ResourceQuota {name:?} has no room for {list}")).fix(fix))
}

/// Returns how much the pod counts against one entry of a quota, such as `limits.memory`.
fn usage(pod: &Pod, entry: &str) -> Quantity {
    match (entry, entry.split_once('.')) {
        ("count/pods", _) => Quantity::whole(1),
        _ if pod.is_finished() => Quantity::ZERO,
        ("pods", _) => Quantity::whole(1),
        (_, Some(("limits", resource))) => pod_resources::total(&pod.spec, Side::Limits, resource),
        (_, Some(("requests", resource))) | (resource, _) => pod_resources::total(&pod.spec, Side::Requests, resource),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn shortage(text: &str, replaced: &[Pod]) -> Option<String> {
        super::shortage(["spec"].into(), &format!("exceeded quota: {text}"), replaced).map(|finding| finding.message)
    }

    #[test]
    fn only_a_pod_that_can_ever_fit_is_told_to_wait() {
        let fix = |requested| {
            let text = format!("exceeded quota: a, requested: cpu={requested}, used: cpu=1, limited: cpu=2");
            super::shortage(["spec"].into(), &text, &[]).unwrap().fix.unwrap()
        };
        assert_eq!(fix(2), "The pod starts when there is room");
        assert!(fix(3).starts_with("That is more than the whole quota"));
    }

    const GPU: &str = "gpus, requested: pods=1,requests.nvidia.com/gpu=2, used: pods=1,requests.nvidia.com/gpu=1, limited: pods=1,requests.nvidia.com/gpu=2";

    #[test]
    fn the_pod_that_is_replaced_does_not_count() {
        let replaced = crate::k8s::read::decode(
            &json!({"spec": {"containers": [{"resources": {"requests": {"nvidia.com/gpu": "1"}}}]}}),
        );
        assert_eq!(shortage(GPU, &[replaced]), None);
        assert_eq!(
            shortage(GPU, &[]).unwrap(),
            "ResourceQuota \"gpus\" has no room for pods (requested 1, used 1, limit 1), requests.nvidia.com/gpu (requested 2, used 1, limit 2)"
        );
    }

    #[test]
    fn a_replaced_pod_frees_its_own_amounts_its_sidecars_and_its_overhead() {
        let full = "team, requested: limits.memory=2Gi, used: limits.memory=2Gi, limited: limits.memory=2Gi";
        let limit = |memory: &str| json!({"limits": {"memory": memory}});
        let server = json!({"resources": limit("1Gi")});
        for spec in [
            json!({"resources": limit("2Gi"), "containers": [{}]}),
            json!({"initContainers": [{"restartPolicy": "Always", "resources": limit("1Gi")}], "containers": [server]}),
            json!({"overhead": {"memory": "1Gi"}, "containers": [server]}),
        ] {
            assert_eq!(shortage(full, &[crate::k8s::read::decode(&json!({"spec": spec}))]), None, "{spec}");
        }
    }

    #[test]
    fn amounts_read_as_people_write_them() {
        let text = "team, requested: memory=1288490188800m, used: memory=2576980377600m, limited: memory=3Gi";
        assert!(shortage(text, &[]).unwrap().ends_with("memory (requested 1.2Gi, used 2.4Gi, limit 3Gi)"));
    }
}
