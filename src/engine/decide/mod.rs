//! Compares a kind's plan with what exists, and decides which writes are needed. The code is pure, so that `berth plan`
//! can show the writes without making them.

mod patch;
mod refused;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use self::patch::Update;
pub use self::patch::{Patch, PatchPurpose};
pub use self::refused::PodRetry;
use super::adoption::{self, Adoption};
use super::ownership::{Owner, Ownership, describe_existing};
use super::rollout::{self, TemplateVerdict};
use crate::framework::cause::{Cause, Reason};
use crate::framework::child::Child;
use crate::framework::codes::{TOO_COMPLEX, WRONG_TYPE};
use crate::framework::dynamic::AnyParsed;
use crate::framework::plan::{Plan, Safeguard};
use crate::framework::view::{Context, Unknown};
use crate::k8s::diff::template_differences;
use crate::k8s::meta::Identity;
use crate::k8s::object::Object;
use crate::k8s::resource::{Resource, SERVICE_ACCOUNT};
use crate::k8s::types::Named;
use crate::workspace::restore;

/// What is to be done about one child.
#[derive(Debug)]
pub enum Step {
    Create(Object),
    Patch(Box<Patch>),
    Keep,
    /// The child cannot be created or used at present, so nothing is written.
    Blocked(Cause),
    /// The API server has not said whether the child exists.
    Unknown(Unknown),
}

/// One planned child, with what is to be done about it.
pub struct ChildDecision {
    pub child: Child,
    pub step: Step,
    /// What happens to the child's pod template. `None` if no template was compared.
    pub rollout: Option<TemplateVerdict>,
    /// The fields of the pod template whose change is deferred, so that no pod restarts.
    pub pending: Vec<String>,
    /// The fields of the pod template that somebody keeps changing, and that berth has stopped repairing.
    pub contested: Vec<String>,
    /// Set if the API server refuses the workload's pod, and only a dry run can tell when it would accept the pod.
    pub pod_retry: Option<Box<PodRetry>>,
}

/// The writes of one pass.
pub struct Actions {
    /// The rest of the plan. Its children, safeguards and unwanted names have been moved into the other fields.
    pub plan: Plan,
    /// The orphans to adopt. The other fields were decided without these children, so they are discarded once any
    /// adoption succeeds.
    pub adoptions: Vec<Adoption>,
    pub decisions: Vec<ChildDecision>,
    /// The children to delete.
    pub unwanted_children: Vec<(&'static Resource, Identity)>,
}

/// Template records, by workload uid, that berth keeps in memory because writing them to the workload would restart its
/// pods.
pub type UnwrittenRecords = BTreeMap<String, String>;

/// Compares the object's plan with what exists. Of an invalid object's plan, only the safe parts are used.
pub fn actions(parsed: &AnyParsed, mut plan: Plan, unwritten: &UnwrittenRecords, cx: Context) -> Actions {
    let adoptions = adoption::needed(&*parsed.parent, &plan, cx);
    if parsed.blocking().next().is_some() {
        let is_fully_parsed =
            parsed.findings.iter().all(|finding| ![&WRONG_TYPE, &TOO_COMPLEX].contains(&finding.code));
        plan = plan.frozen(is_fully_parsed);
    }
    Actions { adoptions, ..compare(Owner::of(&*parsed.parent), plan, unwritten, cx) }
}

fn compare(owner: Owner, mut plan: Plan, unwritten: &UnwrittenRecords, cx: Context) -> Actions {
    let mut children = plan.take_children();
    let mut decisions = Vec::new();
    for safeguard in std::mem::take(&mut plan.safeguards) {
        match safeguard {
            Safeguard::Delete(resource, name) => plan.unwanted.insert(0, (resource, name)),
            Safeguard::Patch(child) => {
                let mut decision = decide(owner, *child, unwritten, cx);
                if let Step::Patch(patch) = &mut decision.step {
                    patch.purpose = PatchPurpose::Safeguard;
                    // A second patch with the same resourceVersion would conflict with this one. So the child's planned
                    // changes are left to the next pass.
                    children.retain(|planned| !planned.is(decision.child.resource, decision.child.name()));
                    decisions.push(decision);
                }
            }
        }
    }
    let accounts = children.iter().filter(|child| *child.resource == SERVICE_ACCOUNT);
    let accounts: Vec<_> = accounts.map(|account| account.name().to_owned()).collect();
    for mut child in children {
        let has_planned_account =
            child.pod_spec().service_account().is_some_and(|name| accounts.iter().any(|own| own == name));
        if child.rollout.is_some() && !has_planned_account {
            plan.attempt(|_| refused::annotate_service_account(&mut child, &owner.metadata.namespace, cx));
        }
        // A retry only shortens the workload controller's backoff, so a failed read here must not hold up the child.
        let needs_dry_runs = refused::retry_when_possible(owner, &mut child, cx).unwrap_or_default();
        let mut decision = decide(owner, child, unwritten, cx);
        if needs_dry_runs {
            decision.pod_retry = refused::prepare_retry(owner, &decision.child, unwritten, cx);
        }
        if let Err(unknown) = defer_to_restore(owner, &mut decision, &mut plan, cx) {
            decision.step = Step::Unknown(unknown);
        }
        decisions.push(decision);
    }
    let mut unwanted_children = Vec::new();
    for (resource, name) in std::mem::take(&mut plan.unwanted) {
        plan.attempt(|_| {
            let live = cx.owned_as::<Named>(resource, owner.metadata, &name)?.map(|live| (resource, live.metadata));
            let to_delete = live.filter(|live| !live.1.is_terminating() && !unwanted_children.contains(live));
            unwanted_children.extend(to_delete);
            Ok(())
        });
    }
    Actions { plan, adoptions: Vec::new(), decisions, unwanted_children }
}

fn decide(owner: Owner, child: Child, unwritten: &UnwrittenRecords, cx: Context) -> ChildDecision {
    let step = match cx.view.get(child.resource, &owner.metadata.namespace, child.name()) {
        Err(unknown) => Step::Unknown(unknown),
        Ok(None) if !child.create => Step::Keep,
        Ok(None) if cx.view.lacks(child.resource) => Step::Blocked(not_installed(child.resource)),
        Ok(None) => Step::Create(manifest_to_create(owner, &child)),
        Ok(Some(live)) => return decide_existing(owner, child, live.object(), unwritten),
    };
    ChildDecision { child, step, rollout: None, pending: Vec::new(), contested: Vec::new(), pod_retry: None }
}

fn decide_existing(owner: Owner, child: Child, live: Object, unwritten: &UnwrittenRecords) -> ChildDecision {
    let metadata = live.metadata();
    let step = match owner.ownership(child.deletion_policy, &metadata) {
        Ownership::Ours => {
            let record = unwritten.get(&metadata.uid).map(String::as_str);
            let Update { patch, rollout, pending, contested } = patch::update(owner, &child, live, record);
            let step = patch.map_or(Step::Keep, |patch| Step::Patch(patch.into()));
            return ChildDecision { child, step, rollout, pending, contested, pod_retry: None };
        }
        Ownership::Tolerated => Step::Keep,
        _ if !child.create => Step::Keep,
        Ownership::Leaving => Step::Blocked(Reason::Terminating.because(format!(
            "an earlier {} {:?} is being deleted, and is replaced once it has gone",
            child.resource.kind,
            child.name()
        ))),
        Ownership::Foreign => Step::Blocked(
            Reason::NameTaken
                .because(format!("{}; berth leaves it alone", describe_existing(child.resource, &metadata))),
        ),
    };
    ChildDecision { child, step, rollout: None, pending: Vec::new(), contested: Vec::new(), pod_retry: None }
}

/// Holds back two writes that would harm a restore from a backup: creating a child that the restore is about to bring,
/// and restarting a pod whose volume is still being filled.
fn defer_to_restore(owner: Owner, decision: &mut ChildDecision, plan: &mut Plan, cx: Context) -> Result<(), Unknown> {
    let kind = owner.kind;
    let parent = owner.metadata;
    let child = &decision.child;
    match &decision.step {
        Step::Create(_) => {
            if let Some((deadline, cause)) = restore::wait_for_child(kind, parent, child, cx)? {
                plan.revisit_at(deadline);
                decision.step = Step::Blocked(cause);
            }
        }
        Step::Patch(patch) if patch.has_template() && restore::is_filling(kind, parent, child, cx)? => {
            decision.pending = template_differences(patch.live.template(), child.manifest.template(), "");
            decision.step = Step::Keep;
            decision.rollout = Some(TemplateVerdict::Pending);
        }
        _ => {}
    }
    Ok(())
}

pub fn not_installed(resource: &Resource) -> Cause {
    let kind = resource.kind;
    let name = resource.qualified_name();
    Reason::ApiNotInstalled
        .because(format!("the cluster has no {kind} API ({name}); berth carries on when it is installed"))
}

fn manifest_to_create(owner: Owner, child: &Child) -> Object {
    let mut manifest = child.addressed(&owner.metadata.namespace);
    owner.mark(&mut manifest, child.deletion_policy);
    if child.rollout.is_some() {
        rollout::add_record(&mut manifest, child, owner.metadata);
    }
    manifest
}
