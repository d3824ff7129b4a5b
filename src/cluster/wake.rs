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

/// One version of one of a resource's objects.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Revision {
    pub resource: ResourceId,
    pub version: u64,
}

/// How many changes are held back for one pass. Any further change wakes the object, whoever made it.
const MAX_HELD_WAKES: usize = 16;

type Listener = Box<dyn Fn(&ObjectId) + Send>;

/// The topics that each reconciled object has read.
#[derive(Default)]
pub struct Subscriptions {
    listeners: Listeners,
    /// Each reader gets a number. A reader has about a dozen entries in `subscribers`, and a number keeps those small.
    numbers: HashMap<ObjectId, u64>,
    readers: HashMap<u64, (ObjectId, Vec<Topic>)>,
    subscribers: BTreeSet<(Topic, u64)>,
    next_number: u64,
    /// The changes that have not yet woken each of these objects. See `hold`.
    held: HashMap<ObjectId, Vec<Revision>>,
}

impl Subscriptions {
    pub fn set_listener(&mut self, resource: &Resource, listener: Listener) {
        self.listeners.0.insert(ResourceId::of(resource), listener);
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

    /// Holds back the wakes of an object whose pass is running, until `release`. The watch can deliver a change before
    /// the pass has the response to its write. So only at the end of the pass is it known whose change that was.
    pub fn hold(&mut self, reader: ObjectId) {
        self.held.insert(reader, Vec::new());
    }

    /// Wakes the object if anything has changed since `hold`, other than the revisions in `expected`.
    pub fn release(&mut self, reader: &ObjectId, expected: &[Revision]) {
        if self.held.remove(reader).into_iter().flatten().any(|change| !expected.contains(&change)) {
            self.listeners.wake(reader);
        }
    }

    pub fn notify(&mut self, resource: &Resource, change: &Change) {
        let Key { namespace, name } = &*change.key;
        let mut topics = vec![Topic::object(resource, namespace, name)];
        for scope in [&**namespace, ""] {
            topics.extend(change.tags.iter().map(|tag| Topic::tag(resource, scope, tag)));
            if change.is_structural {
                topics.push(Topic::list(resource, scope));
            }
        }
        let interested = topics.into_iter().flat_map(|topic| self.subscribers.range((topic, 0)..=(topic, u64::MAX)));
        let readers = interested.filter_map(|(_, number)| Some(&self.readers.get(number)?.0));
        let revision = change.version.map(|version| Revision { resource: ResourceId::of(resource), version });
        for reader in [&ObjectId::new(resource, change.key.clone())].into_iter().chain(readers) {
            match self.held.get_mut(reader).zip(revision) {
                Some((held, revision)) if held.contains(&revision) => {}
                Some((held, revision)) if held.len() < MAX_HELD_WAKES => held.push(revision),
                _ => self.listeners.wake(reader),
            }
        }
    }

    pub fn notify_all(&self) {
        self.numbers.keys().for_each(|reader| self.listeners.wake(reader));
    }
}

/// What to call in order to wake an object of each reconciled resource.
#[derive(Default)]
struct Listeners(HashMap<ResourceId, Listener>);

impl Listeners {
    fn wake(&self, reader: &ObjectId) {
        if let Some(listener) = self.0.get(&reader.resource) {
            listener(reader);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

    use super::*;
    use crate::k8s::resource::{POD, SERVICE};

    #[test]
    fn a_held_object_is_woken_by_every_change_but_those_that_its_pass_expects() {
        // Each row has the versions to which a Service changes, where `None` deletes it. The pass expects version 5.
        let flood: Vec<_> = (5..100).map(Some).collect();
        for (versions, is_woken) in [
            (&[][..], false),
            (&[Some(5)], false),
            (&[Some(5), Some(6)], true),
            (&[Some(4), Some(5)], true),
            (&[Some(5), None], true),
            (&flood, true),
        ] {
            let woken = Arc::new(AtomicBool::new(false));
            let flag = woken.clone();
            let mut subscriptions = Subscriptions::default();
            subscriptions.set_listener(&POD, Box::new(move |_| flag.store(true, Relaxed)));
            let key = Arc::new(Key::new("team", "lab"));
            let reader = ObjectId::new(&POD, key.clone());
            subscriptions.subscribe(&reader, Topic::object(&SERVICE, "team", "lab"));
            let change = |version| Change { key: key.clone(), version, tags: Vec::new(), is_structural: true };

            subscriptions.hold(reader.clone());
            versions.iter().for_each(|version| subscriptions.notify(&SERVICE, &change(*version)));
            subscriptions.release(&reader, &[Revision { resource: ResourceId::of(&SERVICE), version: 5 }]);
            assert_eq!(woken.swap(false, Relaxed), is_woken, "{versions:?}");
            subscriptions.notify(&SERVICE, &change(Some(200)));
            assert!(woken.load(Relaxed), "after the pass, nothing is held");
        }
    }
}
