//! The other objects that a pod cannot start without.

use serde_json::Value;

use super::{account, claims, containers};
use crate::model::codes::MISSING_REFERENCE;
use crate::model::finding::{Finding, nearest, quote};
use crate::model::json::Json;
use crate::model::resource::{CLAIM, CONFIG_MAP_NAME, Resource, SECRET_NAME, SERVICE_ACCOUNT};
use crate::model::view::{Context, Lookup};

pub struct Reference<'a> {
    pub resource: &'static Resource,
    pub name: &'a str,
    /// Within the pod template.
    pub path: String,
}

/// Each object once, at its first mention. Optional references are left out.
pub fn of(spec: &Value) -> Vec<Reference<'_>> {
    let mut found = Vec::new();
    found.extend(account(spec).map(|name| {
        Reference {
            resource: &SERVICE_ACCOUNT,
            name,
            path: if spec["serviceAccountName"] == name { "spec.serviceAccountName" } else { "spec.serviceAccount" }
                .to_owned(),
        }
    }));
    found.extend(claims(spec).map(|(index, name)| Reference {
        resource: &CLAIM,
        name,
        path: format!("spec.volumes[{index}].persistentVolumeClaim.claimName"),
    }));
    for (index, volume) in spec["volumes"].items().iter().enumerate() {
        let path = format!("spec.volumes[{index}]");
        found.extend(required(&SECRET_NAME, volume, &path, "secret", "secretName"));
        found.extend(required(&CONFIG_MAP_NAME, volume, &path, "configMap", "name"));
        for (index, source) in volume["projected"]["sources"].items().iter().enumerate() {
            found.extend(either(source, &format!("{path}.projected.sources[{index}]"), "secret", "configMap"));
        }
    }
    for (path, container) in containers(spec) {
        for (index, variable) in
            container["env"].items().iter().enumerate().filter(|(_, variable)| variable["valueFrom"].is_object())
        {
            found.extend(either(
                &variable["valueFrom"],
                &format!("spec.{path}.env[{index}].valueFrom"),
                "secretKeyRef",
                "configMapKeyRef",
            ));
        }
        for (index, source) in container["envFrom"].items().iter().enumerate() {
            found.extend(either(source, &format!("spec.{path}.envFrom[{index}]"), "secretRef", "configMapRef"));
        }
    }
    let mut seen = std::collections::BTreeSet::new();
    found.retain(|reference| !reference.name.is_empty() && seen.insert((reference.resource.kind, reference.name)));
    found
}

fn either<'a>(holder: &'a Value, path: &str, secret: &str, config_map: &str) -> Option<Reference<'a>> {
    required(&SECRET_NAME, holder, path, secret, "name")
        .or_else(|| required(&CONFIG_MAP_NAME, holder, path, config_map, "name"))
}

fn required<'a>(
    resource: &'static Resource,
    holder: &'a Value,
    path: &str,
    member: &str,
    key: &str,
) -> Option<Reference<'a>> {
    let name = holder[member][key].as_str().filter(|_| holder[member]["optional"] != true)?;
    Some(Reference { resource, name, path: format!("{path}.{member}.{key}") })
}

/// Warns that a referenced object does not exist. Where that cannot be known, it still points out a near miss.
pub fn warn_if_missing(
    field: impl Into<String>,
    resource: &'static Resource,
    namespace: &str,
    name: &str,
    cx: Context,
) -> Option<Finding> {
    if cx.view.has(resource, namespace, name) {
        return None;
    }
    let is_absent = match cx.view.reference(resource, namespace, name) {
        Lookup::Found(_) => return None,
        answer => answer.is_absent(),
    };
    let others = cx.view.keys(resource, namespace).unwrap_or_default();
    let meant = nearest(name, others.iter().map(|key| &*key.name).filter(|other| *other != name));
    let place = if resource.namespaced { format!(" in namespace {namespace:?}") } else { String::new() };
    let message = format!(
        "{} {} {}{place}",
        resource.kind,
        quote(name),
        if is_absent { "does not exist" } else { "was not found" }
    );
    let fix = meant
        .map(|meant| format!("Did you mean {meant:?}?"))
        .or(is_absent.then(|| "Nothing starts until it is created".to_owned()))?;
    Some(MISSING_REFERENCE.at(field, message).fix(fix))
}
