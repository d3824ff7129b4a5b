//! Kubernetes' rules for names, and a way to suggest a valid name in place of an invalid one.

fn is_word(text: &str, inner: &[u8], outer: fn(&u8) -> bool) -> bool {
    let bytes = text.as_bytes();
    bytes.first().is_some_and(outer)
        && bytes.last().is_some_and(outer)
        && bytes.iter().all(|b| outer(b) || inner.contains(b))
}

fn is_lower_word(text: &str) -> bool {
    is_word(text, b"-", |byte| byte.is_ascii_lowercase() || byte.is_ascii_digit())
}

/// Whether `name` is an RFC 1123 label, as the name of a container, a volume or a namespace must be.
pub fn is_label(name: &str) -> bool {
    name.len() <= 63 && is_lower_word(name)
}

pub fn namespace_setting(text: &str) -> Result<String, String> {
    if is_label(text) { Ok(text.to_owned()) } else { Err("expected the name of a namespace".to_owned()) }
}

/// Whether `name` is a DNS subdomain, as a host name and the names of most objects must be.
pub fn is_subdomain(name: &str) -> bool {
    name.len() <= 253 && name.split('.').all(is_lower_word)
}

pub fn is_label_value(value: &str) -> bool {
    value.is_empty() || (value.len() <= 63 && is_word(value, b"-_.", u8::is_ascii_alphanumeric))
}

/// Whether `key` is valid as a label key, an annotation key or the name of an extended resource.
pub fn is_qualified(key: &str) -> bool {
    let (prefix, name) = key.split_once('/').map_or((None, key), |(prefix, name)| (Some(prefix), name));
    prefix.is_none_or(is_subdomain) && !name.is_empty() && is_label_value(name)
}

/// Whether `name` is valid for a port (an IANA service name).
pub fn is_port_name(name: &str) -> bool {
    name.len() <= 15 && is_lower_word(name) && !name.contains("--") && name.contains(|c: char| c.is_ascii_lowercase())
}

/// Returns a valid DNS label of at most `limit` characters that resembles `name`. If the label would not start with a
/// letter, `prefix` and a dash are put in front.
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

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn names_follow_kubernetes() {
        assert!(is_label("1a") && !is_label("a.b") && is_subdomain("a.b"));
        assert!(!is_subdomain("a..b") && !is_subdomain("") && !is_label("-a") && !is_label("A"));
        assert!(is_qualified("nvidia.com/gpu") && !is_qualified("a/b/c") && !is_qualified("a/"));
        assert!(is_port_name("http-2") && !is_port_name("8080"));
    }

    proptest! {
        #![proptest_config(crate::seeded(512))]
        #[test]
        fn the_offered_name_always_works(name in ".{0,80}", limit in 3..=63usize) {
            let offer = repair(&name, "nb", limit);
            prop_assert!(is_label(&offer) && offer.starts_with(|c: char| c.is_ascii_lowercase()) && offer.len() <= limit, "{offer}");
        }
    }
}
