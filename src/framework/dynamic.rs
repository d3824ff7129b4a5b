//! Type-erased kinds and parents, so that one engine and one webhook can serve every kind.

use std::any::Any;
use std::sync::Arc;

use serde_json::Value;

use super::config::Config;
use super::description::Description;
use super::finding::Finding;
use super::info::{KindInfo, Scope};
use super::kind::{Checks, Kind, ParentOf};
use super::outcome::{Outcome, Report};
use super::parse::{Parsed, parse};
use super::plan::Plan;
use super::usage::Usage;
use super::view::{Context, Unknown};
use crate::k8s::json::Json;
use crate::k8s::meta::{ObjectMeta, stamp};
use crate::k8s::object::Object;
use crate::k8s::orphan::Orphan;
use crate::k8s::readable;
use crate::k8s::resource::Resource;
use crate::k8s::stored::Stored;

/// A [`Kind`] as a trait object. The methods of `Kind` that take a parent are on [`AnyParent`] instead.
pub trait AnyKind: Send + Sync {
    fn info(&self) -> &'static KindInfo;
    fn parse(&self, object: Object) -> AnyParsed<'_>;
    /// Decodes a stored object without validating it. Use this method only if no children are rendered from the result.
    fn decode(&self, stored: &Stored) -> Box<dyn AnyParent + '_>;
    fn serves(&self, namespace: &str, cx: Context) -> Result<bool, Unknown>;
    fn config(&self) -> &Config;
    fn mutate(&self, object: &mut Object, old: Option<&Object>, cx: Context) -> Vec<Finding>;

    /// Returns the resources of all the kind's children, under the current settings.
    fn children(&self) -> Vec<&'static Resource>;
    /// Returns every resource that a pass or an admission may read.
    fn resources(&self) -> Vec<&'static Resource>;
}

/// A decoded object of any kind, together with that kind.
pub trait AnyParent: Send + Sync {
    fn kind(&self) -> &dyn AnyKind;
    fn metadata(&self) -> &ObjectMeta;
    /// Returns a copy under another name.
    fn renamed(&self, name: &str) -> Box<dyn AnyParent + '_>;
    fn as_any(&self) -> &dyn Any;
    fn validate_change(&self, old: Option<&dyn AnyParent>, cx: Context) -> Checks;
    fn describe(&self) -> Description<'_>;

    /// Returns the kind's own plan, plus the route or NetworkPolicy that follows from its description.
    fn plan(&self, cx: Context) -> Result<Plan, Unknown>;
    fn recognises(&self, resource: &Resource, orphan: &Orphan, cx: Context) -> Result<bool, Unknown>;
    fn status(&self, outcome: &Outcome, cx: Context) -> Result<Report<Value>, Unknown>;
    fn usage(&self, cx: Context) -> Result<Usage<'static>, Unknown>;
}

pub type AnyParsed<'a> = Parsed<Box<dyn AnyParent + 'a>>;

impl<K: Kind> AnyKind for K {
    fn info(&self) -> &'static KindInfo {
        K::INFO
    }

    fn parse(&self, object: Object) -> AnyParsed<'_> {
        let Parsed { parent, findings, unknown_fields } = parse(self, object);
        Parsed { parent: Box::new(ParentWithKind { kind: self, parent }), findings, unknown_fields }
    }

    fn decode(&self, stored: &Stored) -> Box<dyn AnyParent + '_> {
        Box::new(ParentWithKind { kind: self, parent: stored.read() })
    }

    fn config(&self) -> &Config {
        Kind::config(self)
    }

    fn serves(&self, namespace: &str, cx: Context) -> Result<bool, Unknown> {
        Kind::serves(self, namespace, cx)
    }

    fn mutate(&self, object: &mut Object, old: Option<&Object>, cx: Context) -> Vec<Finding> {
        Kind::mutate(self, object, old, cx)
    }

    fn children(&self) -> Vec<&'static Resource> {
        [K::INFO.children, &Kind::config(self).extra_children].concat()
    }

    fn resources(&self) -> Vec<&'static Resource> {
        K::INFO.resources().chain(Kind::config(self).extra_children.iter().copied()).collect()
    }
}

struct ParentWithKind<'a, K: Kind> {
    kind: &'a K,
    parent: ParentOf<K>,
}

impl<K: Kind> AnyParent for ParentWithKind<'_, K> {
    fn kind(&self) -> &dyn AnyKind {
        self.kind
    }

    fn metadata(&self) -> &ObjectMeta {
        &self.parent.metadata
    }

    fn renamed(&self, name: &str) -> Box<dyn AnyParent + '_> {
        let mut parent = self.parent.clone();
        name.clone_into(&mut parent.metadata.name);
        Box::new(ParentWithKind { kind: self.kind, parent })
    }

    fn as_any(&self) -> &dyn Any {
        &self.parent
    }

    fn validate_change(&self, old: Option<&dyn AnyParent>, cx: Context) -> Checks {
        self.kind.validate_change(&self.parent, old.and_then(|old| old.as_any().downcast_ref()), cx)
    }

    fn describe(&self) -> Description<'_> {
        self.kind.describe(&self.parent)
    }

    fn plan(&self, cx: Context) -> Result<Plan, Unknown> {
        let mut plan = self.kind.plan(&self.parent, cx)?;
        if let Some(publisher) = &Kind::config(self.kind).publisher {
            publisher.plan(K::INFO, self.metadata(), &self.describe(), cx, &mut plan);
        }
        Ok(plan)
    }

    fn recognises(&self, resource: &Resource, orphan: &Orphan, cx: Context) -> Result<bool, Unknown> {
        self.kind.recognises(&self.parent, resource, orphan, cx)
    }

    fn status(&self, outcome: &Outcome, cx: Context) -> Result<Report<Value>, Unknown> {
        let Report { status, conditions, events, milestones, revisit, style } =
            self.kind.status(&self.parent, outcome, cx)?;
        let mut report = Report { status: serde_json::json!(status), conditions, events, milestones, revisit, style };
        if let Some(publisher) = &Kind::config(self.kind).publisher {
            let own = report.conditions.len();
            publisher.report(self.metadata(), &self.describe(), outcome, cx, &mut report)?;
            style.apply(&mut report, own);
        }
        if K::INFO.stop_switch.is_some() {
            report.status.set(&["nextStopTime"], outcome.schedule.next_stop.map(stamp));
        }
        // Some messages are copied from a pod or a workload, and give sizes in Kubernetes' own notation.
        for condition in &mut report.conditions {
            condition.message = condition.message.take().map(readable::sizes);
        }
        Ok(report)
    }

    fn usage(&self, cx: Context) -> Result<Usage<'static>, Unknown> {
        self.kind.usage(&self.parent, cx)
    }
}

/// The enabled kinds.
#[derive(Clone)]
pub struct Kinds {
    reconciled: Arc<[Arc<dyn AnyKind>]>,
    admitted: Arc<[Arc<dyn AnyKind>]>,
}

impl Kinds {
    pub fn new(reconciled: Vec<Arc<dyn AnyKind>>) -> Self {
        let with_referenced =
            |kind: &Arc<dyn AnyKind>| [vec![kind.clone()], kind.config().referenced_kinds.clone()].concat();
        Self { admitted: reconciled.iter().flat_map(with_referenced).collect(), reconciled: reconciled.into() }
    }

    pub fn reconciled(&self) -> &[Arc<dyn AnyKind>] {
        &self.reconciled
    }

    /// Returns the kinds that the webhook checks: each reconciled kind, followed by the kinds that it refers to.
    pub fn admitted(&self) -> &[Arc<dyn AnyKind>] {
        &self.admitted
    }

    pub fn scope(&self) -> Scope {
        let mut scope = Scope::default();
        self.reconciled.iter().for_each(|kind| scope.add(kind.info(), kind.children()));
        scope
    }
}
