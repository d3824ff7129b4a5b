//! What a Submarine gets, and how that follows its spec and berth's settings.

use serde_json::{Value, json};
use xtask::testbed::{SYSTEM_NAMESPACE, berth_command, run};

use super::{COMPONENTS, NAME, ROUTE, edit, launch, mark_ready, names, pod_spec, state, submarine};
use crate::harness::{BINARY, World, condition, eventually, spare};

#[test]
fn one_object_brings_up_every_child_and_takes_all_but_its_data_along_when_it_goes() {
    let ns = World::shared().namespace();
    let uid = launch(&ns, json!({"common": {"image": {"pullSecrets": []}}}))["metadata"]["uid"].take();
    let route = ns.exists("VirtualService", ROUTE);
    let children = [
        ("Role", "observer server"),
        ("RoleBinding", "observer server"),
        ("ServiceAccount", "server storage"),
        ("Secret", "serve-secret server-secret"),
        ("NetworkPolicy", "database-isolation minio-isolation"),
        ("StatefulSet", "database"),
        ("Deployment", "agent minio mlflow server tensorboard"),
        ("Service", "database minio-service mlflow-service server tensorboard-service"),
        ("VirtualService", "virtual-service"),
    ];
    let owned = |kind| -> Vec<Value> {
        let is_owned = |child: &Value| child["metadata"]["ownerReferences"][0]["uid"] == uid;
        ns.list(kind).into_iter().filter(is_owned).map(|child| child["metadata"]["name"].clone()).collect()
    };
    for (kind, expected) in children {
        assert_eq!(owned(kind), expected.split(' ').map(|name| format!("submarine-{name}")).collect::<Vec<_>>());
    }
    assert_eq!(
        (&route["spec"]["hosts"], &route["spec"]["gateways"]),
        (&json!(["*"]), &json!(["berth-system/submarine-gateway"]))
    );
    let rules = route["spec"]["http"].as_array().unwrap().iter();
    let rules: Value = rules
        .map(|rule| json!([rule["match"][0]["uri"]["prefix"], rule["route"][0]["destination"]["port"]["number"]]))
        .collect();
    assert_eq!(rules, json!([["/tensorboard", 8080], ["/mlflow", 5000], [null, 8080]]));
    assert_eq!(pod_spec(&ns, "agent")["containers"][0]["image"], "apache/submarine:agent-0.8.0");
    assert_eq!(ns.exists("Deployment", "submarine-minio")["spec"]["strategy"], json!({"type": "Recreate"}));

    let may = |account: &str, verb: &str| {
        let user = format!("--as=system:serviceaccount:{}:{account}", ns.name);
        ns.kubectl(&["auth", "can-i", verb, "pods", &user], "").succeeded
    };
    assert_eq!(
        [may("submarine-server", "create"), may("default", "list"), may("default", "create")],
        [true, true, false]
    );

    ns.assert_at_rest("Submarine");
    let writes: Vec<_> = ns.writes().into_iter().filter(|write| write.resource != "submarines").collect();
    assert!(writes.iter().all(|write| write.verb == "create" && write.code == 201), "{writes:#?}");
    let first_workload = writes.iter().position(|write| write.resource == "statefulsets").unwrap();
    let later = ["statefulsets", "deployments", "services", "virtualservices", "events"];
    assert!(writes[first_workload..].iter().all(|write| later.contains(&write.resource.as_str())), "{writes:#?}");

    ns.delete("Submarine", NAME);
    for (kind, _) in children {
        eventually(&format!("each {kind} to be collected"), || owned(kind).is_empty());
    }
    assert_eq!(names(&ns, "Secret"), ["submarine-database-secret", "submarine-minio-secret"]);
    assert_eq!(names(&ns, "PersistentVolumeClaim").len(), 4);
}

#[test]
fn a_disabled_component_is_removed_and_its_claim_kept() {
    let ns = World::shared().namespace();
    launch(&ns, json!({"tensorboard": {"enabled": false}}));
    ns.exists("PersistentVolumeClaim", "submarine-tensorboard-pvc");
    let claim = ns.exists("PersistentVolumeClaim", "submarine-mlflow-pvc");
    mark_ready(&ns, &["database", "server", "minio", "agent"]);

    edit(&ns, json!({"mlflow": {"enabled": false}}));
    assert_eq!(condition(&state(&ns, "RUNNING"), "MlflowReady"), &Value::Null);
    assert_eq!(names(&ns, "Deployment"), ["submarine-agent", "submarine-minio", "submarine-server"]);
    assert_eq!(names(&ns, "Service"), ["submarine-database", "submarine-minio-service", "submarine-server"]);
    assert_eq!(ns.exists("VirtualService", ROUTE)["spec"]["http"].as_array().unwrap().len(), 1);

    edit(&ns, json!({"mlflow": {"enabled": true}}));
    ns.exists("Service", "submarine-mlflow-service");
    assert_eq!(ns.get("PersistentVolumeClaim", "submarine-mlflow-pvc"), Some(claim));
}

#[test]
fn edits_reach_only_the_workloads_that_they_concern() {
    let ns = World::shared().namespace();
    let env = json!([{"name": "K8S_APISERVER_URL", "value": "api.example"}, {"name": "MINE", "value": "1"}]);
    launch(&ns, json!({"server": {"env": env}, "common": {"image": {"pullSecrets": ["first", "second"]}}}));
    let before = COMPONENTS.map(|component| pod_spec(&ns, component));
    assert!(before.iter().all(|pod| pod["imagePullSecrets"] == json!([{"name": "first"}, {"name": "second"}])));
    let values = |name: &str| -> Vec<Value> {
        let env = pod_spec(&ns, "server")["containers"][0]["env"].take();
        env.as_array().unwrap().iter().filter(|it| it["name"] == name).map(|it| it["value"].clone()).collect()
    };
    assert_eq!(values("K8S_APISERVER_URL"), ["api.example"]);

    edit(&ns, json!({"server": {"replicas": 3, "env": null}, "minio": {"image": "minio:other"}}));
    state(&ns, "CREATING");
    assert_eq!((values("K8S_APISERVER_URL"), values("MINE")), (vec![json!("kubernetes.default.svc")], vec![]));
    assert_eq!(ns.exists("Deployment", "submarine-server")["spec"]["replicas"], 3);
    assert_eq!(pod_spec(&ns, "minio")["containers"][0]["image"], "minio:other");
    let changed = COMPONENTS.iter().zip(&before).filter(|(component, pod)| pod_spec(&ns, component) != **pod);
    assert_eq!(changed.map(|(component, _)| *component).collect::<Vec<_>>(), ["server", "minio"]);
}

#[test]
fn drift_is_repaired_and_a_rollout_restart_is_kept() {
    let ns = World::shared().namespace();
    launch(&ns, json!({}));
    assert!(ns.kubectl(&["rollout", "restart", "deployment/submarine-server"], "").succeeded);
    let restarted = ns.exists("Deployment", "submarine-server")["spec"]["template"].take();
    let rules = ns.exists("Role", "submarine-observer")["rules"].take();
    ns.patch("Role", "submarine-observer", json!({"rules": []}));
    ns.patch("Service", "submarine-server", json!({"spec": {"selector": {"app": "other"}}}));
    ns.patch("Secret", "submarine-serve-secret", json!({"stringData": {"RCLONE_CONFIG_S3_ACCESS_KEY_ID": "stale"}}));
    ns.delete("Deployment", "submarine-minio");

    ns.wait("Role", "submarine-observer", |role| role["rules"] == rules);
    ns.wait("Service", "submarine-server", |service| service["spec"]["selector"]["app"] == "submarine-server");
    let key = ns.exists("Secret", "submarine-minio-secret")["data"]["MINIO_ACCESS_KEY"].take();
    ns.wait("Secret", "submarine-serve-secret", |serve| serve["data"]["RCLONE_CONFIG_S3_ACCESS_KEY_ID"] == key);
    ns.exists("Deployment", "submarine-minio");
    ns.assert_at_rest("Submarine");
    assert_eq!(ns.exists("Deployment", "submarine-server")["spec"]["template"], restarted);
}

#[test]
fn under_gateway_api_it_gets_an_http_route_and_the_operators_defaults() {
    let world = spare::lock(&[
        "--routing=gateway-api",
        "--gateway-has-login",
        "--submarine-gateway=edge/main",
        "--submarine-allowed-gateways=edge/other",
        "--submarine-repository=mirror.example/submarine",
        "--submarine-mc-image=mirror.example/mc:1",
    ]);
    let ns = world.namespace();
    launch(&ns, json!({"virtualservice": {"hosts": ["ml.example"]}}));
    let route = ns.exists("HTTPRoute", ROUTE)["spec"].take();
    assert_eq!([&route["hostnames"][0], &route["parentRefs"][0]["name"]], ["ml.example", "main"]);
    let paths: Vec<_> =
        route["rules"].as_array().unwrap().iter().map(|rule| &rule["matches"][0]["path"]["value"]).collect();
    assert_eq!(paths, ["/tensorboard", "/mlflow", "/"]);
    let mlflow = pod_spec(&ns, "mlflow");
    assert_eq!(mlflow["containers"][0]["image"], "mirror.example/submarine:mlflow-0.8.0");
    assert_eq!(mlflow["initContainers"][1]["image"], "mirror.example/mc:1");

    edit(&ns, json!({"virtualservice": {"gateways": ["edge/other"]}}));
    ns.wait("HTTPRoute", ROUTE, |route| route["spec"]["parentRefs"][0]["name"] == "other");
    ns.assert_at_rest("Submarine");
}

#[test]
fn on_openshift_it_grants_anyuid_once_berth_holds_that_itself() {
    const OPENSHIFT: &str = "--submarine-cluster-type=openshift";
    let world = spare::lock(&[OPENSHIFT]);
    let ns = world.namespace();
    world.api.create(&submarine(&ns, json!({}))).unwrap();
    let error = state(&ns, "FAILED")["status"]["submarineState"]["errorMessage"].to_string();
    assert!(error.contains("permissions not currently held") && error.contains("anyuid"), "{error}");

    let rbac = ["manifests", "rbac", "--register-webhooks", "--system-namespace", SYSTEM_NAMESPACE, OPENSHIFT];
    let rbac = run(berth_command(BINARY.as_ref()).args(rbac)).unwrap();
    assert!(!rbac.lines().any(|line| matches!(line.trim(), "- escalate" | "- bind")), "{rbac}");
    world.cluster.apply(&rbac).unwrap();
    mark_ready(&ns, &COMPONENTS);
    state(&ns, "RUNNING");
    assert_eq!(ns.exists("Role", "submarine-storage")["rules"][0]["resourceNames"], json!(["anyuid"]));
    assert_eq!(pod_spec(&ns, "server")["initContainers"][0]["securityContext"]["runAsUser"], 1337);
    ns.assert_at_rest("Submarine");
}
