//! `berth plan`: the engine's own decisions, shown and not carried out.

mod fields;
mod rivals;

use std::process::ExitCode;
use std::time::Duration;

use anyhow::bail;
use serde::Serialize;
use serde_json::json;

use self::fields::{brief, changed_fields, differences};
use super::{Format, counted, print, print_json};
use crate::admission::judge::judge;
use crate::cluster::cache::Cache;
use crate::cluster::client::{Client, Fence};
use crate::cluster::reading::Reading;
use crate::cluster::{State, watch};
use crate::engine::decide::{Agenda, Decision, Step, agenda};
use crate::kinds::{Kind, Kinds, Subject, examine};
use crate::model::child::is_stopped;
use crate::model::json::Json;
use crate::model::object::Object;
use crate::model::pod::canonical;
use crate::model::record::Record;
use crate::model::resource::Resource;
use crate::model::view;

#[derive(clap::Args)]
pub struct Options {
    #[arg(short, long, value_enum, default_value = "text")]
    output: Format,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Action {
    Adopt,
    Create,
    Change,
    Restart,
    Delete,
    Pending,
    Blocked,
    Refuse,
}

#[derive(PartialEq, Serialize)]
struct Item {
    action: Action,
    detail: String,
}

#[derive(Serialize)]
struct Entry {
    kind: &'static str,
    namespace: String,
    name: String,
    items: Vec<Item>,
}

pub async fn run(options: &Options, kinds: &Kinds) -> anyhow::Result<ExitCode> {
    // A fence that was never raised lets no write through.
    let client = Client::connect(Default::default()).await?.fenced(Fence::default());
    let (upstream, unchecked) = rivals::find(&client, kinds).await;
    let cache = Cache::new(kinds);
    // The watches end with the first lists, which leaves a snapshot that the simulated writes can go into.
    tokio::select! {
        () = watch::run(client.clone(), cache.clone()) => bail!("cannot read the cluster"),
        () = tokio::time::sleep(Duration::from_secs(300)) => bail!("the cluster could not be read within five minutes"),
        () = cache.settled(cache.watched().collect()) => {}
    }
    if let Some(State::Refused(why)) =
        cache.watched().filter_map(|resource| cache.state(resource)).find(|state| matches!(state, State::Refused(_)))
    {
        bail!("a plan needs to read all that berth does: {why}");
    }
    let (mut entries, mut objects) = (Vec::new(), 0);
    for subject in kinds.subjects() {
        let resource = subject.rules.hooks().resource;
        for object in view::each(&Reading::new(&cache), resource).filter(|object| !object.is_terminating()) {
            let items = items_of(kinds, subject, &object, &client, &cache).await?;
            objects += 1;
            if !items.is_empty() {
                entries.push(Entry {
                    kind: resource.kind,
                    namespace: object.namespace().to_owned(),
                    name: object.name().to_owned(),
                    items,
                });
            }
        }
    }
    let count = |action| entries.iter().flat_map(|entry| &entry.items).filter(|item| item.action == action).count();
    let (restarts, deletions) = (count(Action::Restart), count(Action::Delete));
    if options.output == Format::Json {
        print_json(
            &json!({"objects": entries, "upstream": upstream, "unchecked": unchecked, "restarts": restarts, "deletions": deletions}),
        );
    } else {
        for Entry { kind, namespace, name, items } in &entries {
            let lines: String =
                items.iter().map(|item| format!("  {:<8} {}\n", json!(item.action).text(), item.detail)).collect();
            print(&format!("{kind} {namespace}/{name}\n{lines}\n"));
        }
        upstream.iter().for_each(|line| print(&format!("Still live: {line}\n")));
        unchecked.iter().for_each(|line| print(&format!("Not checked: {line}\n")));
        let totals = [
            (count(Action::Adopt), "adoption"),
            (count(Action::Create), "creation"),
            (count(Action::Change), "change"),
            (count(Action::Pending), "pending update"),
            (count(Action::Blocked), "obstacle"),
            (count(Action::Refuse), "violation"),
            (restarts, "restart"),
            (deletions, "deletion"),
        ];
        let totals = totals.map(|(count, noun)| counted(count, noun)).join(", ");
        print(&format!("{}: {totals}. Nothing was written.\n", counted(objects, "object")));
    }
    Ok(if restarts + deletions > 0 { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

async fn items_of(
    kinds: &Kinds,
    subject: Subject<'_>,
    object: &Object,
    client: &Client,
    cache: &Cache,
) -> anyhow::Result<Vec<Item>> {
    let reading = Reading::new(cache);
    let findings = reading.settle(client, |cx| judge(kinds, subject, object, None, cx).findings).await;
    let mut items: Vec<_> = findings
        .iter()
        .filter(|finding| finding.is_error())
        .map(|finding| Item { action: Action::Refuse, detail: finding.to_string() })
        .collect();
    if let Some(kind) = subject.kind {
        let examined = examine(kind, object.clone());
        // A second round shows what the first makes due, such as the old route going once the new one exists.
        for round in 0..2 {
            let look = |cx: view::Context| {
                let agenda = agenda(kind, &examined, cx)?;
                let existing = |Decision { child, .. }: &Decision| cx.owned(object, child.resource, child.name());
                let existing: Vec<_> = agenda.decisions.iter().map(existing).collect();
                Some((agenda, existing))
            };
            let Some((agenda, existing)) = reading.settle(client, look).await else { break };
            let due = simulate(kind, object, agenda, &existing, cache)
                .into_iter()
                .filter(|item| round == 0 || matches!(item.action, Action::Delete | Action::Restart));
            for item in due {
                if !items.contains(&item) {
                    items.push(item);
                }
            }
        }
    }
    anyhow::ensure!(!reading.has_gaps(), "the API server did not answer about something that {} needs", object.name());
    Ok(items)
}

/// Describes the agenda, and shows its creations and deletions in the cache for what is planned after it.
/// `existing` has the live child of each decision.
fn simulate(kind: &dyn Kind, parent: &Object, agenda: Agenda, existing: &[Option<Object>], cache: &Cache) -> Vec<Item> {
    let is_new_to_berth = parent["status"]["observedGeneration"].is_null()
        && existing.iter().flatten().all(|child| Record::read(child).is_none());
    let mut items = Vec::new();
    let mut add = |action, detail| items.push(Item { action, detail });
    if let Some(amendment) = &agenda.plan.amendment {
        match &amendment.notice {
            Some(notice) => {
                add(Action::Restart, format!("the {} itself is {}", kind.about().resource.kind, notice.message))
            }
            None => add(
                Action::Change,
                format!("the {} itself: {}", kind.about().resource.kind, brief(&changed_fields(&amendment.patch))),
            ),
        }
    }
    agenda.plan.obstacles.iter().for_each(|(_, cause)| add(Action::Blocked, cause.message.clone()));
    for (Decision { child, step, rollout }, live) in agenda.decisions.into_iter().zip(existing) {
        let name = format!("{} {}", child.resource.kind, child.name());
        if live.is_some() && (is_new_to_berth || rollout.adopts) {
            add(Action::Adopt, name.clone());
        }
        match step {
            Step::Create(mut manifest) => {
                manifest.set(&["metadata", "resourceVersion"], u64::MAX.to_string());
                cache.anticipate(child.resource, manifest);
                add(Action::Create, name.clone());
            }
            Step::Patch { patch, .. } => {
                let fields = changed_fields(&patch);
                if is_stopped(&patch) {
                    add(Action::Restart, format!("{name}: it is stopped"));
                } else if rollout.restarts {
                    add(Action::Restart, format!("{name}: {}", rollout.occasion));
                } else if !fields.is_empty() {
                    add(Action::Change, format!("{name}: {}", brief(&fields)));
                }
            }
            Step::Blocked(cause) => add(Action::Blocked, cause.message),
            Step::Keep | Step::Unknown => {}
        }
        if let Some(live) = live.as_ref().filter(|_| rollout.is_pending) {
            let [held, wanted] = [live, &child.manifest].map(|workload| {
                let template = &workload["spec"]["template"];
                json!({"metadata": {"labels": template["metadata"]["labels"], "annotations": template["metadata"]["annotations"]}, "spec": canonical::spec(&template["spec"])})
            });
            let fields = brief(&differences(&held, &wanted, ""));
            add(Action::Pending, format!("{name}: at the next edit, start or refresh, {fields}"));
        }
    }
    let mut delete = |resource: &Resource, object: &Object, why: String| {
        cache.anticipate_deletion(resource, object);
        add(Action::Delete, format!("{} {}{why}", resource.kind, object.name()));
    };
    agenda.prunings.iter().for_each(|(resource, object)| delete(resource, object, String::new()));
    agenda
        .plan
        .deletions
        .iter()
        .for_each(|deletion| delete(deletion.resource, &deletion.object, format!(" ({})", deletion.notice.reason)));
    items
}
