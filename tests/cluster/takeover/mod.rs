//! berth takes over what the Go controllers made, and restarts only what a user then edits.

mod legacy;
mod plan;

use std::collections::BTreeMap;
use std::sync::LazyLock;

use legacy::{decoded, disturbed, vitals};
use serde_json::{Value, json};

use crate::harness::{Namespace, PARENTS, World, condition, eventually};

const SERVE_SECRET: &str = "Secret submarine-serve-secret";
const NOTHING: [&str; 0] = [];

/// A namespace that upstream filled and berth has since taken over, under upstream's CRDs, with its vitals as they are
/// after that.
fn adopted(name: &str) -> (Namespace<'static>, BTreeMap<String, Value>) {
    static WORLD: LazyLock<World> = LazyLock::new(|| {
        let world = legacy::world();
        legacy::notebook(&world.namespace_named("notebook"), "lab");
        legacy::pvcviewer(&world.namespace_named("pvcviewer"));
        legacy::viewer(&world.namespace_named("viewer"), "board");
        ["server", "held", "warned"].iter().for_each(|name| legacy::submarine(&world.namespace_named(name)));
        ["instance", "keys"].iter().for_each(|name| legacy::instance(&world.namespace_named(name)));
        let class = json!({"name": "submarine-storageclass"});
        let class = json!({"apiVersion": "storage.k8s.io/v1", "kind": "StorageClass", "metadata": class, "provisioner": "none", "allowVolumeExpansion": true});
        world.api.create(&class).unwrap();
        world.restart_with(&[]);
        world
    });
    let ns = WORLD.namespace_named(name);
    await_adoption(&ns);
    let now = vitals(&ns);
    (ns, now)
}

fn await_adoption(ns: &Namespace) {
    let is_recorded = |workload: &Value| {
        workload["metadata"]["ownerReferences"][0]["kind"] == "Instance"
            || workload["metadata"]["annotations"]["berth.dev/template"].is_string()
    };
    eventually("berth to adopt every workload", || {
        ["Deployment", "StatefulSet"].iter().flat_map(|kind| ns.list(kind)).all(|workload| is_recorded(&workload))
            && ns.list("Instance").iter().all(|instance| instance["status"]["environments"].is_array())
    });
    ns.settle();
}

fn container(workload: &Value) -> &Value {
    &workload["spec"]["template"]["spec"]["containers"][0]
}

fn has_variable(workload: &Value, name: &str) -> bool {
    container(workload)["env"].as_array().into_iter().flatten().any(|variable| variable["name"] == name)
}

/// Waits for the variable that upstream's field manager owns to leave the workload, and for nothing else to change.
#[track_caller]
fn assert_only_loses_the_variable(ns: &Namespace, before: &BTreeMap<String, Value>, kind: &str, name: &str) -> Value {
    let workload = ns.wait(kind, name, |workload| !has_variable(workload, "OLD"));
    ns.settle();
    assert_eq!(disturbed(ns, before), [format!("{kind} {name}")]);
    assert_eq!(workload["metadata"]["uid"], before[&format!("{kind} {name}")][0]);
    workload
}

fn is_pending(object: &Value) -> bool {
    condition(object, "UpdatePending")["status"] == "True"
}

#[test]
fn nothing_restarts_under_upstreams_crds_or_ours_or_with_other_settings_until_a_refresh() {
    let world = legacy::world();
    let ns = world.namespace();
    legacy::everything(&ns);
    let mut before = vitals(&ns);
    world.restart_with(&[]);
    await_adoption(&ns);
    assert_eq!(disturbed(&ns, &before), [SERVE_SECRET]);
    before.remove(SERVE_SECRET);
    PARENTS.iter().for_each(|kind| ns.assert_at_rest(kind));
    assert_eq!(ns.exists("Submarine", "platform")["status"]["observedGeneration"], Value::Null);

    world.cluster.apply(&legacy::our_crds()).unwrap();
    for (kind, name) in PARENTS.into_iter().zip(["files", "lab", "board", "platform", "course"]) {
        ns.wait(kind, name, |object| object["status"]["observedGeneration"] == object["metadata"]["generation"]);
    }
    PARENTS.iter().for_each(|kind| ns.assert_at_rest(kind));
    assert_eq!(disturbed(&ns, &before), NOTHING);
    assert!(is_pending(&ns.exists("Viewer", "board")) && is_pending(&ns.exists("Submarine", "platform")));

    let pod = json!({"containers": [{"name": "fresh", "image": "jupyter:1"}]});
    ns.create("Notebook", "fresh", json!({"spec": {"template": {"spec": pod}}}));
    assert!(!is_pending(&ns.wait("Notebook", "fresh", |notebook| notebook["status"]["observedGeneration"] == 1)));
    let before = vitals(&ns);
    world.restart_with(&["--notebook-enable-lab", "--submarine-seldon-gateway", "mesh/other"]);
    ns.wait("Notebook", "fresh", is_pending);
    ns.settle();
    assert_eq!(disturbed(&ns, &before), NOTHING);

    for name in ["fresh", "lab"] {
        ns.patch("Notebook", name, json!({"metadata": {"annotations": {"berth.dev/refresh": "1"}}}));
        ns.wait("StatefulSet", name, |set| has_variable(set, "JUPYTER_ENABLE_LAB"));
        ns.wait("Notebook", name, |notebook| !is_pending(notebook));
    }
    assert_eq!(disturbed(&ns, &before), ["StatefulSet fresh", "StatefulSet lab"]);
}

#[test]
fn a_notebooks_next_edit_removes_what_upstream_wrote_and_brings_its_labels() {
    let (ns, before) = adopted("notebook");
    let pod = json!({"containers": [{"name": "server", "image": "jupyter:1"}]});
    ns.patch("Notebook", "lab", json!({"spec": {"template": {"spec": pod}}}));
    let set = assert_only_loses_the_variable(&ns, &before, "StatefulSet", "lab");
    assert_eq!(container(&set)["resources"], json!({}));
    assert_eq!(set["spec"]["template"]["metadata"]["labels"]["late"], "yes");
}

#[test]
fn a_pvcviewers_route_changes_without_a_restart_and_its_pod_spec_with_one() {
    let (ns, before) = adopted("pvcviewer");
    ns.patch("PVCViewer", "files", json!({"spec": {"networking": {"timeout": "30s"}}}));
    ns.wait("VirtualService", "pvcviewer-files", |route| route["spec"]["http"][0]["timeout"] == "30s");
    assert_eq!(disturbed(&ns, &before), NOTHING);
    ns.patch(
        "PVCViewer",
        "files",
        json!({"spec": {"podSpec": {"containers": [{"name": "main", "image": "files:1"}]}}}),
    );
    let deployment = assert_only_loses_the_variable(&ns, &before, "Deployment", "pvcviewer-files");
    let affinity = deployment["spec"]["template"]["spec"]["affinity"].to_string();
    assert!(affinity.contains("metadata.name") && !affinity.contains("hostname"), "{affinity}");
}

#[test]
fn a_viewers_next_edit_also_applies_the_one_that_upstream_ignored() {
    let (ns, before) = adopted("viewer");
    assert_eq!(container(&ns.exists("Deployment", "board-deployment"))["args"][1], "--logdir=/first");
    ns.patch("Viewer", "board", json!({"spec": {"podTemplateSpec": null}}));
    let deployment = assert_only_loses_the_variable(&ns, &before, "Deployment", "board-deployment");
    assert_eq!(container(&deployment)["args"][1], "--logdir=/edited");
}

#[test]
fn a_submarines_edit_reaches_only_the_workload_whose_fields_changed() {
    let (ns, before) = adopted("server");
    let template = |server: &Value| server["spec"]["template"].clone();
    let adopted = template(&ns.exists("Deployment", "submarine-server"));
    ns.patch("Submarine", "platform", json!({"spec": {"server": {"replicas": 2}}}));
    assert_eq!(template(&ns.wait("Deployment", "submarine-server", |server| server["spec"]["replicas"] == 2)), adopted);
    ns.patch("Submarine", "platform", json!({"spec": {"server": {"env": null}}}));
    assert_only_loses_the_variable(&ns, &before, "Deployment", "submarine-server");
}

#[test]
fn an_adopted_submarine_keeps_its_credentials_and_warns_of_what_it_inherited() {
    let (ns, _) = adopted("warned");
    let secret = |name, key| decoded(&ns.exists("Secret", name), key);
    assert_eq!(secret("submarine-database-secret", "MYSQL_ROOT_PASSWORD"), "password");
    assert_eq!(secret("submarine-serve-secret", "RCLONE_CONFIG_S3_ACCESS_KEY_ID"), "rotated-access");
    for (reason, subject) in [
        ("AdoptedTemplate", "submarine-server"),
        ("AdoptedTemplate", "submarine-mlflow"),
        ("NotInEffect", "spec.database.storageSize"),
        ("NotInEffect", "spec.tensorboard.enabled"),
        ("NotInEffect", "spec.minio.image"),
    ] {
        let is_it =
            |event: &Value| event["reason"] == reason && event["message"].as_str().unwrap().starts_with(subject);
        let event = eventually(&format!("a warning about {subject}"), || ns.list("Event").into_iter().find(is_it));
        assert_eq!(event["type"], "Warning");
        assert!(event["message"].as_str().unwrap().contains("berth.dev/refresh"), "{event}");
    }
}

#[test]
fn a_submarine_field_that_upstream_ignored_acts_when_it_changes_or_on_a_refresh() {
    let (ns, before) = adopted("held");
    let size = |claim: &Value| claim["spec"]["resources"]["requests"]["storage"].clone();
    assert_eq!(size(&ns.exists("PersistentVolumeClaim", "submarine-database-pvc")), "10Gi");
    ns.patch("Submarine", "platform", json!({"spec": {"database": {"storageSize": "30Gi"}}}));
    ns.wait("PersistentVolumeClaim", "submarine-database-pvc", |claim| size(claim) == "30Gi");
    ns.settle();
    assert_eq!(disturbed(&ns, &before), ["PersistentVolumeClaim submarine-database-pvc"]);

    ns.patch("Submarine", "platform", json!({"spec": {"common": {"image": {"pullSecrets": ["registry"]}}}}));
    let has_pull_secret = |minio: &Value| minio["spec"]["template"]["spec"]["imagePullSecrets"].is_array();
    assert_eq!(container(&ns.wait("Deployment", "submarine-minio", has_pull_secret))["image"], "minio:2021");

    ns.patch("Submarine", "platform", json!({"metadata": {"annotations": {"berth.dev/refresh": "1"}}}));
    ns.wait("Deployment", "submarine-minio", |minio| container(minio)["image"] == "minio:2023");
    ns.gone("Deployment", "submarine-tensorboard");
    ns.settle();
    let claims: Vec<_> = disturbed(&ns, &before).into_iter().filter(|name| name.starts_with("Persistent")).collect();
    assert_eq!(claims, ["PersistentVolumeClaim submarine-database-pvc"]);
}

#[test]
fn an_instances_workloads_stay_as_written_through_a_refresh_a_stop_and_a_start() {
    let (ns, before) = adopted("instance");
    let refresh = json!({"annotations": {"berth.dev/refresh": "1"}});
    ns.patch("Instance", "course", json!({"metadata": refresh, "spec": {"running": false}}));
    ns.wait("Deployment", "course-editor", |editor| editor["spec"]["replicas"] == 0);
    ns.wait("VirtualMachine", "course-desktop", |machine| machine["spec"]["running"] == false);
    ns.gone("Service", "course-editor");
    ns.gone("Service", "course-desktop");
    let instance = ns.patch("Instance", "course", json!({"spec": {"running": true}}));
    ns.wait("Deployment", "course-editor", |editor| editor["spec"]["replicas"] == 1);
    ns.wait("VirtualMachine", "course-desktop", |machine| machine["spec"]["running"] == true);
    ns.settle();
    assert_eq!(disturbed(&ns, &before), ["Service course-desktop", "Service course-editor"]);
    assert_eq!(instance["spec"]["prettyName"], "Old Name");
}

#[test]
fn a_tenants_new_key_reaches_the_cloud_init_secret_that_upstream_made() {
    let (ns, before) = adopted("keys");
    let keys = json!({"spec": {"publicKeys": ["ssh-ed25519 second"]}});
    ns.world.api.merge_patch("crownlabs.polito.it/v1alpha2", "Tenant", "", &ns.name, &keys).unwrap();
    let secret = ns.wait("Secret", "course", |secret| decoded(secret, "userdata").contains("ssh-ed25519 second"));
    assert!(!decoded(&secret, "userdata").contains("ssh-ed25519 first"));
    assert_eq!(disturbed(&ns, &before), ["Secret course"]);
}
