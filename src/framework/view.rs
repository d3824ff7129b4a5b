//! How pure code reads the cluster. Caches back a view in the server, and files back it in `check` and `render`.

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

/// The cluster has not said what is there. It is an error, so that `?` passes it on and it never passes for "absent".
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("berth cannot read {} at present", .0.qualified_name())]
pub struct Unknown(pub &'static Resource);

/// The objects of a cluster. Whatever a pass reads through its view also wakes it when that changes, so kinds wire no
/// watches. The methods that list take an empty namespace for all namespaces.
pub trait View {
    fn get(&self, resource: &'static Resource, namespace: &str, name: &str) -> Result<Option<Stored>, Unknown>;

    /// Gets an object that a user has named, and may have created an instant ago with the same `kubectl apply`. At
    /// admission a miss in the cache is checked against the API server.
    fn reference(&self, resource: &'static Resource, namespace: &str, name: &str) -> Result<Option<Stored>, Unknown> {
        self.get(resource, namespace, name)
    }

    /// Returns the namespace's objects, with only an outline of a large one. It wakes the reader when an object comes,
    /// goes or has its spec changed, and not when its status changes.
    fn list(&self, resource: &'static Resource, namespace: &str) -> Result<Vec<Stored>, Unknown>;

    /// Returns the keys of the namespace's objects, and wakes the reader as `list` does.
    fn keys(&self, resource: &'static Resource, namespace: &str) -> Result<Vec<Key>, Unknown>;

    /// Wakes the reader as `list` does, and reads nothing.
    fn follow(&self, _resource: &'static Resource, _namespace: &str) {}

    /// Returns how many objects the namespace has. It wakes nobody.
    fn count(&self, resource: &'static Resource, namespace: &str) -> Result<usize, Unknown>;

    /// Returns the objects that the resource's `Index` gave this tag.
    fn tagged(&self, resource: &'static Resource, namespace: &str, tag: &str) -> Result<Vec<Stored>, Unknown>;

    /// Does the same with only an outline of a large object, which has its name, uid and times, and most of its small
    /// fields. It is for reading others' objects, whose size must not become the reader's cost.
    fn tagged_partial(&self, resource: &'static Resource, namespace: &str, tag: &str) -> Result<Vec<Stored>, Unknown> {
        self.tagged(resource, namespace, tag)
    }

    /// Returns how many objects have each tag that is `COUNTED`. It reads no object, and wakes nobody.
    fn count_by_tag(&self, resource: &'static Resource, namespace: &str) -> Result<BTreeMap<String, usize>, Unknown>;

    /// Returns a view of the same cluster whose reads wake nobody, or `None` if this view can serve as one.
    fn quiet(&self) -> Option<Box<dyn View + '_>> {
        None
    }

    /// Whether its objects have been created, so that one is older than another. Those in files have not.
    fn knows_ages(&self) -> bool {
        true
    }

    /// Whether the resource's CRD is known not to be installed.
    fn lacks(&self, resource: &'static Resource) -> bool;

    /// Reads a file that a setting names, as it is now.
    fn file(&self, path: &Path) -> io::Result<Vec<u8>> {
        std::fs::read(path)
    }
}

/// All that a kind may know beyond the object in hand. Its methods are those of [`View`], with the objects decoded.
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

    /// Does what `owned` does, with a struct that fits several resources.
    pub fn owned_as<T: Read>(
        self,
        resource: &'static Resource,
        parent: &ObjectMeta,
        name: &str,
    ) -> Result<Option<T>, Unknown> {
        let child = self.view.get(resource, &parent.namespace, name)?.map(|stored| stored.read::<T>());
        Ok(child.filter(|child| child.metadata().is_controlled_by(parent)))
    }

    /// Returns all of the parent's children of a resource that keeps `Trim::CHILDREN`.
    pub fn children<T: Read>(self, resource: &'static Resource, parent: &ObjectMeta) -> Result<Vec<T>, Unknown> {
        Ok(self.view.tagged(resource, &parent.namespace, &parent.uid)?.iter().map(Stored::read).collect())
    }

    pub fn partial_children<T: Read>(
        self,
        resource: &'static Resource,
        parent: &ObjectMeta,
    ) -> Result<impl Iterator<Item = T> + use<T>, Unknown> {
        Ok(self.view.tagged_partial(resource, &parent.namespace, &parent.uid)?.into_iter().map(|stored| stored.read()))
    }
}
