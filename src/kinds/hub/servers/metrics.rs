//! The metrics of each Hub's servers. No metric names a user.

use std::collections::HashSet;

use parking_lot::Mutex;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::Histogram;
use prometheus_client::registry::Registry;

use crate::framework::cause::Reason;
use crate::framework::config::KindMetrics;
use crate::framework::metrics::register;
use crate::framework::outcome::{Milestone, Observation};
use crate::framework::view::{Context, Unknown};
use crate::k8s::condition::{Conditions, READY};
use crate::k8s::meta::ObjectMeta;
use crate::kinds::hub::UserServer;

type Labels = Vec<(&'static str, String)>;

pub struct Metrics {
    servers: Family<Labels, Gauge>,
    accelerators: Family<Labels, Gauge>,
    start_times: Family<Labels, Histogram, fn() -> Histogram>,
    /// The label sets in `start_times`. A series is removed when its Hub has no servers left.
    started: Mutex<HashSet<Labels>>,
}

impl Default for Metrics {
    fn default() -> Self {
        let buckets = || Histogram::new([2.0, 5.0, 10.0, 20.0, 30.0, 60.0, 120.0, 300.0, 600.0]);
        Self {
            servers: Family::default(),
            accelerators: Family::default(),
            start_times: Family::new_with_constructor(buckets),
            started: Mutex::default(),
        }
    }
}

/// Prometheus would rename a label `namespace`, since it gives each series that of berth's own pod.
pub fn labels(server: &UserServer) -> Labels {
    vec![("hub", format!("{}/{}", server.namespace(), server.spec.hub))]
}

fn state(server: &UserServer) -> &'static str {
    match server.status.conditions.of_type(READY) {
        _ if !server.spec.running => "stopped",
        Some(ready) if ready.is_true() => "running",
        Some(ready) if Reason::harmless(ready.reason()).is_none() => "failing",
        _ => "starting",
    }
}

impl KindMetrics for Metrics {
    fn register(&self, registry: &mut Registry) {
        register(
            registry,
            "hub_servers",
            "Users' servers: running, starting, failing or stopped",
            self.servers.clone(),
        );
        register(registry, "hub_accelerators", "GPUs and the like that users' servers hold", self.accelerators.clone());
        let help = "The time from the creation of a server's pod until it was first ready";
        register(registry, "hub_start_seconds", help, self.start_times.clone());
    }

    fn observe(&self, _: &ObjectMeta, observation: Observation) {
        let Observation::Reached(Milestone { labels, seconds }) = observation else { return };
        self.start_times.get_or_create(labels).observe(*seconds as f64);
    }

    fn measure(&self, cx: Context) -> Result<(), Unknown> {
        self.servers.clear();
        self.accelerators.clear();
        let mut hubs = HashSet::new();
        for server in cx.list::<UserServer>("")? {
            let hub = labels(&server);
            self.servers.get_or_create(&[hub.clone(), vec![("state", state(&server).to_owned())]].concat()).inc();
            self.accelerators.get_or_create(&hub).inc_by(server.status.run.map_or(0, |run| run.accelerators));
            hubs.insert(hub);
        }
        // A series that exists from the start lets `increase` see a Hub's first starts.
        hubs.iter().for_each(|hub| drop(self.start_times.get_or_create(hub)));
        let mut started = self.started.lock();
        started.difference(&hubs).for_each(|gone| _ = self.start_times.remove(gone));
        *started = hubs;
        Ok(())
    }
}
