//! Finds the objects that a pod spec refers to and that the pod cannot start without.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::framework::codes::MISSING_REFERENCE;
use crate::framework::field::FieldPath;
use crate::framework::finding::{Finding, nearest, quote};
use crate::framework::view::Context;
use crate::k8s::json::Json;
use crate::k8s::pod_spec::PodSpec;
use crate::k8s::resource::{
    CLAIM, CONFIG_MAP_NAME, RESOURCE_CLAIM_NAME, RESOURCE_CLAIM_TEMPLATE_NAME, Resource, SECRET_NAME, SERVICE_ACCOUNT,
};

/// An object that a pod spec names.
pub struct Reference<'a> {
    pub resource: &'static Resource,
    pub name: &'a str,
    /// The field that names the object, relative to the pod template.
    pub path: FieldPath,
}

/// Returns each referenced object once, with the path of its first mention. Optional references are left out.
pub fn of<'a>(pod_spec: &'a PodSpec) -> Vec<Reference<'a>> {
    let spec = FieldPath::from(["spec"]);
    let json = pod_spec.json();
    let mut found = Vec::new();
    if let Some(name) = pod_spec.service_account() {
        let field = if json["serviceAccountName"] == name { "serviceAccountName" } else { "serviceAccount" };
        found.push(Reference { resource: &SERVICE_ACCOUNT, name, path: spec.field(field) });
    }
    for (index, name) in pod_spec.claims() {
        let path = spec.item("volumes", index).field("persistentVolumeClaim").field("claimName");
        found.push(Reference { resource: &CLAIM, name, path });
    }
    for (index, volume) in json["volumes"].items().iter().enumerate() {
        let path = || spec.item("volumes", index);
        found.extend(required(&SECRET_NAME, volume, &path, "secret", "secretName"));
        found.extend(required(&CONFIG_MAP_NAME, volume, &path, "configMap", "name"));
        for (index, source) in volume["projected"]["sources"].items().iter().enumerate() {
            found.extend(secret_or_config_map(
                source,
                &|| path().field("projected").item("sources", index),
                "secret",
                "configMap",
            ));
        }
    }
    for (index, claim) in json["resourceClaims"].items().iter().enumerate() {
        for (resource, member) in
            [(&RESOURCE_CLAIM_NAME, "resourceClaimName"), (&RESOURCE_CLAIM_TEMPLATE_NAME, "resourceClaimTemplateName")]
        {
            let path = spec.item("resourceClaims", index).field(member);
            found.push(Reference { resource, name: claim[member].text(), path });
        }
    }
    for container in pod_spec.containers() {
        for (index, variable) in container.env().enumerate() {
            let path = || spec.container(container).item("env", index).field("valueFrom");
            found.extend(secret_or_config_map(&variable.0["valueFrom"], &path, "secretKeyRef", "configMapKeyRef"));
        }
        for (index, source) in container.json()["envFrom"].items().iter().enumerate() {
            found.extend(secret_or_config_map(
                source,
                &|| spec.container(container).item("envFrom", index),
                "secretRef",
                "configMapRef",
            ));
        }
    }
    let mut seen = BTreeSet::new();
    found.retain(|reference| !reference.name.is_empty() && seen.insert((reference.resource.kind, reference.name)));
    found
}

/// Builds a path only when it is needed, since most variables and volumes refer to nothing.
type LazyPath<'a> = &'a dyn Fn() -> FieldPath;

fn secret_or_config_map<'a>(
    source: &'a Value,
    path: LazyPath,
    secret: &'static str,
    config_map: &'static str,
) -> Option<Reference<'a>> {
    required(&SECRET_NAME, source, path, secret, "name")
        .or_else(|| required(&CONFIG_MAP_NAME, source, path, config_map, "name"))
}

fn required<'a>(
    resource: &'static Resource,
    source: &'a Value,
    path: LazyPath,
    member: &'static str,
    key: &'static str,
) -> Option<Reference<'a>> {
    let name = source[member][key].as_str().filter(|_| source[member]["optional"] != true)?;
    Some(Reference { resource, name, path: path().field(member).field(key) })
}

/// Warns that a referenced object does not exist. If the view cannot tell whether it exists, this warns only if another
/// object has a very similar name.
pub fn warn_if_missing(
    field: impl Into<FieldPath>,
    resource: &'static Resource,
    namespace: &str,
    name: &str,
    cx: Context,
) -> Option<Finding> {
    let is_absent = match cx.view.reference(resource, namespace, name) {
        Ok(Some(_)) => return None,
        Ok(None) => true,
        Err(_) => false,
    };
    // A resource that is not cached cannot be listed. The warning then has no suggested name.
    let others = cx.view.keys(resource, namespace).unwrap_or_default();
    let fix = match nearest(name, others.iter().map(|key| &*key.name).filter(|other| *other != name)) {
        Some(similar) => format!("Did you mean {similar:?}?"),
        None if is_absent => "Nothing starts until it is created".to_owned(),
        None => return None,
    };
    let location = if resource.namespaced { format!(" in namespace {namespace:?}") } else { String::new() };
    let verdict = if is_absent { "does not exist" } else { "was not found" };
    Some(MISSING_REFERENCE.at(field, format!("{} {} {verdict}{location}", resource.kind, quote(name))).fix(fix))
}
