//! What the signals said of one workspace at one time.

use std::time::Duration;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::decision::PolicySubject;
use super::units::is_working;
use crate::framework::usage::{Policy, RunningPod};
use crate::framework::view::{Context, Unknown};
use crate::k8s::resource::ACTIVITY;

/// No stop follows a reading that is older than this.
pub const FRESH: Duration = Duration::from_secs(60);

/// The times are in seconds, by the clock of the replica that took it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Reading {
    /// The pods that it was taken of, and their states.
    pub subject: String,
    /// The time just before the first signal was asked.
    pub at: i64,
    /// The latest activity that this reading or an earlier one has shown.
    pub last_use: Option<i64>,
    /// Why a signal that applies gave no answer.
    pub failure: Option<String>,
    /// The time of the last reading that had no failure.
    pub last_success: Option<i64>,
    /// What is forbidden or absent for good, and has been left out.
    pub unseen: Vec<String>,
    /// Whether requests through the gate have stood in for some server's own account.
    pub is_by_requests: bool,
}

/// Returns what a reading of these pods has as its subject.
pub fn subject(units: &[RunningPod], now: Timestamp) -> String {
    let state = |unit: &RunningPod| format!("{} {};", unit.pod.metadata.uid, is_working(unit, now));
    units.iter().map(state).collect()
}

impl Reading {
    pub fn latest(workspace: &PolicySubject, cx: Context) -> Result<Option<Self>, Unknown> {
        let name = Self::name(workspace.info.name, &workspace.metadata.name);
        Ok(cx.view.get(&ACTIVITY, &workspace.metadata.namespace, &name)?.map(|stored| stored.read()))
    }

    /// Returns the name under which the reading of an object is kept.
    pub fn name(kind: &str, object: &str) -> String {
        format!("{kind}/{object}")
    }

    /// Carries over what the reading before it knew.
    pub fn after(self, earlier: Option<&Self>) -> Self {
        let earlier_success = earlier.filter(|earlier| earlier.subject == self.subject).and_then(|it| it.last_success);
        Self {
            last_use: self.last_use.max(earlier.and_then(|earlier| earlier.last_use)).map(|time| time.min(self.at)),
            last_success: if self.failure.is_none() { Some(self.at) } else { earlier_success },
            ..self
        }
    }

    /// Whether it is recent, and is of the pods as they are now.
    pub fn is_current(&self, workspace: &PolicySubject, now: Timestamp) -> bool {
        let longest_age = 2 * workspace.policy.probe_period.as_secs() as i64 + 120;
        (0..=longest_age).contains(&(now.as_second() - self.at)) && self.subject == subject(&workspace.usage.units, now)
    }

    pub fn last_use(&self) -> Option<Timestamp> {
        Timestamp::from_second(self.last_use?).ok()
    }

    /// Whether the workspace was used since the reading before.
    pub fn shows_use(&self, policy: &Policy) -> bool {
        self.last_use.is_some_and(|time| self.at - time < policy.probe_period.as_secs().max(1) as i64)
    }

    /// Whether it failed only a short while after one that did not.
    pub fn is_hiccup(&self, policy: &Policy) -> bool {
        self.last_success.is_some_and(|time| self.at - time <= 3 * policy.probe_period.as_secs() as i64)
    }

    /// Returns the time up to which it can justify a stop.
    pub fn confirms_until(&self, now: Timestamp) -> Timestamp {
        Timestamp::from_second(self.at).ok().filter(|at| now <= *at + FRESH).unwrap_or(Timestamp::MIN)
    }
}
