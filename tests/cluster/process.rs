//! berth as a process: which replica leads, what it logs, how it ends, and what a restart costs.

use serde_json::{Value, json};
use xtask::http;
use xtask::testbed::{ADMIN, BERTH, Berth, BerthOptions, SPARE_USERS, SYSTEM_NAMESPACE, Signal, berth_command};

use crate::harness::replicas::{SharedCluster, log_entries, metric};
use crate::harness::{BINARY, Namespace, eventually};

/// Longer than any test waits, so only a release can explain a handover.
const LONG_LEASE: &str = "--lease-duration=140s";

fn leads(replica: &Berth) -> bool {
    metric(replica, "berth_leader ") == 1.0
}

fn holder(turn: &SharedCluster) -> Value {
    let lease = turn.world.api.get("coordination.k8s.io/v1", "Lease", SYSTEM_NAMESPACE, "berth").unwrap();
    lease.unwrap()["spec"]["holderIdentity"].take()
}

/// Creates a Notebook, once the API server has learnt where the webhook is now, and waits for its StatefulSet.
fn reconcile_a_notebook(turn: &SharedCluster, ns: &Namespace, name: &str) {
    eventually("admission", || turn.admission_answers());
    let containers = json!([{"name": name, "image": "lab:1"}]);
    ns.create("Notebook", name, json!({"spec": {"template": {"spec": {"containers": containers}}}}));
    ns.exists("StatefulSet", name);
}

/// Waits until this replica is the one that the API server calls.
fn await_admission_by(turn: &SharedCluster, replica: &Berth) {
    eventually("the replica to admit", || turn.admission_answers() && metric(replica, "berth_admission_total") > 0.0);
}

#[test]
fn both_replicas_admit_and_one_reconciles_until_sigterm_hands_over() {
    let turn = SharedCluster::take();
    let mut leader = turn.start(&[LONG_LEASE]);
    eventually("a leader", || leads(&leader));
    await_admission_by(&turn, &leader);
    let follower = turn.start(&[]);
    await_admission_by(&turn, &follower);

    let ns = turn.world.namespace();
    reconcile_a_notebook(&turn, &ns, "before");
    eventually("the leader's pass", || metric(&leader, "berth_reconcile_total") > 0.0);
    assert!(!leads(&follower));
    assert_eq!(metric(&follower, "berth_reconcile_total"), 0.0);

    assert!(leader.stop().unwrap().success());
    eventually("the follower to lead", || leads(&follower));
    reconcile_a_notebook(&turn, &ns, "after");
}

#[test]
fn after_sigterm_a_replica_gives_up_the_lease_and_readiness_but_goes_on_admitting() {
    let turn = SharedCluster::take();
    let mut replica = turn.start(&[LONG_LEASE, "--shutdown-delay=10m"]);
    eventually("a leader", || leads(&replica));
    await_admission_by(&turn, &replica);

    replica.process().signal(Signal::TERM).unwrap();
    eventually("the Lease to be free", || holder(&turn).is_null());
    let refusal = http::get(&format!("{}/readyz", replica.ops_url())).unwrap_err().to_string();
    assert!(refusal.contains("503") && refusal.contains("shutting down"), "{refusal}");
    assert!(turn.admission_answers());
}

#[test]
fn the_log_is_json_from_the_settings_to_a_clean_stop() {
    let turn = SharedCluster::take();
    let mut replica = turn.start(&["--viewer-max=7"]);
    eventually("a leader", || leads(&replica));
    assert_eq!(replica.stop().unwrap().code(), Some(0));

    let entries = log_entries(&replica);
    for entry in &entries {
        assert!(["timestamp", "level", "message"].iter().all(|key| entry[key].is_string()), "{entry}");
        assert_ne!(entry["level"], "ERROR", "{entry}");
    }
    let settings: Vec<_> = entries.iter().filter_map(|entry| entry["settings"].as_str()).collect();
    assert!(matches!(settings[..], [once] if once.contains("--viewer-max=7")), "{settings:?}");
    assert!(entries.iter().any(|entry| entry["message"] == "released the Lease"));
    assert_eq!(entries.last().unwrap()["message"], "stopped");
}

#[test]
fn without_its_permissions_a_replica_is_not_ready_and_names_one() {
    let turn = SharedCluster::take();
    let cluster = &turn.world.cluster;
    let replica = Berth::spawn(BINARY, cluster, BerthOptions::new(cluster, SPARE_USERS[0], &[])).unwrap();
    eventually("/readyz to say why not", || {
        let answer = http::get(&format!("{}/readyz", replica.ops_url()));
        answer.is_err_and(|error| error.to_string().contains("notebooks.kubeflow.org is forbidden"))
    });
    assert_eq!(metric(&replica, r#"berth_watch_refused{resource="notebooks"}"#), 1.0);
}

#[test]
fn a_restart_writes_nothing_but_the_lease() {
    let turn = SharedCluster::take();
    let mut replica = turn.start(&[]);
    let ns = turn.world.namespace();
    reconcile_a_notebook(&turn, &ns, "lab");
    ns.create("PVCViewer", "files", json!({"spec": {"pvc": "data"}}));
    ns.exists("Deployment", "pvcviewer-files");
    ns.settle();
    replica.stop().unwrap();
    let before = turn.world.cluster.audit(BERTH).unwrap().len();

    replica.restart().unwrap();
    for (api_version, kind) in [("kubeflow.org/v1", "Notebook"), ("kubeflow.org/v1alpha1", "PVCViewer")] {
        let count = turn.world.api.list(api_version, kind, "").unwrap().len() as f64;
        eventually("a pass over each", || {
            metric(&replica, &format!("berth_reconcile_total{{kind=\"{kind}\"")) >= count
        });
    }
    replica.stop().unwrap();
    let mut writes = turn.world.cluster.audit(BERTH).unwrap().split_off(before);
    // An earlier test may have left its own namespace half reconciled.
    writes.retain(|entry| entry.is_write() && ["", SYSTEM_NAMESPACE, &ns.name].contains(&entry.namespace.as_str()));
    assert!(!writes.is_empty() && writes.iter().all(|write| write.resource == "leases"), "{writes:#?}");
}

#[test]
fn ping_succeeds_only_while_the_api_server_reaches_the_webhooks() {
    let turn = SharedCluster::take();
    let ping = |timeout: &str| {
        let mut ping = berth_command(BINARY.as_ref());
        let output = ping.args(["ping", timeout]).env("KUBECONFIG", turn.world.cluster.kubeconfig(ADMIN)).output();
        let output = output.unwrap();
        (output.status.code(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
    };
    let fails_with = |text: &str| matches!(ping("--timeout=1s"), (Some(1), why) if why.contains(text));
    eventually("ping to miss the configuration", || fails_with("does not call berth's webhook"));

    let mut replica = turn.start(&[]);
    let kinds = ["PVCViewer", "Notebook", "Viewer", "Submarine", "Instance", "Template"];
    assert_eq!(ping("--timeout=2m"), (Some(0), kinds.map(|kind| format!("{kind}: admission answers\n")).concat()));
    for kind in kinds {
        assert!(
            metric(&replica, &format!("berth_admission_total{{kind=\"{kind}\"")) > 0.0,
            "{kind} was not asked about"
        );
    }

    replica.stop().unwrap();
    assert!(fails_with("failed calling webhook"));
}
