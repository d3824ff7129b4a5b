//! The home page: the workspaces that a user may use. Only namespaces that bind the user are looked at.

use std::collections::BTreeMap;
use std::sync::Arc;

use axum::response::Response;

use http::HeaderMap;

use super::actions::Action;
use super::templates::{self, Row};
use crate::framework::plan::StopCause;
use crate::gate::cluster::{GatedWorkspace, Right, Scope};
use crate::gate::login::session::User;
use crate::gate::refusal::Refusal;
use crate::gate::{Gate, login};

const MAX_ROWS: usize = 500;
/// One page makes at most this many access reviews for whole namespaces, and as many again for single workspaces.
const MAX_REVIEWS: usize = 100;

/// The workspaces of one page, by namespace, name and kind.
#[derive(Default)]
struct Found {
    /// Each workspace comes with whether the user may start and stop it.
    rows: BTreeMap<(String, String, &'static str), (Arc<GatedWorkspace>, bool)>,
    single_reviews: usize,
    is_truncated: bool,
}

impl Gate {
    pub(super) async fn home(&self, headers: &HeaderMap) -> Result<Response, Refusal> {
        let home = self.domain.home();
        let Some(session) = self.session(&home, headers)? else {
            return match login::has_logged_out(headers) {
                true => Ok(templates::logged_out()),
                false => self.login(None, headers).await,
            };
        };
        let user = &session.user;
        let mut rows = Vec::new();
        let found = self.find(user).await?;
        for (workspace, may_patch) in found.rows.into_values() {
            let url = format!("{}{}", self.domain.origin(&workspace.identity.namespace), workspace.main_path);
            let buttons = actions(&workspace).iter().filter(|_| may_patch).map(|action| {
                let back = if *action == Action::Start { url.clone() } else { format!("{home}/") };
                self.button(user, *action, &workspace, &home, back)
            });
            let is_serving = self.pods.has_a_ready_one(&workspace);
            rows.push(Row { is_serving, buttons: buttons.collect::<Result<_, _>>()?, url, workspace });
        }
        Ok(templates::home(&session, &rows, found.is_truncated))
    }

    async fn find(&self, user: &User) -> Result<Found, Refusal> {
        let mut namespaces = self.bindings.namespaces_of(user);
        namespaces.retain(|namespace| self.directory.within(namespace, |all| all.next().is_some()));
        let most_namespaces = MAX_REVIEWS / 2 / self.directory.resources().count().max(1);
        let mut found = Found { is_truncated: namespaces.len() > most_namespaces, ..Found::default() };
        // A user's own namespaces come before those that a role for the whole cluster opens.
        for namespace in namespaces.iter().take(most_namespaces).map(|namespace| &**namespace).chain([""]) {
            for resource in self.directory.resources() {
                self.find_in(user, Scope { resource, namespace, name: "" }, &mut found).await?;
            }
        }
        Ok(found)
    }

    async fn find_in(&self, user: &User, scope: Scope<'_>, found: &mut Found) -> Result<(), Refusal> {
        let may_use_all = self.access.may(user, Right::Connect, scope).await?;
        if !may_use_all && scope.namespace.is_empty() {
            return Ok(());
        }
        let workspaces: Vec<_> = self.directory.within(scope.namespace, |all| {
            all.filter(|workspace| workspace.kind.resource == scope.resource).take(MAX_ROWS + 1).cloned().collect()
        });
        let may_patch_all = !workspaces.is_empty() && self.access.may(user, Right::Patch, scope).await?;
        for workspace in workspaces {
            let place = (workspace.identity.namespace.clone(), workspace.identity.name.clone(), workspace.kind.name);
            if found.rows.contains_key(&place) {
                continue;
            }
            if found.rows.len() == MAX_ROWS || (!may_use_all && found.single_reviews >= MAX_REVIEWS) {
                found.is_truncated = true;
                break;
            }
            let mut may_patch = may_patch_all;
            // A role can name single workspaces.
            if !may_use_all {
                found.single_reviews += 1;
                if !self.access.may(user, Right::Connect, workspace.scope()).await? {
                    continue;
                }
                found.single_reviews += 1;
                may_patch = may_patch || self.access.may(user, Right::Patch, workspace.scope()).await?;
            }
            found.rows.insert(place, (workspace, may_patch));
        }
        Ok(())
    }
}

fn actions(workspace: &GatedWorkspace) -> &'static [Action] {
    match workspace.next_stop {
        _ if workspace.is_stopped() => &[Action::Start],
        Some((_, StopCause::Idle)) => &[Action::Keep, Action::Stop],
        _ => &[Action::Stop],
    }
}
