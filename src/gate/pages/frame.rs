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

use super::{LOGOUT, Shown};
use crate::gate::Gate;
use crate::gate::refusal::{REFUSAL, Refusal};

const STYLE: &str = include_str!("style.css");
const SCRIPT: &str = include_str!("follow.js");

/// The policy has no `form-action`. That would also apply to the redirects after a form, which may lead to the provider.
static POLICY: LazyLock<String> = LazyLock::new(|| {
    let [style, script] = [STYLE, SCRIPT].map(|text| STANDARD.encode(digest(&SHA256, text.as_bytes())));
    format!(
        "default-src 'none'; style-src 'sha256-{style}'; script-src 'sha256-{script}'; connect-src 'self'; \
         img-src data:; base-uri 'none'; frame-ancestors 'none'"
    )
});

/// The code of a refusal, as an extension of its response.
#[derive(Clone, Copy)]
pub struct Refused(pub &'static str);

/// Marks a redirect as the gate's own, and not a pod's.
#[derive(Clone, Copy)]
pub struct Redirected;

#[derive(Default)]
pub struct Page<'a> {
    pub title: &'a str,
    pub body: Markup,
    pub is_wide: bool,
    /// The user, on a page of the login host. The page then has a button to log out.
    pub user: Option<&'a str>,
    /// Whom to ask for help, if that is not `--gate-contact`.
    pub contact: &'a str,
    pub follow: Option<Follow>,
}

/// How a page keeps up with the state that it shows.
pub struct Follow {
    /// The path from which the script gets the page's next version. The answer 204 makes it reload instead.
    pub path: String,
    /// Whether a change is expected within seconds. A page that expects none is followed only while it can be seen.
    pub is_busy: bool,
    /// Whether the gate holds its answer back until there is a change. If not, the script waits between its requests.
    pub is_held: bool,
    /// The URL that a browser without scripts loads again while the page is busy.
    pub url: String,
}

impl Follow {
    /// Follows a list at this path and query, of which these rows are shown.
    pub fn list(target: String, rows: &[Shown]) -> Self {
        Self {
            path: target.clone(),
            is_busy: rows.iter().any(|it| it.standing.is_passing()),
            is_held: false,
            url: target,
        }
    }
}

impl<'a> Page<'a> {
    pub fn new(title: &'a str, body: Markup) -> Self {
        Self { title, body, ..Self::default() }
    }

    pub fn respond(self, gate: &Gate, status: StatusCode) -> Response {
        let follow = self.follow.as_ref();
        let busy = follow.filter(|follow| follow.is_busy);
        let document = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    // Without the URL, a browser at an address with a fragment would only scroll.
                    @if let Some(follow) = busy { noscript { meta http-equiv="refresh" content={ "3; url=" (follow.url) }; } }
                    title { (self.title) }
                    // Without an icon, a browser would ask the workspace's host for one.
                    link rel="icon" href="data:,";
                    style { (PreEscaped(STYLE)) }
                }
                body {
                    header.bar {
                        a.brand href={ (gate.domain.home()) "/" } { "Workspaces" }
                        @if let Some(user) = self.user {
                            form method="post" action=(LOGOUT) { span.quiet { (user) } button { "Log out" } }
                        }
                    }
                    main.wide[self.is_wide] data-follow=[follow.map(|follow| &follow.path)] data-busy[busy.is_some()]
                        data-held[follow.is_some_and(|follow| follow.is_held)] { (self.body) }
                    footer.quiet { "For help, ask " (gate.whom_to_ask(self.contact)) "." }
                    script type="module" { (PreEscaped(SCRIPT)) }
                }
            }
        };
        let mut response = answer(status, "text/html; charset=utf-8", document.into_string());
        response.headers_mut().extend(POLICY.parse().map(|policy| (CONTENT_SECURITY_POLICY, policy)));
        response
    }
}

impl Gate {
    /// Returns `contact`, or else `--gate-contact`. An email address or a web address becomes a link.
    pub(in crate::gate) fn whom_to_ask(&self, contact: &str) -> Markup {
        let contact = if contact.is_empty() { &self.contact } else { contact };
        let is_one_word = !contact.contains(char::is_whitespace);
        let is_web_address = contact.starts_with("https://") || contact.starts_with("http://");
        html! {
            @if contact.is_empty() { "your administrator" }
            @else if is_one_word && is_web_address { a href=(contact) { (contact) } }
            @else if is_one_word && contact.contains('@') { a href={ "mailto:" (contact) } { (contact) } }
            @else { (contact) }
        }
    }
}

pub fn answer(status: StatusCode, content_type: &'static str, body: String) -> Response {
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
