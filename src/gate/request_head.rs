//! The head of a request, and what its headers say of the page that sent it.

use http::header::{ACCEPT, HOST, ORIGIN};
use http::request::Parts;
use http::{HeaderMap, Method, Uri};

use super::refusal::Refusal;

/// The longest path and query to which a browser returns after a login or a start. It has room for a query of 8 KiB.
const MAX_RETURN_BYTES: usize = 9 << 10;

pub struct RequestHead<'a> {
    pub method: &'a Method,
    /// The path and the query.
    pub target: &'a str,
    pub headers: &'a HeaderMap,
}

impl<'a> RequestHead<'a> {
    pub fn of(request: &'a Parts) -> Self {
        let target = request.uri.path_and_query().map_or("/", |target| target.as_str());
        Self { method: &request.method, target, headers: &request.headers }
    }

    /// Returns the request's host. The result is empty if the request names no host, or two different ones.
    pub fn host_of(uri: &Uri, headers: &'a HeaderMap) -> &'a str {
        let host = only(headers, HOST.as_str()).unwrap_or_default();
        if uri.authority().is_none_or(|authority| authority == host) { host } else { "" }
    }

    pub fn path(&self) -> &'a str {
        self.target.split('?').next().unwrap_or_default()
    }

    /// Returns where the browser is to come back to, after a login or a start.
    pub fn return_target(&self) -> &'a str {
        truncate_target(self.target, MAX_RETURN_BYTES)
    }

    /// Whether a person will see the answer as a page.
    pub fn is_navigation(&self) -> bool {
        is_navigation(self.headers)
    }

    /// Refuses a request that a page of another origin has caused, unless the user only followed a link.
    pub fn check_origin(&self, own: &str) -> Result<(), Refusal> {
        let has_other = |name: &str, ours: &[&str]| {
            self.headers.get_all(name).iter().any(|value| !ours.iter().any(|ours| value == ours))
        };
        let is_link = self.method == Method::GET && only(self.headers, "sec-fetch-dest") == Some("document");
        // A page with the referrer policy `no-referrer` sends the origin `null`, even to its own host.
        let is_same_origin = only(self.headers, "sec-fetch-site") == Some("same-origin");
        let origins: &[&str] = if is_same_origin { &[own, "null"] } else { &[own] };
        if has_other(ORIGIN.as_str(), origins) || (!is_link && has_other("sec-fetch-site", &["same-origin", "none"])) {
            return Err(Refusal::ForeignOrigin);
        }
        Ok(())
    }
}

/// Shortens a path and query to `limit` bytes. It loses its query first, and then its last segments.
pub fn truncate_target(target: &str, limit: usize) -> &str {
    if target.len() <= limit {
        return target;
    }
    let path = target.split('?').next().unwrap_or_default();
    if path.len() <= limit {
        return path;
    }
    path[..path.floor_char_boundary(limit)].rfind('/').map_or("/", |slash| &path[..=slash])
}

pub fn is_navigation(headers: &HeaderMap) -> bool {
    match only(headers, "sec-fetch-mode") {
        Some(mode) => mode == "navigate",
        None => only(headers, ACCEPT.as_str()).is_some_and(|accept| accept.starts_with("text/html")),
    }
}

/// Returns a header's value, if the request has that header exactly once.
fn only<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    let mut values = headers.get_all(name).iter();
    values.next().filter(|_| values.next().is_none())?.to_str().ok()
}

/// Returns a URL of one of the gate's origins, with one parameter as its query.
pub fn url_with(origin: &str, path: &str, name: &str, value: &str) -> String {
    let value = percent_encoding::utf8_percent_encode(value, percent_encoding::NON_ALPHANUMERIC);
    format!("{origin}{path}?{name}={value}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn another_origin_may_link_to_a_page_and_do_nothing_else() {
        const OWN: &str = "https://a.example.org";
        let cases: [(&str, &[(&str, &str)], _); 11] = [
            ("POST", &[("origin", "null"), ("sec-fetch-site", "same-origin")], true),
            ("POST", &[("origin", "null"), ("sec-fetch-site", "cross-site")], false),
            ("GET", &[], true),
            ("POST", &[("origin", OWN), ("sec-fetch-site", "same-origin")], true),
            ("GET", &[("sec-fetch-site", "cross-site"), ("sec-fetch-dest", "document")], true),
            ("GET", &[("origin", "https://b.example.org")], false),
            ("POST", &[("origin", "null")], false),
            ("GET", &[("origin", OWN), ("origin", "https://b.example.org")], false),
            ("GET", &[("sec-fetch-site", "same-site"), ("sec-fetch-dest", "iframe")], false),
            ("GET", &[("sec-fetch-site", "same-site"), ("sec-fetch-dest", "script")], false),
            ("POST", &[("sec-fetch-site", "same-site"), ("sec-fetch-dest", "document")], false),
        ];
        for (method, pairs, expected) in cases {
            let headers = pairs.iter().map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap())).collect();
            let request = RequestHead { method: &method.parse().unwrap(), target: "/", headers: &headers };
            assert_eq!(request.check_origin(OWN).is_ok(), expected, "{method} {pairs:?}");
        }
    }

    #[test]
    fn a_long_address_is_returned_to_as_far_as_it_fits() {
        let headers = HeaderMap::new();
        let long = "x".repeat(MAX_RETURN_BYTES);
        for target in [format!("/a/b/?{long}"), format!("/a/b/{long}/c")] {
            assert_eq!(
                RequestHead { method: &Method::GET, target: &target, headers: &headers }.return_target(),
                "/a/b/"
            );
        }
    }
}
