//! The limit on the number of Viewers in a namespace. The Pipelines UI never cleans up, so berth deletes the oldest
//! Viewers to stay within the limit.

use super::{TENSORBOARD, VIEWER, Viewer};
use crate::framework::cause::Event;
use crate::framework::plan::Deletion;
use crate::framework::view::{Context, Unknown};
use crate::k8s::meta::ObjectMeta;

/// Returns all Viewers of the namespace except the newest `keep`, oldest first.
pub fn excess(keep: usize, namespace: &str, cx: Context) -> Result<Vec<ObjectMeta>, Unknown> {
    // Unlike `list`, `count` does not subscribe this pass to the other Viewers. A new Viewer's own pass enforces the
    // limit, so the existing Viewers need not be woken when it is created.
    if !cx.view.has_creation_times() || cx.view.count(&VIEWER, namespace)? <= keep {
        return Ok(Vec::new());
    }
    let counts = |viewer: &Viewer| viewer.spec.kind == TENSORBOARD && !viewer.metadata.is_terminating();
    let mut viewers: Vec<_> = cx.list(namespace)?.filter(counts).map(|viewer| viewer.metadata).collect();
    viewers.sort_by_cached_key(ObjectMeta::creation_order);
    viewers.truncate(viewers.len().saturating_sub(keep));
    Ok(viewers)
}

pub fn evictions(max_viewers: u32, namespace: &str, cx: Context) -> Result<Vec<Deletion>, Unknown> {
    let evict = |viewer: &ObjectMeta| {
        let message = format!(
            "Viewer {:?} was deleted as the oldest in a namespace that keeps at most {max_viewers}",
            viewer.name
        );
        Deletion { resource: &VIEWER, object: viewer.bare(), grace: None, event: Event::normal("Evicted", message) }
    };
    Ok(excess(max_viewers as usize, namespace, cx)?.iter().map(evict).collect())
}
