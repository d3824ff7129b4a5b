//! A fresh control plane, prepared for one contestant, with that contestant running against it.

use std::path::PathBuf;
use std::thread::sleep;
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Result, bail, ensure};
use serde_json::Value;

use super::clusters::{Clusters, Crds, Crowd, RIVAL};
use super::kind::Kind;
use super::objects;
use super::peer::{Peer, RunningPeer};
use super::results::Contestant;
use super::scenario::Scale;
use super::usage::Usage;
use crate::testbed::{ADMIN, Api, AuditEntry, BERTH, Berth, ControlPlane, Process, wait_for};

/// How long anything may take to come up.
pub const START_TIMEOUT: Duration = Duration::from_secs(60);
/// Until a CRD is this old, the API server holds each create of its kind back for two seconds.
const CRD_PROBATION: Duration = Duration::from_secs(5);
/// A controller that has written nothing for this long has finished.
const QUIET: Duration = Duration::from_secs(1);
/// A controller that uses less CPU than this in that time is at rest.
const IDLE_CPU_SECONDS: f64 = 0.025;

/// What all the runs of an invocation share.
pub struct Setup {
    pub berth: PathBuf,
    pub peers: Vec<Peer>,

    pub scale: Scale,
    pub deadline: Duration,
    pub clusters: Clusters,
}

impl Setup {
    /// The namespace for objects that only show that a controller is up.
    pub fn spare_namespace(&self) -> String {
        objects::namespace(self.scale.namespaces())
    }

    /// How long a contestant gets. Only a peer is expected to run out of time.
    pub fn timeout(&self, contestant: &Contestant) -> Duration {
        if matches!(contestant, Contestant::Peer(_)) { self.deadline } else { self.deadline * 5 }
    }
}

/// The settings that a scenario adds to each contestant's own.
#[derive(Default)]
pub struct Extras {
    pub berth_args: Vec<String>,
    pub peer_env: Vec<(&'static str, String)>,
}

/// One run's cluster and controllers. No other controller runs and no pod appears, unless the scenario sees to that.
pub struct Stage {
    // Before the cluster, so that they end first.
    berth: Option<Berth>,
    peers: Vec<RunningPeer>,
    cluster: ControlPlane,
    /// The users' client.
    pub api: Api,
    crds_installed: Instant,
    /// How long the contestant may go on writing after its work is visibly done.
    settle_timeout: Duration,
}

/// What a contestant has sent to the API server, its Lease aside.
pub struct Activity {
    pub writes: Vec<AuditEntry>,
    pub dry_runs: usize,
}

impl Stage {
    /// Starts berth with all its kinds, or the contestant's peers for `kinds`.
    pub fn start(
        setup: &Setup,
        contestant: &Contestant,
        kinds: &[Kind],
        crowd: Crowd,
        extras: &Extras,
    ) -> Result<Self> {
        let crds = if matches!(contestant, Contestant::Peer(_)) { Crds::Peers(kinds.to_vec()) } else { Crds::Berth };
        let (cluster, crds_installed) = setup.clusters.start(crowd, crds)?;
        let (mut berth, mut peers) = (None, Vec::new());
        let berth_args: Vec<_> = extras.berth_args.iter().map(String::as_str).collect();
        match contestant {
            Contestant::Berth => berth = Some(Berth::start(&setup.berth, &cluster, BERTH, &berth_args)?),
            Contestant::Floor | Contestant::Jupyterhub => {}
            Contestant::Peer(label) => {
                for peer in setup.peers.iter().filter(|peer| peer.label == *label && kinds.contains(&peer.kind)) {
                    peers.push(peer.start(&cluster, RIVAL, &extras.peer_env)?);
                }
            }
        }
        Ok(Self { berth, peers, api: cluster.api(ADMIN), cluster, crds_installed, settle_timeout: setup.deadline })
    }

    pub fn cluster(&self) -> &ControlPlane {
        &self.cluster
    }

    /// Adds a CRD that the cluster did not come with.
    pub fn install_crd(&mut self, crd: &Value) -> Result<()> {
        self.cluster.apply(&crd.to_string())?;
        self.crds_installed = Instant::now();
        Ok(())
    }

    /// Returns the sum of a metric's series that have `label` in their labels, or `None` if berth is not the contestant.
    pub fn berth_metric(&self, name: &str, label: &str) -> Result<Option<f64>> {
        let Some(berth) = &self.berth else { return Ok(None) };
        let mut sum = 0.0;
        for line in berth.metrics()?.lines() {
            let series = line.strip_prefix(name).and_then(|rest| rest.strip_prefix('{')?.rsplit_once("} "));
            if let Some((_, value)) = series.filter(|(labels, _)| labels.contains(label)) {
                sum += value.parse::<f64>()?;
            }
        }
        Ok(Some(sum))
    }

    /// The floor's client.
    pub fn rival(&self) -> Api {
        self.cluster.api(RIVAL)
    }

    /// Creates `object` as soon as the contestant's webhook, if it has one, lets it in.
    pub fn create_when_admitted(&mut self, object: &Value) -> Result<()> {
        let created = wait_for("a create to be admitted", START_TIMEOUT, || self.api.create(object).map(drop));
        self.ensure_running().and(created)
    }

    /// Stops the controllers and starts them again, without waiting for them. Returns when they were started.
    pub fn restart(&mut self) -> Result<Instant> {
        self.peers.iter_mut().try_for_each(RunningPeer::stop)?;
        if let Some(berth) = &mut self.berth {
            berth.stop()?;
        }
        let started = Instant::now();
        self.peers.iter_mut().try_for_each(RunningPeer::start_again)?;
        self.berth.iter_mut().try_for_each(Berth::respawn)?;
        Ok(started)
    }

    /// Fails, with its log, if a controller has ended.
    pub fn ensure_running(&mut self) -> Result<()> {
        for process in self.processes() {
            if let Some(status) = process.exit_status()? {
                bail!("a controller ended ({status})\n{}", process.log_tail());
            }
        }
        Ok(())
    }

    /// What the controllers have used together since they started.
    pub fn usage(&mut self) -> Result<Usage> {
        self.ensure_running()?;
        Usage::of(self.processes().map(|process| process.pid()))
    }

    /// The contestant's requests from `since` on, refused ones too.
    pub fn activity(&self, since: SystemTime) -> Result<Activity> {
        let user = if self.berth.is_some() { BERTH } else { RIVAL };
        let mut writes = self.cluster.audit_where(user, |entry| entry.time >= since && entry.resource != "leases")?;
        let dry_runs = writes.iter().filter(|entry| entry.dry_run).count();
        writes.retain(AuditEntry::is_write);
        Ok(Activity { writes, dry_runs })
    }

    /// Waits for the contestant to stop writing, so that its later passes count too. Returns whether it did.
    pub fn settle(&self) -> Result<bool> {
        let deadline = Instant::now() + self.settle_timeout;
        while Instant::now() < deadline {
            let since = SystemTime::now();
            sleep(QUIET);
            if self.activity(since)?.writes.is_empty() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Waits until the contestant uses next to no CPU, since work that leads to no write does not show in [`Self::settle`].
    pub fn usage_once_idle(&mut self) -> Result<Usage> {
        let (deadline, mut before) = (Instant::now() + self.settle_timeout, self.usage()?);
        loop {
            sleep(QUIET);
            let after = self.usage()?;
            if after.cpu_seconds - before.cpu_seconds < IDLE_CPU_SECONDS {
                return Ok(after);
            }
            ensure!(Instant::now() < deadline, "the controller does not come to rest");
            before = after;
        }
    }

    /// Waits until nothing from the set-up can affect a clock that starts now.
    pub fn finish_set_up(&self) -> Result<()> {
        self.settle()?;
        sleep(CRD_PROBATION.saturating_sub(self.crds_installed.elapsed()));
        Ok(())
    }

    fn processes(&mut self) -> impl Iterator<Item = &mut Process> {
        self.berth.iter_mut().map(Berth::process).chain(self.peers.iter_mut().map(|peer| &mut peer.process))
    }
}
