//! Running Helm on berth's chart.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use serde_json::Value;

use crate::testbed::{ADMIN, ControlPlane, SYSTEM_NAMESPACE, run, run_with_input};
use crate::{tools, workspace, yaml};

/// The chart's folder.
pub fn dir() -> PathBuf {
    workspace::root().join("charts/berth")
}

/// What `helm template` prints for `values` and further `args`.
pub fn template(values: &Value, args: &[&str]) -> Result<String> {
    let mut helm = helm()?;
    helm.args(["template", "berth"]).arg(dir()).args(args).arg("--values=-");
    run_with_input(&mut helm, &values.to_string())
}

/// The objects that `values` give, without the hooks.
pub fn render(values: &Value) -> Result<Vec<Value>> {
    yaml::documents(&template(values, &["--no-hooks"])?)
}

/// Installs or upgrades the release.
pub fn install(cluster: &ControlPlane, values: &Value, args: &[&str]) -> Result<()> {
    install_from(&dir(), cluster, values, args)
}

/// Does the same with another folder, or with a packaged chart.
pub fn install_from(chart: &Path, cluster: &ControlPlane, values: &Value, args: &[&str]) -> Result<()> {
    let mut helm = helm_in(cluster)?;
    helm.args(["upgrade", "--install", "berth"]).arg(chart).args(args).arg("--values=-");
    run_with_input(&mut helm, &values.to_string()).map(drop)
}

/// Removes the release.
pub fn uninstall(cluster: &ControlPlane) -> Result<()> {
    run(helm_in(cluster)?.args(["uninstall", "berth"])).map(drop)
}

/// Helm, as the administrator of `cluster` and in berth's namespace.
pub fn helm_in(cluster: &ControlPlane) -> Result<Command> {
    let mut helm = helm()?;
    helm.env("KUBECONFIG", cluster.kubeconfig(ADMIN)).env("KUBECACHEDIR", cluster.dir().join("kubectl-cache"));
    Ok(helm)
}

/// Helm, blind to the caller's own cluster and settings.
fn helm() -> Result<Command> {
    let mut helm = tools::HELM.command()?;
    for (name, _) in std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("HELM_")) {
        helm.env_remove(name);
    }
    helm.env("KUBECONFIG", "/dev/null").args(["--namespace", SYSTEM_NAMESPACE]);
    Ok(helm)
}
