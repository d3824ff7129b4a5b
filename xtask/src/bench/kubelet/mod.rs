//! A stand-in for the scheduler and the kubelets. It takes each pod through a healthy start and stop, and runs nothing.

mod reports;

use std::collections::HashMap;
use std::net::Ipv4Addr;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::{self, sleep};
use std::time::Duration;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use self::reports::Reports;
use crate::bench::objects::{Key, key};
use crate::bench::{pool, watch};
use crate::testbed::Api;

/// How a pod starts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pace {
    /// In steps of at least a second, with the statuses and events of a real start. A controller which keeps up sees each
    /// step.
    Real,
    /// With one status and no event, which no real node can do. Only the controller and the API server then take time.
    Instant,
}

impl Pace {
    fn pause(self) -> Duration {
        Duration::from_millis(if self == Self::Real { 1000 } else { 20 })
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Step {
    Schedule,
    Pull,
    Start,
    PassProbe,
    Kill,
    Remove,
}

/// A pod, with the last step that it has taken.
struct Pod {
    object: Value,
    address: Ipv4Addr,
    taken: Option<Step>,
}

/// Starts it. Each new pod gets the `address` for the next number from 0. The receiver gets an error if the stand-in
/// fails, as it does when the API server ends.
pub fn start(api: Api, pace: Pace, address: fn(usize) -> Ipv4Addr) -> Result<Receiver<anyhow::Error>> {
    let (sender, events) = channel();
    watch::follow(&api, ("v1", "Pod"), watch::WHOLE, sender, Some)?;
    let (report, failure): (Sender<anyhow::Error>, _) = channel();
    thread::spawn(move || run(&api, pace, &events, (0..).map(address)).map_err(|error| report.send(error)));
    Ok(failure)
}

fn run(
    api: &Api,
    pace: Pace,
    events: &Receiver<Result<Value>>,
    mut addresses: impl Iterator<Item = Ipv4Addr>,
) -> Result<()> {
    let mut pods: HashMap<Key, Pod> = HashMap::new();
    loop {
        sleep(pace.pause());
        for event in events.try_iter() {
            let mut event = event?;
            let object = event["object"].take();
            match event["type"].as_str() {
                Some("ADDED" | "MODIFIED") => match pods.get_mut(&key(&object)) {
                    Some(pod) => pod.object = object,
                    None => {
                        let address = addresses.next().context("the addresses have run out")?;
                        pods.insert(key(&object), Pod { object, address, taken: None });
                    }
                },
                Some("DELETED") => drop(pods.remove(&key(&object))),
                _ => {}
            }
        }
        let mut due = Vec::new();
        for pod in pods.values_mut() {
            if let Some(step) = next_step(&pod.object, pod.taken, pace) {
                pod.taken = Some(step);
                due.push((&*pod, step));
            }
        }
        pool::map(due.len(), pool::CLIENTS, |index| take(api, due[index].0, due[index].1))?;
    }
}

fn next_step(pod: &Value, taken: Option<Step>, pace: Pace) -> Option<Step> {
    match taken {
        Some(Step::Remove) => None,
        Some(Step::Kill) => Some(Step::Remove),
        _ if pod["metadata"]["deletionTimestamp"].is_string() => Some(Step::Kill),
        None if pace == Pace::Instant => Some(Step::PassProbe),
        None => Some(Step::Schedule),
        Some(Step::Schedule) => Some(Step::Pull),
        Some(Step::Pull) => Some(Step::Start),
        Some(Step::Start) if has_probe(pod) => Some(Step::PassProbe),
        Some(Step::Start | Step::PassProbe) => None,
    }
}

/// A container with no readiness probe is ready as soon as it runs, which saves its controller one change of status.
fn has_probe(pod: &Value) -> bool {
    pod["spec"]["containers"][0]["readinessProbe"].is_object()
}

fn take(api: &Api, Pod { object: pod, address, .. }: &Pod, step: Step) -> Result<()> {
    let (namespace, name) = key(pod);
    let reports = Reports::about(pod, *address);
    let path = api.path("v1", "Pod", &namespace, &name)?;
    let send = |method, path: &str, body| api.request(method, path, watch::WHOLE, Some(&body))?.into_result().map(drop);
    let report = |status| api.merge_patch("v1", "Pod", &namespace, &format!("{name}/status"), &status).map(drop);
    let emit = |events: &[Value]| events.iter().try_for_each(|event| api.create(event).map(drop));
    match step {
        Step::Schedule => {
            send("POST", &format!("{path}/binding"), reports.binding())?;
            emit(&[reports.scheduled()])
        }
        Step::Pull => {
            report(reports.creating())?;
            emit(&[reports.pulling()])
        }
        Step::Start => {
            emit(&reports.started())?;
            report(reports.running(!has_probe(pod)))
        }
        Step::PassProbe => report(reports.running(true)),
        Step::Kill => emit(&[reports.killing()]),
        Step::Remove => {
            report(reports.ended())?;
            send("DELETE", &path, json!({"gracePeriodSeconds": 0}))
        }
    }
}
