//! How pure code reads the cluster. In the operator a view reads the cache. In `berth check` and `berth render` it
//! reads files.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use jiff::Timestamp;

use crate::k8s::meta::{Identity, Key, ObjectMeta};
use crate::k8s::read::{Read, Typed};
use crate::k8s::resource::Resource;
use crate::k8s::stored::Stored;
use crate::k8s::types::Named;
use crate::k8s::workload::{Workload, WorkloadKind};

/// berth does not know the state of this resource, for example because its watch was refused or an object has yet to be
/// fetched. `Unknown` is an error so that `?` propagates it and no caller mistakes it for "the object does not exist".
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("berth cannot read {} at present", .0.qualified_name())]
pub struct Unknown(pub &'static Resource);

/// Read access to the objects of a cluster.
///
/// Reads are subscriptions: when something that a pass has read changes, the pass's parent is woken (added to the work
/// queue). Kinds therefore set up no watches of their own. In the methods that list, an empty namespace means all
/// namespaces.
pub trait View {
    fn get(&self, resource: &'static Resource, namespace: &str, name: &str) -> Result<Option<Stored>, Unknown>;

    /// Gets an object that a user's spec refers to. The same `kubectl apply` may have created that object an instant
    /// ago, so at admission a cache miss is checked against the API server.
    fn reference(&self, resource: &'static Resource, namespace: &str, name: &str) -> Result<Option<Stored>, Unknown> {
        self.get(resource, namespace, name)
    }

    /// Returns the namespace's objects. Large objects are partial, as in [`View::tagged_partial`]. The reader is woken
    /// when an object is created, is deleted or has its spec changed, but not when only a status changes.
    fn list(&self, resource: &'static Resource, namespace: &str) -> Result<Vec<Stored>, Unknown>;

    /// Returns the keys of the namespace's objects, and wakes the reader as `list` does.
    fn keys(&self, resource: &'static Resource, namespace: &str) -> Result<Vec<Key>, Unknown>;

    /// Subscribes the reader to the same changes as `list`, without reading anything.
    fn follow(&self, _resource: &'static Resource, _namespace: &str) {}

    /// Returns how many objects the namespace has, without subscribing the reader.
    fn count(&self, resource: &'static Resource, namespace: &str) -> Result<usize, Unknown>;

    /// Returns the objects that have this tag. A tag is an index value, which the resource's `Index` computes for each
    /// object. For example, a child is tagged with its parent's uid.
    fn tagged(&self, resource: &'static Resource, namespace: &str, tag: &str) -> Result<Vec<Stored>, Unknown>;

    /// Like `tagged`, but returns a partial object in place of a large one. A partial object has the name, uid,
    /// timestamps and most of the small fields. Use this method for objects that belong to someone else, so that their
    /// size cannot slow the reader down.
    fn tagged_partial(&self, resource: &'static Resource, namespace: &str, tag: &str) -> Result<Vec<Stored>, Unknown> {
        self.tagged(resource, namespace, tag)
    }

    /// Returns the number of objects for each tag that starts with `store::COUNTED`. This method decodes no object and
    /// does not subscribe the reader.
    fn count_by_tag(&self, resource: &'static Resource, namespace: &str) -> Result<BTreeMap<String, usize>, Unknown>;

    /// Returns a view of the same cluster whose reads do not subscribe the reader. `None` means that the caller can use
    /// this view for that purpose.
    fn quiet(&self) -> Option<Box<dyn View + '_>> {
        None
    }

    /// Whether the objects have been created in a cluster, and so can be ordered by age. Objects in files cannot.
    fn has_creation_times(&self) -> bool {
        true
    }

    /// Whether the resource's CRD is known not to be installed.
    fn lacks(&self, resource: &'static Resource) -> bool;

    /// Reads the current content of a file that one of berth's settings names.
    fn file(&self, path: &Path) -> io::Result<Vec<u8>> {
        std::fs::read(path)
    }
}

/// Everything that a kind may read besides its own object: the cluster and the current time. The methods wrap those of
/// [`View`] and decode the results.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub view: &'a dyn View,
    pub now: Timestamp,
}

impl Context<'_> {
    pub fn get<T: Typed>(self, namespace: &str, name: &str) -> Result<Option<T>, Unknown> {
        Ok(self.view.get(T::resource(), namespace, name)?.map(|stored| stored.read()))
    }

    pub fn reference<T: Typed>(self, namespace: &str, name: &str) -> Result<Option<T>, Unknown> {
        Ok(self.view.reference(T::resource(), namespace, name)?.map(|stored| stored.read()))
    }

    pub fn exists(self, resource: &'static Resource, namespace: &str, name: &str) -> Result<bool, Unknown> {
        Ok(self.view.get(resource, namespace, name)?.is_some())
    }

    /// Returns the name, labels and owners of an object of any resource.
    pub fn identity(
        self,
        resource: &'static Resource,
        namespace: &str,
        name: &str,
    ) -> Result<Option<Identity>, Unknown> {
        Ok(self.view.get(resource, namespace, name)?.map(|stored| stored.read::<Named>().metadata))
    }

    /// Decodes one object at a time, so that a large cluster is never held in parsed form.
    pub fn list<T: Typed>(self, namespace: &str) -> Result<impl Iterator<Item = T> + use<T>, Unknown> {
        Ok(self.view.list(T::resource(), namespace)?.into_iter().map(|stored| stored.read()))
    }

    pub fn tagged<T: Typed>(self, namespace: &str, tag: &str) -> Result<Vec<T>, Unknown> {
        Ok(self.view.tagged(T::resource(), namespace, tag)?.iter().map(Stored::read).collect())
    }

    pub fn tagged_partial<T: Typed>(
        self,
        namespace: &str,
        tag: &str,
    ) -> Result<impl Iterator<Item = T> + use<T>, Unknown> {
        Ok(self.view.tagged_partial(T::resource(), namespace, tag)?.into_iter().map(|stored| stored.read()))
    }

    /// Returns the parent's child of this name, if it exists and the parent controls it.
    pub fn owned<T: Typed>(self, parent: &ObjectMeta, name: &str) -> Result<Option<T>, Unknown> {
        self.owned_as(T::resource(), parent, name)
    }

    pub fn workload(self, kind: WorkloadKind, parent: &ObjectMeta, name: &str) -> Result<Option<Workload>, Unknown> {
        self.owned_as(kind.resource(), parent, name)
    }

    /// Like `owned`, for a struct that can be decoded from several resources.
    pub fn owned_as<T: Read>(
        self,
        resource: &'static Resource,
        parent: &ObjectMeta,
        name: &str,
    ) -> Result<Option<T>, Unknown> {
        let child = self.view.get(resource, &parent.namespace, name)?.map(|stored| stored.read::<T>());
        Ok(child.filter(|child| child.metadata().is_controlled_by(parent)))
    }

    /// Returns all of the parent's children of one resource. The resource must be cached with `Trim::CHILDREN`, which
    /// tags each child with its parent's uid.
    pub fn children<T: Read>(self, resource: &'static Resource, parent: &ObjectMeta) -> Result<Vec<T>, Unknown> {
        Ok(self.view.tagged(resource, &parent.namespace, &parent.uid)?.iter().map(Stored::read).collect())
    }

    /// Like `children`, but a large child is returned as a partial object.
    pub fn partial_children<T: Read>(
        self,
        resource: &'static Resource,
        parent: &ObjectMeta,
    ) -> Result<impl Iterator<Item = T> + use<T>, Unknown> {
        Ok(self.view.tagged_partial(resource, &parent.namespace, &parent.uid)?.into_iter().map(|stored| stored.read()))
    }
}
