//! The webhook's certificate: berth's own CA, and files that somebody else renews.

use std::fs;
use std::os::unix::fs::symlink;

use serde_json::{Value, json};
use xtask::certificates::{Authority, Pair, WEBHOOK_HOST, served, trusted_bundle};
use xtask::http;
use xtask::testbed::{Berth, SYSTEM_NAMESPACE, Scratch};

use crate::harness::eventually;
use crate::harness::replicas::{ADMISSION, SharedCluster, log_entries, metric, webhook_address};

const SERVING_EXPIRY: &str = r#"berth_certificate_expiry_timestamp_seconds{certificate="serving"}"#;
const CA_EXPIRY: &str = r#"berth_certificate_expiry_timestamp_seconds{certificate="ca"}"#;

fn bundle(turn: &SharedCluster) -> String {
    eventually("one caBundle", || trusted_bundle(&turn.world.api).map(Some))
}

fn ca_secret(turn: &SharedCluster) -> Option<Value> {
    turn.world.api.get("v1", "Secret", SYSTEM_NAMESPACE, "berth-ca").unwrap()
}

fn patch_ca_secret(turn: &SharedCluster, patch: Value) {
    turn.world.api.merge_patch("v1", "Secret", SYSTEM_NAMESPACE, "berth-ca", &patch).unwrap();
}

fn certificate_warnings(replica: &Berth) -> Vec<String> {
    let is_one = |entry: &Value| entry["message"].as_str().unwrap().contains("certificate is not in order");
    log_entries(replica).into_iter().filter(is_one).map(|entry| entry["error"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn replicas_that_start_together_share_one_ca_and_have_a_certificate_each() {
    let turn = SharedCluster::take();
    let mut replicas = [turn.spawn(&["--ca-validity=30d"]), turn.spawn(&["--ca-validity=30d"])];
    replicas.iter_mut().for_each(|replica| replica.wait_ready().unwrap());

    let bundle = bundle(&turn);
    assert_eq!(bundle.matches("BEGIN CERTIFICATE").count(), 1);
    let [first, second] = replicas.each_ref().map(|replica| served(webhook_address(replica), &bundle, None).unwrap());
    assert_ne!(first, second);
    for replica in &replicas {
        let days_left = (metric(replica, CA_EXPIRY) - jiff::Timestamp::now().as_second() as f64) / 86400.0;
        assert_eq!(days_left.round(), 30.0);
        assert_eq!(certificate_warnings(replica), [""; 0]);
    }
}

#[test]
fn through_a_rotation_the_bundle_vouches_for_every_replica() {
    let turn = SharedCluster::take();
    let replicas = [turn.start(&["--ca-overlap=4s"]), turn.start(&["--ca-overlap=4s"])];
    let old = bundle(&turn);
    patch_ca_secret(&turn, json!({"metadata": {"annotations": {"berth.dev/rotate": "true"}}}));

    let mut sizes = Vec::new();
    eventually("the old CA to be retired", || {
        let bundle = bundle(&turn);
        replicas.iter().for_each(|replica| drop(served(webhook_address(replica), &bundle, None).unwrap()));
        sizes.push(bundle.matches("BEGIN CERTIFICATE").count());
        !bundle.contains(&old)
    });
    assert!(sizes.ends_with(&[2, 1]), "{sizes:?}");
    assert_eq!(ca_secret(&turn).unwrap()["metadata"]["annotations"].get("berth.dev/rotate"), None);
    eventually("admission under the new CA", || turn.admission_answers());
    assert_eq!(replicas.iter().flat_map(certificate_warnings).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn a_ca_near_its_end_is_replaced_unasked() {
    let turn = SharedCluster::take();
    let replica = turn.start(&["--ca-validity=12s", "--ca-overlap=1s"]);
    let first = metric(&replica, CA_EXPIRY);
    eventually("a later CA", || metric(&replica, CA_EXPIRY) > first);
    eventually("it to be trusted", || served(webhook_address(&replica), &bundle(&turn), None).map(drop));
}

#[test]
fn a_ca_bundle_that_is_reset_and_a_secret_that_is_deleted_are_put_back() {
    let turn = SharedCluster::take();
    let replica = turn.start(&[]);
    let (api, original, secret) = (&turn.world.api, bundle(&turn), ca_secret(&turn).unwrap());

    for kind in ["MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"] {
        let mut configuration = api.get(ADMISSION, kind, "", "berth").unwrap().unwrap();
        configuration["webhooks"][0]["clientConfig"]["caBundle"] = Value::Null;
        api.replace(&configuration).unwrap();
    }
    assert_eq!(bundle(&turn), original);

    api.delete("v1", "Secret", SYSTEM_NAMESPACE, "berth-ca").unwrap();
    assert_eq!(eventually("the Secret to return", || ca_secret(&turn))["data"], secret["data"]);
    served(webhook_address(&replica), &original, None).unwrap();
    eventually("admission", || turn.admission_answers());
}

#[test]
fn a_damaged_secret_is_reported_and_the_last_certificate_stays() {
    let turn = SharedCluster::take();
    let replica = turn.start(&[]);
    let original = bundle(&turn);
    patch_ca_secret(&turn, json!({"data": {"ca.crt": "bm9uc2Vuc2U="}}));

    let warning = eventually("a warning", || certificate_warnings(&replica).pop());
    assert!(warning.contains("Secret berth-system/berth-ca holds no usable CA; delete it"), "{warning}");
    served(webhook_address(&replica), &original, None).unwrap();
}

/// A folder that changes as the kubelet changes a Secret's volume: by swapping one link.
struct Volume {
    dir: Scratch,
    ca: Authority,
}

impl Volume {
    fn new() -> Self {
        let dir = Scratch::new().unwrap();
        for name in ["tls.crt", "tls.key", "ca.crt"] {
            symlink(format!("..data/{name}"), dir.path().join(name)).unwrap();
        }
        Self { dir, ca: Authority::new("mounted").unwrap() }
    }

    fn flag(&self) -> String {
        format!("--cert-dir={}", self.dir.path().display())
    }

    fn issue(&self, until: i32) -> Pair {
        self.ca.issue(&[WEBHOOK_HOST, "127.0.0.1"], until).unwrap()
    }

    fn swap(&self, pair: &Pair) {
        let version = format!("..{}", fs::read_dir(self.dir.path()).unwrap().count());
        for (name, text) in [("tls.crt", &pair.certificate), ("tls.key", &pair.key), ("ca.crt", &self.ca.pem())] {
            self.dir.write(&format!("{version}/{name}"), text).unwrap();
        }
        symlink(version, self.dir.path().join("..next")).unwrap();
        fs::rename(self.dir.path().join("..next"), self.dir.path().join("..data")).unwrap();
    }
}

#[test]
fn mounted_files_are_reloaded_and_the_last_good_pair_is_kept() {
    let (turn, volume) = (SharedCluster::take(), Volume::new());
    let (first, renewed) = (volume.issue(2090), volume.issue(2100));
    volume.swap(&first);
    let replica = turn.start(&[&volume.flag()]);
    let serves =
        |pair: &Pair| served(webhook_address(&replica), &volume.ca.pem(), None).unwrap() == pair.der().unwrap();
    assert!(serves(&first));

    for (bad, complaint) in [
        (Pair { key: first.key.clone(), ..renewed.clone() }, "the key does not fit the certificate"),
        (Pair { certificate: String::new(), ..renewed.clone() }, "the certificate is not PEM"),
        (volume.issue(2001), "the certificate expired at 2001-01-01"),
    ] {
        volume.swap(&bad);
        eventually(complaint, || certificate_warnings(&replica).iter().any(|warning| warning.contains(complaint)));
        assert!(serves(&first));
        http::get(&format!("{}/readyz", replica.ops_url())).unwrap();
    }

    volume.swap(&renewed);
    let in_2100 = 4_102_444_800.0;
    eventually("the renewed certificate", || serves(&renewed) && metric(&replica, SERVING_EXPIRY) == in_2100);
    eventually("admission", || turn.admission_answers());
    assert_eq!(ca_secret(&turn), None);
}

#[test]
fn a_replica_is_alive_but_not_ready_until_its_certificate_arrives() {
    let (turn, volume) = (SharedCluster::take(), Volume::new());
    let mut replica = turn.spawn(&[&volume.flag()]);
    let why = format!("certificate: cannot read {}/tls.crt", volume.dir.path().display());
    eventually("/readyz to say why not", || {
        let answer = http::get(&format!("{}/readyz", replica.ops_url()));
        answer.is_err_and(|error| error.to_string().contains("503") && error.to_string().contains(&why))
    });
    http::get(&format!("{}/healthz", replica.ops_url())).unwrap();

    volume.swap(&volume.issue(2100));
    replica.wait_ready().unwrap();
}

#[test]
fn with_a_client_ca_only_its_clients_get_an_answer() {
    let (turn, dir) = (SharedCluster::take(), Scratch::new().unwrap());
    let [ours, other] = ["API servers", "other"].map(|name| Authority::new(name).unwrap());
    let file = dir.write("ca.crt", ours.pem()).unwrap();
    let replica = turn.start(&[&format!("--client-ca={}", file.display())]);
    let call = |ca: Option<&Authority>| {
        let client = ca.map(|ca| ca.issue(&["kube-apiserver"], 2100).unwrap());
        served(webhook_address(&replica), &bundle(&turn), client.as_ref())
    };

    call(Some(&ours)).unwrap();
    assert!(call(None).is_err() && call(Some(&other)).is_err());
    call(Some(&ours)).unwrap();
}
