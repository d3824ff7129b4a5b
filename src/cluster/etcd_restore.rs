//! Noticing that etcd has gone back to a snapshot. A watch that resumes from a version which is now in the future gets
//! no error, and misses everything up to that version.

use std::time::Duration;

use tokio::sync::Notify;
use tracing::warn;

use super::cache::Cache;
use super::client::Client;
use crate::k8s::resource::CRD;

const INTERVAL: Duration = Duration::from_secs(30);

/// Notifies whenever the cluster's version is lower than one that berth has seen. A restore usually comes with an
/// outage, after which each watch lists again by itself. This is for one that a proxy or a load balancer has hidden.
pub async fn follow(client: &Client, cache: &Cache, restored: &Notify) {
    let mut seen = 0;
    loop {
        // Custom resources are always in the same etcd as their CRDs, which events and pods need not be.
        seen =
            cache.parents().filter_map(|parent| cache.store(parent)).map(|store| store.watched()).fold(seen, u64::max);
        if let Ok(version) = client.latest_version(&CRD).await {
            if version < seen {
                warn!(version, seen, "the cluster has gone back to an earlier version; listing everything again");
                restored.notify_waiters();
            }
            seen = version;
        }
        tokio::time::sleep(INTERVAL).await;
    }
}
