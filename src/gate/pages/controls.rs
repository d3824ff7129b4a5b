//! The buttons of one workspace. Stop and Restart are only links to a question, so one click never ends anybody's work.

use std::time::Duration;

use maud::{Markup, html};

use super::actions::{Action, Subject};
use super::standing::{Shown, Standing};
use crate::framework::plan::StopCause;
use crate::gate::Gate;
use crate::gate::cluster::GatedWorkspace;
use crate::gate::hubs::StartPlace;
use crate::gate::login::session::User;
use crate::gate::refusal::Refusal;
use crate::gate::request_head::url_with;

/// A workspace that is kept for less than this can be kept again.
const KEEP_AGAIN: Duration = Duration::from_secs(6 * 3600);

/// Where a workspace's buttons are shown.
#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    List,
    /// A Hub's card on the home page. Unlike a row of a list, it has room for the choice of an image and a size.
    Card,
    /// The workspace's page on the login host.
    OwnPage,
    /// The same page, opened beside a tab that has the workspace. So Start does not lead to the workspace.
    BesideEditor,
    /// The workspace's own address, while its server does not answer.
    Address,
}

pub struct Controls<'a> {
    pub gate: &'a Gate,
    pub user: &'a User,
    pub shown: &'a Shown,
    /// Whether the user may start and stop the workspace.
    pub may_patch: bool,
    pub place: Place,
    /// The path and query of the page to come back to, on the host that shows the buttons.
    pub back: &'a str,
}

impl Controls<'_> {
    pub fn render(&self) -> Result<Markup, Refusal> {
        let shown = self.shown;
        let Shown { workspace, standing, now, .. } = shown;
        let is_on = !workspace.is_stopped() && *standing != Standing::Deleting;
        let kept = workspace.kept_beyond(*now);
        let may_be_idle =
            *standing == Standing::Running && workspace.next_stop.is_some_and(|stop| stop.cause == StopCause::Idle);
        let is_own_page = matches!(self.place, Place::OwnPage | Place::BesideEditor);
        let offers_safe_start = workspace.seat.is_some()
            && (*standing == Standing::Failing || (is_own_page && (is_on || standing.is_off())));
        Ok(html! {
            div.actions {
                @if is_on && self.place != Place::Address {
                    a.button.primary href=(self.gate.address_of(workspace)) aria-label={ "Open " (shown.title()) } { "Open" }
                }
                @if self.may_patch && standing.is_off() { (self.form(Action::Start)?) }
                @if self.may_patch && offers_safe_start {
                    @if is_on { (self.question(Action::SafeStart)) } @else { (self.form(Action::SafeStart)?) }
                }
                @if self.may_patch && is_on {
                    @if may_be_idle && kept.is_none_or(|until| until < *now + KEEP_AGAIN) { (self.form(Action::Keep)?) }
                    @if kept.is_some() { (self.form(Action::Unkeep)?) }
                    @if is_own_page { (self.question(Action::Restart)) }
                    (self.question(Action::Stop))
                }
                @if self.place == Place::Address {
                    a.button href={ (self.gate.domain.home()) (page_of(workspace)) } { "Details" }
                }
            }
            @if !self.may_patch && standing.is_off() && self.place != Place::List {
                p.quiet { "You may use it, but not start it. Ask " (self.gate.whom_to_ask(shown.contact())) "." }
            }
        })
    }

    /// Returns a button that carries the action out at once.
    pub fn form(&self, action: Action) -> Result<Markup, Refusal> {
        let Self { gate, user, shown, back, .. } = *self;
        let workspace = &shown.workspace;
        let is_at_address = self.place == Place::Address;
        let origin = gate.domain.origin(if is_at_address { workspace.host() } else { "" });
        let next = match (action, self.place) {
            (Action::Start | Action::SafeStart, Place::List | Place::Card | Place::OwnPage) => {
                gate.address_of(workspace)
            }
            _ => format!("{origin}{back}"),
        };
        let has_choices = action == Action::Start && self.place != Place::List;
        let seat = workspace.seat.as_deref().filter(|seat| has_choices && seat.is_owned_by(user));
        if let Some(hub) = shown.hub.as_ref().filter(|_| seat.is_some()) {
            let place = StartPlace { origin: &origin, page: back, next: &next, is_on_the_way: is_at_address };
            return gate.start_form(user, hub, seat, place);
        }
        let token = gate.seal_action(user, action, Subject::of_workspace(workspace), &origin, next)?;
        Ok(Button { action, token, title: shown.title(), page: back, is_on_the_way: is_at_address }.with(html! {}))
    }

    fn question(&self, action: Action) -> Markup {
        let shown = self.shown;
        let workspace = &shown.workspace;
        let page = page_of(workspace);
        let back = if self.place == Place::Address { &page } else { self.back };
        let url = url_with(&self.gate.domain.home(), &format!("{page}/{}", action.verb()), "back", back);
        html! { a.button href=(url) aria-label={ (action.label()) " " (shown.title()) } { (action.label()) } }
    }
}

/// A form with one button that carries an action out.
pub struct Button<'a> {
    pub action: Action,
    /// The sealed action.
    pub token: String,
    /// What the action is for, which a screen reader says after the label.
    pub title: &'a str,
    /// The path and the query of the page that shows the button.
    pub page: &'a str,
    /// Whether that page only stands in for the one that the user asked for. A start then has the focus, and keeps the
    /// fragment of the address.
    pub is_on_the_way: bool,
}

impl Button<'_> {
    pub fn with(self, fields: Markup) -> Markup {
        let Self { action, is_on_the_way, .. } = self;
        let ends_work = matches!(action, Action::Stop | Action::Restart);
        html! {
            form method="post" action=(super::act_path(self.page)) name=(action.verb()) data-keeps-fragment[is_on_the_way] {
                input type="hidden" name="token" value=(self.token);
                (fields)
                button.primary[action == Action::Start].danger[ends_work] autofocus[action == Action::Start && is_on_the_way]
                    aria-label={ (action.label()) " " (self.title) } { (action.label()) }
            }
        }
    }
}

/// Returns the path of a workspace's page on the login host.
pub fn page_of(workspace: &GatedWorkspace) -> String {
    format!("/workspaces/{}/{}/{}", workspace.identity.namespace, workspace.kind.name, workspace.identity.name)
}

impl Gate {
    /// Returns the URL at which a workspace is used.
    pub(in crate::gate) fn address_of(&self, workspace: &GatedWorkspace) -> String {
        format!("{}{}", self.domain.origin(workspace.host()), workspace.main_endpoint().prefix)
    }
}
