//! The facts behind a condition's message, as data. The message is written for somebody with kubectl. The gate's pages
//! write their own sentences from these facts, for somebody who has only a browser.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::read::is_default;

/// The facts behind a condition's message. Each field is set only where it applies.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Details {
    /// What is wrong, without the commands that the message advises.
    #[serde(skip_serializing_if = "is_default")]
    pub problem: String,
    /// The present step of a start: `EarlierPod`, `Node`, `NewNode`, `Volumes`, `Image` or `Server`.
    #[serde(skip_serializing_if = "is_default")]
    pub step: String,
    /// The end of the output of a container that crashed.
    #[serde(skip_serializing_if = "is_default")]
    pub last_lines: String,
    /// The limit that was or will be reached: an amount of memory, or a length of time.
    #[serde(skip_serializing_if = "is_default")]
    pub limit: String,
    /// The uid of the pod that was interrupted.
    #[serde(skip_serializing_if = "is_default")]
    pub pod: String,
    /// What there is too little of.
    #[serde(skip_serializing_if = "is_default")]
    pub shortage: Option<Shortage>,
}

/// A resource of which a quota or the nodes have too little for a pod.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Shortage {
    /// The resource, such as `memory`.
    #[serde(skip_serializing_if = "is_default")]
    pub resource: String,
    /// How much the pod asks for.
    #[serde(skip_serializing_if = "is_default")]
    pub requested: String,
    /// How much the quota allows, or the largest node has.
    #[serde(skip_serializing_if = "is_default")]
    pub allowed: String,
    /// Whether the pod would not fit even by itself, so that waiting cannot help.
    #[serde(skip_serializing_if = "is_default")]
    pub too_large: bool,
}
