//! An activity reading: the combined result of all signals for one workspace at one time. A signal is one source of
//! evidence, such as Jupyter's API or CPU use.

use std::time::Duration;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::decision::PolicySubject;
use super::running_pods::is_working;
use crate::framework::usage::{Policy, RunningPod};
use crate::framework::view::{Context, Unknown};
use crate::k8s::resource::ACTIVITY;

/// A reading that is older than this cannot justify a stop.
pub const MAX_AGE_FOR_STOP: Duration = Duration::from_secs(60);

/// One reading. Times are Unix seconds, by the clock of the replica that took the reading.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Reading {
    /// The pods that were probed and their states, as returned by [`pods_fingerprint`].
    pub subject: String,
    /// The time just before the first signal was read.
    pub at: i64,
    /// The latest activity that this reading or an earlier one has shown.
    pub last_use: Option<i64>,
    /// The first error from a signal that applies to this workspace.
    pub failure: Option<String>,
    /// The time of the last reading that had no failure.
    pub last_success: Option<i64>,
    /// Notes for the user about activity that berth cannot see, because a source is permanently absent or forbidden.
    /// Unlike a failure, such a gap does not prevent a stop.
    pub unseen: Vec<String>,
    /// Whether requests through the gate were used in place of a server's own activity report.
    pub is_by_requests: bool,
}

/// Returns a string that changes when a pod is replaced, or starts or stops working. A reading applies only while this
/// string is unchanged.
pub fn pods_fingerprint(pods: &[RunningPod], now: Timestamp) -> String {
    let state = |running: &RunningPod| format!("{} {};", running.pod.metadata.uid, is_working(running, now));
    pods.iter().map(state).collect()
}

impl Reading {
    pub fn latest(workspace: &PolicySubject, cx: Context) -> Result<Option<Self>, Unknown> {
        let name = Self::name(workspace.info.name, &workspace.metadata.name);
        Ok(cx.view.get(&ACTIVITY, &workspace.metadata.namespace, &name)?.map(|stored| stored.read()))
    }

    /// Returns the name under which an object's reading is stored in the cache.
    pub fn name(kind: &str, object: &str) -> String {
        format!("{kind}/{object}")
    }

    /// Merges in the last use and the last success from the previous reading.
    pub fn after(self, earlier: Option<&Self>) -> Self {
        let earlier_success = earlier.filter(|earlier| earlier.subject == self.subject).and_then(|it| it.last_success);
        Self {
            last_use: self.last_use.max(earlier.and_then(|earlier| earlier.last_use)).map(|time| time.min(self.at)),
            last_success: if self.failure.is_none() { Some(self.at) } else { earlier_success },
            ..self
        }
    }

    /// Whether the reading is recent, and was taken of the current pods in their current states.
    pub fn is_current(&self, workspace: &PolicySubject, now: Timestamp) -> bool {
        let max_age = 2 * workspace.policy.probe_period.as_secs() as i64 + 120;
        (0..=max_age).contains(&(now.as_second() - self.at))
            && self.subject == pods_fingerprint(&workspace.usage.running_pods, now)
    }

    pub fn last_use(&self) -> Option<Timestamp> {
        Timestamp::from_second(self.last_use?).ok()
    }

    /// Whether the workspace was used during the probe period before this reading.
    pub fn shows_use(&self, policy: &Policy) -> bool {
        self.last_use.is_some_and(|time| self.at - time < policy.probe_period.as_secs().max(1) as i64)
    }

    /// Whether this failed reading came within three probe periods of a successful one.
    pub fn is_transient_failure(&self, policy: &Policy) -> bool {
        self.last_success.is_some_and(|time| self.at - time <= 3 * policy.probe_period.as_secs() as i64)
    }

    /// Returns the time up to which this reading can justify a stop: the time at which it was taken, or
    /// `Timestamp::MIN` if the reading is too old.
    pub fn confirms_until(&self, now: Timestamp) -> Timestamp {
        Timestamp::from_second(self.at).ok().filter(|at| now <= *at + MAX_AGE_FOR_STOP).unwrap_or(Timestamp::MIN)
    }
}
