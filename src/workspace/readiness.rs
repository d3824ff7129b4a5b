//! The readiness probe that berth gives a server which has none, so that ready means that its Service answers.

use serde_json::{Value, json};

use crate::k8s::json::includes;
use crate::k8s::pod_spec::{Container, PodSpec};
use crate::k8s::workload::Workload;

/// It only connects, since a request would need a path and a login, and would count as activity. A server is taken out
/// of its Service after ten seconds without an answer. The period is the shortest, since every start waits for half of it.
fn probe(port: i64) -> Value {
    json!({"tcpSocket": {"port": port}, "periodSeconds": 1, "failureThreshold": 10})
}

/// Gives the container behind a Service's `targetPort` the probe, unless it has one of its own.
pub fn add_probe(spec: &mut PodSpec, target: &Value) {
    // A port out of range is refused in the user's own field, and must not come back as a fault of the probe.
    let needs_one =
        |(server, port): &(Container, i64)| server.readiness_probe().is_none() && (1..=65535).contains(port);
    if let Some((server, port)) = spec.server(target).filter(needs_one) {
        let (list, index) = (server.list, server.index);
        spec.set_readiness_probe(list, index, probe(port));
    }
}

/// Whether the workload has berth's probe on a port that its Service no longer leads to, so that its readiness is wrong.
/// With no Service left, a probe that passes does no harm.
pub fn probes_a_former_port(live: &Workload, written: &PodSpec, target: Option<&Value>) -> bool {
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
            assert_eq!(probes_a_former_port(&live, &written(), target.as_ref()), expected, "{probed:?} {target:?}");
        }
    }
}
