//! The programs that the testbed runs. Each comes from its `XTASK_<PROGRAM>` variable, else from `PATH` if the version
//! there will do, else from conda-forge into the user's cache. `XTASK_OLDEST=1` picks the oldest Kubernetes and Helm that
//! berth supports.

mod catalog;
mod conda;
mod install;
mod npm;

use std::env;
use std::os::unix::fs::PermissionsExt;
use std::path::{self, Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, ensure};

pub use catalog::*;
pub use install::install_once;
pub use npm::npm_package;

use crate::testbed::run;

/// A program, and where to get it.
#[derive(Debug)]
pub struct Tool {
    /// The name of the executable.
    pub program: &'static str,
    /// The pinned conda-forge packages that provide it.
    packages: &'static [&'static str],
    /// The packages of the oldest release that berth supports, if the tests run on that too.
    oldest_packages: Option<&'static [&'static str]>,
    /// How to judge a copy on `PATH`. Without this, `PATH` is not consulted.
    on_path: Option<Suitable>,
}

/// The arguments that make a program print its version, and the oldest major and minor version that will do.
#[derive(Debug)]
struct Suitable {
    version_args: &'static [&'static str],
    oldest: (u32, u32),
}

impl Tool {
    /// The variable that names this program, such as `XTASK_KUBE_APISERVER`.
    pub fn variable(&self) -> String {
        format!("XTASK_{}", self.program.to_uppercase().replace('-', "_"))
    }

    /// The path of the program, which is installed first if need be. Any number of threads and processes may ask at once.
    pub fn path(&self) -> Result<PathBuf> {
        static FOUND: Mutex<Vec<(&str, PathBuf)>> = Mutex::new(Vec::new());
        let found = || FOUND.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, path)) = found().iter().find(|(program, _)| *program == self.program) {
            return Ok(path.clone());
        }
        let path = match self.preinstalled()? {
            Some(path) => path,
            None => self.environment()?.join("bin").join(self.program),
        };
        found().push((self.program, path.clone()));
        Ok(path)
    }

    /// A command that runs the program.
    pub fn command(&self) -> Result<Command> {
        self.path().map(Command::new)
    }

    /// The self-contained conda environment that holds the pinned version, whatever else this machine has.
    pub fn environment(&self) -> Result<PathBuf> {
        conda::environment(self.oldest_if_chosen().unwrap_or(self.packages)).with_context(|| {
            format!("cannot get {} from conda-forge; to use your own, set {}", self.program, self.variable())
        })
    }

    /// The major and minor version that the program reports.
    pub fn version(&self) -> Result<(u32, u32)> {
        let suitable =
            self.on_path.as_ref().with_context(|| format!("{} cannot be asked its version", self.program))?;
        let text = run(self.command()?.args(suitable.version_args))?;
        version_in(&text).with_context(|| format!("{} reports no version: {text}", self.program))
    }

    fn oldest_if_chosen(&self) -> Option<&'static [&'static str]> {
        self.oldest_packages.filter(|_| env::var_os("XTASK_OLDEST").is_some_and(|value| value == "1"))
    }

    fn preinstalled(&self) -> Result<Option<PathBuf>> {
        if let Some(path) = env::var_os(self.variable()).filter(|value| !value.is_empty()) {
            let path = path::absolute(path)?;
            ensure!(is_executable(&path), "{} names {}, which is not a program", self.variable(), path.display());
            return Ok(Some(path));
        }
        if self.oldest_if_chosen().is_some() {
            return Ok(None);
        }
        let Some(suitable) = &self.on_path else { return Ok(None) };
        Ok(on_path(self.program).filter(|path| suitable.accepts(path)))
    }
}

impl Suitable {
    fn accepts(&self, program: &Path) -> bool {
        let output = Command::new(program).args(self.version_args).stdin(Stdio::null()).output();
        output.is_ok_and(|output| {
            let text = String::from_utf8_lossy(&output.stdout);
            // gcloud's kubectl reports a version of its own, then hands over to whichever kubectl it picks.
            !text.contains("dispatcher") && version_in(&text).is_some_and(|version| version >= self.oldest)
        })
    }
}

/// The first executable named `program` on `PATH`.
pub fn on_path(program: &str) -> Option<PathBuf> {
    env::split_paths(&env::var_os("PATH")?).map(|dir| dir.join(program)).find(|path| is_executable(path))
}

/// Where downloads and images are kept between runs: `berth-xtask` in the user's cache folder.
pub fn cache_dir() -> Result<PathBuf> {
    let base = env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    let base = base.or_else(|| Some(env::home_dir()?.join(".cache"))).context("set HOME or XDG_CACHE_HOME")?;
    let dir = base.join("berth-xtask");
    std::fs::create_dir_all(&dir).with_context(|| format!("creating {}", dir.display()))?;
    Ok(dir)
}

fn is_executable(path: &Path) -> bool {
    path.metadata().is_ok_and(|metadata| metadata.is_file() && metadata.permissions().mode() & 0o111 != 0)
}

fn version_in(text: &str) -> Option<(u32, u32)> {
    text.split(|c: char| !c.is_ascii_digit() && c != '.').find_map(|word| {
        let mut numbers = word.split('.');
        Some((numbers.next()?.parse().ok()?, numbers.next()?.parse().ok()?))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_are_read_from_each_programs_own_wording() {
        assert_eq!(version_in("etcd Version: 3.4.16\nGo Version: go1.16"), Some((3, 4)));
        assert_eq!(version_in("Kubernetes v1.34.3"), Some((1, 34)));
        assert_eq!(version_in("CoreDNS-1.8.4"), Some((1, 8)));
        assert_eq!(version_in("(devel)"), None);
    }

    #[test]
    fn the_oldest_kubernetes_is_the_one_that_the_chart_claims() {
        let chart = std::fs::read_to_string(crate::chart::dir().join("Chart.yaml")).unwrap();
        let claimed = chart.lines().find_map(|line| line.strip_prefix("kubeVersion:")).unwrap();
        for tool in [KUBE_APISERVER, KUBE_CONTROLLER_MANAGER, KUBECTL] {
            assert_eq!(version_in(tool.oldest_packages.unwrap()[0]), version_in(claimed), "{}", tool.program);
        }
    }

    #[test]
    fn variables_are_named_for_the_program() {
        assert_eq!(KUBE_APISERVER.variable(), "XTASK_KUBE_APISERVER");
    }
}
