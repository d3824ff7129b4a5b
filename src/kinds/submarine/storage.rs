//! A Submarine's PersistentVolumeClaims. berth never deletes or shrinks one.

use serde_json::json;

use super::adoption::{Hold, not_in_effect_message};
use super::components::{Component, Role};
use super::credentials::{DATABASE_SECRET, MINIO_SECRET};
use super::{SUBMARINE, Submarine};
use crate::framework::cause::Reason;
use crate::framework::child::{Child, DeletionPolicy, RETAINED};
use crate::framework::codes::{INVALID_VALUE, MISSING_FIELD};
use crate::framework::field::FieldPath;
use crate::framework::finding::Finding;
use crate::framework::plan::Plan;
use crate::framework::view::{Context, Unknown};
use crate::k8s::condition::Condition;
use crate::k8s::meta::ObjectMeta;
use crate::k8s::quantity::Quantity;
use crate::k8s::resource::{CLAIM, SECRET};
use crate::k8s::types::Claim;

/// The claims, and the Secrets with the credentials for their data, outlive the Submarine unless this annotation is
/// `"false"`.
pub const RETAIN: &str = "berth.dev/retain-volumes";
pub const CLASS: &str = "submarine-storageclass";

/// Whether the Submarine controls the object, or an earlier Submarine retained it.
pub fn is_owned_or_retained(submarine: &Submarine, live: &ObjectMeta) -> bool {
    live.is_controlled_by(&submarine.metadata) || live.annotation(RETAINED) == Some(SUBMARINE.kind)
}

pub fn retains(submarine: &Submarine) -> bool {
    submarine.annotation(RETAIN) != Some("false")
}

pub fn deletion_policy(submarine: &Submarine) -> DeletionPolicy {
    if retains(submarine) { DeletionPolicy::Retain } else { DeletionPolicy::DeleteOrInherit }
}

/// Returns the condition `VolumesRetained`, which is true once the claims and their Secrets have no owner reference to
/// the Submarine. A user can wait for it, because deleting the Submarine before then also deletes them.
pub fn retention(submarine: &Submarine, components: &[Component], cx: Context) -> Result<Option<Condition>, Unknown> {
    const CONDITION: &str = "VolumesRetained";
    if !retains(submarine) {
        return Ok(None);
    }
    let with_volume = components.iter().filter(|component| component.volume.is_some());
    let claims = with_volume.map(|component| (&CLAIM, component.role.claim()));
    for (resource, name) in claims.chain([DATABASE_SECRET, MINIO_SECRET].map(|name| (&SECRET, name.to_owned()))) {
        if cx
            .identity(resource, submarine.namespace(), &name)?
            .is_some_and(|live| live.is_controlled_by(&submarine.metadata))
        {
            let message = format!("{} {name:?} would still be deleted with the Submarine", resource.kind);
            return Ok(Some(Condition::new(CONDITION, false, "StillOwned", &message)));
        }
    }
    Ok(Some(Condition::new(CONDITION, true, "Retained", "")))
}

pub fn size(field: FieldPath, text: &str) -> Result<Quantity, Finding> {
    match Quantity::parse(text) {
        Some(size) if size > Quantity::ZERO => Ok(size),
        Some(_) => Err(INVALID_VALUE.at(field, "the size must be above zero").fix("Write one such as \"10Gi\"")),
        None if text.is_empty() => {
            Err(MISSING_FIELD.at(field, "the claim needs a size").fix("Write one such as \"10Gi\""))
        }
        None => Err(Finding::not_a_quantity(field, text)),
    }
}

pub fn live_claim(submarine: &Submarine, role: Role, cx: Context) -> Result<Option<Claim>, Unknown> {
    Ok(cx
        .get::<Claim>(submarine.namespace(), &role.claim())?
        .filter(|live| is_owned_or_retained(submarine, &live.metadata)))
}

pub fn plan(submarine: &Submarine, component: &Component, cx: Context, plan: &mut Plan) -> Result<(), Unknown> {
    let Some(volume) = &component.volume else { return Ok(()) };
    let live = live_claim(submarine, component.role, cx)?;
    let hold = Hold::of(live.as_ref().map(|live| &live.metadata), &volume.size, submarine);
    let manifest = json!({
        "metadata": {"name": component.role.claim()},
        "spec": {"accessModes": ["ReadWriteOnce"], "storageClassName": CLASS, "resources": {"requests": {"storage": volume.size}}},
    });
    let mut claim = hold.mark(Child::new(&CLAIM, manifest).with_policy(deletion_policy(submarine)));
    claim.create = component.is_enabled || volume.is_always_needed;
    let current_size = live.and_then(|live| live.requested_size());
    let mut expansion = None;
    match size(component.field("storageSize"), &volume.size) {
        _ if hold.is_held() => {}
        // The expansion is a separate write. If the API server refuses it, the write that retains the claim still
        // succeeds.
        Ok(wanted) if current_size.is_some_and(|current_size| current_size < wanted) => {
            expansion = Some(claim.clone().managing(&[&["spec", "resources", "requests", "storage"]]));
        }
        Err(finding) if claim.create => {
            plan.block(Reason::InvalidSpec.because(finding.to_string()));
            claim.create = false;
        }
        _ => {}
    }
    plan.children.extend([claim].into_iter().chain(expansion));
    Ok(())
}

/// Returns a message if `storageSize` is held and the claim has a different size.
pub fn held_size_message(submarine: &Submarine, component: &Component, cx: Context) -> Result<Option<String>, Unknown> {
    let Some(volume) = &component.volume else { return Ok(None) };
    let live = live_claim(submarine, component.role, cx)?;
    let held = live.filter(|live| Hold::of(Some(&live.metadata), &volume.size, submarine).is_held());
    let current_size = held
        .and_then(|live| live.requested_size())
        .filter(|current_size| Some(*current_size) != Quantity::parse(&volume.size));
    Ok(current_size.map(|current_size| {
        not_in_effect_message(&component.field("storageSize"), &format!("the claim has {current_size}"))
    }))
}
