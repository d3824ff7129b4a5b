//! Shares a limited capacity fairly between namespaces. Namespaces are served round robin, and no namespace may use
//! more than three quarters of the capacity.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use parking_lot::Mutex;
use tokio::sync::oneshot;

/// Returns how much of a capacity one consumer, such as a namespace, may use.
pub fn share_of(capacity: usize) -> usize {
    (capacity * 3 / 4).max(1)
}

/// A queue of work items. Each item has a weight, which is the amount of capacity that it uses while it runs.
pub struct FairQueue<T> {
    capacity: usize,
    used: usize,
    namespaces: HashMap<Arc<str>, NamespaceQueue<T>>,
    /// The namespaces that have items waiting, in the order in which they will be served.
    round_robin: VecDeque<Arc<str>>,
}

struct NamespaceQueue<T> {
    used: usize,
    waiting: VecDeque<(usize, T)>,
}

/// The capacity that one running item uses. Return it with [`FairQueue::release`].
pub struct Grant {
    namespace: Arc<str>,
    weight: usize,
}

impl<T> FairQueue<T> {
    pub fn new(capacity: usize) -> Self {
        Self { capacity, used: 0, namespaces: HashMap::new(), round_robin: VecDeque::new() }
    }

    /// Adds an item. A weight above a namespace's share is reduced to that share, so that the item can still run.
    pub fn push(&mut self, namespace: &str, weight: usize, work: T) {
        let namespace =
            self.namespaces.get_key_value(namespace).map_or_else(|| namespace.into(), |(known, _)| known.clone());
        let queue = self
            .namespaces
            .entry(namespace.clone())
            .or_insert_with(|| NamespaceQueue { used: 0, waiting: VecDeque::new() });
        if queue.waiting.is_empty() {
            self.round_robin.push_back(namespace);
        }
        queue.waiting.push_back((weight.min(share_of(self.capacity)), work));
    }

    /// Returns the next item that may start, from a namespace that `is_allowed`. If that item is too heavy for the free
    /// capacity, this returns `None`, since lighter items could otherwise overtake it for ever.
    pub fn pop(&mut self, is_allowed: impl Fn(&str) -> bool) -> Option<(T, Grant)> {
        if self.used == self.capacity {
            return None;
        }
        let (index, weight) = self.round_robin.iter().enumerate().find_map(|(index, namespace)| {
            let queue = self.namespaces.get(namespace)?;
            let (weight, _) = queue.waiting.front()?;
            (queue.used + weight <= share_of(self.capacity) && is_allowed(namespace)).then_some((index, *weight))
        })?;
        if self.used + weight > self.capacity {
            return None;
        }
        let namespace = self.round_robin.remove(index)?;
        let queue = self.namespaces.get_mut(&namespace)?;
        let (_, work) = queue.waiting.pop_front()?;
        if !queue.waiting.is_empty() {
            self.round_robin.push_back(namespace.clone());
        }
        queue.used += weight;
        self.used += weight;
        Some((work, Grant { namespace, weight }))
    }

    pub fn release(&mut self, Grant { namespace, weight }: Grant) {
        self.used -= weight;
        let Some(queue) = self.namespaces.get_mut(&namespace) else { return };
        queue.used -= weight;
        if queue.used == 0 && queue.waiting.is_empty() {
            self.namespaces.remove(&namespace);
        }
    }
}

/// An async semaphore that hands out its permits through a [`FairQueue`]. Clones share the same capacity.
#[derive(Clone)]
pub struct Semaphore(Arc<Mutex<FairQueue<oneshot::Sender<Permit>>>>);

/// Capacity acquired from a [`Semaphore`]. Dropping the permit releases it.
pub struct Permit {
    semaphore: Semaphore,
    grant: Option<Grant>,
}

impl Semaphore {
    pub fn new(capacity: usize) -> Self {
        Self(Arc::new(Mutex::new(FairQueue::new(capacity))))
    }

    pub async fn acquire(&self, namespace: &str, weight: usize) -> Permit {
        let (sender, receiver) = oneshot::channel();
        self.0.lock().push(namespace, weight.max(1), sender);
        self.release_and_grant(None);
        receiver.await.expect("the queue lives as long as this borrow, and drops no sender")
    }

    fn release_and_grant(&self, returned: Option<Grant>) {
        let mut queue = self.0.lock();
        if let Some(grant) = returned {
            queue.release(grant);
        }
        while let Some((waiter, grant)) = queue.pop(|_| true) {
            // If the waiter has given up, release the grant here. Dropping the permit would lock the queue again.
            if let Err(mut unwanted) = waiter.send(Permit { semaphore: self.clone(), grant: Some(grant) })
                && let Some(grant) = unwanted.grant.take()
            {
                queue.release(grant);
            }
        }
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        if let Some(grant) = self.grant.take() {
            self.semaphore.release_and_grant(Some(grant));
        }
    }
}

#[cfg(test)]
mod tests {
    use futures::FutureExt;

    use super::*;

    #[test]
    fn a_namespace_with_a_backlog_leaves_capacity_and_alternates_with_the_others() {
        let mut queue = FairQueue::new(4);
        (0..1000).for_each(|_| queue.push("crowd", 1, "crowd"));
        let mut running: Vec<_> = std::iter::from_fn(|| queue.pop(|_| true)).collect();
        assert_eq!(running.len(), 3);
        for namespace in ["a", "a", "a", "b"] {
            queue.push(namespace, 1, namespace);
        }
        let mut order = Vec::new();
        while !running.is_empty() {
            let before = running.len();
            running.extend(std::iter::from_fn(|| queue.pop(|_| true)));
            order.extend(running[before..].iter().map(|(name, _)| *name));
            queue.release(running.remove(0).1);
        }
        assert_eq!(order[..7], ["a", "crowd", "b", "a", "crowd", "a", "crowd"]);
        assert_eq!((order.len(), queue.used, queue.namespaces.len()), (1001, 0, 0));
    }

    #[test]
    fn heavy_work_is_not_starved_and_a_waiter_that_gives_up_takes_nothing() {
        let semaphore = Semaphore::new(8);
        let first = semaphore.acquire("a", 1000).now_or_never().unwrap();
        assert!(semaphore.acquire("a", 1).now_or_never().is_none());
        let beside = semaphore.acquire("b", 2).now_or_never().unwrap();
        let mut heavy = Box::pin(semaphore.acquire("c", 1000));
        assert!((&mut heavy).now_or_never().is_none());
        drop(beside);
        assert!(semaphore.acquire("b", 1).now_or_never().is_none(), "it would keep the heavy work waiting for ever");
        drop(first);
        drop(heavy.now_or_never().unwrap());
        assert!(semaphore.0.lock().namespaces.is_empty());
    }
}
