//! Adopts children that have lost their owner reference. Adoption comes before all other writes of a pass, since a plan
//! depends on which children the parent has.

use serde_json::Value;

use super::ownership::Owner;
use crate::framework::child::{DeletionPolicy, RETAINED};
use crate::framework::dynamic::AnyParent;
use crate::framework::plan::Plan;
use crate::framework::view::{Context, Unknown};
use crate::k8s::json::merge_patch;
use crate::k8s::meta::Identity;
use crate::k8s::orphan::{self, Orphan};
use crate::k8s::resource::{CLAIM, MANAGED_LABEL, Resource, SECRET};
use crate::k8s::stored::Stored;
use crate::k8s::types::Named;
use crate::workspace::restore::is_restored;

/// An object without an owner, and the patch that gives it one.
pub struct Adoption {
    pub resource: &'static Resource,
    pub live: Identity,
    pub patch: Value,
}

/// Returns the adoptions that the parent needs. An orphan need not be in the plan: it may be one to stop or to delete.
pub fn needed(parent: &dyn AnyParent, plan: &Plan, cx: Context) -> Vec<Adoption> {
    let info = parent.kind().info();
    let metadata = parent.metadata();
    let tag = orphan::tag(info.resource, info.orphan_key(&metadata.name));
    // An object that cannot be read is not adopted. If the plan needs that object, the plan reports the failed read.
    let tagged = parent.kind().children().into_iter().flat_map(|resource| {
        cx.view.tagged(resource, &metadata.namespace, &tag).into_iter().flatten().map(move |live| (resource, live))
    });
    // Some orphans must be looked up by name. Upstream's Secrets are not in the cache, and a volume claim does not
    // always have the metadata that identifies its parent.
    let untagged = plan
        .children
        .iter()
        .filter(|child| child.holds_state || [&SECRET, &CLAIM].contains(&child.resource))
        .filter_map(|child| {
            Some((child.resource, cx.view.get(child.resource, &metadata.namespace, child.name()).ok()??))
        });
    let mut orphans: Vec<_> = tagged.chain(untagged).collect();
    orphans.retain(|(resource, stored)| is_adoptable(parent, resource, stored, cx) == Ok(true));
    // If the plan lists an orphan as unwanted, a user may have created it by hand, and adopting it would get it
    // deleted. Such an object is adopted only if it was restored from a backup, or together with other orphans of this
    // parent.
    let may_be_hand_made = |(resource, stored): &(&Resource, Stored)| {
        let Named { metadata } = stored.read();
        !is_restored(&metadata)
            && plan.unwanted.iter().any(|(unwanted, name)| unwanted == resource && *name == metadata.name)
    };
    if orphans.iter().all(may_be_hand_made) {
        return Vec::new();
    }
    let mut adoptions: Vec<Adoption> = Vec::new();
    for (resource, stored) in orphans {
        let live = stored.object();
        let mut owned = live.clone();
        Owner::of(parent).mark(&mut owned, DeletionPolicy::Delete);
        if *resource == SECRET {
            owned.set(&["metadata", "labels", MANAGED_LABEL], "true");
        }
        if adoptions.iter().all(|adoption| adoption.live.uid != live.uid()) {
            let patch = merge_patch(live.json(), owned.json()).unwrap_or_default();
            adoptions.push(Adoption { resource, live: live.metadata().bare(), patch });
        }
    }
    adoptions
}

/// Whether the object is an orphan that the parent recognises as its own. A retained object is no orphan: it has no
/// owner on purpose, and the child's deletion policy decides who may reuse it.
pub fn is_adoptable(parent: &dyn AnyParent, resource: &Resource, live: &Stored, cx: Context) -> Result<bool, Unknown> {
    let orphan: Orphan = live.read();
    let metadata = &orphan.metadata;
    Ok(metadata.controller().is_none()
        && !metadata.is_terminating()
        && metadata.annotation(RETAINED).is_none()
        && parent.recognises(resource, &orphan, cx)?)
}
