//! Keeps an index up to date with the watch of one resource.

use std::collections::BTreeSet;
use std::pin::pin;

use futures::StreamExt;
use kube::runtime::watcher::Event;

use crate::cluster::client::Client;
use crate::cluster::list::Selection;
use crate::cluster::list_watch::Text;
use crate::cluster::watch::{WatchUpdate, updates};
use crate::framework::store::State;

use crate::k8s::meta::Key;
use crate::k8s::object::Object;
use crate::k8s::resource::Resource;

/// Calls `apply` with each object as it changes, and with `None` for an object that has gone. `report` is told whether
/// the index is up to date.
pub async fn follow(
    client: &Client,
    resource: &'static Resource,
    labels: Option<&str>,
    report: impl Fn(Result<(), String>),
    mut apply: impl FnMut(&Key, Option<Object>),
) {
    let selection = Selection { labels: labels.map(str::to_owned), ..Selection::new(resource, "", "") };
    let mut updates = pin!(updates(client, resource, selection));
    let mut follower = Follower::default();
    while let Some(update) = updates.next().await {
        if let Some(state) = follower.handle(update, &mut apply) {
            report(state);
        }
    }
}

/// Remembers which objects the index has, in order to notice those that were deleted while the watch was down.
#[derive(Default)]
struct Follower {
    known: BTreeSet<Key>,
    /// The objects that were known before the current list began, and that the list has not returned yet.
    unlisted: BTreeSet<Key>,
    is_listed: bool,
}

impl Follower {
    /// Returns whether the index is up to date, if this update tells.
    fn handle(
        &mut self,
        update: WatchUpdate,
        mut apply: impl FnMut(&Key, Option<Object>),
    ) -> Option<Result<(), String>> {
        match update {
            WatchUpdate::Event(Event::Init) => {
                self.is_listed = false;
                self.unlisted.append(&mut self.known);
            }
            WatchUpdate::Event(Event::InitApply(text) | Event::Apply(text)) => {
                let (key, object) = decode(&text)?;
                apply(&key, Some(object));
                self.unlisted.remove(&key);
                self.known.insert(key);
            }
            WatchUpdate::Event(Event::Delete(text)) => {
                let (key, _) = decode(&text)?;
                apply(&key, None);
                self.known.remove(&key);
            }
            WatchUpdate::Unavailable(State::Refused(why)) => return Some(Err(why)),
            // A resource whose CRD is not installed counts as listed and empty.
            WatchUpdate::Event(Event::InitDone) | WatchUpdate::Unavailable(_) => {
                std::mem::take(&mut self.unlisted).iter().for_each(|key| apply(key, None));
                self.is_listed = true;
                return Some(Ok(()));
            }
            WatchUpdate::Failing(true) => return Some(Err("the watch keeps failing".to_owned())),
            WatchUpdate::Failing(false) => return self.is_listed.then_some(Ok(())),
        }
        None
    }
}

fn decode(text: &Text) -> Option<(Key, Object)> {
    let object = Object::decode(text.bytes()).ok()?;
    Some((Key::new(object.namespace(), object.name()), object))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn update(word: &str) -> WatchUpdate {
        let text = |name| Text {
            json: serde_json::value::to_raw_value(&json!({"metadata": {"name": name}})).unwrap(),
            version: None,
        };
        match word.split_once(':').unwrap_or((word, "")) {
            ("init", _) => WatchUpdate::Event(Event::Init),
            ("done", _) => WatchUpdate::Event(Event::InitDone),
            ("add", name) => WatchUpdate::Event(Event::Apply(text(name))),
            ("delete", name) => WatchUpdate::Event(Event::Delete(text(name))),
            ("refused", _) => WatchUpdate::Unavailable(State::Refused(String::new())),
            ("no-crd", _) => WatchUpdate::Unavailable(State::NotInstalled),
            (other, _) => WatchUpdate::Failing(other == "failing"),
        }
    }

    #[test]
    fn the_index_follows_the_watch_and_is_current_only_after_a_whole_list() {
        // Each row has the watch's updates, the objects in the index afterwards, and whether the index is current.
        for (updates, objects, is_current) in [
            ("init add:a", "a", false),
            ("init add:a add:b done delete:a add:c", "bc", true),
            ("init add:a add:b done init add:b", "ab", true),
            ("init add:a add:b done init add:b done", "b", true),
            ("init add:a add:b done init add:a init add:b done", "b", true),
            ("init add:a done init no-crd", "", true),
            ("init add:a done refused", "a", false),
            ("init add:a done failing", "a", false),
            ("init add:a done failing init recovered", "a", false),
            ("init add:a done failing init done recovered", "", true),
        ] {
            let mut follower = Follower::default();
            let mut index = BTreeSet::new();
            let mut state = None;
            for word in updates.split(' ') {
                let apply = |key: &Key, object: Option<Object>| {
                    let _ = if object.is_some() { index.insert(key.name.clone()) } else { index.remove(&key.name) };
                };
                state = follower.handle(update(word), apply).or(state);
            }
            assert_eq!((&*String::from_iter(index), state == Some(Ok(()))), (objects, is_current), "{updates}");
        }
    }
}
