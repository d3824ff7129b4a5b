//! Leader election on a Lease. Only local monotonic time is trusted: a leader stops writing after two thirds of the
//! Lease's duration without a renewal, and a follower takes over after seeing no renewal for all of it.

use std::time::{Duration, Instant};

use jiff::Timestamp;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::registry::Registry;
use serde_json::{Value, json};
use tracing::{info, warn};

use crate::cluster::backoff::jitter;
use crate::cluster::client::{Client, Fence};
use crate::framework::metrics::register;
use crate::install::NAME;
use crate::k8s::api_error::ApiError;
use crate::k8s::json::Json;
use crate::k8s::object::Object;
use crate::k8s::resource::LEASE;

pub fn duration_setting(text: &str) -> Result<Duration, String> {
    let duration = crate::k8s::duration::setting(text)?;
    let is_usable = duration.subsec_nanos() == 0 && (2..=3600).contains(&duration.as_secs());
    is_usable.then_some(duration).ok_or_else(|| "expected whole seconds from 2s to 1h".to_owned())
}

/// This replica's part in the leader election.
pub struct Election {
    client: Client,
    namespace: String,
    identity: String,
    duration: Duration,
    fence: Fence,
    is_leader: Gauge,
}

impl Election {
    pub fn new(client: Client, namespace: String, duration: Duration, registry: &mut Registry) -> Self {
        let is_leader = register(registry, "leader", "Whether this replica reconciles", Gauge::default());
        let identity =
            format!("{}_{:08x}", std::env::var("HOSTNAME").unwrap_or_else(|_| NAME.to_owned()), fastrand::u32(..));
        Self { client, namespace, identity, duration, fence: Fence::default(), is_leader }
    }

    /// Runs `lead` whenever this replica is the leader, with a client that cannot write once the Lease may be lost.
    /// Returns only if `lead` does.
    pub async fn run<F: Future<Output = ()>>(&self, lead: impl Fn(Client) -> F) {
        loop {
            let lease = self.acquire().await;
            info!(identity = self.identity, "became the leader");
            self.is_leader.set(1);
            tokio::select! {
                biased;
                () = self.hold(lease) => {}
                () = lead(self.client.fenced(self.fence.clone())) => return,
            }
            self.step_down();
            warn!("lost the Lease; still admitting, and standing for election again");
        }
    }

    /// Hands the Lease over at once, if this replica has it.
    pub async fn release(&self) {
        self.step_down();
        let release = async {
            let Some(lease) =
                self.client.get(&LEASE, &self.namespace, NAME).await?.filter(|lease| self.is_holder(lease))
            else {
                return Ok(());
            };
            self.client.patch(&LEASE, lease.reference(), json!({"spec": {"holderIdentity": null}})).await?;
            info!("released the Lease");
            Ok::<_, ApiError>(())
        };
        if !matches!(tokio::time::timeout(Duration::from_secs(3), release).await, Ok(Ok(()))) {
            warn!("the Lease could not be released, so another replica must wait for it to expire");
        }
    }

    fn step_down(&self) {
        self.fence.set(None);
        self.is_leader.set(0);
    }

    fn is_holder(&self, lease: &Object) -> bool {
        is_held_by(lease, &self.identity)
    }

    async fn acquire(&self) -> Object {
        let mut observed = ObservedLease::default();
        loop {
            match self.try_acquire(&mut observed).await {
                Ok(Some(lease)) => return lease,
                Err(error) if !error.is_conflict() => {
                    warn!(%error, namespace = self.namespace, "the Lease cannot be read or written")
                }
                _ => {}
            }
            tokio::time::sleep(jitter(self.duration / 7)).await;
        }
    }

    async fn try_acquire(&self, observed: &mut ObservedLease) -> Result<Option<Object>, ApiError> {
        let lease = self.client.get(&LEASE, &self.namespace, NAME).await?;
        if !observed.may_claim(lease.as_ref(), &self.identity, self.duration, Instant::now()) {
            return Ok(None);
        }
        self.claim(lease.as_ref()).await.map(Some)
    }

    /// Takes or renews the Lease, unless it has changed since `current` was read.
    async fn claim(&self, current: Option<&Object>) -> Result<Object, ApiError> {
        let started = Instant::now();
        let spec = claimed_spec(current, &self.identity, self.duration, Timestamp::now());
        let lease = match current {
            Some(lease) => self.client.patch(&LEASE, lease.reference(), json!({"spec": spec})).await?,
            None => {
                self.client
                    .create(
                        &LEASE,
                        &Object::new(json!({"metadata": {"name": NAME, "namespace": self.namespace}, "spec": spec})),
                    )
                    .await?
            }
        };
        self.fence.set(Some(started + self.duration * 2 / 3));
        Ok(lease)
    }

    /// Keeps renewing the Lease. Returns once another replica has it, or renewals have failed for so long that this one
    /// may no longer write.
    async fn hold(&self, lease: Object) {
        let mut known = Some(lease);
        while let Some(remaining) = self.fence.remaining() {
            let pause = if known.is_some() { self.duration / 5 } else { self.duration / 30 };
            let renewal = async {
                tokio::time::sleep(pause).await;
                let current = match known.take() {
                    Some(lease) => Some(lease),
                    None => self.client.get(&LEASE, &self.namespace, NAME).await?,
                };
                if self.fence.remaining().is_none() || current.as_ref().is_some_and(|lease| !self.is_holder(lease)) {
                    return Ok(None);
                }
                self.claim(current.as_ref()).await.map(Some)
            };
            match tokio::time::timeout(remaining, renewal).await {
                Ok(Ok(Some(lease))) => known = Some(lease),
                Ok(Err(error)) => warn!(%error, "the Lease could not be renewed"),
                Ok(Ok(None)) | Err(_) => return,
            }
        }
    }
}

fn is_held_by(lease: &Object, identity: &str) -> bool {
    lease.spec()["holderIdentity"] == identity
}

/// Another replica's Lease as this replica last read it, and the local time since which it has been unchanged.
#[derive(Default)]
struct ObservedLease(Option<(Object, Instant)>);

impl ObservedLease {
    /// Takes the Lease as it has just been read, and returns whether this replica may claim it.
    fn may_claim(&mut self, lease: Option<&Object>, identity: &str, own_duration: Duration, now: Instant) -> bool {
        let Some(lease) = lease else {
            // If somebody has deleted the Lease, its holder may still be writing until its term has run out.
            return self.0.as_ref().is_none_or(|(_, since)| now - *since >= own_duration);
        };
        let since = self.0.take().filter(|(earlier, _)| earlier == lease).map_or(now, |(_, since)| since);
        let term = Duration::from_secs(lease.spec()["leaseDurationSeconds"].as_u64().unwrap_or_default());
        if lease.spec()["holderIdentity"].is_blank() || is_held_by(lease, identity) || now - since > term {
            return true;
        }
        self.0 = Some((lease.clone(), since));
        false
    }
}

/// Returns the fields of the Lease's spec that a claim or a renewal sets.
fn claimed_spec(current: Option<&Object>, identity: &str, duration: Duration, now: Timestamp) -> Value {
    let now = format!("{now:.6}");
    let mut spec = json!({"holderIdentity": identity, "leaseDurationSeconds": duration.as_secs(), "renewTime": now});
    if !current.is_some_and(|lease| is_held_by(lease, identity)) {
        spec.set(&["acquireTime"], now);
        spec.set(&["leaseTransitions"], current.map_or(0, |lease| lease.spec()["leaseTransitions"].number() + 1));
    }
    spec
}

#[cfg(test)]
mod tests {
    use super::*;

    const DURATION: Duration = Duration::from_secs(15);

    fn lease(holder: &str, renewed: &str) -> Option<Object> {
        let spec =
            json!({"holderIdentity": holder, "renewTime": renewed, "leaseDurationSeconds": 20, "leaseTransitions": 4});
        Some(Object::new(json!({"spec": spec})))
    }

    #[test]
    fn a_follower_claims_the_lease_only_when_no_leader_can_still_be_writing() {
        let held = |renewed| lease("other", renewed);
        // Each read has its second on the local clock, the Lease, and whether it may be claimed then.
        let cases = [
            ("there has never been one", vec![(0, None, true)]),
            ("it is released", vec![(0, held("a"), false), (1, lease("", "a"), true)]),
            ("it is still ours", vec![(0, lease("me", "a"), true)]),
            (
                "its holder's own term counts",
                vec![(0, held("a"), false), (20, held("a"), false), (21, held("a"), true)],
            ),
            (
                "a renewal restarts the wait",
                vec![(0, held("a"), false), (19, held("b"), false), (30, held("b"), false)],
            ),
            ("the holder's clock does not count", vec![(0, held("1970-01-01T00:00:00.000000Z"), false)]),
            ("it is deleted while held", vec![(0, held("a"), false), (14, None, false), (15, None, true)]),
        ];
        let start = Instant::now();
        for (case, reads) in cases {
            let mut observed = ObservedLease::default();
            for (second, lease, expected) in reads {
                let now = start + Duration::from_secs(second);
                assert_eq!(observed.may_claim(lease.as_ref(), "me", DURATION, now), expected, "{case}, at {second} s");
            }
        }
    }

    #[test]
    fn only_a_change_of_holder_counts_as_a_transition() {
        for (current, transitions) in [(None, Some(0)), (lease("other", "a"), Some(5)), (lease("me", "a"), None)] {
            let spec = claimed_spec(current.as_ref(), "me", DURATION, Timestamp::UNIX_EPOCH);
            assert_eq!(spec["leaseTransitions"].as_i64(), transitions);
            assert_eq!(spec["acquireTime"].is_string(), transitions.is_some());
            assert_eq!([&spec["holderIdentity"], &spec["renewTime"]], ["me", "1970-01-01T00:00:00.000000Z"]);
        }
    }
}
