//! The cached objects of one resource, indexed by name and by tag.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::k8s::meta::Key;
use crate::k8s::stored::{Stored, Trimmed};

/// For each tag that starts with this character, a store keeps a count of the objects that have the tag.
pub const COUNTED: char = '#';

/// An echo is the watch event for one of berth's own writes. A store awaits at most this many, so that a stalled watch
/// cannot fill the memory. Any further echo is decoded like any other event.
const MAX_AWAITED_ECHOES: usize = 256;

/// Whether a store reflects the cluster.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum State {
    /// The resource has not been listed yet.
    #[default]
    Starting,
    Synced,
    NotInstalled,
    /// The API server refuses the watch, so nothing is known.
    Refused(String),
}

impl State {
    pub fn is_refused(&self) -> bool {
        matches!(self, Self::Refused(_))
    }
}

/// One object of a store. The fields are those of [`Trimmed`].
pub struct Entry {
    stored: Stored,
    tags: Box<[Box<str>]>,
    revision: u64,
}

impl Entry {
    pub fn untagged(stored: Stored) -> Self {
        Self { stored, tags: Box::default(), revision: 0 }
    }
}

impl Trimmed {
    /// Returns the object's key and its entry. The entry is `None` if the object should not be cached.
    pub fn into_entry(self) -> (Key, Option<Entry>) {
        let Self { key, stored, tags, revision } = self;
        (key, tags.map(|tags| Entry { stored, tags: tags.into_iter().map(Into::into).collect(), revision }))
    }
}

/// One update of a store, with the details that decide which readers to wake.
pub struct Change {
    pub key: Arc<Key>,
    /// The object's new resourceVersion, or `None` if it has been removed.
    pub version: Option<u64>,
    /// The object's tags from before and after the update.
    pub tags: Vec<Box<str>>,
    /// Whether the object was created, was deleted, had its spec edited or started to terminate. A change of status
    /// alone is not structural.
    pub is_structural: bool,
}

/// The objects of one resource, as reported by its watch and by the responses to berth's own writes.
#[derive(Default)]
pub struct Store {
    pub state: State,
    /// Whether the watch keeps failing, so that the store may be out of date.
    pub is_failing: bool,
    /// How many complete lists the store has received.
    pub lists: u64,
    entries: BTreeMap<Arc<Key>, Entry>,
    by_tag: BTreeSet<(Box<str>, Arc<Key>)>,
    /// The number of objects for each namespace and [`COUNTED`] tag.
    counts: BTreeMap<(Box<str>, Box<str>), usize>,
    /// How many objects each namespace has.
    sizes: BTreeMap<Box<str>, usize>,
    /// The resourceVersion of the latest event from the watch.
    watched: u64,
    /// The versions that berth's own writes have put here, and that the watch has yet to deliver.
    awaited_echoes: BTreeSet<u64>,
}

impl Store {
    /// Applies a watch event. An `entry` of `None` removes the object. The event is ignored if the store already holds
    /// a newer version from one of berth's own writes.
    pub fn apply(&mut self, key: Key, version: u64, entry: Option<Entry>) -> Option<Change> {
        self.watched = version;
        if self.entries.get(&key).is_some_and(|cached| cached.stored.version > version) {
            return None;
        }
        self.put(key, entry)
    }

    /// Returns whether a watch event with this version only repeats one of berth's own writes. If it does, it counts as
    /// applied, and need not be decoded.
    pub fn take_echo(&mut self, version: u64) -> bool {
        let is_echo = self.awaited_echoes.contains(&version);
        self.awaited_echoes.retain(|awaited| *awaited > version);
        if is_echo {
            self.watched = version;
        }
        is_echo
    }

    /// Whether the watch has delivered this version or a later one.
    pub fn has_watched(&self, version: u64) -> bool {
        version <= self.watched
    }

    /// Applies the response to one of berth's own writes. The response is ignored if the watch has already reached its
    /// version, since the object may have been changed or deleted since.
    pub fn apply_own_write(&mut self, key: Key, entry: Entry) -> Option<Change> {
        let cached = self.entries.get(&key).map_or(0, |cached| cached.stored.version);
        if self.has_watched(entry.stored.version) || entry.stored.version < cached {
            return None;
        }
        if self.awaited_echoes.len() < MAX_AWAITED_ECHOES {
            self.awaited_echoes.insert(entry.stored.version);
        }
        self.put(key, Some(entry))
    }

    /// Replaces the contents with a complete list. The returned changes include the objects that were deleted while no
    /// watch was running.
    pub fn replace(&mut self, listed: BTreeMap<Key, Entry>) -> Vec<Change> {
        self.lists += 1;
        self.awaited_echoes.clear();
        self.watched = listed.values().map(|entry| entry.stored.version).max().unwrap_or_default();
        let gone: Vec<Key> =
            self.entries.keys().filter(|key| !listed.contains_key(key)).map(|key| Key::clone(key)).collect();
        let updates =
            gone.into_iter().map(|key| (key, None)).chain(listed.into_iter().map(|(key, entry)| (key, Some(entry))));
        updates.filter_map(|(key, entry)| self.put(key, entry)).collect()
    }

    /// Stores or removes an object, whatever its version. Returns `None` if the content did not change.
    pub fn put(&mut self, key: Key, entry: Option<Entry>) -> Option<Change> {
        if let (Some(cached), Some(entry)) = (self.entries.get_mut(&key), &entry)
            && cached.stored.json == entry.stored.json
        {
            cached.stored.version = entry.stored.version;
            return None;
        }
        let (key, old) = match self.entries.remove_entry(&key) {
            Some((key, old)) => (key, Some(old)),
            None if entry.is_none() => return None,
            None => (Arc::new(key), None),
        };
        self.adjust_size(&key, isize::from(entry.is_some()) - isize::from(old.is_some()));
        let is_structural = old.as_ref().map(|old| old.revision) != entry.as_ref().map(|new| new.revision);
        let version = entry.as_ref().map(|entry| entry.stored.version);
        let mut tags = old.map(|old| old.tags.into_vec()).unwrap_or_default();
        for tag in &tags {
            self.by_tag.remove(&(tag.clone(), key.clone()));
        }
        self.adjust_tag_counts(&key, &tags, -1);
        if let Some(entry) = entry {
            self.adjust_tag_counts(&key, &entry.tags, 1);
            self.by_tag.extend(entry.tags.iter().map(|tag| (tag.clone(), key.clone())));
            tags.extend(entry.tags.iter().cloned());
            self.entries.insert(key.clone(), entry);
        }
        Some(Change { key, version, tags, is_structural })
    }

    fn adjust_tag_counts(&mut self, key: &Key, tags: &[Box<str>], step: isize) {
        for tag in tags.iter().filter(|tag| tag.starts_with(COUNTED)) {
            let slot = (key.namespace.clone(), tag.clone());
            match self.counts.remove(&slot).unwrap_or_default().saturating_add_signed(step) {
                0 => {}
                count => drop(self.counts.insert(slot, count)),
            }
        }
    }

    fn adjust_size(&mut self, key: &Key, step: isize) {
        if step == 0 || key.namespace.is_empty() {
            return;
        }
        match self.size(&key.namespace).saturating_add_signed(step) {
            0 => self.sizes.remove(&key.namespace),
            size => self.sizes.insert(key.namespace.clone(), size),
        };
    }

    /// Returns how many objects the namespace has. An empty namespace means the whole store.
    pub fn size(&self, namespace: &str) -> usize {
        if namespace.is_empty() { self.len() } else { self.sizes.get(namespace).copied().unwrap_or_default() }
    }

    pub fn count_by_tag(&self, namespace: &str) -> BTreeMap<String, usize> {
        let mut count_by_tag = BTreeMap::new();
        let onward = self.counts.range((Box::from(namespace), Box::from(""))..);
        for ((_, tag), count) in onward.take_while(|((of, _), _)| namespace.is_empty() || &**of == namespace) {
            *count_by_tag.entry(tag.to_string()).or_default() += count;
        }
        count_by_tag
    }

    pub fn get(&self, key: &Key) -> Option<Stored> {
        self.entries.get(key).map(|entry| entry.stored.clone())
    }

    pub fn contains(&self, key: &Key) -> bool {
        self.entries.contains_key(key)
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Returns the total size of the objects' JSON.
    pub fn bytes(&self) -> usize {
        self.entries.values().map(|entry| entry.stored.json.len()).sum()
    }

    pub fn keys<'a>(&'a self, namespace: &'a str) -> impl Iterator<Item = &'a Arc<Key>> {
        let keys = self.entries.range::<Key, _>(Key::new(namespace, "")..).map(|(key, _)| key);
        keys.take_while(move |key| is_in(key, namespace))
    }

    pub fn list(&self, namespace: &str) -> Vec<Stored> {
        self.keys(namespace).filter_map(|key| self.get(key)).collect()
    }

    pub fn tagged(&self, namespace: &str, tag: &str) -> Vec<Stored> {
        let from = (Box::from(tag), Arc::new(Key::new(namespace, "")));
        self.by_tag
            .range(from..)
            .take_while(move |(found, key)| &**found == tag && is_in(key, namespace))
            .filter_map(|(_, key)| self.get(key))
            .collect()
    }
}

fn is_in(key: &Key, namespace: &str) -> bool {
    namespace.is_empty() || &*key.namespace == namespace
}

#[cfg(test)]
mod tests {
    use super::*;

    fn key() -> Key {
        Key::new("ns", "a")
    }

    fn entry(version: u64, value: &str) -> Entry {
        Entry { tags: [value.into()].into(), ..Entry::untagged(Stored::new(&value, version)) }
    }

    #[test]
    fn our_own_write_stays_visible_until_the_watch_catches_up() {
        let mut store = Store::default();
        store.apply_own_write(key(), entry(5, "new"));
        assert!(store.apply(key(), 4, Some(entry(4, "old"))).is_none());
        assert_eq!(store.get(&key()).unwrap().read::<String>(), "new");
        assert!(store.apply(key(), 5, Some(entry(5, "new"))).is_none(), "the echo of a write wakes nobody");
    }

    #[test]
    fn only_the_event_for_a_write_that_is_still_in_the_store_is_an_echo() {
        let mut store = Store::default();
        store.apply_own_write(key(), entry(5, "v"));
        assert_eq!([4, 5, 5, 6].map(|version| store.take_echo(version)), [false, true, false, false]);
        assert!(store.has_watched(5));
        // A list may be older than the write.
        store.apply_own_write(key(), entry(7, "w"));
        store.replace(BTreeMap::new());
        assert!(!store.take_echo(7));
    }

    #[test]
    fn a_late_response_does_not_bring_back_a_deleted_object() {
        let mut store = Store::default();
        store.apply(key(), 5, Some(entry(5, "v")));
        store.apply(key(), 6, None);
        store.apply_own_write(key(), entry(5, "v"));
        assert!(!store.contains(&key()));
    }

    #[test]
    fn a_new_list_reports_what_vanished_in_the_gap() {
        let mut store = Store::default();
        store.apply(key(), 5, Some(entry(5, "v")));
        assert_eq!(store.tagged("ns", "v").len(), 1);
        let changes = store.replace(BTreeMap::new());
        assert!(changes[0].is_structural && changes[0].tags == [Box::from("v")]);
        assert_eq!(store.tagged("ns", "v").len(), 0);
    }
}
