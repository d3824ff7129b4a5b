//! Kubeflow's Notebook: a StatefulSet of one pod, with a Service and a route, stopped when idle.

pub mod activity;
mod admit;
pub mod api;
mod culling;
mod metrics;
mod render;
mod status;

use std::sync::LazyLock;

use prometheus_client::registry::Registry;
use serde_json::Value;

use self::api::Notebook;
use super::{About, Companion, Configure, Hooks, Kind, Rules, Site, definition};
use crate::install::rbac;
use crate::model::child::Plan;
use crate::model::finding::Finding;
use crate::model::object::Object;
use crate::model::outcome::{Happening, Outcome, Report};
use crate::model::resource::{HTTP_ROUTE, NAMESPACE, POD, Resource, SERVICE, STATEFUL_SET, VIRTUAL_SERVICE};
use crate::model::route::{Routing, host_setting};
use crate::model::shape::Shape;
use crate::model::view::{Context, View};

/// In the version that upstream's controller and web apps use, and so write into owner references.
static NOTEBOOK: Resource = Resource::custom("kubeflow.org", "v1beta1", "Notebook", "notebooks");

/// Present with any value, even `false`, on a Notebook that is stopped.
const STOPPED: &str = "kubeflow-resource-stopped";
const REWRITE: &str = "notebooks.kubeflow.org/http-rewrite-uri";
const HEADERS: &str = "notebooks.kubeflow.org/http-headers-request-set";

static ABOUT: About = About {
    name: "notebook",
    resource: &NOTEBOOK,
    hooks: &HOOKS,
    children: &[&STATEFUL_SET, &SERVICE, &VIRTUAL_SERVICE, &HTTP_ROUTE],
    prunes: &[&SERVICE, &VIRTUAL_SERVICE, &HTTP_ROUTE, &POD],
    reads: &[&NAMESPACE, &activity::ACTIVITY],
    workload_of: |labels| labels["statefulset"].as_str(),
    event_source: "notebook-controller",
    upstream_lease: Some("kubeflow-notebook-controller"),
    is_for_kubeflow_users: true,
    denies_taken_names: true,
    codes: admit::ALL,
    crds: || {
        vec![definition::crd::<Notebook>(
            HOOKS.versions,
            &[definition::READY, ("Stops", ".status.idleStopTime", true), definition::MESSAGE],
        )]
    },
};

static HOOKS: Hooks = Hooks {
    annotations: &[REWRITE, HEADERS, culling::IDLE_TIME],
    ..Hooks::validating(
        &NOTEBOOK,
        &["v1", "v1beta1", "v1alpha1"],
        &SHAPE,
        ("notebook.berth.dev", "/validate-kubeflow-org-v1-notebook"),
    )
};

static SHAPE: LazyLock<Shape> = LazyLock::new(|| {
    definition::shape(&(ABOUT.crds)()[0]).with(&["spec", "template", "spec"], Shape::pod_template(&["spec"]))
});

#[derive(Clone, Debug, clap::Args)]
#[group(id = "notebook")]
pub struct Settings {
    /// Give each Notebook a route
    #[arg(long, action = clap::ArgAction::Set, default_value = "true")]
    notebook_route: bool,
    /// The host of Notebook routes
    #[arg(long, default_value = "*", value_name = "HOST", value_parser = host_setting)]
    notebook_host: String,
    /// Give a pod with no securityContext the fsGroup 100
    #[arg(long, action = clap::ArgAction::Set, default_value = "true")]
    notebook_fs_group: bool,
    /// Set JUPYTER_ENABLE_LAB=TRUE in the server's container
    #[arg(long, action = clap::ArgAction::Set, default_value = "false")]
    notebook_enable_lab: bool,
    #[command(flatten)]
    culling: culling::Settings,
}

pub struct Controller {
    settings: Settings,
    routing: Routing,
    metrics: metrics::Metrics,
}

impl Configure for Controller {
    type Settings = Settings;
    const ABOUT: &'static About = &ABOUT;

    fn new(settings: Settings, site: &Site) -> anyhow::Result<Self> {
        let routing = site.routing.only_if(settings.notebook_route);
        Ok(Self { settings, routing, metrics: metrics::Metrics::default() })
    }
}

impl Rules for Controller {
    fn validate(&self, notebook: &Object) -> Vec<Finding> {
        admit::validate(notebook, self.routing.mode)
    }
}

impl Kind for Controller {
    fn plan(&self, notebook: &Object, cx: Context) -> Plan {
        let mut plan = render::plan(self, notebook, cx);
        if let Some(verdict) = culling::assess(&self.settings.culling, notebook, cx) {
            (plan.amendment, plan.revisit) = (verdict.amendment, verdict.revisit);
        }
        plan
    }

    fn report(&self, notebook: &Object, outcome: &Outcome, cx: Context) -> Report {
        status::report(self, notebook, outcome, cx)
    }

    fn url(&self, notebook: &Object) -> Option<String> {
        Some(format!("{}/", base_path(notebook)))
    }

    fn parent_name<'a>(&self, child: &'a str) -> Option<&'a str> {
        Some(child)
    }

    fn extra_permissions(&self) -> Vec<Value> {
        // For the culler's annotations.
        vec![rbac::allow(&NOTEBOOK, &["patch"])]
    }

    fn companions(&self) -> Vec<Companion> {
        let probing = self.settings.culling.probing(&self.routing.cluster_domain);
        [Companion::EventRepeater].into_iter().chain(probing.map(Companion::ActivityProber)).collect()
    }

    fn register_metrics(&self, registry: &mut Registry) {
        self.metrics.register(registry);
    }

    fn observe(&self, notebook: &Object, happening: Happening) {
        self.metrics.observe(notebook, happening);
    }

    fn measure(&self, view: &dyn View) {
        self.metrics.measure(view);
    }
}

fn base_path(notebook: &Object) -> String {
    format!("/notebook/{}/{}", notebook.namespace(), notebook.name())
}

fn is_stopped(notebook: &Object) -> bool {
    notebook.annotation(STOPPED).is_some()
}

/// The StatefulSet's one pod, if it exists. The outer `None` is unknown.
fn pod_of(notebook: &Object, cx: Context) -> Option<Option<Object>> {
    match cx.view.get(&POD, notebook.namespace(), &format!("{}-0", notebook.name())) {
        crate::model::view::Lookup::Unknown => None,
        answer => Some(answer.found().filter(|pod| (ABOUT.workload_of)(pod.labels()) == Some(notebook.name()))),
    }
}

#[cfg(test)]
mod tests;
