//! Notices when berth makes the same write again and again because something keeps undoing it, and backs off. Such a
//! write is called contested.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::{Duration, Instant};

use crate::k8s::resource::Resource;

/// The same write may be made this many times before its backoff starts.
const WRITES_WITHOUT_BACKOFF: u32 = 3;
/// A write that nobody undoes for this long is not contested, and is forgotten.
const SETTLE_TIME: Duration = Duration::from_secs(60);
const FIRST_WAIT: Duration = Duration::from_secs(5);

/// The longest that berth waits before it repeats a contested write.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RepairPolicy {
    /// For a stop, a deletion, or a safeguard such as the login on a route.
    EveryMinute,
    EveryHour,
    /// For a write that starts or ends pods. The write is repeated only when the desired state of the object changes.
    Never,
}

/// Identifies a write by hashes, so that a repetition of it can be recognised.
#[derive(Clone, Copy)]
pub struct WriteId {
    object: u64,
    desired: u64,
    change: u64,
    policy: RepairPolicy,
}

impl WriteId {
    /// Adoptions are counted separately from an object's other writes. A tool that keeps replacing a child may cause
    /// both an adoption and a patch each time, and neither must reset the other's count.
    pub fn adoption(resource: &Resource, name: &str) -> Self {
        Self { object: hash(("adoption", resource.kind, name)), desired: 0, change: 0, policy: RepairPolicy::EveryHour }
    }

    /// `desired` is the whole desired state of the object. `change` names the part of it that this write sets.
    pub fn new(resource: &Resource, name: &str, desired: impl Hash, change: impl Hash, policy: RepairPolicy) -> Self {
        Self { object: hash((resource.kind, name)), desired: hash(desired), change: hash(change), policy }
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
    id: WriteId,
    count: u32,
    written_at: Instant,
    /// Whether the latest pass needed this write again.
    is_due: bool,
}

impl RecentWrite {
    fn matches(&self, id: WriteId) -> bool {
        self.id.object == id.object && self.id.desired == id.desired && self.id.change == id.change
    }

    fn next_try(&self) -> Instant {
        let Some(excess) = self.count.checked_sub(WRITES_WITHOUT_BACKOFF) else { return self.written_at };
        let wait = FIRST_WAIT * 4u32.pow(excess.min(6));
        let wait = match self.id.policy {
            RepairPolicy::EveryMinute => wait.min(Duration::from_secs(60)),
            RepairPolicy::EveryHour => wait.min(Duration::from_secs(3600)),
            RepairPolicy::Never => Duration::from_secs(10 * 365 * 86400),
        };
        self.written_at + wait
    }
}

impl RecentWrites {
    /// Forgets each write that has settled: it is older than `SETTLE_TIME`, and the previous pass did not need it
    /// again.
    pub fn begin_pass(&mut self, now: Instant) {
        self.0.retain_mut(|write| std::mem::take(&mut write.is_due) || now < write.written_at + SETTLE_TIME);
        self.0.shrink_to_fit();
    }

    /// Notes that the write is needed. Returns how long it must still wait, if it keeps being undone.
    pub fn remaining_wait(&mut self, id: WriteId, now: Instant) -> Option<Duration> {
        let write = self.0.iter_mut().find(|write| write.matches(id))?;
        write.is_due = true;
        write.next_try().checked_duration_since(now).filter(|wait| !wait.is_zero())
    }

    /// Records a write that was made. If the object's desired state has changed, all its counts start again from zero.
    pub fn record(&mut self, id: WriteId, now: Instant) {
        self.0.retain(|write| write.id.object != id.object || write.id.desired == id.desired);
        let count = self.0.extract_if(.., |write| write.matches(id)).map(|write| write.count).sum::<u32>() + 1;
        self.0.push(RecentWrite { id, count, written_at: now, is_due: false });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::k8s::resource::SERVICE;

    /// Returns the seconds at which berth writes during two hours, if each write is undone `undone_after` seconds
    /// later.
    fn writes(undone_after: u64, policy: RepairPolicy, desired: impl Fn(u64) -> u64) -> Vec<u64> {
        let start = Instant::now();
        let mut recent = RecentWrites::default();
        let mut times = Vec::new();
        let mut second = 0;
        while second < 7200 {
            let now = start + Duration::from_secs(second);
            let id = WriteId::new(&SERVICE, "a", desired(second), "ports", policy);
            recent.begin_pass(now);
            if let Some(wait) = recent.remaining_wait(id, now) {
                second += wait.as_secs();
            } else {
                recent.record(id, now);
                times.push(second);
                second += undone_after;
            }
        }
        times
    }

    #[test]
    fn a_write_that_is_undone_at_once_backs_off() {
        assert_eq!(writes(1, RepairPolicy::EveryHour, |_| 0), [0, 1, 2, 7, 27, 107, 427, 1707, 5307]);
        assert_eq!(writes(1, RepairPolicy::EveryMinute, |_| 0)[..7], [0, 1, 2, 7, 27, 87, 147]);
        assert_eq!(writes(1, RepairPolicy::Never, |_| 0), [0, 1, 2]);
    }

    #[test]
    fn writes_that_settle_or_that_the_user_asks_for_never_wait() {
        assert_eq!(writes(100, RepairPolicy::Never, |_| 0).len(), 72);
        assert_eq!(writes(1, RepairPolicy::Never, |second| second % 2).len(), 7200);
    }
}
