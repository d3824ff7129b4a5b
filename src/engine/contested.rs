//! Noticing that berth makes one write again and again, because something keeps undoing it, and backing off.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::{Duration, Instant};

use crate::k8s::resource::Resource;

/// A write is made this often at full speed.
const WRITES_WITHOUT_BACKOFF: u32 = 3;
/// A write that stands for this long has not been fought.
const SETTLED: Duration = Duration::from_secs(60);
const FIRST_WAIT: Duration = Duration::from_secs(5);

/// How long berth waits at most before it makes a contested write again.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RepairPolicy {
    /// For a stop, a login or a deletion.
    EveryMinute,
    EveryHour,
    /// For a write that starts or ends pods. It is made again when berth wants something else of the object.
    Never,
}

/// One write, in the terms that tell whether it is a repetition.
#[derive(Clone, Copy)]
pub struct WriteId {
    object: u64,
    wanted: u64,
    change: u64,
    policy: RepairPolicy,
}

impl WriteId {
    /// Adoptions are counted apart, since whoever replaces a child may make both one and a patch due each time.
    pub fn adoption(resource: &Resource, name: &str) -> Self {
        Self { object: hash(("adoption", resource.kind, name)), wanted: 0, change: 0, policy: RepairPolicy::EveryHour }
    }

    /// `wanted` is all that berth wants of the object, and `change` names the part that this write is for.
    pub fn new(resource: &Resource, name: &str, wanted: impl Hash, change: impl Hash, policy: RepairPolicy) -> Self {
        Self { object: hash((resource.kind, name)), wanted: hash(wanted), change: hash(change), policy }
    }
}

pub fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// The recent writes for one parent.
#[derive(Clone, Default)]
pub struct RecentWrites(Vec<RecentWrite>);

#[derive(Clone)]
struct RecentWrite {
    attempt: WriteId,
    count: u32,
    written: Instant,
    /// Whether the latest pass found it due again.
    is_due: bool,
}

impl RecentWrite {
    fn is(&self, attempt: WriteId) -> bool {
        (self.attempt.object, self.attempt.wanted, self.attempt.change)
            == (attempt.object, attempt.wanted, attempt.change)
    }

    fn next_try(&self) -> Instant {
        let Some(beyond) = self.count.checked_sub(WRITES_WITHOUT_BACKOFF) else { return self.written };
        let wait = FIRST_WAIT * 4u32.pow(beyond.min(6));
        self.written
            + match self.attempt.policy {
                RepairPolicy::EveryMinute => wait.min(Duration::from_secs(60)),
                RepairPolicy::EveryHour => wait.min(Duration::from_secs(3600)),
                RepairPolicy::Never => Duration::from_secs(10 * 365 * 86400),
            }
    }
}

impl RecentWrites {
    /// Starts a pass. It forgets each write that has stood.
    pub fn begin(&mut self, now: Instant) {
        self.0.retain_mut(|repeat| std::mem::take(&mut repeat.is_due) || now < repeat.written + SETTLED);
        self.0.shrink_to_fit();
    }

    /// Returns how long the write must still wait, if it is one that keeps being undone.
    pub fn hold(&mut self, attempt: WriteId, now: Instant) -> Option<Duration> {
        let repeat = self.0.iter_mut().find(|repeat| repeat.is(attempt))?;
        repeat.is_due = true;
        repeat.next_try().checked_duration_since(now).filter(|wait| !wait.is_zero())
    }

    /// Notes a write that was made. One that berth wants anew starts the object's counts again.
    pub fn note(&mut self, attempt: WriteId, now: Instant) {
        self.0.retain(|repeat| repeat.attempt.object != attempt.object || repeat.attempt.wanted == attempt.wanted);
        let count = self.0.extract_if(.., |repeat| repeat.is(attempt)).map(|repeat| repeat.count).sum::<u32>() + 1;
        self.0.push(RecentWrite { attempt, count, written: now, is_due: false });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::k8s::resource::SERVICE;

    /// Returns the seconds at which berth writes in two hours, if each write is undone `pace` seconds later.
    fn writes(pace: u64, policy: RepairPolicy, wanted: impl Fn(u64) -> u64) -> Vec<u64> {
        let (start, mut repeats, mut times, mut second) = (Instant::now(), RecentWrites::default(), Vec::new(), 0);
        while second < 7200 {
            let now = start + Duration::from_secs(second);
            let attempt = WriteId::new(&SERVICE, "a", wanted(second), "ports", policy);
            repeats.begin(now);
            second += repeats.hold(attempt, now).map_or_else(
                || {
                    repeats.note(attempt, now);
                    times.push(second);
                    pace
                },
                |wait| wait.as_secs(),
            );
        }
        times
    }

    #[test]
    fn a_write_that_is_undone_at_once_comes_ever_more_seldom() {
        assert_eq!(writes(1, RepairPolicy::EveryHour, |_| 0), [0, 1, 2, 7, 27, 107, 427, 1707, 5307]);
        assert_eq!(writes(1, RepairPolicy::EveryMinute, |_| 0)[..7], [0, 1, 2, 7, 27, 87, 147]);
        assert_eq!(writes(1, RepairPolicy::Never, |_| 0), [0, 1, 2]);
    }

    #[test]
    fn writes_that_stand_or_that_the_user_asks_for_never_wait() {
        assert_eq!(writes(100, RepairPolicy::Never, |_| 0).len(), 72);
        assert_eq!(writes(1, RepairPolicy::Never, |second| second % 2).len(), 7200);
    }
}
