//! The stores of all watched resources, which the reconcilers and admission share.

use std::collections::BTreeMap;
use std::sync::Arc;

use jiff::Timestamp;
use parking_lot::{Mutex, RwLock, RwLockReadGuard};
use tokio::sync::watch;

use super::status_schema::STATUS_SCHEMA;
use super::wake::{ObjectId, Subscriptions};
use crate::framework::fair::Semaphore;
use crate::framework::info::Scope;
use crate::framework::store::{Change, Entry, State, Store};
use crate::k8s::meta::{Key, ObjectRef, stamp};
use crate::k8s::object::Object;
use crate::k8s::resource::{CRD, Resource, Watch};
use crate::k8s::stored::{Parents, Stored, Trimmed};

/// How many views may hold large objects in memory at once. A namespace can hold only one of these permits.
const MAX_LARGE_OBJECT_READERS: usize = 2;

/// One store for each resource that the kinds read. A change to a store wakes the objects that read it.
pub struct Cache {
    stores: Vec<(&'static Resource, RwLock<Store>)>,
    parents: Parents,
    pub subscriptions: Mutex<Subscriptions>,
    /// Signals whenever a store changes state, or a CRD or its status schema changes.
    progress: watch::Sender<()>,
    keeps_large_objects: bool,
    /// Limits how many views, other than those of admission reviews, hold large objects at once.
    pub(super) large_object_permits: Semaphore,
    /// Admission reviews have separate permits. A pass that holds a permit may be waiting for the review of its own
    /// write, so sharing them could deadlock.
    pub(super) large_object_permits_for_reviews: Semaphore,
}

/// A list in progress.
#[derive(Default)]
pub struct Listing(BTreeMap<Key, Entry>);

impl Listing {
    pub(super) fn add(&mut self, cache: &Cache, object: Option<Trimmed>) {
        if let Some((key, Some(entry))) = object.map(|object| cache.entry(object)) {
            self.0.insert(key, entry);
        }
    }
}

impl Cache {
    /// Returns a cache that keeps only a partial object in place of each large one.
    pub fn new(scope: Scope) -> Arc<Self> {
        Self::with(scope, false)
    }

    /// Returns a cache that keeps large objects whole. A command that simulates writes needs that, since a simulated
    /// object cannot be fetched from the API server.
    pub fn keeping_large_objects(scope: Scope) -> Arc<Self> {
        Self::with(scope, true)
    }

    fn with(Scope { resources, parents }: Scope, keeps_large_objects: bool) -> Arc<Self> {
        let cached = resources.into_iter().chain([&STATUS_SCHEMA]).filter(|resource| resource.watch != Watch::Never);
        let stores = cached.map(|resource| {
            let mut store = Store::default();
            if resource.watch == Watch::Local {
                store.state = State::Synced;
            }
            (resource, RwLock::new(store))
        });
        Arc::new(Self {
            stores: stores.collect(),
            parents,
            subscriptions: Mutex::default(),
            progress: watch::Sender::new(()),
            keeps_large_objects,
            large_object_permits: Semaphore::new(MAX_LARGE_OBJECT_READERS),
            large_object_permits_for_reviews: Semaphore::new(MAX_LARGE_OBJECT_READERS),
        })
    }

    fn entry(&self, object: Trimmed) -> (Key, Option<Entry>) {
        let object = if self.keeps_large_objects || object.tags.is_none() { object } else { object.bounded() };
        object.into_entry()
    }

    pub fn watched(&self) -> impl Iterator<Item = &'static Resource> {
        self.stores.iter().map(|(resource, _)| *resource).filter(|resource| resource.watch != Watch::Local)
    }

    pub fn parents(&self) -> impl Iterator<Item = &'static Resource> {
        self.parents.0.iter().map(|family| family.parent)
    }

    fn store_lock(&self, resource: &Resource) -> Option<&RwLock<Store>> {
        self.stores.iter().find(|(known, _)| *known == resource).map(|(_, store)| store)
    }

    /// Returns `None` for a resource that is not cached.
    pub(super) fn store(&self, resource: &Resource) -> Option<RwLockReadGuard<'_, Store>> {
        self.store_lock(resource).map(|store| store.read())
    }

    pub fn state(&self, resource: &Resource) -> Option<State> {
        self.store(resource).map(|store| store.state.clone())
    }

    pub fn is_failing(&self, resource: &Resource) -> bool {
        self.store(resource).is_some_and(|store| store.is_failing)
    }

    pub(super) fn set_failing(&self, resource: &Resource, is_failing: bool) {
        if let Some(store) = self.store_lock(resource) {
            store.write().is_failing = is_failing;
        }
    }

    /// Returns how often the resource has been listed.
    pub fn list_count(&self, resource: &Resource) -> u64 {
        self.store(resource).map_or(0, |store| store.lists)
    }

    pub fn count(&self, resource: &Resource) -> usize {
        self.store(resource).map_or(0, |store| store.len())
    }

    /// Whether the namespace has an object of the resource. An empty `namespace` means all namespaces.
    pub fn has_any(&self, resource: &Resource, namespace: &str) -> bool {
        self.store(resource).is_some_and(|store| store.keys(namespace).next().is_some())
    }

    /// Returns the cached form of an object, which is a partial object if the object is large.
    pub fn get(&self, resource: &Resource, key: &Key) -> Option<Stored> {
        self.store(resource)?.get(key)
    }

    pub fn contains(&self, resource: &Resource, key: &Key) -> bool {
        self.store(resource).is_some_and(|store| store.contains(key))
    }

    /// Waits until `condition` holds. The condition is checked again whenever a store changes state or a CRD changes.
    pub async fn wait(&self, mut condition: impl FnMut() -> bool) {
        let _ = self.progress.subscribe().wait_for(|()| condition()).await;
    }

    /// Returns once each of `resources` has been listed, or found absent or forbidden.
    pub async fn wait_until_listed(&self, resources: Vec<&'static Resource>) {
        self.wait(|| resources.iter().all(|resource| self.state(resource) != Some(State::Starting))).await;
    }

    /// Calls `wake` for every object of the resource now, and from then on for each one that a change concerns.
    pub fn on_wake(&self, resource: &Resource, wake: impl Fn(&ObjectId) + Send + 'static) {
        if let Some(store) = self.store(resource) {
            store.keys("").for_each(|key| wake(&ObjectId::new(resource, key.clone())));
        }
        self.subscriptions.lock().set_listener(resource, Box::new(wake));
    }

    /// Returns what the cache would keep of an object that the API server sent.
    pub fn trim(&self, resource: &Resource, text: &[u8]) -> Option<Trimmed> {
        resource.trim_text(text, &self.parents)
    }

    /// Replaces all of a resource's objects.
    pub(super) fn reset(&self, resource: &Resource, listing: Listing, state: State) {
        let mut has_new_state = false;
        self.update(resource, |store| {
            has_new_state = std::mem::replace(&mut store.state, state.clone()) != state;
            store.replace(listing.0)
        });
        if has_new_state {
            self.subscriptions.lock().notify_all();
            self.progress.send_replace(());
        }
    }

    /// Applies an event from the watch. An object that the resource's `Trim` does not keep is removed from the store.
    pub(super) fn apply(&self, resource: &Resource, object: Option<Trimmed>) {
        let Some(object) = object else { return };
        let version = object.stored.version;
        let (key, entry) = self.entry(object);
        self.update(resource, |store| store.apply(key, version, entry));
    }

    /// See [`Store::take_echo`].
    pub(super) fn take_echo(&self, resource: &Resource, version: u64) -> bool {
        self.store_lock(resource).is_some_and(|store| store.write().take_echo(version))
    }

    /// Stores the result of berth's own write before the watch delivers it. The caller must check that the resource has
    /// not been listed again since the write was sent.
    pub fn apply_own_write(&self, resource: &Resource, object: &Object) {
        let version = object.version();
        // The watch event often arrives before the write's response. There is then no need to copy and trim the object.
        if self.store(resource).is_none_or(|store| store.has_watched(version)) {
            return;
        }
        if let (key, Some(entry)) = self.entry(resource.trim_object(object.clone(), &self.parents)) {
            self.update(resource, |store| store.apply_own_write(key, entry));
        }
    }

    /// Marks an object that berth has deleted as terminating, until the watch delivers its real state.
    pub fn apply_own_deletion(&self, resource: &Resource, deleted: ObjectRef) {
        self.update(resource, |store| {
            // A partial object cannot be trimmed again, so it is left as it is. Until the watch event arrives, a pass
            // may repeat the deletion.
            let mut cached =
                store.get(&Key::new(deleted.namespace, deleted.name)).filter(|it| !it.is_partial())?.object();
            if cached.uid() != deleted.uid || cached.is_terminating() {
                return None;
            }
            cached.set(&["metadata", "deletionTimestamp"], stamp(Timestamp::now()));
            let (key, entry) = resource.trim_object(cached, &self.parents).into_entry();
            store.put(key, entry)
        });
    }

    /// Stores or removes something that berth has observed itself and that is not in the API server, such as the result
    /// of the network test.
    pub fn record(&self, resource: &Resource, key: Key, observation: Option<Stored>) {
        self.update(resource, |store| store.put(key, observation.map(Entry::untagged)));
        if *resource == STATUS_SCHEMA {
            self.progress.send_replace(());
        }
    }

    /// Like `record`, but wakes no reader.
    pub fn record_quietly(&self, resource: &Resource, key: Key, observation: Option<Stored>) {
        self.update(resource, |store| store.put(key, observation.map(Entry::untagged)).and(None));
    }

    fn update<C: IntoIterator<Item = Change>>(&self, resource: &Resource, edit: impl FnOnce(&mut Store) -> C) {
        let Some(store) = self.store_lock(resource) else { return };
        let changes = edit(&mut store.write());
        changes.into_iter().for_each(|change| self.subscriptions.lock().notify(resource, &change));
        if *resource == CRD {
            self.progress.send_replace(());
        }
    }
}
