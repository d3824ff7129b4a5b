//! A UserServer's pod. It is planned only while it is missing, so no edit of the Hub can restart or change it.

use std::time::Duration;

use serde_json::json;

use super::{PORT_LABEL, REVISION_LABEL, SERVER_LABEL, UserServers, home};
use crate::framework::cause::{Cause, Reason, Step};
use crate::framework::child::Child;
use crate::framework::plan::{ParentPatch, Plan, Safeguard};
use crate::framework::view::{Context, Unknown};
use crate::k8s::condition::{Conditions, READY};
use crate::k8s::json::fingerprint;
use crate::k8s::resource::{NETWORK_POLICY, POD, RESOURCE_QUOTA};
use crate::k8s::types::Claim;
use crate::kinds::hub::hubs::policy_name;
use crate::kinds::hub::pod::Launch;
use crate::kinds::hub::usage::SIZE_LABEL;
use crate::kinds::hub::{HUB_LABEL, Hub, OWNER, SAFE_START, UserServer};
use crate::workspace::lifecycle::RESTART;

/// The annotation with the generation of the UserServer at the pod's start. It makes each start a new write, so that
/// several starts in a minute are not taken for a pod that somebody keeps deleting.
const GENERATION: &str = "berth.dev/generation";

pub fn of(kind: &UserServers, server: &UserServer, cx: Context) -> Plan {
    let mut plan = Plan::default();
    if server.spec.running {
        plan.attempt(|plan| run(kind, server, cx, plan));
    } else {
        stop(server, &mut plan);
    }
    plan.attempt(|plan| home::plan_record(server, cx, plan));
    plan
}

fn stop(server: &UserServer, plan: &mut Plan) {
    // As a safeguard, the deletion is carried out even if the UserServer is invalid.
    plan.safeguards.push(Safeguard::Delete(&POD, server.name().to_owned()));
    if server.annotation(SAFE_START).is_some() && server.annotation(RESTART).is_none() {
        plan.parent_patches
            .push(ParentPatch { patch: json!({"metadata": {"annotations": {SAFE_START: null}}}), stop: None });
    }
}

fn run(kind: &UserServers, server: &UserServer, cx: Context, plan: &mut Plan) -> Result<(), Unknown> {
    let stored_reason = server.status.conditions.of_type(READY).map(|ready| ready.reason());
    match server.pod(cx)? {
        // A pod that has failed is the only trace of why, so it stays until the status has that.
        Some(pod) if pod.is_finished() && !pod.metadata.is_terminating() => {
            if stored_reason == Some(&Reason::PodFailed.name()) {
                plan.unwanted.push((&POD, server.name().to_owned()));
            }
            plan.revisit_at(cx.now + Duration::from_secs(1));
            return Ok(());
        }
        Some(_) => return Ok(()),
        None => {}
    }
    if stored_reason == Some(&Reason::QuotaExceeded.name()) {
        // Reading the quotas makes a change of their use wake this server.
        for key in cx.view.keys(&RESOURCE_QUOTA, server.namespace())? {
            cx.exists(&RESOURCE_QUOTA, server.namespace(), &key.name)?;
        }
    }
    let children = match kind.valid_hub(server, cx)? {
        Ok(hub) => children(kind, server, &hub, cx)?,
        Err(cause) => Err(cause),
    };
    match children {
        Ok(children) => plan.children.extend(children),
        Err(cause) => plan.block(cause),
    }
    Ok(())
}

/// Returns what a start must create, or why it cannot go ahead.
fn children(
    kind: &UserServers,
    server: &UserServer,
    hub: &Hub,
    cx: Context,
) -> Result<Result<Vec<Child>, Cause>, Unknown> {
    // Admission refuses such a home, but a UserServer may have bypassed it.
    let older =
        home::rival(server, cx)?.filter(|other| other.metadata.creation_order() < server.metadata.creation_order());
    if let Some(other) = older {
        return Ok(Err(
            Reason::OfKind("HomeTaken").because(format!("its home overlaps that of UserServer {:?}", other.name()))
        ));
    }
    let needs_policy = kind.gate.is_some() && kind.shared.isolation.has_network_policies();
    if needs_policy && !cx.exists(&NETWORK_POLICY, server.namespace(), &policy_name(hub.name()))? {
        return Ok(Err(Step::Node.because("waiting for the Hub's NetworkPolicy")));
    }
    let live_claim = cx.get::<Claim>(server.namespace(), &server.spec.home.claim)?;
    let claim = home::claim(server, &hub.spec).filter(|_| live_claim.is_none_or(|it| it.metadata.is_terminating()));
    Ok(server.launch(hub).map(|launch| claim.into_iter().chain([pod(kind, server, launch)]).collect()))
}

fn pod(kind: &UserServers, server: &UserServer, launch: Launch) -> Child {
    let mut spec = launch.pod_spec();
    if !launch.home.sub_path.is_empty() && !server.status.has_home {
        spec = launch.with_new_folder(spec);
    }
    let labels = json!({
        HUB_LABEL: server.spec.hub,
        SERVER_LABEL: server.name(),
        SIZE_LABEL: launch.size.name,
        PORT_LABEL: launch.image.server_port().to_string(),
        REVISION_LABEL: revision(launch),
    });
    let metadata =
        json!({"name": server.name(), "labels": labels, "annotations": kind.shared.autoscaler_annotations()});
    let pod = Child::new(&POD, json!({"metadata": metadata, "spec": spec.into_json()}))
        .annotated(OWNER, launch.user)
        .annotated(GENERATION, &server.metadata.generation.to_string());
    Child { generated: launch.image.secret_variable(), ..pod }
}

/// Returns a fingerprint that changes when a start would give another pod.
pub fn revision(launch: Launch) -> String {
    fingerprint(Launch { is_safe: false, ..launch }.pod_spec().into_json())
}
