//! Reads the API server's "exceeded quota" message, allowing for the pods that an update replaces.

use crate::k8s::pod::Pod;
use crate::k8s::pod_resources::{self, Side};
use crate::k8s::quantity::Quantity;

/// Describes which resources a quota is short of. `text` has the form `name, requested: a=1,b=2, used: a=1,b=2,
/// limited: a=1,b=2`. Returns `None` if the pod fits once the `replaced` pods are gone.
pub fn shortage(text: &str, replaced: &[Pod]) -> Option<String> {
    let sections: Vec<_> = text.split(", ").collect();
    let [name, requested, used, limited] = sections[..] else {
        return Some(format!("a ResourceQuota has no room: {text}"));
    };
    let amount = |section: &str, resource: &str| {
        amounts(section).find(|(listed, _)| *listed == resource).map(|(_, amount)| amount).unwrap_or_default()
    };
    let short: Vec<_> = amounts(requested)
        .filter_map(|(resource, requested)| {
            let used = amount(used, resource);
            let limit = amount(limited, resource);
            let freed = replaced.iter().map(|pod| usage(pod, resource)).sum();
            if requested + used <= limit + freed {
                return None;
            }
            let [requested, used, limit] = [requested, used, limit].map(Quantity::readable);
            Some(format!("{resource} (requested {requested}, used {used}, limit {limit})"))
        })
        .collect();
    if short.is_empty() {
        return None;
    }
    Some(format!("ResourceQuota {name:?} has no room for {}", short.join(", ")))
}

fn amounts(section: &str) -> impl Iterator<Item = (&str, Quantity)> {
    let pairs = section.split_once(": ").map_or("", |(_, pairs)| pairs).split(',');
    pairs
        .filter_map(|pair| pair.split_once('='))
        .filter_map(|(resource, amount)| Some((resource, Quantity::parse(amount)?)))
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
