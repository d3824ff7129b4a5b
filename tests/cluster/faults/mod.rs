//! Faults, with all five kinds, a mutating policy and a rival controller present. After each, every valid object
//! converges, no survivor loses a claim, gets a new credential or has a template changed without an edit, nothing is
//! orphaned, and writes stop. `FAULT_SEED` picks another sequence of changes.

pub mod defaulting;
pub mod fleet;
pub mod neighbours;
pub mod proxy;
pub mod rival;
mod watches;
pub mod withdrawal;

use std::process::Command;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime};

use serde_json::{Value, json};
use xtask::testbed::{BERTH, Berth, BerthOptions, Controllers, SPARE_USERS, SYSTEM_NAMESPACE, Signal, run};
use xtask::workspace;

use self::fleet::Fleet;
use self::proxy::{Proxy, Weather};
use self::withdrawal::{EVERY_VERB, Withdrawal};
use crate::harness::replicas::log_entries;
use crate::harness::{BINARY, ISTIO, KUBEVIRT, PARENTS, Setup, World, condition, eventually};

const FLAGS: &[&str] = &["--lease-duration=4s"];

fn seed() -> u64 {
    std::env::var("FAULT_SEED").map_or(1, |seed| seed.parse().unwrap())
}

/// Stand-ins even where the real CRDs are at hand, since only those can store nonsense.
fn stand_in((_, file): (&str, &str)) -> String {
    std::fs::read_to_string(workspace::root().join("tests/crds").join(file)).unwrap()
}

/// The tests take turns on one world, in which berth reaches the API server through the proxy.
pub fn turn() -> (MutexGuard<'static, ()>, &'static World, &'static Proxy) {
    static LOCK: Mutex<()> = Mutex::new(());
    static STAGE: LazyLock<(World, Proxy)> = LazyLock::new(|| {
        let world = World::start(Setup { flags: FLAGS, crds: &[], controllers: None, ..Setup::default() });
        world
            .cluster
            .apply(&[ISTIO].into_iter().chain(KUBEVIRT).map(stand_in).collect::<Vec<_>>().join("---\n"))
            .unwrap();
        world.cluster.start_controller_manager(Controllers::HOUSEKEEPING).unwrap();
        let proxy = Proxy::start(&world.cluster, seed());
        world.berth().options.kubeconfig = world.cluster.kubeconfig_via(BERTH, &proxy.url).unwrap();
        world.restart_with(FLAGS);
        (world, proxy)
    });
    let turn = LOCK.lock().unwrap_or_else(PoisonError::into_inner);
    STAGE.1.set(Weather::Clear);
    (turn, &STAGE.0, &STAGE.1)
}

fn leads(berth: &Berth) -> bool {
    berth.metrics().is_ok_and(|metrics| metrics.contains("berth_leader 1"))
}

#[test]
fn sigkill_in_a_burst_of_changes_loses_nothing() {
    let (_turn, world, _) = turn();
    let (mut fleet, mut random) = (Fleet::among_neighbours(world, seed()), fastrand::Rng::with_seed(seed()));
    for _ in 0..4 {
        eventually("berth to lead", || leads(&world.berth()));
        let fuse = Duration::from_millis(random.u64(20..400));
        std::thread::scope(|scope| {
            scope.spawn(|| fleet.churn(15));
            // The moment of the fault, not a wait for anything.
            std::thread::sleep(fuse);
            let mut berth = world.berth();
            berth.kill().unwrap();
            berth.restart().unwrap();
        });
    }
    fleet.assert_recovered();
}

#[test]
fn a_slow_and_failing_api_server_is_outlasted() {
    let (_turn, world, proxy) = turn();
    let (mut fleet, failed) = (Fleet::among_neighbours(world, seed() + 1), proxy.failed());
    proxy.set(Weather::Stormy);
    while proxy.failed() < failed + 40 {
        fleet.churn(5);
    }
    proxy.set(Weather::Clear);
    fleet.assert_recovered();
}

#[test]
fn what_was_deleted_while_the_api_server_restarted_and_the_watches_expired_is_noticed() {
    let (_turn, world, proxy) = turn();
    let mut fleet = Fleet::among_neighbours(world, seed() + 2);
    let doomed = ["PVCViewer", "Notebook", "Viewer", "Instance"].map(|kind| Fleet::slot(kind, 1));
    doomed.iter().for_each(|slot| fleet.write(slot));
    fleet.converge();
    let (lists, cached) = (proxy.lists("notebooks"), || world.metric("berth_cache_objects{resource=\"notebooks\"}"));
    let notebooks = cached();

    proxy.set(Weather::Cut);
    doomed.iter().for_each(|slot| fleet.delete(slot));
    for service in ["notebook-0", "viewer-0-service", "pvcviewer-pvcviewer-0", "submarine-server", "instance-0-web"] {
        fleet.ns.delete("Service", service);
    }
    let latest = fleet.ns.create("ConfigMap", "latest", json!({}));
    let compaction = json!({"revision": latest["metadata"]["resourceVersion"], "physical": true});
    compact(world.cluster.etcd_url(), &compaction);
    // The API server's own watch cache holds history too, until it restarts.
    world.cluster.start_apiserver().unwrap();
    world.cluster.start_controller_manager(Controllers::HOUSEKEEPING).unwrap();
    proxy.set(Weather::Clear);

    eventually("the expired watch to be replaced by a list", || {
        proxy.lists("notebooks") > lists && cached() == notebooks - 1.0
    });
    fleet.converge();
    fleet.churn(10);
    fleet.assert_recovered();
}

fn compact(etcd: &str, request: &Value) {
    use std::io::{Read, Write};
    let (mut stream, body) =
        (std::net::TcpStream::connect(etcd.trim_start_matches("http://")).unwrap(), request.to_string());
    write!(stream, "POST /v3/kv/compaction HTTP/1.0\r\nContent-Length: {}\r\n\r\n{body}", body.len()).unwrap();
    let mut answer = String::new();
    stream.read_to_string(&mut answer).unwrap();
    assert!(answer.starts_with("HTTP/1.0 200"), "{answer}");
}

/// Returns when the replica first logged a message that starts with `text`, later than `after`.
fn first_logged(replica: &Berth, text: &str, after: SystemTime) -> Option<SystemTime> {
    let entries = log_entries(replica).into_iter().filter(|entry| entry["message"].as_str().unwrap().starts_with(text));
    let times = entries.map(|entry| entry["timestamp"].as_str().unwrap().parse::<jiff::Timestamp>().unwrap());
    times.map(SystemTime::from).find(|time| *time > after)
}

#[test]
fn a_leader_frozen_past_its_lease_writes_nothing_when_it_thaws() {
    let (_turn, world, _) = turn();
    let mut fleet = Fleet::among_neighbours(world, seed() + 3);
    // As a user of its own, so that the audit log tells the two replicas apart.
    let user = SPARE_USERS[0];
    let bind = |command: &mut Command| run(command.args(["frozen", "--user", user])).unwrap();
    bind(world.cluster.kubectl().args(["create", "clusterrolebinding", "--clusterrole=berth"]));
    bind(world.cluster.kubectl().args(["create", "rolebinding", "--role=berth", "--namespace", SYSTEM_NAMESPACE]));
    let options = BerthOptions { register_webhooks: false, ..BerthOptions::new(&world.cluster, user, FLAGS) };
    let mut frozen = Berth::start_with(BINARY, &world.cluster, options).unwrap();
    world.berth().stop().unwrap();
    eventually("the second replica to lead", || leads(&frozen));
    world.berth().restart().unwrap();
    fleet.ns.settle();

    let stopped = SystemTime::now();
    frozen.process().signal(Signal::STOP).unwrap();
    fleet.churn(10);
    eventually("the first replica to take over", || leads(&world.berth()));
    let deposed = SystemTime::now();
    fleet.churn(10);
    frozen.process().signal(Signal::CONT).unwrap();
    eventually("the thawed replica to notice", || first_logged(&frozen, "lost the Lease", stopped));
    fleet.churn(5);
    fleet.converge();

    // On a starved machine it may win a later term fairly, and may write again from then on.
    let mut late = world.cluster.audit(user).unwrap();
    let reelected = first_logged(&frozen, "became the leader", deposed);
    late.retain(|entry| entry.is_write() && entry.namespace == fleet.ns.name);
    late.retain(|entry| entry.time > deposed && reelected.is_none_or(|reelected| entry.time < reelected));
    assert!(late.is_empty(), "the deposed leader wrote: {late:#?}");
    frozen.stop().unwrap();
    fleet.assert_recovered();
}

#[test]
fn nonsense_stored_while_the_webhook_was_off_hurts_only_itself() {
    let (_turn, world, _) = turn();
    let mut fleet = Fleet::among_neighbours(world, seed() + 4);
    world.berth().stop().unwrap();
    run(world.cluster.kubectl().args([
        "delete",
        "mutatingwebhookconfigurations,validatingwebhookconfigurations",
        "berth",
    ]))
    .unwrap();

    let store = |kind: &str, name: &str, spec: Value| drop(fleet.ns.create(kind, name, json!({"spec": spec})));
    let mistyped = json!({"containers": [{"name": 1, "image": ["x"], "resources": {"limits": {"cpu": "NaN"}}}], "volumes": "none"});
    let invalid = [
        ("PVCViewer", json!({"pvc": "data", "podSpec": mistyped})),
        ("Notebook", json!({"template": {"spec": mistyped}})),
        ("Viewer", json!({"type": "tensorboard", "podTemplateSpec": {"spec": mistyped}})),
        ("Submarine", json!({"server": {"replicas": -1, "env": [{"name": 7}]}})),
        ("Instance", json!({"tenant.crownlabs.polito.it/TenantRef": {"name": "No One"}})),
    ];
    invalid.iter().for_each(|(kind, spec)| store(kind, "bad", spec.clone()));
    // Deeper than the test's own JSON decoder follows too, so these have a namespace that it never lists.
    let (elsewhere, deep) = (world.namespace(), format!("{}1{}", r#"{"a":"#.repeat(200), "}".repeat(200)));
    let undecodable = [
        ("PVCViewer", json!({"podSpec": "DEEP"})),
        ("Notebook", json!({"template": {"spec": "DEEP"}})),
        ("Viewer", json!({"extra": "DEEP"})),
        ("Submarine", json!({"server": {"env": ["DEEP"]}})),
        ("Template", json!({"environmentList": [{"name": "a", "resources": {"cpu": "DEEP"}}]})),
    ];
    let others = [
        "Tenant",
        "Workspace",
        "SharedVolume",
        "VirtualService",
        "VirtualMachine",
        "VirtualMachineInstance",
        "DataVolume",
    ];
    let garbled = others.map(|kind| {
        (kind, json!({"publicKeys": "DEEP", "quota": "DEEP", "volumes": [{"cloudInitNoCloud": {"secretRef": "DEEP"}}]}))
    });
    for (kind, spec) in undecodable.into_iter().chain(garbled) {
        let text = elsewhere.object(kind, "bad-deep", json!({"spec": spec})).to_string().replace("\"DEEP\"", &deep);
        assert!(elsewhere.kubectl(&["create", "--validate=false", "--filename=-"], &text).succeeded, "{kind}");
    }
    others.into_iter().for_each(|kind| store(kind, "bad", json!(["not", "a", "mapping"])));
    store("Template", "bad", json!({"environmentList": [{"name": "a", "resources": {"cpu": "banana", "memory": []}}]}));
    let refs = json!({"template.crownlabs.polito.it/TemplateRef": {"name": "bad"}, "tenant.crownlabs.polito.it/TenantRef": {"name": "bad"}});
    store("Instance", "bad-template", refs);
    world.berth().restart().unwrap();

    for (kind, _) in invalid {
        fleet.ns.wait(kind, "bad", |object| {
            condition(object, "Valid")["status"] == "False" && condition(object, "Ready")["reason"] == "InvalidSpec"
        });
    }
    assert!(fleet.ns.reason("Instance", "bad-template", "TemplateInvalid").contains("\"banana\" is not a quantity"));
    for plural in ["pvcviewers", "notebooks", "viewers", "submarines"] {
        let why = || {
            elsewhere
                .kubectl(&["get", plural, "bad-deep", "--output=jsonpath={.status.conditions[0].message}"], "")
                .stdout
        };
        eventually("the undecodable object's status", || why().contains("nests more than 64 levels"));
    }
    fleet.churn(15);
    fleet.assert_recovered();
    elsewhere.settle();
}

#[test]
fn a_third_party_crd_can_be_removed_and_put_back() {
    let (_turn, world, _) = turn();
    let mut fleet = Fleet::among_neighbours(world, seed() + 5);
    run(world.cluster.kubectl().args(["delete", "crd", "virtualservices.networking.istio.io"])).unwrap();
    fleet.ns.wait("Notebook", "notebook-0", |notebook| condition(notebook, "Routed")["reason"] == "ApiNotInstalled");
    fleet.churn(10);
    fleet.write(&Fleet::slot("Notebook", 9));
    fleet.ns.exists("Service", "notebook-9");
    world.cluster.apply(&stand_in(ISTIO)).unwrap();
    // The garbage collector would take half a minute to find the new CRD by itself.
    world.cluster.start_controller_manager(Controllers::HOUSEKEEPING).unwrap();
    fleet.assert_recovered();
}

#[test]
fn a_withdrawn_permission_is_reported_and_its_return_needs_no_restart() {
    const WITHDRAWN: &[&str] = &["statefulsets", "persistentvolumeclaims", "pods"];
    let (_turn, world, proxy) = turn();
    let mut fleet = Fleet::among_neighbours(world, seed() + 6);
    let withdrawal = Withdrawal::of(world, EVERY_VERB, WITHDRAWN);
    fleet.write(&Fleet::slot("Notebook", 9));
    assert!(
        fleet.ns.reason("Notebook", "notebook-9", "WriteFailed").contains("cannot create resource \"statefulsets\"")
    );

    // A watch is authorised only when it opens.
    let (mut log, mut unbroken) = (world.berth().tail().unwrap(), WITHDRAWN.to_vec());
    proxy.set(Weather::Cut);
    eventually("the watches to break", || {
        for line in log.new_lines().unwrap().iter().filter(|line| line.contains("the watch failed")) {
            unbroken.retain(|resource| !line.contains(&format!(r#""resource":"{resource}"#)));
        }
        unbroken.is_empty()
    });
    proxy.set(Weather::Clear);
    eventually("the watches to be refused", || world.metric("berth_watch_refused") >= 3.0);
    fleet.churn(10);
    drop(withdrawal);
    fleet.assert_recovered();
    assert_eq!(world.metric("berth_watch_refused"), 0.0);
}

#[test]
fn a_namespace_can_be_deleted_and_an_object_made_again_under_its_name() {
    let (_turn, world, _) = turn();
    let (mut fleet, mut doomed) = (Fleet::among_neighbours(world, seed() + 7), Fleet::new(world, seed() + 8));
    doomed.churn(5);
    world.api.delete("v1", "Namespace", "", &doomed.ns.name).unwrap();
    for slot in PARENTS.map(|kind| Fleet::slot(kind, 0)) {
        fleet.delete(&slot);
        fleet.write(&slot);
    }
    fleet.assert_recovered();
    eventually("the namespace to go", || world.api.get("v1", "Namespace", "", &doomed.ns.name).unwrap().is_none());
    doomed.ns.settle();
}
