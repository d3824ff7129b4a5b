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

/// The findings for an object, and the dry runs that preflight still has to make for it.
#[derive(Default)]
pub struct Review {
    /// A note for the object's author, which is appended to the last error if the object is denied.
    pub denial_note: Option<&'static str>,
    pub findings: Vec<Finding>,
    /// A candidate finding for each field that berth does not know and that the old object did not have. Preflight
    /// decides which of them to report.
    pub unknown_fields: Vec<Finding>,
    pub dry_runs: Vec<DryRun>,
    /// Set if a rule needed to read something from the cluster and could not.
    pub unknown: Option<Unknown>,
}

impl Review {
    /// Drops the warning that a referenced object does not exist if the reference itself already has an error.
    pub fn drop_redundant_warnings(&mut self) {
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

/// A workload that preflight should dry-run, because its pod template is new or changed, or because it is being
/// started.
pub struct DryRun {
    pub namespace: String,
    pub workload: Child,
    /// The workload that the object had before this update.
    pub previous: Option<Child>,
    /// The service account to use in the dry run if the pod's own does not exist yet.
    pub substitute_account: Option<String>,
    /// The pods that this update replaces. The quota that they use will be freed.
    pub replaced: Vec<Pod>,
    /// Set if the template is unchanged and the workload is only being started. A failed dry run then warns and does
    /// not deny the update.
    pub only_warns: bool,
}

/// Whether an update needs no validation, because it changes nothing that the rules read or the object is being
/// deleted. The API server skips the webhooks for such updates, unless the webhook configuration has lost its match
/// conditions.
pub fn is_exempt(kind: &dyn AnyKind, object: &Object, old: Option<&Object>) -> bool {
    let Some(old) = old else { return false };
    let is_same = object.spec() == old.spec()
        && admit::validated_annotations(kind.info()).all(|key| object.annotation(key) == old.annotation(key));
    object.is_terminating() || (is_same && object.json().get(UNDECODABLE) == old.json().get(UNDECODABLE))
}

/// Whether an exempt update should still be reviewed for warnings. That is so if it starts the object by removing the
/// stop annotation, or adds an annotation that berth does not know.
pub fn needs_advice(kind: &dyn AnyKind, object: &Object, old: Option<&Object>) -> bool {
    let Some(old) = old.filter(|_| !object.is_terminating()) else { return false };
    let is_start = matches!(
        kind.info().stop_switch,
        Some(StopSwitch::Annotation(key)) if old.annotation(key).is_some() && object.annotation(key).is_none()
    );
    is_start || !admit::new_unknown_keys(kind.info(), &object.metadata(), Some(&old.metadata())).is_empty()
}

/// Appends the kind's note about a denial to the fix of the last error.
pub fn explain_refusal(findings: &mut [Finding], note: &str) {
    if let Some(last) = findings.iter_mut().rfind(|finding| finding.is_error()) {
        last.fix = Some(match &last.fix {
            Some(fix) if fix.ends_with('?') => format!("{fix} {note}"),
            Some(fix) => format!("{fix}. {note}"),
            None => note.to_owned(),
        });
    }
}

/// Returns the object with its defaults applied, and any findings from applying them.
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

/// Validates an object and lists the dry runs that it needs. On an update, findings that the old object already had are
/// dropped, so that a user can fix an invalid stored object one step at a time.
pub fn review(kinds: &Kinds, new: &AnyParsed, old: Option<&AnyParsed>, cx: Context) -> Review {
    let parent = &*new.parent;
    let old_parent = old.map(|old| &*old.parent);
    let kind = parent.kind();
    let namespace = &parent.metadata().namespace;
    if kind.serves(namespace, cx) == Ok(false) {
        let name = kind.info().resource.kind;
        let message = format!("berth does not serve {name}s in namespace {namespace:?}, so it will not start this one");
        return Review { findings: vec![NOT_SERVED.at(["metadata", "namespace"], message)], ..Review::default() };
    }
    let mut review =
        Review { findings: new.findings.clone(), unknown_fields: new.unknown_fields.clone(), ..Review::default() };
    let checks = parent.validate_change(old_parent, cx);
    review.denial_note = checks.denial_note;
    review.add(checks);
    add_findings(&mut review.findings, admit::advise(parent, old_parent.map(AnyParent::metadata), cx));
    let (checks, dry_runs) = children::check(kinds, parent, old_parent, &review.findings, cx);
    review.add(checks);
    review.dry_runs = dry_runs;
    if let Some(old) = old {
        retain_new(&mut review.unknown_fields, &old.unknown_fields);
        retain_new(&mut review.findings, &old.findings);
    }
    review.drop_redundant_warnings();
    review
}
