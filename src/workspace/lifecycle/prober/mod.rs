//! The activity prober, which runs on the leader and periodically reads the activity of every running workspace. A
//! reading wakes the workspace only if it changes what the policy would write.

mod code_server;
mod cpu;
mod http;
mod jupyter;
mod query;
mod redirects;
mod requests;
mod signals;
mod token;

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use futures::{FutureExt, StreamExt};
use jiff::Timestamp;
use parking_lot::Mutex;
use tokio::time::{MissedTickBehavior, interval};

use self::signals::{KnownServers, ProbeCycle, ProbeTarget, Signals};
use super::decision::{PolicySubject, decide};
use super::reading::Reading;
use crate::framework::dynamic::{AnyKind, Kinds};
use crate::framework::fair::Semaphore;
use crate::framework::task::ClusterAccess;
use crate::framework::view::{Context, Unknown};
use crate::k8s::meta::Key;
use crate::k8s::resource::ACTIVITY;
use crate::k8s::stored::Stored;

const CONCURRENT_READINGS: usize = 64;

#[derive(Clone, Debug, clap::Args)]
#[group(id = "signals")]
pub struct Settings {
    /// A workspace whose containers use this much CPU is busy. With `off`, idle stops need no metrics API, and may end a job that prints nothing
    #[arg(long, default_value = "100m", value_name = "CPU", value_parser = cpu::setting)]
    busy_cpu: cpu::Threshold,
    /// A PromQL query that gives a series for each busy pod, with the labels namespace and pod
    #[arg(long, value_name = "QUERY", requires = "prometheus_url")]
    busy_query: Option<String>,
    /// The Prometheus that answers --busy-query
    #[arg(long, value_name = "URL", requires = "busy_query", value_parser = query::url_setting)]
    prometheus_url: Option<String>,
    /// A file with a bearer token for that Prometheus. It is read at each use
    #[arg(long, value_name = "FILE", requires = "prometheus_url")]
    prometheus_token_file: Option<PathBuf>,
}

impl Settings {
    /// Whether an idle stop needs a reading of the pod's CPU use.
    pub fn reads_cpu(&self) -> bool {
        matches!(self.busy_cpu, cpu::Threshold::At(_))
    }
}

/// Takes activity readings for the kinds that have idle stops enabled.
pub struct ActivityProber {
    signals: Signals,
    kinds: Vec<Arc<dyn AnyKind>>,
}

/// Who takes the readings.
#[derive(Clone, Copy, PartialEq)]
pub enum ProbeMode {
    /// The operator's leader. Probe failures appear in statuses, which users read.
    Leader,
    /// An administrator's command. The command has no log, so errors carry their details. It sends no Jupyter token,
    /// since a Service's name could resolve to anything on the administrator's machine.
    Command,
}

/// Identifies a workspace by the index of its kind in the list of probed kinds, and by its key.
type WorkspaceKey = (usize, Key);

impl ActivityProber {
    pub fn new(settings: &Settings, kinds: &Kinds, mode: ProbeMode) -> anyhow::Result<Self> {
        let is_probed =
            |kind: &&Arc<dyn AnyKind>| kind.config().policy.as_ref().is_some_and(|policy| policy.stops_idle);
        let kinds = kinds.reconciled().iter().filter(is_probed).cloned().collect();
        Ok(Self { signals: Signals::new(settings, mode)?, kinds })
    }

    /// Probes until the future is dropped.
    pub async fn run(&self, cluster: &dyn ClusterAccess) {
        let kinds: Vec<_> = self.kinds.iter().map(|kind| &**kind).collect();
        // All kinds have the same probe period.
        match kinds.first().and_then(|kind| kind.config().policy.as_ref()) {
            Some(policy) => self.repeat(policy.probe_period, &kinds, cluster).await,
            None => std::future::pending().await,
        }
    }

    /// Takes one reading of each workspace in the namespace, or in all if it is empty.
    pub async fn once(&self, namespace: &str, cluster: &dyn ClusterAccess) {
        let kinds: Vec<_> = self.kinds.iter().map(|kind| &**kind).collect();
        let (cycle, items) = self.begin_cycle(&kinds, namespace, cluster).await;
        let read = |(index, key): WorkspaceKey| {
            let kind = kinds[index];
            let cycle = &cycle;
            async move { self.read(kind, &key, cycle, &mut KnownServers::default(), cluster).await }
        };
        futures::stream::iter(items).for_each_concurrent(CONCURRENT_READINGS, read).await;
    }

    /// Starts a probe cycle in every period. Cycles may overlap, so a server that hangs uses one permit and does not
    /// delay the next cycle.
    async fn repeat(&self, period: Duration, kinds: &[&dyn AnyKind], cluster: &dyn ClusterAccess) {
        // A workspace is in `in_flight` while it is queued or being read, and in `known` between readings.
        let in_flight = Mutex::new(HashSet::new());
        let known = Mutex::new(HashMap::<WorkspaceKey, KnownServers>::new());
        // A workspace that has waited long in the queue is still judged by the latest cycle's CPU figures.
        let latest = Mutex::new(Arc::default());
        let (due, queue) = futures::channel::mpsc::unbounded();
        let cycles = async {
            let mut ticks = interval(period);
            ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
            loop {
                ticks.tick().await;
                let (cycle, items) = self.begin_cycle(kinds, "", cluster).await;
                *latest.lock() = cycle;
                known.lock().retain(|item, _| items.binary_search(item).is_ok());
                for item in items.into_iter().filter(|item| in_flight.lock().insert(item.clone())) {
                    let _ = due.unbounded_send(item);
                }
            }
        };
        // Permits are granted round robin by namespace, so that a namespace whose servers all hang cannot block the
        // others.
        let permits = Semaphore::new(CONCURRENT_READINGS);
        let readings = queue.for_each_concurrent(None, async |item: WorkspaceKey| {
            let _permit = permits.acquire(&item.1.namespace, 1).await;
            let cycle: Arc<ProbeCycle> = latest.lock().clone();
            let mut known_servers = known.lock().remove(&item).unwrap_or_default();
            // Box the large future, so that the many workspaces that only wait for a permit use little memory.
            Box::pin(self.read(kinds[item.0], &item.1, &cycle, &mut known_servers, cluster)).await;
            in_flight.lock().remove(&item);
            known.lock().insert(item, known_servers);
        });
        futures::join!(cycles, readings.boxed());
    }

    /// Starts a probe cycle. Removes the readings of deleted objects, and reads the signals that cover all pods at
    /// once. Returns those signals and the sorted list of workspaces.
    ///
    /// If a kind cannot be listed, its workspaces are skipped. Their readings soon become too old to justify a stop.
    async fn begin_cycle(
        &self,
        kinds: &[&dyn AnyKind],
        namespace: &str,
        cluster: &dyn ClusterAccess,
    ) -> (Arc<ProbeCycle>, Vec<WorkspaceKey>) {
        let mut items = Vec::new();
        for (index, kind) in kinds.iter().enumerate() {
            let keys = cluster
                .read(|cx| forget_deleted(*kind, cluster, cx).and(cx.view.keys(kind.info().resource, namespace)));
            items.extend(keys.into_iter().flatten().map(|key| (index, key)));
        }
        let cycle = if items.is_empty() { ProbeCycle::default() } else { self.signals.cycle(namespace, cluster).await };
        (Arc::new(cycle), items)
    }

    async fn read(
        &self,
        kind: &dyn AnyKind,
        key: &Key,
        cycle: &ProbeCycle,
        known: &mut KnownServers,
        cluster: &dyn ClusterAccess,
    ) {
        let reading_key = Key::new(&key.namespace, &Reading::name(kind.info().name, &key.name));
        let Some(target) = with_workspace(kind, key, cluster, |workspace, cx| ProbeTarget::of(workspace, cx.now)).await
        else {
            *known = KnownServers::default();
            return cluster.record(&ACTIVITY, reading_key, None, false);
        };
        let reading = self.signals.read(&target, cycle, known, cluster).await;
        let judge = |workspace: &PolicySubject, cx: Context| {
            let reading = reading.clone().after(Reading::latest(workspace, cx).ok()?.as_ref());
            Some((decide(workspace, Some(&reading), cx.now).needs_write(workspace.usage.conditions), reading))
        };
        if let Some((needs_write, reading)) = with_workspace(kind, key, cluster, judge).await {
            cluster.record(&ACTIVITY, reading_key, Some(Stored::new(&reading, 0)), needs_write);
        }
        // Judging a thousand workspaces in a row would starve admission and the Lease.
        tokio::task::yield_now().await;
    }
}

fn forget_deleted(kind: &dyn AnyKind, cluster: &dyn ClusterAccess, cx: Context) -> Result<(), Unknown> {
    let info = kind.info();
    let prefix = Reading::name(kind.info().name, "");
    for key in cx.view.keys(&ACTIVITY, "")? {
        if let Some(name) = key.name.strip_prefix(&prefix)
            && !cx.exists(info.resource, &key.namespace, name)?
        {
            cluster.record(&ACTIVITY, key, None, false);
        }
    }
    Ok(())
}

/// Runs `compute` on the current state of a workspace. Returns `None` if the object does not exist, cannot be read, or
/// is in a namespace that berth does not serve.
async fn with_workspace<T: Send>(
    kind: &dyn AnyKind,
    key: &Key,
    cluster: &dyn ClusterAccess,
    compute: impl Fn(&PolicySubject, Context) -> Option<T> + Sync,
) -> Option<T> {
    let attempt = |cx: Context| {
        let parent = kind.decode(&cx.view.get(kind.info().resource, &key.namespace, &key.name).ok()??);
        let workspace = PolicySubject::of(&*parent, cx).ok()??;
        if kind.serves(&key.namespace, cx).ok()? { compute(&workspace, cx) } else { None }
    };
    let mut result = None;
    cluster.resolve(&mut |cx| result = attempt(cx)).await;
    result
}

/// Returns the current Unix time in seconds.
fn now() -> i64 {
    Timestamp::now().as_second()
}
