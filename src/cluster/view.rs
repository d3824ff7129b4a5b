//! The `View` that pure code gets on a real cluster. It reads from the cache, and from the API server for whatever is
//! not cached.
//!
//! The watches share the process's one thread, so a pure function sees the cache as it is at one instant.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use jiff::Timestamp;
use parking_lot::Mutex;

use super::cache::Cache;
use super::client::Client;
use super::fetches::{BY_NAME, BY_TAG, FetchLimit, FetchResult, Fetches};
use super::wake::{ObjectId, Topic};
use crate::framework::store::{State, Store};
use crate::framework::view::{Context, Unknown, View};
use crate::k8s::meta::Key;
use crate::k8s::resource::{Resource, Watch};
use crate::k8s::stored::Stored;
use crate::k8s::types::Named;

/// A view of the cache for one pass or one admission review. A pass's view subscribes its object to everything that it
/// reads.
pub struct CacheView<'a> {
    cache: &'a Cache,
    /// The object to wake when something that was read changes. Only a pass's view has one.
    reader: Option<ObjectId>,
    mode: ViewMode,
    topics: Mutex<BTreeSet<Topic>>,
    fetches: Arc<Fetches>,
}

#[derive(Clone, Copy, PartialEq)]
enum ViewMode {
    /// Large objects are fetched whole.
    Whole,
    /// Like `Whole`, but `View::reference` also checks a cache miss against the API server.
    Admission,
    /// Large objects are returned as the partial objects that the cache holds.
    Partial,
}

impl<'a> CacheView<'a> {
    pub fn new(cache: &'a Cache) -> Self {
        Self { cache, reader: None, mode: ViewMode::Whole, topics: Mutex::default(), fetches: Arc::default() }
    }

    pub fn for_admission(cache: &'a Cache) -> Self {
        Self { mode: ViewMode::Admission, ..Self::new(cache) }
    }

    pub fn for_pass(cache: &'a Cache, reader: ObjectId) -> Self {
        Self { reader: Some(reader), ..Self::new(cache) }
    }

    /// Returns a view that gives the cached partial object instead of fetching a large one. Use it only for a reader
    /// that cannot wait and that decides nothing.
    pub fn partial(cache: &'a Cache) -> Self {
        Self { mode: ViewMode::Partial, ..Self::new(cache) }
    }

    pub fn context(&self) -> Context<'_> {
        Context { view: self, now: Timestamp::now() }
    }

    /// Runs `compute`, fetches the uncached objects that it tried to read, and runs it again until it needs nothing
    /// new.
    pub async fn resolve<T>(&self, client: &Client, mut compute: impl FnMut(Context) -> T) -> T {
        let permits = if self.mode == ViewMode::Admission {
            &self.cache.large_object_permits_for_reviews
        } else {
            &self.cache.large_object_permits
        };
        loop {
            let result = compute(self.context());
            if !self.fetches.has_open_requests() {
                return result;
            }
            drop(result);
            Box::pin(self.fetches.send_open(client, self.cache, permits)).await;
        }
    }

    /// Returns the whole of a cached object. If the cache has only a partial object, the whole one must be fetched.
    pub fn whole(&self, resource: &'static Resource, cached: Stored) -> FetchResult {
        self.whole_within(BY_NAME, resource, cached)
    }

    fn whole_within(&self, limit: FetchLimit, resource: &'static Resource, cached: Stored) -> FetchResult {
        if !cached.is_partial() || self.mode == ViewMode::Partial {
            return Ok(Some(cached));
        }
        self.fetches.get_or_request(resource, cached.read::<Named>().metadata.key(), Some(cached.version), limit)
    }

    /// Whether any fetch has failed, or was skipped because of the limit on bytes.
    pub fn has_failed_fetches(&self) -> bool {
        self.fetches.has_failures()
    }

    /// Ends the subscriptions of earlier passes that this one did not renew.
    pub fn finish(self) {
        if let Some(reader) = &self.reader {
            self.cache.subscriptions.lock().retain(reader, &self.topics.lock());
        }
    }

    fn read<T>(
        &self,
        resource: &'static Resource,
        topic: impl FnOnce() -> Topic,
        query: impl FnOnce(&Store) -> T,
    ) -> Result<T, Unknown> {
        if let Some(reader) = &self.reader
            && let topic = topic()
            && self.topics.lock().insert(topic)
        {
            self.cache.subscriptions.lock().subscribe(reader, topic);
        }
        self.read_unsubscribed(resource, query)
    }

    fn read_unsubscribed<T>(&self, resource: &'static Resource, query: impl FnOnce(&Store) -> T) -> Result<T, Unknown> {
        let store =
            self.cache.store(resource).filter(|store| matches!(store.state, State::Synced | State::NotInstalled));
        store.map(|store| query(&store)).ok_or(Unknown(resource))
    }
}

impl View for CacheView<'_> {
    fn get(&self, resource: &'static Resource, namespace: &str, name: &str) -> FetchResult {
        let key = Key::new(namespace, name);
        match self.read(resource, || Topic::object(resource, namespace, name), |store| store.get(&key)) {
            Ok(Some(cached)) => self.whole(resource, cached),
            Ok(None) if !matches!(resource.watch, Watch::Labelled(_)) => Ok(None),
            _ => self.fetches.get_or_request(resource, key, None, BY_NAME),
        }
    }

    fn reference(&self, resource: &'static Resource, namespace: &str, name: &str) -> FetchResult {
        match self.get(resource, namespace, name) {
            Ok(None) if self.mode == ViewMode::Admission && !self.lacks(resource) => {
                self.fetches.get_or_request(resource, Key::new(namespace, name), None, BY_NAME)
            }
            result => result,
        }
    }

    fn keys(&self, resource: &'static Resource, namespace: &str) -> Result<Vec<Key>, Unknown> {
        self.read(
            resource,
            || Topic::list(resource, namespace),
            |store| store.keys(namespace).map(|key| Key::clone(key)).collect(),
        )
    }

    fn list(&self, resource: &'static Resource, namespace: &str) -> Result<Vec<Stored>, Unknown> {
        self.read(resource, || Topic::list(resource, namespace), |store| store.list(namespace))
    }

    fn follow(&self, resource: &'static Resource, namespace: &str) {
        let _ = self.read(resource, || Topic::list(resource, namespace), |_| ());
    }

    fn count(&self, resource: &'static Resource, namespace: &str) -> Result<usize, Unknown> {
        self.read_unsubscribed(resource, |store| store.size(namespace))
    }

    fn tagged(&self, resource: &'static Resource, namespace: &str, tag: &str) -> Result<Vec<Stored>, Unknown> {
        // Every object is requested before the first `Unknown` ends the read, so that they are all fetched together.
        let results: Vec<_> = self
            .tagged_partial(resource, namespace, tag)?
            .into_iter()
            .map(|it| self.whole_within(BY_TAG, resource, it))
            .collect();
        results.into_iter().filter_map(Result::transpose).collect()
    }

    fn tagged_partial(&self, resource: &'static Resource, namespace: &str, tag: &str) -> Result<Vec<Stored>, Unknown> {
        self.read(resource, || Topic::tag(resource, namespace, tag), |store| store.tagged(namespace, tag))
    }

    fn count_by_tag(&self, resource: &'static Resource, namespace: &str) -> Result<BTreeMap<String, usize>, Unknown> {
        self.read_unsubscribed(resource, |store| store.count_by_tag(namespace))
    }

    fn quiet(&self) -> Option<Box<dyn View + '_>> {
        Some(Box::new(CacheView { mode: self.mode, fetches: self.fetches.clone(), ..CacheView::new(self.cache) }))
    }

    fn lacks(&self, resource: &'static Resource) -> bool {
        self.cache.state(resource) == Some(State::NotInstalled)
    }
}
