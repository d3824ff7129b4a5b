//! A Submarine's status: its overall state, which every pass computes anew, and which components are not ready.

use super::api::{SubmarineState, SubmarineStatus};
use super::components::{self, Component, Role};
use super::render::{self, RESOURCE_EXISTS, ROUTE};
use super::{INFO, Submarine, Submarines, storage};
use crate::framework::cause::{Cause, Event, Reason};
use crate::framework::child::REFRESH;
use crate::framework::outcome::{Failure, Outcome, Report};
use crate::framework::record::{RECORD, Record};
use crate::framework::view::{Context, Unknown};
use crate::k8s::condition::{Condition, READY};
use crate::k8s::resource::CLAIM;
use crate::k8s::workload::{self, Workload};
use crate::workspace::diagnosis;
use crate::workspace::lifecycle::RunState;

/// A component with its workload.
struct Observed<'a> {
    component: &'a Component,
    live: Option<Workload>,
    /// Why the component is not ready. `None` if it is ready or disabled.
    cause: Option<Cause>,
}

/// The overall state of a Submarine, with the values that upstream's clients know.
enum State {
    Creating,
    Running,
    Failed(String),
}

pub fn report(
    kind: &Submarines,
    submarine: &Submarine,
    outcome: &Outcome,
    cx: Context,
) -> Result<Report<SubmarineStatus>, Unknown> {
    let components = components::all(kind, submarine);
    let observed =
        components.iter().map(|component| observe(submarine, component, cx)).collect::<Result<Vec<_>, _>>()?;
    let blocker = blocker(outcome);
    let not_ready = blocker.clone().or_else(|| components_not_ready(&observed));
    let is_new = submarine.status.submarine_state.state.is_empty();
    let state = match error(blocker, &observed) {
        _ if is_new => State::Creating,
        Some(error) => State::Failed(error),
        None if not_ready.is_some() => State::Creating,
        None => State::Running,
    };

    let count = |role, of: fn(&workload::Status) -> i32| {
        let live = observed.iter().find(|each| each.component.role == role).and_then(|each| each.live.as_ref());
        live.map_or(0, |live| of(&live.status))
    };
    let status = SubmarineStatus {
        available_server_replicas: count(Role::Server, |status| status.available_replicas),
        available_database_replicas: count(Role::Database, |status| status.ready_replicas),
        submarine_state: state.field(),
        url: kind.address(submarine).unwrap_or_default(),
        ..SubmarineStatus::default()
    };
    let mut report = Report {
        status,
        conditions: vec![Condition::unless(READY, not_ready.as_ref(), "Running")],
        revisit: observed.iter().filter_map(|each| each.cause.as_ref()?.until).min(),
        ..Report::default()
    };
    if is_new {
        report.events.push(Event::normal("SubmarineAdded", format!("Submarine {} was added", submarine.name())));
    }
    report.events.push(state.event(submarine.name()));
    report.events.extend(not_ready.filter(|cause| cause.reason == RESOURCE_EXISTS).and_then(|cause| cause.event()));
    for Observed { component, cause, .. } in observed.iter().filter(|each| each.component.is_enabled) {
        report.conditions.push(Condition::unless(&format!("{:?}Ready", component.role), cause.as_ref(), "Running"));
    }
    report.conditions.extend(storage::retention(submarine, &components, cx)?);
    kind.exposure.report_routes(&[ROUTE.to_owned()], &submarine.metadata, outcome, cx, &mut report)?;
    warn(&mut report, "ExpansionRefused", "ExpansionRefused", refused_expansions(outcome));
    warn(&mut report, "SpecDiffers", "NotInEffect", fields_not_in_effect(submarine, &observed, cx)?);
    report.events.extend(observed.iter().filter_map(adopted_init_container_warning));
    Ok(report)
}

fn observe<'a>(submarine: &Submarine, component: &'a Component, cx: Context) -> Result<Observed<'a>, Unknown> {
    let live = component.live(submarine, cx)?;
    let cause =
        if component.is_enabled { diagnosis::not_ready(&INFO, RunState::Running, live.as_ref(), cx)? } else { None };
    Ok(Observed { component, live, cause })
}

impl State {
    fn field(&self) -> SubmarineState {
        let (state, error) = match self {
            Self::Creating => ("CREATING", ""),
            Self::Running => ("RUNNING", ""),
            Self::Failed(error) => ("FAILED", error.as_str()),
        };
        SubmarineState { state: state.to_owned(), error_message: error.to_owned() }
    }

    fn event(&self, name: &str) -> Event {
        match self {
            Self::Creating => Event::normal("SubmarineCreating", format!("Submarine {name} was creating")),
            Self::Running => Event::normal("SubmarineRunning", format!("Submarine {name} was running")),
            Self::Failed(error) => Event::warning("SubmarineFailed", format!("Submarine {name} was failed: {error}")),
        }
    }
}

/// Returns the message that makes the Submarine `FAILED`: the cause that blocks a child, or else the API server's
/// refusal of a pod.
fn error(blocker: Option<Cause>, observed: &[Observed]) -> Option<String> {
    let refusal = |each: &Observed| {
        let message = diagnosis::replica_failure(each.live.as_ref().filter(|_| each.component.is_enabled)?)?;
        Some(format!("failed creating replicas of {}, message: {message}", each.component.name()))
    };
    blocker.filter(Cause::needs_action).map(|cause| cause.message).or_else(|| observed.iter().find_map(refusal))
}

/// Returns the cause of the first component that needs attention, or else a cause that lists all components that are
/// starting.
fn components_not_ready(observed: &[Observed]) -> Option<Cause> {
    let waiting: Vec<_> =
        observed.iter().filter_map(|each| Some((each.component.role.key(), each.cause.as_ref()?))).collect();
    if let Some((key, cause)) = waiting.iter().find(|(_, cause)| cause.needs_action()) {
        return Some(cause.in_part(key));
    }
    let keys: Vec<_> = waiting.iter().map(|(key, _)| *key).collect();
    (!keys.is_empty()).then(|| Reason::Starting.because(format!("waiting for {}", keys.join(", "))))
}

fn is_expansion(failure: &Failure) -> bool {
    *failure.resource == CLAIM && failure.exists
}

/// Returns the cause that blocks the Submarine. Another owner's object under a child's name blocks it, even if that
/// child is the route. A refused expansion of a claim does not.
fn blocker(outcome: &Outcome) -> Option<Cause> {
    if let Some(foreign) = outcome.failures.iter().find(|failure| failure.cause.reason == Reason::NameTaken) {
        return Some(render::exists_already(&foreign.name));
    }
    let mut outcome = outcome.clone();
    outcome.failures.retain(|failure| !is_expansion(failure));
    outcome.blocker()
}

/// Returns the first line of each refused claim expansion. The rest of the API server's message is a diff of its own Go
/// structs.
fn refused_expansions(outcome: &Outcome) -> Vec<String> {
    let refusals = outcome.failures.iter().filter(|failure| is_expansion(failure));
    refusals.filter_map(|failure| failure.cause.message.lines().next().map(str::to_owned)).collect()
}

fn fields_not_in_effect(submarine: &Submarine, observed: &[Observed], cx: Context) -> Result<Vec<String>, Unknown> {
    let mut messages = Vec::new();
    for Observed { component, live, .. } in observed {
        messages.extend(storage::held_size_message(submarine, component, cx)?);
        messages.extend(live.as_ref().and_then(|live| render::held_field_message(submarine, component, live)));
    }
    if submarine.spec.minio.enabled == Some(false) {
        messages.push("spec.minio.enabled is not in effect: the server cannot start without MinIO".to_owned());
    }
    Ok(messages)
}

/// Adds a condition that lists the messages, if there are any, and a Warning for each.
fn warn(report: &mut Report<SubmarineStatus>, condition: &str, reason: &str, messages: Vec<String>) {
    if !messages.is_empty() {
        report.conditions.push(Condition::new(condition, true, reason, &messages.join("; ")));
    }
    report.events.extend(messages.into_iter().map(|message| Event::warning(reason, message)));
}

/// Returns a warning if an adopted workload still has upstream's init container that creates its bucket.
fn adopted_init_container_warning(Observed { component, live, .. }: &Observed) -> Option<Event> {
    let live = live.as_ref().filter(|_| component.bucket.is_some())?;
    if Record::read(live.metadata.annotation(RECORD)).is_some_and(|record| record.adopted.is_none()) {
        return None;
    }
    let message = format!(
        "{} still has upstream's init container, whose script and image may no longer work at its next restart. Give the annotation {REFRESH} a new value to replace it, which restarts the pods",
        component.name()
    );
    Some(Event::warning("AdoptedTemplate", message))
}
