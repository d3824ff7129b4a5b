//! How a pass went, and what a kind makes of that for its status.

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
    /// The errors of the stored object.
    pub violations: Vec<Finding>,
    pub obstacles: Vec<Obstacle>,
    pub failures: Vec<Failure>,
    /// The writes that the API server refused, and those that berth held back because something keeps undoing them.
    pub refusals: Vec<Cause>,
    /// Workloads whose template differs from the one that berth would render now.
    pub pending: Vec<PendingUpdate>,
    /// The stops that lie ahead. The engine adds its conditions and events to the status.
    pub schedule: Schedule,
}

/// A change to a pod template that waits, so that nothing restarts.
#[derive(Clone, Debug)]
pub struct PendingUpdate {
    /// The workload's kind and name.
    pub workload: String,
    /// The paths within the template.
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

    /// Returns what keeps the whole object from being ready, before its pods are looked at. A route never does.
    pub fn blocker(&self) -> Option<Cause> {
        self.blocker_of("")
    }

    /// Does the same for one part of the object.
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
    /// These say what is the case now. Each is emitted when it starts to be.
    pub events: Vec<Event>,
    /// Each is handed back to the kind once the status has been stored.
    pub milestones: Vec<Milestone>,
    /// When the status is due again though nothing has changed.
    pub revisit: Option<Timestamp>,
    pub style: Style,
}

/// How the conditions that the shared code adds must look to a kind's existing clients.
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
    /// Applies the style to a report, whose first `own` conditions are the kind's.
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
    /// Starts with the `Ready` condition, and a Warning if the cause calls for one.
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

/// Something that a status records for the first time, and how long it took to get there.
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
