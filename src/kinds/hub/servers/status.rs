//! A UserServer's status.

use serde_json::json;

use super::{REVISION_LABEL, UserServers, metrics, plan, port_of};
use crate::framework::cause::{Cause, Reason};
use crate::framework::outcome::{Milestone, Outcome, Report};
use crate::framework::view::{Context, Unknown};
use crate::k8s::condition::{Condition, Conditions, UPDATE_PENDING};
use crate::k8s::meta::{stamp, time};
use crate::k8s::pod::Pod;
use crate::k8s::pod_spec::PodSpec;
use crate::kinds::hub::UserServer;
use crate::kinds::hub::api::{Run, UserServerStatus};
use crate::kinds::hub::pod::Launch;
use crate::workspace::interruption::{self, INTERRUPTED};
use crate::workspace::lifecycle::LAST_ACTIVITY;
use crate::workspace::{diagnosis, readiness};

pub fn report(
    kind: &UserServers,
    server: &UserServer,
    outcome: &Outcome,
    cx: Context,
) -> Result<Report<UserServerStatus>, Unknown> {
    let pod = server.pod(cx)?;
    let not_ready = match server.run_state().cause() {
        Some(stopped) => outcome.blocker().or(Some(stopped)),
        None => why_not_ready(pod.as_ref(), outcome, cx)?,
    };
    let mut status = server.status.clone();
    status.has_home |= not_ready.is_none();
    if let Some(end) = status.account_for(pod.as_ref(), cx.now) {
        status.last_used = stamp(server.annotation(LAST_ACTIVITY).and_then(time).unwrap_or(end));
    }
    let mut report = Report::new(status, not_ready.as_ref());
    if let Some(gate) = &kind.gate {
        report.status.url = format!("{}/", gate.domain.origin(&server.host()));
        // A stopped server gets none of the gate's conditions. Otherwise each new result of the network test would
        // cause a write to thousands of servers.
        if server.spec.running {
            report.conditions.extend(gate.conditions(&server.status.conditions, cx)?);
        }
    }
    if !server.spec.running {
        return Ok(report);
    }
    report.conditions.extend(lost_pod(server, pod.as_ref(), cx));
    if let (None, Some(pod), Some(run)) = (&not_ready, &pod, &mut report.status.run) {
        report.milestones.extend(first_readiness(server, pod, run, cx));
    }
    let hub = kind.valid_hub(server, cx)?;
    if let Some(launch) = hub.as_ref().ok().and_then(|hub| server.launch(hub).ok()) {
        report.conditions.extend(fallback(server, launch));
        report.conditions.extend(pod.filter(Pod::is_live).and_then(|pod| pending_update(&pod, launch)));
    }
    Ok(report)
}

fn why_not_ready(pod: Option<&Pod>, outcome: &Outcome, cx: Context) -> Result<Option<Cause>, Unknown> {
    let Some(pod) = pod else { return Ok(outcome.blocker().or(Some(diagnosis::starting()))) };
    // The cache keeps neither a pod's ports nor its probes, and the Hub may have changed since the start.
    let mut spec = PodSpec::owned(json!(pod.spec));
    readiness::add_probe(&mut spec, &port_of(pod).unwrap_or_default().into());
    diagnosis::of_bare_pod(pod, &spec, cx)
}

/// Returns the condition `Interrupted` if the pod of the stored run has gone without a trace, as when it was deleted.
fn lost_pod(server: &UserServer, pod: Option<&Pod>, cx: Context) -> Option<Condition> {
    let run = server.status.run.as_ref()?;
    let is_there = pod
        .is_some_and(|pod| pod.metadata.uid == run.pod && (pod.is_live() || diagnosis::involuntary_end(pod).is_some()));
    let known = server.status.conditions.if_true(INTERRUPTED).and_then(|it| it.details.as_ref());
    let may_have_been_stopped = server.status.observed_generation != server.metadata.generation;
    if is_there || may_have_been_stopped || known.is_some_and(|known| known.pod == run.pod) {
        return None;
    }
    Some(interruption::at(
        cx.now,
        &run.pod,
        Reason::PodFailed.because(format!("its pod was deleted at {}", stamp(cx.now))),
    ))
}

/// Notes in the run that its pod is ready, and returns how long that took if it is the first time.
fn first_readiness(server: &UserServer, pod: &Pod, run: &mut Run, cx: Context) -> Option<Milestone> {
    if std::mem::replace(&mut run.has_started, true) {
        return None;
    }
    Some(Milestone {
        labels: metrics::labels(server),
        seconds: cx.now.as_second() - pod.metadata.created()?.as_second(),
    })
}

fn fallback(server: &UserServer, launch: Launch) -> Option<Condition> {
    let choices = [("image", &server.spec.image, &launch.image.name), ("size", &server.spec.size, &launch.size.name)];
    let (field, chosen, used) = choices.into_iter().find(|(_, chosen, used)| !chosen.is_empty() && chosen != used)?;
    let message = format!("the Hub no longer has the {field} {chosen:?}, so a start uses {used:?}");
    Some(Condition::new("ChoiceGone", true, "", &message).without_reason())
}

fn pending_update(pod: &Pod, launch: Launch) -> Option<Condition> {
    let is_outdated = pod.metadata.label(REVISION_LABEL) != Some(&plan::revision(launch));
    let message =
        "the Hub or the user's choices have changed since the server started. The change applies at its next start";
    is_outdated.then(|| Condition::new(UPDATE_PENDING, true, "", message).without_reason())
}
