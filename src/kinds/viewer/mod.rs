//! Kubeflow Pipelines' Viewer: a TensorBoard behind a Service, with a cap on how many a namespace keeps.

mod admit;
pub mod api;
mod cap;
mod render;

use std::sync::LazyLock;

use serde_json::{Value, json};

use self::api::Viewer;
use super::{About, Configure, Hooks, Kind, Rules, Site, definition};
use crate::model::child::Plan;
use crate::model::finding::Finding;
use crate::model::json::Json;
use crate::model::names::namespace_setting;
use crate::model::object::Object;
use crate::model::outcome::{Outcome, Report};
use crate::model::pod::image;
use crate::model::resource::{DEPLOYMENT, Resource, SERVICE};
use crate::model::shape::Shape;
use crate::model::view::Context;

static VIEWER: Resource = Resource::custom("kubeflow.org", "v1beta1", "Viewer", "viewers");
const TENSORBOARD: &str = "tensorboard";

static ABOUT: About = About {
    name: "viewer",
    resource: &VIEWER,
    hooks: &HOOKS,
    children: &[&DEPLOYMENT, &SERVICE],
    prunes: &[&VIEWER],
    reads: &[],
    workload_of: |labels| labels["viewer"].as_str().filter(|_| labels["app"] == "viewer"),
    event_source: "viewer-controller",
    upstream_lease: None,
    is_for_kubeflow_users: false,
    denies_taken_names: true,
    codes: admit::ALL,
    crds: || vec![crd()],
};

static HOOKS: Hooks = Hooks {
    keeps_unknown_fields: true,
    ..Hooks::validating(&VIEWER, &["v1beta1"], &SHAPE, ("viewer.berth.dev", "/validate-kubeflow-org-v1beta1-viewer"))
};

static SHAPE: LazyLock<Shape> =
    LazyLock::new(|| definition::shape(&typed_crd()).with(&["spec", "podTemplateSpec"], Shape::pod_template(&[])));

fn typed_crd() -> Value {
    definition::crd::<Viewer>(
        HOOKS.versions,
        &[definition::READY, ("Logs", ".spec.tensorboardSpec.logDir", true), definition::MESSAGE],
    )
}

/// Upstream's CRD stores any spec at all, as one atomic value, so ours must too or stored objects would lose fields.
fn crd() -> Value {
    let mut crd = typed_crd();
    if let Some(spec) = crd.pointer_mut("/spec/versions/0/schema/openAPIV3Schema/properties/spec") {
        spec.set(&["x-kubernetes-preserve-unknown-fields"], true);
        spec.set(&["x-kubernetes-map-type"], "atomic");
        spec.set(&["properties", "tensorboardSpec", "x-kubernetes-preserve-unknown-fields"], true);
    }
    crd
}

#[derive(Clone, Debug, clap::Args)]
#[group(id = "viewer")]
pub struct Settings {
    /// How many Viewers a namespace keeps. The oldest are deleted to stay within it
    #[arg(long, default_value = "50", value_name = "COUNT", value_parser = clap::value_parser!(u32).range(1..))]
    viewer_max: u32,
    /// The one namespace in which Viewers are served, and so evicted [default: all]
    #[arg(long, value_name = "NAMESPACE", value_parser = namespace_setting)]
    viewer_namespace: Option<String>,
    /// The image of a Viewer that names none
    #[arg(long, default_value = "tensorflow/tensorflow:1.13.2", value_name = "IMAGE", value_parser = image::setting)]
    viewer_image: String,
}

pub struct Controller(Settings);

impl Configure for Controller {
    type Settings = Settings;
    const ABOUT: &'static About = &ABOUT;

    fn new(settings: Settings, _: &Site) -> anyhow::Result<Self> {
        Ok(Self(settings))
    }
}

impl Rules for Controller {
    fn serves(&self, viewer: &Object, _: Context) -> Option<bool> {
        Some(self.0.viewer_namespace.as_ref().is_none_or(|served| served == viewer.namespace()))
    }

    fn validate(&self, viewer: &Object) -> Vec<Finding> {
        admit::validate(viewer)
    }

    fn admit(&self, viewer: &Object, old: Option<&Object>, cx: Context) -> Vec<Finding> {
        old.is_none().then(|| admit::evicts_nothing(self.0.viewer_max, viewer, cx)).flatten().into_iter().collect()
    }
}

impl Kind for Controller {
    fn plan(&self, viewer: &Object, cx: Context) -> Plan {
        let deletions = cap::evictions(self.0.viewer_max, viewer, cx);
        let is_evicted = deletions.iter().any(|deletion| deletion.object.name() == viewer.name());
        let children = if is_evicted { Vec::new() } else { render::children(viewer, &self.0.viewer_image) };
        Plan { children, deletions, ..Plan::default() }
    }

    fn report(&self, viewer: &Object, outcome: &Outcome, cx: Context) -> Report {
        let deployment = cx.owned(viewer, &DEPLOYMENT, &render::deployment_name(viewer));
        let not_ready = outcome.blocker("").or_else(|| ABOUT.not_ready(deployment.as_ref(), cx.view));
        Report::new(json!({}), not_ready.as_ref())
    }

    fn url(&self, viewer: &Object) -> Option<String> {
        Some(render::prefix(viewer))
    }

    fn parent_name<'a>(&self, child: &'a str) -> Option<&'a str> {
        child.strip_suffix("-service").or(child.strip_suffix("-deployment"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kinds::scene::Scene;

    fn viewer(image: &str) -> Value {
        let template = json!({"metadata": {"labels": {"app": "mine", "team": "a"}}, "spec": {"containers": [{"env": [{"name": "A"}]}]}});
        let spec = json!({"type": "tensorboard", "tensorboardSpec": {"logDir": "gs://b/runs", "tensorflowImage": image}, "podTemplateSpec": template});
        json!({"apiVersion": "kubeflow.org/v1beta1", "kind": "Viewer", "metadata": {"name": "runs"}, "spec": spec})
    }

    #[test]
    fn a_viewer_gets_tensorboard_laid_over_its_template() {
        insta::assert_snapshot!(Scene::new(&[], []).render(viewer("tensorflow/tensorflow:2.2.2")));
    }

    #[test]
    fn only_tensorflow_1_goes_without_bind_all() {
        let binds = |image| Scene::new(&[], []).render(viewer(image)).contains("--bind_all");
        assert!(!["", "tf:1.15", "host:5000/tf:1.15", "tf:1.15@sha256:ab"].into_iter().any(binds));
        assert!(["tf", "tf:2.1", "host:5000/tf", "tf:10.1"].into_iter().all(binds));
    }
}
