//! Summarises the status of an object of any kind: whether it is ready, why not, and how to reach it.

use jiff::Timestamp;
use serde::Serialize;

use super::RECONCILED;
use crate::framework::dynamic::AnyKind;
use crate::framework::plan::StopCause;
use crate::k8s::condition::Conditions;
use crate::k8s::condition::UPDATE_PENDING;
use crate::k8s::meta::stamp;
use crate::k8s::object::Object;
use crate::workspace::exposure::ROUTED;
use crate::workspace::lifecycle::{IDLE_STOP, RUN_TIME_STOP, is_announced, next_stop};
use crate::workspace::state::{Phase, State};

/// The fields are those of `berth status --output json`.
#[derive(Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    pub namespace: String,
    pub kind: &'static str,
    pub name: String,
    #[serde(skip)]
    pub phase: Phase,
    pub ready: Option<bool>,
    pub reason: String,
    pub message: String,
    pub update_pending: bool,
    /// The object's path or address, whether or not a route leads there.
    pub url: Option<String>,
    /// The address at which a route serves the object. `None` if the object is not routed.
    pub address: Option<String>,
    pub created: Option<String>,
    pub next_stop: Option<NextStop>,
    /// Why the idle limit or the run time limit cannot be applied to the object.
    pub unjudged: Option<String>,
}

/// The earliest stop that the lifecycle policy has scheduled.
#[derive(Clone, PartialEq, Serialize)]
pub struct NextStop {
    pub time: String,
    pub cause: &'static str,
    /// Whether the stop is so near that the user has been warned.
    pub soon: bool,
    pub message: String,
}

impl Summary {
    pub fn of(kind: &dyn AnyKind, object: Object) -> Self {
        // The host is a setting of the operator, so the full URL can be read only from the status.
        let reported = object.status()["url"].as_str().filter(|url| !url.is_empty()).map(str::to_owned);
        let parent = kind.parse(object).parent;
        let metadata = parent.metadata();
        let description = parent.describe();
        let conditions = description.conditions;
        let state = State::of(metadata, &description, Timestamp::now());
        let failing = |kind| conditions.if_false(kind).map_or("", |condition| condition.message());
        let messages = [if state.message.is_empty() { failing(ROUTED) } else { &state.message }, failing(RECONCILED)];
        // With upstream's CRD installed, the stored status may have a URL but no conditions.
        let is_routed = conditions.if_true(ROUTED).is_some() || (conditions.is_empty() && reported.is_some());
        let url = description.url;
        let next_stop =
            next_stop(conditions).filter(|_| state.phase != Phase::Stopped).map(|(time, condition)| NextStop {
                time: stamp(time),
                cause: if condition.kind == IDLE_STOP { StopCause::Idle } else { StopCause::MaxRunTime }.name(),
                soon: is_announced(condition),
                message: condition.message().to_owned(),
            });
        let mut limits = [IDLE_STOP, RUN_TIME_STOP].into_iter().filter_map(|kind| conditions.of_type(kind));
        let unjudged = limits.find(|limit| limit.is_unknown());
        Self {
            namespace: metadata.namespace.clone(),
            kind: kind.info().resource.kind,
            name: metadata.name.clone(),
            phase: state.phase,
            ready: state.is_ready(),
            reason: state.reason.clone(),
            message: joined(messages),
            update_pending: conditions.if_true(UPDATE_PENDING).is_some(),
            address: reported.or_else(|| url.clone()).filter(|_| is_routed),
            url,
            created: metadata.creation_timestamp.clone(),
            next_stop,
            unjudged: unjudged.map(|limit| limit.message().to_owned()),
        }
    }

    /// Returns the message, followed by any notes on the next stop, a limit that cannot be applied and a pending
    /// update.
    pub fn why(&self, next_stop: &str) -> String {
        let update = if self.update_pending { "an update waits for the next restart" } else { "" };
        joined([&self.message, next_stop, self.unjudged.as_deref().unwrap_or_default(), update])
    }
}

fn joined<const N: usize>(notes: [&str; N]) -> String {
    notes.into_iter().filter(|note| !note.is_empty()).collect::<Vec<_>>().join("; ")
}
