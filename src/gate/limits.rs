//! The bounds on what callers can make the gate remember or do.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use ring::digest::{Context, SHA256};
use tokio::sync::OnceCell;

use super::refusal::Refusal;

/// The most entries that one cache holds.
const CAPACITY: usize = 20_000;
/// Token reviews a second, for each user on one replica. Strangers whose tokens the cluster has not signed count as one.
pub const TOKEN_REVIEWS: u32 = 100;
/// The least time between two log entries of one sort that a stranger can cause.
const LOG_INTERVAL: Duration = Duration::from_secs(10);
/// Access reviews a second, for each user on one replica.
pub const ACCESS_REVIEWS: u32 = 300;
/// Access reviews a second for each user's lists of workspaces. These have their own limit, and wait for their turn.
pub const LIST_REVIEWS: u32 = 1000;
/// Button presses a second, for each user on one replica.
pub const BUTTON_PRESSES: u32 = 10;
/// When a class presses Start, further writes wait, and namespaces are served round robin. If all were sent at once, each
/// would need a TLS handshake, and the API server and the webhook would turn many away.
pub const WRITES_AT_ONCE: usize = 32;
/// Requests and websockets that one user may have open at once on one replica.
pub const OPEN_REQUESTS: usize = 256;

/// The SHA-256 of some texts. Caches use it as their key, so that they hold no token and no key of unbounded size.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Digest(pub [u8; 32]);

impl Digest {
    pub fn of(parts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Self {
        let mut context = Context::new(&SHA256);
        let mut digest = Self::default();
        for part in parts {
            context.update(&(part.as_ref().len() as u64).to_le_bytes());
            context.update(part.as_ref());
        }
        digest.0.copy_from_slice(context.finish().as_ref());
        digest
    }
}

type CacheCell<V> = Arc<OnceCell<(V, Instant)>>;

/// A cache whose entries expire. Callers that miss the same key at the same time share one computation.
pub struct TtlCache<V>(Mutex<HashMap<Digest, CacheCell<V>>>);

impl<V> Default for TtlCache<V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<V: Clone> TtlCache<V> {
    /// On a miss, `ask` computes the value and its time to live. That time counts from the start of the computation.
    pub async fn get(&self, key: Digest, ask: impl Future<Output = (V, Duration)>) -> V {
        let cell = self.cell(key);
        let answer = cell.get_or_init(|| async {
            let asked = Instant::now();
            let (value, ttl) = ask.await;
            (value, asked + ttl)
        });
        answer.await.0.clone()
    }

    /// Returns the cached value, if there is one that has not expired.
    pub fn peek(&self, key: Digest) -> Option<V> {
        let entries = self.0.lock();
        let (value, until) = entries.get(&key)?.get()?;
        (Instant::now() < *until).then(|| value.clone())
    }

    fn cell(&self, key: Digest) -> CacheCell<V> {
        let mut entries = self.0.lock();
        let now = Instant::now();
        if let Some(cell) = entries.get(&key).filter(|cell| cell.get().is_none_or(|(_, until)| now < *until)) {
            return cell.clone();
        }
        if entries.len() >= CAPACITY {
            // Half of the entries are dropped at once, so that a full cache is not scanned at each request.
            let mut room = CAPACITY / 2;
            entries.retain(|_, cell| {
                let is_kept = room > 0 && cell.get().is_some_and(|(_, until)| now < *until);
                room -= usize::from(is_kept);
                is_kept
            });
        }
        let cell = CacheCell::default();
        entries.insert(key, cell.clone());
        cell
    }
}

impl TtlCache<()> {
    /// Remembers the key, and returns whether it was new.
    pub async fn is_first_use(&self, key: Digest, ttl: Duration) -> bool {
        let mut is_first = false;
        let remember = async {
            is_first = true;
            ((), ttl)
        };
        self.get(key, remember).await;
        is_first
    }
}

/// Keeps strangers from filling the log with one sort of entry.
#[derive(Default)]
pub struct LogLimit(Mutex<Option<Instant>>);

impl LogLimit {
    pub fn allows(&self) -> bool {
        let mut last = self.0.lock();
        let is_due = last.is_none_or(|last| last.elapsed() >= LOG_INTERVAL);
        if is_due {
            *last = Some(Instant::now());
        }
        is_due
    }
}

/// Limits how often each caller may do something in one second.
pub struct RateLimit {
    limit: u32,
    counts: Mutex<(Instant, HashMap<String, u32>)>,
}

impl RateLimit {
    pub fn per_second(limit: u32) -> Self {
        Self { limit, counts: Mutex::new((Instant::now(), HashMap::new())) }
    }

    pub fn admit(&self, caller: &str) -> Result<(), Refusal> {
        self.admit_at(caller, Instant::now())
    }

    /// Waits until the caller is within the rate.
    pub async fn wait(&self, caller: &str) {
        while self.admit(caller).is_err() {
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
    }

    fn admit_at(&self, caller: &str, now: Instant) -> Result<(), Refusal> {
        let mut counts = self.counts.lock();
        if now >= counts.0 + Duration::from_secs(1) {
            *counts = (now, HashMap::new());
        }
        let count = counts.1.entry(caller.to_owned()).or_default();
        *count += 1;
        if *count > self.limit { Err(Refusal::TooMany) } else { Ok(()) }
    }
}

/// Limits how many requests each user has open at once.
pub struct ConcurrencyLimit {
    limit: usize,
    counts: Mutex<HashMap<String, usize>>,
}

/// Counts as one of a user's open requests until it is dropped.
pub struct Permit {
    quota: Arc<ConcurrencyLimit>,
    user: String,
}

impl ConcurrencyLimit {
    pub fn new(limit: usize) -> Arc<Self> {
        Arc::new(Self { limit, counts: Mutex::default() })
    }

    pub fn take(self: &Arc<Self>, user: &str) -> Result<Permit, Refusal> {
        let mut counts = self.counts.lock();
        let count = counts.entry(user.to_owned()).or_default();
        if *count == self.limit {
            return Err(Refusal::TooMany);
        }
        *count += 1;
        Ok(Permit { quota: self.clone(), user: user.to_owned() })
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        let mut counts = self.quota.counts.lock();
        match counts.get_mut(&self.user) {
            Some(count) if *count > 1 => *count -= 1,
            _ => drop(counts.remove(&self.user)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LONG: Duration = Duration::from_secs(3600);

    #[tokio::test]
    async fn an_answer_is_kept_for_as_long_as_it_holds() {
        let cache = TtlCache::default();
        let [kept, passing] = ["kept", "passing"].map(|text| Digest::of([text]));
        for (key, ttl, expected) in [(kept, LONG, 1), (passing, Duration::ZERO, 2)] {
            cache.get(key, async { (1, ttl) }).await;
            assert_eq!(cache.get(key, async { (2, ttl) }).await, expected);
        }
    }

    #[tokio::test]
    async fn callers_with_one_question_share_one_asking() {
        let cache = TtlCache::default();
        let slowly = |value| async move { (tokio::task::yield_now().await, (value, LONG)).1 };
        let key = Digest::of(["same"]);
        assert_eq!(tokio::join!(cache.get(key, slowly(1)), cache.get(key, slowly(2))), (1, 1));
    }

    #[tokio::test]
    async fn a_cache_never_outgrows_its_capacity() {
        let cache = TtlCache::default();
        for number in 0..3 * CAPACITY {
            cache.get(Digest::of([number.to_le_bytes()]), async { ((), LONG) }).await;
            assert!(cache.0.lock().len() <= CAPACITY);
        }
    }

    #[test]
    fn one_caller_past_the_rate_holds_up_no_other_and_only_for_that_second() {
        let rate = RateLimit::per_second(2);
        let now = rate.counts.lock().0;
        assert_eq!(["a", "a", "a", "b"].map(|caller| rate.admit_at(caller, now).is_ok()), [true, true, false, true]);
        assert!(rate.admit_at("a", now + Duration::from_secs(1)).is_ok());
    }

    #[test]
    fn a_digest_tells_where_one_part_ends() {
        assert_ne!(Digest::of(["ab", "c"]), Digest::of(["a", "bc"]));
    }
}
