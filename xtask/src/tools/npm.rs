//! Installs npm packages into the cache, without running their scripts.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};

use super::{NODE, cache_dir, install_once};
use crate::testbed::run;

/// Returns the folder whose `node_modules` has `package`, which is a name and a version.
pub fn npm_package(package: &str) -> Result<PathBuf> {
    let folder = cache_dir()?.join(package);
    let bin = NODE.environment()?.join("bin");
    install_once(&folder, || {
        fs::create_dir_all(&folder)?;
        let mut npm = Command::new(bin.join("node"));
        npm.arg(bin.join("npm")).args(["install", "--ignore-scripts", "--no-audit", "--no-fund", "--prefix"]);
        run(npm.arg(&folder).arg(package)).map(drop).with_context(|| format!("cannot get {package} from npm"))
    })?;
    Ok(folder)
}
