//! Translates the errors of Pod Security, of LimitRanges, and of quotas that require requests or limits to be set.
//! These errors come as one sentence for the whole pod, with no field paths.

use serde_json::Value;

use super::translator::{ErrorTranslator, injected_warning, pod_spec};
use super::wording::split_outside_brackets;
use crate::framework::codes::{LIMIT_RANGE, POD_SECURITY, QUOTA_NEEDS_RESOURCES};
use crate::framework::field::FieldPath;
use crate::framework::finding::Finding;
use crate::k8s::json::Json;
use crate::k8s::quantity::Quantity;

impl ErrorTranslator<'_> {
    /// Returns the path, within the pod template, of the first container that matches the predicate.
    fn find_container(&self, is_match: impl Fn(&Value) -> bool) -> Option<FieldPath> {
        let spec = self.workload.pod_spec();
        spec.containers().find(|container| is_match(container.json())).map(|container| pod_spec().container(container))
    }

    fn has_container(&self, name: &str) -> bool {
        self.workload.pod_spec().containers().any(|container| container.name() == name)
    }

    /// Whether a Pod Security violation is only about injected containers or volumes: it names some, and none of them
    /// is in the template.
    fn is_only_about_injected(&self, detail: &str) -> bool {
        let is_own = |(noun, name): &(&str, &str)| match *noun {
            "volume" => self.workload.pod_spec().volume_names().any(|own| own == *name),
            _ => self.has_container(name),
        };
        let subjects = subjects(detail);
        !subjects.is_empty() && !subjects.iter().any(is_own) && !detail.contains("pod and ")
    }

    /// Translates a Pod Security error of the form `"level:version": check (detail), check (detail)`.
    pub fn pod_security(&self, text: &str) -> Vec<Finding> {
        let (policy, violations) = text.split_once(": ").unwrap_or(("", text));
        let level = policy.trim_matches('"').split(':').next().unwrap_or_default();
        let checks = split_outside_brackets(violations).into_iter().map(|check| {
            check
                .split_once(" (")
                .map_or((check, ""), |(name, detail)| (name, detail.strip_suffix(')').unwrap_or(detail)))
        });
        let (foreign, own): (Vec<_>, Vec<_>) = checks.partition(|(_, detail)| self.is_only_about_injected(detail));
        let mut findings = if own.is_empty() { Vec::new() } else { self.own_violations(level, own) };
        findings.extend(foreign.into_iter().map(|(_, detail)| {
            injected_warning(&format!("what the namespace's Pod Security level {level:?} forbids: {detail}"))
        }));
        findings
    }

    /// Returns the findings for violations that are in the template. Each of `checks` is a check's name and its detail.
    fn own_violations(&self, level: &str, checks: Vec<(&str, &str)>) -> Vec<Finding> {
        if !self.is_users_pod() {
            let names: Vec<_> = checks.iter().map(|(name, _)| *name).collect();
            let message = format!(
                "the pod made from this does not meet the namespace's Pod Security level {level:?} ({})",
                names.join(", ")
            );
            return vec![POD_SECURITY.at(self.field(&pod_spec()), message).fix("Use a namespace with a lower level")];
        }
        let finding = |(name, detail): (&str, &str)| {
            let is_named = |container: &Value| {
                detail.contains("securityContext") && detail.contains(&container["name"].to_string())
            };
            let volume = self.workload.pod_spec().json()["volumes"]
                .items()
                .iter()
                .position(|volume| detail.contains(&volume["name"].to_string()));
            let field = match volume.filter(|_| name.contains("volume")) {
                Some(index) => self.field(&pod_spec().item("volumes", index)),
                None => self
                    .field(&self.find_container(is_named).map_or_else(pod_spec, |path| path.field("securityContext"))),
            };
            // A detail with "must" says what to set, so it serves as the fix. Other details say only what was found.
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
        checks.into_iter().map(finding).collect()
    }

    /// Translates a LimitRange error such as `maximum cpu usage per Container is 1, but limit is 2`, or a list of them
    /// in brackets.
    pub fn limit_range(&self, text: &str) -> Vec<Finding> {
        let text = text.trim_matches(['[', ']']).replace(", but ", " but ").replace(".  No ", " but no ");
        let is_pod_level = text.contains(" per Pod ") && !self.workload.pod_spec().json()["resources"].is_blank();
        let holder = if is_pod_level { "pod's own" } else { "containers'" };
        let finding = |violation: &str| {
            let words: Vec<_> = violation.split(' ').collect();
            match words[..] {
                [bound, resource, "usage", "per", "Container", "is", allowed, "but", side, "is", amount] => {
                    let (beyond, within) = if bound == "maximum" { ("above", "most") } else { ("below", "least") };
                    let message = format!(
                        "the {resource} {side} of {amount} is {beyond} the {bound} of the namespace's LimitRange"
                    );
                    let list = format!("{side}s");
                    let is_match = |container: &Value| {
                        let resources = &container["resources"];
                        // A request that is left out equals the limit.
                        let written = resources[&list].get(resource).unwrap_or(&resources["limits"][resource]);
                        Quantity::of(written).map(Quantity::ceil_milli) == Quantity::parse(amount)
                    };
                    let Some(container) = self.find_container(is_match) else {
                        return injected_warning(&format!("an amount that is out of bounds: {message}"));
                    };
                    LIMIT_RANGE
                        .at(self.field(&container.field("resources").field(list).key(resource)), message)
                        .fix(self.fix_if_editable(&format!("Ask for at {within} {allowed}")))
                }
                _ => LIMIT_RANGE
                    .at(
                        self.field(&pod_spec()),
                        format!("by the namespace's LimitRange, the {}", violation.replace(" but ", ", but ")),
                    )
                    .fix(self.fix_if_editable(&format!("Change the {holder} resources to fit"))),
            }
        };
        text.split(", ").map(finding).collect()
    }

    /// Translates a quota's "must specify" error. `needs` has the form `limits.cpu for: a,b; requests.cpu for: a`.
    pub fn quota_needs(&self, quota: &str, needs: &str) -> Finding {
        let message = format!(
            "ResourceQuota {quota:?} admits only pods that set {}",
            needs.replace(" for: ", " for container ").replace("; ", " and ")
        );
        let lists = needs.split("; ").filter_map(|need| need.split_once(" for: "));
        let containers: Vec<_> = lists.flat_map(|(_, names)| names.split(',')).collect();
        if !containers.is_empty() && !containers.iter().any(|name| self.has_container(name)) {
            return injected_warning(&format!("a container without amounts: {message}"));
        }
        QUOTA_NEEDS_RESOURCES
            .at(self.field(&pod_spec()), message)
            .fix(self.fix_if_editable("Set them under the container's resources"))
    }
}

/// Returns the containers and volumes that a Pod Security violation names, as pairs such as `("volume", "data")`.
fn subjects(detail: &str) -> Vec<(&'static str, &str)> {
    let mut subjects = Vec::new();
    let mut noun = None;
    let mut parts = detail.split('"');
    while let (Some(before), Some(quoted)) = (parts.next(), parts.next()) {
        if before != ", " {
            let word = before.trim_end().trim_end_matches('s');
            noun = ["container", "volume"].into_iter().find(|noun| word.ends_with(noun));
        }
        subjects.extend(noun.map(|noun| (noun, quoted)));
    }
    subjects
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_containers_and_volumes_are_subjects() {
        assert_eq!(
            subjects(
                r#"containers "a", "b" must not include "NET_ADMIN", "NET_RAW" in securityContext.capabilities.add"#
            ),
            [("container", "a"), ("container", "b")]
        );
        assert_eq!(subjects(r#"volume "root" uses restricted volume type "hostPath""#), [("volume", "root")]);
        assert_eq!(subjects("hostNetwork=true"), []);
    }
}
