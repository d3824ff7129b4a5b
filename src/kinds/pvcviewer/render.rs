//! A viewer's Deployment, Service and route.

use k8s_openapi::apimachinery::pkg::util::intstr::IntOrString;
use serde::Deserialize;
use serde_json::json;

use super::api::Networking;
use super::{Controller, admit, affinity};
use crate::model::child::{Child, Origin, Plan, Rollout};
use crate::model::json::Json;
use crate::model::object::Object;
use crate::model::pod::canonical;
use crate::model::resource::{DEPLOYMENT, SERVICE};
use crate::model::route::{self, Mode, Route, Rule};
use crate::model::view::Context;

pub const CHILD_PREFIX: &str = "pvcviewer-";
/// The Volumes web app finds the viewer of a pod by this label.
pub const NAME_LABEL: &str = "app.kubernetes.io/name";
pub const PART_OF: (&str, &str) = ("app.kubernetes.io/part-of", "pvc-viewer");

pub fn child_name(viewer: &Object) -> String {
    format!("{CHILD_PREFIX}{}", viewer.name())
}

impl Networking {
    pub(super) fn of(viewer: &Object) -> Self {
        Self::deserialize(&viewer["spec"]["networking"]).unwrap_or_default()
    }

    /// The block, if it is on. Upstream's webhook stores "off" as a block of zero values.
    pub(super) fn published(viewer: &Object) -> Option<Self> {
        let block = Self::of(viewer);
        let has_text = [&block.base_prefix, &block.rewrite, &block.timeout].iter().any(|text| !text.is_empty());
        block.enabled.unwrap_or(has_text || block.port().is_some()).then_some(block)
    }

    pub(super) fn port(&self) -> Option<&IntOrString> {
        self.target_port
            .as_ref()
            .filter(|port| **port != IntOrString::Int(0) && **port != IntOrString::String(String::new()))
    }

    pub(super) fn prefix(&self, namespace: &str, name: &str) -> String {
        format!("{}/{namespace}/{name}/", self.base_prefix)
    }
}

pub fn plan(controller: &Controller, viewer: &Object, cx: Context) -> Plan {
    let (spec, name) = (&viewer["spec"], child_name(viewer));
    let labels = json!({NAME_LABEL: viewer.name(), "app.kubernetes.io/instance": name, PART_OF.0: PART_OF.1});
    let metadata = json!({"name": name, "labels": labels});

    let written = affinity::users_pod_spec(viewer);
    let (placed, must_move) = affinity::place(viewer, &written, cx);
    let mut deployment = json!({
        "metadata": metadata,
        "spec": {
            "selector": {"matchLabels": labels},
            "strategy": {"type": "Recreate"},
            "template": {"metadata": {"labels": labels}},
        },
    });
    deployment.set(&["spec", "template", "spec"], placed);
    let mut plan = Plan::default();
    plan.children.push(Child {
        rollout: Some(Rollout {
            inputs: vec![canonical::spec(&written), spec["pvc"].text().into(), (spec["rwoScheduling"] == true).into()]
                .into(),
            forced: must_move,
        }),
        origin: Some(Origin::pod_spec("spec.podSpec")),
        ..Child::new(&DEPLOYMENT, deployment).managing(&[&["spec", "strategy"]])
    });

    let Some(networking) = &Networking::published(viewer) else {
        route::withdraw(&name, &mut plan);
        plan.unwanted.push((&SERVICE, name));
        return plan;
    };
    plan.children.push(Child::service(
        metadata,
        &labels,
        ("http", 80, networking.port().map_or(json!(80), |port| json!(port))),
    ));
    // A prefix that admission would refuse may lie inside another tenant's path. A route that exists stays as it is.
    let is_intruding = admit::prefix_is_the_viewers_own(&controller.settings, viewer, networking).is_some();
    if is_intruding && controller.routing.mode != Mode::None {
        return plan;
    }
    let (routing, prefix) = (&controller.routing, networking.prefix(viewer.namespace(), viewer.name()));
    let rule = Rule {
        rewrite: Some(if networking.rewrite.is_empty() { prefix.clone() } else { networking.rewrite.clone() }),
        prefix,
        headers: None,
        timeout: Some(networking.timeout.clone()).filter(|timeout| !timeout.is_empty()),
        host: routing.service_host(viewer.namespace(), &name),
        port: 80,
    };
    let route =
        Route { name, labels, hosts: vec!["*".to_owned()], gateways: vec![routing.gateway.clone()], rules: vec![rule] };
    routing.publish(&route, viewer, cx, &mut plan);
    plan
}
