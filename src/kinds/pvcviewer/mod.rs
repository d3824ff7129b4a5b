//! Kubeflow's PVCViewer: a Deployment on a claim, with a Service and a route.

mod admit;
mod affinity;
pub mod api;
mod defaults;
mod render;

use std::path::PathBuf;
use std::sync::LazyLock;

use serde_json::json;

use self::api::{Networking, PVCViewer};
use super::{About, Configure, Hooks, Kind, Rules, Site, definition};
use crate::model::child::Plan;
use crate::model::condition::Condition;
use crate::model::finding::Finding;
use crate::model::object::Object;
use crate::model::outcome::{Outcome, Report};
use crate::model::pod::image;
use crate::model::resource::{DEPLOYMENT, HTTP_ROUTE, Resource, SERVICE, VIRTUAL_SERVICE};
use crate::model::route::Routing;
use crate::model::shape::Shape;
use crate::model::view::Context;

static PVC_VIEWER: Resource = Resource::custom("kubeflow.org", "v1alpha1", "PVCViewer", "pvcviewers");

static ABOUT: About = About {
    name: "pvcviewer",
    resource: &PVC_VIEWER,
    hooks: &HOOKS,
    children: &[&DEPLOYMENT, &SERVICE, &VIRTUAL_SERVICE, &HTTP_ROUTE],
    prunes: &[&SERVICE, &VIRTUAL_SERVICE, &HTTP_ROUTE],
    reads: &[],
    workload_of: |labels| {
        labels[render::NAME_LABEL].as_str().filter(|_| labels[render::PART_OF.0] == render::PART_OF.1)
    },
    event_source: "pvcviewer-controller",
    upstream_lease: Some("57a72bdf.kubeflow.org"),
    is_for_kubeflow_users: true,
    denies_taken_names: true,
    codes: admit::ALL,
    crds: || {
        vec![definition::crd::<PVCViewer>(
            HOOKS.versions,
            &[definition::READY, ("URL", ".status.url", false), definition::MESSAGE],
        )]
    },
};

static HOOKS: Hooks = Hooks {
    mutate: Some(("mpvcviewer.kb.io", "/mutate-kubeflow-org-v1alpha1-pvcviewer")),
    ..Hooks::validating(
        &PVC_VIEWER,
        &["v1alpha1"],
        &SHAPE,
        ("vpvcviewer.kb.io", "/validate-kubeflow-org-v1alpha1-pvcviewer"),
    )
};

static SHAPE: LazyLock<Shape> =
    LazyLock::new(|| definition::shape(&(ABOUT.crds)()[0]).with(&["spec", "podSpec"], Shape::pod_template(&["spec"])));

#[derive(Clone, Debug, clap::Args)]
#[group(id = "pvcviewer")]
pub struct Settings {
    /// The image of the built-in pod spec
    #[arg(long, default_value = "filebrowser/filebrowser:latest", value_name = "IMAGE", value_parser = image::setting)]
    pvcviewer_image: String,
    /// A file with the pod spec, in YAML or JSON, for viewers that have none. It is read at each use
    #[arg(long, value_name = "FILE")]
    pvcviewer_pod_spec: Option<PathBuf>,
    /// Publish a viewer that has no networking block [default: true, but false under gateway-api with no route filter]
    #[arg(long)]
    pvcviewer_default_networking: Option<bool>,
    /// Values of basePrefix to allow although they have several segments or another kind uses them
    #[arg(long, value_delimiter = ',', value_name = "PREFIXES")]
    pvcviewer_base_prefixes: Vec<String>,
}

pub struct Controller {
    settings: Settings,
    routing: Routing,
}

impl Configure for Controller {
    type Settings = Settings;
    const ABOUT: &'static About = &ABOUT;

    fn new(settings: Settings, site: &Site) -> anyhow::Result<Self> {
        Ok(Self { settings, routing: site.routing.clone() })
    }
}

impl Rules for Controller {
    fn mutate(&self, viewer: &mut Object, old: Option<&Object>, cx: Context) -> Vec<Finding> {
        defaults::fill(self, viewer, old, cx)
    }

    fn validate(&self, viewer: &Object) -> Vec<Finding> {
        admit::validate(&self.settings, viewer)
    }
}

impl Kind for Controller {
    fn plan(&self, viewer: &Object, cx: Context) -> Plan {
        render::plan(self, viewer, cx)
    }

    fn report(&self, viewer: &Object, outcome: &Outcome, cx: Context) -> Report {
        let name = render::child_name(viewer);
        let deployment = cx.owned(viewer, &DEPLOYMENT, &name);
        let not_running = ABOUT.not_ready(deployment.as_ref(), cx.view);
        let url = self.url(viewer);
        let is_ready = not_running.is_none() && (url.is_none() || cx.owned(viewer, &SERVICE, &name).is_some());
        let mut report =
            Report::new(json!({"ready": is_ready, "url": url}), outcome.blocker("").or(not_running).as_ref());
        if url.is_some() {
            self.routing.report(&name, viewer, outcome, cx, &mut report);
        }
        report.conditions.extend(deployment.iter().flat_map(|deployment| Condition::all_of(&deployment["status"])));
        report
    }

    fn url(&self, viewer: &Object) -> Option<String> {
        Networking::published(viewer).map(|networking| networking.prefix(viewer.namespace(), viewer.name()))
    }

    fn parent_name<'a>(&self, child: &'a str) -> Option<&'a str> {
        child.strip_prefix(render::CHILD_PREFIX)
    }
}

#[cfg(test)]
mod tests;
