//! Carries out the decisions about a parent's children, without fighting whoever else writes to them.

use std::time::{Duration, Instant};

use serde_json::Value;
use tracing::info;

use super::adoption::Adoption;
use super::contested::{RepairPolicy, WriteId};
use super::decide::{ChildDecision, Patch, PatchPurpose, Step};
use super::dry_run::{self, DryRunProblem, patched_fields};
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
    /// Adopts the orphans. Returns whether the pass must end here, because its plan did not know the adopted children
    /// or because the parent may be being deleted.
    pub(super) async fn adopt(&mut self, adoptions: Vec<Adoption>) -> bool {
        if !self.parent_is_alive().await {
            self.next.retry(Retry::Soon);
            return true;
        }
        let mut has_adopted = false;
        for Adoption { resource, live, patch } in adoptions {
            let write_id = WriteId::adoption(resource, &live.name);
            let obstacle = if self.must_wait(write_id) {
                Some(
                    self.report_contested(resource, &live.name, &patched_fields(&patch), RepairPolicy::EveryHour).await,
                )
            } else if let Err(error) = self.patch(resource, live.reference(), patch).await {
                let cause = self.note_failed_write(resource, &live.name, "adopted", &error);
                self.skips_report |= cause.is_none();
                self.next.retry(Retry::Slowly);
                cause
            } else {
                self.history.writes.record(write_id, Instant::now());
                let message = format!("{} {:?} had no owner, and was taken back", resource.kind, live.name);
                self.emit(None, &Event::normal("Adopted", message)).await;
                // If an admission policy removes the owner reference again, the object does not change, and no watch
                // event wakes the next pass.
                self.next.within(Some(Duration::from_secs(1)));
                has_adopted = true;
                None
            };
            self.outcome.obstacles.extend(obstacle.map(|cause| Obstacle { part: None, cause }));
        }
        has_adopted
    }

    /// Asks the API server whether the parent still exists and is not terminating. After `kubectl delete
    /// --cascade=orphan`, the cache may show the orphans before it shows the deletion. If berth adopted them, the
    /// garbage collector would delete them.
    async fn parent_is_alive(&self) -> bool {
        let resource = self.engine.kind.info().resource;
        let parent = &self.parent;
        let stored = self.engine.client.get(resource, &parent.namespace, &parent.name).await;
        stored.is_ok_and(|stored| stored.is_some_and(|stored| stored.uid() == parent.uid && !stored.is_terminating()))
    }

    /// Carries out the decision about one child. Returns whether the child exists and is usable. If it is not, the
    /// later children of the same part are not created.
    pub(super) async fn converge(&mut self, decision: ChildDecision, may_create: bool) -> bool {
        let ChildDecision { child, step, rollout, pending, contested, pod_retry } = decision;
        if rollout == Some(TemplateVerdict::Pending) {
            let workload = format!("{} {:?}", child.resource.kind, child.name());
            self.outcome.pending.push(PendingUpdate { workload, fields: pending });
        }
        if !contested.is_empty() {
            self.report_contested(child.resource, child.name(), &contested, RepairPolicy::Never).await;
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
                self.note_child_failure(&child, false, cause);
                false
            }
            Step::Unknown(unknown) => {
                self.note_unknown(unknown);
                false
            }
        }
    }

    pub(super) async fn prune(&mut self, resource: &Resource, object: &Identity) {
        let write_id = WriteId::new(resource, &object.name, self.parent.generation, (), RepairPolicy::EveryMinute);
        if self.must_wait(write_id) {
            let message = format!("{} {:?} keeps coming back, and berth keeps deleting it", resource.kind, object.name);
            self.outcome.refusals.push(Reason::Contested.because(message));
        } else if self.delete(resource, object, None).await {
            self.history.writes.record(write_id, Instant::now());
        }
    }

    async fn create_child(&mut self, child: &Child, manifest: Object) -> bool {
        let write_id = self.write_id(child, &[], RepairPolicy::EveryHour);
        if self.must_wait(write_id) {
            let kind = child.resource.kind;
            let name = child.name();
            let message =
                format!("{kind} {name:?} keeps being deleted, so berth waits longer each time to make it again");
            self.note_child_failure(child, false, Reason::Contested.because(message));
            return false;
        }
        let result = self.create(child, manifest).await;
        match &result {
            Ok(created) => {
                self.history.writes.record(write_id, Instant::now());
                self.update_record(child.resource, created).await;
                if child.power.is_some_and(|power| power.is_on) {
                    self.log_start_or_stop(child);
                }
            }
            Err(error) => self.note_failed_child_write(child, false, error),
        }
        result.is_ok()
    }

    pub(super) async fn patch_child(&mut self, child: &Child, patch: Patch, rollout: Option<TemplateVerdict>) {
        let policy = match patch.purpose {
            PatchPurpose::Stop | PatchPurpose::Safeguard => RepairPolicy::EveryMinute,
            PatchPurpose::Update if patch.changes_power(child) => RepairPolicy::Never,
            PatchPurpose::Update => RepairPolicy::EveryHour,
        };
        let fields = patched_fields(&patch.body);
        let write_id = self.write_id(child, &fields, policy);
        if self.must_wait(write_id) {
            self.report_contested(child.resource, child.name(), &fields, policy).await;
            return;
        }
        let is_requested =
            matches!(rollout, Some(TemplateVerdict::Render { reason, .. }) if reason != rollout::RenderReason::Drifted);
        let needs_dry_run = policy == RepairPolicy::EveryHour && !is_requested;
        let changes_power = patch.changes_power(child);
        let Patch { live, body, purpose, without_labels } = patch;
        // A patch of only metadata is not essential, since the child works without it. A route is the exception.
        let is_essential =
            child.resource.is_route() || body.as_object().is_some_and(|body| body.keys().any(|key| key != "metadata"));
        let mut result = self.try_patch(child.resource, &live, body, needs_dry_run).await;
        if let (Err(error), Some(rest)) = (&result, without_labels.filter(|_| !child.resource.is_route()))
            && !error.is_transient()
        {
            let error = error.clone();
            result = self.try_patch(child.resource, &live, rest, needs_dry_run).await;
            // The patch succeeded without its labels. Their refusal is noted here so that this pass's status already
            // shows it.
            if result.is_ok() {
                self.note_failed_write(child.resource, child.name(), "updated", &error);
            }
        }
        match result {
            Ok(None) => {}
            Ok(Some(written)) => {
                self.history.writes.record(write_id, Instant::now());
                if changes_power {
                    self.log_start_or_stop(child);
                }
                if let Some(TemplateVerdict::Render { reason, restarts: true }) = rollout {
                    info!(child = child.name(), %reason, "replaced the pod template, which restarts its pods");
                }
                if rollout.is_some() {
                    self.update_record(child.resource, &written).await;
                }
            }
            Err(error) if !is_essential && !error.is_transient() => {
                self.note_failed_write(child.resource, child.name(), "updated", &error);
                self.next.retry(Retry::Slowly);
            }
            Err(error) => {
                self.note_failed_child_write(child, true, &error);
                if purpose != PatchPurpose::Update {
                    self.next.retry(Retry::Slowly);
                }
            }
        }
    }

    /// Logs that a workspace's workload has been started or stopped, whoever asked for that.
    fn log_start_or_stop(&self, child: &Child) {
        let (Some(power), Some(switch)) = (child.power, self.engine.kind.info().stop_switch) else { return };
        let cause = why_switched(switch, power.is_on, &self.parent);
        info!(child = child.name(), cause, "{}", if power.is_on { "started" } else { "stopped" });
    }

    /// Corrects the workload's template record, if the API server stored a different template than berth sent.
    async fn update_record(&mut self, resource: &Resource, written: &Object) {
        if let Some(patch) = rollout::record_correction(resource, written)
            && let Err(error) = self.try_patch(resource, written, patch, true).await
        {
            self.note_failed_write(resource, written.name(), "updated", &error);
        }
    }

    /// Returns the patched object, or `None` if a dry run showed that admission would undo the patch or restart pods.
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
        let patched = match client.dry_run_patch(resource, live.reference(), patch.clone()).await {
            Ok(patched) => patched,
            Err(error) if error.is_transient() => {
                self.next.retry(Retry::Soon);
                return Err(error);
            }
            // The real write will be refused in the same way, and is then reported like any other failed write.
            Err(_) => return Ok(None),
        };
        if dry_run::find_problem(resource, live, patch, &patched).is_none() {
            return Ok(None);
        }
        // The problem may be only apparent. After an upgrade, the API server may fill in a new default on read, which
        // the cached object lacks. So the result is compared with a fresh copy too.
        let fresh =
            client.get(resource, live.namespace(), live.name()).await.inspect_err(|_| self.next.retry(Retry::Soon))?;
        Ok(dry_run::find_problem(resource, fresh.as_ref().unwrap_or(live), patch, &patched))
    }

    fn write_id(&self, child: &Child, fields: &[String], policy: RepairPolicy) -> WriteId {
        let desired = (child.manifest.json(), self.parent.annotation(REFRESH));
        WriteId::new(child.resource, child.name(), desired, fields, policy)
    }

    /// Whether the write is contested and still backing off. If so, a pass is scheduled for the end of the wait.
    fn must_wait(&mut self, write_id: WriteId) -> bool {
        let wait = self.history.writes.remaining_wait(write_id, Instant::now());
        self.next.within(wait);
        wait.is_some()
    }

    /// Reports that another manager keeps changing these fields.
    async fn report_contested(
        &mut self,
        resource: &Resource,
        name: &str,
        fields: &[String],
        policy: RepairPolicy,
    ) -> Cause {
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

    fn note_failed_child_write(&mut self, child: &Child, exists: bool, error: &ApiError) {
        match self.note_failed_write(child.resource, child.name(), if exists { "updated" } else { "created" }, error) {
            Some(cause) => self.note_child_failure(child, exists, cause),
            None => self.skips_report = true,
        }
    }

    fn note_child_failure(&mut self, child: &Child, exists: bool, cause: Cause) {
        let resource = child.resource;
        let name = child.name().to_owned();
        let part = child.part.clone();
        self.outcome.failures.push(Failure { resource, name, part, exists, cause });
    }
}
