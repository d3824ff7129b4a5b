//! Combines all signals into one reading of a workspace. The reading has the latest use that any signal shows, and the
//! first failure.

use std::collections::HashMap;
use std::net::SocketAddr;
use std::time::Duration;

use jiff::Timestamp;
use tokio::time::timeout;

use super::code_server::NoHeartbeat;
use super::cpu::{self, Cpu};
use super::http::Http;
use super::jupyter::NoActivity;
use super::query::{BusyPods, Query};
use super::requests::Requests;
use super::{ProbeMode, Settings, code_server, jupyter, now, token};
use crate::framework::task::ClusterAccess;
use crate::framework::usage::{RunningPod, Server};
use crate::workspace::lifecycle::decision::PolicySubject;
use crate::workspace::lifecycle::reading::{Reading, pods_fingerprint};
use crate::workspace::lifecycle::running_pods::{is_working, why_unobservable};

/// The timeout for all requests to one server together.
const TIMEOUT: Duration = Duration::from_secs(10);

pub struct Signals {
    http: Http,
    busy_cpu: cpu::Threshold,
    query: Option<Query>,
    mode: ProbeMode,
}

/// The signals that are read once in each probe cycle, for all pods together.
#[derive(Default)]
pub struct ProbeCycle {
    at: i64,
    cpu: Cpu,
    query: Option<Result<BusyPods, String>>,
}

/// What to probe for one workspace: the pods in which something runs.
pub struct ProbeTarget {
    fingerprint: String,
    probe_url: String,
    pods: Vec<RunningPod>,
    requests: Option<Requests>,
}

impl ProbeTarget {
    /// Returns `None` if no reading could change anything.
    pub fn of(workspace: &PolicySubject, now: Timestamp) -> Option<Self> {
        let usage = &workspace.usage;
        let mut pods: Vec<_> = usage.running_pods.iter().filter(|running| is_working(running, now)).cloned().collect();
        // Many targets wait for their servers at the same time, so drop the parts of a pod that can be large.
        for RunningPod { pod, .. } in &mut pods {
            pod.metadata = pod.metadata.bare();
            pod.spec.volumes = Default::default();
            pod.spec.node_selector = Default::default();
        }
        let is_pointless = !usage.is_running || usage.exemption.is_some() || why_unobservable(usage, now).is_some();
        if is_pointless || pods.is_empty() {
            return None;
        }
        let probe_url = workspace.policy.probe_url.replace("{namespace}", &workspace.metadata.namespace);
        Some(Self {
            fingerprint: pods_fingerprint(&usage.running_pods, now),
            probe_url,
            pods,
            requests: Requests::of(workspace, now),
        })
    }
}

/// The result of reading one signal. The fields are merged into those of [`Reading`].
#[derive(Debug, Default, PartialEq)]
pub struct ActivitySignal {
    /// Whether the signal is the gate's record of the last request.
    pub is_by_requests: bool,
    pub last_use: Option<i64>,
    pub unseen: Vec<&'static str>,
}

/// What earlier probes have learnt about each server. The key is the pod's uid and the container's restart count, so a
/// restarted server starts afresh.
pub type KnownServers = HashMap<String, KnownServer>;

/// What is known about one server. The struct does not derive `Debug`, since it holds a token.
#[derive(Default)]
pub struct KnownServer {
    is_jupyter: bool,
    is_code_server: bool,
    /// `None` until berth has looked for a Jupyter token, and `Some(None)` if the pod has none. One look-up is enough,
    /// since a container's environment does not change while it runs.
    token: Option<Option<String>>,
}

impl Signals {
    pub fn new(settings: &Settings, mode: ProbeMode) -> anyhow::Result<Self> {
        Ok(Self { http: Http::plain()?, busy_cpu: settings.busy_cpu, query: Query::new(settings)?, mode })
    }

    pub async fn cycle(&self, namespace: &str, cluster: &dyn ClusterAccess) -> ProbeCycle {
        let at = now();
        let query = futures::future::OptionFuture::from(self.query.as_ref().map(|query| query.busy_pods(self.mode)));
        let (cpu, query) = futures::join!(cpu::read(self.busy_cpu, namespace, cluster), query);
        ProbeCycle { at, cpu, query }
    }

    pub async fn read(
        &self,
        target: &ProbeTarget,
        cycle: &ProbeCycle,
        known: &mut KnownServers,
        cluster: &dyn ClusterAccess,
    ) -> Reading {
        let mut reading = Reading { subject: target.fingerprint.clone(), at: cycle.at, ..Reading::default() };
        let mut earlier = std::mem::take(known);
        for running in &target.pods {
            if let Some(server) = &running.server {
                let key = server_key(running, server);
                let known_server = known.entry(key.clone()).or_insert(earlier.remove(&key).unwrap_or_default());
                let url = match server.address {
                    Some(address) => format!("http://{}", SocketAddr::new(address, server.port)),
                    None => {
                        target.probe_url.replace("{name}", &server.service).replace("{port}", &server.port.to_string())
                    }
                };
                let result =
                    timeout(TIMEOUT, self.probe(&url, running, server, known_server, target.requests, cluster)).await;
                add(&mut reading, result.unwrap_or_else(|_| Err("the server did not answer within 10 s".to_owned())));
            } else if running.is_remote_desktop && matches!(cycle.cpu, Cpu::Off) && cycle.query.is_none() {
                let why = "requests alone do not show that a desktop or a machine is unused, and berth reads neither CPU use nor a query";
                add(&mut reading, Err(why.to_owned()));
            } else if let Some(requests) = target.requests {
                add(&mut reading, Ok(requests.signal()));
            }
            add(&mut reading, cycle.cpu.of(running, cycle.at));
            if let Some(query) = &cycle.query {
                let last_use = |busy: &BusyPods| busy.contains(&running.pod.metadata.key()).then_some(cycle.at);
                add(
                    &mut reading,
                    query
                        .as_ref()
                        .map_err(Clone::clone)
                        .map(|busy| ActivitySignal { last_use: last_use(busy), ..ActivitySignal::default() }),
                );
            }
        }
        reading
    }

    /// Probes a server as code-server and then as Jupyter. code-server must come first, since it would count a request
    /// for Jupyter's API as activity.
    async fn probe(
        &self,
        url: &str,
        running: &RunningPod,
        server: &Server,
        known: &mut KnownServer,
        requests: Option<Requests>,
        cluster: &dyn ClusterAccess,
    ) -> Result<ActivitySignal, String> {
        // Fall back on the gate's requests only if the server has no activity API. Never do so for a server that is
        // failing.
        let mut fallback = requests.filter(|_| !known.is_jupyter);
        let mut bad_health = None;
        if !known.is_jupyter {
            match code_server::probe(&self.http, url).await? {
                Ok(signal) => {
                    known.is_code_server = true;
                    let why =
                        "code-server takes its container's HTTP probe for a user. Probe /healthz or the port instead";
                    return if server.is_polled { Err(why.to_owned()) } else { Ok(signal) };
                }
                Err(NoHeartbeat { status }) if known.is_code_server => {
                    return Err(format!("healthz answered {status}, with no heartbeat"));
                }
                Err(NoHeartbeat { status }) if status.is_server_error() => {
                    fallback = None;
                    bad_health = Some(format!("healthz answered {status}"));
                }
                Err(_) => {}
            }
        }
        let mut result =
            jupyter::probe(&self.http, url, &server.path, known.token.as_ref().and_then(Option::as_deref)).await?;
        if matches!(result, Err(NoActivity::Refused(_))) && known.token.is_none() && self.mode == ProbeMode::Leader {
            let token = known.token.insert(token::of(&running.pod.metadata, &server.container, cluster).await?);
            if token.is_some() {
                result = jupyter::probe(&self.http, url, &server.path, token.as_deref()).await?;
            }
        }
        known.is_jupyter |= result.is_ok();
        result.or_else(|no_activity| match (no_activity, &known.token) {
            (NoActivity::OtherServer(why), _) => fallback.map(Requests::signal).ok_or(bad_health.unwrap_or(why)),
            (NoActivity::Refused(status), Some(Some(_))) => {
                Err(format!("api/kernels answered {status}, also with the pod's JUPYTER_TOKEN"))
            }
            (NoActivity::Refused(status), Some(None)) => {
                Err(format!("api/kernels answered {status}, and the pod has no JUPYTER_TOKEN"))
            }
            (NoActivity::Refused(status), None) => Err(format!("api/kernels answered {status}")),
        })
    }
}

fn server_key(running: &RunningPod, server: &Server) -> String {
    let status = running.pod.status.container_statuses.iter().find(|status| status.name == server.container);
    format!("{} {}", running.pod.metadata.uid, status.map_or(0, |status| status.restart_count))
}

fn add(reading: &mut Reading, signal: Result<ActivitySignal, String>) {
    match signal {
        Err(why) => drop(reading.failure.get_or_insert(why)),
        Ok(ActivitySignal { last_use, unseen, is_by_requests }) => {
            reading.is_by_requests |= is_by_requests;
            reading.last_use = reading.last_use.max(last_use);
            let new: Vec<_> =
                unseen.into_iter().map(str::to_owned).filter(|gap| !reading.unseen.contains(gap)).collect();
            reading.unseen.extend(new);
        }
    }
}
