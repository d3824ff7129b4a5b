//! Adds the notice's script to the end of a workspace's top-level HTML pages. All other answers stay byte for byte as
//! they are.

use axum::body::{Body, Bytes};
use axum::response::Response;
use futures::{StreamExt, stream};
use http::header::{
    ACCEPT_ENCODING, ACCEPT_RANGES, CACHE_CONTROL, CONTENT_DISPOSITION, CONTENT_ENCODING, CONTENT_LENGTH,
    CONTENT_SECURITY_POLICY, CONTENT_TYPE, ETAG, VARY,
};
use http::request::Parts;
use http::{HeaderMap, HeaderName, HeaderValue, Method, StatusCode};

const SCRIPT_TAG: &str = "<script src=\"/.berth/notice.js\" async></script>";
/// A browser says `document` here for a page of its own tab. For a download or a frame it says something else.
const DESTINATION: &str = "sec-fetch-dest";

/// Returns whether the request is for a top-level page. If so, the server is asked not to compress its answer.
pub fn prepare_request(request: &mut Parts) -> bool {
    let is_page = request.method == Method::GET && request.headers.get(DESTINATION).is_some_and(|it| it == "document");
    if is_page {
        request.headers.insert(ACCEPT_ENCODING, HeaderValue::from_static("identity"));
    }
    is_page
}

/// Takes the answer to a request for a top-level page.
pub fn add_to(mut response: Response) -> Response {
    if response.status() != StatusCode::OK || !is_plain_page(response.headers()) {
        return response;
    }
    let headers = response.headers_mut();
    let length = headers.remove(CONTENT_LENGTH).and_then(|length| length.to_str().ok()?.parse::<u64>().ok());
    headers.extend(length.map(|length| (CONTENT_LENGTH, length.saturating_add(SCRIPT_TAG.len() as u64).into())));
    // A browser must not take this page from its cache, or resume it, when the user downloads the same file.
    headers.append(VARY, HeaderValue::from_static(DESTINATION));
    headers.remove(ETAG);
    headers.remove(ACCEPT_RANGES);
    let tag = stream::iter([Ok(Bytes::from_static(SCRIPT_TAG.as_bytes()))]);
    response.map(|page| Body::from_stream(page.into_data_stream().chain(tag)))
}

/// Whether the answer is HTML that the browser will show with its scripts, and that ASCII can be appended to.
fn is_plain_page(headers: &HeaderMap) -> bool {
    let text_of = |name: HeaderName| {
        let values = headers.get_all(name).into_iter().map(|value| String::from_utf8_lossy(value.as_bytes()));
        values.collect::<String>().to_lowercase()
    };
    let content_type = text_of(CONTENT_TYPE);
    content_type.split(';').next().is_some_and(|media_type| media_type.trim() == "text/html")
        && !content_type.contains("utf-16")
        && !headers.contains_key(CONTENT_DISPOSITION)
        && !headers.contains_key(CONTENT_ENCODING)
        && !text_of(CONTENT_SECURITY_POLICY).contains("sandbox")
        && !text_of(CACHE_CONTROL).contains("no-transform")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_html_that_is_shown_as_a_page_gets_the_script() {
        for (name, value, expected) in [
            ("content-type", "Text/HTML; charset=UTF-8", true),
            ("content-security-policy", "frame-ancestors 'self'", true),
            ("content-type", "text/plain", false),
            ("content-type", "text/html; charset=utf-16le", false),
            ("content-disposition", "attachment; filename=\"report.html\"", false),
            ("content-encoding", "gzip", false),
            ("content-security-policy", "frame-ancestors 'self'; sandbox allow-scripts", false),
            ("cache-control", "private, no-transform", false),
        ] {
            let mut headers = HeaderMap::from_iter([(CONTENT_TYPE, HeaderValue::from_static("text/html"))]);
            headers.insert(name, HeaderValue::from_static(value));
            assert_eq!(is_plain_page(&headers), expected, "{name}: {value}");
        }
    }
}
