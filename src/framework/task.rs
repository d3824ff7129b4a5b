//! Work that the leader does for a kind beside its reconciler, so that neither waits for the other.

use std::sync::Arc;

use futures::future::BoxFuture;
use futures::stream::BoxStream;
use jiff::Timestamp;

use super::cause::Event;
use super::view::{Context, View};
use crate::k8s::meta::ObjectRef;
use crate::k8s::resource::Resource;
use crate::k8s::stored::Stored;

/// Starts a background task, which runs until it is dropped.
pub type Task = Box<dyn FnOnce(Arc<dyn TaskHost>) -> BoxFuture<'static, ()> + Send>;

/// An object that a watch delivered.
pub struct Sighting {
    pub object: Stored,
    /// Whether it came from a list and not from a change, and so may have been seen before.
    pub is_listed: bool,
}

/// All that a kind's task may do with the cluster.
pub trait TaskHost: Send + Sync {
    /// Returns a view of the cache, whose reads wake nobody and give only outlines of large objects.
    fn view(&self) -> Box<dyn View + '_>;

    /// Visits every object that matches the field selector. It tries until it succeeds, and may visit one twice.
    fn list<'a>(
        &'a self,
        resource: &'static Resource,
        fields: &'a str,
        visit: &'a mut (dyn FnMut(Stored) + Send),
    ) -> BoxFuture<'a, ()>;

    /// Watches the objects that match the field selector, without caching them. Deletions are left out.
    fn watch(&self, resource: &'static Resource, fields: &str) -> BoxStream<'static, Sighting>;

    /// Emits an event about an object of the task's kind, which has happened so many `times`.
    fn emit<'a>(&'a self, subject: ObjectRef<'a>, event: &'a Event, times: i64) -> BoxFuture<'a, ()>;
}

impl dyn TaskHost + '_ {
    /// Runs pure code on the cluster as it is now.
    pub fn read<T>(&self, compute: impl FnOnce(Context) -> T) -> T {
        compute(Context { view: &*self.view(), now: Timestamp::now() })
    }
}
