//! Notebooks, PVCViewers and Viewers that never passed admission, and objects that have their children's names.

use serde_json::json;

use crate::harness::condition;
use crate::harness::kubeflow::*;

#[test]
fn an_invalid_object_says_why_harms_no_other_and_can_still_be_deleted() {
    Tuned::alone(|tuned| {
        let (ns, long) = (tuned.namespace(), "a".repeat(54));
        let pod = merged(mounting("data"), json!({"containers": [{"name": "a", "image": "a"}]}));
        let headers = annotated("notebooks.kubeflow.org/http-headers-request-set", "X-Root: /");
        let mistyped = json!({"spec": {"podTemplateSpec": {"spec": {"containers": "one"}}}});
        let invalid = [
            ("PVCViewer", long.as_str(), json!({"spec": {"pvc": "data", "podSpec": pod}}), "at most 53 fit"),
            ("PVCViewer", "podless", json!({"spec": {"pvc": "data"}}), "PodSpec must be specified"),
            ("Notebook", "empty", json!({}), "there is no pod spec"),
            ("Notebook", "1st", notebook(json!({})), "must start with a letter"),
            ("Notebook", "headers", merged(notebook(json!({})), headers), "must be a JSON object"),
            ("Viewer", "mistyped", merged(tensorboard("/l"), mistyped), "spec.podTemplateSpec.spec.containers"),
            ("Viewer", "other", json!({"spec": {"type": "other"}}), "not a type of Viewer"),
            ("Viewer", "logless", tensorboard(""), "spec.tensorboardSpec.logDir"),
        ];
        tuned.without_berth(|| {
            for (kind, name, body, _) in &invalid {
                ns.create(kind, name, body.clone());
            }
            ns.create("Viewer", "sound", tensorboard("/l"));
        });
        for (kind, name, _, why) in &invalid {
            let event = ns.event(name, "InvalidSpec");
            assert_eq!(event["type"], "Warning");
            assert_has(event["message"].as_str().unwrap(), why);
            assert_has(condition(&ns.exists(kind, name), "Valid")["message"].as_str().unwrap(), why);
        }
        ns.exists("Deployment", "sound-deployment");
        ns.exists("StatefulSet", "headers");
        ["PVCViewer", "Notebook", "Viewer"].iter().for_each(|kind| ns.assert_at_rest(kind));
        let deleted = ns.kubectl(&["delete", "pvcviewer/podless", "--cascade=foreground", "--timeout=120s"], "");
        assert!(deleted.succeeded, "{deleted:?}");
    });
}

#[test]
fn a_foreign_service_is_left_alone_until_it_goes_and_an_own_headless_one_is_replaced() {
    Tuned::alone(|tuned| {
        let ns = tuned.namespace();
        let pod = merged(mounting("data"), json!({"containers": [{"name": "a", "image": "a"}]}));
        let files = json!({"spec": {"pvc": "data", "podSpec": pod, "networking": {"targetPort": 81}}});
        let parents = [
            ("PVCViewer", "files", files, "pvcviewer-files"),
            ("Notebook", "lab", notebook(json!({})), "lab"),
            ("Viewer", "runs", tensorboard("/l"), "runs-service"),
        ];
        tuned.without_berth(|| {
            for (kind, name, body, service) in &parents {
                ns.create("Service", service, json!({"spec": {"ports": [{"port": 1}]}}));
                ns.create(kind, name, body.clone());
            }
            let uid = ns.create("Notebook", "early", notebook(json!({})))["metadata"]["uid"].clone();
            let owner = json!({
                "apiVersion": "kubeflow.org/v1alpha1", "kind": "Notebook", "name": "early", "uid": uid, "controller": true,
            });
            let spec = json!({"clusterIP": "None", "ports": [{"port": 80, "targetPort": 8888}]});
            ns.create("Service", "early", json!({"metadata": {"ownerReferences": [owner]}, "spec": spec}));
        });
        for (kind, name, _, service) in &parents {
            assert_has(&ns.reason(kind, name, "NameTaken"), &format!("Service {service:?} already exists"));
            assert_eq!(ns.event(name, "NameTaken")["type"], "Warning");
            assert!(!ns.writes().iter().any(|write| write.resource == "services" && write.name == *service));
            assert!(
                ns.list("VirtualService").iter().all(|route| route["metadata"]["ownerReferences"][0]["name"] != *name)
            );
            ns.delete("Service", service);
            ns.wait("Service", service, |service| service["metadata"]["ownerReferences"][0]["name"] == *name);
        }
        ns.wait("Service", "early", |service| service["spec"]["clusterIP"] != "None");
    });
}
