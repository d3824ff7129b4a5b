//! Limits how many reviews run at once, because each needs several times its object's size in memory and a connection
//! for its dry run. Waiting reviews are served round robin by namespace.

use std::collections::HashMap;
use std::time::Duration;

use parking_lot::Mutex;

use crate::framework::fair::{Permit, Semaphore};

/// The memory that the objects of all running reviews may take once they are decoded into JSON trees.
const MAX_DECODED_BYTES: usize = 8 << 20;
const MAX_RUNNING: usize = 48;
/// The body bytes that one namespace may have waiting. This is half of the budget that `limits` gives all requests
/// together.
const MAX_WAITING_BYTES: usize = 16 << 20;
const MAX_WAITING: usize = 500;

pub struct ReviewQueue {
    /// The total size of the waiting reviews of each namespace.
    waiting: Mutex<HashMap<String, usize>>,
    running: Semaphore,
}

impl Default for ReviewQueue {
    fn default() -> Self {
        Self { waiting: Mutex::default(), running: Semaphore::new(MAX_DECODED_BYTES) }
    }
}

/// Counts a review as waiting until this guard is dropped, which also happens when the caller disconnects.
struct Waiting<'a> {
    queue: &'a ReviewQueue,
    namespace: &'a str,
    bytes: usize,
}

impl ReviewQueue {
    /// Waits for a permit to run a review. `bytes` is the size of its body, and `weight` is its estimated size once
    /// decoded. Returns `None` if the namespace already has too much waiting, or if the timeout passes.
    ///
    /// Both sizes are rounded up to a minimum, which enforces `MAX_WAITING` and `MAX_RUNNING`.
    pub async fn acquire(&self, namespace: &str, bytes: usize, weight: usize, timeout: Duration) -> Option<Permit> {
        let _waiting = self.enqueue(namespace, bytes.max(MAX_WAITING_BYTES / MAX_WAITING))?;
        tokio::time::timeout(timeout, self.running.acquire(namespace, weight.max(MAX_DECODED_BYTES / MAX_RUNNING)))
            .await
            .ok()
    }

    fn enqueue<'a>(&'a self, namespace: &'a str, bytes: usize) -> Option<Waiting<'a>> {
        let mut waiting = self.waiting.lock();
        let total = waiting.get(namespace).map_or(bytes, |earlier| earlier + bytes);
        if total > MAX_WAITING_BYTES {
            return None;
        }
        waiting.insert(namespace.to_owned(), total);
        Some(Waiting { queue: self, namespace, bytes })
    }
}

impl Drop for Waiting<'_> {
    fn drop(&mut self) {
        let mut waiting = self.queue.waiting.lock();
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
        let queue = ReviewQueue::default();
        let large =
            |namespace| Box::pin(queue.acquire(namespace, 6 << 20, MAX_DECODED_BYTES, Duration::from_secs(3600)));
        let running = large("crowd").now_or_never().unwrap().unwrap();
        let mut waiting = [large("crowd"), large("crowd")];
        assert!(waiting.iter_mut().all(|review| review.now_or_never().is_none()));
        assert!(large("crowd").now_or_never().unwrap().is_none());
        assert!(queue.acquire("other", 100, 100, Duration::ZERO).now_or_never().unwrap().is_some());
        drop((waiting, running));
        assert!(queue.waiting.lock().is_empty());
    }
}
