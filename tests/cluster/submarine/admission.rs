//! Each rejection and warning.

use serde_json::{Value, json};

use super::{NAME, launch, submarine};
use crate::harness::{Namespace, Ruling, World, eventually};

fn creation(ns: &Namespace, changes: Value) -> Ruling {
    Ruling::on_creation(ns, &submarine(ns, changes))
}

#[test]
fn every_error_is_reported_at_once() {
    let changes = json!({
        "version": "0.8 beta",
        "server": {"replicas": 0},
        "database": {"storageSize": "10GB", "mysqlRootPasswordSecret": "Root"},
        "tensorboard": {"storageSize": "0", "image": " board:1"},
        "mlflow": {"enabled": null, "storageSize": null},
        "minio": {"enabled": false, "accessKey": "ab", "secretKey": "1234567"},
        "common": {"image": {"mc": "mc :1", "pullSecrets": ["fine", "not_fine"]}},
    });
    creation(&World::shared().namespace(), changes).denies(&[
        ("spec.version", "becomes part of image tags"),
        ("spec.server.replicas", "at least one replica"),
        ("spec.database.storageSize", r#"Write "10G" or "10Gi""#),
        ("spec.database.mysqlRootPasswordSecret", "the name of a Secret"),
        ("spec.tensorboard.storageSize", "above zero"),
        ("spec.tensorboard.image", r#"Write "board:1""#),
        ("spec.mlflow.enabled", "required"),
        ("spec.mlflow.storageSize", "needs a size"),
        ("spec.minio.enabled", "cannot start without MinIO"),
        ("spec.minio.accessKey", "fewer than 3 bytes"),
        ("spec.minio.secretKey", "fewer than 8 bytes"),
        ("spec.common.image.mc", "has whitespace"),
        ("spec.common.image.pullSecrets[1]", "the name of a Secret"),
    ]);
}

#[test]
fn it_needs_a_spec_and_keys_that_mc_can_read() {
    let ns = World::shared().namespace();
    Ruling::on_creation(&ns, &ns.object("Submarine", NAME, json!({}))).denies(&[("spec", "has no spec")]);
    creation(&ns, json!({"minio": {"accessKey": "-flag", "secretKey": "two words"}}))
        .denies(&[("spec.minio.accessKey", "mc would misread"), ("spec.minio.secretKey", "mc would misread")]);
}

#[test]
fn the_version_matters_only_where_a_default_image_uses_it() {
    let ns = World::shared().namespace();
    creation(&ns, json!({"version": ""})).denies(&[("spec.version", "need a version")]);
    creation(&ns, json!({"version": "1".repeat(120)})).denies(&[("spec.version", "at most 119")]);
    creation(&ns, json!({"version": "1".repeat(119)})).admits();
    let own = json!({"image": "own:1"});
    creation(&ns, json!({"version": "my build", "server": own, "database": own, "mlflow": own, "agent": own})).admits();
}

#[test]
fn the_servers_variables_must_be_usable() {
    let ns = World::shared().namespace();
    let (field, config) = (json!({"fieldPath": "metadata.name"}), json!({"name": "c", "key": "k"}));
    let env = json!([
        {"name": "TWICE"},
        {"name": "TWICE"},
        {"name": "BOTH", "value": "1", "valueFrom": {"fieldRef": field}},
        {"name": "NONE", "valueFrom": {}},
        {"name": "TWO", "valueFrom": {"fieldRef": field, "configMapKeyRef": config}},
        {"name": "SUBMARINE_UID"},
        {"name": "SUBMARINE_NAME"},
        {"name": "SUBMARINE_KIND"},
        {"name": "SUBMARINE_APIVERSION"},
        {"name": "SUBMARINE_SERVER_PORT", "value": "80"},
        {"name": "A=B"},
    ]);
    creation(&ns, json!({"server": {"env": env}})).denies(&[
        ("spec.server.env[1].name", "is set twice"),
        ("spec.server.env[2].valueFrom", "value"),
        ("spec.server.env[3].valueFrom", "source"),
        ("spec.server.env[4].valueFrom", "source"),
        ("spec.server.env[5].name", "names the owner"),
        ("spec.server.env[6].name", "names the owner"),
        ("spec.server.env[7].name", "names the owner"),
        ("spec.server.env[8].name", "names the owner"),
        ("spec.server.env[9].name", "must be 8080"),
        ("spec.server.env[10].name", "="),
    ]);
    creation(&ns, json!({"server": {"env": [{"name": "SUBMARINE_SERVER_PORT", "value": "8080"}]}})).admits();
}

#[test]
fn hosts_and_gateways_must_be_usable_and_its_own() {
    let ns = World::shared().namespace();
    let gateways = ["a/b/c", "mesh", "kubeflow/kubeflow-gateway", "gate.kubeflow.svc.cluster.local"];
    creation(&ns, json!({"virtualservice": {"hosts": ["https://ml.example", "*"], "gateways": gateways}})).denies(&[
        ("spec.virtualservice.hosts[0]", "is not a host"),
        ("spec.virtualservice.gateways[0]", "is not a gateway"),
        ("spec.virtualservice.gateways[1]", "on the mesh"),
        ("spec.virtualservice.gateways[2]", "a gateway of another namespace"),
        ("spec.virtualservice.gateways[3]", "a gateway of another namespace"),
    ]);
    let gateways = ["mesh", "own", &format!("{}/own", ns.name), "berth-system/submarine-gateway"];
    let route = json!({"hosts": ["*.usable.example", "usable.example", "192.0.2.1"], "gateways": gateways});
    creation(&ns, json!({"virtualservice": route})).is_silent_on("spec.virtualservice");
}

#[test]
fn a_namespace_holds_one_even_while_that_is_being_deleted_and_a_shared_host_warns() {
    let (ns, other) = (World::shared().namespace(), World::shared().namespace());
    let host = json!({"virtualservice": {"hosts": ["contested.example"]}});
    launch(&ns, host.clone());
    creation(&other, host).warns("spec.virtualservice.hosts", r#"also has the host "contested.example""#);

    ns.patch("Submarine", NAME, json!({"metadata": {"finalizers": ["example.com/hold"]}}));
    ns.delete("Submarine", NAME);
    let mut second = submarine(&ns, json!({}));
    second["metadata"]["name"] = json!("second");
    Ruling::on_creation(&ns, &second).denies(&[("metadata.namespace", r#"already has the Submarine "platform""#)]);
    ns.patch("Submarine", NAME, json!({"metadata": {"finalizers": null}, "spec": {"version": "not valid"}}));
    ns.gone("Submarine", NAME);
}

#[test]
fn keys_and_the_root_secret_get_their_warnings() {
    let ns = World::shared().namespace();
    creation(&ns, json!({}))
        .warns("spec.minio", "publicly known")
        .is_silent_on("spec.database")
        .is_silent_on("spec.server");
    creation(&ns, json!({"minio": {"secretKey": "a-key-of-mine"}})).warns("spec.minio", "HDFS import");
    let (root, field) =
        (json!({"database": {"mysqlRootPasswordSecret": "root"}}), "spec.database.mysqlRootPasswordSecret");
    creation(&ns, root.clone()).warns(field, "does not exist");
    ns.create("Secret", "root", json!({"stringData": {"password": "x"}}));
    creation(&ns, root.clone()).warns(field, "has no key MYSQL_ROOT_PASSWORD");
    ns.patch("Secret", "root", json!({"stringData": {"MYSQL_ROOT_PASSWORD": "x"}}));
    creation(&ns, root).is_silent_on(field);
}

#[test]
fn edits_that_would_lose_data_are_refused_and_risky_ones_warn() {
    let ns = World::shared().namespace();
    launch(&ns, json!({}));
    let edit = |spec: Value| Ruling::on_edit(&ns, "Submarine", NAME, json!({"spec": spec}));
    edit(json!({"mlflow": {"storageSize": "10G"}, "minio": {"enabled": false, "secretKey": "a-new-key"}})).denies(&[
        ("spec.mlflow.storageSize", "the claim has 10Gi, and a volume cannot shrink"),
        ("spec.minio.enabled", "cannot start without MinIO"),
        ("spec.minio.secretKey", "Put the old key back"),
    ]);
    edit(json!({"mlflow": {"storageSize": "10240Mi"}, "minio": {"accessKey": "submarine_minio"}})).is_silent_on("spec");
    let database = json!({"storageSize": "2Gi", "image": "db:2", "mysqlRootPasswordSecret": "root"});
    edit(json!({"version": "0.9.0", "database": database, "minio": {"image": "minio:2"}}))
        .warns("spec.database.storageSize", "allows expansion")
        .warns("spec.version", "nothing migrates")
        .warns("spec.database.image", "nothing migrates")
        .warns("spec.minio.image", "cannot open a volume")
        .warns("spec.database.mysqlRootPasswordSecret", "keeps the root password");
    let misspelt = json!({"metadata": {"annotations": {"berth.dev/retain-volumes": "yes"}}});
    Ruling::on_edit(&ns, "Submarine", NAME, misspelt)
        .denies(&[("metadata.annotations[berth.dev/retain-volumes]", "true")]);
}

#[test]
fn a_namespace_that_forbids_root_is_pointed_out_at_apply() {
    let ns = World::shared().namespace();
    let enforce = |level| {
        ns.patch("Namespace", &ns.name, json!({"metadata": {"labels": {"pod-security.kubernetes.io/enforce": level}}}))
    };
    enforce("baseline");
    creation(&ns, json!({})).is_silent_on("spec.server");
    enforce("restricted");
    eventually("Pod Security to object", || format!("{:?}", creation(&ns, json!({}))).contains("restricted"));
}
