//! What the buttons do. Each posts an action that the gate has sealed for one user and one workspace.
//! So a tab that reloads, or a monitor that polls, starts nothing.

use std::time::Duration;

use axum::response::Response;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tracing::{info, warn};

use crate::gate::cluster::{GatedWorkspace, Right};
use crate::gate::login::keyring::Sealed;
use crate::gate::login::session::User;
use crate::gate::refusal::Refusal;
use crate::gate::{Gate, pages};
use crate::k8s::api_error::ErrorKind;
use crate::k8s::meta::Key;
use crate::workspace::gated::NAME;
use crate::workspace::lifecycle::restart::restart_patch;
use crate::workspace::lifecycle::{keep_patch, start_patch, stop_patch};

/// How long Keep running keeps a workspace, as far as the policy lets it.
const KEEP: Duration = Duration::from_secs(12 * 3600);
/// How long the next page waits for the gate's own watch to show the change.
const WATCH_DELAY: Duration = Duration::from_secs(3);

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Action {
    Start,
    Stop,
    Restart,
    Keep,
    Unkeep,
}

impl Action {
    /// Returns the action's name in paths, logs and metrics.
    pub fn verb(self) -> &'static str {
        match self {
            Self::Start => "start",
            Self::Stop => "stop",
            Self::Restart => "restart",
            Self::Keep => "keep",
            Self::Unkeep => "unkeep",
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Start => "Start",
            Self::Stop => "Stop",
            Self::Restart => "Restart",
            Self::Keep => "Keep running",
            Self::Unkeep => "Undo keep",
        }
    }

    /// Returns the patch for the action, or `None` if the workspace is in that state already.
    fn patch(self, workspace: &GatedWorkspace, user: &User, now: Timestamp) -> Option<Value> {
        let switch = workspace.kind.stop_switch?;
        match self {
            Self::Start => workspace.is_stopped().then(|| start_patch(switch)),
            Self::Stop => (!workspace.is_stopped()).then(|| stop_patch(switch, now, Some(&user.name))),
            Self::Restart => (!workspace.is_stopped()).then(|| restart_patch(switch, now, Some(&user.name))),
            Self::Keep => {
                let is_kept = workspace.kept_until.is_some_and(|until| until.as_second() >= (now + KEEP).as_second());
                (!is_kept).then(|| keep_patch(Some(now + KEEP)))
            }
            Self::Unkeep => workspace.kept_until.map(|_| keep_patch(None)),
        }
    }
}

#[derive(Serialize, Deserialize)]
struct SealedAction {
    action: Action,
    user: String,
    kind: String,
    namespace: String,
    name: String,
    uid: String,
    /// The URL that the browser goes to afterwards.
    back: String,
}

impl Sealed for SealedAction {
    const PURPOSE: &str = "order";
}

impl Gate {
    /// Returns what a button on a page of this origin posts. `back` is the URL that the browser goes to afterwards.
    pub(super) fn seal_action(
        &self,
        user: &User,
        action: Action,
        workspace: &GatedWorkspace,
        origin: &str,
        back: String,
    ) -> Result<String, Refusal> {
        let sealed_action = SealedAction {
            action,
            user: user.name.clone(),
            kind: workspace.kind.name.to_owned(),
            namespace: workspace.identity.namespace.clone(),
            name: workspace.identity.name.clone(),
            uid: workspace.identity.uid.clone(),
            back,
        };
        self.key_store.seal(origin, &sealed_action, self.session_time)
    }

    pub(super) async fn apply_action(&self, user: &User, origin: &str, sealed: &str) -> Result<Response, Refusal> {
        let sealed_action =
            self.key_store.open(origin, sealed).filter(|sealed_action: &SealedAction| sealed_action.user == user.name);
        let sealed_action = sealed_action.ok_or(Refusal::Expired)?;
        self.button_presses.admit(&user.name)?;
        let outcome = self.carry_out(user, &sealed_action).await;
        let action = sealed_action.action.verb();
        let result = outcome.as_ref().map_or_else(Refusal::code, |()| "done");
        info!(
            user = user.name,
            kind = sealed_action.kind,
            namespace = sealed_action.namespace,
            name = sealed_action.name,
            result,
            "{action}"
        );
        self.metrics.count_action(action, result);
        outcome.and_then(|()| pages::redirect(&sealed_action.back))
    }

    async fn carry_out(&self, user: &User, sealed_action: &SealedAction) -> Result<(), Refusal> {
        let workspace =
            self.directory.get(&sealed_action.kind, &Key::new(&sealed_action.namespace, &sealed_action.name));
        let workspace =
            workspace.filter(|workspace| workspace.identity.uid == sealed_action.uid).ok_or(Refusal::Expired)?;
        for right in [Right::Connect, Right::Patch] {
            if !self.may(user, right, &workspace).await? {
                return Err(Refusal::NotAllowed(user.name.clone(), sealed_action.action.verb()));
            }
        }
        let now = Timestamp::now();
        let Some(patch) = sealed_action.action.patch(&workspace, user, now) else { return Ok(()) };
        match self
            .client
            .patch_unconditionally(NAME, workspace.kind.resource, workspace.identity.reference(), patch)
            .await
            .body
        {
            // A 500 is shown to the user as it is, since its message may name an admission webhook that cannot be
            // reached.
            Err(error) if matches!(error.kind, ErrorKind::NoResponse | ErrorKind::Unauthorized) => {
                warn!(%error, "cannot patch a workspace");
                return Err(Refusal::ApiServerDown);
            }
            result => result.map_err(|error| Refusal::Declined(error.message))?,
        };
        let is_shown = |seen: &GatedWorkspace| {
            // berth may complete a restart, or shorten a keep, before this looks.
            let has_moved_on = seen.kept_until != workspace.kept_until || seen.state.phase != workspace.state.phase;
            has_moved_on || sealed_action.action.patch(seen, user, now).is_none()
        };
        let _ = tokio::time::timeout(WATCH_DELAY, self.directory.wait(&workspace, is_shown)).await;
        Ok(())
    }
}
