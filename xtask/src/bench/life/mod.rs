//! The whole life of many Notebooks: they start, are probed by the culler for a while, and are all stopped.

mod jupyter;

use std::collections::HashSet;
use std::sync::mpsc::{Receiver, channel};
use std::thread::sleep;
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use self::jupyter::Jupyter;
use super::clusters::Crowd;
use super::kind::Kind;
use super::objects::{self, Key, key};
use super::pool::{self, create_all};
use super::results::{Contestant, Measure, Outcome, tally};
use super::scenario::Scenario;
use super::stage::{Extras, Setup, Stage};
use super::{kubelet, watch};
use crate::testbed::{Controllers, KUBERNETES};

/// Both contestants' default, in minutes. Nothing is idle for that long.
const IDLE_TIME: u32 = 24 * 60;
/// Both contestants' default, and the shortest that the Go controller takes.
const PROBE_PERIOD: Duration = Duration::from_secs(60);
const POLL: Duration = Duration::from_millis(100);

/// Fails unless every Notebook becomes ready, is probed, stays ready, and stops when it is told to.
pub fn run(setup: &Setup, contestant: &Contestant) -> Result<Outcome> {
    let mut life = Life::prepare(setup, contestant)?;
    let since = SystemTime::now();
    let start_seconds = life.start()?;
    let mut outcome = life.cull()?;
    let stop_seconds = life.stop()?;
    outcome.still_writing = !life.stage.settle()?;

    let (usage, writes) = (life.stage.usage()?, life.stage.activity(since)?.writes);
    outcome.measures.extend([
        (Measure::StartSeconds, start_seconds),
        (Measure::StopSeconds, stop_seconds),
        (Measure::PeakMib, usage.peak_mib),
        (Measure::CpuSeconds, usage.cpu_seconds),
        (Measure::WritesPerObject, writes.len() as f64 / life.notebooks.len() as f64),
    ]);
    outcome.writes = tally(&writes);
    Ok(outcome)
}

/// How often the Notebooks are probed, and for how long that is measured.
#[derive(Clone, Copy)]
struct Culling {
    period: Duration,
    length: Duration,
}

impl Culling {
    /// A small run of berth alone probes faster, so that it can be short and still see probes.
    fn of(setup: &Setup) -> Self {
        let length = setup.scale.culling();
        if length < PROBE_PERIOD && setup.peers.iter().all(|peer| peer.kind != Kind::Notebook) {
            return Self { period: Duration::from_secs((length.as_secs() / 6).max(1)), length };
        }
        Self { period: PROBE_PERIOD, length: length.max(PROBE_PERIOD) }
    }

    /// Turns each contestant's culler on, and leads its probes to `jupyter`.
    fn extras(self, jupyter: &Jupyter) -> Extras {
        let berth_args = vec![
            "--stop-idle=notebook".to_owned(),
            "--busy-cpu=off".to_owned(),
            format!("--idle-time={IDLE_TIME}m"),
            format!("--probe-period={}s", self.period.as_secs()),
            format!("--probe-url={}", jupyter.url),
        ];
        let peer_env = vec![
            ("ENABLE_CULLING", "true".to_owned()),
            ("CULL_IDLE_TIME", IDLE_TIME.to_string()),
            ("IDLENESS_CHECK_PERIOD", (self.period.as_secs() / 60).to_string()),
            ("HTTP_PROXY", jupyter.url.clone()),
        ];
        Extras { berth_args, peer_env }
    }
}

struct Life {
    stage: Stage,
    notebooks: Vec<Value>,
    culling: Culling,
    jupyter: Jupyter,
    kubelet_failure: Receiver<anyhow::Error>,
    /// Each change of a Notebook, with whether its status counts a ready pod.
    changes: Receiver<Result<(Key, bool)>>,
    ready: HashSet<Key>,
    timeout: Duration,
}

impl Life {
    fn prepare(setup: &Setup, contestant: &Contestant) -> Result<Self> {
        let (kind, culling, jupyter) = (Kind::Notebook, Culling::of(setup), Jupyter::start()?);
        let stage = Stage::start(setup, contestant, &[kind], Crowd::None, &culling.extras(&jupyter))?;
        stage.cluster().start_controller_manager(Controllers(&["statefulset-controller"]))?;
        let kubernetes = stage.cluster().api(KUBERNETES);
        for claim in kubernetes.list("v1", "PersistentVolumeClaim", "")? {
            let ((namespace, name), bound) = (key(&claim), json!({"status": {"phase": "Bound"}}));
            kubernetes.merge_patch("v1", "PersistentVolumeClaim", &namespace, &format!("{name}/status"), &bound)?;
        }
        let kubelet_failure =
            kubelet::start(kubernetes, kubelet::Pace::Real, |_| std::net::Ipv4Addr::new(192, 0, 2, 2))?;
        let (sender, changes) = channel();
        watch::follow(&stage.api, kind.api_type(), watch::WHOLE, sender, |event| {
            Some((key(&event["object"]), event["object"]["status"]["readyReplicas"] == 1))
        })?;
        stage.finish_set_up()?;

        let notebooks = objects::workloads(kind, setup.scale.count(Scenario::Life), setup.scale.namespaces());
        // A life that was cut short has no figures, so a peer gets as long as berth, and more than for a burst.
        let timeout = setup.deadline * 10;
        Ok(Self { stage, notebooks, culling, jupyter, kubelet_failure, changes, ready: HashSet::new(), timeout })
    }

    /// Creates the Notebooks at once, and returns the seconds until all say that they are ready.
    fn start(&mut self) -> Result<f64> {
        let started = Instant::now();
        self.stage.create_when_admitted(&self.notebooks[0])?;
        create_all(&self.stage.api, &self.notebooks[1..])?;
        self.wait_for_all("are ready", |life| Ok(life.ready.len()))?;
        Ok(started.elapsed().as_secs_f64())
    }

    /// Measures the steady state, which begins when each Notebook has been probed once.
    fn cull(&mut self) -> Result<Outcome> {
        let mut probed = HashSet::new();
        self.wait_for_all("have been probed", |life| {
            probed.extend(life.jupyter.take().probes.into_keys());
            Ok(probed.len())
        })?;
        // The writes that the first probes cause belong to the start.
        sleep(self.culling.period / 2);

        self.jupyter.take();
        let (since, passes_before) = (SystemTime::now(), self.passes()?);
        sleep(self.culling.length);
        let (asked, passes_after) = (self.jupyter.take(), self.passes()?);
        let writes = self.stage.activity(since)?.writes.len();
        self.catch_up()?;
        let count = self.notebooks.len();
        ensure!(self.ready.len() == count, "only {} of {count} Notebooks stayed ready", self.ready.len());
        self.ensure_berth_kept_up(&asked)?;

        let per_minute = |number: f64| number * 60.0 / self.culling.length.as_secs_f64();
        let mut outcome = Outcome::default();
        outcome.measures.extend([
            (Measure::WritesPerMinute, per_minute(writes as f64)),
            (Measure::ProbesPerMinute, per_minute(asked.probes.values().sum::<usize>() as f64)),
            (Measure::JupyterRequestsPerMinute, per_minute(asked.requests as f64)),
        ]);
        if let Some((before, after)) = passes_before.zip(passes_after) {
            outcome.measures.insert(Measure::PassesPerMinute, per_minute(after - before));
        }
        Ok(outcome)
    }

    /// berth may not save by probing less or by giving up on an answer. A peer that falls behind only has it reported.
    fn ensure_berth_kept_up(&self, asked: &jupyter::Asked) -> Result<()> {
        let judged = |state| self.stage.berth_metric("berth_workspaces", &format!("state=\"{state}\""));
        let Some((active, idle)) = judged("active")?.zip(judged("idle")?) else { return Ok(()) };
        let count = self.notebooks.len();
        ensure!(active + idle == count as f64, "berth knows the activity of {} of {count} Notebooks", active + idle);

        // A probe that was due at the very end may fall outside.
        let due = ((self.culling.length.as_secs() / self.culling.period.as_secs()) as usize - 1).max(1);
        let kept_up = asked.probes.values().filter(|&&probes| probes >= due).count();
        ensure!(kept_up == count, "only {kept_up} of {count} Notebooks were probed {due} times");
        Ok(())
    }

    /// Stops the Notebooks at once, and returns the seconds until none says that it is ready and no pod is left.
    fn stop(&mut self) -> Result<f64> {
        let (started, (api_version, kind)) = (Instant::now(), Kind::Notebook.api_type());
        let now = format!("{:.0}", jiff::Timestamp::now());
        let stop = json!({"metadata": {"annotations": {objects::STOPPED: now}}});
        let (api, notebooks) = (&self.stage.api, &self.notebooks);
        pool::map(notebooks.len(), pool::CLIENTS, |index| {
            let (namespace, name) = key(&notebooks[index]);
            api.merge_patch(api_version, kind, &namespace, &name, &stop).map(drop)
        })?;
        self.wait_for_all("have stopped", |life| Ok(life.notebooks.len() - life.ready.len()))?;
        self.wait_for_all(
            "have no pod",
            |life| Ok(life.notebooks.len() - life.stage.api.list("v1", "Pod", "")?.len()),
        )?;
        Ok(started.elapsed().as_secs_f64())
    }

    fn passes(&self) -> Result<Option<f64>> {
        let passes = self.stage.berth_metric("berth_reconcile_total", "")?;
        ensure!(passes != Some(0.0), "berth's metrics count no pass");
        Ok(passes)
    }

    /// Waits until `done` counts every Notebook.
    fn wait_for_all(&mut self, state: &str, mut done: impl FnMut(&Self) -> Result<usize>) -> Result<()> {
        let (deadline, count) = (Instant::now() + self.timeout, self.notebooks.len());
        loop {
            self.catch_up()?;
            let done = done(self)?;
            if done == count {
                return Ok(());
            }
            ensure!(Instant::now() < deadline, "only {done} of {count} Notebooks {state}; raise --deadline");
            sleep(POLL);
        }
    }

    fn catch_up(&mut self) -> Result<()> {
        self.stage.ensure_running()?;
        self.kubelet_failure.try_recv().map_or(Ok(()), Err).context("the stand-in for the kubelet failed")?;
        for change in self.changes.try_iter() {
            match change? {
                (key, true) => self.ready.insert(key),
                (key, false) => self.ready.remove(&key),
            };
        }
        Ok(())
    }
}
