//! The gate's own paths, as an axum application: all of the login host, and `/.berth/` on each namespace's host.

mod actions;
mod controls;
mod explain;
mod following;
mod frame;
mod home;
mod listing;
mod notice;
mod refusals;
mod search;
mod standing;
mod status;
pub mod time;
mod visit;
mod waiting;
mod workspace;

use std::sync::Arc;
use std::time::Duration;

use axum::extract::{DefaultBodyLimit, FromRequest, Query, State};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Extension, Form, Router};
use http::{HeaderMap, Request, StatusCode};
use hyper::body::Incoming;

use serde::Deserialize;
use tower::ServiceExt;

pub use self::actions::{Action, Subject};
pub use self::controls::{Button, Controls, Place, page_of};
pub use self::frame::{Follow, Page, Redirected, Refused, redirect};
pub use self::refusals::WayOut;
pub use self::search::Search;
pub use self::standing::Shown;
pub use self::visit::Visit;
use super::Gate;
use super::hubs::{self, StartForm};

use super::login::Callback;

use super::refusal::Refusal;
use super::request_head::RequestHead;

/// No path that starts with this reaches a pod.
pub const OWN_PATHS: &str = "/.berth/";
pub const LOGIN: &str = "/login";
pub const CALLBACK: &str = "/callback";
pub const REDEEM: &str = "/.berth/login";
const LOGOUT: &str = "/logout";
const ACT: &str = "/.berth/act";
const PROGRESS: &str = "/.berth/progress";
const LOG_IN_AGAIN: &str = "/.berth/again";
const WORKSPACE: &str = "/workspaces/{namespace}/{kind}/{name}";

const MAX_FORM_BYTES: usize = 16 << 10;
/// The time limit for a whole request: reading its form, and calling the provider and the API server.
const DEADLINE: Duration = Duration::from_secs(60);

const UNREADABLE: Refusal = Refusal::Malformed("The query or the form cannot be read.");

type PageResult = Result<Response, Refusal>;

/// The host that a request is for.
#[derive(Clone)]
struct Host {
    origin: String,
    /// The host's first label. It is empty for the login host.
    label: String,
}

pub struct Pages {
    home: Router,
    namespace: Router,
}

impl Pages {
    pub fn new(gate: &Arc<Gate>) -> Self {
        let everywhere = Router::new()
            .route(ACT, post(act))
            .route(&format!("{ACT}/"), post(act))
            .route(&format!("{ACT}/{{*page}}"), post(act))
            .layer(DefaultBodyLimit::max(MAX_FORM_BYTES));
        let home = Router::new()
            .route("/", get(home::page))
            .route(WORKSPACE, get(workspace::page))
            .route(&format!("{WORKSPACE}/{{verb}}"), get(workspace::question))
            .route("/hub", get(hubs::follow_link))
            .route("/hub/", get(hubs::follow_link))
            .route("/hub/{*link}", get(hubs::follow_link))
            .route("/user-redirect/{*link}", get(hubs::follow_link))
            .route("/staff/{namespace}/{name}", get(hubs::staff_page))
            .route("/staff/{namespace}/{name}/{verb}", get(hubs::ask_for_all))
            .route(LOGIN, get(login))
            .route(CALLBACK, get(callback))
            .route(LOGOUT, post(logout));
        let namespace = Router::new()
            .route(REDEEM, get(redeem))
            .route(PROGRESS, get(waiting::progress))
            .route("/.berth/notice", get(notice::current))
            .route("/.berth/notice.js", get(notice::script))
            .route(LOG_IN_AGAIN, get(notice::log_in_again));
        Self {
            home: home.merge(everywhere.clone()).with_state(gate.clone()),
            namespace: namespace.merge(everywhere).with_state(gate.clone()),
        }
    }

    /// `label` is the first label of the request's host, and is empty for the login host.
    pub async fn serve(&self, origin: String, label: String, request: Request<Incoming>) -> PageResult {
        let router = if label.is_empty() { &self.home } else { &self.namespace };
        serve(router, Host { origin, label }, request).await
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
    #[serde(flatten)]
    choices: StartForm,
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

/// Returns where the buttons of a page post to. That includes the page's own path and query, so that the gate can lead
/// back to the page if the session has ended.
fn act_path(page: &str) -> String {
    format!("{ACT}{}", page.split('#').next().unwrap_or_default())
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
            return gate.send_to_login(&host.label, &page, &head.headers);
        }
        caller => caller?,
    };
    let form = Form::<ButtonForm>::from_request(Request::from_parts(head, body), &()).await;
    let Form(form) = form.map_err(|_| UNREADABLE)?;
    match gate.apply_action(caller.user(), &host.origin, &form.token, &form.choices).await {
        Err(refusal @ Refusal::Expired) if is_navigation => {
            Ok(gate.refused_page(&refusal, Some(WayOut::TryAgain { url: &format!("{}{page}", host.origin) })))
        }
        result => result,
    }
}
