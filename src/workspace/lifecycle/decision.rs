//! The lifecycle policy's decision for one pass. The decision is a pure function of the limits, the latest activity
//! reading and the time.

use jiff::Timestamp;
use serde_json::Value;

use super::limits::{Limit, Limits};
use super::notice::{
    COUNTS_REQUESTS, IDLE_STOP, RUN_TIME_STOP, STOP_SOON, Verdict, is_announced, next_stop, stop_time,
};
use super::reading::Reading;
use super::running_pods::{has_accelerator, sees_requests};
use super::{STOPPED_BY, idle, run_time, stop_patch};
use crate::framework::cause::Event;
use crate::framework::dynamic::AnyParent;
use crate::framework::info::KindInfo;
use crate::framework::plan::{Deletion, ParentPatch, Plan, Stop, StopCause};
use crate::framework::usage::{Policy, Schedule, TimeLimit, Usage};
use crate::framework::view::{Context, Unknown};
use crate::k8s::condition::{Condition, Conditions, READY};
use crate::k8s::json::Json;
use crate::k8s::meta::ObjectMeta;
use crate::k8s::resource::NAMESPACE;
use crate::k8s::types::Namespace;

/// The conditions that the policy writes.
const CONDITIONS: [&str; 3] = [IDLE_STOP, RUN_TIME_STOP, COUNTS_REQUESTS];

/// A workspace, with everything that the policy needs to know about it.
pub struct PolicySubject<'a> {
    pub info: &'static KindInfo,
    pub metadata: &'a ObjectMeta,
    pub policy: &'a Policy,
    pub namespace: ObjectMeta,
    pub usage: Usage<'a>,
}

impl<'a> PolicySubject<'a> {
    /// Returns `None` if the parent's kind is not a workspace.
    pub fn of(parent: &'a dyn AnyParent, cx: Context) -> Result<Option<Self>, Unknown> {
        if parent.kind().config().policy.is_none() {
            return Ok(None);
        }
        // An object's namespace must exist, so a missing Namespace has just not reached the cache yet.
        Self::within(cx.get("", &parent.metadata().namespace)?.ok_or(Unknown(&NAMESPACE))?, parent, cx)
    }

    pub(super) fn within(
        namespace: Namespace,
        parent: &'a dyn AnyParent,
        cx: Context,
    ) -> Result<Option<Self>, Unknown> {
        let Some(policy) = &parent.kind().config().policy else { return Ok(None) };
        let info = parent.kind().info();
        let metadata = parent.metadata();
        let mut workspace = Self { info, metadata, policy, namespace: namespace.metadata, usage: Usage::default() };
        let is_limited = policy.stops_idle || workspace.limits().max_run_time() != Ok(TimeLimit::Unlimited);
        let usage = if is_limited { parent.usage(cx)? } else { Usage::default() };
        let description = parent.describe();
        workspace.usage = Usage { is_running: !description.is_stopped, conditions: description.conditions, ..usage };
        Ok(Some(workspace))
    }

    pub(super) fn limits(&self) -> Limits<'_> {
        Limits {
            policy: self.policy,
            namespace: &self.namespace,
            object: self.metadata,
            run_time_from_kind: self.usage.max_run_time,
        }
    }

    pub(super) fn idle_time(&self) -> Limit {
        self.limits().idle_time(self.usage.idle_time, has_accelerator(&self.usage.running_pods))
    }
}

/// The writes that the policy wants, and its contribution to the status.
#[derive(Default)]
pub struct LifecycleDecision {
    pub patch: Option<ParentPatch>,
    pub deletions: Vec<Deletion>,
    pub revisit: Option<Timestamp>,
    pub schedule: Schedule,
    needs_second_pass: bool,
}

impl LifecycleDecision {
    /// Decides for an object of any kind. If a read fails, nothing is stopped, the stored conditions are kept, and the
    /// rest of the pass goes ahead.
    pub fn of(parent: &dyn AnyParent, cx: Context) -> Self {
        let decided = PolicySubject::of(parent, cx).and_then(|workspace| match workspace {
            Some(workspace) => {
                let decision = decide(&workspace, Reading::latest(&workspace, cx)?.as_ref(), cx.now);
                Ok(Self {
                    deletions: run_time::grace_period_cuts(&workspace, cx)?,
                    needs_second_pass: decision.is_provisional(&workspace),
                    ..decision
                })
            }
            None => Ok(Self::default()),
        });
        decided.unwrap_or_else(|_| {
            let conditions = parent.describe().conditions;
            let stored = CONDITIONS.map(|kind| conditions.of_type(kind).cloned());
            Self { schedule: schedule(stored.into_iter().flatten().collect()), ..Self::default() }
        })
    }

    pub fn add_to(self, plan: &mut Plan) {
        plan.parent_patches.extend(self.patch);
        plan.deletions.extend(self.deletions);
        plan.schedule = self.schedule;
        plan.needs_second_pass |= self.needs_second_pass;
        if let Some(time) = self.revisit {
            plan.revisit_at(time);
        }
    }

    /// Whether the decision may change once this pass has written the status. It can, because the policy reads its own
    /// conditions from the status, and also looks whether `Ready` and `Protected` exist.
    fn is_provisional(&self, workspace: &PolicySubject) -> bool {
        let usage = &workspace.usage;
        let is_unjudged = self.schedule.conditions.of_type(IDLE_STOP).is_some_and(|idle| !idle.is_true());
        let may_gain_a_condition = usage.conditions.of_type(READY).is_none() || (is_unjudged && !sees_requests(usage));
        self.needs_write(usage.conditions) || (may_gain_a_condition && !usage.running_pods.is_empty())
    }

    /// Whether a pass would write anything for this decision, given the conditions that are stored.
    pub fn needs_write(&self, stored: &[Condition]) -> bool {
        let comparable = |conditions: &[Condition], kind| {
            // An upstream CRD drops the fields `stopTime` and `details`.
            let plain =
                |it: &Condition| Condition { last_transition_time: None, stop_time: None, details: None, ..it.clone() };
            conditions.of_type(kind).map(|it| (plain(it), stop_time(it)))
        };
        let differs = |kind| comparable(&self.schedule.conditions, kind) != comparable(stored, kind);
        self.patch.is_some() || CONDITIONS.into_iter().any(differs)
    }
}

pub fn decide(workspace: &PolicySubject, reading: Option<&Reading>, now: Timestamp) -> LifecycleDecision {
    let (mut idle, mut annotations) = idle::verdict(workspace, reading, now);
    let mut run_time = run_time::verdict(workspace, now);
    // If the status has no `Ready` condition, either it has not been written yet or the CRD drops conditions. An
    // announcement could not be stored then, so no stop is scheduled.
    if workspace.usage.conditions.of_type(READY).is_none() && !workspace.usage.running_pods.is_empty() {
        idle = Verdict::default();
        run_time = Verdict::default();
    }
    if workspace.usage.is_running && workspace.metadata.annotation(STOPPED_BY).is_some() {
        annotations.push((STOPPED_BY, None));
    }
    let stop = |cause, reason, why: &Option<String>| {
        Some(Stop { at: now, cause, event: Event::normal(reason, why.as_ref()?) })
    };
    let stop =
        stop(StopCause::MaxRunTime, "MaxRunTime", &run_time.stop).or(stop(StopCause::Idle, "Culled", &idle.stop));
    let mut patch = Value::Null;
    for (key, value) in annotations {
        patch.set(&["metadata", "annotations", key], value);
    }
    if let (Some(stop), Some(switch)) = (&stop, workspace.info.stop_switch) {
        patch = stop_patch(switch, now, Some(stop.cause.name()));
    }
    let counting = idle.condition.as_ref().and_then(|idle| counts_requests_condition(workspace, idle, reading));
    LifecycleDecision {
        patch: (!patch.is_null()).then_some(ParentPatch { patch, stop }),
        deletions: Vec::new(),
        needs_second_pass: false,
        revisit: idle.revisit.into_iter().chain(run_time.revisit).min(),
        schedule: schedule(idle.condition.into_iter().chain(run_time.condition).chain(counting).collect()),
    }
}

/// Returns the `CountsRequests` condition if the workspace's idle stop depends on its requests. The condition tells the
/// gate to record them.
fn counts_requests_condition(
    workspace: &PolicySubject,
    idle: &Condition,
    reading: Option<&Reading>,
) -> Option<Condition> {
    let counts = match reading.filter(|reading| reading.failure.is_none()) {
        Some(reading) => reading.is_by_requests,
        None => workspace.usage.conditions.if_true(COUNTS_REQUESTS).is_some(),
    };
    let message = "its server does not say when it was used, so requests through the gate count as use";
    Some(Condition::new(COUNTS_REQUESTS, true, "", message).without_reason()).filter(|_| counts && idle.is_true())
}

fn schedule(conditions: Vec<Condition>) -> Schedule {
    let announced = conditions.iter().filter(|condition| is_announced(condition));
    Schedule {
        warnings: announced.map(|condition| Event::warning(STOP_SOON, condition.message())).collect(),
        next_stop: next_stop(&conditions).map(|(time, _)| time),
        conditions,
    }
}
