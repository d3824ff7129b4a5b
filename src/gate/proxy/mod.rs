//! The reverse proxy. `grant` decides whether a request may pass, and `forward` carries it to the workspace's pod.

mod body;
mod connections;
mod grant;
mod headers;
mod notice;
mod tunnel;

use std::sync::Arc;

use axum::body::Body;
use axum::response::Response;
use futures::FutureExt;
use http::request::Parts;
use http::{Request, StatusCode, Uri, Version};
use hyper::body::{Body as _, Incoming};
use hyper::upgrade::OnUpgrade;
use tokio::time::Instant;

use self::body::Revocable;
pub use self::connections::Connections;
pub use self::grant::Grant;
pub use self::tunnel::Tunnels;
use super::Gate;
use super::cluster::{Endpoint, GatedWorkspace, Pod, Pods};
use super::refusal::Refusal;

pub enum Failure {
    /// The workspace has no pod whose server takes connections. Nothing of the request has reached a pod.
    NotListening,
    Refused(Refusal),
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

/// Sends the request to the pod, and returns the response as soon as its headers have come. Both bodies are streamed.
pub async fn forward(
    gate: &Arc<Gate>,
    grant: &Arc<Grant>,
    mut head: Parts,
    body: Incoming,
) -> Result<Response, Failure> {
    let endpoint = grant.endpoint();
    let (pod, port) = destination(&gate.pods, &grant.workspace, endpoint)?;

    let client = head.extensions.remove::<OnUpgrade>().filter(|_| headers::asks_for_a_websocket(&head));
    headers::prepare_request(&mut head, &gate.domain, grant, client.is_some())?;
    if let Some(credential) = &pod.part.credential {
        headers::add_credential(&mut head.headers, credential);
    }
    let may_get_notice = gate.adds_notice && notice::prepare_request(&mut head);
    head.uri = target(endpoint.rewritten(head.uri.path(), pod.part.is_at_root), head.uri.query())?;
    head.version = Version::HTTP_11;

    let deadline = endpoint.timeout.and_then(|timeout| Instant::now().checked_add(timeout));
    let revocation = |deadline| grant.clone().revoked(gate.clone(), deadline).boxed();
    let body = if body.is_end_stream() { Body::empty() } else { Body::new(Revocable::new(body, revocation(deadline))) };
    let mut revoked = revocation(deadline);
    let mut response = tokio::select! {
        biased;
        answer = connections::send(&gate.pods, &pod, port, Request::from_parts(head, body)) => answer?,
        refusal = &mut revoked => return Err(refusal.into()),
    };
    gate.requests.note(&grant.workspace);
    gate.note_visit(grant.caller.user(), &grant.workspace).await;

    let is_switching = response.status() == StatusCode::SWITCHING_PROTOCOLS;
    headers::prepare_response(response.headers_mut(), is_switching)?;
    *response.version_mut() = Version::HTTP_11;
    if is_switching {
        let client = client.ok_or(Refusal::NoAnswer)?;
        // A websocket is not one request, so the endpoint's timeout does not apply to it.
        gate.tunnels.open(client, hyper::upgrade::on(&mut response), revocation(None));
        return Ok(response.map(|_| Body::empty()));
    }
    let response = response.map(|body| Body::new(Revocable::new(body, revoked)));
    Ok(if may_get_notice { notice::add_to(response) } else { response })
}

/// Whether the server of an endpoint takes connections, so that a request would reach it.
pub async fn is_listening(pods: &Pods, workspace: &GatedWorkspace, endpoint: &Endpoint) -> bool {
    let Ok((pod, port)) = destination(pods, workspace, endpoint) else { return false };
    connections::open(pods, &pod, port).await.is_ok()
}

fn destination(pods: &Pods, workspace: &GatedWorkspace, endpoint: &Endpoint) -> Result<(Arc<Pod>, u16), Failure> {
    if workspace.is_stopped() {
        return Err(Failure::NotListening);
    }
    let pod = pods.serving(workspace, endpoint)?.ok_or(Failure::NotListening)?;
    let port = pod.port(&endpoint.port).ok_or(Failure::NotListening)?;
    Ok((pod, port))
}

fn target(mut path: String, query: Option<&str>) -> Result<Uri, Refusal> {
    if let Some(query) = query {
        path.extend(["?", query]);
    }
    Uri::builder()
        .path_and_query(path)
        .build()
        .map_err(|_| Refusal::Malformed("The workspace's rewrite does not give a valid path."))
}
