//! Detects that etcd has been restored from a snapshot. After a restore, a watch resumes from a resourceVersion that
//! lies in the future. The watch gets no error, and misses every change up to that version.

use std::time::Duration;

use tokio::sync::Notify;
use tracing::warn;

use super::cache::Cache;
use super::client::Client;
use crate::k8s::resource::CRD;

const INTERVAL: Duration = Duration::from_secs(30);

/// Notifies `restored` whenever the cluster's resourceVersion is lower than one that berth has seen. A restore usually
/// comes with an outage, after which each watch lists again by itself. This check covers an outage that a proxy or a
/// load balancer has hidden.
pub async fn follow(client: &Client, cache: &Cache, restored: &Notify) {
    let mut seen = 0;
    loop {
        // Only the parents' versions are compared with the CRDs'. Custom resources are always in the same etcd as their
        // CRDs, while events and pods may be in another.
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
