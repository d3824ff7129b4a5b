//! One reading of one workspace: the latest of all its signals, and the first of their failures.

use std::collections::HashMap;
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
use crate::workspace::lifecycle::reading::{Reading, subject};
use crate::workspace::lifecycle::units::{blind_spot, is_working};

/// This is for all requests to one server together.
const DEADLINE: Duration = Duration::from_secs(10);

pub struct Signals {
    http: Http,
    busy_cpu: cpu::Threshold,
    query: Option<Query>,
    mode: ProbeMode,
}

/// The signals that are read once for all pods.
#[derive(Default)]
pub struct ProbeCycle {
    at: i64,
    cpu: Cpu,
    query: Option<Result<BusyPods, String>>,
}

/// The pods of one workspace in which something runs.
pub struct ProbeTarget {
    fingerprint: String,
    probe_url: String,
    units: Vec<RunningPod>,
    requests: Option<Requests>,
}

impl ProbeTarget {
    /// Returns `None` if no reading could change anything.
    pub fn of(workspace: &PolicySubject, now: Timestamp) -> Option<Self> {
        let usage = &workspace.usage;
        let mut units: Vec<_> = usage.units.iter().filter(|unit| is_working(unit, now)).cloned().collect();
        // Many subjects wait for their servers at once, so none keeps the parts of a pod that can be large.
        for RunningPod { pod, .. } in &mut units {
            pod.metadata = pod.metadata.bare();
            (pod.spec.volumes, pod.spec.node_selector) = Default::default();
        }
        let is_moot = !usage.is_running || usage.exemption.is_some() || blind_spot(usage, now).is_some();
        let probe_url = workspace.policy.probe_url.replace("{namespace}", &workspace.metadata.namespace);
        (!is_moot && !units.is_empty()).then(|| Self {
            fingerprint: subject(&usage.units, now),
            probe_url,
            units,
            requests: Requests::of(workspace, now),
        })
    }
}

/// What a server told.
#[derive(Debug, Default, PartialEq)]
pub struct ActivitySignal {
    /// Whether it is the gate's note of the last request.
    pub is_by_requests: bool,
    pub last_use: Option<i64>,
    pub unseen: Vec<&'static str>,
}

/// What has been learnt of each server, by its pod and the run of its container.
pub type KnownServers = HashMap<String, KnownServer>;

/// It has no `Debug`, since it holds a token.
#[derive(Default)]
pub struct KnownServer {
    is_jupyter: bool,
    is_code_server: bool,
    /// It is set once the pod has been searched for one. A container's variables do not change while it runs.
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
        subject: &ProbeTarget,
        cycle: &ProbeCycle,
        known: &mut KnownServers,
        cluster: &dyn ClusterAccess,
    ) -> Reading {
        let mut reading = Reading { subject: subject.fingerprint.clone(), at: cycle.at, ..Reading::default() };
        let mut earlier = std::mem::take(known);
        for unit in &subject.units {
            if let Some(server) = &unit.server {
                let run = run_of(unit, server);
                let known_server = known.entry(run.clone()).or_insert(earlier.remove(&run).unwrap_or_default());
                let url =
                    subject.probe_url.replace("{name}", &server.service).replace("{port}", &server.port.to_string());
                let answer =
                    timeout(DEADLINE, self.ask(&url, unit, server, known_server, subject.requests, cluster)).await;
                add(&mut reading, answer.unwrap_or_else(|_| Err("the server did not answer within 10 s".to_owned())));
            } else if unit.is_remote_desktop && matches!(cycle.cpu, Cpu::Off) && cycle.query.is_none() {
                let why = "requests alone do not show that a desktop or a machine is unused, and berth reads neither CPU use nor a query";
                add(&mut reading, Err(why.to_owned()));
            } else if let Some(requests) = subject.requests {
                add(&mut reading, Ok(requests.answer()));
            }
            add(&mut reading, cycle.cpu.of(unit, cycle.at));
            if let Some(query) = &cycle.query {
                let last_use = |busy: &BusyPods| busy.contains(&unit.pod.metadata.key()).then_some(cycle.at);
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

    /// code-server comes first, since it counts any other request as activity.
    async fn ask(
        &self,
        url: &str,
        unit: &RunningPod,
        server: &Server,
        known: &mut KnownServer,
        requests: Option<Requests>,
        cluster: &dyn ClusterAccess,
    ) -> Result<ActivitySignal, String> {
        // Requests may stand in only for a server that has no account of its own, and never for one that is failing.
        let mut fallback = requests.filter(|_| !known.is_jupyter);
        let mut bad_health = None;
        if !known.is_jupyter {
            match code_server::ask(&self.http, url).await? {
                Ok(answer) => {
                    known.is_code_server = true;
                    let why =
                        "code-server takes its container's HTTP probe for a user. Probe /healthz or the port instead";
                    return if server.is_polled { Err(why.to_owned()) } else { Ok(answer) };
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
        let mut answer =
            jupyter::ask(&self.http, url, &server.path, known.token.as_ref().and_then(Option::as_deref)).await?;
        if matches!(answer, Err(NoActivity::Refused(_))) && known.token.is_none() && self.mode == ProbeMode::Leader {
            let token = known.token.insert(token::of(&unit.pod.metadata, &server.container, cluster).await?);
            if token.is_some() {
                answer = jupyter::ask(&self.http, url, &server.path, token.as_deref()).await?;
            }
        }
        known.is_jupyter |= answer.is_ok();
        answer.or_else(|silence| match (silence, &known.token) {
            (NoActivity::OtherServer(why), _) => fallback.map(Requests::answer).ok_or(bad_health.unwrap_or(why)),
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

fn run_of(unit: &RunningPod, server: &Server) -> String {
    let status = unit.pod.status.container_statuses.iter().find(|status| status.name == server.container);
    format!("{} {}", unit.pod.metadata.uid, status.map_or(0, |status| status.restart_count))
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
