//! The facts about a kind that follow from berth's settings. `KindInfo` has those that never change.

use std::sync::Arc;

use prometheus_client::registry::Registry;
use serde_json::Value;

use super::description::Description;
use super::dynamic::AnyKind;
use super::info::KindInfo;
use super::outcome::{Observation, Outcome, Report};
use super::plan::Plan;
use super::usage::Policy;
use super::view::{Context, Unknown};
use crate::k8s::meta::ObjectMeta;
use crate::k8s::rbac::PolicyRule;
use crate::k8s::resource::Resource;

#[derive(Default)]
pub struct Config {
    /// The lifecycle settings, if the kind is a workspace.
    pub policy: Option<Policy>,
    pub publisher: Option<Arc<dyn Publisher>>,
    /// Whether the settings would publish the kind's objects without a login. If so, `berth run` refuses to start.
    pub has_open_routes: bool,
    /// The child resources that depend on the settings, in addition to `KindInfo::children`.
    pub extra_children: Vec<&'static Resource>,
    /// The permissions that the kind needs beyond those derived from its `KindInfo`.
    pub extra_permissions: Vec<PolicyRule>,
    /// The kinds that this kind refers to and that nobody else validates, such as an Instance's Template. The webhook
    /// checks their objects, but no reconciler runs for them.
    pub referenced_kinds: Vec<Arc<dyn AnyKind>>,
    pub metrics: Option<Box<dyn KindMetrics>>,
}

/// Makes an object reachable as its description specifies. The methods run after `Kind::plan` and `Kind::status`, and
/// add to their results.
pub trait Publisher: Send + Sync {
    fn plan(&self, kind: &KindInfo, parent: &ObjectMeta, description: &Description, cx: Context, plan: &mut Plan);

    fn report(
        &self,
        parent: &ObjectMeta,
        description: &Description,
        outcome: &Outcome,
        cx: Context,
        report: &mut Report<Value>,
    ) -> Result<(), Unknown>;
}

/// The metrics that only one kind has.
pub trait KindMetrics: Send + Sync {
    fn register(&self, registry: &mut Registry);

    fn observe(&self, parent: &ObjectMeta, observation: Observation);

    /// Sets the gauges that are computed at scrape time.
    fn measure(&self, cx: Context) -> Result<(), Unknown>;
}

impl Config {
    pub fn observe(&self, parent: &ObjectMeta, observation: Observation) {
        if let Some(metrics) = &self.metrics {
            metrics.observe(parent, observation);
        }
    }
}
