//! CrownLabs' Instance: for each environment of a Template, a virtual machine or a container with its disk and route.

mod admit;
pub mod api;
mod changes;
mod cloud_init;
mod container;
mod endpoints;
mod environment;
mod identity;
mod instance_env;
mod kubevirt;
mod machine;
mod metrics;
mod mounts;
mod phase;
mod public;
mod quota;
mod render;
mod resolved;
mod restored;
mod settings;
mod status;
mod template;
mod tenancy;
mod usage;
mod workload;

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use kube::core::SelectorExt;
use prometheus_client::registry::Registry;
use serde_json::Value;

use self::api::{InstanceSpec, InstanceStatus};
use self::kubevirt::{DATA_VOLUME, GUEST, MACHINE};
use self::metrics::ReadyTimes;
pub use self::settings::Settings;
use self::template::{TEMPLATE, Templates};
use self::tenancy::{SHARED_VOLUME, TENANT, WORKSPACE};
use super::Shared;
use crate::framework::entrance::Entrance;
use crate::framework::finding::Finding;
use crate::framework::info::{KindInfo, StopSwitch, Webhook};
use crate::framework::kind::{Checks, Kind, Parent};
use crate::framework::outcome::{Observation, Outcome, Report};
use crate::framework::plan::Plan;
use crate::framework::shape::Shape;
use crate::framework::usage::{Policy, Usage};
use crate::framework::view::{Context, Unknown};
use crate::framework::{crd, dynamic};
use crate::k8s::meta::ObjectMeta;
use crate::k8s::object::Object;
use crate::k8s::orphan::Orphan;
use crate::k8s::rbac::PolicyRule;
use crate::k8s::read::readable;
use crate::k8s::resource::{
    CLAIM, DEPLOYMENT, HTTP_ROUTE, INGRESS, NAMESPACE, NETWORK_POLICY, Resource, SECRET, SERVICE,
};
use crate::k8s::stored::{Index, Parents, Trim};
use crate::k8s::types::Namespace;
use crate::workspace::exposure::Exposure;
use crate::workspace::gating;
use crate::workspace::lifecycle::{self, RunState};

type Instance = Parent<InstanceSpec, InstanceStatus>;
readable!(Instance, INSTANCE);

const GROUP: &str = "crownlabs.polito.it";
const TEMPLATE_REF: [&str; 2] = ["spec", "template.crownlabs.polito.it/TemplateRef"];
const TENANT_REF: [&str; 2] = ["spec", "tenant.crownlabs.polito.it/TenantRef"];
/// The field of the spec that stops an Instance.
const RUNNING: &str = "running";
const WEBHOOK: Webhook =
    Webhook { name: "validate.instance.crownlabs.polito.it", path: "/validator-v1alpha2-instance" };

static INSTANCE: Resource =
    Resource::custom(GROUP, "v1alpha2", "Instance", "instances").keeping(Trim::whole::<Instance>());

static INFO: KindInfo = KindInfo {
    crds: || {
        let placeholders = [
            crd::placeholder(&TENANT, &[]),
            crd::placeholder(&WORKSPACE, &[]),
            crd::placeholder(&SHARED_VOLUME, &["shvol"]),
        ];
        [instance_crd(), template::crd()].into_iter().chain(placeholders).collect()
    },
    codes: admit::ALL,
    mutating_webhook: Some(Webhook {
        name: "mutate.instance.berth.dev",
        path: "/mutate-crownlabs-polito-it-v1alpha2-instance",
    }),
    stop_switch: Some(StopSwitch::SpecField(RUNNING)),
    children: &[&SECRET, &SERVICE, &INGRESS, &HTTP_ROUTE, &CLAIM, &DEPLOYMENT, &DATA_VOLUME, &MACHINE, &GUEST],
    reads: &[&TEMPLATE, &TENANT, &WORKSPACE, &SHARED_VOLUME],
    workload_of: |labels| labels.get(identity::INSTANCE_LABEL).map(String::as_str),
    parent_of_orphan: |resource, orphan| named_by(resource, orphan).or_else(|| restored::instance_of(orphan)),
    event_source: "Instance",
    ..KindInfo::new("instance", &INSTANCE, &["v1alpha2"], &SHAPE, WEBHOOK)
};

static SHAPE: LazyLock<Shape> = LazyLock::new(|| crd::shape(&instance_crd()));

/// Returns the Instance of a child that has no labels to tell it, or not all of them.
fn named_by<'a>(resource: &Resource, orphan: &'a Orphan) -> Option<&'a str> {
    gating::parent_of(INFO.name, orphan).or_else(|| public::instance_of(resource, orphan))
}

fn instance_crd() -> Value {
    let columns = [
        ("Phase", ".status.phase", false),
        crd::REASON,
        crd::URL,
        ("Pretty Name", ".spec.prettyName", true),
        ("Running", ".spec.running", true),
        ("Exposition Accepted", ".status.environments[0].expositionAccepted", true),
        ("IP Address", ".status.environments[0].ip", true),
        ("Ready In", ".status.environments[0].initialReadyTime", true),
        crd::STOPS,
        crd::MESSAGE,
    ];
    crd::of::<api::Instance>(INFO.versions, &columns)
}

/// The Instance kind, with its settings.
pub struct Instances {
    settings: Settings,
    templates: Arc<Templates>,
    exposure: Exposure,
    policy: Policy,
    /// The web bastion's public key.
    master_key: Option<String>,
    pod_annotations: BTreeMap<&'static str, &'static str>,
    ready_times: ReadyTimes,
}

impl Instances {
    pub fn new(settings: Settings, shared: &Shared) -> anyhow::Result<Self> {
        settings.check()?;
        let exposure = shared.gating(&INFO, settings.exposure(shared))?;
        let shares_the_gateway =
            exposure.backend == shared.backend() && settings.gateway.as_ref() == Some(&shared.gateway);
        anyhow::ensure!(
            exposure.gate().is_none() || shares_the_gateway,
            "instance in --gate-kinds needs --routing=gateway-api, --instance-gateway-api, and an --instance-gateway that is the same as --gateway"
        );
        Ok(Self {
            templates: Arc::new(Templates(settings.clone())),
            exposure,
            policy: shared.policy(&INFO),
            master_key: settings.read_master_key(),
            pod_annotations: shared.autoscaler_annotations(),
            ready_times: ReadyTimes::default(),
            settings,
        })
    }
}

impl Kind for Instances {
    type Spec = InstanceSpec;
    type Status = InstanceStatus;

    const INFO: &'static KindInfo = &INFO;

    fn serves(&self, namespace: &str, cx: Context) -> Result<bool, Unknown> {
        match &self.settings.namespace_selector {
            Some(selector) if !selector.selects_all() => {
                // An Instance's namespace exists, so one that is not found has yet to reach the cache.
                let namespace: Namespace = cx.reference("", namespace)?.ok_or(Unknown(&NAMESPACE))?;
                Ok(selector.matches(&namespace.metadata.labels))
            }
            _ => Ok(true),
        }
    }

    fn mutate(&self, instance: &mut Object, old: Option<&Object>, cx: Context) -> Vec<Finding> {
        identity::fill(self, instance, old, cx);
        Vec::new()
    }

    fn validate(&self, instance: &Instance) -> Vec<Finding> {
        [admit::validate(instance), lifecycle::admit::validate(&instance.metadata)].concat()
    }

    fn validate_change(&self, instance: &Instance, old: Option<&Instance>, cx: Context) -> Checks {
        changes::validate(self, instance, old, cx)
    }

    fn plan(&self, instance: &Instance, cx: Context) -> Result<Plan, Unknown> {
        Ok(render::plan(self, instance, cx))
    }

    fn recognises(
        &self,
        instance: &Instance,
        resource: &Resource,
        orphan: &Orphan,
        cx: Context,
    ) -> Result<bool, Unknown> {
        if public::instance_of(resource, orphan) == Some(instance.name()) {
            return Ok(self.settings.public.pool().is_some());
        }
        Ok(gating::parent_of(INFO.name, orphan) == Some(instance.name())
            || restored::recognises(instance, resource, orphan, cx)?)
    }

    fn status(&self, instance: &Instance, outcome: &Outcome, cx: Context) -> Result<Report<InstanceStatus>, Unknown> {
        let mut report = status::report(self, instance, outcome, cx)?;
        report.status.next_stop_time = outcome.schedule.next_stop_time();
        Ok(report)
    }

    fn extra_children(&self) -> Vec<&'static Resource> {
        let public = self.settings.public.pool().map(|_| [&public::PUBLIC_SERVICE, &NETWORK_POLICY]);
        public.into_iter().flatten().chain(self.exposure.children_for_the_gate()).collect()
    }

    fn has_open_routes(&self) -> bool {
        self.exposure.would_be_open(self.settings.gateway.as_deref().unwrap_or_default(), &self.settings.host)
    }

    fn policy(&self) -> Option<&Policy> {
        Some(&self.policy)
    }

    fn standing<'a>(&self, instance: &'a Instance) -> Usage<'a> {
        Usage {
            is_running: instance.run_state().is_running(),
            is_serving: status::is_serving(&instance.status),
            conditions: &instance.status.conditions,
            ..Usage::default()
        }
    }

    fn usage<'a>(&self, instance: &'a Instance, cx: Context) -> Result<Usage<'a>, Unknown> {
        usage::complete(self.standing(instance), self, instance, cx)
    }

    fn url(&self, instance: &Instance) -> Option<String> {
        Some(instance.status.url.clone()).filter(|url| !url.is_empty())
    }

    fn root(&self, instance: &Instance) -> Option<String> {
        Some(format!("/instance/{}/", instance.published_path_id()))
    }

    fn entrance(&self, instance: &Instance) -> Entrance {
        endpoints::entrance(&instance.status)
    }

    fn referenced_kinds(&self) -> Vec<Arc<dyn dynamic::AnyKind>> {
        vec![self.templates.clone()]
    }

    /// CDI asks this of whoever clones a claim from another namespace.
    fn extra_permissions(&self) -> Vec<PolicyRule> {
        vec![PolicyRule::on_subresource(&DATA_VOLUME, "source", &["create"])]
    }

    fn register_metrics(&self, registry: &mut Registry) {
        self.ready_times.register(registry);
    }

    fn observe(&self, _: &ObjectMeta, observation: Observation) {
        if let Observation::Reached(milestone) = observation {
            self.ready_times.observe(milestone);
        }
    }

    fn measure(&self, cx: Context) -> Result<(), Unknown> {
        self.ready_times.forget_the_gone(cx)
    }
}

impl Instance {
    fn run_state(&self) -> RunState<'_> {
        RunState::by_spec_field(RUNNING, self.spec.running, &self.metadata)
    }

    /// Returns the namespace and the name of its Template.
    fn template_key(&self) -> (&str, &str) {
        let template = &self.spec.template;
        (if template.namespace.is_empty() { self.namespace() } else { &template.namespace }, &template.name)
    }

    /// Returns the uid in the URL of its status, or else its own.
    fn published_path_id(&self) -> &str {
        restored::path_id_in(&self.status.url).unwrap_or(&self.metadata.uid)
    }

    fn template_tag(&self) -> String {
        let (namespace, name) = self.template_key();
        template::tag(namespace, name)
    }
}

impl Index for Instance {
    /// Tags an Instance so that it can be found by its Template, by the uid in its paths and by its name, and so that
    /// the quota can count it.
    fn index(&mut self, _: &Parents) -> Option<Vec<String>> {
        let path_id = self.published_path_id();
        Some([vec![self.template_tag(), restored::tag(path_id), quota::tag(self)], changes::name_tags(self)].concat())
    }
}

#[cfg(test)]
mod tests;
