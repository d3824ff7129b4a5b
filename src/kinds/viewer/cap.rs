//! The cap on Viewers in a namespace. The Pipelines UI never cleans up, so the oldest make room.

use super::{TENSORBOARD, VIEWER, Viewer};
use crate::framework::cause::Event;
use crate::framework::plan::Deletion;
use crate::framework::view::{Context, Unknown};
use crate::k8s::meta::ObjectMeta;

/// Returns the Viewers beyond the newest `room`, oldest first.
pub fn excess(room: usize, namespace: &str, cx: Context) -> Result<Vec<ObjectMeta>, Unknown> {
    // Each arrival's own pass enforces the cap, so the others need not be woken for it.
    if !cx.view.knows_ages() || cx.view.count(&VIEWER, namespace)? <= room {
        return Ok(Vec::new());
    }
    let counts = |viewer: &Viewer| viewer.spec.kind == TENSORBOARD && !viewer.metadata.is_terminating();
    let mut viewers: Vec<_> = cx.list(namespace)?.filter(counts).map(|viewer| viewer.metadata).collect();
    viewers.sort_by_cached_key(ObjectMeta::seniority);
    viewers.truncate(viewers.len().saturating_sub(room));
    Ok(viewers)
}

pub fn evictions(most: u32, namespace: &str, cx: Context) -> Result<Vec<Deletion>, Unknown> {
    let evict = |viewer: &ObjectMeta| {
        let message =
            format!("Viewer {:?} was deleted as the oldest in a namespace that keeps at most {most}", viewer.name);
        Deletion { resource: &VIEWER, object: viewer.bare(), grace: None, event: Event::normal("Evicted", message) }
    };
    Ok(excess(most as usize, namespace, cx)?.iter().map(evict).collect())
}
