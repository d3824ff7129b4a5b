//! The scenarios that measure reconcilers: a burst of creates, a restart after one, and rest.

use std::slice;
use std::thread::sleep;
use std::time::{Instant, SystemTime};

use anyhow::{Result, bail, ensure};
use serde_json::{Value, json};

use super::clusters::Crowd;
use super::floor::Floor;
use super::kind::{Kind, STATEFUL_SET};
use super::objects::{self, key};
use super::pool::create_all;
use super::progress::Progress;
use super::results::{Contestant, Measure, Outcome, Unfinished, tally};
use super::stage::{Extras, Setup, Stage};

/// Beyond the numbers of any burst.
const WARM_UP_INDEX: usize = 99_998;
const NEWCOMER_INDEX: usize = 99_999;

/// One contestant with one kind.
pub struct Run<'a> {
    setup: &'a Setup,
    contestant: &'a Contestant,
    kind: Kind,
    stage: Stage,
    progress: Progress,
}

impl<'a> Run<'a> {
    /// Returns once the contestant has served one object, so that no figure for time includes its start.
    pub fn start(setup: &'a Setup, contestant: &'a Contestant, kind: Kind, crowd: Crowd) -> Result<Self> {
        let stage = Stage::start(setup, contestant, &[kind], crowd, &Extras::default())?;
        let progress = Progress::watch(&stage.api, kind, contestant)?;
        let mut run = Self { setup, contestant, kind, stage, progress };

        let warm_up = [objects::workload(kind, WARM_UP_INDEX, &setup.spare_namespace())];
        create_all(&run.stage.api, &objects::shared_prerequisites(kind))?;
        create_all(&run.stage.api, &objects::own_prerequisites(kind, &warm_up))?;
        match run.floor(&warm_up)? {
            Some(floor) => floor.store(&run.stage.api, &run.stage.rival())?,
            None => run.stage.create_when_admitted(&warm_up[0])?,
        }
        if run.progress.served(&warm_up, Instant::now() + setup.timeout(contestant))?.is_err() {
            run.stage.ensure_running()?;
            bail!("the first object never got all its children and its status");
        }
        Ok(run)
    }

    /// Hands the running contestant to a scenario that measures something else.
    pub fn into_parts(self) -> (Stage, Progress) {
        (self.stage, self.progress)
    }

    /// Creates `count` objects at once. CPU and memory are those of the process's whole life, its start included.
    pub fn burst(&mut self, count: usize) -> Result<Outcome> {
        self.serve(objects::workloads(self.kind, count, self.setup.scale.namespaces()))
    }

    /// Does the same with Instances in one namespace, under a quota that has room for exactly these.
    pub fn class(&mut self, count: usize) -> Result<Outcome> {
        let quota = json!({"spec": {"quota": {"instances": count}}});
        self.stage.api.merge_patch("crownlabs.polito.it/v1alpha1", "Workspace", "", objects::COURSE, &quota)?;
        self.serve(objects::workloads(self.kind, count, 1))
    }

    /// Does the same with large Notebooks, and then restarts. The peak and the CPU are those of both processes.
    pub fn large(&mut self, count: usize) -> Result<Outcome> {
        let mut notebooks = objects::workloads(self.kind, count, self.setup.scale.namespaces());
        notebooks.iter_mut().try_for_each(objects::enlarge)?;
        let mut outcome = self.serve(notebooks)?;
        ensure!(outcome.unfinished.is_none(), "a restart needs all the Notebooks served first; raise --deadline");
        let first = self.stage.usage_once_idle()?;
        let restart = self.restart()?;
        ensure!(restart.unfinished.is_none(), "no Notebook was served after the restart; raise --deadline");
        let second = self.stage.usage_once_idle()?;
        outcome.still_writing |= restart.still_writing;
        outcome.measures.extend([
            (Measure::PeakMib, first.peak_mib.max(second.peak_mib)),
            (Measure::FirstPeakMib, first.peak_mib),
            (Measure::RestartPeakMib, second.peak_mib),
            (Measure::CpuSeconds, first.cpu_seconds + second.cpu_seconds),
        ]);
        Ok(outcome)
    }

    fn serve(&mut self, workloads: Vec<Value>) -> Result<Outcome> {
        let count = workloads.len();
        create_all(&self.stage.api, &objects::own_prerequisites(self.kind, &workloads))?;
        let floor = self.floor(&workloads)?;
        self.stage.finish_set_up()?;

        let (since, started) = (SystemTime::now(), Instant::now());
        match &floor {
            Some(floor) => floor.store(&self.stage.api, &self.stage.rival())?,
            None => create_all(&self.stage.api, &workloads)?,
        }
        let finish = self.progress.served(&workloads, started + self.setup.timeout(self.contestant))?;
        let mut outcome = timed(started, finish);
        outcome.still_writing = finish.is_ok() && !self.stage.settle()?;

        if floor.is_none() {
            let usage = self.stage.usage()?;
            outcome.measures.extend([(Measure::PeakMib, usage.peak_mib), (Measure::CpuSeconds, usage.cpu_seconds)]);
        }
        let mut activity = self.stage.activity(since)?;
        activity.writes.retain(|write| write.namespace != self.setup.spare_namespace());
        outcome.measures.extend([
            (Measure::WritesPerObject, activity.writes.len() as f64 / count as f64),
            (Measure::DryRunsPerObject, activity.dry_runs as f64 / count as f64),
        ]);
        outcome.writes = tally(&activity.writes);
        Ok(outcome)
    }

    /// Restarts the contestant and creates one more Notebook as soon as that is admitted. The clock runs from the start
    /// of the process, so a webhook that is not up yet counts against its owner.
    pub fn restart(&mut self) -> Result<Outcome> {
        // In the middle, so that working through a list in either direction gains nothing.
        let namespace = objects::namespace(self.setup.scale.namespaces() / 2);
        let newcomer = objects::workload(self.kind, NEWCOMER_INDEX, &namespace);
        let started = self.stage.restart()?;
        let since = SystemTime::now() - started.elapsed();
        self.stage.create_when_admitted(&newcomer)?;
        let deadline = started + self.setup.timeout(self.contestant);
        let finish = self.progress.have(slice::from_ref(&newcomer), &[(STATEFUL_SET, 1)], deadline)?;
        let mut outcome = timed(started, finish);
        // A contestant that served the newcomer first has yet to look at the others.
        sleep(self.setup.scale.rest() / 12);
        outcome.still_writing = !self.stage.settle()?;
        self.stage.ensure_running()?;

        let (_, name) = key(&newcomer);
        let mut writes = self.stage.activity(since)?.writes;
        writes.retain(|write| write.namespace.starts_with(objects::NAMESPACE_PREFIX) && !write.name.contains(&name));
        outcome.measures.insert(Measure::Writes, writes.len() as f64);
        outcome.writes = tally(&writes);
        Ok(outcome)
    }

    fn floor<'w>(&self, workloads: &'w [Value]) -> Result<Option<Floor<'w>>> {
        let is_floor = *self.contestant == Contestant::Floor;
        is_floor.then(|| Floor::render(&self.setup.berth, self.kind, workloads)).transpose()
    }
}

/// Has berth, or the five peers together, serve objects of every kind, and then leaves them alone.
pub fn rest(setup: &Setup, contestant: &Contestant) -> Result<Outcome> {
    let mut stage = Stage::start(setup, contestant, &Kind::ALL, Crowd::None, &Extras::default())?;
    let mut pending = Vec::new();
    for kind in Kind::ALL {
        let workloads = objects::workloads(kind, setup.scale.resting(kind), setup.scale.namespaces());
        let progress = Progress::watch(&stage.api, kind, contestant)?;
        create_all(&stage.api, &objects::prerequisites(kind, &workloads))?;
        stage.create_when_admitted(&workloads[0])?;
        create_all(&stage.api, &workloads[1..])?;
        pending.push((kind, workloads, progress));
    }
    let deadline = Instant::now() + setup.timeout(contestant);
    for (kind, workloads, mut progress) in pending {
        if let Err(Unfinished { done, of }) = progress.served(&workloads, deadline)? {
            stage.ensure_running()?;
            bail!("nothing came to rest: only {done} of {of} objects of kind {} were served", kind.name());
        }
    }
    stage.settle()?;

    let (since, before) = (SystemTime::now(), stage.usage()?);
    sleep(setup.scale.rest());
    let (after, writes) = (stage.usage()?, stage.activity(since)?.writes);
    let measures = [
        (Measure::ResidentMib, after.resident_mib),
        (Measure::PeakMib, after.peak_mib),
        (Measure::CpuSeconds, after.cpu_seconds - before.cpu_seconds),
        (Measure::Writes, writes.len() as f64),
    ];
    Ok(Outcome { measures: measures.into(), writes: tally(&writes), ..Outcome::default() })
}

fn timed(started: Instant, finish: Result<Instant, Unfinished>) -> Outcome {
    let elapsed = finish.unwrap_or_else(|_| Instant::now()) - started;
    let measures = [(Measure::Seconds, elapsed.as_secs_f64())].into();
    Outcome { measures, unfinished: finish.err(), ..Outcome::default() }
}
