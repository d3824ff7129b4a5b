//! Bounds the connections that carry no request. When there are too many, the one that has waited longest is closed, so
//! whoever opens connections and says nothing keeps nobody else out.
//!
//! Known callers and strangers each have a queue of their own. So a stranger cannot close the connection that a gateway
//! or the API server keeps for its next request.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::Mutex;
use tokio_util::sync::CancellationToken;

pub struct IdleConnections {
    limit: usize,
    strangers: Mutex<Queue>,
    known_callers: Mutex<Queue>,
}

#[derive(Default)]
struct Queue {
    next_position: u64,
    waiting: BTreeMap<u64, CancellationToken>,
}

pub struct Connection {
    idle: Arc<IdleConnections>,
    /// The connection's key in the queue. It is 0 while the connection is busy.
    position: Mutex<u64>,
    is_known: AtomicBool,
    pub evicted: CancellationToken,
}

/// Keeps a connection out of the queue until it is dropped.
pub struct Busy(Arc<Connection>);

impl IdleConnections {
    pub fn new(limit: usize) -> Arc<Self> {
        Arc::new(Self { limit, strangers: Mutex::default(), known_callers: Mutex::default() })
    }

    pub fn add(self: &Arc<Self>) -> Arc<Connection> {
        let connection = Connection {
            idle: self.clone(),
            position: Mutex::default(),
            is_known: false.into(),
            evicted: CancellationToken::new(),
        };
        connection.enter_queue();
        Arc::new(connection)
    }
}

impl Connection {
    pub fn busy(self: &Arc<Self>) -> Busy {
        self.leave_queue();
        Busy(self.clone())
    }

    fn queue(&self) -> &Mutex<Queue> {
        if self.is_known.load(Ordering::Relaxed) { &self.idle.known_callers } else { &self.idle.strangers }
    }

    fn enter_queue(&self) {
        self.leave_queue();
        let mut queue = self.queue().lock();
        queue.next_position += 1;
        let position = queue.next_position;
        *self.position.lock() = position;
        queue.waiting.insert(position, self.evicted.clone());
        if queue.waiting.len() > self.idle.limit
            && let Some((_, oldest)) = queue.waiting.pop_first()
        {
            oldest.cancel();
        }
    }

    fn leave_queue(&self) {
        // No entry has the position 0.
        let position = std::mem::take(&mut *self.position.lock());
        self.queue().lock().waiting.remove(&position);
    }
}

impl Busy {
    pub fn mark_as_known(&self) {
        self.0.leave_queue();
        self.0.is_known.store(true, Ordering::Relaxed);
    }
}

impl Drop for Busy {
    fn drop(&mut self) {
        self.0.enter_queue();
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.leave_queue();
    }
}
