//! The plan: everything that one pass should bring about for one parent.

use std::time::Duration;

use jiff::Timestamp;
use serde_json::{Value, json};

use super::cause::{Cause, Event};
use super::child::{Child, DeletionPolicy};
use super::usage::Schedule;
use super::view::Unknown;
use crate::k8s::meta::Identity;
use crate::k8s::object::Object;
use crate::k8s::resource::{NETWORK_POLICY, Resource};

/// What a kind wants one pass to do. Several functions contribute to a plan. Each only adds to it, so none can undo
/// what another asked for.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    /// The children that should exist, in the order in which they are created.
    pub children: Vec<Child>,
    /// Pod templates that admission dry-runs, although this object's own passes create no pod from them.
    pub trials: Vec<Child>,
    /// The children that should not exist, by resource and name. Each is deleted if it exists and this parent controls
    /// it. A child that is merely missing from `children` is never deleted.
    pub unwanted: Vec<(&'static Resource, String)>,
    pub deletions: Vec<Deletion>,
    pub safeguards: Vec<Safeguard>,
    /// Patches to the parent itself. Each is sent as a separate request, in order.
    pub parent_patches: Vec<ParentPatch>,
    pub obstacles: Vec<Obstacle>,
    /// Set if the plan takes a slot in a limited pool. Such a plan is valid only while no other pass takes a slot, so
    /// the engine carries it out under the pool's lock.
    pub pool: Option<Pool>,
    /// The upcoming stops of the lifecycle policy, which go into the status.
    pub schedule: Schedule,
    /// Whether the plan will be different once this pass has created its children and written its status. It matters
    /// only for a kind that `settles_in_one_pass`, since any other gets a second pass anyway.
    pub needs_second_pass: bool,
    revisit: Option<Timestamp>,
    unknown: Option<Unknown>,
    /// How many children had been planned when a read first failed in [`Plan::attempt`].
    children_before_unknown: Option<usize>,
}

/// A limited supply of slots, such as a namespace's quota or the cluster's public ports. A pool is identified by the
/// resource whose objects hold the slots. An empty namespace means the whole cluster.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Pool {
    pub resource: &'static Resource,
    pub namespace: String,
}

/// The deletion of an object that is not a child, such as a stuck pod, or an older Viewer that exceeds the namespace's
/// cap.
#[derive(Clone, Debug)]
pub struct Deletion {
    pub resource: &'static Resource,
    pub object: Identity,
    /// Replaces the object's own grace period.
    pub grace: Option<Duration>,
    /// The event to emit after the deletion has succeeded.
    pub event: Event,
}

/// A change that makes an existing child safe, such as adding a login to a route or deleting the route. A safeguard is
/// applied even when the parent is invalid, and takes precedence over the plan's other changes to that child.
#[derive(Clone, Debug)]
pub enum Safeguard {
    Patch(Box<Child>),
    Delete(&'static Resource, String),
}

/// A merge patch for the parent itself.
#[derive(Clone, Debug)]
pub struct ParentPatch {
    pub patch: Value,
    /// Set if the patch stops the parent.
    pub stop: Option<Stop>,
}

/// A stop that berth makes by itself: its time, its cause, and the event that tells the user why.
#[derive(Clone, Debug)]
pub struct Stop {
    pub at: Timestamp,
    pub cause: StopCause,
    pub event: Event,
}

/// The limit for which berth stops a parent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StopCause {
    Idle,
    MaxRunTime,
}

impl StopCause {
    /// Returns the name of the cause, as used in annotations and metric labels.
    pub fn name(self) -> &'static str {
        match self {
            Self::Idle => "idle",
            Self::MaxRunTime => "max-run-time",
        }
    }
}

/// The reason why some or all of the children of an object, or of one part of it, cannot be planned.
#[derive(Clone, Debug)]
pub struct Obstacle {
    /// The affected part (see [`Child::part`]), or `None` for the whole object.
    pub part: Option<String>,
    pub cause: Cause,
}

impl Plan {
    #[cfg(test)]
    pub fn of(children: impl IntoIterator<Item = Child>) -> Self {
        Self { children: children.into_iter().collect(), ..Self::default() }
    }

    pub fn has_child(&self, resource: &Resource, name: &str) -> bool {
        self.children.iter().any(|child| child.is(resource, name))
    }

    /// Adds a child that must exist before all others.
    pub fn put_first(&mut self, child: Child) {
        self.children.insert(0, child);
        self.children_before_unknown = self.children_before_unknown.map(|count| count + 1);
    }

    /// Adds an obstacle that affects the whole object.
    pub fn block(&mut self, cause: Cause) {
        self.obstacles.push(Obstacle { part: None, cause });
    }

    /// Requests another pass at this time, even if nothing changes. If several times are requested, the earliest wins.
    pub fn revisit_at(&mut self, time: Timestamp) {
        self.revisit = Some(self.revisit.map_or(time, |earlier| earlier.min(time)));
    }

    pub fn revisit(&self) -> Option<Timestamp> {
        self.revisit
    }

    /// Runs a planning step that reads the cluster. If the read fails, the rest of the plan still goes ahead and the
    /// pass is retried later. A stop therefore never waits for an unrelated read.
    pub fn attempt(&mut self, part: impl FnOnce(&mut Self) -> Result<(), Unknown>) {
        if let Err(unknown) = part(self) {
            self.unknown.get_or_insert(unknown);
            self.children_before_unknown.get_or_insert(self.children.len());
        }
    }

    /// Removes the children from the plan and returns them.
    ///
    /// A step whose read failed may have left out a child on which later children depend. So children that were planned
    /// after the failure are updated if they exist, but are not created.
    pub fn take_children(&mut self) -> Vec<Child> {
        let mut children = std::mem::take(&mut self.children);
        children
            .iter_mut()
            .skip(self.children_before_unknown.unwrap_or(usize::MAX))
            .for_each(|child| child.create = false);
        children
    }

    /// Returns the first read that failed in [`Plan::attempt`]. If there is one, the plan is incomplete.
    pub fn unknown(&self) -> Option<Unknown> {
        self.unknown
    }

    /// Reduces the plan of an invalid object to the changes that are still safe: stopping a workload, retaining a
    /// volume, and protecting a route or a pod.
    ///
    /// An unwanted route is deleted only if `is_spec_intact`, which means that parsing dropped no value. A spec that
    /// lost a value may only appear to want no route.
    pub fn frozen(mut self, is_spec_intact: bool) -> Self {
        // The NetworkPolicy for the whole parent depends only on the parent's name, so an invalid spec cannot affect
        // it.
        let is_parents_network_policy = |child: &Child| *child.resource == NETWORK_POLICY && child.part.is_empty();
        self.children.retain(|child| {
            child.is_stopped()
                || child.deletion_policy == DeletionPolicy::Retain
                || is_parents_network_policy(child)
                || child.resource.is_route()
        });
        for child in self.children.iter_mut().filter(|child| !is_parents_network_policy(child)) {
            if child.resource.is_route() {
                // Leave the route unchanged, except for the label that keeps it out of backups.
                *child = Child::existing(child.resource, child.name());
                continue;
            }
            let power = child.power.map(|power| power.field);
            child.managed.retain(|field| Some(*field) == power);
            child.manifest = Object::new(json!({"metadata": {"name": child.name()}, "spec": child.manifest.spec()}));
            child.create = false;
            child.rollout = None;
            child.retired.clear();
        }
        self.unwanted.retain(|(resource, _)| is_spec_intact && resource.is_route());
        Self {
            children: self.children,
            unwanted: self.unwanted,
            safeguards: self.safeguards,
            needs_second_pass: true,
            unknown: self.unknown,
            ..Self::default()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_earliest_revisit_counts_in_whatever_order_they_are_asked_for() {
        let mut plan = Plan::default();
        let at = |second| Timestamp::from_second(second).unwrap();
        [30, 10, 20].into_iter().for_each(|second| plan.revisit_at(at(second)));
        assert_eq!(plan.revisit(), Some(at(10)));
    }
}
