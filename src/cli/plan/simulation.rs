//! Describes what a pass would write, and applies those writes to the cache so that later planning sees them.

use serde::Serialize;
use serde_json::json;

use super::entry_points;
use crate::cluster::cache::Cache;
use crate::engine::adoption::Adoption;
use crate::engine::decide::{Actions, ChildDecision, PatchPurpose, Step};
use crate::engine::rollout::{self, TemplateVerdict};
use crate::framework::record::{RECORD, Record};
use crate::k8s::diff::{brief, changed_fields, template_differences};
use crate::k8s::object::Object;
use crate::k8s::resource::{HTTP_ROUTE, Resource};

/// The first word of a line of a plan.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    Adopt,
    Create,
    Change,
    Restart,
    Stop,
    Unknown,
    Delete,
    Pending,
    Blocked,
    Refuse,
}

/// One line of a plan.
#[derive(PartialEq, Serialize)]
pub struct PlanLine {
    pub action: Action,
    pub detail: String,
    /// Set if the change removes a port, host or path by which users connect. It is shown as blocked, but berth would
    /// make the change anyway.
    #[serde(skip)]
    pub cuts_off_users: bool,
}

impl PlanLine {
    pub fn new(action: Action, detail: String) -> Self {
        Self { action, detail, cuts_off_users: false }
    }
}

/// Applies an adoption to the cache, and returns its line of the plan.
pub fn adopt(Adoption { resource, live, patch }: Adoption, orphan: Object, cache: &Cache) -> PlanLine {
    let mut adopted = orphan.into_json();
    json_patch::merge(&mut adopted, &patch);
    cache.apply_own_write(resource, &as_stored(Object::new(adopted)));
    PlanLine::new(Action::Adopt, format!("{} {}", resource.kind, live.name))
}

/// Returns the lines for one pass, and applies its creations and deletions to the cache. `existing` has one entry for
/// each decision: the live child, if the parent controls one.
pub fn simulate(
    resource: &Resource,
    parent: &Object,
    actions: Actions,
    existing: &[Option<Object>],
    cache: &Cache,
) -> Vec<PlanLine> {
    let Actions { plan, decisions, unwanted_children, .. } = actions;
    let has_record = |child: &Object| Record::read(child.annotation(RECORD)).is_some();
    let is_new_to_berth = parent.status()["observedGeneration"].is_null() && !existing.iter().flatten().any(has_record);
    let mut items: Vec<_> = decisions.iter().filter_map(lost_entry_points_line).collect();
    let mut add = |action, detail| items.push(PlanLine::new(action, detail));
    for patch in &plan.parent_patches {
        add(Action::Change, format!("the {} itself: {}", resource.kind, brief(&changed_fields(&patch.patch))));
    }
    plan.obstacles.iter().for_each(|obstacle| add(Action::Blocked, obstacle.cause.message.clone()));
    for (ChildDecision { child, step, rollout, .. }, live) in decisions.into_iter().zip(existing) {
        let name = format!("{} {}", child.resource.kind, child.name());
        if live.as_ref().is_some_and(|live| is_new_to_berth || (rollout.is_some() && !has_record(live))) {
            add(Action::Adopt, name.clone());
        }
        match (step, rollout) {
            (Step::Create(manifest), _) => {
                cache.apply_own_write(child.resource, &as_created(child.resource, manifest));
                add(Action::Create, name.clone());
            }
            (Step::Patch(patch), _) if patch.purpose == PatchPurpose::Stop => {
                add(Action::Restart, format!("{name}: it is stopped"))
            }
            (Step::Patch(_), Some(TemplateVerdict::Render { reason, restarts: true })) => {
                add(Action::Restart, format!("{name}: {reason}"))
            }
            (Step::Patch(patch), None) if child.resource.is_workload() && patch.has_template() => {
                add(Action::Restart, format!("{name}: {}", rollout::RenderReason::Forced))
            }
            (Step::Patch(patch), _) => {
                let fields = changed_fields(&patch.body);
                if !fields.is_empty() {
                    add(Action::Change, format!("{name}: {}", brief(&fields)));
                }
            }
            (Step::Blocked(cause), _) => add(Action::Blocked, cause.message),
            (Step::Keep | Step::Unknown(_), _) => {}
        }
        if let (Some(live), Some(TemplateVerdict::Pending)) = (live, rollout) {
            add(
                Action::Pending,
                format!(
                    "{name}: at the next edit, start or refresh, {}",
                    brief(&template_differences(live.template(), child.manifest.template(), ""))
                ),
            );
        }
    }
    let unwanted_children = unwanted_children.iter().map(|(resource, object)| (resource, object, String::new()));
    let deletions = plan
        .deletions
        .iter()
        .map(|deletion| (&deletion.resource, &deletion.object, format!(" ({})", deletion.event.reason)));
    for (resource, object, why) in unwanted_children.chain(deletions) {
        cache.apply_own_deletion(resource, object.reference());
        add(Action::Delete, format!("{} {}{why}", resource.kind, object.name));
    }
    items
}

fn lost_entry_points_line(ChildDecision { child, step, .. }: &ChildDecision) -> Option<PlanLine> {
    let Step::Patch(patch) = step else { return None };
    let lost = Some(entry_points::lost(child.resource, patch)).filter(|lost| !lost.is_empty())?;
    let kind = child.resource.kind;
    let name = child.name();
    let detail = format!("{kind} {name} would lose {}, which cuts off whoever comes that way", brief(&lost));
    Some(PlanLine { cuts_off_users: true, ..PlanLine::new(Action::Blocked, detail) })
}

/// Returns the manifest as it would be after creation. A new HTTPRoute is marked as accepted by its gateway, so that
/// the plan shows the old route being deleted.
fn as_created(resource: &Resource, mut manifest: Object) -> Object {
    if *resource == HTTP_ROUTE {
        manifest.set(&["status", "parents"], json!([{"conditions": [{"type": "Accepted", "status": "True"}]}]));
    }
    as_stored(manifest)
}

fn as_stored(mut object: Object) -> Object {
    object.set(&["metadata", "resourceVersion"], u64::MAX.to_string());
    object
}
