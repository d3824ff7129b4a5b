//! The gate's metrics. None has a user or a namespace as a label.

use axum::response::Response;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::registry::Registry;

use super::ReadinessReport;
use super::pages::{Redirected, Refused};
use crate::framework::metrics::{Labels, register};

pub struct Metrics {
    checks: Family<Labels<1>, Counter>,
    logins: Family<Labels<1>, Counter>,
    actions: Family<Labels<2>, Counter>,
    failing_watches: Family<[(&'static str, String); 1], Gauge>,
}

impl Metrics {
    pub fn new(registry: &mut Registry) -> Self {
        let checks = "Requests for workspaces: allowed, redirected, or the cause of the refusal";
        let actions = "Presses of the pages' buttons: done, or the cause of the refusal";
        let failing = "Whether the watch of a resource keeps failing, so that berth may be behind the cluster";
        Self {
            failing_watches: register(registry, "watch_failing", failing, Family::default()),
            checks: register(registry, "gate_checks", checks, Family::default()),
            logins: register(registry, "gate_logins", "Returns from the OpenID provider", Family::default()),
            actions: register(registry, "gate_actions", actions, Family::default()),
        }
    }

    /// Returns a report that also sets the gauge of this watch.
    pub fn with_watch_gauge(&self, resource: &str, report: ReadinessReport) -> ReadinessReport {
        let gauge = self.failing_watches.get_or_create(&[("resource", resource.to_owned())]).clone();
        Box::new(move |state| {
            gauge.set(state.is_err().into());
            report(state);
        })
    }

    pub fn count_request(&self, response: &Response) {
        let other = if response.extensions().get::<Redirected>().is_some() { "redirected" } else { "allowed" };
        let result = response.extensions().get().map_or(other, |Refused(code)| code);
        self.checks.get_or_create(&[("result", result)]).inc();
    }

    pub fn count_login(&self, result: &'static str) {
        self.logins.get_or_create(&[("result", result)]).inc();
    }

    pub fn count_action(&self, action: &'static str, result: &'static str) {
        self.actions.get_or_create(&[("action", action), ("result", result)]).inc();
    }
}
