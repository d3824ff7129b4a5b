//! A namespace whose work is slow and plentiful does not keep another's waiting.

use std::net::TcpListener;
use std::thread::scope;

use serde_json::json;

use crate::harness::kubeflow::{assert_has, notebook};
use crate::harness::{Namespace, eventually, spare};

const API_VERSION: &str = "admissionregistration.k8s.io/v1";
const KIND: &str = "ValidatingWebhookConfiguration";

/// A webhook that never answers for a resource in one namespace, until it is dropped.
struct Tarpit<'a> {
    ns: &'a Namespace<'a>,
    _listener: TcpListener,
}

impl<'a> Tarpit<'a> {
    fn new(ns: &'a Namespace, resource: &str) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let webhook = json!({
            "name": "tarpit.test.example",
            "clientConfig": {"url": format!("https://{}", listener.local_addr().unwrap())},
            "rules": [{"apiGroups": ["*"], "apiVersions": ["*"], "resources": [resource, "configmaps"], "operations": ["CREATE"]}],
            "namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": ns.name}},
            "admissionReviewVersions": ["v1"], "sideEffects": "None", "timeoutSeconds": 30,
        });
        let metadata = json!({"name": ns.name});
        let configuration =
            json!({"apiVersion": API_VERSION, "kind": KIND, "metadata": metadata, "webhooks": [webhook]});
        ns.world.api.create(&configuration).unwrap();
        let (probe, path) =
            (ns.object("ConfigMap", "probe", json!({})), ns.path("ConfigMap", "") + "?dryRun=All&timeout=1s");
        eventually("the webhook to hang", || {
            ns.world
                .api
                .request("POST", &path, "application/json", Some(&probe))
                .ok()
                .is_none_or(|answer| answer.code >= 500)
        });
        Self { ns, _listener: listener }
    }
}

impl Drop for Tarpit<'_> {
    fn drop(&mut self) {
        let _ = self.ns.world.api.delete(API_VERSION, KIND, "", &self.ns.name);
    }
}

#[test]
fn a_backlog_of_slow_passes_does_not_hold_up_another_namespace() {
    let world = spare::lock(&["--routing=none", "--concurrency=5"]);
    let (crowded, other) = (world.namespace(), world.namespace());
    let _tarpit = Tarpit::new(&crowded, "statefulsets");
    (0..16).for_each(|number| drop(crowded.create("Notebook", &format!("lab-{number}"), notebook(json!({})))));
    other.create("Notebook", "lab", notebook(json!({})));
    other.exists("StatefulSet", "lab");
    let tried = world.metric(&format!("notebook_create_total{{namespace=\"{}\"}}", crowded.name));
    assert!(tried < 8.0, "{tried} of the backlog went first");
    world.api.delete("v1", "Namespace", "", &crowded.name).unwrap();
}

#[test]
fn reviews_past_a_namespaces_share_are_told_to_try_again_and_another_namespace_is_checked_in_full() {
    let world = spare::lock(&["--routing=none", "--preflight-timeout=8s"]);
    let (crowded, other) = (world.namespace(), world.namespace());
    let tarpit = Tarpit::new(&crowded, "pods");
    let lab = crowded.object("Notebook", "lab", notebook(json!({})));
    let path = crowded.path("Notebook", "") + "?dryRun=All";
    let try_one = || world.api.request("POST", &path, "application/json", Some(&lab)).unwrap();
    let answers: Vec<_> = scope(|scope| {
        let calls: Vec<_> = (0..60).map(|_| scope.spawn(try_one)).collect();
        eventually("a review to be put off", || world.metric("berth_admission_put_off_total") > 0.0);
        let answer = world.api.try_create(&other.object("Notebook", "lab", notebook(json!({})))).unwrap();
        assert!(answer.code == 201 && answer.warnings.iter().all(|it| !it.contains("full check")), "{answer:?}");
        drop(tarpit);
        calls.into_iter().map(|call| call.join().unwrap()).collect()
    });
    let refusal = answers.iter().find(|answer| answer.code == 429).unwrap();
    let text = format!("too many or too large objects of namespace {:?} to check at once; try again", crowded.name);
    assert_has(refusal.body["message"].as_str().unwrap(), &text);
    assert_eq!(refusal.body["details"]["retryAfterSeconds"], 1);
    assert!(answers.iter().any(|answer| answer.code == 201), "none within the namespace's share was admitted");
    eventually("another try to be admitted", || try_one().code == 201);
}
