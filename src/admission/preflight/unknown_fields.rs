//! Decides which unknown fields to report.
//!
//! Parsing gives a candidate finding for each field that berth does not know: an error if the field looks like a typo,
//! and otherwise a warning. But the field may just be newer than berth. The dry run settles that, because the API
//! server warns about each field that it does not know either.

use crate::admission::review::DryRun;
use crate::framework::child::Origin;
use crate::framework::codes::UNKNOWN_FIELD;
use crate::framework::field::{FieldPath, Segment};
use crate::framework::finding::Finding;
use crate::framework::shape::Shape;

/// The API server's decoder names no more unknown fields than this.
const MAX_REPORTED_FIELDS: usize = 100;
/// The API server drops further warnings once it has this many characters of them.
const MAX_WARNING_CHARS: usize = 4096;

/// Returns a finding for each field that the API server would drop, according to the warnings from the Pod's dry run.
pub fn dropped(origin: &Origin, candidates: &[Finding], warnings: &[String]) -> Vec<Finding> {
    let (named, is_complete) = named_in(warnings);
    // Paths are compared as text, since the server's notation cannot tell a dot in a key from one between keys.
    let fields: Vec<_> = named.iter().filter_map(|path| locate(origin, path)).collect();
    let is_named = |candidate: &Finding| {
        let candidate = candidate.field.to_string();
        // A long key is shortened in a finding and ends in "...", so it is matched by prefix.
        let start = candidate.strip_suffix("...");
        fields.iter().any(|field| *field == candidate || start.is_some_and(|start| field.starts_with(start)))
    };
    // If the API server's list may be cut off, every candidate is reported. Otherwise a typo could hide behind many
    // other unknown fields.
    let is_reported = |candidate: &&Finding| is_in_pod_spec(origin, candidate) && (!is_complete || is_named(candidate));
    let newer_than_the_cluster = named.iter().filter_map(|path| newer_than_the_cluster(origin, path));
    candidates.iter().filter(is_reported).cloned().chain(newer_than_the_cluster).collect()
}

/// Reports an unknown field that is in no dry run and would be silently ignored, such as `containers` one level above
/// the pod spec. Outside the field that a pod template comes from, the finding is only a warning, because the installed
/// CRD may be newer than berth.
pub fn outside_the_pods(candidate: &Finding, dry_runs: &[DryRun]) -> Option<Finding> {
    let mut origins = dry_runs.iter().filter_map(|dry_run| dry_run.workload.origin.as_ref());
    if origins.clone().any(|origin| is_in_pod_spec(origin, candidate)) {
        return None;
    }
    Some(if origins.any(|origin| candidate.field.is_within(&origin.field)) {
        candidate.clone()
    } else {
        candidate.clone().warning()
    })
}

/// Whether the candidate's field is copied into the pod spec, and so is part of the dry run.
fn is_in_pod_spec(origin: &Origin, candidate: &Finding) -> bool {
    origin.mappings.iter().any(|(template, user)| template.is_under("spec") && candidate.field.is_within(user))
}

/// Returns the paths that the warnings call unknown, and whether those are all that the server found.
fn named_in(warnings: &[String]) -> (Vec<String>, bool) {
    let quoted: Vec<_> = warnings.iter().filter_map(|warning| warning.strip_prefix("unknown field ")).collect();
    // A warning that was cut short has lost its closing quote.
    let named: Vec<String> = quoted.iter().filter_map(|path| serde_json::from_str(path).ok()).collect();
    let characters: usize = warnings.iter().map(|warning| warning.chars().count()).sum();
    let is_complete =
        named.len() == quoted.len() && named.len() < MAX_REPORTED_FIELDS && characters < MAX_WARNING_CHARS;
    (named, is_complete)
}

fn locate(origin: &Origin, path: &str) -> Option<String> {
    origin.mappings.iter().find_map(|(template, user)| {
        let rest = path.strip_prefix(&template.to_string()).filter(|rest| rest.starts_with(['.', '[']))?;
        Some(format!("{user}{rest}"))
    })
}

/// Warns about a field that berth knows and the cluster's Kubernetes does not. Such a field has no candidate finding.
fn newer_than_the_cluster(origin: &Origin, path: &str) -> Option<Finding> {
    let path = FieldPath::from_server(path);
    let steps: Vec<&str> =
        path.segments().iter().map(|segment| if let Segment::Field(name) = segment { name } else { "[]" }).collect();
    if matches!(Shape::pod_template(&steps), Shape::Any) {
        return None;
    }
    let finding =
        UNKNOWN_FIELD.at(origin.locate(&path)?, "this cluster's Kubernetes has no such field, and ignores it");
    Some(finding.fix("Remove it").warning())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fields(warnings: &[String]) -> Vec<String> {
        let candidates = [UNKNOWN_FIELD.at(["pod", "slip"], ""), UNKNOWN_FIELD.at(["elsewhere"], "")];
        dropped(&Origin::pod_spec(["pod"]), &candidates, warnings)
            .iter()
            .map(|finding| finding.field.to_string())
            .collect()
    }

    fn unknown(name: impl std::fmt::Display) -> String {
        format!("unknown field \"spec.{name}\"")
    }

    #[test]
    fn a_candidate_is_reported_if_the_server_names_it_and_a_known_field_needs_no_candidate() {
        assert_eq!(fields(&[]), [""; 0]);
        assert_eq!(fields(&["slip", "storedBefore", "hostUsers"].map(unknown)), ["pod.slip", "pod.hostUsers"]);
    }

    #[test]
    fn every_candidate_is_reported_if_the_servers_list_may_be_cut_off() {
        let many = |count: usize| (0..count).map(unknown).collect::<Vec<_>>();
        assert_eq!(fields(&many(MAX_REPORTED_FIELDS - 1)), [""; 0]);
        for warnings in
            [many(MAX_REPORTED_FIELDS), vec!["é".repeat(MAX_WARNING_CHARS)], vec!["unknown field \"spec.lo".to_owned()]]
        {
            assert_eq!(fields(&warnings), ["pod.slip"]);
        }
    }
}
