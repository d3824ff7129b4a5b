//! The kinds that berth serves. Each is pure, and the webhook, the reconciler and the offline commands call the same
//! functions, so they cannot disagree.

pub mod definition;
pub mod instance;
pub mod notebook;
pub mod pvcviewer;
#[cfg(test)]
pub mod scene;
pub mod submarine;
pub mod viewer;

use std::sync::Arc;

use clap::{ArgMatches, Args, Command, FromArgMatches};
use prometheus_client::registry::Registry;
use serde_json::Value;

use crate::model::child::Plan;
use crate::model::codes::TOO_COMPLEX;
use crate::model::finding::{Code, Finding};
use crate::model::json::{Json, depth, size};
use crate::model::mask::UNDECODABLE;
use crate::model::names::namespace_setting;
use crate::model::object::Object;
use crate::model::outcome::{Happening, Outcome, Report};
use crate::model::resource::Resource;
use crate::model::route::Routing;
use crate::model::shape::{Misfits, Shape};
use crate::model::view::{Context, View};

pub static ALL: &[Registration] = &[
    Registration::of::<pvcviewer::Controller>(),
    Registration::of::<notebook::Controller>(),
    Registration::of::<viewer::Controller>(),
    Registration::of::<submarine::Controller>(),
    Registration::of::<instance::Controller>(),
];

/// What the engine and the generators need to know of a kind.
pub struct About {
    /// As in `--controllers`.
    pub name: &'static str,
    pub resource: &'static Resource,
    pub children: &'static [&'static Resource],
    /// What it may delete.
    pub prunes: &'static [&'static Resource],
    /// Whatever else it reads through the view, beyond what every kind does.
    pub reads: &'static [&'static Resource],
    /// The workload that a pod with these labels belongs to. Other pods are not cached in full.
    pub workload_of: fn(&Value) -> Option<&str>,
    /// The source of its events, as upstream's clients know it.
    pub event_source: &'static str,
    /// The Lease of the controller that it replaces, if that has one.
    pub upstream_lease: Option<&'static str>,
    /// Whether Kubeflow's user roles get access to it.
    pub is_for_kubeflow_users: bool,
    /// Whether a child's name that is taken denies the object, or only warns.
    pub denies_taken_names: bool,
    pub codes: &'static [&'static Code],
    pub crds: fn() -> Vec<Value>,
}

/// How the API server reaches one resource's rules.
pub struct Hooks {
    pub resource: &'static Resource,
    pub versions: &'static [&'static str],
    /// The webhook's name and path.
    pub mutate: Option<(&'static str, &'static str)>,
    pub validate: (&'static str, &'static str),
    /// The annotations that the rules read. An update that changes neither these nor the spec skips the webhooks.
    pub annotations: &'static [&'static str],
    /// The spec field that stops the object when it turns false. Such an update skips the webhooks too.
    pub switch: Option<&'static str>,
    /// Whether the CRD keeps unknown spec fields, so that only the webhook can point them out.
    pub keeps_unknown_fields: bool,
    /// Fields whose values must not be shown.
    pub secret_fields: &'static [&'static str],
}

impl Hooks {
    pub const fn validating(
        resource: &'static Resource,
        versions: &'static [&'static str],
        validate: (&'static str, &'static str),
    ) -> Self {
        Self {
            resource,
            versions,
            mutate: None,
            validate,
            annotations: &[],
            switch: None,
            keeps_unknown_fields: false,
            secret_fields: &[],
        }
    }
}

/// Admission for one resource. Except in `mutate`, objects have been through `examine` and hold no wrong types.
pub trait Rules: Send + Sync {
    fn hooks(&self) -> &'static Hooks;

    fn shape(&self) -> &'static Shape;

    /// Whether berth acts on this object at all. `None` for unknown.
    fn serves(&self, _object: &Object, _cx: Context) -> Option<bool> {
        Some(true)
    }

    /// Fills in defaults on the object as the user sent it. Returns warnings.
    fn mutate(&self, _object: &mut Object, _old: Option<&Object>, _cx: Context) -> Vec<Finding> {
        Vec::new()
    }

    /// What is wrong with the object by itself. Runs at admission and again on every pass.
    fn validate(&self, object: &Object) -> Vec<Finding>;

    /// What is wrong with this creation or change, given the rest of the cluster. Runs at admission only.
    fn admit(&self, _object: &Object, _old: Option<&Object>, _cx: Context) -> Vec<Finding> {
        Vec::new()
    }
}

pub trait Kind: Rules {
    fn about(&self) -> &'static About;

    /// Also called for an invalid object, whose plan is used only to stop it.
    fn plan(&self, object: &Object, cx: Context) -> Plan;

    /// The view already shows the pass's own writes.
    fn report(&self, object: &Object, outcome: &Outcome, cx: Context) -> Report;

    /// The path or address at which its user finds it.
    fn url(&self, object: &Object) -> Option<String>;

    /// The name of the object of this kind that would have a child of this name.
    fn parent_name<'a>(&self, _child: &'a str) -> Option<&'a str> {
        None
    }

    /// Rules for resources that the kind reads and nobody else checks.
    fn auxiliary_rules(&self) -> Option<&dyn Rules> {
        None
    }

    /// RBAC rules beyond those that follow from `About`.
    fn extra_permissions(&self) -> Vec<Value> {
        Vec::new()
    }

    fn companions(&self) -> Vec<Companion> {
        Vec::new()
    }

    fn register_metrics(&self, _registry: &mut Registry) {}

    fn observe(&self, _object: &Object, _happening: Happening) {}

    /// Sets the gauges that are computed at scrape time.
    fn measure(&self, _view: &dyn View) {}
}

/// Work beside the reconciler that needs the network, and so cannot live in a pure kind.
pub enum Companion {
    EventRepeater,
    ActivityProber(notebook::culling::Probing),
}

/// The settings that more than one kind reads.
#[derive(Clone, Debug, Args)]
pub struct Site {
    /// Where the Lease and the CA Secret live [default: the pod's namespace; outside a pod, default]
    #[arg(long, value_name = "NAMESPACE", value_parser = namespace_setting)]
    pub system_namespace: Option<String>,
    #[command(flatten)]
    pub routing: Routing,
}

impl Site {
    pub fn namespace(&self) -> &str {
        self.system_namespace.as_deref().unwrap_or("default")
    }
}

/// Builds a kind from its command-line settings.
pub trait Configure: Kind + Sized + 'static {
    type Settings: Args;
    const ABOUT: &'static About;

    fn new(settings: Self::Settings, site: &Site) -> anyhow::Result<Self>;
}

pub struct Registration {
    pub about: &'static About,
    pub add_settings: fn(Command) -> Command,
    pub build: fn(&ArgMatches, &Site) -> anyhow::Result<Arc<dyn Kind>>,
}

impl Registration {
    const fn of<K: Configure>() -> Self {
        Self {
            about: K::ABOUT,
            add_settings: K::Settings::augment_args,
            build: |matches, site| Ok(Arc::new(K::new(K::Settings::from_arg_matches(matches)?, site)?)),
        }
    }
}

/// The kinds that are switched on.
#[derive(Clone)]
pub struct Kinds(pub Arc<[Arc<dyn Kind>]>);

/// One resource's rules, with its kind if berth also reconciles it.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub rules: &'a dyn Rules,
    pub kind: Option<&'a dyn Kind>,
}

impl Kinds {
    pub fn iter(&self) -> impl Iterator<Item = &dyn Kind> {
        self.0.iter().map(|kind| &**kind)
    }

    pub fn subjects(&self) -> impl Iterator<Item = Subject<'_>> {
        self.iter().flat_map(|kind| {
            let auxiliary = kind.auxiliary_rules().map(|rules| Subject { rules, kind: None });
            std::iter::once(Subject { rules: kind, kind: Some(kind) }).chain(auxiliary)
        })
    }
}

impl About {
    /// Every resource that a pass or an admission of this kind may read.
    pub fn resources(&self) -> impl Iterator<Item = &'static Resource> {
        use crate::model::resource::{CLAIM, CONFIG_MAP_NAME, DEFINITION, POD, SECRET_NAME, SERVICE_ACCOUNT, WARNING};
        let shared = [&DEFINITION, &POD, &CLAIM, &SERVICE_ACCOUNT, &WARNING, &SECRET_NAME, &CONFIG_MAP_NAME];
        std::iter::once(self.resource)
            .chain(self.children.iter().copied())
            .chain(self.reads.iter().copied())
            .chain(shared)
    }
}

/// An object that is safe to render, with what is wrong with it.
pub struct Examined {
    pub object: Object,
    pub findings: Vec<Finding>,
    /// Fields that do not exist as far as berth knows. In a cluster the API server is the judge of those.
    pub unknown: Vec<Finding>,
}

/// Holds the object to its shape, then to its rules.
pub fn examine(rules: &dyn Rules, mut object: Object) -> Examined {
    const DEEPEST: usize = 64;
    /// Bounds the time and memory that the rules can take, some of which compare each item with every other.
    const MOST_VALUES: usize = 10_000;
    if object.get(UNDECODABLE).is_some() || depth(&object["spec"]) > DEEPEST || size(&object["spec"]) > MOST_VALUES {
        object.unset(&["spec"]);
        let finding = TOO_COMPLEX
            .at(
                "spec",
                format!("the spec nests more than {DEEPEST} levels deep or holds more than {MOST_VALUES} values"),
            )
            .fix("Remove the excess");
        return Examined { object, findings: vec![finding], unknown: Vec::new() };
    }
    let Misfits { mut findings, mut unknown, unfamiliar } = rules.shape().conform(&mut object);
    if rules.hooks().keeps_unknown_fields {
        findings.append(&mut unknown);
    }
    unknown.extend(unfamiliar);
    add_findings(&mut findings, rules.validate(&object));
    Examined { object, findings, unknown }
}

/// Adds those of `more` that are about a field with no error yet, since one slip often trips several checks.
pub fn add_findings(findings: &mut Vec<Finding>, more: Vec<Finding>) {
    /// Far more than anyone reads, and a bound on the work that a huge object can cause.
    const MOST: usize = 200;
    let known = findings.len().min(MOST);
    for finding in more {
        let explains = |earlier: &Finding| earlier.is_error() && finding.is_within(&earlier.field);
        if findings.len() >= MOST && (!finding.is_error() || findings.len() >= 2 * MOST) {
            continue;
        }
        if !findings[..known].iter().any(explains) && !findings.contains(&finding) {
            findings.push(finding);
        }
    }
}
