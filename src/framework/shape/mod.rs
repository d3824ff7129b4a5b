//! A shape is the part of a schema that gives types and field names. berth checks an object against its shape before
//! decoding it.

mod conform;

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use serde_json::Value;

pub use self::conform::ShapeFindings;
use crate::k8s::json::Json;

/// The type of a value, as far as a schema gives it.
#[derive(Clone, Debug, Default)]
pub enum Shape {
    #[default]
    Any,
    String,
    Boolean,
    Integer {
        is_32_bit: bool,
    },
    IntOrString,
    Quantity,
    List(Arc<Shape>),
    Map(Arc<Shape>),
    Object {
        fields: Arc<Fields>,
        /// Whether the object is one of Kubernetes' own types, to which a newer cluster may have added fields.
        is_kubernetes_type: bool,
    },
}

type Fields = BTreeMap<Box<str>, Shape>;

static POD_TEMPLATE: LazyLock<Shape> = LazyLock::new(|| {
    // The test below makes this file. The code that derives it would add nearly a megabyte to the program.
    let schema: Value = serde_json::from_str(include_str!("pod_template.json")).unwrap_or_default();
    Shape::read(&schema, &schema["$defs"])
});

impl Shape {
    /// Returns the part of a pod template at `path`, where `[]` steps into a list.
    pub fn pod_template(path: &[&str]) -> Shape {
        path.iter()
            .try_fold(&*POD_TEMPLATE, |shape, step| match shape {
                Shape::Object { fields, .. } => fields.get(*step),
                Shape::List(item) => Some(&**item),
                _ => None,
            })
            .cloned()
            .unwrap_or_default()
    }

    /// Builds the shape from the schema of one of berth's CRDs. In those schemas, a value without a type is a quantity.
    pub fn of(schema: &Value) -> Shape {
        Self::read(schema, &Value::Null)
    }

    fn read(schema: &Value, definitions: &Value) -> Shape {
        if let Some(reference) = schema["$ref"].as_str() {
            return match reference {
                "Quantity" => Shape::Quantity,
                "IntOrString" => Shape::IntOrString,
                name => Self::read(&definitions[name], definitions),
            };
        }
        let read = |schema| Self::read(schema, definitions);
        match schema["type"].text() {
            "string" => Shape::String,
            "boolean" => Shape::Boolean,
            "integer" => Shape::Integer { is_32_bit: schema["format"] == "int32" },
            "array" => Shape::List(read(&schema["items"]).into()),
            "object" if schema["properties"].is_object() => Shape::Object {
                fields: Arc::new(
                    schema["properties"].entries().map(|(name, field)| (name.as_str().into(), read(field))).collect(),
                ),
                is_kubernetes_type: !definitions.is_null(),
            },
            "object" => Shape::Map(read(&schema["additionalProperties"]).into()),
            _ if schema["x-kubernetes-int-or-string"] == true => Shape::IntOrString,
            _ if schema["x-kubernetes-preserve-unknown-fields"] == true => Shape::Quantity,
            _ => Shape::Any,
        }
    }

    /// Replaces the shape at `path`. Use this method where the CRD's schema is opaque, as it is for a pod spec.
    pub fn with(mut self, path: &[&str], shape: Shape) -> Self {
        self.replace_at(path, shape);
        self
    }

    fn replace_at(&mut self, path: &[&str], shape: Shape) {
        match (path.split_first(), self) {
            (None, this) => *this = shape,
            (Some((&"[]", rest)), Shape::List(item)) => Arc::make_mut(item).replace_at(rest, shape),
            (Some((name, rest)), Shape::Object { fields, .. }) => {
                Arc::make_mut(fields).entry((*name).into()).or_default().replace_at(rest, shape);
            }
            _ => {}
        }
    }

    /// Returns the shape of one of an object's fields.
    pub fn field(&self, name: &str) -> Option<&Shape> {
        match self {
            Shape::Object { fields, .. } => fields.get(name),
            _ => None,
        }
    }

    /// Removes from `value` the fields that the shape does not know, such as pod fields that are newer than berth. An
    /// unknown field stays if `kept` has it at the same path.
    pub fn remove_unknown_fields(&self, value: &mut Value, kept: &Value) {
        match (self, value) {
            (Shape::List(shape), Value::Array(items)) => {
                items.iter_mut().enumerate().for_each(|(index, item)| shape.remove_unknown_fields(item, &kept[index]));
            }
            (Shape::Object { fields, .. }, Value::Object(members)) => members.retain(|key, member| {
                let shape = fields.get(key.as_str()).inspect(|shape| shape.remove_unknown_fields(member, &kept[key]));
                shape.is_some() || kept.get(key).is_some()
            }),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use k8s_openapi::api::core::v1::PodTemplateSpec;
    use serde_json::json;

    use super::*;

    /// Returns only what `Shape::read` reads of a schema.
    fn essentials(schema: &Value) -> Value {
        if let Some(reference) = schema["$ref"].as_str().or(schema["allOf"][0]["$ref"].as_str()) {
            return json!({"$ref": short_name(reference)});
        }
        let member = |(key, value): (&String, &Value)| match key.as_str() {
            "type" | "format" => Some((key.clone(), value.clone())),
            "items" | "additionalProperties" => Some((key.clone(), essentials(value))),
            "properties" => Some((key.clone(), value.entries().map(|(name, it)| (name, essentials(it))).collect())),
            _ => None,
        };
        schema.entries().filter_map(member).collect()
    }

    fn short_name(name: &str) -> &str {
        name.rsplit('.').next().unwrap_or_default()
    }

    #[test]
    fn the_stored_schema_of_a_pod_template_is_that_of_k8s_openapi() {
        let derived = schemars::schema_for!(PodTemplateSpec).to_value();
        let lines: Vec<_> = derived["$defs"]
            .entries()
            .map(|(name, it)| format!("{:?}: {}", short_name(name), essentials(it)))
            .collect();
        let root = &essentials(&derived)["properties"];
        let text =
            format!("{{\"type\": \"object\", \"properties\": {root}, \"$defs\": {{\n{}\n}}}}\n", lines.join(",\n"));
        let stored: Value = serde_json::from_str(&text).unwrap();
        assert_eq!(stored["$defs"].entries().count(), lines.len(), "two types have the same short name");

        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/src/framework/shape/pod_template.json");
        if std::env::var("INSTA_UPDATE").is_ok_and(|value| value == "always") {
            std::fs::write(path, &text).unwrap();
        }
        assert!(std::fs::read_to_string(path).unwrap() == text, "{path} is stale; INSTA_UPDATE=always rewrites it");
    }
}
