//! A view of a cluster that is made from the objects in files.

use std::borrow::Borrow;
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;

use super::Document;
use super::source::Source;
use crate::framework::dynamic::Kinds;
use crate::framework::snapshot::Snapshot;
use crate::framework::view::{Context, Unknown, View};
use crate::k8s::meta::Key;
use crate::k8s::object::Object;
use crate::k8s::resource::Resource;
use crate::k8s::stored::Stored;

/// How to treat an object that is referred to but is in none of the files.
#[derive(Clone, Copy, PartialEq)]
pub enum MissingObjects {
    /// The object may exist in the cluster.
    Unknown,
    /// The object does not exist: the files are taken to be the whole cluster.
    Absent,
}

/// A [`View`] of the objects in some files. Lists count as complete, although a cluster may have more objects. That is
/// safe because rules use lists to find conflicts, and a conflict found among the files is a real one.
pub struct Files {
    snapshot: Snapshot,
    rest: MissingObjects,
    unresolved: RefCell<BTreeSet<String>>,
}

impl Files {
    /// If two objects have the same name, the later one wins, as it would under `kubectl apply`.
    pub fn new(kinds: &Kinds, objects: impl IntoIterator<Item = impl Borrow<Object>>, rest: MissingObjects) -> Self {
        let mut snapshot = Snapshot::new(kinds.scope());
        // Skip objects that have only a generateName. Nothing can refer to such an object, and once admission has given
        // it a name it would seem to conflict with its own nameless copy.
        objects.into_iter().filter(|it| !it.borrow().name().is_empty()).for_each(|it| snapshot.insert(it.borrow()));
        Self { snapshot, rest, unresolved: RefCell::default() }
    }

    pub fn of(kinds: &Kinds, sources: &[Source], rest: MissingObjects) -> Self {
        Self::new(kinds, sources.iter().flat_map(|source| &source.documents).map(Document::object), rest)
    }

    pub fn context(&self) -> Context<'_> {
        Context { view: self, now: Timestamp::now() }
    }

    /// Returns the references that only a cluster can resolve.
    pub fn unresolved(&self) -> Vec<String> {
        self.unresolved.borrow().iter().cloned().collect()
    }
}

impl View for Files {
    fn get(&self, resource: &'static Resource, namespace: &str, name: &str) -> Result<Option<Stored>, Unknown> {
        self.snapshot.get(resource, namespace, name)
    }

    fn reference(&self, resource: &'static Resource, namespace: &str, name: &str) -> Result<Option<Stored>, Unknown> {
        let found = self.get(resource, namespace, name)?;
        if found.is_none() && self.rest == MissingObjects::Unknown {
            let prefix = if resource.namespaced { format!("{namespace}/") } else { String::new() };
            self.unresolved.borrow_mut().insert(format!("{} {prefix}{name}", resource.kind));
            return Err(Unknown(resource));
        }
        Ok(found)
    }

    fn keys(&self, resource: &'static Resource, namespace: &str) -> Result<Vec<Key>, Unknown> {
        self.snapshot.keys(resource, namespace)
    }

    fn list(&self, resource: &'static Resource, namespace: &str) -> Result<Vec<Stored>, Unknown> {
        self.snapshot.list(resource, namespace)
    }

    fn count(&self, resource: &'static Resource, namespace: &str) -> Result<usize, Unknown> {
        self.snapshot.count(resource, namespace)
    }

    fn tagged(&self, resource: &'static Resource, namespace: &str, tag: &str) -> Result<Vec<Stored>, Unknown> {
        self.snapshot.tagged(resource, namespace, tag)
    }

    fn count_by_tag(&self, resource: &'static Resource, namespace: &str) -> Result<BTreeMap<String, usize>, Unknown> {
        self.snapshot.count_by_tag(resource, namespace)
    }

    fn has_creation_times(&self) -> bool {
        false
    }

    fn lacks(&self, _: &'static Resource) -> bool {
        false
    }
}
