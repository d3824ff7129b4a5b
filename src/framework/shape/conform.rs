//! Checks a JSON value against its shape, and removes the parts that have the wrong type.

use serde_json::{Value, json};

use super::{Fields, Shape};
use crate::framework::codes::{INVALID_QUANTITY, UNKNOWN_FIELD, WRONG_TYPE};
use crate::framework::field::FieldPath;
use crate::framework::finding::{Finding, nearest, quote, shorten};
use crate::k8s::json::Json;
use crate::k8s::quantity::{self, Quantity};

const NO_SUCH_FIELD: &str = "there is no such field";

/// What `Shape::conform` found.
#[derive(Debug, Default)]
pub struct ShapeFindings {
    /// Values of the wrong type, and malformed quantities.
    pub findings: Vec<Finding>,
    /// Fields that do not exist in berth's own API types.
    pub unknown: Vec<Finding>,
    /// Pod fields that berth does not know. Only the API server can tell a misspelt one from a newer one.
    pub unknown_in_pod: Vec<Finding>,
}

/// The path of the value being checked, as a linked list on the stack. Most objects have no errors, so a `FieldPath` is
/// allocated only for a finding.
enum LazyPath<'a> {
    Root,
    Field(&'a LazyPath<'a>, &'a str),
    Index(&'a LazyPath<'a>, usize),
    Key(&'a LazyPath<'a>, &'a str),
}

impl LazyPath<'_> {
    fn path(&self) -> FieldPath {
        match *self {
            LazyPath::Root => FieldPath::default(),
            LazyPath::Field(outer, name) => outer.path().field(name.to_owned()),
            LazyPath::Index(outer, index) => outer.path().index(index),
            LazyPath::Key(outer, key) => outer.path().key(key),
        }
    }
}

impl Shape {
    /// Reports and removes every value of the wrong type, and removes nulls. Later code can then validate and render
    /// the object without checking types. A bad list item is replaced by a zero value, so that the other items keep
    /// their indexes.
    pub fn conform(&self, value: &mut Value) -> ShapeFindings {
        let mut found = ShapeFindings::default();
        if !self.walk(value, &Shape::Any, &LazyPath::Root, &mut found) {
            *value = self.zero();
        }
        found
    }

    /// Checks `value` recursively, and returns whether to keep it. `outer` is the shape of the enclosing object, which
    /// has `value` as a field or as an item of a list field.
    fn walk(&self, value: &mut Value, outer: &Shape, path: &LazyPath, found: &mut ShapeFindings) -> bool {
        match (self, &mut *value) {
            (_, Value::Null) => return false,
            (Shape::Any, _)
            | (Shape::Boolean, Value::Bool(_))
            | (Shape::String | Shape::IntOrString, Value::String(_)) => {}
            (Shape::Integer { .. } | Shape::IntOrString, Value::Number(number)) => {
                let whole = number
                    .as_i64()
                    .or(number.as_f64().filter(|n| n.fract() == 0.0 && n.abs() < 1e18).map(|n| n as i64));
                match whole.filter(|n| matches!(self, Shape::Integer { is_32_bit: false }) || i32::try_from(*n).is_ok())
                {
                    Some(whole) => *value = whole.into(),
                    None => return self.mismatch(value, path, found),
                }
            }
            (Shape::Quantity, Value::String(_) | Value::Number(_)) => {
                if Quantity::of(value).is_none() {
                    found.findings.push(Finding::not_a_quantity(path.path(), value.text()));
                    return false;
                }
            }
            (Shape::List(shape), Value::Array(items)) => {
                for (index, item) in items.iter_mut().enumerate() {
                    if !shape.walk(item, outer, &LazyPath::Index(path, index), found) {
                        *item = shape.zero();
                    }
                }
            }
            (Shape::Map(shape), Value::Object(entries)) => {
                entries.retain(|key, member| shape.walk(member, self, &LazyPath::Key(path, key), found));
            }
            (Shape::Object { fields, is_kubernetes_type }, Value::Object(entries)) => {
                entries.retain(|key, member| {
                    fields
                        .get(key.as_str())
                        .is_none_or(|shape| shape.walk(member, self, &LazyPath::Field(path, key), found))
                });
                let unknown = entries.keys().filter(|key| !fields.contains_key(key.as_str()));
                let list = if *is_kubernetes_type { &mut found.unknown_in_pod } else { &mut found.unknown };
                list.extend(unknown.map(|key| unknown_field(path, key, fields, outer, *is_kubernetes_type)));
            }
            _ => return self.mismatch(value, path, found),
        }
        true
    }

    /// Reports a value of the wrong type, and returns false. The message omits the value, which may be a credential.
    fn mismatch(&self, value: &Value, path: &LazyPath, found: &mut ShapeFindings) -> bool {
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
        found.findings.push(WRONG_TYPE.at(path.path(), format!("this must be {wanted}, and it is {given}")).fix(fix));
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

impl Finding {
    pub fn not_a_quantity(field: FieldPath, text: &str) -> Self {
        INVALID_QUANTITY.at(field, format!("{} is not a quantity", quote(text))).fix(quantity::correction(text))
    }
}

fn unknown_field(path: &LazyPath, key: &str, fields: &Fields, outer: &Shape, is_kubernetes_type: bool) -> Finding {
    let finding = UNKNOWN_FIELD.at(path.path().field(shorten(key, 100)), NO_SUCH_FIELD);
    let parents_with_key: Vec<_> =
        fields.iter().filter(|(_, shape)| shape.has_field(key)).map(|(name, _)| format!("{name:?}")).collect();
    let names = || fields.keys().map(|name| &**name);
    // The key may be a suffix of the intended field, such as `name` for `secretName` or `path` for `mountPath`.
    let longer = || {
        names().find(|name| key.len() > 3 && !key.contains(char::is_uppercase) && name.to_lowercase().ends_with(key))
    };
    if let Some(meant) = nearest(key, names()).or_else(|| longer().filter(|_| parents_with_key.is_empty())) {
        finding.fix(format!("Did you mean {meant:?}?"))
    } else if outer.has_field(key) {
        finding.fix("It belongs one level further out; check the indentation")
    } else if let Some(first) = parents_with_key.first() {
        // A pod has three lists of containers, but the user nearly always means `containers`.
        let parents_with_key = if first == "\"containers\"" { first.clone() } else { parents_with_key.join(" or ") };
        finding.fix(format!("Does it belong under {parents_with_key}?"))
    } else if is_kubernetes_type {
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
        let found = Shape::pod_template(&["spec"]).conform(&mut spec);
        let texts = |findings: &[Finding]| {
            let mut texts: Vec<_> = findings.iter().map(ToString::to_string).collect();
            texts.sort();
            texts
        };
        assert_eq!(
            texts(&found.findings),
            [
                "containers[0].args[0]: this must be text, and it is a number. Put it in quotes",
                "containers[0].ports[0].containerPort: this must be a whole number, and it is text. Remove the quotes",
                "containers[0].resources.limits[memory]: \"1 Gi\" is not a quantity. Write \"1Gi\"",
            ]
        );
        assert_eq!(
            texts(&found.unknown_in_pod),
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
