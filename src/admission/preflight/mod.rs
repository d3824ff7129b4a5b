//! Asks the API server, by dry run, whether the pods that an object needs could be created.

mod policies;
mod quota;
mod runner;
mod translator;
mod unknown_fields;
mod validation;
mod wording;

use futures::future::join_all;
use tokio::time::{Instant, timeout_at};

use self::runner::DryRunner;
use self::translator::{ErrorTranslator, Stage};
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
        .map(|dry_run| timeout_at(deadline, new_findings(client, dry_run, &review.unknown_fields)));
    let mut found = Vec::new();
    for result in join_all(dry_runs).await {
        found.extend(result.unwrap_or_else(|_| vec![not_checked("the API server did not answer the dry run in time")]));
    }
    // The API server often blames a whole list or map. Drop its error if one of berth's own already names an entry in
    // it.
    let ours = &review.findings;
    found.retain(|theirs| {
        *theirs.code != POD_REFUSED || !ours.iter().any(|ours| ours.is_error() && ours.field.is_within(&theirs.field))
    });
    let candidates = review.unknown_fields.iter();
    found.extend(candidates.filter_map(|candidate| unknown_fields::outside_the_pods(candidate, &review.dry_runs)));
    // A response shows a limited number of warnings. Those about unknown fields matter least, so they go last.
    found.sort_by_key(|finding| *finding.code == UNKNOWN_FIELD && !finding.is_error());
    add_findings(&mut review.findings, found);
    review.drop_redundant_warnings();
}

/// Dry-runs a workload and returns its findings, without those that the previous workload also has. `candidates` is
/// `Review::unknown_fields`.
async fn new_findings(client: &Client, dry_run: &DryRun, candidates: &[Finding]) -> Vec<Finding> {
    let DryRunOutcome { mut findings, stage, warnings } = try_workload(client, dry_run, &dry_run.workload).await;
    if dry_run.only_warns {
        return findings.into_iter().map(Finding::warning).collect();
    }
    if let Some(previous) = dry_run.previous.as_ref().filter(|_| findings.iter().any(Finding::is_error)) {
        let before = try_workload(client, dry_run, previous).await;
        retain_new(&mut findings, &before.findings);
        // If the old pod failed at an earlier stage or got no response, it is unknown whether these errors are new. So
        // they only warn.
        if before.stage < stage || before.stage == Stage::Inconclusive {
            findings = findings.into_iter().map(Finding::warning).collect();
        }
    }
    let origin = dry_run.workload.origin.iter();
    origin.flat_map(|origin| unknown_fields::dropped(origin, candidates, &warnings)).chain(findings).collect()
}

/// The result of the dry runs of one workload.
struct DryRunOutcome {
    findings: Vec<Finding>,
    stage: Stage,
    /// The API server's warnings about the Pod as berth rendered it.
    warnings: Vec<String>,
}

/// Dry-runs a workload's Pod. That one request covers validation, Pod Security, LimitRanges and quotas, so a valid
/// template needs no other.
async fn try_workload(client: &Client, dry_run: &DryRun, workload: &Child) -> DryRunOutcome {
    let runner = DryRunner { client, dry_run, workload };
    let translator = ErrorTranslator { dry_run, workload };
    let reply = runner.pod(workload.manifest.template()).await;
    let mut refusal = reply.body.err();
    // Mutating webhooks on the workload may add what the pod lacks, and the real pod is made from their result. So try
    // again with the mutated template.
    if refusal.as_ref().is_some_and(|error| webhook_may_fix(&translator, error))
        && let Some(mutated) = runner.mutated_template().await
    {
        refusal = runner.pod(&mutated).await.body.err();
    }
    let (findings, stage) = match refusal {
        Some(error) => explain(&runner, &translator, &error).await,
        None => (Vec::new(), Stage::Passed),
    };
    DryRunOutcome { findings, stage, warnings: reply.warnings }
}

fn webhook_may_fix(translator: &ErrorTranslator<'_>, refusal: &ApiError) -> bool {
    let (findings, stage) = translator.translate(refusal);
    !findings.is_empty() && !matches!(stage, Stage::Decoding | Stage::Inconclusive)
}

/// Turns the error for a refused Pod into findings.
///
/// That error alone does not show whether the user's template is valid. Injected sidecars shift the indexes in its
/// paths and can have errors of their own, and some admission plugins refuse a Pod before it is validated. In those
/// cases the template is also dry-run by itself, as a PodTemplate.
async fn explain(
    runner: &DryRunner<'_>,
    translator: &ErrorTranslator<'_>,
    refusal: &ApiError,
) -> (Vec<Finding>, Stage) {
    let (mut pod_findings, stage) = translator.translate(refusal);
    if !matches!(stage, Stage::Validation | Stage::OtherPlugin | Stage::Inconclusive) {
        return (pod_findings, stage);
    }
    match runner.validate_template().await {
        Ok(()) => (pod_findings, Stage::Validation),
        Err(error) if error.is_invalid() && error.message.starts_with("PodTemplate ") => {
            // The Pod's validation errors repeat the template's at other indexes, so they are dropped.
            pod_findings.retain(|finding| match stage {
                Stage::Validation => *finding.code == LIMIT_RANGE,
                _ => *finding.code != NOT_CHECKED,
            });
            ([translator.invalid_template(&error, "template."), pod_findings].concat(), Stage::Validation)
        }
        // The pod is invalid, but it is unknown whether the template or a webhook is at fault. Report the errors
        // against the template.
        Err(_) if stage == Stage::Validation => (translator.invalid_template(refusal, ""), stage),
        Err(error) => {
            if pod_findings.iter().all(|finding| *finding.code != NOT_CHECKED) {
                pod_findings.push(not_checked(&format!("the dry run failed: {}", shorten(&error.message, 150))));
            }
            (pod_findings, stage)
        }
    }
}
