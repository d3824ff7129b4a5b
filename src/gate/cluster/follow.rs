//! Follows one resource for an index that keeps a little of each object.

use std::collections::BTreeSet;
use std::pin::pin;

use futures::StreamExt;
use kube::runtime::watcher::Event;

use crate::cluster::client::Client;
use crate::cluster::list::Selection;
use crate::cluster::response_reader::Text;
use crate::cluster::watch::{WatchUpdate, updates};
use crate::framework::store::State;

use crate::k8s::meta::Key;
use crate::k8s::object::Object;
use crate::k8s::resource::Resource;

/// Tells `apply` of each object as it changes, and gives it `None` for one that has gone. `report` is told whether the
/// index is up to date.
pub async fn follow(
    client: &Client,
    resource: &'static Resource,
    labels: Option<&str>,
    report: impl Fn(Result<(), String>),
    mut apply: impl FnMut(&Key, Option<Object>),
) {
    let decode = |text: Text| {
        let object = Object::decode(text.get().as_bytes()).ok()?;
        Some((Key::new(object.namespace(), object.name()), object))
    };
    // `unlisted` holds those that were known before a list began, and that it has not brought yet.
    let (mut known, mut unlisted) = (BTreeSet::new(), BTreeSet::new());
    let selection = Selection { labels: labels.map(str::to_owned), ..Selection::new(resource, "", "") };
    let mut updates = pin!(updates(client, resource, selection));
    let mut is_listed = false;
    while let Some(update) = updates.next().await {
        match update {
            WatchUpdate::Event(Event::Init) => {
                is_listed = false;
                unlisted.append(&mut known);
            }
            WatchUpdate::Event(Event::InitApply(text) | Event::Apply(text)) => {
                let Some((key, object)) = decode(text) else { continue };
                apply(&key, Some(object));
                unlisted.remove(&key);
                known.insert(key);
            }
            WatchUpdate::Event(Event::Delete(text)) => {
                let Some((key, _)) = decode(text) else { continue };
                apply(&key, None);
                known.remove(&key);
            }
            WatchUpdate::Unavailable(State::Refused(why)) => report(Err(why)),
            // A resource whose CRD is not installed counts as listed and empty.
            WatchUpdate::Event(Event::InitDone) | WatchUpdate::Unavailable(_) => {
                std::mem::take(&mut unlisted).iter().for_each(|key| apply(key, None));
                is_listed = true;
                report(Ok(()));
            }
            WatchUpdate::Failing(true) => report(Err("the watch keeps failing".to_owned())),
            WatchUpdate::Failing(false) if is_listed => report(Ok(())),
            WatchUpdate::Failing(false) => {}
        }
    }
}
