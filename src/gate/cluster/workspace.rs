//! A workspace behind the gate, with only the fields that the proxy and the pages need.

use std::time::Duration;

use jiff::Timestamp;

use super::{Endpoint, Scope, Software};
use crate::framework::cause::Reason;
use crate::framework::dynamic::AnyKind;
use crate::framework::finding::shorten;
use crate::framework::info::{KindInfo, StopSwitch};
use crate::framework::plan::StopCause;
use crate::gate::hubs::Seat;
use crate::k8s::condition::{Condition, Conditions, READY, UPDATE_PENDING};
use crate::k8s::details::Details;
use crate::k8s::duration;
use crate::k8s::meta::{Identity, time};
use crate::k8s::object::Object;
use crate::k8s::read::decode;
use crate::k8s::resource::POD;
use crate::k8s::serving_pod::Container;
use crate::workspace::gated::OWN_HOST_PREFIX;
use crate::workspace::interruption::INTERRUPTED;
use crate::workspace::lifecycle::{
    IDLE_STOP, KEEP_UNTIL, LAST_REQUEST, RESTART, RUN_TIME_STOP, STOPPED_BY, counts_requests, is_announced, next_stop,
};
use crate::workspace::state::{Phase, State};

const MAX_NAME_BYTES: usize = 256;

pub struct GatedWorkspace {
    pub kind: &'static KindInfo,
    pub identity: Identity,
    /// Its resource version.
    pub version: u64,
    own_host: Option<String>,
    /// It is set for a user's server in a Hub.
    pub seat: Option<Box<Seat>>,
    /// A workspace in the directory has at least one endpoint.
    pub endpoints: Vec<Endpoint>,
    /// The index of the endpoint that its user opens.
    pub main_endpoint: usize,
    pub program: &'static str,
    pub title: String,
    pub owner: String,
    pub software: Software,

    /// The message is left out, since it is written for somebody with kubectl.
    pub state: State,
    /// The facts behind the state's reason.
    pub details: Option<Box<Details>>,
    pub interruption: Option<Interruption>,
    /// The value of the annotation `stopped-by`, or an empty text.
    pub stopped_by: String,
    pub stopped_since: Option<Timestamp>,
    pub is_restarting: bool,
    pub has_pending_update: bool,

    pub next_stop: Option<NextStop>,
    pub max_run_time: Option<Duration>,
    pub kept_until: Option<Timestamp>,
    pub counts_requests: bool,
    pub last_request: Option<Timestamp>,
}

/// When the policy will stop a workspace, and why.
#[derive(Clone, Copy, PartialEq)]
pub struct NextStop {
    pub time: Timestamp,
    pub cause: StopCause,
    pub is_announced: bool,
}

/// The last time that a workspace lost its programs although nobody stopped it.
pub struct Interruption {
    pub time: Timestamp,
    pub reason: Option<Reason>,
    pub details: Box<Details>,
}

impl GatedWorkspace {
    /// Returns `None` for an object that has no endpoint, or no host.
    pub(super) fn of(kind: &dyn AnyKind, object: Object) -> Option<Self> {
        let parent = kind.parse(object).parent;
        let metadata = parent.metadata();
        let description = parent.describe();
        let conditions = description.conditions;
        let mut state = State::of(metadata, &description, Timestamp::now());
        state.message = String::new();
        // The stored details may be about an earlier state, as just after a start.
        let current = conditions.if_false(READY).filter(|ready| ready.reason() == state.reason);
        let stopped_since = match kind.info().stop_switch {
            Some(StopSwitch::Annotation(key)) => metadata.annotation(key).and_then(time),
            _ => None,
        };

        let endpoints: Vec<_> = description.endpoints.into_iter().filter_map(Endpoint::of).collect();
        let would_take_a_host = description.own_host.is_none() && metadata.namespace.starts_with(OWN_HOST_PREFIX);
        if endpoints.is_empty() || would_take_a_host {
            return None;
        }
        let url = description.url.unwrap_or_default();
        let shown = description.presentation;
        let server = shown.pod_spec.map(|spec| decode::<Container>(&spec["containers"][0]));
        Some(Self {
            kind: kind.info(),
            identity: metadata.bare(),
            version: metadata.resource_version.parse().unwrap_or_default(),
            own_host: description.own_host,
            seat: Seat::of(&*parent),
            main_endpoint: endpoints.iter().position(|endpoint| url.ends_with(&endpoint.prefix)).unwrap_or_default(),
            endpoints,
            program: shown.program,
            title: shorten(if shown.title.is_empty() { &metadata.name } else { shown.title }, MAX_NAME_BYTES),
            owner: shorten(shown.owner, MAX_NAME_BYTES),
            software: server.as_ref().map(Software::of).unwrap_or_default(),
            state,
            details: current.and_then(|ready| ready.details.clone()),
            interruption: conditions.if_true(INTERRUPTED).and_then(Interruption::of),
            stopped_by: shorten(metadata.annotation(STOPPED_BY).unwrap_or_default(), MAX_NAME_BYTES),
            stopped_since,
            is_restarting: description.is_stopped && metadata.annotation(RESTART).is_some(),
            has_pending_update: conditions.if_true(UPDATE_PENDING).is_some(),
            next_stop: next_stop(conditions).filter(|_| !description.is_stopped).map(NextStop::of),
            max_run_time: conditions.if_true(RUN_TIME_STOP).and_then(|it| duration::parse(&it.details.as_ref()?.limit)),
            kept_until: metadata.annotation(KEEP_UNTIL).and_then(time),
            counts_requests: counts_requests(conditions),
            last_request: metadata.annotation(LAST_REQUEST).and_then(time),
        })
    }

    pub fn scope(&self) -> Scope<'_> {
        Scope { resource: self.kind.resource, namespace: &self.identity.namespace, name: &self.identity.name }
    }

    /// Returns the first label of the workspace's host.
    pub fn host(&self) -> &str {
        self.own_host.as_ref().unwrap_or(&self.identity.namespace)
    }

    /// Whether only a pod that names this workspace as its controller may serve it. The pods of other kinds belong to a
    /// workload in between.
    pub fn owns_its_pod(&self) -> bool {
        self.kind.children.contains(&&POD)
    }

    pub fn main_endpoint(&self) -> &Endpoint {
        &self.endpoints[self.main_endpoint]
    }

    pub fn is_stopped(&self) -> bool {
        self.state.phase == Phase::Stopped
    }

    /// Returns the time until which a user has put the idle stop off, if that is still ahead.
    pub fn kept_beyond(&self, now: Timestamp) -> Option<Timestamp> {
        self.kept_until.filter(|until| *until > now)
    }
}

impl NextStop {
    fn of((time, condition): (Timestamp, &Condition)) -> Self {
        let cause = if condition.kind == IDLE_STOP { StopCause::Idle } else { StopCause::MaxRunTime };
        Self { time, cause, is_announced: is_announced(condition) }
    }
}

impl Interruption {
    fn of(condition: &Condition) -> Option<Self> {
        let details = condition.details.clone().unwrap_or_default();
        Some(Self { time: condition.since()?, reason: Reason::parse(condition.reason()), details })
    }
}
