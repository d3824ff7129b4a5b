//! Admission and rendering without a cluster, from files.

mod document;
pub mod files;
#[cfg(test)]
mod fuzz;
pub mod source;
pub mod syntax;

use std::path::PathBuf;

use serde_json::Value;

pub use self::document::{Document, Position};
use self::files::Files;
use crate::admission::review;
use crate::framework::codes::{INVALID_NAME, INVALID_VALUE, MISSING_FIELD, UNKNOWN_VERSION};
use crate::framework::dynamic::{AnyKind, Kinds};
use crate::framework::field::FieldPath;
use crate::framework::finding::{Finding, add_findings, nearest, quote};
use crate::framework::info::KindInfo;
use crate::k8s::json::Json;
use crate::k8s::names;
use crate::k8s::object::Object;
use crate::k8s::resource::Watch;

#[derive(clap::Args)]
pub struct Input {
    /// Files, folders (searched for .yaml, .yml and .json), or - for standard input
    #[arg(required = true, value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// The namespace of objects that name none
    #[arg(short, long, default_value = "default", value_parser = names::namespace_setting)]
    pub namespace: String,
}

/// Returns the berth kind of a manifest. A small typo in the API group or the kind still matches, so that the typo can
/// be reported.
pub fn kind_of<'a>(kinds: &'a Kinds, object: &Object) -> Option<&'a dyn AnyKind> {
    let group = object.api_version().split('/').next().unwrap_or_default();
    kinds.admitted().iter().map(|kind| &**kind).find(|kind| {
        let resource = kind.info().resource;
        nearest(group, [resource.group]).is_some() && nearest(object.kind(), [resource.kind]).is_some()
    })
}

/// Finds a typo in the kind of an object that berth only reads. Such an object would otherwise be taken for some other
/// kind and skipped.
///
/// Outside berth's own API groups, only a difference in case counts as a typo, since a name close to a known kind may
/// well be another real kind.
pub fn misspelt_kind(kinds: &Kinds, object: &Object) -> Option<Finding> {
    let group = object.api_version().rsplit_once('/').map_or("", |(group, _)| group);
    let resources = kinds.scope().resources;
    let mut known = resources.iter().filter(|it| it.group == group && it.watch != Watch::Local).map(|it| it.kind);
    let meant = if kinds.admitted().iter().any(|kind| kind.info().resource.group == group) {
        nearest(object.kind(), known)
    } else {
        known.find(|kind| kind.eq_ignore_ascii_case(object.kind()))
    };
    meant.filter(|meant| *meant != object.kind()).map(|meant| no_such_kind(object, meant))
}

fn no_such_kind(object: &Object, meant: &str) -> Finding {
    INVALID_VALUE
        .at(["kind"], format!("there is no kind {}", quote(object.kind())))
        .fix(format!("Did you mean {meant:?}?"))
}

/// Returns the object as it would be stored, and every finding that admission would report on its creation, except
/// those that need a dry run.
pub fn admit(kinds: &Kinds, kind: &dyn AnyKind, object: &Object, files: &Files) -> (Object, Vec<Finding>) {
    let findings = type_is_served(kind.info(), object);
    if !findings.is_empty() {
        return (object.clone(), findings);
    }
    let (mut object, warnings) = review::mutate(kind, object, None, files.context());
    let name = name_is_storable(&mut object);
    let mut review = review::review(kinds, &kind.parse(object.clone()), None, files.context());
    let more = name.into_iter().chain(metadata_is_storable(&object)).chain(review.unknown_fields).chain(warnings);
    add_findings(&mut review.findings, more.collect());
    (object, review.findings)
}

/// Returns the children of an admitted object, and the reasons why any other children cannot be rendered. The children
/// have no owner references, and have placeholders for values that only a cluster generates.
pub fn children(kind: &dyn AnyKind, mut object: Object, files: &Files) -> (Vec<Value>, Vec<String>) {
    if object.uid().is_empty() {
        object.set(&["metadata", "uid"], "00000000-0000-0000-0000-000000000000");
    }
    let parent = kind.parse(object).parent;
    let plan = match parent.plan(files.context()) {
        Ok(plan) => plan,
        Err(unknown) => return (Vec::new(), vec![unknown.to_string()]),
    };
    let manifests =
        plan.children.iter().filter(|child| child.create).map(|child| child.preview(&parent.metadata().namespace));
    (manifests.collect(), plan.obstacles.into_iter().map(|obstacle| obstacle.cause.message).collect())
}

fn type_is_served(KindInfo { resource, versions, .. }: &KindInfo, object: &Object) -> Vec<Finding> {
    let served: Vec<_> = versions.iter().map(|version| format!("{}/{version}", resource.group)).collect();
    let mut findings = Vec::new();
    if !served.iter().any(|served| served == object.api_version()) {
        let message = format!("{} is not served as {}", resource.kind, quote(object.api_version()));
        findings.push(UNKNOWN_VERSION.at(["apiVersion"], message).fix(format!("Use {}", served.join(" or "))));
    }
    if object.kind() != resource.kind {
        findings.push(no_such_kind(object, resource.kind));
    }
    findings
}

/// Checks the namespace, labels and annotations, as the API server does before it calls the validating webhook.
fn metadata_is_storable(object: &Object) -> Vec<Finding> {
    const FORM: &str = "at most 63 letters, digits, \"-\", \"_\" and \".\", with a letter or digit at each end";
    let mut findings = Vec::new();
    if !names::is_label(object.namespace()) {
        let finding = INVALID_NAME
            .at(["metadata", "namespace"], format!("no namespace can be named {}", quote(object.namespace())));
        // The namespace has to exist, so suggest only what the user probably meant, and not just any valid name.
        let meant = object.namespace().trim().to_lowercase().replace(['_', '.', ' '], "-");
        findings.push(finding.fix(if names::is_label(&meant) {
            format!("Did you mean {meant:?}?")
        } else {
            "Use at most 63 lower-case letters, digits and dashes, with no dash at either end".to_owned()
        }));
    }
    for map in ["labels", "annotations"] {
        for (key, value) in object.json()["metadata"][map].entries() {
            let field = FieldPath::from(["metadata", map]).key(key);
            if !names::is_qualified(&if map == "labels" { key.clone() } else { key.to_lowercase() }) {
                let finding = INVALID_NAME.at(field, format!("{} cannot be a key", quote(key)));
                findings.push(finding.fix(format!("After an optional domain and \"/\", use {FORM}")));
            } else if map == "labels" && !names::is_label_value(value.text()) {
                let finding = INVALID_VALUE.at(field, format!("{} cannot be a label's value", quote(value.text())));
                findings.push(finding.fix(format!("Use {FORM}, or make it an annotation")));
            }
        }
    }
    findings
}

/// Generates a name from `generateName` if needed, and validates the name. The API server does both before it calls the
/// validating webhook.
fn name_is_storable(object: &mut Object) -> Option<Finding> {
    let stem = object.json()["metadata"]["generateName"].text();
    if object.json()["metadata"]["name"].is_blank() {
        let name = format!("{}xxxxx", &stem[..stem.floor_char_boundary(58)]);
        let is_nameless = stem.is_empty();
        object.set(&["metadata", "name"], name);
        if is_nameless {
            return Some(
                MISSING_FIELD.at(["metadata", "name"], "the object has no name").fix("Set name or generateName"),
            );
        }
    }
    let name = object.json()["metadata"]["name"].as_str().filter(|name| !names::is_subdomain(name))?;
    let finding = INVALID_NAME
        .at(["metadata", "name"], format!("{} must be lower-case letters, digits, dashes and dots", quote(name)));
    Some(finding.fix(format!("Try {:?}", names::repair(name, "my", 52))))
}
