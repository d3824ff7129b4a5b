//! What the mutating webhook fills in: the pod spec, networking, and the node of a ReadWriteOnce claim.

use serde_json::{Value, json};

use super::admit::{DEFAULTS_UNREADABLE, NOT_PUBLISHED, PUBLISHED};
use super::api::Networking;
use super::{Controller, affinity, render};
use crate::model::finding::Finding;
use crate::model::json::Json;
use crate::model::object::Object;
use crate::model::pod::canonical;
use crate::model::route::Mode;
use crate::model::view::Context;
use crate::model::yaml;

const BASE_PREFIX: &str = "/pvcviewers";
const VOLUME: &str = "viewer-volume";
const POD_SPEC: &[&str] = &["spec", "podSpec"];

pub fn fill(controller: &Controller, viewer: &mut Object, old: Option<&Object>, cx: Context) -> Vec<Finding> {
    if !viewer["spec"].is_object() {
        return Vec::new();
    }
    // Our own term comes out first, so that all that follows sees only what the user wrote.
    let stored_node = old.and_then(|old| old.annotation(affinity::NODE));
    if let Some(node) = viewer.annotation(affinity::NODE).or(stored_node).map(str::to_owned)
        && let Some(pod_spec) = viewer.pointer_mut("/spec/podSpec")
    {
        affinity::remove(pod_spec, &node);
    }
    let old = old.map(|old| {
        let mut written = old.clone();
        written.set(POD_SPEC, affinity::users_pod_spec(old));
        written
    });

    let outdated = old.as_ref().filter(|old| default_is_outdated(controller, viewer, old, cx));
    let needs_pod = viewer["spec"]["podSpec"].is_blank() || outdated.is_some();
    let image = outdated.and_then(image_of).unwrap_or(&controller.settings.pvcviewer_image);
    let default =
        |viewer: &mut Object| default_pod(controller, viewer, image, cx).map(|pod_spec| viewer.set(POD_SPEC, pod_spec));
    if needs_pod && let Err(finding) = default(viewer) {
        return vec![finding];
    }
    let base_prefix = Networking::of(viewer).base_prefix;
    let findings = networking(controller, viewer, old.as_ref()).into_iter().collect();
    // The port came from the pod spec, and the pod spec now needs the prefix.
    if needs_pod
        && base_prefix != Networking::of(viewer).base_prefix
        && let Err(finding) = default(viewer)
    {
        return vec![finding];
    }

    let node = match &old {
        Some(old) if old["spec"] == viewer["spec"] => stored_node.map(str::to_owned),
        _ => affinity::holder_node(viewer, stored_node, cx),
    };
    match node {
        Some(node) => {
            viewer.slot(POD_SPEC).into_iter().for_each(|pod_spec| affinity::prefer(pod_spec, &node));
            viewer.set(&["metadata", "annotations", affinity::NODE], node);
        }
        None => drop(viewer.unset(&["metadata", "annotations", affinity::NODE])),
    }
    findings
}

/// Whether the pod spec is still the one that was filled in, and an edit has changed the claim or prefix that it holds.
fn default_is_outdated(controller: &Controller, viewer: &Object, old: &Object, cx: Context) -> bool {
    let (new_spec, old_spec) = (&viewer["spec"], &old["spec"]);
    let base = |viewer| Networking::published(viewer).map(|networking| networking.base_prefix);
    let is_affected = new_spec["pvc"] != old_spec["pvc"] || (base(viewer).is_some() && base(viewer) != base(old));
    if !is_affected || new_spec["podSpec"] != old_spec["podSpec"] {
        return false;
    }
    // It may have been filled in under another image setting, or before generateName had given the viewer its name.
    let mut nameless = old.clone();
    nameless.unset(&["metadata", "name"]);
    [old, &nameless].into_iter().any(|as_created| {
        default_pod(controller, as_created, image_of(old).unwrap_or_default(), cx)
            .is_ok_and(|default| canonical::spec(&default) == canonical::spec(&old_spec["podSpec"]))
    })
}

fn image_of(viewer: &Object) -> Option<&str> {
    viewer["spec"]["podSpec"]["containers"][0]["image"].as_str()
}

/// `image` is the built-in file browser's.
fn default_pod(controller: &Controller, viewer: &Object, image: &str, cx: Context) -> Result<Value, Finding> {
    let mut pod_spec = match &controller.settings.pvcviewer_pod_spec {
        None => Value::Null,
        Some(path) => {
            let parsed = cx.view.file(path).map_err(|error| error.to_string()).and_then(|text| yaml::parse(&text));
            let checked = parsed.and_then(|spec| {
                if spec.is_object() || spec.is_null() { Ok(spec) } else { Err("it holds no mapping".to_owned()) }
            });
            checked.map_err(|error| {
                DEFAULTS_UNREADABLE
                    .at("spec.podSpec", format!("berth cannot read its default pod spec, {}: {error}", path.display()))
                    .fix("Tell your administrator, or write a podSpec yourself")
            })?
        }
    };
    if pod_spec.is_blank() {
        pod_spec = json!({"containers": [file_browser(image, viewer)]});
    }
    let others = pod_spec["volumes"].items().iter().filter(|volume| volume["name"] != VOLUME).cloned();
    let volumes: Value = others
        .chain([json!({"name": VOLUME, "persistentVolumeClaim": {"claimName": viewer["spec"]["pvc"].text()}})])
        .collect();
    pod_spec.set(&["volumes"], volumes);
    Ok(pod_spec)
}

fn file_browser(image: &str, viewer: &Object) -> Value {
    let variable = |name: &str, value: &str| json!({"name": name, "value": value});
    let mut env = vec![
        variable("FB_ADDRESS", "0.0.0.0"),
        variable("FB_PORT", "8080"),
        variable("FB_DATABASE", "/tmp/filebrowser.db"),
        variable("FB_NOAUTH", "true"),
    ];
    let mut name = viewer.name();
    if name.is_empty() {
        // With generateName there is no name yet, so the pod reads it from its own label.
        let label = format!("metadata.labels['{}']", render::NAME_LABEL);
        env.push(json!({"name": "VIEWER_NAME", "valueFrom": {"fieldRef": {"fieldPath": label}}}));
        name = "$(VIEWER_NAME)";
    }
    let networking = Networking::of(viewer);
    env.push(variable("FB_BASEURL", &networking.prefix(viewer.namespace(), name)));
    json!({
        "name": "pvcviewer",
        "image": image,
        "ports": [{"containerPort": 8080, "protocol": "TCP"}],
        "env": env,
        "workingDir": "/data",
        "volumeMounts": [{"name": VOLUME, "mountPath": "/data"}],
    })
}

fn networking(controller: &Controller, viewer: &mut Object, old: Option<&Object>) -> Option<Finding> {
    const FIELD: &str = "spec.networking";
    let port = viewer["spec"]["podSpec"]["containers"][0]["ports"][0]["containerPort"].as_i64();
    let block = &viewer["spec"]["networking"];
    let is_implied = block.is_null();
    match old {
        Some(old) if is_implied => {
            let finding = NOT_PUBLISHED.at(FIELD, "the block was removed, so the Service and the route are deleted");
            return Networking::published(old).map(|_| finding.fix("Put it back to publish the viewer again"));
        }
        Some(old) if old["spec"]["networking"] == *block => return None,
        None if is_implied => {
            // The built-in viewer has no login, and a bare HTTPRoute has nothing in front of it.
            let is_guarded = controller.routing.mode != Mode::GatewayApi || controller.routing.route_filter.is_some();
            if !controller.settings.pvcviewer_default_networking.unwrap_or(is_guarded) {
                return None;
            }
            if port.is_none() {
                let finding = NOT_PUBLISHED
                    .at(FIELD, "the first container declares no port, so the viewer gets no Service and no route");
                return Some(finding.fix("Set networking.targetPort to publish it"));
            }
        }
        _ if Networking::published(viewer).is_none() => return None,
        _ => {}
    }
    let written = Networking::of(viewer);
    if written.base_prefix.is_empty() {
        viewer.set(&["spec", "networking", "basePrefix"], BASE_PREFIX);
    }
    if let Some(port) = port.filter(|_| written.port().is_none()) {
        viewer.set(&["spec", "networking", "targetPort"], port);
    }
    is_implied.then(|| {
        let name = if viewer.name().is_empty() { "<name>" } else { viewer.name() };
        let place = match controller.routing.mode {
            Mode::None => format!("gets the Service {}{name}, with the path", render::CHILD_PREFIX),
            _ => "is published at".to_owned(),
        };
        let finding = PUBLISHED.at(FIELD, format!("the viewer {place} {BASE_PREFIX}/{}/{name}/", viewer.namespace()));
        finding.fix("To keep it private, set networking.enabled to false")
    })
}
