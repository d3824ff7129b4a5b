//! The mutating and validating webhooks. `judge` is pure and also serves `berth check`; the rest is HTTP and dry runs.

#[cfg(test)]
mod fuzz;
pub mod judge;
mod limits;
mod preflight;
mod review;
pub mod router;

use std::sync::Arc;
use std::time::Duration;

use tokio::time::{Instant, timeout_at};

use crate::cluster::cache::Cache;
use crate::cluster::client::Client;
use crate::cluster::reading::Reading;
use crate::kinds::{Kinds, Subject, add_findings};
use crate::model::finding::Finding;
use crate::model::object::Object;
use crate::model::view::Context;

#[derive(Clone, Debug, clap::Args)]
#[group(id = "admission")]
pub struct Settings {
    /// Dry-run each new or changed pod template, and report what the API server objects to
    #[arg(long, action = clap::ArgAction::Set, default_value = "true")]
    pub preflight: bool,
    /// How long one admission may wait for the API server before it admits with a warning; at most 8s
    #[arg(long, default_value = "3s", value_name = "DURATION", value_parser = patience)]
    pub preflight_timeout: Duration,
}

/// The API server gives a webhook ten seconds.
fn patience(text: &str) -> Result<Duration, String> {
    let duration = crate::model::duration::setting(text)?;
    if duration > Duration::from_secs(8) { Err("expected at most 8s".to_owned()) } else { Ok(duration) }
}

pub struct Admission {
    pub kinds: Kinds,
    pub client: Client,
    pub cache: Arc<Cache>,
    pub settings: Settings,
}

impl Admission {
    /// The object with its defaults, and what there is to say about them.
    async fn mutate(&self, subject: Subject<'_>, object: &Object, old: Option<&Object>) -> (Object, Vec<Finding>) {
        let deadline = Instant::now() + self.settings.preflight_timeout;
        self.read(deadline, |cx| judge::mutate(subject.rules, object, old, cx)).await.0
    }

    async fn validate(&self, subject: Subject<'_>, object: &Object, old: Option<&Object>) -> Vec<Finding> {
        let deadline = Instant::now() + self.settings.preflight_timeout;
        let (mut judgement, is_complete) =
            self.read(deadline, |cx| judge::judge(&self.kinds, subject, object, old, cx)).await;
        // The API server has already dropped unknown metadata, so what is left is newer than berth.
        judgement.unknown.retain(|guess| guess.is_within("spec"));
        if is_complete && self.settings.preflight {
            preflight::run(&self.client, &mut judgement, deadline).await;
            return judgement.findings;
        }
        // Only a dry run can tell a misspelt pod field from a new one.
        add_findings(&mut judgement.findings, judgement.unknown.into_iter().map(Finding::warning).collect());
        if !is_complete {
            judgement
                .findings
                .push(preflight::not_checked("the API server did not say whether what it refers to exists"));
        }
        judgement.findings
    }

    /// Runs pure code with all the answers that the API server gives by the deadline, and says whether that was all.
    async fn read<T>(&self, deadline: Instant, compute: impl Fn(Context) -> T) -> (T, bool) {
        let reading = Reading::for_admission(&self.cache);
        match timeout_at(deadline, reading.settle(&self.client, &compute)).await {
            Ok(result) => (result, !reading.has_gaps()),
            Err(_) => (compute(reading.context()), false),
        }
    }
}

/// What the API server would make of `object`, given the response to a review that mutated it.
#[cfg(test)]
pub fn patched_by_review(object: &Object, mutated: &Object) -> Object {
    use base64::Engine;
    let body = serde_json::json!({"request": {"uid": "u", "object": object.0}}).to_string();
    let review =
        review::Request::decode(body.as_bytes()).unwrap().respond(&crate::model::resource::POD, &[], Some(mutated));
    let mut patched = object.clone();
    if let Some(patch) = review["response"]["patch"].as_str() {
        let patch: json_patch::Patch =
            serde_json::from_slice(&base64::prelude::BASE64_STANDARD.decode(patch).unwrap()).unwrap();
        json_patch::patch(&mut patched, &patch).unwrap();
    }
    patched
}
