//! Numbered jobs on a fixed number of threads.

use std::panic::resume_unwind;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;

use anyhow::Result;
use serde_json::Value;

use crate::testbed::Api;

/// How many requests are in flight when objects are created "at once": enough to keep the API server busy.
pub const CLIENTS: usize = 32;

/// Creates `objects` at once.
pub fn create_all(api: &Api, objects: &[Value]) -> Result<()> {
    map(objects.len(), CLIENTS, |index| api.create(&objects[index]).map(drop)).map(drop)
}

/// Runs `job` for each number below `count` and returns the results in no order. A failure ends the rest.
pub fn map<T: Send>(count: usize, threads: usize, job: impl Fn(usize) -> Result<T> + Sync) -> Result<Vec<T>> {
    let next = AtomicUsize::new(0);
    let work = || -> Result<Vec<T>> {
        let claimed = std::iter::repeat_with(|| next.fetch_add(1, Relaxed)).take_while(|&index| index < count);
        claimed.map(&job).collect::<Result<_>>().inspect_err(|_| next.store(count, Relaxed))
    };
    thread::scope(|scope| {
        let workers: Vec<_> = (0..threads.min(count)).map(|_| scope.spawn(work)).collect();
        let mut results = Vec::with_capacity(count);
        for worker in workers {
            results.extend(worker.join().unwrap_or_else(|panic| resume_unwind(panic))?);
        }
        Ok(results)
    })
}
