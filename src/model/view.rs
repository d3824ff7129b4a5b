//! How pure code reads the cluster. Caches back a view in the server; files back it in `check` and `render`.

use std::io;
use std::path::Path;

use jiff::Timestamp;

use super::object::{Key, Object};
use super::resource::Resource;

/// An answer about one object. `Unknown` must never be taken for `Absent`.
#[derive(Clone, Debug, PartialEq)]
pub enum Lookup {
    Found(Object),
    Absent,
    Unknown,
}

impl Lookup {
    pub fn found(self) -> Option<Object> {
        match self {
            Lookup::Found(object) => Some(object),
            Lookup::Absent | Lookup::Unknown => None,
        }
    }

    pub fn is_absent(&self) -> bool {
        *self == Lookup::Absent
    }
}

/// Whatever a reconcile pass reads through its view also wakes it when that changes, so kinds wire no watches.
///
/// The list methods take an empty namespace for "all", and answer `None` for unknown.
pub trait View {
    fn get(&self, resource: &'static Resource, namespace: &str, name: &str) -> Lookup;

    /// Whether `get` would find it, which a cache can tell without decoding it.
    fn has(&self, resource: &'static Resource, namespace: &str, name: &str) -> bool {
        self.get(resource, namespace, name).found().is_some()
    }

    /// Like `get`, for an object that may have been created an instant ago by the same `kubectl apply`: at admission
    /// a miss in the cache is checked against the API server.
    fn reference(&self, resource: &'static Resource, namespace: &str, name: &str) -> Lookup {
        self.get(resource, namespace, name)
    }

    /// Wakes the reader when an object comes, goes or has its spec changed, not when its status does.
    fn keys(&self, resource: &'static Resource, namespace: &str) -> Option<Vec<Key>>;

    /// Wakes the reader as `keys` does.
    fn list(&self, resource: &'static Resource, namespace: &str) -> Option<Vec<Object>>;

    /// Wakes nobody.
    fn count(&self, resource: &'static Resource, namespace: &str) -> usize;

    /// A cached child of ours is tagged with its controller's uid.
    fn tagged(&self, resource: &'static Resource, namespace: &str, tag: &str) -> Option<Vec<Object>>;

    /// Whether the resource's CRD is known not to be installed.
    fn lacks(&self, resource: &'static Resource) -> bool;

    /// A file that a setting names, as it is now.
    fn file(&self, path: &Path) -> io::Result<Vec<u8>>;
}

/// All that a kind may know beyond the object in hand.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub view: &'a dyn View,
    pub now: Timestamp,
}

impl Context<'_> {
    /// The parent's child of this name, if it exists and the parent controls it.
    pub fn owned(&self, parent: &Object, resource: &'static Resource, name: &str) -> Option<Object> {
        self.view.get(resource, parent.namespace(), name).found().filter(|child| child.is_controlled_by(parent))
    }
}

/// Every object of a resource, one at a time, so that a large cluster is never held in parsed form.
pub fn each(view: &dyn View, resource: &'static Resource) -> impl Iterator<Item = Object> {
    view.keys(resource, "")
        .into_iter()
        .flatten()
        .filter_map(move |key| view.get(resource, &key.namespace, &key.name).found())
}
