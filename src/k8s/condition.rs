//! The conditions of a status, as pods, workloads and berth's own kinds have them.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::details::Details;
use super::meta::time;

pub const READY: &str = "Ready";
/// A pod runs something other than what a start would give it now.
pub const UPDATE_PENDING: &str = "UpdatePending";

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
    /// When the workspace will be stopped, on the conditions that announce a stop.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stop_time: Option<String>,
    /// The facts behind the message, for programs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub details: Option<Box<Details>>,
}

impl Condition {
    pub(crate) fn is_true(&self) -> bool {
        self.status == "True"
    }

    pub(crate) fn is_unknown(&self) -> bool {
        !self.is_true() && !self.is_false()
    }

    pub(crate) fn is_false(&self) -> bool {
        self.status == "False"
    }

    pub(crate) fn reason(&self) -> &str {
        self.reason.as_deref().unwrap_or_default()
    }

    pub(crate) fn since(&self) -> Option<Timestamp> {
        time(self.last_transition_time.as_deref()?)
    }

    pub(crate) fn message(&self) -> &str {
        self.message.as_deref().unwrap_or_default()
    }
}

/// Finds a condition in a list by its type.
pub trait Conditions {
    fn of_type(&self, kind: &str) -> Option<&Condition>;

    fn if_true(&self, kind: &str) -> Option<&Condition> {
        self.of_type(kind).filter(|condition| condition.is_true())
    }

    fn if_false(&self, kind: &str) -> Option<&Condition> {
        self.of_type(kind).filter(|condition| condition.is_false())
    }
}

impl Conditions for [Condition] {
    fn of_type(&self, kind: &str) -> Option<&Condition> {
        self.iter().find(|condition| condition.kind == kind)
    }
}
