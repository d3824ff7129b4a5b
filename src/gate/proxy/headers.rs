//! What the proxy changes in the head of a request and of an answer. RFC 9110 section 7.6 has the rules for any proxy.

use std::net::SocketAddr;

use http::header::{
    AUTHORIZATION, CONNECTION, CONTENT_LENGTH, COOKIE, EXPECT, HOST, MAX_FORWARDS, SET_COOKIE, TRANSFER_ENCODING,
    UPGRADE, VIA,
};
use http::request::Parts;
use http::{HeaderMap, HeaderName, HeaderValue, Method, Version};

use super::Grant;
use crate::framework::description::Credential;
use crate::gate::login::cookies;
use crate::gate::refusal::{REFUSAL, Refusal};
use crate::workspace::gated::Domain;

/// These headers are about one connection and are not forwarded. The same holds for each header that `Connection`
/// names.
const HOP_BY_HOP: [&str; 9] = [
    "connection",
    "keep-alive",
    "proxy-authenticate",
    "proxy-authorization",
    "proxy-connection",
    "te",
    "trailer",
    "transfer-encoding",
    "upgrade",
];

/// The gate switches to no other protocol, since it could not remove its cookies from the requests inside one.
pub fn asks_for_a_websocket(request: &Parts) -> bool {
    request.method == Method::GET && is_websocket(&request.headers)
}

fn is_websocket(headers: &HeaderMap) -> bool {
    headers.get(UPGRADE).is_some_and(|protocol| protocol.as_bytes().eq_ignore_ascii_case(b"websocket"))
}

pub fn prepare_request(request: &mut Parts, domain: &Domain, grant: &Grant, is_websocket: bool) -> Result<(), Refusal> {
    if request.method == Method::CONNECT || request.method == Method::TRACE {
        return Err(Refusal::Malformed("The gate carries neither CONNECT nor TRACE."));
    }
    let headers = &mut request.headers;
    let host = headers.get(HOST).cloned();
    let is_chunked = is_chunked(headers).ok_or(Refusal::Malformed("The only transfer coding is chunked."))?;
    remove_hop_by_hop(headers);
    // hyper has already answered `Expect: 100-continue`.
    headers.remove(EXPECT);
    if request.method == Method::OPTIONS {
        count_hop(headers)?;
    }

    match cookies::others(headers) {
        Some(others) => headers.insert(COOKIE, others),
        None => headers.remove(COOKIE),
    };
    if grant.caller.has_our_token {
        headers.remove(AUTHORIZATION);
    }

    // The gate cannot tell whether a gateway or the client wrote these headers, so it replaces them with what it has
    // seen itself.
    remove_where(headers, |name| name.starts_with("x-forwarded-") || matches!(name, "forwarded" | "x-real-ip"));
    if let Some(host) = host {
        headers.insert("x-forwarded-host", host.clone());
        headers.insert(HOST, host);
    }
    headers.insert("x-forwarded-proto", HeaderValue::from_static(domain.scheme()));
    if let Some(Ok(peer)) =
        request.extensions.get::<SocketAddr>().map(|peer| peer.ip().to_canonical().to_string().try_into())
    {
        headers.insert("x-forwarded-for", peer);
    }
    headers.append(
        VIA,
        HeaderValue::from_static(if request.version == Version::HTTP_10 { "1.0 berth" } else { "1.1 berth" }),
    );

    // A workspace's configured headers must not change where the request's body ends.
    for (name, value) in &grant.endpoint().headers {
        if name != CONTENT_LENGTH && !HOP_BY_HOP.contains(&name.as_str()) {
            headers.insert(name, value.clone());
        }
    }
    if is_chunked {
        headers.insert(TRANSFER_ENCODING, HeaderValue::from_static("chunked"));
    }
    if is_websocket {
        announce_websocket(headers);
    }
    Ok(())
}

/// Adds the secret with which the pod's server knows that the gate has allowed the request.
pub fn add_credential(headers: &mut HeaderMap, credential: &Credential) {
    let (name, value) = match credential {
        Credential::Authorization(value) => (AUTHORIZATION, value.clone().into_bytes()),
        // A server reads the first cookie of a name, so this wins over one that a browser has from an earlier pod.
        Credential::Cookie(pair) => {
            let others = headers.get(COOKIE).map(HeaderValue::as_bytes);
            (COOKIE, [pair.as_bytes()].into_iter().chain(others).collect::<Vec<_>>().join(&b"; "[..]))
        }
    };
    if let Ok(value) = HeaderValue::try_from(value) {
        headers.insert(name, value);
    }
}

pub fn prepare_response(headers: &mut HeaderMap, is_switching: bool) -> Result<(), Refusal> {
    if is_chunked(headers).is_none() || (is_switching && !is_websocket(headers)) {
        return Err(Refusal::NoAnswer);
    }
    remove_hop_by_hop(headers);
    // `Clear-Site-Data` would delete the gate's cookies. `X-Accel-Redirect` would make an nginx in front of the gate
    // fetch another address.
    remove_where(headers, |name| matches!(name, "clear-site-data" | REFUSAL | "x-accel-redirect"));
    if headers.get_all(SET_COOKIE).iter().any(cookies::is_set_by) {
        let theirs: Vec<_> = headers.get_all(SET_COOKIE).iter().filter(|it| !cookies::is_set_by(it)).cloned().collect();
        headers.remove(SET_COOKIE);
        theirs.into_iter().for_each(|cookie| _ = headers.append(SET_COOKIE, cookie));
    }
    if is_switching {
        announce_websocket(headers);
    }
    Ok(())
}

/// Returns whether the body is chunked, or `None` for any other transfer coding, which hyper cannot decode.
fn is_chunked(headers: &HeaderMap) -> Option<bool> {
    let mut codings = headers.get_all(TRANSFER_ENCODING).iter();
    match (codings.next(), codings.next()) {
        (None, _) => Some(false),
        (Some(coding), None) if coding.as_bytes().eq_ignore_ascii_case(b"chunked") => Some(true),
        _ => None,
    }
}

fn remove_hop_by_hop(headers: &mut HeaderMap) {
    if headers.contains_key(TRANSFER_ENCODING) {
        headers.remove(CONTENT_LENGTH);
    }
    let lists = headers.get_all(CONNECTION).iter().flat_map(|list| list.as_bytes().split(|byte| *byte == b','));
    let named: Vec<_> = lists.filter_map(|name| HeaderName::from_bytes(name.trim_ascii()).ok()).collect();
    named.into_iter().for_each(|name| _ = headers.remove(name));
    remove_where(headers, |name| HOP_BY_HOP.contains(&name));
}

fn remove_where(headers: &mut HeaderMap, is_unwanted: impl Fn(&str) -> bool) {
    let unwanted: Vec<_> = headers.keys().filter(|name| is_unwanted(name.as_str())).cloned().collect();
    unwanted.into_iter().for_each(|name| _ = headers.remove(name));
}

fn count_hop(headers: &mut HeaderMap) -> Result<(), Refusal> {
    let Some(hops) = headers.get(MAX_FORWARDS).and_then(|hops| hops.to_str().ok()?.parse::<u32>().ok()) else {
        return Ok(());
    };
    let left = hops.checked_sub(1).ok_or(Refusal::Malformed("Max-Forwards does not let the request go further."))?;
    headers.insert(MAX_FORWARDS, left.into());
    Ok(())
}

fn announce_websocket(headers: &mut HeaderMap) {
    headers.insert(CONNECTION, HeaderValue::from_static("Upgrade"));
    headers.insert(UPGRADE, HeaderValue::from_static("websocket"));
}
