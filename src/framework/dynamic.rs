//! Kinds and their objects without their types, so that one engine and one webhook serve them all.

use std::any::Any;
use std::sync::Arc;

use prometheus_client::registry::Registry;
use serde_json::Value;

use super::entrance::Entrance;
use super::finding::Finding;
use super::info::{KindInfo, Scope};
use super::kind::{Checks, Kind, ParentOf};
use super::outcome::{Observation, Outcome, Report};
use super::parse::{Parsed, parse};
use super::plan::Plan;
use super::task::Task;
use super::usage::{Policy, Usage};
use super::view::{Context, Unknown};
use crate::k8s::meta::ObjectMeta;
use crate::k8s::object::Object;
use crate::k8s::orphan::Orphan;
use crate::k8s::rbac::PolicyRule;
use crate::k8s::readable;
use crate::k8s::resource::Resource;
use crate::k8s::stored::Stored;

/// Any [`Kind`]. The methods are that trait's, and those that take a parent are on [`AnyParent`].
pub trait AnyKind: Send + Sync {
    fn info(&self) -> &'static KindInfo;
    fn parse(&self, object: Object) -> AnyParsed<'_>;
    /// Decodes a stored object for a reader that renders nothing from it, and so needs no findings.
    fn decode(&self, stored: &Stored) -> Box<dyn AnyParent + '_>;
    fn serves(&self, namespace: &str, cx: Context) -> Result<bool, Unknown>;
    fn policy(&self) -> Option<&Policy>;
    fn mutate(&self, object: &mut Object, old: Option<&Object>, cx: Context) -> Vec<Finding>;
    fn parent_name<'a>(&self, child: &'a str) -> Option<&'a str>;
    fn referenced_kinds(&self) -> Vec<Arc<dyn AnyKind>>;
    /// Returns the resources of all its children, under its present settings.
    fn children(&self) -> Vec<&'static Resource>;
    /// Returns every resource that a pass or an admission may read.
    fn resources(&self) -> Vec<&'static Resource>;
    fn extra_permissions(&self) -> Vec<PolicyRule>;
    fn has_open_routes(&self) -> bool;
    fn tasks(&self) -> Vec<Task>;
    fn register_metrics(&self, registry: &mut Registry);
    fn observe(&self, parent: &ObjectMeta, observation: Observation);
    fn measure(&self, cx: Context) -> Result<(), Unknown>;
}

/// A decoded object of any kind, together with that kind.
pub trait AnyParent: Send + Sync {
    fn kind(&self) -> &dyn AnyKind;
    fn metadata(&self) -> &ObjectMeta;
    /// Returns a copy under another name.
    fn renamed(&self, name: &str) -> Box<dyn AnyParent + '_>;
    fn as_any(&self) -> &dyn Any;
    fn validate_change(&self, old: Option<&dyn AnyParent>, cx: Context) -> Checks;
    fn after_refusal(&self) -> Option<&'static str>;
    fn plan(&self, cx: Context) -> Result<Plan, Unknown>;
    fn recognises(&self, resource: &Resource, orphan: &Orphan, cx: Context) -> Result<bool, Unknown>;
    fn status(&self, outcome: &Outcome, cx: Context) -> Result<Report<Value>, Unknown>;
    fn standing(&self) -> Usage<'_>;
    fn usage(&self, cx: Context) -> Result<Usage<'_>, Unknown>;
    fn url(&self) -> Option<String>;
    fn root(&self) -> Option<String>;
    fn entrance(&self) -> Entrance;
}

pub type AnyParsed<'a> = Parsed<Box<dyn AnyParent + 'a>>;

impl<K: Kind> AnyKind for K {
    fn info(&self) -> &'static KindInfo {
        K::INFO
    }

    fn parse(&self, object: Object) -> AnyParsed<'_> {
        let Parsed { parent, findings, unknown_fields } = parse(self, object);
        Parsed { parent: Box::new(Bound { kind: self, parent }), findings, unknown_fields }
    }

    fn decode(&self, stored: &Stored) -> Box<dyn AnyParent + '_> {
        Box::new(Bound { kind: self, parent: stored.read() })
    }

    fn policy(&self) -> Option<&Policy> {
        Kind::policy(self)
    }

    fn serves(&self, namespace: &str, cx: Context) -> Result<bool, Unknown> {
        Kind::serves(self, namespace, cx)
    }

    fn mutate(&self, object: &mut Object, old: Option<&Object>, cx: Context) -> Vec<Finding> {
        Kind::mutate(self, object, old, cx)
    }

    fn parent_name<'a>(&self, child: &'a str) -> Option<&'a str> {
        Kind::parent_name(self, child)
    }

    fn referenced_kinds(&self) -> Vec<Arc<dyn AnyKind>> {
        Kind::referenced_kinds(self)
    }

    fn children(&self) -> Vec<&'static Resource> {
        [K::INFO.children, &self.extra_children()].concat()
    }

    fn resources(&self) -> Vec<&'static Resource> {
        K::INFO.resources().chain(self.extra_children()).collect()
    }

    fn extra_permissions(&self) -> Vec<PolicyRule> {
        Kind::extra_permissions(self)
    }

    fn has_open_routes(&self) -> bool {
        Kind::has_open_routes(self)
    }

    fn tasks(&self) -> Vec<Task> {
        Kind::tasks(self)
    }

    fn register_metrics(&self, registry: &mut Registry) {
        Kind::register_metrics(self, registry);
    }

    fn observe(&self, parent: &ObjectMeta, observation: Observation) {
        Kind::observe(self, parent, observation);
    }

    fn measure(&self, cx: Context) -> Result<(), Unknown> {
        Kind::measure(self, cx)
    }
}

struct Bound<'a, K: Kind> {
    kind: &'a K,
    parent: ParentOf<K>,
}

impl<K: Kind> AnyParent for Bound<'_, K> {
    fn kind(&self) -> &dyn AnyKind {
        self.kind
    }

    fn metadata(&self) -> &ObjectMeta {
        &self.parent.metadata
    }

    fn renamed(&self, name: &str) -> Box<dyn AnyParent + '_> {
        let mut parent = self.parent.clone();
        name.clone_into(&mut parent.metadata.name);
        Box::new(Bound { kind: self.kind, parent })
    }

    fn as_any(&self) -> &dyn Any {
        &self.parent
    }

    fn validate_change(&self, old: Option<&dyn AnyParent>, cx: Context) -> Checks {
        self.kind.validate_change(&self.parent, old.and_then(|old| old.as_any().downcast_ref()), cx)
    }

    fn after_refusal(&self) -> Option<&'static str> {
        self.kind.after_refusal(&self.parent)
    }

    fn plan(&self, cx: Context) -> Result<Plan, Unknown> {
        self.kind.plan(&self.parent, cx)
    }

    fn recognises(&self, resource: &Resource, orphan: &Orphan, cx: Context) -> Result<bool, Unknown> {
        self.kind.recognises(&self.parent, resource, orphan, cx)
    }

    fn status(&self, outcome: &Outcome, cx: Context) -> Result<Report<Value>, Unknown> {
        let Report { status, mut conditions, events, milestones, revisit } =
            self.kind.status(&self.parent, outcome, cx)?;
        // Some are copies of a pod's or a workload's, in Kubernetes' words.
        for condition in &mut conditions {
            condition.message = condition.message.take().map(readable::sizes);
        }
        Ok(Report { status: serde_json::json!(status), conditions, events, milestones, revisit })
    }

    fn standing(&self) -> Usage<'_> {
        self.kind.standing(&self.parent)
    }

    fn usage(&self, cx: Context) -> Result<Usage<'_>, Unknown> {
        self.kind.usage(&self.parent, cx)
    }

    fn url(&self) -> Option<String> {
        self.kind.url(&self.parent)
    }

    fn root(&self) -> Option<String> {
        self.kind.root(&self.parent)
    }

    fn entrance(&self) -> Entrance {
        self.kind.entrance(&self.parent)
    }
}

/// The kinds that are switched on.
#[derive(Clone)]
pub struct Kinds {
    reconciled: Arc<[Arc<dyn AnyKind>]>,
    admitted: Arc<[Arc<dyn AnyKind>]>,
}

impl Kinds {
    pub fn new(reconciled: Vec<Arc<dyn AnyKind>>) -> Self {
        let with_referenced = |kind: &Arc<dyn AnyKind>| [vec![kind.clone()], kind.referenced_kinds()].concat();
        Self { admitted: reconciled.iter().flat_map(with_referenced).collect(), reconciled: reconciled.into() }
    }

    pub fn reconciled(&self) -> &[Arc<dyn AnyKind>] {
        &self.reconciled
    }

    /// Returns those that are reconciled, each followed by those that it refers to.
    pub fn admitted(&self) -> &[Arc<dyn AnyKind>] {
        &self.admitted
    }

    pub fn scope(&self) -> Scope {
        let mut scope = Scope::default();
        self.reconciled.iter().for_each(|kind| scope.add(kind.info(), kind.children()));
        scope
    }
}
