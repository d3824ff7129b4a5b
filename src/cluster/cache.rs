//! The stores of all watched resources, and the trimming that makes memory follow our own objects and not the cluster's.

use std::collections::BTreeMap;
use std::sync::Arc;

use futures::channel::mpsc::UnboundedReceiver;
use jiff::Timestamp;
use parking_lot::{Mutex, RwLock, RwLockReadGuard};
use serde_json::json;
use tokio::sync::watch;

use super::status_schema::STATUS_SCHEMA;
use super::store::{Change, Entry, State, Store, version_of};
use super::wake::Wakers;
use crate::kinds::{About, Kinds};
use crate::model::json::{Json, drop_nulls};
use crate::model::object::{Key, Object, stamp};
use crate::model::pod;
use crate::model::resource::{DEFINITION, Resource, Retention, Watch};

pub struct Cache {
    stores: Vec<(&'static Resource, RwLock<Store>)>,
    kinds: Vec<&'static About>,
    pub wakers: Mutex<Wakers>,
    /// Ticks when a store changes state, or a CRD changes.
    progress: watch::Sender<()>,
}

/// A list in progress.
#[derive(Default)]
pub struct Listing(BTreeMap<Key, Entry>);

impl Cache {
    pub fn new(kinds: &Kinds) -> Arc<Self> {
        let kinds: Vec<_> = kinds.iter().map(|kind| kind.about()).collect();
        let mut stores: Vec<(&'static Resource, RwLock<Store>)> = Vec::new();
        for resource in kinds.iter().flat_map(|about| about.resources()).chain([&STATUS_SCHEMA]) {
            if resource.watch != Watch::Never && !stores.iter().any(|(known, _)| *known == resource) {
                let mut store = Store::default();
                if resource.watch == Watch::Local {
                    store.state = State::Synced;
                }
                stores.push((resource, RwLock::new(store)));
            }
        }
        Arc::new(Self { stores, kinds, wakers: Mutex::default(), progress: watch::Sender::new(()) })
    }

    pub fn watched(&self) -> impl Iterator<Item = &'static Resource> {
        self.stores.iter().map(|(resource, _)| *resource).filter(|resource| resource.watch != Watch::Local)
    }

    pub fn parents(&self) -> impl Iterator<Item = &'static Resource> {
        self.kinds.iter().map(|about| about.resource)
    }

    fn slot(&self, resource: &Resource) -> Option<&RwLock<Store>> {
        self.stores.iter().find(|(known, _)| *known == resource).map(|(_, store)| store)
    }

    /// `None` for a resource that is not cached.
    pub(super) fn store(&self, resource: &Resource) -> Option<RwLockReadGuard<'_, Store>> {
        self.slot(resource).map(|store| store.read())
    }

    pub fn state(&self, resource: &Resource) -> Option<State> {
        self.store(resource).map(|store| store.state.clone())
    }

    pub fn count(&self, resource: &Resource) -> usize {
        self.store(resource).map_or(0, |store| store.len())
    }

    pub fn get(&self, resource: &Resource, key: &Key) -> Option<Object> {
        self.store(resource)?.get(key)
    }

    pub fn contains(&self, resource: &Resource, key: &Key) -> bool {
        self.store(resource).is_some_and(|store| store.contains(key))
    }

    /// Returns once `condition` holds. It is tried again whenever a store changes state or a CRD changes.
    pub async fn wait(&self, mut condition: impl FnMut() -> bool) {
        let _ = self.progress.subscribe().wait_for(|()| condition()).await;
    }

    /// Returns once each of `resources` has been listed, or found absent or forbidden.
    pub async fn settled(&self, resources: Vec<&'static Resource>) {
        self.wait(|| resources.iter().all(|resource| self.state(resource) != Some(State::Starting))).await;
    }

    /// The keys to reconcile: every object now, and then each one that something has changed for.
    pub fn queue(&self, resource: &Resource) -> UnboundedReceiver<Arc<Key>> {
        let store = self.store(resource);
        self.wakers.lock().open_queue(resource, store.iter().flat_map(|store| store.keys("").cloned()))
    }

    pub(super) fn add_to_listing(&self, resource: &Resource, listing: &mut Listing, object: Object) {
        let key = object.key();
        listing.0.extend(self.entry(resource, object).map(|entry| (key, entry)));
    }

    /// Replaces all of a resource's objects.
    pub(super) fn reset(&self, resource: &Resource, listing: Listing, state: State) {
        let mut has_new_state = false;
        self.update(resource, |store| {
            has_new_state = std::mem::replace(&mut store.state, state.clone()) != state;
            store.replace(listing.0)
        });
        if has_new_state {
            self.wakers.lock().notify_all();
            self.progress.send_replace(());
        }
    }

    pub(super) fn apply(&self, resource: &Resource, object: Object, is_deleted: bool) {
        let (key, version) = (object.key(), version_of(&object));
        let entry = if is_deleted { None } else { self.entry(resource, object) };
        self.update(resource, |store| store.apply(key, version, entry));
    }

    /// Shows the result of our own write before the watch delivers it.
    pub fn anticipate(&self, resource: &Resource, object: Object) {
        let key = object.key();
        if let Some(entry) = self.entry(resource, object) {
            self.update(resource, |store| store.anticipate(key, entry));
        }
    }

    /// Shows an object that we deleted as terminating, until the watch says what became of it.
    pub fn anticipate_deletion(&self, resource: &Resource, deleted: &Object) {
        self.update(resource, |store| {
            let mut held =
                store.get(&deleted.key()).filter(|held| held.uid() == deleted.uid() && !held.is_terminating())?;
            held.set(&["metadata", "deletionTimestamp"], stamp(Timestamp::now()));
            store.put(deleted.key(), self.entry(resource, held))
        });
    }

    /// Stores or removes an observation of berth's own.
    pub fn record(&self, resource: &Resource, key: Key, observation: Option<Object>) {
        self.update(resource, |store| store.put(key, observation.map(|object| Entry::new(object, Vec::new()))));
        if *resource == STATUS_SCHEMA {
            self.progress.send_replace(());
        }
    }

    fn update<C: IntoIterator<Item = Change>>(&self, resource: &Resource, edit: impl FnOnce(&mut Store) -> C) {
        let Some(store) = self.slot(resource) else { return };
        let changes = edit(&mut store.write());
        changes.into_iter().for_each(|change| self.wakers.lock().notify(resource, &change));
        if *resource == DEFINITION {
            self.progress.send_replace(());
        }
    }

    /// What is worth keeping of an object, if anything.
    fn entry(&self, resource: &Resource, object: Object) -> Option<Entry> {
        let mut tags = (resource.tags)(&object);
        let is_ours = match resource.keep {
            Retention::Whole | Retention::Tagged => true,
            Retention::Children => {
                let owner = object.controller().filter(|owner| self.parents().any(|parent| parent.describes(owner)));
                tags.extend(owner.map(|owner| owner["uid"].text().to_owned()));
                owner.is_some()
            }
            Retention::Pods => {
                let foreign = tags.len();
                tags.extend(
                    self.kinds
                        .iter()
                        .filter_map(|about| Some(pod::tag(about.resource, (about.workload_of)(object.labels())?))),
                );
                tags.len() > foreign
            }
        };
        if tags.is_empty() && matches!(resource.keep, Retention::Tagged | Retention::Pods) {
            return None;
        }
        Some(Entry::new(if is_ours { object } else { outline(&object, resource.keep) }, tags))
    }
}

/// Enough of somebody else's object to name it and, for a pod, to tell where it holds a claim.
fn outline(object: &Object, keep: Retention) -> Object {
    let metadata = &object["metadata"];
    let mut outline = json!({"metadata": {
        "name": object.name(),
        "namespace": object.namespace(),
        "uid": object.uid(),
        "resourceVersion": metadata["resourceVersion"],
        "deletionTimestamp": metadata["deletionTimestamp"],
    }});
    if keep == Retention::Pods {
        outline.set(&["spec"], json!({"nodeName": object["spec"]["nodeName"], "volumes": object["spec"]["volumes"]}));
        outline.set(&["status", "phase"], object["status"]["phase"].clone());
    } else {
        outline.set(&["metadata", "ownerReferences"], object.controller().map(|owner| json!([owner])));
    }
    drop_nulls(&mut outline);
    Object(outline)
}
