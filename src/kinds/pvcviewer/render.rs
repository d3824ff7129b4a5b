//! A viewer's Deployment, Service and route.

use serde_json::{Value, json};

use super::api::Networking;
use super::{CHILD_PREFIX, PvcViewer, PvcViewers, admit, affinity, file_browser};
use crate::framework::child::{Child, Origin, Rollout};
use crate::framework::description::OwnRoute;
use crate::framework::plan::Plan;
use crate::framework::view::{Context, Unknown};
use crate::k8s::meta::Labels;
use crate::k8s::orphan::Orphan;
use crate::k8s::resource::{DEPLOYMENT, Resource, SERVICE};
use crate::workspace::exposure::{Endpoint, Rewrite, Timeout};
use crate::workspace::readiness;

/// The Volumes web app finds the viewer of a pod by this label.
pub const NAME_LABEL: &str = "app.kubernetes.io/name";
const PART_OF_LABEL: &str = "app.kubernetes.io/part-of";
const PART_OF: &str = "pvc-viewer";

/// Returns the name of the viewer whose pod has these labels.
pub fn viewer_of(labels: &Labels) -> Option<&str> {
    labels.get(PART_OF_LABEL).filter(|part_of| *part_of == PART_OF).and(labels.get(NAME_LABEL)).map(String::as_str)
}

/// Returns the name of the viewer whose Deployment, Service or route this is.
pub fn viewer_of_orphan<'a>(resource: &Resource, orphan: &'a Orphan) -> Option<&'a str> {
    let name = orphan.name().strip_prefix(CHILD_PREFIX)?;
    let is_child = if resource.is_route() {
        orphan.only_backend() == Some(orphan.name()) && viewer_of(&orphan.metadata.labels) == Some(name)
    } else {
        orphan.selects(PART_OF_LABEL) == Some(PART_OF) && orphan.selects(NAME_LABEL) == Some(name)
    };
    is_child.then_some(name)
}

/// Returns the labels of the viewer's children and pods.
pub fn labels(viewer: &PvcViewer) -> Labels {
    let labels =
        [(NAME_LABEL, viewer.name()), ("app.kubernetes.io/instance", &viewer.child_name()), (PART_OF_LABEL, PART_OF)];
    labels.map(|(key, value)| (key.to_owned(), value.to_owned())).into()
}

pub fn plan(kind: &PvcViewers, viewer: &PvcViewer, cx: Context) -> Plan {
    let name = viewer.child_name();
    let labels = json!(labels(viewer));
    let mut plan = Plan::default();
    let state = viewer.run_state();
    let workload = deployment(kind, viewer, &labels, cx);
    // Rendering the Deployment reads the cluster to choose a node, and those reads may have no result yet. A stop does
    // not need a node, so it scales down the existing Deployment anyway.
    if workload.is_err() && !state.is_running() {
        plan.children.push(state.apply_while_stopped(Child::existing(&DEPLOYMENT, &name)));
    }
    plan.attempt(|plan| workload.map(|workload| plan.children.push(state.apply_while_stopped(workload))));

    let Some(networking) = viewer.networking() else {
        plan.unwanted.push((&SERVICE, name));
        return plan;
    };
    let target = target_port(networking);
    plan.children.push(Child::service(json!({"name": name, "labels": labels}), &labels, ("http", 80, target)));
    plan
}

fn target_port(networking: &Networking) -> Value {
    networking.port().map_or(json!(80), |port| json!(port))
}

fn deployment(kind: &PvcViewers, viewer: &PvcViewer, labels: &Value, cx: Context) -> Result<Child, Unknown> {
    let mut written = affinity::without_node_preference(viewer.pod_spec(), viewer.annotation(affinity::NODE));
    let inputs = vec![written.canonical(), viewer.spec.pvc.as_str().into(), viewer.spec.rwo_scheduling.into()].into();
    file_browser::complete(&mut written);
    written.default_to_last_lines();
    let target = viewer.networking().map(target_port);
    // An edit of the target port must reach the readiness probe. The port cannot be added to `inputs`, because their
    // fingerprint is a stored format. So a probe of a former port forces the rollout instead.
    let live = viewer.deployment(cx)?;
    let probes_old_port =
        live.as_ref().is_some_and(|live| readiness::has_outdated_probe(live, &written, target.as_ref()));
    if let Some(target) = target.filter(|_| kind.shared.readiness_probe) {
        readiness::add_probe(&mut written, &target);
    }
    let (placed, must_move) = affinity::place(viewer, live.as_ref(), written, cx)?;
    let manifest = json!({
        "metadata": {"name": viewer.child_name(), "labels": labels},
        "spec": {"selector": {"matchLabels": labels}, "strategy": {"type": "Recreate"}, "template": {"metadata": {"labels": labels}}},
    });
    Ok(Child {
        rollout: Some(Rollout { inputs, forced: must_move || probes_old_port, ..Rollout::default() }),
        origin: Some(Origin::pod_spec(["spec", "podSpec"])),
        ..Child::workload(&DEPLOYMENT, manifest, placed).managing(&[&["spec", "strategy"]])
    })
}

pub fn route(kind: &PvcViewers, viewer: &PvcViewer) -> OwnRoute {
    // A prefix that admission would refuse may lie inside another tenant's path.
    let is_refused = |networking| admit::prefix_is_the_viewers_own(&kind.settings, viewer, networking).is_some();
    OwnRoute {
        name: viewer.child_name(),
        labels: json!(labels(viewer)),
        is_held: viewer.networking().is_some_and(is_refused),
    }
}

pub fn endpoint(kind: &PvcViewers, viewer: &PvcViewer) -> Option<Endpoint> {
    let networking = viewer.networking()?;
    let prefix = viewer.prefix()?;
    Some(Endpoint {
        rewrite: Rewrite::chosen_or(&networking.rewrite, &prefix),
        prefix,
        timeout: if networking.timeout.is_empty() {
            Timeout::None
        } else {
            Timeout::Request(networking.timeout.clone())
        },
        host: kind.shared.service_host(viewer.namespace(), &viewer.child_name()),
        port: 80,
        target_port: target_port(networking),
        ..Endpoint::default()
    })
}
