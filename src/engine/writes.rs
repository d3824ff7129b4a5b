//! The fourth step of a pass: its writes, in order, and what their failures mean for the status and the next pass.

use std::time::{Duration, Instant};

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use ring::rand::{SecureRandom, SystemRandom};
use serde_json::{Value, json};
use tracing::{debug, info, warn};

use super::decide::Actions;
use super::events;
use super::pass::Pass;
use super::retry::Retry;
use crate::framework::cause::{Cause, Event, Reason};
use crate::framework::child::Child;
use crate::framework::outcome::Observation;
use crate::framework::plan::ParentPatch;
use crate::framework::view::Unknown;
use crate::k8s::api_error::{ApiError, ErrorKind};
use crate::k8s::meta::{Identity, ObjectRef};
use crate::k8s::object::Object;
use crate::k8s::resource::Resource;
use crate::k8s::types::Named;

impl Pass<'_> {
    /// Carries out the actions. If the plan takes something scarce, this holds the pool's lock meanwhile.
    pub async fn write(&mut self, actions: Result<Actions, Unknown>) {
        let actions = match actions {
            Ok(actions) => actions,
            Err(unknown) => return self.note_unknown(unknown),
        };
        let Some(pool) = actions.plan.pool.clone() else { return self.carry_out(actions).await };
        if self.lock_pool(&pool).await {
            Box::pin(self.carry_out(actions)).await;
            self.unlock_pool(&pool);
        } else {
            self.skips_report = true;
        }
    }

    async fn carry_out(&mut self, Actions { mut plan, adoptions, decisions, prunings }: Actions) {
        self.next.by(plan.revisit());
        self.outcome.schedule = std::mem::take(&mut plan.schedule);
        self.history.writes.begin(Instant::now());
        let has_orphans = !adoptions.is_empty();
        if has_orphans && self.adopt(adoptions).await {
            self.skips_report = true;
            return;
        }
        if let Some(unknown) = plan.unknown() {
            self.note_unknown(unknown);
        }
        self.outcome.obstacles.extend(plan.obstacles);
        for patch in plan.parent_patches {
            self.patch_parent(patch).await;
        }
        let retries = || decisions.iter().filter_map(|decision| decision.pod_retry.as_deref());
        self.history.refused.retain(|uid, _| retries().any(|pod_retry| pod_retry.patch.live.uid() == uid));
        let mut incomplete = Vec::new();
        for decision in decisions {
            // A place is not taken for a parent that has been stopped, edited or deleted during a slow write.
            if plan.pool.is_some() && self.is_outdated() {
                self.skips_report = true;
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
                self.emit(is_peer.then(|| deletion.object.reference()), &deletion.event).await;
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
                    self.skips_report = true;
                    self.engine.metrics.stopped(resource, stop.cause);
                    self.engine.kind.config().observe(&self.parent, Observation::Stopped(&stop));
                    self.emit(None, &stop.event).await;
                }
            }
            Err(error) => {
                self.note_failed_write(
                    resource,
                    &parent.name,
                    if stop.is_some() { "stopped" } else { "updated" },
                    &error,
                );
                self.next.retry(Retry::Slowly);
            }
        }
    }

    /// Adds a failed write to the outcome and returns its cause, unless it may well pass by itself.
    pub fn note_failed_write(
        &mut self,
        resource: &Resource,
        name: &str,
        done: &str,
        error: &ApiError,
    ) -> Option<Cause> {
        if error.is_transient() && !self.history.keeps_failing() {
            return None;
        }
        let reason = if error.kind == ErrorKind::OverQuota { Reason::QuotaExceeded } else { Reason::WriteFailed };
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
            cache.apply_own_write(resource, &written);
        } else {
            // The new list may be older or newer than the answer, and no event may follow that says which.
            self.next.retry(Retry::Soon);
            self.skips_report = true;
            self.has_unconfirmed_write = true;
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
                engine.cache.apply_own_deletion(resource, object.reference());
                is_deleted
            }
            Err(error) => {
                self.note_failed_write(resource, &object.name, "deleted", &error);
                self.next.retry(Retry::Slowly);
                false
            }
        }
    }

    /// Logs the event and emits it, on the parent unless another subject is given.
    pub async fn emit(&mut self, subject: Option<ObjectRef<'_>>, event: &Event) {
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
        self.timings.push((format!("event {}", event.reason), started.elapsed()));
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
        self.timings.push((step, started.elapsed()));
        match &result {
            Ok(_) => self.has_written = true,
            Err(error) => {
                self.has_unconfirmed_write |= error.may_have_succeeded();
                self.next.retry(match error.kind {
                    ErrorKind::Invalid => Retry::AtResync,
                    ErrorKind::DeniedByWebhook | ErrorKind::OverQuota => Retry::Slowly,
                    _ => Retry::Soon,
                });
            }
        }
        result
    }
}

/// Returns 32 letters and digits, which are safe where an image's script expands the value unquoted.
fn credential() -> Result<Vec<u8>, ApiError> {
    let mut credential = Vec::new();
    while credential.len() < 32 {
        let mut random = [0; 64];
        SystemRandom::new()
            .fill(&mut random)
            .map_err(|_| ApiError::new(ErrorKind::Other, "the system has no randomness"))?;
        credential.extend(random.into_iter().filter(u8::is_ascii_alphanumeric));
    }
    credential.truncate(32);
    Ok(credential)
}
