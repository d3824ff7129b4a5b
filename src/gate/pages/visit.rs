//! A request for a page of the login host, from a user who is logged in.

use std::sync::Arc;

use axum::extract::FromRequestParts;
use axum::response::{IntoResponse, Response};
use http::request::Parts;
use http::{HeaderMap, StatusCode};
use maud::html;

use super::LOGIN;
use super::frame::Page;
use crate::gate::limits::Permit;
use crate::gate::login::session::{Session, User};
use crate::gate::refusal::Refusal;
use crate::gate::request_head::{RequestHead, is_navigation};
use crate::gate::{Gate, login};

/// As an argument of a handler, this sends anybody else through the login and back to the page.
pub struct Visit {
    pub gate: Arc<Gate>,
    pub session: Arc<Session>,
    /// The path and the query.
    pub target: String,
    headers: HeaderMap,
    _permit: Permit,
}

impl FromRequestParts<Arc<Gate>> for Visit {
    type Rejection = Response;

    async fn from_request_parts(head: &mut Parts, gate: &Arc<Gate>) -> Result<Self, Response> {
        let request = RequestHead::of(head);
        let session = gate.session(&gate.domain.home(), request.headers).map_err(Refusal::into_response)?;
        // A session that release 0.2.0 began does not know its account, without which no server in a Hub is its user's.
        if session.as_ref().is_some_and(|session| gate.lacks_needed_id(&session.user)) {
            return Err(gate.renew_login("", request.return_target(), request.headers).into_response());
        }
        let Some(session) = session else { return Err(ask_for_login(gate, &request).await.into_response()) };
        Ok(Self {
            _permit: gate.open_requests.take(&session.user.name).map_err(Refusal::into_response)?,
            gate: gate.clone(),
            session,
            target: request.return_target().to_owned(),
            headers: head.headers.clone(),
        })
    }
}

impl Visit {
    pub fn user(&self) -> &User {
        &self.session.user
    }

    /// Returns a page with the user's name in its header.
    pub fn page<'a>(&'a self, title: &'a str, body: maud::Markup) -> Page<'a> {
        Page { user: Some(&self.user().name), ..Page::new(title, body) }
    }

    /// Answers with a refusal. If it is about the user's rights, the page offers to log in as somebody else.
    pub fn refuse(&self, refusal: Refusal) -> Result<Response, Refusal> {
        match refusal {
            Refusal::NotAllowed(..) if is_navigation(&self.headers) => {
                self.gate.deny_access("", &self.target, &self.headers, &refusal)
            }
            refusal => Err(refusal),
        }
    }
}

async fn ask_for_login(gate: &Gate, request: &RequestHead<'_>) -> Result<Response, Refusal> {
    match request.return_target() {
        "/" if login::has_logged_out(request.headers) => Ok(logged_out(gate)),
        _ if request.headers.contains_key("sec-fetch-mode") && !request.is_navigation() => Err(Refusal::NoCredentials),
        "/" => gate.login(None, request.headers).await,
        target => gate.send_to_login("", target, request.headers),
    }
}

fn logged_out(gate: &Gate) -> Response {
    let body = html! {
        h1 { "You are logged out" }
        p { "Your workspaces are as you left them. Close any tab that still shows one." }
        div.actions { a.button.primary href=(LOGIN) { "Log in" } }
    };
    Page::new("You are logged out", body).respond(gate, StatusCode::OK)
}
