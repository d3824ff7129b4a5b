//! Bounds the connections that carry no request. When there are too many, the one that has waited longest is closed, so
//! whoever opens connections and says nothing keeps nobody else out.

use std::collections::BTreeMap;
use std::sync::Arc;

use parking_lot::Mutex;
use tokio_util::sync::CancellationToken;

pub struct IdleConnections {
    limit: usize,
    queue: Mutex<Queue>,
}

#[derive(Default)]
struct Queue {
    next_position: u64,
    waiting: BTreeMap<u64, CancellationToken>,
}

pub struct Connection {
    idle: Arc<IdleConnections>,
    /// The connection's key in the queue. While the connection is busy, the queue has no entry under that key.
    position: Mutex<u64>,
    pub evicted: CancellationToken,
}

/// Keeps a connection out of the queue until it is dropped.
pub struct Busy(Arc<Connection>);

impl IdleConnections {
    pub fn new(limit: usize) -> Arc<Self> {
        Arc::new(Self { limit, queue: Mutex::default() })
    }

    pub fn add(self: &Arc<Self>) -> Arc<Connection> {
        let connection =
            Connection { idle: self.clone(), position: Mutex::default(), evicted: CancellationToken::new() };
        connection.enter_queue();
        Arc::new(connection)
    }
}

impl Connection {
    pub fn busy(self: &Arc<Self>) -> Busy {
        self.leave_queue();
        Busy(self.clone())
    }

    fn enter_queue(&self) {
        self.leave_queue();
        let mut queue = self.idle.queue.lock();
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
        self.idle.queue.lock().waiting.remove(&self.position.lock());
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
