//! The gate's side of Hubs: who may use which server, and the pages that only Hubs have. This is the one folder of the
//! gate that knows a kind. The rest of the gate treats a UserServer as any other workspace.

mod access;
mod cards;
mod link;
mod own_server;
mod seat;
mod staff;
mod start_form;

use std::collections::BTreeMap;
use std::sync::Arc;

use parking_lot::RwLock;

pub use self::cards::cards;
pub use self::link::follow_link;
pub use self::own_server::StartForm;
pub use self::seat::{Holder, Seat};
pub use self::staff::{ask_for_all, page as staff_page};
pub use self::start_form::StartPlace;
use super::ReadinessReport;
use super::cluster::follow;
use crate::cluster::client::Client;
use crate::framework::dynamic::AnyKind;
use crate::gate::login::session::User;
use crate::k8s::meta::Key;
use crate::k8s::object::Object;
pub use crate::kinds::hub::identity::id as user_id;
pub use crate::kinds::hub::{HUB, Hub};

/// An index of all Hubs.
#[derive(Default)]
pub struct Hubs(RwLock<BTreeMap<Key, Arc<Hub>>>);

impl Hubs {
    pub async fn follow(&self, client: &Client, kind: &dyn AnyKind, report: ReadinessReport) {
        let apply = |key: &Key, object: Option<Object>| {
            let hub = object.and_then(|object| kind.parse(object).parent.as_any().downcast_ref::<Hub>().cloned());
            let _ = match hub {
                Some(hub) => self.0.write().insert(key.clone(), Arc::new(hub)),
                None => self.0.write().remove(key),
            };
        };
        follow(client, &HUB, None, report, apply).await;
    }

    pub fn get(&self, namespace: &str, name: &str) -> Option<Arc<Hub>> {
        self.0.read().get(&Key::new(namespace, name)).cloned()
    }

    /// Returns the Hubs of which the user is a member.
    fn of_user(&self, user: &User) -> Vec<Arc<Hub>> {
        self.0.read().values().filter(|hub| user.is_member(hub)).cloned().collect()
    }

    /// Whether any Hub names this group. A login with very many groups must keep those.
    pub fn name_group(&self, group: &String) -> bool {
        self.0.read().values().any(|hub| {
            let spec = &hub.spec;
            let of_choices =
                spec.images.iter().map(|image| &image.groups).chain(spec.sizes.iter().map(|size| &size.groups));
            [&spec.members.groups, &spec.staff.groups]
                .into_iter()
                .chain(of_choices)
                .any(|groups| groups.contains(group))
        })
    }
}

impl User {
    fn is_staff(&self, hub: &Hub) -> bool {
        hub.spec.staff.include(&self.name, &self.groups)
    }

    fn is_member(&self, hub: &Hub) -> bool {
        hub.spec.members.include(&self.name, &self.groups) || self.is_staff(hub)
    }
}
