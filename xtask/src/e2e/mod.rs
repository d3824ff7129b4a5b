//! `cargo xtask e2e`: the chart, berth's own image and real workloads on a real node. The steps share one cluster and
//! build on each other, so the first failure ends the run.

mod availability;
mod causes;
mod cert_manager;
mod commands;
pub(crate) mod gate;
mod guide;
pub(crate) mod hub;
mod jupyter;
mod lifecycle;
mod namesakes;
mod newcomer;
pub(crate) mod stage;
mod traffic;
mod workloads;

use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result};

use self::stage::Stage;
use crate::browser::Browser;

type Step = (&'static str, fn(&Stage) -> Result<()>);

const LIFECYCLE: Step = ("idle workspaces are stopped after a warning, and those in use run on", lifecycle::run);

const GATE: Step = ("behind the gate, each user reaches their own workspaces and starts them", gate::run);

const HUB: Step = ("a class works in a Hub, from its first login to the end of its term", hub::run);

const STEPS: [Step; 21] = [
    ("the first apply after `helm install --wait` works", workloads::install_and_apply),
    ("Notebooks that start well, slowly or never are admitted", causes::start),
    ("a Notebook runs JupyterLab behind its route, and a cell executes", workloads::notebook_executes_a_cell),
    ("a PVCViewer on the Notebook's claim serves the cell's file", workloads::pvcviewer_serves_the_file),
    ("a Viewer serves TensorBoard", workloads::viewer_serves_tensorboard),
    ("a Standalone Instance becomes Ready and answers at its URL", workloads::instance_answers),
    ("two workspaces that Traefik could take for one each get their own requests", namesakes::stay_apart),
    ("the file survives a stop and a start of the Notebook", workloads::file_survives_stop_and_start),
    ("those Notebooks are ready only when they answer, and name their causes", causes::are_named),
    ("no admission call fails through a rolling upgrade", availability::rolling_upgrade),
    ("no admission call fails through a rotation of berth's CA", availability::ca_rotation),
    ("after SIGKILL of the leader the other replica takes over", availability::failover),
    ("with berth down, a Notebook can be stopped and deleted", availability::outage),
    ("`helm uninstall` leaves users' objects and pods alone", availability::uninstall),
    ("the chart installs again, with a stand-in for cert-manager", cert_manager::install),
    ("no admission call fails through a renewal of the certificate", cert_manager::renewal),
    ("no workload's pod has restarted through all that", workloads::pods_are_undisturbed),
    ("`berth logs` and `berth open` work with the built-in edit role", commands::logs_and_open),
    LIFECYCLE,
    GATE,
    HUB,
];

/// Runs every step, with `binary` in berth's image.
pub fn run(binary: &Path) -> Result<()> {
    run_steps(binary, &STEPS)
}

/// Runs only the lifecycle step, which installs the chart itself.
pub fn run_lifecycle(binary: &Path) -> Result<()> {
    run_steps(binary, &[LIFECYCLE])
}

/// Runs only the step for the gate, which installs the chart itself.
pub fn run_gate(binary: &Path) -> Result<()> {
    run_steps(binary, &[GATE])
}

/// Runs only the step for Hubs, which installs the chart itself.
pub fn run_hub(binary: &Path) -> Result<()> {
    run_steps(binary, &[HUB])
}

/// Follows the guides for a team and a class. They need an empty cluster, so [`run`] does not include them.
pub fn run_guides(binary: &Path) -> Result<()> {
    run_steps(binary, &[("the guides lead a team and a class to a running cell", newcomer::follow_the_guides)])
}

/// Measures single starts in a browser, and prints the times. [`run`] does not include it.
pub fn run_start_time(binary: &Path) -> Result<()> {
    run_steps(binary, &[("berth, JupyterHub and a bare Pod start in turns", hub::start_time::run)])
}

/// Runs the cases of one step in order. A failure says what the browsers show.
fn run_cases<S>(scene: &S, cases: &[(&str, impl Fn(&S) -> Result<()>)], browsers: &[&Browser]) -> Result<()> {
    for (claim, case) in cases {
        let started = Instant::now();
        let shown = || browsers.iter().map(|it| it.text("body").unwrap_or_default()).collect::<Vec<_>>();
        case(scene).with_context(|| format!("{claim}. The browsers show: {:?}", shown()))?;
        println!("    ok: {claim} ({} s)", started.elapsed().as_secs());
    }
    Ok(())
}

fn run_steps(binary: &Path, steps: &[Step]) -> Result<()> {
    lifecycle::prepare()?;
    gate::prepare()?;
    hub::prepare()?;
    stage::enter(binary, |stage| {
        for (claim, step) in steps {
            let started = Instant::now();
            step(stage).inspect_err(|_| stage.print_state()).with_context(|| format!("FAILED: {claim}"))?;
            println!("ok: {claim} ({} s)", started.elapsed().as_secs());
        }
        Ok(())
    })
}
