//! PVCViewer: defaults, children, status and rejections.

mod affinity;
mod stored;

use serde_json::{Value, json};

use crate::harness::kubeflow::*;
use crate::harness::{Namespace, World, condition};

const CHILDREN: [&str; 3] = ["Deployment", "Service", "VirtualService"];

fn bare() -> Value {
    json!({"spec": {"pvc": "data"}})
}

fn custom(more: Value) -> Value {
    let containers = json!({"containers": [{"name": "main", "image": "browser:1", "ports": [{"containerPort": 81}]}]});
    json!({"spec": {"pvc": "data", "podSpec": merged(merged(containers, mounting("data")), more)}})
}

fn published(ns: &Namespace) -> Value {
    let viewer = ns.create("PVCViewer", "files", bare());
    ns.exists("VirtualService", "pvcviewer-files");
    viewer
}

#[test]
fn the_example_gives_its_children_through_kubectl() {
    let ns = World::shared().namespace();
    assert_each_gives_its_children(&ns, &[example("pvcviewer", &ns)]);
}

#[test]
fn upstreams_samples_give_their_children_through_kubectl() {
    let ns = World::shared().namespace();
    assert_each_gives_its_children(&ns, &samples("pvcviewer", &ns));
}

fn assert_each_gives_its_children(ns: &Namespace, samples: &[String]) {
    for sample in samples {
        let applied = ns.apply(sample);
        assert!(applied.succeeded, "{applied:?}");
    }
    assert_eq!(ns.list("PVCViewer").len(), samples.len());
    for viewer in ns.list("PVCViewer") {
        let (name, networking) = (viewer["metadata"]["name"].as_str().unwrap(), &viewer["spec"]["networking"]);
        let child = format!("pvcviewer-{name}");
        let labels = json!({
            "app.kubernetes.io/name": name,
            "app.kubernetes.io/instance": child,
            "app.kubernetes.io/part-of": "pvc-viewer",
        });
        let children = CHILDREN.map(|kind| ns.exists(kind, &child));
        for child in &children {
            assert_controlled(child, &viewer, "kubeflow.org/v1alpha1");
            let excluded = (child["kind"] == "VirtualService").then_some("true");
            assert_eq!(
                child["metadata"]["labels"],
                merged(labels.clone(), json!({"velero.io/exclude-from-backup": excluded}))
            );
        }
        let [deployment, service, route] = children.map(|child| child["spec"].clone());
        assert_eq!(deployment["selector"], json!({"matchLabels": labels}));
        assert_eq!(deployment["template"]["metadata"], json!({"labels": labels}));
        assert_eq!(deployment["strategy"], json!({"type": "Recreate"}));
        let (written, stored) = (&viewer["spec"]["podSpec"], &deployment["template"]["spec"]);
        assert_eq!(stored["volumes"], written["volumes"]);
        for field in ["name", "image", "env", "workingDir", "volumeMounts", "securityContext"] {
            assert_eq!(stored["containers"][0][field], written["containers"][0][field]);
        }
        assert_eq!((&service["type"], &service["selector"]), (&json!("ClusterIP"), &labels));
        assert_eq!(service["ports"], json!([{"name": "http", "port": 80, "protocol": "TCP", "targetPort": 8080}]));
        let prefix = format!("{}/{}/{name}/", networking["basePrefix"].as_str().unwrap(), ns.name);
        let host = format!("{child}.{}.svc.cluster.local", ns.name);
        let rule = json!({
            "match": [{"uri": {"prefix": prefix}}],
            "rewrite": {"uri": networking["rewrite"].as_str().unwrap_or(&prefix)},
            "route": [{"destination": {"host": host, "port": {"number": 80}}}],
        });
        let rule = merged(rule, json!({"timeout": networking["timeout"]}));
        assert_eq!(route, json!({"hosts": ["*"], "gateways": ["kubeflow/kubeflow-gateway"], "http": [rule]}));
        ns.wait("PVCViewer", name, |viewer| viewer["status"]["url"] == prefix);
    }
    ns.assert_at_rest("PVCViewer");
    for sample in samples {
        let applied = ns.apply(sample);
        assert!(applied.succeeded && !applied.stdout.contains("configured"), "{applied:?}");
    }
}

#[test]
fn a_bare_viewer_gets_a_file_browser_and_is_told_where_it_is_published() {
    let ns = World::shared().namespace();
    let response = ns.world.api.try_create(&ns.object("PVCViewer", "files", bare())).unwrap();
    let prefix = format!("/pvcviewers/{}/files/", ns.name);
    let env = [
        ("FB_ADDRESS", "0.0.0.0"),
        ("FB_PORT", "8080"),
        ("FB_DATABASE", "/tmp/filebrowser.db"),
        ("FB_NOAUTH", "true"),
        ("FB_BASEURL", &prefix),
        ("FB_BASE_URL", &prefix),
        ("FB_ROOT", "/data"),
    ];
    let container = json!({
        "name": "pvcviewer",
        "image": "filebrowser/filebrowser:v2.63.23",
        "ports": [{"containerPort": 8080, "protocol": "TCP"}],
        "env": env.map(|(name, value)| json!({"name": name, "value": value})),
        "workingDir": "/data",
        "volumeMounts": [{"name": "viewer-volume", "mountPath": "/data"}],
    });
    let volume = json!({"name": "viewer-volume", "persistentVolumeClaim": {"claimName": "data"}});
    let spec = json!({
        "pvc": "data",
        "rwoScheduling": false,
        "networking": {"basePrefix": "/pvcviewers", "targetPort": 8080},
        "podSpec": {"containers": [container], "volumes": [volume]},
    });
    assert_eq!(response.body["spec"], spec);
    for part in [&prefix, "set networking.enabled to false", "\"data\""] {
        assert_has(&response.warnings.join("\n"), part);
    }
}

#[test]
fn a_generated_name_never_leaves_a_hole_in_the_base_url() {
    let ns = World::shared().namespace();
    let viewer = ns.create("PVCViewer", "", merged(bare(), json!({"metadata": {"name": null, "generateName": "v-"}})));
    let deployment = ns.exists("Deployment", &format!("pvcviewer-{}", viewer["metadata"]["name"].as_str().unwrap()));
    let [.., name, _, base_url, _] = items(&pod_spec(&deployment)["containers"][0]["env"]) else {
        panic!("{deployment}")
    };
    assert_eq!(name["valueFrom"]["fieldRef"]["fieldPath"], "metadata.labels['app.kubernetes.io/name']");
    assert_eq!(base_url["value"], format!("/pvcviewers/{}/$({})/", ns.name, name["name"].as_str().unwrap()));
}

#[test]
fn what_cannot_work_is_refused_with_its_field_and_fix() {
    let ns = World::shared().namespace();
    let refused = |name: &str, body, field: &str, text| assert_refused(&ns, "PVCViewer", name, body, field, text);
    refused("a", json!({}), "spec.pvc", "PVC name must be specified");
    refused("a", json!({"spec": {"pvc": ""}}), "spec.pvc", "PVC name must be specified");
    refused("a", custom(mounting("other")), "spec.pvc", "PVC data must be used in the podSpec");
    refused(&"a".repeat(54), bare(), "metadata.name", "at most 53 fit");
    refused("my.data", bare(), "metadata.name", "Try \"my-data\"");
    refused("a", custom(json!({"restartPolicy": "Never"})), "spec.podSpec.restartPolicy", "Remove the field");
    for (field, value, text) in [
        ("basePrefix", json!("/notebook"), "among those of another kind"),
        ("basePrefix", json!("/pvcviewers/other"), "one path segment"),
        ("targetPort", json!(70000), "65535"),
        ("targetPort", json!("8080"), "Remove the quotes"),
        ("targetPort", json!("web"), "no container has a port named \"web\""),
        ("rewrite", json!("files"), "Start it with \"/\""),
        ("timeout", json!("30"), "Try \"30s\""),
    ] {
        let body = merged(bare(), json!({"spec": {"networking": {field: value}}}));
        refused("a", body, &format!("spec.networking.{field}"), text);
    }
    ns.create("PVCViewer", &"a".repeat(53), bare());
    ns.exists("Service", &format!("pvcviewer-{}", "a".repeat(53)));
    ns.create("PVCViewer", "my.data", merged(bare(), json!({"spec": {"networking": {"enabled": false}}})));
    ns.exists("Deployment", "pvcviewer-my.data");
}

#[test]
fn a_pod_field_newer_than_our_types_reaches_the_stored_deployment() {
    let ns = World::shared().namespace();
    ns.create("PVCViewer", "files", custom(json!({"hostnameOverride": "browser"})));
    assert_eq!(pod_spec(&ns.exists("Deployment", "pvcviewer-files"))["hostnameOverride"], "browser");
    ns.assert_at_rest("PVCViewer");
}

#[test]
fn deleted_and_edited_children_are_put_back() {
    let ns = World::shared().namespace();
    published(&ns);
    let edits = [
        ("/spec/template", json!({"template": {"spec": {"hostname": "edited"}}})),
        ("/spec/selector", json!({"selector": {"extra": "label"}})),
        ("/spec", json!({"hosts": ["elsewhere.test"]})),
    ];
    for (kind, (part, edit)) in CHILDREN.into_iter().zip(edits) {
        let before = ns.exists(kind, "pvcviewer-files");
        ns.patch(kind, "pvcviewer-files", json!({"spec": edit}));
        ns.wait(kind, "pvcviewer-files", |child| child.pointer(part) == before.pointer(part));
        ns.delete(kind, "pvcviewer-files");
        ns.wait(kind, "pvcviewer-files", |child| child["metadata"]["uid"] != before["metadata"]["uid"]);
    }
}

#[test]
fn a_rollout_restart_and_manual_scaling_are_kept() {
    let ns = World::shared().namespace();
    published(&ns);
    assert!(ns.kubectl(&["rollout", "restart", "deployment/pvcviewer-files"], "").succeeded);
    let edited = ns.patch("Deployment", "pvcviewer-files", json!({"spec": {"replicas": 2}}));
    ns.assert_at_rest("PVCViewer");
    assert_eq!(ns.exists("Deployment", "pvcviewer-files")["spec"], edited["spec"]);
}

#[test]
fn each_way_of_switching_networking_off_removes_the_service_and_the_route() {
    let zeroes = json!({"basePrefix": "", "targetPort": 0});
    for off in [json!({"enabled": false}), Value::Null, zeroes] {
        let ns = World::shared().namespace();
        published(&ns);
        // A pod that is not ready would be replaced by one without the probe.
        ns.mark_ready("Deployment", "pvcviewer-files");
        ns.reason("PVCViewer", "files", "Running");
        ns.patch("PVCViewer", "files", json!({"spec": {"networking": off}}));
        ns.gone("Service", "pvcviewer-files");
        ns.gone("VirtualService", "pvcviewer-files");
        ns.wait("PVCViewer", "files", |viewer| {
            viewer["status"]["observedGeneration"] == 2 && viewer["status"]["url"].is_null()
        });
        assert_eq!(ns.exists("Deployment", "pvcviewer-files")["metadata"]["generation"], 1);
    }
}

#[test]
fn ready_means_an_updated_ready_replica_and_conditions_mirror_the_deployment() {
    let ns = World::shared().namespace();
    claim(&ns, "data", &["ReadWriteMany"]);
    ns.create("PVCViewer", "files", custom(json!({})));
    let is_ready = |reason| {
        ns.reason("PVCViewer", "files", reason);
        ns.exists("PVCViewer", "files")["status"]["ready"] == true
    };
    assert!(!is_ready("Starting"));
    ns.mark_ready("Deployment", "pvcviewer-files");
    assert!(is_ready("Running"));
    for status in ["True", "False", "True"] {
        let conditions =
            [json!({"type": "Progressing", "status": "True"}), json!({"type": "Available", "status": status})];
        ns.patch("Deployment", "pvcviewer-files/status", json!({"status": {"conditions": conditions}}));
        let viewer = ns.wait("PVCViewer", "files", |viewer| condition(viewer, "Available")["status"] == status);
        let types: Vec<_> = items(&viewer["status"]["conditions"]).iter().map(|each| &each["type"]).collect();
        assert_eq!(types, ["Ready", "Progressing", "Available", "Routed"]);
    }
    ns.patch("PVCViewer", "files", json!({"spec": {"podSpec": {"hostname": "new"}}}));
    assert!(!is_ready("Starting"));
    ns.patch("Deployment", "pvcviewer-files", json!({"spec": {"replicas": 0}}));
    ns.mark_ready("Deployment", "pvcviewer-files");
    assert!(!is_ready("Stopped"));
}

#[test]
fn children_go_with_the_viewer_and_are_not_recreated_while_it_goes() {
    let ns = World::shared().namespace();
    published(&ns);
    ns.settle();
    let before = ns.writes().len();
    assert!(ns.kubectl(&["delete", "pvcviewer/files", "--cascade=foreground", "--timeout=120s"], "").succeeded);
    CHILDREN.iter().for_each(|kind| ns.gone(kind, "pvcviewer-files"));
    assert_eq!(ns.writes().split_off(before), []);
}

#[test]
fn the_default_pod_spec_is_read_from_its_file_at_each_use() {
    let tuned = Tuned::shared();
    let (ns, file) = (tuned.namespace(), &tuned.pod_spec_file);
    let image = |viewer: &Value| viewer["spec"]["podSpec"]["containers"][0]["image"].clone();
    assert_eq!(image(&ns.create("PVCViewer", "empty", bare())), "filebrowser/filebrowser:v2.63.23");
    std::fs::write(file, "containers: [{name: a, image: own}]\nvolumes: [{name: viewer-volume, emptyDir: {}}]")
        .unwrap();
    let viewer = ns.create("PVCViewer", "own", bare());
    assert_eq!(image(&viewer), "own");
    let volume = json!({"name": "viewer-volume", "persistentVolumeClaim": {"claimName": "data"}});
    assert_eq!(viewer["spec"]["podSpec"]["volumes"], json!([volume]));
    std::fs::remove_file(file).unwrap();
    assert_refused(&ns, "PVCViewer", "none", bare(), "spec.podSpec", "pod.yaml: No such file");
}

#[test]
fn the_route_uses_the_cluster_domain() {
    let tuned = Tuned::shared();
    let ns = tuned.namespace();
    ns.create("PVCViewer", "files", custom(json!({})));
    let route = ns.exists("VirtualService", "pvcviewer-files");
    let host = format!("pvcviewer-files.{}.svc.example.test", ns.name);
    assert_eq!(route["spec"]["http"][0]["route"][0]["destination"]["host"], host);
}
