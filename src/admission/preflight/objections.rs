//! Turns the API server's answer to a dry run into findings in the user's own fields.

use serde_json::Value;

use super::wording::{plain, split_outside_brackets};
use super::{not_checked, quota};
use crate::admission::judge::Trial;
use crate::cluster::client::ApiError;
use crate::model::child::Child;
use crate::model::codes::{
    LIMIT_RANGE, MISSING_REFERENCE, POD_QUESTIONED, POD_REFUSED, POD_SECURITY, QUOTA_EXHAUSTED, QUOTA_NEEDS_RESOURCES,
    UNKNOWN_FIELD,
};
use crate::model::finding::{Finding, Level, shorten};
use crate::model::json::Json;
use crate::model::pod::containers;
use crate::model::quantity::Quantity;
use crate::model::shape::NO_SUCH_FIELD;

/// Where the API server stopped, in the order of its checks.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Stage {
    Decoding,
    /// At a plugin that may come before the structure is checked.
    Elsewhere,
    Structure,
    LimitRange,
    PodSecurity,
    Quota,
    Passed,
    /// It gave no answer.
    Unanswered,
}

pub fn lacks_account(error: &ApiError) -> bool {
    error.message.contains("error looking up service account")
}

pub struct Objections<'a> {
    pub trial: &'a Trial,
    pub workload: &'a Child,
    /// berth's own guesses for the fields that it does not know.
    pub unknown: &'a [Finding],
}

impl Objections<'_> {
    fn spec(&self) -> &Value {
        self.workload.pod_spec()
    }

    fn locate(&self, path: &str) -> Option<String> {
        self.workload.origin.as_ref()?.locate(path)
    }

    /// The user's field for a path in the pod template, or the one that the template derives from.
    fn field(&self, path: &str) -> String {
        self.locate(path)
            .or_else(|| self.workload.origin.as_ref().map(|origin| origin.field.clone()))
            .unwrap_or_default()
    }

    /// A member of the first container that `is_meant`, or else the pod spec.
    fn container_field(&self, member: &str, is_meant: impl Fn(&Value) -> bool) -> String {
        let found = containers(self.spec()).find(|(_, container)| is_meant(container));
        self.field(&found.map_or_else(|| "spec".to_owned(), |(path, _)| format!("spec.{path}.{member}")))
    }

    pub fn unknown_fields(&self, warnings: &[String]) -> Vec<Finding> {
        let paths = warnings.iter().filter_map(|warning| warning.strip_prefix("unknown field \"")?.strip_suffix('"'));
        let finding = |field: String| match self.unknown.iter().find(|guess| guess.field == field) {
            Some(guess) => Finding { level: Level::Denies, ..guess.clone() },
            None => UNKNOWN_FIELD.at(field, NO_SUCH_FIELD).fix("This cluster's Kubernetes does not have it; remove it"),
        };
        paths.filter_map(|path| self.locate(path)).map(finding).collect()
    }

    /// The causes of a failed validation. `prefix` leads from the tried object to its pod template.
    pub fn structural(&self, error: &ApiError, prefix: &str) -> Vec<Finding> {
        let causes = error.details["causes"].items().iter().filter(|_| error.code == 422);
        let finding = |cause: &Value| {
            let path = cause["field"].text().strip_prefix(prefix).filter(|path| !path.is_empty())?;
            let path = &self.exact_path(path, cause["message"].text());
            if let Some(finding) = self.over_default_limit(path, cause["message"].text()) {
                return Some(finding);
            }
            let (message, fix) = plain(cause["message"].text());
            let finding = match self.locate(path) {
                Some(field) => POD_REFUSED.at(field, message),
                None => POD_REFUSED.at(self.field(path), format!("in the pod made from this, {path}: {message}")),
            };
            Some(Finding { fix, ..finding })
        };
        // A volume with any fault also counts as not found where it is mounted. One that is really missing is our rule.
        let is_echo = |cause: &&Value| {
            cause["reason"] == "FieldValueNotFound" && cause["field"].text().contains(".volumeMounts[")
        };
        let mut causes: Vec<_> = causes.filter(|cause| !is_echo(cause)).collect();
        // One value often breaks several rules, and the first says enough.
        let subject =
            |cause: &Value| (cause["field"].clone(), cause["message"].text().split(": ").take(2).collect::<String>());
        causes.dedup_by_key(|cause| subject(cause));
        causes.into_iter().filter_map(finding).collect()
    }

    /// The server leaves `metadata` out of a template's paths, and the index out of some of a mount's.
    fn exact_path(&self, path: &str, message: &str) -> String {
        if matches!(path, "labels" | "annotations") {
            return format!("metadata.{path}");
        }
        let indexed = || {
            let (at, member) = path.split_once(".volumeMounts.")?;
            let (_, container) = containers(self.spec()).find(|(own, _)| at == format!("spec.{own}"))?;
            let index = container["volumeMounts"]
                .items()
                .iter()
                .position(|mount| message.contains(&mount[member].to_string()))?;
            Some(format!("{at}.volumeMounts[{index}].{member}"))
        };
        indexed().unwrap_or_else(|| path.to_owned())
    }

    /// A LimitRange fills in a missing limit before validation, which then objects to a figure that the user never wrote.
    fn over_default_limit(&self, path: &str, message: &str) -> Option<Finding> {
        let (resource, limit) = message.split_once("must be less than or equal to ")?.1.split_once(" limit of ")?;
        let (at, container) =
            containers(self.spec()).find(|(at, _)| path == format!("spec.{at}.resources.requests"))?;
        let resources = &container["resources"];
        let request =
            Quantity::of(&resources["requests"][resource]).filter(|_| resources["limits"][resource].is_null())?;
        let finding = LIMIT_RANGE.at(
            self.field(&format!("spec.{at}.resources.requests[{resource}]")),
            format!("the request of {request} is above the limit of {limit} that the namespace's LimitRange fills in"),
        );
        Some(finding.fix(self.fix_or_ask(&format!("Set a {resource} limit of at least {request}, or request less"))))
    }

    /// Of a pod that berth writes, the user can change nothing directly.
    fn fix_or_ask(&self, fix: &str) -> String {
        if self.locate("spec").is_some() { fix } else { "Use another namespace, or ask your administrator" }.to_owned()
    }

    pub fn of_pod(&self, error: &ApiError) -> (Vec<Finding>, Stage) {
        let text =
            error.message.split_once("is forbidden: ").map_or(error.message.as_str(), |(_, objection)| objection);
        let whole = self.field("spec");
        let one = |finding, stage| (vec![finding], stage);
        if text.contains("admission webhook") && !error.is_transient() || text.starts_with("ValidatingAdmissionPolicy")
        {
            one(POD_QUESTIONED.at(whole, format!("the pod may not start: {}", shorten(text, 500))), Stage::Elsewhere)
        } else if error.code == 422 {
            (self.structural(error, ""), Stage::Structure)
        } else if error.code == 400 {
            let detail = text.split_once("as a Pod: ").map_or(text, |(_, detail)| detail);
            one(
                POD_REFUSED.at(whole, format!("the API server cannot read the pod: {}", shorten(detail, 300))),
                Stage::Decoding,
            )
        } else if let Some(violations) = text.strip_prefix("violates PodSecurity ") {
            (self.pod_security(violations), Stage::PodSecurity)
        } else if text.contains(" per Container is ") || text.contains(" per Pod is ") {
            (self.limit_range(text), Stage::LimitRange)
        } else if let Some(excess) = text.strip_prefix("exceeded quota: ") {
            let shortage = quota::shortage(excess, &self.trial.replaced).filter(|_| !self.workload.is_stopped());
            (
                shortage
                    .map(|message| QUOTA_EXHAUSTED.at(whole, message).fix("The pod starts when there is room"))
                    .into_iter()
                    .collect(),
                Stage::Quota,
            )
        } else if let Some((quota, needs)) =
            text.strip_prefix("failed quota: ").and_then(|rest| rest.split_once(": must specify "))
        {
            let message = format!(
                "ResourceQuota {quota:?} admits only pods that set {}",
                needs.replace(" for: ", " for container ").replace("; ", " and ")
            );
            one(
                QUOTA_NEEDS_RESOURCES
                    .at(whole, message)
                    .fix(self.fix_or_ask("Set them under the container's resources")),
                Stage::Quota,
            )
        } else if let Some((member, kind)) =
            [("priorityClassName", "PriorityClass"), ("runtimeClassName", "RuntimeClass")]
                .into_iter()
                .find(|(_, kind)| text.contains(kind) && text.ends_with(" found"))
        {
            let finding = MISSING_REFERENCE
                .at(self.field(&format!("spec.{member}")), format!("{kind} {} does not exist", self.spec()[member]));
            one(finding.fix("Nothing starts until it is created"), Stage::Elsewhere)
        } else if lacks_account(error) {
            one(not_checked("the namespace has no service account to try a pod with"), Stage::Elsewhere)
        } else if error.is_transient()
            || text.contains("cannot create resource")
            || text.starts_with("status unknown for quota")
        {
            one(not_checked(&format!("the dry run failed: {}", shorten(text, 150))), Stage::Unanswered)
        } else {
            one(POD_QUESTIONED.at(whole, format!("the pod may not start: {}", shorten(text, 500))), Stage::Elsewhere)
        }
    }

    /// Reads `"level:version": check (detail), check (detail)`.
    fn pod_security(&self, text: &str) -> Vec<Finding> {
        let (policy, violations) = text.split_once(": ").unwrap_or(("", text));
        let level = policy.trim_matches('"').split(':').next().unwrap_or_default();
        let checks = split_outside_brackets(violations).into_iter().map(|check| {
            check
                .split_once(" (")
                .map_or((check, ""), |(name, detail)| (name, detail.strip_suffix(')').unwrap_or(detail)))
        });
        if self.locate("spec").is_none() {
            let names: Vec<_> = checks.map(|(name, _)| name).collect();
            let message = format!(
                "the pod made from this does not meet the namespace's Pod Security level {level:?} ({})",
                names.join(", ")
            );
            return vec![POD_SECURITY.at(self.field("spec"), message).fix("Use a namespace with a lower level")];
        }
        let finding = |(name, detail): (&str, &str)| {
            let is_named = |container: &Value| {
                detail.contains("securityContext") && detail.contains(&container["name"].to_string())
            };
            let volume =
                self.spec()["volumes"].items().iter().position(|volume| detail.contains(&volume["name"].to_string()));
            let field = match volume.filter(|_| name.contains("volume")) {
                Some(index) => self.field(&format!("spec.volumes[{index}]")),
                None => self.container_field("securityContext", is_named),
            };
            // Some details say what to set, and the rest only what was found.
            if detail.contains(" must ") {
                let mut letters = detail.chars();
                let fix: String = letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
                POD_SECURITY.at(field, format!("the namespace's Pod Security level {level:?} is not met")).fix(fix)
            } else {
                POD_SECURITY
                    .at(field, format!("the namespace's Pod Security level {level:?} forbids {name} ({detail})"))
                    .fix("Remove that, or use a namespace with a lower level")
            }
        };
        checks.map(finding).collect()
    }

    /// Reads `maximum cpu usage per Container is 1, but limit is 2`, or a list of such in brackets.
    fn limit_range(&self, text: &str) -> Vec<Finding> {
        let text = text.trim_matches(['[', ']']).replace(", but ", " but ").replace(".  No ", " but no ");
        let finding = |violation: &str| {
            let words: Vec<_> = violation.split(' ').collect();
            match words[..] {
                [bound, resource, "usage", "per", "Container", "is", allowed, "but", side, "is", amount] => {
                    let list = format!("{side}s");
                    let is_meant = |container: &Value| {
                        Quantity::of(&container["resources"][&list][resource]) == Quantity::parse(amount)
                    };
                    let (beyond, within) = if bound == "maximum" { ("above", "most") } else { ("below", "least") };
                    let message = format!(
                        "the {resource} {side} of {amount} is {beyond} the {bound} of the namespace's LimitRange"
                    );
                    LIMIT_RANGE
                        .at(self.container_field(&format!("resources.{list}[{resource}]"), is_meant), message)
                        .fix(self.fix_or_ask(&format!("Ask for at {within} {allowed}")))
                }
                _ => LIMIT_RANGE
                    .at(
                        self.field("spec"),
                        format!("by the namespace's LimitRange, the {}", violation.replace(" but ", ", but ")),
                    )
                    .fix(self.fix_or_ask("Change the containers' resources to fit")),
            }
        };
        text.split(", ").map(finding).collect()
    }
}
