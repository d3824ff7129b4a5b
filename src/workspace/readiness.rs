//! Adds a readiness probe to a server that has none, so that a pod is ready only when its Service can respond.

use serde_json::{Value, json};

use crate::k8s::json::includes;
use crate::k8s::pod_spec::{Container, PodSpec};
use crate::k8s::workload::Workload;

/// Returns a TCP probe. An HTTP probe would need a path and a login, and its requests would count as user activity.
///
/// A server is removed from its Service after ten seconds of failed probes. The period is the shortest that Kubernetes
/// allows, because every start is delayed by half a period on average.
fn probe(port: i64) -> Value {
    json!({"tcpSocket": {"port": port}, "periodSeconds": 1, "failureThreshold": 10})
}

/// Adds the probe to the container behind a Service's `targetPort`, unless that container already has a readiness
/// probe.
pub fn add_probe(spec: &mut PodSpec, target: &Value) {
    // A port that is out of range is already reported at the user's own field. Adding a probe for it would report the
    // same mistake again, at a field that the user did not write.
    let needs_one =
        |(server, port): &(Container, i64)| server.readiness_probe().is_none() && (1..=65535).contains(port);
    if let Some((server, port)) = spec.server(target).filter(needs_one) {
        let list = server.list;
        let index = server.index;
        spec.set_readiness_probe(list, index, probe(port));
    }
}

/// Whether the workload has berth's probe on a port that its Service no longer targets, which makes its readiness
/// wrong. `written` is the user's pod spec.
///
/// If the Service has no target in the pod, a probe that passes does no harm. The probe then counts as outdated only
/// while no replica is ready.
pub fn has_outdated_probe(live: &Workload, written: &PodSpec, target: Option<&Value>) -> bool {
    let added = live.pod_spec().containers().find_map(|container| {
        let port = container.probed_port()?;
        let is_users = written.container(container.name())?.readiness_probe().is_some();
        (!is_users && includes(container.readiness_probe()?, &probe(port))).then_some(port)
    });
    let Some(probed) = added else { return false };
    match target.and_then(|target| written.server(target)) {
        Some((_, port)) => port != probed,
        None => live.status.ready_replicas == 0,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::k8s::read::decode;

    fn written() -> PodSpec<'static> {
        let serving = |name: &str, port: i64| json!({"name": name, "ports": [{"name": name, "containerPort": port}]});
        let [mut sidecar, mut probed] = [serving("sidecar", 3), serving("probed", 4)];
        sidecar["restartPolicy"] = "Always".into();
        probed["readinessProbe"] = probe(4);
        let containers = [json!({"name": "first"}), serving("second", 2), probed];
        PodSpec::owned(json!({"initContainers": [serving("init", 5), sidecar], "containers": containers}))
    }

    #[test]
    fn the_probe_goes_to_the_container_that_serves_the_port() {
        for (target, expected) in [
            (json!(80), Some(("first", 80))),
            (json!(2), Some(("second", 2))),
            (json!("second"), Some(("second", 2))),
            (json!("sidecar"), Some(("sidecar", 3))),
            (json!(5), Some(("first", 5))),
            (json!(88888), None),
            (json!("probed"), None),
            (json!("undeclared"), None),
        ] {
            let mut spec = written();
            add_probe(&mut spec, &target);
            let mut others = spec.containers().filter(|container| container.name() != "probed");
            assert_eq!(others.find_map(|other| Some((other.name(), other.probed_port()?))), expected, "{target}");
        }
    }

    #[test]
    fn a_probe_follows_an_edit_of_the_port_and_a_missing_one_waits() {
        for (probed, ready, target, expected) in [
            (Some(2), 1, Some(json!("second")), false),
            (Some(2), 1, Some(json!(80)), true),
            (Some(2), 1, None, false),
            (Some(2), 0, None, true),
            (None, 0, Some(json!(80)), false),
        ] {
            let mut spec = written();
            probed.into_iter().for_each(|port| add_probe(&mut spec, &port.into()));
            let live = decode(&json!({"spec": {"template": {"spec": spec}}, "status": {"readyReplicas": ready}}));
            assert_eq!(has_outdated_probe(&live, &written(), target.as_ref()), expected, "{probed:?} {target:?}");
        }
    }
}
