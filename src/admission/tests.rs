//! Tests of the findings that a review gives for each kind, without the dry runs.

use serde_json::{Value, json};

use super::review::{self, Review};
use crate::framework::fake::{merged, placed};
use crate::k8s::yaml;
use crate::kinds::fixture::Fixture;

const KINDS: [&str; 5] = ["notebook", "pvcviewer", "viewer", "submarine", "instance"];
const STOPPED: &str = "kubeflow-resource-stopped";

/// Returns a kind's example, in a cluster that has the other objects of its file.
fn example(kind: &str, flags: &[&str]) -> (Fixture, Value) {
    let text = std::fs::read_to_string(format!("{}/examples/{kind}.yaml", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let mut objects: Vec<_> = text.split("\n---\n").map(|document| yaml::parse(document.as_bytes()).unwrap()).collect();
    let last = objects.pop().unwrap();
    (Fixture::new(flags, objects), last)
}

fn review(fixture: &Fixture, object: &Value, old: Option<&Value>) -> Review {
    let object = placed(object.clone());
    let old = old.cloned().map(placed);
    let cx = fixture.cluster.context();
    let kind = fixture.kind_of(&object);
    let (object, mutation_findings) = review::mutate(kind, &object, old.as_ref(), cx);
    let mut review = review::review(&fixture.kinds, &kind.parse(object), old.map(|old| kind.parse(old)).as_ref(), cx);
    review.findings.extend(mutation_findings);
    review
}

fn codes(review: &Review) -> Vec<&'static str> {
    review.findings.iter().map(|finding| finding.code.id).collect()
}

#[test]
fn the_examples_get_no_warning_but_the_one_that_every_submarine_gets() {
    for kind in KINDS {
        let (fixture, object) = example(kind, &[]);
        let expected = if kind == "submarine" { &["submarine-default-keys"][..] } else { &[] };
        assert_eq!(codes(&review(&fixture, &object, None)), expected, "{kind}");
    }
}

#[test]
fn the_notebook_example_has_what_the_web_apps_read_unchecked() {
    let pod = example("notebook", &[]).1["spec"]["template"]["spec"].take();
    let server = "/containers/0";
    for path in ["/resources/requests/cpu", "/resources/requests/memory", "/volumeMounts/0"] {
        assert!(pod.pointer(&format!("{server}{path}")).is_some(), "{path}");
    }
    assert!(pod["volumes"][0]["persistentVolumeClaim"].is_object());
}

#[test]
fn a_resource_claim_or_its_template_that_does_not_exist_is_named() {
    let claims = json!({"resourceClaims": [
        {"name": "a", "resourceClaimTemplateName": "one-gpu"},
        {"name": "b", "resourceClaimName": "shared-gpu"},
    ]});
    for (kind, patch) in [
        ("notebook", json!({"spec": {"template": {"spec": claims}}})),
        ("viewer", json!({"spec": {"podTemplateSpec": {"spec": claims}}})),
    ] {
        let (mut fixture, object) = example(kind, &[]);
        let object = merged(object, patch);
        for (resource, name, field) in [
            ("ResourceClaimTemplate", "one-gpu", "resourceClaims[0].resourceClaimTemplateName"),
            ("ResourceClaim", "shared-gpu", "resourceClaims[1].resourceClaimName"),
        ] {
            let warning = review(&fixture, &object, None).findings[0].to_string();
            assert!(warning.contains(&format!("{field}: {resource} {name:?} does not exist")), "{warning}");
            let metadata = json!({"name": name, "namespace": "demo"});
            fixture.cluster.put(json!({"apiVersion": "resource.k8s.io/v1", "kind": resource, "metadata": metadata}));
        }
        assert_eq!(review(&fixture, &object, None).findings, []);
    }
}

#[test]
fn a_route_without_a_login_is_warned_of_once() {
    let open = ["--routing=gateway-api", "--instance-gateway-api=true", "--instance-gateway=edge/gateway"];
    let filter = r#"--route-filter={"type": "ExtensionRef", "extensionRef": {"group": "a", "kind": "B", "name": "c"}}"#;
    for kind in KINDS {
        let warns = |flags: &[&str], is_update: bool| {
            let (fixture, object) = example(kind, flags);
            codes(&review(&fixture, &object, Some(&object).filter(|_| is_update))).contains(&"no-login")
        };
        assert_eq!(warns(&open, false), kind != "viewer", "{kind}");
        assert!(!warns(&open, true) && !warns(&[&open[..], &[filter]].concat(), false) && !warns(&[], false), "{kind}");
    }
}

#[test]
fn a_notebook_with_nothing_mounted_at_its_working_folder_is_warned() {
    let (fixture, notebook) = example("notebook", &[]);
    for (folder, mount, is_kept) in [
        (None, None, false),
        (None, Some("/home/jovyan/"), true),
        (None, Some("/home"), true),
        (None, Some("/home/jov"), false),
        (None, Some("/home/jovyan/work"), false),
        (Some("/data"), Some("/home/jovyan"), false),
        (Some("/data/project"), Some("/data"), true),
    ] {
        let mounts = mount.map(|path| [json!({"name": "home", "mountPath": path})]);
        let server = json!({"name": "lab", "image": "lab:1", "workingDir": folder, "volumeMounts": mounts});
        let notebook = merged(notebook.clone(), json!({"spec": {"template": {"spec": {"containers": [server]}}}}));
        let expected = if is_kept { &[][..] } else { &["notebook-files-not-kept"] };
        assert_eq!(codes(&review(&fixture, &notebook, None)), expected, "{folder:?} and {mount:?}");
        assert_eq!(review(&fixture, &notebook, Some(&notebook)).findings, []);
    }
}

#[test]
fn a_start_is_tried_as_a_creation_is_and_a_stop_is_not() {
    for (kind, stop) in [
        ("notebook", json!({"metadata": {"annotations": {STOPPED: "now"}}})),
        ("instance", json!({"spec": {"running": false}})),
    ] {
        let (fixture, running) = example(kind, &[]);
        let stopped = merged(running.clone(), stop);
        let tried = |new, old| -> Vec<_> {
            review(&fixture, new, Some(old)).dry_runs.iter().map(|dry_run| dry_run.only_warns).collect()
        };
        assert_eq!([tried(&running, &stopped), tried(&stopped, &running)], [vec![true], vec![]], "{kind}");
    }
}

#[test]
fn a_start_names_a_claim_that_went_while_it_was_stopped() {
    let running = example("notebook", &[]).1;
    let stopped = merged(running.clone(), json!({"metadata": {"annotations": {STOPPED: "now"}}}));
    assert_eq!(codes(&review(&Fixture::new(&[], []), &running, Some(&stopped))), ["missing-reference"]);
}

#[test]
fn a_viewer_without_a_usable_claim_gets_one_error_and_no_dry_run() {
    let (fixture, viewer) = example("pvcviewer", &[]);
    for (claim, fix) in [("", "Name a"), ("My_Data", r#"Did you mean "my-data"?"#), ("${CLAIM}", "Give only the name")]
    {
        let review = review(&fixture, &merged(viewer.clone(), json!({"spec": {"pvc": claim}})), None);
        let [error] = &review.findings[..] else { panic!("{:#?}", review.findings) };
        assert!(error.field.to_string() == "spec.pvc" && error.advice().contains(fix), "{error}");
        assert!(review.dry_runs.is_empty());
    }
}

#[test]
fn a_viewer_that_is_named_after_its_claim_is_told_that_the_web_app_cannot_rename_it() {
    let (fixture, viewer) = example("pvcviewer", &[]);
    let viewer = merged(viewer, json!({"metadata": {"name": "data.v2"}, "spec": {"pvc": "data.v2"}}));
    assert!(review(&fixture, &viewer, None).findings[0].advice().ends_with("cannot open this one; use kubectl"));
}
