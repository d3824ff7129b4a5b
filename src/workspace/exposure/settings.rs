//! Validates the hosts and gateways that users and administrators write.

use crate::k8s::names::{is_label, is_subdomain};

pub fn gateway(text: &str) -> Result<String, String> {
    if is_gateway(text) { Ok(text.to_owned()) } else { Err("expected NAMESPACE/NAME".to_owned()) }
}

pub fn host(text: &str) -> Result<String, String> {
    if is_host(text) { Ok(text.to_owned()) } else { Err("expected a host name, with no scheme or path".to_owned()) }
}

/// Whether the text has the form `[namespace/]name`.
pub fn is_gateway(text: &str) -> bool {
    text.split_once('/').map_or(is_subdomain(text), |(namespace, name)| is_label(namespace) && is_subdomain(name))
}

/// Whether the text is `*`, `*.domain`, a DNS name or an IP address.
pub fn is_host(text: &str) -> bool {
    text == "*" || is_dns_name(&text.strip_prefix("*.").unwrap_or(text).to_lowercase()) || is_address(text)
}

/// Whether the text is a DNS name. DNS and Istio are stricter than Kubernetes is with object names: each label has at
/// most 63 characters, and the last label is not a number.
pub fn is_dns_name(text: &str) -> bool {
    let ends_in_a_number = text.rsplit('.').next().is_some_and(|last| last.bytes().all(|byte| byte.is_ascii_digit()));
    is_subdomain(text) && text.split('.').all(is_label) && !ends_in_a_number
}

pub fn is_address(text: &str) -> bool {
    text.parse::<std::net::IpAddr>().is_ok()
}
