//! A fresh control plane, prepared for one contestant, with that contestant running against it.

use std::path::PathBuf;
use std::thread::sleep;
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Result, bail};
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
    pub fn patience(&self, contestant: &Contestant) -> Duration {
        if matches!(contestant, Contestant::Peer(_)) { self.deadline } else { self.deadline * 5 }
    }
}

/// One run's cluster and controllers. No other controller runs, so no pod ever appears.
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
    /// Starts berth with all its kinds and `berth_args`, or the contestant's peers for `kinds`.
    pub fn start(
        setup: &Setup,
        contestant: &Contestant,
        kinds: &[Kind],
        crowd: Crowd,
        berth_args: &[&str],
    ) -> Result<Self> {
        let crds = if matches!(contestant, Contestant::Peer(_)) { Crds::Peers(kinds.to_vec()) } else { Crds::Berth };
        let (cluster, crds_installed) = setup.clusters.start(crowd, crds)?;
        let (mut berth, mut peers) = (None, Vec::new());
        match contestant {
            Contestant::Berth => berth = Some(Berth::start(&setup.berth, &cluster, BERTH, berth_args)?),
            Contestant::Floor => {}
            Contestant::Peer(label) => {
                for peer in setup.peers.iter().filter(|peer| peer.label == *label && kinds.contains(&peer.kind)) {
                    peers.push(peer.start(&cluster, RIVAL)?);
                }
            }
        }
        Ok(Self { berth, peers, api: cluster.api(ADMIN), cluster, crds_installed, settle_timeout: setup.deadline })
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
        let mut writes = self.cluster.audit(if self.berth.is_some() { BERTH } else { RIVAL })?;
        writes.retain(|entry| entry.time >= since && entry.resource != "leases");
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
