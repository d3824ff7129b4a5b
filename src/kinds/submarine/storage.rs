//! A Submarine's claims. None is ever deleted or shrunk.

use serde_json::json;

use super::adoption::{Hold, disagreement};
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

/// The claims, and the Secrets that unlock them, outlive the Submarine unless this annotation is `"false"`.
pub const RETAIN: &str = "berth.dev/retain-volumes";
pub const CLASS: &str = "submarine-storageclass";

/// Whether the object is the Submarine's own, or one that an earlier Submarine left for it.
pub fn is_inherited(submarine: &Submarine, live: &ObjectMeta) -> bool {
    live.is_controlled_by(&submarine.metadata) || live.annotation(RETAINED) == Some(SUBMARINE.kind)
}

pub fn retains(submarine: &Submarine) -> bool {
    submarine.annotation(RETAIN) != Some("false")
}

pub fn deletion_policy(submarine: &Submarine) -> DeletionPolicy {
    if retains(submarine) { DeletionPolicy::Retain } else { DeletionPolicy::DeleteOrInherit }
}

/// Lets a user wait until the claims have lost their owner, since a deletion before that still takes them along.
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
    Ok(cx.get::<Claim>(submarine.namespace(), &role.claim())?.filter(|live| is_inherited(submarine, &live.metadata)))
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
    let has = live.and_then(|live| live.requested_size());
    let mut expansion = None;
    match size(component.field("storageSize"), &volume.size) {
        _ if hold.is_held() => {}
        // This is a write of its own, so that a refused expansion cannot keep the claim from being retained.
        Ok(wanted) if has.is_some_and(|has| has < wanted) => {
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

/// Tells of a held size that the claim does not have.
pub fn held_size(submarine: &Submarine, component: &Component, cx: Context) -> Result<Option<String>, Unknown> {
    let Some(volume) = &component.volume else { return Ok(None) };
    let live = live_claim(submarine, component.role, cx)?;
    let held = live.filter(|live| Hold::of(Some(&live.metadata), &volume.size, submarine).is_held());
    let has = held.and_then(|live| live.requested_size()).filter(|has| Some(*has) != Quantity::parse(&volume.size));
    Ok(has.map(|has| disagreement(&component.field("storageSize"), &format!("the claim has {has}"))))
}
