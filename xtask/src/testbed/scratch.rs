//! A temporary folder that is removed even if this process is killed.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use tempfile::TempDir;

use super::watchdog::Watchdog;

/// A private temporary folder.
#[derive(Debug)]
pub struct Scratch {
    dir: TempDir,
    cleanup: &'static str,
    _watchdog: Watchdog,
}

impl Scratch {
    /// Creates the folder under `TMPDIR`.
    pub fn new() -> Result<Self> {
        Self::with_cleanup("")
    }

    /// Like [`new`](Self::new), with a shell script that runs just before the folder, its `$1`, is removed.
    pub(crate) fn with_cleanup(cleanup: &'static str) -> Result<Self> {
        let dir = tempfile::Builder::new().prefix("berth-").permissions(Permissions::from_mode(0o700)).tempdir();
        let dir = dir.context("creating a temporary folder")?;
        // Twice, because the programs that write here are being killed at the same moment.
        let watchdog = Watchdog::arm(&[cleanup, r#"rm -rf -- "$1"; sleep 1; rm -rf -- "$1""#].join("\n"), dir.path())?;
        Ok(Self { dir, cleanup, _watchdog: watchdog })
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        self.dir.path()
    }

    /// Writes the file `name`, with any folders that lead to it, and returns its path.
    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> Result<PathBuf> {
        let path = self.path().join(name);
        fs::create_dir_all(path.parent().unwrap_or(self.path()))
            .and_then(|()| fs::write(&path, contents))
            .with_context(|| format!("writing {}", path.display()))?;
        Ok(path)
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        if !self.cleanup.is_empty() {
            let _ = Command::new("/bin/sh").args(["-c", self.cleanup, "cleanup"]).arg(self.path()).status();
        }
    }
}
