//! A kind's description of a route, independent of the back end.

use std::fmt;

use serde_json::Value;

use crate::framework::codes::{INVALID_VALUE, REWRITE_WITHOUT_SLASH};
use crate::framework::endpoint::Endpoint;
use crate::framework::field::FieldPath;
use crate::framework::finding::{Finding, quote};

/// A set of hosts and gateways, and the endpoints that they lead to.
#[derive(Clone, Debug)]
pub struct Route {
    pub name: String,
    pub labels: Value,
    /// `*` stands for any host.
    pub hosts: Vec<String>,
    /// Each gateway is written `[namespace/]name`. An Ingress has no gateways.
    pub gateways: Vec<String>,
    /// The first endpoint that matches wins, so the most specific one comes first.
    pub endpoints: Vec<Endpoint>,
    /// The Secret with the hosts' certificate. Only an Ingress has one, since a gateway brings its own.
    pub tls_secret: Option<&'static str>,
    /// Whether the route is meant for users who do not log in. The login is left out only if the administrator also
    /// admits guests.
    pub is_for_guests: bool,
    /// The common prefix of the route's paths. A route that is normally written only once is rewritten if its live path
    /// is outside this prefix.
    pub root: String,
    /// `create` and `part` are copied to the route's `Child`.
    pub create: bool,
    pub part: String,
}

impl Route {
    pub fn new(name: String, hosts: Vec<String>, gateways: Vec<String>, endpoints: Vec<Endpoint>) -> Self {
        Self {
            name,
            labels: Value::Null,
            hosts,
            gateways,
            endpoints,
            tls_secret: None,
            is_for_guests: false,
            root: String::new(),
            create: true,
            part: String::new(),
        }
    }
}

/// Where a user finds a workspace, as far as berth knows the address.
pub struct Url<'a> {
    /// `None` or `*` if any host of the gateway will do.
    pub host: Option<&'a str>,
    /// Whether the host is known to be served over TLS.
    pub is_https: bool,
    pub path: &'a str,
}

impl fmt::Display for Url<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let scheme = if self.is_https { "https://" } else { "" };
        let host = self.host.filter(|host| self.is_https || *host != "*").unwrap_or_default();
        write!(formatter, "{scheme}{host}{}", self.path)
    }
}

/// Checks a rewrite that a user wrote.
pub fn check_rewrite(field: impl Into<FieldPath>, rewrite: &str) -> Option<Finding> {
    let has_odd_character = rewrite.contains(|c: char| c.is_whitespace() || c.is_control());
    if rewrite.is_empty() {
        None
    } else if !rewrite.starts_with('/') || rewrite.len() > 1024 || has_odd_character {
        let finding = INVALID_VALUE.at(field, format!("{} is not a URL path", quote(rewrite)));
        Some(finding.fix("Start it with \"/\" and leave out spaces").non_blocking())
    } else if !rewrite.ends_with('/') {
        let finding =
            REWRITE_WITHOUT_SLASH.at(field, "Istio and Gateway API join the rest of the path to this differently");
        Some(finding.fix(format!("Write {}", quote(&format!("{rewrite}/")))))
    } else {
        None
    }
}
