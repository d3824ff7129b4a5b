//! Readiness as a set of named checks. The process is ready when every check has passed.

use std::collections::BTreeMap;
use std::sync::Arc;

use parking_lot::Mutex;

use crate::cluster::cache::Cache;
use crate::framework::store::State;

/// The checks that have not passed, each with what it waits for.
#[derive(Clone, Default)]
pub struct Health(Arc<Mutex<BTreeMap<String, String>>>);

/// One part's check of whether the process is ready.
pub struct ReadinessCheck {
    health: Health,
    name: String,
}

impl Health {
    /// Adds a check that has not passed yet.
    pub fn add_check(&self, name: &str) -> ReadinessCheck {
        self.0.lock().insert(name.to_owned(), "not ready".to_owned());
        ReadinessCheck { health: self.clone(), name: name.to_owned() }
    }

    /// Returns one line for each check that has not passed.
    pub fn pending_checks(&self) -> String {
        self.0.lock().iter().map(|(name, why)| format!("{name}: {why}\n")).collect()
    }
}

impl ReadinessCheck {
    /// Marks the check as passed for good. A replica that has been ready once serves better with what it knows than no
    /// replica would.
    pub fn pass(&self) {
        self.health.0.lock().remove(&self.name);
    }

    /// Returns a function that passes the check, or says why it has not passed.
    pub fn into_report(self) -> impl Fn(Result<(), String>) + Send + Sync {
        move |state| state.map_or_else(|why| self.explain(why), |()| self.pass())
    }

    /// Says what the check still waits for.
    pub fn explain(&self, why: String) {
        self.health.0.lock().entry(self.name.clone()).and_modify(|earlier| *earlier = why);
    }
}

/// Passes the check once every watched resource is listed or known to be absent. A missing permission keeps the replica
/// unready, so that a rollout with wrong RBAC stops and says why.
pub async fn follow_cache(cache: Arc<Cache>, check: ReadinessCheck) {
    let is_ready = || {
        let waiting = cache.watched().filter_map(|resource| match cache.state(resource)? {
            State::Starting => Some(format!("listing {}", resource.qualified_name())),
            State::Refused(why) => Some(why),
            State::Synced | State::NotInstalled => None,
        });
        let waiting: Vec<_> = waiting.collect();
        check.explain(waiting.join("; "));
        waiting.is_empty()
    };
    cache.wait(is_ready).await;
    tracing::info!("caches are synced");
    check.pass();
    std::future::pending().await
}
