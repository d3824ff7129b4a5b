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

/// Where the API server stopped, in the order of its checks.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Stage {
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
            None => UNKNOWN_FIELD.at(field, "this cluster's version of Kubernetes has no such field").fix("Remove it"),
        };
        paths.filter_map(|path| self.locate(path)).map(finding).collect()
    }

    /// The causes of a failed validation. `prefix` leads from the tried object to its pod template.
    pub fn structural(&self, error: &ApiError, prefix: &str) -> Vec<Finding> {
        let causes = error.details["causes"].items().iter().filter(|_| error.code == 422);
        let finding = |cause: &Value| {
            let path = cause["field"].text().strip_prefix(prefix).filter(|path| !path.is_empty())?;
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
        causes.filter(|cause| !is_echo(cause)).filter_map(finding).collect()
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
                Stage::Structure,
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
                needs.replace(" for: ", " for container ")
            );
            one(QUOTA_NEEDS_RESOURCES.at(whole, message).fix("Set them under the container's resources"), Stage::Quota)
        } else if let Some((member, kind)) =
            [("priorityClassName", "PriorityClass"), ("runtimeClassName", "RuntimeClass")]
                .into_iter()
                .find(|(_, kind)| text.contains(kind) && text.ends_with(" found"))
        {
            let finding = MISSING_REFERENCE
                .at(self.field(&format!("spec.{member}")), format!("{kind} {} does not exist", self.spec()[member]));
            one(finding.fix("Nothing starts until it is created"), Stage::Elsewhere)
        } else if text.contains("error looking up service account") {
            // The namespace is so new that it has no account at all.
            (Vec::new(), Stage::Elsewhere)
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
            let finding = POD_SECURITY.at(
                self.container_field("securityContext", is_named),
                format!("the namespace's Pod Security level {level:?} is not met: {name}"),
            );
            let mut letters = detail.chars();
            Finding { fix: letters.next().map(|first| first.to_uppercase().chain(letters).collect()), ..finding }
        };
        checks.map(finding).collect()
    }

    /// Reads `maximum cpu usage per Container is 1, but limit is 2`, or a list of such in brackets.
    fn limit_range(&self, text: &str) -> Vec<Finding> {
        let text = text.trim_matches(['[', ']']).replace(", but ", " but ");
        let finding = |violation: &str| {
            let words: Vec<_> = violation.split(' ').collect();
            let (field, fix) = match words[..] {
                [bound, resource, "usage", "per", "Container", "is", allowed, "but", side, "is", amount] => {
                    let list = format!("{side}s");
                    let is_meant = |container: &Value| {
                        Quantity::of(&container["resources"][&list][resource]) == Quantity::parse(amount)
                    };
                    let fix = format!("Ask for at {} {allowed}", if bound == "maximum" { "most" } else { "least" });
                    (self.container_field(&format!("resources.{list}[{resource}]"), is_meant), fix)
                }
                _ => (self.field("spec"), "Change the containers' resources to fit".to_owned()),
            };
            LIMIT_RANGE
                .at(field, format!("by the namespace's LimitRange, the {}", violation.replace(" but ", ", but ")))
                .fix(fix)
        };
        text.split(", ").map(finding).collect()
    }
}
