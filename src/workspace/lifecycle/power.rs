//! The stop switch. A kind says whether a parent should run, and this switches its workloads and words its status.

use jiff::Timestamp;
use serde_json::{Value, json};

use super::{STOPPED, STOPPED_BY};
use crate::framework::cause::{Cause, Reason};
use crate::framework::child::{Child, Field, Power};
use crate::framework::finding::shorten;
use crate::framework::info::{KindInfo, StopSwitch};
use crate::framework::plan::StopCause;
use crate::k8s::json::Json;
use crate::k8s::meta::{ObjectMeta, stamp};

/// Whether a parent should run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RunState<'a> {
    Running,
    /// It holds the switch that starts the parent again, and what stopped it if that is on record.
    Stopped(StopSwitch, Option<&'a str>),
}

/// The field that switches a workload, with its two values.
pub struct PowerSwitch {
    pub field: Field,
    pub on: Value,
    pub off: Value,
}

impl PowerSwitch {
    /// Describes the switch of a Deployment or StatefulSet that runs this many pods.
    pub fn replicas(count: i32) -> Self {
        Self { field: &["spec", "replicas"], on: count.into(), off: 0.into() }
    }
}

impl<'a> RunState<'a> {
    /// Reads the state of a parent whose kind is stopped by an annotation.
    pub fn of(kind: &KindInfo, parent: &'a ObjectMeta) -> Self {
        Self::with_spec_field(kind, parent, None)
    }

    /// Reads the state of any parent. `value` is that of the spec's field, if the kind is stopped by one.
    pub fn with_spec_field(kind: &KindInfo, parent: &'a ObjectMeta, value: Option<bool>) -> Self {
        let is_off = |switch: &StopSwitch| match switch {
            StopSwitch::Annotation(key) => parent.annotation(key).is_some(),
            StopSwitch::SpecField(_) => value == Some(false),
        };
        kind.stop_switch
            .filter(is_off)
            .map_or(Self::Running, |switch| Self::Stopped(switch, parent.annotation(STOPPED_BY)))
    }

    pub fn is_running(self) -> bool {
        self == Self::Running
    }

    /// Switches the workload on or off, and keeps it so.
    pub fn apply(self, workload: Child, switch: PowerSwitch) -> Child {
        let field = switch.field;
        self.apply_at_creation(workload, switch).managing(&[field])
    }

    /// Creates the workload switched on or off, and leaves one that exists as it is.
    pub fn apply_at_creation(self, mut workload: Child, PowerSwitch { field, on, off }: PowerSwitch) -> Child {
        let is_on = self.is_running() && on != off;
        workload.manifest.set(field, if is_on { on } else { off });
        Child { power: Some(Power { field, is_on, mark: None }), ..workload }
    }

    /// Holds a Deployment at no pods while its parent is stopped, and gives it one at the start. At other times its
    /// number of pods is whatever anybody makes it.
    pub fn apply_while_stopped(self, deployment: Child) -> Child {
        let switch = PowerSwitch::replicas(1);
        let power = Some(Power { field: switch.field, is_on: self.is_running(), mark: Some(STOPPED) });
        match self {
            Self::Running => Child { power, ..deployment },
            Self::Stopped(..) => Child { power, ..self.apply(deployment, switch).annotated(STOPPED, "true") },
        }
    }

    /// Says of a stopped parent that it is, why, and how to start it.
    pub fn cause(self) -> Option<Cause> {
        let Self::Stopped(switch, by) = self else { return None };
        Some(Reason::Stopped.because(format!("{}; {} to start it", how_stopped(by), switch.how_to_start())))
    }
}

/// Puts the record of what stopped a parent into words.
pub fn how_stopped(by: Option<&str>) -> String {
    match by {
        None | Some("") => "it is stopped".to_owned(),
        Some(by) if by == StopCause::Idle.name() => "it was stopped because it was idle".to_owned(),
        Some(by) if by == StopCause::MaxRunTime.name() => "it was stopped at its maximum run time".to_owned(),
        Some(user) => format!("it was stopped by {}", shorten(user, 200)),
    }
}

/// Says why a parent's workload is switched on or off. A client such as kubectl or Helm leaves no name.
pub fn why_switched(switch: StopSwitch, is_on: bool, parent: &ObjectMeta) -> String {
    match (switch, is_on, parent.annotation(STOPPED_BY)) {
        (_, false, Some(by)) => how_stopped(Some(by)),
        (StopSwitch::Annotation(key), false, None) => format!("it has the annotation {key}"),
        (StopSwitch::Annotation(key), true, _) => format!("it does not have the annotation {key}"),
        (StopSwitch::SpecField(name), ..) => format!("spec.{name} is {is_on}"),
    }
}

/// Returns the merge patch that stops a parent, and says who or what did.
pub fn stop_patch(switch: StopSwitch, now: Timestamp, by: Option<&str>) -> Value {
    let mut patch = json!({"metadata": {"annotations": {STOPPED_BY: by}}});
    match switch {
        StopSwitch::Annotation(key) => patch.set(&["metadata", "annotations", key], stamp(now)),
        StopSwitch::SpecField(name) => patch.set(&["spec", name], false),
    }
    patch
}

pub fn start_patch(switch: StopSwitch) -> Value {
    let mut patch = json!({"metadata": {"annotations": {STOPPED_BY: null}}});
    match switch {
        StopSwitch::Annotation(key) => patch.set(&["metadata", "annotations", key], Value::Null),
        StopSwitch::SpecField(name) => patch.set(&["spec", name], true),
    }
    patch
}
