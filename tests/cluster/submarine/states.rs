//! `CREATING`, `RUNNING` and `FAILED`, with their events and conditions.

use std::path::Path;

use serde_json::{Value, json};
use xtask::workspace;

use super::{COMPONENTS, NAME, ROUTE, edit, launch, mark_ready, names, state, submarine};
use crate::harness::{ISTIO, World, condition, spare, third_party};

/// Upstream's samples whose names have `part`.
fn samples(shared: &Path, part: &str) -> Vec<String> {
    let files = shared.join("manifests/submarine").read_dir().unwrap().map(Result::unwrap);
    let chosen = files.filter(|file| file.file_name().to_string_lossy().contains(part));
    let samples: Vec<_> = chosen.map(|file| std::fs::read_to_string(file.path()).unwrap()).collect();
    assert!(!samples.is_empty(), "the reference folder has no Submarine sample with {part:?} in its name");
    samples
}

fn example() -> String {
    include_str!("../../../examples/submarine.yaml").replace("  namespace: demo\n", "")
}

#[test]
fn the_example_runs_once_its_last_workload_is_ready_and_not_before() {
    assert_each_runs_once_its_last_workload_is_ready(&[example()]);
}

#[test]
#[ignore = "needs upstream's files; see docs/development.md"]
fn upstreams_samples_run_once_their_last_workload_is_ready_and_not_before() {
    let shared = workspace::required_shared();
    assert_each_runs_once_its_last_workload_is_ready(&[samples(&shared, "_v1_"), samples(&shared, "-v1-")].concat());
}

fn assert_each_runs_once_its_last_workload_is_ready(manifests: &[String]) {
    for manifest in manifests {
        let ns = World::shared().namespace();
        let applied = ns.apply(manifest);
        assert!(applied.succeeded, "{applied:?}");
        ns.exists("VirtualService", ROUTE);
        let name = &names(&ns, "Submarine")[0];
        let status = &state(&ns, "CREATING")["status"];
        assert_eq!([&status["availableServerReplicas"], &status["availableDatabaseReplicas"]], [0, 0]);

        mark_ready(&ns, &["database", "server", "tensorboard", "minio"]);
        ns.get("Deployment", "submarine-mlflow").inspect(|_| mark_ready(&ns, &["mlflow"]));
        let waiting = ns.wait("Submarine", name, |it| condition(it, "Ready")["message"] == "waiting for agent");
        assert_eq!(waiting["status"]["submarineState"], json!({"state": "CREATING"}));
        assert_eq!(
            [&condition(&waiting, "ServerReady")["status"], &condition(&waiting, "AgentReady")["status"]],
            ["True", "False"]
        );

        mark_ready(&ns, &["agent"]);
        let status = &state(&ns, "RUNNING")["status"];
        assert_eq!([&status["availableServerReplicas"], &status["availableDatabaseReplicas"]], [1, 1]);
        for (reason, verb) in [("Added", "added"), ("Creating", "creating"), ("Running", "running")] {
            let event = ns.event(name, &format!("Submarine{reason}"));
            assert_eq!(event["message"], format!("Submarine {name} was {verb}"));
            assert_eq!((&event["source"]["component"], &event["count"]), (&json!("submarine-controller"), &json!(1)));
        }
    }
}

#[test]
fn the_version_before_v1_is_not_served() {
    assert_none_is_served(&[example().replace("/v1\n", "/v1alpha1\n")]);
}

#[test]
#[ignore = "needs upstream's files; see docs/development.md"]
fn upstreams_samples_of_the_version_before_v1_are_not_served() {
    let shared = workspace::required_shared();
    assert_none_is_served(&samples(&shared, "v1alpha1"));
}

fn assert_none_is_served(manifests: &[String]) {
    let ns = World::shared().namespace();
    for manifest in manifests {
        let applied = ns.apply(manifest);
        assert!(applied.stderr.contains(r#"no matches for kind "Submarine""#), "{applied:?}");
    }
}

#[test]
fn it_leaves_running_when_a_component_breaks_and_comes_back_by_itself() {
    let ns = World::shared().namespace();
    launch(&ns, json!({}));
    mark_ready(&ns, &COMPONENTS);
    state(&ns, "RUNNING");

    let set = |status: Value| ns.patch("Deployment", "submarine-minio/status", json!({"status": status}));
    set(json!({"readyReplicas": 0, "availableReplicas": 0}));
    assert_eq!(condition(&state(&ns, "CREATING"), "Ready")["message"], "waiting for minio");

    // If the pod could be had, berth would make the Deployment retry.
    ns.create("ResourceQuota", "pods", json!({"spec": {"hard": {"pods": "0"}}}));
    set(
        json!({"conditions": [{"type": "ReplicaFailure", "status": "True", "reason": "FailedCreate", "message": "no room"}]}),
    );
    let (failed, error) = (state(&ns, "FAILED"), "failed creating replicas of submarine-minio, message: no room");
    assert_eq!(failed["status"]["submarineState"]["errorMessage"], error);
    assert_eq!(condition(&failed, "Ready")["message"], "minio: the API server refuses the pod: no room");
    assert_eq!(ns.event(NAME, "SubmarineFailed")["message"], format!("Submarine platform was failed: {error}"));
    ns.assert_at_rest("Submarine");

    set(json!({"conditions": []}));
    assert_eq!(state(&ns, "CREATING")["status"]["submarineState"], json!({"state": "CREATING"}));
    mark_ready(&ns, &["minio"]);
    state(&ns, "RUNNING");

    edit(&ns, json!({"server": {"image": "server:next"}}));
    assert_eq!(condition(&state(&ns, "CREATING"), "Ready")["message"], "waiting for server");
}

#[test]
fn a_foreign_child_fails_it_and_is_left_untouched() {
    let ns = World::shared().namespace();
    let foreign = ns.create("Service", "submarine-minio-service", json!({"spec": {"ports": [{"port": 80}]}}));
    let response = ns.world.api.try_create(&submarine(&ns, json!({}))).unwrap();
    assert!(response.warnings.iter().any(|warning| warning.contains("submarine-minio-service")), "{response:?}");
    ns.exists("Deployment", "submarine-minio");
    mark_ready(&ns, &COMPONENTS[..5]);

    let error = r#"Resource "submarine-minio-service" already exists and is not managed by Submarine"#;
    assert_eq!(state(&ns, "FAILED")["status"]["submarineState"]["errorMessage"], error);
    assert_eq!(ns.event(NAME, "ErrResourceExists")["message"], error);
    ns.assert_at_rest("Submarine");
    assert_eq!(ns.get("Service", "submarine-minio-service"), Some(foreign));

    ns.delete("Service", "submarine-minio-service");
    mark_ready(&ns, &["agent"]);
    state(&ns, "RUNNING");
}

#[test]
fn correcting_the_databases_image_replaces_the_pod_that_could_not_start() {
    let ns = World::with_workload_controllers().namespace();
    launch(&ns, json!({"database": {"image": "database:typo"}}));
    ns.exists("Pod", "submarine-database-0");
    let waiting = json!({"waiting": {"reason": "ImagePullBackOff", "message": "not found"}});
    let container = json!({"name": "submarine-database", "image": "database:typo", "imageID": "", "ready": false, "state": waiting});
    ns.patch("Pod", "submarine-database-0/status", json!({"status": {"containerStatuses": [container]}}));
    let message = ns.reason("Submarine", NAME, "ImagePullFailed");
    assert_eq!(message, r#"database: image "database:typo" cannot be pulled: not found; check its name and tag"#);

    edit(&ns, json!({"database": {"image": "database:1"}}));
    ns.wait("Pod", "submarine-database-0", |pod| pod["spec"]["containers"][0]["image"] == "database:1");
}

#[test]
fn without_istio_it_gets_everything_else_and_the_route_once_istio_comes() {
    let world = spare::lock(&[]);
    let ns = world.namespace();
    launch(&ns, json!({}));
    mark_ready(&ns, &COMPONENTS);
    let running = state(&ns, "RUNNING");
    assert_eq!(condition(&running, "Routed")["reason"], "ApiNotInstalled");
    ns.assert_at_rest("Submarine");

    world.cluster.apply(&third_party(ISTIO)).unwrap();
    ns.wait("Submarine", NAME, |it| condition(it, "Routed")["status"] == "True");
    world.restart_with(&["--submarine-route=false"]);
    ns.gone("VirtualService", ROUTE);
}

#[test]
fn stored_mistakes_fail_only_their_own_submarine_and_can_be_mended() {
    let world = spare::lock(&[]);
    let (crowded, mistaken) = (world.namespace(), world.namespace());
    let mut second = submarine(&crowded, json!({}));
    second["metadata"]["name"] = json!("second");
    let mistakes = json!({"minio": {"secretKey": "tiny"}, "database": {"storageSize": "1GB"}});
    spare::store_unjudged(&world, &[submarine(&crowded, json!({})), second, submarine(&mistaken, mistakes)]);

    mark_ready(&crowded, &COMPONENTS);
    state(&crowded, "RUNNING");
    let loser = crowded.wait("Submarine", "second", |it| it["status"]["submarineState"]["state"] == "FAILED");
    assert_eq!(condition(&loser, "Ready")["reason"], "ErrResourceExists");
    assert_eq!(loser["status"]["availableServerReplicas"], 0);

    let error = || state(&mistaken, "FAILED")["status"]["submarineState"]["errorMessage"].to_string();
    assert!(error().contains("spec.minio.secretKey") && !error().contains("tiny"), "{}", error());
    edit(&mistaken, json!({"minio": {"secretKey": "long-enough"}}));
    assert!(error().contains("spec.database.storageSize"), "{}", error());
    assert_eq!(names(&mistaken, "Deployment"), [""; 0]);
    edit(&mistaken, json!({"database": {"storageSize": "1G"}}));
    mark_ready(&mistaken, &COMPONENTS);
    state(&mistaken, "RUNNING");
}
