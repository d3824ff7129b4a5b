//! Feeds a kube-runtime `Controller`, which runs the passes and keeps their timers, in the order of the backlog.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::convert::Infallible;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use futures::channel::mpsc::{UnboundedSender, unbounded};
use futures::{FutureExt, StreamExt};
use kube::api::ObjectMeta;
use kube::runtime::controller::{Action, Controller};
use kube::runtime::reflector::{self, store::Writer};
use kube::runtime::watcher::Event;
use parking_lot::Mutex;
use tracing::{Instrument, error, info, info_span};

use super::Engine;
use super::backlog::Backlog;
use crate::cluster::wake::Reader;
use crate::framework::fair;
use crate::k8s::meta::Key;

const AFTER_PANIC: Duration = Duration::from_secs(300);

/// All that the controller holds of an object. The pass reads the rest from the shared cache.
#[derive(Clone, Debug, serde::Deserialize)]
struct Handle {
    metadata: ObjectMeta,
    #[serde(skip)]
    key: Arc<Key>,
}

impl Handle {
    fn new(key: Arc<Key>) -> Self {
        let (name, namespace) = (Some(key.name.to_string()), Some(key.namespace.to_string()));
        Self { metadata: ObjectMeta { name, namespace, ..ObjectMeta::default() }, key }
    }
}

impl kube::Resource for Handle {
    type DynamicType = ();
    type Scope = kube::core::NamespaceResourceScope;

    fn kind((): &()) -> Cow<'_, str> {
        "Handle".into()
    }

    fn group((): &()) -> Cow<'_, str> {
        "berth.dev".into()
    }

    fn version((): &()) -> Cow<'_, str> {
        "v1".into()
    }

    fn plural((): &()) -> Cow<'_, str> {
        "handles".into()
    }

    fn meta(&self) -> &ObjectMeta {
        &self.metadata
    }

    fn meta_mut(&mut self) -> &mut ObjectMeta {
        &mut self.metadata
    }
}

/// Reconciles until it is dropped, which also ends the passes in flight.
pub async fn run(engine: Arc<Engine>) {
    let info = engine.kind.info();
    engine.cache.listed(engine.kind.resources()).await;
    info!(kind = info.resource.kind, objects = engine.cache.count(info.resource), "reconciling");
    if info.stop_switch.is_some() {
        engine.metrics.expect_stops(info.resource);
    }

    let (store, mut writer) = reflector::store();
    writer.apply_watcher_event(&Event::InitDone);
    let (calls, called) = unbounded();
    // A kind whose writes hang leaves room for the others.
    let backlog = Mutex::new(Backlog::new(fair::share_of(engine.settings.concurrency.into())));
    let feeder = Arc::new(Feeder { engine: engine.clone(), backlog, calls, handles: Mutex::new(writer) });
    let wakes = engine.cache.queue(info.resource).for_each(|key| {
        feeder.update(|backlog| backlog.wake(&key));
        std::future::ready(())
    });
    let passes = Controller::for_stream(called.map(Ok), store)
        .run(reconcile, |_, never, _| match *never {}, feeder.clone())
        .for_each(|_| std::future::ready(()));
    futures::join!(wakes, passes);
}

/// Hands the controller each object whose turn it is.
struct Feeder {
    engine: Arc<Engine>,
    backlog: Mutex<Backlog>,
    calls: UnboundedSender<Handle>,
    handles: Mutex<Writer<Handle>>,
}

impl Feeder {
    fn update<T>(&self, change: impl FnOnce(&mut Backlog) -> T) -> T {
        let mut backlog = self.backlog.lock();
        let result = change(&mut backlog);
        while let Some(handle) = backlog.call().map(Handle::new) {
            self.handles.lock().apply_watcher_event(&Event::Apply(handle.clone()));
            let _ = self.calls.unbounded_send(handle);
        }
        result
    }
}

async fn reconcile(handle: Arc<Handle>, feeder: Arc<Feeder>) -> Result<Action, Infallible> {
    let (key, engine) = (&handle.key, &feeder.engine);
    if !feeder.update(|backlog| backlog.begin(key)) {
        return Ok(Action::await_change());
    }
    let next = guarded_pass(key, engine).await;
    let exists = engine.cache.contains(engine.kind.info().resource, key);
    if !exists {
        engine.forget(key);
        feeder.handles.lock().apply_watcher_event(&Event::Delete(Handle::clone(&handle)));
    }
    // A pass that writes nothing never waits, and thousands in a row would starve admission and the Lease.
    tokio::task::yield_now().await;
    feeder.update(|backlog| backlog.end(key));
    Ok(next.filter(|_| exists).map_or_else(Action::await_change, Action::requeue))
}

/// Returns how long to wait before the next pass.
async fn guarded_pass(key: &Arc<Key>, engine: &Engine) -> Option<Duration> {
    let resource = engine.kind.info().resource;
    let _permit = engine.permits.acquire(&key.namespace, 1).await;
    // In JSON, `name` is the span's own.
    let span = info_span!("pass", kind = resource.kind, namespace = &*key.namespace, object = &*key.name);
    let mut is_queued = false;
    let next = AssertUnwindSafe(Box::pin(engine.pass(key, &mut is_queued)))
        .catch_unwind()
        .instrument(span.clone())
        .await
        .unwrap_or_else(|_| {
            error!(parent: &span, "the pass panicked, which is a bug; other objects are not affected");
            engine.metrics.pass_panicked(resource);
            Some(AFTER_PANIC)
        });
    if !is_queued {
        engine.end_turn(key);
    }
    next
}

impl Engine {
    fn forget(&self, key: &Arc<Key>) {
        self.end_turn(key);
        let has_objects = |namespace: &str| self.cache.has_any(self.kind.info().resource, namespace);
        if !has_objects(&key.namespace) {
            self.turns.lock().retain(|pool| has_objects(&pool.namespace));
        }
        self.memos.lock().remove(key);
        self.cache.wakers.lock().retain(&Reader::new(self.kind.info().resource, key.clone()), &BTreeSet::new());
    }
}
