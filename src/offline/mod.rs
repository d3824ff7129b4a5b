//! Admission and rendering without a cluster, from files.

mod document;
pub mod files;
pub mod source;
pub mod syntax;

use std::path::PathBuf;

use serde_json::Value;

pub use self::document::{Document, Position};
use self::files::Files;
use crate::admission::judge;
use crate::kinds::{Kinds, Subject, add_findings, examine};
use crate::model::codes::{INVALID_NAME, INVALID_VALUE, MISSING_FIELD, UNKNOWN_VERSION};
use crate::model::finding::{Finding, nearest, quote};
use crate::model::json::Json;
use crate::model::names;
use crate::model::object::Object;

#[derive(clap::Args)]
pub struct Input {
    /// Files, folders (searched for .yaml, .yml and .json), or - for standard input
    #[arg(required = true, value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// The namespace of objects that name none
    #[arg(short, long, default_value = "default", value_parser = names::namespace_setting)]
    pub namespace: String,
}

/// The rules for a manifest. One of our kinds under a mistaken group, or a near miss within our group, counts too.
pub fn subject_of<'a>(kinds: &'a Kinds, object: &Object) -> Option<Subject<'a>> {
    let group = object["apiVersion"].text().split('/').next().unwrap_or_default();
    kinds.subjects().find(|subject| {
        let resource = subject.rules.hooks().resource;
        nearest(group, [resource.group]).is_some() && nearest(object["kind"].text(), [resource.kind]).is_some()
    })
}

/// The object as it would be stored, and all that admission would say of its creation short of a dry run.
pub fn admit(kinds: &Kinds, subject: Subject, object: &Object, files: &Files) -> (Object, Vec<Finding>) {
    let mut findings = type_is_served(subject, object);
    if !findings.is_empty() {
        return (object.clone(), findings);
    }
    let (mut object, warnings) = judge::mutate(subject.rules, object, None, files.context());
    let name = name_is_storable(&mut object);
    let judgement = judge::judge(kinds, subject, &object, None, files.context());
    findings = judgement.findings;
    add_findings(
        &mut findings,
        name.into_iter().chain(metadata_is_storable(&object)).chain(judgement.unknown).chain(warnings).collect(),
    );
    (object, findings)
}

/// The children of an admitted object, and what keeps it from having the rest. They have no owner references, and
/// placeholders stand for what only a cluster makes.
pub fn children(subject: Subject, mut object: Object, files: &Files) -> (Vec<Value>, Vec<String>) {
    if object.uid().is_empty() {
        object.set(&["metadata", "uid"], "00000000-0000-0000-0000-000000000000");
    }
    let plan =
        subject.kind.map(|kind| kind.plan(&examine(kind, object.clone()).object, files.context())).unwrap_or_default();
    let manifests = plan.children.iter().filter(|child| child.create).map(|child| {
        let mut manifest = child.addressed(object.namespace());
        child.generated.into_iter().for_each(|key| manifest.set(&["stringData", key], "<generated at creation>"));
        manifest.0
    });
    (manifests.collect(), plan.obstacles.into_iter().map(|(_, cause)| cause.message).collect())
}

fn type_is_served(subject: Subject, object: &Object) -> Vec<Finding> {
    let hooks = subject.rules.hooks();
    let served: Vec<_> = hooks.versions.iter().map(|version| format!("{}/{version}", hooks.resource.group)).collect();
    let version = (!served.iter().any(|served| object["apiVersion"] == *served)).then(|| {
        let message = format!("{} is not served as {}", hooks.resource.kind, quote(object["apiVersion"].text()));
        UNKNOWN_VERSION.at("apiVersion", message).fix(format!("Use {}", served.join(" or ")))
    });
    let kind = (object["kind"] != hooks.resource.kind).then(|| {
        INVALID_VALUE
            .at("kind", format!("there is no kind {}", quote(object["kind"].text())))
            .fix(format!("Did you mean {:?}?", hooks.resource.kind))
    });
    version.into_iter().chain(kind).collect()
}

/// The API server checks these before it calls the validating webhook.
fn metadata_is_storable(object: &Object) -> Vec<Finding> {
    const FORM: &str = "at most 63 letters, digits, \"-\", \"_\" and \".\", with a letter or digit at each end";
    let mut findings = Vec::new();
    if !names::is_label(object.namespace()) {
        let finding =
            INVALID_NAME.at("metadata.namespace", format!("no namespace can be named {}", quote(object.namespace())));
        findings.push(finding.fix(format!("Did you mean {:?}?", names::repair(object.namespace(), "ns", 63))));
    }
    for map in ["labels", "annotations"] {
        for (key, value) in object["metadata"][map].entries() {
            let field = format!("metadata.{map}[{key}]");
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

/// What the API server does with a name before it calls the validating webhook.
fn name_is_storable(object: &mut Object) -> Option<Finding> {
    let stem = object["metadata"]["generateName"].text();
    if object["metadata"]["name"].is_blank() {
        let (name, is_nameless) = (format!("{}xxxxx", &stem[..stem.floor_char_boundary(58)]), stem.is_empty());
        object.set(&["metadata", "name"], name);
        if is_nameless {
            return Some(MISSING_FIELD.at("metadata.name", "the object has no name").fix("Set name or generateName"));
        }
    }
    let name = object["metadata"]["name"].as_str().filter(|name| !names::is_subdomain(name))?;
    let finding = INVALID_NAME
        .at("metadata.name", format!("{} must be lower-case letters, digits, dashes and dots", quote(name)));
    Some(finding.fix(format!("Try {:?}", names::repair(name, "my", 52))))
}
