//! The gate's cookies. Their names start with `__Host-`, so a browser lets no other host set or read them.

use std::time::Duration;

use axum::response::Response;
use cookie::{Cookie, SameSite};
use http::header::{COOKIE, SET_COOKIE};
use http::{HeaderMap, HeaderValue};

const PREFIX: &str = "__Host-berth-";

fn pairs(headers: &HeaderMap) -> impl Iterator<Item = &[u8]> {
    let pairs = headers.get_all(COOKIE).iter().flat_map(|header| header.as_bytes().split(|byte| *byte == b';'));
    pairs.map(<[u8]>::trim_ascii).filter(|pair| !pair.is_empty())
}

/// Returns the gate's cookies, each by its name without the prefix.
pub fn all(headers: &HeaderMap) -> impl Iterator<Item = (&str, &str)> {
    pairs(headers).filter_map(|pair| str::from_utf8(pair.strip_prefix(PREFIX.as_bytes())?).ok()?.split_once('='))
}

pub fn get<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    all(headers).find(|(found, _)| *found == name).map(|(_, value)| value)
}

/// Returns the `Cookie` header for the pod. It has every cookie but the gate's, byte for byte.
pub fn others(headers: &HeaderMap) -> Option<HeaderValue> {
    let others: Vec<_> = pairs(headers).filter(|pair| !pair.starts_with(PREFIX.as_bytes())).collect();
    HeaderValue::from_bytes(&others.join(&b"; "[..])).ok().filter(|header| !header.is_empty())
}

/// Whether a `Set-Cookie` header could touch one of the gate's cookies, however a browser reads its name.
pub fn is_set_by(header: &HeaderValue) -> bool {
    let pair = header.as_bytes().split(|byte| *byte == b';').next().unwrap_or_default();
    pair.windows(PREFIX.len()).any(|window| window.eq_ignore_ascii_case(PREFIX.as_bytes()))
}

/// Sets a cookie. Without a `ttl` it lasts until the browser is closed.
pub fn set(response: &mut Response, name: &str, value: &str, ttl: Option<Duration>) {
    let mut cookie = Cookie::build((format!("{PREFIX}{name}"), value))
        .path("/")
        .secure(true)
        .http_only(true)
        .same_site(SameSite::Lax)
        .build();
    cookie.set_max_age(ttl.and_then(|ttl| ttl.try_into().ok()));
    if let Ok(header) = cookie.to_string().try_into() {
        response.headers_mut().append(SET_COOKIE, header);
    }
}

pub fn remove(response: &mut Response, name: &str) {
    set(response, name, "", Some(Duration::ZERO));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pod_gets_every_cookie_but_the_gates_as_it_was_sent() {
        let lines: [&[u8]; 2] = [b"a=\"1|2\";__Host-berth-session=x==; nameless", b"__Host-berth-nonce=y; b=\xff"];
        let headers = lines.into_iter().map(|line| (COOKIE, HeaderValue::from_bytes(line).unwrap())).collect();
        assert_eq!(others(&headers).unwrap().as_bytes(), b"a=\"1|2\"; nameless; b=\xff");
        assert_eq!(get(&headers, "session"), Some("x=="));
    }
}
