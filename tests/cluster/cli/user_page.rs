//! The manual's page for notebook users, followed line by line with only the `edit` role.

use std::path::Path;
use std::process::Command;

use xtask::testbed::Scratch;
use xtask::tools::KUBECTL;

use super::everyday::{EDITOR, grant};
use crate::harness::{BINARY, World};

const PAGE: &str = include_str!("../../../docs/using-a-notebook.md");

fn blocks(language: &str) -> impl Iterator<Item = &'static str> {
    PAGE.split("```").filter_map(move |block| block.strip_prefix(language)?.strip_prefix('\n'))
}

#[test]
fn every_command_of_the_page_for_users_works_with_the_edit_role() {
    let (ns, home) = (World::shared().namespace(), Scratch::new().unwrap());
    grant(&ns, EDITOR, "edit");
    let kubeconfig = home.write("config", std::fs::read(ns.world.cluster.kubeconfig(EDITOR)).unwrap()).unwrap();
    home.write("disk.yaml", blocks("yaml").next().unwrap()).unwrap();
    let manifest = blocks("yaml").nth(1).unwrap();
    home.write("lab.yaml", manifest).unwrap();
    let kubectl = KUBECTL.path().unwrap();
    let path = std::env::join_paths([&*kubectl, Path::new(BINARY)].map(|program| program.parent().unwrap())).unwrap();
    let run = |line: &str| {
        let mut shell = Command::new("/bin/sh");
        shell.env_clear().env("PATH", &path).env("KUBECONFIG", &kubeconfig).env("HOME", home.path());
        let output = shell.current_dir(home.path()).args(["-c", &line.replace("YOUR_NAMESPACE", &ns.name)]).output();
        output.map(|output| (output.status.code(), String::from_utf8(output.stderr).unwrap())).unwrap()
    };

    for line in blocks("sh").flat_map(str::lines) {
        if line.starts_with("kubectl wait") {
            ns.mark_ready("StatefulSet", "lab");
        }
        let (code, said) = run(line);
        // No pod runs here. The real node has the log.
        let expected = if line.starts_with("berth logs") { 1 } else { 0 };
        // Nothing here is stopped when idle, and a keep says so.
        let warns = line.starts_with("berth keep");
        assert!(code == Some(expected) && said.contains("Warning") == warns, "{line}: {code:?} {said}");
    }
    home.write("lab.yaml", manifest.replace("memory: 2Gi", "memory: 3Gi")).unwrap();
    ns.mark_ready("StatefulSet", "lab");
    ns.wait("Notebook", "lab", |lab| lab["status"]["readyReplicas"] == 1);
    let (code, said) = run("kubectl apply -f lab.yaml");
    assert!(code == Some(0) && said.contains("this edit restarts the server"), "{code:?} {said}");
    ns.wait("StatefulSet", "lab", |set| set["spec"].to_string().contains("3Gi"));
    assert_eq!(run("kubectl delete -f lab.yaml").0, Some(0));
    ns.gone("StatefulSet", "lab");
    assert!(ns.exists("PersistentVolumeClaim", "lab-home")["metadata"]["deletionTimestamp"].is_null());
}
