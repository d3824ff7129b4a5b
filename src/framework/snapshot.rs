//! A view of a fixed set of objects, for offline commands and tests. It uses the same stores as the cache, but no watch
//! updates them.

use std::collections::BTreeMap;

use super::info::Scope;
use super::store::Store;
use super::view::{Unknown, View};
use crate::k8s::meta::Key;
use crate::k8s::object::Object;
use crate::k8s::resource::Resource;
use crate::k8s::stored::{Parents, Stored};

/// A cluster that holds only the objects inserted into it. Objects are trimmed and tagged as they are in the operator's
/// cache.
pub struct Snapshot {
    stores: Vec<(&'static Resource, Store)>,
    parents: Parents,
}

impl Snapshot {
    pub fn new(Scope { resources, parents }: Scope) -> Self {
        Self { stores: resources.into_iter().map(|resource| (resource, Store::default())).collect(), parents }
    }

    /// Adds or replaces an object, choosing the store by `apiVersion` and `kind`. The object is ignored if no kind
    /// reads its resource.
    pub fn insert(&mut self, manifest: &Object) {
        for (resource, store) in self.stores.iter_mut().filter(|(resource, _)| resource.describes(manifest)) {
            let mut object = manifest.clone();
            if !resource.namespaced {
                object.unset(&["metadata", "namespace"]);
            }
            let (key, entry) = resource.trim_object(object, &self.parents).into_entry();
            store.put(key, entry);
        }
    }

    #[cfg(test)]
    pub fn store_mut(&mut self, resource: &Resource) -> &mut Store {
        &mut self.stores.iter_mut().find(|(known, _)| *known == resource).expect("no kind reads this resource").1
    }

    /// Returns the resource's store. A resource that no kind has declared is `Unknown`, as it is in the operator.
    fn store(&self, resource: &'static Resource) -> Result<&Store, Unknown> {
        let found = self.stores.iter().find(|(known, _)| *known == resource).map(|(_, store)| store);
        found.filter(|store| !store.state.is_refused()).ok_or(Unknown(resource))
    }
}

impl View for Snapshot {
    fn get(&self, resource: &'static Resource, namespace: &str, name: &str) -> Result<Option<Stored>, Unknown> {
        Ok(self.store(resource)?.get(&Key::new(namespace, name)))
    }

    fn list(&self, resource: &'static Resource, namespace: &str) -> Result<Vec<Stored>, Unknown> {
        Ok(self.store(resource)?.list(namespace))
    }

    fn keys(&self, resource: &'static Resource, namespace: &str) -> Result<Vec<Key>, Unknown> {
        Ok(self.store(resource)?.keys(namespace).map(|key| Key::clone(key)).collect())
    }

    fn count(&self, resource: &'static Resource, namespace: &str) -> Result<usize, Unknown> {
        Ok(self.store(resource)?.size(namespace))
    }

    fn tagged(&self, resource: &'static Resource, namespace: &str, tag: &str) -> Result<Vec<Stored>, Unknown> {
        Ok(self.store(resource)?.tagged(namespace, tag))
    }

    fn count_by_tag(&self, resource: &'static Resource, namespace: &str) -> Result<BTreeMap<String, usize>, Unknown> {
        Ok(self.store(resource)?.count_by_tag(namespace))
    }

    fn lacks(&self, resource: &'static Resource) -> bool {
        self.store(resource).is_ok_and(|store| store.state == super::store::State::NotInstalled)
    }
}
