//! Runs the commands of a guide as they are written, so that they cannot rot.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::stage::Stage;
use crate::testbed::{self, ADMIN, Scratch};
use crate::{tools, workspace};

/// An administrator who follows guides, in a folder with the checkout's `charts` and `examples`.
pub struct Reader<'a> {
    stage: &'a Stage,
    pub dir: Scratch,
    /// The texts of the guides and examples that a reader is told to replace, each with the reader's own.
    replacements: &'a [(&'a str, &'a str)],
}

impl<'a> Reader<'a> {
    pub fn new(stage: &'a Stage, replacements: &'a [(&'a str, &'a str)]) -> Result<Self> {
        let reader = Self { stage, dir: Scratch::new()?, replacements };
        let dir = reader.dir.path();
        symlink(workspace::root().join("charts"), dir.join("charts"))?;
        symlink(tools::KUBECTL.path()?, dir.join("kubectl"))?;
        symlink(tools::HELM.path()?, dir.join("helm"))?;
        symlink(&stage.release.program, dir.join("berth"))?;
        testbed::run(Command::new("cp").arg("-R").arg(workspace::root().join("examples")).arg(dir))?;
        for example in fs::read_dir(dir.join("examples/team"))? {
            let path = example?.path();
            fs::write(&path, reader.read(&path)?)?;
        }
        Ok(reader)
    }

    /// Runs the `sh` blocks under one heading with these variables, and returns what they print.
    pub fn run(&self, page: &str, heading: &str, variables: &[(&str, &str)]) -> Result<String> {
        let script = self.blocks(page, heading, "sh")?;
        self.bash(&script, variables).with_context(|| format!("{page}: {heading}"))
    }

    /// Runs the command of the `console` block under one heading, and checks that it prints what the block shows.
    pub fn compare(&self, page: &str, heading: &str) -> Result<String> {
        let block = self.blocks(page, heading, "console")?;
        let (command, shown) = block.trim_start_matches("$ ").split_once('\n').context("the block shows no output")?;
        let printed = self.bash(command, &[])?;
        ensure!(printed.trim() == shown.trim(), "{page} shows {shown:?}, and the command prints {printed:?}");
        Ok(printed)
    }

    fn read(&self, file: &Path) -> Result<String> {
        let text = fs::read_to_string(file)?;
        Ok(self.replacements.iter().fold(text, |text, (written, own)| text.replace(written, own)))
    }

    fn blocks(&self, page: &str, heading: &str, language: &str) -> Result<String> {
        let text = self.read(&workspace::root().join(page))?;
        let (_, rest) =
            text.split_once(&format!("# {heading}\n")).with_context(|| format!("{page} has no heading {heading}"))?;
        let section = rest.split("\n#").next().unwrap_or_default();
        let fence = format!("```{language}\n");
        let blocks: String = section.split(&fence).skip(1).filter_map(|block| block.split("```").next()).collect();
        ensure!(!blocks.is_empty(), "{page} has no commands under {heading}");
        Ok(blocks)
    }

    fn bash(&self, script: &str, variables: &[(&str, &str)]) -> Result<String> {
        let dir = self.dir.path();
        let mut bash = Command::new("bash");
        bash.args(["-euo", "pipefail", "-c", script]).current_dir(dir).envs(variables.iter().copied());
        bash.env("PATH", format!("{}:{}", dir.display(), std::env::var("PATH")?)).env("no_proxy", "*");
        testbed::run(bash.env("HOME", dir).env("KUBECONFIG", self.stage.node.cluster().kubeconfig(ADMIN)))
    }
}

/// Runs the `sh` blocks under one heading, and returns the folder in which they ran.
pub fn run(stage: &Stage, page: &str, heading: &str, variables: &[(&str, &str)]) -> Result<Scratch> {
    let reader = Reader::new(stage, &[])?;
    reader.run(page, heading, variables)?;
    Ok(reader.dir)
}
