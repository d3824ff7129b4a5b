//! What a Notebook must be to start.

use serde_json::Value;

use super::culling::IDLE_TIME;
use super::{HEADERS, REWRITE, render};
use crate::model::codes::{INVALID_VALUE, MISSING_FIELD};
use crate::model::duration;
use crate::model::finding::{Finding, codes, quote};
use crate::model::json::Json;
use crate::model::names::NameRule;
use crate::model::object::Object;
use crate::model::pod::rules;
use crate::model::route::{self, MOST_HEADERS, Mode};

codes! {
    BAD_HEADERS = "notebook-headers", Denies,
        "The headers annotation is not a JSON object of header names and text values that a route can carry.",
        "notebooks.kubeflow.org/http-headers-request-set: \"X-Root: /\"",
        "Write it as `'{\"X-Root\": \"/\"}'`.";
}

const NAME: NameRule = NameRule {
    limit: 52,
    limit_reason: "Kubernetes adds 11 to label the pod",
    needs_letter: true,
    forbids_dots: true,
    prefix: "nb",
};

pub fn validate(notebook: &Object, mode: Mode) -> Vec<Finding> {
    let mut findings: Vec<_> = NAME.check(notebook).into_iter().collect();
    findings.extend(pod_can_run(&notebook["spec"]["template"]["spec"]));
    findings.extend(headers_can_be_set(notebook, mode));
    findings.extend(route::check_rewrite(&annotation(REWRITE), notebook.annotation(REWRITE).unwrap_or_default()));
    findings.extend(idle_time_is_a_duration(notebook));
    findings
}

fn annotation(key: &str) -> String {
    format!("metadata.annotations[{key}]")
}

fn pod_can_run(pod_spec: &Value) -> Vec<Finding> {
    const FIELD: &str = "spec.template.spec";
    if pod_spec.is_blank() {
        return vec![
            MISSING_FIELD
                .at(FIELD, "there is no pod spec")
                .fix("Add one with a container that has a name and an image"),
        ];
    }
    rules::check(FIELD, pod_spec)
}

/// Never quotes a value, since a header may carry a token.
fn headers_can_be_set(notebook: &Object, mode: Mode) -> Option<Finding> {
    let at = |message: String| BAD_HEADERS.at(annotation(HEADERS), message);
    let Ok(headers) = render::headers(notebook) else {
        return Some(
            at("this must be a JSON object with text values".to_owned())
                .fix(r#"Write it like '{"X-Root-Path": "/notebook/"}'"#),
        );
    };
    if let Some(name) = headers.keys().find(|name| http::HeaderName::try_from(*name).is_err()) {
        return Some(at(format!("{} is not a header name", quote(name))).fix("Use letters, digits and dashes"));
    }
    let is_unusable = |value: &String| {
        value.contains(char::is_control) || (mode == Mode::GatewayApi && !(1..=4096).contains(&value.len()))
    };
    if let Some((name, _)) = headers.iter().find(|(_, value)| is_unusable(value)) {
        return Some(
            at(format!("a route cannot carry the value of {name:?}")).fix("Write one line of 1 to 4096 characters"),
        );
    }
    (mode == Mode::GatewayApi && headers.len() > MOST_HEADERS)
        .then(|| at(format!("an HTTPRoute sets at most {MOST_HEADERS} headers")).fix("Remove some"))
}

fn idle_time_is_a_duration(notebook: &Object) -> Option<Finding> {
    let text = notebook.annotation(IDLE_TIME).filter(|text| duration::setting(text).is_err())?;
    let finding = INVALID_VALUE.at(annotation(IDLE_TIME), format!("{} is not a duration above zero", quote(text)));
    Some(
        finding
            .fix("Write one such as \"30m\" or \"8h\". It can only shorten the namespace's idle time")
            .sparing_stored(),
    )
}
