//! Installs conda-forge packages into the cache with micromamba, which checks each against the channel's SHA-256.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use super::install::{install_once, progress};
use super::{MICROMAMBA, cache_dir};
use crate::testbed::{Process, run};
use crate::workspace;

/// The environment that holds exactly `packages`.
pub(super) fn environment(packages: &[&str]) -> Result<PathBuf> {
    let cache = cache_dir()?;
    let name = packages.join("_").replace(|c: char| !c.is_ascii_alphanumeric() && !"._".contains(c), "-");
    let prefix = cache.join("envs").join(name);
    install_once(&prefix, || create(&cache, &prefix, packages))?;
    Ok(prefix)
}

fn create(cache: &Path, prefix: &Path, packages: &[&str]) -> Result<()> {
    let mut micromamba = Command::new(micromamba(cache)?);
    progress(&format!("Installing {} from conda-forge into {}", packages.join(", "), prefix.display()));
    micromamba.args(["create", "--yes", "--no-rc", "--override-channels", "--channel", "conda-forge"]);
    micromamba.arg("--root-prefix").arg(cache.join("mamba")).arg("--prefix").arg(prefix).args(packages);
    // micromamba lists each environment in the home folder, where these would clutter the user's own list.
    micromamba.env("HOME", cache);
    if let Some(roots) = std::env::var_os("SSL_CERT_FILE") {
        micromamba.arg("--ssl-verify").arg(roots);
    }
    install(&mut micromamba, cache)
}

/// micromamba prints pages, so they go to a log and the user sees how much has arrived.
fn install(micromamba: &mut Command, cache: &Path) -> Result<()> {
    let log = cache.join("install.log");
    File::create(&log)?;
    let downloads = cache.join("mamba/pkgs");
    let (started, before) = (Instant::now(), archive_bytes(&downloads));
    let mut process = Process::spawn(micromamba.env("CONDA_PKGS_DIRS", &downloads), &log)?;
    loop {
        let status = process.wait(Duration::from_secs(3)).ok();
        ensure!(status.is_none_or(|status| status.success()), "{}", process.log_tail());
        let (arrived, seconds) =
            (archive_bytes(&downloads).saturating_sub(before) / 1_000_000, started.elapsed().as_secs());
        progress(&format!("  {arrived} MB in {seconds} s{}", if status.is_some() { ", done" } else { "" }));
        if status.is_some() {
            return Ok(());
        }
    }
}

/// The size of the package archives below `dir`. Their unpacked contents, known by an `info` folder, do not count.
fn archive_bytes(dir: &Path) -> u64 {
    let size = |path: PathBuf| match path.extension().and_then(|extension| extension.to_str()) {
        Some("conda" | "bz2") => path.metadata().map_or(0, |metadata| metadata.len()),
        _ if path.join("info").exists() => 0,
        _ => archive_bytes(&path),
    };
    fs::read_dir(dir).into_iter().flatten().flatten().map(|entry| size(entry.path())).sum()
}

fn micromamba(cache: &Path) -> Result<PathBuf> {
    if let Some(path) = MICROMAMBA.preinstalled()? {
        return Ok(path);
    }
    let path = cache.join("micromamba");
    if !path.exists() {
        progress("Getting micromamba, to install the testbed's programs with");
        let fetch = workspace::build("fetch-micromamba", &["--package", "xtask", "--features", "bootstrap"])?;
        run(Command::new(fetch).arg(&path).stderr(Stdio::inherit()))?;
    }
    Ok(path)
}
