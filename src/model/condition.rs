//! Status conditions, and the causes and events that go with them.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::finding::shorten;
use super::json::Json;
use super::object::stamp;

pub const READY: &str = "Ready";
const LONGEST_MESSAGE: usize = 2048;

/// One aspect of an object's state.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Condition {
    /// The aspect, such as `Ready`.
    #[serde(rename = "type")]
    pub kind: String,
    /// `True`, `False` or `Unknown`.
    pub status: String,
    /// The cause in one word, for programs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The cause, for people.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// When `status` last changed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub last_transition_time: Option<String>,
    /// Copied from a pod's condition.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub last_probe_time: Option<String>,
    /// Copied from a Deployment's condition.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub last_update_time: Option<String>,
}

impl Condition {
    pub(crate) fn new(kind: &str, status: bool, reason: &str, message: &str) -> Self {
        Self {
            kind: kind.to_owned(),
            status: if status { "True" } else { "False" }.to_owned(),
            reason: Some(reason.to_owned()),
            message: Some(shorten(message, LONGEST_MESSAGE)),
            ..Self::default()
        }
    }

    pub(crate) fn unknown(kind: &str, reason: &str, message: &str) -> Self {
        Self { status: "Unknown".to_owned(), ..Self::new(kind, false, reason, message) }
    }

    /// True with `fine` as its reason, or false with the cause.
    pub(crate) fn unless(kind: &str, cause: Option<&Cause>, fine: &str) -> Self {
        match cause {
            Some(cause) => Self::new(kind, false, cause.reason, &cause.message),
            None => Self::new(kind, true, fine, ""),
        }
    }

    /// The conditions of a pod, a workload or a stored status.
    pub(crate) fn all_of(status: &Value) -> impl Iterator<Item = Self> {
        status["conditions"].items().iter().filter_map(|condition| Self::deserialize(condition).ok())
    }

    /// Fills in a missing transition time: the stored one while the status is the same, so that nothing changes at rest.
    pub(crate) fn settle(mut self, stored: &Value, now: Timestamp) -> Self {
        let before = stored["conditions"].find("type", &self.kind);
        let since = before["lastTransitionTime"].as_str().filter(|_| before["status"] == self.status);
        self.last_transition_time.get_or_insert_with(|| since.map_or_else(|| stamp(now), str::to_owned));
        self
    }
}

/// Why something is not ready.
#[derive(Clone, Debug, PartialEq)]
pub struct Cause {
    pub reason: &'static str,
    pub message: String,
    /// Whether somebody should act, as opposed to wait.
    pub is_trouble: bool,
}

impl Cause {
    pub fn trouble(reason: &'static str, message: impl Into<String>) -> Self {
        Self { reason, message: message.into(), is_trouble: true }
    }

    pub fn waiting(reason: &'static str, message: impl Into<String>) -> Self {
        Self { reason, message: message.into(), is_trouble: false }
    }

    pub fn notice(&self) -> Option<Notice> {
        self.is_trouble.then(|| Notice::warning(self.reason, &self.message))
    }
}

/// The content of an event.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Notice {
    pub is_warning: bool,
    pub reason: String,
    pub message: String,
}

impl Notice {
    pub fn warning(reason: &str, message: impl Into<String>) -> Self {
        Self { is_warning: true, reason: reason.to_owned(), message: message.into() }
    }

    pub fn normal(reason: &str, message: impl Into<String>) -> Self {
        Self { is_warning: false, ..Self::warning(reason, message) }
    }
}
