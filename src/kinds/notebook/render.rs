//! A Notebook's StatefulSet, Service and endpoint.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::{HEADERS, Notebook, Notebooks, REWRITE, STOPPED, admit};
use crate::framework::cause::Reason;
use crate::framework::child::{Child, Origin};
use crate::framework::field::FieldPath;
use crate::framework::plan::Plan;
use crate::framework::view::{Context, Unknown};
use crate::k8s::meta::Labels;
use crate::k8s::names::is_label;
use crate::k8s::orphan::Orphan;
use crate::k8s::pod_spec::{Container, PodSpec};
use crate::k8s::resource::{Resource, SERVICE, STATEFUL_SET};
use crate::k8s::types::Service;
use crate::workspace::exposure::{Endpoint, Rewrite};
use crate::workspace::lifecycle::PowerSwitch;
use crate::workspace::{readiness, restore, superseded};

const PORT: i64 = 8888;
pub const PREFIX_VARIABLE: &str = "NB_PREFIX";

pub fn route_name(notebook: &Notebook) -> String {
    format!("notebook-{}-{}", notebook.namespace(), notebook.name())
}

/// Extracts the namespace from a route name of the form `notebook-<namespace>-<notebook>`.
fn namespace_of_route<'a>(route: &'a str, notebook: &str) -> Option<&'a str> {
    route.strip_prefix("notebook-")?.strip_suffix(notebook)?.strip_suffix('-')
}

/// Returns the name of the Notebook whose StatefulSet, Service or route this is.
pub fn notebook_of<'a>(resource: &Resource, orphan: &'a Orphan) -> Option<&'a str> {
    if resource.is_route() {
        let name = orphan.only_backend()?;
        let prefix = format!("/notebook/{}/{name}/", namespace_of_route(orphan.name(), name)?);
        return orphan.paths().eq([prefix.as_str()]).then_some(name);
    }
    let has_generated_name = |name: &str| *resource == STATEFUL_SET && name.len() > admit::MAX_NAME_BYTES;
    orphan.selects("statefulset").filter(|name| orphan.name() == *name || has_generated_name(name))
}

pub fn headers(notebook: &Notebook) -> Result<BTreeMap<String, String>, serde_json::Error> {
    notebook.annotation(HEADERS).filter(|text| !text.is_empty()).map_or(Ok(BTreeMap::new()), serde_json::from_str)
}

pub fn plan(kind: &Notebooks, notebook: &Notebook, cx: Context) -> Result<Plan, Unknown> {
    let mut plan = Plan::default();
    let Some(name) = notebook.stateful_set_name(cx)? else {
        if let Some(finding) = admit::NAME.check(&notebook.metadata) {
            plan.block(Reason::InvalidSpec.because(finding.to_string()));
        }
        return Ok(plan);
    };

    plan.children.push(stateful_set(kind, notebook, &name));
    plan.attempt(|plan| service(notebook, cx, plan));

    // A restore into another namespace also copies the route, which still claims the original Notebook's path. Withdraw
    // such routes. If the routes cannot be read yet, the rest of the plan goes ahead.
    for route in kind.exposure.routes_of(&notebook.metadata, cx).unwrap_or_default() {
        if namespace_of_route(&route.name, notebook.name()).is_some_and(|namespace| namespace != notebook.namespace()) {
            kind.exposure.withdraw(&route.name, &notebook.metadata, cx, &mut plan);
        }
    }
    plan.attempt(|plan| replace_superseded_pod(notebook, cx, plan));
    Ok(plan)
}

pub fn selector(notebook: &Notebook) -> Labels {
    [("statefulset".to_owned(), notebook.name().to_owned())].into()
}

fn stateful_set(kind: &Notebooks, notebook: &Notebook, name: &str) -> Child {
    let labels = Some(copied_labels(notebook)).filter(|labels| !labels.is_empty());
    let manifest = json!({
        "metadata": {"name": name, "labels": labels},
        "spec": {"selector": {"matchLabels": selector(notebook)}, "template": {"metadata": pod_metadata(kind, notebook)}},
    });
    let written = notebook.pod_spec();
    // An empty securityContext is how a user opts out of the fsGroup, and the canonical form does not show it.
    let inputs = vec![written.canonical(), written.has_security_context().into()].into();
    let rendered = pod_spec(kind, notebook);
    let origin = origin(&written, &rendered);
    let mut set = Child::workload(&STATEFUL_SET, manifest, rendered).rolling_with(inputs, origin);
    if written.first_container().and_then(|server| server.variable(PREFIX_VARIABLE)).is_none() {
        set = set.identified_by(&[PREFIX_VARIABLE]);
    }
    notebook.run_state().apply(set, PowerSwitch::replicas(1))
}

/// Maps fields of the rendered pod template back to fields of the Notebook. berth may insert a variable before some of
/// the user's, so a variable's index in the template can differ from its index in the Notebook.
fn origin(written: &PodSpec, rendered: &PodSpec) -> Origin {
    let mut origin = Origin::derived(admit::POD_SPEC);
    if let Some((written, rendered)) = written.first_container().zip(rendered.first_container()) {
        let variable = |spec: FieldPath, index| spec.item("containers", 0).item("env", index);
        let mut rendered_env = rendered.env().enumerate();
        for (index, own) in written.env().enumerate() {
            let rendered_index = rendered_env
                .find(|(_, variable)| variable.name() == own.name())
                .map(|(rendered_index, _)| rendered_index);
            if let Some(rendered_index) = rendered_index.filter(|rendered_index| *rendered_index != index) {
                origin =
                    origin.mapping(variable(["spec"].into(), rendered_index), variable(admit::POD_SPEC.into(), index));
            }
        }
    }
    origin.mapping(["spec"], admit::POD_SPEC).mapping(["metadata"], ["metadata"])
}

/// Returns the Notebook's labels without those that a restore adds, so that a restored Notebook gets the same pod
/// template as the original.
fn copied_labels(notebook: &Notebook) -> Labels {
    let mut labels = notebook.metadata.labels.clone();
    labels.retain(|key, _| !key.starts_with(restore::LABEL_PREFIX));
    labels
}

fn pod_metadata(kind: &Notebooks, notebook: &Notebook) -> Value {
    let mut labels = copied_labels(notebook);
    labels.extend(["statefulset", "notebook-name"].map(|key| (key.to_owned(), notebook.name().to_owned())));
    let is_copied = |key: &str| {
        !key.contains("kubectl") && !key.contains("notebook") && key != STOPPED && !key.starts_with("berth.dev/")
    };
    let copied = notebook.metadata.annotations.0.iter().filter(|(key, _)| is_copied(key));
    let mut annotations: BTreeMap<&str, &str> = kind.shared.autoscaler_annotations();
    annotations.extend(copied.map(|(key, value)| (key.as_str(), value.as_str())));
    json!({"labels": labels, "annotations": (!annotations.is_empty()).then_some(annotations)})
}

/// Returns the user's pod spec with berth's defaults added. The defaults are never written to the Notebook itself.
fn pod_spec<'a>(kind: &Notebooks, notebook: &'a Notebook) -> PodSpec<'a> {
    let mut spec = notebook.pod_spec();
    if let Some(mut server) = spec.first_container_mut() {
        server.default_working_dir(super::WORKING_DIR);
        server.default_port("notebook-port", PORT);
        if kind.settings.notebook_enable_lab {
            server.default_variable("JUPYTER_ENABLE_LAB", "TRUE");
        }
        server.default_variable(PREFIX_VARIABLE, &notebook.base_path());
    }
    // With service links, a Notebook named `jupyter` would give every later pod in the namespace the variable
    // `JUPYTER_PORT=tcp://...`, which makes Jupyter exit.
    spec.default_to_no_service_links();
    spec.default_to_last_lines();
    if kind.settings.notebook_fs_group && !spec.has_security_context() {
        spec.set_fs_group(100);
    }
    if kind.shared.readiness_probe {
        readiness::add_probe(&mut spec, &target_port(notebook));
    }
    spec
}

fn target_port(notebook: &Notebook) -> Value {
    notebook.pod_spec().first_container().and_then(Container::first_port).unwrap_or(PORT).into()
}

fn service(notebook: &Notebook, cx: Context, plan: &mut Plan) -> Result<(), Unknown> {
    let name = notebook.name();
    if cx.owned::<Service>(&notebook.metadata, name)?.is_some_and(|live| live.is_headless()) {
        // The earliest upstream controller created a headless Service. A headless Service maps no ports and cannot be
        // converted in place, so it is deleted here and created again in a later pass.
        plan.unwanted.push((&SERVICE, name.to_owned()));
    } else {
        let target = target_port(notebook);
        let port_name =
            Some(format!("http-{name}")).filter(|port| is_label(port)).unwrap_or("http-notebook".to_owned());
        plan.children.push(Child::service(json!({"name": name}), &json!(selector(notebook)), (&port_name, 80, target)));
    }
    Ok(())
}

pub fn endpoint(kind: &Notebooks, notebook: &Notebook) -> Endpoint {
    let prefix = notebook.prefix();
    Endpoint {
        rewrite: Rewrite::chosen_or(notebook.annotation(REWRITE).unwrap_or_default(), &prefix),
        prefix,
        headers: Some(headers(notebook).unwrap_or_default()),
        host: kind.shared.service_host(notebook.namespace(), notebook.name()),
        port: 80,
        target_port: target_port(notebook),
        ..Endpoint::default()
    }
}

fn replace_superseded_pod(notebook: &Notebook, cx: Context, plan: &mut Plan) -> Result<(), Unknown> {
    if let Some(pod) = notebook.pod(cx)?
        && let Some(set) = notebook.stateful_set(cx)?
    {
        plan.deletions.extend(superseded::deletion(&set, pod));
    }
    Ok(())
}
