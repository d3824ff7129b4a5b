//! The writes of one pass, in order, and what their failures mean for the status and the next attempt.

use std::time::{Duration, Instant};

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use ring::rand::{SecureRandom, SystemRandom};
use serde_json::{Value, json};
use tracing::{debug, info, warn};

use super::decide::Actions;
use super::{Engine, Memo, PATIENCE, events};
use crate::cluster::client::ApiError;
use crate::framework::cause::{Cause, Event, Reason};
use crate::framework::child::Child;
use crate::framework::outcome::{Observation, Outcome};
use crate::framework::plan::ParentPatch;
use crate::framework::view::Unknown;
use crate::k8s::meta::{Identity, ObjectMeta, ObjectRef};
use crate::k8s::object::Object;
use crate::k8s::resource::Resource;
use crate::k8s::types::Named;

/// When the next pass is due, from the least to the most urgent.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Eq, Ord)]
pub enum Retry {
    #[default]
    Routine,
    /// A child was refused as invalid. An edit wakes its parent, but a policy that is lifted does not.
    AtResync,
    /// Nothing that is watched will announce the remedy.
    Slowly,
    Soon,
}

/// Makes the writes of one pass. All but events and dry runs go through `send`, and lasting refusals end in the outcome.
pub struct Writes<'a> {
    pub engine: &'a Engine,
    pub memo: &'a mut Memo,
    pub parent: ObjectMeta,
    /// It holds the parent as stored, if the pass has patched it.
    pub patched_parent: Option<Object>,
    /// Whether so many passes in a row have failed that even a transient error is reported.
    pub is_out_of_patience: bool,
    pub outcome: Outcome,
    /// It names the first thing that the pass needed and could not read.
    pub unknown: Option<Unknown>,
    pub retry: Retry,
    /// How long it is until a write that was held back is due.
    pub pause: Option<Duration>,
    /// Whether a write was cut short by something that should pass, so that the status would mislead.
    pub is_unsettled: bool,
    /// Whether a write may have been made that the cache does not show.
    pub is_in_doubt: bool,
    pub has_written: bool,
    pub steps: Vec<(String, Duration)>,
}

impl<'a> Writes<'a> {
    pub fn new(engine: &'a Engine, parent: ObjectMeta, memo: &'a mut Memo) -> Self {
        Self {
            engine,
            parent,
            patched_parent: None,
            is_out_of_patience: memo.failures >= PATIENCE,
            memo,
            pause: None,
            outcome: Outcome::default(),
            unknown: None,
            retry: Retry::Routine,
            is_unsettled: false,
            is_in_doubt: false,
            has_written: false,
            steps: Vec::new(),
        }
    }

    pub fn note_unknown(&mut self, unknown: Unknown) {
        debug!("{unknown}");
        self.unknown.get_or_insert(unknown);
        self.retry = Retry::Soon;
    }

    pub async fn carry_out(&mut self, Actions { plan, adoptions, decisions, prunings }: Actions) {
        self.memo.repeats.begin(Instant::now());
        let has_orphans = !adoptions.is_empty();
        if has_orphans && self.adopt(adoptions).await {
            self.is_unsettled = true;
            return;
        }
        if let Some(unknown) = plan.unknown() {
            self.note_unknown(unknown);
        }
        self.outcome.obstacles.extend(plan.obstacles);
        for patch in plan.parent_patches {
            self.patch_parent(patch).await;
        }
        let nudges = || decisions.iter().filter_map(|decision| decision.nudge.as_deref());
        self.memo.refused.retain(|uid, _| nudges().any(|nudge| nudge.patch.live.uid() == uid));
        let mut incomplete = Vec::new();
        for decision in decisions {
            // A place is not taken for a parent that has been stopped, edited or deleted during a slow write.
            if plan.pool.is_some() && self.is_outdated() {
                self.is_unsettled = true;
                return;
            }
            let part = decision.child.part.clone();
            // A child that could not be adopted may be the very one that a new one would double.
            if !self.converge(decision, !has_orphans && !incomplete.contains(&part)).await {
                incomplete.push(part);
            }
        }
        for (resource, object) in &prunings {
            self.prune(resource, object).await;
        }
        for deletion in plan.deletions {
            if self.delete(deletion.resource, &deletion.object, deletion.grace).await {
                // A peer's owner is the one who will wonder where it went.
                let is_peer = deletion.resource == self.engine.kind.info().resource;
                self.announce(is_peer.then(|| deletion.object.reference()), &deletion.event).await;
            }
        }
    }

    fn is_outdated(&self) -> bool {
        let stored = self.engine.cache.get(self.engine.kind.info().resource, &self.parent.key());
        let now = stored.map(|stored| stored.read::<Named>().metadata);
        now.is_none_or(|now| now.uid != self.parent.uid || now.generation != self.parent.generation)
    }

    async fn patch_parent(&mut self, ParentPatch { patch, stop }: ParentPatch) {
        let (resource, parent) = (self.engine.kind.info().resource, self.parent.bare());
        match self.patch(resource, parent.reference(), patch).await {
            Ok(patched) => {
                self.parent = patched.metadata();
                self.patched_parent = Some(patched);
                if let Some(stop) = stop {
                    // The rest of this pass was planned for a parent that runs. The write wakes the next.
                    self.is_unsettled = true;
                    self.engine.metrics.stopped(resource, stop.cause);
                    self.engine.kind.config().observe(&self.parent, Observation::Stopped(&stop));
                    self.announce(None, &stop.event).await;
                }
            }
            Err(error) => {
                self.refuse(resource, &parent.name, if stop.is_some() { "stopped" } else { "updated" }, &error);
                self.retry = self.retry.max(Retry::Slowly);
            }
        }
    }

    /// Adds a failed write to the outcome and returns its cause, unless it may well pass by itself.
    pub fn refuse(&mut self, resource: &Resource, name: &str, done: &str, error: &ApiError) -> Option<Cause> {
        if error.is_transient() && !self.is_out_of_patience {
            return None;
        }
        let reason = if error.is_over_quota() { Reason::QuotaExceeded } else { Reason::WriteFailed };
        let cause = reason.because(format!("{} {name:?} cannot be {done}: {error}", resource.kind));
        self.outcome.refusals.push(cause.clone());
        Some(cause)
    }

    pub(super) async fn create(&mut self, child: &Child, mut manifest: Object) -> Result<Object, ApiError> {
        if let Some(key) = child.generated {
            manifest.set(&["data", key], BASE64_STANDARD.encode(credential()?));
        }
        let (engine, resource) = (self.engine, child.resource);
        let step = format!("create {} {}", resource.kind, child.name());
        let result = self.store(resource, step, engine.client.create(resource, &manifest)).await;
        engine
            .kind
            .config()
            .observe(&self.parent, Observation::CreateAttempted { resource, succeeded: result.is_ok() });
        result
    }

    pub(super) async fn patch(
        &mut self,
        resource: &Resource,
        live: ObjectRef<'_>,
        patch: Value,
    ) -> Result<Object, ApiError> {
        let (engine, step) = (self.engine, format!("patch {} {}", resource.kind, live.name));
        self.store(resource, step, engine.client.patch(resource, live, patch)).await
    }

    /// Returns the status as it has been stored.
    pub async fn patch_status(&mut self, patch: Value) -> Result<Value, ApiError> {
        let (engine, resource, parent) = (self.engine, self.engine.kind.info().resource, self.parent.bare());
        let write = engine.client.patch_status(resource, parent.reference(), json!({"status": patch}));
        let patched = self.store(resource, format!("patch {} {}/status", resource.kind, parent.name), write).await?;
        Ok(patched.into_json()["status"].take())
    }

    /// Sends a write, and shows its result in the cache.
    async fn store(
        &mut self,
        resource: &Resource,
        step: String,
        write: impl Future<Output = Result<Object, ApiError>>,
    ) -> Result<Object, ApiError> {
        let cache = &self.engine.cache;
        let lists = cache.lists(resource);
        let written = self.send(step, write).await?;
        if cache.lists(resource) == lists {
            cache.anticipate(resource, &written);
        } else {
            // The new list may be older or newer than the answer, and no event may follow that says which.
            (self.retry, self.is_unsettled, self.is_in_doubt) = (Retry::Soon, true, true);
        }
        Ok(written)
    }

    /// Returns whether this call deleted the object.
    pub(super) async fn delete(&mut self, resource: &Resource, object: &Identity, grace: Option<Duration>) -> bool {
        let engine = self.engine;
        match self
            .send(
                format!("delete {} {}", resource.kind, object.name),
                engine.client.delete(resource, object.reference(), grace),
            )
            .await
        {
            Ok(is_deleted) => {
                engine.cache.anticipate_deletion(resource, object.reference());
                is_deleted
            }
            Err(error) => {
                self.refuse(resource, &object.name, "deleted", &error);
                self.retry = self.retry.max(Retry::Slowly);
                false
            }
        }
    }

    /// Logs the event and emits it, on the parent unless another subject is given.
    pub async fn announce(&mut self, subject: Option<ObjectRef<'_>>, event: &Event) {
        let started = Instant::now();
        info!(reason = event.reason, "{}", event.message);
        events::emit(
            &self.engine.client,
            self.engine.kind.info(),
            subject.unwrap_or(self.parent.reference()),
            event,
            1,
        )
        .await;
        self.steps.push((format!("event {}", event.reason), started.elapsed()));
    }

    /// Times and logs one write, and notes when its result calls for the next pass.
    async fn send<T>(&mut self, step: String, write: impl Future<Output = Result<T, ApiError>>) -> Result<T, ApiError> {
        let started = Instant::now();
        let result = write.await;
        match &result {
            Ok(_) => debug!("{step}"),
            Err(error) if error.is_conflict() || error.is_not_found() => debug!(%error, "{step} lost a race"),
            Err(error) => warn!(%error, "{step} failed"),
        }
        self.steps.push((step, started.elapsed()));
        self.has_written |= result.is_ok();
        self.is_in_doubt |= result.as_ref().is_err_and(|error| matches!(error.code, 0 | 408 | 500..));
        self.retry = self.retry.max(match &result {
            Ok(_) => Retry::Routine,
            Err(error) if error.is_invalid() && error.message.contains("admission webhook") => Retry::Slowly,
            Err(error) if error.is_invalid() => Retry::AtResync,
            Err(error) if error.is_over_quota() => Retry::Slowly,
            Err(_) => Retry::Soon,
        });
        result
    }
}

/// Returns 32 letters and digits, which are safe where an image's script expands the value unquoted.
fn credential() -> Result<Vec<u8>, ApiError> {
    let mut credential = Vec::new();
    while credential.len() < 32 {
        let mut random = [0; 64];
        SystemRandom::new().fill(&mut random).map_err(|_| ApiError::unreachable("the system has no randomness"))?;
        credential.extend(random.into_iter().filter(u8::is_ascii_alphanumeric));
    }
    credential.truncate(32);
    Ok(credential)
}
