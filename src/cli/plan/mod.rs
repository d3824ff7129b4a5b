//! `berth plan`: runs the engine's decision code against the cluster and prints the result, without writing anything.

mod baseline;
mod entry_points;
mod logins;
mod simulation;
mod upstream_controllers;

use std::process::ExitCode;
use std::time::Duration;

use anyhow::bail;
use clap::ArgMatches;
use serde::Serialize;
use serde_json::json;

use self::simulation::{Action, PlanLine, adopt, simulate};
use super::{Format, counted, print, print_json, printable};
use crate::admission::review::review;
use crate::cluster::cache::Cache;
use crate::cluster::client::{Client, Fence};
use crate::cluster::kubeconfig::ClusterOptions;
use crate::cluster::view::CacheView;
use crate::cluster::watch;
use crate::engine::decide::{ChildDecision, UnwrittenRecords, actions};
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
    cluster: ClusterOptions,
    /// How to print the plan
    #[arg(short, long, value_enum, default_value = "text")]
    output: Format,
}

/// The lines of the plan for one object.
#[derive(Serialize)]
struct ObjectPlan {
    kind: &'static str,
    namespace: String,
    name: String,
    items: Vec<PlanLine>,
}

/// Runs the command. `given` holds the settings from the user's own flags and variables.
pub async fn run(options: &Options, given: &ArgMatches) -> anyhow::Result<ExitCode> {
    // A default `Fence` rejects every write, so this client is read-only.
    let client = Client::connect(&options.cluster, Default::default()).await?.fenced(Fence::default());
    let (setup, mut settings) = baseline::setup(&options.baseline, given, &client).await?;
    let kinds = &setup.kinds;
    let (upstream, mut unchecked) = upstream_controllers::find(&client, kinds).await;
    unchecked.append(&mut settings.unchecked);
    let refusal = open_routes::refuse(kinds, &setup.shared).err().map(|why| why.to_string());
    unchecked.extend(settings.gate.as_ref().and_then(logins::email_verified_warning));
    let cache = Cache::keeping_large_objects(kinds.scope());
    // Run the watches only until their first lists are complete. The cache is then a fixed snapshot, to which the
    // simulated writes are applied.
    tokio::select! {
        () = watch::run(client.clone(), cache.clone()) => bail!("cannot read the cluster"),
        () = tokio::time::sleep(Duration::from_secs(300)) => bail!("the cluster could not be read within five minutes"),
        () = cache.wait_until_listed(cache.watched().collect()) => {}
    }
    if let Some(State::Refused(why)) =
        cache.watched().filter_map(|resource| cache.state(resource)).find(|state| state.is_refused())
    {
        bail!("a plan needs to read all that berth does: {why}");
    }
    let cluster = LiveCluster { client: client.clone(), cache: cache.clone() };
    let prober = ActivityProber::new(&setup.shared.lifecycle.signals, kinds, ProbeMode::Command)?;
    prober.once(options.namespace.as_deref().unwrap_or_default(), &cluster).await;
    let mut entries = Vec::new();
    let mut objects = 0;
    for kind in kinds.admitted() {
        let resource = kind.info().resource;
        let stored = CacheView::new(&cache).list(resource, options.namespace.as_deref().unwrap_or_default())?;
        for object in stored.iter().map(|stored| stored.object()).filter(|object| !object.is_terminating()) {
            let items = plan_lines(kinds, &**kind, &object, &client, &cache).await?;
            objects += 1;
            if !items.is_empty() {
                entries.push(ObjectPlan {
                    kind: resource.kind,
                    namespace: object.namespace().to_owned(),
                    name: object.name().to_owned(),
                    items,
                });
            }
        }
    }
    let count = |action| entries.iter().flat_map(|entry| &entry.items).filter(|line| line.action == action).count();
    let restarts = count(Action::Restart);
    let deletions = count(Action::Delete);
    let stops = count(Action::Stop);
    let unknown = count(Action::Unknown);
    let cutoffs = entries.iter().flat_map(|entry| &entry.items).filter(|line| line.cuts_off_users).count();
    if options.output == Format::Json {
        print_json(
            &json!({"objects": entries, "upstream": upstream, "unchecked": unchecked, "restarts": restarts, "deletions": deletions, "stops": stops, "cutoffs": cutoffs, "refusal": refusal, "settings": settings}),
        );
    } else {
        for ObjectPlan { kind, namespace, name, items } in &entries {
            let lines: String = items
                .iter()
                .map(|line| format!("  {:<8} {}\n", json!(line.action).text(), printable(&line.detail)))
                .collect();
            print(&format!("{kind} {namespace}/{name}\n{lines}\n"));
        }
        let own = settings.overridden.join(", ");
        let own = if own.is_empty() { own } else { format!(", with your own {own}") };
        print(&format!("Settings: {}{own}.\n", settings.source));
        if let Some(why) = &refusal {
            print(&format!("berth would refuse to start: {why}.\n"));
        }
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
        let scope = options.namespace.as_ref().map(|name| format!(" in namespace {name}")).unwrap_or_default();
        print(&format!("{}{scope}: {totals}. Nothing was written.\n", counted(objects, "object")));
    }
    Ok(if restarts + deletions + stops + cutoffs > 0 || refusal.is_some() {
        ExitCode::FAILURE
    } else {
        ExitCode::SUCCESS
    })
}

async fn plan_lines(
    kinds: &Kinds,
    kind: &dyn AnyKind,
    object: &Object,
    client: &Client,
    cache: &Cache,
) -> anyhow::Result<Vec<PlanLine>> {
    let view = CacheView::new(cache);
    let parsed = kind.parse(object.clone());
    let findings = view.resolve(client, |cx| review(kinds, &parsed, None, cx).findings).await;
    let errors = findings.iter().filter(|finding| finding.is_error());
    let mut items: Vec<_> = errors.map(|finding| PlanLine::new(Action::Refuse, finding.to_string())).collect();
    items.extend(view.resolve(client, |cx| lifecycle_line(&*parsed.parent, cx)).await.ok().flatten());
    let decide = |cx: Context| {
        if !kind.serves(object.namespace(), cx)? {
            return Ok(None);
        }
        let actions = actions(&parsed, parsed.parent.plan(cx)?, &UnwrittenRecords::new(), cx);
        let existing = |ChildDecision { child, .. }: &ChildDecision| {
            let live = cx.view.get(child.resource, object.namespace(), child.name())?.map(|live| live.object());
            Ok(live.filter(|live| live.metadata().is_controlled_by(parsed.parent.metadata())))
        };
        let existing = actions.decisions.iter().map(existing).collect::<Result<Vec<_>, Unknown>>()?;
        actions.plan.unknown().map_or(Ok(Some((actions, existing))), Err)
    };
    let fetch_error = || format!("the API server did not answer about something that {} needs", object.name());
    if let Some((actions, _)) = anyhow::Context::with_context(view.resolve(client, decide).await, fetch_error)? {
        for adoption in actions.adoptions {
            let orphan = view.get(adoption.resource, object.namespace(), &adoption.live.name)?;
            items.extend(orphan.map(|orphan| adopt(adoption, orphan.object(), cache)));
        }
    }
    // Simulate two passes. The second shows the deletions and restarts that follow from the first one's writes, such as
    // an old route being deleted once the new one exists.
    for pass in 0..2 {
        let Some((actions, existing)) = anyhow::Context::with_context(view.resolve(client, decide).await, fetch_error)?
        else {
            break;
        };
        for line in simulate(kind.info().resource, object, actions, &existing, cache) {
            if (pass == 0 || matches!(line.action, Action::Delete | Action::Restart)) && !items.contains(&line) {
                items.push(line);
            }
        }
    }
    anyhow::ensure!(!view.has_failed_fetches(), fetch_error());
    Ok(items)
}

/// Returns a line if the lifecycle policy would stop the object, or cannot tell whether it would.
fn lifecycle_line(parent: &dyn AnyParent, cx: Context) -> Result<Option<PlanLine>, Unknown> {
    let is_served = parent.kind().serves(&parent.metadata().namespace, cx)?;
    let Some(subject) = PolicySubject::of(parent, cx)?.filter(|_| is_served) else { return Ok(None) };
    Ok(forecast::of(&subject, Reading::latest(&subject, cx)?.as_ref(), cx.now).map(|forecast| match forecast {
        Forecast::Stop(why) => PlanLine::new(Action::Stop, why),
        Forecast::Unknown(why) => PlanLine::new(Action::Unknown, why),
    }))
}
