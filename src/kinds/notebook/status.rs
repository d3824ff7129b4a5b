//! A Notebook's status, in the form that the Jupyter web app reads.

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use super::api::NotebookStatus;
use super::{CREATOR, INFO, Notebook};
use crate::framework::cause::Cause;
use crate::framework::finding::shorten;
use crate::framework::outcome::{Outcome, Report, Style};
use crate::framework::view::{Context, Unknown};
use crate::k8s::condition::{Condition, READY};
use crate::k8s::json::Json;
use crate::k8s::pod::{ContainerState, Pod};
use crate::k8s::pod_spec::Container;
use crate::workspace::diagnosis;

/// How long the web app treats a Notebook as new. It allows ten seconds and counts only whole ones, so the period ends
/// at eleven.
const GRACE: SignedDuration = SignedDuration::from_secs(11);

/// Returns when the grace period ends, if the web app created this Notebook and the period has not ended yet.
///
/// The web app shows a Notebook as waiting only while the Notebook is new and has neither conditions nor a container
/// state. It shows any other starting Notebook with a warning. So during the grace period, berth leaves both out of the
/// status of a healthy Notebook.
pub fn end_of_grace(notebook: &Notebook, now: Timestamp) -> Option<Timestamp> {
    notebook.annotation(CREATOR)?;
    let end = notebook.metadata.created()?.checked_add(GRACE).ok()?;
    Some(end).filter(|end| now < *end)
}

pub fn report(notebook: &Notebook, outcome: &Outcome, cx: Context) -> Result<Report<NotebookStatus>, Unknown> {
    let set = notebook.stateful_set(cx)?;
    let pod = notebook.pod(cx)?.filter(|_| set.is_some());
    let not_running = diagnosis::not_ready(&INFO, notebook.run_state(), set.as_ref(), cx)?;
    // The StatefulSet may not have counted a ready pod yet, and the web app offers to connect only if this is 1.
    let ready_replicas = set.map_or(0, |set| set.status.ready_replicas).max(not_running.is_none().into());
    let cause = outcome.blocker().or(not_running);
    let state = pod.as_ref().and_then(|pod| server_state(notebook, pod));
    let status = NotebookStatus {
        ready_replicas,
        container_state: Some(state.map_or_else(|| json!({}), |state| state_with_cause(state, cause.as_ref()))),
        ..NotebookStatus::default()
    };
    let mut report = Report::new(status, cause.as_ref());

    // The web app shows the first condition that has a reason, and that must be `Ready` whenever `Ready` is false. If
    // no condition had a reason, the web app would show the latest Warning event, even one whose cause is long gone.
    report.style = Style::ReasonsOnlyWhenFalse;
    report.style.apply(&mut report, 0);
    if let Some(pod) = &pod {
        report.conditions.splice(1..1, conditions_of(pod));
        if let Some(oom_kill) = diagnosis::out_of_memory(pod) {
            report.conditions.push(Condition::new("OutOfMemory", true, &oom_kill.reason.name(), &oom_kill.message));
            report.events.extend(oom_kill.event());
        }
    }
    let is_starting = notebook.run_state().is_running() && cause.is_some_and(|cause| !cause.needs_action());
    if is_starting
        && report.events.is_empty()
        && engine_adds_no_condition(outcome)
        && end_of_grace(notebook, cx.now).is_some()
    {
        report.style = Style::SilentUnlessWarning;
        report.status.container_state = Some(json!({}));
    }
    Ok(report)
}

fn engine_adds_no_condition(outcome: &Outcome) -> bool {
    outcome.violations.is_empty() && outcome.refusals.is_empty() && outcome.pending.is_empty()
}

/// Returns the container's state, with the cause as its message if the container is waiting. The web app shows a
/// waiting container's reason and message instead of any condition, so it would otherwise hide the cause.
fn state_with_cause(mut state: ContainerState, cause: Option<&Cause>) -> Value {
    if let Some(waiting) = state.waiting() {
        let message = cause.map(|cause| cause.message.clone()).or(waiting.message).unwrap_or_default();
        state.0.set(&["waiting", "message"], shorten(&message, 2048));
    }
    state.0
}

/// Returns the pod's conditions except `Ready`. A condition that has a reason gets at least an empty message, because
/// the web app reads the message without checking that it exists.
fn conditions_of(pod: &Pod) -> impl Iterator<Item = Condition> {
    pod.status.conditions.iter().filter(|condition| condition.kind != READY).cloned().map(|mut condition| {
        if condition.reason.is_some() {
            condition.message.get_or_insert_default();
        }
        condition
    })
}

/// Returns the state of the container named like the Notebook, or else of the first.
fn server_state(notebook: &Notebook, pod: &Pod) -> Option<ContainerState> {
    let pod_spec = notebook.pod_spec();
    let names = [Some(notebook.name()), pod_spec.first_container().map(Container::name)];
    let status = names
        .into_iter()
        .flatten()
        .find_map(|name| pod.status.container_statuses.iter().find(|status| status.name == name));
    status.map(|status| status.state.clone()).filter(|state| !state.0.is_null())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::framework::cause::Reason;
    use crate::framework::fake::{manifest, merged, owned_by};
    use crate::framework::plan::Obstacle;
    use crate::k8s::resource::{POD, STATEFUL_SET};
    use crate::kinds::fixture::Fixture;
    use crate::kinds::notebook::{NOTEBOOK, STOPPED};

    fn pod_spec() -> Value {
        json!({"containers": [{"name": "lab", "image": "lab:1", "resources": {"limits": {"memory": "1288490188800m"}}}]})
    }

    /// Returns a Notebook that the web app created `age` seconds ago.
    fn notebook(age: i64) -> Value {
        let created = crate::k8s::meta::stamp(Fixture::new(&[], []).cluster.now - SignedDuration::from_secs(age));
        let metadata = json!({"creationTimestamp": created, "annotations": {CREATOR: "ada"}});
        manifest(&NOTEBOOK, "lab", json!({"metadata": metadata, "spec": {"template": {"spec": pod_spec()}}}))
    }

    fn report_with(notebook: Value, pod_status: Option<Value>, outcome: &Outcome) -> Report<Value> {
        let template = json!({"metadata": {"labels": {"statefulset": "lab"}}, "spec": pod_spec()});
        let set = manifest(&STATEFUL_SET, "lab", json!({"spec": {"replicas": 1, "template": template}}));
        let pod = pod_status.map(|status| manifest(&POD, "lab-0", merged(template, json!({"status": status}))));
        let fixture = Fixture::new(&[], [owned_by(&NOTEBOOK, "lab", set)].into_iter().chain(pod));
        fixture.parse(notebook).status(outcome, fixture.cluster.context()).unwrap()
    }

    fn waiting(reason: &str, last_state: Value) -> Value {
        json!({"containerStatuses": [{"name": "lab", "state": {"waiting": {"reason": reason}}, "lastState": last_state}]})
    }

    fn blocked_by(reason: Reason) -> Outcome {
        Outcome { obstacles: vec![Obstacle { part: None, cause: reason.because("the cause") }], ..Outcome::default() }
    }

    #[test]
    fn the_web_app_shows_a_healthy_new_notebook_as_waiting() {
        let fine = Outcome::default();
        let creating = Some(waiting("ContainerCreating", json!({})));
        let annotated = |annotations: Value| merged(notebook(1), json!({"metadata": {"annotations": annotations}}));
        for (notebook, pod, outcome, reason) in [
            (notebook(0), None, &fine, None),
            (notebook(10), creating, &fine, None),
            (notebook(1), None, &blocked_by(Reason::Restoring), None),
            (notebook(11), None, &fine, Some("Starting")),
            (notebook(1), None, &blocked_by(Reason::NameTaken), Some("NameTaken")),
            (notebook(1), Some(waiting("ErrImagePull", json!({}))), &fine, Some("ImagePullFailed")),
            (annotated(json!({STOPPED: "now"})), None, &fine, Some("Stopped")),
            (annotated(json!({CREATOR: null})), None, &fine, Some("Starting")),
        ] {
            let report = report_with(notebook, pod, outcome);
            assert_eq!(report.conditions.first().map(Condition::reason), reason);
            assert!(reason.is_some() || report.status["containerState"] == json!({}));
        }
    }

    #[test]
    fn the_conditions_come_when_the_web_app_stops_waiting() {
        let fixture = Fixture::new(&[], []);
        assert_eq!(fixture.plan(notebook(8)).revisit(), Some(fixture.cluster.now + SignedDuration::from_secs(3)));
        assert_eq!(fixture.plan(notebook(11)).revisit(), None);
    }

    #[test]
    fn a_waiting_container_carries_the_cause() {
        let pod = waiting("ContainerCreating", json!({}));
        let report = report_with(notebook(60), Some(pod), &blocked_by(Reason::MountFailed));
        let expected = json!({"waiting": {"reason": "ContainerCreating", "message": "the cause"}});
        assert_eq!(report.status["containerState"], expected);
    }

    #[test]
    fn sizes_read_as_people_write_them_in_every_part_of_the_status() {
        let killed = waiting("CrashLoopBackOff", json!({"terminated": {"reason": "OOMKilled", "exitCode": 137}}));
        let resize =
            json!({"type": "PodResizePending", "status": "True", "message": "memory, requested: 1288490188800m"});
        let pod = merged(killed, json!({"conditions": [resize]}));
        let report = report_with(notebook(60), Some(pod), &Outcome::default());
        assert!(report.status["containerState"]["waiting"]["message"].text().contains("limit is 1.2Gi"));
        assert!(!format!("{report:?}").contains("1288490188800m"), "{report:#?}");
    }
}
