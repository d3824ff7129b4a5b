//! An Instance's labels, pretty name and references.

use serde_json::{Value, json};

use super::Controller;
use super::api::{InstanceSpec, TemplateSpec};
use super::resolved::Blueprint;
use crate::model::child::Amendment;
use crate::model::json::{Json, fingerprint, merge_patch};
use crate::model::names::is_label_value;
use crate::model::object::{Object, stamp};
use crate::model::view::Context;

pub const INSTANCE_LABEL: &str = "crownlabs.polito.it/instance";
pub const ENVIRONMENT_LABEL: &str = "crownlabs.polito.it/environment";
pub const WORKSPACE_LABEL: &str = "crownlabs.polito.it/workspace";
pub const MANAGED_BY: &str = "crownlabs.polito.it/managed-by";
const TEMPLATE_LABEL: &str = "crownlabs.polito.it/template";
/// Another controller turns this to `false`, so it is set only once.
const WATCH_LABEL: &str = "crownlabs.polito.it/watch-for-instance-termination";
const POWERED_OFF: &str = "crownlabs.polito.it/last-powered-off-timestamp";

const ADJECTIVES: [&str; 24] = [
    "Agile", "Bold", "Brave", "Bright", "Calm", "Clever", "Curious", "Eager", "Gentle", "Happy", "Keen", "Kind",
    "Lively", "Loyal", "Merry", "Nimble", "Patient", "Proud", "Quick", "Quiet", "Steady", "Swift", "Tidy", "Witty",
];
const ANIMALS: [&str; 24] = [
    "Badger", "Beaver", "Bison", "Crane", "Dolphin", "Falcon", "Ferret", "Gecko", "Heron", "Ibex", "Koala", "Lemur",
    "Lynx", "Marmot", "Narwhal", "Otter", "Owl", "Panda", "Puffin", "Raven", "Seal", "Tapir", "Walrus", "Wombat",
];

impl InstanceSpec {
    pub(super) fn is_running(&self) -> bool {
        self.running != Some(false)
    }
}

pub fn template_key<'a>(instance: &'a Object, spec: &'a InstanceSpec) -> (&'a str, &'a str) {
    (
        if spec.template.namespace.is_empty() { instance.namespace() } else { &spec.template.namespace },
        &spec.template.name,
    )
}

/// The Instance's name as its children's names start.
pub fn stem(name: &str) -> String {
    name.replace('.', "-")
}

pub fn managed_workspaces(tenant: &Object) -> impl Iterator<Item = &str> {
    tenant
        .labels()
        .entries()
        .filter(|(_, role)| *role == "manager")
        .filter_map(|(key, _)| key.strip_prefix("crownlabs.polito.it/workspace-"))
}

/// Selects all pods of the Instance.
pub fn selector(instance: &Object, spec: &InstanceSpec) -> Value {
    json!({INSTANCE_LABEL: instance.name(), TEMPLATE_LABEL: spec.template.name, "crownlabs.polito.it/tenant": spec.tenant.name})
}

/// `None` where pods get no selector.
pub fn node_selector(spec: &InstanceSpec, template: &TemplateSpec) -> Option<Value> {
    let chosen = template.node_selector.as_ref().map(|own| if own.is_empty() { &spec.node_selector } else { own });
    chosen.filter(|selector| !selector.is_empty()).map(|selector| json!(selector))
}

/// Looks random, and is the same whenever it is asked for.
fn pretty_name(instance: &Object) -> String {
    let seed = usize::from_str_radix(&fingerprint(json!([instance.namespace(), instance.name()]))[..7], 16)
        .unwrap_or_default();
    format!("{} {}", ADJECTIVES[seed % ADJECTIVES.len()], ANIMALS[seed / ADJECTIVES.len() % ANIMALS.len()])
}

fn label(instance: &mut Object, spec: &InstanceSpec, template: &TemplateSpec) {
    let is_watched = !(spec.status_check_url.is_empty() && spec.customization_urls.status_check.is_empty())
        && instance.labels()[WATCH_LABEL].is_blank();
    let labels = [
        (MANAGED_BY, "instance".to_owned()),
        (WORKSPACE_LABEL, template.workspace.name.clone()),
        (TEMPLATE_LABEL, spec.template.name.clone()),
        (
            "crownlabs.polito.it/persistent",
            template.environment_list.iter().any(|environment| environment.persistent).to_string(),
        ),
        ("crownlabs.polito.it/has-node-selector", node_selector(spec, template).is_some().to_string()),
    ];
    // A value that is no label would have the API server refuse the Instance before our own message could.
    for (key, value) in labels
        .into_iter()
        .chain(is_watched.then(|| (WATCH_LABEL, "true".to_owned())))
        .filter(|(_, value)| is_label_value(value))
    {
        instance.set(&["metadata", "labels", key], value);
    }
}

/// At admission, which saves the reconciler a write.
pub fn fill(controller: &Controller, instance: &mut Object, old: Option<&Object>, cx: Context) {
    if !instance["spec"].is_object() {
        return;
    }
    // With generateName there is no name to go by yet, and the reconciler picks one.
    if instance["spec"]["prettyName"].is_blank() && !instance.name().is_empty() {
        let kept = old.and_then(|old| old["spec"]["prettyName"].as_str()).filter(|kept| !kept.is_empty());
        let name = kept.map_or_else(|| pretty_name(instance), str::to_owned);
        instance.set(&["spec", "prettyName"], name);
    }
    let spec = instance.spec::<InstanceSpec>();
    if let Ok(blueprint) = Blueprint::of(controller, instance, &spec, cx) {
        label(instance, &spec, &blueprint.spec);
    }
}

/// What the reconciler must still set, for an Instance that no webhook saw or whose Template has changed.
pub fn amendment(instance: &Object, spec: &InstanceSpec, template: &TemplateSpec, cx: Context) -> Option<Amendment> {
    let mut next = instance.clone();
    label(&mut next, spec, template);
    if spec.pretty_name.is_empty() {
        next.set(&["spec", "prettyName"], pretty_name(instance));
    }
    if spec.is_running() {
        next.unset(&["metadata", "annotations", POWERED_OFF]);
    } else if instance.annotation(POWERED_OFF).is_none() {
        next.set(&["metadata", "annotations", POWERED_OFF], stamp(cx.now));
    }
    merge_patch(instance, &next).map(|patch| Amendment { patch, notice: None })
}
