//! Trying a refused pod in dry runs, and nudging its workload when one passes. Anything in the API server's admission
//! may refuse a pod, and most of that cannot be watched.

use std::time::Duration;

use tokio::time::{Instant, sleep_until, timeout};

use super::Engine;
use super::decide::PodRetry;
use super::pass::Pass;
use crate::cluster::backoff::Backoff;
use crate::k8s::object::Object;
use crate::k8s::resource::POD;

/// Even the first dry run waits, since a StatefulSet that is started still has the event of an earlier refusal.
const PAUSE: Backoff = Backoff { first: Duration::from_secs(2), longest: Duration::from_secs(10) };
/// The least time between two dry runs of one kind, however many of its pods are refused.
const SPACING: Duration = Duration::from_millis(100);
/// Bounds how long a webhook that hangs can hold a pass up.
const DEADLINE: Duration = Duration::from_secs(5);
/// One nudge may reach an API server that has yet to see the change. If this many fail, admission treats the real pod
/// otherwise than berth's, and dry runs tell nothing.
const MAX_RETRIES: u32 = 3;

/// What has been tried for one workload since its pod was refused.
#[derive(Clone, Copy)]
pub struct PodRetries {
    count: u32,
    retries: u32,
    /// It is `None` once berth has left the workload to its controller.
    next: Option<Instant>,
}

impl PodRetries {
    fn new(now: Instant) -> Self {
        Self { count: 0, retries: 0, next: Some(now + PAUSE.delay(1)) }
    }

    fn and_one_more(self, has_retried: bool, now: Instant) -> Self {
        let (count, retries) = (self.count.saturating_add(1), self.retries + u32::from(has_retried));
        Self { count, retries, next: (retries < MAX_RETRIES).then(|| now + PAUSE.delay(count.saturating_add(1))) }
    }
}

impl Pass<'_> {
    pub(super) async fn retry_if_admitted(&mut self, PodRetry { pod, child, patch }: PodRetry) {
        let uid = patch.live.uid().to_owned();
        let mut tries = self.history.refused.get(&uid).copied().unwrap_or_else(|| PodRetries::new(Instant::now()));
        if tries.next.is_some_and(|next| next <= Instant::now()) {
            let is_admitted = self.engine.is_admitted_in_dry_run(&pod).await;
            if is_admitted {
                self.patch_child(&child, patch, None).await;
            }
            tries = tries.and_one_more(is_admitted, Instant::now());
        }
        let wait = tries.next.map(|next| next.saturating_duration_since(Instant::now()));
        self.next.within(wait);
        self.history.refused.insert(uid, tries);
    }
}

impl Engine {
    /// If another pass is making a dry run, this one misses its turn, so that a slow webhook holds up only one.
    async fn is_admitted_in_dry_run(&self, pod: &Object) -> bool {
        let Ok(mut next) = self.next_dry_run.try_lock() else { return false };
        sleep_until(*next).await;
        *next = Instant::now() + SPACING;
        timeout(DEADLINE, self.client.dry_run(&POD, pod)).await.is_ok_and(|reply| reply.body.is_ok())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns the pause before each dry run, of at most a hundred.
    fn pauses(passes: impl Fn(usize) -> bool) -> Vec<Duration> {
        let (now, mut pauses) = (Instant::now(), Vec::new());
        let mut tries = PodRetries::new(now);
        while let Some(next) = tries.next.filter(|_| pauses.len() < 100) {
            tries = tries.and_one_more(passes(pauses.len()), now);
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
    fn nudges_that_do_not_help_end_also_if_dry_runs_pass_only_now_and_then() {
        assert_eq!(pauses(|_| true).len(), 3);
        assert_eq!(pauses(|index| index % 10 == 9).len(), 30);
    }
}
