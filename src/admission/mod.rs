//! The mutating and validating webhooks. The modules `review` and `children` are pure, and `berth check` uses them too.
//! The other modules handle HTTP and the dry runs.

mod callers;
mod children;
mod limits;
mod metrics;
mod preflight;
mod queue;
pub mod review;
pub mod router;
#[cfg(test)]
mod tests;
pub mod wire;

use std::sync::Arc;
use std::time::Duration;

use tokio::time::{Instant, timeout_at};

pub use self::metrics::Metrics;
use crate::cluster::cache::Cache;
use crate::cluster::client::Client;
use crate::cluster::view::CacheView;
use crate::framework::dynamic::{AnyKind, Kinds};
use crate::framework::finding::{Finding, add_findings};
use crate::framework::view::Context;
use crate::k8s::names::namespace_setting;
use crate::k8s::object::Object;

#[derive(Clone, Debug, clap::Args)]
#[group(id = "admission")]
pub struct Settings {
    /// Dry-run each new or changed pod template, and report what the API server objects to
    #[arg(long, action = clap::ArgAction::Set, default_value = "true")]
    pub preflight: bool,
    /// How long one admission may wait for the API server before it admits with a warning; at most 8s
    #[arg(long, default_value = "3s", value_name = "DURATION", value_parser = preflight_timeout)]
    pub preflight_timeout: Duration,
    /// The namespaces whose pods may call the webhooks, as an API server's tunnel does. Other pods are refused
    #[arg(long, value_delimiter = ',', default_value = "kube-system", value_name = "NAMESPACES", value_parser = namespace_setting)]
    pub webhook_trusted_namespaces: Vec<String>,
}

/// Parses `--preflight-timeout`. The limit is 8s because the API server waits only ten seconds for a webhook.
fn preflight_timeout(text: &str) -> Result<Duration, String> {
    let duration = crate::k8s::duration::setting(text)?;
    if duration > Duration::from_secs(8) { Err("expected at most 8s".to_owned()) } else { Ok(duration) }
}

/// What the webhooks need to answer a review.
pub struct Admission {
    pub kinds: Kinds,
    pub client: Client,
    pub cache: Arc<Cache>,
    pub settings: Settings,
    pub metrics: Metrics,
}

impl Admission {
    /// Returns how long a review may wait in the queue. The rest of the API server's ten seconds is kept for preflight.
    fn queue_timeout(&self) -> Duration {
        Duration::from_secs(9).saturating_sub(self.settings.preflight_timeout)
    }

    async fn mutate(&self, kind: &dyn AnyKind, object: &Object, old: Option<&Object>) -> (Object, Vec<Finding>) {
        let deadline = Instant::now() + self.settings.preflight_timeout;
        self.read(&CacheView::for_admission(&self.cache), deadline, |cx| review::mutate(kind, object, old, cx)).await.0
    }

    async fn validate(&self, kind: &dyn AnyKind, object: Object, old: Option<Object>) -> Vec<Finding> {
        if !review::is_exempt(kind, &object, old.as_ref()) {
            self.review(kind, object, old).await
        } else if review::needs_advice(kind, &object, old.as_ref()) {
            // An exempt update is admitted while berth is down, so berth must not deny it while it is up. Errors become
            // warnings.
            self.review(kind, object, old).await.into_iter().map(Finding::warning).collect()
        } else {
            Vec::new()
        }
    }

    async fn review(&self, kind: &dyn AnyKind, object: Object, old: Option<Object>) -> Vec<Finding> {
        let deadline = Instant::now() + self.settings.preflight_timeout;
        // The view must outlive the dry runs, because it holds the memory permit for any large object that they were
        // made from.
        let view = CacheView::for_admission(&self.cache);
        let (mut review, is_complete) = {
            let new = kind.parse(object);
            let old = old.map(|old| kind.parse(old));
            self.read(&view, deadline, |cx| review::review(&self.kinds, &new, old.as_ref(), cx)).await
        };
        // The API server has already dropped the metadata fields that it does not know. Any that remain are valid
        // fields that are newer than berth, so only those under `spec` are reported.
        review.unknown_fields.retain(|candidate| candidate.field.is_under("spec"));
        if is_complete && self.settings.preflight {
            preflight::run(&self.client, &mut review, deadline).await;
        } else {
            // Only a dry run can tell a misspelt pod field from one that is newer than berth, so without it these only
            // warn.
            add_findings(&mut review.findings, review.unknown_fields.into_iter().map(Finding::warning).collect());
        }
        if !is_complete {
            review.findings.push(preflight::not_checked("the API server did not say whether what it refers to exists"));
        } else if let Some(unknown) = review.unknown {
            review.findings.push(preflight::not_checked(&unknown.to_string()));
        }
        if let Some(note) = review.denial_note {
            review::explain_refusal(&mut review.findings, note);
        }
        review.findings
    }

    /// Runs `compute`, and fetches from the API server what it reads that is not cached. The `bool` is false if a fetch
    /// failed or the deadline passed, in which case the result is based on partial data.
    async fn read<T>(&self, view: &CacheView<'_>, deadline: Instant, compute: impl Fn(Context) -> T) -> (T, bool) {
        match timeout_at(deadline, view.resolve(&self.client, &compute)).await {
            Ok(result) => (result, !view.has_failed_fetches()),
            Err(_) => (compute(view.context()), false),
        }
    }
}
