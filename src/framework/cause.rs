//! Why something is not ready, and the conditions and events that say so.

use jiff::Timestamp;
use serde::Deserialize;

use super::finding::shorten;
use crate::k8s::condition::Condition;
use crate::k8s::details::Details;
use crate::k8s::readable;

const MAX_MESSAGE_BYTES: usize = 2048;
const MAX_PROBLEM_BYTES: usize = 1024;

/// Why something is not ready. `message` is for somebody with kubectl, and the gate's pages use `details`.
#[derive(Clone, Debug, PartialEq)]
pub struct Cause {
    pub reason: Reason,
    pub message: String,
    pub details: Box<Details>,
    /// The time at which the cause may change although nothing in the cluster does, for example when a slow start
    /// becomes a stalled one.
    pub until: Option<Timestamp>,
}

/// The `reason` of a condition. The name of the variant is the string that is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub enum Reason {
    Starting,
    Stopped,
    Queued,
    Terminating,
    Restoring,
    InvalidSpec,
    NameTaken,
    ApiNotInstalled,
    WriteFailed,
    Contested,
    QuotaExceeded,
    ServiceAccountNotFound,
    ClaimNotFound,
    ClaimInUse,
    PodRefused,
    RolloutHeld,
    PodStuckTerminating,
    ClaimNotBound,
    ResourceClaimNotReady,
    Unschedulable,
    MountFailed,
    SandboxFailed,
    StartStalled,
    ImagePullFailed,
    ContainerCannotStart,
    Crashing,
    OOMKilled,
    NotListening,
    ProbeFailing,
    ReadinessGateFailing,
    Evicted,
    Preempted,
    NodeLost,
    PodFailed,
    /// A problem that is specific to one kind, with the reason to store for it.
    #[serde(skip)]
    OfKind(KindsReason),
}

/// This is an alias so that serde does not try to borrow it from the input.
type KindsReason = &'static str;

/// A step of a healthy start, in their order. The name of the variant is the string that is stored.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Deserialize)]
pub enum Step {
    EarlierPod,
    Node,
    /// An autoscaler has ordered a node for the pod.
    NewNode,
    Volumes,
    Image,
    Server,
}

impl Step {
    pub fn parse(name: &str) -> Option<Self> {
        serde_json::from_value(name.into()).ok()
    }

    /// Returns the cause for a pod that is at this step. `what` says what it waits for.
    pub fn because(self, what: impl std::fmt::Display) -> Cause {
        Reason::Starting
            .because(format!("the pod is starting: {what}"))
            .with(|details| details.step = format!("{self:?}"))
    }
}

impl Reason {
    /// The reasons for which nobody need act.
    const HARMLESS: [Self; 5] = [Self::Starting, Self::Stopped, Self::Queued, Self::Terminating, Self::Restoring];

    /// Whether somebody should act, as opposed to wait.
    pub fn needs_action(self) -> bool {
        !Self::HARMLESS.contains(&self)
    }

    /// Parses the reason of a stored condition. Returns `None` unless it is one of the harmless reasons.
    pub fn harmless(name: &str) -> Option<Self> {
        Self::HARMLESS.into_iter().find(|reason| reason.name() == name)
    }

    /// Parses the reason of a stored condition. Returns `None` for a reason that is specific to one kind.
    pub fn parse(name: &str) -> Option<Self> {
        serde_json::from_value(name.into()).ok()
    }

    /// The pages show `problem` too, so it must name no command. Add any with [`Cause::advise`].
    pub fn because(self, problem: impl Into<String>) -> Cause {
        let message = readable::sizes(problem.into());
        let problem = if self.needs_action() { shorten(&message, MAX_PROBLEM_BYTES) } else { String::new() };
        Cause { reason: self, message, details: Details { problem, ..Details::default() }.into(), until: None }
    }

    pub fn name(self) -> String {
        match self {
            Self::OfKind(name) => name.to_owned(),
            shared => format!("{shared:?}"),
        }
    }
}

impl Cause {
    pub fn needs_action(&self) -> bool {
        self.reason.needs_action()
    }

    /// Appends what somebody with kubectl can do about the problem.
    pub fn advise(self, advice: &str) -> Self {
        Self { message: format!("{}; {advice}", self.message), ..self }
    }

    pub fn with(mut self, fill_in: impl FnOnce(&mut Details)) -> Self {
        fill_in(&mut self.details);
        self
    }

    /// Prefixes the message with the name of the part that the cause is about.
    pub fn in_part(&self, part: &str) -> Self {
        Self { message: format!("{part}: {}", self.message), ..self.clone() }
    }

    /// Sets `until` to this time, unless `until` is already earlier.
    pub fn recheck_by(self, time: Option<Timestamp>) -> Self {
        Self { until: self.until.into_iter().chain(time).min(), ..self }
    }

    /// Returns a Warning, if somebody should act.
    pub fn event(&self) -> Option<Event> {
        self.needs_action().then(|| Event::warning(&self.reason.name(), &self.message))
    }
}

/// The content of a Kubernetes event.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Event {
    pub is_warning: bool,
    pub reason: String,
    pub message: String,
}

impl Event {
    const MAX_MESSAGE_BYTES: usize = 1024;

    pub fn warning(reason: &str, message: impl Into<String>) -> Self {
        Self { is_warning: true, reason: reason.to_owned(), message: message.into() }
    }

    pub fn normal(reason: &str, message: impl Into<String>) -> Self {
        Self { is_warning: false, ..Self::warning(reason, message) }
    }

    /// Returns the message as it is stored in the Event: with readable sizes, and cut to the maximum length.
    pub fn stored_message(&self) -> String {
        shorten(&readable::sizes(self.message.clone()), Self::MAX_MESSAGE_BYTES)
    }
}

impl Condition {
    pub(crate) fn new(kind: &str, status: bool, reason: &str, message: &str) -> Self {
        Self {
            kind: kind.to_owned(),
            status: if status { "True" } else { "False" }.to_owned(),
            reason: Some(reason.to_owned()),
            message: Some(shorten(message, MAX_MESSAGE_BYTES)),
            ..Self::default()
        }
    }

    pub(crate) fn unknown(kind: &str, reason: &str, message: &str) -> Self {
        Self { status: "Unknown".to_owned(), ..Self::new(kind, false, reason, message) }
    }

    pub(crate) fn failing(kind: &str, cause: &Cause) -> Self {
        let details = Some(cause.details.clone()).filter(|details| **details != Details::default());
        Self { details, ..Self::new(kind, false, &cause.reason.name(), &cause.message) }
    }

    /// Returns a false condition if there is a cause. Otherwise returns a true condition with the reason `true_reason`.
    pub(crate) fn unless(kind: &str, cause: Option<&Cause>, true_reason: &str) -> Self {
        cause.map_or_else(|| Self::new(kind, true, true_reason, ""), |cause| Self::failing(kind, cause))
    }

    /// Removes the reason. Kubeflow's web app shows every condition that has a reason as a warning, so a condition that
    /// reports no problem must not have one.
    pub(crate) fn without_reason(self) -> Self {
        Self { reason: None, ..self }
    }
}
