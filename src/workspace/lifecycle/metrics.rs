//! Gauges for the states of workspaces and the resources that they hold. They are computed only from stored
//! objects, so every replica reports the same values.

use std::sync::atomic::AtomicU64;

use jiff::Timestamp;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::registry::Registry;

use super::decision::PolicySubject;
use super::idle::{recorded_activity, write_interval};
use super::notice::{IDLE_STOP, RUN_TIME_STOP, is_announced};
use super::running_pods::last_change;
use crate::framework::description::Description;
use crate::framework::dynamic::AnyKind;
use crate::framework::metrics::register;
use crate::framework::plan::StopCause;
use crate::framework::usage::TimeLimit;
use crate::framework::view::{Context, Unknown};
use crate::k8s::condition::Conditions;
use crate::k8s::pod::Pod;
use crate::k8s::pod_resources::{Side, total};
use crate::workspace::pods;
use crate::workspace::state::{Phase, State};

/// The resources that every pod takes. Any other that `requests` gives is an accelerator.
const COMPUTE: [&str; 2] = ["cpu", "memory"];

type Labels<const N: usize> = [(&'static str, String); N];

pub struct Gauges {
    workspaces: Family<Labels<3>, Gauge>,
    announced: Family<Labels<3>, Gauge>,
    failing: Family<Labels<2>, Gauge>,
    idle_requests: Family<Labels<2>, Gauge<f64, AtomicU64>>,
    accelerators: Family<Labels<2>, Gauge<f64, AtomicU64>>,
}

impl Gauges {
    pub fn new(registry: &mut Registry) -> Self {
        let states = "Workspaces by state: stopped, unready, active, idle, unknown, or running with no idle time";
        let requests = "What the pods of idle workspaces request, in cores, bytes or devices";
        let failing = "Workspaces that should run, and are not ready for a cause that somebody must mend";
        let accelerators = "The GPUs and other devices that the pods of workspaces hold";
        Self {
            failing: register(registry, "workspaces_failing", failing, Family::default()),
            accelerators: register(registry, "accelerators", accelerators, Family::default()),
            workspaces: register(registry, "workspaces", states, Family::default()),
            announced: register(registry, "workspaces_stopping_soon", "Stops that are announced", Family::default()),
            idle_requests: register(registry, "idle_requests", requests, Family::default()),
        }
    }

    pub fn clear(&self) {
        self.workspaces.clear();
        self.announced.clear();
        self.failing.clear();
        self.idle_requests.clear();
        self.accelerators.clear();
    }

    pub fn measure(&self, kind: &dyn AnyKind, cx: Context) -> Result<(), Unknown> {
        if kind.config().policy.is_none() {
            return Ok(());
        }
        for stored in cx.view.list(kind.info().resource, "")? {
            let parent = kind.decode(&stored);
            if let (Ok(true), Ok(Some(workspace))) =
                (kind.serves(&parent.metadata().namespace, cx), PolicySubject::of(&*parent, cx))
            {
                self.count(&workspace, cx.now);
                self.count_accelerators(&workspace, cx)?;
            }
        }
        Ok(())
    }

    fn count(&self, workspace: &PolicySubject, now: Timestamp) {
        let kind = workspace.info.resource.kind;
        let namespace = &workspace.metadata.namespace;
        let labels =
            |name, value: &str| [("kind", kind.to_owned()), ("namespace", namespace.clone()), (name, value.to_owned())];
        let state = state(workspace, now);
        self.workspaces.get_or_create(&labels("state", state)).inc();
        let is_failing = phase(workspace, now) == Phase::Failing;
        self.failing
            .get_or_create(&[("kind", kind.to_owned()), ("namespace", namespace.clone())])
            .inc_by(is_failing.into());
        for (condition, cause) in [(IDLE_STOP, StopCause::Idle), (RUN_TIME_STOP, StopCause::MaxRunTime)] {
            if workspace.usage.is_running && workspace.usage.conditions.of_type(condition).is_some_and(is_announced) {
                self.announced.get_or_create(&labels("cause", cause.name())).inc();
            }
        }
        let pods = workspace.usage.running_pods.iter().map(|running| &running.pod).filter(|pod| pod.node().is_some());
        for (resource, amount) in pods.filter(|_| state == "idle").flat_map(requests) {
            self.idle_requests
                .get_or_create(&[("namespace", namespace.clone()), ("resource", resource)])
                .inc_by(amount);
        }
    }

    /// The pod of a stopped workspace counts too, until it has ended.
    fn count_accelerators(&self, workspace: &PolicySubject, cx: Context) -> Result<(), Unknown> {
        let namespace = &workspace.metadata.namespace;
        let pods = pods::tagged_partial(workspace.info, namespace, &workspace.metadata.name, cx)?;
        let held = pods.filter(|pod| pod.node().is_some() && !pod.is_finished()).flat_map(|pod| requests(&pod));
        for (resource, amount) in held.filter(|(resource, _)| !COMPUTE.contains(&resource.as_str())) {
            self.accelerators.get_or_create(&[("namespace", namespace.clone()), ("resource", resource)]).inc_by(amount);
        }
        Ok(())
    }
}

fn phase(workspace: &PolicySubject, now: Timestamp) -> Phase {
    let conditions = workspace.usage.conditions;
    let description = Description { is_stopped: !workspace.usage.is_running, conditions, ..Description::default() };
    State::of(workspace.metadata, &description, now).phase
}

pub(super) fn state(workspace: &PolicySubject, now: Timestamp) -> &'static str {
    let phase = phase(workspace, now);
    match workspace.usage.conditions.of_type(IDLE_STOP) {
        _ if phase == Phase::Stopped => "stopped",
        Some(stop) if stop.is_true() && (is_announced(stop) || has_no_recent_activity(workspace, now)) => "idle",
        Some(stop) if stop.is_unknown() => "unknown",
        _ if phase != Phase::Ready => "unready",
        Some(stop) if stop.is_true() => "active",
        _ => "running",
    }
}

/// Whether the recorded activity is too old for a workspace that is in use. The record of a busy workspace lags by up
/// to one write interval or probe period, so twice that is allowed.
fn has_no_recent_activity(workspace: &PolicySubject, now: Timestamp) -> bool {
    let Ok(TimeLimit::For(limit)) = workspace.idle_time() else { return false };
    let since = recorded_activity(workspace, now).max(last_change(&workspace.usage.running_pods, now));
    since.is_some_and(|since| since + 2 * write_interval(limit).max(workspace.policy.probe_period) < now)
}

fn requests(pod: &Pod) -> Vec<(String, f64)> {
    let names: std::collections::BTreeSet<_> = COMPUTE.into_iter().chain(pod.extended_resources()).collect();
    let amount = |name: &str| (name.to_owned(), total(&pod.spec, Side::Requests, name).approximately());
    let claims = Some(pod.spec.resource_claims.len()).filter(|count| *count > 0);
    names.into_iter().map(amount).chain(claims.map(|count| ("resourceclaims".to_owned(), count as f64))).collect()
}
