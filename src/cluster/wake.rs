//! Remembers what each object's last pass read, and wakes the object when any of that changes. To wake an object is to
//! add it to the work queue.

use std::collections::{BTreeSet, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use crate::framework::store::Change;
use crate::k8s::meta::Key;
use crate::k8s::resource::Resource;

/// A hash of something that a pass can read: one object, a list, or the objects with a tag. A collision costs only a
/// needless pass.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Topic(u64);

impl Topic {
    fn new(resource: &Resource, what: impl Hash) -> Self {
        let mut hasher = DefaultHasher::new();
        (ResourceId::of(resource), what).hash(&mut hasher);
        Self(hasher.finish())
    }

    pub fn object(resource: &Resource, namespace: &str, name: &str) -> Self {
        Self::new(resource, (0, namespace, name))
    }

    pub fn list(resource: &Resource, namespace: &str) -> Self {
        Self::new(resource, (1, namespace))
    }

    pub fn tag(resource: &Resource, namespace: &str, tag: &str) -> Self {
        Self::new(resource, (2, namespace, tag))
    }
}

/// Identifies a `static` resource by its address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ResourceId(usize);

impl ResourceId {
    pub fn of(resource: &Resource) -> Self {
        Self(std::ptr::from_ref(resource).addr())
    }
}

/// Identifies an object among those of all kinds.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ObjectId {
    pub resource: ResourceId,
    pub key: Arc<Key>,
}

impl ObjectId {
    pub fn new(resource: &Resource, key: Arc<Key>) -> Self {
        Self { resource: ResourceId::of(resource), key }
    }
}

type Listener = Box<dyn Fn(&ObjectId) + Send>;

/// The topics that each reconciled object has read.
#[derive(Default)]
pub struct Subscriptions {
    /// What to call in order to wake an object of each reconciled resource.
    listeners: HashMap<ResourceId, Listener>,
    /// Each reader gets a number. A reader has about a dozen entries in `subscribers`, and a number keeps those small.
    numbers: HashMap<ObjectId, u64>,
    readers: HashMap<u64, (ObjectId, Vec<Topic>)>,
    subscribers: BTreeSet<(Topic, u64)>,
    next_number: u64,
}

impl Subscriptions {
    pub fn set_listener(&mut self, resource: &Resource, listener: Listener) {
        self.listeners.insert(ResourceId::of(resource), listener);
    }

    /// Call this before the read, so that no change falls between the two.
    pub fn subscribe(&mut self, reader: &ObjectId, topic: Topic) {
        let number = *self.numbers.entry(reader.clone()).or_insert_with(|| {
            self.next_number += 1;
            self.next_number
        });
        if self.subscribers.insert((topic, number)) {
            self.readers.entry(number).or_insert_with(|| (reader.clone(), Vec::new())).1.push(topic);
        }
    }

    /// Ends the reader's subscriptions to all topics but those in `kept`.
    pub fn retain(&mut self, reader: &ObjectId, kept: &BTreeSet<Topic>) {
        let Some(&number) = self.numbers.get(reader) else { return };
        if let Some((_, topics)) = self.readers.get_mut(&number) {
            topics.retain(|topic| kept.contains(topic) || !self.subscribers.remove(&(*topic, number)));
        }
        if kept.is_empty() {
            self.numbers.remove(reader);
            self.readers.remove(&number);
        }
    }

    pub fn notify(&self, resource: &Resource, change: &Change) {
        self.wake(&ObjectId::new(resource, change.key.clone()));
        let Key { namespace, name } = &*change.key;
        let mut topics = vec![Topic::object(resource, namespace, name)];
        for scope in [&**namespace, ""] {
            topics.extend(change.tags.iter().map(|tag| Topic::tag(resource, scope, tag)));
            if change.is_structural {
                topics.push(Topic::list(resource, scope));
            }
        }
        let interested = topics.into_iter().flat_map(|topic| self.subscribers.range((topic, 0)..=(topic, u64::MAX)));
        interested.filter_map(|(_, number)| self.readers.get(number)).for_each(|(reader, _)| self.wake(reader));
    }

    pub fn notify_all(&self) {
        self.numbers.keys().for_each(|reader| self.wake(reader));
    }

    fn wake(&self, reader: &ObjectId) {
        if let Some(listener) = self.listeners.get(&reader.resource) {
            listener(reader);
        }
    }
}
