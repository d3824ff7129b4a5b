//! The checkout that this crate was built from, and building its programs.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Mutex, PoisonError};
use std::{env, fs};

use anyhow::{Context, Result};
use serde_json::Value;

use crate::testbed::run;

/// The root of the checkout.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is a folder of the workspace")
}

/// The folder of other projects' CRDs and samples, if there is one: `XTASK_SHARED`, else `shared` beside the checkout.
pub fn shared() -> Option<PathBuf> {
    Some(env::var_os("XTASK_SHARED").map_or_else(|| root().join("../shared"), PathBuf::from)).filter(|dir| dir.is_dir())
}

/// Like [`shared`], for a test that is ignored by default because it cannot do without the folder.
pub fn required_shared() -> PathBuf {
    shared().expect("this test needs upstream's CRDs and samples; see XTASK_SHARED in docs/development.md")
}

/// Like [`shared`], for a test that has a stand-in of our own. Without the folder, it names once what is not checked.
pub fn shared_or_stand_in(check: &str) -> Option<PathBuf> {
    static ANNOUNCED: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    let folder = shared();
    if folder.is_none() && ANNOUNCED.lock().unwrap_or_else(PoisonError::into_inner).insert(check.to_owned()) {
        // The test runner captures `eprintln!`, and shows it only for a test that fails.
        let notice = format!(
            "ON A STAND-IN, so not checked: {check} (no reference folder; see XTASK_SHARED in docs/development.md)\n"
        );
        let _ = io::stderr().write_all(notice.as_bytes());
    }
    folder
}

/// Another project's CRDs as one YAML stream: the `real` files of [`shared`] if it is there, else our `stand_in`.
pub fn crds(real: &[&str], stand_in: &str) -> Result<String> {
    let check = format!("using the real CRDs for which tests/crds/{stand_in} stands in");
    let files = match shared_or_stand_in(&check) {
        Some(shared) => real.iter().map(|file| shared.join("crds").join(file)).collect(),
        None => vec![root().join("tests/crds").join(stand_in)],
    };
    let read = |file: &PathBuf| fs::read_to_string(file).with_context(|| format!("reading {}", file.display()));
    Ok(files.iter().map(read).collect::<Result<Vec<_>>>()?.join("\n---\n"))
}

/// Builds the program `bin` with `cargo build` and further `args`, showing cargo's progress, and returns its path.
pub fn build(bin: &str, args: &[&str]) -> Result<PathBuf> {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    cargo.current_dir(root()).args(["build", "--message-format=json-render-diagnostics", "--bin", bin]).args(args);
    // `cargo run` describes xtask in these. Build scripts that watch them would rebuild their crates on every switch
    // between a build from here and one from a shell.
    for (name, _) in env::vars_os() {
        if name.to_str().is_some_and(|name| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_")) {
            cargo.env_remove(name);
        }
    }
    run(cargo.stderr(Stdio::inherit()))?
        .lines()
        .filter_map(|line| serde_json::from_str::<Value>(line).ok())
        .filter(|message| message["target"]["name"] == bin)
        .find_map(|message| message["executable"].as_str().map(PathBuf::from))
        .with_context(|| format!("cargo built no program named {bin}"))
}
