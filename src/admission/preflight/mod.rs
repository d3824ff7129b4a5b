//! Asks the API server, by dry run, whether the pods that an object needs could be created.

mod objections;
mod policies;
mod quota;
mod trial;
mod unknown_fields;
mod validation;
mod wording;

use futures::future::join_all;
use tokio::time::{Instant, timeout_at};

use self::objections::{Objections, Stage};
use self::trial::Trial;
use super::review::{DryRun, Review};
use crate::cluster::client::Client;
use crate::framework::child::Child;
use crate::framework::codes::{LIMIT_RANGE, NOT_CHECKED, POD_REFUSED, UNKNOWN_FIELD};
use crate::framework::finding::{Finding, add_findings, retain_new, shorten};
use crate::k8s::api_error::ApiError;

pub fn not_checked(why: &str) -> Finding {
    NOT_CHECKED
        .at(["spec"], format!("admitted without a full check, because {why}"))
        .fix("If the pod cannot start, the status will say why")
}

/// Adds what the dry runs find to the review.
pub async fn run(client: &Client, review: &mut Review, deadline: Instant) {
    let dry_runs = review
        .dry_runs
        .iter()
        .map(|dry_run| timeout_at(deadline, new_objections(client, dry_run, &review.unknown_fields)));
    let mut found = Vec::new();
    for result in join_all(dry_runs).await {
        found.extend(result.unwrap_or_else(|_| vec![not_checked("the API server did not answer the dry run in time")]));
    }
    // The server often reports a whole list or map where one of our own findings names the entry.
    let ours = &review.findings;
    found.retain(|theirs| {
        *theirs.code != POD_REFUSED || !ours.iter().any(|ours| ours.is_error() && ours.field.is_within(&theirs.field))
    });
    let guesses = review.unknown_fields.iter();
    found.extend(guesses.filter_map(|guess| unknown_fields::outside_the_pods(guess, &review.dry_runs)));
    // An answer shows only so many warnings, and stray fields matter least.
    found.sort_by_key(|finding| *finding.code == UNKNOWN_FIELD && !finding.is_error());
    add_findings(&mut review.findings, found);
    review.drop_moot_warnings();
}

/// `guesses` are for the fields that berth does not know and the old object did not have.
async fn new_objections(client: &Client, dry_run: &DryRun, guesses: &[Finding]) -> Vec<Finding> {
    let Attempt { mut findings, stage, warnings } = attempt(client, dry_run, &dry_run.workload).await;
    if dry_run.only_warns {
        return findings.into_iter().map(Finding::warning).collect();
    }
    if let Some(previous) = dry_run.previous.as_ref().filter(|_| findings.iter().any(Finding::is_error)) {
        let before = attempt(client, dry_run, previous).await;
        retain_new(&mut findings, before.findings);
        // A check that the old pod never reached cannot tell whether its objection is new.
        if before.stage < stage || before.stage == Stage::Unanswered {
            findings = findings.into_iter().map(Finding::warning).collect();
        }
    }
    let origin = dry_run.workload.origin.iter();
    origin.flat_map(|origin| unknown_fields::dropped(origin, guesses, &warnings)).chain(findings).collect()
}

/// What the dry runs of one workload came to.
struct Attempt {
    findings: Vec<Finding>,
    stage: Stage,
    /// The API server's warnings about the Pod as berth rendered it.
    warnings: Vec<String>,
}

/// One Pod covers structure, Pod Security, LimitRange and quota, so a sound template costs one dry run.
async fn attempt(client: &Client, dry_run: &DryRun, workload: &Child) -> Attempt {
    let (trial, objections) = (Trial { client, dry_run, workload }, Objections { dry_run, workload });
    let reply = trial.pod(workload.manifest.template()).await;
    let mut refusal = reply.body.err();
    // The real pod is made from the template as the workload's webhooks leave it, and they may supply what is missing.
    if refusal.as_ref().is_some_and(|error| may_be_mended(&objections, error))
        && let Some(mutated) = trial.mutated_template().await
    {
        refusal = trial.pod(&mutated).await.body.err();
    }
    let (findings, stage) = match refusal {
        Some(error) => explain(&trial, &objections, &error).await,
        None => (Vec::new(), Stage::Passed),
    };
    Attempt { findings, stage, warnings: reply.warnings }
}

fn may_be_mended(objections: &Objections<'_>, refusal: &ApiError) -> bool {
    let (findings, stage) = objections.of_pod(refusal);
    !findings.is_empty() && !matches!(stage, Stage::Decoding | Stage::Unanswered)
}

/// A refused Pod does not show whether its template is valid: injected sidecars shift its indexes and bring faults of
/// their own, and some plugins refuse it before it is validated. So then the template is validated by itself.
async fn explain(trial: &Trial<'_>, objections: &Objections<'_>, refusal: &ApiError) -> (Vec<Finding>, Stage) {
    let (mut of_pod, stage) = objections.of_pod(refusal);
    if !matches!(stage, Stage::Structure | Stage::Elsewhere | Stage::Unanswered) {
        return (of_pod, stage);
    }
    match trial.bare_template().await {
        Ok(()) => (of_pod, Stage::Structure),
        Err(error) if error.is_invalid() && error.message.starts_with("PodTemplate ") => {
            // The Pod's own causes repeat the template's, at other indexes.
            of_pod.retain(|finding| match stage {
                Stage::Structure => *finding.code == LIMIT_RANGE,
                _ => *finding.code != NOT_CHECKED,
            });
            ([objections.invalid_template(&error, "template."), of_pod].concat(), Stage::Structure)
        }
        // Nothing tells whose fault it is, but the pod is known to be invalid.
        Err(_) if stage == Stage::Structure => (objections.invalid_template(refusal, ""), stage),
        Err(error) => {
            if of_pod.iter().all(|finding| *finding.code != NOT_CHECKED) {
                of_pod.push(not_checked(&format!("the dry run failed: {}", shorten(&error.message, 150))));
            }
            (of_pod, stage)
        }
    }
}
