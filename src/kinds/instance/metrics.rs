//! The histogram of how long an environment takes to become ready. It has upstream's metric name.

use std::collections::HashSet;

use parking_lot::Mutex;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::histogram::Histogram;
use prometheus_client::registry::Registry;

use super::api::{TemplateSpec, TemplateStatus};
use super::template::TEMPLATE;
use crate::framework::config::KindMetrics;
use crate::framework::kind::Parent;
use crate::framework::outcome::{Milestone, Observation};
use crate::framework::view::{Context, Unknown};
use crate::k8s::meta::ObjectMeta;

type Labels = Vec<(&'static str, String)>;

pub struct ReadyTimes {
    histograms: Family<Labels, Histogram, fn() -> Histogram>,
    /// The label sets in use. A series is removed when its Template no longer has the environment, so that the number
    /// of series does not grow for ever.
    series: Mutex<HashSet<Labels>>,
}

impl Default for ReadyTimes {
    fn default() -> Self {
        let buckets = || Histogram::new((5..60).step_by(5).chain((60..=600).step_by(30)).map(f64::from));
        Self { histograms: Family::new_with_constructor(buckets), series: Mutex::default() }
    }
}

impl KindMetrics for ReadyTimes {
    fn register(&self, registry: &mut Registry) {
        let help = "An Instance's age when an environment was first ready";
        registry.register("instance_initial_ready_time_second", help, self.histograms.clone());
    }

    fn observe(&self, _: &ObjectMeta, observation: Observation) {
        let Observation::Reached(Milestone { labels, seconds }) = observation else { return };
        self.histograms.get_or_create(labels).observe(*seconds as f64);
        self.series.lock().insert(labels.clone());
    }

    fn measure(&self, cx: Context) -> Result<(), Unknown> {
        let mut present = HashSet::new();
        for stored in cx.view.list(&TEMPLATE, "")? {
            let Parent::<TemplateSpec, TemplateStatus> { metadata, spec, .. } = stored.read();
            let names = |environment| [spec.workspace.name.clone(), metadata.name.clone(), environment];
            present.extend(spec.environment_list.iter().map(|environment| names(environment.name.clone())));
        }
        let is_gone = |labels: &Labels| {
            let value = |key| labels.iter().find(|(name, _)| *name == key).map(|(_, value)| value.clone());
            !present.contains(&["workspace", "template", "environment"].map(|key| value(key).unwrap_or_default()))
        };
        for labels in self.series.lock().extract_if(is_gone) {
            self.histograms.remove(&labels);
        }
        Ok(())
    }
}
