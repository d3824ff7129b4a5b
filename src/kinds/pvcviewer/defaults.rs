//! The defaults that the mutating webhook fills in: the pod spec, networking, and the node affinity for a ReadWriteOnce
//! claim.
//!
//! This module works on JSON, because it must tell an absent field from an empty one and leave everything else exactly
//! as the user sent it.

use serde::Deserialize;
use serde_json::{Value, json};

use super::admit::{DEFAULTS_UNREADABLE, NOT_PUBLISHED, POD_SPEC, PUBLISHED};
use super::api::Networking;
use super::file_browser::{PATH_VARIABLES, VOLUME};
use super::{CHILD_PREFIX, PvcViewers, affinity, file_browser};
use crate::framework::finding::Finding;
use crate::framework::view::Context;
use crate::k8s::json::Json;
use crate::k8s::names::{is_label, is_subdomain};
use crate::k8s::object::Object;
use crate::k8s::pod_spec::{Container, PodSpec};
use crate::k8s::yaml;

const BASE_PREFIX: &str = "/pvcviewers";
const ENABLED: [&str; 3] = ["spec", "networking", "enabled"];
const NODE: &[&str] = &["metadata", "annotations", affinity::NODE];

pub fn fill(kind: &PvcViewers, viewer: &mut Object, old: Option<&Object>, cx: Context) -> Vec<Finding> {
    if !viewer.spec().is_object() {
        return Vec::new();
    }
    // Remove berth's affinity term first, so that the steps below see only what the user wrote.
    let stored_node = old.and_then(|old| old.annotation(affinity::NODE));
    let sent_node = viewer.annotation(affinity::NODE).or(stored_node).map(str::to_owned);
    remove_affinity_term(viewer, sent_node.as_deref());
    let old = old.cloned().map(|mut old| {
        remove_affinity_term(&mut old, stored_node);
        old
    });
    let disabled_warning = old.as_ref().and_then(|old| keep_networking_disabled(viewer, old));
    if old.is_none() && networking(viewer).is_on() {
        correct_base_url_namespace(viewer);
    }
    match fill_pod_spec_and_networking(kind, viewer, old.as_ref(), cx) {
        Ok(warning) => {
            let is_unchanged = old.is_some_and(|old| old.spec() == viewer.spec());
            let node = if is_unchanged { stored_node.map(str::to_owned) } else { holder_node(viewer, stored_node, cx) };
            add_affinity_term(viewer, node);
            disabled_warning.or(warning).into_iter().collect()
        }
        Err(error) => vec![error],
    }
}

fn pod_spec(viewer: &Object) -> PodSpec<'_> {
    PodSpec::new(&viewer.spec()["podSpec"])
}

fn networking(viewer: &Object) -> Networking {
    Networking::deserialize(&viewer.spec()["networking"]).unwrap_or_default()
}

/// Restores `networking.enabled: false` if an update leaves the field out. A client that does not know the field drops
/// it from every object that it updates, which would publish the viewer again.
fn keep_networking_disabled(viewer: &mut Object, old: &Object) -> Option<Finding> {
    let sent = networking(viewer);
    if networking(old).enabled != Some(false) || !viewer.spec()["networking"]["enabled"].is_null() {
        return None;
    }
    viewer.set(&ENABLED, false);
    let finding =
        NOT_PUBLISHED.at(ENABLED, "the update leaves this out, so it stays false and the viewer has no route");
    sent.is_on().then(|| finding.fix("Set it to true to publish the viewer"))
}

/// Rewrites the file browser's base URL variables to the viewer's own namespace. A viewer that is restored into another
/// namespace arrives with the original's path in them.
fn correct_base_url_namespace(viewer: &mut Object) {
    let networking = networking(viewer);
    let own = networking.prefix(viewer.namespace(), viewer.name());
    let end = format!("/{}/", viewer.name());
    let Some(Value::Array(env)) = viewer.json_mut().pointer_mut("/spec/podSpec/containers/0/env") else { return };
    for variable in env.iter_mut().filter(|variable| PATH_VARIABLES.contains(&variable["name"].text())) {
        let rest = variable["value"].text().strip_prefix(&format!("{}/", networking.base_prefix));
        if rest.and_then(|rest| rest.strip_suffix(&end)).is_some_and(is_label) {
            variable.set(&["value"], own.as_str());
        }
    }
}

fn remove_affinity_term(viewer: &mut Object, node: Option<&str>) {
    if node.is_some() && viewer.spec().get("podSpec").is_some() {
        viewer.set(&POD_SPEC, affinity::without_node_preference(pod_spec(viewer), node).into_json());
    }
}

fn add_affinity_term(viewer: &mut Object, node: Option<String>) {
    let Some(node) = node else {
        viewer.unset(NODE);
        return;
    };
    let mut with_affinity = pod_spec(viewer);
    with_affinity.prefer_node(&node);
    viewer.set(&POD_SPEC, with_affinity.into_json());
    viewer.set(NODE, node);
}

/// Returns the node that the viewer should prefer. If the view cannot answer yet, the stored node is kept, and the
/// reconciler corrects the Deployment later.
fn holder_node(viewer: &Object, stored: Option<&str>, cx: Context) -> Option<String> {
    if viewer.spec()["rwoScheduling"] != true {
        return None;
    }
    affinity::holder_node(viewer.namespace(), viewer.name(), viewer.spec()["pvc"].text(), cx)
        .unwrap_or_else(|_| stored.map(str::to_owned))
}

/// Returns `Ok` with any warning about networking, or `Err` if the default pod spec cannot be read.
fn fill_pod_spec_and_networking(
    kind: &PvcViewers,
    viewer: &mut Object,
    old: Option<&Object>,
    cx: Context,
) -> Result<Option<Finding>, Finding> {
    let outdated = old.filter(|old| default_is_outdated(kind, viewer, old, cx));
    let needs_pod = pod_spec(viewer).is_blank() || outdated.is_some();
    if needs_pod && !is_subdomain(viewer.spec()["pvc"].text()) {
        // The claim name is invalid. A pod spec built from it would only repeat that error, in fields that the user
        // never wrote.
        return Ok(None);
    }
    let image = outdated.and_then(image_of).unwrap_or(&kind.settings.pvcviewer_image);
    if needs_pod {
        viewer.set(&POD_SPEC, default_pod(kind, viewer, image, cx)?);
    }
    let base_prefix = networking(viewer).base_prefix;
    let warning = fill_networking(kind, viewer, old);
    // Networking took its port from the pod spec, but the pod spec also contains the base prefix. If the prefix was
    // just filled in, build the pod spec again.
    if needs_pod && base_prefix != networking(viewer).base_prefix {
        viewer.set(&POD_SPEC, default_pod(kind, viewer, image, cx)?);
    }
    Ok(warning)
}

/// Whether the default pod spec must be built again. That is so if the viewer still has the unedited default, and this
/// update changes the claim or the base prefix, which the default contains.
fn default_is_outdated(kind: &PvcViewers, viewer: &Object, old: &Object, cx: Context) -> bool {
    let new_spec = viewer.spec();
    let old_spec = old.spec();
    let base = |viewer| Some(networking(viewer)).filter(Networking::is_on).map(|networking| networking.base_prefix);
    let is_affected = new_spec["pvc"] != old_spec["pvc"] || (base(viewer).is_some() && base(viewer) != base(old));
    if !is_affected || new_spec["podSpec"] != old_spec["podSpec"] {
        return false;
    }
    // The default may have been built under another `--pvcviewer-image`, or before `generateName` gave the viewer its
    // name. So the comparison uses the stored image, and is tried both with and without the name.
    let mut nameless = old.clone();
    nameless.unset(&["metadata", "name"]);
    let completed = |mut spec: PodSpec| {
        file_browser::complete(&mut spec);
        spec.canonical()
    };
    [old, &nameless].into_iter().any(|as_created| {
        default_pod(kind, as_created, image_of(old).unwrap_or_default(), cx)
            .is_ok_and(|default| completed(PodSpec::owned(default)) == completed(pod_spec(old)))
    })
}

fn image_of(viewer: &Object) -> Option<&str> {
    viewer.spec()["podSpec"]["containers"][0]["image"].as_str()
}

/// Returns the pod spec from `--pvcviewer-pod-spec`, or else a file browser that runs `image`. In both cases the claim
/// is added as a volume.
fn default_pod(kind: &PvcViewers, viewer: &Object, image: &str, cx: Context) -> Result<Value, Finding> {
    let mut pod_spec = match &kind.settings.pvcviewer_pod_spec {
        None => Value::Null,
        Some(path) => {
            let parsed = cx.view.file(path).map_err(|error| error.to_string()).and_then(|text| yaml::parse(&text));
            let checked = parsed.and_then(|spec| {
                if spec.is_object() || spec.is_null() { Ok(spec) } else { Err("it holds no mapping".to_owned()) }
            });
            checked.map_err(|error| {
                DEFAULTS_UNREADABLE
                    .at(POD_SPEC, format!("berth cannot read its default pod spec, {}: {error}", path.display()))
                    .fix("Tell your administrator, or write a podSpec yourself")
            })?
        }
    };
    if pod_spec.is_blank() {
        let path_of = |name: &str| networking(viewer).prefix(viewer.namespace(), name);
        pod_spec = file_browser::pod_spec(image, viewer.name(), path_of);
    }
    let others = pod_spec["volumes"].items().iter().filter(|volume| volume["name"] != VOLUME).cloned();
    let volumes: Value = others
        .chain([json!({"name": VOLUME, "persistentVolumeClaim": {"claimName": viewer.spec()["pvc"].text()}})])
        .collect();
    pod_spec.set(&["volumes"], volumes);
    Ok(pod_spec)
}

fn fill_networking(kind: &PvcViewers, viewer: &mut Object, old: Option<&Object>) -> Option<Finding> {
    const FIELD: [&str; 2] = ["spec", "networking"];
    let port = pod_spec(viewer).first_container().and_then(Container::first_port);
    let block = &viewer.spec()["networking"];
    let is_implied = block.is_null();
    match old {
        Some(old) if is_implied => {
            let finding = NOT_PUBLISHED.at(FIELD, "the block was removed, so the Service and the route are deleted");
            return networking(old).is_on().then(|| finding.fix("Put it back to publish the viewer again"));
        }
        Some(old) if old.spec()["networking"] == *block => return None,
        None if is_implied => {
            if !kind.settings.pvcviewer_default_networking {
                return None;
            }
            if port.is_none() {
                let finding = NOT_PUBLISHED
                    .at(FIELD, "the first container declares no port, so the viewer gets no Service and no route");
                return Some(finding.fix("Set networking.targetPort to publish it"));
            }
        }
        _ if !networking(viewer).is_on() => return None,
        _ => {}
    }
    let written = networking(viewer);
    if written.base_prefix.is_empty() {
        viewer.set(&["spec", "networking", "basePrefix"], BASE_PREFIX);
    }
    if let Some(port) = port.filter(|_| written.port().is_none()) {
        viewer.set(&["spec", "networking", "targetPort"], port);
    }
    if !is_implied {
        return None;
    }
    let name = if viewer.name().is_empty() { "<name>" } else { viewer.name() };
    let phrase = match kind.shared.backend().is_some()
        || kind.shared.gated(&super::INFO).is_some_and(|gate| gate.is_behind_gate)
    {
        false => format!("gets the Service {CHILD_PREFIX}{name}, with the path"),
        true => "is published at".to_owned(),
    };
    let finding = PUBLISHED.at(FIELD, format!("the viewer {phrase} {BASE_PREFIX}/{}/{name}/", viewer.namespace()));
    Some(finding.fix("To keep it private, set networking.enabled to false"))
}
