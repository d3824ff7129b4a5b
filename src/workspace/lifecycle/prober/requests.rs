//! The gate's note of the last request. It shows a page's polls and nothing of a websocket, so it only stands in for a
//! server that gives no account of its own.

use jiff::Timestamp;

use super::signals::ActivitySignal;
use crate::k8s::meta::time;
use crate::workspace::lifecycle::LAST_REQUEST;
use crate::workspace::lifecycle::decision::PolicySubject;
use crate::workspace::lifecycle::idle::CLOCK_SKEW;

use crate::workspace::lifecycle::units::sees_requests;

#[derive(Clone, Copy)]
pub struct Requests {
    /// The latest time at which one may have come. For a period after a note, the gate makes no other.
    latest: Option<i64>,
}

impl Requests {
    /// Returns `None` for a workspace that is not behind the gate.
    pub fn of(workspace: &PolicySubject, now: Timestamp) -> Option<Self> {
        let noted =
            workspace.metadata.annotation(LAST_REQUEST).and_then(time).filter(|noted| *noted <= now + CLOCK_SKEW);
        let latest = noted.map(|noted| noted.as_second() + workspace.policy.request_period.as_secs() as i64);
        sees_requests(&workspace.usage).then_some(Self { latest })
    }

    pub fn answer(self) -> ActivitySignal {
        ActivitySignal {
            last_use: self.latest,
            unseen: vec!["requests count as use only if they come through the gate"],
            is_by_requests: true,
        }
    }
}
