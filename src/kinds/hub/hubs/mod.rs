//! The kind Hub: its rules, its NetworkPolicy, and the pods that keep starts quick.

mod admit;
mod network;
mod trials;
mod warmth;

use std::sync::LazyLock;

use super::api::{self, HubSpec, HubStatus};
use super::{HUB, HUB_LABEL, Hub, Settings, VERSIONS};
use crate::framework::config::Config;
use crate::framework::crd;
use crate::framework::description::Description;
use crate::framework::finding::Finding;
use crate::framework::info::{KindInfo, Roles, Webhook};
use crate::framework::kind::{Checks, Kind};
use crate::framework::outcome::{Outcome, Report};
use crate::framework::plan::Plan;
use crate::framework::shape::Shape;
use crate::framework::view::{Context, Unknown};
use crate::k8s::condition::{Condition, Conditions};
use crate::k8s::meta::Identity;
use crate::k8s::read::{read_types, readable};
use crate::k8s::resource::{DAEMON_SET, DEPLOYMENT, NETWORK_POLICY, Resource, Watch};
use crate::kinds::Shared;
use crate::workspace::gated::Gated;

pub use self::network::policy_name;

const WEBHOOK: Webhook = Webhook { name: "hub.berth.dev", path: "/validate-berth-dev-v1alpha1-hub" };

static INFO: KindInfo = KindInfo {
    crds: || vec![crd::of::<api::Hub>(VERSIONS, &[crd::READY, crd::REASON, crd::URL, crd::MESSAGE])],
    codes: admit::ALL,
    keeps_unknown_fields: true,
    children: &[&NETWORK_POLICY, &DAEMON_SET, &DEPLOYMENT],
    reads: &[&METRICS_API],
    parent_of_orphan: |_, orphan| orphan.metadata.label(HUB_LABEL),
    user_roles: Roles::AdminOnly,
    needs_gate: true,
    ..KindInfo::new("hub", &HUB, VERSIONS, &SHAPE, WEBHOOK)
};

static SHAPE: LazyLock<Shape> = LazyLock::new(|| {
    let of_container = |field| Shape::pod_template(&["spec", "containers", "[]", field]);
    crd::shape(&(INFO.crds)()[0])
        .with(&["spec", "podSpec"], Shape::pod_template(&["spec"]))
        .with(&["spec", "images", "[]", "env"], of_container("env"))
        .with(&["spec", "sizes", "[]", "resources"], of_container("resources"))
        .with(&["spec", "sizes", "[]", "tolerations"], Shape::pod_template(&["spec", "tolerations"]))
        .with(&["spec", "egress"], network::egress_shape())
});

/// Tells whether the cluster has CPU readings.
static METRICS_API: Resource = Resource::built_in("apiregistration.k8s.io", "v1", "APIService", "apiservices")
    .cluster_scoped()
    .watching(Watch::Matching("metadata.name=v1beta1.metrics.k8s.io"));

read_types! {
    pub struct ApiService {
        pub metadata: Identity,
        pub status: ApiServiceStatus,
    }

    pub struct ApiServiceStatus {
        pub conditions: Vec<Condition>,
    }
}

readable!(ApiService, METRICS_API);

/// The Hub kind, with its settings.
pub struct Hubs {
    shared: Shared,
    /// It is `None` in a command that does not know the gate's settings.
    gate: Option<Gated>,
    config: Config,
}

impl Hubs {
    pub fn new(_: Settings, shared: &Shared) -> anyhow::Result<Self> {
        Ok(Self { shared: shared.clone(), gate: shared.gated(&INFO), config: Config::default() })
    }

    /// Returns a false condition if no idle server can be stopped, since an idle stop needs a CPU reading.
    fn idle_stops(&self, hub: &Hub, cx: Context) -> Result<Option<Condition>, Unknown> {
        let is_never = hub.spec.idle_time == "never" && hub.spec.sizes.iter().all(|size| size.idle_time.is_empty());
        if is_never || !self.shared.lifecycle.signals.reads_cpu() {
            return Ok(None);
        }
        let service = cx.get::<ApiService>("", "v1beta1.metrics.k8s.io")?;
        if service.is_some_and(|service| service.status.conditions.if_true("Available").is_some()) {
            return Ok(None);
        }
        let message = "no idle server is stopped, because the cluster has no CPU readings, and a job that prints \
                       nothing would look idle. Install metrics-server, or set --busy-cpu=off";
        Ok(Some(Condition::new("StopsIdleServers", false, "NoMetrics", message)))
    }
}

impl Kind for Hubs {
    type Spec = HubSpec;
    type Status = HubStatus;

    const INFO: &'static KindInfo = &INFO;

    fn config(&self) -> &Config {
        &self.config
    }

    fn validate(&self, hub: &Hub) -> Vec<Finding> {
        admit::validate(hub)
    }

    fn validate_change(&self, hub: &Hub, old: Option<&Hub>, cx: Context) -> Checks {
        let mut checks = Checks::default();
        checks.add(admit::homes_stay(hub, old));
        checks.attempt(admit::claims_can_be_shared(hub, cx));
        checks
    }

    fn describe<'a>(&self, hub: &'a Hub) -> Description<'a> {
        Description {
            conditions: &hub.status.conditions,
            observed_generation: hub.status.observed_generation,
            url: Some(hub.link()),
            ..Description::default()
        }
    }

    fn plan(&self, hub: &Hub, cx: Context) -> Result<Plan, Unknown> {
        let mut plan = Plan::default();
        plan.trials = trials::of(hub);
        if self.shared.isolation.has_network_policies() {
            plan.children.push(network::policy(hub, self.shared.namespace()));
        }
        plan.attempt(|plan| warmth::plan(hub, cx, plan));
        Ok(plan)
    }

    fn status(&self, hub: &Hub, outcome: &Outcome, cx: Context) -> Result<Report<HubStatus>, Unknown> {
        let mut report = Report::new(HubStatus::default(), outcome.blocker_of(network::PART).as_ref());
        if let Some(gate) = &self.gate {
            report.status.url = format!("{}{}", gate.domain.home(), hub.link());
            report.conditions.extend(gate.conditions(&hub.status.conditions, cx)?);
        }
        report.conditions.extend(self.idle_stops(hub, cx)?);
        Ok(report)
    }
}

impl Hub {
    /// Returns the path, on the login host, that leads each member to their own server.
    pub fn link(&self) -> String {
        format!("/hub/{}/{}/", self.namespace(), self.name())
    }

    pub fn title(&self) -> &str {
        if self.spec.title.is_empty() { self.name() } else { &self.spec.title }
    }
}
