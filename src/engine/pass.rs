//! One pass over one object: parse, plan, write, report.

use std::sync::Arc;
use std::time::{Duration, Instant};

use jiff::Timestamp;
use serde_json::Value;
use tracing::{debug, warn};

use super::decide::Actions;
use super::repeats::hash;
use super::status::Previous;
use super::turns::Turn;
use super::writes::{Retry, Writes};
use super::{Engine, Memo, decide, events};
use crate::cluster::backoff::{Backoff, jitter};
use crate::cluster::status_schema::StatusSchema;
use crate::cluster::view::CacheView;
use crate::cluster::wake::Reader;
use crate::framework::cause::Event;
use crate::framework::dynamic::AnyParent;
use crate::framework::outcome::{Observation, Report};
use crate::framework::plan::Pool;
use crate::framework::shape::Shape;
use crate::k8s::json::merge_patch;
use crate::k8s::meta::Key;
use crate::k8s::object::Object;
use crate::k8s::resource::EVENT;
use crate::workspace::lifecycle::Decision;

const RETRY: Backoff = Backoff { first: Duration::from_millis(100), longest: Duration::from_secs(60) };
const SLOW_RETRY: Duration = Duration::from_secs(50);
/// The wait after the API server has not given a large parent.
const UNFETCHED: Duration = Duration::from_secs(5);
/// Picks up the few things that are read but not watched, such as a user's Secret.
const RESYNC: Duration = Duration::from_secs(1200);
/// However often a failing object is woken, it waits this long or its backoff, whichever is less.
const LEAST_PAUSE: Duration = Duration::from_secs(1);

/// When a pass wants the next one.
#[derive(Default)]
struct Next {
    retry: Retry,
    revisit: Option<Duration>,
    /// Whether it has done nothing, and waits for its turn at a pool.
    is_queued: bool,
}

impl Engine {
    /// Returns how long to wait before the next pass, if nothing changes first. It sets `is_queued` if the object is to
    /// keep its place at a pool.
    pub(super) async fn pass(&self, key: &Arc<Key>, is_queued: &mut bool) -> Option<Duration> {
        let resource = self.kind.info().resource;
        let held = self.cache.get(resource, key)?;
        let view = CacheView::for_pass(&self.cache, Reader::new(resource, key.clone()));
        let Ok(Some(stored)) = view.resolve(&self.client, |_| view.whole(resource, held.clone())).await else {
            return Some(jitter(UNFETCHED));
        };
        let (parent, version) = (stored.object(), stored.version);
        let memo = self.memos.lock().get(key).filter(|memo| *memo.uid == *parent.uid()).cloned();
        let mut memo = memo.unwrap_or_else(|| Memo { uid: parent.uid().into(), ..Memo::default() });
        if let Some(wait) = memo.not_before.and_then(|time| time.checked_duration_since(Instant::now())) {
            return Some(wait);
        }
        let started = Instant::now();
        let Next { retry, revisit, is_queued: waits } = self.reconcile(key, parent, &view, &mut memo).await;
        if waits {
            *is_queued = true;
            return Some(SLOW_RETRY);
        }
        let retry = if view.has_gaps() { Retry::Soon } else { retry };
        view.finish();
        self.metrics.pass_finished(resource, retry == Retry::Routine, started.elapsed());

        memo.failures = if retry == Retry::Soon { memo.failures.saturating_add(1) } else { 0 };
        let wait = match retry {
            Retry::Routine | Retry::AtResync => jitter(RESYNC),
            Retry::Slowly => SLOW_RETRY,
            Retry::Soon => RETRY.delay(memo.failures),
        };
        // A single failure is usually a lost race, which the wake that follows it resolves.
        memo.not_before = (memo.failures > 1).then(|| Instant::now() + wait.min(LEAST_PAUSE));
        self.memos.lock().insert(key.clone(), memo);
        debug!(kind = resource.kind, namespace = &*key.namespace, object = &*key.name, version, "finished a pass");
        revisit.into_iter().chain([wait]).min()
    }

    async fn reconcile(&self, key: &Arc<Key>, parent: Object, view: &CacheView<'_>, memo: &mut Memo) -> Next {
        let (started, info) = (Instant::now(), self.kind.info());
        let Some(schema) = StatusSchema::of(info.resource, view.context()) else { return Next::default() };
        match view.resolve(&self.client, |cx| self.kind.serves(parent.namespace(), cx)).await {
            Ok(true) if !parent.is_terminating() => {}
            Ok(_) => return Next::default(),
            // The object may be another controller's, so not even its status is written.
            Err(_) => return Next { retry: Retry::Soon, ..Next::default() },
        }
        let stored_status = parent.status().clone();
        let mut parsed = self.kind.parse(parent);
        let unwritten = memo.unwritten.clone();
        let mut writes = Writes::new(self, parsed.parent.metadata().clone(), memo);
        writes.outcome.violations = parsed.findings.iter().filter(|finding| finding.is_error()).cloned().collect();

        let mut actions = view.resolve(&self.client, |cx| decide::actions(&parsed, &unwritten, cx)).await;
        // Nothing may be awaited between the plan and the turn, or another pass could take the same place.
        let pool = actions.as_ref().ok().and_then(|actions| actions.plan.pool.clone());
        if let Some(pool) = &pool
            && let Err(next) = self.take_turn(pool, key).await
        {
            return next;
        }
        // The policy is no part of the kind's plan, so an invalid object is under it too.
        if let Ok(Actions { plan, .. }) = &mut actions {
            let Decision { patch, deletions, revisit, schedule } =
                view.resolve(&self.client, |cx| Decision::of(&*parsed.parent, cx)).await;
            plan.parent_patches.extend(patch);
            plan.deletions.extend(deletions);
            revisit.into_iter().for_each(|time| plan.revisit_at(time));
            writes.outcome.schedule = schedule;
        }
        writes.steps.push(("plan".to_owned(), started.elapsed()));
        let mut revisit = actions.as_ref().ok().and_then(|actions| actions.plan.revisit());
        match actions {
            Ok(actions) => writes.carry_out(actions).await,
            Err(unknown) => writes.note_unknown(unknown),
        }
        if let Some(pool) = &pool {
            self.turns.lock().set_exact(pool, !writes.is_in_doubt);
            self.end_turn(key);
        }

        if let Some(patched) = writes.patched_parent.take() {
            parsed = self.kind.parse(patched);
        }
        let previous = Previous { status: &stored_status, shape: info.shape.field("status").unwrap_or(&Shape::Any) };
        let report = self.report(&*parsed.parent, previous, &mut writes, view).await;
        revisit = revisit.into_iter().chain(report.as_ref().and_then(|report| report.revisit)).min();
        if let Some(report) = report
            && let Some(events) = self.store_status(report, &stored_status, &schema, &mut writes).await
        {
            self.announce_new(&events, &schema, &mut writes).await;
        }
        if started.elapsed() > self.settings.slow_pass {
            let steps: Vec<_> = writes.steps.iter().map(|(step, time)| format!("{step}: {time:.1?}")).collect();
            warn!(took = ?started.elapsed(), steps = steps.join(", "), "slow pass");
        }
        let revisit = revisit.map(|time| Duration::try_from(time.duration_since(Timestamp::now())).unwrap_or_default());
        Next { retry: writes.retry, revisit: revisit.into_iter().chain(writes.pause).min(), is_queued: false }
    }

    /// Asks for the object's turn at the pool. If the pass may not go on, the error says when the next one is due.
    async fn take_turn(&self, pool: &Pool, key: &Arc<Key>) -> Result<(), Next> {
        let (turn, called) = self.turns.lock().ask(pool, key);
        self.call(called);
        match turn {
            Turn::Granted => return Ok(()),
            Turn::Later => {}
            Turn::AfterCounting => {
                let show = |object: Object| self.cache.anticipate(pool.resource, &object);
                if let Err(error) = self.client.scan(pool.resource, &pool.namespace, "", show).await {
                    warn!(%error, resource = pool.resource.plural, "cannot count the places that are taken");
                    return Err(Next { retry: Retry::Soon, ..Next::default() });
                }
                self.turns.lock().set_exact(pool, true);
                self.call(Some(key.clone()));
            }
        }
        Err(Next { is_queued: true, ..Next::default() })
    }

    pub(super) fn end_turn(&self, key: &Arc<Key>) {
        let called = self.turns.lock().leave(key);
        self.call(called);
    }

    pub(super) fn call(&self, key: Option<Arc<Key>>) {
        if let Some(key) = key {
            self.cache.wakers.lock().queue(&Reader::new(self.kind.info().resource, key));
        }
    }

    /// Returns the whole status, unless the next pass is likely to know better.
    async fn report(
        &self,
        parent: &dyn AnyParent,
        previous: Previous<'_>,
        writes: &mut Writes<'_>,
        view: &CacheView<'_>,
    ) -> Option<Report<Value>> {
        if writes.is_unsettled {
            return None;
        }
        let report = match writes.unknown {
            Some(unknown) => Err(unknown),
            None => view.resolve(&self.client, |cx| parent.status(&writes.outcome, cx)).await,
        };
        let report = match report.inspect_err(|unknown| writes.note_unknown(*unknown)) {
            Ok(report) => report,
            Err(unknown) if writes.is_out_of_patience => previous.kept(unknown, &writes.outcome),
            Err(_) => return None,
        };
        Some(previous.complete(report, &writes.outcome, parent.metadata().generation, Timestamp::now()))
    }

    /// Writes the status if it has changed. Returns the events that go with it, unless the write is to be tried again.
    async fn store_status(
        &self,
        report: Report<Value>,
        stored: &Value,
        schema: &StatusSchema,
        writes: &mut Writes<'_>,
    ) -> Option<Vec<Event>> {
        let Report { mut status, mut events, milestones, .. } = report;
        schema.prune(&mut status);
        let Some(patch) = merge_patch(stored, &status).filter(|_| schema.has_subresource) else { return Some(events) };
        match writes.patch_status(patch).await {
            Ok(stored) => {
                milestones
                    .iter()
                    .for_each(|milestone| self.kind.config().observe(&writes.parent, Observation::Reached(milestone)));
                // For a moment after a CRD is replaced, the API server still prunes by the old one.
                if stored != status && !writes.is_out_of_patience {
                    writes.retry = Retry::Soon;
                }
            }
            Err(error) => {
                let name = writes.parent.name.clone();
                events.extend(writes.refuse(self.kind.info().resource, &name, "given its status", &error)?.event());
                // An event is now the only way to tell the user anything, so it is due even after a restart.
                writes.has_written = true;
            }
        }
        Some(events)
    }

    /// Emits each event that did not stand at the last pass.
    async fn announce_new(&self, events: &[Event], schema: &StatusSchema, writes: &mut Writes<'_>) {
        let hashes: Box<[u64]> = events.iter().map(hash).collect();
        for (event, hash) in events.iter().zip(&hashes) {
            let is_new = match &writes.memo.events {
                Some(earlier) => !earlier.contains(hash),
                // After a restart, a pass that had nothing to write has nothing new to say.
                None if schema.has_subresource => writes.has_written,
                None => {
                    let name = events::name(writes.parent.reference(), event);
                    matches!(self.client.get_text(&EVENT, &writes.parent.namespace, &name).await, Ok(None))
                }
            };
            if is_new {
                writes.announce(None, event).await;
            }
        }
        writes.memo.events = Some(hashes);
    }
}
