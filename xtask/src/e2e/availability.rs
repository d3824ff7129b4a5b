//! What happens to berth itself: an upgrade, a new CA, a crash, an outage and its removal.

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::stage::{NAMESPACE, Stage, TIMEOUT};
use super::traffic::{stopped_notebook, without_a_failed_call};
use super::workloads::{self, STOPPED};
use crate::certificates::{served, trusted_bundle};
use crate::testbed::{SYSTEM_NAMESPACE, wait_for};
use crate::{chart, node};

/// To a new image, and with a setting that would change the Notebook's pod.
pub fn rolling_upgrade(stage: &Stage) -> Result<()> {
    let before = stage.replicas()?;
    stage.node.tag(&stage.release.image_name, "localhost/berth:next")?;
    without_a_failed_call(stage, || {
        stage.install(&["--set=image.tag=next", "--set=settings.notebook-enable-lab=true"])?;
        let after = stage.replicas()?;
        ensure!(after.iter().all(|replica| !before.contains(replica)), "an old replica is still there");
        Ok(())
    })
}

pub fn ca_rotation(stage: &Stage) -> Result<()> {
    let (old, replicas) = (trusted_bundle(&stage.api)?, stage.replicas()?);
    without_a_failed_call(stage, || {
        let rotate = json!({"metadata": {"annotations": {"berth.dev/rotate": "true"}}});
        stage.api.merge_patch("v1", "Secret", SYSTEM_NAMESPACE, "berth-ca", &rotate)?;
        let new = wait_for("the old CA to be retired", TIMEOUT, || {
            trusted_bundle(&stage.api).map(|bundle| Some(bundle).filter(|bundle| !bundle.contains(&old)))
        })?;
        replicas.iter().try_for_each(|replica| served(replica.webhook, &new, None).map(drop))
    })
}

pub fn failover(stage: &Stage) -> Result<()> {
    let [first, second] = &stage.replicas()?;
    let (leader, follower) = wait_for("one leader", TIMEOUT, || {
        anyhow::Ok(match (first.is_leader()?, second.is_leader()?) {
            (true, false) => Some((first, second)),
            (false, true) => Some((second, first)),
            _ => None,
        })
    })?;
    let cordon =
        |is_on: bool| stage.api.merge_patch("v1", "Node", "", node::NAME, &json!({"spec": {"unschedulable": is_on}}));
    // As when its node is lost: neither a restarted container nor a new pod may stand for election.
    cordon(true)?;
    stage.node.kill(&leader.container)?;
    stage.api.delete("v1", "Pod", SYSTEM_NAMESPACE, &leader.name)?;
    wait_for("the follower to lead", TIMEOUT, || follower.is_leader())?;
    stage.api.create(&stopped_notebook("spare", 0))?;
    wait_for("it to reconcile", TIMEOUT, || stage.api.get("apps/v1", "StatefulSet", NAMESPACE, "spare"))?;
    cordon(false)?;
    stage.replicas().map(drop)
}

pub fn outage(stage: &Stage) -> Result<()> {
    let spare = || stage.api.get("apps/v1", "StatefulSet", NAMESPACE, "spare");
    workloads::annotate(stage, "spare", STOPPED, Value::Null)?;
    wait_for("the spare Notebook to run", TIMEOUT, || {
        spare().map(|set| set.unwrap_or_default()["status"]["readyReplicas"] == 1)
    })?;

    stage.api.merge_patch(
        "apps/v1",
        "Deployment",
        SYSTEM_NAMESPACE,
        "berth/scale",
        &json!({"spec": {"replicas": 0}}),
    )?;
    wait_for("berth's pods to go", TIMEOUT, || stage.operator_pods().map(|pods| pods.is_empty()))?;
    let refusal = stage.api.try_create(&stopped_notebook("unjudged", 0))?;
    ensure!(refusal.to_string().contains("failed calling webhook"), "a new Notebook got {refusal}");

    workloads::annotate(stage, "spare", STOPPED, "now".into()).context("stopping the Notebook")?;
    stage.api.delete("kubeflow.org/v1", "Notebook", NAMESPACE, "spare")?;
    wait_for("its pod to be collected", TIMEOUT, || {
        stage.api.get("v1", "Pod", NAMESPACE, "spare-0").map(|pod| pod.is_none())
    })
}

pub fn uninstall(stage: &Stage) -> Result<()> {
    chart::uninstall(stage.node.cluster())?;
    ensure!(stage.api.get("apps/v1", "Deployment", SYSTEM_NAMESPACE, "berth")?.is_none(), "berth is still installed");
    for object in workloads::objects()? {
        let [api_version, kind, name] = [&object["apiVersion"], &object["kind"], &object["metadata"]["name"]]
            .map(|text| text.as_str().unwrap_or_default());
        let live = stage.api.get(api_version, kind, NAMESPACE, name)?;
        ensure!(live.is_some_and(|live| live["metadata"]["deletionTimestamp"].is_null()), "the {kind} {name} is gone");
    }
    // No webhook is left to refuse this.
    stage.api.apply(&stopped_notebook("unjudged", 0))?;
    workloads::pods_are_undisturbed(stage)
}
