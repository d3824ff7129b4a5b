//! The kinds that berth serves. Each is pure, and the webhook, the reconciler and the offline commands call the same
//! functions, so they cannot disagree.

mod about;
pub mod definition;
mod examine;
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

pub use self::about::{About, Hooks};
pub use self::examine::{Examined, add_findings, examine};
use crate::model::child::Plan;
use crate::model::finding::Finding;
use crate::model::names::namespace_setting;
use crate::model::object::Object;
use crate::model::outcome::{Happening, Outcome, Report};
use crate::model::route::Routing;
use crate::model::view::{Context, View};

pub static ALL: &[Registration] = &[
    Registration::of::<pvcviewer::Controller>(),
    Registration::of::<notebook::Controller>(),
    Registration::of::<viewer::Controller>(),
    Registration::of::<submarine::Controller>(),
    Registration::of::<instance::Controller>(),
];

/// Admission for one resource. Except in `mutate`, objects have been through `examine` and hold no wrong types.
pub trait Rules: HasHooks + Send + Sync {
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

pub trait Kind: Rules + HasAbout {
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
    ActivityProber(notebook::activity::Probing),
}

/// The settings that more than one kind reads.
#[derive(Clone, Debug, Args)]
pub struct Site {
    /// Where the Lease and the CA Secret live [default: the pod's namespace; outside a pod, default, but berth-system in `manifests`]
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
pub trait Configure: Sized + 'static {
    type Settings: Args;
    const ABOUT: &'static About;

    fn new(settings: Self::Settings, site: &Site) -> anyhow::Result<Self>;
}

pub trait HasAbout {
    fn about(&self) -> &'static About;
}

pub trait HasHooks {
    fn hooks(&self) -> &'static Hooks;
}

impl<K: Configure> HasAbout for K {
    fn about(&self) -> &'static About {
        K::ABOUT
    }
}

impl<K: Configure> HasHooks for K {
    fn hooks(&self) -> &'static Hooks {
        K::ABOUT.hooks
    }
}

pub struct Registration {
    pub about: &'static About,
    pub add_settings: fn(Command) -> Command,
    pub build: fn(&ArgMatches, &Site) -> anyhow::Result<Arc<dyn Kind>>,
}

impl Registration {
    const fn of<K: Configure + Kind>() -> Self {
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
