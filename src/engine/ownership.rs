//! Decides who owns an existing object, and marks a child as belonging to its parent.

use serde_json::{Value, json};

use crate::framework::child::{DeletionPolicy, RETAINED};
use crate::framework::dynamic::AnyParent;
use crate::framework::info::KindInfo;
use crate::k8s::json::{Json, at};
use crate::k8s::meta::ObjectMeta;
use crate::k8s::object::Object;
use crate::k8s::resource::Resource;

/// How an existing object that has a child's name relates to the parent. berth writes to the object only if it is
/// `Ours`.
#[derive(Debug, PartialEq)]
pub enum Ownership {
    Ours,
    /// The object has no controller, and the child's deletion policy allows the parent to use it unchanged.
    Tolerated,
    /// The object is terminating, or it belongs to an earlier parent of the same name and awaits the garbage collector.
    Leaving,
    Foreign,
}

/// A parent as the owner of its children.
#[derive(Clone, Copy)]
pub struct Owner<'a> {
    pub kind: &'static KindInfo,
    pub metadata: &'a ObjectMeta,
}

impl<'a> Owner<'a> {
    pub fn of(parent: &'a dyn AnyParent) -> Self {
        Self { kind: parent.kind().info(), metadata: parent.metadata() }
    }

    pub fn ownership(self, policy: DeletionPolicy, live: &ObjectMeta) -> Ownership {
        let was_retained = live.annotation(RETAINED) == Some(self.kind.resource.kind)
            && matches!(policy, DeletionPolicy::Retain | DeletionPolicy::DeleteOrInherit);
        match live.controller() {
            _ if live.is_terminating() => Ownership::Leaving,
            Some(owner) if owner.uid == self.metadata.uid => Ownership::Ours,
            Some(owner) if self.kind.resource.is_owner(owner) && owner.name == self.metadata.name => Ownership::Leaving,
            None if was_retained => Ownership::Ours,
            None if policy == DeletionPolicy::DeleteOrShare => Ownership::Tolerated,
            _ => Ownership::Foreign,
        }
    }

    /// Gives a child an owner reference to the parent. A child whose policy is `Retain` gets the annotation `RETAINED`
    /// instead, so that it outlives the parent.
    pub(super) fn mark(self, child: &mut Object, policy: DeletionPolicy) {
        const OWNERS: &[&str] = &["metadata", "ownerReferences"];
        let owners = at(child.json(), OWNERS).items();
        let is_parent = |owner: &Value| owner["uid"] == self.metadata.uid;
        let is_controlled = owners.iter().any(|owner| is_parent(owner) && owner["controller"] == true);
        if policy == DeletionPolicy::Retain {
            if is_controlled {
                let others: Value = owners.iter().filter(|owner| !is_parent(owner)).cloned().collect();
                child.set(OWNERS, others);
            }
            child.set(&["metadata", "annotations", RETAINED], self.kind.resource.kind);
        } else if !is_controlled {
            child.unset(&["metadata", "annotations", RETAINED]);
            let owner = json!({
                "apiVersion": self.kind.resource.api_version(),
                "kind": self.kind.resource.kind,
                "name": self.metadata.name,
                "uid": self.metadata.uid,
                "controller": true,
                "blockOwnerDeletion": true,
            });
            child.json_mut().push(OWNERS, owner);
        }
    }
}

/// Describes the object that already has a child's name, and its owner, for a message to the user.
pub fn describe_existing(resource: &Resource, live: &ObjectMeta) -> String {
    match live.controller() {
        Some(owner) => format!("{} {:?} belongs to {} {:?}", resource.kind, live.name, owner.kind, owner.name),
        None => format!("{} {:?} already exists and has no owner", resource.kind, live.name),
    }
}
