//! What one namespace's burst of Notebooks costs another namespace, which creates one Notebook at a time.

use std::panic::resume_unwind;
use std::slice;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread::{self, sleep};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use serde_json::{Value, json};

use super::clusters::Crowd;
use super::floor::Floor;
use super::kind::{Kind, STATEFUL_SET, Type};
use super::objects;
use super::pool::create_all;
use super::progress::Progress;
use super::reconciling::Run;
use super::results::{Contestant, Measure, Outcome, Unfinished, quantile};
use super::scenario::Scenario;
use super::stage::{Setup, Stage};
use crate::testbed::Api;

const KIND: Kind = Kind::Notebook;
/// A kind with the schema of a Notebook, which no controller serves and no webhook sees.
const LOOKALIKE: Type = ("bench.berth.dev/v1beta1", "Lookalike");
const PAUSE_BETWEEN_SINGLES: Duration = Duration::from_millis(500);

/// In the floor's turn berth runs too and serves the single Notebooks, but the burst is of lookalikes. The floor's client
/// stores them with their children and statuses, so the API server has the same load and berth has no backlog.
pub fn run(setup: &Setup, contestant: &Contestant) -> Result<Outcome> {
    let is_floor = *contestant == Contestant::Floor;
    let controller = if is_floor { &Contestant::Berth } else { contestant };
    let (mut stage, mut progress) = Run::start(setup, controller, KIND, Crowd::None)?.into_parts();
    let burst = objects::workloads(KIND, setup.scale.count(Scenario::Fairness), 1);
    let mut floor = None;
    if is_floor {
        install_lookalike(&mut stage)?;
        floor = Some(Floor::render(&setup.berth, KIND, &burst)?.stored_as(LOOKALIKE));
    }
    stage.finish_set_up()?;

    let (started, is_over) = (Instant::now(), AtomicBool::new(false));
    let deadline = started + setup.timeout(contestant);
    let (api, rival, namespace) = (&stage.api, stage.rival(), setup.spare_namespace());
    let (finish, singles) = thread::scope(|scope| {
        let singles = scope.spawn(|| create_singles(api, &namespace, &is_over));
        let finish = match &floor {
            Some(floor) => floor.store(api, &rival).map(|()| Ok(Instant::now())),
            None => create_all(api, &burst).and_then(|()| progress.served(&burst, deadline)),
        };
        is_over.store(true, Relaxed);
        (finish, singles.join().unwrap_or_else(|panic| resume_unwind(panic)))
    });
    let finish =
        finish?.map_err(|Unfinished { done, of }| anyhow!("only {done} of {of} were served; raise --deadline"));
    stage.ensure_running()?;

    let seconds = (finish? - started).as_secs_f64();
    let waits = waits(&mut progress, &singles?, Instant::now() + setup.timeout(contestant))?;
    let measures = [
        (Measure::Seconds, seconds),
        (Measure::MedianMs, quantile(&waits, 0.5)),
        (Measure::WorstMs, quantile(&waits, 1.0)),
        (Measure::Singles, waits.len() as f64),
    ];
    let mut outcome = Outcome { measures: measures.into(), ..Outcome::default() };
    if !is_floor {
        let usage = stage.usage()?;
        outcome.measures.extend([(Measure::PeakMib, usage.peak_mib), (Measure::CpuSeconds, usage.cpu_seconds)]);
    }
    Ok(outcome)
}

/// Returns each Notebook with the time before its request. It waits for no StatefulSet, so a long wait hides no others.
fn create_singles(api: &Api, namespace: &str, is_over: &AtomicBool) -> Result<Vec<(Value, Instant)>> {
    let mut singles = Vec::new();
    loop {
        sleep(PAUSE_BETWEEN_SINGLES);
        if is_over.load(Relaxed) && !singles.is_empty() {
            return Ok(singles);
        }
        let (single, sent) = (objects::workload(KIND, singles.len(), namespace), Instant::now());
        api.create(&single)?;
        singles.push((single, sent));
    }
}

/// Returns the milliseconds until each had its StatefulSet, in ascending order.
fn waits(progress: &mut Progress, singles: &[(Value, Instant)], deadline: Instant) -> Result<Vec<f64>> {
    let mut waits = Vec::new();
    for (single, sent) in singles {
        let served = progress.have(slice::from_ref(single), &[(STATEFUL_SET, 1)], deadline)?;
        let served = served.ok().context("a single Notebook never got its StatefulSet")?;
        waits.push((served - *sent).as_secs_f64() * 1000.0);
    }
    waits.sort_by(f64::total_cmp);
    Ok(waits)
}

fn install_lookalike(stage: &mut Stage) -> Result<()> {
    let (api_version, kind) = ("apiextensions.k8s.io/v1", "CustomResourceDefinition");
    let notebooks = stage.api.get(api_version, kind, "", "notebooks.kubeflow.org")?;
    let mut spec = notebooks.context("there is no CRD for Notebooks")?["spec"].take();
    let (group, _) = LOOKALIKE.0.split_once('/').context("the lookalike has no group")?;
    spec["group"] = json!(group);
    spec["names"] = json!({"kind": LOOKALIKE.1, "plural": "lookalikes"});
    let metadata = json!({"name": format!("lookalikes.{group}")});
    stage.install_crd(&json!({"apiVersion": api_version, "kind": kind, "metadata": metadata, "spec": spec}))
}
