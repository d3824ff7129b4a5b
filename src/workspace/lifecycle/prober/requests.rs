//! The time of the last request through the gate, as an activity signal. The signal is weak: it counts a page's
//! background polling, and misses traffic on a websocket. So it is used only for a server that does not report its own
//! activity.

use jiff::Timestamp;

use super::signals::ActivitySignal;
use crate::k8s::meta::time;
use crate::workspace::lifecycle::LAST_REQUEST;
use crate::workspace::lifecycle::decision::PolicySubject;
use crate::workspace::lifecycle::idle::MAX_CLOCK_SKEW;
use crate::workspace::lifecycle::running_pods::sees_requests;

#[derive(Clone, Copy)]
pub struct Requests {
    /// The latest time at which a request may have arrived. After recording a request, the gate records no other for
    /// `request_period`, so that period is added to the recorded time.
    latest: Option<i64>,
}

impl Requests {
    /// Returns `None` for a workspace that is not behind the gate.
    pub fn of(workspace: &PolicySubject, now: Timestamp) -> Option<Self> {
        let recorded = workspace
            .metadata
            .annotation(LAST_REQUEST)
            .and_then(time)
            .filter(|recorded| *recorded <= now + MAX_CLOCK_SKEW);
        let latest = recorded.map(|recorded| recorded.as_second() + workspace.policy.request_period.as_secs() as i64);
        sees_requests(&workspace.usage).then_some(Self { latest })
    }

    pub fn signal(self) -> ActivitySignal {
        ActivitySignal {
            last_use: self.latest,
            unseen: vec!["requests count as use only if they come through the gate"],
            is_by_requests: true,
        }
    }
}
