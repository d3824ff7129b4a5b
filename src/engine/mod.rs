//! The one reconciler that all kinds share. `decide`, `rollout` and `status` are pure; `pass` carries out what they say.

pub mod backoff;
pub mod controller;
pub mod decide;
pub mod events;
mod pass;
pub mod rollout;
mod status;
mod writes;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tokio::sync::Semaphore;

use crate::cluster::cache::Cache;
use crate::cluster::client::Client;
use crate::kinds::{Kind, Kinds};
use crate::model::object::Key;
use crate::runtime::metrics::Metrics;

#[derive(Clone, Debug, clap::Args)]
#[group(id = "engine")]
pub struct Settings {
    /// How many objects are reconciled at a time. One kind takes at most three quarters of that
    #[arg(long, default_value = "16", value_name = "COUNT", value_parser = clap::value_parser!(u16).range(1..))]
    pub concurrency: u16,
    /// A pass that takes longer logs its steps with their times
    #[arg(long, default_value = "2s", value_name = "DURATION", value_parser = crate::model::duration::setting)]
    pub slow_pass: Duration,
}

/// One kind's reconciler, for one term as the leader.
pub struct Engine {
    kind: Arc<dyn Kind>,
    client: Client,
    cache: Arc<Cache>,
    metrics: Arc<Metrics>,
    settings: Settings,
    /// The passes that all kinds together may have in flight, each of which holds a connection and its manifests.
    places: Arc<Semaphore>,
    memos: Mutex<HashMap<Arc<Key>, Memo>>,
    /// One lock for each namespace in which an exclusive plan is being carried out.
    turns: Mutex<HashMap<String, Arc<tokio::sync::Mutex<()>>>>,
}

/// What is remembered of an object between passes. Losing it costs nothing but a retry that comes early.
#[derive(Clone, Default)]
struct Memo {
    uid: Box<str>,
    /// Consecutive passes that must be retried.
    failures: u32,
    not_before: Option<Instant>,
    /// Hashes of the notices that stood at the last pass. `None` before the first.
    notices: Option<Box<[u64]>>,
}

impl Engine {
    /// One for each kind.
    pub fn all(
        kinds: &Kinds,
        client: &Client,
        cache: &Arc<Cache>,
        metrics: &Arc<Metrics>,
        settings: &Settings,
    ) -> Vec<Arc<Self>> {
        let places = Arc::new(Semaphore::new(settings.concurrency.into()));
        let engine = |kind: &Arc<dyn Kind>| Self {
            kind: kind.clone(),
            client: client.clone(),
            cache: cache.clone(),
            metrics: metrics.clone(),
            settings: settings.clone(),
            places: places.clone(),
            memos: Mutex::default(),
            turns: Mutex::default(),
        };
        kinds.0.iter().map(engine).map(Arc::new).collect()
    }
}
