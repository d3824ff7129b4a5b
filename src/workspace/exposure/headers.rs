//! Checks the request headers that a route sets. A gateway that cannot load one route may stop loading all routes.

use std::collections::BTreeMap;

use super::Backend;
use crate::framework::finding::quote;

pub type Headers = BTreeMap<String, String>;

/// The limits on the headers that one route sets.
pub(super) struct Limits {
    pub max_count: usize,
    max_name_bytes: usize,
    max_value_bytes: usize,
}

/// The limits in the schema of an HTTPRoute.
pub(super) const GATEWAY_API: Limits = Limits { max_count: 16, max_name_bytes: 256, max_value_bytes: 4096 };
/// Envoy's limits, which Istio does not check. The limit for a value is halved, because escaping doubles a value that
/// consists of percent signs.
const ISTIO: Limits = Limits { max_count: 1000, max_name_bytes: 16384, max_value_bytes: 8192 };

/// Returns the first problem that keeps a route from setting these headers, and its fix. Neither quotes a value,
/// because a header may carry a token.
pub fn problem(headers: &Headers, backend: Option<Backend>) -> Option<(String, String)> {
    let is_http_route = backend == Some(Backend::GatewayApi);
    let limits = if is_http_route { &GATEWAY_API } else { &ISTIO };
    for (name, value) in headers {
        if http::HeaderName::try_from(name).is_err() || name.len() > limits.max_name_bytes {
            let fix = format!("Use at most {} letters, digits and dashes", limits.max_name_bytes);
            return Some((format!("{} is not a header name", quote(name)), fix));
        }
        if value.contains(char::is_control)
            || value.len() > limits.max_value_bytes
            || (is_http_route && value.is_empty())
        {
            let fix = format!("Write one line of 1 to {} characters", limits.max_value_bytes);
            return Some((format!("a route cannot carry the value of {}", quote(name)), fix));
        }
        if value.contains('%') && (is_http_route || is_host(name)) {
            let message = format!("the value of {} has a \"%\", which some gateways take for a variable", quote(name));
            return Some((message, "Write it without one".to_owned()));
        }
    }
    if headers.keys().filter(|name| is_host(name)).count() > 1 {
        return Some(("the header Host is there twice".to_owned(), "Remove one".to_owned()));
    }
    let route = if is_http_route { "an HTTPRoute" } else { "a route" };
    if headers.len() > limits.max_count {
        return Some((format!("{route} sets at most {} headers", limits.max_count), "Remove some".to_owned()));
    }
    None
}

/// Returns the headers with `%` escaped, because Istio passes each value except that of Host to Envoy as a format
/// string. Headers that Envoy would refuse are dropped, because a stored object may never have passed admission.
pub(super) fn for_istio(headers: &Headers) -> Headers {
    let fits = |(name, value): &(&String, &String)| {
        let is_name = http::HeaderName::try_from(name.as_str()).is_ok() && name.len() <= ISTIO.max_name_bytes;
        is_name && value.len() <= ISTIO.max_value_bytes && !value.contains(char::is_control)
    };
    let escaped = |(name, value): (&String, &String)| {
        (name.clone(), if is_host(name) { value.clone() } else { value.replace('%', "%%") })
    };
    headers.iter().filter(fits).take(ISTIO.max_count).map(escaped).collect()
}

fn is_host(name: &str) -> bool {
    name.eq_ignore_ascii_case("host")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn headers(pairs: &[(&str, &str)]) -> Headers {
        pairs.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect()
    }

    #[test]
    fn what_a_gateway_could_not_load_is_refused() {
        let name = "x".repeat(257);
        let value = "x".repeat(8193);
        let cases: [(&[(&str, &str)], _); 6] = [
            (&[("X-Root", "/a")], [false, false]),
            (&[("X-Share", "100%")], [false, true]),
            (&[("Host", "a%b")], [true, true]),
            (&[("Host", "a"), ("host", "b")], [true, true]),
            (&[(&name, "a")], [false, true]),
            (&[("X-Long", &value)], [true, true]),
        ];
        for (pairs, expected) in cases {
            let is_refused = |backend| problem(&headers(pairs), Some(backend)).is_some();
            assert_eq!([Backend::Istio, Backend::GatewayApi].map(is_refused), expected, "{}", pairs[0].0);
        }
    }

    #[test]
    fn envoy_gets_no_variable_and_nothing_that_it_would_refuse() {
        let stored =
            headers(&[("A", "%ENVIRONMENT(KEY)% a%20b"), ("B", &"x".repeat(8193)), ("C D", "a"), ("E", "a\nb")]);
        assert_eq!(for_istio(&stored), headers(&[("A", "%%ENVIRONMENT(KEY)%% a%%20b")]));
    }
}
