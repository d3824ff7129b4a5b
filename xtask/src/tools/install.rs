//! Fills a folder of the cache once, however many threads and processes ask for it.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result};

use super::cache_dir;

/// Calls `install` to make `folder`, unless an earlier call has finished that. `install` must not call this function.
pub fn install_once(folder: &Path, install: impl FnOnce() -> Result<()>) -> Result<()> {
    // An environment cannot be moved once it is made, so a marker stands in for an atomic rename.
    let complete = folder.join(".complete");
    if complete.exists() {
        return Ok(());
    }
    let _lock = lock(&cache_dir()?)?;
    if complete.exists() {
        return Ok(());
    }
    if folder.exists() {
        fs::remove_dir_all(folder).with_context(|| format!("removing the unfinished {}", folder.display()))?;
    }
    install()?;
    File::create(complete)?;
    Ok(())
}

/// Holds off other threads and processes until the returned file is closed.
fn lock(cache: &Path) -> Result<File> {
    let path = cache.join("install.lock");
    let file = File::create(&path).with_context(|| format!("creating {}", path.display()))?;
    match file.try_lock() {
        Ok(()) => Ok(()),
        Err(TryLockError::WouldBlock) => {
            progress("Waiting for another installation to finish");
            file.lock()
        }
        Err(TryLockError::Error(error)) => Err(error),
    }
    .with_context(|| format!("locking {}", path.display()))?;
    Ok(file)
}

/// The test harness holds back what `eprintln!` prints, and a long download would look like a hang.
pub(super) fn progress(message: &str) {
    let _ = writeln!(io::stderr(), "{message}");
}
