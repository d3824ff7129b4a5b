//! The last step of a pass: writing the parent's status, and emitting the events that are new.

use jiff::Timestamp;
use serde_json::Value;

use super::contested::hash;
use super::events;
use super::pass::Pass;
use super::retry::Retry;
use super::status::PreviousStatus;
use crate::cluster::status_schema::StatusSchema;
use crate::cluster::view::CacheView;
use crate::framework::cause::Event;
use crate::framework::dynamic::{AnyParent, AnyParsed};
use crate::framework::outcome::{Observation, Report};
use crate::framework::shape::Shape;
use crate::framework::view::Context;
use crate::k8s::condition::Conditions;
use crate::k8s::json::merge_patch;
use crate::k8s::resource::EVENT;
use crate::workspace::interruption::{self, INTERRUPTED};

impl<'a> Pass<'a> {
    pub async fn report(&mut self, parsed: AnyParsed<'a>, stored: &Value, schema: &StatusSchema, view: &CacheView<'_>) {
        if self.skips_report {
            return;
        }
        let kind = &self.engine.kind;
        let parsed = self.patched_parent.take().map_or(parsed, |patched| kind.parse(patched));
        let previous =
            PreviousStatus { status: stored, shape: kind.info().shape.field("status").unwrap_or(&Shape::Any) };
        let Some(report) = self.derive_status(&*parsed.parent, previous, view).await else { return };
        self.next.by(report.revisit);
        if let Some(events) = self.store_status(report, stored, schema).await {
            self.emit_new(&events, schema).await;
        }
    }

    /// Returns `None` if something could not be read, since the retry is likely to know better. If reads keep failing,
    /// the status says so.
    async fn derive_status(
        &mut self,
        parent: &dyn AnyParent,
        previous: PreviousStatus<'_>,
        view: &CacheView<'_>,
    ) -> Option<Report<Value>> {
        let with_interruption = |cx: Context| {
            let mut report = parent.status(&self.outcome, cx)?;
            if report.conditions.of_type(INTERRUPTED).is_none() {
                report.conditions.extend(interruption::condition(parent, cx));
            }
            Ok(report)
        };
        let report = match self.unknown {
            Some(unknown) => Err(unknown),
            None => view.resolve(&self.engine.client, with_interruption).await,
        };
        let report = match report.inspect_err(|unknown| self.note_unknown(*unknown)) {
            Ok(report) => report,
            Err(unknown) if self.history.keeps_failing() => previous.report_unreadable(unknown, &self.outcome),
            Err(_) => return None,
        };
        Some(previous.complete(report, &self.outcome, parent.metadata().generation, Timestamp::now()))
    }

    /// Writes the status if it has changed. Returns the report's events, or `None` if the write is to be retried.
    async fn store_status(
        &mut self,
        report: Report<Value>,
        stored: &Value,
        schema: &StatusSchema,
    ) -> Option<Vec<Event>> {
        let Report { mut status, mut events, milestones, .. } = report;
        schema.prune(&mut status);
        let Some(patch) = merge_patch(stored, &status).filter(|_| schema.has_subresource) else { return Some(events) };
        match self.patch_status(patch).await {
            Ok(stored) => {
                for milestone in &milestones {
                    self.engine.kind.config().observe(&self.parent, Observation::Reached(milestone));
                }
                // For a moment after a CRD is replaced, the API server still prunes fields by the old schema.
                if stored != status && !self.history.keeps_failing() {
                    self.next.retry(Retry::Soon);
                }
            }
            Err(error) => {
                let name = self.parent.name.clone();
                let cause =
                    self.note_failed_write(self.engine.kind.info().resource, &name, "given its status", &error)?;
                events.extend(cause.event());
                // An event is now the only way to tell the user anything, so it is emitted even after a restart.
                self.has_written = true;
            }
        }
        Some(events)
    }

    /// Emits each event that the previous pass did not report too.
    async fn emit_new(&mut self, events: &[Event], schema: &StatusSchema) {
        let hashes: Box<[u64]> = events.iter().map(hash).collect();
        for (event, hash) in events.iter().zip(&hashes) {
            let is_new = match &self.history.events {
                Some(earlier) => !earlier.contains(hash),
                // After a restart, a pass that had nothing to write has nothing new to say.
                None if schema.has_subresource => self.has_written,
                // An object with no status gives no such hint, so the API server is asked for the event.
                None => {
                    let name = events::name(self.parent.reference(), event);
                    matches!(self.engine.client.get_text(&EVENT, &self.parent.namespace, &name).await, Ok(None))
                }
            };
            if is_new {
                self.emit(None, event).await;
            }
        }
        self.history.events = Some(hashes);
    }
}
