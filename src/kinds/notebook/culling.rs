//! Deciding when an idle Notebook is stopped. The prober gathers the evidence; unknown is never idle.

use std::time::Duration;

use jiff::Timestamp;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::activity::{ACTIVITY, Activity, Probe, Probing};
use super::{STOPPED, is_stopped, pod_of};
use crate::model::child::Amendment;
use crate::model::condition::{Condition, Notice};
use crate::model::duration;
use crate::model::finding::quote;
use crate::model::json::Json;
use crate::model::object::{Object, stamp, time};
use crate::model::pod;
use crate::model::resource::NAMESPACE;
use crate::model::view::Context;

/// On a namespace it replaces the idle time, or is `never`. On a Notebook it can only shorten it.
pub const IDLE_TIME: &str = "berth.dev/idle-time";
const LAST_ACTIVITY: &str = "notebooks.kubeflow.org/last-activity";
/// Upstream rewrote this at every probe. berth only removes it.
const LAST_CHECK: &str = "notebooks.kubeflow.org/last_activity_check_timestamp";
const CONDITION: &str = "IdleStop";
/// A stored activity further ahead than this is not a clock's error, and must not put the stop off.
const CLOCK_SKEW: Duration = Duration::from_secs(300);

#[derive(Clone, Debug, clap::Args)]
#[group(id = "culling")]
pub struct Settings {
    /// Stop Notebooks that are idle
    #[arg(long, action = clap::ArgAction::Set, default_value = "false")]
    notebook_culling: bool,
    /// How long a Notebook may be idle, unless its namespace says otherwise
    #[arg(long, default_value = "24h", value_name = "DURATION", value_parser = duration::setting)]
    notebook_idle_time: Duration,
    /// How often each running Notebook is asked about its kernels and terminals
    #[arg(long, default_value = "1m", value_name = "DURATION", value_parser = duration::setting)]
    notebook_probe_period: Duration,
    /// Where a Notebook's server is probed, with {name}, {namespace} and {domain} filled in
    #[arg(long, default_value = "http://{name}.{namespace}.svc.{domain}", value_name = "URL", value_parser = url_setting)]
    notebook_probe_url: String,
}

fn url_setting(text: &str) -> Result<String, String> {
    let example =
        ["{name}", "{namespace}", "{domain}"].iter().fold(text.to_owned(), |url, slot| url.replace(slot, "a"));
    let is_usable =
        example.parse::<http::Uri>().is_ok_and(|url| url.scheme_str() == Some("http")) && !example.contains('{');
    is_usable.then(|| text.trim_end_matches('/').to_owned()).ok_or_else(|| "expected an http URL".to_owned())
}

impl Settings {
    pub fn probing(&self, domain: &str) -> Option<Probing> {
        self.notebook_culling.then(|| Probing {
            period: self.notebook_probe_period,
            url: self.notebook_probe_url.replace("{domain}", domain),
        })
    }
}

#[derive(Default)]
pub struct Verdict {
    pub amendment: Option<Amendment>,
    pub revisit: Option<Timestamp>,
    pub stop_time: Option<Timestamp>,
    pub condition: Option<Condition>,
}

impl Verdict {
    /// With no reason, which the web app would show as a warning ahead of the real cause.
    fn saying(status: &str, message: &str) -> Self {
        Self {
            condition: Some(Condition {
                status: status.to_owned(),
                reason: None,
                ..Condition::new(CONDITION, true, "", message)
            }),
            ..Self::default()
        }
    }

    fn as_stored(notebook: &Object) -> Self {
        let condition = Condition::all_of(&notebook["status"]).find(|condition| condition.kind == CONDITION);
        Self { condition, stop_time: time(&notebook["status"]["idleStopTime"]), ..Self::default() }
    }

    fn annotating(self, annotations: Value, notice: Option<Notice>) -> Self {
        Self {
            amendment: (!annotations.is_blank())
                .then(|| Amendment { patch: json!({"metadata": {"annotations": annotations}}), notice }),
            ..self
        }
    }
}

/// `None` if culling is off.
pub fn assess(settings: &Settings, notebook: &Object, cx: Context) -> Option<Verdict> {
    if !settings.notebook_culling {
        return None;
    }
    let (Some(pod), Some(namespace)) =
        (pod_of(notebook, cx), cx.view.get(&NAMESPACE, "", notebook.namespace()).found())
    else {
        return Some(Verdict::as_stored(notebook));
    };
    let Some(pod) = pod.filter(|_| !is_stopped(notebook)) else {
        let stale = [LAST_ACTIVITY, LAST_CHECK].into_iter().filter(|key| notebook.annotation(key).is_some());
        return Some(
            Verdict::default()
                .annotating(stale.map(|key| (key.to_owned(), Value::Null)).collect::<Map<_, _>>().into(), None),
        );
    };
    Some(match idle_time(settings, &namespace, notebook) {
        Ok(idle_time) => assess_running(settings, notebook, &pod, idle_time, cx),
        Err(verdict) => *verdict,
    })
}

fn idle_time(settings: &Settings, namespace: &Object, notebook: &Object) -> Result<Duration, Box<Verdict>> {
    let own = notebook.annotation(IDLE_TIME).and_then(|text| duration::setting(text).ok());
    let allowed = match namespace.annotation(IDLE_TIME) {
        None => settings.notebook_idle_time,
        Some("never") => {
            own.ok_or_else(|| Verdict::saying("False", "idle Notebooks are not stopped in this namespace"))?
        }
        Some(text) => duration::setting(text).map_err(|error| {
            Verdict::saying(
                "Unknown",
                &format!(
                    "it will not be stopped, because the namespace's {IDLE_TIME} is {}: {error}, or never",
                    quote(text)
                ),
            )
        })?,
    };
    Ok(own.map_or(allowed, |own| own.min(allowed)))
}

fn assess_running(settings: &Settings, notebook: &Object, pod: &Object, idle_time: Duration, cx: Context) -> Verdict {
    let now = cx.now.as_second();
    let is_current = |probe: &Probe| {
        probe.pod == pod.uid() && now - probe.at <= 2 * settings.notebook_probe_period.as_secs() as i64 + 120
    };
    let probe = cx.view.get(&ACTIVITY, notebook.namespace(), notebook.name()).found();
    let probe = probe
        .and_then(|probe| Probe::deserialize(&probe.0).ok())
        .filter(|probe| pod::is_ready(pod) && is_current(probe));

    let stored =
        notebook.annotation(LAST_ACTIVITY).and_then(|text| text.parse::<Timestamp>().ok()).map(Timestamp::as_second);
    let probed = probe.as_ref().and_then(|probe| probe.result.as_ref().ok()?.latest);
    let active = stored
        .filter(|stored| *stored <= now + CLOCK_SKEW.as_secs() as i64)
        .unwrap_or(now)
        .max(probed.unwrap_or(i64::MIN));
    let instant = |seconds| Timestamp::from_second(seconds).unwrap_or(cx.now);
    let annotations = if stored == Some(active) { Value::Null } else { json!({LAST_ACTIVITY: stamp(instant(active))}) };

    let deadline = active.max(started(pod).unwrap_or(now)) + idle_time.as_secs() as i64;
    let (stop_time, span) = (instant(deadline), duration::compact(idle_time));
    let stop = |why: &str| {
        let notice = Notice::normal("Culled", format!("stopped after {span} {why}"));
        Verdict::default().annotating(json!({STOPPED: stamp(cx.now)}), Some(notice))
    };
    let scheduled = |unless: &str| Verdict {
        stop_time: Some(stop_time),
        ..Verdict::saying("True", &format!("it will be stopped at {} unless {unless}", stamp(stop_time)))
    };
    let verdict = match probe {
        None if pod::is_ready(pod) => Verdict::as_stored(notebook),
        None if now > deadline => return stop("without becoming ready"),
        None => Verdict { revisit: Some(instant(deadline + 1)), ..scheduled("it becomes ready") },
        Some(Probe { result: Err(error), .. }) => {
            Verdict::saying("Unknown", &format!("it will not be stopped, because its activity cannot be told: {error}"))
        }
        Some(Probe { at, .. }) if at > deadline => return stop("without activity"),
        Some(Probe { result: Ok(Activity { sees_terminals: true, .. }), .. }) => {
            scheduled("a kernel or a terminal is used")
        }
        Some(_) => scheduled("a kernel is used; terminals do not count, since the server does not list them to berth"),
    };
    verdict.annotating(annotations, None)
}

/// When the pod was created or its readiness last changed, since idleness cannot be older than that.
fn started(pod: &Object) -> Option<i64> {
    const CRASH_LOOP: i64 = 5;
    // A server that crashes at once counts as ready for a moment each time, which must not wind the timer back.
    let is_looping = |status: &Value| {
        status["restartCount"].number() >= CRASH_LOOP && status["state"]["waiting"]["reason"] == "CrashLoopBackOff"
    };
    let changed = time(&pod.condition("Ready")["lastTransitionTime"])
        .filter(|_| !pod["status"]["containerStatuses"].items().iter().any(is_looping));
    pod.created().max(changed).map(Timestamp::as_second)
}
