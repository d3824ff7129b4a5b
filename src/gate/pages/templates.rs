//! The HTML of the gate's pages. They have no script and load nothing, and `maud` escapes every value that goes into them.

use std::sync::Arc;

use axum::response::Response;
use http::StatusCode;
use jiff::Timestamp;
use maud::{Markup, html};

use super::actions::{Action, Button};
use super::frame::{Page, json, marked};
use super::{LOGIN, LOGOUT, time};
use crate::framework::plan::StopCause;
use crate::gate::cluster::GatedWorkspace;
use crate::gate::login::session::Session;
use crate::gate::refusal::Refusal;
use crate::workspace::gated::Domain;
use crate::workspace::state::{Phase, State};

/// One workspace of the home page.
pub struct Row {
    pub workspace: Arc<GatedWorkspace>,
    pub url: String,
    /// Whether one of the workspace's pods is ready, whatever else its status says.
    pub is_serving: bool,
    pub buttons: Vec<Button>,
}

/// What a refusal's page offers, so that it is no dead end.
pub enum WayOut<'a> {
    /// `groups` says which groups came with the present login.
    SwitchUser {
        url: &'a str,
        groups: Option<&'a str>,
    },
    TryAgain {
        url: &'a str,
    },
    RetryLogout,
}

pub fn refused(domain: &Domain, refusal: &Refusal, is_navigation: bool) -> Response {
    let (code, status, _) = refusal.heading();
    if is_navigation { refused_page(domain, refusal, None) } else { json(status, code, &refusal.message()) }
}

pub fn refused_page(domain: &Domain, refusal: &Refusal, way_out: Option<WayOut>) -> Response {
    let (code, status, title) = refusal.heading();
    let body = html! {
        h1 { (title) }
        p.cause { (refusal.message()) }
        @match way_out {
            Some(WayOut::SwitchUser { url, groups }) => {
                @if let Some(groups) = groups { p.note { (groups) } }
                div.actions { a.button.primary href=(url) { "Log in as somebody else" } }
            }
            Some(WayOut::TryAgain { url }) => div.actions { a.button.primary href=(url) { "Try again" } },
            Some(WayOut::RetryLogout) => div.actions { form method="post" action=(LOGOUT) { button.primary { "Try again" } } },
            None => {}
        }
        (way_home(domain))
    };
    marked(Page::new(title, body).respond(status), code)
}

fn code_of(state: &State) -> &'static str {
    if state.phase == Phase::Stopped { "stopped" } else { "not-ready" }
}

/// Returns the JSON response for a script whose workspace is stopped or not ready.
pub fn unavailable(workspace: &GatedWorkspace, state: &State) -> Response {
    let kind = workspace.kind.resource.kind;
    let name = &workspace.identity.name;
    let message = match state.phase {
        Phase::Stopped => format!("{kind} {name}: {}. Open its address in a new tab to start it.", why(state)),
        _ => format!("{kind} {name} is not ready: {}", why(state)),
    };
    json(StatusCode::FAILED_DEPENDENCY, code_of(state), &message)
}

/// Returns the page of a workspace that is stopped or starting. The page of a starting one reloads itself.
pub fn waiting(domain: &Domain, workspace: &GatedWorkspace, state: &State, button: Option<&Button>) -> Response {
    let is_stopped = workspace.is_stopped();
    let title = format!("{} is {}", workspace.identity.name, word(state).to_lowercase());
    let body = html! {
        p.context { (workspace.kind.resource.kind) " in " (workspace.identity.namespace) }
        h1 { (title) }
        @if word(state) == STARTING { div.progress aria-hidden="true" {} }
        p.cause role="status" { (cause(workspace, state)) }
        @if !is_stopped { p.note { "This page follows its progress, and opens it when it is ready." } }
        @match button {
            Some(button) => div.actions { (form(button, workspace, is_stopped)) },
            None => @if is_stopped { p.note { "You may use it, but not start it. Ask somebody who may edit it." } },
        }
        (way_home(domain))
    };
    let page = Page { reloads: !is_stopped, ..Page::new(&title, body) };
    marked(page.respond(StatusCode::FAILED_DEPENDENCY), code_of(state))
}

pub fn home(session: &Session, rows: &[Row], is_truncated: bool) -> Response {
    let body = html! {
        header {
            h1 { "Your workspaces" }
            form method="post" action=(LOGOUT) { span.note { (session.user.name) } button { "Log out" } }
        }
        @for rows in rows.chunk_by(|a, b| a.workspace.identity.namespace == b.workspace.identity.namespace) {
            h2 { (rows[0].workspace.identity.namespace) }
            ul { @for row in rows { (entry(row)) } }
        }
        @if is_truncated {
            p.note { "There may be more than this page can list. They open at their own addresses." }
        } @else if rows.is_empty() {
            p.cause { "You have none yet. They appear here once you have the edit role in a namespace that has some." }
            p.note { (session.describe_groups()) }
        }
    };
    Page { is_wide: true, ..Page::new("Your workspaces", body) }.respond(StatusCode::OK)
}

pub fn logged_out() -> Response {
    let body = html! {
        h1 { "You are logged out" }
        p.cause { "Your workspaces are as you left them. Close any tab that still shows one." }
        div.actions { a.button.primary href=(LOGIN) { "Log in" } }
    };
    Page::new("You are logged out", body).respond(StatusCode::OK)
}

fn entry(Row { workspace, url, is_serving, buttons }: &Row) -> Markup {
    let name = &workspace.identity.name;
    let state = workspace.state.clone().at(Timestamp::now());
    let is_running = state.phase == Phase::Ready || (*is_serving && !workspace.is_stopped());
    let word = if is_running { "Running" } else { word(&state) };
    html! {
        li {
            div.about {
                h3 { (name) " " span.context { (workspace.kind.resource.kind) } }
                p {
                    span.state data-state=(word) { (word) } " " @if !is_running { (cause(workspace, &state)) }
                    @if let Some((stop, limit)) = workspace.next_stop.filter(|_| !workspace.is_stopped()) {
                        " It will be stopped " (time::relative(stop.max(Timestamp::now()), Timestamp::now()))
                        @if limit == StopCause::Idle { " unless it is used." } @else { ", at its maximum run time." }
                    }
                }
            }
            div.actions {
                @if !workspace.is_stopped() { a.button.primary href=(url) aria-label={ "Open " (name) } { "Open" } }
                @for button in buttons { (form(button, workspace, false)) }
            }
        }
    }
}

const STARTING: &str = "Starting";

/// Names the state of a workspace whose server does not answer.
fn word(state: &State) -> &'static str {
    match state.phase {
        Phase::Stopped => "Stopped",
        Phase::NoStatus | Phase::Outdated | Phase::Starting | Phase::Ready => STARTING,
        Phase::Deleting | Phase::NotServed | Phase::Unknown | Phase::Failing => "Not ready",
    }
}

fn why(state: &State) -> &str {
    match state.phase {
        Phase::NoStatus | Phase::Outdated => "it waits for berth to act on the change",
        Phase::Ready => "its server does not answer yet",
        _ => &state.message,
    }
}

fn cause(workspace: &GatedWorkspace, state: &State) -> Markup {
    html! {
        (sentence(why(state)))
        @if let Some(since) = workspace.stopped_since.filter(|_| workspace.is_stopped()) {
            " That was " (time::relative(since, Timestamp::now())) "."
        }
    }
}

/// A condition's message starts in lower case and has no full stop.
fn sentence(text: &str) -> String {
    let mut letters = text.trim_end_matches('.').chars();
    letters.next().map_or_else(String::new, |first| format!("{}{}.", first.to_uppercase(), letters.as_str()))
}

fn form(button: &Button, workspace: &GatedWorkspace, has_focus: bool) -> Markup {
    let label = match button.action {
        Action::Start => "Start",
        Action::Stop => "Stop",
        Action::Keep => "Keep running",
    };
    html! {
        form method="post" action=(button.path) {
            input type="hidden" name="token" value=(button.token);
            button.primary[button.action == Action::Start] autofocus[has_focus]
                aria-label={ (label) " " (workspace.identity.name) } { (label) }
        }
    }
}

fn way_home(domain: &Domain) -> Markup {
    html! { p.home { a href={ (domain.home()) "/" } { "Your workspaces" } } }
}
