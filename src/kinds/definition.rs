//! CRDs from the API types, and shapes from the CRDs.

use kube::CustomResourceExt;
use serde_json::{Value, json};

use crate::model::json::Json;
use crate::model::shape::Shape;

/// Marks a CRD whose objects belong to another component, and which is only for clusters that have none.
pub const PLACEHOLDER: &str = "berth.dev/placeholder";

/// A printer column: its name, its JSON path, and whether only `-o wide` shows it.
pub type Column = (&'static str, &'static str, bool);

pub const READY: Column = ("Ready", r#".status.conditions[?(@.type=="Ready")].status"#, false);
pub const MESSAGE: Column = ("Why", r#".status.conditions[?(@.type=="Ready")].message"#, false);

/// The CRD of `T`, served under each of `versions` with one schema. The first is the storage version.
pub fn crd<T: CustomResourceExt>(versions: &[&str], columns: &[Column]) -> Value {
    let mut crd = json!(T::crd());
    let mut version = crd["spec"]["versions"][0].take();
    let columns = columns.iter().map(|(name, path, is_wide)| {
        let mut column = json!({"name": name, "type": "string", "jsonPath": path});
        // The API server drops a priority of 0, after which the stored CRD would differ from this one for ever.
        if *is_wide {
            column.set(&["priority"], 1);
        }
        column
    });
    let age = json!({"name": "Age", "type": "date", "jsonPath": ".metadata.creationTimestamp"});
    version.set(&["additionalPrinterColumns"], columns.chain([age]).collect::<Value>());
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
    // Spelt out, so that applying this CRD over upstream's drops a conversion webhook that no longer exists.
    crd.set(&["spec", "conversion"], json!({"strategy": "None"}));
    crd
}

/// The shape of a whole object.
pub fn shape(crd: &Value) -> Shape {
    Shape::of(&crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"])
        .with(&["apiVersion"], Shape::String)
        .with(&["kind"], Shape::String)
        .with(&["metadata"], Shape::pod_template(&["metadata"]))
        .with(&["status"], Shape::Any)
}
