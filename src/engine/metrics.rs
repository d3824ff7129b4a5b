//! The metrics of the passes.

use std::time::Duration;

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::registry::Registry;

use crate::framework::metrics::{Labels, Timings, register, timings};
use crate::framework::plan::StopCause;
use crate::k8s::resource::Resource;

/// Counts and times passes by kind. Clones share the same counters.
#[derive(Clone)]
pub struct Metrics {
    passes: Family<Labels<2>, Counter>,
    seconds: Timings<1>,
    stops: Family<Labels<2>, Counter>,
}

impl Metrics {
    pub fn new(registry: &mut Registry) -> Self {
        Self {
            passes: register(
                registry,
                "reconcile",
                "Reconcile passes, by result: ok, error or panic",
                Family::default(),
            ),
            seconds: register(registry, "reconcile_duration_seconds", "The time that a pass takes", timings()),
            stops: register(registry, "workspace_stops", "Stops that berth made, by cause", Family::default()),
        }
    }

    pub(super) fn pass_finished(&self, resource: &Resource, succeeded: bool, took: Duration) {
        self.passes.get_or_create(&[("kind", resource.kind), ("result", if succeeded { "ok" } else { "error" })]).inc();
        self.seconds.get_or_create(&[("kind", resource.kind)]).observe(took.as_secs_f64());
    }

    /// Creates a kind's stop counters at zero. Prometheus sees no increase in a series whose first sample is already
    /// one.
    pub(super) fn init_stop_counters(&self, resource: &Resource) {
        for cause in [StopCause::Idle, StopCause::MaxRunTime] {
            self.stops.get_or_create(&[("kind", resource.kind), ("cause", cause.name())]).inc_by(0);
        }
    }

    pub(super) fn stopped(&self, resource: &Resource, cause: StopCause) {
        self.stops.get_or_create(&[("kind", resource.kind), ("cause", cause.name())]).inc();
    }

    pub(super) fn pass_panicked(&self, resource: &Resource) {
        self.passes.get_or_create(&[("kind", resource.kind), ("result", "panic")]).inc();
    }
}
