//! The metrics of the client and the cache.

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::registry::Registry;

use super::cache::Cache;
use crate::framework::metrics::{Labels, register};

/// Counts a client's calls to the API server. `ApiCalls::default()` is not registered, so its counts are not exported.
#[derive(Clone, Debug, Default)]
pub struct ApiCalls(Family<[(&'static str, String); 2], Counter>);

impl ApiCalls {
    pub fn new(registry: &mut Registry) -> Self {
        let help = "Calls to the API server other than watches; code 0 is no answer";
        Self(register(registry, "api_requests", help, Family::default()))
    }

    pub(super) fn count(&self, method: &http::Method, code: u16) {
        self.0.get_or_create(&[("method", method.to_string()), ("code", code.to_string())]).inc();
    }
}

/// The size and state of each store, measured at scrape time.
pub struct CacheGauges {
    objects: Family<Labels<1>, Gauge>,
    bytes: Family<Labels<1>, Gauge>,
    refused: Family<Labels<1>, Gauge>,
    failing: Family<Labels<1>, Gauge>,
}

impl CacheGauges {
    pub fn new(registry: &mut Registry) -> Self {
        let refused = "Whether the API server forbids berth to watch a resource";
        let failing = "Whether the watch of a resource keeps failing, so that berth may be behind the cluster";
        Self {
            failing: register(registry, "watch_failing", failing, Family::default()),
            objects: register(registry, "cache_objects", "Objects held in memory", Family::default()),
            bytes: register(registry, "cache_bytes", "The size of the objects held in memory", Family::default()),
            refused: register(registry, "watch_refused", refused, Family::default()),
        }
    }

    pub fn measure(&self, cache: &Cache) {
        for resource in cache.watched() {
            // Several watches can cover the same API resource. They share one label, so their figures are combined.
            let watches = || cache.watched().filter(|other| other.plural == resource.plural);
            let labels = [("resource", resource.plural)];
            let is_refused = |watch| cache.state(watch).is_some_and(|state| state.is_refused());
            self.objects.get_or_create(&labels).set(watches().map(|watch| cache.count(watch) as i64).sum());
            let bytes = watches().filter_map(|watch| cache.store(watch)).map(|store| store.bytes() as i64);
            self.bytes.get_or_create(&labels).set(bytes.sum());
            self.failing.get_or_create(&labels).set(watches().any(|watch| cache.is_failing(watch)).into());
            self.refused.get_or_create(&labels).set(watches().any(is_refused).into());
        }
    }
}
