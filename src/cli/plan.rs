//! `berth plan`: the engine's own decisions, shown and not carried out.

use std::collections::BTreeSet;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, bail};
use jiff::Timestamp;
use serde::Serialize;
use serde_json::{Value, json};

use super::{Format, counted, print, print_json};
use crate::admission::judge::judge;
use crate::cluster::cache::Cache;
use crate::cluster::client::{Client, Fence};
use crate::cluster::reading::Reading;
use crate::cluster::{State, watch};
use crate::engine::decide::{Agenda, Decision, Step, agenda};
use crate::install::NAME;
use crate::kinds::{Kind, Kinds, Subject, examine};
use crate::model::json::Json;
use crate::model::object::{Object, time};
use crate::model::resource::{LEASE, MUTATING_WEBHOOKS, Resource, VALIDATING_WEBHOOKS};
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
    let upstream = upstream(&client, kinds).await?;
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
        print_json(&json!({"objects": entries, "upstream": upstream, "restarts": restarts, "deletions": deletions}));
    } else {
        for Entry { kind, namespace, name, items } in &entries {
            let lines: String =
                items.iter().map(|item| format!("  {:<8} {}\n", json!(item.action).text(), item.detail)).collect();
            print(&format!("{kind} {namespace}/{name}\n{lines}\n"));
        }
        upstream.iter().for_each(|line| print(&format!("Still live: {line}\n")));
        let totals = [
            (objects, "object"),
            (count(Action::Adopt), "adoption"),
            (restarts, "restart"),
            (deletions, "deletion"),
            (count(Action::Refuse), "violation"),
        ];
        print(&format!("{}. Nothing was written.\n", totals.map(|(count, noun)| counted(count, noun)).join(", ")));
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
            let Some(agenda) = reading.settle(client, |cx| agenda(kind, &examined, cx)).await else { break };
            let due = simulate(kind, agenda, cache)
                .into_iter()
                .filter(|item| round == 0 || matches!(item.action, Action::Delete | Action::Restart));
            items.extend(due.filter(|item| !items.contains(item)).collect::<Vec<_>>());
        }
    }
    anyhow::ensure!(!reading.has_gaps(), "the API server did not answer about something that {} needs", object.name());
    Ok(items)
}

/// Describes the agenda, and shows its creations and deletions in the cache for what is planned after it.
fn simulate(kind: &dyn Kind, agenda: Agenda, cache: &Cache) -> Vec<Item> {
    let mut items = Vec::new();
    let mut add = |action, detail| items.push(Item { action, detail });
    if let Some(amendment) = &agenda.plan.amendment {
        match &amendment.notice {
            Some(notice) => {
                add(Action::Restart, format!("the {} itself is {}", kind.about().resource.kind, notice.message))
            }
            None => add(
                Action::Change,
                format!("the {} itself: {}", kind.about().resource.kind, changed_fields(&amendment.patch)),
            ),
        }
    }
    agenda.plan.obstacles.iter().for_each(|(_, cause)| add(Action::Blocked, cause.message.clone()));
    for Decision { child, step, rollout } in agenda.decisions {
        let name = format!("{} {}", child.resource.kind, child.name());
        match step {
            Step::Create(mut manifest) => {
                manifest.set(&["metadata", "resourceVersion"], u64::MAX.to_string());
                cache.anticipate(child.resource, manifest);
                add(Action::Create, name.clone());
            }
            Step::Patch { patch, .. } => {
                let stops = patch["spec"]["replicas"] == 0
                    || patch["spec"]["running"] == false
                    || patch["spec"]["runStrategy"] == "Halted";
                let action = match () {
                    () if rollout.restarts || stops => Action::Restart,
                    () if rollout.adopts => Action::Adopt,
                    () => Action::Change,
                };
                add(
                    action,
                    format!("{name}: {}{}", changed_fields(&patch), if stops { ", which stops it" } else { "" }),
                );
            }
            Step::Blocked(cause) => add(Action::Blocked, cause.message),
            Step::Keep | Step::Unknown => {}
        }
        if rollout.is_pending {
            add(
                Action::Pending,
                format!(
                    "{name}: its pod template differs from berth's, and stays until the next edit, start or refresh"
                ),
            );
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

/// Names only, since the values may be a Secret's.
fn changed_fields(patch: &Value) -> String {
    let fields = patch.entries().flat_map(|(top, value)| match value.as_object() {
        Some(members) => members.keys().map(|member| format!("{top}.{member}")).collect(),
        None => vec![top.clone()],
    });
    fields.collect::<BTreeSet<_>>().into_iter().collect::<Vec<_>>().join(", ")
}

/// The webhooks and Leases of the controllers that berth replaces.
async fn upstream(client: &Client, kinds: &Kinds) -> anyhow::Result<Vec<String>> {
    let mut live = Vec::new();
    let hooks = || kinds.subjects().map(|subject| subject.rules.hooks());
    let is_replaced = |name: &str| {
        hooks().flat_map(|hooks| hooks.mutate.into_iter().chain([hooks.validate])).any(|(ours, _)| ours == name)
    };
    for resource in [&MUTATING_WEBHOOKS, &VALIDATING_WEBHOOKS] {
        let visit = |configuration: Object| {
            let names = configuration["webhooks"].items().iter().map(|webhook| webhook["name"].text());
            let theirs = names.filter(|name| configuration.name() != NAME && is_replaced(name));
            live.extend(theirs.map(|name| {
                format!(
                    "webhook {name} in {} {}. Remove it when its controller stops, or it blocks every write",
                    resource.kind,
                    configuration.name()
                )
            }));
        };
        client.scan(resource, "", "", visit).await.with_context(|| format!("cannot list {}", resource.plural))?;
    }
    let visit = |lease: Object| {
        let expires = time(&lease["spec"]["renewTime"])
            .map(|renewed| renewed.as_second() + lease["spec"]["leaseDurationSeconds"].number());
        let is_held = !lease["spec"]["holderIdentity"].is_blank() && expires > Some(Timestamp::now().as_second());
        let owner = kinds.iter().map(Kind::about).find(|about| is_held && about.upstream_lease == Some(lease.name()));
        live.extend(owner.map(|about| {
            format!(
                "Lease {}/{} of the {} controller. Stop it before berth starts",
                lease.namespace(),
                lease.name(),
                about.resource.kind
            )
        }));
    };
    client.scan(&LEASE, "", "", visit).await.context("cannot list leases")?;
    Ok(live)
}
