//! Translates the API server's error for a dry run into findings that point at the user's own fields.

use super::{not_checked, quota};
use crate::admission::review::DryRun;
use crate::framework::child::Child;
use crate::framework::codes::{MISSING_REFERENCE, POD_QUESTIONED, POD_REFUSED};
use crate::framework::field::FieldPath;
use crate::framework::finding::{Finding, shorten};
use crate::k8s::api_error::{ApiError, ErrorKind};
use crate::k8s::json::Json;
use crate::workspace::diagnosis::objection;

/// The check at which the API server refused a dry run. The variants are in the order in which it runs its checks.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Stage {
    Decoding,
    /// Another admission plugin or a webhook, which may run before validation.
    OtherPlugin,
    Validation,
    LimitRange,
    PodSecurity,
    Quota,
    Passed,
    /// The dry run itself failed, for example with a transient error, so nothing is known about the pod.
    Inconclusive,
}

fn lacks_account(error: &ApiError) -> bool {
    error.message.contains("error looking up service account")
}

/// Returns the path of the pod spec within a pod or a pod template.
pub fn pod_spec() -> FieldPath {
    ["spec"].into()
}

/// Reports an error in something that was injected into the pod and is not in the template. The finding is only a
/// warning, because the user cannot fix it and a webhook may treat the real pod differently.
pub fn injected_warning(what: &str) -> Finding {
    let message = format!(
        "the pod may not start, because something else in the cluster, such as a webhook, adds {}",
        shorten(what, 500)
    );
    POD_QUESTIONED.at(["spec"], message).fix("That is not in your object; ask your administrator")
}

/// Translates the errors from the dry runs of one workload into findings. `policies` and `validation` have more of its
/// methods.
pub struct ErrorTranslator<'a> {
    pub dry_run: &'a DryRun,
    pub workload: &'a Child,
}

impl ErrorTranslator<'_> {
    /// Returns the user's field for a path in the pod template, if the user wrote it.
    pub fn locate(&self, path: &FieldPath) -> Option<FieldPath> {
        self.workload.origin.as_ref()?.locate(path)
    }

    /// Returns the user's field for a path in the pod template. If the user did not write that path, returns the field
    /// that the template is derived from.
    pub fn field(&self, path: &FieldPath) -> FieldPath {
        self.workload.origin.as_ref().map(|origin| origin.blame(path)).unwrap_or_default()
    }

    pub fn is_users_pod(&self) -> bool {
        self.locate(&pod_spec()).is_some()
    }

    /// Returns `fix` if the user wrote the pod spec. If berth generates the pod spec, the user cannot edit it and gets
    /// general advice instead.
    pub fn fix_if_editable(&self, fix: &str) -> String {
        if self.is_users_pod() { fix } else { "Use another namespace, or ask your administrator" }.to_owned()
    }

    pub fn translate(&self, error: &ApiError) -> (Vec<Finding>, Stage) {
        let text = objection(&error.message);
        let pod_field = self.field(&pod_spec());
        let one = |finding, stage| (vec![finding], stage);
        let may_not_start = || POD_QUESTIONED.at(&pod_field, format!("the pod may not start: {}", shorten(text, 500)));
        if text.contains("admission webhook") && !error.is_transient() || text.starts_with("ValidatingAdmissionPolicy")
        {
            one(may_not_start(), Stage::OtherPlugin)
        } else if error.is_invalid() {
            (self.invalid_pod(error), Stage::Validation)
        } else if error.kind == ErrorKind::BadRequest {
            let detail = text.split_once("as a Pod: ").map_or(text, |(_, detail)| detail);
            one(
                POD_REFUSED.at(pod_field, format!("the API server cannot read the pod: {}", shorten(detail, 300))),
                Stage::Decoding,
            )
        } else if let Some(violations) = text.strip_prefix("violates PodSecurity ") {
            (self.pod_security(violations), Stage::PodSecurity)
        } else if text.contains(" per Container is ") || text.contains(" per Pod is ") {
            (self.limit_range(text), Stage::LimitRange)
        } else if text.starts_with("exceeded quota: ") {
            let shortage = quota::shortage(pod_field, text, &self.dry_run.replaced);
            (Vec::from_iter(shortage.filter(|_| !self.workload.is_stopped())), Stage::Quota)
        } else if let Some((quota, needs)) =
            text.strip_prefix("failed quota: ").and_then(|rest| rest.split_once(": must specify "))
        {
            one(self.quota_needs(quota, needs), Stage::Quota)
        } else if let Some((member, kind)) =
            [("priorityClassName", "PriorityClass"), ("runtimeClassName", "RuntimeClass")]
                .into_iter()
                .find(|(_, kind)| text.contains(kind) && text.ends_with(" found"))
        {
            one(self.missing_class(member, kind, text), Stage::OtherPlugin)
        } else if lacks_account(error) {
            one(not_checked("the namespace has no service account to try a pod with"), Stage::OtherPlugin)
        } else if error.is_transient()
            || text.contains("cannot create resource")
            || text.starts_with("status unknown for quota")
        {
            one(not_checked(&format!("the dry run failed: {}", shorten(text, 150))), Stage::Inconclusive)
        } else {
            one(may_not_start(), Stage::OtherPlugin)
        }
    }

    fn missing_class(&self, member: &'static str, kind: &str, objection: &str) -> Finding {
        let spec = self.workload.pod_spec();
        let name = spec.json()[member].text();
        if name.is_empty() || !objection.split([' ', '"']).any(|word| word == name) {
            return injected_warning(&format!("a {kind} that does not exist: {objection}"));
        }
        MISSING_REFERENCE
            .at(self.field(&pod_spec().field(member)), format!("{kind} {name:?} does not exist"))
            .fix("Nothing starts until it is created")
    }
}
