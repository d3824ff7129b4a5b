//! Runs the commands of a guide as they are written, so that they cannot rot.

use std::os::unix::fs::symlink;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::stage::Stage;
use crate::testbed::{self, ADMIN, Scratch};
use crate::{tools, workspace};

/// Runs the `sh` blocks under one heading, as the administrator and with these variables. Returns the folder in which
/// they ran, which has the checkout's `examples`.
pub fn run(stage: &Stage, page: &str, heading: &str, variables: &[(&str, &str)]) -> Result<Scratch> {
    let text = std::fs::read_to_string(workspace::root().join(page))?;
    let (_, rest) =
        text.split_once(&format!("# {heading}\n")).with_context(|| format!("{page} has no heading {heading}"))?;
    let section = rest.split("\n#").next().unwrap_or_default();
    let script: String = section.split("```sh\n").skip(1).filter_map(|block| block.split("```").next()).collect();
    ensure!(!script.is_empty(), "{page} has no commands under {heading}");

    let dir = Scratch::new()?;
    symlink(workspace::root().join("examples"), dir.path().join("examples"))?;
    symlink(tools::KUBECTL.path()?, dir.path().join("kubectl"))?;
    symlink(&stage.release.program, dir.path().join("berth"))?;
    let mut bash = Command::new("bash");
    bash.args(["-euo", "pipefail", "-c", &script]).current_dir(dir.path()).envs(variables.iter().copied());
    bash.env("PATH", format!("{}:{}", dir.path().display(), std::env::var("PATH")?)).env("no_proxy", "*");
    testbed::run(bash.env("KUBECONFIG", stage.node.cluster().kubeconfig(ADMIN)))
        .with_context(|| format!("{page}: {heading}"))?;
    Ok(dir)
}
