//! The metrics of the process. Their names are a promise, and none has an object's name as a label.

use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::Histogram;
use prometheus_client::registry::{Metric, Registry};

use crate::cluster::State;
use crate::cluster::cache::Cache;
use crate::cluster::reading::Reading;
use crate::kinds::Kinds;
use crate::model::condition::READY;
use crate::model::finding::Finding;
use crate::model::json::Json;
use crate::model::resource::Resource;

type Labels<const N: usize> = [(&'static str, &'static str); N];
type Timings<const N: usize> = Family<Labels<N>, Histogram, fn() -> Histogram>;

fn timings<const N: usize>() -> Timings<N> {
    Family::new_with_constructor(|| {
        Histogram::new([0.001, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0, 10.0])
    })
}

#[derive(Clone, Debug, Default)]
pub struct ApiCalls(Family<[(&'static str, String); 2], Counter>);

impl ApiCalls {
    pub fn count(&self, method: &http::Method, code: u16) {
        self.0.get_or_create(&[("method", method.to_string()), ("code", code.to_string())]).inc();
    }
}

pub struct Metrics {
    passes: Family<Labels<2>, Counter>,
    pass_seconds: Timings<1>,
    admissions: Family<Labels<3>, Counter>,
    admission_seconds: Timings<2>,
    findings: Family<Labels<2>, Counter>,
    api_calls: ApiCalls,
    leader: Gauge,
    expiry: Family<Labels<1>, Gauge>,
    objects: Family<[(&'static str, String); 2], Gauge>,
    cached: Family<Labels<1>, Gauge>,
    refused: Family<Labels<1>, Gauge>,
    registry: Registry,
}

fn add<M: Metric + Clone>(registry: &mut Registry, name: &str, help: &str, metric: M) -> M {
    registry.register(format!("berth_{name}"), help, metric.clone());
    metric
}

impl Metrics {
    pub fn new(kinds: &Kinds) -> Arc<Self> {
        let mut registry = Registry::default();
        kinds.iter().for_each(|kind| kind.register_metrics(&mut registry));
        let r = &mut registry;
        let build: Family<Labels<1>, Gauge> = add(r, "build_info", "The running version", Family::default());
        build.get_or_create(&[("version", env!("CARGO_PKG_VERSION"))]).set(1);
        Arc::new(Self {
            passes: add(r, "reconcile", "Reconcile passes, by result: ok, error or panic", Family::default()),
            pass_seconds: add(r, "reconcile_duration_seconds", "The time that a pass takes", timings()),
            admissions: add(
                r,
                "admission",
                "Reviews answered, by result: allowed, warned or denied",
                Family::default(),
            ),
            admission_seconds: add(r, "admission_duration_seconds", "The time that a review takes", timings()),
            findings: add(r, "admission_findings", "Errors and warnings given, by finding code", Family::default()),
            api_calls: ApiCalls(add(
                r,
                "api_requests",
                "Calls to the API server other than watches; code 0 is no answer",
                Family::default(),
            )),
            leader: add(r, "leader", "Whether this replica reconciles", Gauge::default()),
            expiry: add(
                r,
                "certificate_expiry_timestamp_seconds",
                "When the serving certificate, or berth's own CA, expires",
                Family::default(),
            ),
            objects: add(r, "objects", "Objects by the reason of their Ready condition", Family::default()),
            cached: add(r, "cache_objects", "Objects held in memory", Family::default()),
            refused: add(
                r,
                "watch_refused",
                "Whether the API server forbids berth to watch a resource",
                Family::default(),
            ),
            registry,
        })
    }

    pub fn api_calls(&self) -> ApiCalls {
        self.api_calls.clone()
    }

    pub fn pass_finished(&self, resource: &Resource, succeeded: bool, took: Duration) {
        self.passes.get_or_create(&[("kind", resource.kind), ("result", if succeeded { "ok" } else { "error" })]).inc();
        self.pass_seconds.get_or_create(&[("kind", resource.kind)]).observe(took.as_secs_f64());
    }

    pub fn pass_panicked(&self, resource: &Resource) {
        self.passes.get_or_create(&[("kind", resource.kind), ("result", "panic")]).inc();
    }

    pub fn admission_finished(&self, resource: &Resource, mutates: bool, findings: &[Finding], took: Duration) {
        let (kind, webhook) = (("kind", resource.kind), ("webhook", if mutates { "mutate" } else { "validate" }));
        let result = match findings {
            [] => "allowed",
            _ if findings.iter().any(Finding::is_error) => "denied",
            _ => "warned",
        };
        self.admissions.get_or_create(&[kind, webhook, ("result", result)]).inc();
        self.admission_seconds.get_or_create(&[kind, webhook]).observe(took.as_secs_f64());
        for finding in findings {
            self.findings.get_or_create(&[kind, ("code", finding.code.id)]).inc();
        }
    }

    pub fn set_leader(&self, is_leader: bool) {
        self.leader.set(is_leader.into());
    }

    pub fn set_expiry(&self, certificate: &'static str, expires: Timestamp) {
        self.expiry.get_or_create(&[("certificate", certificate)]).set(expires.as_second());
    }

    /// Two calls must not overlap, since each clears and refills the gauges.
    pub fn scrape(&self, cache: &Cache, kinds: &Kinds) -> String {
        for resource in cache.watched() {
            let labels = [("resource", resource.plural)];
            self.cached.get_or_create(&labels).set(cache.count(resource) as i64);
            self.refused.get_or_create(&labels).set(matches!(cache.state(resource), Some(State::Refused(_))).into());
        }
        let reading = Reading::new(cache);
        self.objects.clear();
        for kind in kinds.iter() {
            let resource = kind.about().resource;
            for object in crate::model::view::each(&reading, resource) {
                let ready = object.condition(READY);
                let reason = match ready["status"].text() {
                    "" => "Unknown",
                    "True" => "Running",
                    _ => ready["reason"].as_str().unwrap_or(crate::model::pod::cause::STARTING),
                };
                self.objects
                    .get_or_create(&[
                        ("kind", resource.kind.to_owned()),
                        ("reason", reason.replace(|c: char| !c.is_ascii_alphanumeric(), "")),
                    ])
                    .inc();
            }
            kind.measure(&reading);
        }
        let mut text = String::new();
        let _ = prometheus_client::encoding::text::encode(&mut text, &self.registry);
        text
    }
}
