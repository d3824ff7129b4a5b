//! The view that the server gives to pure code: the cache, and the API server for what is not cached.
//!
//! The watches share the process's one thread, so a pure function sees the cache as it is at one instant.

use std::collections::BTreeSet;

use futures::StreamExt;
use jiff::Timestamp;
use parking_lot::Mutex;

use super::State;
use super::cache::Cache;
use super::client::Client;
use super::store::Store;
use super::wake::{Reader, Topic};
use crate::model::names::{is_label, is_subdomain};
use crate::model::object::{Key, Object};
use crate::model::resource::{Resource, Watch};
use crate::model::view::{Context, Lookup, View};

/// An answer can raise another question, as a Template does for its Workspace.
const ROUNDS: usize = 4;
/// Bounds the calls that one object can cause. What is past it stays unknown.
const MOST_FETCHES: usize = 64;
const CONCURRENT_FETCHES: usize = 8;

pub struct Reading<'a> {
    cache: &'a Cache,
    /// The object whose pass this is. Admission has none.
    reader: Option<Reader>,
    checks_misses: bool,
    topics: Mutex<BTreeSet<Topic>>,
    /// What only the API server can tell. `None` is a question that has not been put yet.
    fetches: Mutex<Vec<(&'static Resource, Key, Option<Lookup>)>>,
}

impl<'a> Reading<'a> {
    pub fn new(cache: &'a Cache) -> Self {
        Self { cache, reader: None, checks_misses: false, topics: Mutex::default(), fetches: Mutex::default() }
    }

    pub fn for_admission(cache: &'a Cache) -> Self {
        Self { checks_misses: true, ..Self::new(cache) }
    }

    pub fn for_pass(cache: &'a Cache, reader: Reader) -> Self {
        Self { reader: Some(reader), ..Self::new(cache) }
    }

    pub fn context(&self) -> Context<'_> {
        Context { view: self, now: Timestamp::now() }
    }

    /// Runs pure code, fetches whatever it asked for that is not cached, and runs it again with the answers.
    pub async fn settle<T>(&self, client: &Client, compute: impl Fn(Context) -> T) -> T {
        for _ in 1..ROUNDS {
            let result = compute(self.context());
            let open: Vec<_> = {
                let fetches = self.fetches.lock();
                let open = fetches.iter().enumerate().filter(|(_, (.., answer))| answer.is_none());
                open.map(|(index, (resource, key, _))| self.fetch(client, index, resource, key.clone())).collect()
            };
            if open.is_empty() {
                return result;
            }
            futures::stream::iter(open).buffer_unordered(CONCURRENT_FETCHES).count().await;
        }
        compute(self.context())
    }

    async fn fetch(&self, client: &Client, index: usize, resource: &'static Resource, key: Key) {
        let answer = match client.get(resource, &key.namespace, &key.name).await {
            Ok(Some(object)) => Lookup::Found(object),
            Ok(None) => Lookup::Absent,
            Err(_) => Lookup::Unknown,
        };
        self.fetches.lock()[index].2 = Some(answer);
    }

    fn fetched(&self, resource: &'static Resource, key: Key) -> Lookup {
        if !is_subdomain(&key.name) || (resource.namespaced && !is_label(&key.namespace)) {
            return Lookup::Absent;
        }
        let mut fetches = self.fetches.lock();
        match fetches.iter().find(|(of, asked, _)| *of == resource && *asked == key) {
            Some((.., answer)) => return answer.clone().unwrap_or(Lookup::Unknown),
            None if fetches.len() < MOST_FETCHES => fetches.push((resource, key, None)),
            None => {}
        }
        Lookup::Unknown
    }

    /// Whether the API server failed to answer something.
    pub fn has_gaps(&self) -> bool {
        self.fetches.lock().iter().any(|(.., answer)| *answer == Some(Lookup::Unknown))
    }

    /// Ends the subscriptions of earlier passes that this one did not renew.
    pub fn finish(self) {
        if let Some(reader) = &self.reader {
            self.cache.wakers.lock().retain(reader, &self.topics.lock());
        }
    }

    /// `None` if the store cannot be trusted.
    fn read<T>(&self, resource: &Resource, topic: Topic, query: impl FnOnce(&Store) -> T) -> Option<T> {
        if let Some(reader) = &self.reader
            && self.topics.lock().insert(topic)
        {
            self.cache.wakers.lock().subscribe(reader, topic);
        }
        let store = self.cache.store(resource)?;
        matches!(store.state, State::Synced | State::NotInstalled).then(|| query(&store))
    }
}

impl View for Reading<'_> {
    fn get(&self, resource: &'static Resource, namespace: &str, name: &str) -> Lookup {
        let key = Key::new(namespace, name);
        match self.read(resource, Topic::object(resource, namespace, name), |store| store.get(&key)) {
            Some(Some(object)) => Lookup::Found(object),
            Some(None) if !matches!(resource.watch, Watch::Labelled(_)) => Lookup::Absent,
            _ => self.fetched(resource, key),
        }
    }

    fn has(&self, resource: &'static Resource, namespace: &str, name: &str) -> bool {
        let topic = Topic::object(resource, namespace, name);
        self.read(resource, topic, |store| store.contains(&Key::new(namespace, name))) == Some(true)
            || self.get(resource, namespace, name).found().is_some()
    }

    fn reference(&self, resource: &'static Resource, namespace: &str, name: &str) -> Lookup {
        match self.get(resource, namespace, name) {
            Lookup::Absent if self.checks_misses && !self.lacks(resource) => {
                self.fetched(resource, Key::new(namespace, name))
            }
            answer => answer,
        }
    }

    fn keys(&self, resource: &'static Resource, namespace: &str) -> Option<Vec<Key>> {
        self.read(resource, Topic::list(resource, namespace), |store| {
            store.keys(namespace).map(|key| Key::clone(key)).collect()
        })
    }

    fn list(&self, resource: &'static Resource, namespace: &str) -> Option<Vec<Object>> {
        self.read(resource, Topic::list(resource, namespace), |store| {
            store.keys(namespace).filter_map(|key| store.get(key)).collect()
        })
    }

    fn count(&self, resource: &'static Resource, namespace: &str) -> usize {
        self.cache.store(resource).map_or(0, |store| store.keys(namespace).count())
    }

    fn tagged(&self, resource: &'static Resource, namespace: &str, tag: &str) -> Option<Vec<Object>> {
        let topic = Topic::tag(resource, namespace, tag);
        self.read(resource, topic, |store| store.tagged(namespace, tag).filter_map(|key| store.get(key)).collect())
    }

    fn lacks(&self, resource: &'static Resource) -> bool {
        self.cache.state(resource) == Some(State::NotInstalled)
    }

    fn file(&self, path: &std::path::Path) -> std::io::Result<Vec<u8>> {
        std::fs::read(path)
    }
}
