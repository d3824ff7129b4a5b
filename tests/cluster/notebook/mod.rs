//! Notebook: children, stop and start, rejections, events, metrics and the users' roles.

mod as_people_write_them;
mod generated_name;
mod status;
mod stored;

use serde_json::{Value, json};

use crate::harness::kubeflow::*;
use crate::harness::spare;
use crate::harness::{Namespace, World, eventually};

const STOPPED: &str = "kubeflow-resource-stopped";
const HEADERS: &str = "notebooks.kubeflow.org/http-headers-request-set";

#[test]
fn the_example_gives_its_children_through_kubectl() {
    let ns = World::shared().namespace();
    assert_each_gives_its_children(&ns, &[example("notebook", &ns)]);
}

#[test]
fn upstreams_samples_give_their_children_through_kubectl() {
    let ns = World::shared().namespace();
    assert_each_gives_its_children(&ns, &samples("notebook", &ns));
}

fn not_to_be_evicted() -> Value {
    json!({"cluster-autoscaler.kubernetes.io/safe-to-evict": "false", "karpenter.sh/do-not-disrupt": "true"})
}

fn assert_each_gives_its_children(ns: &Namespace, samples: &[String]) {
    for sample in samples {
        let applied = ns.apply(sample);
        assert!(applied.succeeded, "{applied:?}");
    }
    assert_eq!(ns.list("Notebook").len(), samples.len());
    for notebook in ns.list("Notebook") {
        let (metadata, name) = (&notebook["metadata"], notebook["metadata"]["name"].as_str().unwrap());
        let (base, route) = (format!("/notebook/{}/{name}", ns.name), format!("notebook-{}-{name}", ns.name));
        let children =
            [ns.exists("StatefulSet", name), ns.exists("Service", name), ns.exists("VirtualService", &route)];
        children.iter().for_each(|child| assert_controlled(child, &notebook, "kubeflow.org/v1beta1"));
        let [set, service, route] = children.map(|child| child["spec"].clone());
        assert_eq!(set["selector"], json!({"matchLabels": {"statefulset": name}}));
        assert_eq!((&set["replicas"], &set["serviceName"]), (&json!(1), &json!("")));
        let labels = merged(metadata["labels"].clone(), json!({"statefulset": name, "notebook-name": name}));
        assert_eq!(set["template"]["metadata"], json!({"labels": labels, "annotations": not_to_be_evicted()}));
        let (pod, server) = (&set["template"]["spec"], &set["template"]["spec"]["containers"][0]);
        assert_eq!(pod["securityContext"], json!({"fsGroup": 100, "fsGroupChangePolicy": "OnRootMismatch"}));
        assert_eq!(server["workingDir"], "/home/jovyan");
        assert_eq!(server["ports"], json!([{"name": "notebook-port", "containerPort": 8888, "protocol": "TCP"}]));
        assert_eq!(server["env"], json!([{"name": "NB_PREFIX", "value": base}]));
        assert_eq!(service["selector"], json!({"statefulset": name}));
        let port = json!({"name": format!("http-{name}"), "port": 80, "protocol": "TCP", "targetPort": 8888});
        assert_eq!(service["ports"], json!([port]));
        let (prefix, annotations) = (format!("{base}/"), &metadata["annotations"]);
        let headers: Value = serde_json::from_str(annotations[HEADERS].as_str().unwrap_or("{}")).unwrap();
        let rule = json!({
            "match": [{"uri": {"prefix": prefix}}],
            "rewrite": {"uri": annotations["notebooks.kubeflow.org/http-rewrite-uri"].as_str().unwrap_or(&prefix)},
            "headers": {"request": {"set": headers}},
            "route": [{"destination": {"host": format!("{name}.{}.svc.cluster.local", ns.name), "port": {"number": 80}}}],
        });
        assert_eq!(route, json!({"hosts": ["*"], "gateways": ["kubeflow/kubeflow-gateway"], "http": [rule]}));
        assert_eq!((&metadata["generation"], &pod_spec(&notebook)["securityContext"]), (&json!(1), &Value::Null));
    }
    ns.assert_at_rest("Notebook");
}

#[test]
fn the_users_own_values_win_over_the_four_defaults() {
    let ns = World::shared().namespace();
    let env = json!([{"name": "NB_PREFIX", "value": "/mine"}]);
    let server = json!({"name": "a", "image": "a", "workingDir": "/w", "env": env, "ports": [{"containerPort": 81}]});
    ns.create("Notebook", "own", notebook(json!({"securityContext": {}, "containers": [server]})));
    let set = ns.exists("StatefulSet", "own");
    let stored = &pod_spec(&set)["containers"][0];
    assert_eq!((&stored["workingDir"], &stored["env"]), (&json!("/w"), &env));
    assert_eq!(pod_spec(&set)["securityContext"], json!({}));
    assert_eq!(ns.exists("Service", "own")["spec"]["ports"][0]["targetPort"], 81);
    ns.create("Notebook", "empty", notebook(json!({"containers": [{"name": "a", "image": "a", "ports": []}]})));
    assert_eq!(pod_spec(&ns.exists("StatefulSet", "empty"))["containers"][0]["ports"][0]["containerPort"], 8888);
}

#[test]
fn settings_add_the_lab_variable_and_drop_the_fs_group() {
    let tuned = Tuned::shared();
    let ns = tuned.namespace();
    ns.create("Notebook", "lab", notebook(json!({})));
    let set = ns.exists("StatefulSet", "lab");
    assert_eq!(pod_spec(&set)["containers"][0]["env"][0], json!({"name": "JUPYTER_ENABLE_LAB", "value": "TRUE"}));
    assert_eq!(pod_spec(&set)["securityContext"], json!({}));
}

#[test]
fn labels_and_annotations_reach_the_pod_at_the_next_start_and_restart_nothing() {
    let ns = World::shared().namespace();
    let labels = json!({"metadata": {"labels": {"statefulset": "x", "notebook-name": "x", "old": "1"}}});
    ns.create("Notebook", "lab", merged(notebook(json!({})), labels));
    ns.exists("Service", "lab");
    let edit = json!({"labels": {"old": null, "new": "1"}, "annotations": {"note": "1", "my-notebook": "1"}});
    ns.patch("Notebook", "lab", json!({"metadata": edit}));
    ns.wait("StatefulSet", "lab", |set| set["metadata"]["labels"]["new"] == "1");
    assert_eq!(ns.exists("StatefulSet", "lab")["metadata"]["generation"], 1);

    ns.patch("Notebook", "lab", annotated(STOPPED, "false"));
    ns.wait("StatefulSet", "lab", |set| set["spec"]["replicas"] == 0);
    ns.reason("Notebook", "lab", "Stopped");
    assert!(ns.get("Service", "lab").is_some() && ns.list("VirtualService").len() == 1);
    ns.patch("Notebook", "lab", annotated(STOPPED, Value::Null));
    let set = ns.wait("StatefulSet", "lab", |set| set["spec"]["replicas"] == 1);
    let labels = json!({"statefulset": "lab", "notebook-name": "lab", "new": "1"});
    let annotations = merged(not_to_be_evicted(), json!({"note": "1"}));
    assert_eq!(set["spec"]["template"]["metadata"], json!({"labels": labels, "annotations": annotations}));
}

#[test]
fn an_edit_is_applied_and_keeps_what_others_put_on_the_children() {
    let ns = World::shared().namespace();
    ns.create("Notebook", "lab", notebook(json!({"hostname": "old"})));
    ns.exists("Service", "lab");
    let theirs = json!({"metadata": {"labels": {"theirs": "1"}, "annotations": {"theirs": "1"}}});
    ns.patch("StatefulSet", "lab", theirs.clone());
    ns.patch("Service", "lab", theirs);
    let server = json!({"name": "server", "image": "lab:2", "ports": [{"containerPort": 81}]});
    ns.patch("Notebook", "lab", json!({"spec": {"template": {"spec": {"hostname": null, "containers": [server]}}}}));
    let set = ns.wait("StatefulSet", "lab", |set| pod_spec(set)["containers"][0]["image"] == "lab:2");
    let service = ns.wait("Service", "lab", |service| service["spec"]["ports"][0]["targetPort"] == 81);
    assert_eq!(pod_spec(&set)["hostname"], Value::Null);
    for metadata in [&set["metadata"], &service["metadata"]] {
        assert!(metadata["labels"]["theirs"] == "1" && metadata["annotations"]["theirs"] == "1", "{metadata}");
    }
    ns.delete("Notebook", "lab");
    eventually("the children to go", || {
        ["StatefulSet", "Service", "VirtualService"].iter().all(|kind| ns.list(kind).is_empty())
    });
}

#[test]
fn what_cannot_work_is_refused_with_its_field_and_fix() {
    let ns = World::shared().namespace();
    let refused = |name: &str, body, field: &str, text| assert_refused(&ns, "Notebook", name, body, field, text);
    let plain = || notebook(json!({}));
    refused("2024.intro", plain(), "metadata.name", "Try \"nb-2024-intro\"");
    refused(&"a".repeat(53), plain(), "metadata.name", "at most 52 fit");
    refused("a", json!({"spec": {"template": {"spec": {}}}}), "spec.template.spec", "there is no pod spec");
    refused("a", json!({}), "spec.template.spec", "there is no pod spec");
    refused("a", notebook(json!({"restartPolicy": "Never"})), "spec.template.spec.restartPolicy", "Remove the field");
    for (key, value, text) in [
        (HEADERS, "X-Root: /", "must be a JSON object"),
        (HEADERS, r#"{"X Root": "/"}"#, "is not a header name"),
        ("berth.dev/idle-time", "5", "is not a duration"),
    ] {
        refused("a", merged(plain(), annotated(key, value)), &format!("metadata.annotations[{key}]"), text);
    }
    ns.create("Viewer", "runs", tensorboard("/logs"));
    ns.reason("Viewer", "runs", "Starting");
    refused("runs-service", plain(), "metadata.name", "Service \"runs-service\" belongs to Viewer \"runs\"");
}

/// The count of each event on the Notebook that has this reason.
fn counts(ns: &Namespace, reason: &str) -> Vec<Value> {
    let is_it = |event: &Value| event["involvedObject"]["kind"] == "Notebook" && event["reason"] == reason;
    ns.list("Event").into_iter().filter(is_it).map(|event| event["count"].clone()).collect()
}

#[test]
fn each_event_of_the_statefulset_and_the_pod_is_repeated_once_also_across_a_restart() {
    Tuned::alone(|tuned| {
        let ns = tuned.namespace();
        ns.create("Notebook", "lab", notebook(json!({})));
        pod_of(&ns, "StatefulSet", "lab", None, json!({}));
        report(&ns, "StatefulSet", "lab", "Slow", "it takes a while");
        let refused = "Readiness probe failed: dial tcp 10.0.0.2:8888: connect: connection refused";
        report(&ns, "Pod", "lab-0", "Unhealthy", refused);
        let pulling = report(&ns, "Pod", "lab-0", "Pulling", "the image is on its way");
        assert_eq!(ns.event("lab", "Pulling")["message"], "Reissued from pod/lab-0: the image is on its way");
        eventually("the StatefulSet's event", || counts(&ns, "Slow") == [1]);
        let repeated = ns.event("lab", "Pulling");
        assert!(repeated["type"] == "Warning" && repeated["source"]["component"] == "notebook-controller");
        ns.patch("Event", &pulling, json!({"count": 2}));
        eventually("the second occurrence", || counts(&ns, "Pulling") == [2]);
        assert_eq!(counts(&ns, "Unhealthy").len(), 0, "a refused probe is part of every start");
        ns.patch("Event", &pulling, json!({"count": 3}));
        ns.patch("Event", &pulling, json!({"count": 4}));
        ns.patch("Event", &pulling, json!({"count": 7}));
        eventually("a burst, with a jump in it", || counts(&ns, "Pulling") == [7]);

        tuned.without_berth(|| {
            let earlier = json!({"kind": "Pod", "name": "lab-0", "namespace": ns.name, "uid": "an-earlier-pod"});
            ns.create(
                "Event",
                "lab-0.earlier",
                json!({"involvedObject": earlier, "reason": "Earlier", "message": "a"}),
            );
            report(&ns, "Pod", "lab-0", "Missed", "it happened while berth was down");
        });
        ns.event("lab", "Missed");
        ns.settle();
        let all = ["Slow", "Pulling", "Missed", "Earlier"].map(|reason| counts(&ns, reason));
        assert_eq!(json!(all), json!([[1], [7], [1], []]));
    });
}

#[test]
fn a_stop_and_a_start_go_through_while_berth_is_down() {
    let world = spare::lock(&[]);
    let ns = world.namespace();
    ns.create("Notebook", "lab", notebook(json!({})));
    world.berth().stop().unwrap();
    for switch in [json!("now"), Value::Null] {
        ns.patch("Notebook", "lab", annotated(STOPPED, switch));
    }
}

#[test]
fn metrics_count_creations_and_the_notebooks_that_run() {
    let ns = World::with_workload_controllers().namespace();
    let series = |name: &str| format!("{name}{{namespace=\"{}\"}}", ns.name);
    let metric = |name| ns.world.metric(&series(name));
    ns.create("ResourceQuota", "one", json!({"spec": {"hard": {"count/statefulsets.apps": "1"}}}));
    ns.wait("ResourceQuota", "one", |quota| quota["status"]["used"].is_object());
    ns.create("Notebook", "first", notebook(json!({})));
    eventually("one running Notebook", || metric("notebook_running") == 1.0 && metric("notebook_create_total") >= 1.0);
    assert_eq!(metric("notebook_create_failed_total"), 0.0);

    ns.create("Notebook", "second", notebook(json!({})));
    assert_has(&ns.reason("Notebook", "second", "QuotaExceeded"), "StatefulSet \"second\" cannot be created");
    assert_eq!(ns.event("second", "QuotaExceeded")["type"], "Warning");
    assert!(metric("notebook_create_failed_total") >= 1.0 && metric("notebook_create_total") >= 2.0);
    ns.patch("Notebook", "first", annotated(STOPPED, "now"));
    eventually("the series to go", || !ns.world.berth().metrics().unwrap().contains(&series("notebook_running")));
}

#[test]
fn kubeflows_roles_let_editors_write_and_viewers_only_read() {
    let ns = World::shared().namespace();
    let api = "rbac.authorization.k8s.io";
    for (role, may_write) in [("admin", true), ("edit", true), ("view", false)] {
        let label = format!("rbac.authorization.kubeflow.org/aggregate-to-kubeflow-{role}");
        let roles = ns.world.api.list(&format!("{api}/v1"), "ClusterRole", "").unwrap();
        for labelled in roles.iter().filter(|each| each["metadata"]["labels"][&label] == "true") {
            let name = labelled["metadata"]["name"].as_str().unwrap();
            let subjects = [json!({"apiGroup": api, "kind": "User", "name": role})];
            let role = json!({"apiGroup": api, "kind": "ClusterRole", "name": name});
            ns.create("RoleBinding", name, json!({"roleRef": role, "subjects": subjects}));
        }
        let may = |verb: &str, resource: &str, subresource: &str| {
            let what = json!({
                "namespace": ns.name, "group": "kubeflow.org", "verb": verb, "resource": resource, "subresource": subresource,
            });
            let spec = json!({"user": role, "resourceAttributes": what});
            let review = json!({"apiVersion": "authorization.k8s.io/v1", "kind": "SubjectAccessReview", "spec": spec});
            let path = "/apis/authorization.k8s.io/v1/subjectaccessreviews";
            ns.world.api.request("POST", path, "application/json", Some(&review)).unwrap().body["status"]["allowed"]
                == true
        };
        for resource in ["notebooks", "pvcviewers"] {
            eventually("the role to take effect", || may("list", resource, ""));
            assert_eq!(["create", "patch", "delete"].map(|verb| may(verb, resource, "")), [may_write; 3]);
            assert!(!may("patch", resource, "status"));
        }
    }
}
