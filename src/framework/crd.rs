//! Generates CRDs from the API types, and derives shapes from those CRDs.

use kube::CustomResourceExt;
use serde_json::{Value, json};

use super::shape::Shape;
use crate::k8s::json::Json;
use crate::k8s::resource::Resource;

/// The annotation on a placeholder CRD. The kind belongs to another component, and the placeholder is only for clusters
/// that lack that component's CRD.
const PLACEHOLDER: &str = "berth.dev/placeholder";

/// A printer column: its name, its JSON path, and whether only `-o wide` shows it.
pub type Column = (&'static str, &'static str, bool);

pub const READY: Column = ("Ready", r#".status.conditions[?(@.type=="Ready")].status"#, false);
pub const REASON: Column = ("Reason", r#".status.conditions[?(@.type=="Ready")].reason"#, false);
pub const URL: Column = ("URL", ".status.url", false);
pub const STOPS: Column = ("Stops", ".status.nextStopTime", true);
/// A message can be several hundred characters long, so only `-o wide` shows this column.
pub const MESSAGE: Column = ("Why", r#".status.conditions[?(@.type=="Ready")].message"#, true);

/// Returns the CRD of `T`. All `versions` are served with the same schema, and the first is the storage version.
pub fn of<T: CustomResourceExt>(versions: &[&str], columns: &[Column]) -> Value {
    let mut crd = json!(T::crd());
    let mut version = crd["spec"]["versions"][0].take();
    let column = |(name, path, is_wide): &Column| {
        let mut column = json!({"name": name, "type": "string", "jsonPath": path});
        // The API server drops a priority of 0, after which the stored CRD would differ from this one for ever.
        if *is_wide {
            column.set(&["priority"], 1);
        }
        column
    };
    let (wide, plain): (Vec<&Column>, Vec<_>) = columns.iter().partition(|(.., is_wide)| *is_wide);
    let age = json!({"name": "Age", "type": "date", "jsonPath": ".metadata.creationTimestamp"});
    let columns = plain.into_iter().map(column).chain([age]).chain(wide.into_iter().map(column));
    version.set(&["additionalPrinterColumns"], columns.collect::<Value>());
    let schema = &mut version["schema"]["openAPIV3Schema"];
    schema.unset(&["required"]);
    schema.unset(&["title"]);
    if let Some(description) = schema.unset(&["properties", "spec", "description"]) {
        schema.set(&["description"], description);
    }
    let served = versions.iter().enumerate().map(|(index, name)| {
        let mut version = version.clone();
        version.set(&["name"], *name);
        version.set(&["storage"], index == 0);
        version
    });
    crd.set(&["spec", "versions"], served.collect::<Value>());
    // Set the strategy explicitly, so that applying this CRD over upstream's removes the reference to upstream's
    // conversion webhook, which no longer exists.
    crd.set(&["spec", "conversion"], json!({"strategy": "None"}));
    crd
}

/// Returns the shape of a whole object.
pub fn shape(crd: &Value) -> Shape {
    Shape::of(&crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"])
        .with(&["apiVersion"], Shape::String)
        .with(&["kind"], Shape::String)
        .with(&["metadata"], Shape::pod_template(&["metadata"]))
}

/// Returns a CRD that keeps every field, for a kind that belongs to another component.
pub fn placeholder(resource: &Resource, short_names: &[&str]) -> Value {
    json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": resource.qualified_name(), "annotations": {PLACEHOLDER: "true"}},
        "spec": {
            "group": resource.group,
            "scope": if resource.namespaced { "Namespaced" } else { "Cluster" },
            "names": {"kind": resource.kind, "plural": resource.plural, "shortNames": short_names},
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

pub fn is_placeholder(crd: &Value) -> bool {
    crd["metadata"]["annotations"].get(PLACEHOLDER).is_some()
}
