//! Which reviews are worked on. Each takes several times its object's memory and a connection for its dry run, so only
//! so many go at once, and namespaces take turns.

use std::time::Duration;

use futures::FutureExt;

use crate::cluster::fair::{Permit, Semaphore};

/// The objects of all running reviews may weigh this much as trees.
const TREES: usize = 8 << 20;
const MOST_RUNNING: usize = 48;
/// A namespace's share of this is well under what `limits` allows all bodies and requests together.
const BODIES: usize = 28 << 20;
const MOST_WAITING: usize = 640;

pub struct Turns {
    present: Semaphore,
    running: Semaphore,
}

impl Default for Turns {
    fn default() -> Self {
        Self { present: Semaphore::new(BODIES), running: Semaphore::new(TREES) }
    }
}

impl Turns {
    /// Returns `None` at once if the namespace has too much waiting, and otherwise when its patience is over.
    pub async fn take(&self, namespace: &str, bytes: usize, weight: usize, patience: Duration) -> Option<[Permit; 2]> {
        let present = self.present.acquire(namespace, bytes.max(BODIES / MOST_WAITING));
        let present = tokio::task::unconstrained(present).now_or_never()?;
        let running = self.running.acquire(namespace, weight.max(TREES / MOST_RUNNING));
        Some([present, tokio::time::timeout(patience, running).await.ok()?])
    }
}
