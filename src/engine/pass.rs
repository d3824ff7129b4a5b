//! One pass over one object. `Engine::pass` has its five steps: parse, plan, decide, write and report.

use std::sync::Arc;
use std::time::{Duration, Instant};

use tracing::{debug, warn};

use super::own_writes::OwnWrites;
use super::retry::{NextPass, PassHistory, Requeue, Retry};
use super::{Engine, decide};
use crate::cluster::backoff::jitter;
use crate::cluster::status_schema::StatusSchema;
use crate::cluster::view::CacheView;
use crate::framework::dynamic::AnyParsed;
use crate::framework::outcome::Outcome;
use crate::framework::view::{Context, Unknown};
use crate::k8s::meta::{Key, ObjectMeta};
use crate::k8s::object::Object;
use crate::workspace::lifecycle::{LifecycleDecision, restart};

/// The wait after a failed fetch of a parent that is too large for the cache.
const RETRY_AFTER_FAILED_FETCH: Duration = Duration::from_secs(5);

impl Engine {
    async fn pass(
        &self,
        object: Object,
        schema: &StatusSchema,
        view: &CacheView<'_>,
        history: &mut PassHistory,
    ) -> NextPass {
        let started = Instant::now();
        let own_writes = OwnWrites::begin(self, &Key::new(object.namespace(), object.name()).into());
        let stored_status = object.status().clone();

        // 1. Parse the object, and validate it.
        let parsed = self.kind.parse(object);

        // The next two steps are pure. They run in one go, so that both see the cache as it is at one instant.
        let plan_and_decide = |cx: Context| {
            // 2. Plan what should exist.
            let plan = parsed.parent.plan(cx)?;
            // 3. Decide which writes that takes. The lifecycle policy adds its own, even for an invalid object.
            let mut actions = decide::actions(&parsed, plan, &history.unwritten, cx);
            LifecycleDecision::of(&*parsed.parent, cx).add_to(&mut actions.plan);
            actions.plan.parent_patches.extend(restart::completion(&*parsed.parent, cx));
            Ok(actions)
        };
        let actions = view.resolve(&self.client, plan_and_decide).await;

        // 4. Write the children.
        let mut pass = Pass::new(self, &parsed, history, own_writes, started);
        pass.write(actions).await;

        // 5. Report the result in the object's status and events.
        pass.report(parsed, &stored_status, schema, view).await;
        pass.finish()
    }

    /// Reads the object, gives it a pass if it is due one, and returns when the next is due.
    pub(super) async fn reconcile(&self, key: &Arc<Key>) -> Requeue {
        let resource = self.kind.info().resource;
        let Some(cached) = self.cache.get(resource, key) else { return Requeue::Never };
        let view = CacheView::for_pass(&self.cache, self.id_of(key));
        let Ok(Some(stored)) = view.resolve(&self.client, |_| view.whole(resource, cached.clone())).await else {
            return Requeue::After(jitter(RETRY_AFTER_FAILED_FETCH));
        };
        let object = stored.object();
        let history = self.histories.lock().get(key).filter(|history| *history.uid == *object.uid()).cloned();
        let mut history = history.unwrap_or_else(|| PassHistory::new(object.uid()));
        let started = Instant::now();
        if let Some(pause) = history.remaining_pause(started) {
            return Requeue::After(pause);
        }

        let mut next = self.pass_if_served(object, &view, &mut history).await;
        if next.waits_for_pool {
            return Requeue::WhenPoolIsFree;
        }
        if view.has_failed_fetches() {
            next.retry(Retry::Soon);
        }
        view.finish();
        self.metrics.pass_finished(resource, next.retry == Retry::NotNeeded, started.elapsed());
        let wait = history.schedule(&next, Instant::now());
        self.histories.lock().insert(key.clone(), history);
        let version = stored.version;
        debug!(kind = resource.kind, namespace = &*key.namespace, object = &*key.name, version, "finished a pass");
        Requeue::After(wait)
    }

    /// Leaves alone an object that is being deleted, or that is in a namespace which berth's settings leave out.
    async fn pass_if_served(&self, object: Object, view: &CacheView<'_>, history: &mut PassHistory) -> NextPass {
        let mut skipped = NextPass::default();
        let Some(schema) = StatusSchema::of(self.kind.info().resource, view.context()) else { return skipped };
        match view.resolve(&self.client, |cx| self.kind.serves(object.namespace(), cx)).await {
            Ok(true) if !object.is_terminating() => return self.pass(object, &schema, view, history).await,
            Ok(_) => {}
            // The object may be another controller's, so not even its status is written.
            Err(_) => skipped.retry(Retry::Soon),
        }
        skipped
    }
}

/// What a pass has found and done so far. `writes.rs` and `converge.rs` have its step 4, and `report.rs` its step 5.
pub struct Pass<'a> {
    pub engine: &'a Engine,
    pub history: &'a mut PassHistory,
    pub parent: ObjectMeta,
    /// The parent as the API server now stores it, if this pass has patched it.
    pub patched_parent: Option<Object>,
    pub outcome: Outcome,
    /// The first resource that the pass needed and could not read.
    pub unknown: Option<Unknown>,
    pub next: NextPass,
    /// Whether the pass was cut short, so that a status would mislead. The next pass then writes the status.
    pub skips_report: bool,
    /// Whether the API server may have stored a write that the cache does not show.
    pub has_unconfirmed_write: bool,
    pub has_written: bool,
    pub own_writes: OwnWrites<'a>,
    started: Instant,
    /// How long each step and each write took, for the log of a slow pass.
    pub timings: Vec<(String, Duration)>,
}

impl<'a> Pass<'a> {
    fn new(
        engine: &'a Engine,
        parsed: &AnyParsed,
        history: &'a mut PassHistory,
        own_writes: OwnWrites<'a>,
        started: Instant,
    ) -> Self {
        let violations = parsed.findings.iter().filter(|finding| finding.is_error()).cloned().collect();
        Self {
            engine,
            history,
            parent: parsed.parent.metadata().clone(),
            patched_parent: None,
            outcome: Outcome { violations, ..Outcome::default() },
            unknown: None,
            next: NextPass::default(),
            skips_report: false,
            has_unconfirmed_write: false,
            has_written: false,
            own_writes,
            started,
            timings: vec![("plan".to_owned(), started.elapsed())],
        }
    }

    pub fn note_unknown(&mut self, unknown: Unknown) {
        debug!("{unknown}");
        self.unknown.get_or_insert(unknown);
        self.next.retry(Retry::Soon);
    }

    fn finish(self) -> NextPass {
        let took = self.started.elapsed();
        if took > self.engine.settings.slow_pass {
            let steps: Vec<_> = self.timings.iter().map(|(step, time)| format!("{step}: {time:.1?}")).collect();
            warn!(?took, steps = steps.join(", "), "slow pass");
        }
        self.next
    }
}
