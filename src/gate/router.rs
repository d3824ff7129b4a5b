//! The gate's paths. A route publishes those of the login host. The checks stay inside the cluster, and tell a
//! caller there nothing that the gateway would not.

use std::sync::Arc;

use axum::Router;
use axum::extract::{Request, State};
use axum::response::Response;
use http::Method;
use http::request::Parts;

use super::refusal::Refusal;
use super::visit::{Dialect, ENVOY_PREFIX, Visit, is_navigation};
use super::{Gate, pages};

pub const LOGIN: &str = "/login";
pub const CALLBACK: &str = "/callback";
pub const LOGOUT: &str = "/logout";
pub const ACT: &str = "/act";

pub fn router(gate: Arc<Gate>) -> Router {
    Router::new().fallback(serve).with_state(gate)
}

/// No request's body is ever read.
async fn serve(State(gate): State<Arc<Gate>>, request: Request) -> Response {
    let (request, _) = request.into_parts();
    let dialect = match request.uri.path() {
        "/check/forwarded" => Some(Dialect::Forwarded),
        path => path.starts_with(ENVOY_PREFIX).then_some(Dialect::Envoy),
    };
    let answer = match dialect {
        Some(dialect) => gate.check(dialect, &request).await,
        None => Box::pin(login_host(&gate, &request)).await,
    };
    let response =
        answer.unwrap_or_else(|refusal| pages::refused(&gate.domain, &refusal, is_navigation(&request.headers)));
    if dialect.is_some() {
        gate.metrics.count_check(&response);
    }
    response
}

async fn login_host(gate: &Gate, request: &Parts) -> Result<Response, Refusal> {
    let visit = Visit::direct(request);
    if !gate.domain.is_home(visit.host) {
        return Err(Refusal::Malformed("The gate serves its pages only at its own domain."));
    }
    visit.check_origin(&gate.domain.home())?;
    match (&request.method, visit.path()) {
        (&Method::GET, "/") => gate.home(&visit).await,
        (&Method::GET, LOGIN) => gate.login(&visit).await,
        (&Method::GET, CALLBACK) => gate.callback(&visit).await,
        (&Method::POST, LOGOUT) => gate.logout(&visit).await,
        (&Method::POST, ACT) => gate.act(&visit).await,
        _ => Err(Refusal::NotFound),
    }
}
