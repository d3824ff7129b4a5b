use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use super::decision::{LifecycleDecision, PolicySubject, decide};
use super::forecast::{self, Forecast};
use super::reading::{Reading, pods_fingerprint};
use super::*;
use crate::framework::fake::{SAMPLE, merged};
use crate::framework::usage::{Policy, Server, TimeLimit, Usage};
use crate::k8s::condition::{Condition, READY};
use crate::k8s::meta::{ObjectMeta, stamp};
use crate::k8s::pod_spec::PodSpec;
use crate::k8s::read::decode;

const MINUTE: i64 = 60;
pub const HOUR: i64 = 3600;

pub fn at(seconds: i64) -> Timestamp {
    "2030-01-01T12:00:00Z".parse::<Timestamp>().unwrap() + SignedDuration::from_secs(seconds)
}

fn time(seconds: i64) -> String {
    stamp(at(seconds))
}

/// One workspace and its stored state, on which a test runs passes. Times are in seconds after noon.
pub struct Case {
    pub policy: Policy,
    pub metadata: Value,
    namespace: Value,
    pod: Value,
    user_pod_spec: Value,
    has_server: bool,
    from_kind: Option<TimeLimit>,
    exemption: Option<String>,
    pub conditions: Vec<Condition>,
    pub reading: Option<Reading>,
}

impl Case {
    /// Returns a workspace that has run for nine hours and was last used at noon, with an idle time of one hour.
    pub fn new() -> Self {
        let policy = Policy {
            request_period: Duration::ZERO,
            stops_idle: true,
            idle_time: Duration::from_hours(1),
            accelerator_idle_time: None,
            max_run_time: None,
            max_keep: Duration::from_hours(24),
            warning: Duration::from_mins(10),
            probe_period: Duration::from_mins(1),
            probe_url: String::new(),
            activity_annotations: &[LAST_ACTIVITY],
        };
        let pod = json!({
            "metadata": {"uid": "first", "creationTimestamp": time(-9 * HOUR)},
            "spec": {"containers": [{"name": "lab"}, {"name": "injected"}]},
            "status": {"phase": "Running", "conditions": [{"type": READY, "status": "True"}]},
        });
        Self {
            policy,
            metadata: json!({"annotations": {LAST_ACTIVITY: time(0)}}),
            namespace: json!({}),
            pod,
            user_pod_spec: json!({"containers": [{"name": "lab"}]}),
            has_server: true,
            from_kind: None,
            exemption: None,
            conditions: vec![Condition::new(READY, true, "", "")],
            reading: None,
        }
    }

    pub fn annotate(&mut self, key: &str, value: impl Into<Value>) {
        json_patch::merge(&mut self.metadata, &json!({"annotations": {key: value.into()}}));
    }

    fn with_pod(self, patch: Value) -> Self {
        Self { pod: merged(self.pod.clone(), patch), ..self }
    }

    fn unready(self, containers: Value) -> Self {
        self.with_pod(json!({"status": {"conditions": [], "containerStatuses": containers}}))
    }

    fn with_subject<T>(&self, compute: impl FnOnce(&PolicySubject) -> T) -> T {
        let metadata: ObjectMeta = decode(&self.metadata);
        let server = self.has_server.then(|| Server { container: "lab".to_owned(), ..Server::default() });
        let pod = Some(&self.pod).filter(|pod| !pod.is_null()).map(decode);
        let usage = Usage {
            max_run_time: None,
            is_running: metadata.annotation("stopped").is_none(),
            conditions: &self.conditions,
            running_pods: running_pods(pod, &PodSpec::new(&self.user_pod_spec), server),
            exemption: self.exemption.clone(),
            idle_time: self.from_kind,
        };
        let namespace = decode(&json!({"annotations": self.namespace}));
        compute(&PolicySubject { info: &SAMPLE, metadata: &metadata, policy: &self.policy, namespace, usage })
    }

    /// Takes a reading. `result` is the last use that it shows, or its failure.
    pub fn read(&mut self, now: i64, result: Result<Option<i64>, &str>) {
        let reading = Reading {
            subject: self.with_subject(|workspace| pods_fingerprint(&workspace.usage.running_pods, at(now))),
            at: at(now).as_second(),
            last_use: result.unwrap_or_default().map(|time| at(time).as_second()),
            failure: result.err().map(str::to_owned),
            ..Reading::default()
        };
        self.reading = Some(reading.after(self.reading.as_ref()));
    }

    pub fn decide(&self, now: i64) -> LifecycleDecision {
        self.with_subject(|workspace| decide(workspace, self.reading.as_ref(), at(now)))
    }

    /// Stores what a pass would write, and returns a short summary such as "warns at 13:00".
    pub fn pass(&mut self, now: i64) -> String {
        let LifecycleDecision { patch, schedule, .. } = self.decide(now);
        if let Some(patch) = patch {
            json_patch::merge(&mut self.metadata, &patch.patch["metadata"]);
            if let Some(stop) = patch.stop {
                return stop.event.message;
            }
        }
        self.conditions.retain(|condition| condition.kind == READY);
        self.conditions.extend(schedule.conditions.iter().cloned());
        let verb = if schedule.warnings.is_empty() { "stops" } else { "warns" };
        match (schedule.next_stop, schedule.conditions.first()) {
            (Some(time), _) => format!("{verb} at {}", time.strftime("%H:%M")),
            (None, condition) => condition.map_or("nothing", |condition| &condition.status).to_owned(),
        }
    }

    /// Runs a pass after a reading that shows no use.
    fn idle_at(&mut self, now: i64) -> String {
        self.read(now, Ok(None));
        self.pass(now)
    }
}

const STOPS: &str = "stopped after 1h without activity";

/// Returns a workspace whose stop at 13:00 has been announced.
fn warned() -> Case {
    let mut case = Case::new();
    assert_eq!(case.idle_at(49 * MINUTE), "stops at 13:00");
    assert_eq!(case.decide(49 * MINUTE).revisit, Some(at(50 * MINUTE)));
    assert_eq!(case.pass(50 * MINUTE), "warns at 13:00");
    case
}

#[test]
fn only_a_fresh_reading_of_the_same_pod_that_shows_no_use_stops_it() {
    let after = |prepare: &dyn Fn(&mut Case), now| {
        let mut case = warned();
        prepare(&mut case);
        case.pass(now)
    };
    let late = HOUR + 1;
    assert_eq!(after(&|case| case.read(late, Ok(None)), late), STOPS);
    assert_eq!(after(&|case| case.read(late, Ok(Some(late))), late), "stops at 14:00");
    assert_eq!(after(&|case| case.read(late, Ok(Some(HOUR / 2))), late), "stops at 13:30");
    assert_eq!(after(&|case| case.read(late, Err("it timed out")), late), "Unknown");
    assert_eq!(after(&|case| case.read(HOUR, Ok(None)), late), "warns at 13:00", "it is from before the time");
    assert_eq!(after(&|case| case.read(late, Ok(None)), late + 61), "warns at 13:00", "it is stale");
    assert_eq!(after(&|case| case.read(late + 5, Ok(None)), late), "warns at 13:00", "the clock went back");
    assert_eq!(after(&|case| case.reading = None, late), "warns at 13:00", "there is a new leader");
    let replace_the_pod = |case: &mut Case| {
        case.read(late, Ok(None));
        case.pod["metadata"]["uid"] = "second".into();
    };
    assert_eq!(after(&replace_the_pod, late), "warns at 13:00");
}

#[test]
fn a_stop_that_was_not_announced_gets_its_whole_warning() {
    let mut case = Case::new();
    assert_eq!(case.idle_at(3 * HOUR), "warns at 15:10");
    assert_eq!(case.idle_at(3 * HOUR + 9 * MINUTE), "warns at 15:10");
    assert_eq!(case.idle_at(3 * HOUR + 11 * MINUTE), STOPS);
    assert_eq!(case.metadata["annotations"][STOPPED_BY], "idle");

    let mut after_an_outage = warned();
    after_an_outage.read(9 * HOUR, Ok(Some(5 * HOUR)));
    assert_eq!([after_an_outage.pass(9 * HOUR), after_an_outage.pass(9 * HOUR)], ["warns at 21:10"; 2]);

    let mut unreported = Case { conditions: Vec::new(), ..Case::new() };
    assert_eq!(unreported.idle_at(3 * HOUR), "nothing");
}

#[test]
fn one_failed_reading_prevents_the_stop_and_leaves_the_announcement() {
    let mut case = warned();
    case.read(HOUR, Ok(None));
    case.read(HOUR + MINUTE, Err("it timed out"));
    assert_eq!(case.pass(HOUR + MINUTE), "warns at 13:00");
    assert_eq!(case.idle_at(HOUR + 2 * MINUTE), STOPS);
}

#[test]
fn a_workspace_in_use_is_written_once_in_a_twentieth_of_its_idle_time_and_never_warned() {
    let mut case = Case::new();
    case.policy.warning = Duration::from_hours(2);
    let mut writes = 0;
    for now in (0..=HOUR).step_by(60) {
        case.read(now, Ok(Some(now)));
        writes += usize::from(case.decide(now).needs_write(&case.conditions));
        assert!(case.pass(now).starts_with("stops at"));
    }
    assert_eq!(writes, 21);
    case.read(HOUR + MINUTE, Ok(Some(HOUR + MINUTE)));
    assert_eq!(case.idle_at(HOUR + 2 * MINUTE), "stops at 14:00");
    assert_eq!(case.idle_at(HOUR + 3 * MINUTE), "warns at 14:01", "the use that was not written is not lost");
}

#[test]
fn idleness_is_no_older_than_the_pod_and_no_stored_time_puts_the_stop_off() {
    let stored = |value: Value| {
        let mut case = Case::new();
        case.annotate(LAST_ACTIVITY, value);
        case
    };
    for (mut case, expected) in [
        (Case::new().with_pod(json!({"metadata": {"creationTimestamp": time(15 * MINUTE)}})), "stops at 13:15"),
        (stored(Value::Null), "stops at 13:20"),
        (stored("yesterday".into()), "stops at 13:20"),
        (stored("9999-01-01T00:00:00Z".into()), "stops at 13:20"),
    ] {
        assert_eq!(case.idle_at(20 * MINUTE), expected);
    }
}

#[test]
fn a_pod_that_is_not_ready_is_stopped_on_the_timer_only_if_nothing_runs_in_it() {
    let running = |name: &str, restarts: i64| json!({"name": name, "restartCount": restarts, "state": {"running": {"startedAt": time(HOUR)}}});
    let waiting = json!({"name": "lab", "state": {"waiting": {}}});
    let crashed = json!({"name": "lab", "restartCount": 9, "state": {"terminated": {"exitCode": 1}}});
    let flicker = |status: Value| {
        let ready = json!({"type": READY, "status": "True", "lastTransitionTime": time(HOUR)});
        Case::new().with_pod(json!({"status": {"conditions": [ready], "containerStatuses": [status]}}))
    };
    let copying = json!({"spec": {"initContainers": [{"name": "copy"}]}, "status": {"initContainerStatuses": [running("copy", 0)]}});
    for (mut case, expected) in [
        (Case::new().unready(json!([])), "stopped after 1h without becoming ready"),
        (Case::new().unready(json!([waiting, running("injected", 0)])), "stopped after 1h without becoming ready"),
        (Case::new().unready(json!([running("lab", 9)])), "stopped after 1h without becoming ready"),
        (Case::new().unready(json!([running("lab", 0)])), "Unknown"),
        (Case::new().unready(json!([])).with_pod(copying), "Unknown"),
        (flicker(running("lab", 9)), "stopped after 1h without becoming ready"),
        (flicker(crashed), "stopped after 1h without becoming ready"),
        (Case { has_server: false, ..Case::new() }, "Unknown"),
    ] {
        case.pass(50 * MINUTE);
        assert_eq!(case.pass(HOUR + 1), expected);
    }
}

#[test]
fn a_namespace_replaces_a_limit_and_an_object_only_tightens_it() {
    let hours = |count| Some(TimeLimit::For(Duration::from_hours(count)));
    let none = || json!({});
    for (namespace, own, from_kind, expected) in [
        (json!({IDLE_TIME: "3h"}), none(), None, "stops at 15:00"),
        (json!({IDLE_TIME: "3h"}), json!({IDLE_TIME: "9h"}), None, "stops at 15:00"),
        (json!({IDLE_TIME: "3h"}), json!({IDLE_TIME: "90m"}), None, "stops at 13:30"),
        (none(), json!({IDLE_TIME: "never", ACCELERATOR_IDLE_TIME: "20m"}), None, "stops at 13:00"),
        (json!({IDLE_TIME: "never"}), none(), None, "False"),
        (json!({IDLE_TIME: "never"}), json!({IDLE_TIME: "4h"}), None, "stops at 16:00"),
        (json!({IDLE_TIME: "soon"}), json!({IDLE_TIME: "1m"}), None, "Unknown"),
        (none(), none(), hours(5), "stops at 17:00"),
        (none(), none(), Some(TimeLimit::Unlimited), "False"),
        (json!({IDLE_TIME: "3h"}), none(), hours(5), "stops at 15:00"),
        (json!({IDLE_TIME: "3h"}), none(), Some(TimeLimit::Unlimited), "stops at 15:00"),
        (json!({MAX_RUN_TIME: "9h30m"}), json!({MAX_RUN_TIME: "99h"}), None, "stops at 12:30"),
        (json!({MAX_RUN_TIME: "never"}), json!({MAX_RUN_TIME: "9h20m"}), None, "stops at 12:20"),
    ] {
        let case = Case::new();
        let metadata = merged(case.metadata.clone(), json!({"annotations": own}));
        assert_eq!(Case { namespace, metadata, from_kind, ..case }.idle_at(0), expected, "{own}");
    }
}

#[test]
fn a_pod_with_an_accelerator_has_the_shorter_idle_time() {
    let limits = |limits: Value| json!({"containers": [{"name": "lab", "resources": {"limits": limits}}]});
    for (spec, namespace, expected) in [
        (limits(json!({"nvidia.com/gpu": 1})), json!({}), "stops at 12:30"),
        (json!({"resourceClaims": [{"name": "gpu"}]}), json!({IDLE_TIME: "never"}), "stops at 12:30"),
        (limits(json!({"nvidia.com/gpu": 1})), json!({ACCELERATOR_IDLE_TIME: "2h"}), "stops at 14:00"),
        (limits(json!({"nvidia.com/gpu": 0, "hugepages-2Mi": "2Mi", "cpu": 1})), json!({}), "stops at 13:00"),
    ] {
        let mut case = Case { namespace, ..Case::new() }.with_pod(json!({"spec": spec}));
        case.policy.accelerator_idle_time = Some(Duration::from_mins(30));
        assert_eq!(case.idle_at(0), expected, "{spec}");
    }
}

#[test]
fn a_keep_puts_off_the_idle_stop_as_far_as_is_allowed_and_no_other() {
    let mut case = warned();
    case.annotate(KEEP_UNTIL, time(5 * HOUR));
    assert_eq!(case.idle_at(2 * HOUR), "stops at 17:00");
    case.annotate(KEEP_UNTIL, Value::Null);
    assert_eq!(case.idle_at(3 * HOUR), "warns at 15:10");
    case.annotate(KEEP_UNTIL, "9999-01-01T00:00:00Z");
    case.idle_at(3 * HOUR);
    assert_eq!(case.metadata["annotations"][KEEP_UNTIL], time(27 * HOUR));
    assert!(!case.decide(3 * HOUR + 1).needs_write(&case.conditions));
    case.policy.max_run_time = Some(Duration::from_hours(13));
    assert_eq!(case.idle_at(3 * HOUR), "stops at 16:00");
}

fn limited(hours: u64) -> Case {
    let mut case = Case::new();
    case.policy.stops_idle = false;
    case.policy.max_run_time = Some(Duration::from_hours(hours));
    case
}

#[test]
fn a_maximum_run_time_that_is_set_or_lowered_gives_the_whole_warning_once() {
    let mut case = limited(10);
    assert_eq!(case.pass(0), "stops at 13:00");
    case.namespace = json!({MAX_RUN_TIME: "1m"});
    assert_eq!(case.pass(MINUTE), "warns at 12:11");
    case.annotate(MAX_RUN_TIME, "30s");
    assert_eq!(case.pass(10 * MINUTE), "warns at 12:11");
    assert_eq!(case.pass(11 * MINUTE + 1), "stopped at its maximum run time of 30s");
    assert_eq!(case.metadata["annotations"][STOPPED_BY], "max-run-time");
    assert_eq!(limited(1).pass(0), "warns at 12:10");
}

#[test]
fn a_start_before_the_pod_has_gone_gains_no_run_time() {
    let mut case = limited(1);
    case.pass(0);
    case.pass(HOUR);
    assert_eq!(case.pass(HOUR), "warns at 12:10");
    case.annotate("stopped", Value::Null);
    assert_eq!(case.pass(HOUR), "stopped at its maximum run time of 1h");
    case.pod = Value::Null;
    assert_eq!(case.pass(HOUR), "True", "only the limit is left, with no time");
    case.annotate("stopped", Value::Null);
    case.pass(HOUR);
    assert_eq!(case.metadata["annotations"][STOPPED_BY], Value::Null);
}

#[test]
fn the_run_time_starts_when_the_pod_has_a_node() {
    let scheduled = |status| json!({"status": {"conditions": [{"type": "PodScheduled", "status": status, "lastTransitionTime": time(0)}]}});
    let mut case = limited(1).with_pod(scheduled("False"));
    case.policy.warning = Duration::from_hours(2);
    assert_eq!(case.pass(0), "True");
    assert_eq!(case.with_pod(scheduled("True")).pass(0), "warns at 13:00");
}

#[test]
fn an_exempt_workspace_is_never_stopped() {
    let mut case = Case { exemption: Some("it has no disk".to_owned()), ..limited(1) };
    case.policy.stops_idle = true;
    assert_eq!([case.idle_at(5 * HOUR), case.idle_at(6 * HOUR)], ["False", "False"]);
    assert_eq!(case.conditions[2].message(), "it will not be stopped, because it has no disk");
}

#[test]
fn a_forecast_names_what_is_past_a_limit_or_cannot_be_judged() {
    let foresee = |mut case: Case, result| {
        case.annotate(LAST_ACTIVITY, Value::Null);
        case.read(0, result);
        case.with_subject(|workspace| forecast::of(workspace, case.reading.as_ref(), at(0)))
    };
    let stops = |forecast, text| matches!(forecast, Some(Forecast::Stop(why)) if why.contains(text));
    assert!(stops(foresee(Case::new(), Ok(Some(-2 * HOUR))), "no use since 2030-01-01T10:00:00Z"));
    assert!(stops(foresee(limited(8), Ok(Some(0))), "maximum run time of 8h"));
    assert_eq!([foresee(Case::new(), Ok(Some(-MINUTE))), foresee(limited(10), Ok(None))], [None, None]);
    assert!(matches!(foresee(Case::new(), Err("no route")), Some(Forecast::Unknown(why)) if why.ends_with("no route")));
}

#[test]
fn the_state_in_the_metrics_follows_the_status() {
    let state = |mut case: Case, now, result| {
        case.read(now, result);
        case.pass(now);
        case.with_subject(|workspace| metrics::state(workspace, at(now)))
    };
    assert_eq!(state(Case::new(), 5 * MINUTE, Ok(None)), "active");
    assert_eq!(state(Case::new(), 7 * MINUTE, Ok(None)), "idle");
    assert_eq!(state(Case::new(), 7 * MINUTE, Err("no route")), "unknown");
    assert_eq!(state(limited(99), 7 * MINUTE, Ok(None)), "running");
}
