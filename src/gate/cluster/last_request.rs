//! Writes the time of a workspace's last request to an annotation, which the idle policy reads. A background task does
//! the writing, so no request waits for it.

use std::collections::BTreeMap;
use std::time::Duration;

use futures::StreamExt;
use jiff::Timestamp;
use parking_lot::Mutex;
use serde_json::json;
use tracing::warn;

use super::{Directory, GatedWorkspace};
use crate::cluster::client::Client;
use crate::k8s::meta::{Key, stamp};
use crate::workspace::gated::NAME;
use crate::workspace::lifecycle::LAST_REQUEST;

const TICK: Duration = Duration::from_secs(1);
const AT_ONCE: usize = 8;

pub struct LastRequests {
    period: Duration,
    /// The time of the latest request for each workspace whose annotation is due to be written.
    due: Mutex<BTreeMap<(&'static str, Key), Timestamp>>,
}

impl LastRequests {
    pub fn new(period: Duration) -> Self {
        Self { period, due: Mutex::default() }
    }

    pub fn note(&self, workspace: &GatedWorkspace) {
        let now = Timestamp::now();
        if self.is_due(workspace, now) {
            self.due.lock().insert((workspace.kind.name, workspace.identity.key()), now);
        }
    }

    fn is_due(&self, workspace: &GatedWorkspace, request: Timestamp) -> bool {
        let is_far = |noted: Timestamp| request.duration_since(noted).unsigned_abs() >= self.period;
        workspace.counts_requests && workspace.last_request.is_none_or(is_far)
    }

    pub async fn run(&self, client: &Client, directory: &Directory) {
        loop {
            tokio::time::sleep(TICK).await;
            let due = std::mem::take(&mut *self.due.lock());
            let write = |(place, time): ((&'static str, Key), Timestamp)| async move {
                let Some(workspace) = directory.get(place.0, &place.1).filter(|it| self.is_due(it, time)) else {
                    return;
                };
                let patch = json!({"metadata": {"annotations": {LAST_REQUEST: stamp(time)}}});
                let reply = client
                    .patch_unconditionally(NAME, workspace.kind.resource, workspace.identity.reference(), patch)
                    .await;
                let Err(error) = reply.body else { return };
                warn!(%error, kind = place.0, namespace = &*place.1.namespace, name = &*place.1.name, "cannot note a request");
                if error.is_transient() {
                    self.due.lock().entry(place).or_insert(time);
                }
            };
            futures::stream::iter(due).for_each_concurrent(AT_ONCE, write).await;
        }
    }
}
