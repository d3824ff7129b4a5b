//! Carries out the decisions about a parent's children, without fighting whoever else writes to them.

use std::time::{Duration, Instant};

use serde_json::Value;
use tracing::info;

use super::adoption::Adoption;
use super::contested::{RepairPolicy, WriteId};
use super::decide::{ChildDecision, Patch, PatchPurpose, Step};
use super::dry_run::{self, DryRunProblem, named_fields};
use super::pass::Pass;
use super::retry::Retry;
use super::rollout::{self, TemplateVerdict};
use crate::cluster::client::FIELD_MANAGER;
use crate::framework::cause::{Cause, Event, Reason};
use crate::framework::child::{Child, REFRESH};
use crate::framework::outcome::{Failure, PendingUpdate};
use crate::framework::plan::Obstacle;
use crate::framework::record::RECORD;
use crate::k8s::api_error::ApiError;
use crate::k8s::diff::brief;
use crate::k8s::managers::Managed;
use crate::k8s::meta::Identity;
use crate::k8s::object::Object;
use crate::k8s::resource::{Resource, Watch};
use crate::workspace::lifecycle::why_switched;

impl Pass<'_> {
    /// Returns whether the rest of the pass is void, because the parent has more children now or may be going.
    pub(super) async fn adopt(&mut self, adoptions: Vec<Adoption>) -> bool {
        if !self.parent_stays().await {
            self.next.retry(Retry::Soon);
            return true;
        }
        let mut has_adopted = false;
        for Adoption { resource, live, patch } in adoptions {
            let attempt = WriteId::adoption(resource, &live.name);
            let obstacle = if self.must_wait(attempt) {
                Some(self.contested(resource, &live.name, &named_fields(&patch), RepairPolicy::EveryHour).await)
            } else if let Err(error) = self.patch(resource, live.reference(), patch).await {
                let cause = self.note_failed_write(resource, &live.name, "adopted", &error);
                self.skips_report |= cause.is_none();
                self.next.retry(Retry::Slowly);
                cause
            } else {
                self.history.writes.note(attempt, Instant::now());
                let message = format!("{} {:?} had no owner, and was taken back", resource.kind, live.name);
                self.emit(None, &Event::normal("Adopted", message)).await;
                // A policy that strips owners would leave the cache as it is, and so wake no further pass.
                self.next.within(Some(Duration::from_secs(1)));
                has_adopted = true;
                None
            };
            self.outcome.obstacles.extend(obstacle.map(|cause| Obstacle { part: None, cause }));
        }
        has_adopted
    }

    /// A deletion with `--cascade=orphan` may reach the cache after its orphans do. They would be deleted if adopted.
    async fn parent_stays(&self) -> bool {
        let (resource, parent) = (self.engine.kind.info().resource, &self.parent);
        let stored = self.engine.client.get(resource, &parent.namespace, &parent.name).await;
        stored.is_ok_and(|stored| stored.is_some_and(|stored| stored.uid() == parent.uid && !stored.is_terminating()))
    }

    /// Returns whether the child exists and is usable, as those after it need.
    pub(super) async fn converge(&mut self, decision: ChildDecision, may_create: bool) -> bool {
        let ChildDecision { child, step, rollout, pending, contested, pod_retry } = decision;
        if rollout == Some(TemplateVerdict::Pending) {
            let workload = format!("{} {:?}", child.resource.kind, child.name());
            self.outcome.pending.push(PendingUpdate { workload, fields: pending });
        }
        if !contested.is_empty() {
            self.contested(child.resource, child.name(), &contested, RepairPolicy::Never).await;
        }
        match step {
            Step::Keep => {
                if let Some(pod_retry) = pod_retry {
                    self.retry_if_admitted(*pod_retry).await;
                }
                true
            }
            Step::Create(manifest) => may_create && self.create_child(&child, manifest).await,
            Step::Patch(patch) => {
                self.patch_child(&child, *patch, rollout).await;
                true
            }
            Step::Blocked(cause) => {
                if matches!(child.resource.watch, Watch::Labelled(_)) {
                    self.next.retry(Retry::Slowly);
                }
                self.fail(&child, false, cause);
                false
            }
            Step::Unknown(unknown) => {
                self.note_unknown(unknown);
                false
            }
        }
    }

    pub(super) async fn prune(&mut self, resource: &Resource, object: &Identity) {
        let attempt = WriteId::new(resource, &object.name, (), (), RepairPolicy::EveryMinute);
        if self.must_wait(attempt) {
            let message = format!("{} {:?} keeps coming back, and berth keeps deleting it", resource.kind, object.name);
            self.outcome.refusals.push(Reason::Contested.because(message));
        } else if self.delete(resource, object, None).await {
            self.history.writes.note(attempt, Instant::now());
        }
    }

    async fn create_child(&mut self, child: &Child, manifest: Object) -> bool {
        let attempt = self.attempt(child, &[], RepairPolicy::EveryHour);
        if self.must_wait(attempt) {
            let (kind, name) = (child.resource.kind, child.name());
            let message =
                format!("{kind} {name:?} keeps being deleted, so berth waits longer each time to make it again");
            self.fail(child, false, Reason::Contested.because(message));
            return false;
        }
        let result = self.create(child, manifest).await;
        match &result {
            Ok(created) => {
                self.history.writes.note(attempt, Instant::now());
                self.acknowledge(child.resource, created).await;
                if child.power.is_some_and(|power| power.is_on) {
                    self.log_switch(child);
                }
            }
            Err(error) => self.note_failed_child(child, false, error),
        }
        result.is_ok()
    }

    pub(super) async fn patch_child(&mut self, child: &Child, patch: Patch, rollout: Option<TemplateVerdict>) {
        let policy = match patch.purpose {
            PatchPurpose::Stop | PatchPurpose::Safeguard => RepairPolicy::EveryMinute,
            PatchPurpose::Update if patch.switches(child) => RepairPolicy::Never,
            PatchPurpose::Update => RepairPolicy::EveryHour,
        };
        let fields = named_fields(&patch.body);
        let attempt = self.attempt(child, &fields, policy);
        if self.must_wait(attempt) {
            self.contested(child.resource, child.name(), &fields, policy).await;
            return;
        }
        let is_asked_for =
            matches!(rollout, Some(TemplateVerdict::Render { reason, .. }) if reason != rollout::RenderReason::Drifted);
        let needs_dry_run = policy == RepairPolicy::EveryHour && !is_asked_for;
        let switches = patch.switches(child);
        let Patch { live, body, purpose, without_labels } = patch;
        // A child works without a label or an annotation, unless it is a route.
        let is_needed =
            child.resource.is_route() || body.as_object().is_some_and(|body| body.keys().any(|key| key != "metadata"));
        let mut result = self.try_patch(child.resource, &live, body, needs_dry_run).await;
        if let (Err(error), Some(rest)) = (&result, without_labels.filter(|_| !child.resource.is_route()))
            && !error.is_transient()
        {
            let error = error.clone();
            result = self.try_patch(child.resource, &live, rest, needs_dry_run).await;
            // The next pass has only the labels left to write, but this one already writes the status.
            if result.is_ok() {
                self.note_failed_write(child.resource, child.name(), "updated", &error);
            }
        }
        match result {
            Ok(None) => {}
            Ok(Some(written)) => {
                self.history.writes.note(attempt, Instant::now());
                if switches {
                    self.log_switch(child);
                }
                if let Some(TemplateVerdict::Render { reason, restarts: true }) = rollout {
                    info!(child = child.name(), %reason, "replaced the pod template, which restarts its pods");
                }
                if rollout.is_some() {
                    self.acknowledge(child.resource, &written).await;
                }
            }
            Err(error) if !is_needed && !error.is_transient() => {
                self.note_failed_write(child.resource, child.name(), "updated", &error);
                self.next.retry(Retry::Slowly);
            }
            Err(error) => {
                self.note_failed_child(child, true, &error);
                if purpose != PatchPurpose::Update {
                    self.next.retry(Retry::Slowly);
                }
            }
        }
    }

    /// Logs that a workspace's workload has been started or stopped, whoever asked for that.
    fn log_switch(&self, child: &Child) {
        let (Some(power), Some(switch)) = (child.power, self.engine.kind.info().stop_switch) else { return };
        let cause = why_switched(switch, power.is_on, &self.parent);
        info!(child = child.name(), cause, "{}", if power.is_on { "started" } else { "stopped" });
    }

    async fn acknowledge(&mut self, resource: &Resource, written: &Object) {
        if let Some(patch) = rollout::acknowledge(resource, written)
            && let Err(error) = self.try_patch(resource, written, patch, true).await
        {
            self.note_failed_write(resource, written.name(), "updated", &error);
        }
    }

    /// Returns the patched object, or `None` if a dry run showed that the patch is better not made.
    async fn try_patch(
        &mut self,
        resource: &Resource,
        live: &Object,
        patch: Value,
        needs_dry_run: bool,
    ) -> Result<Option<Object>, ApiError> {
        let problem = if needs_dry_run { self.dry_run_patch(resource, live, &patch).await? } else { None };
        let what = match problem {
            None => return self.patch(resource, live.reference(), patch).await.map(Some),
            Some(DryRunProblem::Undone(fields)) => format!("sets {} otherwise than berth does", brief(&fields)),
            Some(DryRunProblem::Restarts(fields)) => {
                if let Some(record) = patch["metadata"]["annotations"][RECORD].as_str() {
                    self.history.unwritten.insert(live.uid().to_owned(), record.to_owned());
                }
                format!("changes {} at a write, which restarts its pods", brief(&fields))
            }
        };
        let message = format!(
            "{} {:?}: an admission webhook or policy {what}. berth writes to it only for an edit, a start or a stop",
            resource.kind,
            live.name()
        );
        self.outcome.refusals.push(Reason::Contested.because(message));
        Ok(None)
    }

    async fn dry_run_patch(
        &mut self,
        resource: &Resource,
        live: &Object,
        patch: &Value,
    ) -> Result<Option<DryRunProblem>, ApiError> {
        let client = &self.engine.client;
        let dry_run_result = match client.dry_run_patch(resource, live.reference(), patch.clone()).await {
            Ok(dry_run_result) => dry_run_result,
            Err(error) if error.is_transient() => {
                self.next.retry(Retry::Soon);
                return Err(error);
            }
            // The real write is refused in the same way, and is reported as any other.
            Err(_) => return Ok(None),
        };
        if dry_run::problem(resource, live, patch, &dry_run_result).is_none() {
            return Ok(None);
        }
        // The cached object may lack a default that the API server has filled in on read since it was upgraded.
        let fresh =
            client.get(resource, live.namespace(), live.name()).await.inspect_err(|_| self.next.retry(Retry::Soon))?;
        Ok(dry_run::problem(resource, fresh.as_ref().unwrap_or(live), patch, &dry_run_result))
    }

    fn attempt(&self, child: &Child, fields: &[String], policy: RepairPolicy) -> WriteId {
        let wanted = (child.manifest.json(), self.parent.annotation(REFRESH));
        WriteId::new(child.resource, child.name(), wanted, fields, policy)
    }

    fn must_wait(&mut self, attempt: WriteId) -> bool {
        let wait = self.history.writes.hold(attempt, Instant::now());
        self.next.within(wait);
        wait.is_some()
    }

    /// Reports that another manager keeps changing these fields.
    async fn contested(&mut self, resource: &Resource, name: &str, fields: &[String], policy: RepairPolicy) -> Cause {
        let text = self.engine.client.get_text(resource, &self.parent.namespace, name).await.ok().flatten();
        let managed: Managed = text.and_then(|text| serde_json::from_slice(&text).ok()).unwrap_or_default();
        let who = match managed.manager_of(fields, FIELD_MANAGER) {
            Some(manager) => format!("the field manager {manager:?}"),
            None => "an admission webhook or another controller".to_owned(),
        };
        let then = match policy {
            RepairPolicy::EveryMinute => "berth goes on putting that back once a minute".to_owned(),
            RepairPolicy::EveryHour => "berth waits longer each time before it puts that back".to_owned(),
            RepairPolicy::Never => {
                format!(
                    "berth leaves that alone so that no pod restarts, until the annotation {REFRESH} gets a new value"
                )
            }
        };
        let cause = Reason::Contested.because(format!(
            "{} {name:?}: {who} keeps changing {}. {then}",
            resource.kind,
            brief(fields)
        ));
        self.outcome.refusals.push(cause.clone());
        cause
    }

    fn note_failed_child(&mut self, child: &Child, exists: bool, error: &ApiError) {
        match self.note_failed_write(child.resource, child.name(), if exists { "updated" } else { "created" }, error) {
            Some(cause) => self.fail(child, exists, cause),
            None => self.skips_report = true,
        }
    }

    fn fail(&mut self, child: &Child, exists: bool, cause: Cause) {
        let (resource, name, part) = (child.resource, child.name().to_owned(), child.part.clone());
        self.outcome.failures.push(Failure { resource, name, part, exists, cause });
    }
}
