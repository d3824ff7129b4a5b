//! Runs a kind's background tasks on the real cluster.

use std::sync::Arc;
use std::time::Duration;

use futures::future::BoxFuture;
use futures::stream::BoxStream;
use futures::{FutureExt, StreamExt};
use kube::runtime::watcher;
use tracing::warn;

use super::{Engine, events};
use crate::cluster::list::Selection;
use crate::cluster::view::CacheView;
use crate::cluster::watch::{Signal, signals};
use crate::framework::cause::Event;
use crate::framework::task::{Sighting, TaskHost};
use crate::framework::view::View;
use crate::k8s::meta::ObjectRef;
use crate::k8s::resource::Resource;
use crate::k8s::stored::{Parents, Stored};

const LIST_RETRY: Duration = Duration::from_secs(5);

/// Returns the kind's tasks. Each starts once the cache is filled, and runs until it is dropped.
pub fn of(engine: &Arc<Engine>) -> impl Iterator<Item = BoxFuture<'static, ()>> {
    (engine.kind.info().tasks)().into_iter().map(|task| {
        let engine = engine.clone();
        async move {
            engine.cache.listed(engine.kind.resources()).await;
            task(engine).await;
        }
        .boxed()
    })
}

impl TaskHost for Engine {
    fn view(&self) -> Box<dyn View + '_> {
        Box::new(CacheView::skimming(&self.cache))
    }

    fn list<'a>(
        &'a self,
        resource: &'static Resource,
        fields: &'a str,
        visit: &'a mut (dyn FnMut(Stored) + Send),
    ) -> BoxFuture<'a, ()> {
        let trim = move |object| resource.trim_object(object, &Parents::default()).stored;
        async move {
            while let Err(error) = self.client.scan(resource, "", fields, |object| visit(trim(object))).await {
                warn!(%error, resource = resource.plural, "the list failed; retrying");
                tokio::time::sleep(LIST_RETRY).await;
            }
        }
        .boxed()
    }

    fn watch(&self, resource: &'static Resource, fields: &str) -> BoxStream<'static, Sighting> {
        let cache = self.cache.clone();
        let sighting = move |signal| {
            let (text, is_listed) = match signal {
                Signal::Event(watcher::Event::InitApply(text)) => (text, true),
                Signal::Event(watcher::Event::Apply(text)) => (text, false),
                _ => return None,
            };
            Some(Sighting { object: cache.trim(resource, text.get().as_bytes())?.stored, is_listed })
        };
        let signals = signals(&self.client, resource, Selection::new(resource, "", fields));
        signals.filter_map(move |signal| std::future::ready(sighting(signal))).boxed()
    }

    fn emit<'a>(&'a self, subject: ObjectRef<'a>, event: &'a Event, times: i64) -> BoxFuture<'a, ()> {
        events::emit(&self.client, self.kind.info(), subject, event, times).boxed()
    }
}
