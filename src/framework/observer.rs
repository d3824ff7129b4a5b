//! How work that is not a pass looks at the cluster, and leaves what it saw for the passes.

use futures::future::BoxFuture;
use jiff::Timestamp;

use super::view::{Context, View};
use crate::k8s::meta::Key;
use crate::k8s::object::Object;
use crate::k8s::resource::Resource;
use crate::k8s::stored::Stored;

/// It writes nothing to the cluster. An error is an HTTP status, or 0 if the API server was not reached.
pub trait Observer: Send + Sync {
    /// Returns a view of the cache, whose reads wake nobody and give only outlines of large objects.
    fn view(&self) -> Box<dyn View + '_>;

    /// Runs pure code on whole objects, again whenever something that it asked for had to be fetched.
    fn resolve<'a>(&'a self, compute: &'a mut (dyn FnMut(Context) + Send)) -> BoxFuture<'a, ()>;

    /// Stores or removes an observation of a `Watch::Local` resource. If it `is_news`, the passes that read it are woken.
    fn record(&self, resource: &'static Resource, key: Key, observation: Option<Stored>, is_news: bool);

    /// Asks the API server for one whole object.
    fn get<'a>(
        &'a self,
        resource: &'static Resource,
        namespace: &'a str,
        name: &'a str,
    ) -> BoxFuture<'a, Result<Option<Object>, u16>>;

    /// Asks the API server for each object of a namespace, or of all if it is empty.
    fn scan<'a>(
        &'a self,
        resource: &'static Resource,
        namespace: &'a str,
        visit: &'a mut (dyn FnMut(Object) + Send),
    ) -> BoxFuture<'a, Result<(), u16>>;
}

impl dyn Observer + '_ {
    /// Runs pure code on the cluster as it is now.
    pub fn read<T>(&self, compute: impl FnOnce(Context) -> T) -> T {
        compute(Context { view: &*self.view(), now: Timestamp::now() })
    }
}
