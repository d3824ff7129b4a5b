//! One resource's objects as compact JSON text, which takes a tenth of the memory of a parsed tree.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use crate::model::json::Json;
use crate::model::object::{Key, Object};

#[derive(Clone, Debug, Default, PartialEq)]
pub enum State {
    /// Not listed yet.
    #[default]
    Starting,
    Synced,
    NotInstalled,
    /// The API server refuses the watch, so nothing is known.
    Refused(String),
}

pub struct Entry {
    version: u64,
    /// Without the resource version, so that a change to a part we dropped compares equal.
    json: Box<str>,
    tags: Box<[Box<str>]>,
    /// Changes when the object is replaced, has its spec edited or starts to terminate.
    outline: u64,
}

impl Entry {
    pub fn new(mut object: Object, tags: Vec<String>) -> Self {
        let version = version_of(&object);
        object.unset(&["metadata", "resourceVersion"]);
        let mut hasher = DefaultHasher::new();
        (object.uid(), object.generation(), object.is_terminating()).hash(&mut hasher);
        let json = serde_json::to_string(&object.0).unwrap_or_default().as_str().into();
        Self { version, json, tags: tags.into_iter().map(Into::into).collect(), outline: hasher.finish() }
    }

    fn object(&self) -> Object {
        let mut object = Object(serde_json::from_str(&self.json).unwrap_or_default());
        object.set(&["metadata", "resourceVersion"], self.version.to_string());
        object
    }
}

/// Resource versions are decimal numbers that grow within one resource.
pub fn version_of(object: &Object) -> u64 {
    object["metadata"]["resourceVersion"].text().parse().unwrap_or_default()
}

/// What a reader could notice of one update.
pub struct Change {
    pub key: Arc<Key>,
    /// Those that the object had and those that it has.
    pub tags: Vec<Box<str>>,
    pub is_structural: bool,
}

#[derive(Default)]
pub struct Store {
    pub state: State,
    entries: BTreeMap<Arc<Key>, Entry>,
    by_tag: BTreeSet<(Box<str>, Arc<Key>)>,
    /// The version of the latest event from the watch.
    watched: u64,
}

impl Store {
    /// Takes an event from the watch, unless one of our own writes is ahead of it. `None` removes the object.
    pub fn apply(&mut self, key: Key, version: u64, entry: Option<Entry>) -> Option<Change> {
        self.watched = version;
        if self.entries.get(&key).is_some_and(|held| held.version > version) {
            return None;
        }
        self.put(key, entry)
    }

    /// Takes the answer to one of our own writes, unless the watch has already passed it.
    pub fn anticipate(&mut self, key: Key, entry: Entry) -> Option<Change> {
        let held = self.entries.get(&key).map_or(0, |held| held.version);
        (entry.version > self.watched && entry.version >= held).then(|| self.put(key, Some(entry)))?
    }

    /// Takes a complete list, and so notices what was deleted while there was no watch.
    pub fn replace(&mut self, listed: BTreeMap<Key, Entry>) -> Vec<Change> {
        self.watched = listed.values().map(|entry| entry.version).max().unwrap_or_default();
        let gone: Vec<Key> =
            self.entries.keys().filter(|key| !listed.contains_key(key)).map(|key| Key::clone(key)).collect();
        let updates =
            gone.into_iter().map(|key| (key, None)).chain(listed.into_iter().map(|(key, entry)| (key, Some(entry))));
        updates.filter_map(|(key, entry)| self.put(key, entry)).collect()
    }

    pub fn put(&mut self, key: Key, entry: Option<Entry>) -> Option<Change> {
        if let (Some(held), Some(entry)) = (self.entries.get_mut(&key), &entry)
            && held.json == entry.json
        {
            held.version = entry.version;
            return None;
        }
        let (key, old) = match self.entries.remove_entry(&key) {
            Some((key, old)) => (key, Some(old)),
            None if entry.is_none() => return None,
            None => (Arc::new(key), None),
        };
        let is_structural = old.as_ref().map(|old| old.outline) != entry.as_ref().map(|new| new.outline);
        let mut tags = old.map(|old| old.tags.into_vec()).unwrap_or_default();
        for tag in &tags {
            self.by_tag.remove(&(tag.clone(), key.clone()));
        }
        if let Some(entry) = entry {
            self.by_tag.extend(entry.tags.iter().map(|tag| (tag.clone(), key.clone())));
            tags.extend(entry.tags.iter().cloned());
            self.entries.insert(key.clone(), entry);
        }
        Some(Change { key, tags, is_structural })
    }

    pub fn get(&self, key: &Key) -> Option<Object> {
        self.entries.get(key).map(Entry::object)
    }

    pub fn contains(&self, key: &Key) -> bool {
        self.entries.contains_key(key)
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn keys<'a>(&'a self, namespace: &'a str) -> impl Iterator<Item = &'a Arc<Key>> {
        let keys = self.entries.range::<Key, _>(Key::new(namespace, "")..).map(|(key, _)| key);
        keys.take_while(move |key| is_in(key, namespace))
    }

    pub fn tagged<'a>(&'a self, namespace: &'a str, tag: &'a str) -> impl Iterator<Item = &'a Arc<Key>> {
        let from = (Box::from(tag), Arc::new(Key::new(namespace, "")));
        self.by_tag
            .range(from..)
            .take_while(move |(found, key)| &**found == tag && is_in(key, namespace))
            .map(|(_, key)| key)
    }
}

fn is_in(key: &Key, namespace: &str) -> bool {
    namespace.is_empty() || &*key.namespace == namespace
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn key() -> Key {
        Key::new("ns", "a")
    }

    fn entry(version: u64, value: &str) -> Entry {
        Entry::new(
            Object(json!({"metadata": {"resourceVersion": version.to_string()}, "v": value})),
            vec![value.to_owned()],
        )
    }

    #[test]
    fn our_own_write_stays_visible_until_the_watch_catches_up() {
        let mut store = Store::default();
        store.anticipate(key(), entry(5, "new"));
        assert!(store.apply(key(), 4, Some(entry(4, "old"))).is_none());
        assert_eq!(store.get(&key()).unwrap()["v"], "new");
        assert!(store.apply(key(), 5, Some(entry(5, "new"))).is_none(), "the echo of a write wakes nobody");
    }

    #[test]
    fn a_late_answer_does_not_bring_back_a_deleted_object() {
        let mut store = Store::default();
        store.apply(key(), 5, Some(entry(5, "v")));
        store.apply(key(), 6, None);
        store.anticipate(key(), entry(5, "v"));
        assert!(!store.contains(&key()));
    }

    #[test]
    fn a_new_list_reports_what_vanished_in_the_gap() {
        let mut store = Store::default();
        store.apply(key(), 5, Some(entry(5, "v")));
        assert_eq!(store.tagged("ns", "v").count(), 1);
        let changes = store.replace(BTreeMap::new());
        assert!(changes[0].is_structural && changes[0].tags == [Box::from("v")]);
        assert_eq!(store.tagged("ns", "v").count(), 0);
    }
}
