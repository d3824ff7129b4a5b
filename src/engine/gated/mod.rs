//! The leader's two tasks while the gate is on.

mod leftovers;

use std::sync::Arc;
use std::time::Duration;

use tracing::{info, warn};

use crate::cluster::cache::Cache;
use crate::cluster::client::Client;
use crate::k8s::resource::PROTECTION;
use crate::k8s::stored::Stored;
use crate::workspace::gated::{NetworkTest, Protection};

/// A result counts once this many tests in a row have given it. A pod that has just started may not have its policy yet.
const AGREEING_TESTS: usize = 3;
const RETRY: Duration = Duration::from_secs(1);

/// Runs until it is dropped.
pub async fn run(test: Arc<NetworkTest>, period: Duration, client: Client, cache: Arc<Cache>) {
    tokio::join!(keep_testing(&test, period, &cache), leftovers::remove(&client));
}

/// Keeps the result in the cache, where passes read it like any object, so that a change wakes them.
async fn keep_testing(test: &NetworkTest, period: Duration, cache: &Cache) {
    let mut known: Option<Protection> = None;
    let mut latest = "";
    let mut streak = 0;
    loop {
        let found = test.run().await;
        streak = if found.name() == latest { streak + 1 } else { 1 };
        latest = found.name();
        // A gate that is down says nothing new about the network.
        let is_unclear = matches!(found, Protection::Unclear(_));
        let is_news = known.as_ref().is_none_or(|known| known.name() != latest && !is_unclear);
        if is_news && streak >= AGREEING_TESTS {
            match found {
                Protection::Enforced => info!("{}", found.message()),
                _ => warn!("{}", found.message()),
            }
            cache.record(&PROTECTION, Protection::key(), Some(Stored::new(&found, 0)));
            known = Some(found);
        }
        let is_settled = !is_unclear && (!is_news || streak >= AGREEING_TESTS);
        tokio::time::sleep(if is_settled { period } else { RETRY }).await;
    }
}
