//! What an object's status comes to, for all kinds: ready or why not, and how to reach it.

use serde::Serialize;

use super::{RECONCILED, UPDATE_PENDING};
use crate::framework::dynamic::AnyKind;
use crate::framework::kind::Outline;
use crate::framework::plan::StopCause;
use crate::k8s::condition::{Conditions, READY};
use crate::k8s::meta::stamp;
use crate::k8s::object::Object;
use crate::workspace::exposure::ROUTED;
use crate::workspace::lifecycle::{IDLE_STOP, RUN_TIME_STOP, is_announced, next_stop};

/// The fields are those of `berth status --output json`.
#[derive(Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    pub namespace: String,
    pub kind: &'static str,
    pub name: String,
    pub ready: Option<bool>,
    pub reason: String,
    pub message: String,
    pub update_pending: bool,
    /// The path or address that it has, whether or not a route leads there.
    pub url: Option<String>,
    /// Where a route leads to it.
    pub address: Option<String>,
    pub created: Option<String>,
    pub next_stop: Option<NextStop>,
    /// Why a limit cannot be applied to it.
    pub unjudged: Option<String>,
}

/// The earliest stop that the lifecycle policy has in view.
#[derive(Clone, PartialEq, Serialize)]
pub struct NextStop {
    pub time: String,
    pub cause: &'static str,
    /// Whether it is so near that its user has been warned.
    pub soon: bool,
    pub message: String,
}

impl NextStop {
    pub fn is_for_idleness(&self) -> bool {
        self.cause == StopCause::Idle.name()
    }
}

impl Summary {
    pub fn of(kind: &dyn AnyKind, object: Object) -> Self {
        let Outline { metadata, status, .. } = object.read();
        let is_stale = status.observed_generation.is_some_and(|seen| seen < metadata.generation);
        let (ready, reason, message) = match status.conditions.of_type(READY) {
            _ if metadata.is_terminating() => (Some(false), "Terminating", "it is being deleted"),
            None => (None, "", "berth has not reported on it, or the installed CRD keeps no conditions"),
            _ if is_stale => (None, "", "berth has not seen the latest edit yet"),
            Some(ready) => ((!ready.is_unknown()).then_some(ready.is_true()), ready.reason(), ready.message()),
        };
        let failing = |kind| status.conditions.if_false(kind).map_or("", |condition| condition.message());
        let messages = [if message.is_empty() { failing(ROUTED) } else { message }, failing(RECONCILED)];
        // Only the status knows the host, which is a setting of the operator's.
        let reported = object.status()["url"].as_str().filter(|url| !url.is_empty()).map(str::to_owned);
        // An upstream CRD may keep a URL and no conditions.
        let is_routed =
            status.conditions.if_true(ROUTED).is_some() || (status.conditions.is_empty() && reported.is_some());
        let url = kind.parse(object).parent.url();
        let next_stop =
            next_stop(&status.conditions).filter(|_| reason != "Stopped").map(|(time, condition)| NextStop {
                time: stamp(time),
                cause: if condition.kind == IDLE_STOP { StopCause::Idle } else { StopCause::MaxRunTime }.name(),
                soon: is_announced(condition),
                message: condition.message().to_owned(),
            });
        let mut limits = [IDLE_STOP, RUN_TIME_STOP].into_iter().filter_map(|kind| status.conditions.of_type(kind));
        let unjudged = limits.find(|limit| limit.is_unknown());
        Self {
            namespace: metadata.namespace,
            kind: kind.info().resource.kind,
            name: metadata.name,
            ready,
            reason: reason.to_owned(),
            message: joined(messages),
            update_pending: status.conditions.if_true(UPDATE_PENDING).is_some(),
            address: reported.or_else(|| url.clone()).filter(|_| is_routed),
            url,
            created: metadata.creation_timestamp,
            next_stop,
            unjudged: unjudged.map(|limit| limit.message().to_owned()),
        }
    }

    /// Returns the message, with a word on what lies ahead.
    pub fn why(&self, next_stop: &str) -> String {
        let update = if self.update_pending { "an update waits for the next restart" } else { "" };
        joined([&self.message, next_stop, self.unjudged.as_deref().unwrap_or_default(), update])
    }
}

fn joined<const N: usize>(notes: [&str; N]) -> String {
    notes.into_iter().filter(|note| !note.is_empty()).collect::<Vec<_>>().join("; ")
}
