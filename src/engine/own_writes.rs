//! Keeps a pass's own writes from waking a second pass that would find nothing to do.
//!
//! Only two sorts of write qualify, and only for a kind that `settles_in_one_pass`: the status, and the creation of a
//! child that was stored as it was sent. A patch or a deletion always wakes the parent, since some are the first of two
//! steps.

use std::sync::Arc;

use super::Engine;
use crate::cluster::wake::{ObjectId, ResourceId, Revision};
use crate::framework::child::Child;
use crate::k8s::json::{at, equivalent, includes};
use crate::k8s::meta::Key;
use crate::k8s::object::Object;
use crate::k8s::resource::Resource;

/// While this lives, the parent's wakes are held back. Dropping it delivers those that its writes do not explain.
pub struct OwnWrites<'a> {
    engine: &'a Engine,
    parent: ObjectId,
    /// The writes that need no second pass. It is `None` if every write needs one.
    settled: Option<Vec<Revision>>,
}

impl<'a> OwnWrites<'a> {
    pub fn begin(engine: &'a Engine, key: &Arc<Key>) -> Self {
        let parent = engine.id_of(key);
        engine.cache.subscriptions.lock().hold(parent.clone());
        Self { engine, parent, settled: engine.kind.info().settles_in_one_pass.then(Vec::new) }
    }

    pub fn require_second_pass(&mut self) {
        self.settled = None;
    }

    pub fn note_status(&mut self, patched: &Object) {
        self.note(self.engine.kind.info().resource, patched);
    }

    /// If a webhook has changed what berth manages, the second pass must run, in order to repair or report that.
    pub fn note_creation(&mut self, child: &Child, sent: &Object, created: &Object) {
        let is_as_sent = |field: &&[&str]| equivalent(at(created.json(), field), at(sent.json(), field));
        if includes(&created.json()["metadata"], &sent.json()["metadata"]) && child.managed.iter().all(is_as_sent) {
            self.note(child.resource, created);
        }
    }

    fn note(&mut self, resource: &Resource, written: &Object) {
        if let Some(settled) = &mut self.settled {
            settled.push(Revision { resource: ResourceId::of(resource), version: written.version() });
        }
    }
}

impl Drop for OwnWrites<'_> {
    fn drop(&mut self) {
        self.engine.cache.subscriptions.lock().release(&self.parent, self.settled.as_deref().unwrap_or_default());
    }
}
