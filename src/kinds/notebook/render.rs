//! A Notebook's StatefulSet, Service and route.

use std::collections::BTreeMap;

use serde_json::{Map, Value, json};

use super::{Controller, HEADERS, REWRITE, STOPPED, Settings, base_path, is_stopped, pod_of};
use crate::model::child::{Child, Deletion, Origin, Plan, REPLICAS};
use crate::model::json::Json;
use crate::model::object::Object;
use crate::model::pod::{canonical, superseded};
use crate::model::resource::{SERVICE, STATEFUL_SET};
use crate::model::route::{Route, Rule};
use crate::model::view::Context;

const PORT: i64 = 8888;

pub fn route_name(notebook: &Object) -> String {
    format!("notebook-{}-{}", notebook.namespace(), notebook.name())
}

pub fn headers(notebook: &Object) -> Result<BTreeMap<String, String>, serde_json::Error> {
    notebook.annotation(HEADERS).filter(|text| !text.is_empty()).map_or(Ok(BTreeMap::new()), serde_json::from_str)
}

pub fn plan(controller: &Controller, notebook: &Object, cx: Context) -> Plan {
    let (name, routing) = (notebook.name(), &controller.routing);
    let written = &notebook["spec"]["template"]["spec"];
    let selector = json!({"statefulset": name});
    let stateful_set = json!({
        "metadata": {"name": name, "labels": Some(notebook.labels()).filter(|labels| !labels.is_blank())},
        "spec": {
            "replicas": i32::from(!is_stopped(notebook)),
            "selector": {"matchLabels": selector},
            "template": {"metadata": pod_metadata(notebook), "spec": pod_spec(&controller.settings, notebook, written)},
        },
    });
    // An empty securityContext is how a user opts out of the fsGroup, and the canonical form does not show it.
    let inputs = json!([canonical::spec(written), written.get("securityContext").is_some()]);
    let origin = Origin::pod_spec("spec.template.spec").mapping("metadata", "metadata");
    let mut plan = Plan::default();
    plan.children.push(Child::new(&STATEFUL_SET, stateful_set).managing(&[REPLICAS]).rolling_with(inputs, origin));
    plan.deletions.extend(superseded_pod(notebook, cx));

    if cx.owned(notebook, &SERVICE, name).is_some_and(|service| service["spec"]["clusterIP"] == "None") {
        // The earliest controller made it headless, which maps no port and cannot be changed in place.
        plan.unwanted.push((&SERVICE, name.to_owned()));
    } else {
        let target = written["containers"][0]["ports"][0]["containerPort"].as_i64().unwrap_or(PORT);
        plan.children.push(Child::service(
            json!({"name": name}),
            &selector,
            (&format!("http-{name}"), 80, target.into()),
        ));
    }

    let prefix = format!("{}/", base_path(notebook));
    let rule = Rule {
        rewrite: Some(notebook.annotation(REWRITE).filter(|rewrite| !rewrite.is_empty()).unwrap_or(&prefix).to_owned()),
        prefix,
        headers: Some(headers(notebook).unwrap_or_default()),
        timeout: None,
        host: routing.service_host(notebook.namespace(), name),
        port: 80,
    };
    let (hosts, gateways) = (vec![controller.settings.notebook_host.clone()], vec![routing.gateway.clone()]);
    routing.publish(
        &Route { name: route_name(notebook), labels: Value::Null, hosts, gateways, rules: vec![rule] },
        notebook,
        cx,
        &mut plan,
    );
    plan
}

fn pod_metadata(notebook: &Object) -> Value {
    let mut labels = notebook.labels().clone();
    labels.set(&["statefulset"], notebook.name());
    labels.set(&["notebook-name"], notebook.name());
    let is_copied = |key: &str| {
        !key.contains("kubectl") && !key.contains("notebook") && key != STOPPED && !key.starts_with("berth.dev/")
    };
    let annotations = notebook["metadata"]["annotations"].entries().filter(|(key, _)| is_copied(key));
    let annotations: Map<_, _> = annotations.map(|(key, value)| (key.clone(), value.clone())).collect();
    json!({"labels": labels, "annotations": (!annotations.is_empty()).then_some(annotations)})
}

/// The user's pod spec with the defaults, which never go into the Notebook itself.
fn pod_spec(settings: &Settings, notebook: &Object, written: &Value) -> Value {
    let mut spec = written.clone();
    if let Some(server) = spec.pointer_mut("/containers/0") {
        if server["workingDir"].is_blank() {
            server.set(&["workingDir"], "/home/jovyan");
        }
        if server["ports"].is_blank() {
            server.set(&["ports"], json!([{"name": "notebook-port", "containerPort": PORT, "protocol": "TCP"}]));
        }
        let lab = settings.notebook_enable_lab.then(|| ("JUPYTER_ENABLE_LAB", "TRUE".to_owned()));
        for (name, value) in lab.into_iter().chain([("NB_PREFIX", base_path(notebook))]) {
            if server["env"].find("name", name).is_null() {
                server.push(&["env"], json!({"name": name, "value": value}));
            }
        }
    }
    if settings.notebook_fs_group && spec["securityContext"].is_null() {
        spec.set(&["securityContext", "fsGroup"], 100);
    }
    spec
}

fn superseded_pod(notebook: &Object, cx: Context) -> Option<Deletion> {
    let pod = pod_of(notebook, cx)??;
    superseded::deletion(&cx.owned(notebook, &STATEFUL_SET, notebook.name())?, pod)
}
