//! The writes of one pass, in order, and what their failures mean for the status and the next attempt.

use std::time::{Duration, Instant};

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use ring::rand::{SecureRandom, SystemRandom};
use serde_json::Value;
use tracing::{debug, info, warn};

use super::decide::{Agenda, Decision, Step};
use super::{Engine, events, rollout};
use crate::cluster::client::ApiError;
use crate::model::child::{Amendment, Child};
use crate::model::condition::{Cause, Notice};
use crate::model::json::Json;
use crate::model::object::Object;
use crate::model::outcome::{Failure, Happening, Outcome, QUOTA_EXCEEDED};
use crate::model::resource::{Resource, Watch};

/// Transient errors change no status until this many passes in a row have failed.
const PATIENCE: u32 = 5;

/// When the next pass is due, from the least to the most urgent.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Eq, Ord)]
pub enum Retry {
    #[default]
    Routine,
    /// The object was refused as invalid. An edit wakes it, but a policy that is lifted does not.
    AtResync,
    /// Nothing that is watched will announce the remedy.
    Slowly,
    Soon,
}

pub struct Writes<'a> {
    engine: &'a Engine,
    pub parent: Object,
    earlier_failures: u32,
    pub outcome: Outcome,
    pub retry: Retry,
    /// Whether a write was cut short by something that should pass, so that the status would mislead.
    pub is_unsettled: bool,
    pub has_written: bool,
    pub steps: Vec<(String, Duration)>,
}

impl<'a> Writes<'a> {
    pub fn new(engine: &'a Engine, parent: Object, earlier_failures: u32) -> Self {
        Self {
            engine,
            parent,
            earlier_failures,
            outcome: Outcome::default(),
            retry: Retry::Routine,
            is_unsettled: false,
            has_written: false,
            steps: Vec::new(),
        }
    }

    pub async fn carry_out(&mut self, agenda: Agenda) {
        self.outcome.obstacles = agenda.plan.obstacles;
        if let Some(amendment) = agenda.plan.amendment {
            self.amend(amendment).await;
        }
        let mut incomplete = Vec::new();
        for decision in agenda.decisions {
            let part = decision.child.part.clone();
            if !self.converge(decision, !incomplete.contains(&part)).await {
                incomplete.push(part);
            }
        }
        for (resource, object) in &agenda.prunings {
            self.delete(resource, object).await;
        }
        for deletion in agenda.plan.deletions {
            if self.delete(deletion.resource, &deletion.object).await {
                // A peer's owner is the one who will wonder where it went.
                let is_peer = deletion.resource == self.engine.kind.about().resource;
                self.announce(is_peer.then_some(&deletion.object), &deletion.notice).await;
            }
        }
    }

    async fn amend(&mut self, amendment: Amendment) {
        let resource = self.engine.kind.about().resource;
        if let Ok(amended) = self.patch(resource, &self.parent.clone(), "", amendment.patch.clone()).await {
            self.engine.kind.observe(&self.parent, Happening::Amended(&amendment.patch));
            // The stored object has not been through `examine`, so only what the patch may have touched is taken.
            json_patch::merge(&mut self.parent, &amendment.patch);
            self.parent.set(&["metadata"], amended["metadata"].clone());
            if let Some(notice) = &amendment.notice {
                self.announce(None, notice).await;
            }
        }
    }

    /// Returns whether the child exists and is usable, as those after it need.
    async fn converge(&mut self, Decision { child, step, rollout }: Decision, may_create: bool) -> bool {
        if rollout.is_pending {
            self.outcome.pending.push(format!("{} {:?}", child.resource.kind, child.name()));
        }
        let (exists, result) = match step {
            Step::Keep => return true,
            Step::Create(_) if !may_create => return false,
            Step::Create(manifest) => (false, self.create(&child, manifest).await),
            Step::Patch { live, patch } => {
                if rollout.restarts {
                    info!(child = child.name(), "replacing the pod template, which restarts its pods");
                }
                (true, self.patch(child.resource, &live, "", patch).await)
            }
            Step::Blocked(cause) => {
                if matches!(child.resource.watch, Watch::Labelled(_)) {
                    self.retry = self.retry.max(Retry::Slowly);
                }
                self.fail(&child, false, cause);
                return false;
            }
            Step::Unknown => {
                let error =
                    ApiError { message: "berth cannot read it; see berth's log".to_owned(), ..ApiError::default() };
                (false, self.judge(format!("read {}", child.name()), Err(error)))
            }
        };
        match &result {
            Ok(written) if rollout.is_rendered || !exists => {
                if let Some(patch) = rollout::acknowledge(written) {
                    let _ = self.patch(child.resource, written, "", patch).await;
                }
            }
            Err(error) if !error.is_transient() || self.earlier_failures >= PATIENCE => {
                self.fail(&child, exists, cause_of(&child, exists, error))
            }
            Err(_) => self.is_unsettled = true,
            Ok(_) => {}
        }
        exists || result.is_ok()
    }

    fn fail(&mut self, child: &Child, exists: bool, cause: Cause) {
        self.outcome.failures.push(Failure {
            resource: child.resource,
            name: child.name().to_owned(),
            part: child.part.clone(),
            exists,
            cause,
        });
    }

    async fn create(&mut self, child: &Child, mut manifest: Object) -> Result<Object, ApiError> {
        if let Some(key) = child.generated {
            manifest.set(&["data", key], BASE64_STANDARD.encode(credential()?));
        }
        let engine = self.engine;
        let result = self
            .timed(
                format!("create {} {}", child.resource.kind, child.name()),
                engine.client.create(child.resource, &manifest),
            )
            .await;
        engine
            .kind
            .observe(&self.parent, Happening::CreateAttempted { resource: child.resource, succeeded: result.is_ok() });
        result.inspect(|created| engine.cache.anticipate(child.resource, created.clone()))
    }

    pub async fn patch(
        &mut self,
        resource: &Resource,
        live: &Object,
        subresource: &str,
        patch: Value,
    ) -> Result<Object, ApiError> {
        let engine = self.engine;
        let step = format!("patch {} {}{subresource}", resource.kind, live.name());
        let result = self.timed(step, engine.client.patch(resource, live, subresource, patch)).await;
        result.inspect(|patched| engine.cache.anticipate(resource, patched.clone()))
    }

    async fn delete(&mut self, resource: &Resource, object: &Object) -> bool {
        let engine = self.engine;
        let result = self
            .timed(format!("delete {} {}", resource.kind, object.name()), engine.client.delete(resource, object))
            .await;
        if result.is_ok() {
            engine.cache.anticipate_deletion(resource, object);
        }
        result.unwrap_or_default()
    }

    /// Logs the notice and emits it as an event, on the parent unless another subject is given.
    pub async fn announce(&mut self, subject: Option<&Object>, notice: &Notice) {
        let started = Instant::now();
        info!(reason = notice.reason, "{}", notice.message);
        events::emit(&self.engine.client, self.engine.kind.about(), subject.unwrap_or(&self.parent), notice).await;
        self.steps.push((format!("event {}", notice.reason), started.elapsed()));
    }

    async fn timed<T>(
        &mut self,
        step: String,
        write: impl Future<Output = Result<T, ApiError>>,
    ) -> Result<T, ApiError> {
        let started = Instant::now();
        let result = write.await;
        self.steps.push((step.clone(), started.elapsed()));
        self.has_written |= result.is_ok();
        self.judge(step, result)
    }

    fn judge<T>(&mut self, step: String, result: Result<T, ApiError>) -> Result<T, ApiError> {
        match &result {
            Ok(_) => debug!("{step}"),
            Err(error) if error.is_conflict() || error.is_not_found() => debug!(%error, "{step} lost a race"),
            Err(error) => warn!(%error, "{step} failed"),
        }
        self.retry = self.retry.max(match &result {
            Ok(_) => Retry::Routine,
            Err(error) if error.is_invalid() => Retry::AtResync,
            Err(error) if is_over_quota(error) => Retry::Slowly,
            Err(_) => Retry::Soon,
        });
        result
    }
}

fn is_over_quota(error: &ApiError) -> bool {
    error.code == 403 && error.message.contains("exceeded quota")
}

fn cause_of(child: &Child, exists: bool, error: &ApiError) -> Cause {
    let message = format!(
        "{} {:?} cannot be {}: {error}",
        child.resource.kind,
        child.name(),
        if exists { "updated" } else { "created" }
    );
    Cause::trouble(if is_over_quota(error) { QUOTA_EXCEEDED } else { "WriteFailed" }, message)
}

/// 32 letters and digits, which are safe where an image's script expands the value unquoted.
fn credential() -> Result<Vec<u8>, ApiError> {
    let mut credential = Vec::new();
    while credential.len() < 32 {
        let mut random = [0; 64];
        SystemRandom::new()
            .fill(&mut random)
            .map_err(|_| ApiError { message: "the system has no randomness".to_owned(), ..ApiError::default() })?;
        credential.extend(random.into_iter().filter(u8::is_ascii_alphanumeric));
    }
    credential.truncate(32);
    Ok(credential)
}
