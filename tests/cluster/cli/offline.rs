//! `berth check` and `berth render`.

use serde_json::{Value, json};
use xtask::testbed::Scratch;

use super::{NOTEBOOK, berth};
use crate::harness::{World, yaml};

fn report(arguments: &[&str], input: impl AsRef<[u8]>) -> (i32, Value) {
    let ran = berth(&[&["check", "--output=json"], arguments].concat(), input);
    (ran.code, serde_json::from_str(&ran.stdout).unwrap_or_else(|_| panic!("{ran:?}")))
}

/// Goes after `NOTEBOOK`, which is too bare to have a volume.
const HOME: &str = "          volumeMounts: [{name: home, mountPath: /home/jovyan}]\n      volumes:\n";

/// Each finding as `line:column code: message. fix`, but for the one that `NOTEBOOK` always gets.
fn findings(input: impl AsRef<[u8]>) -> (i32, Vec<String>) {
    let (code, report) = report(&["-"], input);
    let line = |finding: &Value| {
        let text = |key: &str| finding[key].as_str().unwrap_or_default();
        format!("{}:{} {}: {}. {}", finding["line"], finding["column"], text("code"), text("message"), text("fix"))
    };
    let findings = report["findings"].as_array().unwrap().iter();
    (code, findings.filter(|finding| finding["code"] != "notebook-files-not-kept").map(line).collect())
}

fn children(input: impl AsRef<[u8]>) -> Value {
    let ran = berth(&["render", "--output=json", "-"], input);
    assert_eq!((ran.code, &*ran.stderr), (0, ""));
    serde_json::from_str(&ran.stdout).unwrap()
}

#[test]
fn check_reports_as_a_compiler_does() {
    let ran = berth(&["check", "examples/rejected/notebook.yaml", "examples/00-namespace.yaml"], "");
    assert_eq!(ran.code, 1);
    insta::assert_snapshot!(ran.stdout);
}

#[test]
fn each_example_passes_and_each_rejected_one_fails() {
    for kind in ["notebook", "pvcviewer", "viewer", "submarine", "instance"] {
        for (folder, code) in [("examples", 0), ("examples/rejected", 1)] {
            for command in ["check", "render"] {
                let ran = berth(&[command, &format!("{folder}/{kind}.yaml")], "");
                assert_eq!(ran.code, code, "{command} {folder}/{kind}: {ran:?}");
            }
        }
    }
}

#[test]
fn json_output_has_every_part_of_a_finding() {
    let finding = json!({
        "file": "<stdin>", "line": 10, "column": 11, "severity": "error", "code": "wrong-type",
        "kind": "Notebook", "namespace": "team", "name": "lab", "field": "spec.template.spec.containers[0].image",
        "message": "this must be text, and it is a number", "fix": "Put it in quotes",
    });
    assert_eq!(
        report(&["--namespace=team", "-"], NOTEBOOK.replace("lab:1", "1") + HOME + "        - name: home\n"),
        (1, json!({"checked": 1, "skipped": 0, "errors": 1, "warnings": 0, "findings": [finding], "unresolved": []}))
    );
}

#[test]
fn a_folder_is_searched_and_references_resolve_among_its_files() {
    let folder = Scratch::new().unwrap();
    let volume = |claim| format!("        - {{name: {claim}, persistentVolumeClaim: {{claimName: {claim}}}}}\n");
    let volumes = ["home", "hone", "elsewhere"].map(volume).concat();
    folder.write("apps/lab.YAML", format!("{NOTEBOOK}{HOME}{volumes}")).unwrap();
    folder
        .write("claim.json", r#"{"apiVersion": "v1", "kind": "PersistentVolumeClaim", "metadata": {"name": "home"}}"#)
        .unwrap();
    let values = folder.write("values.yml", "replicas: 1").unwrap();
    for passed_over in [".git/broken.yaml", "notes.txt"] {
        folder.write(passed_over, "[").unwrap();
    }
    let (code, found) = report(&[folder.path().to_str().unwrap()], "");
    assert_eq!((code, &found["checked"], &found["skipped"], &found["warnings"]), (0, &json!(1), &json!(2), &json!(1)));
    assert_eq!(found["findings"][0]["fix"], r#"Did you mean "home"?"#);
    assert_eq!(
        found["unresolved"],
        json!(["PersistentVolumeClaim default/elsewhere", "PersistentVolumeClaim default/hone"])
    );
    assert_eq!(report(&[values.to_str().unwrap()], "").1["findings"][0]["message"], "the document has no kind");
}

#[test]
fn every_way_of_saving_a_file_gives_the_same_children() {
    let (plain, object) = (children(NOTEBOOK), yaml(NOTEBOOK));
    assert_eq!(plain[0]["spec"]["template"]["spec"]["containers"][0]["image"], "lab:1");
    let windows = format!("\u{feff}{}", NOTEBOOK.replace('\n', "\r\n"));
    let wide = |unit: fn(u16) -> [u8; 2]| windows.encode_utf16().flat_map(unit).collect::<Vec<_>>();
    let forms = [
        wide(u16::to_le_bytes),
        wide(u16::to_be_bytes),
        windows.clone().into(),
        format!("---\n# nothing\n--- # next\n{NOTEBOOK}...\n---\n").into(),
        format!("{object:#}").replace("  ", "\t").into(),
        json!({"apiVersion": "v1", "kind": "List", "items": [object]}).to_string().into(),
        NOTEBOOK.replacen("name: lab", "name: &name lab", 1).replace("- name: lab", "- <<: {name: *name}").into(),
    ];
    for form in forms {
        assert_eq!(children(&form), plain, "{}", String::from_utf8_lossy(&form));
    }
}

#[test]
fn scalars_mean_what_they_mean_to_kubectl() {
    let scalars = "0644, 0o644, 0x1F, 1_000, 1e3, 1.0, .5, +1, 089, 0b11, 1:30, 2024-01-01, y, N, yes, Off, TRUE, ~, Null, '1', !!str 1, 1Gi";
    // A field that no schema knows is carried into the pod as it is read.
    let text = format!("{NOTEBOOK}      zzz: {{list: [{scalars}], 1: a, k: 1, k: 2}}\n");
    let read = World::shared()
        .namespace()
        .kubectl(&["create", "--dry-run=client", "--validate=false", "-ojson", "-f-"], &text);
    let theirs =
        serde_json::from_str::<Value>(&read.stdout).expect(&read.stderr)["spec"]["template"]["spec"]["zzz"].take();
    assert_eq!(children(&text)[0]["spec"]["template"]["spec"]["zzz"], theirs);
}

#[test]
fn text_that_is_not_yaml_is_refused_with_its_cause() {
    let broken = [
        format!("```yaml\n{NOTEBOOK}```\n"),
        NOTEBOOK.replace("  name: lab\nspec", "\tname: lab\nspec"),
        NOTEBOOK.replace("apiVersion: ", "apiVersion:\u{a0}"),
        NOTEBOOK.replace("lab:1", "{{ .Values.image }}"),
        NOTEBOOK.replace("lab:1", "lab: 1"),
        NOTEBOOK.replace("Notebook", "Ｎｏｔｅｂｏｏｋ"),
        NOTEBOOK.replace("kind", "Kind"),
        format!("{NOTEBOOK}x: {}", "[".repeat(5000)),
        format!("{NOTEBOOK}x: {}{}", "[".repeat(70), "]".repeat(70)),
        " ".repeat((32 << 20) + 1),
    ];
    let latin1 = [NOTEBOOK.as_bytes(), b"# caf\xe9"].concat();
    let said = broken.map(String::into_bytes).into_iter().chain([latin1]).map(|input| {
        let (code, findings) = findings(input);
        assert_eq!(code, 2, "{findings:?}");
        findings.join("\n").trim_end().to_owned() + "\n"
    });
    insta::assert_snapshot!(said.collect::<String>());
    assert_eq!(berth(&["check", "no-such-file.yaml"], "").code, 2);
}

#[test]
fn what_the_api_server_would_refuse_first_is_found_too() {
    let slips = [
        NOTEBOOK.replace("kubeflow.org/v1", "kubeflow.org/v2"),
        NOTEBOOK.replace("Notebook", "NoteBook"),
        NOTEBOOK.replacen("name: lab", "name: My_Lab", 1),
        NOTEBOOK.replacen("name: lab", "name: lab\n  labels: {owner: me@example.com}", 1),
        NOTEBOOK.replace("  template:", "  replicas: 1\n  template:"),
        format!("{NOTEBOOK}          volumes: []\n"),
    ];
    let said = slips.map(|input| {
        let (code, findings) = findings(input);
        assert_eq!(code, 1, "{findings:?}");
        findings.join("\n") + "\n"
    });
    insta::assert_snapshot!(said.concat());
}

#[test]
fn another_name_for_a_namespace_is_offered_only_if_it_is_likely_right() {
    let rule = "Use at most 63 lower-case letters, digits and dashes, with no dash at either end";
    for (namespace, fix) in [
        ("Team_A", r#"Did you mean "team-a"?"#),
        ("2024.Intro", r#"Did you mean "2024-intro"?"#),
        ("${NAMESPACE}", rule),
        ("<your namespace>", rule),
        (&"a".repeat(64), rule),
    ] {
        let (code, said) =
            findings(NOTEBOOK.replacen("name: lab", &format!("name: lab\n  namespace: {namespace:?}"), 1));
        assert!(code == 1 && said.iter().any(|finding| finding.ends_with(fix)), "{namespace}: {said:?}");
    }
}

#[test]
fn a_pod_field_that_may_be_newer_than_berth_only_warns() {
    let (code, said) = findings(format!("{NOTEBOOK}      hostnameOverride: lab.example\n"));
    assert_eq!(
        (code, &*said[0]),
        (0, "11:7 unknown-field: there is no such field. Check the spelling and the indentation")
    );
}

#[test]
fn one_broken_document_hides_no_other() {
    let (code, said) = findings(format!("a: [\n---\n{}", NOTEBOOK.replace("lab:1", "Lab")));
    assert_eq!((code, said.len()), (2, 2));
    assert!(said[1].starts_with("12:11 invalid-image: "), "{said:?}");
}

#[test]
fn an_object_with_a_generated_name_is_not_its_own_rival() {
    let submarine =
        include_str!("../../../examples/submarine.yaml").replace("name: platform", "generateName: platform-");
    let (code, said) = findings(submarine);
    assert_eq!(code, 0, "{said:?}");
}

#[test]
fn a_key_is_never_printed() {
    let submarine =
        include_str!("../../../examples/submarine.yaml").replace("  minio:\n", "  minio:\n    secretKey: hunter2\n");
    let ran = berth(&["check", "-"], submarine);
    assert!(ran.stdout.contains("submarine-minio-key") && !ran.stdout.contains("hunter2"), "{}", ran.stdout);
}

#[test]
fn the_api_server_accepts_what_render_prints() {
    let ns = World::shared().namespace();
    for kind in ["notebook", "pvcviewer", "viewer", "submarine", "instance"] {
        let example = std::fs::read_to_string(xtask::workspace::root().join(format!("examples/{kind}.yaml"))).unwrap();
        let rendered = berth(&["render", "-"], example.replace("demo", &ns.name)).stdout;
        let applied = ns.kubectl(&["create", "--dry-run=server", "--filename=-"], &rendered);
        assert!(applied.succeeded && applied.stdout.contains(".apps/"), "{kind}: {applied:?}");
    }
}

#[test]
fn render_says_when_there_is_nothing_to_print() {
    let ran = berth(&["render", "-"], "");
    assert_eq!(
        (ran.code, &*ran.stdout, &*ran.stderr),
        (0, "", "Nothing to render: no object in the input has children.\n")
    );
}

#[test]
fn strict_fails_on_a_warning_and_on_nothing_checked() {
    let tiny = format!("{NOTEBOOK}          resources: {{limits: {{memory: 512m}}}}\n");
    let viewer = "{apiVersion: kubeflow.org/v1beta1, kind: Viewer, metadata: {name: a}, spec: {type: tensorboard, tensorboardSpec: {logDir: 'gs://a'}}}";
    for (input, plain, strict, said) in [
        (&*tiny, 0, 1, "--strict fails on a warning."),
        ("", 0, 1, "--strict fails when nothing was checked."),
        ("{apiVersion: v1, kind: Service, metadata: {name: a}}", 0, 1, "--strict fails when nothing was checked."),
        ("[", 2, 2, "unreadable"),
        (viewer, 0, 0, "0 warnings"),
    ] {
        let ran = berth(&["check", "--strict", "-"], input);
        assert!(ran.code == strict && ran.stdout.contains(said), "{input}: {ran:?}");
        assert_eq!([report(&["-"], input).0, report(&["--strict", "-"], input).0], [plain, strict], "{input}");
    }
}

#[test]
fn a_misspelt_kind_that_berth_only_reads_is_not_skipped() {
    for (api_version, kind, meant) in [
        ("crownlabs.polito.it/v1alpha1", "WORKSPACE", Some("Workspace")),
        ("crownlabs.polito.it/v1alpha2", "Tennant", Some("Tenant")),
        ("v1", "persistentvolumeclaim", Some("PersistentVolumeClaim")),
        ("crownlabs.polito.it/v1alpha1", "Workspace", None),
        ("kubeflow.org/v1beta1", "Workspace", None),
        ("gateway.networking.k8s.io/v1alpha2", "TCPRoute", None),
    ] {
        let input = format!("apiVersion: {api_version}\nkind: {kind}\nmetadata: {{name: a}}\n");
        let expected =
            meant.map(|meant| format!("2:1 invalid-value: there is no kind {kind:?}. Did you mean {meant:?}?"));
        assert_eq!(findings(&input), (expected.is_some().into(), Vec::from_iter(expected)));
        assert_eq!(berth(&["render", "-"], input).code, i32::from(meant.is_some()));
    }
}

#[test]
fn unquoted_words_mean_what_they_do_to_kubectl_in_both_directions() {
    let words = "yEs oN oFF tRuE nUll Yes ON n 0X1F 0x1f -0X1F +0x1F 0O17 0o17 0B11 0b11 0644 089 1_0.5 1__0 1_ _1 0x_1F \
                 1e3 1E+3 1_0e1_0 .5 .5_5 ._5 5. -.5 +1 1.2.3 0x 0x+1 1e e1 . inf +inf -nan 2001-01-01 18446744073709551615";
    let words: Vec<_> = words.split_whitespace().collect();
    let ns = World::shared().namespace();
    let by_kubectl = |manifest: &str| {
        let read =
            ns.kubectl(&["patch", "--local", "--type=merge", "--patch={}", "--filename=-", "--output=json"], manifest);
        let object: Value = serde_json::from_str(&read.stdout).unwrap_or_else(|_| panic!("{read:?}"));
        object["spec"]["template"]["spec"].clone()
    };
    let bare = format!("{NOTEBOOK}      unforeseen: [{}]\n", words.join(", "));
    let numbers = |spec: &Value| -> Vec<_> {
        let items = spec["unforeseen"].as_array().unwrap().iter();
        words.iter().zip(items.map(|item| item.as_f64().map_or_else(|| item.clone(), Value::from))).collect()
    };
    assert_eq!(numbers(&children(&bare)[0]["spec"]["template"]["spec"]), numbers(&by_kubectl(&bare)));

    let rendered =
        berth(&["render", "-n", &ns.name, "-"], format!("{NOTEBOOK}      unforeseen: {}\n", json!(words))).stdout;
    assert_eq!(by_kubectl(rendered.split("---\n").nth(1).unwrap())["unforeseen"], json!(words));
}

/// Files have no ages to sort by, which would take time for each Viewer in proportion to all the others.
#[test]
fn viewers_past_the_cap_are_only_counted() {
    let viewer = |number| {
        format!(
            "---\napiVersion: kubeflow.org/v1beta1\nkind: Viewer\nmetadata: {{name: v{number}}}\nspec: {{type: tensorboard, tensorboardSpec: {{logDir: /logs}}}}\n"
        )
    };
    let ran = berth(&["check", "--viewer-max=2", "-"], (0..3).map(viewer).collect::<String>());
    assert!(ran.stdout.contains("so those that are applied first will be deleted"), "{ran:?}");
}
