//! Pod fields that Kubernetes does not have: a slip for a known one is denied, and any other only warns.

use serde_json::{Value, json};
use xtask::testbed::{berth_command, run_with_input};
use xtask::tools::KUBE_APISERVER;

use super::differential::bases;
use super::{notebook, pod, try_create, try_patch, world};
use crate::harness::BINARY;

const UNFAMILIAR: &str = "there is no such field. Check the spelling and the indentation";
const MISSPELT: &str = r#"unknown-field spec.template.spec.containers[0].volumeMount: there is no such field. Did you mean "volumeMounts"?"#;

/// Returns pod fields that resemble no known one. They come before `containers`, so the API server meets them first.
fn strays(count: usize) -> Value {
    (0..count).map(|index| (format!("added{index:04}"), json!(1))).collect()
}

fn check_passes(object: &Value) -> bool {
    run_with_input(berth_command(BINARY.as_ref()).args(["check", "-"]), &object.to_string()).is_ok()
}

#[test]
fn a_pod_field_that_resembles_no_known_one_warns_as_it_does_offline() {
    let ns = world().namespace();
    for (kind, mut body) in bases(&ns) {
        let (pointer, path) = match kind {
            "Notebook" => ("/spec/template/spec", "spec.template.spec"),
            "PVCViewer" => ("/spec/podSpec", "spec.podSpec"),
            "Viewer" => ("/spec/podTemplateSpec/spec", "spec.podTemplateSpec.spec"),
            "Submarine" => {
                body["spec"]["server"]["env"] = json!([{"name": "A"}]);
                ("/spec/server/env/0", "spec.server.env[0]")
            }
            _ => continue,
        };
        body.pointer_mut(pointer).unwrap()["ttlSecondsAfterFinished"] = 300.into();
        assert!(check_passes(&ns.object(kind, "lab", body.clone())), "{kind}");
        let verdict = try_create(&ns, kind, &kind.to_lowercase(), body);
        let warning = format!("{path}.ttlSecondsAfterFinished: {UNFAMILIAR}");
        assert!(verdict.errors.is_empty() && verdict.warnings.contains(&warning), "{kind}: {verdict:#?}");
    }
    ns.exists("Pod", "notebook-0");

    let misspelt = notebook(pod(json!({"volumeMount": []}), json!({})));
    assert!(!check_passes(&ns.object("Notebook", "lab", misspelt.clone())));
    assert_eq!(try_create(&ns, "Notebook", "lab", misspelt).errors, [MISSPELT]);
}

#[test]
fn a_key_that_no_path_can_spell_warns_too() {
    let ns = world().namespace();
    for (index, key) in
        ["example.com/a[0]".to_owned(), "a\"b".to_owned(), "x".repeat(200), "x".repeat(5000)].iter().enumerate()
    {
        let verdict = try_create(&ns, "Notebook", &format!("lab-{index}"), notebook(pod(json!({}), json!({key: 1}))));
        let is_warned = matches!(&verdict.warnings[..], [only] if only.ends_with(UNFAMILIAR));
        assert!(verdict.errors.is_empty() && is_warned, "{verdict:#?}");
    }
}

#[test]
fn a_pod_field_that_is_newer_than_the_cluster_warns() {
    let ns = world().namespace();
    let context = json!({"securityContext": {"supplementalGroupsPolicy": "Merge"}});
    let verdict = try_create(&ns, "Notebook", "lab", notebook(pod(json!({}), context)));
    assert_eq!(verdict.errors, [""; 0]);
    let warning = "spec.template.spec.securityContext.supplementalGroupsPolicy: \
                   this cluster's Kubernetes has no such field, and ignores it. Remove it";
    let expected = if KUBE_APISERVER.version().unwrap() < (1, 31) { &[warning][..] } else { &[] };
    assert_eq!(verdict.warnings, expected);
}

#[test]
fn any_number_of_unknown_pod_fields_is_judged() {
    let ns = world().namespace();
    for count in [120, 3000] {
        let name = format!("lab-{count}");
        let body = |container| notebook(pod(container, strays(count)));
        let errors = try_create(&ns, "Notebook", &name, body(json!({"terminationMessagePolicy": "Log"}))).errors;
        assert!(matches!(&errors[..], [only] if only.starts_with("pod-refused ")), "{count}: {errors:?}");
        assert_eq!(try_create(&ns, "Notebook", &name, body(json!({"volumeMount": []}))).errors, [MISSPELT]);

        let verdict = try_create(&ns, "Notebook", &name, body(json!({})));
        assert_eq!(verdict.errors, [""; 0]);
        assert_eq!(verdict.warnings[0], format!("spec.template.spec.added0000: {UNFAMILIAR}"));
        assert_eq!(verdict.warnings.last().unwrap(), "there are more warnings than the 20 shown");
        ns.exists("Pod", &format!("{name}-0"));
        // On a busy machine, the dry runs of so large an edit can run out of time, and that gives a warning too.
        let edit = try_patch(&ns, "Notebook", &name, body(json!({"image": "lab:2"})));
        assert!(edit.errors.is_empty() && edit.warnings.iter().all(|it| it.contains("in time")), "{edit:?}");
        ns.wait("Pod", &format!("{name}-0"), |pod| pod["spec"]["containers"][0]["image"] == "lab:2");
    }
    // A pass over the large one can take longer than the quiet second that counts as rest.
    ns.delete("Notebook", "lab-3000");
    ns.gone("Notebook", "lab-3000");
    ns.await_passes("Notebook");
    ns.assert_at_rest("Notebook");
}
