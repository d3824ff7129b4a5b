//! Runs background tasks on the real cluster.

use std::sync::Arc;

use futures::future::BoxFuture;
use futures::stream::BoxStream;
use futures::{FutureExt, StreamExt};
use kube::runtime::watcher;

use super::{Engine, events};
use crate::cluster::cache::Cache;
use crate::cluster::client::Client;
use crate::cluster::list::Selection;
use crate::cluster::view::CacheView;
use crate::cluster::watch::{self, WatchUpdate};
use crate::framework::cause::Event;
use crate::framework::info::KindInfo;
use crate::framework::task::{ClusterAccess, WatchedObject};
use crate::framework::view::{Context, View};
use crate::k8s::api_error::ApiError;
use crate::k8s::meta::{Key, ObjectRef};
use crate::k8s::object::Object;
use crate::k8s::resource::Resource;
use crate::k8s::stored::Stored;

/// Returns the tasks of the engine's kind. Each starts once the cache is filled, and runs until it is dropped.
pub fn of(engine: &Arc<Engine>) -> impl Iterator<Item = BoxFuture<'static, ()>> {
    (engine.kind.info().tasks)().into_iter().map(|task| {
        let engine = engine.clone();
        async move {
            engine.cache.wait_until_listed(engine.kind.resources()).await;
            task(Arc::new(LiveCluster { client: engine.client.clone(), cache: engine.cache.clone() })).await;
        }
        .boxed()
    })
}

/// The cache, and the API server for whatever is not in the cache.
pub struct LiveCluster {
    pub client: Client,
    pub cache: Arc<Cache>,
}

impl ClusterAccess for LiveCluster {
    fn view(&self) -> Box<dyn View + '_> {
        Box::new(CacheView::partial(&self.cache))
    }

    fn resolve<'a>(&'a self, compute: &'a mut (dyn FnMut(Context) + Send)) -> BoxFuture<'a, ()> {
        async move { CacheView::new(&self.cache).resolve(&self.client, compute).await }.boxed()
    }

    fn record(&self, resource: &'static Resource, key: Key, value: Option<Stored>, wakes_readers: bool) {
        if wakes_readers {
            self.cache.record(resource, key, value);
        } else {
            self.cache.record_quietly(resource, key, value);
        }
    }

    fn get<'a>(
        &'a self,
        resource: &'static Resource,
        namespace: &'a str,
        name: &'a str,
    ) -> BoxFuture<'a, Result<Option<Object>, ApiError>> {
        self.client.get(resource, namespace, name).boxed()
    }

    fn scan<'a>(
        &'a self,
        resource: &'static Resource,
        namespace: &'a str,
        fields: &'a str,
        visit: &'a mut (dyn FnMut(Object) + Send),
    ) -> BoxFuture<'a, Result<(), ApiError>> {
        self.client.scan(resource, namespace, fields, visit).boxed()
    }

    fn watch(&self, resource: &'static Resource, fields: &str) -> BoxStream<'static, WatchedObject> {
        let cache = self.cache.clone();
        let object_of = move |update| {
            let (text, is_listed) = match update {
                WatchUpdate::Event(watcher::Event::InitApply(text)) => (text, true),
                WatchUpdate::Event(watcher::Event::Apply(text)) => (text, false),
                _ => return None,
            };
            Some(WatchedObject { object: cache.trim(resource, text.bytes())?.stored, is_listed })
        };
        let updates = watch::updates(&self.client, resource, Selection::new(resource, "", fields));
        updates.filter_map(move |update| std::future::ready(object_of(update))).boxed()
    }

    fn emit<'a>(
        &'a self,
        kind: &'a KindInfo,
        subject: ObjectRef<'a>,
        event: &'a Event,
        times: i64,
    ) -> BoxFuture<'a, ()> {
        events::emit(&self.client, kind, subject, event, times).boxed()
    }
}
