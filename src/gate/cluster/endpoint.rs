//! A workspace's endpoint, in the form in which the proxy applies it.

use std::time::Duration;

use http::{HeaderMap, HeaderName, HeaderValue};
use serde_json::Value;

use crate::framework::endpoint::{self, Rewrite, Timeout};
use crate::k8s::duration;

/// Admission enforces these two limits as well, but a stored object may have bypassed it.
const LONGEST_PATH: usize = 2048;
const MAX_HEADERS: usize = 64;

pub struct Endpoint {
    /// The prefix starts and ends with a slash.
    pub prefix: String,
    /// What the pod sees in place of the prefix, if that differs.
    replacement: Option<String>,
    pub headers: HeaderMap,
    pub timeout: Option<Duration>,
    /// A number, or the name of a container's port.
    pub port: Value,
    pub part: Option<String>,
}

impl Endpoint {
    /// Returns `None` for an endpoint whose prefix is not a path.
    pub fn of(described: endpoint::Endpoint) -> Option<Self> {
        let is_path = |text: &String| text.starts_with('/') && text.len() <= LONGEST_PATH;
        let prefix = Some(format!("{}/", described.prefix.trim_end_matches('/'))).filter(is_path)?;
        let header = |(name, value): (String, String)| {
            Some((HeaderName::try_from(name).ok()?, HeaderValue::try_from(value).ok()?))
        };
        Some(Self {
            replacement: match described.rewrite {
                Rewrite::None => None,
                Rewrite::To(path) => Some(path).filter(|path| is_path(path) && *path != prefix),
                Rewrite::Strip { .. } => Some("/".to_owned()),
            },
            headers: described.headers.into_iter().flatten().take(MAX_HEADERS).filter_map(header).collect(),
            timeout: match described.timeout {
                Timeout::None => None,
                Timeout::Request(text) => duration::parse(&text).filter(|timeout| !timeout.is_zero()),
                Timeout::Seconds(seconds) => Some(Duration::from_secs(seconds.into())),
            },
            port: described.target_port,
            part: described.part,
            prefix,
        })
    }

    /// Returns the path that the pod sees, for a path that starts with the prefix or is the prefix without its slash.
    pub fn rewritten(&self, path: &str, is_served_at_root: bool) -> String {
        let replacement = if is_served_at_root { Some("/") } else { self.replacement.as_deref() };
        match (replacement, path.get(self.prefix.len()..).unwrap_or_default()) {
            (None, _) => path.to_owned(),
            (Some(replacement), "") => replacement.to_owned(),
            (Some(replacement), rest) => format!("{}/{rest}", replacement.trim_end_matches('/')),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_prefix_is_replaced_and_the_rest_stays_as_it_was_sent() {
        for (rewrite, is_at_root, path, expected) in [
            ("", false, "/a/b/x%2F//y", "/a/b/x%2F//y"),
            ("", true, "/a/b/x", "/x"),
            ("/", false, "/a/b/x%20y", "/x%20y"),
            ("/", false, "/a/b", "/"),
            ("/app", false, "/a/b/", "/app"),
            ("/app", false, "/a/b/x", "/app/x"),
            ("no path", false, "/a/b/x", "/a/b/x"),
        ] {
            let described = endpoint::Endpoint {
                prefix: "/a/b".to_owned(),
                rewrite: Rewrite::chosen_or(rewrite, "/a/b/"),
                ..Default::default()
            };
            assert_eq!(Endpoint::of(described).unwrap().rewritten(path, is_at_root), expected, "{rewrite} {path}");
        }
    }
}
