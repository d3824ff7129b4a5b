//! Polls with dry runs to learn when the API server would accept a pod that it has refused. When a dry run succeeds,
//! berth patches the workload so that its controller retries at once. Polling is needed because any admission plugin,
//! webhook or policy may refuse a pod, and most of those cannot be watched.

use std::time::Duration;

use tokio::time::{Instant, sleep_until, timeout};

use super::Engine;
use super::decide::PodRetry;
use super::pass::Pass;
use crate::cluster::backoff::Backoff;
use crate::k8s::object::Object;
use crate::k8s::resource::POD;

/// The wait before each dry run. Even the first one waits, since a StatefulSet that has just been started still has the
/// event of an earlier refusal.
const BACKOFF: Backoff = Backoff { first: Duration::from_secs(2), longest: Duration::from_secs(10) };
/// The minimum time between two dry runs for one kind, however many of its pods are refused.
const MIN_DRY_RUN_INTERVAL: Duration = Duration::from_millis(100);
/// Limits how long a webhook that hangs can delay a pass.
const DRY_RUN_TIMEOUT: Duration = Duration::from_secs(5);
/// A single retry may fail because it reaches an API server that has not seen the change yet. If this many fail,
/// admission treats the real pod differently from the pod of the dry run, so further dry runs are useless.
const MAX_RETRIES: u32 = 3;

/// What has been tried for one workload since its pod was refused.
#[derive(Clone, Copy)]
pub struct PodRetries {
    dry_runs: u32,
    /// How many dry runs have succeeded, and so have made berth patch the workload.
    retries: u32,
    /// When the next dry run is due. `None` once berth has given up, and leaves the retries to the workload's
    /// controller.
    next: Option<Instant>,
}

impl PodRetries {
    fn new(now: Instant) -> Self {
        Self { dry_runs: 0, retries: 0, next: Some(now + BACKOFF.delay(1)) }
    }

    fn after_dry_run(self, has_retried: bool, now: Instant) -> Self {
        let dry_runs = self.dry_runs.saturating_add(1);
        let retries = self.retries + u32::from(has_retried);
        Self {
            dry_runs,
            retries,
            next: (retries < MAX_RETRIES).then(|| now + BACKOFF.delay(dry_runs.saturating_add(1))),
        }
    }
}

impl Pass<'_> {
    pub(super) async fn retry_if_admitted(&mut self, PodRetry { pod, child, patch }: PodRetry) {
        let uid = patch.live.uid().to_owned();
        let mut state = self.history.refused.get(&uid).copied().unwrap_or_else(|| PodRetries::new(Instant::now()));
        if state.next.is_some_and(|next| next <= Instant::now()) {
            let is_admitted = self.engine.is_admitted_in_dry_run(&pod).await;
            if is_admitted {
                self.patch_child(&child, patch, None).await;
            }
            state = state.after_dry_run(is_admitted, Instant::now());
        }
        let wait = state.next.map(|next| next.saturating_duration_since(Instant::now()));
        self.next.within(wait);
        self.history.refused.insert(uid, state);
    }
}

impl Engine {
    /// If another pass is making a dry run, this returns `false` without making one. So a slow webhook delays only one
    /// pass.
    async fn is_admitted_in_dry_run(&self, pod: &Object) -> bool {
        let Ok(mut next) = self.next_dry_run.try_lock() else { return false };
        sleep_until(*next).await;
        *next = Instant::now() + MIN_DRY_RUN_INTERVAL;
        timeout(DRY_RUN_TIMEOUT, self.client.dry_run(&POD, pod)).await.is_ok_and(|reply| reply.body.is_ok())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns the pause before each dry run, for at most a hundred dry runs.
    fn pauses(succeeds: impl Fn(usize) -> bool) -> Vec<Duration> {
        let now = Instant::now();
        let mut pauses = Vec::new();
        let mut state = PodRetries::new(now);
        while let Some(next) = state.next.filter(|_| pauses.len() < 100) {
            state = state.after_dry_run(succeeds(pauses.len()), now);
            pauses.push(next - now);
        }
        pauses
    }

    #[test]
    fn a_pod_that_stays_refused_is_tried_every_five_to_ten_seconds() {
        let pauses = pauses(|_| false);
        assert!(pauses.len() == 100 && (1..=2).contains(&pauses[0].as_secs()), "{pauses:?}");
        assert!(pauses[3..].iter().all(|pause| (5..=10).contains(&pause.as_secs())), "{pauses:?}");
    }

    #[test]
    fn retries_that_do_not_help_end_even_if_only_some_dry_runs_succeed() {
        assert_eq!(pauses(|_| true).len(), 3);
        assert_eq!(pauses(|index| index % 10 == 9).len(), 30);
    }
}
