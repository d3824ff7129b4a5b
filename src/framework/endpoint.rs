//! The HTTP endpoints of a workspace. Both its route and the gate's proxying are derived from them.

use std::collections::BTreeMap;

use serde_json::Value;

/// A path prefix, and the Service and the port that serve it.
#[derive(Clone, Debug, Default)]
pub struct Endpoint {
    /// The path prefix to match. An empty prefix matches every path. A trailing slash makes Istio match whole segments,
    /// as Gateway API always does.
    pub prefix: String,
    pub rewrite: Rewrite,
    /// The request headers to set.
    pub headers: Option<BTreeMap<String, String>>,
    pub timeout: Timeout,
    /// The Service's host name, for Istio. The first DNS label is the name of the Service.
    pub host: String,
    pub port: u16,
    /// An Ingress refers to the port by this name.
    pub port_name: &'static str,
    /// The pod's own port, as a number or a name. The gate connects to this port directly, and never to the Service.
    pub target_port: Value,
    /// The part of the workspace that serves this endpoint, if the workspace has several parts. See
    /// `KindInfo::part_of`.
    pub part: Option<String>,
}

/// How an endpoint's prefix is rewritten before the request reaches the pod.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Rewrite {
    /// The path is unchanged.
    #[default]
    None,
    To(String),
    /// The prefix is removed. An Ingress then matches a path that is only the prefix if `matches_bare_prefix` is set.
    Strip {
        matches_bare_prefix: bool,
    },
}

/// How long a request may take.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Timeout {
    #[default]
    None,
    /// A timeout for the request, as the Go duration that the user wrote.
    Request(String),
    /// A timeout for both the request and each attempt to reach the pod.
    Seconds(u32),
}

impl Rewrite {
    /// Returns a rewrite to `chosen`. If the user chose none, the prefix is rewritten to itself, as in upstream's
    /// VirtualServices.
    pub fn chosen_or(chosen: &str, prefix: &str) -> Self {
        Self::To(if chosen.is_empty() { prefix } else { chosen }.to_owned())
    }
}

impl Endpoint {
    pub fn service(&self) -> &str {
        self.host.split('.').next().unwrap_or_default()
    }
}
