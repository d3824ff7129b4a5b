//! The inputs and outputs of the lifecycle policy, which stops workspaces that are idle or have run too long.

use std::net::IpAddr;
use std::time::Duration;

use jiff::Timestamp;

use super::cause::Event;
use crate::k8s::condition::Condition;
use crate::k8s::pod::Pod;

/// One kind's lifecycle settings. The three limits are `idle_time`, `accelerator_idle_time` and `max_run_time`. A
/// Namespace's annotations can replace them, and an object's annotations can shorten them.
#[derive(Clone, Debug)]
pub struct Policy {
    pub stops_idle: bool,
    pub idle_time: Duration,
    pub accelerator_idle_time: Option<Duration>,
    pub max_run_time: Option<Duration>,
    /// How far ahead a user may postpone an idle stop.
    pub max_keep: Duration,
    /// How long before a stop it is announced.
    pub warning: Duration,
    pub probe_period: Duration,
    /// The minimum time between the gate's updates of a workspace's last-request annotation.
    pub request_period: Duration,
    /// The URL at which to probe a server's activity, with the placeholders `{name}`, `{namespace}` and `{port}`.
    pub probe_url: String,
    /// The first annotation holds an object's last activity. Any others were written by another controller, and are
    /// removed together with the first.
    pub activity_annotations: &'static [&'static str],
}

/// What one workspace currently runs. A kind leaves `is_running` and `conditions` at their defaults, and the shared
/// code fills them in from the object's description.
#[derive(Default)]
pub struct Usage<'a> {
    pub is_running: bool,

    /// The conditions of the object's stored status.
    pub conditions: &'a [Condition],
    pub running_pods: Vec<RunningPod>,
    /// If the policy must never stop this workspace, the reason why.
    pub exemption: Option<String>,
    /// An idle time that comes from a related object, such as an Instance's Template. It replaces `--idle-time`.
    pub idle_time: Option<TimeLimit>,
    /// A maximum run time that comes from a related object. It can only shorten that of the namespace or the flag.
    pub max_run_time: Option<TimeLimit>,
}

/// The value of an idle time or a maximum run time. `Unlimited` sorts after every duration, so `min` gives the stricter
/// limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum TimeLimit {
    For(Duration),
    Unlimited,
}

/// A workspace's pod that is running or has yet to start.
#[derive(Clone, Default)]
pub struct RunningPod {
    pub pod: Pod,
    /// The containers in which the user works. Injected sidecars, and sidecars that are init containers, are left out.
    pub containers: Vec<String>,
    pub server: Option<Server>,
    /// Whether the pod is used through a remote screen or SSH. Its user can then work for hours without sending a new
    /// HTTP request.
    pub is_remote_desktop: bool,
}

/// A server that may be able to say when it was last used.
#[derive(Clone, Default)]
pub struct Server {
    /// The pod's own address, for a server that has no Service.
    pub address: Option<IpAddr>,
    pub service: String,
    pub port: u16,
    pub container: String,
    /// The base path under which the server serves.
    pub path: String,
    /// Whether the container has an HTTP probe for a path other than `/healthz`. code-server counts such a probe as
    /// user activity.
    pub is_polled: bool,
}

/// What the policy adds to a status.
#[derive(Clone, Debug, Default)]
pub struct Schedule {
    pub conditions: Vec<Condition>,
    pub warnings: Vec<Event>,
    pub next_stop: Option<Timestamp>,
}
