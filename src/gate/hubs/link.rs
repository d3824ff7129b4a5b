//! The links that lead each member to a path in their own server: `/hub/NAMESPACE/NAME/PATH`, and JupyterHub's
//! `/hub/user-redirect/PATH`. Following one starts nothing.

use std::sync::Arc;

use axum::response::Response;
use http::StatusCode;
use maud::html;

use super::cards::run_time;
use super::start_form::StartPlace;
use crate::gate::pages::{Page, Visit, redirect};
use crate::gate::refusal::Refusal;
use crate::kinds::hub::Hub;

#[derive(Debug, PartialEq)]
enum Link<'a> {
    /// JupyterHub's own pages, such as `/hub/login`, which bookmarks still lead to.
    Home,
    AnyHub,
    Hub {
        namespace: &'a str,
        name: &'a str,
    },
}

/// Returns where a link leads, and the path and the query within the server. Those stay as they were sent.
fn parse(target: &str) -> (Link<'_>, String) {
    let (path, query) = target.split_at(target.find('?').unwrap_or(target.len()));
    let path = path.strip_prefix("/hub").unwrap_or(path).strip_prefix('/').unwrap_or_default();
    let (first, rest) = path.split_once('/').unwrap_or((path, ""));
    let (link, rest) = match (first, rest.split_once('/').unwrap_or((rest, ""))) {
        ("user-redirect", _) => (Link::AnyHub, rest),
        (_, ("", _)) => (Link::Home, ""),
        (namespace, (name, rest)) => (Link::Hub { namespace, name }, rest),
    };
    (link, format!("/{rest}{query}"))
}

pub async fn follow_link(visit: Visit) -> Result<Response, Refusal> {
    let gate = &*visit.gate;
    let (link, inside) = parse(&visit.target);
    let mut hubs = gate.hubs.of_user(visit.user());
    match link {
        Link::Home => return redirect(&format!("{}/", gate.domain.home())),
        Link::AnyHub => {}
        Link::Hub { namespace, name } => hubs.retain(|hub| hub.namespace() == namespace && hub.name() == name),
    }
    match &hubs[..] {
        // A Hub that does not exist gets the same answer, so that a stranger learns nothing.
        [] => visit.refuse(Refusal::NotAllowed(visit.user().name.clone(), "use")),
        [hub] => enter(&visit, hub, &inside).await,
        hubs => Ok(ask_which(&visit, hubs, &inside)),
    }
}

async fn enter(visit: &Visit, hub: &Hub, inside: &str) -> Result<Response, Refusal> {
    let gate = &*visit.gate;
    // A server's own address has the Start button too, and goes on by itself if the server starts.
    if let Some(server) = gate.own_server(visit.user(), hub).await? {
        return redirect(&format!("{}{inside}", gate.domain.origin(server.host())));
    }
    let place = StartPlace { origin: &gate.domain.home(), page: &visit.target, next: inside, is_on_the_way: true };
    let body = html! {
        h1 { (hub.title()) }
        p { "You get a server of your own here. Its files stay when it stops. " (run_time(hub)) }
        div.actions { (gate.start_form(visit.user(), hub, None, place)?) }
    };
    Ok(Page { contact: &hub.spec.contact, ..visit.page(hub.title(), body) }.respond(gate, StatusCode::OK))
}

fn ask_which(visit: &Visit, hubs: &[Arc<Hub>], inside: &str) -> Response {
    let body = html! {
        h1 { "Where should this open?" }
        p { "You have a server in each of these." }
        div.actions { @for hub in hubs { a.button href={ (hub.link()) (inside[1..]) } { (hub.title()) } } }
    };
    visit.page("Where should this open?", body).respond(&visit.gate, StatusCode::OK)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_path_and_the_query_of_a_link_stay_as_they_were_sent() {
        let hub = || Link::Hub { namespace: "a", name: "b" };
        for (target, link, inside) in [
            ("/hub/a/b", hub(), "/"),
            ("/hub/a/b?x=/y", hub(), "/?x=/y"),
            ("/hub/a/b/lab/tree/a%20b.ipynb?x=1", hub(), "/lab/tree/a%20b.ipynb?x=1"),
            ("/hub/user-redirect/git-pull?repo=https%3A%2F%2Fa/b", Link::AnyHub, "/git-pull?repo=https%3A%2F%2Fa/b"),
            ("/user-redirect/lab", Link::AnyHub, "/lab"),
            ("/hub/login?next=x", Link::Home, "/?next=x"),
            ("/hub", Link::Home, "/"),
        ] {
            assert_eq!(parse(target), (link, inside.to_owned()), "{target}");
        }
    }
}
