//! What is at a workspace's own address while its server does not answer.

use std::sync::Arc;
use std::time::Duration;

use axum::Extension;
use axum::extract::{Query, State};
use axum::response::Response;
use http::{HeaderMap, Method, StatusCode};
use maud::html;
use serde::Deserialize;
use tokio::time::{Instant, timeout};

use super::controls::{Controls, Place};
use super::frame::{Follow, Page, answer, json, marked};
use super::standing::{Shown, Standing};
use super::workspace::context;
use super::{Host, PROGRESS, PageResult};
use crate::gate::Gate;
use crate::gate::cluster::{Presence, Right};
use crate::gate::proxy::{self, Grant};
use crate::gate::refusal::Refusal;
use crate::gate::request_head::{RequestHead, url_with};

/// The least and the most time between two attempts to connect to a server that is starting.
const FIRST_RETRY: Duration = Duration::from_millis(25);
const LAST_RETRY: Duration = Duration::from_millis(500);

#[derive(Deserialize)]
pub struct ProgressQuery {
    /// The path and the query that the browser asked for.
    at: String,
    seen: u64,
}

fn code_of(shown: &Shown) -> &'static str {
    if shown.standing.is_off() { "stopped" } else { "not-ready" }
}

impl Gate {
    /// Answers in place of a workspace whose server takes no connections. `asked_for` is the path and the query of a
    /// navigation, which gets a page. Anything else gets JSON.
    pub(in crate::gate) async fn unavailable(&self, grant: &Grant, asked_for: Option<&str>) -> PageResult {
        let shown = self.show(grant.workspace.clone()).unanswering();
        let response = match asked_for {
            Some(target) => self.waiting_page(grant, &shown, target, StatusCode::FAILED_DEPENDENCY).await?,
            None => {
                let advice = if shown.standing.is_off() { "Open its address in a new tab to start it." } else { "" };
                let sentences = [&format!("{}.", headline(&shown)), &shown.summary(), advice];
                let message = sentences.into_iter().filter(|it| !it.is_empty()).collect::<Vec<_>>().join(" ");
                json(StatusCode::FAILED_DEPENDENCY, code_of(&shown), &message)
            }
        };
        Ok(marked(response, code_of(&shown)))
    }

    async fn waiting_page(&self, grant: &Grant, shown: &Shown, target: &str, status: StatusCode) -> PageResult {
        let user = grant.caller.user();
        let may_patch = self.may(user, Right::Patch, &shown.workspace).await?;
        let controls = Controls { gate: self, user, shown, may_patch, place: Place::Address, back: target };
        let title = headline(shown);
        let is_coming = !shown.standing.is_off() && shown.standing != Standing::Deleting;
        let body = html! {
            (context(shown))
            h1 { (title) }
            (self.status(shown))
            @if is_coming { p.quiet { "This page opens it as soon as it answers." } }
            (controls.render()?)
        };
        let follow = Follow {
            path: format!("{}&seen={}", url_with("", PROGRESS, "at", target), self.version_of(shown)),
            is_busy: is_coming,
            is_held: true,
            url: format!("{}{target}", grant.origin),
        };
        Ok(Page { follow: Some(follow), contact: shown.contact(), ..Page::new(&title, body) }.respond(self, status))
    }

    /// Completes when the workspace's server takes connections. That is often a second before its pod is ready.
    async fn until_listening(&self, grant: &Grant) {
        let began = Instant::now();
        loop {
            let changed = self.changes.next(&grant.workspace.identity.key());
            let Some(workspace) = self.directory.latest(&grant.workspace) else { return std::future::pending().await };
            if proxy::is_listening(&self.pods, &workspace, grant.endpoint()).await {
                return;
            }
            let retry = match self.pods.presence(&workspace) {
                Presence::Absent => Duration::MAX,
                _ => (began.elapsed() / 40).clamp(FIRST_RETRY, LAST_RETRY),
            };
            let _ = timeout(retry, changed).await;
        }
    }

    /// Decides on a request of one of the gate's scripts as it would on one for the workspace at this path.
    pub(super) async fn admit_script(&self, host: &Host, at: &str, headers: &HeaderMap) -> Result<Arc<Grant>, Refusal> {
        self.admit(&host.label, &RequestHead { method: &Method::GET, target: at, headers }).await
    }
}

fn headline(shown: &Shown) -> String {
    format!("{} is {}", shown.title(), shown.standing.word().to_lowercase())
}

/// Answers the page's script with the page's next version, or with 204 as soon as the server can be opened.
pub async fn progress(
    State(gate): State<Arc<Gate>>,
    Extension(host): Extension<Host>,
    Query(query): Query<ProgressQuery>,
    headers: HeaderMap,
) -> Result<Response, Refusal> {
    let grant = gate.admit_script(&host, &query.at, &headers).await?;
    tokio::select! {
        () = gate.until_listening(&grant) => Ok(answer(StatusCode::NO_CONTENT, "text/plain", String::new())),
        shown = gate.next_version(&grant.workspace, query.seen, Shown::unanswering) => {
            gate.waiting_page(&grant, &shown.ok_or(Refusal::NotFound)?, &query.at, StatusCode::OK).await
        }
    }
}
