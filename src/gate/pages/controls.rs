//! The buttons of one workspace. Stop and Restart are only links to a question, so one click never ends anybody's work.

use std::time::Duration;

use maud::{Markup, html};

use super::actions::Action;
use super::standing::{Shown, Standing};
use crate::framework::plan::StopCause;
use crate::gate::Gate;
use crate::gate::cluster::GatedWorkspace;
use crate::gate::login::session::User;
use crate::gate::refusal::Refusal;
use crate::gate::request_head::url_with;

/// A workspace that is kept for less than this can be kept again.
const KEEP_AGAIN: Duration = Duration::from_secs(6 * 3600);

/// Where a workspace's buttons are shown.
#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    List,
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
        let Shown { workspace, standing, now, .. } = self.shown;
        let is_on = !workspace.is_stopped() && *standing != Standing::Deleting;
        let kept = workspace.kept_beyond(*now);
        let may_be_idle =
            *standing == Standing::Running && workspace.next_stop.is_some_and(|stop| stop.cause == StopCause::Idle);
        let is_own_page = matches!(self.place, Place::OwnPage | Place::BesideEditor);
        Ok(html! {
            div.actions {
                @if is_on && self.place != Place::Address {
                    a.button.primary href=(self.gate.address_of(workspace)) aria-label={ "Open " (workspace.title) } { "Open" }
                }
                @if self.may_patch && standing.is_off() { (self.form(Action::Start)?) }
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
                p.quiet { "You may use it, but not start it. Ask " (self.gate.whom_to_ask("")) "." }
            }
        })
    }

    /// Returns a button that carries the action out at once.
    pub fn form(&self, action: Action) -> Result<Markup, Refusal> {
        let Self { gate, shown: Shown { workspace, .. }, .. } = self;
        let is_at_address = self.place == Place::Address;
        let origin = gate.domain.origin(if is_at_address { workspace.host() } else { "" });
        let next = match (action, self.place) {
            (Action::Start, Place::List | Place::OwnPage) => gate.address_of(workspace),
            _ => format!("{origin}{}", self.back),
        };
        let token = gate.seal_action(self.user, action, workspace, &origin, next)?;
        let ends_work = matches!(action, Action::Stop | Action::Restart);
        Ok(html! {
            form method="post" action=(super::act_path(self.back)) name=(action.verb()) data-keeps-fragment[is_at_address] {
                input type="hidden" name="token" value=(token);
                button.primary[action == Action::Start].danger[ends_work] autofocus[action == Action::Start && is_at_address]
                    aria-label={ (action.label()) " " (workspace.title) } { (action.label()) }
            }
        })
    }

    fn question(&self, action: Action) -> Markup {
        let workspace = &self.shown.workspace;
        let page = page_of(workspace);
        let back = if self.place == Place::Address { &page } else { self.back };
        let url = url_with(&self.gate.domain.home(), &format!("{page}/{}", action.verb()), "back", back);
        html! { a.button href=(url) aria-label={ (action.label()) " " (workspace.title) } { (action.label()) } }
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
