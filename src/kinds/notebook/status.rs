//! A Notebook's status, in the form that the Jupyter web app reads.

use serde_json::{Value, json};

use super::{ABOUT, Controller, culling, is_stopped, pod_of, render};
use crate::model::condition::{Cause, Condition, READY};
use crate::model::json::Json;
use crate::model::object::{Object, stamp};
use crate::model::outcome::{Outcome, Report};
use crate::model::pod::cause::{self, STARTING, STOPPED};
use crate::model::resource::STATEFUL_SET;
use crate::model::view::Context;

pub fn report(controller: &Controller, notebook: &Object, outcome: &Outcome, cx: Context) -> Report {
    let set = cx.owned(notebook, &STATEFUL_SET, notebook.name());
    let pod = pod_of(notebook, cx).flatten().filter(|_| set.is_some());
    let not_ready = outcome.blocker("").or_else(|| match is_stopped(notebook) {
        true => Some(Cause::waiting(
            STOPPED,
            format!("it is stopped; remove the annotation {} to start it", super::STOPPED),
        )),
        false => ABOUT.not_ready(set.as_ref(), cx.view),
    });
    let culling = culling::assess(&controller.settings.culling, notebook, cx).unwrap_or_default();
    let fields = json!({
        "readyReplicas": set.map_or(0, |set| set["status"]["readyReplicas"].number()),
        "containerState": pod.as_ref().and_then(|pod| container_state(notebook, pod)).unwrap_or(&json!({})),
        "idleStopTime": culling.stop_time.map(stamp),
    });
    let mut report = Report::new(fields, not_ready.as_ref());
    controller.routing.report(&render::route_name(notebook), notebook, outcome, cx, &mut report);
    // The web app shows the first condition that has a reason as a warning, so the healthy ones have none.
    for condition in &mut report.conditions {
        condition.reason.take_if(|reason| condition.status != "False" || reason == STARTING);
    }
    report.conditions.extend(culling.condition);
    if let Some(pod) = &pod {
        let copied =
            Condition::all_of(&pod["status"]).filter(|condition| condition.kind != READY).map(|mut condition| {
                // It also reads the message, unchecked, wherever there is a reason.
                condition.message = condition.message.or(condition.reason.as_ref().map(|_| String::new()));
                condition
            });
        report.conditions.splice(1..1, copied);
        if let Some(death) = cause::out_of_memory(pod) {
            report.conditions.push(Condition::new("OutOfMemory", true, death.reason, &death.message));
            report.notices.extend(death.notice());
        }
    }
    report
}

/// Of the container named like the Notebook, or else of the first.
fn container_state<'a>(notebook: &Object, pod: &'a Object) -> Option<&'a Value> {
    let first = notebook["spec"]["template"]["spec"]["containers"][0]["name"].text();
    [notebook.name(), first]
        .into_iter()
        .find_map(|name| pod["status"]["containerStatuses"].find("name", name).get("state"))
}
