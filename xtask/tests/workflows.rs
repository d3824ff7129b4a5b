//! The GitHub workflows, which cannot run here, are at least well formed.

use xtask::testbed::run;
use xtask::{tools, workspace};

#[test]
fn actionlint_accepts_the_workflows() -> anyhow::Result<()> {
    let workflows = std::fs::read_dir(workspace::root().join(".github/workflows"))?;
    let workflows = workflows.map(|entry| Ok(entry?.path())).collect::<anyhow::Result<Vec<_>>>()?;
    // It prints its findings on standard output.
    run(tools::ACTIONLINT.command()?.args(workflows).stdout(std::io::stderr())).map(drop)
}
