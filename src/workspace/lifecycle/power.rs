//! The stop switch. From whether a parent should run, this module starts or stops its workloads and writes the status
//! message of a stopped parent.

use jiff::Timestamp;
use serde_json::{Value, json};

use super::{KEEP_UNTIL, RESTART, STOPPED, STOPPED_BY};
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
    /// The parent is stopped. The fields are its stop switch and the value of its `stopped-by` annotation, if any.
    Stopped(StopSwitch, Option<&'a str>),
}

/// The field that starts and stops a workload, with its value for each state.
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

    /// Reads the state of any parent. If the kind is stopped by a spec field, `value` is the value of that field.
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

    /// Switches the workload on or off, and has the engine restore the field if someone changes it.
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

    /// Keeps a Deployment at zero replicas while its parent is stopped, and scales it to one when the parent starts.
    /// While the parent runs, others may scale the Deployment freely.
    pub fn apply_while_stopped(self, deployment: Child) -> Child {
        let switch = PowerSwitch::replicas(1);
        let power = Some(Power { field: switch.field, is_on: self.is_running(), mark: Some(STOPPED) });
        match self {
            Self::Running => Child { power, ..deployment },
            Self::Stopped(..) => Child { power, ..self.apply(deployment, switch).annotated(STOPPED, "true") },
        }
    }

    /// For a stopped parent, returns a cause that says why it is stopped and how to start it.
    pub fn cause(self) -> Option<Cause> {
        let Self::Stopped(switch, by) = self else { return None };
        Some(Reason::Stopped.because(format!("{}; {} to start it", how_stopped(by), switch.how_to_start())))
    }
}

/// Turns the value of the `stopped-by` annotation into a phrase for the user.
pub fn how_stopped(by: Option<&str>) -> String {
    match by {
        None | Some("") => "it is stopped".to_owned(),
        Some(by) if by == StopCause::Idle.name() => "it was stopped because it was idle".to_owned(),
        Some(by) if by == StopCause::MaxRunTime.name() => "it was stopped at its maximum run time".to_owned(),
        Some(user) => format!("it was stopped by {}", shorten(user, 200)),
    }
}

/// Explains why a parent's workload is switched on or off. A client such as kubectl or Helm does not set `stopped-by`,
/// and the text then names the switch.
pub fn why_switched(switch: StopSwitch, is_on: bool, parent: &ObjectMeta) -> String {
    match (switch, is_on, parent.annotation(STOPPED_BY)) {
        (_, false, Some(by)) => how_stopped(Some(by)),
        (StopSwitch::Annotation(key), false, None) => format!("it has the annotation {key}"),
        (StopSwitch::Annotation(key), true, _) => format!("it does not have the annotation {key}"),
        (StopSwitch::SpecField(name), ..) => format!("spec.{name} is {is_on}"),
    }
}

/// Returns the merge patch that stops a parent and records who or what stopped it.
pub fn stop_patch(switch: StopSwitch, now: Timestamp, by: Option<&str>) -> Value {
    let mut patch = json!({"metadata": {"annotations": {STOPPED_BY: by, RESTART: null}}});
    match switch {
        StopSwitch::Annotation(key) => patch.set(&["metadata", "annotations", key], stamp(now)),
        StopSwitch::SpecField(name) => patch.set(&["spec", name], false),
    }
    patch
}

/// Returns the merge patch that puts the idle stop off until this time. `None` undoes that.
pub fn keep_patch(until: Option<Timestamp>) -> Value {
    json!({"metadata": {"annotations": {KEEP_UNTIL: until.map(stamp)}}})
}

pub fn start_patch(switch: StopSwitch) -> Value {
    let mut patch = json!({"metadata": {"annotations": {STOPPED_BY: null, RESTART: null}}});
    match switch {
        StopSwitch::Annotation(key) => patch.set(&["metadata", "annotations", key], Value::Null),
        StopSwitch::SpecField(name) => patch.set(&["spec", name], true),
    }
    patch
}
