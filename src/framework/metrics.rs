//! Types and functions for declaring metrics. Metric names are a stable interface, and no metric has an object's name
//! as a label.

use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::histogram::Histogram;
use prometheus_client::registry::{Metric, Registry};

pub type Labels<const N: usize> = [(&'static str, &'static str); N];
pub type Timings<const N: usize> = Family<Labels<N>, Histogram, fn() -> Histogram>;

/// Returns histograms for durations from a millisecond to ten seconds.
pub fn timings<const N: usize>() -> Timings<N> {
    Family::new_with_constructor(|| {
        Histogram::new([0.001, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0, 10.0])
    })
}

/// Registers the metric under berth's prefix, and returns a handle to it.
pub fn register<M: Metric + Clone>(registry: &mut Registry, name: &str, help: &str, metric: M) -> M {
    registry.register(format!("berth_{name}"), help, metric.clone());
    metric
}
