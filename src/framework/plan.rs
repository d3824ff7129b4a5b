//! All that one pass should bring about for one object.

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

/// What a kind wants of one pass. Its parts only ever add to it, so none can undo another's wish.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    /// They are listed in the order of creation.
    pub children: Vec<Child>,
    /// Each is deleted if it exists and this parent controls it. No other child is ever pruned.
    pub unwanted: Vec<(&'static Resource, String)>,
    pub deletions: Vec<Deletion>,
    pub safeguards: Vec<Safeguard>,
    /// Each is written by itself, in order.
    pub parent_patches: Vec<ParentPatch>,
    pub obstacles: Vec<Obstacle>,
    /// It is set if the plan takes a place of something scarce, and so holds only while no other pass does that.
    pub pool: Option<Pool>,
    /// The stops that the lifecycle policy has ahead, for the status.
    pub schedule: Schedule,
    revisit: Option<Timestamp>,
    unknown: Option<Unknown>,
    /// How many children had been planned when a part first could not read.
    gap: Option<usize>,
}

/// Something scarce, by the objects that hold its places. An empty namespace stands for the whole cluster.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Pool {
    pub resource: &'static Resource,
    pub namespace: String,
}

/// The deletion of an object that is not a child, such as an evicted peer or a stuck pod.
#[derive(Clone, Debug)]
pub struct Deletion {
    pub resource: &'static Resource,
    pub object: Identity,
    /// Replaces the object's own grace period.
    pub grace: Option<Duration>,
    /// It is emitted once the deletion has happened.
    pub event: Event,
}

/// A change that makes an existing child safe. It is made even when the parent is invalid, and goes before whatever else
/// the plan has for that child.
#[derive(Clone, Debug)]
pub enum Safeguard {
    Patch(Box<Child>),
    Delete(&'static Resource, String),
}

/// A merge patch for the parent itself.
#[derive(Clone, Debug)]
pub struct ParentPatch {
    pub patch: Value,
    /// It is set if the patch stops the parent.
    pub stop: Option<Stop>,
}

/// When berth stops a parent, and the event that tells its user why.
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
    /// Returns it as annotations and metrics spell it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Idle => "idle",
            Self::MaxRunTime => "max-run-time",
        }
    }
}

/// Why a part of an object gets no children, or not all of them.
#[derive(Clone, Debug)]
pub struct Obstacle {
    /// `None` stands for the whole object.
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
        self.gap = self.gap.map(|gap| gap + 1);
    }

    /// Notes what keeps the whole object from having its children.
    pub fn block(&mut self, cause: Cause) {
        self.obstacles.push(Obstacle { part: None, cause });
    }

    /// Asks for another pass at this time though nothing changes. Of several such wishes the earliest counts.
    pub fn revisit_at(&mut self, time: Timestamp) {
        self.revisit = Some(self.revisit.map_or(time, |earlier| earlier.min(time)));
    }

    pub fn revisit(&self) -> Option<Timestamp> {
        self.revisit
    }

    /// Adds a part of the plan that needs to read the cluster. If it cannot, the other parts go ahead, so that a stop
    /// does not wait for an unrelated read, and the pass is tried again.
    pub fn attempt(&mut self, part: impl FnOnce(&mut Self) -> Result<(), Unknown>) {
        if let Err(unknown) = part(self) {
            self.unknown.get_or_insert(unknown);
            self.gap.get_or_insert(self.children.len());
        }
    }

    /// Takes the children out. Those after a part that could not read may depend on a child that it left out, so they
    /// are kept up where they exist and not created.
    pub fn take_children(&mut self) -> Vec<Child> {
        let mut children = std::mem::take(&mut self.children);
        children.iter_mut().skip(self.gap.unwrap_or(usize::MAX)).for_each(|child| child.create = false);
        children
    }

    /// Returns what a part of the plan could not read, if any is missing for that reason.
    pub fn unknown(&self) -> Option<Unknown> {
        self.unknown
    }

    /// Returns what can be trusted of an invalid object's plan: that it stops a workload, saves a volume, or protects
    /// a route or a pod. It closes a route only if the spec `is_legible`, since one that lost a value may only seem to want none.
    pub fn frozen(mut self, is_legible: bool) -> Self {
        // The whole parent's NetworkPolicy follows from its name alone.
        let isolates = |child: &Child| *child.resource == NETWORK_POLICY && child.part.is_empty();
        self.children.retain(|child| {
            child.is_stopped()
                || child.deletion_policy == DeletionPolicy::Retain
                || isolates(child)
                || child.resource.is_route()
        });
        for child in self.children.iter_mut().filter(|child| !isolates(child)) {
            if child.resource.is_route() {
                // A route stays as it is, but for the label that keeps it out of backups.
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
        self.unwanted.retain(|(resource, _)| is_legible && resource.is_route());
        Self {
            children: self.children,
            unwanted: self.unwanted,
            safeguards: self.safeguards,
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
