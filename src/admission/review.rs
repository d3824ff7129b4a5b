//! All of admission that needs no dry run: a kind's own rules, and the checks that follow from its plan.

use super::children;
use crate::framework::child::Child;
use crate::framework::codes::{MISSING_REFERENCE, NOT_SERVED};
use crate::framework::dynamic::{AnyKind, AnyParent, AnyParsed, Kinds};
use crate::framework::finding::{Finding, add_findings, retain_new};
use crate::framework::info::StopSwitch;
use crate::framework::kind::Checks;
use crate::framework::view::{Context, Unknown};
use crate::k8s::mask::UNDECODABLE;
use crate::k8s::object::Object;
use crate::k8s::pod::Pod;
use crate::workspace::lifecycle::admit;

/// What admission has to say about an object, and what it still wants to ask the API server.
#[derive(Default)]
pub struct Review {
    /// What the object's author must know, beside the errors, if it is refused.
    pub after_refusal: Option<&'static str>,
    pub findings: Vec<Finding>,
    /// Fields that berth does not know and the old object did not have, each with its best guess.
    pub unknown_fields: Vec<Finding>,
    pub dry_runs: Vec<DryRun>,
    /// It names something that a rule needed and could not read.
    pub unknown: Option<Unknown>,
}

impl Review {
    /// That an object does not exist is no news when the reference to it is refused.
    pub fn drop_moot_warnings(&mut self) {
        let errors: Vec<_> =
            self.findings.iter().filter(|finding| finding.is_error()).map(|error| error.field.clone()).collect();
        self.findings.retain(|finding| {
            finding.is_error()
                || *finding.code != MISSING_REFERENCE
                || !errors.iter().any(|error| error.is_within(&finding.field))
        });
    }

    fn add(&mut self, checks: Checks) {
        add_findings(&mut self.findings, checks.findings);
        self.unknown = self.unknown.or(checks.unknown);
    }
}

/// A pod template that is new, changed or being started, for preflight to try.
pub struct DryRun {
    pub namespace: String,
    pub workload: Child,
    /// The workload that the object had before this update.
    pub previous: Option<Child>,
    /// Stands in for a service account that does not exist yet.
    pub substitute_account: Option<String>,
    /// The pods that this update replaces, whose share of a quota will be free.
    pub replaced: Vec<Pod>,
    /// Whether the template is an old one that is being started, so that no objection to it can deny the update.
    pub only_warns: bool,
}

/// Whether an update changes nothing that the rules read. The API server skips the webhooks for those, unless the
/// configuration has lost its match conditions.
pub fn is_exempt(kind: &dyn AnyKind, object: &Object, old: Option<&Object>) -> bool {
    let Some(old) = old else { return false };
    let is_same = object.spec() == old.spec()
        && admit::validated_annotations(kind.info()).all(|key| object.annotation(key) == old.annotation(key));
    object.is_terminating() || (is_same && object.json().get(UNDECODABLE) == old.json().get(UNDECODABLE))
}

/// Whether an exempt update removes the annotation that kept the object stopped, or adds one that berth does not know.
pub fn needs_advice(kind: &dyn AnyKind, object: &Object, old: Option<&Object>) -> bool {
    let Some(old) = old.filter(|_| !object.is_terminating()) else { return false };
    let is_start = matches!(
        kind.info().stop_switch,
        Some(StopSwitch::Annotation(key)) if old.annotation(key).is_some() && object.annotation(key).is_none()
    );
    is_start || !admit::new_unknown_keys(kind.info(), &object.metadata(), Some(&old.metadata())).is_empty()
}

/// Ends the last error with what the kind has to add when a creation is refused.
pub fn explain_refusal(findings: &mut [Finding], note: &str) {
    if let Some(last) = findings.iter_mut().rfind(|finding| finding.is_error()) {
        last.fix = Some(match &last.fix {
            Some(fix) if fix.ends_with('?') => format!("{fix} {note}"),
            Some(fix) => format!("{fix}. {note}"),
            None => note.to_owned(),
        });
    }
}

/// Returns the object with its defaults, and what there is to say about them.
pub fn mutate(kind: &dyn AnyKind, object: &Object, old: Option<&Object>, cx: Context) -> (Object, Vec<Finding>) {
    let mut mutated = object.clone();
    if is_exempt(kind, object, old)
        || object.json().get(UNDECODABLE).is_some()
        || kind.serves(object.namespace(), cx) == Ok(false)
    {
        return (mutated, Vec::new());
    }
    let findings = kind.mutate(&mut mutated, old, cx);
    (mutated, findings)
}

/// On an update, only what is new is held against the object, so that a stored mistake can be mended a step at a time.
pub fn review(kinds: &Kinds, new: &AnyParsed, old: Option<&AnyParsed>, cx: Context) -> Review {
    let (parent, old_parent) = (&*new.parent, old.map(|old| &*old.parent));
    let (kind, namespace) = (parent.kind(), &parent.metadata().namespace);
    if kind.serves(namespace, cx) == Ok(false) {
        let name = kind.info().resource.kind;
        let message = format!("berth does not serve {name}s in namespace {namespace:?}, so it will not start this one");
        return Review { findings: vec![NOT_SERVED.at(["metadata", "namespace"], message)], ..Review::default() };
    }
    let mut review =
        Review { findings: new.findings.clone(), unknown_fields: new.unknown_fields.clone(), ..Review::default() };
    let checks = parent.validate_change(old_parent, cx);
    review.after_refusal = checks.after_refusal;
    review.add(checks);
    add_findings(&mut review.findings, admit::advise(parent, old_parent.map(AnyParent::metadata), cx));
    let (checks, dry_runs) = children::check(kinds, parent, old_parent, &review.findings, cx);
    review.add(checks);
    review.dry_runs = dry_runs;
    if let Some(old) = old {
        retain_new(&mut review.unknown_fields, old.unknown_fields.clone());
        retain_new(&mut review.findings, old.findings.clone());
    }
    review.drop_moot_warnings();
    review
}
