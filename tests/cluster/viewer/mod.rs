//! Viewer: children, edits, the cap, rejections, and its arguments against a real TensorBoard.

mod stored;

use std::time::Duration;

use serde_json::{Value, json};
use xtask::testbed::{Process, Scratch, free_port};
use xtask::{http, tools};

use crate::harness::kubeflow::*;
use crate::harness::{Namespace, World, eventually};

fn with_image(image: &str) -> Value {
    json!({"spec": {"tensorboardSpec": {"tensorflowImage": image}}})
}

fn arguments(deployment: &Value) -> Vec<&str> {
    items(&pod_spec(deployment)["containers"][0]["args"]).iter().map(|argument| argument.as_str().unwrap()).collect()
}

fn names(ns: &Namespace) -> Vec<Value> {
    ns.list("Viewer").iter().map(|viewer| viewer["metadata"]["name"].clone()).collect()
}

#[test]
fn the_example_gives_its_children_through_kubectl() {
    let ns = World::shared().namespace();
    assert_each_gives_its_children(&ns, &[example("viewer", &ns)]);
}

#[test]
fn upstreams_samples_give_their_children_through_kubectl() {
    let ns = World::shared().namespace();
    assert_each_gives_its_children(&ns, &samples("viewer", &ns));
}

fn assert_each_gives_its_children(ns: &Namespace, samples: &[String]) {
    for sample in samples {
        let created = ns.kubectl(&["create", "--filename", "-"], sample);
        assert!(created.succeeded, "{created:?}");
    }
    assert_eq!(ns.list("Viewer").len(), samples.len());
    for viewer in ns.list("Viewer") {
        let (name, spec) = (viewer["metadata"]["name"].as_str().unwrap(), &viewer["spec"]);
        let deployment = ns.exists("Deployment", &format!("{name}-deployment"));
        let service = ns.exists("Service", &format!("{name}-service"));
        [&deployment, &service].iter().for_each(|child| assert_controlled(child, &viewer, "kubeflow.org/v1beta1"));
        let selector = json!({"deployment": format!("{name}-deployment"), "app": "viewer", "viewer": name});
        assert_eq!(deployment["spec"]["selector"], json!({"matchLabels": selector}));
        assert_eq!(deployment["spec"]["template"]["metadata"], json!({"labels": selector}));
        let (pod, written) = (pod_spec(&deployment), &spec["podTemplateSpec"]["spec"]);
        let container = &pod["containers"][0];
        let image = spec["tensorboardSpec"]["tensorflowImage"].as_str().unwrap_or("tensorflow/tensorflow:1.13.2");
        assert_eq!((&container["name"], &container["image"]), (&json!(format!("{name}-pod")), &json!(image)));
        let prefix = format!("/tensorboard/{name}/");
        let log_dir = spec["tensorboardSpec"]["logDir"].as_str().unwrap();
        let bind_all = if image.contains(":1.") { "" } else { " --bind_all" };
        assert_eq!(
            arguments(&deployment).join(" "),
            format!("tensorboard --logdir={log_dir} --path_prefix={prefix}{bind_all}")
        );
        assert_eq!(container["ports"], json!([{"containerPort": 6006, "protocol": "TCP"}]));
        assert_eq!(container["volumeMounts"], written["containers"][0]["volumeMounts"]);
        assert_eq!(
            (&pod["volumes"], &pod["serviceAccountName"]),
            (&written["volumes"], &written["serviceAccountName"])
        );
        assert_eq!(service["metadata"]["labels"], json!({"app": "viewer", "viewer": name}));
        assert_eq!(service["spec"]["selector"], selector);
        assert_eq!(
            service["spec"]["ports"],
            json!([{"name": "http", "port": 80, "protocol": "TCP", "targetPort": 6006}])
        );
        let mapping = format!(
            "\n---\napiVersion: ambassador/v0\nkind: Mapping\nname: viewer-mapping-{name}\nprefix: {prefix}\n\
             rewrite: {prefix}\nservice: {name}-service"
        );
        assert_eq!(service["metadata"]["annotations"], json!({"getambassador.io/config": mapping}));
    }
    ns.assert_at_rest("Viewer");
    assert!(ns.list("VirtualService").is_empty());
}

#[test]
fn edits_are_applied_a_damaged_service_is_repaired_and_replicas_are_left_alone() {
    let ns = World::shared().namespace();
    let one_empty_container = json!({"spec": {"podTemplateSpec": {"spec": {"containers": [{}]}}}});
    ns.create("Viewer", "runs", merged(tensorboard("/logs"), one_empty_container));
    ns.mark_ready("Deployment", "runs-deployment");
    ns.reason("Viewer", "runs", "Running");
    ns.patch("Deployment", "runs-deployment", json!({"spec": {"replicas": 2}}));
    let pinned = format!("tf:1.15@sha256:{}", "a".repeat(64));
    for (image, binds) in [("tf:2.2.2", true), ("registry.test:5000/tf:1.15", false), (&pinned, false)] {
        ns.patch("Viewer", "runs", with_image(image));
        let deployment =
            ns.wait("Deployment", "runs-deployment", |each| pod_spec(each)["containers"][0]["image"] == image);
        assert_eq!(arguments(&deployment).contains(&"--bind_all"), binds, "{image}");
        assert_eq!(deployment["spec"]["replicas"], 2);
    }
    let intact = ns.exists("Service", "runs-service");
    let damage = json!({"metadata": {"annotations": null}, "spec": {"ports": [{"port": 1}]}});
    ns.patch("Service", "runs-service", damage);
    ns.wait("Service", "runs-service", |service| {
        service["spec"] == intact["spec"] && service["metadata"]["annotations"] == intact["metadata"]["annotations"]
    });
    ns.delete("Viewer", "runs");
    ns.gone("Deployment", "runs-deployment");
    ns.gone("Service", "runs-service");
}

#[test]
fn what_cannot_work_is_refused_with_its_field_and_fix() {
    let ns = World::shared().namespace();
    let refused = |name: &str, body, field, text| assert_refused(&ns, "Viewer", name, body, field, text);
    refused(
        "a",
        merged(tensorboard("/l"), json!({"spec": {"type": "TensorBoard"}})),
        "spec.type",
        "Write \"tensorboard\"",
    );
    refused("a", tensorboard(""), "spec.tensorboardSpec.logDir", "without logs");
    refused("1.a", tensorboard("/l"), "metadata.name", "Try \"viewer-1-a\"");
    refused(&"a".repeat(53), tensorboard("/l"), "metadata.name", "at most 52 fit");
    let never = json!({"spec": {"podTemplateSpec": {"spec": {"restartPolicy": "Never"}}}});
    refused("a", merged(tensorboard("/l"), never), "spec.podTemplateSpec.spec.restartPolicy", "Remove the field");
}

#[test]
fn the_oldest_viewer_makes_room_and_one_that_is_going_is_not_counted_or_served() {
    let tuned = Tuned::shared();
    let ns = tuned.namespace();
    let add = |name: &str, metadata: Value| {
        let viewer = ns.object("Viewer", name, merged(tensorboard("/logs"), json!({"metadata": metadata})));
        let warnings = ns.world.api.try_create(&viewer).unwrap().warnings;
        ns.reason("Viewer", name, "Starting");
        warnings.join("\n")
    };
    add("a", json!({"finalizers": ["example.test/hold"]}));
    assert_eq!([add("b", json!({})), add("c", json!({}))], ["", ""]);
    assert_has(&add("d", json!({})), "the oldest, \"a\", will be deleted");
    assert_has(ns.event("a", "Evicted")["message"].as_str().unwrap(), "keeps at most 3");
    ns.delete("Service", "a-service");
    add("e", json!({}));
    ns.gone("Viewer", "b");
    ns.settle();
    assert_eq!(names(&ns), ["a", "c", "d", "e"]);
    assert_eq!(ns.get("Service", "a-service"), None);
    assert_eq!(ns.writes().iter().filter(|write| write.verb == "delete" && write.name == "a").count(), 1);
}

#[test]
fn a_stored_excess_goes_all_at_once_and_other_types_are_not_counted() {
    Tuned::alone(|tuned| {
        let ns = tuned.namespace();
        tuned.without_berth(|| {
            ns.create("Viewer", "a", json!({"spec": {"type": "other"}}));
            for name in ["b", "c", "d", "e", "f"] {
                ns.create("Viewer", name, tensorboard("/logs"));
            }
        });
        eventually("the excess to go", || names(&ns) == ["a", "d", "e", "f"]);
        ns.assert_at_rest("Viewer");
        let created = |name: &str| ns.writes().iter().any(|write| write.name == format!("{name}-deployment"));
        assert_eq!(["a", "b", "c", "d"].map(created), [false, false, false, true]);
    });
}

#[test]
fn a_real_tensorboard_takes_the_arguments_and_serves_under_the_prefix() {
    let (ns, logs, timeout) = (World::shared().namespace(), Scratch::new().unwrap(), Duration::from_secs(120));
    let (log_dir, port) = (logs.path().to_str().unwrap(), free_port().unwrap());
    let start = |name: &str, image: &str| {
        ns.create("Viewer", name, merged(tensorboard(log_dir), with_image(image)));
        let deployment = ns.exists("Deployment", &format!("{name}-deployment"));
        let mut command = tools::TENSORBOARD.command().unwrap();
        command.args(&arguments(&deployment)[1..]).args(["--host=127.0.0.1", &format!("--port={port}")]);
        Process::spawn(command.arg("--load_fast=false"), &logs.path().join(name)).unwrap()
    };
    // A test must not listen beyond loopback, so this shows only that TensorBoard understands the flag.
    let mut second = start("two", "tf:2.20");
    second.wait(timeout).unwrap();
    assert_has(&second.log(), "Must not specify both --host and --bind_all");

    let url = format!("http://127.0.0.1:{port}/tensorboard/one/data/logdir");
    let answer = start("one", "tf:1.15").wait_until("TensorBoard", timeout, || http::get(&url).map(Some)).unwrap();
    assert_has(&answer, log_dir);
}

#[test]
fn outside_the_served_namespace_nothing_is_started_or_evicted() {
    Tuned::alone(|tuned| {
        let (served, other) = (tuned.namespace(), tuned.namespace());
        let mut berth = served.world.berth();
        berth.options.args.push(format!("--viewer-namespace={}", served.name));
        berth.restart().unwrap();
        for name in ["a", "b", "c", "d"] {
            let response = other.world.api.try_create(&other.object("Viewer", name, tensorboard("/logs"))).unwrap();
            assert_has(&response.warnings.join("\n"), "does not serve Viewers in namespace");
        }
        served.create("Viewer", "a", tensorboard("/logs"));
        served.exists("Service", "a-service");
        assert_eq!(other.settle(), 0);
        berth.options.args.pop();
        berth.restart().unwrap();
    });
}
