//! The answer to a scrape: every part's metrics, and the gauges that are computed for it.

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
use crate::framework::kind::Outline;
use crate::framework::metrics::{Labels, register};
use crate::framework::view::{Context, Unknown, View};
use crate::k8s::condition::{Conditions, READY};
use crate::k8s::resource::PROTECTION;
use crate::workspace::gating::Protection;
use crate::workspace::lifecycle::metrics::Gauges;

pub fn encode(registry: &Registry) -> String {
    let mut text = String::new();
    let _ = prometheus_client::encoding::text::encode(&mut text, registry);
    text
}

/// Owns the registry once every part has put its metrics there.
pub struct Scraper {
    registry: Registry,
    objects: Family<[(&'static str, String); 2], Gauge>,
    hosts: Family<Labels<1>, Gauge>,
    stores: CacheGauges,
    workspaces: Gauges,
    cache: Arc<Cache>,
    kinds: Kinds,
    /// Scrapes must not overlap, since each clears and refills the gauges.
    turn: Mutex<()>,
}

impl Scraper {
    pub fn new(mut registry: Registry, cache: Arc<Cache>, kinds: Kinds) -> Self {
        kinds.reconciled().iter().for_each(|kind| kind.register_metrics(&mut registry));
        let build: Family<Labels<1>, Gauge> =
            register(&mut registry, "build_info", "The running version", Family::default());
        build.get_or_create(&[("version", env!("CARGO_PKG_VERSION"))]).set(1);
        let hosts =
            register(&mut registry, "gate_hosts", "Namespaces by the result of the gate's test", Family::default());
        let objects =
            register(&mut registry, "objects", "Objects by the reason of their Ready condition", Family::default());
        let workspaces = Gauges::new(&mut registry);
        Self {
            objects,
            hosts,
            workspaces,
            stores: CacheGauges::new(&mut registry),
            registry,
            cache,
            kinds,
            turn: Mutex::default(),
        }
    }

    /// A scrape drops the series of what has been deleted, which must also happen where nobody scrapes.
    pub async fn tidy(self: Arc<Self>) {
        loop {
            tokio::time::sleep(Duration::from_secs(3600)).await;
            let scraper = self.clone();
            let _ = tokio::task::spawn_blocking(move || scraper.scrape()).await;
        }
    }

    pub fn scrape(&self) -> String {
        let _alone = self.turn.lock();
        self.stores.measure(&self.cache);
        let view = CacheView::skimming(&self.cache);
        self.objects.clear();
        self.workspaces.clear();
        for kind in self.kinds.reconciled() {
            let (kind, cx) = (&**kind, view.context());
            if let Err(unknown) =
                self.count_objects(kind, cx).and(kind.measure(cx)).and(self.workspaces.measure(kind, cx))
            {
                tracing::debug!("some gauges are left out: {unknown}");
            }
        }
        for state in Protection::NAMES {
            self.hosts.get_or_create(&[("state", state)]).set(0);
        }
        for protection in view.list(&PROTECTION, "").unwrap_or_default() {
            self.hosts.get_or_create(&[("state", protection.read::<Protection>().name())]).inc();
        }
        encode(&self.registry)
    }

    fn count_objects(&self, kind: &dyn AnyKind, cx: Context) -> Result<(), Unknown> {
        let resource = kind.info().resource;
        for object in cx.view.list(resource, "")? {
            let object: Outline = object.read();
            let reason = match object.status.conditions.of_type(READY) {
                None => "Unknown",
                Some(ready) if ready.is_true() => "Running",
                Some(ready) => ready.reason.as_deref().unwrap_or("Starting"),
            };
            let reason = reason.replace(|letter: char| !letter.is_ascii_alphanumeric(), "");
            self.objects.get_or_create(&[("kind", resource.kind.to_owned()), ("reason", reason)]).inc();
        }
        Ok(())
    }
}
