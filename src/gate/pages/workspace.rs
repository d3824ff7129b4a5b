//! A workspace's page on the login host, and the questions before a stop and a restart.

use std::convert::identity;
use std::sync::Arc;

use axum::extract::{Path, Query};
use http::StatusCode;
use maud::{Markup, html};
use serde::Deserialize;

use super::actions::Action;
use super::controls::{Controls, Place, page_of};
use super::frame::{Follow, Page, redirect};
use super::standing::{Shown, Standing};
use super::visit::Visit;
use super::{PageResult, time};
use crate::gate::cluster::{GatedWorkspace, Right};
use crate::gate::refusal::Refusal;
use crate::k8s::meta::Key;

#[derive(Deserialize)]
pub struct Name {
    namespace: String,
    kind: String,
    name: String,
    /// The action that a question is about.
    verb: Option<String>,
}

#[derive(Deserialize)]
pub struct PageQuery {
    /// The version that the page's script has already.
    seen: Option<u64>,
    /// The notice sets this, since the workspace is open in the tab that showed it.
    beside: Option<String>,
}

#[derive(Deserialize)]
pub struct QuestionQuery {
    back: Option<String>,
}

async fn find(visit: &Visit, Name { namespace, kind, name, .. }: &Name) -> Result<Arc<GatedWorkspace>, Refusal> {
    let gate = &visit.gate;
    let Some(workspace) = gate.directory.get(kind, &Key::new(namespace, name)) else {
        return Err(gate.absent(visit.user(), namespace).await?);
    };
    gate.require_connect(visit.user(), &workspace).await?;
    Ok(workspace)
}

pub async fn page(visit: Visit, Path(name): Path<Name>, Query(query): Query<PageQuery>) -> PageResult {
    let gate = &*visit.gate;
    let workspace = match find(&visit, &name).await {
        Ok(workspace) => workspace,
        Err(refusal) => return visit.refuse(refusal),
    };
    let shown = match query.seen {
        Some(seen) => gate.next_version(&workspace, seen, identity).await.ok_or(Refusal::NotFound)?,
        None => gate.show(workspace),
    };
    let workspace = &shown.workspace;
    let place = if query.beside.is_some() { Place::BesideEditor } else { Place::OwnPage };
    let back = page_of(workspace) + if place == Place::BesideEditor { "?beside=editor" } else { "" };
    let may_patch = gate.may(visit.user(), Right::Patch, workspace).await?;
    let controls = Controls { gate, user: visit.user(), shown: &shown, may_patch, place, back: &back };
    let is_running = shown.standing == Standing::Running;
    let body = html! {
        (context(&shown))
        div.heading { h1 { (shown.title()) } (shown.standing.badge()) }
        (gate.status(&shown))
        @if is_running && place == Place::BesideEditor { p { "It is running, so you can go back to your other tab and save." } }
        @if is_running && workspace.has_pending_update { p.quiet { "Its setup has changed. It gets the new one at its next start." } }
        (controls.render()?)
        (facts(&visit, &shown))
    };
    let follow = Follow {
        path: format!("{back}{}seen={}", if back.contains('?') { '&' } else { '?' }, gate.version_of(&shown)),
        is_busy: shown.standing.is_passing(),
        is_held: true,
        url: back.clone(),
    };
    let title = format!("{}: {}", shown.title(), shown.standing.word());
    Ok(Page { follow: Some(follow), contact: shown.contact(), ..visit.page(&title, body) }
        .respond(gate, StatusCode::OK))
}

/// Says what a workspace is and where, above its name.
pub fn context(shown: &Shown) -> Markup {
    html! { p.context { (shown.program()) " in " (shown.workspace.identity.namespace) } }
}

fn facts(visit: &Visit, Shown { workspace, hub, .. }: &Shown) -> Markup {
    // A pod may still run what the workspace was set to before an edit.
    let pod = visit.gate.pods.serving(workspace, workspace.main_endpoint()).ok().flatten();
    let in_hub = workspace.seat.as_ref().zip(hub.as_ref()).map(|(seat, hub)| seat.software(hub));
    let software = pod.as_ref().map(|pod| &pod.software).or(in_hub.as_ref()).unwrap_or(&workspace.software);
    html! {
        dl {
            @if !workspace.owner.is_empty() { dt { "Owner" } dd { (workspace.owner) } }
            @if !software.image.is_empty() { dt { "Image" } dd { (software.image) } }
            @if !software.size.is_empty() { dt { "Size" } dd { (software.size) } }
            @if let Some(stop) = workspace.next_stop { dt { "Next stop" } dd { (time::clock(stop.time)) } }
        }
    }
}

pub async fn question(visit: Visit, Path(name): Path<Name>, Query(query): Query<QuestionQuery>) -> PageResult {
    let action = [Action::Stop, Action::Restart, Action::SafeStart]
        .into_iter()
        .find(|it| Some(it.verb()) == name.verb.as_deref());
    ask(action.ok_or(Refusal::NotFound)?, &visit, &name, query).await.or_else(|refusal| visit.refuse(refusal))
}

async fn ask(action: Action, visit: &Visit, name: &Name, query: QuestionQuery) -> PageResult {
    let gate = &*visit.gate;
    let shown = gate.show(find(visit, name).await?);
    let workspace = &shown.workspace;
    // The origin goes before this path, so no link can make the page lead to another site.
    let back = query.back.filter(|back| back.starts_with('/')).unwrap_or_else(|| page_of(workspace));
    let back_url = format!("{}{back}", gate.domain.home());
    if workspace.is_stopped() {
        return redirect(&back_url);
    }
    if !gate.may(visit.user(), Right::Patch, workspace).await? {
        return Err(Refusal::NotAllowed(visit.user().name.clone(), action.verb()));
    }
    let controls =
        Controls { gate, user: visit.user(), shown: &shown, may_patch: true, place: Place::OwnPage, back: &back };
    let title = match action {
        Action::SafeStart => format!("Restart {} with a safe start?", shown.title()),
        action => format!("{} {}?", action.label(), shown.title()),
    };
    let is_anothers = !workspace.owner.is_empty() && workspace.owner != visit.user().name;
    let body = html! {
        (context(&shown))
        h1 { (title) }
        @if is_anothers { p { strong { "It belongs to " (workspace.owner) "." } } }
        p { "Running programs end, and anything that is not saved is lost. Files on its disk stay." }
        div.actions { (controls.form(action)?) a.button href=(back_url) { "Cancel" } }
    };
    Ok(Page { contact: shown.contact(), ..visit.page(&title, body) }.respond(gate, StatusCode::OK))
}
