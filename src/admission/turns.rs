//! Which reviews are worked on. Each takes several times its object's memory and a connection for its dry run, so only
//! so many go at once, and namespaces take turns.

use std::collections::HashMap;
use std::time::Duration;

use parking_lot::Mutex;

use crate::framework::fair::{Permit, Semaphore};

/// The objects of all running reviews may weigh this much as trees.
const TREES: usize = 8 << 20;
const MAX_RUNNING: usize = 48;
/// What one namespace may have waiting is half of what `limits` allows all together.
const MAX_WAITING_BYTES: usize = 16 << 20;
const MAX_WAITING: usize = 500;

pub struct Turns {
    /// The bytes that each namespace has waiting.
    waiting: Mutex<HashMap<String, usize>>,
    running: Semaphore,
}

impl Default for Turns {
    fn default() -> Self {
        Self { waiting: Mutex::default(), running: Semaphore::new(TREES) }
    }
}

/// Counts a review as waiting until it is dropped, as it is when the caller hangs up.
struct Waiting<'a> {
    turns: &'a Turns,
    namespace: &'a str,
    bytes: usize,
}

impl Turns {
    /// Waits for the review's turn. Returns `None` if the namespace has too much waiting, or `patience` runs out first.
    pub async fn take(&self, namespace: &str, bytes: usize, weight: usize, patience: Duration) -> Option<Permit> {
        let _waiting = self.wait(namespace, bytes.max(MAX_WAITING_BYTES / MAX_WAITING))?;
        tokio::time::timeout(patience, self.running.acquire(namespace, weight.max(TREES / MAX_RUNNING))).await.ok()
    }

    fn wait<'a>(&'a self, namespace: &'a str, bytes: usize) -> Option<Waiting<'a>> {
        let mut waiting = self.waiting.lock();
        let total = waiting.get(namespace).map_or(bytes, |earlier| earlier + bytes);
        if total > MAX_WAITING_BYTES {
            return None;
        }
        waiting.insert(namespace.to_owned(), total);
        Some(Waiting { turns: self, namespace, bytes })
    }
}

impl Drop for Waiting<'_> {
    fn drop(&mut self) {
        let mut waiting = self.turns.waiting.lock();
        if let Some((namespace, total)) = waiting.remove_entry(self.namespace).filter(|(_, total)| *total > self.bytes)
        {
            waiting.insert(namespace, total - self.bytes);
        }
    }
}

#[cfg(test)]
mod tests {
    use futures::FutureExt;

    use super::*;

    #[tokio::test]
    async fn a_namespace_with_too_much_waiting_is_refused_at_once_and_no_other_is() {
        let turns = Turns::default();
        let large = |namespace| Box::pin(turns.take(namespace, 6 << 20, TREES, Duration::from_secs(3600)));
        let running = large("crowd").now_or_never().unwrap().unwrap();
        let mut waiting = [large("crowd"), large("crowd")];
        assert!(waiting.iter_mut().all(|review| review.now_or_never().is_none()));
        assert!(large("crowd").now_or_never().unwrap().is_none());
        assert!(turns.take("other", 100, 100, Duration::ZERO).now_or_never().unwrap().is_some());
        drop((waiting, running));
        assert!(turns.waiting.lock().is_empty());
    }
}
