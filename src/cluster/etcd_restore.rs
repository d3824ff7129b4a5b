//! Detects that etcd has been restored from a snapshot. After a restore, a watch resumes from a resourceVersion that
//! lies in the future. The watch gets no error, and misses every change up to that version.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use tokio::sync::watch;
use tracing::warn;

use super::client::Client;
use crate::k8s::resource::Resource;

const INTERVAL: Duration = Duration::from_secs(30);

/// What the watches of one client share with `detect`.
#[derive(Default)]
pub struct RestoreDetector {
    highest_version: AtomicU64,
    restored: watch::Sender<()>,
}

impl RestoreDetector {
    /// Notes a version of a custom resource. Others do not count, since events and pods may be in another etcd.
    pub fn note(&self, version: &str) {
        self.highest_version.fetch_max(version.parse().unwrap_or_default(), Ordering::Relaxed);
    }

    /// The receiver sees a change after each restore.
    pub fn subscribe(&self) -> watch::Receiver<()> {
        self.restored.subscribe()
    }
}

/// Makes every watch of the client list again whenever the cluster's resourceVersion is lower than one that berth has
/// seen. `resource` is any that the client may list, and that is in the same etcd as the custom resources.
///
/// A restore usually comes with an outage, after which each watch lists again by itself. This check covers an outage
/// that a proxy or a load balancer has hidden.
pub async fn detect(client: &Client, resource: &Resource) {
    let RestoreDetector { highest_version, restored } = &*client.restores;
    loop {
        let seen = highest_version.load(Ordering::Relaxed);
        match client.latest_version(resource).await {
            Ok(version) if version < seen => {
                warn!(version, seen, "the cluster has gone back to an earlier version; listing everything again");
                highest_version.store(version, Ordering::Relaxed);
                restored.send_replace(());
            }
            Ok(version) => drop(highest_version.fetch_max(version, Ordering::Relaxed)),
            Err(_) => {}
        }
        tokio::time::sleep(INTERVAL).await;
    }
}
