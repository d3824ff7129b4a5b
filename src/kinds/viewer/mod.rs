//! Kubeflow Pipelines' Viewer: a TensorBoard behind a Service, with a cap on how many a namespace keeps.

mod admit;
pub mod api;
mod cap;
mod render;

use std::sync::{Arc, LazyLock};

use serde_json::{Value, json};

use self::api::{ViewerSpec, ViewerStatus};
use super::Shared;
use crate::framework::config::Config;
use crate::framework::crd;
use crate::framework::description::{Description, MainServer, Presentation};
use crate::framework::finding::Finding;
use crate::framework::info::{KindInfo, Roles, StopSwitch, Webhook};
use crate::framework::kind::{Checks, Kind, Parent};
use crate::framework::outcome::{Outcome, Report};
use crate::framework::plan::Plan;
use crate::framework::shape::Shape;
use crate::framework::usage::Usage;
use crate::framework::view::{Context, Unknown};
use crate::k8s::names::namespace_setting;
use crate::k8s::read::readable;
use crate::k8s::resource::{DEPLOYMENT, Resource, SERVICE};
use crate::k8s::workload::WorkloadKind;

use crate::workspace::lifecycle::{self, RunState};
use crate::workspace::pod_checks::image;
use crate::workspace::{diagnosis, gated, pods};

type Viewer = Parent<ViewerSpec, ViewerStatus>;
readable!(Viewer, VIEWER);

static VIEWER: Resource = Resource::custom("kubeflow.org", "v1beta1", "Viewer", "viewers");
const TENSORBOARD: &str = "tensorboard";
const WEBHOOK: Webhook = Webhook { name: "viewer.berth.dev", path: "/validate-kubeflow-org-v1beta1-viewer" };

static INFO: KindInfo = KindInfo {
    crds: || vec![open_crd()],
    codes: admit::ALL,
    keeps_unknown_fields: true,
    stop_switch: Some(StopSwitch::Annotation(lifecycle::STOPPED)),
    children: &[&DEPLOYMENT, &SERVICE],
    deletes: &[&VIEWER],
    workload_of: |labels| {
        labels.get("app").filter(|app| *app == "viewer").and(labels.get("viewer")).map(String::as_str)
    },
    parent_of_orphan: |_, orphan| gated::parent_of(INFO.name, orphan).or_else(|| render::viewer_of(orphan)),
    pod_selector: "app=viewer",
    parent_name: |child| child.strip_suffix("-service").or(child.strip_suffix("-deployment")),
    event_source: "viewer-controller",
    user_roles: Roles::All,
    ..KindInfo::new("viewer", &VIEWER, &["v1beta1"], &SHAPE, WEBHOOK)
};

static SHAPE: LazyLock<Shape> =
    LazyLock::new(|| crd::shape(&typed_crd()).with(&["spec", "podTemplateSpec"], Shape::pod_template(&[])));

fn typed_crd() -> Value {
    crd::of::<api::Viewer>(
        INFO.versions,
        &[
            crd::READY,
            crd::REASON,
            ("Logs", ".spec.tensorboardSpec.logDir", true),
            ("URL", ".status.url", true),
            crd::STOPS,
            crd::MESSAGE,
        ],
    )
}

/// Returns the CRD with a spec that preserves unknown fields. Upstream's CRD stores any spec at all, as one atomic
/// value. berth's CRD must do the same, or stored objects would lose fields.
fn open_crd() -> Value {
    let open = json!({
        "x-kubernetes-preserve-unknown-fields": true,
        "x-kubernetes-map-type": "atomic",
        "properties": {"tensorboardSpec": {"x-kubernetes-preserve-unknown-fields": true}},
    });
    let mut crd = typed_crd();
    if let Some(spec) = crd.pointer_mut("/spec/versions/0/schema/openAPIV3Schema/properties/spec") {
        json_patch::merge(spec, &open);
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

/// The Viewer kind, with its settings.
pub struct Viewers {
    settings: Settings,
    shared: Shared,
    config: Config,
}

impl Viewers {
    pub fn new(settings: Settings, shared: &Shared) -> anyhow::Result<Self> {
        // A Viewer has no route, because the Pipelines UI proxies to its Service.
        let config = shared.config(&INFO, &Arc::new(shared.exposure(&INFO, false)));
        Ok(Self { settings, shared: shared.clone(), config })
    }
}

impl Kind for Viewers {
    type Spec = ViewerSpec;
    type Status = ViewerStatus;

    const INFO: &'static KindInfo = &INFO;

    fn config(&self) -> &Config {
        &self.config
    }

    fn serves(&self, namespace: &str, _: Context) -> Result<bool, Unknown> {
        Ok(self.settings.viewer_namespace.as_ref().is_none_or(|served| served == namespace))
    }

    fn validate(&self, viewer: &Viewer) -> Vec<Finding> {
        admit::validate(viewer)
    }

    fn validate_change(&self, viewer: &Viewer, old: Option<&Viewer>, cx: Context) -> Checks {
        let mut checks = Checks::default();
        if old.is_none() {
            checks.attempt(admit::evicts_nothing(self.settings.viewer_max, viewer, cx));
        }
        checks
    }

    fn describe<'a>(&self, viewer: &'a Viewer) -> Description<'a> {
        Description {
            is_stopped: !viewer.run_state().is_running(),
            conditions: &viewer.status.conditions,
            observed_generation: viewer.status.observed_generation,
            pods: render::selector(viewer),
            url: Some(render::prefix(viewer)),
            endpoints: vec![render::endpoint(viewer)],
            own_host: None,
            route: None,
            main_server: MainServer {
                container: render::container_name(viewer),
                path: render::prefix(viewer),
                ..MainServer::default()
            },
            presentation: Presentation { program: "TensorBoard", ..Presentation::default() },
        }
    }

    fn plan(&self, viewer: &Viewer, cx: Context) -> Result<Plan, Unknown> {
        let mut plan = Plan::default();
        plan.deletions = cap::evictions(self.settings.viewer_max, viewer.namespace(), cx)?;
        if plan.deletions.iter().all(|evicted| evicted.object.name != viewer.name()) {
            plan.children.extend(render::children(self, viewer));
        }
        Ok(plan)
    }

    fn status(&self, viewer: &Viewer, outcome: &Outcome, cx: Context) -> Result<Report<ViewerStatus>, Unknown> {
        let deployment = cx.workload(WorkloadKind::Deployment, &viewer.metadata, &render::deployment_name(viewer))?;
        let not_running = diagnosis::not_ready(&INFO, viewer.run_state(), deployment.as_ref(), cx)?;
        Ok(Report::new(ViewerStatus::default(), outcome.blocker().or(not_running).as_ref()))
    }

    fn usage(&self, viewer: &Viewer, cx: Context) -> Result<Usage<'static>, Unknown> {
        // TensorBoard does not report its activity, so there is no server to probe.
        let spec = render::pod_spec(viewer, &render::container_name(viewer), "");
        let pods = pods::named(&INFO, viewer.namespace(), viewer.name(), cx)?;
        Ok(Usage { running_pods: lifecycle::running_pods(pods, &spec, None), ..Usage::default() })
    }
}

impl Viewer {
    fn run_state(&self) -> RunState<'_> {
        RunState::of(&INFO, &self.metadata)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kinds::fixture::Fixture;

    fn viewer(image: &str) -> Value {
        let template = json!({"metadata": {"labels": {"app": "mine", "team": "a"}}, "spec": {"containers": [{"env": [{"name": "A"}]}]}});
        let spec = json!({"type": "tensorboard", "tensorboardSpec": {"logDir": "gs://b/runs", "tensorflowImage": image}, "podTemplateSpec": template});
        json!({"apiVersion": "kubeflow.org/v1beta1", "kind": "Viewer", "metadata": {"name": "runs"}, "spec": spec})
    }

    #[test]
    fn a_viewer_gets_tensorboard_laid_over_its_template() {
        insta::assert_snapshot!(Fixture::new(&[], []).render(viewer("tensorflow/tensorflow:2.2.2")));
    }

    #[test]
    fn only_tensorflow_1_goes_without_bind_all() {
        let binds = |image| Fixture::new(&[], []).render(viewer(image)).contains("--bind_all");
        assert!(!["", "tf:1.15", "host:5000/tf:1.15", "tf:1.15@sha256:ab"].into_iter().any(binds));
        assert!(["tf", "tf:2.1", "host:5000/tf", "tf:10.1"].into_iter().all(binds));
    }
}
