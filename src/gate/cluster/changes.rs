//! Wakes the pages that follow a workspace when it or one of its pods changes.

use std::hash::{BuildHasher, RandomState};

use tokio::sync::Notify;
use tokio::sync::futures::Notified;

use crate::k8s::meta::Key;

/// Workspaces share this many signals. So when a whole class starts, each change wakes about one page and not all.
const SIGNALS: usize = 1024;

pub struct Changes {
    signals: Box<[Notify]>,
    hasher: RandomState,
}

impl Default for Changes {
    fn default() -> Self {
        Self { signals: (0..SIGNALS).map(|_| Notify::new()).collect(), hasher: RandomState::new() }
    }
}

impl Changes {
    fn signal(&self, workspace: &Key) -> &Notify {
        &self.signals[self.hasher.hash_one(workspace) as usize % SIGNALS]
    }

    pub fn announce(&self, workspace: &Key) {
        self.signal(workspace).notify_waiters();
    }

    /// Completes at the first change after this call, and now and then without one.
    pub fn next(&self, workspace: &Key) -> Notified<'_> {
        self.signal(workspace).notified()
    }
}
