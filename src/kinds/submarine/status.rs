//! A Submarine's state, derived afresh on every pass, and the component that holds it up.

use serde_json::json;

use super::api::SubmarineSpec;
use super::components::{self, Component};
use super::render::{self, RESOURCE_EXISTS, ROUTE};
use super::{ABOUT, Controller, storage};
use crate::model::child::{REFRESH, is_route};
use crate::model::condition::{Cause, Condition, Notice, READY};
use crate::model::json::Json;
use crate::model::object::Object;
use crate::model::outcome::{Failure, NAME_TAKEN, Outcome, Report};
use crate::model::pod::cause;
use crate::model::record::Record;
use crate::model::resource::CLAIM;
use crate::model::view::Context;

pub fn report(controller: &Controller, submarine: &Object, outcome: &Outcome, cx: Context) -> Report {
    let spec = submarine.spec::<SubmarineSpec>();
    let components = components::all(controller, submarine, &spec).map(|component| {
        let live = cx.owned(submarine, component.resource, &component.name());
        (component, live)
    });
    let wanted = || components.iter().filter(|(component, _)| component.is_enabled);
    let causes: Vec<_> =
        wanted().map(|(component, live)| (component.key, ABOUT.not_ready(live.as_ref(), cx.view))).collect();

    let blocker = blocker(outcome);
    let refusal = || {
        wanted().find_map(|(component, live)| {
            Some(format!(
                "failed creating replicas of {}, message: {}",
                component.name(),
                cause::replica_failure(live.as_ref()?)?
            ))
        })
    };
    let error = blocker.as_ref().filter(|cause| cause.is_trouble).map(|cause| cause.message.clone()).or_else(refusal);
    let not_ready = blocker.or_else(|| holdup(&causes));
    let is_new = submarine["status"]["submarineState"]["state"].is_blank();
    let error = error.filter(|_| !is_new);
    let about = |what: &str| format!("Submarine {} was {what}", submarine.name());
    let (state, notice) = match &error {
        Some(error) => ("FAILED", Notice::warning("SubmarineFailed", about(&format!("failed: {error}")))),
        None if is_new || not_ready.is_some() => ("CREATING", Notice::normal("SubmarineCreating", about("creating"))),
        None => ("RUNNING", Notice::normal("SubmarineRunning", about("running"))),
    };

    let count = |key, field| {
        components
            .iter()
            .find(|(component, _)| component.key == key)
            .and_then(|(_, live)| live.as_ref())
            .map_or(0, |live| live["status"][field].number())
    };
    let fields = json!({
        "availableServerReplicas": count("server", "availableReplicas"),
        "availableDatabaseReplicas": count("database", "readyReplicas"),
        "submarineState": {"state": state, "errorMessage": error},
    });
    let mut report = Report {
        fields,
        conditions: vec![Condition::unless(READY, not_ready.as_ref(), "Running")],
        ..Report::default()
    };
    report.notices.extend(is_new.then(|| Notice::normal("SubmarineAdded", about("added"))));
    report.notices.push(notice);
    report.notices.extend(not_ready.filter(|cause| cause.reason == RESOURCE_EXISTS).and_then(|cause| cause.notice()));
    for (key, cause) in &causes {
        report.conditions.push(Condition::unless(
            &format!("{}{}Ready", key[..1].to_uppercase(), &key[1..]),
            cause.as_ref(),
            "Running",
        ));
    }
    report.conditions.extend(storage::retention(submarine, components.iter().map(|(component, _)| component), cx));
    controller.routing.report(ROUTE, submarine, outcome, cx, &mut report);

    let mut warn = |kind: &str, reason: &str, messages: Vec<String>| {
        report
            .conditions
            .extend((!messages.is_empty()).then(|| Condition::new(kind, true, reason, &messages.join("; "))));
        report.notices.extend(messages.into_iter().map(|message| Notice::warning(reason, message)));
    };
    warn(
        "ExpansionRefused",
        "ExpansionRefused",
        outcome
            .failures
            .iter()
            .filter(|failure| is_expansion(failure))
            // The API server goes on with a diff of its own Go structs.
            .filter_map(|failure| failure.cause.message.lines().next().map(str::to_owned))
            .collect(),
    );
    let held = components.iter().flat_map(|(component, live)| {
        [
            storage::held_size(submarine, component, cx),
            live.as_ref().and_then(|live| render::held_field(submarine, component, live)),
        ]
    });
    let minio = (spec.minio.enabled == Some(false))
        .then(|| "spec.minio.enabled is not in effect: the server cannot start without MinIO".to_owned());
    warn("SpecDiffers", "NotInEffect", held.flatten().chain(minio).collect());
    report
        .notices
        .extend(components.iter().filter_map(|(component, live)| inherited_script(component, live.as_ref()?)));
    report
}

/// The first component in trouble, or else all that are starting.
fn holdup(causes: &[(&str, Option<Cause>)]) -> Option<Cause> {
    let waiting: Vec<_> = causes.iter().filter_map(|(key, cause)| Some((*key, cause.as_ref()?))).collect();
    if let Some((key, cause)) = waiting.iter().find(|(_, cause)| cause.is_trouble) {
        return Some(Cause::trouble(cause.reason, format!("{key}: {}", cause.message)));
    }
    let keys: Vec<_> = waiting.iter().map(|(key, _)| *key).collect();
    (!keys.is_empty()).then(|| Cause::waiting(cause::STARTING, format!("waiting for {}", keys.join(", "))))
}

fn is_expansion(failure: &Failure) -> bool {
    *failure.resource == CLAIM && failure.exists
}

/// A foreign child fails the Submarine even if it is the route. A claim that cannot grow does not.
fn blocker(outcome: &Outcome) -> Option<Cause> {
    let foreign = outcome
        .failures
        .iter()
        .find(|failure| failure.cause.reason == NAME_TAKEN)
        .map(|failure| render::exists_already(&failure.name));
    let failures = outcome
        .failures
        .iter()
        .filter(|failure| !is_expansion(failure) && !is_route(failure.resource))
        .cloned()
        .collect();
    foreign.or_else(|| Outcome { failures, ..outcome.clone() }.blocker(""))
}

fn inherited_script(component: &Component, live: &Object) -> Option<Notice> {
    (component.bucket.is_some() && Record::read(live).is_none_or(|record| record.adopted.is_some())).then(|| {
        let message = format!(
            "{} still has upstream's init container, whose script and image may no longer work at its next restart. Give the annotation {REFRESH} a new value to replace it, which restarts the pods",
            component.name()
        );
        Notice::warning("AdoptedTemplate", message)
    })
}
