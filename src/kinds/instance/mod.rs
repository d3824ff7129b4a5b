//! CrownLabs' Instance: for each environment of a Template, a virtual machine or a container with its disk and route.
//!
//! Two generations of CrownLabs are supported. "2023" in these modules means the older one, in which an Instance had a
//! single environment and its children were named after the Instance alone.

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

use serde_json::Value;

use self::api::{InstanceSpec, InstanceStatus};
use self::kubevirt::{DATA_VOLUME, MACHINE, VMI};
use self::metrics::ReadyTimes;
pub use self::settings::Settings;
use self::template::{TEMPLATE, Templates};
use self::tenancy::{SHARED_VOLUME, TENANT, WORKSPACE};
use super::Shared;
use crate::framework::config::Config;
use crate::framework::crd;
use crate::framework::description::{Description, Presentation};
use crate::framework::finding::Finding;
use crate::framework::info::{KindInfo, StopSwitch, Webhook};
use crate::framework::kind::{Checks, Kind, Parent};
use crate::framework::outcome::{Outcome, Report};
use crate::framework::plan::Plan;
use crate::framework::shape::Shape;
use crate::framework::usage::Usage;
use crate::framework::view::{Context, Unknown};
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
use crate::workspace::gated;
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
    children: &[&SECRET, &SERVICE, &INGRESS, &HTTP_ROUTE, &CLAIM, &DEPLOYMENT, &DATA_VOLUME, &MACHINE, &VMI],
    reads: &[&TEMPLATE, &TENANT, &WORKSPACE, &SHARED_VOLUME],
    workload_of: |labels| labels.get(identity::INSTANCE_LABEL).map(String::as_str),
    parent_of_orphan: |resource, orphan| {
        instance_of_unlabelled(resource, orphan).or_else(|| restored::instance_of(orphan))
    },
    pod_selector: identity::INSTANCE_LABEL,
    part_of: endpoints::part_of,
    event_source: "Instance",
    ..KindInfo::new("instance", &INSTANCE, &["v1alpha2"], &SHAPE, WEBHOOK)
};

static SHAPE: LazyLock<Shape> = LazyLock::new(|| crd::shape(&instance_crd()));

/// Returns the name of the Instance that an orphan belongs to, for the children that lack some or all of the Instance's
/// labels: those for the gate and those for public exposure.
fn instance_of_unlabelled<'a>(resource: &Resource, orphan: &'a Orphan) -> Option<&'a str> {
    gated::parent_of(INFO.name, orphan).or_else(|| public::instance_of(resource, orphan))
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
    exposure: Arc<Exposure>,
    config: Config,
    /// The web bastion's public key.
    master_key: Option<String>,
    pod_annotations: BTreeMap<&'static str, &'static str>,
}

impl Instances {
    pub fn new(settings: Settings, shared: &Shared) -> anyhow::Result<Self> {
        settings.check()?;
        let exposure = Arc::new(settings.exposure(shared));
        let templates = Arc::new(Templates(settings.clone()));
        let mut config = Config {
            // CDI requires this permission of whoever clones a claim from another namespace.
            extra_permissions: vec![PolicyRule::on_subresource(&DATA_VOLUME, "source", &["create"])],
            referenced_kinds: vec![templates.clone()],
            metrics: Some(Box::new(ReadyTimes::default())),
            ..shared.config(&INFO, &exposure)
        };
        if settings.public.pool().is_some() {
            config.extra_children.extend([&public::PUBLIC_SERVICE, &NETWORK_POLICY]);
        }
        Ok(Self {
            templates,
            exposure,
            config,
            master_key: settings.read_master_key(),
            pod_annotations: shared.autoscaler_annotations(),
            settings,
        })
    }
}

impl Kind for Instances {
    type Spec = InstanceSpec;
    type Status = InstanceStatus;

    const INFO: &'static KindInfo = &INFO;

    fn config(&self) -> &Config {
        &self.config
    }

    fn serves(&self, namespace: &str, cx: Context) -> Result<bool, Unknown> {
        match &self.settings.namespace_selector {
            Some(selector) if !selector.selects_all() => {
                // An Instance's namespace always exists. If it is not found, the cache has not caught up yet.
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

    /// The description has no route. The routes depend on the Template, so `render` plans them.
    fn describe<'a>(&self, instance: &'a Instance) -> Description<'a> {
        Description {
            is_stopped: !instance.run_state().is_running(),
            conditions: &instance.status.conditions,
            observed_generation: instance.status.observed_generation,
            pods: [(identity::INSTANCE_LABEL.to_owned(), instance.name().to_owned())].into(),
            url: Some(instance.status.url.clone()).filter(|url| !url.is_empty()),
            endpoints: endpoints::of_status(instance),
            own_host: None,
            route: None,
            main_server: endpoints::main_server(&instance.status),
            presentation: Presentation {
                program: "Lab environment",
                title: &instance.spec.pretty_name,
                ..Presentation::default()
            },
        }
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
        Ok(gated::parent_of(INFO.name, orphan) == Some(instance.name())
            || restored::recognises(instance, resource, orphan, cx)?)
    }

    fn status(&self, instance: &Instance, outcome: &Outcome, cx: Context) -> Result<Report<InstanceStatus>, Unknown> {
        status::report(self, instance, outcome, cx)
    }

    fn usage(&self, instance: &Instance, cx: Context) -> Result<Usage<'static>, Unknown> {
        usage::of(self, instance, cx)
    }
}

impl Instance {
    fn run_state(&self) -> RunState<'_> {
        RunState::with_spec_field(&INFO, &self.metadata, self.spec.running)
    }

    /// Returns the namespace and the name of the Instance's Template.
    fn template_key(&self) -> (&str, &str) {
        let template = &self.spec.template;
        (if template.namespace.is_empty() { self.namespace() } else { &template.namespace }, &template.name)
    }

    /// Returns the uid in `status.url`, or the Instance's own uid if that URL has none.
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
