//! `berth plan`: the engine's own decisions, shown and not carried out.

mod baseline;
mod logins;
mod reach;
mod rivals;
mod simulation;

use std::process::ExitCode;
use std::time::Duration;

use anyhow::bail;
use clap::ArgMatches;
use serde::Serialize;
use serde_json::json;

use self::simulation::{Action, Item, adopt, simulate};
use super::{Format, counted, print, print_json, printable};
use crate::admission::review::review;
use crate::cluster::cache::Cache;
use crate::cluster::client::{Client, Fence};
use crate::cluster::kubeconfig::Choice;
use crate::cluster::view::CacheView;
use crate::cluster::watch;
use crate::engine::decide::{ChildDecision, Unwritten, actions};
use crate::engine::tasks::LiveCluster;
use crate::framework::dynamic::{AnyKind, AnyParent, Kinds};
use crate::framework::store::State;
use crate::framework::view::{Context, Unknown, View};
use crate::k8s::json::Json;
use crate::k8s::names::namespace_setting;
use crate::k8s::object::Object;
use crate::kinds::open_routes;
use crate::workspace::lifecycle::forecast::{self, Forecast};
use crate::workspace::lifecycle::prober::{ActivityProber, ProbeMode};
use crate::workspace::lifecycle::{PolicySubject, Reading};

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    baseline: baseline::Options,
    /// Plan only for the objects of this namespace [default: all of them]
    #[arg(short, long, value_parser = namespace_setting)]
    namespace: Option<String>,
    #[command(flatten)]
    cluster: Choice,
    /// How to print the plan
    #[arg(short, long, value_enum, default_value = "text")]
    output: Format,
}

/// The lines of the plan for one object.
#[derive(Serialize)]
struct Entry {
    kind: &'static str,
    namespace: String,
    name: String,
    items: Vec<Item>,
}

/// `given` has the settings that the user gave.
pub async fn run(options: &Options, given: &ArgMatches) -> anyhow::Result<ExitCode> {
    // A fence that was never raised lets no write through.
    let client = Client::connect(&options.cluster, Default::default()).await?.fenced(Fence::default());
    let (setup, mut settings) = baseline::setup(&options.baseline, given, &client).await?;
    let kinds = &setup.kinds;
    let (upstream, mut unchecked) = rivals::find(&client, kinds).await;
    unchecked.append(&mut settings.unchecked);
    let refusal = open_routes::refuse(kinds, &setup.shared).err().map(|why| why.to_string());
    unchecked.extend(settings.gate.as_ref().and_then(logins::doubt_about_addresses));
    let cache = Cache::keeping_everything(kinds.scope());
    // The watches end with the first lists, which leaves a snapshot that the simulated writes can go into.
    tokio::select! {
        () = watch::run(client.clone(), cache.clone()) => bail!("cannot read the cluster"),
        () = tokio::time::sleep(Duration::from_secs(300)) => bail!("the cluster could not be read within five minutes"),
        () = cache.listed(cache.watched().collect()) => {}
    }
    if let Some(State::Refused(why)) =
        cache.watched().filter_map(|resource| cache.state(resource)).find(|state| state.is_refused())
    {
        bail!("a plan needs to read all that berth does: {why}");
    }
    let cluster = LiveCluster { client: client.clone(), cache: cache.clone() };
    let prober = ActivityProber::new(&setup.shared.lifecycle.signals, kinds, ProbeMode::Command)?;
    prober.once(options.namespace.as_deref().unwrap_or_default(), &cluster).await;
    let (mut entries, mut objects) = (Vec::new(), 0);
    for kind in kinds.admitted() {
        let resource = kind.info().resource;
        let stored = CacheView::new(&cache).list(resource, options.namespace.as_deref().unwrap_or_default())?;
        for object in stored.iter().map(|stored| stored.object()).filter(|object| !object.is_terminating()) {
            let items = items_of(kinds, &**kind, &object, &client, &cache).await?;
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
    let (stops, unknown) = (count(Action::Stop), count(Action::Unknown));
    let cutoffs = entries.iter().flat_map(|entry| &entry.items).filter(|item| item.cuts_off).count();
    if options.output == Format::Json {
        print_json(
            &json!({"objects": entries, "upstream": upstream, "unchecked": unchecked, "restarts": restarts, "deletions": deletions, "stops": stops, "cutoffs": cutoffs, "refusal": refusal, "settings": settings}),
        );
    } else {
        for Entry { kind, namespace, name, items } in &entries {
            let lines: String = items
                .iter()
                .map(|item| format!("  {:<8} {}\n", json!(item.action).text(), printable(&item.detail)))
                .collect();
            print(&format!("{kind} {namespace}/{name}\n{lines}\n"));
        }
        let own = settings.overridden.join(", ");
        let own = if own.is_empty() { own } else { format!(", with your own {own}") };
        print(&format!("Settings: {}{own}.\n", settings.source));
        refusal.iter().for_each(|why| print(&format!("berth would refuse to start: {why}.\n")));
        upstream.iter().for_each(|line| print(&format!("Still live: {line}\n")));
        unchecked.iter().for_each(|line| print(&format!("Not checked: {line}\n")));
        if stops + unknown > 0 {
            print(&format!(
                "Lifecycle: {} past a limit, and {unknown} that cannot be judged.\n",
                counted(stops, "workspace")
            ));
        }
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
        let place = options.namespace.as_ref().map(|name| format!(" in namespace {name}")).unwrap_or_default();
        print(&format!("{}{place}: {totals}. Nothing was written.\n", counted(objects, "object")));
    }
    Ok(if restarts + deletions + stops + cutoffs > 0 || refusal.is_some() {
        ExitCode::FAILURE
    } else {
        ExitCode::SUCCESS
    })
}

async fn items_of(
    kinds: &Kinds,
    kind: &dyn AnyKind,
    object: &Object,
    client: &Client,
    cache: &Cache,
) -> anyhow::Result<Vec<Item>> {
    let (view, parsed) = (CacheView::new(cache), kind.parse(object.clone()));
    let findings = view.resolve(client, |cx| review(kinds, &parsed, None, cx).findings).await;
    let errors = findings.iter().filter(|finding| finding.is_error());
    let mut items: Vec<_> = errors.map(|finding| Item::new(Action::Refuse, finding.to_string())).collect();
    items.extend(view.resolve(client, |cx| foresee(&*parsed.parent, cx)).await.ok().flatten());
    let look = |cx: Context| {
        if !kind.serves(object.namespace(), cx)? {
            return Ok(None);
        }
        let actions = actions(&parsed, parsed.parent.plan(cx)?, &Unwritten::new(), cx);
        let existing = |ChildDecision { child, .. }: &ChildDecision| {
            let live = cx.view.get(child.resource, object.namespace(), child.name())?.map(|live| live.object());
            Ok(live.filter(|live| live.metadata().is_controlled_by(parsed.parent.metadata())))
        };
        let existing = actions.decisions.iter().map(existing).collect::<Result<Vec<_>, Unknown>>()?;
        actions.plan.unknown().map_or(Ok(Some((actions, existing))), Err)
    };
    let gap = || format!("the API server did not answer about something that {} needs", object.name());
    if let Some((actions, _)) = anyhow::Context::with_context(view.resolve(client, look).await, gap)? {
        for adoption in actions.adoptions {
            let orphan = view.get(adoption.resource, object.namespace(), &adoption.live.name)?;
            items.extend(orphan.map(|orphan| adopt(adoption, orphan.object(), cache)));
        }
    }
    // A second round shows what the first makes due, such as the old route going once the new one exists.
    for round in 0..2 {
        let Some((actions, existing)) = anyhow::Context::with_context(view.resolve(client, look).await, gap)? else {
            break;
        };
        for item in simulate(kind.info().resource, object, actions, &existing, cache) {
            if (round == 0 || matches!(item.action, Action::Delete | Action::Restart)) && !items.contains(&item) {
                items.push(item);
            }
        }
    }
    anyhow::ensure!(!view.has_failed_fetches(), gap());
    Ok(items)
}

/// Returns the line that says what the lifecycle policy would make of the object.
fn foresee(parent: &dyn AnyParent, cx: Context) -> Result<Option<Item>, Unknown> {
    let is_served = parent.kind().serves(&parent.metadata().namespace, cx)?;
    let Some(workspace) = PolicySubject::of(parent, cx)?.filter(|_| is_served) else { return Ok(None) };
    Ok(forecast::of(&workspace, Reading::latest(&workspace, cx)?.as_ref(), cx.now).map(|forecast| match forecast {
        Forecast::Stop(why) => Item::new(Action::Stop, why),
        Forecast::Unknown(why) => Item::new(Action::Unknown, why),
    }))
}
