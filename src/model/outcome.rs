//! How a pass went, and what a kind makes of that for its status.

use serde_json::Value;

use super::child::is_route;
use super::condition::{Cause, Condition, Notice, READY};
use super::finding::{Finding, Level};
use super::resource::Resource;

/// The reason given when a child's name belongs to something else.
pub const NAME_TAKEN: &str = "NameTaken";
pub const QUOTA_EXCEEDED: &str = "QuotaExceeded";
pub const INVALID_SPEC: &str = "InvalidSpec";

/// A child that is not as planned.
#[derive(Clone, Debug)]
pub struct Failure {
    pub resource: &'static Resource,
    pub name: String,
    pub part: String,
    /// Whether the child exists and is ours, so that only a change to it failed.
    pub exists: bool,
    pub cause: Cause,
}

#[derive(Clone, Debug, Default)]
pub struct Outcome {
    /// The errors of the stored object.
    pub violations: Vec<Finding>,
    /// From the plan.
    pub obstacles: Vec<(String, Cause)>,
    pub failures: Vec<Failure>,
    /// Workloads whose template differs from the one that berth would render now.
    pub pending: Vec<String>,
}

impl Outcome {
    pub fn invalidity(&self) -> Option<Cause> {
        let list: Vec<_> = self.violations.iter().map(ToString::to_string).collect();
        (!list.is_empty()).then(|| Cause::trouble(INVALID_SPEC, list.join("; ")))
    }

    /// Whether a violation keeps the children as they are.
    pub fn is_frozen(&self) -> bool {
        self.violations.iter().any(|violation| violation.level == Level::Blocks)
    }

    /// What keeps `part` from being ready, before its pods are looked at. A route never does.
    pub fn blocker(&self, part: &str) -> Option<Cause> {
        let obstacle =
            || self.obstacles.iter().find(|(of, _)| of.is_empty() || of == part).map(|(_, cause)| cause.clone());
        let failure = || self.failures.iter().find(|failure| failure.part == part && !is_route(failure.resource));
        let frozen = self.invalidity().filter(|_| self.is_frozen());
        frozen.or_else(obstacle).or_else(|| failure().map(|failure| failure.cause.clone()))
    }
}

/// A kind's status. The engine adds `observedGeneration`, the conditions that all kinds share, and the times.
#[derive(Clone, Debug, Default)]
pub struct Report {
    /// The status without its conditions.
    pub fields: Value,
    pub conditions: Vec<Condition>,
    /// What is the case now. Each becomes an event when it starts to be.
    pub notices: Vec<Notice>,
    /// What this status records for the first time. Each is handed back to the kind once it has been stored.
    pub milestones: Vec<Value>,
}

impl Report {
    /// Starts with the `Ready` condition, and a Warning if the cause calls for one.
    pub fn new(fields: Value, not_ready: Option<&Cause>) -> Self {
        let notices = not_ready.and_then(Cause::notice).into_iter().collect();
        Self {
            fields,
            conditions: vec![Condition::unless(READY, not_ready, "Running")],
            notices,
            milestones: Vec::new(),
        }
    }
}

/// Something that the engine did, for a kind's own metrics.
pub enum Happening<'a> {
    CreateAttempted {
        resource: &'static Resource,
        succeeded: bool,
    },
    Amended(&'a Value),
    /// One of a report's milestones, now that the status is stored.
    Reached(&'a Value),
}
