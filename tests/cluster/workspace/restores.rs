//! Children that have lost their owner are taken back, with their data, and strangers are not.

use serde_json::{Value, json};

use super::backup::{Backup, ORDER, stripped};
use crate::faults::fleet::Fleet;
use crate::harness::kubeflow::*;
use crate::harness::{Namespace, PARENTS, World, condition, eventually};
use crate::{instance, submarine};

const WORKLOADS: [&str; 3] = ["Deployment", "StatefulSet", "VirtualMachine"];
/// These have their Submarine's uid in a variable.
const BOUND_TO_THE_UID: [&str; 2] = ["submarine-server", "submarine-agent"];

fn name(object: &Value) -> &str {
    object["metadata"]["name"].as_str().unwrap()
}

fn variable(ns: &Namespace, kind: &str, workload: &str, name: &str) -> Value {
    let workload = ns.exists(kind, workload);
    let found = items(&pod_spec(&workload)["containers"][0]["env"]).iter().find(|variable| variable["name"] == name);
    found.unwrap()["value"].clone()
}

/// Returns one settled object of each kind, and a backup of them.
fn backed_up(world: &World) -> (Fleet<'_>, Backup) {
    let fleet = Fleet::new(world, 0);
    fleet.ns.settle();
    let backup = Backup::of(&fleet.ns, &ORDER);
    (fleet, backup)
}

/// Asserts that berth has replaced none of these objects, and that each Secret has the data of the backup.
#[track_caller]
fn assert_kept<'a>(ns: &Namespace, objects: impl IntoIterator<Item = &'a Value>, backup: &Backup) {
    for object in objects {
        let kind = object["kind"].as_str().unwrap();
        let uid = ns.get(kind, name(object)).map(|live| live["metadata"]["uid"].clone());
        assert_eq!(uid.as_ref(), Some(&object["metadata"]["uid"]), "{kind} {}", name(object));
    }
    for secret in backup.all("Secret") {
        assert_eq!(ns.exists("Secret", name(secret))["data"], secret["data"], "{}", name(secret));
    }
}

/// Asserts that only the pods that could not work with their old template have a new one.
#[track_caller]
fn assert_templates_stand(ns: &Namespace, backup: &Backup, but: &[&str]) {
    for (kind, before) in WORKLOADS.iter().flat_map(|kind| backup.all(kind).map(move |before| (kind, before))) {
        let is_same = ns.exists(kind, name(before))["spec"]["template"] == before["spec"]["template"];
        assert_eq!(is_same, !but.contains(&name(before)), "the template of {}", name(before));
    }
    let uid = ns.exists("Submarine", "submarine-0")["metadata"]["uid"].take();
    for workload in BOUND_TO_THE_UID {
        assert_eq!(variable(ns, "Deployment", workload, "SUBMARINE_UID"), uid);
    }
    for kind in PARENTS {
        assert_eq!(*condition(&ns.list(kind)[0], "UpdatePending"), Value::Null, "{kind}");
    }
}

/// Returns the Instance's URL, after checking that its routes and its container serve it.
#[track_caller]
fn instance_url(ns: &Namespace) -> String {
    let url = ns.exists("Instance", "instance-0")["status"]["url"].as_str().unwrap().to_owned();
    let root = &url[url.find("/instance/").unwrap()..];
    assert_eq!(variable(ns, "Deployment", "instance-0-web", "CROWNLABS_BASE_PATH"), format!("{root}web"));
    for ingress in ns.list("Ingress") {
        assert_has(ingress["spec"]["rules"][0]["http"]["paths"][0]["path"].as_str().unwrap(), root);
    }
    url
}

#[test]
fn a_deleted_namespace_comes_back_with_its_data_credentials_and_urls() {
    let world = World::shared();
    let (fleet, backup) = backed_up(world);
    let url = instance_url(&fleet.ns);
    world.api.delete("v1", "Namespace", "", &fleet.ns.name).unwrap();
    eventually("the namespace to go", || world.api.get("v1", "Namespace", "", &fleet.ns.name).unwrap().is_none());

    let mut fleet = fleet.moved_to(world.namespace_named(&fleet.ns.name));
    let restored = backup.restore(&fleet.ns, &ORDER);
    fleet.assert_recovered();
    assert_kept(&fleet.ns, &restored, &backup);
    assert_templates_stand(&fleet.ns, &backup, &BOUND_TO_THE_UID);
    assert_eq!(instance_url(&fleet.ns), url);
    assert_eq!(fleet.ns.event("submarine-0", "Adopted")["type"], "Normal");
}

#[test]
fn a_copy_in_another_namespace_gets_paths_of_its_own_and_leaves_the_originals_alone() {
    let world = World::shared();
    let (mut original, backup) = backed_up(world);
    let url = instance_url(&original.ns);

    let mut copy = original.moved_to(world.namespace());
    let mut restored = backup.restore(&copy.ns, &ORDER);
    // This finds no child left behind, so the route that has the original's name and path has gone.
    copy.assert_recovered();
    copy.ns.gone("VirtualService", &format!("notebook-{}-notebook-0", original.ns.name));
    restored.retain(|object| !name(object).starts_with(&format!("notebook-{}", original.ns.name)));
    assert_kept(&copy.ns, &restored, &backup);
    let prefix = format!("/notebook/{}/notebook-0", copy.ns.name);
    assert_eq!(variable(&copy.ns, "StatefulSet", "notebook-0", "NB_PREFIX"), prefix);
    assert_has(&instance_url(&copy.ns), copy.ns.exists("Instance", "instance-0")["metadata"]["uid"].as_str().unwrap());
    assert_templates_stand(&copy.ns, &backup, &[&BOUND_TO_THE_UID[..], &["notebook-0", "instance-0-web"]].concat());

    original.assert_recovered();
    assert_eq!(instance_url(&original.ns), url);
}

#[test]
fn a_copy_without_its_parents_has_no_route_that_could_take_the_originals_requests() {
    let (original, backup) = backed_up(World::shared());
    let copy = World::shared().namespace();
    backup.restore(&copy, &ORDER.into_iter().filter(|kind| !PARENTS.contains(kind)).collect::<Vec<_>>());
    for kind in ["VirtualService", "Ingress"] {
        assert!(!original.ns.list(kind).is_empty());
        assert_eq!(copy.list(kind), Vec::<Value>::new());
    }
}

#[test]
fn a_restored_submarine_takes_its_storage_account_back() {
    let (source, ns) = (World::shared().namespace(), World::shared().namespace());
    submarine::launch(&source, json!({}));
    Backup::of(&source, &ORDER).restore(&ns, &ORDER);
    let uid = ns.exists("Submarine", submarine::NAME)["metadata"]["uid"].take();
    ns.wait("ServiceAccount", "submarine-storage", |account| account["metadata"]["ownerReferences"][0]["uid"] == uid);
}

#[test]
fn parents_that_come_first_wait_for_their_disks_and_credentials() {
    let world = World::shared();
    let (original, backup) = backed_up(world);
    let mut copy = original.moved_to(world.namespace());
    backup.restore(&copy.ns, &[&["Template"], &PARENTS[..]].concat());
    assert_has(&copy.ns.reason("Submarine", "submarine-0", "Restoring"), "for the restore to bring Secret");
    assert_has(&copy.ns.reason("Instance", "instance-0", "Restoring"), "for the restore to bring");
    copy.ns.settle();

    let stateful = ["PersistentVolumeClaim", "DataVolume", "VirtualMachine"];
    let restored = backup.restore(&copy.ns, &stateful);
    assert_eq!(restored.len(), stateful.iter().flat_map(|kind| backup.all(kind)).count());
    backup.restore(&copy.ns, &ORDER);
    copy.assert_recovered();
    assert_kept(&copy.ns, &restored, &backup);
}

#[test]
fn a_parent_that_is_deleted_with_cascade_orphan_and_applied_again_keeps_its_children() {
    let (fleet, backup) = backed_up(World::shared());
    let (ns, url) = (&fleet.ns, instance_url(&fleet.ns));
    for kind in PARENTS {
        let parent = backup.all(kind).next().unwrap();
        assert!(ns.kubectl(&["delete", kind, name(parent), "--cascade=orphan"], "").succeeded);
        let applied = ns.apply(&stripped(ns, parent).to_string());
        assert!(applied.succeeded && !applied.stderr.contains("no owner"), "{applied:?}");
    }
    let mut restored = fleet.moved_to(ns.world.namespace_named(&ns.name));
    restored.assert_recovered();
    let children = ORDER.iter().filter(|kind| !PARENTS.contains(kind)).flat_map(|kind| backup.all(kind));
    assert_kept(ns, children, &backup);
    assert_templates_stand(ns, &backup, &BOUND_TO_THE_UID);
    assert_eq!(instance_url(ns), url);
}

#[test]
fn a_restored_pod_runs_on_until_its_volumes_have_been_filled() {
    let (source, ns) = (World::shared().namespace(), World::shared().namespace());
    source.create("Notebook", "lab", notebook(json!({})));
    pod_of(&source, "StatefulSet", "lab", None, running());
    let backup = Backup::of(&source, &ORDER);
    let filler = json!({"spec": {"initContainers": [{"name": "restore-wait", "image": "helper:1"}]}});
    ns.world.api.create(&merged(stripped(&ns, &backup.get("Pod", "lab-0")), filler)).unwrap();
    // The pod and the Notebook reach berth by different watches.
    ns.create("Viewer", "witness", tensorboard("/l"));
    ns.exists("Deployment", "witness-deployment");

    backup.restore(&ns, &["Notebook"]);
    assert_has(&ns.reason("Notebook", "lab", "Restoring"), "to bring StatefulSet \"lab\"");
    assert_eq!(backup.restore(&ns, &["StatefulSet"]).len(), 1);
    ns.wait("Notebook", "lab", |lab| condition(lab, "UpdatePending")["status"] == "True");
    ns.assert_at_rest("Notebook");
    assert_eq!(variable(&ns, "StatefulSet", "lab", "NB_PREFIX"), format!("/notebook/{}/lab", source.name));

    let done = json!({"name": "restore-wait", "state": {"terminated": {"exitCode": 0}}});
    ns.patch("Pod", "lab-0/status", json!({"status": {"initContainerStatuses": [done]}}));
    let own = format!("/notebook/{}/lab", ns.name);
    eventually("the pod to get its own prefix", || variable(&ns, "StatefulSet", "lab", "NB_PREFIX") == own);
}

#[test]
fn a_file_browser_in_another_namespace_answers_under_that_namespaces_path() {
    let (source, ns) = (World::shared().namespace(), World::shared().namespace());
    source.create("PVCViewer", "files", json!({"spec": {"pvc": "data"}}));
    source.exists("VirtualService", "pvcviewer-files");
    Backup::of(&source, &ORDER).restore(&ns, &ORDER);
    let own = format!("/pvcviewers/{}/files/", ns.name);
    eventually("the new path", || variable(&ns, "Deployment", "pvcviewer-files", "FB_BASEURL") == own);
    ns.wait("VirtualService", "pvcviewer-files", |route| route["spec"]["http"][0]["match"][0]["uri"]["prefix"] == own);
}

#[test]
fn a_strangers_object_of_the_same_name_is_still_refused() {
    let ns = World::shared().namespace();
    instance::offer(&ns, "course", json!([instance::web()]));
    let cases = [
        ("Notebook", "lab", notebook(json!({})), "lab"),
        ("PVCViewer", "files", json!({"spec": {"pvc": "data"}}), "pvcviewer-files"),
        ("Viewer", "board", tensorboard("/l"), "board-service"),
        ("Instance", "exam", instance::instance(&ns, "exam", "course", json!({})), "exam-web"),
    ];
    for (kind, name, body, service) in cases {
        ns.create("Service", service, json!({"spec": {"selector": {"app": name}, "ports": [{"port": 80}]}}));
        eventually("the Service to reach berth", || {
            let path = ns.path(kind, "") + "?dryRun=All";
            let dry_run =
                ns.world.api.request("POST", &path, "application/json", Some(&ns.object(kind, name, body.clone())));
            dry_run.unwrap().code == 422
        });
        assert_refused(&ns, kind, name, body, "metadata.name", "already exists and has no owner");
    }
}

#[test]
fn what_somebody_made_by_hand_beside_a_parent_is_neither_taken_nor_deleted() {
    let ns = World::shared().namespace();
    ns.create("Notebook", "lab", notebook(json!({})));
    submarine::launch(&ns, json!({"mlflow": {"enabled": false}}));
    instance::launch(&ns, "exam", json!([instance::persistent("vm", "VirtualMachine")]));
    let rule = json!({"match": [{"uri": {"prefix": "/public/"}}], "route": [{"destination": {"host": "lab"}}]});
    let mut labels = ns.exists("DataVolume", "exam-vm")["metadata"]["labels"].take();
    labels["app"] = "containerized-data-importer".into();
    let disk = json!({"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}});
    let others = [
        ns.create("VirtualService", "notebook-public-lab", json!({"spec": {"hosts": ["a.test"], "http": [rule]}})),
        ns.create(
            "Service",
            "submarine-mlflow-service",
            json!({"spec": {"selector": {"app": "submarine-mlflow"}, "ports": [{"port": 80}]}}),
        ),
        // This is CDI's, as a restore brings it.
        ns.create("PersistentVolumeClaim", "exam-vm", json!({"metadata": {"labels": labels}, "spec": disk})),
    ];
    ns.assert_all_at_rest(&["Notebook", "Submarine", "Instance"]);
    for other in others {
        let live = ns.get(other["kind"].as_str().unwrap(), name(&other)).unwrap_or_default();
        assert_eq!(live["metadata"], other["metadata"]);
    }
}

#[test]
fn another_tenant_cannot_take_an_orphaned_disk() {
    let ns = World::shared().namespace();
    instance::launch(&ns, "lab", json!([instance::persistent("web", "Standalone")]));
    ns.exists("Ingress", "lab-web");
    assert!(ns.kubectl(&["delete", "instance", "lab", "--cascade=orphan"], "").succeeded);
    let other = format!("{}-other", ns.name);
    instance::cluster_wide(&ns, "Tenant", &other, json!({"spec": {}}));
    let theirs =
        instance::instance(&ns, "lab", "lab", json!({"tenant.crownlabs.polito.it/TenantRef": {"name": other}}));
    assert_refused(&ns, "Instance", "lab", theirs, "metadata.name", "already exists and has no owner");
    assert_eq!(ns.exists("PersistentVolumeClaim", "lab-web")["metadata"]["ownerReferences"], Value::Null);
}

#[test]
fn a_submarine_does_not_take_a_service_account_that_has_only_the_name() {
    let ns = World::shared().namespace();
    ns.create("ServiceAccount", "submarine-server", json!({}));
    ns.world.api.create(&submarine::submarine(&ns, json!({}))).unwrap();
    assert_has(&ns.reason("Submarine", submarine::NAME, "ErrResourceExists"), "submarine-server");
    ns.event(submarine::NAME, "SubmarineFailed");
    ns.assert_at_rest("Submarine");
    assert_eq!(ns.exists("ServiceAccount", "submarine-server")["metadata"]["ownerReferences"], Value::Null);
    assert_eq!(ns.list("Deployment"), [] as [Value; 0]);
}
