//! From a kind's plan and what exists, to the writes that are due. Pure, so that `berth plan` can show them.

use serde_json::{Value, json};

use super::rollout::{self, Verdict};
use crate::kinds::{Examined, Kind};
use crate::model::child::{Child, Plan, RETAINED, Tenure, is_route};
use crate::model::codes::{TOO_COMPLEX, WRONG_TYPE};
use crate::model::condition::Cause;
use crate::model::finding::{Finding, Level};
use crate::model::json::{Json, at, equivalent, merge_patch};
use crate::model::object::Object;
use crate::model::outcome::NAME_TAKEN;
use crate::model::pod;
use crate::model::resource::{Resource, SERVICE_ACCOUNT};
use crate::model::view::{Context, Lookup};

pub enum Step {
    Create(Object),
    Patch {
        live: Object,
        patch: Value,
    },
    Keep,
    /// It cannot be had for now, and nothing is written.
    Blocked(Cause),
    /// The API server has not said whether it exists.
    Unknown,
}

pub struct Decision {
    pub child: Child,
    pub step: Step,
    pub rollout: Verdict,
}

/// One pass's work. `plan` has given up its children and unwanted names to the other fields.
pub struct Agenda {
    pub plan: Plan,
    pub decisions: Vec<Decision>,
    pub prunings: Vec<(&'static Resource, Object)>,
}

/// `None` for an object that berth leaves alone.
pub fn agenda(kind: &dyn Kind, examined: &Examined, cx: Context) -> Option<Agenda> {
    let parent = &examined.object;
    if parent.is_terminating() || !kind.serves(parent, cx)? {
        return None;
    }
    let mut plan = kind.plan(parent, cx);
    if examined.findings.iter().any(|finding: &Finding| finding.level == Level::Blocks) {
        plan = only_stops(plan, &examined.findings);
    }
    let resource = kind.about().resource;
    let accounts: Vec<_> = plan
        .children
        .iter()
        .filter(|child| *child.resource == SERVICE_ACCOUNT)
        .map(|child| child.name().to_owned())
        .collect();
    let decisions = std::mem::take(&mut plan.children)
        .into_iter()
        .map(|child| decide(resource, parent, child, &accounts, cx))
        .collect();
    let prunings = std::mem::take(&mut plan.unwanted).into_iter().filter_map(|(resource, name)| {
        cx.owned(parent, resource, &name).filter(|child| !child.is_terminating()).map(|child| (resource, child))
    });
    Some(Agenda { decisions, prunings: prunings.collect(), plan })
}

/// The plan of an invalid object cannot be trusted, except where it stops a workload, closes a route or saves a volume.
fn only_stops(mut plan: Plan, findings: &[Finding]) -> Plan {
    let children =
        plan.children.into_iter().filter(|child| child.is_stopped() || child.tenure == Tenure::Retained).map(
            |mut child| {
                child.managed.retain(|field| matches!(field, ["spec", "replicas" | "running" | "runStrategy"]));
                child.manifest.0["metadata"] = json!({"name": child.name()});
                Child { create: false, rollout: None, retired: Vec::new(), ..child }
            },
        );
    // Where a value was dropped for its type, the spec may only seem to want no route.
    let is_legible = findings.iter().all(|finding| ![&WRONG_TYPE, &TOO_COMPLEX].contains(&finding.code));
    plan.unwanted.retain(|(resource, _)| is_legible && is_route(resource));
    Plan { children: children.collect(), unwanted: plan.unwanted, ..Plan::default() }
}

fn decide(kind: &Resource, parent: &Object, mut child: Child, planned_accounts: &[String], cx: Context) -> Decision {
    let mut rollout = Verdict::default();
    let live = cx.view.get(child.resource, parent.namespace(), child.name());
    if child.rollout.is_some()
        && pod::account(child.pod_spec()).is_none_or(|name| !planned_accounts.iter().any(|planned| planned == name))
    {
        note_account(&mut child, &live, parent.namespace(), cx);
    }
    let step = match live {
        Lookup::Unknown => Step::Unknown,
        Lookup::Absent if !child.create => Step::Keep,
        Lookup::Absent if cx.view.lacks(child.resource) => Step::Blocked(not_installed(child.resource)),
        Lookup::Absent => Step::Create(creation(kind, parent, &child)),
        Lookup::Found(live) => match standing(kind, parent, &child, &live) {
            Standing::Ours => {
                let mut next = converged(kind, parent, &child, &live);
                // A stop goes alone, so that a template which the API server refuses cannot keep the pod running.
                let stops = child.is_stopped() && live["spec"]["replicas"] != 0;
                if child.rollout.is_some() && !stops {
                    rollout = rollout::advance(&mut next, &live, &child, parent);
                }
                merge_patch(&live, &next).map_or(Step::Keep, |patch| Step::Patch { live, patch })
            }
            Standing::Tolerated => Step::Keep,
            _ if !child.create => Step::Keep,
            Standing::Leaving => {
                let message = format!(
                    "an earlier {} {:?} is being deleted, and is replaced once it has gone",
                    child.resource.kind,
                    child.name()
                );
                Step::Blocked(Cause::waiting("Terminating", message))
            }
            Standing::Foreign => Step::Blocked(Cause::trouble(
                NAME_TAKEN,
                format!("{}; berth leaves it alone", occupation(child.resource, &live)),
            )),
        },
    };
    Decision { child, step, rollout }
}

/// A workload whose service account is missing backs off for up to a quarter of an hour. An annotation that changes when
/// the account appears makes its controller try again at once.
fn note_account(child: &mut Child, live: &Lookup, namespace: &str, cx: Context) {
    const ACCOUNT: &str = "berth.dev/service-account";
    let is_missing = pod::cause::missing_account(cx.view, namespace, child.pod_spec()).is_some();
    if is_missing || matches!(live, Lookup::Found(live) if live.annotation(ACCOUNT).is_some()) {
        child.manifest.set(&["metadata", "annotations", ACCOUNT], if is_missing { "missing" } else { "found" });
    }
}

#[derive(PartialEq)]
pub enum Standing {
    Ours,
    /// Not ours, and good enough as it is.
    Tolerated,
    /// On its way out: terminating, or left by an earlier parent of the same name for the garbage collector.
    Leaving,
    Foreign,
}

/// Whose the live object of a child's name is. Nothing is written to one that is not `Ours`.
pub fn standing(kind: &Resource, parent: &Object, child: &Child, live: &Object) -> Standing {
    let was_retained =
        live.annotation(RETAINED) == Some(kind.kind) && matches!(child.tenure, Tenure::Retained | Tenure::Inherited);
    match live.controller() {
        _ if live.is_terminating() => Standing::Leaving,
        Some(owner) if owner["uid"] == parent.uid() => Standing::Ours,
        Some(owner) if kind.describes(owner) && owner["name"] == parent.name() => Standing::Leaving,
        None if was_retained => Standing::Ours,
        None if child.tenure == Tenure::Shared => Standing::Tolerated,
        _ => Standing::Foreign,
    }
}

/// Says who has the name.
pub fn occupation(resource: &Resource, live: &Object) -> String {
    match live.controller() {
        Some(owner) => {
            format!("{} {:?} belongs to {} {}", resource.kind, live.name(), owner["kind"].text(), owner["name"])
        }
        None => format!("{} {:?} already exists and has no owner", resource.kind, live.name()),
    }
}

pub fn not_installed(resource: &Resource) -> Cause {
    let message = format!(
        "the cluster has no {} API ({}); berth carries on when it is installed",
        resource.kind,
        resource.qualified_name()
    );
    Cause::trouble("ApiNotInstalled", message)
}

fn creation(kind: &Resource, parent: &Object, child: &Child) -> Object {
    let mut manifest = child.addressed(parent.namespace());
    settle_tenure(&mut manifest, kind, parent, child.tenure);
    if child.rollout.is_some() {
        rollout::begin(&mut manifest, child, parent);
    }
    manifest
}

/// The live object with our labels, annotations and managed fields laid over it. All else is left to whoever set it.
fn converged(kind: &Resource, parent: &Object, child: &Child, live: &Object) -> Object {
    let mut next = live.clone();
    for key in &child.retired {
        next.unset(&["metadata", "annotations", key]);
    }
    for map in ["labels", "annotations"] {
        for (key, value) in child.manifest["metadata"][map].entries() {
            next.set(&["metadata", map, key], value.clone());
        }
    }
    for field in child.managed.iter().filter(|field| !equivalent(at(live, field), at(&child.manifest, field))) {
        match at(&child.manifest, field) {
            Value::Null => drop(next.unset(field)),
            wanted => next.set(field, wanted.clone()),
        }
    }
    settle_tenure(&mut next, kind, parent, child.tenure);
    next
}

fn settle_tenure(object: &mut Object, kind: &Resource, parent: &Object, tenure: Tenure) {
    const OWNERS: &[&str] = &["metadata", "ownerReferences"];
    if tenure == Tenure::Retained {
        object.set(&["metadata", "annotations", RETAINED], kind.kind);
        if object.is_controlled_by(parent) {
            let others: Value =
                at(object, OWNERS).items().iter().filter(|owner| owner["uid"] != parent.uid()).cloned().collect();
            object.set(OWNERS, others);
        }
    } else if !object.is_controlled_by(parent) {
        object.unset(&["metadata", "annotations", RETAINED]);
        let owner = json!({
            "apiVersion": kind.api_version(),
            "kind": kind.kind,
            "name": parent.name(),
            "uid": parent.uid(),
            "controller": true,
            "blockOwnerDeletion": true,
        });
        object.push(OWNERS, owner);
    }
}
