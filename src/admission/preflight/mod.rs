//! Asks the API server, by dry run, whether the pods that an object needs could be created.

mod objections;
mod quota;
mod wording;

use std::time::Duration;

use futures::future::join_all;
use serde_json::json;
use tokio::time::{Instant, sleep, timeout_at};

use self::objections::{Objections, Stage, lacks_account};
use super::judge::{Judgement, Trial};
use crate::cluster::client::{Client, Reply};
use crate::kinds::add_findings;
use crate::model::child::Child;
use crate::model::codes::{NOT_CHECKED, POD_REFUSED, UNKNOWN_FIELD};
use crate::model::finding::{Finding, retain_new};
use crate::model::json::Json;
use crate::model::object::Object;
use crate::model::resource::{POD, STATEFUL_SET};

pub fn not_checked(why: &str) -> Finding {
    NOT_CHECKED
        .at("spec", format!("admitted without a full check, because {why}"))
        .fix("If the pod cannot start, the status will say why")
}

/// Adds what the dry runs find to the judgement.
pub async fn run(client: &Client, judgement: &mut Judgement, deadline: Instant) {
    let trials =
        judgement.trials.iter().map(|trial| timeout_at(deadline, new_objections(client, trial, &judgement.unknown)));
    let mut found = Vec::new();
    for result in join_all(trials).await {
        found.extend(result.unwrap_or_else(|_| vec![not_checked("the API server did not answer the dry run in time")]));
    }
    // The server often reports a whole list or map where one of our own findings names the entry.
    let ours = &judgement.findings;
    found.retain(|theirs| {
        *theirs.code != POD_REFUSED || !ours.iter().any(|ours| ours.is_error() && ours.is_within(&theirs.field))
    });
    found.extend(judgement.unknown.iter().filter_map(|guess| outside_the_pods(guess, &judgement.trials)));
    add_findings(&mut judgement.findings, found);
    judgement.drop_moot_warnings();
}

/// An unknown field that no dry run carries, such as `containers` one level above the pod spec, would just be ignored.
/// Away from a pod template it only warns, since the installed CRD may be newer than berth.
fn outside_the_pods(guess: &Finding, trials: &[Trial]) -> Option<Finding> {
    let mut origins = trials.iter().filter_map(|trial| trial.workload.origin.as_ref());
    let mut mappings = origins.clone().flat_map(|origin| &origin.fields);
    if mappings.any(|(template, user)| template.starts_with("spec") && guess.is_within(user)) {
        return None;
    }
    Some(if origins.any(|origin| guess.is_within(&origin.field)) { guess.clone() } else { guess.clone().warning() })
}

async fn new_objections(client: &Client, trial: &Trial, unknown: &[Finding]) -> Vec<Finding> {
    let (mut findings, stage) = attempt(client, trial, &trial.workload, unknown).await;
    if let Some(previous) = trial.previous.as_ref().filter(|_| findings.iter().any(Finding::is_error)) {
        let (before, stage_before) = attempt(client, trial, previous, unknown).await;
        retain_new(&mut findings, before);
        // A check that the old pod never reached cannot tell whether its objection is new.
        if stage_before < stage || stage_before == Stage::Unanswered {
            findings = findings
                .into_iter()
                .map(|finding| if *finding.code == UNKNOWN_FIELD { finding } else { finding.warning() })
                .collect();
        }
    }
    findings
}

/// One Pod covers structure, Pod Security, LimitRange and quota. But injected sidecars shift its indexes, and some
/// plugins refuse it before its structure is checked, so then the workload is tried too.
async fn attempt(client: &Client, trial: &Trial, workload: &Child, unknown: &[Finding]) -> (Vec<Finding>, Stage) {
    let objections = Objections { trial, workload, unknown };
    let reply = try_pod(client, &pod(trial, workload), trial.substitute_account.is_some()).await;
    let mut findings = objections.unknown_fields(&reply.warnings);
    let Err(error) = reply.body else { return (findings, Stage::Passed) };
    let (mut of_pod, mut stage) = objections.of_pod(&error);
    if matches!(stage, Stage::Structure | Stage::Elsewhere) {
        let error = client.dry_run(workload.resource, &workload.addressed(&trial.namespace)).await.body.err();
        let structural = error.map(|error| objections.structural(&error, "spec.template.")).unwrap_or_default();
        if !structural.is_empty() {
            of_pod.retain(|finding| *finding.code != POD_REFUSED && *finding.code != NOT_CHECKED);
            findings.extend(structural);
            stage = Stage::Structure;
        }
    }
    findings.extend(of_pod);
    (findings, stage)
}

/// A namespace that the same `kubectl apply` made gets its default service account a moment later, and until then
/// every pod in it is refused.
async fn try_pod(client: &Client, pod: &Object, may_be_early: bool) -> Reply {
    let mut pauses =
        [50, 150, 400].into_iter().filter(|_| may_be_early && pod["spec"]["serviceAccountName"] == "default");
    loop {
        let reply = client.dry_run(&POD, pod).await;
        match pauses.next().filter(|_| reply.body.as_ref().is_err_and(lacks_account)) {
            Some(millis) => sleep(Duration::from_millis(millis)).await,
            None => return reply,
        }
    }
}

fn pod(trial: &Trial, workload: &Child) -> Object {
    let template = &workload.manifest["spec"]["template"];
    let mut pod = Object(json!({
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": {
            "generateName": "preflight-",
            "namespace": trial.namespace,
            "labels": template["metadata"]["labels"],
            "annotations": template["metadata"]["annotations"],
        },
        "spec": template["spec"],
    }));
    if *workload.resource == STATEFUL_SET {
        // Its controller replaces both, so whatever the user wrote works.
        pod.unset(&["spec", "hostname"]);
        pod.unset(&["spec", "subdomain"]);
    }
    if let Some(account) = &trial.substitute_account
        && crate::model::pod::account(&pod["spec"]).is_none_or(crate::model::names::is_subdomain)
    {
        pod.unset(&["spec", "serviceAccount"]);
        pod.set(&["spec", "serviceAccountName"], account.as_str());
    }
    pod
}
