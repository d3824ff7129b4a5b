//! The trait that each kind implements. The webhook, the reconciler and the offline commands call the same methods, so
//! they cannot disagree.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::config::Config;
use super::description::Description;
use super::finding::Finding;
use super::info::KindInfo;
use super::outcome::{Outcome, Report};
use super::plan::Plan;
use super::usage::Usage;
use super::view::{Context, Unknown};
use crate::k8s::meta::ObjectMeta;
use crate::k8s::object::Object;
use crate::k8s::orphan::Orphan;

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

/// The rules, children and status of one custom resource. Every method is pure: the time and the cluster come in
/// as a [`Context`].
pub trait Kind: Send + Sync + 'static {
    type Spec: Clone + Default + DeserializeOwned + Send + Sync;
    type Status: Clone + Default + DeserializeOwned + Serialize + Send + Sync;

    const INFO: &'static KindInfo;

    fn config(&self) -> &Config;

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

    /// Says where the object is, whether it should run and which pods are its own.
    fn describe<'a>(&self, parent: &'a ParentOf<Self>) -> Description<'a>;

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

    /// Returns the pods that a workspace runs. It is called only for one that is under some limit.
    fn usage(&self, _parent: &ParentOf<Self>, _cx: Context) -> Result<Usage<'static>, Unknown> {
        Ok(Usage::default())
    }
}

/// The findings of rules that read the cluster. A rule that cannot read hides no other's finding, and has the object
/// admitted with a warning that says so.
#[derive(Default)]
pub struct Checks {
    pub findings: Vec<Finding>,
    pub unknown: Option<Unknown>,
    /// What the object's author must know, beside the errors, if it is refused.
    pub after_refusal: Option<&'static str>,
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
