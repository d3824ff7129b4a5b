//! `berth stop`, for one workspace or for many.

use std::collections::{HashMap, HashSet};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use futures::{StreamExt, stream};
use jiff::Timestamp;

use super::power::Waiting;
use super::target::{Pod, Target, reference};
use super::{Access, note, print};
use crate::cluster::client::Client;
use crate::framework::dynamic::{AnyKind, Kinds};
use crate::k8s::api_error::ErrorKind;
use crate::k8s::duration;
use crate::k8s::resource::POD;
use crate::workspace::lifecycle::stop_patch;

const PATCHES_AT_ONCE: usize = 16;

#[derive(clap::Args)]
pub struct Options {
    /// The objects, such as notebook/lab. With --all or -l, these are only kinds, and the default is every kind
    #[arg(value_name = "KIND/NAME", required_unless_present_any = ["all", "selector"])]
    objects: Vec<String>,
    /// Stop every workspace of the namespace
    #[arg(long, conflicts_with = "selector")]
    all: bool,
    /// Stop those with these labels, such as berth.dev/hub=stats101
    #[arg(short = 'l', long, value_name = "SELECTOR", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    selector: Option<String>,
    #[command(flatten)]
    access: Access,
    #[command(flatten)]
    waiting: Waiting,
}

pub async fn run(options: &Options, kinds: &Kinds) -> anyhow::Result<ExitCode> {
    let is_for_many = options.all || options.selector.is_some();
    // Everything is found before anything is stopped, so that a misspelt name stops nothing.
    let targets = if is_for_many { selected(options, kinds).await? } else { named(options, kinds).await? };
    let Some(first) = targets.first() else {
        note("Nothing that matches is running.");
        return Ok(ExitCode::SUCCESS);
    };
    let user = first.client.user_name().await;
    let results: Vec<_> =
        stream::iter(&targets).map(|it| stop(it, user.as_deref())).buffered(PATCHES_AT_ONCE).collect().await;
    let mut stopped = Vec::new();
    for (target, result) in targets.iter().zip(results) {
        match result {
            Ok(()) => stopped.push(target),
            Err(error) if targets.len() == 1 => return Err(error),
            Err(error) => note(&format!("{target} cannot be stopped: {error:#}")),
        }
    }
    let mut has_failed = stopped.len() < targets.len();
    let mut lingering = Vec::new();
    if let Some(timeout) = options.waiting.limit() {
        lingering = with_pods_after(timeout, &first.client, &first.metadata.namespace, &stopped).await?;
    }
    for (index, target) in stopped.into_iter().enumerate() {
        if lingering.contains(&index) {
            note(&format!(
                "{target} is stopped, but still has a pod after {}",
                duration::compact(options.waiting.timeout)
            ));
            has_failed = true;
        } else {
            print(&format!("{target} {}\n", if target.is_running { "stopped" } else { "is already stopped" }));
        }
    }
    Ok(if has_failed { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

async fn named<'a>(options: &Options, kinds: &'a Kinds) -> anyhow::Result<Vec<Target<'a>>> {
    let mut targets = Vec::new();
    for object in &options.objects {
        let target = Target::named(object, &options.access, kinds).await?;
        target.stop_switch()?;
        targets.push(target);
    }
    Ok(targets)
}

/// Returns the running workspaces that `--all` or `-l` stands for.
async fn selected<'a>(options: &Options, kinds: &'a Kinds) -> anyhow::Result<Vec<Target<'a>>> {
    let mut chosen: Vec<&dyn AnyKind> = Vec::new();
    for word in &options.objects {
        ensure!(!word.contains('/'), "with --all or -l, name only a kind, and not {word}");
        let kind = reference::kind(word, kinds)?;
        ensure!(kind.info().stop_switch.is_some(), "a {} cannot be stopped or started", kind.info().resource.kind);
        chosen.push(kind);
    }
    if chosen.is_empty() {
        chosen.extend(kinds.reconciled().iter().map(|kind| &**kind).filter(|kind| kind.info().stop_switch.is_some()));
    }
    let client = options.access.connect().await?;
    let namespace = options.access.namespace(&client);
    let mut targets = Vec::new();
    let mut has_listed = false;
    for kind in chosen {
        let resource = kind.info().resource;
        let keep = |object| targets.extend(Some(Target::of(&client, kind, object)).filter(|it| it.is_running));
        match client.scan_labelled(resource, namespace, options.selector.as_deref(), keep).await {
            Ok(()) => has_listed = true,
            Err(error)
                if options.objects.is_empty() && (error.is_not_found() || error.kind == ErrorKind::Forbidden) => {}
            Err(error) => return Err(error).with_context(|| format!("cannot list {}", resource.plural)),
        }
    }
    if !has_listed {
        bail!("you may list no workspaces in namespace {namespace}");
    }
    Ok(targets)
}

async fn stop(target: &Target<'_>, user: Option<&str>) -> anyhow::Result<()> {
    if target.is_running {
        target.patch(stop_patch(target.stop_switch()?, Timestamp::now(), user)).await?;
    }
    Ok(())
}

/// Waits until no target has a pod, and returns the indexes of those that still have one after `timeout`.
async fn with_pods_after(
    timeout: Duration,
    client: &Client,
    namespace: &str,
    targets: &[&Target<'_>],
) -> anyhow::Result<Vec<usize>> {
    let deadline = tokio::time::Instant::now() + timeout;
    // The pods of a kind that can be stopped are labelled with their parent's name.
    let indexes: HashMap<_, _> =
        targets.iter().enumerate().map(|(index, it)| ((it.kind.info().name, &*it.metadata.name), index)).collect();
    let kinds: HashMap<_, _> = targets.iter().map(|it| (it.kind.info().name, it.kind.info().workload_of)).collect();
    loop {
        let mut owners = HashSet::new();
        let note_owner = |pod: Pod| {
            for (kind, workload_of) in kinds.iter().filter(|_| !pod.is_finished()) {
                owners.extend(workload_of(&pod.metadata.labels).and_then(|name| indexes.get(&(*kind, name)).copied()));
            }
        };
        client.scan_as(&POD, namespace, note_owner).await.context("cannot list pods")?;
        if owners.is_empty() || tokio::time::Instant::now() >= deadline {
            return Ok(owners.into_iter().collect());
        }
        tokio::time::sleep(Duration::from_secs(1)).await;
    }
}
