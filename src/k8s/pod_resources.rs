//! How much of a resource a pod takes, counted as the scheduler and quotas of Kubernetes 1.34 count it.

use super::pod::{Container, Spec};
use super::quantity::Quantity;
use super::types::Resources;

/// Selects either the requests or the limits.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Side {
    Requests,
    Limits,
}

impl Side {
    fn amount(self, resources: &Resources, resource: &str) -> Option<Quantity> {
        let amounts = if self == Self::Limits { &resources.limits } else { &resources.requests };
        Quantity::of(amounts.get(resource)?)
    }
}

/// Returns the whole pod's request or limit. The pod must come from the API server, which fills in the overhead of the
/// RuntimeClass and defaults missing requests from limits.
pub fn total(pod: &Spec, side: Side, resource: &str) -> Quantity {
    let can_be_pod_level = matches!(resource, "cpu" | "memory") || resource.starts_with("hugepages-");
    let pod_level = side.amount(&pod.resources, resource).filter(|_| can_be_pod_level);
    let amount = pod_level.unwrap_or_else(|| peak_of_containers(pod, side, resource));
    if side == Side::Limits && amount == Quantity::ZERO {
        // Overhead is not added to a pod that has no limit.
        return amount;
    }
    amount + pod.overhead.get(resource).and_then(Quantity::of).unwrap_or_default()
}

/// Returns the highest amount that the containers need at any one time. Init containers run one after another, but a
/// sidecar among them keeps running beside every container that starts after it.
fn peak_of_containers(pod: &Spec, side: Side, resource: &str) -> Quantity {
    let amount = |container: &Container| side.amount(&container.resources, resource).unwrap_or_default();
    let mut sidecars = Quantity::ZERO;
    let mut peak = Quantity::ZERO;
    for container in &pod.init_containers {
        let running = sidecars + amount(container);
        peak = peak.max(running);
        if container.restart_policy == "Always" {
            sidecars = running;
        }
    }
    peak.max(sidecars + pod.containers.iter().map(amount).sum())
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::k8s::read;

    #[test]
    fn a_pod_counts_as_it_does_in_kubernetes() {
        let plain = |cpu: u32| json!({"resources": {"requests": {"cpu": cpu}, "limits": {"cpu": 2 * cpu}}});
        let sidecar = |cpu: u32| json!({"restartPolicy": "Always", "resources": plain(cpu)["resources"]});
        let totals = |pod: &Value, resource| {
            [Side::Requests, Side::Limits].map(|side| total(&read::decode(pod), side, resource).floor())
        };
        for (pod, expected) in [
            (json!({"containers": [plain(1), plain(2), {}]}), [3, 6]),
            (json!({"initContainers": [plain(4), plain(3)], "containers": [plain(1)]}), [4, 8]),
            (json!({"initContainers": [sidecar(1), sidecar(2)], "containers": [plain(1)]}), [4, 8]),
            (json!({"initContainers": [sidecar(1), plain(4), sidecar(2)], "containers": [plain(1)]}), [5, 10]),
            (json!({"overhead": {"cpu": 1}, "containers": [plain(1)]}), [2, 3]),
            (json!({"overhead": {"cpu": 1}, "containers": [{}]}), [1, 0]),
            (json!({"resources": plain(4)["resources"], "overhead": {"cpu": 1}, "containers": [plain(1)]}), [5, 9]),
            (json!({"resources": {"requests": {"cpu": 2}}, "containers": [plain(1), plain(1)]}), [2, 4]),
        ] {
            assert_eq!(totals(&pod, "cpu"), expected, "{pod}");
        }
        let amounts = |count: u32| json!({"limits": {"example.com/gpu": count, "hugepages-2Mi": count}});
        let pod = json!({"resources": amounts(8), "containers": [{"resources": amounts(1)}]});
        assert_eq!([totals(&pod, "example.com/gpu"), totals(&pod, "hugepages-2Mi")], [[0, 1], [0, 8]]);
    }
}
