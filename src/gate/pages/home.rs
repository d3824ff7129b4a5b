//! The home page: the workspaces that a user may use.

use axum::extract::Query;
use futures::{FutureExt, StreamExt, TryStreamExt, stream};
use http::StatusCode;
use maud::{Markup, html};

use super::PageResult;
use super::controls::{Controls, Place, page_of};
use super::frame::{Follow, Page};
use super::listing::REVIEWS_AT_ONCE;
use super::search::Search;
use super::standing::Shown;
use super::visit::Visit;
use crate::gate::cluster::{GatedWorkspace, Right};
use crate::gate::hubs;
use crate::gate::refusal::Refusal;

const PATH: &str = "/";
/// A shorter list has no search form.
const WORTH_SEARCHING: usize = 6;

pub async fn page(visit: Visit, Query(search): Query<Search>) -> PageResult {
    let gate = &*visit.gate;
    let cards = if search.is_first_of_all() { hubs::cards(&visit).await? } else { Default::default() };
    let matches = search.matcher();
    // A user's own servers in Hubs have their cards.
    let has_card = |it: &GatedWorkspace| {
        search.is_empty()
            && !it.is_anothers_seat(visit.user())
            && gate.hub_admits(visit.user(), it)
            && gate.hub_of(it).is_some()
    };
    let listing = gate.list(visit.user(), |it| matches(it) && !has_card(it)).await?;
    let all: Vec<_> = listing.workspaces.into_iter().map(|it| gate.show(it)).filter(|it| search.admits(it)).collect();
    let on_page = search.rows(&all);
    let rows: Vec<_> = on_page.iter().map(|shown| row(&visit, shown, &search).boxed()).collect();
    let rows: Vec<_> = stream::iter(rows).buffered(REVIEWS_AT_ONCE).try_collect().await?;
    let body = html! {
        h1 { "Your workspaces" }
        @if !cards.rows.is_empty() { ul.list #hubs { @for row in &cards.rows { (row) } } }
        @if all.len() >= WORTH_SEARCHING || listing.is_partial || !search.is_empty() { (search.form(PATH, &[])) }
        @if !all.is_empty() {
            ul.list { @for row in rows.into_iter().flatten() { (row) } }
        } @else if !search.is_empty() {
            div.empty { p { "Nothing matches. " a href=(PATH) { "Show all" } } }
        } @else if cards.rows.is_empty() {
            div.empty {
                p { "You have no workspaces yet. If you expected one, ask " (gate.whom_to_ask("")) "." }
                p.quiet { (visit.session.describe_groups()) }
            }
        }
        (search.page_links(PATH, all.len()))
        @if listing.is_partial { p.quiet { "If a workspace was shared with you and is missing here, search for its name." } }
    };
    let mut follow = Follow::list(search.target(PATH), on_page);
    follow.is_busy |= cards.is_busy;
    Ok(Page { is_wide: true, follow: Some(follow), ..visit.page("Your workspaces", body) }
        .respond(gate, StatusCode::OK))
}

/// Returns `None` for a workspace that the user turns out not to have the right to.
async fn row(visit: &Visit, shown: &Shown, search: &Search) -> Result<Option<Markup>, Refusal> {
    let gate = &*visit.gate;
    let user = visit.user();
    let workspace = &shown.workspace;
    if !gate.may_in_list(user, Right::Connect, workspace).await? {
        return Ok(None);
    }
    let may_patch = gate.may_in_list(user, Right::Patch, workspace).await?;
    let back = &search.row_target(PATH, workspace);
    let controls = Controls { gate, user, shown, may_patch, place: Place::List, back }.render()?;
    Ok(Some(html! {
        li id=(workspace.identity.uid) tabindex="-1" {
            div.about {
                div.heading { h2 { a href=(page_of(workspace)) { (shown.title()) } } (shown.standing.badge()) }
                p.context {
                    (shown.program()) " in " (workspace.identity.namespace)
                    @if !workspace.owner.is_empty() && workspace.owner != user.name { ", of " (workspace.owner) }
                }
                p.line { (shown.line()) }
            }
            (controls)
        }
    }))
}
