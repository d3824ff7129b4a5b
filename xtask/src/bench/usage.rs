//! What a process has used so far, and what the machine has, as Linux reports them.

use std::fs;

use anyhow::{Context, Result};

/// The unit of the times in `/proc`, which is the same on every architecture that Kubernetes runs on.
const TICKS_PER_SECOND: f64 = 100.0;

/// The use of one process since it started, or the sum over several.
#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    pub cpu_seconds: f64,
    pub resident_mib: f64,
    pub peak_mib: f64,
}

impl Usage {
    pub fn of(pids: impl IntoIterator<Item = u32>) -> Result<Self> {
        let mut sum = Self::default();
        for pid in pids {
            let read = |file| fs::read_to_string(format!("/proc/{pid}/{file}"));
            let (stat, status) = (read("stat")?, read("status")?);
            sum.cpu_seconds += cpu_seconds(&stat).context("unexpected contents of /proc/<pid>/stat")?;
            sum.resident_mib += mib(&status, "VmRSS").context("the process has ended")?;
            sum.peak_mib += mib(&status, "VmHWM").context("the process has ended")?;
        }
        Ok(sum)
    }
}

/// The processor, the cores and the memory, in words.
pub fn machine() -> Result<String> {
    let cores = std::thread::available_parallelism()?;
    let cpuinfo = fs::read_to_string("/proc/cpuinfo")?;
    let processor = field(&cpuinfo, "model name").unwrap_or(std::env::consts::ARCH);
    let memory = mib(&fs::read_to_string("/proc/meminfo")?, "MemTotal").context("no MemTotal in /proc/meminfo")?;
    Ok(format!("{cores} cores of {processor} with {:.0} GiB", memory / 1024.0))
}

fn cpu_seconds(stat: &str) -> Option<f64> {
    // The program's name is in brackets and may itself contain spaces and brackets.
    let mut fields = stat.rsplit_once(')')?.1.split_whitespace().skip(11);
    let mut ticks = || fields.next()?.parse::<f64>().ok();
    Some((ticks()? + ticks()?) / TICKS_PER_SECOND)
}

fn mib(text: &str, name: &str) -> Option<f64> {
    Some(field(text, name)?.strip_suffix(" kB")?.parse::<f64>().ok()? / 1024.0)
}

fn field<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    text.lines().filter_map(|line| line.split_once(':')).find(|(key, _)| key.trim() == name).map(|(_, v)| v.trim())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cpu_time_is_user_plus_system_whatever_the_program_is_called() {
        assert_eq!(cpu_seconds("7 (a b) c) S 1 7 7 0 -1 4194560 90 0 0 0 150 25 3 4 20 0"), Some(1.75));
    }
}
