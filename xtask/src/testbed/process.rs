//! A long-running child program with a log file.

use std::fs::{self, OpenOptions};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use rustix::process::{Pid, kill_process, kill_process_group};

pub use rustix::process::Signal;

use super::wait::{Probe, wait_for};
use super::watchdog::Watchdog;

/// A child that is killed, with its process group, on drop and when this process ends.
#[derive(Debug)]
pub struct Process {
    name: String,
    child: Child,
    log: Option<PathBuf>,
    /// Gone once the child has been reaped, since its id may then pass to a stranger.
    watchdog: Option<Watchdog>,
}

impl Process {
    /// Starts `command`, appending its standard output and error to `log`.
    pub fn spawn(command: &mut Command, log: &Path) -> Result<Self> {
        let file = OpenOptions::new().create(true).append(true).open(log);
        let file = file.with_context(|| format!("opening {}", log.display()))?;
        let mut process = Self::attached(command.stdout(file.try_clone()?).stderr(file))?;
        process.log = Some(log.to_owned());
        Ok(process)
    }

    /// Starts `command` with no log file: it prints where this process does.
    pub fn attached(command: &mut Command) -> Result<Self> {
        let program = Path::new(command.get_program()).to_owned();
        command.stdin(Stdio::null()).process_group(0);
        let mut child = command.spawn().with_context(|| format!("cannot run {}", program.display()))?;
        let watchdog = Watchdog::arm(r#"kill -s KILL -- "-$1""#, child.id().to_string()).inspect_err(|_| {
            let _ = child.kill();
        })?;
        let name = program.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Self { name, child, log: None, watchdog: Some(watchdog) })
    }

    /// The id of the program itself.
    pub fn pid(&self) -> u32 {
        self.child.id()
    }

    /// Sends `Signal::TERM`, `KILL`, `STOP`, `CONT` or any other.
    pub fn signal(&self, signal: Signal) -> Result<()> {
        ensure!(self.watchdog.is_some(), "{} has already exited", self.name);
        kill_process(Pid::from_child(&self.child), signal).with_context(|| format!("signalling {}", self.name))
    }

    /// How it ended, or `None` while it runs.
    pub fn exit_status(&mut self) -> Result<Option<ExitStatus>> {
        let status = self.child.try_wait()?;
        if status.is_some() {
            self.watchdog = None;
        }
        Ok(status)
    }

    /// Waits for it to end.
    pub fn wait(&mut self, timeout: Duration) -> Result<ExitStatus> {
        wait_for(&format!("{} to exit", self.name), timeout, || self.exit_status())
    }

    /// Like [`wait_for`], but gives up at once if the program exits, and quotes its log on failure.
    pub fn wait_until<T, P: Probe<T>>(
        &mut self,
        what: &str,
        timeout: Duration,
        mut probe: impl FnMut() -> P,
    ) -> Result<T> {
        let outcome = wait_for(what, timeout, || match self.exit_status()? {
            Some(status) => Ok(Some(Err(status))),
            None => probe().outcome().map(|found| found.map(Ok)),
        });
        match outcome {
            Ok(Ok(value)) => Ok(value),
            Ok(Err(status)) => bail!("{} ended ({status}) while waiting for {what}\n{}", self.name, self.log_tail()),
            Err(timeout) => Err(anyhow!("{timeout:#}\n{}", self.log_tail())),
        }
    }

    /// Everything in its log file.
    pub fn log(&self) -> String {
        let bytes = self.log.as_ref().and_then(|log| fs::read(log).ok());
        String::from_utf8_lossy(&bytes.unwrap_or_default()).into_owned()
    }

    /// The end of its log, under a heading, for an error message.
    pub fn log_tail(&self) -> String {
        let log = self.log();
        let lines: Vec<_> = log.lines().collect();
        format!("The log of {} ends:\n{}", self.name, lines[lines.len().saturating_sub(20)..].join("\n"))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if self.watchdog.is_some() {
            let _ = kill_process_group(Pid::from_child(&self.child), Signal::KILL);
            let _ = self.child.wait();
        }
    }
}
