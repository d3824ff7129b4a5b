//! Decides which of berth's guesses about unknown fields stand. The API server tells a field that does not exist from
//! one that is newer than berth, and the guess says whether it is a slip to deny or a stray to warn of.

use crate::admission::review::DryRun;
use crate::framework::child::Origin;
use crate::framework::codes::UNKNOWN_FIELD;
use crate::framework::field::{FieldPath, Segment};
use crate::framework::finding::Finding;
use crate::framework::shape::Shape;

/// The API server's decoder names no more unknown fields than this.
const MAX_NAMED: usize = 100;
/// The API server drops further warnings once it has this many characters of them.
const MAX_CHARACTERS: usize = 4096;

/// Returns a finding for each field that the API server, by the warnings of a Pod's dry run, would drop.
pub fn dropped(origin: &Origin, guesses: &[Finding], warnings: &[String]) -> Vec<Finding> {
    let (named, is_complete) = named_in(warnings);
    // Paths are compared as text, since the server's notation cannot tell a dot in a key from one between keys.
    let fields: Vec<_> = named.iter().filter_map(|path| locate(origin, path)).collect();
    let is_named = |guess: &Finding| {
        let guess = guess.field.to_string();
        // A guess has only the start of a long key.
        let start = guess.strip_suffix("...");
        fields.iter().any(|field| *field == guess || start.is_some_and(|start| field.starts_with(start)))
    };
    // Where the server has not named them all, a slip must not hide behind the others.
    let stands = |guess: &&Finding| is_carried(origin, guess) && (!is_complete || is_named(guess));
    let newer_than_the_cluster = named.iter().filter_map(|path| newer_than_the_cluster(origin, path));
    guesses.iter().filter(stands).cloned().chain(newer_than_the_cluster).collect()
}

/// An unknown field that no dry run carries, such as `containers` one level above the pod spec, would just be ignored.
/// Away from a pod template it only warns, since the installed CRD may be newer than berth.
pub fn outside_the_pods(guess: &Finding, dry_runs: &[DryRun]) -> Option<Finding> {
    let mut origins = dry_runs.iter().filter_map(|dry_run| dry_run.workload.origin.as_ref());
    if origins.clone().any(|origin| is_carried(origin, guess)) {
        return None;
    }
    Some(if origins.any(|origin| guess.field.is_within(&origin.field)) {
        guess.clone()
    } else {
        guess.clone().warning()
    })
}

/// Whether the field goes into the pod spec.
fn is_carried(origin: &Origin, guess: &Finding) -> bool {
    origin.mappings.iter().any(|(template, user)| template.is_under("spec") && guess.field.is_within(user))
}

/// Returns the paths that the warnings call unknown, and whether those are all that the server found.
fn named_in(warnings: &[String]) -> (Vec<String>, bool) {
    let quoted: Vec<_> = warnings.iter().filter_map(|warning| warning.strip_prefix("unknown field ")).collect();
    // A warning that was cut short has lost its closing quote.
    let named: Vec<String> = quoted.iter().filter_map(|path| serde_json::from_str(path).ok()).collect();
    let characters: usize = warnings.iter().map(|warning| warning.chars().count()).sum();
    let is_complete = named.len() == quoted.len() && named.len() < MAX_NAMED && characters < MAX_CHARACTERS;
    (named, is_complete)
}

fn locate(origin: &Origin, path: &str) -> Option<String> {
    origin.mappings.iter().find_map(|(template, user)| {
        let rest = path.strip_prefix(&template.to_string()).filter(|rest| rest.starts_with(['.', '[']))?;
        Some(format!("{user}{rest}"))
    })
}

/// berth has no guess for a field that it knows.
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
        let guesses = [UNKNOWN_FIELD.at(["pod", "slip"], ""), UNKNOWN_FIELD.at(["elsewhere"], "")];
        dropped(&Origin::pod_spec(["pod"]), &guesses, warnings)
            .iter()
            .map(|finding| finding.field.to_string())
            .collect()
    }

    fn unknown(name: impl std::fmt::Display) -> String {
        format!("unknown field \"spec.{name}\"")
    }

    #[test]
    fn a_guess_stands_if_the_server_names_it_and_a_known_field_is_reported_without_one() {
        assert_eq!(fields(&[]), [""; 0]);
        assert_eq!(fields(&["slip", "storedBefore", "hostUsers"].map(unknown)), ["pod.slip", "pod.hostUsers"]);
    }

    #[test]
    fn every_guess_stands_where_the_servers_list_may_be_cut_off() {
        let many = |count: usize| (0..count).map(unknown).collect::<Vec<_>>();
        assert_eq!(fields(&many(MAX_NAMED - 1)), [""; 0]);
        for warnings in [many(MAX_NAMED), vec!["é".repeat(MAX_CHARACTERS)], vec!["unknown field \"spec.lo".to_owned()]]
        {
            assert_eq!(fields(&warnings), ["pod.slip"]);
        }
    }
}
