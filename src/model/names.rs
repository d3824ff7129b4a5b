//! Kubernetes' rules for names, and a working name to offer in place of one that breaks them.

use super::codes::INVALID_NAME;
use super::finding::Finding;
use super::json::Json;
use super::object::Object;

/// How many characters the API server appends to `generateName`.
const GENERATED_SUFFIX: usize = 5;

fn is_word(text: &str, inner: &[u8], outer: fn(&u8) -> bool) -> bool {
    let bytes = text.as_bytes();
    bytes.first().is_some_and(outer)
        && bytes.last().is_some_and(outer)
        && bytes.iter().all(|b| outer(b) || inner.contains(b))
}

fn is_lower_word(text: &str) -> bool {
    is_word(text, b"-", |byte| byte.is_ascii_lowercase() || byte.is_ascii_digit())
}

/// A container or volume name (RFC 1123).
pub fn is_label(name: &str) -> bool {
    name.len() <= 63 && is_lower_word(name)
}

pub fn namespace_setting(text: &str) -> Result<String, String> {
    is_label(text).then(|| text.to_owned()).ok_or_else(|| "expected the name of a namespace".to_owned())
}

/// A Service name (RFC 1035).
#[cfg(test)]
pub fn is_service_name(name: &str) -> bool {
    is_label(name) && name.starts_with(|c: char| c.is_ascii_lowercase())
}

/// The name of most objects, and a host name.
pub fn is_subdomain(name: &str) -> bool {
    name.len() <= 253 && name.split('.').all(is_lower_word)
}

pub fn is_label_value(value: &str) -> bool {
    value.is_empty() || (value.len() <= 63 && is_word(value, b"-_.", u8::is_ascii_alphanumeric))
}

/// A label or annotation key, or the name of an extended resource.
pub fn is_qualified(key: &str) -> bool {
    let (prefix, name) = key.split_once('/').map_or((None, key), |(prefix, name)| (Some(prefix), name));
    prefix.is_none_or(is_subdomain) && !name.is_empty() && is_label_value(name)
}

/// A named port (an IANA service name).
pub fn is_port_name(name: &str) -> bool {
    name.len() <= 15 && is_lower_word(name) && !name.contains("--") && name.contains(|c: char| c.is_ascii_lowercase())
}

/// The nearest thing to `name` that is a label of at most `limit` characters. A leading digit gets `prefix`.
pub fn repair(name: &str, prefix: &str, limit: usize) -> String {
    let lower = name.to_lowercase();
    let words: Vec<_> = lower.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let mut repaired = words.join("-");
    if !repaired.starts_with(|c: char| c.is_ascii_lowercase()) {
        repaired = format!("{prefix}-{repaired}");
    }
    repaired.truncate(limit);
    repaired.trim_matches('-').to_owned()
}

/// What a kind's children demand of its name.
pub struct NameRule<'a> {
    pub limit: usize,
    /// Completes "at most N characters fit, because ...".
    pub limit_reason: &'a str,
    /// Whether the name starts a Service name.
    pub needs_letter: bool,
    /// Whether the name is part of a Service name.
    pub forbids_dots: bool,
    /// Goes before a leading digit in the name that is offered.
    pub prefix: &'a str,
}

impl NameRule<'_> {
    pub fn check(&self, object: &Object) -> Option<Finding> {
        let name = object.name();
        let mut problems = Vec::new();
        let digit = self.needs_letter && name.starts_with(|c: char| c.is_ascii_digit());
        if digit || (self.forbids_dots && name.contains('.')) {
            problems.push(match (self.needs_letter, self.forbids_dots) {
                (true, true) => {
                    "the name becomes a Service name, so it must start with a letter and have no dots".to_owned()
                }
                (true, false) => "the name starts a Service name, so it must start with a letter".to_owned(),
                (false, _) => "the name becomes part of a Service name, so it must have no dots".to_owned(),
            });
        }
        if name.len() > self.limit {
            let (length, limit, reason) = (name.len(), self.limit, self.limit_reason);
            problems.push(format!("the name has {length} characters and at most {limit} fit, because {reason}"));
        }
        if problems.is_empty() {
            return None;
        }
        let stem = object["metadata"]["generateName"].text();
        let (field, offer) = if !stem.is_empty() && name.len() <= stem.len() + GENERATED_SUFFIX {
            ("metadata.generateName", repair(stem, self.prefix, self.limit.saturating_sub(GENERATED_SUFFIX + 1)) + "-")
        } else {
            ("metadata.name", repair(name, self.prefix, self.limit))
        };
        Some(INVALID_NAME.at(field, problems.join("; ")).fix(format!("Try {offer:?}")))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn names_follow_kubernetes() {
        assert!(is_label("1a") && !is_service_name("1a") && !is_label("a.b") && is_subdomain("a.b"));
        assert!(!is_subdomain("a..b") && !is_subdomain("") && !is_label("-a") && !is_label("A"));
        assert!(is_qualified("nvidia.com/gpu") && !is_qualified("a/b/c") && !is_qualified("a/"));
        assert!(is_port_name("http-2") && !is_port_name("8080"));
    }

    proptest! {
        #![proptest_config(crate::seeded(512))]
        #[test]
        fn the_offered_name_always_works(name in ".{0,80}", limit in 3..=63usize) {
            let offer = repair(&name, "nb", limit);
            prop_assert!(is_service_name(&offer) && offer.len() <= limit, "{offer}");
        }
    }
}
