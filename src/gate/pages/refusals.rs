//! The page or the JSON with which the gate refuses a request.

use axum::response::Response;
use maud::html;

use super::LOGOUT;
use super::frame::{Page, json, marked};
use crate::gate::Gate;
use crate::gate::refusal::Refusal;

/// What a refusal's page offers besides the way home, so that it is no dead end.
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

impl Gate {
    pub(in crate::gate) fn refused(&self, refusal: &Refusal, is_navigation: bool) -> Response {
        let (code, status, _) = refusal.heading();
        if is_navigation { self.refused_page(refusal, None) } else { json(status, code, &refusal.message()) }
    }

    pub(in crate::gate) fn refused_page(&self, refusal: &Refusal, way_out: Option<WayOut>) -> Response {
        let (code, status, title) = refusal.heading();
        let body = html! {
            h1 { (title) }
            p.lines { (refusal.message()) }
            @if let Some(WayOut::SwitchUser { groups: Some(groups), .. }) = way_out { p.quiet { (groups) } }
            div.actions {
                @match way_out {
                    Some(WayOut::SwitchUser { url, .. }) => a.button.primary href=(url) { "Log in as somebody else" },
                    Some(WayOut::TryAgain { url }) => a.button.primary href=(url) { "Try again" },
                    Some(WayOut::RetryLogout) => form method="post" action=(LOGOUT) { button.primary { "Try again" } },
                    None => {}
                }
                a.button.primary[way_out.is_none()] href={ (self.domain.home()) "/" } { "Go to your workspaces" }
            }
        };
        marked(Page::new(title, body).respond(self, status), code)
    }
}
