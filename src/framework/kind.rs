//! The trait that each kind implements. The webhook, the reconciler and the offline commands all call the same methods,
//! so they cannot disagree about an object.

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

/// A decoded object of one of berth's kinds, such as a Notebook. It is called a parent because it owns the children
/// that berth creates for it.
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

/// A [`Parent`] with the spec and status types of the kind `K`.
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

/// The validation rules, children and status of one custom resource. Every method is pure: the time and the cluster
/// come in as a [`Context`].
///
/// Admission calls `mutate`, `validate`, `validate_change` and `plan`. A pass calls `validate` and `plan`, makes the
/// planned writes, and then calls `status`.
pub trait Kind: Send + Sync + 'static {
    type Spec: Clone + Default + DeserializeOwned + Send + Sync;
    type Status: Clone + Default + DeserializeOwned + Serialize + Send + Sync;

    const INFO: &'static KindInfo;

    fn config(&self) -> &Config;

    /// Whether berth acts on the objects of this namespace at all.
    fn serves(&self, _namespace: &str, _cx: Context) -> Result<bool, Unknown> {
        Ok(true)
    }

    /// Fills in defaults for the mutating webhook, and returns warnings. The object is as the user sent it, so its
    /// values may have any type.
    fn mutate(&self, _object: &mut Object, _old: Option<&Object>, _cx: Context) -> Vec<Finding> {
        Vec::new()
    }

    /// Returns what is wrong with the object, without reading the cluster. This method runs at admission and again on
    /// every pass, since a stored object may predate the webhook.
    fn validate(&self, parent: &ParentOf<Self>) -> Vec<Finding>;

    /// Returns what is wrong with a create or an update, given the old object and the rest of the cluster. This method
    /// runs only at admission.
    fn validate_change(&self, _parent: &ParentOf<Self>, _old: Option<&ParentOf<Self>>, _cx: Context) -> Checks {
        Checks::default()
    }

    /// Returns the object's URL, its endpoints, the labels of its pods and whether it is stopped.
    fn describe<'a>(&self, parent: &'a ParentOf<Self>) -> Description<'a>;

    /// Returns the children that should exist, and any other writes that the pass should make.
    ///
    /// This method is also called for an invalid object, but then only the part that [`Plan::frozen`] keeps is carried
    /// out. Put any read that is not needed to stop the workspace in [`Plan::attempt`], so that a failed read cannot
    /// delay a stop.
    fn plan(&self, parent: &ParentOf<Self>, cx: Context) -> Result<Plan, Unknown>;

    /// Whether an orphan (an object without an owner) was made for this parent. If so, the parent adopts it.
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

    /// Returns the pods that a workspace runs, for the lifecycle policy. This method is called only if idle stops are
    /// on or a maximum run time applies.
    fn usage(&self, _parent: &ParentOf<Self>, _cx: Context) -> Result<Usage<'static>, Unknown> {
        Ok(Usage::default())
    }
}

/// Collects the findings of admission rules that read the cluster. If a rule cannot read what it needs, the other rules
/// still report their findings. The failed read does not deny the object, and only adds a warning.
#[derive(Default)]
pub struct Checks {
    pub findings: Vec<Finding>,
    /// The first read that failed.
    pub unknown: Option<Unknown>,
    /// A note for the object's author, which is shown with the errors if the object is denied.
    pub denial_note: Option<&'static str>,
}

impl Checks {
    pub fn add(&mut self, findings: impl IntoIterator<Item = Finding>) {
        self.findings.extend(findings);
    }

    /// Returns the value of a successful read. For a failed read, records the failure and returns `None`.
    pub fn known<T>(&mut self, read: Result<T, Unknown>) -> Option<T> {
        read.inspect_err(|unknown| self.unknown = self.unknown.or(Some(*unknown))).ok()
    }

    /// Adds the findings of a rule, or records that the rule could not read the cluster.
    pub fn attempt(&mut self, findings: Result<impl IntoIterator<Item = Finding>, Unknown>) {
        let findings = self.known(findings);
        self.add(findings.into_iter().flatten());
    }
}
