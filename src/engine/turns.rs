//! Passes that hand out places of one pool take turns. None waits inside its pass: it ends, and runs again from the
//! start when it is called. So it holds up no other, and never acts on an object as that was before the wait.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use crate::framework::plan::Pool;
use crate::k8s::meta::Key;

#[derive(Default)]
pub struct Turns {
    queues: HashMap<Pool, Queue>,
    /// The pool that each object has, has been called to, or waits for.
    places: HashMap<Arc<Key>, Pool>,
}

#[derive(Default)]
struct Queue {
    /// The object whose pass has the pool, or has been called to it.
    first: Option<Arc<Key>>,
    waiting: VecDeque<Arc<Key>>,
    /// Whether the cache is known to show every place that has been taken. It does not after another leader's term, or
    /// after a write whose answer was lost.
    is_exact: bool,
}

#[derive(Debug, PartialEq)]
pub enum Turn {
    Granted,
    /// It is granted, and the pool's places must be read from the API server first.
    AfterCounting,
    Later,
}

impl Turns {
    /// Returns the answer, and any other object that is to be called because this one has left another pool.
    pub fn ask(&mut self, pool: &Pool, key: &Arc<Key>) -> (Turn, Option<Arc<Key>>) {
        let called = self.places.get(key).is_some_and(|other| other != pool).then(|| self.leave(key)).flatten();
        let is_new = self.places.insert(key.clone(), pool.clone()).is_none();
        let queue = self.queues.entry(pool.clone()).or_default();
        if queue.first.get_or_insert_with(|| key.clone()) != key {
            queue.waiting.extend(is_new.then(|| key.clone()));
            return (Turn::Later, called);
        }
        // It is exact again once the writes have been answered, which a pass that panics never sees.
        (if std::mem::take(&mut queue.is_exact) { Turn::Granted } else { Turn::AfterCounting }, called)
    }

    pub fn set_exact(&mut self, pool: &Pool, is_exact: bool) {
        self.queues.entry(pool.clone()).or_default().is_exact = is_exact;
    }

    /// Forgets the pools that nobody has or waits for, unless they are `in_use`. The next turn at one counts its places.
    pub fn retain(&mut self, in_use: impl Fn(&Pool) -> bool) {
        self.queues.retain(|pool, queue| queue.first.is_some() || in_use(pool));
    }

    /// Ends the object's turn or its wait, and returns the object that is to be called next.
    pub fn leave(&mut self, key: &Arc<Key>) -> Option<Arc<Key>> {
        let queue = self.queues.get_mut(&self.places.remove(key)?)?;
        if queue.first.as_ref() != Some(key) {
            queue.waiting.retain(|waiting| waiting != key);
            return None;
        }
        queue.first = queue.waiting.pop_front();
        queue.first.clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn objects_are_called_in_the_order_in_which_they_asked_and_none_is_left_waiting() {
        let pool = |namespace: &str| Pool { resource: &crate::k8s::resource::SERVICE, namespace: namespace.to_owned() };
        let (mut turns, [a, b, c, d]) =
            (Turns::default(), ["a", "b", "c", "d"].map(|name| Arc::new(Key::new("", name))));
        let (one, other) = (pool("one"), pool("other"));
        assert_eq!(turns.ask(&one, &a).0, Turn::AfterCounting);
        turns.set_exact(&one, true);
        for key in [&b, &c, &b, &d] {
            assert_eq!(turns.ask(&one, key), (Turn::Later, None));
        }
        assert_eq!(turns.leave(&c), None);
        assert_eq!(turns.leave(&a), Some(b.clone()));
        assert_eq!(turns.ask(&one, &a).0, Turn::Later);
        assert_eq!(turns.ask(&other, &b), (Turn::AfterCounting, Some(d.clone())));
        assert_eq!(turns.ask(&one, &d).0, Turn::Granted);
        assert_eq!([turns.leave(&d), turns.leave(&a)], [Some(a), None]);
    }
}
