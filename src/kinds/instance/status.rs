//! An Instance's status. Whatever other components keep there is carried over.

use serde_json::{Value, json};

use super::api::InstanceSpec;
use super::identity::ENVIRONMENT_LABEL;
use super::phase::{self, Phase};
use super::resolved::{Resolved, UNKNOWN};
use super::site::Site;
use super::{Controller, INSTANCE, MACHINE, RUNNING_MACHINE, exposure};
use crate::model::child::is_route;
use crate::model::condition::{Cause, Condition, Notice};
use crate::model::duration;
use crate::model::json::Json;
use crate::model::object::Object;
use crate::model::outcome::{Outcome, QUOTA_EXCEEDED, Report};
use crate::model::pod::{self, cause};
use crate::model::resource::{DEPLOYMENT, SERVICE};
use crate::model::view::Context;

const ENFORCEMENT_FAILED: &str = "EnvironmentEnforcementFailed";
/// A first start that took longer is an Instance that was created stopped, and says nothing about start-up times.
const LONGEST_OBSERVED_SECONDS: i64 = 1800;

pub fn report(controller: &Controller, instance: &Object, outcome: &Outcome, cx: Context) -> Report {
    let spec = instance.spec::<InstanceSpec>();
    let mut fields = instance["status"].clone();
    let resolved = match Resolved::of(controller, instance, &spec, cx) {
        Ok(resolved) => resolved,
        Err(cause) => {
            if cause.is_trouble {
                fields.set(&["phase"], json!(Phase::CreationLoopBackoff));
                let entries = fields.get_mut("environments").and_then(Value::as_array_mut).into_iter().flatten();
                entries.for_each(|entry| entry.set(&["phase"], json!(Phase::CreationLoopBackoff)));
            }
            return Report::new(fields, outcome.blocker("").or(Some(cause)).as_ref());
        }
    };
    let (sites, pods) =
        (resolved.sites(), pod::of(cx.view, &INSTANCE, instance.namespace(), instance.name()).unwrap_or_default());
    let observed: Vec<_> = sites.iter().map(|site| Observed::of(site, &pods, outcome)).collect();
    let entries: Vec<_> = observed.iter().map(Observed::entry).collect();
    let phases: Vec<_> = observed.iter().map(|observed| observed.phase).collect();

    fields.set(&["phase"], json!(phase::combined(&phases)));
    fields.set(&["url"], url(&resolved, &sites));
    for copied in ["ip", "initialReadyTime"] {
        fields.set(&[copied], entries.first().map(|first| first[copied].clone()));
    }
    fields.set(&["environments"], (!entries.is_empty()).then_some(entries));
    let placed = observed.iter().flat_map(|observed| &observed.pods).find(|pod| pod::is_live(pod));
    if !spec.is_running() || placed.is_some() {
        let mut pod_spec = placed.filter(|_| spec.is_running()).map(|pod| pod["spec"].clone()).unwrap_or_default();
        pod_spec.unset(&["nodeSelector", "kubevirt.io/schedulable"]);
        ["nodeName", "nodeSelector"]
            .into_iter()
            .for_each(|key| fields.set(&[key], pod_spec.unset(&[key]).filter(|value| !value.is_blank())));
    }

    let causes = observed.iter().filter_map(|observed| Some((observed, observed.cause.as_ref()?)));
    let not_ready = outcome.blocker("").or_else(|| {
        // Of several in trouble, the one that gives the Instance its phase.
        let (worst, cause) = causes.min_by_key(|(of, cause)| (!cause.is_trouble, of.phase.is_none(), of.phase))?;
        let name = &worst.site.environment.name;
        Some(Cause {
            message: if sites.len() > 1 { format!("{name}: {}", cause.message) } else { cause.message.clone() },
            ..cause.clone()
        })
    });
    let mut report = Report::new(fields, not_ready.as_ref());
    report.conditions.extend(routed(&resolved, &sites, outcome));
    report.notices.extend(observed.iter().flat_map(Observed::notices));
    report.milestones.extend(observed.iter().filter_map(Observed::milestone));
    report
}

fn url(resolved: &Resolved, sites: &[Site]) -> Option<String> {
    let site = sites.iter().find(|site| site.environment.has_gui() && !site.is_shadowed)?;
    let is_direct = site.is_2023 || (site.settings().direct_status_url && sites.len() == 1);
    let path = if is_direct && !(site.is_2023 && site.environment.is_machine()) {
        site.base_path()
    } else {
        format!("/instance/{}", resolved.instance.uid())
    };
    (resolved.spec.is_running() || !is_direct).then(|| format!("https://{}{path}/", exposure::host(site)))
}

fn routed(resolved: &Resolved, sites: &[Site], outcome: &Outcome) -> Option<Condition> {
    let mut published = sites
        .iter()
        .filter(|site| resolved.spec.is_running() && site.environment.has_gui() && !site.is_shadowed)
        .peekable();
    published.peek()?;
    Some(
        match (
            outcome.failures.iter().find(|failure| is_route(failure.resource)),
            published.find(|site| !exposure::is_accepted(site)),
        ) {
            (Some(failure), _) => Condition::unless("Routed", Some(&failure.cause), ""),
            (None, Some(site)) => Condition::new(
                "Routed",
                false,
                "NotAccepted",
                &format!("environment {} has no accepted route yet", site.environment.name),
            ),
            (None, None) => Condition::new("Routed", true, "Accepted", ""),
        },
    )
}

struct Observed<'a> {
    site: &'a Site<'a>,
    /// Newest first.
    pods: Vec<Object>,
    /// What kept its children from being as planned.
    blocker: Option<Cause>,
    phase: Option<Phase>,
    cause: Option<Cause>,
}

impl<'a> Observed<'a> {
    fn of(site: &'a Site<'a>, pods: &[Object], outcome: &Outcome) -> Self {
        let own = (!site.is_2023).then_some(site.environment.name.as_str());
        let pods: Vec<_> = pods.iter().filter(|pod| pod.label(ENVIRONMENT_LABEL) == own).cloned().collect();
        let blocker = outcome.blocker(&site.environment.name);
        let (phase, cause) = match &blocker {
            Some(cause) if cause.reason == QUOTA_EXCEEDED => (Some(Phase::ResourceQuotaExceeded), blocker.clone()),
            Some(cause) if cause.is_trouble => (Some(Phase::CreationLoopBackoff), blocker.clone()),
            _ => {
                let (phase, cause) = of_workload(site, &pods);
                (phase, blocker.clone().filter(|cause| cause.reason != UNKNOWN || site.live.is_none()).or(cause))
            }
        };
        Self { site, pods, blocker: blocker.filter(|cause| cause.is_trouble), phase, cause }
    }

    /// Matched by name. A status from 2023 has no list, and speaks for the first environment.
    fn stored(&self) -> Value {
        let status = &self.site.of.instance["status"];
        match status["environments"].is_blank() && self.site.index == 0 {
            true => json!({"initialReadyTime": status["initialReadyTime"]}),
            false => status["environments"].find("name", &self.site.environment.name).clone(),
        }
    }

    /// The Instance's age, if the environment is ready for the first time.
    fn first_ready(&self) -> Option<i64> {
        let age = || Some((self.site.of.cx.now.as_second() - self.site.of.instance.created()?.as_second()).max(0));
        (self.phase == Some(Phase::Ready) && self.stored()["initialReadyTime"].is_blank()).then(age)?
    }

    fn ip(&self) -> Option<String> {
        let service = self.site.of.owned(&SERVICE, &self.site.name).filter(|_| self.site.of.spec.is_running())?;
        let of_pod =
            || self.pods.iter().filter(|pod| pod::is_live(pod)).find_map(|pod| pod["status"]["podIP"].as_str());
        service["spec"]["clusterIP"].as_str().filter(|ip| *ip != "None").or_else(of_pod).map(str::to_owned)
    }

    fn entry(&self) -> Value {
        let mut entry = self.stored();
        let is_exposed = self.site.of.spec.is_running() && exposure::is_accepted(self.site);
        json_patch::merge(
            &mut entry,
            &json!({"name": self.site.environment.name, "phase": self.phase, "ip": self.ip(), "expositionAccepted": is_exposed}),
        );
        if let Some(age) = self.first_ready() {
            entry.set(&["initialReadyTime"], duration::go_style(age.unsigned_abs()));
        }
        entry
    }

    fn milestone(&self) -> Option<Value> {
        let (environment, resolved) = (self.site.environment, self.site.of);
        let labels = json!({
            "workspace": resolved.template.spec.workspace.name,
            "template": resolved.spec.template.name,
            "environment": environment.name,
            "type": environment.environment_type,
            "persistent": environment.persistent.to_string(),
        });
        self.first_ready()
            .filter(|age| *age <= LONGEST_OBSERVED_SECONDS)
            .map(|age| json!({"labels": labels, "seconds": age}))
    }

    fn notices(&self) -> Vec<Notice> {
        let Some(blocker) = &self.blocker else { return Vec::new() };
        let detail = match blocker.reason {
            QUOTA_EXCEEDED => Some("Resource quota exceeded, retrying automatically"),
            "SharedVolumeNotFound" => Some(blocker.message.as_str()),
            _ => None,
        };
        let failed = format!("Failed to enforce environment {}", self.site.environment.name);
        [failed.as_str()]
            .into_iter()
            .chain(detail)
            .map(|message| Notice::warning(ENFORCEMENT_FAILED, message))
            .collect()
    }
}

/// The phase, and why it is not `Ready`.
fn of_workload(site: &Site, pods: &[Object]) -> (Option<Phase>, Option<Cause>) {
    let (view, is_running) = (site.of.cx.view, site.of.spec.is_running());
    let stopped = Cause::waiting(cause::STOPPED, "it is stopped; set spec.running to start it");
    let Some((resource, live)) = site.live.as_ref().filter(|_| is_running || site.is_persistent()) else {
        return if is_running { (None, Some(cause::starting())) } else { (Some(Phase::Off), Some(stopped)) };
    };
    let guest =
        if **resource == MACHINE { view.get(&RUNNING_MACHINE, live.namespace(), live.name()).found() } else { None };
    let phase = match *resource {
        resource if *resource == DEPLOYMENT => Some(phase::of_deployment(live)),
        resource if *resource == MACHINE => phase::of_machine(live, guest.as_ref()),
        _ => phase::of_guest(live),
    };
    let cause = match phase {
        _ if !is_running => Some(stopped),
        Some(Phase::Ready) => None,
        _ if **resource == DEPLOYMENT => Some(cause::diagnose(view, live, pods)),
        _ => Some(of_machine(live, guest.as_ref().unwrap_or(live), phase)),
    };
    (phase, cause)
}

/// In KubeVirt's own words.
fn of_machine(machine: &Object, guest: &Object, phase: Option<Phase>) -> Cause {
    if let Some(refusal) = phase::quota_refusal(guest) {
        return Cause::trouble(
            QUOTA_EXCEEDED,
            refusal.split_once("is forbidden: ").map_or(refusal, |(_, objection)| objection),
        );
    }
    let state = machine["status"]["printableStatus"].as_str().or(machine["status"]["phase"].as_str());
    let complaints = [(machine, "Failure", "True"), (guest, "Synchronized", "False"), (guest, "PodScheduled", "False")];
    let complaint = complaints
        .map(|(object, kind, status)| Some(object.condition(kind)).filter(|condition| condition["status"] == status))
        .into_iter()
        .flatten()
        .next();
    let detail = complaint.map(|condition| format!(": {}", condition["message"].text())).unwrap_or_default();
    let message = state.map_or_else(
        || "KubeVirt has not reported on the machine yet".to_owned(),
        |state| format!("the machine is {state} and not ready{detail}"),
    );
    match matches!(phase, Some(Phase::Failed | Phase::CreationLoopBackoff))
        || complaint.is_some()
        || state.is_some_and(|state| state.starts_with("Error"))
    {
        true => Cause::trouble("MachineFailing", message),
        false => Cause::waiting(cause::STARTING, message),
    }
}
