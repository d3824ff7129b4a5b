//! One Notebook or PVCViewer, and what the cases ask about it: whether it runs on, and how it was stopped.

use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use jiff::Timestamp;
use serde_json::{Value, json};

use super::user::User;
use super::{NAMESPACE, PROBE_PERIOD, WARNING};
use crate::e2e::stage::TIMEOUT;
use crate::testbed::{ADMIN, Api, wait_for};

const IDLE_TIME: Duration = Duration::from_secs(20);
/// By now a workspace that berth took for idle would have been stopped, even if its warning had come last.
const LONG_ENOUGH: Duration = Duration::from_secs(IDLE_TIME.as_secs() + WARNING.as_secs() + 2 * PROBE_PERIOD.as_secs());
/// The default of `--busy-cpu`, in billionths of a core.
const BUSY_CPU: u64 = 100_000_000;
const STOPPED_BY: &str = "berth.dev/stopped-by";

/// What a workspace's CPU must be doing for a stretch of time to count.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cpu {
    Quiet,
    Busy,
}

pub struct Workspace {
    api: Api,
    api_version: String,
    kind: String,
    name: String,
}

impl Workspace {
    /// Creates `object` as the user, and waits until it is ready.
    pub fn start(user: &User, object: &Value) -> Result<Self> {
        user.api.create(object)?;
        let [api_version, kind, name] = [&object["apiVersion"], &object["kind"], &object["metadata"]["name"]]
            .map(|text| text.as_str().unwrap_or_default().to_owned());
        let workspace = Self { api: user.node.cluster().api(ADMIN), api_version, kind, name };
        wait_for("it to be ready", TIMEOUT, || workspace.ensure_ready())?;
        Ok(workspace)
    }

    /// Cases do this once their user is at work, since a busy machine can take longer than the idle time to get there.
    pub fn shorten_idle_time(&self) -> Result<()> {
        self.annotate("berth.dev/idle-time", format!("{}s", IDLE_TIME.as_secs()).into())
    }

    pub fn annotate(&self, key: &str, value: Value) -> Result<()> {
        let patch = json!({"metadata": {"annotations": {key: value}}});
        self.api.merge_patch(&self.api_version, &self.kind, NAMESPACE, &self.name, &patch).map(drop)
    }

    pub fn condition(&self, name: &str) -> Result<Value> {
        let object = self.object()?;
        let mut conditions = object["status"]["conditions"].as_array().into_iter().flatten();
        Ok(conditions.find(|condition| condition["type"] == name).cloned().unwrap_or_default())
    }

    pub fn ensure_ready(&self) -> Result<()> {
        let ready = self.condition("Ready")?;
        ensure!(ready["status"] == "True", "it is not ready: {ready}");
        Ok(())
    }

    pub fn stopped_by(&self) -> Result<Option<String>> {
        Ok(self.object()?["metadata"]["annotations"][STOPPED_BY].as_str().map(str::to_owned))
    }

    /// Shortens the idle time and repeats `work`, until the workspace has outlived that time. Only a stretch in which
    /// every CPU reading is `cpu` counts, so that the CPU of a server's start cannot be what saved it.
    pub fn runs_on(&self, cpu: Cpu, mut work: impl FnMut() -> Result<()>) -> Result<()> {
        self.shorten_idle_time()?;
        let started = Instant::now();
        let mut since = started;
        while since.elapsed() < LONG_ENOUGH {
            ensure!(started.elapsed() < TIMEOUT, "its CPU was never {cpu:?} for {LONG_ENOUGH:?}");
            thread::sleep(PROBE_PERIOD);
            let worked = work();
            ensure!(self.stopped_by()?.is_none(), "it was stopped after {} s", started.elapsed().as_secs());
            worked?;
            if self.cpu()? != Some(cpu) {
                since = Instant::now();
            }
        }
        self.ensure_ready()
    }

    pub fn is_stopped_as_idle(&self) -> Result<()> {
        self.is_stopped("idle", "Culled")
    }

    /// Waits for the policy to stop it for `cause` and to say so in the event `reason`, about a warning's length after
    /// its last warning.
    pub fn is_stopped(&self, cause: &str, reason: &str) -> Result<()> {
        let stopped_by: String = wait_for("it to be stopped", TIMEOUT, || {
            let status = self.condition("IdleStop")?;
            self.stopped_by()?.with_context(|| format!("its status says {}", status["message"])).map(Some)
        })?;
        ensure!(stopped_by == cause, "it was stopped by {stopped_by:?}");
        let stop: Value = wait_for(&format!("the event {reason}"), TIMEOUT, || self.last_event(reason))?;
        let warning = self.last_event("StopSoon")?.context("it was stopped with no warning")?;
        ensure!(warning["type"] == "Warning", "the warning is of the type {}", warning["type"]);
        let notice = time_of(&stop)?.duration_since(time_of(&warning)?).as_secs_f64();
        // An event may be sent a probe late, and its time may be cut to the second.
        let least = (WARNING - PROBE_PERIOD).as_secs_f64() - 1.0;
        ensure!(notice >= least, "the warning came only {notice:.1} s before the stop");
        let pod = format!("{}-0", self.name);
        wait_for("its pod to go", TIMEOUT, || self.api.get("v1", "Pod", NAMESPACE, &pod).map(|pod| pod.is_none()))
    }

    fn object(&self) -> Result<Value> {
        self.api.get(&self.api_version, &self.kind, NAMESPACE, &self.name)?.context("it is gone")
    }

    /// What the metrics API says of a Notebook's pod, if it has a reading.
    fn cpu(&self) -> Result<Option<Cpu>> {
        let path = self.api.path("metrics.k8s.io/v1beta1", "PodMetrics", NAMESPACE, "")?;
        let path = format!("{path}?labelSelector=notebook-name%3D{}", self.name);
        let list = self.api.request("GET", &path, "", None)?.into_result()?;
        let Some(cpu) = list["items"][0]["containers"][0]["usage"]["cpu"].as_str() else { return Ok(None) };
        let cpu: u64 = cpu.trim_end_matches('n').parse()?;
        Ok(Some(if cpu < BUSY_CPU { Cpu::Quiet } else { Cpu::Busy }))
    }

    fn last_event(&self, reason: &str) -> Result<Option<Value>> {
        let events = self.api.list("v1", "Event", NAMESPACE)?.into_iter();
        let events = events.filter(|event| event["involvedObject"]["name"] == self.name && event["reason"] == reason);
        Ok(events.max_by_key(|event| time_of(event).ok()))
    }
}

/// When the event last happened, whichever of the two event APIs wrote it.
fn time_of(event: &Value) -> Result<Timestamp> {
    let times = [&event["series"]["lastObservedTime"], &event["lastTimestamp"], &event["eventTime"]];
    Ok(times.into_iter().find_map(Value::as_str).context("the event has no time")?.parse()?)
}
