//! The cap on Viewers in a namespace. The Pipelines UI never cleans up, so the oldest make room.

use super::{TENSORBOARD, VIEWER};
use crate::model::child::Deletion;
use crate::model::condition::Notice;
use crate::model::object::Object;
use crate::model::view::Context;

/// The Viewers beyond the newest `room`, oldest first.
pub fn excess(room: usize, namespace: &str, cx: Context) -> Vec<Object> {
    // Each arrival's own pass enforces the cap, so the others need not be woken for it.
    if cx.view.count(&VIEWER, namespace) <= room {
        return Vec::new();
    }
    let mut viewers = cx.view.list(&VIEWER, namespace).unwrap_or_default();
    viewers.retain(|viewer| viewer["spec"]["type"] == TENSORBOARD && !viewer.is_terminating());
    viewers.sort_by_cached_key(Object::seniority);
    viewers.truncate(viewers.len().saturating_sub(room));
    viewers
}

pub fn evictions(most: u32, viewer: &Object, cx: Context) -> Vec<Deletion> {
    let evict = |object: Object| Deletion {
        resource: &VIEWER,
        notice: Notice::normal(
            "Evicted",
            format!("Viewer {:?} was deleted as the oldest in a namespace that keeps at most {most}", object.name()),
        ),
        object,
    };
    excess(most as usize, viewer.namespace(), cx).into_iter().map(evict).collect()
}
