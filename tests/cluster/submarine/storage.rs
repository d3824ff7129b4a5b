//! Claims and credentials: what no edit, restart or deletion may lose.

use serde_json::{Value, json};

use super::{COMPONENTS, NAME, edit, launch, mark_ready, names, pod_spec, secret, state, submarine};
use crate::harness::kubeflow::{annotated, merged};
use crate::harness::{Namespace, Ruling, World, condition, eventually, spare};

const CLAIM: &str = "PersistentVolumeClaim";
const ROOT: [&str; 2] = ["submarine-database-secret", "MYSQL_ROOT_PASSWORD"];

fn size(claim: &Value) -> &Value {
    &claim["spec"]["resources"]["requests"]["storage"]
}

fn credentials(ns: &Namespace) -> [String; 3] {
    [ROOT, ["submarine-server-secret", "SUBMARINE_AUTH_DEFAULT_SECRET"], ["submarine-minio-secret", "MINIO_SECRET_KEY"]]
        .map(|[name, key]| secret(ns, name, key))
}

#[test]
fn a_claim_has_the_size_asked_for_and_grows_once_its_class_allows() {
    let ns = World::shared().namespace();
    launch(&ns, json!({"minio": {"storageSize": "3Gi"}}));
    mark_ready(&ns, &COMPONENTS);
    assert_eq!(size(&ns.exists(CLAIM, "submarine-minio-pvc")), "3Gi");

    edit(&ns, json!({"minio": {"storageSize": "4Gi"}}));
    let refused = ns.wait("Submarine", NAME, |it| condition(it, "ExpansionRefused")["status"] == "True");
    assert_eq!(refused["status"]["submarineState"]["state"], "RUNNING");
    let message = ns.event(NAME, "ExpansionRefused")["message"].to_string();
    assert!(message.contains("submarine-minio-pvc") && message.len() < 400, "{message}");

    let class = json!({
        "apiVersion": "storage.k8s.io/v1", "kind": "StorageClass", "metadata": {"name": "submarine-storageclass"},
        "provisioner": "example.com/none", "allowVolumeExpansion": true,
    });
    ns.world.api.apply(&class).unwrap();
    ns.patch(CLAIM, "submarine-minio-pvc/status", json!({"status": {"phase": "Bound"}}));
    ns.wait(CLAIM, "submarine-minio-pvc", |claim| size(claim) == "4Gi");
    ns.wait("Submarine", NAME, |it| condition(it, "ExpansionRefused").is_null());
}

#[test]
fn volumes_outlive_the_submarine_and_the_next_one_picks_them_up() {
    let ns = World::shared().namespace();
    launch(&ns, json!({"minio": {"secretKey": "the-first-key"}}));
    let uids = || ns.list(CLAIM).iter().map(|claim| claim["metadata"]["uid"].clone()).collect::<Vec<_>>();
    let (claims, [root, ..]) = (uids(), credentials(&ns));

    ns.wait("Submarine", NAME, |it| condition(it, "VolumesRetained")["status"] == "True");
    ns.assert_at_rest("Submarine");

    assert!(ns.kubectl(&["delete", "submarine", NAME, "--cascade=foreground", "--timeout=120s"], "").succeeded);
    assert_eq!(names(&ns, "Secret"), ["submarine-database-secret", "submarine-minio-secret"]);
    assert_eq!((uids(), names(&ns, "Deployment").len()), (claims.clone(), 0));

    let changes = json!({"minio": {"secretKey": "another-key", "storageSize": "1Gi"}});
    let heir = merged(submarine(&ns, changes), annotated("berth.dev/retain-volumes", "false"));
    Ruling::on_creation(&ns, &heir)
        .warns("spec.minio", "those are used and not these")
        .warns("spec.minio.storageSize", "the existing claim has 10Gi")
        .warns("metadata.annotations[berth.dev/retain-volumes]", "deleted with it");
    ns.world.api.create(&heir).unwrap();
    mark_ready(&ns, &COMPONENTS);
    state(&ns, "RUNNING");
    assert_eq!((uids(), secret(&ns, ROOT[0], ROOT[1])), (claims, root));
    assert_eq!(secret(&ns, "submarine-serve-secret", "RCLONE_CONFIG_S3_SECRET_ACCESS_KEY"), "the-first-key");

    ns.delete("Submarine", NAME);
    ns.gone(CLAIM, "submarine-database-pvc");
    ns.gone("Secret", ROOT[0]);
}

#[test]
fn credentials_survive_a_restart_and_are_never_shown() {
    let world = spare::lock(&["--log-level=debug"]);
    let ns = world.namespace();
    let env = json!([{"name": "TOKEN", "value": "private-variable"}]);
    launch(
        &ns,
        json!({"minio": {"accessKey": "private-access", "secretKey": "private-secret"}, "server": {"env": env}}),
    );
    let before = credentials(&ns);
    assert!(before[..2].iter().all(|it| it.len() == 32 && it.chars().all(|c| c.is_ascii_alphanumeric())));
    assert_ne!(before[0], before[1]);
    let writes = ns.settle();
    world.berth().restart().unwrap();
    ns.assert_at_rest("Submarine");
    assert_eq!((credentials(&ns), ns.writes().len()), (before.clone(), writes));

    let refusals = [
        json!({"minio": {"secretKey": "private other"}}),
        json!({"minio": {"accessKey": "private-other"}}),
        json!({"database": {"mysqlRootPasswordSecret": "private_password"}}),
        json!({"server": {"env": [{"name": "A", "value": "private-both", "valueFrom": {"fieldRef": {"fieldPath": "metadata.name"}}}]}}),
        json!({"server": {"env": [{"name": "A", "value": ["private-list"]}, {"name": "B", "value": 987654321}]}}),
        json!({"server": {"env": [{"name": "A", "valueFrom": "private-text"}]}}),
    ]
    .map(|spec| Ruling::on_edit(&ns, "Submarine", NAME, json!({"spec": spec})));
    assert!(refusals.iter().all(|ruling| ruling.0.code == 422), "{refusals:#?}");
    let status = ns.exists("Submarine", NAME)["status"].take();
    let shown = format!("{refusals:?} {:?} {status} {}", ns.list("Event"), world.berth().log());
    for hidden in before.iter().map(String::as_str).chain(["private-", "private_", "private other", "987654321"]) {
        assert_eq!(shown.find(hidden).map(|at| &shown[at.saturating_sub(200)..at + hidden.len()]), None);
    }
}

#[test]
fn the_root_password_is_neither_reset_nor_made_up_for_a_volume_that_has_one() {
    let ns = World::shared().namespace();
    launch(&ns, json!({}));
    ns.patch("Secret", ROOT[0], json!({"stringData": {ROOT[1]: "rotated"}}));
    ns.assert_at_rest("Submarine");
    assert_eq!(secret(&ns, ROOT[0], ROOT[1]), "rotated");

    ns.delete("Secret", ROOT[0]);
    assert!(ns.reason("Submarine", NAME, "SecretNotFound").contains("already has a root password"));
    assert_eq!(ns.get("Secret", ROOT[0]), None);
    ns.create("Secret", ROOT[0], json!({"stringData": {ROOT[1]: "rotated"}}));
    edit(&ns, json!({"server": {"replicas": 2}}));
    state(&ns, "CREATING");
}

#[test]
fn credentials_that_the_user_brings_are_not_generated() {
    let ns = World::shared().namespace();
    let env = json!([{"name": "SUBMARINE_AUTH_SECRET", "value": "mine"}]);
    launch(&ns, json!({"database": {"mysqlRootPasswordSecret": "root"}, "server": {"env": env}}));
    assert_eq!(names(&ns, "Secret"), ["submarine-minio-secret", "submarine-serve-secret"]);
    assert_eq!(pod_spec(&ns, "database")["containers"][0]["env"][0]["valueFrom"]["secretKeyRef"]["name"], "root");
    assert!(!pod_spec(&ns, "server").to_string().contains("submarine-server-secret"));
    Ruling::on_edit(&ns, "Submarine", NAME, json!({"spec": {"database": {"mysqlRootPasswordSecret": null}}}))
        .warns("spec.database.mysqlRootPasswordSecret", r#"Secret "submarine-database-secret" does not exist"#);
}

#[test]
fn keys_that_minio_could_never_start_with_are_replaced_and_no_others() {
    const MINIO: &str = "submarine-minio-secret";
    let ns = World::shared().namespace();
    launch(&ns, json!({"minio": {"secretKey": "long-enough"}}));
    let store = |key: &str| ns.patch("Secret", MINIO, json!({"stringData": {"MINIO_SECRET_KEY": key}}));
    let served = || secret(&ns, "submarine-serve-secret", "RCLONE_CONFIG_S3_SECRET_ACCESS_KEY");
    store("another-one");
    eventually("the stored key to be passed on", || served() == "another-one");
    assert_eq!(secret(&ns, MINIO, "MINIO_SECRET_KEY"), "another-one");
    store("tiny");
    eventually("the key to be mended", || [served(), secret(&ns, MINIO, "MINIO_SECRET_KEY")] == ["long-enough"; 2]);
}
