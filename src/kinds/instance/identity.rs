//! An Instance's labels and its pretty name.

use jiff::Timestamp;
use serde::Deserialize;
use serde_json::{Value, json};

use super::api::{InstanceSpec, TemplateSpec};
use super::resolved::StoredTemplate;
use super::{Instance, Instances};
use crate::framework::plan::ParentPatch;
use crate::framework::view::Context;
use crate::k8s::json::{Json, fingerprint};
use crate::k8s::meta::{Labels, stamp};
use crate::k8s::names::is_label_value;
use crate::k8s::object::Object;
use crate::k8s::read;

pub const INSTANCE_LABEL: &str = "crownlabs.polito.it/instance";
pub const ENVIRONMENT_LABEL: &str = "crownlabs.polito.it/environment";
pub const WORKSPACE_LABEL: &str = "crownlabs.polito.it/workspace";
pub const MANAGED_BY: &str = "crownlabs.polito.it/managed-by";
const TEMPLATE_LABEL: &str = "crownlabs.polito.it/template";
/// Another controller sets this label to `false`, so berth sets it only if it is missing.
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

/// Returns the start of the names of an Instance's children: the Instance's name, with dashes for dots.
pub fn base_name(name: &str) -> String {
    name.replace('.', "-")
}

/// Returns the labels that all pods of the Instance have.
pub fn selector(instance: &Instance) -> Labels {
    let spec = &instance.spec;
    [
        (INSTANCE_LABEL, instance.name()),
        (TEMPLATE_LABEL, &spec.template.name),
        ("crownlabs.polito.it/tenant", &spec.tenant.name),
    ]
    .map(|(key, value)| (key.to_owned(), value.to_owned()))
    .into()
}

/// Returns the labels of a child that belongs to no single environment.
pub fn labels(instance: &Instance) -> Labels {
    let mut labels = selector(instance);
    labels.insert(MANAGED_BY.to_owned(), "instance".to_owned());
    labels
}

/// Returns the node selector of the Instance's pods, if they get one.
pub fn node_selector<'a>(spec: &'a InstanceSpec, template: &'a TemplateSpec) -> Option<&'a Labels> {
    let chosen = template.node_selector.as_ref().map(|own| if own.is_empty() { &spec.node_selector } else { own });
    chosen.filter(|selector| !selector.is_empty())
}

/// Returns a name such as "Brave Otter". It looks random, but is derived from the Instance's namespace and name.
fn pretty_name(instance: &Instance) -> String {
    let seed = usize::from_str_radix(&fingerprint(json!([instance.namespace(), instance.name()]))[..7], 16)
        .unwrap_or_default();
    format!("{} {}", ADJECTIVES[seed % ADJECTIVES.len()], ANIMALS[seed / ADJECTIVES.len() % ANIMALS.len()])
}

/// Returns the labels that the Instance should have and does not.
fn missing_labels(instance: &Instance, template: &TemplateSpec) -> Vec<(&'static str, String)> {
    let spec = &instance.spec;
    let is_persistent = template.environment_list.iter().any(|environment| environment.persistent);
    let mut labels = vec![
        (MANAGED_BY, "instance".to_owned()),
        (WORKSPACE_LABEL, template.workspace.name.clone()),
        (TEMPLATE_LABEL, spec.template.name.clone()),
        ("crownlabs.polito.it/persistent", is_persistent.to_string()),
        ("crownlabs.polito.it/has-node-selector", node_selector(spec, template).is_some().to_string()),
    ];
    let has_status_check = !(spec.status_check_url.is_empty() && spec.customization_urls.status_check.is_empty());
    if has_status_check && instance.metadata.label(WATCH_LABEL).is_none_or(str::is_empty) {
        labels.push((WATCH_LABEL, "true".to_owned()));
    }
    // Skip invalid label values. The API server would reject the Instance before our webhook could give a better
    // message.
    labels.retain(|(key, value)| is_label_value(value) && instance.metadata.label(key) != Some(value));
    labels
}

/// Sets the labels and the pretty name at admission, which saves the reconciler a write.
pub fn fill(kind: &Instances, object: &mut Object, old: Option<&Object>, cx: Context) {
    /// Reads `prettyName` as raw JSON, so that a value of the wrong type is left for validation to refuse.
    #[derive(Default, Deserialize)]
    #[serde(default, rename_all = "camelCase")]
    struct Sent {
        pretty_name: Value,
    }
    if !object.spec().is_object() {
        return;
    }
    let instance: Instance = object.read();
    // With `generateName` the Instance has no name yet to derive a pretty name from. The reconciler sets it later.
    if read::decode::<Sent>(object.spec()).pretty_name.is_blank() && !instance.name().is_empty() {
        let kept = old.map(|old| old.read::<Instance>().spec.pretty_name).filter(|kept| !kept.is_empty());
        object.set(&["spec", "prettyName"], kept.unwrap_or_else(|| pretty_name(&instance)));
    }
    // Where the Template is missing or cannot be read, the reconciler sets the labels later.
    if let Ok(Some(template)) = StoredTemplate::of(kind, &instance, cx) {
        for (key, value) in missing_labels(&instance, &template.spec) {
            object.set(&["metadata", "labels", key], value);
        }
    }
}

/// Returns the labels, pretty name and power-off annotation that the reconciler must update. Labels and the name can be
/// missing if no webhook saw the Instance, or if its Template has changed.
pub fn patch(instance: &Instance, template: &TemplateSpec, now: Timestamp) -> Option<ParentPatch> {
    let mut patch = Value::Null;
    for (key, value) in missing_labels(instance, template) {
        patch.set(&["metadata", "labels", key], value);
    }
    if instance.spec.pretty_name.is_empty() {
        patch.set(&["spec", "prettyName"], pretty_name(instance));
    }
    match (instance.run_state().is_running(), instance.annotation(POWERED_OFF)) {
        (true, Some(_)) => patch.set(&["metadata", "annotations", POWERED_OFF], Value::Null),
        (false, None) => patch.set(&["metadata", "annotations", POWERED_OFF], stamp(now)),
        _ => {}
    }
    (!patch.is_null()).then_some(ParentPatch { patch, stop: None })
}
