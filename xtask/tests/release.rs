//! What a release needs besides working code: workflows that are well formed, and dependencies that may be shipped.

use xtask::testbed::run;
use xtask::{tools, workspace};

#[test]
fn actionlint_accepts_the_workflows() -> anyhow::Result<()> {
    let workflows = std::fs::read_dir(workspace::root().join(".github/workflows"))?;
    let workflows = workflows.map(|entry| Ok(entry?.path())).collect::<anyhow::Result<Vec<_>>>()?;
    // It prints its findings on standard output.
    run(tools::ACTIONLINT.command()?.args(workflows).stdout(std::io::stderr())).map(drop)
}

#[test]
fn a_release_has_the_licences_of_what_is_in_the_program_and_of_no_tool() -> anyhow::Result<()> {
    let text = xtask::licences::text()?;
    for expected in ["by the Kubeflow Authors", " tokio v", " ring v", "Copyright (c) Tokio Contributors"] {
        assert!(text.contains(expected), "{expected:?} is missing");
    }
    assert!(!text.contains(" proptest v"));
    Ok(())
}

#[test]
fn every_dependency_has_a_permissive_licence() -> anyhow::Result<()> {
    run(tools::CARGO_DENY.command()?.args(["--locked", "check", "licenses"]).current_dir(workspace::root())).map(drop)
}
