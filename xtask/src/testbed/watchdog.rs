//! Cleans up after this process when no destructor runs: after SIGKILL, an abort, or for a value in a `static`.
//!
//! A shell waits on a pipe that only this process holds open. `PR_SET_PDEATHSIG` would not do: it fires when the
//! spawning thread ends, and it cannot remove a folder.

use std::ffi::OsStr;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result};

/// Runs a script when this process ends, unless it is dropped first.
#[derive(Debug)]
pub(super) struct Watchdog(Child);

impl Watchdog {
    /// `script` finds `subject` in `$1`.
    pub(super) fn arm(script: &str, subject: impl AsRef<OsStr>) -> Result<Self> {
        Command::new("/bin/sh")
            .args(["-c", &format!("trap '' HUP INT TERM; read -r _; {script}"), "watchdog"])
            .arg(subject)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            // Out of reach of a signal to our whole group.
            .process_group(0)
            .spawn()
            .map(Self)
            .context("cannot run /bin/sh")
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
