//! Finds, binds, creates and starts a member's own server.

use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};
use tokio::time::timeout;
use tracing::{info, warn};

use super::Holder;
use super::access::note_help;
use crate::gate::Gate;
use crate::gate::cluster::GatedWorkspace;
use crate::gate::login::session::User;
use crate::gate::pages::Action;
use crate::gate::refusal::Refusal;
use crate::k8s::json::Json;
use crate::k8s::meta::Key;
use crate::k8s::object::Object;
use crate::kinds::hub::api::{Image, Owner, Size};
use crate::kinds::hub::{Choice, Hub, SAFE_START, USER_SERVER};

/// How long a start waits for the gate's own watch to show the server that it has created.
const WATCH_DELAY: Duration = Duration::from_secs(20);
const KIND: &str = "userserver";

/// What a user has chosen beside the button Start. An empty choice stands for the last one, or the default.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct StartForm {
    image: String,
    size: String,
}

impl Gate {
    /// Returns the user's server in a Hub. If they have none, and one waits for their name, this binds that to them.
    pub(super) async fn own_server(&self, user: &User, hub: &Hub) -> Result<Option<Arc<GatedWorkspace>>, Refusal> {
        let held_by = |holder| self.directory.held_by(holder, hub.namespace()).into_iter().filter(|it| it.is_in(hub));
        let owned = || held_by(Holder::Id(user.id.clone())).next_back();
        if let Some(server) = owned() {
            return Ok(Some(server));
        }
        let waiting = held_by(Holder::Name(user.name.to_lowercase())).filter(|it| waits_for(it, user));
        let Some(server) = waiting.max_by_key(|it| it.owner == user.name) else { return Ok(None) };
        self.patch_workspace(&server, json!({"spec": {"owner": Owner::new(&user.name, &user.id)}})).await?;
        info!(user = user.name, namespace = server.identity.namespace, name = server.identity.name, "bound");
        let _ = timeout(WATCH_DELAY, self.directory.wait(&server, |it| !waits_for(it, user))).await;
        owned().map(Some).ok_or(Refusal::TimedOut)
    }

    /// Binds the servers that wait for the name of a user who has just logged in.
    pub(in crate::gate) async fn bind_servers(&self, user: &User) {
        for hub in self.hubs.of_user(user) {
            if let Err(refusal) = self.own_server(user, &hub).await {
                warn!(user = user.name, cause = refusal.message(), "cannot bind a server");
            }
        }
    }

    /// Starts a member's server, and creates it first if need be.
    pub(in crate::gate) async fn start_own(
        &self,
        user: &User,
        hub: &Hub,
        form: &StartForm,
    ) -> Result<Arc<GatedWorkspace>, Refusal> {
        if !user.is_member(hub) || user.id.is_empty() {
            return Err(Refusal::NotAllowed(user.name.clone(), "start"));
        }
        let Some(server) = self.own_server(user, hub).await? else { return self.create_server(user, hub, form).await };
        self.act_on(user, Action::Start, &server, form).await?;
        Ok(server)
    }

    async fn create_server(&self, user: &User, hub: &Hub, form: &StartForm) -> Result<Arc<GatedWorkspace>, Refusal> {
        let owner = Owner::new(&user.name, &user.id);
        // A name is in use if an administrator has given this user's earlier server to somebody else.
        let mut keys = (0..).map(|attempt| Key::new(hub.namespace(), &owner.server_name(hub.name(), attempt)));
        let is_usable = |key: &Key| self.directory.get(KIND, key).is_none_or(|it| !it.is_anothers_seat(user));
        let key = keys.find(is_usable).ok_or(Refusal::NotFound)?;
        let mut spec = owners_fields(user, hub, form, None)?;
        spec.set(&["hub"], hub.name());
        spec.set(&["running"], true);
        let server = Object::new(json!({
            "apiVersion": USER_SERVER.api_version(),
            "kind": USER_SERVER.kind,
            "metadata": {"namespace": hub.namespace(), "name": &*key.name},
            "spec": spec,
        }));
        let permit = self.write_permits.acquire(hub.namespace(), 1).await;
        match self.client.create_unread(&USER_SERVER, &server).await {
            // If it exists, another click or another replica has been quicker.
            Err(error) if !error.is_conflict() => return Err(Refusal::of_write(error)),
            _ => drop(permit),
        }
        let created = timeout(WATCH_DELAY, self.directory.wait_for_new(KIND, &key)).await;
        created.map_err(|_| Refusal::TimedOut)
    }

    /// Adds what is particular to a user's server to the patch of an action.
    pub(in crate::gate) fn amend_patch(
        &self,
        patch: &mut Value,
        user: &User,
        action: Action,
        server: &GatedWorkspace,
        form: &StartForm,
    ) -> Result<(), Refusal> {
        if server.seat.is_none() {
            return Ok(());
        }
        let leads_to_a_start = matches!(action, Action::Start | Action::Restart | Action::SafeStart);
        if leads_to_a_start {
            patch.set(&["metadata", "annotations", SAFE_START], (action == Action::SafeStart).then_some("true"));
        }
        if server.is_anothers_seat(user) {
            note_help(patch, action.verb(), user);
        } else if let Some(hub) = self.hub_of(server).filter(|_| leads_to_a_start) {
            json_patch::merge(
                patch.slot(&["spec"]).ok_or(Refusal::Expired)?,
                &owners_fields(user, &hub, form, Some(server))?,
            );
        }
        Ok(())
    }
}

fn waits_for(server: &GatedWorkspace, user: &User) -> bool {
    server.seat.as_ref().is_some_and(|seat| {
        let is_named = server.owner == user.name
            || (seat.is_bound_in_any_case && server.owner.to_lowercase() == user.name.to_lowercase());
        seat.owner_id.is_empty() && !user.id.is_empty() && is_named
    })
}

/// Returns the fields of the spec that each of its owner's starts sets anew, since a user's name and groups can change.
fn owners_fields(user: &User, hub: &Hub, form: &StartForm, server: Option<&GatedWorkspace>) -> Result<Value, Refusal> {
    let seat = server.and_then(|server| server.seat.as_deref());
    Ok(json!({
        "owner": Owner::new(&user.name, &user.id),
        "image": choose::<Image>(user, hub, &form.image, seat.map_or("", |seat| &seat.image))?.name(),
        "size": choose::<Size>(user, hub, &form.size, seat.map_or("", |seat| &seat.size))?.name(),
        "staff": user.is_staff(hub),
    }))
}

/// Returns what the user has asked for. If they have not asked, it returns their last choice, or else their default.
pub fn choose<'a, C: Choice>(user: &User, hub: &'a Hub, asked: &str, last: &str) -> Result<&'a C, Refusal> {
    let offered = C::offered(&hub.spec, &user.groups);
    let named = |name: &str| offered.iter().find(|choice| choice.name() == name);
    let chosen = if asked.is_empty() { named(last).or(offered.first()) } else { named(asked) };
    chosen.copied().ok_or(Refusal::NotOffered(C::FIELD))
}
