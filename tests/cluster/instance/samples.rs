//! Our example, and upstream's samples of both eras where the reference material is at hand.

use xtask::workspace;

use super::*;
use crate::harness::{World, eventually};

#[test]
fn the_example_starts() {
    let ns = World::shared().namespace();
    let example = include_str!("../../../examples/instance.yaml");
    let applied = ns.apply(&example.replace(": demo", &format!(": {}", ns.name)));
    assert!(applied.succeeded && applied.stderr.is_empty(), "{applied:?}");
    ns.mark_ready("Deployment", "lab-jupyter");
    phase(&ns, "lab", "Ready");
}

#[test]
#[ignore = "needs upstream's files; see docs/development.md"]
fn upstreams_samples_of_both_eras_start() {
    let shared = workspace::required_shared();
    let (world, folder) = (World::shared(), shared.join("manifests/crownlabs"));
    let home = world.namespace_named("tenant-john-doe");
    for era in ["2023", "2026"] {
        let kinds = ["workspaces", "tenant", "templates", "sharedvolumes", "instances"];
        let files = kinds.map(|kind| folder.join(format!("{era}-{kind}.yaml")));
        let files = files.iter().filter(|file| file.exists()).map(|file| format!("--filename={}", file.display()));
        let output = world.cluster.kubectl().arg("apply").args(files).output().unwrap();
        let warnings = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.success(), "{warnings}");
        for flaw in ["is persistent and has no disk", r#"Workspace "standalone" does not exist"#] {
            assert_eq!(warnings.contains(flaw), era == "2023", "{warnings}");
        }
        eventually("the workloads", || [VMI, "Deployment", "Ingress"].map(|kind| home.list(kind).len()) == [1, 3, 4]);
        for name in names(&home, "Deployment").as_array().unwrap() {
            home.mark_ready("Deployment", name.as_str().unwrap());
        }
        let ready = json!({"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]});
        report_as_kubevirt(&home, VMI, "green-tea-6831-green-tea-1", ready);
        for name in names(&home, "Instance").as_array().unwrap() {
            phase(&home, name.as_str().unwrap(), "Ready");
        }
        home.assert_at_rest("Instance");
        let deleted = home.kubectl(&["delete", "instances", "--all", "--cascade=foreground", "--timeout=120s"], "");
        assert!(deleted.succeeded, "{deleted:?}");
    }
}
