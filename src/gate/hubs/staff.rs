//! The staff's page of a Hub, and what they can do to all of its servers at once.

use std::cmp::Reverse;
use std::sync::Arc;

use axum::extract::{Path, Query};
use axum::response::Response;
use futures::{FutureExt, StreamExt, stream};
use http::StatusCode;
use jiff::Timestamp;
use maud::{Markup, html};

use super::{Seat, StartForm};
use crate::gate::Gate;
use crate::gate::cluster::{GatedWorkspace, Right, Scope};
use crate::gate::login::session::User;
use crate::gate::pages::{
    Action, Button, Controls, Follow, Page, Place, Search, Shown, Subject, Visit, page_of, redirect, time,
};
use crate::gate::refusal::Refusal;
use crate::kinds::hub::api::{Image, Size};
use crate::kinds::hub::{Choice, Hub, USER_SERVER};

const PATCHES_AT_ONCE: usize = 16;
/// The values of `sort`, with their labels. The first is the default.
const ORDERS: [(&str, &str); 6] = [
    ("owner", "By owner"),
    ("state", "By state"),
    ("used", "By last use"),
    ("hours", "By hours this month"),
    ("image", "By image"),
    ("size", "By size"),
];

pub fn staff_path(hub: &Hub) -> String {
    format!("/staff/{}/{}", hub.namespace(), hub.name())
}

impl Gate {
    /// Returns the servers of a Hub, in the order of their names.
    fn servers_of(&self, hub: &Hub, is_wanted: impl Fn(&GatedWorkspace) -> bool) -> Vec<Arc<GatedWorkspace>> {
        self.directory.within(hub.namespace(), |all| all.filter(|it| it.is_in(hub) && is_wanted(it)).cloned().collect())
    }
    /// Returns the Hub if the user is its staff, or RBAC lets them use and patch all servers of its namespace.
    async fn staffed_hub(&self, user: &User, namespace: &str, name: &str) -> Result<Arc<Hub>, Refusal> {
        let hub = self.hubs.get(namespace, name);
        if !hub.as_ref().is_some_and(|hub| user.is_staff(hub)) {
            for right in [Right::Connect, Right::Patch] {
                if !self.access.may(user, right, Scope { resource: &USER_SERVER, namespace, name: "" }).await? {
                    return Err(Refusal::NotAllowed(user.name.clone(), "use"));
                }
            }
        }
        hub.ok_or(Refusal::NotFound)
    }

    /// Stops all of a Hub's servers, or restarts the outdated ones. A server that is refused holds up no other.
    pub(in crate::gate) async fn act_on_all(&self, user: &User, hub: &Hub, action: Action) -> Result<(), Refusal> {
        self.staffed_hub(user, hub.namespace(), hub.name()).await?;
        let servers = self.servers_of(hub, |server| is_affected(server, action));
        let form = StartForm::default();
        let patches: Vec<_> = servers.iter().map(|server| self.act_on(user, action, server, &form).boxed()).collect();
        let results: Vec<_> = stream::iter(patches).buffer_unordered(PATCHES_AT_ONCE).collect().await;
        results.into_iter().collect()
    }
}

fn is_affected(server: &GatedWorkspace, action: Action) -> bool {
    !server.is_stopped() && (action == Action::Stop || server.has_pending_update)
}

pub async fn page(
    visit: Visit,
    Path((namespace, name)): Path<(String, String)>,
    Query(search): Query<Search>,
) -> Result<Response, Refusal> {
    let gate = &*visit.gate;
    let hub = match gate.staffed_hub(visit.user(), &namespace, &name).await {
        Ok(hub) => hub,
        Err(refusal) => return visit.refuse(refusal),
    };
    let path = &staff_path(&hub);
    let servers = gate.servers_of(&hub, |_| true);
    let count = |action| servers.iter().filter(|server| is_affected(server, action)).count();
    let now = Timestamp::now();
    let seconds: i64 = servers.iter().filter_map(|it| Some(it.seat.as_ref()?.seconds_this_month(now))).sum();

    let matches = search.matcher();
    let found =
        servers.iter().filter(|server| matches(server)).map(|server| gate.show(server.clone()).titled_by_owner());
    let mut found: Vec<_> = found.filter(|shown| search.admits(shown)).collect();
    sort(&mut found, &search.sort, now);
    let on_page = search.rows(&found);
    let body = html! {
        p.context { "All servers of" }
        h1 { (hub.title()) }
        p { (count(Action::Stop)) " of " (servers.len()) " are started. Together they have run for " (hours(seconds)) " this month." }
        div.actions {
            @if count(Action::Restart) > 0 { a.button href={ (path) "/restart" } { "Restart outdated" } }
            @if count(Action::Stop) > 0 { a.button href={ (path) "/stop" } { "Stop all" } }
        }
        (search.form(path, &ORDERS))
        @if on_page.is_empty() {
            div.empty { p { @if servers.is_empty() { "Nobody has started a server yet." } @else { "Nothing matches." } } }
        } @else {
            ul.list { @for shown in on_page { (row(&visit, &hub, shown, &search.row_target(path, &shown.workspace))?) } }
        }
        (search.page_links(path, found.len()))
    };
    let page = Page { is_wide: true, contact: &hub.spec.contact, ..visit.page(hub.title(), body) };
    Ok(Page { follow: Some(Follow::list(search.target(path), on_page)), ..page }.respond(gate, StatusCode::OK))
}

fn seat(shown: &Shown) -> Option<&Seat> {
    shown.workspace.seat.as_deref()
}

fn sort(rows: &mut [Shown], order: &str, now: Timestamp) {
    rows.sort_by_cached_key(|it| it.workspace.owner.to_lowercase());
    match order {
        "state" => rows.sort_by_key(|it| it.standing),
        "used" => rows.sort_by_key(|it| Reverse(seat(it).and_then(|seat| seat.last_used))),
        "hours" => rows.sort_by_cached_key(|it| Reverse(seat(it).map(|seat| seat.seconds_this_month(now)))),
        "image" => rows.sort_by_cached_key(|it| seat(it).map(|seat| seat.image.clone())),
        "size" => rows.sort_by_cached_key(|it| seat(it).map(|seat| seat.size.clone())),
        _ => {}
    }
}

fn hours(seconds: i64) -> String {
    format!("{:.1} hours", seconds as f64 / 3600.0)
}

fn title<'a, C: Choice + 'a>(hub: &'a Hub, name: &'a str) -> &'a str {
    let choice = if name.is_empty() { C::resolved(&hub.spec, name) } else { C::named(&hub.spec, name) };
    choice.map_or(name, C::title)
}

fn row(visit: &Visit, hub: &Hub, shown: &Shown, back: &str) -> Result<Markup, Refusal> {
    let workspace = &shown.workspace;
    let seat = seat(shown).ok_or(Refusal::NotFound)?;
    let controls = Controls { gate: &visit.gate, user: visit.user(), shown, may_patch: true, place: Place::List, back };
    Ok(html! {
        li id=(workspace.identity.uid) tabindex="-1" {
            div.about {
                div.heading {
                    h2 { a href=(page_of(workspace)) { (workspace.owner) } }
                    (shown.standing.badge())
                    @if workspace.has_pending_update { span.state { "Outdated" } }
                }
                p.context {
                    (title::<Image>(hub, &seat.image)) " · " (title::<Size>(hub, &seat.size))
                    " · " (hours(seat.seconds_this_month(shown.now))) " this month"
                    @if let Some(used) = seat.last_used { " · used " (time::ago(used, shown.now)) }
                }
                p.line { (shown.line()) }
            }
            (controls.render()?)
        }
    })
}

/// Asks before stopping all servers, or restarting the outdated ones.
pub async fn ask_for_all(
    visit: Visit,
    Path((namespace, name, verb)): Path<(String, String, String)>,
) -> Result<Response, Refusal> {
    let gate = &*visit.gate;
    let action =
        [Action::Stop, Action::Restart].into_iter().find(|action| action.verb() == verb).ok_or(Refusal::NotFound)?;
    let hub = gate.staffed_hub(visit.user(), &namespace, &name).await?;
    let home = gate.domain.home();
    let back = format!("{home}{}", staff_path(&hub));
    let servers = match (gate.servers_of(&hub, |server| is_affected(server, action)).len(), action) {
        (0, _) => return redirect(&back),
        (1, Action::Stop) => "1 server".to_owned(),
        (1, _) => "1 outdated server".to_owned(),
        (count, Action::Stop) => format!("{count} servers"),
        (count, _) => format!("{count} outdated servers"),
    };
    let title = format!("{} {servers}?", action.label());
    let token = gate.seal_action(visit.user(), action, Subject::of_hub(&hub), &home, back.clone())?;
    let button = Button { action, token, title: &servers, page: &visit.target, is_on_the_way: false };
    let body = html! {
        p.context { (hub.title()) }
        h1 { (title) }
        p { "Their running programs end, and anything that their users have not saved is lost. Their files stay." }
        div.actions { (button.with(html! {})) a.button href=(back) { "Cancel" } }
    };
    Ok(visit.page(&title, body).respond(gate, StatusCode::OK))
}
