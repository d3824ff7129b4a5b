//! Waiting for a condition by polling it.

use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};

/// What a probe may return. `true`, `Some`, `Ok(true)` and `Ok(Some)` end the wait; anything else means "not yet".
pub trait Probe<T> {
    /// The awaited value, if it is there.
    fn outcome(self) -> Result<Option<T>>;
}

impl Probe<()> for bool {
    fn outcome(self) -> Result<Option<()>> {
        Ok(self.then_some(()))
    }
}

impl<T> Probe<T> for Option<T> {
    fn outcome(self) -> Result<Option<T>> {
        Ok(self)
    }
}

impl<T, P: Probe<T>> Probe<T> for Result<P> {
    fn outcome(self) -> Result<Option<T>> {
        self?.outcome()
    }
}

/// Lets a probe that returns `Result<()>` say why it is not satisfied, with `ensure!`.
impl Probe<()> for () {
    fn outcome(self) -> Result<Option<()>> {
        Ok(Some(()))
    }
}

/// Polls `probe` until it is satisfied. The error names `what` and gives the probe's last error.
pub fn wait_for<T, P: Probe<T>>(what: &str, timeout: Duration, mut probe: impl FnMut() -> P) -> Result<T> {
    let started = Instant::now();
    let mut pause = Duration::from_millis(5);
    loop {
        let reason = match probe().outcome() {
            Ok(Some(value)) => return Ok(value),
            Ok(None) => String::new(),
            Err(error) => format!(": {error:#}"),
        };
        if started.elapsed() >= timeout {
            bail!("gave up waiting for {what} after {timeout:?}{reason}");
        }
        sleep(pause);
        pause = (pause * 2).min(Duration::from_millis(100));
    }
}
