//! berth never refuses what works, and an invalid object that is already stored is no trap.

use serde_json::{Value, json};
use xtask::tools::{HOSTNAME_OVERRIDE, KUBE_APISERVER};

use super::{notebook, pod, try_create, try_patch, world};
use crate::harness::{Namespace, Setup, World, condition, eventually};

/// One valid object of each kind, with all that it refers to created.
fn one_of_each(ns: &Namespace) -> Vec<Value> {
    let examples = super::differential::bases(ns);
    examples.into_iter().map(|(kind, body)| ns.object(kind, &kind.to_lowercase(), body)).collect()
}

#[test]
fn what_a_pod_accepts_reaches_the_pod() {
    let ns = world().namespace();
    let container = json!({
        "args": [],
        "env": [{"name": "A", "value": null}, {"name": "A", "value": "again"}],
        "ports": [],
        "resources": {"requests": {"cpu": 0.5, "memory": "1288490188800m"}, "limits": {"nvidia.com/gpu": 1, "memory": 2e9}},
        "securityContext": {},
    });
    let rest = json!({"nodeSelector": null, "tolerations": [], "volumes": [], "affinity": {}});
    let mut object = ns.object("Notebook", "lab", json!({}));
    object["spec"] = notebook(pod(container, rest))["spec"].take();
    super::Verdict::from(ns.world.api.try_create(&object).unwrap()).assert_clean();
    let spec = ns.exists("Pod", "lab-0")["spec"].take();
    assert_eq!(
        spec["containers"][0]["resources"]["requests"],
        json!({"cpu": "500m", "memory": "1288490188800m", "nvidia.com/gpu": "1"})
    );
}

#[test]
fn on_a_recent_kubernetes_a_pod_field_that_is_newer_than_berth_reaches_the_pod() {
    assert!(KUBE_APISERVER.version().unwrap() >= HOSTNAME_OVERRIDE, "hostnameOverride needs Kubernetes 1.34");
    let ns = world().namespace();
    // berth's types are those of Kubernetes 1.33, which has no hostnameOverride.
    try_create(&ns, "Notebook", "lab", notebook(pod(json!({}), json!({"hostnameOverride": "lab.example"}))))
        .assert_clean();
    assert_eq!(ns.exists("Pod", "lab-0")["spec"]["hostnameOverride"], "lab.example");
}

#[test]
fn every_kind_takes_every_way_of_applying() {
    let ns = world().namespace();
    let manifests = json!({"apiVersion": "v1", "kind": "List", "items": one_of_each(&ns)}).to_string();
    let run = |verb: &[&str], input: &str| {
        let applied = ns.kubectl(&[verb, &["--filename=-"]].concat(), input);
        assert!(applied.succeeded, "kubectl {verb:?}: {}", applied.stderr);
        applied.stdout
    };
    run(&["create", "--dry-run=server"], &manifests);
    assert_eq!(run(&["get", "--ignore-not-found"], &manifests), "");
    assert_eq!(ns.writes(), []);
    run(&["apply"], &manifests);
    assert_eq!(run(&["apply"], &manifests).matches("unchanged").count(), 5);
    run(&["apply", "--server-side"], &manifests);
    // kubectl reads the version and then writes, and berth's first status may come between.
    ns.settle();
    run(&["replace"], &manifests);
}

#[test]
fn every_kind_can_be_exported_with_its_status_and_created_again_under_a_generated_name() {
    let (ns, copies) = (world().namespace(), world().namespace());
    one_of_each(&copies);
    for object in one_of_each(&ns) {
        let (kind, name) = (object["kind"].as_str().unwrap(), object["metadata"]["name"].as_str().unwrap());
        ns.world.api.create(&object).unwrap();
        let mut exported = ns.wait(kind, name, |stored| condition(stored, "Ready").is_object());
        let renamed = json!({"name": null, "generateName": "copy-", "namespace": copies.name, "resourceVersion": null});
        json_patch::merge(&mut exported["metadata"], &renamed);
        let copy = copies.world.api.create(&exported).unwrap();
        copies.wait(kind, copy["metadata"]["name"].as_str().unwrap(), |stored| condition(stored, "Ready").is_object());
    }
}

#[test]
fn a_stored_invalid_object_can_be_stopped_relabelled_repaired_a_field_at_a_time_and_deleted() {
    let world = World::start(Setup { flags: &["--controllers=viewer"], controllers: None, ..Setup::default() });
    let ns = world.namespace();
    // Two slips are for berth's own rules to find, and two for the dry run.
    let spec = |mended: usize| {
        let pick = |step, slip: &str, right: &str| if mended > step { right } else { slip }.to_owned();
        let container = json!({
            "image": pick(0, " lab:1", "lab:1"),
            pick(1, "workDir", "workingDir"): "/work",
            "resources": {"limits": {"memory": pick(2, "1 Gi", "1Gi")}},
        });
        notebook(pod(container, json!({"dnsPolicy": pick(3, "Cluster", "ClusterFirst")})))
    };
    for name in ["lab", "1.doomed"] {
        ns.create("Notebook", name, json!({"metadata": {"finalizers": ["example.com/hold"]}, "spec": spec(0)["spec"]}));
    }
    ns.create("Notebook", "bystander", spec(4));
    world.restart_with(&["--preflight-timeout=8s"]);
    eventually("the Notebook webhook", || {
        !ns.kubectl(&["create", "--dry-run=server", "-f-"], &ns.object("Notebook", "new", spec(0)).to_string())
            .succeeded
    });
    ns.exists("StatefulSet", "bystander");
    ns.wait("Notebook", "lab", |lab| condition(lab, "Valid")["status"] == "False");

    let stop = json!({"labels": {"team": "a"}, "annotations": {"kubeflow-resource-stopped": "now"}});
    try_patch(&ns, "Notebook", "lab", json!({"metadata": stop})).assert_clean();
    let worse = try_patch(&ns, "Notebook", "lab", json!({"spec": {"template": {"spec": {"nodeName": "A"}}}})).errors;
    assert!(matches!(&worse[..], [only] if only.starts_with("pod-refused spec.template.spec.nodeName: ")), "{worse:?}");
    for mended in 1..=4 {
        try_patch(&ns, "Notebook", "lab", spec(mended)).assert_clean();
    }
    ns.exists("StatefulSet", "lab");

    try_patch(&ns, "Notebook", "1.doomed", spec(1)).assert_clean();
    ns.delete("Notebook", "1.doomed");
    try_patch(&ns, "Notebook", "1.doomed", json!({"metadata": {"finalizers": null}})).assert_clean();
    ns.gone("Notebook", "1.doomed");
}
