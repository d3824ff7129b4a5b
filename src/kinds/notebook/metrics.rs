//! The five metrics that upstream's controller exports, under the same names.

use std::collections::HashSet;

use parking_lot::Mutex;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::registry::Registry;

use super::NOTEBOOK;
use crate::framework::config::KindMetrics;
use crate::framework::outcome::Observation;
use crate::framework::plan::{Stop, StopCause};
use crate::framework::view::{Context, Unknown};
use crate::k8s::meta::ObjectMeta;
use crate::k8s::resource::{NAMESPACE, STATEFUL_SET};
use crate::k8s::workload::Workload;

type Labels<const N: usize> = [(&'static str, String); N];

#[derive(Default)]
pub struct Metrics {
    running: Family<Labels<1>, Gauge>,
    creations: Family<Labels<1>, Counter>,
    failed_creations: Family<Labels<1>, Counter>,
    cullings: Family<Labels<2>, Counter>,
    last_culling: Family<Labels<2>, Gauge>,
    /// The label sets in `creations` and `failed_creations`. A series is removed when its namespace is deleted, so that
    /// the number of series does not grow for ever.
    namespaces: Mutex<HashSet<Labels<1>>>,
    /// The label sets in `cullings` and `last_culling`. A series is removed when its Notebook is deleted.
    culled: Mutex<HashSet<Labels<2>>>,
}

impl KindMetrics for Metrics {
    fn register(&self, registry: &mut Registry) {
        registry.register("notebook_running", "Notebooks that are not stopped", self.running.clone());
        registry.register("notebook_create", "Attempts to create a Notebook's StatefulSet", self.creations.clone());
        registry.register(
            "notebook_create_failed",
            "Failed attempts to create a Notebook's StatefulSet",
            self.failed_creations.clone(),
        );
        registry.register(
            "notebook_culling",
            "Times that a Notebook was stopped for being idle",
            self.cullings.clone(),
        );
        registry.register(
            "last_notebook_culling_timestamp_seconds",
            "When a Notebook was last stopped for being idle",
            self.last_culling.clone(),
        );
    }

    fn observe(&self, notebook: &ObjectMeta, observation: Observation) {
        let namespace = ("namespace", notebook.namespace.clone());
        match observation {
            Observation::CreateAttempted { resource, succeeded } if *resource == STATEFUL_SET => {
                let labels = [namespace];
                self.creations.get_or_create(&labels).inc();
                self.failed_creations.get_or_create(&labels).inc_by((!succeeded).into());
                self.namespaces.lock().insert(labels);
            }
            Observation::Stopped(Stop { at, cause: StopCause::Idle, .. }) => {
                let labels = [namespace, ("name", notebook.name.clone())];
                self.cullings.get_or_create(&labels).inc();
                self.last_culling.get_or_create(&labels).set(at.as_second());
                self.culled.lock().insert(labels);
            }
            _ => {}
        }
    }

    fn measure(&self, cx: Context) -> Result<(), Unknown> {
        let is_deleted = |[(_, namespace), (_, name)]: &Labels<2>| cx.exists(&NOTEBOOK, namespace, name) == Ok(false);
        for labels in self.culled.lock().extract_if(is_deleted) {
            self.cullings.remove(&labels);
            self.last_culling.remove(&labels);
        }
        for labels in self.namespaces.lock().extract_if(|[(_, name)]| cx.exists(&NAMESPACE, "", name) == Ok(false)) {
            self.creations.remove(&labels);
            self.failed_creations.remove(&labels);
        }
        self.running.clear();
        for set in cx.view.list(&STATEFUL_SET, "")?.iter().map(|stored| stored.read::<Workload>()) {
            if set.metadata.controller().is_some_and(|owner| NOTEBOOK.is_owner(owner)) && set.wanted_replicas() > 0 {
                self.running.get_or_create(&[("namespace", set.metadata.namespace)]).inc();
            }
        }
        Ok(())
    }
}
