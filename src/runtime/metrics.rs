//! The response to a scrape: every part's metrics, and the gauges that are computed at scrape time.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::registry::Registry;

use crate::cluster::cache::Cache;
use crate::cluster::metrics::CacheGauges;
use crate::cluster::view::CacheView;
use crate::framework::dynamic::{AnyKind, Kinds};

use crate::framework::metrics::{Labels, register};
use crate::framework::view::{Context, Unknown};
use crate::workspace::gated::Protection;
use crate::workspace::lifecycle::metrics::Gauges;
use crate::workspace::state::{Phase, State};

pub fn encode(registry: &Registry) -> String {
    let mut text = String::new();
    let _ = prometheus_client::encoding::text::encode(&mut text, registry);
    text
}

/// Owns the registry once every part has put its metrics there.
pub struct Scraper {
    registry: Registry,
    objects: Family<[(&'static str, String); 2], Gauge>,
    protection: Family<Labels<1>, Gauge>,
    stores: CacheGauges,
    workspaces: Gauges,
    cache: Arc<Cache>,
    kinds: Kinds,
    /// Scrapes must not overlap, since each clears and refills the gauges.
    scrape_lock: Mutex<()>,
}

impl Scraper {
    pub fn new(mut registry: Registry, cache: Arc<Cache>, kinds: Kinds) -> Self {
        for metrics in kinds.reconciled().iter().filter_map(|kind| kind.config().metrics.as_ref()) {
            metrics.register(&mut registry);
        }
        let build: Family<Labels<1>, Gauge> =
            register(&mut registry, "build_info", "The running version", Family::default());
        build.get_or_create(&[("version", env!("CARGO_PKG_VERSION"))]).set(1);
        let help = "Whether the leader has found that the cluster enforces NetworkPolicies";
        let protection = register(&mut registry, "network_policies", help, Family::default());
        let objects =
            register(&mut registry, "objects", "Objects by the reason of their Ready condition", Family::default());
        let workspaces = Gauges::new(&mut registry);
        Self {
            objects,
            protection,
            workspaces,
            stores: CacheGauges::new(&mut registry),
            registry,
            cache,
            kinds,
            scrape_lock: Mutex::default(),
        }
    }

    /// Scrapes once an hour and discards the result. A scrape drops the series of deleted objects, which must also
    /// happen where nobody scrapes.
    pub async fn scrape_hourly(self: Arc<Self>) {
        loop {
            tokio::time::sleep(Duration::from_secs(3600)).await;
            let scraper = self.clone();
            let _ = tokio::task::spawn_blocking(move || scraper.scrape()).await;
        }
    }

    pub fn scrape(&self) -> String {
        let _alone = self.scrape_lock.lock();
        self.stores.measure(&self.cache);
        let view = CacheView::partial(&self.cache);
        self.objects.clear();
        self.workspaces.clear();
        for kind in self.kinds.reconciled() {
            let kind = &**kind;
            let cx = view.context();
            let own = kind.config().metrics.as_ref().map_or(Ok(()), |metrics| metrics.measure(cx));
            if let Err(unknown) = self.count_objects(kind, cx).and(own).and(self.workspaces.measure(kind, cx)) {
                tracing::debug!("some gauges are left out: {unknown}");
            }
        }
        let found = Protection::of(view.context()).ok().flatten().map(|protection| protection.name());
        for state in [Protection::Enforced, Protection::NotEnforced, Protection::Unclear(String::new())] {
            self.protection.get_or_create(&[("state", state.name())]).set((found == Some(state.name())).into());
        }
        encode(&self.registry)
    }

    fn count_objects(&self, kind: &dyn AnyKind, cx: Context) -> Result<(), Unknown> {
        let resource = kind.info().resource;
        for object in cx.view.list(resource, "")? {
            let parent = kind.decode(&object);
            let state = State::of(parent.metadata(), &parent.describe(), cx.now);
            let reason = match state.phase {
                Phase::Ready => "Running",
                Phase::Starting if state.reason.is_empty() => "Starting",
                _ if state.reason.is_empty() => "Unknown",
                _ => &state.reason,
            };
            let reason = reason.replace(|letter: char| !letter.is_ascii_alphanumeric(), "");
            self.objects.get_or_create(&[("kind", resource.kind.to_owned()), ("reason", reason)]).inc();
        }
        Ok(())
    }
}
