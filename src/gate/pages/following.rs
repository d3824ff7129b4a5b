//! Holds the request of a page's script back until the page would show something else.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Duration;

use tokio::time::{Instant, timeout_at};

use super::standing::Shown;
use crate::gate::Gate;
use crate::gate::cluster::GatedWorkspace;

/// A request is answered after this long even if nothing has changed, since gateways end those that are silent.
pub const LONGEST_WAIT: Duration = Duration::from_secs(20);

impl Gate {
    /// Returns a number that changes whenever the workspace's state looks different.
    pub(super) fn version_of(&self, shown: &Shown) -> u64 {
        let mut hasher = DefaultHasher::new();
        (shown.standing.word(), shown.workspace.has_pending_update, self.status(shown).0).hash(&mut hasher);
        hasher.finish()
    }

    /// Waits until the version of what `show` makes of the workspace is no longer `seen`. Returns `None` if the workspace
    /// has been deleted.
    pub(super) async fn next_version(
        &self,
        workspace: &GatedWorkspace,
        seen: u64,
        show: impl Fn(Shown) -> Shown,
    ) -> Option<Shown> {
        let deadline = Instant::now() + LONGEST_WAIT;
        loop {
            let changed = self.changes.next(&workspace.identity.key());
            let shown = show(self.show(self.directory.latest(workspace)?));
            if self.version_of(&shown) != seen || Instant::now() >= deadline {
                return Some(shown);
            }
            let _ = timeout_at(deadline, changed).await;
        }
    }
}
