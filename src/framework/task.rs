//! Work that runs beside the passes, such as the activity prober, and the access to the cluster that it gets.

use std::sync::Arc;

use futures::future::BoxFuture;
use futures::stream::BoxStream;
use jiff::Timestamp;

use super::cause::Event;
use super::info::KindInfo;
use super::view::{Context, View};
use crate::k8s::api_error::ApiError;
use crate::k8s::meta::{Key, ObjectRef};
use crate::k8s::object::Object;
use crate::k8s::resource::Resource;
use crate::k8s::stored::Stored;

/// Starts a background task of a kind. The leader runs it until it is dropped.
pub type Task = Box<dyn FnOnce(Arc<dyn ClusterAccess>) -> BoxFuture<'static, ()> + Send>;

/// An object that a watch delivered.
pub struct WatchedObject {
    pub object: Stored,
    /// Whether the object came from a list and not from a change, and so may have been delivered before.
    pub is_listed: bool,
}

/// All that a background task may do with the cluster. Events are the only objects that a task can write to the API
/// server.
pub trait ClusterAccess: Send + Sync {
    /// Returns a view of the cache. Its reads subscribe to nothing, and a large object comes as a partial one.
    fn view(&self) -> Box<dyn View + '_>;

    /// Runs pure code on whole objects. The code runs again whenever something that it asked for had to be fetched.
    fn resolve<'a>(&'a self, compute: &'a mut (dyn FnMut(Context) + Send)) -> BoxFuture<'a, ()>;

    /// Stores a value of a `Watch::Local` resource in the cache, where passes can read it. `None` removes the value.
    fn record(&self, resource: &'static Resource, key: Key, value: Option<Stored>, wakes_readers: bool);

    /// Fetches one whole object from the API server.
    fn get<'a>(
        &'a self,
        resource: &'static Resource,
        namespace: &'a str,
        name: &'a str,
    ) -> BoxFuture<'a, Result<Option<Object>, ApiError>>;

    /// Lists objects from the API server, one at a time. An empty namespace or field selector matches all.
    fn scan<'a>(
        &'a self,
        resource: &'static Resource,
        namespace: &'a str,
        fields: &'a str,
        visit: &'a mut (dyn FnMut(Object) + Send),
    ) -> BoxFuture<'a, Result<(), ApiError>>;

    /// Watches the objects that match the field selector, without caching them. Deletions are left out.
    fn watch(&self, resource: &'static Resource, fields: &str) -> BoxStream<'static, WatchedObject>;

    /// Emits an event about an object of this kind, and adds `times` to the event's count.
    fn emit<'a>(
        &'a self,
        kind: &'a KindInfo,
        subject: ObjectRef<'a>,
        event: &'a Event,
        times: i64,
    ) -> BoxFuture<'a, ()>;
}

impl dyn ClusterAccess + '_ {
    /// Runs pure code on the cache as it is now.
    pub fn read<T>(&self, compute: impl FnOnce(Context) -> T) -> T {
        compute(Context { view: &*self.view(), now: Timestamp::now() })
    }
}
