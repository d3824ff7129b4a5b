//! The two tasks that the leader runs while the gate is enabled. One tests whether the cluster enforces
//! NetworkPolicies. The other deletes objects that an earlier release wrote for the gate.

mod leftovers;

use std::sync::Arc;
use std::time::Duration;

use tracing::{info, warn};

use crate::cluster::cache::Cache;
use crate::cluster::client::Client;
use crate::k8s::resource::PROTECTION;
use crate::k8s::stored::Stored;
use crate::workspace::gated::{NetworkTest, Protection};

/// A result is accepted once this many tests in a row have given it. One test is not enough, since the NetworkPolicy
/// may not yet apply to a pod that has just started.
const AGREEING_TESTS: usize = 3;
const RETRY: Duration = Duration::from_secs(1);

/// Runs both tasks until the future is dropped.
pub async fn run(test: Arc<NetworkTest>, period: Duration, client: Client, cache: Arc<Cache>) {
    tokio::join!(keep_testing(&test, period, &cache), leftovers::remove(&client));
}

/// Repeats the network test, and records its result in the cache. Passes read the result there like any object, so a
/// change wakes them.
async fn keep_testing(test: &NetworkTest, period: Duration, cache: &Cache) {
    let mut known: Option<Protection> = None;
    let mut latest = "";
    let mut streak = 0;
    loop {
        let found = test.run().await;
        streak = if found.name() == latest { streak + 1 } else { 1 };
        latest = found.name();
        // An unclear result, as when the gate is down, says nothing about the network. It never replaces a known
        // result.
        let is_unclear = matches!(found, Protection::Unclear(_));
        let has_changed = known.as_ref().is_none_or(|known| known.name() != latest && !is_unclear);
        if has_changed && streak >= AGREEING_TESTS {
            match found {
                Protection::Enforced => info!("{}", found.message()),
                _ => warn!("{}", found.message()),
            }
            cache.record(&PROTECTION, Protection::key(), Some(Stored::new(&found, 0)));
            known = Some(found);
        }
        let is_settled = !is_unclear && (!has_changed || streak >= AGREEING_TESTS);
        tokio::time::sleep(if is_settled { period } else { RETRY }).await;
    }
}
