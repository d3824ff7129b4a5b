//! The lifecycle policy, with real JupyterLab, code-server and Chromium, and the kubelet's CPU readings. The cases run
//! side by side, each on a workspace of its own.

mod notebooks;
mod pvcviewer;
mod user;
mod workspace;

use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use serde_json::json;

use self::user::User;
use super::stage::Stage;
use crate::node::MetricsStandIn;
use crate::{browser, image};

const NAMESPACE: &str = "lifecycle";
/// What berth is installed with, as `--stop-warning`.
pub(super) const WARNING: Duration = Duration::from_secs(8);
/// What berth is installed with, as `--probe-period`.
pub(super) const PROBE_PERIOD: Duration = Duration::from_secs(2);

type Case = (&'static str, fn(&User) -> Result<()>);

const CASES: [Case; 7] = [
    ("editing in a browser with no kernel runs on, and its file survives the stop", notebooks::edited),
    ("a silent job in a terminal runs on, until it ends", notebooks::silent_job),
    ("a kept Notebook runs on, until its time is up", notebooks::kept),
    ("a Jupyter with a token from a Secret is stopped", notebooks::with_token),
    ("a code-server that was opened and closed is stopped", notebooks::closed_code_server),
    ("a busy kernel runs on, until the maximum run time", notebooks::busy_kernel),
    ("a stopped PVCViewer frees its claim, and starts again", pvcviewer::frees_its_claim),
];

/// Gets what the step needs, before the sandbox cuts off the network.
pub fn prepare() -> Result<()> {
    browser::check()?;
    image::code_server()?.cached().map(drop)
}

pub fn run(stage: &Stage) -> Result<()> {
    stage.api.apply(&json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": NAMESPACE}}))?;
    MetricsStandIn::start(&stage.node)?;
    stage.install(&["--set=settings.busy-cpu=100m"])?;
    let user = &User::with_edit_role(&stage.node, &stage.release.program)?;
    let failures = thread::scope(|scope| {
        let threads = CASES.map(|case| scope.spawn(move || passes(case, user)));
        threads.into_iter().map(|thread| thread.join()).filter(|passed| !matches!(passed, Ok(true))).count()
    });
    ensure!(failures == 0, "{failures} of {} cases failed", CASES.len());
    Ok(())
}

fn passes((claim, case): Case, user: &User) -> bool {
    let started = Instant::now();
    let outcome = case(user);
    let seconds = started.elapsed().as_secs();
    match &outcome {
        Ok(()) => println!("    ok: {claim} ({seconds} s)"),
        Err(error) => println!("    FAILED: {claim} ({seconds} s): {error:#}"),
    }
    outcome.is_ok()
}
