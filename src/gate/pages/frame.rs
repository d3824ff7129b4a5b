//! What all the gate's own responses share: the HTML document around a page, and the security headers.

use std::sync::LazyLock;

use axum::response::Response;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use http::header::{
    CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE, LOCATION, REFERRER_POLICY, WWW_AUTHENTICATE,
    X_CONTENT_TYPE_OPTIONS, X_FRAME_OPTIONS,
};
use http::{HeaderValue, StatusCode};
use maud::{DOCTYPE, Markup, PreEscaped, html};
use ring::digest::{SHA256, digest};

use crate::gate::refusal::{REFUSAL, Refusal};

const STYLE: &str = include_str!("style.css");
static STYLE_DIGEST: LazyLock<String> = LazyLock::new(|| STANDARD.encode(digest(&SHA256, STYLE.as_bytes())));

/// The code of a refusal, as an extension of its response.
#[derive(Clone, Copy)]
pub struct Refused(pub &'static str);

/// Marks a redirect as the gate's own, and not a pod's.
#[derive(Clone, Copy)]
pub struct Redirected;

pub struct Page<'a> {
    pub title: &'a str,
    pub body: Markup,
    pub is_wide: bool,
    pub reloads: bool,
}

impl<'a> Page<'a> {
    pub fn new(title: &'a str, body: Markup) -> Self {
        Self { title, body, is_wide: false, reloads: false }
    }

    pub fn respond(self, status: StatusCode) -> Response {
        let document = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    @if self.reloads { meta http-equiv="refresh" content="2"; }
                    title { (self.title) }
                    // Without an icon, a browser would ask the workspace's host for one.
                    link rel="icon" href="data:,";
                    style { (PreEscaped(STYLE)) }
                }
                body { main.wide[self.is_wide] { (self.body) } }
            }
        };
        let mut response = answer(status, "text/html; charset=utf-8", document.into_string());
        // The policy has no `form-action`. That would also apply to the redirects after a form, which may lead to the
        // provider.
        let policy = format!(
            "default-src 'none'; style-src 'sha256-{}'; img-src data:; base-uri 'none'; frame-ancestors 'none'",
            *STYLE_DIGEST
        );
        response.headers_mut().extend(policy.try_into().map(|policy| (CONTENT_SECURITY_POLICY, policy)));
        response
    }
}

fn answer(status: StatusCode, content_type: &'static str, body: String) -> Response {
    let mut response = Response::new(body.into());
    *response.status_mut() = status;
    let headers = [
        (CONTENT_TYPE, content_type),
        (CACHE_CONTROL, "no-store"),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (X_FRAME_OPTIONS, "DENY"),
        // With no referrer at all, a browser would send `Origin: null` with the page's own forms.
        (REFERRER_POLICY, "same-origin"),
    ];
    let challenge = (status == StatusCode::UNAUTHORIZED).then_some((WWW_AUTHENTICATE, "Bearer realm=\"berth\""));
    let headers = headers.into_iter().chain(challenge);
    response.headers_mut().extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}

/// JupyterLab shows the `message` of such an answer to its user.
pub fn json(status: StatusCode, code: &'static str, message: &str) -> Response {
    let body = serde_json::json!({"reason": code, "message": message});
    marked(answer(status, "application/json", format!("{body}\n")), code)
}

pub fn marked(mut response: Response, code: &'static str) -> Response {
    response.headers_mut().insert(REFUSAL, HeaderValue::from_static(code));
    response.extensions_mut().insert(Refused(code));
    response
}

pub fn redirect(url: &str) -> Result<Response, Refusal> {
    let location =
        url.try_into().map_err(|_| Refusal::Malformed("The address has a character that must be escaped."))?;
    let mut response = answer(StatusCode::SEE_OTHER, "text/plain", String::new());
    response.headers_mut().insert(LOCATION, location);
    response.extensions_mut().insert(Redirected);
    Ok(response)
}
