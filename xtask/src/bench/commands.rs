//! The commands that read or change many objects. No operator runs, so the times are the CLI's and the API server's.

use std::process::Command;
use std::time::Instant;

use anyhow::{Result, ensure};

use super::clusters::{Crds, Crowd};
use super::kind::Kind;
use super::objects;
use super::pool::create_all;
use super::results::{Measure, Outcome};
use super::scenario::Scenario;
use super::stage::Setup;
use crate::testbed::{self, ADMIN, Scratch, berth_command};
use crate::yaml;

pub fn run(setup: &Setup) -> Result<Outcome> {
    let count = setup.scale.count(Scenario::Commands);
    let notebooks = objects::workloads(Kind::Notebook, count, 1);

    let dir = Scratch::new()?;
    let manifests = dir.write("notebooks.yaml", yaml::print(&notebooks)?)?;
    let (check_seconds, report) = time(berth_command(&setup.berth).args(["check", "-o", "json"]).arg(manifests))?;
    let report: serde_json::Value = serde_json::from_str(&report)?;
    ensure!(report["checked"] == count, "berth checked {} of {count} Notebooks", report["checked"]);

    let (cluster, _) = setup.clusters.start(Crowd::None, Crds::Berth)?;
    create_all(&cluster.api(ADMIN), &notebooks)?;
    let mut outcome = Outcome { measures: [(Measure::CheckSeconds, check_seconds)].into(), ..Outcome::default() };
    for (measure, mut command, args) in [
        (Measure::KubectlGetSeconds, cluster.kubectl(), &["get", "notebooks"][..]),
        (Measure::StatusSeconds, berth_command(&setup.berth), &["status"]),
        (Measure::StopAllSeconds, berth_command(&setup.berth), &["stop", "--all", "--wait"]),
    ] {
        command.args(args).args(["-n", &objects::namespace(0), "--kubeconfig"]).arg(cluster.kubeconfig(ADMIN));
        let (seconds, output) = time(&mut command)?;
        let listed = output.lines().filter(|line| line.contains("notebook-")).count();
        ensure!(listed == count, "{args:?} names {listed} of {count} Notebooks");
        outcome.measures.insert(measure, seconds);
    }
    Ok(outcome)
}

/// Returns how many seconds a command took, and what it printed.
fn time(command: &mut Command) -> Result<(f64, String)> {
    let began = Instant::now();
    let output = testbed::run(command)?;
    Ok((began.elapsed().as_secs_f64(), output))
}
