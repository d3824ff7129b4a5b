//! Readiness as a set of latches. The process is ready when each part has opened its own.

use std::collections::BTreeMap;
use std::sync::Arc;

use parking_lot::Mutex;

use crate::cluster::cache::Cache;
use crate::framework::store::State;

/// The closed latches, each with what it waits for.
#[derive(Clone, Default)]
pub struct Health(Arc<Mutex<BTreeMap<String, String>>>);

/// One part's say in whether the process is ready.
pub struct ReadinessCheck {
    health: Health,
    name: String,
}

impl Health {
    /// Adds a latch that starts closed.
    pub fn add_check(&self, name: &str) -> ReadinessCheck {
        self.0.lock().insert(name.to_owned(), "not ready".to_owned());
        ReadinessCheck { health: self.clone(), name: name.to_owned() }
    }

    /// Returns one line for each closed latch.
    pub fn obstacles(&self) -> String {
        self.0.lock().iter().map(|(name, why)| format!("{name}: {why}\n")).collect()
    }
}

impl ReadinessCheck {
    /// Opens it for good, since a replica that has been ready admits better with what it knows than no replica at all.
    pub fn open(&self) {
        self.health.0.lock().remove(&self.name);
    }

    /// Returns a function that opens it, or says why it stays closed.
    pub fn into_report(self) -> impl Fn(Result<(), String>) + Send + Sync {
        move |state| state.map_or_else(|why| self.explain(why), |()| self.open())
    }

    /// Says what a closed latch waits for.
    pub fn explain(&self, why: String) {
        self.health.0.lock().entry(self.name.clone()).and_modify(|earlier| *earlier = why);
    }
}

/// Opens the latch once every watched resource is listed or known to be absent. A missing permission keeps it closed, so
/// that a rollout with wrong RBAC stops and says why.
pub async fn follow_cache(cache: Arc<Cache>, add_check: ReadinessCheck) {
    let is_ready = || {
        let waiting = cache.watched().filter_map(|resource| match cache.state(resource)? {
            State::Starting => Some(format!("listing {}", resource.qualified_name())),
            State::Refused(why) => Some(why),
            State::Synced | State::NotInstalled => None,
        });
        let waiting: Vec<_> = waiting.collect();
        add_check.explain(waiting.join("; "));
        waiting.is_empty()
    };
    cache.wait(is_ready).await;
    tracing::info!("caches are synced");
    add_check.open();
    std::future::pending().await
}
