//! The cloud-init Secret, the Tenant's drive and shared volumes.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use xtask::testbed::Scratch;

use super::*;
use crate::harness::{Ruling, World, eventually, spare, yaml};

fn cloud_config(secret: &Value) -> Value {
    let text = BASE64_STANDARD.decode(secret["data"]["userdata"].as_str().unwrap()).unwrap();
    yaml(str::from_utf8(&text).unwrap().strip_prefix("#cloud-config\n").unwrap())
}

fn manager(ns: &Namespace, name: &str, key: &str) {
    let labels = json!({format!("crownlabs.polito.it/workspace-{}", ns.name): "manager"});
    cluster_wide(ns, "Tenant", name, json!({"metadata": {"labels": labels}, "spec": {"publicKeys": [key]}}));
}

#[test]
fn a_machine_accepts_the_keys_of_its_tenant_and_of_the_managers_as_they_change() {
    let ns = World::shared().namespace();
    launch(&ns, "lab", json!([environment("vm", VM, json!({}))]));
    let keys = |expected: Value| {
        let config = cloud_config(&ns.wait("Secret", "lab", |it| cloud_config(it)["ssh_authorized_keys"] == expected));
        assert_eq!((&config["users"][0]["ssh_authorized_keys"], config.get("runcmd")), (&expected, None));
    };
    keys(json!(["ssh-ed25519 student"]));
    let awkward = "ssh-rsa A\nruncmd: [reboot] # \"x\"";
    manager(&ns, &format!("{}-z", ns.name), awkward);
    manager(&ns, &format!("{}-a", ns.name), "yes");
    keys(json!(["ssh-ed25519 student", "yes", awkward]));
    ns.delete("Tenant", &format!("{}-z", ns.name));
    keys(json!(["ssh-ed25519 student", "yes"]));
    ns.assert_at_rest("Instance");
}

#[test]
fn the_operators_master_key_and_images_are_used() {
    let scratch = Scratch::new().unwrap();
    let key = scratch.write("key.pub", "ssh-ed25519 bastion\n").unwrap();
    let world = spare::lock(&[
        &format!("--instance-master-key={}", key.display()),
        "--instance-sidecars-tag=v1",
        "--instance-vnc-image=mirror.example:5000/vnc:own",
        "--instance-content-downloader-image=mirror.example:5000/downloader",
    ]);
    let ns = world.namespace();
    let desktop = json!({"mode": "Standard", "containerStartupOptions": {"sourceArchiveURL": "https://files.example"}});
    launch(&ns, "lab", json!([environment("vm", VM, json!({})), environment("desk", "Container", desktop)]));
    let config = cloud_config(&ns.exists("Secret", "lab"));
    assert_eq!(config["ssh_authorized_keys"], json!(["ssh-ed25519 student", "ssh-ed25519 bastion"]));
    let pod = ns.exists("Deployment", "lab-desk")["spec"]["template"]["spec"].take();
    let images = json!(["crownlabs/websockify:v1", "mirror.example:5000/vnc:own", "lab:1"]);
    assert_eq!(each(&pod["containers"], "image"), images);
    let init = &pod["initContainers"][0];
    assert_eq!((&init["image"], init.get("args")), (&json!("mirror.example:5000/downloader:v1"), None));
}

#[test]
fn the_drive_is_the_tenants_claim_or_else_the_nfs_share_of_2023_and_never_in_an_exam() {
    let ns = World::shared().namespace();
    let exam = environment("exam", "Standalone", json!({"mode": "Exam"}));
    let exercise = environment("exercise", VM, json!({"mode": "Exercise"}));
    offer(&ns, "course", json!([web(), environment("vm", VM, json!({})), exam, exercise]));
    let pod = |name: &str| ns.exists("Deployment", name)["spec"]["template"]["spec"].take();
    let first_mount = |name: &str| cloud_config(&ns.exists("Secret", name))["mounts"][0].take();
    let claim = format!("{}-drive-mirror", ns.name);
    start(&ns, "today", "course", json!({}));
    assert_eq!(pod("today-web")["volumes"][1]["persistentVolumeClaim"]["claimName"], claim);
    assert_eq!(first_mount("today"), json!([claim, "/media/mydrive", "virtiofs", "rw,_netdev,user", "0", "0"]));
    assert_eq!(each(&pod("today-exam")["volumes"], "name"), json!(["persistent"]));
    assert_eq!(pod("today-exam")["hostname"], "exam");
    assert_eq!(each(&ns.exists(VMI, "today-exercise")["spec"]["volumes"], "name"), json!(["root"]));

    ns.create("Secret", "mydrive-info", json!({"stringData": {"server-name": "nfs.example"}}));
    start(&ns, "old", "course", json!({}));
    assert!(ns.reason("Instance", "old", "MyDriveIncomplete").contains(r#"has no key "path""#));
    ns.patch("Secret", "mydrive-info", json!({"stringData": {"path": "/drives/1"}}));
    assert_eq!(pod("old-web")["volumes"][1]["nfs"], json!({"server": "nfs.example", "path": "/drives/1"}));
    assert_eq!(first_mount("old")[0], "nfs.example:/drives/1");

    // A machine's volumes are written once, so what it is told to mount must stay among them.
    ns.assert_at_rest("Instance");
    assert_eq!(first_mount("today")[0], claim);
    let disk = json!({"accessModes": ["ReadWriteMany"], "resources": {"requests": {"storage": "1"}}});
    ns.create(CLAIM, &claim, json!({"spec": disk}));
    ns.assert_at_rest("Instance");
    assert_eq!(first_mount("old")[0], "nfs.example:/drives/1");
}

#[test]
fn a_shared_volume_is_mirrored_once_it_exists_and_is_writable_for_managers() {
    let ns = World::shared().namespace();
    // Its last 27 characters begin with a dash.
    let (volume, mirror) = ("data-for-a-statistics-course.v1", "for-a-statistics-course-v1-lab-1-mirror");
    let mounts = json!([{"sharedVolume": {"name": volume}, "mountPath": "/data", "readOnly": true}]);
    let shared = json!({"sharedVolumeMounts": mounts, "mountMyDriveVolume": false});
    offer(&ns, "course", json!([merged(web(), shared.clone()), environment("vm", VM, shared)]));
    Ruling::on_creation(&ns, &instance(&ns, "lab.1", "course", json!({}))).warns(TEMPLATE_FIELD, "SharedVolume");
    start(&ns, "lab.1", "course", json!({}));
    let missing = format!("SharedVolume {}/{volume} not found", ns.name);
    eventually("an event that names it", || ns.list("Event").iter().any(|event| event["message"] == missing));
    assert_eq!([names(&ns, CLAIM), names(&ns, "Deployment")], [json!([]), json!([])]);

    ns.create("SharedVolume", volume, json!({"spec": {"size": "1Gi"}}));
    let spec = ns.exists(CLAIM, mirror)["spec"].take();
    assert_eq!([&spec["dataSourceRef"]["name"], &spec["storageClassName"]], [&format!("shvol-{volume}"), "pvc-mirror"]);
    let mount =
        |name| ns.exists("Deployment", name)["spec"]["template"]["spec"]["containers"][0]["volumeMounts"][1].take();
    assert_eq!(mount("lab-1-web"), json!({"name": mirror, "mountPath": "/data", "readOnly": true}));
    let guest = ns.exists(VMI, "lab-1-vm")["spec"].take();
    assert_eq!(
        guest["domain"]["devices"]["filesystems"],
        json!([{"name": "for-a-statistics-course-v1-ebf9f4bf", "virtiofs": {}}])
    );

    let teacher = format!("{}-teacher", ns.name);
    manager(&ns, &teacher, "key");
    start(&ns, "teacher", "course", json!({TENANT: {"name": teacher}}));
    assert_eq!(mount("teacher-web")["readOnly"], Value::Null);
    switch(&ns, "lab.1", false);
    phase(&ns, "lab.1", "Off");
    assert!(ns.get(CLAIM, mirror).is_some());
}
