//! The view that the server gives to pure code: the cache, and the API server for what is not cached.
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

/// One pass's or one admission's view of the cache, which remembers what was read through it.
pub struct CacheView<'a> {
    cache: &'a Cache,
    /// The object whose pass this is. Admission has none.
    reader: Option<ObjectId>,
    mode: ViewMode,
    topics: Mutex<BTreeSet<Topic>>,
    fetches: Arc<Fetches>,
}

#[derive(Clone, Copy, PartialEq)]
enum ViewMode {
    Whole,
    Admission,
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

    /// Returns a view that gives outlines in place of large objects, for a reader that cannot wait and decides nothing.
    pub fn partial(cache: &'a Cache) -> Self {
        Self { mode: ViewMode::Partial, ..Self::new(cache) }
    }

    pub fn context(&self) -> Context<'_> {
        Context { view: self, now: Timestamp::now() }
    }

    /// Runs pure code, fetches whatever it asked for that is not cached, and runs it again until it asks nothing new.
    pub async fn resolve<T>(&self, client: &Client, mut compute: impl FnMut(Context) -> T) -> T {
        let large_object_permits = if self.mode == ViewMode::Admission {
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
            Box::pin(self.fetches.send_open(client, self.cache, large_object_permits)).await;
        }
    }

    /// Returns the object that the cache holds or has an outline of.
    pub fn whole(&self, resource: &'static Resource, held: Stored) -> FetchResult {
        self.whole_within(BY_NAME, resource, held)
    }

    fn whole_within(&self, limit: FetchLimit, resource: &'static Resource, held: Stored) -> FetchResult {
        if !held.is_partial() || self.mode == ViewMode::Partial {
            return Ok(Some(held));
        }
        self.fetches.get_or_request(resource, held.read::<Named>().metadata.key(), Some(held.version), limit)
    }

    /// Whether the API server failed to answer something.
    pub fn has_failed_fetches(&self) -> bool {
        self.fetches.has_failed_fetches()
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
        self.peek(resource, query)
    }

    fn peek<T>(&self, resource: &'static Resource, query: impl FnOnce(&Store) -> T) -> Result<T, Unknown> {
        let store =
            self.cache.store(resource).filter(|store| matches!(store.state, State::Synced | State::NotInstalled));
        store.map(|store| query(&store)).ok_or(Unknown(resource))
    }
}

impl View for CacheView<'_> {
    fn get(&self, resource: &'static Resource, namespace: &str, name: &str) -> FetchResult {
        let key = Key::new(namespace, name);
        match self.read(resource, || Topic::object(resource, namespace, name), |store| store.get(&key)) {
            Ok(Some(held)) => self.whole(resource, held),
            Ok(None) if !matches!(resource.watch, Watch::Labelled(_)) => Ok(None),
            _ => self.fetches.get_or_request(resource, key, None, BY_NAME),
        }
    }

    fn reference(&self, resource: &'static Resource, namespace: &str, name: &str) -> FetchResult {
        match self.get(resource, namespace, name) {
            Ok(None) if self.mode == ViewMode::Admission && !self.lacks(resource) => {
                self.fetches.get_or_request(resource, Key::new(namespace, name), None, BY_NAME)
            }
            answer => answer,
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
        self.peek(resource, |store| store.size(namespace))
    }

    fn tagged(&self, resource: &'static Resource, namespace: &str, tag: &str) -> Result<Vec<Stored>, Unknown> {
        // All are asked for before the first unknown ends the read, so that they are fetched together.
        let answers: Vec<_> = self
            .tagged_partial(resource, namespace, tag)?
            .into_iter()
            .map(|it| self.whole_within(BY_TAG, resource, it))
            .collect();
        answers.into_iter().filter_map(Result::transpose).collect()
    }

    fn tagged_partial(&self, resource: &'static Resource, namespace: &str, tag: &str) -> Result<Vec<Stored>, Unknown> {
        self.read(resource, || Topic::tag(resource, namespace, tag), |store| store.tagged(namespace, tag))
    }

    fn count_by_tag(&self, resource: &'static Resource, namespace: &str) -> Result<BTreeMap<String, usize>, Unknown> {
        self.peek(resource, |store| store.count_by_tag(namespace))
    }

    fn quiet(&self) -> Option<Box<dyn View + '_>> {
        Some(Box::new(CacheView { mode: self.mode, fetches: self.fetches.clone(), ..CacheView::new(self.cache) }))
    }

    fn lacks(&self, resource: &'static Resource) -> bool {
        self.cache.state(resource) == Some(State::NotInstalled)
    }
}
