//! The one reconciler that all kinds share. `adoption`, `backlog`, `decide`, `ownership`, `rehearsal`, `repeats`, `rollout`, `status`
//! and `summary` are pure, and `pass`, `converge`, `nudging` and `writes` carry out what they say.

pub mod adoption;
mod backlog;
pub mod controller;
mod converge;
pub mod decide;
mod events;
pub mod gated;
mod metrics;
mod nudging;
pub mod ownership;
mod pass;
mod rehearsal;
mod repeats;
pub mod rollout;

mod status;
pub mod summary;
pub mod tasks;
mod turns;
mod writes;

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

pub use self::metrics::Metrics;
pub use self::status::{RECONCILED, UPDATE_PENDING};
use crate::cluster::cache::Cache;
use crate::cluster::client::Client;
use crate::framework::dynamic::{AnyKind, Kinds};
use crate::framework::fair::Semaphore;
use crate::k8s::meta::Key;

/// Transient errors and unanswered reads change no status until this many passes in a row have failed.
const PATIENCE: u32 = 5;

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

/// One kind's reconciler, for one term as the leader.
pub struct Engine {
    kind: Arc<dyn AnyKind>,
    client: Client,
    cache: Arc<Cache>,
    metrics: Metrics,
    settings: Settings,
    /// Limits the passes that all kinds together have in flight, each of which holds a connection and its manifests.
    permits: Semaphore,
    memos: Mutex<HashMap<Arc<Key>, Memo>>,
    turns: Mutex<turns::Turns>,
    /// When the next dry run of a refused pod may start. It is locked while one is under way.
    next_dry_run: tokio::sync::Mutex<tokio::time::Instant>,
}

/// What is remembered of an object between passes. Losing it costs a retry that comes early, or an edit that waits for
/// a restart.
#[derive(Clone, Default)]
struct Memo {
    uid: Box<str>,
    /// Counts the consecutive passes that had to be retried.
    failures: u32,
    not_before: Option<Instant>,
    /// Holds the hashes of the events that stood at the last pass. It is `None` before the first.
    events: Option<Box<[u64]>>,
    repeats: repeats::Repeats,
    unwritten: decide::Unwritten,
    /// Has an entry for each workload whose pod is being tried, by its uid.
    refused: BTreeMap<String, nudging::Tries>,
}

impl Engine {
    /// Returns one for each kind.
    pub fn all(
        kinds: &Kinds,
        client: &Client,
        cache: &Arc<Cache>,
        metrics: &Metrics,
        settings: &Settings,
    ) -> Vec<Arc<Self>> {
        let permits = Semaphore::new(settings.concurrency.into());
        let engine = |kind: &Arc<dyn AnyKind>| Self {
            kind: kind.clone(),
            client: client.clone(),
            cache: cache.clone(),
            metrics: metrics.clone(),
            settings: settings.clone(),
            permits: permits.clone(),
            memos: Mutex::default(),
            turns: Mutex::default(),
            next_dry_run: tokio::time::Instant::now().into(),
        };
        kinds.reconciled().iter().map(engine).map(Arc::new).collect()
    }
}
