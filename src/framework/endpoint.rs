//! One way into a workspace. A route and the gate are both made from these.

use std::collections::BTreeMap;

use serde_json::Value;

/// A path prefix, and the Service and the port that serve it.
#[derive(Clone, Debug, Default)]
pub struct Endpoint {
    /// An empty one matches every path. A trailing slash makes Istio match whole segments, as Gateway API always does.
    pub prefix: String,
    pub rewrite: Rewrite,
    /// The request headers to set.
    pub headers: Option<BTreeMap<String, String>>,
    pub timeout: Timeout,
    /// The Service as Istio is to name it. Its first label is the Service's name.
    pub host: String,
    pub port: u16,
    /// An Ingress refers to the port by this name.
    pub port_name: &'static str,
    /// The pod's own port, as a number or a name. The gate sends there, and never to the Service.
    pub target_port: Value,
    /// The part of the workspace that serves it, if the workspace has several. See `KindInfo::part_of`.
    pub part: Option<String>,
}

/// What the pod sees in place of an endpoint's prefix.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Rewrite {
    /// It sees the prefix itself.
    #[default]
    None,
    To(String),
    /// It sees only what follows the prefix. An Ingress then matches the bare prefix only if this says so.
    Strip {
        matches_bare_prefix: bool,
    },
}

/// How long a request may take.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Timeout {
    #[default]
    None,
    /// It is a Go duration, as the user wrote it.
    Request(String),
    /// It limits both the request and each attempt to reach the pod.
    Seconds(u32),
}

impl Rewrite {
    /// Returns the user's rewrite, or else one to the prefix itself, which is how upstream's VirtualServices have it.
    pub fn chosen_or(chosen: &str, prefix: &str) -> Self {
        Self::To(if chosen.is_empty() { prefix } else { chosen }.to_owned())
    }
}

impl Endpoint {
    pub fn service(&self) -> &str {
        self.host.split('.').next().unwrap_or_default()
    }
}
