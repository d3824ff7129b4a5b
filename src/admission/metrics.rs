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
    put_off: Family<Labels<1>, Counter>,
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
            put_off: register(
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

    /// Starts a kind's count at zero, since a series that is born at one shows no increase.
    pub(super) fn expect(&self, resource: &Resource) {
        self.put_off.get_or_create(&[("kind", resource.kind)]).inc_by(0);
    }

    pub(super) fn review_put_off(&self, resource: &Resource) {
        self.put_off.get_or_create(&[("kind", resource.kind)]).inc();
    }

    pub(super) fn review_finished(&self, resource: &Resource, mutates: bool, findings: &[Finding], took: Duration) {
        let (kind, webhook) = (("kind", resource.kind), ("webhook", if mutates { "mutate" } else { "validate" }));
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
