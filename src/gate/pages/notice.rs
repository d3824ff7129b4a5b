//! What the notice inside a workspace's own pages says. Its script asks every few seconds, and only shows the answer.
//! Those requests never reach the pod, so they do not count as activity.

use std::sync::Arc;
use std::time::Duration;

use axum::Extension;
use axum::extract::{Query, State};
use axum::response::Response;
use http::header::CACHE_CONTROL;
use http::{HeaderMap, HeaderValue, StatusCode};
use maud::html;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::controls::page_of;
use super::frame::{Page, answer};
use super::standing::{Shown, Standing};
use super::{Host, LOG_IN_AGAIN, PageResult, time};
use crate::framework::plan::StopCause;
use crate::gate::Gate;
use crate::gate::refusal::Refusal;

/// A page is also told of an interruption from this long before it was loaded, since users reload when something breaks.
const RECENT: Duration = Duration::from_mins(10);
/// A warning that was dismissed comes back when this few minutes are left.
const REMINDERS: [i64; 3] = [1, 5, 10];
/// The id of each notice about something that keeps the user from saving starts with this.
const BLOCKED: &str = "blocked";

#[derive(Deserialize)]
pub struct NoticeQuery {
    /// The path of the page.
    at: String,
    /// How many seconds ago the page was loaded.
    age: u32,
    /// The id of the last notice that the page got.
    last: String,
}

#[derive(Serialize)]
struct Notice {
    /// The script does not show a notice again once one with its id has been dismissed.
    id: String,
    title: String,
    text: String,
    link: Option<Link>,
}

#[derive(Serialize)]
struct Link {
    url: String,
    text: &'static str,
}

pub async fn script() -> Response {
    let mut response = answer(StatusCode::OK, "text/javascript; charset=utf-8", include_str!("notice.js").to_owned());
    response.headers_mut().insert(CACHE_CONTROL, HeaderValue::from_static("max-age=3600"));
    response
}

/// Answers with a notice as JSON, or with `null` if there is nothing to say.
pub async fn current(
    State(gate): State<Arc<Gate>>,
    Extension(host): Extension<Host>,
    Query(query): Query<NoticeQuery>,
    headers: HeaderMap,
) -> PageResult {
    let notice = match gate.admit_script(&host, &query.at, &headers).await {
        Ok(grant) => {
            let shown = gate.show(grant.workspace.clone());
            let url = format!("{}{}?beside=editor", gate.domain.home(), page_of(&shown.workspace));
            about_workspace(&shown, url, &query)
        }
        Err(Refusal::NoCredentials) => Some(Notice {
            id: format!("{BLOCKED}-login"),
            title: "Your login has ended".to_owned(),
            text: "Leave this tab open. Log in again in another tab, and then save.".to_owned(),
            link: Some(Link { url: LOG_IN_AGAIN.to_owned(), text: "Log in again" }),
        }),
        Err(refusal @ (Refusal::NotAllowed(..) | Refusal::NotFound)) => Some(Notice {
            id: format!("{BLOCKED}-{}", refusal.code()),
            title: "This server is gone, or no longer yours to use".to_owned(),
            text: "Nothing more can be saved. Copy anything that you need from this tab.".to_owned(),
            link: Some(Link { url: format!("{}/", gate.domain.home()), text: "Your workspaces" }),
        }),
        Err(refusal) => return Err(refusal),
    };
    Ok(answer(StatusCode::OK, "application/json", json!(notice).to_string()))
}

/// `url` is that of the workspace's page.
fn about_workspace(shown: &Shown, url: String, query: &NoticeQuery) -> Option<Notice> {
    let Shown { workspace, standing, now, .. } = shown;
    let notice = |id, title, text, link| Some(Notice { id, title, text, link: Some(Link { url, text: link }) });
    let since = *now - RECENT - Duration::from_secs(query.age.into());
    let interruption = workspace.interruption.as_ref().filter(|it| it.time >= since && !workspace.is_stopped());
    let warning = workspace.next_stop.filter(|stop| stop.is_announced);

    if standing.is_off() {
        let text = format!("{} Leave this tab open. Start it again in another, and then save.", shown.summary());
        return notice(format!("{BLOCKED}-stopped"), "This server was stopped".to_owned(), text, "Start it again");
    }
    // A server that is busy may fail its readiness probe and still serve, so an unready pod alone is not worth a notice.
    let has_ended = interruption.is_some() || query.last.starts_with(BLOCKED) || *standing != Standing::Starting;
    if *standing != Standing::Running && has_ended {
        let cause = interruption.filter(|_| *standing != Standing::Failing);
        let cause = cause.map_or_else(|| shown.summary(), |it| format!("{}.", it.what_happened()));
        let title = format!("This server is {}", standing.word().to_lowercase());
        let text = format!("{cause} Leave this tab open, and save when it runs again.");
        return notice(format!("{BLOCKED}-{}", standing.filter()), title, text, "Details");
    }
    let interrupted = interruption.map(|it| format!("{}. Running programs have ended. ", it.what_happened()));
    let interrupted_at = interruption.map_or(0, |it| it.time.as_second());
    if let Some(stop) = warning {
        let reminder = REMINDERS.into_iter().find(|minutes| stop.time.duration_since(*now).as_secs() <= minutes * 60);
        let id = format!("warning-{}-{}-{interrupted_at}", stop.time, reminder.unwrap_or_default());
        let title = format!("This server will be stopped in {}", time::span(*now, stop.time));
        let (why, link) = match stop.cause {
            StopCause::Idle => ("It seems to be idle. Save your work, or keep it running.", "Keep it running"),
            StopCause::MaxRunTime => ("It reaches its maximum run time then. Save your work.", "Details"),
        };
        return notice(id, title, interrupted.unwrap_or_default() + why, link);
    }
    if let Some(text) = interrupted {
        let id = format!("interrupted-{interrupted_at}");
        return notice(
            id,
            "This server was interrupted".to_owned(),
            text + "It runs again, so save your work.",
            "Details",
        );
    }
    (query.last.starts_with(BLOCKED) || query.last == "back").then(|| Notice {
        id: "back".to_owned(),
        title: "You can go on".to_owned(),
        text: "The server can be reached again. Save your work.".to_owned(),
        link: None,
    })
}

/// The page that the notice opens when a login has ended. It gives this host a session, and opens no second editor.
pub async fn log_in_again(
    State(gate): State<Arc<Gate>>,
    Extension(host): Extension<Host>,
    headers: HeaderMap,
) -> PageResult {
    if gate.session(&host.origin, &headers)?.is_none() {
        return gate.send_to_login(&host.label, LOG_IN_AGAIN, &headers);
    }
    let body = html! { h1 { "You are logged in again" } p { "Go back to your other tab, and save your work." } };
    Ok(Page::new("You are logged in again", body).respond(&gate, StatusCode::OK))
}
