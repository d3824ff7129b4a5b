//! The settings that must be the same for `berth run` and `berth gate`.

use std::time::Duration;

use crate::k8s::duration;
use crate::k8s::names::is_label;
use crate::workspace::exposure::settings::is_dns_name;

#[derive(Clone, Debug, clap::Args)]
#[group(id = "gated")]
pub struct Settings {
    /// Turns the gate on. Users log in at this address, and workspaces move to NAMESPACE.DOMAIN
    #[arg(long, value_name = "[http://]DOMAIN[:PORT]", value_parser = Domain::setting)]
    pub gate_domain: Option<Domain>,
    /// The gate's second port, which a NetworkPolicy closes. berth calls it to test that the cluster enforces those
    #[arg(long, default_value = "4181", value_name = "PORT")]
    pub gate_test_port: u16,
    /// How often, at most, the gate notes on a workspace that a request has come
    #[arg(long, default_value = "3m", value_name = "DURATION", value_parser = duration::setting)]
    pub gate_request_period: Duration,
}

/// The public address of the gate. Each namespace has a host directly under it.
#[derive(Clone, Debug, PartialEq)]
pub struct Domain {
    pub name: String,
    is_https: bool,
    /// `None` means the scheme's default port.
    port: Option<u16>,
}

impl Domain {
    pub fn setting(text: &str) -> Result<Self, String> {
        let text = text.trim().trim_end_matches('/').to_lowercase();
        let (scheme, authority) = text.split_once("://").unwrap_or(("https", &text));
        let (name, port) = authority.split_once(':').map_or((authority, None), |(name, port)| (name, Some(port)));
        let port = port.map(str::parse::<u16>).transpose();
        let (true, Ok(port), "http" | "https") = (is_dns_name(name), port, scheme) else {
            return Err("expected a domain such as lab.example.org, with no wildcard or path".to_owned());
        };
        let is_https = scheme == "https";
        if !is_https && name.rsplit('.').next() != Some("localhost") {
            return Err("browsers keep the gate's cookies only over https, or under .localhost".to_owned());
        }
        let port = port.filter(|port| *port != if is_https { 443 } else { 80 });
        Ok(Self { name: name.to_owned(), is_https, port })
    }

    /// Returns the origin of a namespace's workspaces. An empty namespace stands for the login host.
    pub fn origin(&self, namespace: &str) -> String {
        if namespace.is_empty() {
            return self.home();
        }
        format!("{}://{}", self.scheme(), self.with_port(&format!("{namespace}.{}", self.name)))
    }

    /// Returns the origin of the login and the home page.
    pub fn home(&self) -> String {
        format!("{}://{}", self.scheme(), self.with_port(&self.name))
    }

    pub fn scheme(&self) -> &'static str {
        if self.is_https { "https" } else { "http" }
    }

    fn with_port(&self, host: &str) -> String {
        self.port.map_or_else(|| host.to_owned(), |port| format!("{host}:{port}"))
    }

    /// Whether a route's host, which may have a wildcard, matches the login host or any namespace's.
    pub fn overlaps(&self, host: &str) -> bool {
        let host = host.to_lowercase();
        let covers_it = host.strip_prefix('*').is_some_and(|ending| self.name.ends_with(ending));
        covers_it || host == self.name || host.strip_suffix(&self.name).is_some_and(|start| start.ends_with('.'))
    }

    pub fn is_home(&self, host: &str) -> bool {
        host_name(host).is_some_and(|host| host == self.name)
    }

    /// Returns the namespace that a `Host` header stands for.
    pub fn namespace_of(&self, host: &str) -> Option<String> {
        let host = host_name(host)?;
        let namespace = host.strip_suffix(&self.name)?.strip_suffix('.')?;
        is_label(namespace).then(|| namespace.to_owned())
    }
}

/// Returns the host of a `Host` header in lower case and without its port, because gateways ignore both case and port
/// when they route.
fn host_name(header: &str) -> Option<String> {
    Some(header.parse::<http::uri::Authority>().ok().filter(|_| !header.contains('@'))?.host().to_lowercase())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_domain_is_read_as_people_type_it() {
        for (typed, home) in [
            ("nb.example.org", Some("https://nb.example.org")),
            ("https://NB.example.org:443/", Some("https://nb.example.org")),
            ("http://berth.localhost:8000", Some("http://berth.localhost:8000")),
            ("http://nb.example.org", None),
            ("*.nb.example.org", None),
            ("nb.example.org/hub", None),
            ("10.0.0.1", None),
        ] {
            assert_eq!(Domain::setting(typed).ok().map(|domain| domain.home()).as_deref(), home, "{typed}");
        }
    }

    #[test]
    fn only_a_host_directly_under_the_domain_is_a_namespaces() {
        let domain = Domain::setting("nb.example.org").unwrap();
        assert_eq!(domain.namespace_of("Team-A.nb.example.org:443").as_deref(), Some("team-a"));
        for host in
            ["nb.example.org", "a.b.nb.example.org", "anb.example.org", "a.nb.example.org.test", "b@a.nb.example.org"]
        {
            assert_eq!(domain.namespace_of(host), None, "{host}");
        }
    }
}
