//! What a kind tells the lifecycle policy, and what the policy has to say in return.

use std::time::Duration;

use jiff::Timestamp;

use super::cause::Event;
use crate::k8s::condition::Condition;

use crate::k8s::pod::Pod;

/// One kind's lifecycle settings. Annotations may replace or tighten its three limits.
#[derive(Clone, Debug)]
pub struct Policy {
    pub stops_idle: bool,
    pub idle_time: Duration,
    pub accelerator_idle_time: Option<Duration>,
    pub max_run_time: Option<Duration>,
    pub max_keep: Duration,
    pub warning: Duration,
    pub probe_period: Duration,
    /// How long the gate lets pass before it notes another request.
    pub request_period: Duration,
    /// Where a server is asked, with `{name}`, `{namespace}` and `{port}` still to be filled in.
    pub probe_url: String,
    /// The first holds an object's last activity. Any others are another controller's, and are removed with it.
    pub activity_annotations: &'static [&'static str],
}

/// What one object runs at present. A kind leaves the first two fields to the shared code, which has them from the
/// object's description.
#[derive(Default)]
pub struct Usage<'a> {
    pub is_running: bool,

    /// The conditions of its stored status.
    pub conditions: &'a [Condition],
    pub units: Vec<RunningPod>,
    /// Why the policy must never stop it.
    pub exemption: Option<String>,
    /// The idle time that another of its objects gives it, in place of the flag's.
    pub idle_time: Option<TimeLimit>,
}

/// A limit as somebody has set it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum TimeLimit {
    For(Duration),
    Unlimited,
}

/// One pod that runs or is yet to.
#[derive(Clone, Default)]
pub struct RunningPod {
    pub pod: Pod,
    /// The containers in which its user works. A sidecar that was injected, or is an init container, is not among them.
    pub containers: Vec<String>,
    pub server: Option<Server>,
    /// Whether it is used through a screen or SSH, so that its user can work for hours without a new request.
    pub is_remote_desktop: bool,
}

/// A server that may be able to say when it was last used.
#[derive(Clone, Default)]
pub struct Server {
    pub service: String,
    pub port: u16,
    pub container: String,
    /// The path at which it answers.
    pub path: String,
    /// Whether the kubelet keeps asking it for a path other than `/healthz`.
    pub is_polled: bool,
}

/// What the policy adds to a status.
#[derive(Clone, Debug, Default)]
pub struct Schedule {
    pub conditions: Vec<Condition>,
    pub warnings: Vec<Event>,
    pub next_stop: Option<Timestamp>,
}
