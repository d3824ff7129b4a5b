use proptest::prelude::*;
use serde_json::{Value, json};

use super::PvcViewer;
use crate::k8s::json::{Json, drop_nulls};
use crate::k8s::object::Object;
use crate::kinds::fixture::Fixture;

fn held_claim(nodes: &[&str]) -> Fixture {
    let claim = json!({"apiVersion": "v1", "kind": "PersistentVolumeClaim", "metadata": {"name": "data"}, "spec": {"accessModes": ["ReadWriteOnce"]}});
    let pods = nodes.iter().enumerate().map(|(index, node)| {
        let spec = json!({"nodeName": node, "volumes": [{"persistentVolumeClaim": {"claimName": "data"}}]});
        json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": format!("holder-{index}")}, "spec": spec})
    });
    Fixture::new(&[], pods.chain([claim]))
}

fn viewer(spec: Value) -> Value {
    json!({"apiVersion": "kubeflow.org/v1alpha1", "kind": "PVCViewer", "metadata": {"name": "files", "namespace": "team"}, "spec": spec})
}

/// Returns the pod spec that upstream and berth 0.2.0 filled in.
pub fn earlier_default(path: &str) -> Value {
    let env = [
        ("FB_ADDRESS", "0.0.0.0"),
        ("FB_PORT", "8080"),
        ("FB_DATABASE", "/tmp/filebrowser.db"),
        ("FB_NOAUTH", "true"),
        ("FB_BASEURL", path),
    ];
    let container = json!({
                "name": "pvcviewer",
                "image": "filebrowser/filebrowser:latest",
                "ports": [{"containerPort": 8080, "protocol": "TCP"}],
                "env": env.map(|(name, value)| json!({"name": name, "value": value})),
                "workingDir": "/data",
                "volumeMounts": [{"name": "viewer-volume", "mountPath": "/data"}],
    });
    json!({"containers": [container], "volumes": [{"name": "viewer-volume", "persistentVolumeClaim": {"claimName": "data"}}]})
}

#[test]
fn the_default_of_an_earlier_release_still_follows_an_edit_of_the_claim() {
    let networking = json!({"basePrefix": "/pvcviewers", "targetPort": 8080});
    let spec = json!({"pvc": "data", "podSpec": earlier_default("/pvcviewers/team/files/"), "networking": networking});
    let stored = Object::new(viewer(spec));
    let mut edited = stored.clone();
    edited.set(&["spec", "pvc"], "other");
    let viewer: PvcViewer = Fixture::new(&[], []).mutate(&edited, Some(&stored)).read();
    assert_eq!(viewer.pod_spec().claims().collect::<Vec<_>>(), [(0, "other")]);
}

#[test]
fn a_bare_viewer_gets_a_file_browser_beside_the_claims_holder() {
    insta::assert_snapshot!(
        held_claim(&["node-1", "node-1"]).render(viewer(json!({"pvc": "data", "rwoScheduling": true})))
    );
}

#[test]
fn under_gateway_api_the_route_means_the_same() {
    let networking = json!({"rewrite": "/", "timeout": "1.5m"});
    let fixture = Fixture::new(&["--routing=gateway-api", r#"--route-filter={"type":"ExtensionRef"}"#], []);
    insta::assert_snapshot!(fixture.render_only("HTTPRoute", viewer(json!({"pvc": "data", "networking": networking}))));
}

#[test]
fn a_file_browser_follows_an_edit_after_the_image_setting_changed_and_with_a_generated_name() {
    for name in ["files", ""] {
        let mutated = |image: &str, object: &Object, old| Fixture::new(&[image], []).mutate(object, old);
        let mut created = Object::new(viewer(json!({"pvc": "data"})));
        created.set(&["metadata", "name"], name);
        let mut stored = mutated("--pvcviewer-image=browser:1", &created, None);
        stored.set(&["metadata", "name"], "files");
        let mut edited = stored.clone();
        edited.set(&["spec", "pvc"], "other");
        edited.set(&["spec", "networking", "basePrefix"], "/files");
        let viewer: PvcViewer = mutated("--pvcviewer-image=browser:2", &edited, Some(&stored)).read();
        let pod = viewer.pod_spec();
        let browser = pod.first_container().unwrap();
        assert_eq!(pod.claims().collect::<Vec<_>>(), [(0, "other")]);
        assert_eq!(
            browser.env().find(|variable| variable.name() == "FB_BASEURL").unwrap().value(),
            "/files/team/files/"
        );
        assert_eq!(browser.image(), "browser:1");
    }
}

fn specs() -> impl Strategy<Value = Value> {
    let one_of = |values: Value| prop::sample::select(values.items().to_vec());
    let term = json!({"weight": 1, "preference": {"matchExpressions": [{"key": "zone", "operator": "Exists"}]}});
    let affinity = one_of(
        json!([null, {}, "text", {"nodeAffinity": {"preferredDuringSchedulingIgnoredDuringExecution": [term]}}]),
    );
    let pod = (affinity, one_of(json!([null, [], [{"containerPort": 9}], 7]))).prop_map(
        |(affinity, ports)| json!({"affinity": affinity, "a/b~c": 1, "containers": [{"name": "c", "ports": ports}]}),
    );
    let networking = one_of(json!([
        null, {}, {"enabled": false}, {"enabled": true}, {"targetPort": 0, "basePrefix": ""}, {"basePrefix": "/x"}, {"targetPort": "web"}, {"timeout": "1s"},
    ]));
    (one_of(json!(["data", "other", ""])), prop_oneof![one_of(json!([null, {}])), pod], networking, any::<bool>())
        .prop_map(|(pvc, pod, networking, rwo)| {
            let mut spec = json!({"pvc": pvc, "podSpec": pod, "networking": networking, "rwoScheduling": rwo});
            drop_nulls(&mut spec);
            spec
        })
}

proptest! {
    #![proptest_config(crate::seeded(512))]
    #[test]
    fn defaulting_is_idempotent(spec in specs(), before in prop::option::of(specs()), holders in 0..3usize) {
        let fixture = held_claim(&["node-1", "node-2"][..holders]);
        let object = Object::new(viewer(spec));
        let old = before.map(|spec| fixture.mutate(&Object::new(viewer(spec)), None));
        // The webhook is not called for an update that changes nothing.
        let mutate = |object: &Object| match &old {
            Some(old) if old.spec() == object.spec() => object.clone(),
            _ => fixture.mutate(object, old.as_ref()),
        };
        let once = mutate(&object);
        prop_assert_eq!(mutate(&once), once);
    }
}
