//! The objects of all kinds that are due for a pass, and the limits on how many passes run at once.
//!
//! Kinds are served round robin, and so are the namespaces within a kind. So one tenant's thousand objects do not hold
//! up another tenant's single one. No kind and no namespace gets more than three quarters of the workers, so passes
//! that hang always leave some workers for the others.

use std::collections::{HashMap, VecDeque};

use crate::cluster::wake::{ObjectId, ResourceId};
use crate::framework::fair::{FairQueue, Grant, share_of};

pub struct WorkQueue {
    workers: usize,
    busy_workers: usize,
    busy_workers_by_namespace: HashMap<Box<str>, usize>,
    /// The waiting objects of each kind. The kind at the front is served next.
    kinds: VecDeque<(ResourceId, FairQueue<ObjectId>)>,
    states: HashMap<ObjectId, State>,
}

enum State {
    Waiting,
    /// The object has a worker, and its pass has not read anything yet.
    Dispatched(Grant),
    Running {
        grant: Grant,
        must_run_again: bool,
    },
}

impl WorkQueue {
    pub fn new(workers: usize) -> Self {
        Self {
            workers,
            busy_workers: 0,
            busy_workers_by_namespace: HashMap::new(),
            kinds: VecDeque::new(),
            states: HashMap::new(),
        }
    }

    /// Queues the object, unless it is queued already. If its pass is running, it is queued when that pass ends.
    pub fn add(&mut self, id: &ObjectId) {
        match self.states.get_mut(id) {
            Some(State::Running { must_run_again, .. }) => *must_run_again = true,
            Some(State::Waiting | State::Dispatched(_)) => {}
            None => {
                self.states.insert(id.clone(), State::Waiting);
                self.queue_of(id.resource).push(&id.key.namespace, 1, id.clone());
            }
        }
    }

    /// Returns the next object whose pass may run. It occupies a worker until `finish` is called for it.
    pub fn pop(&mut self) -> Option<ObjectId> {
        if self.busy_workers == self.workers {
            return None;
        }
        let is_under_its_limit = |namespace: &str| {
            self.busy_workers_by_namespace.get(namespace).is_none_or(|busy| *busy < share_of(self.workers))
        };
        let mut kinds = self.kinds.iter_mut().enumerate();
        let (index, (id, grant)) =
            kinds.find_map(|(index, (_, queue))| Some((index, queue.pop(is_under_its_limit)?)))?;
        self.kinds.rotate_left(index + 1);
        self.busy_workers += 1;
        *self.busy_workers_by_namespace.entry(id.key.namespace.clone()).or_default() += 1;
        self.states.insert(id.clone(), State::Dispatched(grant));
        Some(id)
    }

    /// Returns whether the object's pass may start, which it may only after `pop` has returned the object. An object
    /// whose timer has fired comes here without that, and is queued like any other.
    pub fn start(&mut self, id: &ObjectId) -> bool {
        if !matches!(self.states.get(id), Some(State::Dispatched(_))) {
            self.add(id);
            return false;
        }
        if let Some(State::Dispatched(grant)) = self.states.remove(id) {
            self.states.insert(id.clone(), State::Running { grant, must_run_again: false });
        }
        true
    }

    /// Frees the worker of a pass that has ended.
    pub fn finish(&mut self, id: &ObjectId) {
        let Some(State::Running { grant, must_run_again }) = self.states.remove(id) else { return };
        self.queue_of(id.resource).release(grant);
        self.busy_workers -= 1;
        match self.busy_workers_by_namespace.get_mut(&id.key.namespace) {
            Some(busy) if *busy > 1 => *busy -= 1,
            _ => drop(self.busy_workers_by_namespace.remove(&id.key.namespace)),
        }
        if must_run_again {
            self.add(id);
        }
    }

    fn queue_of(&mut self, resource: ResourceId) -> &mut FairQueue<ObjectId> {
        let index = self.kinds.iter().position(|(kind, _)| *kind == resource).unwrap_or_else(|| {
            self.kinds.push_back((resource, FairQueue::new(share_of(self.workers))));
            self.kinds.len() - 1
        });
        &mut self.kinds[index].1
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::k8s::meta::Key;
    use crate::k8s::resource::{POD, Resource, SERVICE};

    fn id(resource: &Resource, namespace: &str, name: impl ToString) -> ObjectId {
        ObjectId::new(resource, Key::new(namespace, &name.to_string()).into())
    }

    fn start_all(queue: &mut WorkQueue) -> Vec<ObjectId> {
        let started: Vec<_> = std::iter::from_fn(|| queue.pop()).collect();
        assert!(started.iter().all(|id| queue.start(id)));
        started
    }

    #[test]
    fn many_changes_make_one_pass_and_a_change_during_a_pass_makes_one_more() {
        let mut queue = WorkQueue::new(1);
        let lab = id(&POD, "team", "lab");
        queue.add(&lab);
        queue.add(&lab);
        for changes_during_the_pass in [true, false] {
            assert_eq!(start_all(&mut queue), std::slice::from_ref(&lab));
            if changes_during_the_pass {
                queue.add(&lab);
            }
            queue.finish(&lab);
        }
        assert_eq!(queue.pop(), None);
        assert!(queue.states.is_empty() && queue.busy_workers_by_namespace.is_empty());
    }

    #[test]
    fn a_timer_does_not_jump_the_queue() {
        let mut queue = WorkQueue::new(1);
        let [first, timed] = ["first", "timed"].map(|name| id(&POD, "team", name));
        queue.add(&first);
        assert!(!queue.start(&timed));
        assert_eq!(start_all(&mut queue), std::slice::from_ref(&first));
        queue.finish(&first);
        assert_eq!(start_all(&mut queue), [timed]);
    }

    #[test]
    fn passes_that_hang_leave_workers_for_other_kinds_and_namespaces() {
        // Each row has the kinds and namespaces whose passes hang, the workers that they get, and an object that still runs.
        let cases: [(&[(&Resource, &str)], usize, _); 4] = [
            (&[(&POD, "a")], 9, Some(id(&POD, "b", "new"))),
            (&[(&POD, "a"), (&POD, "b")], 12, Some(id(&SERVICE, "a", "new"))),
            (&[(&POD, "a"), (&SERVICE, "a")], 12, Some(id(&POD, "b", "new"))),
            (&[(&POD, "a"), (&SERVICE, "b")], 16, None),
        ];
        for (hanging, busy, newcomer) in cases {
            let mut queue = WorkQueue::new(16);
            for (resource, namespace) in hanging {
                (0..100).for_each(|name| queue.add(&id(resource, namespace, name)));
            }
            assert_eq!(start_all(&mut queue).len(), busy);
            queue.add(&newcomer.clone().unwrap_or(id(&POD, "c", "new")));
            assert_eq!(queue.pop(), newcomer);
        }
    }

    #[test]
    fn a_single_object_does_not_wait_behind_another_kinds_or_namespaces_thousand() {
        for single in [id(&POD, "b", "single"), id(&SERVICE, "a", "single")] {
            let mut queue = WorkQueue::new(1);
            (0..1000).for_each(|name| queue.add(&id(&POD, "a", name)));
            queue.add(&single);
            let first = start_all(&mut queue).remove(0);
            queue.finish(&first);
            assert_eq!(queue.pop(), Some(single));
        }
    }
}
