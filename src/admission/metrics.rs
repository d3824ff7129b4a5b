//! The metrics of the webhooks.

use std::time::Duration;

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::registry::Registry;

use crate::framework::finding::Finding;
use crate::framework::metrics::{Labels, Timings, register, timings};
use crate::k8s::resource::Resource;

/// Counts and times reviews, and counts their findings.
pub struct Metrics {
    reviews: Family<Labels<3>, Counter>,
    seconds: Timings<2>,
    findings: Family<Labels<2>, Counter>,
    throttled: Family<Labels<1>, Counter>,
}

impl Metrics {
    pub fn new(registry: &mut Registry) -> Self {
        Self {
            reviews: register(
                registry,
                "admission",
                "Reviews answered, by result: allowed, warned or denied",
                Family::default(),
            ),
            seconds: register(registry, "admission_duration_seconds", "The time that a review takes", timings()),
            throttled: register(
                registry,
                "admission_put_off",
                "Reviews that did not get their turn in time",
                Family::default(),
            ),
            findings: register(
                registry,
                "admission_findings",
                "Errors and warnings given, by finding code",
                Family::default(),
            ),
        }
    }

    /// Creates a kind's counter of throttled reviews at zero. Prometheus sees no increase in a series whose first
    /// sample is 1.
    pub(super) fn init_kind(&self, resource: &Resource) {
        self.throttled.get_or_create(&[("kind", resource.kind)]).inc_by(0);
    }

    pub(super) fn review_throttled(&self, resource: &Resource) {
        self.throttled.get_or_create(&[("kind", resource.kind)]).inc();
    }

    pub(super) fn review_finished(&self, resource: &Resource, mutates: bool, findings: &[Finding], took: Duration) {
        let kind = ("kind", resource.kind);
        let webhook = ("webhook", if mutates { "mutate" } else { "validate" });
        let result = match findings {
            [] => "allowed",
            _ if findings.iter().any(Finding::is_error) => "denied",
            _ => "warned",
        };
        self.reviews.get_or_create(&[kind, webhook, ("result", result)]).inc();
        self.seconds.get_or_create(&[kind, webhook]).observe(took.as_secs_f64());
        for finding in findings {
            self.findings.get_or_create(&[kind, ("code", finding.code.id)]).inc();
        }
    }
}
