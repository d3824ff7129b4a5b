//! The way from a change in the cache to a pass.
//!
//! The cache adds each object that a change concerns to the work queue. When a worker is free, the dispatcher hands the
//! next object to its kind's kube-runtime `Controller`. The controller runs the pass, and keeps the timer for the next.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};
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
use super::retry::Requeue;
use super::work_queue::WorkQueue;
use crate::cluster::wake::{ObjectId, ResourceId};
use crate::k8s::meta::Key;

const RETRY_AFTER_PANIC: Duration = Duration::from_secs(300);

/// Reconciles the engine's kind until the future is dropped, which also cancels the running passes.
pub async fn run(engine: Arc<Engine>) {
    let info = engine.kind.info();
    engine.cache.wait_until_listed(engine.kind.resources()).await;
    info!(kind = info.resource.kind, objects = engine.cache.count(info.resource), "reconciling");
    if info.stop_switch.is_some() {
        engine.metrics.init_stop_counters(info.resource);
    }

    let (store, mut writer) = reflector::store();
    writer.apply_watcher_event(&Event::InitDone);
    let (sender, handles) = unbounded();
    engine.dispatcher.controllers.lock().insert(ResourceId::of(info.resource), ControllerInput { writer, sender });
    // The cache outlives this replica's term as the leader, and must not keep the work queue alive after that.
    let dispatcher = Arc::downgrade(&engine.dispatcher);
    engine.cache.on_wake(info.resource, move |id| {
        if let Some(dispatcher) = dispatcher.upgrade() {
            dispatcher.enqueue(id);
        }
    });
    let passes = Controller::for_stream(handles.map(Ok), store).run(reconcile, |_, never, _| match *never {}, engine);
    passes.for_each(|_| std::future::ready(())).await;
}

async fn reconcile(handle: Arc<Handle>, engine: Arc<Engine>) -> Result<Action, Infallible> {
    let id = engine.id_of(&handle.key);
    if !engine.dispatcher.update(|queue| queue.start(&id)) {
        return Ok(Action::await_change());
    }
    let requeue = reconcile_and_catch_panics(&id.key, &engine).await;
    let exists = engine.cache.contains(engine.kind.info().resource, &id.key);
    if requeue != Requeue::WhenPoolIsFree || !exists {
        engine.unlock_pool(&id.key);
    }
    if !exists {
        engine.forget(&id);
    }
    // A pass that writes nothing never waits, and thousands of those in a row would starve admission and the Lease.
    tokio::task::yield_now().await;
    engine.dispatcher.update(|queue| queue.finish(&id));
    Ok(requeue.delay().filter(|_| exists).map_or_else(Action::await_change, Action::requeue))
}

async fn reconcile_and_catch_panics(key: &Arc<Key>, engine: &Engine) -> Requeue {
    let resource = engine.kind.info().resource;
    // The field is called `object`, since a JSON log uses `name` for the span's own name.
    let span = info_span!("pass", kind = resource.kind, namespace = &*key.namespace, object = &*key.name);
    let pass = AssertUnwindSafe(Box::pin(engine.reconcile(key))).catch_unwind();
    pass.instrument(span.clone()).await.unwrap_or_else(|_| {
        error!(parent: &span, "the pass panicked, which is a bug; other objects are not affected");
        engine.metrics.pass_panicked(resource);
        Requeue::After(RETRY_AFTER_PANIC)
    })
}

impl Engine {
    /// Frees what the engine remembers of an object that has been deleted.
    fn forget(&self, id: &ObjectId) {
        let has_objects = |namespace: &str| self.cache.has_any(self.kind.info().resource, namespace);
        if !has_objects(&id.key.namespace) {
            self.pool_locks.lock().retain(|pool| has_objects(&pool.namespace));
        }
        self.histories.lock().remove(&id.key);
        self.cache.subscriptions.lock().retain(id, &BTreeSet::new());
        if let Some(controller) = self.dispatcher.controllers.lock().get_mut(&id.resource) {
            controller.writer.apply_watcher_event(&Event::Delete(Handle::new(id.key.clone())));
        }
    }
}

/// The work queue, connected to the controller of each kind.
pub struct Dispatcher {
    queue: Mutex<WorkQueue>,
    controllers: Mutex<HashMap<ResourceId, ControllerInput>>,
}

/// A kube-runtime `Controller` reconciles each object that arrives on its stream, if its store has that object too.
struct ControllerInput {
    writer: Writer<Handle>,
    sender: UnboundedSender<Handle>,
}

impl Dispatcher {
    pub(super) fn new(workers: usize) -> Arc<Self> {
        Arc::new(Self { queue: Mutex::new(WorkQueue::new(workers)), controllers: Mutex::default() })
    }

    pub(super) fn enqueue(&self, id: &ObjectId) {
        self.update(|queue| queue.add(id));
    }

    /// Changes the queue, and then hands every object that may now run to its controller.
    fn update<T>(&self, change: impl FnOnce(&mut WorkQueue) -> T) -> T {
        let mut queue = self.queue.lock();
        let result = change(&mut queue);
        while let Some(ObjectId { resource, key }) = queue.pop() {
            if let Some(controller) = self.controllers.lock().get_mut(&resource) {
                let handle = Handle::new(key);
                controller.writer.apply_watcher_event(&Event::Apply(handle.clone()));
                let _ = controller.sender.unbounded_send(handle);
            }
        }
        result
    }
}

/// What kube-runtime's store holds of an object: only its name. The pass reads the rest from berth's cache.
#[derive(Clone, Debug, serde::Deserialize)]
struct Handle {
    metadata: ObjectMeta,
    #[serde(skip)]
    key: Arc<Key>,
}

impl Handle {
    fn new(key: Arc<Key>) -> Self {
        let name = Some(key.name.to_string());
        let namespace = Some(key.namespace.to_string());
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
