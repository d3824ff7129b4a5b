//! The five metrics of upstream's controller, under their names.

use std::collections::HashSet;

use jiff::Timestamp;
use parking_lot::Mutex;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::registry::Registry;

use super::{NOTEBOOK, STOPPED};
use crate::model::json::Json;
use crate::model::object::{Object, time};
use crate::model::outcome::Happening;
use crate::model::resource::STATEFUL_SET;
use crate::model::view::{self, View};

type Labels<const N: usize> = [(&'static str, String); N];

#[derive(Default)]
pub struct Metrics {
    running: Family<Labels<1>, Gauge>,
    creations: Family<Labels<1>, Counter>,
    failed_creations: Family<Labels<1>, Counter>,
    cullings: Family<Labels<2>, Counter>,
    last_culling: Family<Labels<2>, Gauge>,
    /// The series of the last two, which go with their Notebook so that they do not grow for ever.
    culled: Mutex<HashSet<Labels<2>>>,
}

impl Metrics {
    pub fn register(&self, registry: &mut Registry) {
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

    pub fn observe(&self, notebook: &Object, happening: Happening) {
        let namespace = ("namespace", notebook.namespace().to_owned());
        match happening {
            Happening::CreateAttempted { resource, succeeded } if *resource == STATEFUL_SET => {
                let labels = [namespace];
                self.creations.get_or_create(&labels).inc();
                self.failed_creations.get_or_create(&labels).inc_by((!succeeded).into());
            }
            Happening::Amended(patch) => {
                if let Some(stopped) = time(&patch["metadata"]["annotations"][STOPPED]).map(Timestamp::as_second) {
                    let labels = [namespace, ("name", notebook.name().to_owned())];
                    self.cullings.get_or_create(&labels).inc();
                    self.last_culling.get_or_create(&labels).set(stopped);
                    self.culled.lock().insert(labels);
                }
            }
            _ => {}
        }
    }

    pub fn measure(&self, view: &dyn View) {
        let is_deleted = |[(_, namespace), (_, name)]: &Labels<2>| view.get(&NOTEBOOK, namespace, name).is_absent();
        for labels in self.culled.lock().extract_if(is_deleted) {
            self.cullings.remove(&labels);
            self.last_culling.remove(&labels);
        }
        self.running.clear();
        let is_running = |set: &Object| {
            set.controller().is_some_and(|owner| NOTEBOOK.describes(owner)) && set["spec"]["replicas"].number() > 0
        };
        for set in view::each(view, &STATEFUL_SET).filter(is_running) {
            self.running.get_or_create(&[("namespace", set.namespace().to_owned())]).inc();
        }
    }
}
