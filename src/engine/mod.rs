//! The one reconciler that all kinds share.
//!
//! Start at `pass`, which has the five steps of reconciling one object. `controller` and `work_queue` decide when a pass
//! runs, and `retry` decides when the next one is due.
//!
//! `adoption`, `decide`, `dry_run`, `ownership`, `rollout`, `status` and `summary` are pure functions. `writes`,
//! `converge`, `pod_retries`, `report` and `events` send what those have decided to the API server.

pub mod adoption;
mod contested;
pub mod controller;
mod converge;
pub mod decide;
mod dry_run;
mod events;
pub mod gated;
mod metrics;
mod own_writes;
pub mod ownership;
mod pass;
mod pod_retries;
mod pool_locks;
mod report;
mod retry;
pub mod rollout;
mod status;
pub mod summary;
pub mod tasks;
mod work_queue;
mod writes;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;

use self::controller::Dispatcher;
pub use self::metrics::Metrics;
use self::pool_locks::PoolLocks;
use self::retry::PassHistory;
pub use self::status::RECONCILED;
use crate::cluster::cache::Cache;
use crate::cluster::client::Client;
use crate::cluster::wake::ObjectId;
use crate::framework::dynamic::{AnyKind, Kinds};
use crate::k8s::meta::Key;

#[derive(Clone, Debug, clap::Args)]
#[group(id = "engine")]
pub struct Settings {
    /// How many objects are reconciled at a time. One kind or one namespace takes at most three quarters of that
    #[arg(long, default_value = "16", value_name = "COUNT", value_parser = clap::value_parser!(u16).range(1..))]
    pub concurrency: u16,
    /// A pass that takes longer logs its steps with their times
    #[arg(long, default_value = "2s", value_name = "DURATION", value_parser = crate::k8s::duration::setting)]
    pub slow_pass: Duration,
}

/// One kind's reconciler. It is dropped when this replica stops being the leader.
pub struct Engine {
    kind: Arc<dyn AnyKind>,
    client: Client,
    cache: Arc<Cache>,
    metrics: Metrics,
    settings: Settings,
    /// The work queue, which the engines of all kinds share.
    dispatcher: Arc<Dispatcher>,
    histories: Mutex<HashMap<Arc<Key>, PassHistory>>,
    pool_locks: Mutex<PoolLocks>,
    /// When the next dry run of a refused pod may start. The lock is held during a dry run.
    next_dry_run: tokio::sync::Mutex<tokio::time::Instant>,
}

impl Engine {
    /// Returns an engine for each kind.
    pub fn all(
        kinds: &Kinds,
        client: &Client,
        cache: &Arc<Cache>,
        metrics: &Metrics,
        settings: &Settings,
    ) -> Vec<Arc<Self>> {
        let dispatcher = Dispatcher::new(settings.concurrency.into());
        let engine = |kind: &Arc<dyn AnyKind>| Self {
            kind: kind.clone(),
            client: client.clone(),
            cache: cache.clone(),
            metrics: metrics.clone(),
            settings: settings.clone(),
            dispatcher: dispatcher.clone(),
            histories: Mutex::default(),
            pool_locks: Mutex::default(),
            next_dry_run: tokio::time::Instant::now().into(),
        };
        kinds.reconciled().iter().map(engine).map(Arc::new).collect()
    }

    fn id_of(&self, key: &Arc<Key>) -> ObjectId {
        ObjectId::new(self.kind.info().resource, key.clone())
    }
}
