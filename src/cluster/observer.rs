//! The cluster as background work sees it.

use std::sync::Arc;

use futures::future::BoxFuture;
use futures::{FutureExt, TryFutureExt};

use super::cache::Cache;
use super::client::Client;
use super::view::CacheView;
use crate::framework::observer::Observer;
use crate::framework::view::{Context, View};
use crate::k8s::meta::Key;
use crate::k8s::object::Object;
use crate::k8s::resource::Resource;
use crate::k8s::stored::Stored;

/// The cache, and the API server for what is not in it.
pub struct Onlooker {
    pub client: Client,
    pub cache: Arc<Cache>,
}

impl Observer for Onlooker {
    fn view(&self) -> Box<dyn View + '_> {
        Box::new(CacheView::skimming(&self.cache))
    }

    fn resolve<'a>(&'a self, compute: &'a mut (dyn FnMut(Context) + Send)) -> BoxFuture<'a, ()> {
        async move { CacheView::new(&self.cache).resolve(&self.client, compute).await }.boxed()
    }

    fn record(&self, resource: &'static Resource, key: Key, observation: Option<Stored>, is_news: bool) {
        if is_news {
            self.cache.record(resource, key, observation);
        } else {
            self.cache.record_quietly(resource, key, observation);
        }
    }

    fn get<'a>(
        &'a self,
        resource: &'static Resource,
        namespace: &'a str,
        name: &'a str,
    ) -> BoxFuture<'a, Result<Option<Object>, u16>> {
        self.client.get(resource, namespace, name).map_err(|error| error.code).boxed()
    }

    fn scan<'a>(
        &'a self,
        resource: &'static Resource,
        namespace: &'a str,
        visit: &'a mut (dyn FnMut(Object) + Send),
    ) -> BoxFuture<'a, Result<(), u16>> {
        self.client.scan(resource, namespace, "", visit).map_err(|error| error.code).boxed()
    }
}
