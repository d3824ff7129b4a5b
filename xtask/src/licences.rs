//! The licence texts of the crates that berth's program is built from, which a release must pass on.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::testbed::run;
use crate::workspace;

/// Returns berth's own licence and notice, and then each distinct text of its dependencies with the crates that have it.
pub fn text() -> Result<String> {
    let linked = cargo(&["tree", "--package=berth", "--edges=normal,no-proc-macro", "--prefix=none", "--format={p}"])?;
    let linked: BTreeSet<_> = linked.lines().map(|line| line.trim_end_matches(" (*)")).collect();
    let metadata: Value =
        serde_json::from_str(&cargo(&["metadata", "--format-version=1", "--filter-platform=host-tuple"])?)?;

    let mut crates_by_text = BTreeMap::<String, Vec<String>>::new();
    for package in metadata["packages"].as_array().context("cargo lists no packages")? {
        let field = |name: &str| package[name].as_str().unwrap_or_default();
        let name = format!("{} v{}", field("name"), field("version"));
        if linked.contains(name.as_str()) {
            let mut texts = texts_in(Path::new(field("manifest_path")).parent().context("a manifest has a folder")?)?;
            if texts.is_empty() {
                texts.push(format!("The crate names its licence, and holds no text of it: {}\n", field("license")));
            }
            texts.into_iter().for_each(|text| crates_by_text.entry(text).or_default().push(name.clone()));
        }
    }
    let own = ["NOTICE", "LICENSE"].map(|file| fs::read_to_string(workspace::root().join(file)));
    let mut sections = own.into_iter().collect::<Result<Vec<_>, _>>()?;
    sections.extend(crates_by_text.iter().map(|(text, crates)| format!("Of {}:\n\n{text}", crates.join(", "))));
    Ok(sections.join(&format!("\n{}\n\n", "=".repeat(80))))
}

fn cargo(args: &[&str]) -> Result<String> {
    run(Command::new("cargo").args(args).arg("--locked").current_dir(workspace::root()))
}

fn texts_in(folder: &Path) -> Result<Vec<String>> {
    let mut texts = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_uppercase();
        if path.is_file() && ["LICEN", "COPYING", "COPYRIGHT", "NOTICE"].iter().any(|start| name.starts_with(start)) {
            texts.push(fs::read_to_string(&path).with_context(|| format!("reading {}", path.display()))?);
        }
    }
    Ok(texts)
}
