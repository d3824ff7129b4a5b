use proptest::prelude::*;
use serde_json::{Value, json};

use crate::admission::judge;
use crate::kinds::scene::Scene;
use crate::model::json::Json;
use crate::model::object::Object;

fn held_claim(nodes: &[&str]) -> Scene {
    let claim = json!({"apiVersion": "v1", "kind": "PersistentVolumeClaim", "metadata": {"name": "data"}, "spec": {"accessModes": ["ReadWriteOnce"]}});
    let pods = nodes.iter().enumerate().map(|(index, node)| {
        let spec = json!({"nodeName": node, "volumes": [{"persistentVolumeClaim": {"claimName": "data"}}]});
        json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": format!("holder-{index}")}, "spec": spec})
    });
    Scene::new(&[], pods.chain([claim]))
}

fn viewer(spec: Value) -> Value {
    json!({"apiVersion": "kubeflow.org/v1alpha1", "kind": "PVCViewer", "metadata": {"name": "files", "namespace": "team"}, "spec": spec})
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
    let scene = Scene::new(&["--routing=gateway-api", r#"--route-filter={"type":"ExtensionRef"}"#], []);
    insta::assert_snapshot!(scene.render_only("HTTPRoute", viewer(json!({"pvc": "data", "networking": networking}))));
}

#[test]
fn a_file_browser_follows_an_edit_after_the_image_setting_changed_and_with_a_generated_name() {
    for name in ["files", ""] {
        let mutated = |image: &str, object: &Object, old| {
            let scene = Scene::new(&[image], []);
            judge::mutate(scene.subject(object).rules, object, old, scene.context()).0
        };
        let mut created = Object(viewer(json!({"pvc": "data"})));
        created.set(&["metadata", "name"], name);
        let mut stored = mutated("--pvcviewer-image=browser:1", &created, None);
        stored.set(&["metadata", "name"], "files");
        let mut edited = stored.clone();
        edited.set(&["spec", "pvc"], "other");
        edited.set(&["spec", "networking", "basePrefix"], "/files");
        let pod = mutated("--pvcviewer-image=browser:2", &edited, Some(&stored))["spec"]["podSpec"].clone();
        assert_eq!(pod["volumes"][0]["persistentVolumeClaim"]["claimName"], "other");
        assert_eq!(pod["containers"][0]["env"].find("name", "FB_BASEURL")["value"], "/files/team/files/");
        assert_eq!(pod["containers"][0]["image"], "browser:1");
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
            crate::model::json::drop_nulls(&mut spec);
            spec
        })
}

proptest! {
    #![proptest_config(crate::seeded(512))]
    #[test]
    fn defaulting_is_idempotent_and_the_patch_reproduces_it(spec in specs(), before in prop::option::of(specs()), holders in 0..3usize) {
        let scene = held_claim(&["node-1", "node-2"][..holders]);
        let object = Object(viewer(spec));
        let rules = scene.subject(&object).rules;
        let old = before.map(|spec| judge::mutate(rules, &Object(viewer(spec)), None, scene.context()).0);
        let once = judge::mutate(rules, &object, old.as_ref(), scene.context()).0;
        prop_assert_eq!(&judge::mutate(rules, &once, old.as_ref(), scene.context()).0, &once);
        prop_assert_eq!(crate::admission::patched_by_review(&object, &once), once);
    }
}
