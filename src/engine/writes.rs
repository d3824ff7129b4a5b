//! The fourth step of a pass: its writes, in order, and what their failures mean for the status and the next pass.

use std::time::{Duration, Instant};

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
use crate::workspace::diagnosis;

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

    async fn carry_out(&mut self, Actions { mut plan, adoptions, decisions, unwanted_children }: Actions) {
        self.next.by(plan.revisit());
        if plan.needs_second_pass {
            self.own_writes.require_second_pass();
        }
        self.outcome.schedule = std::mem::take(&mut plan.schedule);
        self.history.writes.begin_pass(Instant::now());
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
        self.history.refused.retain(|uid, _| retries().any(|retry| retry.patch.live.uid() == uid));
        let mut incomplete_parts = Vec::new();
        for decision in decisions {
            // An earlier write may have been slow. If the parent has been stopped, edited or deleted meanwhile, it must
            // not take a slot in the pool.
            if plan.pool.is_some() && self.parent_has_changed() {
                self.skips_report = true;
                return;
            }
            let part = decision.child.part.clone();
            // Nothing is created while an orphan could not be adopted, since the new child might duplicate that orphan.
            if !self.converge(decision, !has_orphans && !incomplete_parts.contains(&part)).await {
                incomplete_parts.push(part);
            }
        }
        for (resource, object) in &unwanted_children {
            self.prune(resource, object).await;
        }
        for deletion in plan.deletions {
            if self.delete(deletion.resource, &deletion.object, deletion.grace).await {
                // A peer is another parent of this kind. The event goes on the deleted peer, since its user is the one
                // who will wonder where it went.
                let is_peer = deletion.resource == self.engine.kind.info().resource;
                self.emit(is_peer.then(|| deletion.object.reference()), &deletion.event).await;
            }
        }
    }

    fn parent_has_changed(&self) -> bool {
        let stored = self.engine.cache.get(self.engine.kind.info().resource, &self.parent.key());
        let latest = stored.map(|stored| stored.read::<Named>().metadata);
        latest.is_none_or(|latest| latest.uid != self.parent.uid || latest.generation != self.parent.generation)
    }

    async fn patch_parent(&mut self, ParentPatch { patch, stop }: ParentPatch) {
        let resource = self.engine.kind.info().resource;
        let parent = self.parent.bare();
        match self.patch(resource, parent.reference(), patch).await {
            Ok(patched) => {
                self.parent = patched.metadata();
                self.patched_parent = Some(patched);
                if let Some(stop) = stop {
                    // The rest of this pass was planned for a running parent, so its status would be wrong. The patch
                    // wakes the next pass, which writes the status.
                    self.skips_report = true;
                    self.engine.metrics.stopped(resource, stop.cause);
                    self.engine.kind.config().observe(&self.parent, Observation::Stopped(&stop));
                    self.emit(None, &stop.event).await;
                }
            }
            Err(error) => {
                let verb = if stop.is_some() { "stopped" } else { "updated" };
                self.note_failed_write(resource, &parent.name, verb, &error);
                self.next.retry(Retry::Slowly);
            }
        }
    }

    /// Adds a failed write to the outcome, and returns its cause. A transient error is not reported and gives `None`,
    /// unless the passes keep failing. `verb` completes the message "cannot be ...".
    pub fn note_failed_write(
        &mut self,
        resource: &Resource,
        name: &str,
        verb: &str,
        error: &ApiError,
    ) -> Option<Cause> {
        if error.is_transient() && !self.history.keeps_failing() {
            return None;
        }
        let what_failed = format!("{} {name:?} cannot be {verb}", resource.kind);
        let cause = match error.kind {
            ErrorKind::OverQuota => diagnosis::over_quota(&error.message).in_part(&what_failed),
            _ => Reason::WriteFailed.because(format!("{what_failed}: {error}")),
        };
        self.outcome.refusals.push(cause.clone());
        Some(cause)
    }

    pub(super) async fn create(&mut self, child: &Child, mut manifest: Object) -> Result<Object, ApiError> {
        if child.generated.is_some() {
            child.put_generated(&mut manifest, &random_credential()?);
        }
        let engine = self.engine;
        let resource = child.resource;
        let step = format!("create {} {}", resource.kind, child.name());
        let result = self.store(resource, step, engine.client.create(resource, &manifest)).await;
        if let Ok(created) = &result {
            self.own_writes.note_creation(child, &manifest, created);
        }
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
        let engine = self.engine;
        let step = format!("patch {} {}", resource.kind, live.name);
        self.store(resource, step, engine.client.patch(resource, live, patch)).await
    }

    /// Returns the status as it has been stored.
    pub async fn patch_status(&mut self, patch: Value) -> Result<Value, ApiError> {
        let engine = self.engine;
        let resource = self.engine.kind.info().resource;
        let parent = self.parent.bare();
        let write = engine.client.patch_status(resource, parent.reference(), json!({"status": patch}));
        let patched = self.store(resource, format!("patch {} {}/status", resource.kind, parent.name), write).await?;
        self.own_writes.note_status(&patched);
        Ok(patched.into_json()["status"].take())
    }

    /// Sends a write, and puts the stored object into the cache without waiting for the watch.
    async fn store(
        &mut self,
        resource: &Resource,
        step: String,
        write: impl Future<Output = Result<Object, ApiError>>,
    ) -> Result<Object, ApiError> {
        let cache = &self.engine.cache;
        let list_count = cache.list_count(resource);
        let written = self.send(step, write).await?;
        if cache.list_count(resource) == list_count {
            cache.apply_own_write(resource, &written);
        } else {
            // The resource was listed again during the write. That list may be older or newer than the response, and
            // there may be no later watch event to tell which.
            self.next.retry(Retry::Soon);
            self.skips_report = true;
            self.has_unconfirmed_write = true;
        }
        Ok(written)
    }

    /// Returns whether this call deleted the object.
    pub(super) async fn delete(&mut self, resource: &Resource, object: &Identity, grace: Option<Duration>) -> bool {
        let engine = self.engine;
        let step = format!("delete {} {}", resource.kind, object.name);
        match self.send(step, engine.client.delete(resource, object.reference(), grace)).await {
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
        let subject = subject.unwrap_or(self.parent.reference());
        events::emit(&self.engine.client, self.engine.kind.info(), subject, event, 1).await;
        self.timings.push((format!("event {}", event.reason), started.elapsed()));
    }

    /// Times and logs one write. If the write fails, this schedules a retry that suits the error.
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
fn random_credential() -> Result<String, ApiError> {
    let mut credential = String::new();
    while credential.len() < 32 {
        let mut random = [0; 64];
        SystemRandom::new()
            .fill(&mut random)
            .map_err(|_| ApiError::new(ErrorKind::Other, "the system has no randomness"))?;
        credential.extend(random.into_iter().filter(u8::is_ascii_alphanumeric).map(char::from));
    }
    credential.truncate(32);
    Ok(credential)
}
