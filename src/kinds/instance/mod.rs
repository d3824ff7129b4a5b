//! CrownLabs' Instance: for each environment of a Template, a virtual machine or a container with its disk and route.

mod admit;
pub mod api;
mod cloud_init;
mod container;
mod environment;
mod exposure;
mod identity;
mod machine;
mod mounts;
mod phase;
mod quota;
mod render;
mod resolved;
mod settings;
mod site;
mod status;
mod template;

use std::sync::LazyLock;

use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::histogram::Histogram;
use prometheus_client::registry::Registry;
use serde_json::{Value, json};

use self::api::{Instance, InstanceSpec, Template};
use self::settings::Settings;
use super::{About, Configure, Hooks, Kind, Rules, Site, definition};
use crate::install::rbac;
use crate::model::child::Plan;
use crate::model::finding::Finding;
use crate::model::json::Json;
use crate::model::mask::Mask::{Keep, Only};
use crate::model::object::Object;
use crate::model::outcome::{Happening, Outcome, Report};
use crate::model::resource::{CLAIM, DEPLOYMENT, HTTP_ROUTE, IDENTITY, INGRESS, NAMESPACE, Resource, SECRET, SERVICE};
use crate::model::selector;
use crate::model::shape::Shape;
use crate::model::view::Context;

const GROUP: &str = "crownlabs.polito.it";

/// Tagged with its Template's `namespace/name`.
static INSTANCE: Resource = Resource::custom(GROUP, "v1alpha2", "Instance", "instances").tagged(|instance| {
    let spec = instance.spec::<InstanceSpec>();
    let (namespace, name) = identity::template_key(instance, &spec);
    vec![format!("{namespace}/{name}")]
});
static TEMPLATE: Resource = Resource::custom(GROUP, "v1alpha2", "Template", "templates");
/// Tagged with each Workspace that it manages.
static TENANT: Resource = Resource::custom(GROUP, "v1alpha2", "Tenant", "tenants")
    .cluster_scoped()
    .masked(Only(&[("metadata", IDENTITY), ("spec", Only(&[("publicKeys", Keep), ("personalWorkspace", Keep)]))]))
    .tagged(|tenant| identity::managed_workspaces(tenant).map(str::to_owned).collect());
static WORKSPACE: Resource = Resource::custom(GROUP, "v1alpha1", "Workspace", "workspaces")
    .cluster_scoped()
    .masked(Only(&[("metadata", IDENTITY), ("spec", Only(&[("quota", Keep)]))]));
static SHARED_VOLUME: Resource =
    Resource::custom(GROUP, "v1alpha2", "SharedVolume", "sharedvolumes").masked(Only(&[("metadata", IDENTITY)]));

static MACHINE: Resource = Resource::custom("kubevirt.io", "v1", "VirtualMachine", "virtualmachines").child();
/// Kept whoever owns it, since that of a persistent environment belongs to its VirtualMachine.
static RUNNING_MACHINE: Resource =
    Resource::custom("kubevirt.io", "v1", "VirtualMachineInstance", "virtualmachineinstances").masked(Only(&[
        ("metadata", IDENTITY),
        ("spec", Only(&[("volumes", Only(&[("name", Keep), ("cloudInitNoCloud", Only(&[("secretRef", Keep)]))]))])),
        ("status", Only(&[("phase", Keep), ("conditions", Keep), ("interfaces", Only(&[("mac", Keep)]))])),
    ]));
static DATA_VOLUME: Resource =
    Resource::custom("cdi.kubevirt.io", "v1beta1", "DataVolume", "datavolumes").masked(Only(&[("metadata", IDENTITY)]));

static ABOUT: About = About {
    name: "instance",
    resource: &INSTANCE,
    hooks: &HOOKS,
    children: &[
        &SECRET,
        &SERVICE,
        &INGRESS,
        &HTTP_ROUTE,
        &CLAIM,
        &DEPLOYMENT,
        &DATA_VOLUME,
        &MACHINE,
        &RUNNING_MACHINE,
    ],
    prunes: &[&SERVICE, &INGRESS, &HTTP_ROUTE],
    reads: &[&TEMPLATE, &TENANT, &WORKSPACE, &SHARED_VOLUME, &NAMESPACE],
    workload_of: |labels| labels[identity::INSTANCE_LABEL].as_str(),
    event_source: "Instance",
    upstream_lease: None,
    is_for_kubeflow_users: false,
    denies_taken_names: true,
    codes: admit::ALL,
    crds: || {
        [instance_crd(), template_crd()]
            .into_iter()
            .chain([(&TENANT, None), (&WORKSPACE, None), (&SHARED_VOLUME, Some("shvol"))].map(placeholder))
            .collect()
    },
};

static HOOKS: Hooks = Hooks {
    mutate: Some(("mutate.instance.berth.dev", "/mutate-crownlabs-polito-it-v1alpha2-instance")),
    switch: Some("running"),
    ..Hooks::validating(
        &INSTANCE,
        &["v1alpha2"],
        &SHAPE,
        ("validate.instance.crownlabs.polito.it", "/validator-v1alpha2-instance"),
    )
};

static SHAPE: LazyLock<Shape> = LazyLock::new(|| definition::shape(&instance_crd()));

fn instance_crd() -> Value {
    let columns = [
        ("Pretty Name", ".spec.prettyName", false),
        ("Running", ".spec.running", false),
        ("Phase", ".status.phase", false),
        ("Exposition Accepted", ".status.environments[0].expositionAccepted", true),
        ("URL", ".status.url", true),
        ("IP Address", ".status.environments[0].ip", true),
        ("Ready In", ".status.environments[0].initialReadyTime", false),
        definition::MESSAGE,
    ];
    definition::crd::<Instance>(HOOKS.versions, &columns)
}

fn template_crd() -> Value {
    let columns = [
        ("Pretty Name", ".spec.prettyName", false),
        ("Image", ".spec.environmentList[0].image", true),
        ("Type", ".spec.environmentList[0].environmentType", true),
        ("GUI", ".spec.environmentList[0].guiEnabled", true),
        ("Persistent", ".spec.environmentList[0].persistent", true),
    ];
    definition::crd::<Template>(HOOKS.versions, &columns)
}

/// A CRD that keeps every field, for a kind that belongs to another CrownLabs component.
fn placeholder((resource, short_name): (&Resource, Option<&str>)) -> Value {
    json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": resource.qualified_name(), "annotations": {definition::PLACEHOLDER: "true"}},
        "spec": {
            "group": resource.group,
            "scope": if resource.namespaced { "Namespaced" } else { "Cluster" },
            "names": {"kind": resource.kind, "plural": resource.plural, "shortNames": short_name.as_slice()},
            "versions": [{
                "name": resource.version,
                "served": true,
                "storage": true,
                "subresources": {"status": {}},
                "schema": {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}},
            }],
        },
    })
}

type Labels = Vec<(String, String)>;

pub struct Controller {
    settings: Settings,
    templates: template::TemplateRules,
    /// The operator's filters for HTTPRoutes.
    filters: Vec<Value>,
    /// The web bastion's public key.
    master_key: Option<String>,
    ready_times: Family<Labels, Histogram, fn() -> Histogram>,
}

impl Configure for Controller {
    type Settings = Settings;
    const ABOUT: &'static About = &ABOUT;

    fn new(settings: Settings, site: &Site) -> anyhow::Result<Self> {
        settings.check()?;
        let buckets = || Histogram::new((5..60).step_by(5).chain((60..=600).step_by(30)).map(f64::from));
        Ok(Self {
            templates: template::TemplateRules(settings.clone()),
            filters: site.routing.filters(),
            master_key: settings.read_master_key(),
            ready_times: Family::new_with_constructor(buckets),
            settings,
        })
    }
}

impl Rules for Controller {
    fn serves(&self, instance: &Object, cx: Context) -> Option<bool> {
        match &self.settings.namespace_selector {
            Some(selector) if !selector.selects_all() => cx
                .view
                .reference(&NAMESPACE, "", instance.namespace())
                .found()
                .map(|namespace| selector::selects(selector, &namespace)),
            _ => Some(true),
        }
    }

    fn mutate(&self, instance: &mut Object, old: Option<&Object>, cx: Context) -> Vec<Finding> {
        identity::fill(self, instance, old, cx);
        Vec::new()
    }

    fn validate(&self, instance: &Object) -> Vec<Finding> {
        admit::validate(instance)
    }

    fn admit(&self, instance: &Object, old: Option<&Object>, cx: Context) -> Vec<Finding> {
        admit::admit(self, instance, old, cx)
    }
}

impl Kind for Controller {
    fn plan(&self, instance: &Object, cx: Context) -> Plan {
        render::plan(self, instance, cx)
    }

    fn report(&self, instance: &Object, outcome: &Outcome, cx: Context) -> Report {
        status::report(self, instance, outcome, cx)
    }

    fn url(&self, instance: &Object) -> Option<String> {
        instance["status"]["url"].as_str().map(str::to_owned)
    }

    fn auxiliary_rules(&self) -> Option<&dyn Rules> {
        Some(&self.templates)
    }

    fn extra_permissions(&self) -> Vec<Value> {
        // For labels and the pretty name; and what CDI asks of whoever clones a claim from another namespace.
        vec![rbac::allow(&INSTANCE, &["patch"]), rbac::rule(DATA_VOLUME.group, &["datavolumes/source"], &["create"])]
    }

    fn register_metrics(&self, registry: &mut Registry) {
        registry.register(
            "instance_initial_ready_time_second",
            "An Instance's age when an environment was first ready",
            self.ready_times.clone(),
        );
    }

    fn observe(&self, _: &Object, happening: Happening) {
        if let Happening::Reached(milestone) = happening {
            let labels =
                milestone["labels"].entries().map(|(name, value)| (name.clone(), value.text().to_owned())).collect();
            self.ready_times.get_or_create(&labels).observe(milestone["seconds"].number() as f64);
        }
    }
}

#[cfg(test)]
mod tests;
