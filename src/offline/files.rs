//! The view that the objects in some files give of a cluster.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;

use super::source::Source;
use crate::model::json::Json;
use crate::model::object::{Key, Object};
use crate::model::resource::Resource;
use crate::model::view::{Context, Lookup, View};

/// What to say of an object that is in none of the files.
#[derive(Clone, Copy, PartialEq)]
pub enum Rest {
    /// The cluster may have it.
    Unknown,
    /// The files are all that there is.
    Absent,
}

pub struct Files<'a> {
    by_kind: BTreeMap<&'a str, Vec<&'a Object>>,
    rest: Rest,
    unresolved: RefCell<BTreeSet<String>>,
}

impl<'a> Files<'a> {
    pub fn new(objects: impl IntoIterator<Item = &'a Object>, rest: Rest) -> Self {
        let mut by_kind = BTreeMap::<_, Vec<_>>::new();
        // One with only a generateName cannot be referred to, and would pass for its own rival once it has a name.
        objects
            .into_iter()
            .filter(|object| !object.name().is_empty())
            .for_each(|object| by_kind.entry(object["kind"].text()).or_default().push(object));
        Self { by_kind, rest, unresolved: RefCell::default() }
    }

    pub fn of(sources: &'a [Source], rest: Rest) -> Self {
        Self::new(sources.iter().flat_map(|source| &source.documents).map(|document| &document.object), rest)
    }

    pub fn context(&self) -> Context<'_> {
        Context { view: self, now: Timestamp::now() }
    }

    /// The references that only a cluster can resolve.
    pub fn unresolved(&self) -> Vec<String> {
        self.unresolved.borrow().iter().cloned().collect()
    }

    fn within(&self, resource: &'static Resource, namespace: &str) -> impl DoubleEndedIterator<Item = &'a Object> {
        let is_within =
            move |object: &&Object| !resource.namespaced || namespace.is_empty() || object.namespace() == namespace;
        self.by_kind
            .get(resource.kind)
            .into_iter()
            .flatten()
            .copied()
            .filter(|object| resource.describes(object))
            .filter(is_within)
    }
}

impl View for Files<'_> {
    /// Of two with one name the later wins, as it would under `kubectl apply`.
    fn get(&self, resource: &'static Resource, namespace: &str, name: &str) -> Lookup {
        match (self.within(resource, namespace).rfind(|object| object.name() == name), self.rest) {
            (Some(object), _) => Lookup::Found(object.clone()),
            (None, Rest::Absent) => Lookup::Absent,
            (None, Rest::Unknown) => Lookup::Unknown,
        }
    }

    fn reference(&self, resource: &'static Resource, namespace: &str, name: &str) -> Lookup {
        let answer = self.get(resource, namespace, name);
        if answer == Lookup::Unknown {
            let place = if resource.namespaced { format!("{namespace}/") } else { String::new() };
            self.unresolved.borrow_mut().insert(format!("{} {place}{name}", resource.kind));
        }
        answer
    }

    /// The cluster may have more. Rules use a list to find a clash, and one that they find is real.
    fn keys(&self, resource: &'static Resource, namespace: &str) -> Option<Vec<Key>> {
        Some(self.within(resource, namespace).map(Object::key).collect())
    }

    fn list(&self, resource: &'static Resource, namespace: &str) -> Option<Vec<Object>> {
        Some(self.within(resource, namespace).cloned().collect())
    }

    fn count(&self, resource: &'static Resource, namespace: &str) -> usize {
        self.within(resource, namespace).count()
    }

    fn tagged(&self, resource: &'static Resource, namespace: &str, tag: &str) -> Option<Vec<Object>> {
        Some(
            self.within(resource, namespace)
                .filter(|object| (resource.tags)(object).iter().any(|own| own == tag))
                .cloned()
                .collect(),
        )
    }

    fn lacks(&self, _: &'static Resource) -> bool {
        false
    }

    fn file(&self, path: &std::path::Path) -> std::io::Result<Vec<u8>> {
        std::fs::read(path)
    }
}
