//! Our CRDs keep whatever upstream's can store: an object with every field of theirs comes back whole.

use std::sync::LazyLock;

use serde_json::{Map, Value, json};
use xtask::testbed::{ADMIN, ControlPlane, Options, install};
use xtask::workspace;

use crate::harness::{BINARY, yaml};

/// A value that has every field of the schema.
fn specimen(schema: &Value) -> Value {
    match schema["type"].as_str() {
        _ if schema["enum"].is_array() => schema["enum"][0].clone(),
        Some("object") => {
            let known = schema["properties"].as_object().into_iter().flatten();
            let mut members: Map<_, _> = known.map(|(name, member)| (name.clone(), specimen(member))).collect();
            members.extend(schema.get("additionalProperties").map(|member| ("any".to_owned(), specimen(member))));
            if schema["x-kubernetes-preserve-unknown-fields"] == true {
                members.insert("unforeseen".to_owned(), json!(1));
            }
            members.into()
        }
        Some("array") => json!([specimen(&schema["items"])]),
        Some("string") if schema["format"] == "date-time" => json!("2026-01-01T00:00:00Z"),
        Some("string") => json!("text"),
        Some("boolean") => json!(true),
        _ => json!(1),
    }
}

#[test]
#[ignore = "needs upstream's files; see docs/development.md"]
fn no_field_of_upstreams_crds_is_pruned() {
    let shared = workspace::required_shared();
    let files = shared.join("crds/upstream").read_dir().unwrap();
    let upstream: Vec<_> = files.map(|file| yaml(&std::fs::read_to_string(file.unwrap().path()).unwrap())).collect();
    for ours in our_types() {
        let name = &ours["metadata"]["name"];
        assert!(upstream.iter().any(|crd| crd["metadata"]["name"] == *name), "the reference folder lacks {name}");
    }
    assert_nothing_is_pruned("upstream", &upstream);
}

#[test]
fn no_field_of_our_types_is_pruned() {
    assert_nothing_is_pruned("ours", &our_types());
}

fn our_types() -> [Value; 6] {
    use berth::api::{Instance, Notebook, PVCViewer, Submarine, Template, Viewer};
    use kube::CustomResourceExt;
    [PVCViewer::crd(), Notebook::crd(), Viewer::crd(), Submarine::crd(), Instance::crd(), Template::crd()]
        .map(|crd| json!(crd))
}

/// Stores a specimen of each served version under the CRDs that berth installs. Their names start with `prefix`.
fn assert_nothing_is_pruned(prefix: &str, crds: &[Value]) {
    // berth does not run here, since no webhook would admit these objects.
    static CLUSTER: LazyLock<ControlPlane> = LazyLock::new(|| {
        let cluster = ControlPlane::start(Options::default()).unwrap();
        install(BINARY, &cluster).unwrap();
        cluster
    });
    let api = CLUSTER.api(ADMIN);
    for (index, crd) in crds.iter().enumerate() {
        let [group, kind] = [&crd["spec"]["group"], &crd["spec"]["names"]["kind"]].map(|it| it.as_str().unwrap());
        for version in crd["spec"]["versions"].as_array().unwrap().iter().filter(|version| version["served"] == true) {
            let version_name = version["name"].as_str().unwrap();
            let (api_version, name) = (format!("{group}/{version_name}"), format!("{prefix}-{version_name}-{index}"));
            let whole = specimen(&version["schema"]["openAPIV3Schema"]);
            let metadata =
                json!({"name": name, "namespace": (crd["spec"]["scope"] == "Namespaced").then_some("default")});
            let object = json!({"apiVersion": api_version, "kind": kind, "metadata": metadata, "spec": whole["spec"]});
            api.create(&object).unwrap();
            let status = json!({"status": whole["status"]});
            let stored = api.merge_patch(&api_version, kind, "default", &format!("{name}/status"), &status).unwrap();
            for part in ["spec", "status"].into_iter().filter(|part| !whole[part].is_null()) {
                let changes = json!(json_patch::diff(&whole[part], &stored[part]));
                let lost: Vec<_> = changes.as_array().unwrap().iter().filter(|change| change["op"] != "add").collect();
                assert!(lost.is_empty(), "the {part} of {kind} {api_version} lost {lost:#?}");
            }
        }
    }
}
