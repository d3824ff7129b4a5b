//! The rights that a Hub gives, and the trace that each use of somebody else's server leaves.

use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use serde_json::{Value, json};
use tracing::{info, warn};

use crate::gate::Gate;
use crate::gate::cluster::GatedWorkspace;
use crate::gate::limits::Digest;
use crate::gate::login::session::User;
use crate::k8s::json::Json;
use crate::k8s::meta::stamp;
use crate::kinds::hub::{Hub, LAST_HELP};
use crate::workspace::gated::NAME;

/// A visit to somebody else's server is noted at most once in this time.
const VISIT: Duration = Duration::from_mins(10);

impl Gate {
    pub(in crate::gate) fn hub_of(&self, workspace: &GatedWorkspace) -> Option<Arc<Hub>> {
        self.hubs.get(&workspace.identity.namespace, &workspace.seat.as_ref()?.hub)
    }

    /// Whether the user is a member of a Hub, and their session has no id by which to find their server.
    pub(in crate::gate) fn lacks_needed_id(&self, user: &User) -> bool {
        user.id.is_empty() && !self.hubs.of_user(user).is_empty()
    }

    /// Whether the workspace's Hub lets the user open, start and stop it. That needs no right in Kubernetes.
    pub(in crate::gate) fn hub_admits(&self, user: &User, workspace: &GatedWorkspace) -> bool {
        let Some(seat) = &workspace.seat else { return false };
        match self.hub_of(workspace) {
            Some(hub) => user.is_staff(&hub) || (seat.is_owned_by(user) && user.is_member(&hub)),
            // A Hub that is deleted by mistake must not keep anybody from saving their work.
            None => seat.is_owned_by(user) && !workspace.is_stopped(),
        }
    }

    /// Logs that a user has opened somebody else's server, and notes it on the server for its owner to see.
    pub(in crate::gate) async fn note_visit(self: &Arc<Self>, user: &User, workspace: &Arc<GatedWorkspace>) {
        if !workspace.is_anothers_seat(user)
            || !self.visits.is_first_use(Digest::of([&user.name, &workspace.identity.uid]), VISIT).await
        {
            return;
        }
        let identity = &workspace.identity;
        info!(user = user.name, owner = workspace.owner, namespace = identity.namespace, name = identity.name, "open");
        let mut patch = json!({});
        note_help(&mut patch, "open", user);
        let gate = self.clone();
        let workspace = workspace.clone();
        tokio::spawn(async move {
            let reply =
                gate.client.patch_unconditionally(NAME, workspace.kind.resource, workspace.identity.reference(), patch);
            if let Err(error) = reply.await.body {
                warn!(%error, "cannot note a visit");
            }
        });
    }
}

impl GatedWorkspace {
    pub(in crate::gate) fn is_anothers_seat(&self, user: &User) -> bool {
        self.seat.as_ref().is_some_and(|seat| !seat.is_owned_by(user))
    }
}

/// Adds a note for the owner to a patch of their server.
pub fn note_help(patch: &mut Value, verb: &str, helper: &User) {
    patch.set(&["metadata", "annotations", LAST_HELP], format!("{} {verb} {}", stamp(Timestamp::now()), helper.name));
}
