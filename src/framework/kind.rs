//! The trait that each kind implements. The webhook, the reconciler and the offline commands call the same methods, so
//! they cannot disagree.

use std::sync::Arc;

use prometheus_client::registry::Registry;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::dynamic::AnyKind;
use super::entrance::Entrance;
use super::finding::Finding;
use super::info::KindInfo;
use super::outcome::{Observation, Outcome, Report};
use super::plan::Plan;
use super::task::Task;
use super::usage::{Policy, Usage};
use super::view::{Context, Unknown};
use crate::k8s::condition::Condition;
use crate::k8s::meta::{Dropped, ObjectMeta};
use crate::k8s::object::Object;
use crate::k8s::orphan::Orphan;
use crate::k8s::rbac::PolicyRule;
use crate::k8s::read::read_types;
use crate::k8s::resource::Resource;

/// An object of one of berth's kinds, decoded.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, bound = "Spec: DeserializeOwned + Default, Status: DeserializeOwned + Default")]
pub struct Parent<Spec, Status> {
    pub metadata: ObjectMeta,
    pub spec: Spec,
    /// The status as it is stored.
    pub status: Status,
    /// Whether the user wrote no spec or an empty one. Only `parse` sets it.
    #[serde(skip)]
    pub lacks_spec: bool,
}

/// An object of any of berth's kinds, for a reader that needs only what they all have.
pub type Outline = Parent<Dropped, SharedStatus>;

read_types! {
    /// The part of a status that the engine writes for every kind.
    pub struct SharedStatus {
        pub conditions: Vec<Condition>,
        pub observed_generation: Option<i64>,
    }
}

/// The objects of the kind `K`.
pub type ParentOf<K> = Parent<<K as Kind>::Spec, <K as Kind>::Status>;

impl<Spec, Status> Parent<Spec, Status> {
    pub fn name(&self) -> &str {
        &self.metadata.name
    }

    pub fn namespace(&self) -> &str {
        &self.metadata.namespace
    }

    pub fn annotation(&self, key: &str) -> Option<&str> {
        self.metadata.annotation(key)
    }
}

/// The rules, children and status of one custom resource. All but its tasks is pure: the time and the cluster come in
/// as a [`Context`].
pub trait Kind: Send + Sync + 'static {
    type Spec: Clone + Default + DeserializeOwned + Send + Sync;
    type Status: Clone + Default + DeserializeOwned + Serialize + Send + Sync;

    const INFO: &'static KindInfo;

    /// Whether berth acts on the objects of this namespace at all.
    fn serves(&self, _namespace: &str, _cx: Context) -> Result<bool, Unknown> {
        Ok(true)
    }

    /// Fills in defaults on the object as the user sent it, whose values may have any type. Returns warnings.
    fn mutate(&self, _object: &mut Object, _old: Option<&Object>, _cx: Context) -> Vec<Finding> {
        Vec::new()
    }

    /// Returns what is wrong with the object by itself. It runs at admission, and again on every pass.
    fn validate(&self, parent: &ParentOf<Self>) -> Vec<Finding>;

    /// Returns what is wrong with this creation or change, given the rest of the cluster. It runs at admission only.
    fn validate_change(&self, _parent: &ParentOf<Self>, _old: Option<&ParentOf<Self>>, _cx: Context) -> Checks {
        Checks::default()
    }

    /// Returns what its author must know, beside the errors, when the creation of this object is refused.
    fn after_refusal(&self, _parent: &ParentOf<Self>) -> Option<&'static str> {
        None
    }

    /// Returns what should exist. It is also called for an invalid object, of whose plan only [`Plan::frozen`] is used.
    /// A read that a stop does not need belongs in [`Plan::attempt`].
    fn plan(&self, parent: &ParentOf<Self>, cx: Context) -> Result<Plan, Unknown>;

    /// Whether an object without an owner was made for this parent, which then takes it back.
    fn recognises(
        &self,
        parent: &ParentOf<Self>,
        resource: &Resource,
        orphan: &Orphan,
        _cx: Context,
    ) -> Result<bool, Unknown> {
        Ok((Self::INFO.parent_of_orphan)(resource, orphan) == Some(parent.name()))
    }

    /// Derives the status from a view that already shows the pass's own writes.
    fn status(&self, parent: &ParentOf<Self>, outcome: &Outcome, cx: Context) -> Result<Report<Self::Status>, Unknown>;

    /// Returns its lifecycle settings, if it is a workspace.
    fn policy(&self) -> Option<&Policy> {
        None
    }

    /// Returns as much of a workspace's usage as the object itself tells.
    fn standing<'a>(&self, _parent: &'a ParentOf<Self>) -> Usage<'a> {
        Usage::default()
    }

    /// Returns its standing, with the pods that it runs. It is called only for a workspace that is under some limit.
    fn usage<'a>(&self, parent: &'a ParentOf<Self>, _cx: Context) -> Result<Usage<'a>, Unknown> {
        Ok(self.standing(parent))
    }

    /// Returns the path or address at which its user finds it.
    fn url(&self, parent: &ParentOf<Self>) -> Option<String>;

    /// Returns the path under which all its routes lie, with a slash at the end. The gate authorises by it.
    fn root(&self, parent: &ParentOf<Self>) -> Option<String> {
        self.url(parent)
    }

    /// Returns the server whose log its user reads, and to which a port is forwarded.
    fn entrance(&self, _parent: &ParentOf<Self>) -> Entrance {
        Entrance::default()
    }

    /// Returns the name of the object of this kind that would have a child of this name.
    fn parent_name<'a>(&self, _child: &'a str) -> Option<&'a str> {
        None
    }

    /// Returns the kinds that this one refers to and nobody else validates. They are admitted and not reconciled.
    fn referenced_kinds(&self) -> Vec<Arc<dyn AnyKind>> {
        Vec::new()
    }

    /// Returns the resources of the children that it has only under its present settings.
    fn extra_children(&self) -> Vec<&'static Resource> {
        Vec::new()
    }

    /// Returns the permissions that it needs beyond those that follow from its [`KindInfo`].
    fn extra_permissions(&self) -> Vec<PolicyRule> {
        Vec::new()
    }

    /// Whether its settings would publish its objects with no login. `berth run` then refuses to start.
    fn has_open_routes(&self) -> bool {
        false
    }

    fn tasks(&self) -> Vec<Task> {
        Vec::new()
    }

    fn register_metrics(&self, _registry: &mut Registry) {}

    fn observe(&self, _parent: &ObjectMeta, _observation: Observation) {}

    /// Sets the gauges that are computed at scrape time.
    fn measure(&self, _cx: Context) -> Result<(), Unknown> {
        Ok(())
    }
}

/// The findings of rules that read the cluster. A rule that cannot read hides no other's finding, and has the object
/// admitted with a warning that says so.
#[derive(Default)]
pub struct Checks {
    pub findings: Vec<Finding>,
    pub unknown: Option<Unknown>,
}

impl Checks {
    pub fn add(&mut self, findings: impl IntoIterator<Item = Finding>) {
        self.findings.extend(findings);
    }

    /// Returns what was read, or else notes that it could not be.
    pub fn known<T>(&mut self, read: Result<T, Unknown>) -> Option<T> {
        read.inspect_err(|unknown| self.unknown = self.unknown.or(Some(*unknown))).ok()
    }

    pub fn attempt(&mut self, findings: Result<impl IntoIterator<Item = Finding>, Unknown>) {
        let findings = self.known(findings);
        self.add(findings.into_iter().flatten());
    }
}
