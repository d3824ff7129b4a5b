//! When an object gets its next pass, if no change wakes it sooner, and what is remembered of it until then.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use jiff::Timestamp;

use super::contested::RecentWrites;
use super::decide::UnwrittenRecords;
use super::pod_retries::PodRetries;
use crate::cluster::backoff::{Backoff, jitter};

/// Transient errors and failed reads change no status until this many passes in a row have failed.
const MAX_QUIET_FAILURES: u32 = 5;
const BACKOFF: Backoff = Backoff { first: Duration::from_millis(100), longest: Duration::from_secs(60) };
const SLOW_RETRY: Duration = Duration::from_secs(50);
/// Every object gets a pass within this time. That picks up what is read but not watched, such as a user's Secret.
const RESYNC: Duration = Duration::from_secs(1200);
/// However often a failing object is woken, it waits this long between passes, or its backoff if that is shorter.
const MIN_PAUSE: Duration = Duration::from_secs(1);

/// How urgently a pass must be repeated, from the least to the most urgent.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Eq, Ord)]
pub enum Retry {
    #[default]
    NotNeeded,
    /// A child was refused as invalid. An edit of the parent wakes it, but the removal of a policy does not.
    AtResync,
    /// No watch will show when the cause has gone, so berth polls.
    Slowly,
    /// The cause is probably transient. The wait doubles with each failure.
    Soon,
}

/// What the steps of a pass have asked of the next pass. The most urgent request wins.
#[derive(Default)]
pub struct NextPass {
    pub retry: Retry,
    latest: Option<Duration>,
    /// Whether the pass did nothing, because another pass holds the lock of a pool that it needs.
    pub waits_for_pool: bool,
}

impl NextPass {
    pub fn retry(&mut self, retry: Retry) {
        self.retry = self.retry.max(retry);
    }

    pub fn within(&mut self, wait: Option<Duration>) {
        self.latest = self.latest.into_iter().chain(wait).min();
    }

    pub fn by(&mut self, time: Option<Timestamp>) {
        self.within(time.map(|time| time.duration_since(Timestamp::now()).try_into().unwrap_or_default()));
    }
}

/// What the controller is to do with an object after its pass.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Requeue {
    /// The object no longer exists.
    Never,
    After(Duration),
    /// The object keeps its position among those that wait for a pool's lock, and is queued when it gets the lock.
    WhenPoolIsFree,
}

impl Requeue {
    pub fn delay(self) -> Option<Duration> {
        match self {
            Self::Never => None,
            Self::After(delay) => Some(delay),
            Self::WhenPoolIsFree => Some(SLOW_RETRY),
        }
    }
}

/// What the leader remembers of an object between passes. A new leader starts without it. At worst, a retry then comes
/// early, or an edit waits for the workload's next restart.
#[derive(Clone, Default)]
pub struct PassHistory {
    pub uid: Box<str>,
    /// How many passes in a row have asked for `Retry::Soon`.
    failures: u32,
    not_before: Option<Instant>,
    /// The hashes of the events that the last pass reported. It is `None` before the first pass.
    pub events: Option<Box<[u64]>>,
    pub writes: RecentWrites,
    pub unwritten: UnwrittenRecords,
    /// The retries for each workload whose pod the API server refuses, by the workload's uid.
    pub refused: BTreeMap<String, PodRetries>,
}

impl PassHistory {
    pub fn new(uid: &str) -> Self {
        Self { uid: uid.into(), ..Self::default() }
    }

    /// Whether so many passes have failed in a row that even a transient error belongs in the status.
    pub fn keeps_failing(&self) -> bool {
        self.failures >= MAX_QUIET_FAILURES
    }

    /// Returns how long a failing object must still wait, although something has woken it.
    pub fn remaining_pause(&self, now: Instant) -> Option<Duration> {
        self.not_before?.checked_duration_since(now)
    }

    /// Records how a pass ended, and returns the time until the next one.
    pub fn schedule(&mut self, next: &NextPass, now: Instant) -> Duration {
        self.failures = if next.retry == Retry::Soon { self.failures.saturating_add(1) } else { 0 };
        let wait = match next.retry {
            Retry::NotNeeded | Retry::AtResync => jitter(RESYNC),
            Retry::Slowly => SLOW_RETRY,
            Retry::Soon => BACKOFF.delay(self.failures),
        };
        // A single failure is usually a conflict with another writer. That writer's change wakes the object, and the
        // next pass should then run at once.
        self.not_before = (self.failures > 1).then(|| now + wait.min(MIN_PAUSE));
        next.latest.map_or(wait, |latest| latest.min(wait))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn failures_back_off_and_are_reported_from_the_fifth_until_a_pass_succeeds() {
        let now = Instant::now();
        let mut history = PassHistory::default();
        // Each row has a pass's result, the longest wait in milliseconds, whether a wake must wait too, and whether
        // transient errors are now reported.
        for (retry, longest, must_pause, keeps_failing) in [
            (Retry::Soon, 100, false, false),
            (Retry::Soon, 200, true, false),
            (Retry::Soon, 400, true, false),
            (Retry::Soon, 800, true, false),
            (Retry::Soon, 1600, true, true),
            (Retry::Slowly, 50_000, false, false),
            (Retry::NotNeeded, 1_200_000, false, false),
        ] {
            let wait = history.schedule(&NextPass { retry, ..NextPass::default() }, now);
            assert!((longest / 2..=longest).contains(&wait.as_millis()), "{retry:?} waits {wait:?}");
            assert_eq!((history.remaining_pause(now).is_some(), history.keeps_failing()), (must_pause, keeps_failing));
        }
    }

    #[test]
    fn the_most_urgent_request_of_a_pass_wins() {
        let mut next = NextPass::default();
        next.retry(Retry::Slowly);
        next.retry(Retry::AtResync);
        assert_eq!(PassHistory::default().schedule(&next, Instant::now()), SLOW_RETRY);
        [Some(9), Some(3), None, Some(7)].into_iter().for_each(|wait| next.within(wait.map(Duration::from_secs)));
        assert_eq!(PassHistory::default().schedule(&next, Instant::now()), Duration::from_secs(3));
    }
}
