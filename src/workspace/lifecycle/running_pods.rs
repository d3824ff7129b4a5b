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

/// Describes the live pods among `pods`.
///
/// `spec` is the pod spec before any sidecar was injected, and so tells which containers are the user's. A pod with
/// none of those containers comes from an earlier spec or another controller, and all of its containers count as the
/// user's.
pub fn running_pods(pods: impl IntoIterator<Item = Pod>, spec: &PodSpec, server: Option<Server>) -> Vec<RunningPod> {
    let describe = |pod: Pod| {
        let all = pod.spec.containers.iter().map(|container| container.name.clone());
        let own: Vec<_> = all.clone().filter(|name| spec.container(name).is_some()).collect();
        let containers = if own.is_empty() { all.collect() } else { own };
        let server = server
            .clone()
            .map(|server| Server { is_polled: spec.container(&server.container).is_some_and(is_polled), ..server });
        RunningPod { pod, containers, server, is_remote_desktop: false }
    };
    pods.into_iter().filter(Pod::is_live).map(describe).collect()
}

fn is_polled(container: Container) -> bool {
    container.probed_paths().any(|path| path.trim_matches('/') != "healthz")
}

/// Describes the server behind one of the parent's Services. Returns `None` if the parent does not own the Service or
/// its type is ExternalName, since such a Service could lead anywhere.
pub fn server(
    parent: &ObjectMeta,
    (service, port): (&str, u16),
    MainServer { container, path, .. }: MainServer,
    cx: Context,
) -> Result<Option<Server>, Unknown> {
    let own = cx.owned::<Service>(parent, service)?.filter(|live| !live.is_external_name());
    Ok(own.map(|_| Server { service: service.to_owned(), port, container, path, ..Server::default() }))
}

/// Whether anything runs in the pod that its user could lose.
pub fn is_working(running: &RunningPod, now: Timestamp) -> bool {
    let is_own =
        |status: &&ContainerStatus| running.containers.contains(&status.name) || running.pod.runs_once(&status.name);
    let own = || running.pod.containers().map(|(status, _)| status).filter(is_own);
    own().any(|status| status.state.running().is_some() && !is_in_crash_loop(status, now))
        || (running.pod.is_ready() && !own().any(|status| is_in_crash_loop(status, now)))
}

/// Whether a container is in a crash loop. Such a container runs briefly after each restart, which does not count as
/// work and must not reset the idle timer.
fn is_in_crash_loop(status: &ContainerStatus, now: Timestamp) -> bool {
    const MIN_RESTARTS: i64 = 5;
    let has_crashed = status.is_crash_looping() || status.state.terminated().is_some_and(|end| end.exit_code != 0);
    let is_young = status.running_since().is_some_and(|since| now - Duration::from_mins(2) < since);
    status.restart_count >= MIN_RESTARTS && (has_crashed || is_young)
}

/// The explanation for a missing reading while the server's pod is not ready.
pub const NOT_READY: &str = "the server is not ready yet, so berth cannot ask it about activity";

/// Returns the reason why berth cannot observe whether the workspace is idle, or `None` if it can.
pub fn why_unobservable(usage: &Usage, now: Timestamp) -> Option<&'static str> {
    usage.running_pods.iter().filter(|running| is_working(running, now)).find_map(|running| match &running.server {
        None if !sees_requests(usage) => Some("it has no server that reports when it was last used"),
        _ if !running.pod.is_ready() => Some(NOT_READY),
        _ => None,
    })
}

/// Whether the gate sees the workspace's requests. Only a workspace behind the gate has the `Protected` condition.
pub fn sees_requests(usage: &Usage) -> bool {
    usage.conditions.of_type(PROTECTED).is_some()
}

/// Whether a container of the pod exited within ten minutes of `moment`, and was restarted. The window is that wide
/// because the kubelet waits up to five minutes before a restart, and the server then needs time to become ready.
pub fn restarted_around(pod: &Pod, moment: Timestamp) -> bool {
    const WINDOW: Duration = Duration::from_mins(10);
    let restarted = pod.status.container_statuses.iter().filter(|status| status.restart_count > 0);
    let mut ends = restarted.filter_map(|status| time(&status.last_termination()?.finished_at?));
    ends.any(|end| end.duration_since(moment).unsigned_abs() <= WINDOW)
}

/// Returns the latest time at which a pod was created or changed its readiness. The idle time is never counted from
/// before then.
///
/// A change of readiness that comes from a restart is ignored. Otherwise a server that exits when it is unused would
/// reset the timer each time, and never be stopped.
pub fn last_change(pods: &[RunningPod], now: Timestamp) -> Option<Timestamp> {
    let changed = |pod: &Pod| {
        let is_steady = !pod.status.container_statuses.iter().any(|status| is_in_crash_loop(status, now));
        let ready = pod.status.conditions.of_type(READY).and_then(|ready| ready.since());
        let ready = ready.filter(|since| is_steady && !restarted_around(pod, *since));
        // Cap the time, since the node's clock may be ahead and a status can hold any value.
        pod.metadata.created().max(ready.map(|time| time.min(now + Duration::from_hours(24))))
    };
    pods.iter().filter_map(|running| changed(&running.pod)).max()
}

/// Whether a pod has an extended resource or a resource claim.
pub fn has_accelerator(pods: &[RunningPod]) -> bool {
    pods.iter().any(|running| {
        !running.pod.spec.resource_claims.is_empty() || running.pod.extended_resources().next().is_some()
    })
}
