//! Gives each request to the proxy or to the pages, by its host and its path.

use std::sync::Arc;

use axum::response::Response;
use axum::routing::get;
use http::{Method, Request};
use hyper::body::Incoming;

use super::Gate;
use super::pages::{self, OWN_PATHS, Pages};
use super::proxy::{self, Failure};
use super::refusal::Refusal;
use super::request_head::{RequestHead, is_navigation};
use crate::workspace::gated::{NAME, PING};

pub struct Router {
    gate: Arc<Gate>,
    pages: Pages,
}

#[derive(Clone, Copy)]
struct FromPod;

/// Whether a pod gave the response, which shows that its request came from a user.
pub fn is_from_a_pod(response: &Response) -> bool {
    response.extensions().get::<FromPod>().is_some()
}

/// Returns all that the gate serves on the port that tests NetworkPolicies.
pub fn ping_router() -> axum::Router {
    axum::Router::new().route(PING, get(async || NAME))
}

impl Router {
    pub fn new(gate: Arc<Gate>) -> Self {
        Self { pages: Pages::new(&gate), gate }
    }

    pub async fn answer(&self, request: Request<Incoming>) -> Response {
        let is_navigation = is_navigation(request.headers());
        let refused = |refusal| self.gate.refused(&refusal, is_navigation);
        if request.uri().path() == PING {
            return Response::new(NAME.into());
        }
        let domain = &self.gate.domain;
        let host = RequestHead::host_of(request.uri(), request.headers());
        // The pages' futures are large. Boxing them keeps the future of a proxied request small, and so cheap to move.
        match domain.namespace_of(host) {
            Some(namespace) if request.uri().path().starts_with(OWN_PATHS) => {
                Box::pin(self.pages.serve(domain.origin(&namespace), namespace, request)).await.unwrap_or_else(refused)
            }
            Some(namespace) => {
                let response = self.to_workspace(&namespace, request).await.unwrap_or_else(refused);
                self.gate.metrics.count_request(&response);
                response
            }
            None if domain.is_home(host) => {
                Box::pin(self.pages.serve(domain.home(), String::new(), request)).await.unwrap_or_else(refused)
            }
            None => refused(Refusal::Malformed("No workspace has this host name. It may be misspelt.")),
        }
    }

    async fn to_workspace(&self, namespace: &str, request: Request<Incoming>) -> Result<Response, Refusal> {
        let gate = &self.gate;
        let (head, body) = request.into_parts();
        let request = RequestHead::of(&head);
        let is_navigation = request.is_navigation();
        let grant = match gate.admit(namespace, &request).await {
            Err(Refusal::NoCredentials) if is_navigation && head.method == Method::GET => {
                return gate.send_to_login(namespace, request.return_target(), request.headers);
            }
            Err(refusal @ Refusal::NotAllowed(..)) if is_navigation && head.method == Method::GET => {
                return gate.deny_access(namespace, request.return_target(), request.headers, &refusal);
            }
            result => result?,
        };
        // A browser that asks for `/notebook/a/b` is sent to `/notebook/a/b/`, since a page's relative links need the
        // slash.
        if is_navigation && head.method == Method::GET && request.path().len() < grant.endpoint().prefix.len() {
            let query = head.uri.query().map(|query| format!("?{query}")).unwrap_or_default();
            return pages::redirect(&format!("{}{}{query}", grant.origin, grant.endpoint().prefix));
        }
        let asked_for = is_navigation.then(|| request.return_target().to_owned());
        match proxy::forward(gate, &grant, head, body).await {
            Ok(mut response) => {
                response.extensions_mut().insert(FromPod);
                Ok(response)
            }
            Err(Failure::Refused(refusal)) => Err(refusal),
            Err(Failure::NotListening) => Box::pin(gate.unavailable(&grant, asked_for.as_deref())).await,
        }
    }
}
