//! Kubeflow's Notebook: a StatefulSet of one pod, with a Service and a route.

mod admit;
pub mod api;
mod events;
mod metrics;
mod render;
mod status;

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use futures::FutureExt;

use self::api::{NotebookSpec, NotebookStatus};
use super::Shared;
use crate::framework::config::Config;
use crate::framework::crd;
use crate::framework::description::{Description, MainServer, OwnRoute, Presentation};
use crate::framework::finding::Finding;
use crate::framework::info::{KindInfo, Roles, StopSwitch, Webhook};
use crate::framework::kind::{Checks, Kind, Parent};
use crate::framework::outcome::{Outcome, Report};
use crate::framework::plan::Plan;
use crate::framework::shape::Shape;

use crate::framework::usage::{Policy, Usage};
use crate::framework::view::{Context, Unknown};
use crate::k8s::duration;

use crate::k8s::pod::Pod;
use crate::k8s::pod_spec::PodSpec;
use crate::k8s::read::readable;
use crate::k8s::resource::{HTTP_ROUTE, POD, Resource, SERVICE, STATEFUL_SET, VIRTUAL_SERVICE};
use crate::k8s::workload::{Workload, WorkloadKind};
use crate::workspace::exposure::{Exposure, Url, settings};
use crate::workspace::gated;
use crate::workspace::lifecycle::{self, RunState};

type Notebook = Parent<NotebookSpec, NotebookStatus>;
readable!(Notebook, NOTEBOOK);

/// Upstream's controller and web apps use `v1beta1`, so that is the version in the owner references that they write.
static NOTEBOOK: Resource = Resource::custom("kubeflow.org", "v1beta1", "Notebook", "notebooks");

/// A Notebook is stopped while it has this annotation, with any value, even `false`.
const STOPPED: &str = "kubeflow-resource-stopped";
const REWRITE: &str = "notebooks.kubeflow.org/http-rewrite-uri";
const HEADERS: &str = "notebooks.kubeflow.org/http-headers-request-set";
/// The Jupyter web app puts this annotation on each Notebook that it creates.
const CREATOR: &str = "notebooks.kubeflow.org/creator";
/// The Jupyter web app notes here which of its three lists the image came from.
const SERVER_TYPE: &str = "notebooks.kubeflow.org/server-type";
/// Upstream's activity annotations. The web app shows `last-activity`. Upstream rewrote `last_activity_check_timestamp`
/// at every probe, and berth only removes it.
const ACTIVITY: [&str; 2] =
    ["notebooks.kubeflow.org/last-activity", "notebooks.kubeflow.org/last_activity_check_timestamp"];
const WORKING_DIR: &str = "/home/jovyan";
const WEBHOOK: Webhook = Webhook { name: "notebook.berth.dev", path: "/validate-kubeflow-org-v1-notebook" };

static INFO: KindInfo = KindInfo {
    crds: || {
        vec![crd::of::<api::Notebook>(INFO.versions, &[crd::READY, crd::REASON, crd::URL, crd::STOPS, crd::MESSAGE])]
    },
    codes: admit::ALL,
    validated_annotations: &[REWRITE, HEADERS],
    stop_switch: Some(StopSwitch::Annotation(STOPPED)),
    children: &[&STATEFUL_SET, &SERVICE, &VIRTUAL_SERVICE, &HTTP_ROUTE],
    deletes: &[&POD],
    settles_in_one_pass: true,
    workload_of: |labels| labels.get("statefulset").map(String::as_str),
    parent_of_orphan: |resource, orphan| {
        gated::parent_of(INFO.name, orphan).or_else(|| render::notebook_of(resource, orphan))
    },
    pod_selector: "statefulset",
    parent_name: |child| Some(child),
    tasks: || vec![Box::new(|host| events::run(host).boxed())],
    event_source: "notebook-controller",
    upstream_lease: Some("kubeflow-notebook-controller"),
    user_roles: Roles::All,
    ..KindInfo::new("notebook", &NOTEBOOK, &["v1", "v1beta1", "v1alpha1"], &SHAPE, WEBHOOK)
};

static SHAPE: LazyLock<Shape> =
    LazyLock::new(|| crd::shape(&(INFO.crds)()[0]).with(&["spec", "template", "spec"], Shape::pod_template(&["spec"])));

#[derive(Clone, Debug, clap::Args)]
#[group(id = "notebook")]
pub struct Settings {
    /// Give each Notebook a route
    #[arg(long, action = clap::ArgAction::Set, default_value = "true")]
    notebook_route: bool,
    /// The host of Notebook routes
    #[arg(long, default_value = "*", value_name = "HOST", value_parser = settings::host)]
    notebook_host: String,
    /// Give a pod with no securityContext the fsGroup 100
    #[arg(long, action = clap::ArgAction::Set, default_value = "true")]
    notebook_fs_group: bool,
    /// Set JUPYTER_ENABLE_LAB=TRUE in the server's container
    #[arg(long, action = clap::ArgAction::Set, default_value = "false")]
    notebook_enable_lab: bool,
    /// Replaces --idle-time for Notebooks [default: that of --idle-time]
    #[arg(long, value_name = "DURATION", value_parser = duration::setting)]
    notebook_idle_time: Option<Duration>,
}

impl Settings {
    fn policy(&self, shared: &Shared) -> Policy {
        let general = shared.policy(&INFO);
        Policy {
            idle_time: self.notebook_idle_time.unwrap_or(general.idle_time),
            activity_annotations: &ACTIVITY,
            ..general
        }
    }
}

/// The Notebook kind, with its settings.
pub struct Notebooks {
    settings: Settings,
    shared: Shared,
    exposure: Arc<Exposure>,
    config: Config,
}

impl Notebooks {
    pub fn new(settings: Settings, shared: &Shared) -> anyhow::Result<Self> {
        let host = settings.notebook_host.clone();
        let exposure = Arc::new(Exposure { host, ..shared.exposure(&INFO, settings.notebook_route) });
        let config = Config {
            policy: Some(settings.policy(shared)),
            metrics: Some(Box::new(metrics::Metrics::default())),
            ..shared.config(&INFO, &exposure)
        };
        Ok(Self { settings, shared: shared.clone(), exposure, config })
    }
}

impl Kind for Notebooks {
    type Spec = NotebookSpec;
    type Status = NotebookStatus;

    const INFO: &'static KindInfo = &INFO;

    fn config(&self) -> &Config {
        &self.config
    }

    fn validate(&self, notebook: &Notebook) -> Vec<Finding> {
        admit::validate(notebook, self.exposure.backend)
    }

    fn validate_change(&self, notebook: &Notebook, old: Option<&Notebook>, _: Context) -> Checks {
        Checks { denial_note: admit::claims_left_behind(notebook).filter(|_| old.is_none()), ..Checks::default() }
    }

    fn describe<'a>(&self, notebook: &'a Notebook) -> Description<'a> {
        Description {
            is_stopped: !notebook.run_state().is_running(),
            conditions: &notebook.status.conditions,
            observed_generation: notebook.status.observed_generation,
            pods: render::selector(notebook),
            url: Some(notebook.prefix()),
            endpoints: vec![render::endpoint(self, notebook)],
            own_host: None,
            route: Some(OwnRoute { name: render::route_name(notebook), ..OwnRoute::default() }),
            main_server: notebook.main_server(),
            presentation: Presentation {
                program: notebook.program(),
                owner: notebook.annotation(CREATOR).unwrap_or_default(),
                pod_spec: notebook.spec.template.spec.as_ref(),
                ..Presentation::default()
            },
        }
    }

    fn plan(&self, notebook: &Notebook, cx: Context) -> Result<Plan, Unknown> {
        let mut plan = render::plan(self, notebook, cx)?;
        if let Some(end) = status::end_of_grace(notebook, cx.now) {
            plan.revisit_at(end);
        }
        Ok(plan)
    }

    fn status(&self, notebook: &Notebook, outcome: &Outcome, cx: Context) -> Result<Report<NotebookStatus>, Unknown> {
        let mut report = status::report(notebook, outcome, cx)?;
        if self.exposure.backend.is_some() {
            let url = Url { host: Some(&self.exposure.host), is_https: false, path: &notebook.prefix() };
            report.status.url = url.to_string();
        }
        Ok(report)
    }

    fn usage(&self, notebook: &Notebook, cx: Context) -> Result<Usage<'static>, Unknown> {
        let server = lifecycle::server(&notebook.metadata, (notebook.name(), 80), notebook.main_server(), cx)?;
        Ok(Usage {
            running_pods: lifecycle::running_pods(notebook.pod(cx)?, &notebook.pod_spec(), server),
            ..Usage::default()
        })
    }
}

impl Notebook {
    /// Names the server's program, from the web app's annotation or else from the image's name.
    fn program(&self) -> &'static str {
        let pod_spec = self.pod_spec();
        let image = pod_spec.first_container().map_or("", |container| container.image());
        let is_named = |words: &[&str]| words.iter().any(|word| image.contains(word));
        match self.annotation(SERVER_TYPE) {
            Some("jupyter") => "JupyterLab",
            Some("group-one") => "VS Code",
            Some("group-two") => "RStudio",
            _ if is_named(&["code-server", "codeserver", "vscode"]) => "VS Code",
            _ if is_named(&["rstudio"]) => "RStudio",
            _ if is_named(&["jupyter", "notebook"]) => "JupyterLab",
            _ => "Notebook",
        }
    }
    fn main_server(&self) -> MainServer {
        let rewrite = self.annotation(REWRITE).filter(|path| path.starts_with('/'));
        MainServer::of_first(&self.pod_spec(), rewrite.map_or_else(|| self.prefix(), str::to_owned))
    }

    fn pod_spec(&self) -> PodSpec<'_> {
        PodSpec::of(&self.spec.template.spec)
    }

    fn run_state(&self) -> RunState<'_> {
        RunState::of(&INFO, &self.metadata)
    }

    /// Returns the path under which the server answers, with no slash at the end.
    fn base_path(&self) -> String {
        format!("/notebook/{}/{}", self.namespace(), self.name())
    }

    fn prefix(&self) -> String {
        format!("{}/", self.base_path())
    }

    /// Returns the StatefulSet that this Notebook controls.
    ///
    /// If the Notebook's name is too long for a StatefulSet, Open Data Hub's controller generates another name. berth
    /// then finds the StatefulSet by its owner reference, and prefers the oldest one with a generated name.
    fn stateful_set(&self, cx: Context) -> Result<Option<Workload>, Unknown> {
        if self.name().len() <= admit::MAX_NAME_BYTES {
            return cx.workload(WorkloadKind::StatefulSet, &self.metadata, self.name());
        }
        let sets = cx.children::<Workload>(&STATEFUL_SET, &self.metadata)?;
        Ok(sets.into_iter().min_by_key(|set| (set.metadata.name == self.name(), set.metadata.creation_order())))
    }

    /// Returns the name of the Notebook's StatefulSet. Returns `None` if the Notebook's name is too long for a
    /// StatefulSet and no StatefulSet exists under another name.
    fn stateful_set_name(&self, cx: Context) -> Result<Option<String>, Unknown> {
        if self.name().len() <= admit::MAX_NAME_BYTES {
            return Ok(Some(self.name().to_owned()));
        }
        Ok(self.stateful_set(cx)?.map(|set| set.metadata.name))
    }

    /// Returns the StatefulSet's one pod.
    fn pod(&self, cx: Context) -> Result<Option<Pod>, Unknown> {
        let Some(set) = self.stateful_set_name(cx)? else { return Ok(None) };
        let pod: Option<Pod> = cx.get(self.namespace(), &format!("{set}-0"))?;
        Ok(pod.filter(|pod| (INFO.workload_of)(&pod.metadata.labels) == Some(self.name())))
    }
}

#[cfg(test)]
mod tests;
