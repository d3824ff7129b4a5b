//! The gate's own paths, as an axum application: all of the login host, and `/.berth/` on each namespace's host.

mod actions;
mod frame;
mod home;
mod templates;
mod time;

use std::sync::Arc;
use std::time::Duration;

use axum::extract::{DefaultBodyLimit, FromRequest, Query, State};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Extension, Form, Router};
use http::{HeaderMap, Request, StatusCode};
use hyper::body::Incoming;
use jiff::Timestamp;
use serde::Deserialize;
use tower::ServiceExt;

use self::actions::Action;
pub use self::frame::{Redirected, Refused, redirect};
pub use self::templates::{WayOut, refused, refused_page};
use super::Gate;
use super::cluster::Right;
use super::login::Callback;
use super::proxy::Grant;
use super::refusal::Refusal;
use super::request_head::RequestHead;

/// No path that starts with this reaches a pod.
pub const OWN_PATHS: &str = "/.berth/";
pub const LOGIN: &str = "/login";
pub const CALLBACK: &str = "/callback";
pub const REDEEM: &str = "/.berth/login";
const LOGOUT: &str = "/logout";
const ACT: &str = "/.berth/act";

const MAX_FORM_BYTES: usize = 16 << 10;
/// The time limit for a whole request: reading its form, and calling the provider and the API server.
const DEADLINE: Duration = Duration::from_secs(60);

const UNREADABLE: Refusal = Refusal::Malformed("The query or the form cannot be read.");

type PageResult = Result<Response, Refusal>;

/// The host that a request is for.
#[derive(Clone)]
struct Host {
    origin: String,
    /// It is `None` for the login host.
    namespace: Option<String>,
}

pub struct Pages {
    home: Router,
    namespace: Router,
}

impl Pages {
    pub fn new(gate: &Arc<Gate>) -> Self {
        let everywhere = Router::new()
            .route(ACT, post(act))
            .route(&format!("{ACT}/{{*page}}"), post(act))
            .layer(DefaultBodyLimit::max(MAX_FORM_BYTES));
        let home = Router::new()
            .route("/", get(home))
            .route(LOGIN, get(login))
            .route(CALLBACK, get(callback))
            .route(LOGOUT, post(logout));
        Self {
            home: home.merge(everywhere.clone()).with_state(gate.clone()),
            namespace: everywhere.route(REDEEM, get(redeem)).with_state(gate.clone()),
        }
    }

    pub async fn of_home(&self, origin: String, request: Request<Incoming>) -> PageResult {
        serve(&self.home, Host { origin, namespace: None }, request).await
    }

    pub async fn of_namespace(&self, origin: String, namespace: String, request: Request<Incoming>) -> PageResult {
        serve(&self.namespace, Host { origin, namespace: Some(namespace) }, request).await
    }
}

/// Turns axum's own rejections into refusals too, so that every one gets the same page.
async fn serve(router: &Router, host: Host, request: Request<Incoming>) -> PageResult {
    let (mut head, body) = request.into_parts();
    RequestHead::of(&head).check_origin(&host.origin)?;
    head.extensions.insert(host);
    let answer = tokio::time::timeout(DEADLINE, router.clone().oneshot(Request::from_parts(head, body))).await;
    let Ok(mut response) = answer.map_err(|_| Refusal::TimedOut)?;
    match response.extensions_mut().remove::<Refusal>() {
        Some(refusal) => Err(refusal),
        // A handler has made this refusal's page itself.
        None if response.extensions().get::<Refused>().is_some() => Ok(response),
        None if matches!(response.status(), StatusCode::NOT_FOUND | StatusCode::METHOD_NOT_ALLOWED) => {
            Err(Refusal::NotFound)
        }
        None if response.status().is_client_error() => Err(UNREADABLE),
        None => Ok(response),
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        Extension(self).into_response()
    }
}

#[derive(Deserialize)]
struct LoginQuery {
    to: Option<String>,
}

#[derive(Deserialize)]
struct TicketQuery {
    ticket: String,
}

#[derive(Deserialize)]
struct ButtonForm {
    token: String,
}

async fn home(State(gate): State<Arc<Gate>>, headers: HeaderMap) -> PageResult {
    gate.home(&headers).await
}

async fn login(State(gate): State<Arc<Gate>>, Query(query): Query<LoginQuery>, headers: HeaderMap) -> PageResult {
    gate.login(query.to.as_deref(), &headers).await
}

async fn callback(State(gate): State<Arc<Gate>>, Query(query): Query<Callback>, headers: HeaderMap) -> PageResult {
    gate.callback(query, &headers).await
}

async fn logout(State(gate): State<Arc<Gate>>, headers: HeaderMap) -> PageResult {
    gate.logout(&headers).await
}

async fn redeem(
    State(gate): State<Arc<Gate>>,
    Extension(host): Extension<Host>,
    Query(query): Query<TicketQuery>,
    headers: HeaderMap,
) -> PageResult {
    gate.redeem(&query.ticket, &host.origin, &headers).await
}

/// Handles a button. The form is read only for a caller who has a session or a token.
async fn act(
    State(gate): State<Arc<Gate>>,
    Extension(host): Extension<Host>,
    request: axum::extract::Request,
) -> PageResult {
    let (head, body) = request.into_parts();
    let request = RequestHead::of(&head);
    let is_navigation = request.is_navigation();
    let page = format!("/{}", request.return_target().trim_start_matches(ACT).strip_prefix('/').unwrap_or_default());
    let caller = match gate.caller(gate.session(&host.origin, &head.headers)?, &head.headers).await {
        // The user logs in and sees the page again. The button is not pressed for them, since they may be somebody else.
        Err(Refusal::NoCredentials) if is_navigation => {
            return match &host.namespace {
                Some(namespace) => gate.send_to_login(namespace, &page, &head.headers),
                None => redirect(&format!("{}/", host.origin)),
            };
        }
        caller => caller?,
    };
    let form = Form::<ButtonForm>::from_request(Request::from_parts(head, body), &()).await;
    match gate.apply_action(caller.user(), &host.origin, &form.map_err(|_| UNREADABLE)?.token).await {
        Err(refusal @ Refusal::Expired) if is_navigation => {
            Ok(refused_page(&gate.domain, &refusal, Some(WayOut::TryAgain { url: &format!("{}{page}", host.origin) })))
        }
        result => result,
    }
}

/// Answers in place of a workspace whose server takes no connections. `asked_for` is the path and the query of a
/// navigation, which gets a page. Anything else gets JSON.
pub async fn unavailable(gate: &Gate, grant: &Grant, asked_for: Option<String>) -> PageResult {
    let workspace = &grant.workspace;
    let state = workspace.state.clone().at(Timestamp::now());
    let Some(target) = asked_for else { return Ok(templates::unavailable(workspace, &state)) };
    let user = grant.caller.user();
    let mut button = None;
    if gate.access.may(user, Right::Patch, workspace.scope()).await? {
        let action = if workspace.is_stopped() { Action::Start } else { Action::Stop };
        button = Some(gate.button(user, action, workspace, &grant.origin, format!("{}{target}", grant.origin))?);
    }
    Ok(templates::waiting(&gate.domain, workspace, &state, button.as_ref()))
}
