//! The answer to a gateway that asks whether a request may pass. The rare branches are boxed, so that the usual
//! request has a small future to copy.

use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::response::Response;
use http::header::{AUTHORIZATION, COOKIE};
use http::request::Parts;
use http::{HeaderMap, HeaderValue, Method, StatusCode};
use tracing::info;

use super::cluster::{Right, Scope, State, Workspace};
use super::login::TICKET;
use super::orders::{self, Action};
use super::path::Path;
use super::refusal::Refusal;
use super::session::{self, Session, User};
use super::visit::{Dialect, Visit};
use super::{Gate, cookies, pages};
use crate::framework::finding::shorten;

/// A workspace that is ready is waited for at the gateway for no longer than this, since its own server may be what fails.
const LONGEST_ARRIVAL: Duration = Duration::from_secs(30);

/// The credentials of a request. A browser may have a session and send a token too.
struct Caller {
    session: Option<Session>,
    bearer: Option<Arc<User>>,
}

impl Gate {
    pub(super) async fn check(&self, dialect: Dialect, request: &Parts) -> Result<Response, Refusal> {
        let visit = Visit::described(dialect, request)?;
        let Some(namespace) = self.domain.namespace_of(visit.host) else {
            return Err(Refusal::Malformed("The host is not that of a namespace under the gate's domain."));
        };
        let origin = self.domain.origin(&namespace);
        let session = self.session(&origin, visit.headers);
        let path = visit.check_origin(&origin).and_then(|()| Path::new(visit.path()));
        let path = path.inspect_err(|refusal| log_denial(session.as_ref().map(|it| &it.user), &visit, refusal))?;
        if let Some(ticket) = visit.parameter(TICKET) {
            return Box::pin(self.redeem(&ticket, &origin, &visit, session.is_some())).await;
        }
        let caller = Caller { bearer: self.bearer(visit.headers, session.as_ref()).await?, session };
        let Some(user) = caller.session.as_ref().map(|session| &session.user).or(caller.bearer.as_deref()) else {
            let can_log_in = visit.is_navigation() && visit.is(&Method::GET);
            return if can_log_in { self.send_to_login(&namespace, &visit) } else { Err(Refusal::NoCredentials) };
        };
        let workspace = self.authorise(user, &namespace, &path).await;
        let workspace = workspace.inspect_err(|refusal| log_denial(Some(user), &visit, refusal))?;
        if let Some(order) = visit.parameter(orders::PARAMETER).filter(|_| visit.is(&Method::POST)) {
            return Box::pin(self.obey(user, &origin, &order)).await;
        }
        if let Some(page) = self.hold_back(user, &workspace, &origin, &visit, caller.session.as_ref()).await? {
            return Ok(page);
        }
        self.requests.note(&workspace);
        Ok(allow(dialect, visit.headers, caller.bearer.is_some()))
    }

    /// Returns the user of a bearer token that is meant for the gate. Any other token is the workspace's own business.
    async fn bearer(&self, headers: &HeaderMap, session: Option<&Session>) -> Result<Option<Arc<User>>, Refusal> {
        let Some(header) = headers.get(AUTHORIZATION) else { return Ok(None) };
        if headers.get_all(AUTHORIZATION).iter().count() > 1 {
            return Err(Refusal::Malformed("The request has more than one Authorization header."));
        }
        match header.to_str().unwrap_or_default().split_once(' ') {
            Some((scheme, token)) if scheme.eq_ignore_ascii_case("bearer") => {
                self.access.bearer(token.trim(), session.map_or("", |session| &session.user.name)).await
            }
            _ => Ok(None),
        }
    }

    /// Returns the workspace that the path leads to, if the user may use each one that it could lead to.
    async fn authorise(&self, user: &User, namespace: &str, path: &Path<'_>) -> Result<Arc<Workspace>, Refusal> {
        let denied = || Refusal::NotAllowed(user.name.clone(), "use");
        // A misspelt path is refused as an unknown one is, or it would tell a stranger that the workspace exists.
        let reached: Vec<_> =
            self.directory.within(namespace, |all| path.among(all, |it| &it.root).into_iter().cloned().collect());
        for workspace in &reached {
            if !self.access.may(user, Right::Connect, workspace.scope()).await? {
                return Err(denied());
            }
        }
        if let Some(innermost) = reached.into_iter().max_by_key(|workspace| workspace.root.text.len()) {
            return Ok(innermost);
        }
        for resource in self.directory.resources() {
            if self.access.may(user, Right::Connect, Scope { resource, namespace, name: "" }).await? {
                return Err(Refusal::NotFound);
            }
        }
        Err(denied())
    }

    /// Returns what is shown in place of a workspace that cannot answer.
    async fn hold_back(
        &self,
        user: &User,
        workspace: &Workspace,
        origin: &str,
        visit: &Visit<'_>,
        session: Option<&Session>,
    ) -> Result<Option<Response>, Refusal> {
        if !visit.is_navigation() {
            return Ok(pages::unavailable(workspace));
        }
        let mut state = &workspace.state;
        let arriving;
        if let (State::Running, Some(session)) = (state, session)
            && !self.is_served(workspace, origin, session).await?
        {
            arriving =
                State::Starting { reason: "Starting".into(), why: "it is ready, and waits for the gateway".into() };
            state = &arriving;
        }
        if *state == State::Running {
            return Ok(None);
        }
        let action = if workspace.is_stopped() { Action::Start } else { Action::Stop };
        let mut button = None;
        if self.access.may(user, Right::Patch, workspace.scope()).await? {
            let back = format!("{origin}{}", visit.return_target());
            button = Some(self.button(user, action, workspace, (origin, visit.path()), back)?);
        }
        Ok(Some(pages::waiting(&self.domain, workspace, state, button.as_ref())))
    }

    /// Asks the gateway for the workspace, which it learns of a little after that is ready.
    async fn is_served(&self, workspace: &Workspace, origin: &str, session: &Session) -> Result<bool, Refusal> {
        let arrival = &workspace.arrival;
        if arrival.is_served.get().is_none()
            && arrival.first_asked.get_or_init(Instant::now).elapsed() < LONGEST_ARRIVAL
        {
            let cookie = cookies::sending(session::COOKIE, &self.vault.seal(origin, session, Duration::from_secs(10))?);
            let answer = Box::pin(self.gateway.get(&workspace.identity.namespace, &workspace.entrance, cookie)).await;
            // A gateway that the gate cannot reach may still serve the user.
            if answer.is_ok_and(|answer| matches!(answer.status().as_u16(), 424 | 502..=504)) {
                return Ok(false);
            }
            arrival.is_served.get_or_init(|| ());
        }
        Ok(true)
    }
}

/// The gateway replaces the request's `Cookie` and `Authorization` with this answer's.
fn allow(dialect: Dialect, request: &HeaderMap, has_our_token: bool) -> Response {
    let mut response = Response::default();
    *response.status_mut() = StatusCode::OK;
    let authorization = request.get(AUTHORIZATION).filter(|_| !has_our_token).cloned();
    for (name, value) in [(COOKIE, cookies::others(request)), (AUTHORIZATION, authorization)] {
        match value {
            Some(value) => drop(response.headers_mut().insert(name, value)),
            // Traefik removes a header that the answer lacks, and Envoy only one that it is told to.
            None if dialect == Dialect::Envoy && request.contains_key(&name) => {
                response.headers_mut().insert(&name, HeaderValue::from_static(""));
                response.headers_mut().append("x-envoy-auth-headers-to-remove", name.into());
            }
            None => {}
        }
    }
    response
}

/// A caller that is not known is only counted, so that strangers cannot fill the log. The query may hold a token.
fn log_denial(user: Option<&User>, visit: &Visit, refusal: &Refusal) {
    if let Some(user) = user {
        info!(user = user.name, host = visit.host, path = shorten(visit.path(), 200), cause = refusal.code(), "denied");
    }
}
