//! The outcome of a pass's writes, and the status report that a kind derives from it.

use jiff::Timestamp;

use super::cause::{Cause, Event, Reason};
use super::finding::{Finding, Level};
use super::plan::{Obstacle, Stop};
use super::usage::Schedule;
use crate::k8s::condition::{Condition, READY};
use crate::k8s::resource::Resource;

/// What went wrong in one pass, or has been left for later.
#[derive(Clone, Debug, Default)]
pub struct Outcome {
    /// The validation errors of the stored object.
    pub violations: Vec<Finding>,
    pub obstacles: Vec<Obstacle>,
    pub failures: Vec<Failure>,
    /// The writes that the API server refused, and the writes that berth skipped because something else keeps undoing
    /// them.
    pub refusals: Vec<Cause>,
    /// Workloads whose template differs from the one that berth would render now.
    pub pending: Vec<PendingUpdate>,
    /// The upcoming stops of the lifecycle policy. The engine adds their conditions and events to the status.
    pub schedule: Schedule,
}

/// A change to a pod template that berth has postponed, to avoid restarting the pods.
#[derive(Clone, Debug)]
pub struct PendingUpdate {
    /// The workload's kind and name.
    pub workload: String,
    /// The paths in the template that would change.
    pub fields: Vec<String>,
}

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

impl Outcome {
    pub fn invalidity(&self) -> Option<Cause> {
        let list: Vec<_> = self.violations.iter().map(ToString::to_string).collect();
        (!list.is_empty()).then(|| Reason::InvalidSpec.because(list.join("; ")))
    }

    /// Returns what keeps the whole object from being ready, whatever the state of its pods: a blocking violation, an
    /// obstacle or a failed child. A failed route does not count.
    pub fn blocker(&self) -> Option<Cause> {
        self.blocker_of("")
    }

    /// Like `blocker`, for one part of the object.
    pub fn blocker_of(&self, part: &str) -> Option<Cause> {
        if self.violations.iter().any(|violation| violation.level == Level::Blocks) {
            return self.invalidity();
        }
        let obstacles = self.obstacles.iter().filter(|obstacle| obstacle.part.as_deref().is_none_or(|of| of == part));
        let failures = self.failures.iter().filter(|failure| failure.part == part && !failure.resource.is_route());
        obstacles.map(|obstacle| &obstacle.cause).chain(failures.map(|failure| &failure.cause)).next().cloned()
    }
}

/// A kind's status, with the events that go with it. The engine adds `observedGeneration`, the conditions that all
/// kinds share, and the times.
#[derive(Clone, Debug, Default)]
pub struct Report<Status> {
    /// The kind's own status. The engine replaces its conditions with `conditions`.
    pub status: Status,
    pub conditions: Vec<Condition>,
    /// Events that describe the current state. The engine emits each one when it first appears, and not on every pass.
    pub events: Vec<Event>,
    /// The engine passes these to the kind's metrics after the status has been stored.
    pub milestones: Vec<Milestone>,
    /// When to compute the status again, even if nothing has changed.
    pub revisit: Option<Timestamp>,
    pub style: Style,
}

/// Adapts the conditions that the shared code adds to what a kind's existing clients expect.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Style {
    #[default]
    Usual,
    /// A condition has a reason only while it is false.
    ReasonsOnlyWhenFalse,
    /// The status has no conditions at all, unless one of them is a warning.
    SilentUnlessWarning,
}

impl Style {
    /// Applies the style to a report. The first `own` conditions come from the kind itself, and keep their reasons.
    pub fn apply<Status>(self, report: &mut Report<Status>, own: usize) {
        if self == Self::Usual {
            return;
        }
        for condition in report.conditions.iter_mut().skip(own).filter(|condition| !condition.is_false()) {
            condition.reason = None;
        }
        if self == Self::SilentUnlessWarning && report.events.is_empty() {
            report.conditions.clear();
        }
    }
}

impl<Status> Report<Status> {
    /// Creates a report with the `Ready` condition. If `not_ready` is a cause that needs someone to act, the report
    /// also gets a Warning event.
    pub fn new(status: Status, not_ready: Option<&Cause>) -> Self {
        Self {
            status,
            conditions: vec![Condition::unless(READY, not_ready, "Running")],
            events: not_ready.and_then(Cause::event).into_iter().collect(),
            milestones: Vec::new(),
            revisit: not_ready.and_then(|cause| cause.until),
            style: Style::Usual,
        }
    }
}

/// A state that a status records for the first time, with the time it took to reach that state. Milestones feed a
/// kind's metrics.
#[derive(Clone, Debug)]
pub struct Milestone {
    pub labels: Vec<(&'static str, String)>,
    pub seconds: i64,
}

/// Something that the engine did, for a kind's own metrics.
pub enum Observation<'a> {
    CreateAttempted { resource: &'static Resource, succeeded: bool },
    Stopped(&'a Stop),
    Reached(&'a Milestone),
}
