//! A Workspace's limit on what one tenant runs. Admission counts every running Instance; since it races, the reconciler
//! counts again, and starts the oldest that fit.

use std::collections::{BTreeMap, HashMap};

use serde_json::Value;

use super::api::{InstanceSpec, TemplateSpec};
use super::environment::amount;
use super::identity::{self, WORKSPACE_LABEL};
use super::resolved::{Blueprint, Resolved};
use super::site::survives_a_stop;
use super::{INSTANCE, MACHINE, WORKSPACE};
use crate::model::child::is_stopped;
use crate::model::json::Json;
use crate::model::object::Object;
use crate::model::quantity::Quantity;
use crate::model::resource::{DEPLOYMENT, SERVICE};
use crate::model::view::{Context, Lookup};

const STANDARD: [(&str, &str); 4] =
    [("Instances", "instances"), ("CPU", "cpu"), ("Memory", "memory"), ("Disk", "disk")];

pub enum Limits {
    Set(Value),
    /// The Template names no Workspace, or one that does not exist.
    NoWorkspace,
    /// The Template is personal, and the Tenant has no personal Workspace.
    NotAllowed,
    Unknown,
}

pub fn limits(resolved: &Resolved) -> Limits {
    match resolved.template.spec.workspace.name.as_str() {
        "" => Limits::NoWorkspace,
        "personal" => resolved.tenant["spec"]
            .get("personalWorkspace")
            .filter(|quota| quota.is_object())
            .cloned()
            .map_or(Limits::NotAllowed, Limits::Set),
        name => match resolved.cx.view.reference(&WORKSPACE, "", name) {
            Lookup::Found(workspace) => Limits::Set(workspace["spec"]["quota"].clone()),
            Lookup::Absent => Limits::NoWorkspace,
            Lookup::Unknown => Limits::Unknown,
        },
    }
}

#[derive(Clone, Default)]
struct Usage {
    /// In the order of `STANDARD`.
    standard: [Quantity; 4],
    extended: BTreeMap<String, Quantity>,
}

impl Usage {
    /// Of one Instance. One whose Template has gone counts as an Instance and nothing else.
    fn of(template: Option<&TemplateSpec>) -> Self {
        let mut usage = Self::default();
        usage.standard[0] = Quantity::whole(1);
        for environment in template.iter().flat_map(|template| &template.environment_list) {
            let resources = &environment.resources;
            usage = usage.plus(&Self {
                standard: [
                    Quantity::ZERO,
                    Quantity::whole(environment.cores()),
                    amount(&resources.memory),
                    amount(&resources.disk),
                ],
                extended: resources.other_resources.iter().map(|(name, count)| (name.clone(), amount(count))).collect(),
            });
        }
        usage
    }

    fn plus(mut self, other: &Self) -> Self {
        self.standard = std::array::from_fn(|index| self.standard[index] + other.standard[index]);
        for (name, count) in &other.extended {
            let total = self.extended.entry(name.clone()).or_default();
            *total = *total + *count;
        }
        self
    }

    /// No limit means no limit for the standard four, and none allowed for an extended resource.
    fn excess(&self, limits: &Value) -> Vec<String> {
        let standard = STANDARD.iter().zip(self.standard).filter_map(|((what, key), total)| {
            let limit =
                if *key == "cpu" { Quantity::whole(amount(&limits[key]).floor()) } else { amount(&limits[key]) };
            (limit > Quantity::ZERO).then_some((*what, total, limit))
        });
        let extended =
            self.extended.iter().map(|(name, total)| (name.as_str(), *total, amount(&limits["otherResources"][name])));
        standard
            .chain(extended)
            .filter(|(_, total, limit)| total > limit)
            .map(|(what, total, limit)| format!("quota exceeded: {what} ({total} > {limit})"))
            .collect()
    }
}

struct Sibling {
    instance: Object,
    usage: Usage,
    has_template: bool,
}

/// The other Instances of the same Workspace in the namespace that run or are `also` wanted. They are found
/// by their Templates, and by their editable label only where the Template has gone.
fn siblings(resolved: &Resolved, also: impl Fn(&Object) -> bool) -> Option<Vec<Sibling>> {
    let (own, cx, workspace) = (resolved.instance, resolved.cx, &resolved.template.spec.workspace.name);
    let mut templates = HashMap::new();
    let sibling = |instance: Object| {
        let spec = instance.spec::<InstanceSpec>();
        if instance.name() == own.name() || instance.is_terminating() || !(spec.is_running() || also(&instance)) {
            return None;
        }
        let (namespace, name) = identity::template_key(&instance, &spec);
        let template = templates
            .entry(format!("{namespace}/{name}"))
            .or_insert_with(|| Blueprint::of(resolved.controller, &instance, &spec, cx).ok().map(|found| found.spec));
        let theirs =
            template.as_ref().map(|template| template.workspace.name.as_str()).or(instance.label(WORKSPACE_LABEL));
        (theirs == Some(workspace)).then(|| Sibling {
            usage: Usage::of(template.as_ref()),
            has_template: template.is_some(),
            instance,
        })
    };
    Some(cx.view.list(&INSTANCE, own.namespace())?.into_iter().filter_map(sibling).collect())
}

/// What the Instance would exceed beside all that run, and those of them whose Template has gone.
pub fn at_admission(resolved: &Resolved, limits: &Value) -> (Vec<String>, Vec<String>) {
    let siblings = siblings(resolved, |_| false).unwrap_or_default();
    let total =
        siblings.iter().fold(Usage::of(Some(&resolved.template.spec)), |total, sibling| total.plus(&sibling.usage));
    (
        total.excess(limits),
        siblings
            .iter()
            .filter(|sibling| !sibling.has_template)
            .map(|sibling| sibling.instance.name().to_owned())
            .collect(),
    )
}

/// An environment's Service is its first child and goes when it stops, so having one means having a place. So does a
/// workload that a stop would have powered off, in case somebody deletes the Service.
pub fn has_started(instance: &Object, cx: Context) -> bool {
    let owned = |resource| {
        let children = cx.view.tagged(resource, instance.namespace(), instance.uid());
        children.into_iter().flatten().filter(|child| !child.is_terminating())
    };
    let runs = |resource| owned(resource).any(|live| survives_a_stop(resource, &live) && !is_stopped(&live));
    owned(&SERVICE).any(|service| service["spec"]["type"] != "LoadBalancer") || runs(&DEPLOYMENT) || runs(&MACHINE)
}

/// Why an Instance that has not started must wait, if it must.
pub fn queue(resolved: &Resolved, limits: &Value) -> Option<String> {
    // One that has just been stopped has its place until its Service goes, since it could be started again before that.
    let Some(mut siblings) = siblings(resolved, |stopped| has_started(stopped, resolved.cx)) else {
        return Some("berth cannot count the other Instances at present".to_owned());
    };
    siblings.sort_by_cached_key(|sibling| sibling.instance.seniority());
    let (started, waiting): (Vec<_>, Vec<_>) =
        siblings.iter().partition(|sibling| has_started(&sibling.instance, resolved.cx));
    let mut used = started.iter().fold(Usage::default(), |used, sibling| used.plus(&sibling.usage));
    for older in waiting
        .iter()
        .filter(|sibling| sibling.has_template && sibling.instance.seniority() < resolved.instance.seniority())
    {
        let with_older = used.clone().plus(&older.usage);
        if with_older.excess(limits).is_empty() {
            used = with_older;
        }
    }
    used.plus(&Usage::of(Some(&resolved.template.spec))).excess(limits).into_iter().next()
}

/// Whether any number of this Template's Instances would fit.
pub fn is_boundless(resolved: &Resolved, limits: &Value) -> bool {
    STANDARD.iter().all(|(_, key)| amount(&limits[key]) <= Quantity::ZERO)
        && limits["otherResources"].is_blank()
        && Usage::of(Some(&resolved.template.spec)).extended.is_empty()
}
