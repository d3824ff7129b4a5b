//! Kubeflow's PVCViewer: a Deployment on a claim, with a Service and a route.

mod admit;
mod affinity;
pub mod api;
mod defaults;
mod file_browser;
mod networking;
mod render;

use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use self::api::{PVCViewerSpec, PVCViewerStatus};
use super::Shared;
use crate::framework::config::Config;
use crate::framework::crd;
use crate::framework::description::{Description, MainServer, Presentation};
use crate::framework::finding::Finding;
use crate::framework::info::{KindInfo, Roles, StopSwitch, Webhook};
use crate::framework::kind::{Kind, Parent};
use crate::framework::outcome::{Outcome, Report};
use crate::framework::plan::Plan;
use crate::framework::shape::Shape;
use crate::framework::usage::Usage;
use crate::framework::view::{Context, Unknown};
use crate::k8s::object::Object;
use crate::k8s::pod_spec::PodSpec;
use crate::k8s::resource::{DEPLOYMENT, HTTP_ROUTE, Resource, SERVICE, VIRTUAL_SERVICE};
use crate::k8s::types::Service;
use crate::k8s::workload::{Workload, WorkloadKind};

use crate::workspace::lifecycle::{self, RunState};
use crate::workspace::pod_checks::image;
use crate::workspace::{diagnosis, gated, pods};

type PvcViewer = Parent<PVCViewerSpec, PVCViewerStatus>;

static PVC_VIEWER: Resource = Resource::custom("kubeflow.org", "v1alpha1", "PVCViewer", "pvcviewers");
const WEBHOOK: Webhook = Webhook { name: "vpvcviewer.kb.io", path: "/validate-kubeflow-org-v1alpha1-pvcviewer" };
const CHILD_PREFIX: &str = "pvcviewer-";

static INFO: KindInfo = KindInfo {
    crds: || {
        vec![crd::of::<api::PVCViewer>(INFO.versions, &[crd::READY, crd::REASON, crd::URL, crd::STOPS, crd::MESSAGE])]
    },
    codes: admit::ALL,
    mutating_webhook: Some(Webhook { name: "mpvcviewer.kb.io", path: "/mutate-kubeflow-org-v1alpha1-pvcviewer" }),
    own_annotations: &[affinity::NODE],
    stop_switch: Some(StopSwitch::Annotation(lifecycle::STOPPED)),
    children: &[&DEPLOYMENT, &SERVICE, &VIRTUAL_SERVICE, &HTTP_ROUTE],
    workload_of: render::viewer_of,
    parent_of_orphan: |resource, orphan| {
        gated::parent_of(INFO.name, orphan).or_else(|| render::viewer_of_orphan(resource, orphan))
    },
    pod_selector: "app.kubernetes.io/part-of=pvc-viewer",
    parent_name: |child| child.strip_prefix(CHILD_PREFIX),
    event_source: "pvcviewer-controller",
    upstream_lease: Some("57a72bdf.kubeflow.org"),
    user_roles: Roles::All,
    ..KindInfo::new("pvcviewer", &PVC_VIEWER, &["v1alpha1"], &SHAPE, WEBHOOK)
};

static SHAPE: LazyLock<Shape> =
    LazyLock::new(|| crd::shape(&(INFO.crds)()[0]).with(&["spec", "podSpec"], Shape::pod_template(&["spec"])));

#[derive(Clone, Debug, clap::Args)]
#[group(id = "pvcviewer")]
pub struct Settings {
    /// The image of the built-in pod spec
    #[arg(long, default_value = "filebrowser/filebrowser:v2.63.23", value_name = "IMAGE", value_parser = image::setting)]
    pvcviewer_image: String,
    /// A file with the pod spec, in YAML or JSON, for viewers that have none. It is read at each use
    #[arg(long, value_name = "FILE")]
    pvcviewer_pod_spec: Option<PathBuf>,
    /// Publish a viewer that has no networking block
    #[arg(long, action = clap::ArgAction::Set, default_value = "true")]
    pvcviewer_default_networking: bool,
    /// Values of basePrefix to allow although they have several segments or another kind uses them
    #[arg(long, value_delimiter = ',', value_name = "PREFIXES")]
    pvcviewer_base_prefixes: Vec<String>,
}

/// The PVCViewer kind, with its settings.
pub struct PvcViewers {
    settings: Settings,
    shared: Shared,
    config: Config,
}

impl PvcViewers {
    pub fn new(settings: Settings, shared: &Shared) -> anyhow::Result<Self> {
        let config = shared.config(&INFO, &Arc::new(shared.exposure(&INFO, true)));
        Ok(Self { settings, shared: shared.clone(), config })
    }
}

impl Kind for PvcViewers {
    type Spec = PVCViewerSpec;
    type Status = PVCViewerStatus;

    const INFO: &'static KindInfo = &INFO;

    fn config(&self) -> &Config {
        &self.config
    }

    fn mutate(&self, viewer: &mut Object, old: Option<&Object>, cx: Context) -> Vec<Finding> {
        defaults::fill(self, viewer, old, cx)
    }

    fn validate(&self, viewer: &PvcViewer) -> Vec<Finding> {
        [admit::validate(&self.settings, viewer), lifecycle::admit::validate(&viewer.metadata)].concat()
    }

    fn describe<'a>(&self, viewer: &'a PvcViewer) -> Description<'a> {
        Description {
            is_stopped: !viewer.run_state().is_running(),
            conditions: &viewer.status.conditions,
            observed_generation: viewer.status.observed_generation,
            pods: render::labels(viewer),
            url: viewer.prefix(),
            endpoints: Vec::from_iter(render::endpoint(self, viewer)),
            own_host: None,
            route: Some(render::route(self, viewer)),
            main_server: viewer.main_server(),
            presentation: Presentation {
                program: "Files",
                pod_spec: viewer.spec.pod_spec.as_ref(),
                ..Presentation::default()
            },
        }
    }

    fn plan(&self, viewer: &PvcViewer, cx: Context) -> Result<Plan, Unknown> {
        Ok(render::plan(self, viewer, cx))
    }

    fn status(&self, viewer: &PvcViewer, outcome: &Outcome, cx: Context) -> Result<Report<PVCViewerStatus>, Unknown> {
        let name = viewer.child_name();
        let url = viewer.prefix();
        let deployment = viewer.deployment(cx)?;
        let not_running = diagnosis::not_ready(&INFO, viewer.run_state(), deployment.as_ref(), cx)?;
        let is_reachable = url.is_none() || cx.owned::<Service>(&viewer.metadata, &name)?.is_some();
        let status = PVCViewerStatus {
            ready: not_running.is_none() && is_reachable,
            url: url.unwrap_or_default(),
            ..PVCViewerStatus::default()
        };
        let mut report = Report::new(status, outcome.blocker().or(not_running).as_ref());

        report.conditions.extend(deployment.into_iter().flat_map(|deployment| deployment.status.conditions));
        Ok(report)
    }

    fn usage(&self, viewer: &PvcViewer, cx: Context) -> Result<Usage<'static>, Unknown> {
        let server = lifecycle::server(&viewer.metadata, (&viewer.child_name(), 80), viewer.main_server(), cx)?;
        let pods = pods::named(&INFO, viewer.namespace(), viewer.name(), cx)?;
        Ok(Usage { running_pods: lifecycle::running_pods(pods, &viewer.pod_spec(), server), ..Usage::default() })
    }
}

impl PvcViewer {
    /// Returns the viewer's URL path, or `None` if networking is off.
    fn prefix(&self) -> Option<String> {
        self.networking().map(|networking| networking.prefix(self.namespace(), self.name()))
    }

    fn main_server(&self) -> MainServer {
        let rewrite = self.networking().map(|networking| networking.rewrite.clone());
        let path = rewrite.into_iter().chain(self.prefix()).find(|path| path.starts_with('/'));
        MainServer::of_first(&self.pod_spec(), path.unwrap_or_else(|| "/".to_owned()))
    }

    fn pod_spec(&self) -> PodSpec<'_> {
        PodSpec::of(&self.spec.pod_spec)
    }

    fn run_state(&self) -> RunState<'_> {
        RunState::of(&INFO, &self.metadata)
    }

    /// Returns the networking block, if it is on.
    fn networking(&self) -> Option<&api::Networking> {
        self.spec.networking.as_ref().filter(|networking| networking.is_on())
    }

    /// Returns the name that the viewer's Deployment, Service and route share.
    fn child_name(&self) -> String {
        format!("{CHILD_PREFIX}{}", self.name())
    }

    fn deployment(&self, cx: Context) -> Result<Option<Workload>, Unknown> {
        cx.workload(WorkloadKind::Deployment, &self.metadata, &self.child_name())
    }
}

#[cfg(test)]
mod tests;
