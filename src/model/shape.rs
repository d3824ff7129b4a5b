//! The types and field names that a schema allows, and the walk that holds an object to them.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use k8s_openapi::api::core::v1::PodTemplateSpec;
use serde_json::{Value, json};

use super::codes::{UNKNOWN_FIELD, WRONG_TYPE};
use super::finding::{Finding, nearest, shorten};
use super::json::Json;
use super::quantity::{self, Quantity};

#[derive(Clone, Debug, Default)]
pub enum Shape {
    #[default]
    Any,
    String,
    Boolean,
    Integer {
        narrow: bool,
    },
    IntOrString,
    Quantity,
    List(Arc<Shape>),
    Map(Arc<Shape>),
    Object {
        fields: Arc<Fields>,
        /// Whether it is Kubernetes' own type, to which a newer cluster may have added fields.
        growing: bool,
    },
}

pub const NO_SUCH_FIELD: &str = "there is no such field";

type Fields = BTreeMap<Box<str>, Shape>;

static POD_TEMPLATE: LazyLock<Shape> = LazyLock::new(|| {
    let schema = schemars::schema_for!(PodTemplateSpec).to_value();
    Shape::read(&schema, &schema["$defs"])
});

/// What `Shape::conform` found.
#[derive(Debug, Default)]
pub struct Misfits {
    pub findings: Vec<Finding>,
    /// Fields of our own types that do not exist.
    pub unknown: Vec<Finding>,
    /// Pod fields that berth does not know. Only the API server can tell a misspelt one from a newer one.
    pub unfamiliar: Vec<Finding>,
}

impl Shape {
    /// The part of a pod template at `path`, where `[]` steps into a list.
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

    /// Reads one of our CRDs' schemas, in which a value of no type is a quantity.
    pub fn of(schema: &Value) -> Shape {
        Self::read(schema, &Value::Null)
    }

    fn read(schema: &Value, definitions: &Value) -> Shape {
        if let Some(reference) = schema["$ref"].as_str().or(schema["allOf"][0]["$ref"].as_str()) {
            return match reference.rsplit('/').next().unwrap_or_default() {
                name if name.ends_with(".Quantity") => Shape::Quantity,
                name if name.ends_with(".IntOrString") => Shape::IntOrString,
                name => Self::read(&definitions[name], definitions),
            };
        }
        let read = |schema| Self::read(schema, definitions);
        match schema["type"].text() {
            "string" => Shape::String,
            "boolean" => Shape::Boolean,
            "integer" => Shape::Integer { narrow: schema["format"] == "int32" },
            "array" => Shape::List(read(&schema["items"]).into()),
            "object" if schema["properties"].is_object() => Shape::Object {
                fields: Arc::new(
                    schema["properties"].entries().map(|(name, field)| (name.as_str().into(), read(field))).collect(),
                ),
                growing: !definitions.is_null(),
            },
            "object" => Shape::Map(read(&schema["additionalProperties"]).into()),
            _ if schema["x-kubernetes-int-or-string"] == true => Shape::IntOrString,
            _ if schema["x-kubernetes-preserve-unknown-fields"] == true => Shape::Quantity,
            _ => Shape::Any,
        }
    }

    /// Puts `shape` at `path`, where a CRD is opaque.
    pub fn with(mut self, path: &[&str], shape: Shape) -> Self {
        self.graft(path, shape);
        self
    }

    fn graft(&mut self, path: &[&str], shape: Shape) {
        match (path.split_first(), self) {
            (None, this) => *this = shape,
            (Some((name, rest)), Shape::Object { fields, .. }) => {
                Arc::make_mut(fields).entry((*name).into()).or_default().graft(rest, shape);
            }
            _ => {}
        }
    }

    /// Reports and removes whatever has the wrong type, and removes nulls, so that the rest can be judged and rendered
    /// without a check at every step. List items keep their places.
    pub fn conform(&self, value: &mut Value) -> Misfits {
        let mut misfits = Misfits::default();
        if !self.walk(value, &Shape::Any, &mut String::new(), &mut misfits) {
            *value = self.zero();
        }
        misfits
    }

    /// Returns whether `value` may stay. `outer` is the object that it is a field of, directly or as a list's item.
    fn walk(&self, value: &mut Value, outer: &Shape, path: &mut String, misfits: &mut Misfits) -> bool {
        let mut descend = |shape: &Shape, value: &mut Value, step: std::fmt::Arguments| {
            let length = path.len();
            let _ = std::fmt::write(path, step);
            let stays = shape.walk(value, if matches!(self, Shape::List(_)) { outer } else { self }, path, misfits);
            path.truncate(length);
            stays
        };
        match (self, &mut *value) {
            (_, Value::Null) => return false,
            (Shape::Any, _)
            | (Shape::Boolean, Value::Bool(_))
            | (Shape::String | Shape::IntOrString, Value::String(_)) => {}
            (Shape::Integer { .. } | Shape::IntOrString, Value::Number(number)) => {
                let whole = number
                    .as_i64()
                    .or(number.as_f64().filter(|n| n.fract() == 0.0 && n.abs() < 1e18).map(|n| n as i64));
                match whole.filter(|n| matches!(self, Shape::Integer { narrow: false }) || i32::try_from(*n).is_ok()) {
                    Some(whole) => *value = whole.into(),
                    None => return self.mismatch(value, path, misfits),
                }
            }
            (Shape::Quantity, Value::String(_) | Value::Number(_)) => {
                if Quantity::of(value).is_none() {
                    misfits.findings.push(quantity::malformed(field(path), value.text()));
                    return false;
                }
            }
            (Shape::List(shape), Value::Array(items)) => {
                for (index, item) in items.iter_mut().enumerate() {
                    if !descend(shape, item, format_args!("[{index}]")) {
                        *item = shape.zero();
                    }
                }
            }
            (Shape::Map(shape), Value::Object(entries)) => {
                entries.retain(|key, member| descend(shape, member, format_args!("[{key}]")));
            }
            (Shape::Object { fields, growing }, Value::Object(entries)) => {
                entries.retain(|key, member| {
                    fields.get(key.as_str()).is_none_or(|shape| descend(shape, member, format_args!(".{key}")))
                });
                let unknown = entries.keys().filter(|key| !fields.contains_key(key.as_str()));
                let list = if *growing { &mut misfits.unfamiliar } else { &mut misfits.unknown };
                list.extend(unknown.map(|key| unknown_field(path, key, fields, outer, *growing)));
            }
            _ => return self.mismatch(value, path, misfits),
        }
        true
    }

    /// The value itself stays out of the message, since it may be a credential.
    fn mismatch(&self, value: &Value, path: &str, misfits: &mut Misfits) -> bool {
        let wanted = match self {
            Shape::String | Shape::Any => "text",
            Shape::Boolean => "true or false",
            Shape::Integer { .. } => "a whole number",
            Shape::IntOrString => "a whole number or a name",
            Shape::Quantity => "a quantity",
            Shape::List(_) => "a list",
            Shape::Map(_) | Shape::Object { .. } => "a mapping",
        };
        let given = match value {
            Value::Bool(_) => "a boolean",
            Value::Number(_) if matches!(self, Shape::Integer { .. } | Shape::IntOrString) => "a fraction or too large",
            Value::Number(_) => "a number",
            Value::Array(_) => "a list",
            Value::Object(_) => "a mapping",
            Value::String(_) | Value::Null => "text",
        };
        let fix = match (self, value) {
            (Shape::String, Value::Number(_) | Value::Bool(_)) => "Put it in quotes".to_owned(),
            (Shape::Integer { .. }, Value::String(text)) if text.parse::<i64>().is_ok() => {
                "Remove the quotes".to_owned()
            }
            (Shape::Boolean, Value::String(_)) => "Write true or false, without quotes".to_owned(),
            (Shape::List(_), _) => "Start each item with \"- \", or put the items in [ ]".to_owned(),
            (Shape::Map(_) | Shape::Object { .. }, Value::Array(_)) => {
                "Write key: value lines without \"- \"".to_owned()
            }
            _ => format!("Write {wanted}"),
        };
        misfits.findings.push(WRONG_TYPE.at(field(path), format!("this must be {wanted}, and it is {given}")).fix(fix));
        false
    }

    fn zero(&self) -> Value {
        match self {
            Shape::Map(_) | Shape::Object { .. } => json!({}),
            Shape::List(_) => json!([]),
            Shape::Integer { .. } => json!(0),
            Shape::Boolean => json!(false),
            _ => json!(""),
        }
    }

    fn has_field(&self, name: &str) -> bool {
        match self {
            Shape::Object { fields, .. } => fields.contains_key(name),
            Shape::List(item) => item.has_field(name),
            _ => false,
        }
    }
}

fn field(path: &str) -> &str {
    path.trim_start_matches('.')
}

fn unknown_field(path: &str, key: &str, fields: &Fields, outer: &Shape, growing: bool) -> Finding {
    let finding = UNKNOWN_FIELD.at(field(&format!("{path}.{}", shorten(key, 100))), NO_SUCH_FIELD);
    let homes: Vec<_> =
        fields.iter().filter(|(_, shape)| shape.has_field(key)).map(|(name, _)| format!("{name:?}")).collect();
    let names = || fields.keys().map(|name| &**name);
    // As `name` is for `secretName`, and `path` for `mountPath`.
    let longer = || {
        names().find(|name| key.len() > 3 && !key.contains(char::is_uppercase) && name.to_lowercase().ends_with(key))
    };
    if let Some(meant) = nearest(key, names()).or_else(|| longer().filter(|_| homes.is_empty())) {
        finding.fix(format!("Did you mean {meant:?}?"))
    } else if outer.has_field(key) {
        finding.fix("It belongs one level further out; check the indentation")
    } else if let Some(first) = homes.first() {
        // Of the three lists of containers, the first is nearly always meant.
        let homes = if first == "\"containers\"" { first.clone() } else { homes.join(" or ") };
        finding.fix(format!("Does it belong under {homes}?"))
    } else if growing {
        finding.fix("Check the spelling and the indentation").warning()
    } else {
        finding.fix(format!("The fields here are {}", names().collect::<Vec<_>>().join(", ")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pod_spec_keeps_what_a_pod_accepts_and_loses_what_it_does_not() {
        let mut spec = json!({"nodeSelector": null, "image": "x", "futureField": 1, "containers": [{
            "nam": "a",
            "volumes": [],
            "args": [1, "b"],
            "ports": [{"containerPort": "80"}, {"port": 80}],
            "resources": {"limits": {"cpu": 0.5, "memory": "1 Gi"}},
        }]});
        let misfits = Shape::pod_template(&["spec"]).conform(&mut spec);
        let texts = |findings: &[Finding]| {
            let mut texts: Vec<_> = findings.iter().map(ToString::to_string).collect();
            texts.sort();
            texts
        };
        assert_eq!(
            texts(&misfits.findings),
            [
                "containers[0].args[0]: this must be text, and it is a number. Put it in quotes",
                "containers[0].ports[0].containerPort: this must be a whole number, and it is text. Remove the quotes",
                "containers[0].resources.limits[memory]: \"1 Gi\" is not a quantity. Write \"1Gi\"",
            ]
        );
        assert_eq!(
            texts(&misfits.unfamiliar),
            [
                "containers[0].nam: there is no such field. Did you mean \"name\"?",
                "containers[0].ports[1].port: there is no such field. Did you mean \"containerPort\"?",
                "containers[0].volumes: there is no such field. It belongs one level further out; check the indentation",
                "futureField: there is no such field. Check the spelling and the indentation",
                "image: there is no such field. Does it belong under \"containers\"?",
            ]
        );
        let container = json!({"nam": "a", "volumes": [], "args": ["", "b"], "ports": [{}, {"port": 80}], "resources": {"limits": {"cpu": 0.5}}});
        assert_eq!(spec, json!({"image": "x", "futureField": 1, "containers": [container]}));
    }
}
