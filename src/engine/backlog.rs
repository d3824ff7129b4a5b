//! The objects that are due for a pass. Namespaces take turns, so one tenant's thousand objects hold up nobody else's one.

use std::collections::HashMap;
use std::sync::Arc;

use crate::framework::fair::{Grant, Queue};
use crate::k8s::meta::Key;

pub struct Backlog {
    queue: Queue<Arc<Key>>,
    states: HashMap<Arc<Key>, State>,
}

enum State {
    Waiting,
    Called(Grant),
    /// The flag says whether something has changed since the pass began.
    Running(Grant, bool),
}

impl Backlog {
    pub fn new(places: usize) -> Self {
        Self { queue: Queue::new(places), states: HashMap::new() }
    }

    /// An object that is already due is not queued twice, since its pass has read nothing yet.
    pub fn wake(&mut self, key: &Arc<Key>) {
        match self.states.get_mut(key) {
            Some(State::Running(_, is_woken)) => *is_woken = true,
            Some(_) => {}
            None => {
                self.states.insert(key.clone(), State::Waiting);
                self.queue.push(&key.namespace, 1, key.clone());
            }
        }
    }

    /// Returns the next object whose turn it is. It has a place from now until `end`.
    pub fn call(&mut self) -> Option<Arc<Key>> {
        let (key, grant) = self.queue.pop()?;
        self.states.insert(key.clone(), State::Called(grant));
        Some(key)
    }

    /// Returns whether the object has been called. If not, as when its timer has run out, it is queued.
    pub fn begin(&mut self, key: &Arc<Key>) -> bool {
        if !matches!(self.states.get(key), Some(State::Called(_))) {
            self.wake(key);
            return false;
        }
        if let Some(State::Called(grant)) = self.states.remove(key) {
            self.states.insert(key.clone(), State::Running(grant, false));
        }
        true
    }

    pub fn end(&mut self, key: &Arc<Key>) {
        if let Some(State::Running(grant, is_woken)) = self.states.remove(key) {
            self.queue.release(grant);
            if is_woken {
                self.wake(key);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn many_wakes_make_one_pass_and_a_wake_during_a_pass_makes_one_more() {
        let (mut backlog, [a, b]) = (Backlog::new(1), ["a", "b"].map(|name| Arc::new(Key::new("ns", name))));
        [&a, &a, &b].into_iter().for_each(|key| backlog.wake(key));
        assert_eq!([backlog.call(), backlog.call()], [Some(a.clone()), None]);
        assert!(!backlog.begin(&b), "a timer does not pass the queue");
        backlog.wake(&a);
        assert!(backlog.begin(&a));
        backlog.end(&a);
        for is_woken in [true, false] {
            assert_eq!(backlog.call(), Some(b.clone()));
            assert!(backlog.begin(&b));
            if is_woken {
                backlog.wake(&b);
            }
            backlog.end(&b);
        }
        assert!(backlog.call().is_none() && backlog.states.is_empty());
    }
}
