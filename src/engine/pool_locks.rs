//! A lock for each pool, such as a namespace's quota. Without it, two passes could both take the last free slot.
//!
//! If another pass holds the lock, this pass returns without writing. Its object is queued again when the lock is free,
//! and is planned afresh. So a waiting object occupies no worker, and never acts on an old plan.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use tracing::warn;

use super::Engine;
use super::pass::Pass;
use super::retry::Retry;
use crate::framework::plan::Pool;
use crate::k8s::meta::Key;
use crate::k8s::object::Object;

impl Pass<'_> {
    /// Returns whether the pass holds the pool's lock, with a plan that it may carry out. Nothing may be awaited between
    /// the planning and this call, or another pass could have taken the same slot.
    pub(super) async fn lock_pool(&mut self, pool: &Pool) -> bool {
        let engine = self.engine;
        let key = Arc::new(self.parent.key());
        let (result, next_holder) = engine.pool_locks.lock().try_lock(pool, &key);
        engine.enqueue(next_holder);
        match result {
            LockResult::Acquired => return true,
            LockResult::Busy => {}
            LockResult::AcquiredWithStaleCache => {
                let update_cache = |object: Object| engine.cache.apply_own_write(pool.resource, &object);
                if let Err(error) = engine.client.scan(pool.resource, &pool.namespace, "", update_cache).await {
                    warn!(%error, resource = pool.resource.plural, "cannot list what is taken of a quota or a port pool");
                    self.next.retry(Retry::Soon);
                    return false;
                }
                engine.pool_locks.lock().set_cache_is_current(pool, true);
                // The object keeps the lock, and is planned again from the fresh list.
                engine.enqueue(Some(key));
            }
        }
        self.next.waits_for_pool = true;
        false
    }

    pub(super) fn unlock_pool(&self, pool: &Pool) {
        self.engine.pool_locks.lock().set_cache_is_current(pool, !self.has_unconfirmed_write);
        self.engine.unlock_pool(&self.parent.key());
    }
}

impl Engine {
    /// Releases any lock that the object holds or waits for.
    pub(super) fn unlock_pool(&self, key: &Key) {
        let next_holder = self.pool_locks.lock().unlock(key);
        self.enqueue(next_holder);
    }

    fn enqueue(&self, key: Option<Arc<Key>>) {
        if let Some(key) = key {
            self.dispatcher.enqueue(&self.id_of(&key));
        }
    }
}

#[derive(Default)]
pub struct PoolLocks {
    locks: HashMap<Pool, Lock>,
    /// The pool whose lock each object holds or waits for.
    pools: HashMap<Arc<Key>, Pool>,
}

#[derive(Default)]
struct Lock {
    holder: Option<Arc<Key>>,
    waiting: VecDeque<Arc<Key>>,
    /// Whether the cache is known to show every slot that is taken. It is not known when this replica has just become
    /// the leader, or after a write whose response was lost.
    cache_is_current: bool,
}

#[derive(Debug, PartialEq)]
enum LockResult {
    Acquired,
    /// The object has the lock, but the taken slots must be listed from the API server first.
    AcquiredWithStaleCache,
    Busy,
}

impl PoolLocks {
    /// An object that asks for a new pool gives up its old one. The second value is then the old lock's next holder.
    fn try_lock(&mut self, pool: &Pool, key: &Arc<Key>) -> (LockResult, Option<Arc<Key>>) {
        let has_another_pool = self.pools.get(key).is_some_and(|other| other != pool);
        let next_holder = if has_another_pool { self.unlock(key) } else { None };
        let is_new = self.pools.insert(key.clone(), pool.clone()).is_none();
        let lock = self.locks.entry(pool.clone()).or_default();
        if lock.holder.get_or_insert_with(|| key.clone()) != key {
            if is_new {
                lock.waiting.push_back(key.clone());
            }
            return (LockResult::Busy, next_holder);
        }
        // The flag stays off until the pass's writes have been answered, and so also after a pass that panics.
        match std::mem::take(&mut lock.cache_is_current) {
            true => (LockResult::Acquired, next_holder),
            false => (LockResult::AcquiredWithStaleCache, next_holder),
        }
    }

    fn set_cache_is_current(&mut self, pool: &Pool, is_current: bool) {
        self.locks.entry(pool.clone()).or_default().cache_is_current = is_current;
    }

    /// Forgets the locks that nobody holds, unless their pool is `in_use`.
    pub fn retain(&mut self, in_use: impl Fn(&Pool) -> bool) {
        self.locks.retain(|pool, lock| lock.holder.is_some() || in_use(pool));
    }

    /// Releases the object's lock, or ends its wait. Returns the object that now holds the lock in its place.
    fn unlock(&mut self, key: &Key) -> Option<Arc<Key>> {
        let lock = self.locks.get_mut(&self.pools.remove(key)?)?;
        if lock.holder.as_deref() != Some(key) {
            lock.waiting.retain(|waiting| **waiting != *key);
            return None;
        }
        lock.holder = lock.waiting.pop_front();
        lock.holder.clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn objects_get_the_lock_in_the_order_in_which_they_asked_and_none_is_left_waiting() {
        let pool = |namespace: &str| Pool { resource: &crate::k8s::resource::SERVICE, namespace: namespace.to_owned() };
        let mut locks = PoolLocks::default();
        let [a, b, c, d] = ["a", "b", "c", "d"].map(|name| Arc::new(Key::new("", name)));
        let [one, other] = ["one", "other"].map(pool);
        assert_eq!(locks.try_lock(&one, &a).0, LockResult::AcquiredWithStaleCache);
        locks.set_cache_is_current(&one, true);
        for key in [&b, &c, &b, &d] {
            assert_eq!(locks.try_lock(&one, key), (LockResult::Busy, None));
        }
        assert_eq!(locks.unlock(&c), None);
        assert_eq!(locks.unlock(&a), Some(b.clone()));
        assert_eq!(locks.try_lock(&one, &a).0, LockResult::Busy);
        assert_eq!(locks.try_lock(&other, &b), (LockResult::AcquiredWithStaleCache, Some(d.clone())));
        assert_eq!(locks.try_lock(&one, &d).0, LockResult::Acquired);
        assert_eq!([locks.unlock(&d), locks.unlock(&a)], [Some(a), None]);
    }
}
