//! What the buttons do. Each posts an action that the gate has sealed for one user and one workspace or Hub. So a tab
//! that reloads, or a monitor that polls, starts nothing.

use std::time::Duration;

use axum::response::Response;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tracing::info;

use crate::gate::cluster::{GatedWorkspace, Right};
use crate::gate::hubs::{Hub, StartForm};
use crate::gate::login::keyring::Sealed;
use crate::gate::login::session::User;
use crate::gate::refusal::Refusal;
use crate::gate::{Gate, pages};
use crate::k8s::meta::{Key, ObjectMeta};
use crate::k8s::object::Object;
use crate::workspace::gated::NAME;
use crate::workspace::lifecycle::restart::restart_patch;
use crate::workspace::lifecycle::{keep_patch, start_patch, stop_patch};

/// How long Keep running keeps a workspace, as far as the policy lets it.
const KEEP: Duration = Duration::from_secs(12 * 3600);
/// How long the next page waits for the gate's own watch to show the change.
const WATCH_DELAY: Duration = Duration::from_secs(3);
const HUB: &str = "hub";

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Action {
    Start,
    /// A start or a restart of a user's server in a Hub, which ignores the settings in the home.
    SafeStart,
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
            Self::SafeStart => "safe-start",
            Self::Stop => "stop",
            Self::Restart => "restart",
            Self::Keep => "keep",
            Self::Unkeep => "unkeep",
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Start => "Start",
            Self::SafeStart => "Safe start",
            Self::Stop => "Stop",
            Self::Restart => "Restart",
            Self::Keep => "Keep running",
            Self::Unkeep => "Undo keep",
        }
    }

    /// Returns the patch for the action, or `None` if the workspace is in that state already.
    fn patch(self, workspace: &GatedWorkspace, user: &User, now: Timestamp) -> Option<Value> {
        let switch = workspace.kind.stop_switch?;
        match (self, workspace.is_stopped()) {
            (Self::Start | Self::SafeStart, true) => Some(start_patch(switch)),
            (Self::Restart | Self::SafeStart, false) => Some(restart_patch(switch, now, Some(&user.name))),
            (Self::Stop, false) => Some(stop_patch(switch, now, Some(&user.name))),
            (Self::Start, false) | (Self::Stop | Self::Restart, true) => None,
            (Self::Keep, _) => {
                let is_kept = workspace.kept_until.is_some_and(|until| until.as_second() >= (now + KEEP).as_second());
                (!is_kept).then(|| keep_patch(Some(now + KEEP)))
            }
            (Self::Unkeep, _) => workspace.kept_until.map(|_| keep_patch(None)),
        }
    }
}

/// The workspace or the Hub that an action is for.
#[derive(Serialize, Deserialize)]
pub struct Subject {
    kind: String,
    namespace: String,
    name: String,
    uid: String,
}

impl Subject {
    pub fn of_workspace(workspace: &GatedWorkspace) -> Self {
        Self::new(workspace.kind.name, &workspace.identity)
    }

    /// A start is then of the user's own server there, and any other action is on all servers.
    pub fn of_hub(hub: &Hub) -> Self {
        Self::new(HUB, &hub.metadata)
    }

    fn new<A>(kind: &str, object: &ObjectMeta<A>) -> Self {
        Self {
            kind: kind.to_owned(),
            namespace: object.namespace.clone(),
            name: object.name.clone(),
            uid: object.uid.clone(),
        }
    }
}

#[derive(Serialize, Deserialize)]
struct SealedAction {
    action: Action,
    user: String,
    #[serde(flatten)]
    subject: Subject,
    /// The URL that the browser goes to afterwards. After a start in a Hub, it may be only a path in the user's server.
    back: String,
}

impl Sealed for SealedAction {
    const PURPOSE: &str = "order";
}

impl Gate {
    /// Returns what a button on a page of this origin posts. `back` is where the browser goes afterwards.
    pub(in crate::gate) fn seal_action(
        &self,
        user: &User,
        action: Action,
        subject: Subject,
        origin: &str,
        back: String,
    ) -> Result<String, Refusal> {
        self.key_store.seal(origin, &SealedAction { action, user: user.name.clone(), subject, back }, self.session_time)
    }

    pub(super) async fn apply_action(
        &self,
        user: &User,
        origin: &str,
        sealed: &str,
        form: &StartForm,
    ) -> Result<Response, Refusal> {
        let sealed = self.key_store.open(origin, sealed).filter(|sealed: &SealedAction| sealed.user == user.name);
        let SealedAction { action, subject, back, .. } = sealed.ok_or(Refusal::Expired)?;
        self.button_presses.admit(&user.name)?;
        let outcome = match subject.kind.as_str() {
            HUB => self.carry_out_in_hub(user, action, &subject, form, back).await,
            _ => self.carry_out(user, action, &subject, form).await.map(|()| back),
        };
        let result = outcome.as_ref().map_or_else(Refusal::code, |_| "done");
        let Subject { kind, namespace, name, .. } = subject;
        info!(user = user.name, kind, namespace, name, result, "{}", action.verb());
        self.metrics.count_action(action.verb(), result);
        outcome.and_then(|next| pages::redirect(&next))
    }

    /// Returns the URL to go to.
    async fn carry_out_in_hub(
        &self,
        user: &User,
        action: Action,
        subject: &Subject,
        form: &StartForm,
        back: String,
    ) -> Result<String, Refusal> {
        let hub = self.hubs.get(&subject.namespace, &subject.name);
        let hub = hub.filter(|hub| hub.metadata.uid == subject.uid).ok_or(Refusal::Expired)?;
        if action != Action::Start {
            return self.act_on_all(user, &hub, action).await.map(|()| back);
        }
        let server = self.start_own(user, &hub, form).await?;
        Ok(if back.starts_with('/') { self.domain.origin(server.host()) + &back } else { back })
    }

    async fn carry_out(&self, user: &User, action: Action, subject: &Subject, form: &StartForm) -> Result<(), Refusal> {
        let workspace = self.directory.get(&subject.kind, &Key::new(&subject.namespace, &subject.name));
        let workspace = workspace.filter(|workspace| workspace.identity.uid == subject.uid).ok_or(Refusal::Expired)?;
        for right in [Right::Connect, Right::Patch] {
            if !self.may(user, right, &workspace).await? {
                return Err(Refusal::NotAllowed(user.name.clone(), action.verb()));
            }
        }
        self.act_on(user, action, &workspace, form).await
    }

    /// Carries out an action that the user is known to have the right to.
    pub(in crate::gate) async fn act_on(
        &self,
        user: &User,
        action: Action,
        workspace: &GatedWorkspace,
        form: &StartForm,
    ) -> Result<(), Refusal> {
        let Some(mut patch) = action.patch(workspace, user, Timestamp::now()) else { return Ok(()) };
        self.amend_patch(&mut patch, user, action, workspace, form)?;
        let version = self.patch_workspace(workspace, patch).await?;
        if workspace.is_anothers_seat(user) {
            let identity = &workspace.identity;
            info!(
                user = user.name,
                owner = workspace.owner,
                namespace = identity.namespace,
                name = identity.name,
                "{}",
                action.verb()
            );
        }
        let _ = tokio::time::timeout(WATCH_DELAY, self.directory.wait(workspace, |seen| seen.version >= version)).await;
        Ok(())
    }

    /// Returns the workspace's new resource version.
    pub(in crate::gate) async fn patch_workspace(
        &self,
        workspace: &GatedWorkspace,
        patch: Value,
    ) -> Result<u64, Refusal> {
        let _permit = self.write_permits.acquire(&workspace.identity.namespace, 1).await;
        let reply =
            self.client.patch_unconditionally(NAME, workspace.kind.resource, workspace.identity.reference(), patch);
        let patched = reply.await.body.map_err(Refusal::of_write)?;
        Ok(Object::decode(&patched).unwrap_or_default().version())
    }
}
