//! Gives each namespace with a workspace behind the gate its canary, tests that, and tells the passes what it found.
//!
//! No workspace owns these objects, since deleting that one would close the host for all the others.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures::stream::{FuturesUnordered, StreamExt};
use serde_json::json;
use tracing::{info, warn};

use crate::cluster::backoff::{Backoff, jitter};
use crate::cluster::cache::Cache;
use crate::cluster::client::{ApiError, Client};
use crate::cluster::view::CacheView;
use crate::framework::view::View;
use crate::k8s::json::{includes, merge_patch};
use crate::k8s::meta::Key;
use crate::k8s::object::Object;
use crate::k8s::resource::{PROTECTION, Resource};
use crate::k8s::stored::Stored;
use crate::workspace::gating::{Canary, Gateway, NAME, Protection, canary};

const TICK: Duration = Duration::from_secs(1);
const AT_ONCE: usize = 16;
/// An unclear answer is reported only at this many in a row, since a gateway takes a moment to load a route.
const PATIENCE: u32 = 3;

pub struct Sentry {
    pub canary: Canary,
    gateway: Gateway,
}

#[derive(Default)]
struct Post {
    /// When the next test is due. It is `None` before the first.
    due: Option<Instant>,
    is_busy: bool,
    /// Counts the tests in a row that did not show it protected.
    failures: u32,
}

struct Visit {
    namespace: Box<str>,
    /// It is `None` for a namespace that no longer has a workspace.
    found: Option<Protection>,
}

impl Sentry {
    pub fn new(canary: Canary) -> anyhow::Result<Self> {
        Ok(Self { gateway: Gateway::new(&canary.wiring.domain, &canary.settings)?, canary })
    }

    /// Runs until it is dropped.
    pub async fn run(self: Arc<Self>, client: Client, cache: Arc<Cache>) {
        cache.listed([self.canary.kinds.clone(), self.canary.resources()].concat()).await;
        let (mut posts, mut visits) = (BTreeMap::<Box<str>, Post>::new(), FuturesUnordered::new());
        let (mut ticks, mut wanted) = (tokio::time::interval(TICK), BTreeSet::new());
        loop {
            let finished = tokio::select! {
                _ = ticks.tick() => None,
                Some(visit) = visits.next() => Some(visit),
            };
            if let Some(Visit { namespace, found }) = finished {
                self.conclude(&namespace, posts.entry(namespace.clone()).or_default(), found, &cache);
            } else if let Some(inhabited) = self.inhabited(&cache) {
                let all: BTreeSet<_> = inhabited.iter().cloned().chain(self.furnished(&cache)).collect();
                posts.retain(|namespace, post| post.is_busy || all.contains(namespace));
                for namespace in all {
                    posts.entry(namespace).or_default();
                }
                wanted = inhabited;
            }
            let (now, room) = (Instant::now(), AT_ONCE - visits.len());
            let due = posts.iter_mut().filter(|(_, post)| !post.is_busy && post.due.is_none_or(|due| due <= now));
            let mut due: Vec<_> = due.collect();
            due.sort_by_key(|(_, post)| post.due);
            for (namespace, post) in due.into_iter().take(room) {
                post.is_busy = true;
                visits.push(self.visit(namespace.clone(), wanted.contains(namespace), &client, &cache));
            }
        }
    }

    /// Returns the namespaces that have a workspace, if all are known.
    fn inhabited(&self, cache: &Cache) -> Option<BTreeSet<Box<str>>> {
        let of_each: Option<Vec<_>> = self.canary.kinds.iter().map(|kind| cache.namespaces(kind)).collect();
        Some(of_each?.into_iter().flatten().collect())
    }

    /// Returns the namespaces that have something of the canary's.
    fn furnished(&self, cache: &Cache) -> Vec<Box<str>> {
        let written = self.canary.resources().into_iter().filter_map(|resource| cache.namespaces(resource)).flatten();
        let tested = CacheView::new(cache).keys(&PROTECTION, "").unwrap_or_default();
        written.chain(tested.into_iter().map(|key| key.name)).collect()
    }

    async fn visit(&self, namespace: Box<str>, is_wanted: bool, client: &Client, cache: &Cache) -> Visit {
        let mut trouble = None;
        for resource in self.canary.resources() {
            let written = match cache.get(resource, &Key::new(&namespace, NAME)) {
                live if is_wanted => {
                    let live = live.filter(|live| !live.is_outline()).map(|live| live.object());
                    self.furnish(resource, &namespace, live, client).await
                }
                Some(live) => client.delete(resource, live.object().reference(), None).await.map(drop),
                None => Ok(()),
            };
            if let Err(error) = written {
                let why = if error.is_not_found() { "the cluster has no such API" } else { &error.message };
                trouble.get_or_insert(format!("its {} {NAME} cannot be written: {why}", resource.kind));
            }
        }
        if !is_wanted {
            return Visit { namespace, found: None };
        }
        let found = match (canary::test(&self.gateway, &namespace).await, trouble) {
            (Protection::Unclear(_), Some(trouble)) => Protection::Unclear(trouble),
            (found, _) => found,
        };
        Visit { namespace, found: Some(found) }
    }

    /// The name is berth's, so whatever has it is made right. The routes would call it in any case.
    async fn furnish(
        &self,
        resource: &Resource,
        namespace: &str,
        live: Option<Object>,
        client: &Client,
    ) -> Result<(), ApiError> {
        let wanted = Object::new(self.canary.manifest(resource, namespace));
        let live = match live {
            Some(live) => Some(live),
            None => client.get(resource, namespace, NAME).await?,
        };
        let Some(live) = live else { return client.create(resource, &wanted).await.map(drop) };
        let labels = &wanted.json()["metadata"]["labels"];
        let spec = merge_patch(live.spec(), wanted.spec());
        if spec.is_some() || !includes(&live.json()["metadata"]["labels"], labels) {
            let patch = json!({"metadata": {"labels": labels}, "spec": spec.unwrap_or_else(|| json!({}))});
            client.patch(resource, live.reference(), patch).await?;
        }
        Ok(())
    }

    fn conclude(&self, namespace: &str, post: &mut Post, found: Option<Protection>, cache: &Cache) {
        post.failures = if found == Some(Protection::Shown) { 0 } else { post.failures.saturating_add(1) };
        let retry = Backoff { first: TICK, longest: self.canary.period.min(Duration::from_secs(15)) };
        let wait = if post.failures == 0 { jitter(self.canary.period) } else { retry.delay(post.failures) };
        (post.is_busy, post.due) = (false, Some(Instant::now() + wait));

        let key = Key::new("", namespace);
        let known: Protection = cache.get(&PROTECTION, &key).map(|stored| stored.read()).unwrap_or_default();
        let Some(found) = found else { return cache.record(&PROTECTION, key, None) };
        match &found {
            _ if found == known => return,
            // Only a test that passes undoes one that has shown the host open.
            Protection::Unclear(_) if post.failures < PATIENCE || matches!(known, Protection::Open(_)) => return,
            Protection::Unclear(why) => warn!(namespace, why, "cannot tell that the gateway asks the gate"),
            Protection::Open(why) => warn!(namespace, why, "the host is open; withdrawing its routes"),
            Protection::Shown | Protection::Untested => info!(namespace, "the gateway asks the gate"),
        }
        cache.record(&PROTECTION, key, Some(Stored::new(&found, 0)));
    }
}
