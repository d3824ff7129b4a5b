//! The pods of a workspace, as the policy sees them.

use std::time::Duration;

use jiff::Timestamp;

use crate::framework::description::MainServer;
use crate::framework::usage::{RunningPod, Server, Usage};
use crate::framework::view::{Context, Unknown};
use crate::k8s::condition::{Conditions, READY};
use crate::k8s::meta::{ObjectMeta, time};
use crate::k8s::pod::{ContainerStatus, Pod};
use crate::k8s::pod_spec::{Container, PodSpec};
use crate::k8s::types::Service;
use crate::workspace::gated::PROTECTED;

/// Describes those of a workload's pods that are live. `spec` is the pod spec before anything was injected. A pod that
/// has none of its containers is from an earlier spec or from another controller, and all of its own count.
pub fn units(pods: impl IntoIterator<Item = Pod>, spec: &PodSpec, server: Option<Server>) -> Vec<RunningPod> {
    let unit = |pod: Pod| {
        let all = pod.spec.containers.iter().map(|container| container.name.clone());
        let own: Vec<_> = all.clone().filter(|name| spec.container(name).is_some()).collect();
        let containers = if own.is_empty() { all.collect() } else { own };
        let server = server
            .clone()
            .map(|server| Server { is_polled: spec.container(&server.container).is_some_and(is_polled), ..server });
        RunningPod { pod, containers, server, is_remote_desktop: false }
    };
    pods.into_iter().filter(Pod::is_live).map(unit).collect()
}

fn is_polled(container: Container) -> bool {
    container.probed_paths().any(|path| path.trim_matches('/') != "healthz")
}

/// Describes the server behind one of the parent's Services, unless that is somebody else's, which could lead anywhere.
pub fn server(
    parent: &ObjectMeta,
    (service, port): (&str, u16),
    MainServer { container, path, .. }: MainServer,
    cx: Context,
) -> Result<Option<Server>, Unknown> {
    let own = cx.owned::<Service>(parent, service)?.filter(|live| !live.is_external_name());
    Ok(own.map(|_| Server { service: service.to_owned(), port, container, path, is_polled: false }))
}

/// Whether anything runs in the pod that its user could lose.
pub fn is_working(unit: &RunningPod, now: Timestamp) -> bool {
    let is_own = |status: &&ContainerStatus| unit.containers.contains(&status.name) || unit.pod.runs_once(&status.name);
    let own = || unit.pod.containers().map(|(status, _)| status).filter(is_own);
    own().any(|status| status.state.running().is_some() && !is_looping(status, now))
        || (unit.pod.is_ready() && !own().any(|status| is_looping(status, now)))
}

/// A server that crashes at once runs for a moment each time, which is no work and must not wind the timer back.
fn is_looping(status: &ContainerStatus, now: Timestamp) -> bool {
    const CRASH_LOOP: i64 = 5;
    let has_crashed = status.is_crash_looping() || status.state.terminated().is_some_and(|end| end.exit_code != 0);
    let is_young = status.running_since().is_some_and(|since| now - Duration::from_mins(2) < since);
    status.restart_count >= CRASH_LOOP && (has_crashed || is_young)
}

/// Why a server whose pod is not ready gives no reading.
pub const NOT_READY: &str = "the server is not ready yet, so berth cannot ask it about activity";

/// Returns why no signal could show that the workspace is unused.
pub fn blind_spot(usage: &Usage, now: Timestamp) -> Option<&'static str> {
    usage.units.iter().filter(|unit| is_working(unit, now)).find_map(|unit| match &unit.server {
        None if !sees_requests(usage) => Some("it has no server that reports when it was last used"),
        _ if !unit.pod.is_ready() => Some(NOT_READY),
        _ => None,
    })
}

/// Whether the gate sees the workspace's requests. Only a workspace behind the gate has this condition.
pub fn sees_requests(usage: &Usage) -> bool {
    usage.conditions.of_type(PROTECTED).is_some()
}

/// Whether a container of the pod ended by itself at about this time, and was restarted. The kubelet waits for up to five
/// minutes before a restart, and the server then needs time to become ready.
pub fn restarted_around(pod: &Pod, moment: Timestamp) -> bool {
    const AROUND: Duration = Duration::from_mins(10);
    let restarted = pod.status.container_statuses.iter().filter(|status| status.restart_count > 0);
    let mut ends = restarted.filter_map(|status| time(&status.last_termination()?.finished_at?));
    ends.any(|end| end.duration_since(moment).unsigned_abs() <= AROUND)
}

/// Returns when a pod was last created or changed its readiness, since idleness cannot be older than that. A restart
/// does not count, or a server that ends itself when it is unused would never be stopped.
pub fn last_change(units: &[RunningPod], now: Timestamp) -> Option<Timestamp> {
    let changed = |pod: &Pod| {
        let is_steady = !pod.status.container_statuses.iter().any(|status| is_looping(status, now));
        let ready = pod.status.conditions.of_type(READY).and_then(|ready| ready.since());
        let ready = ready.filter(|since| is_steady && !restarted_around(pod, *since));
        // The node's clock may be ahead, and a status can hold any time.
        pod.metadata.created().max(ready.map(|time| time.min(now + Duration::from_hours(24))))
    };
    units.iter().filter_map(|unit| changed(&unit.pod)).max()
}

/// Whether a pod has an extended resource or a resource claim.
pub fn has_accelerator(units: &[RunningPod]) -> bool {
    units.iter().any(|unit| !unit.pod.spec.resource_claims.is_empty() || unit.pod.extended_resources().next().is_some())
}
