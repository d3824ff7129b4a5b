//! `berth stop`, `berth start` and `berth keep`. Each is one patch, which kubectl could make too.

use std::pin::pin;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::Context;
use futures::StreamExt;
use jiff::Timestamp;
use serde_json::{Value, json};

use super::workspace::{Target, Workspace};
use super::{note, print};
use crate::cluster::streams::Change;
use crate::engine::summary::Summary;
use crate::framework::dynamic::Kinds;
use crate::framework::info::StopSwitch;
use crate::k8s::api_error::ErrorKind;
use crate::k8s::duration;
use crate::k8s::meta::stamp;
use crate::k8s::object::Object;
use crate::workspace::lifecycle::{KEEP_UNTIL, start_patch, stop_patch};
use crate::workspace::state::Phase;

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    target: Target,
    /// Return only once it has happened
    #[arg(long)]
    wait: bool,
    /// How long to wait
    #[arg(long, default_value = "10m", value_name = "DURATION", value_parser = duration::setting, requires = "wait")]
    timeout: Duration,
}

#[derive(clap::Args)]
pub struct KeepOptions {
    #[command(flatten)]
    target: Target,
    /// How long from now it is not to be stopped as idle, such as 12h
    #[arg(long = "for", value_name = "DURATION", value_parser = duration::setting)]
    length: Duration,
}

pub async fn stop(options: &Options, kinds: &Kinds) -> anyhow::Result<ExitCode> {
    let (workspace, switch) = find(&options.target, kinds).await?;
    if workspace.is_running {
        let user = workspace.client.user_name().await;
        apply(&workspace, stop_patch(switch, Timestamp::now(), user.as_deref())).await?;
    }
    if options.wait {
        let pods_go = async {
            while workspace.pods().await?.iter().any(|pod| !pod.is_finished()) {
                tokio::time::sleep(Duration::from_secs(1)).await;
            }
            anyhow::Ok(())
        };
        let Ok(result) = tokio::time::timeout(options.timeout, pods_go).await else {
            note(&format!("{workspace} is stopped, but still has a pod after {}", duration::compact(options.timeout)));
            return Ok(ExitCode::FAILURE);
        };
        result?;
    }
    print(&format!("{workspace} {}\n", if workspace.is_running { "stopped" } else { "is already stopped" }));
    Ok(ExitCode::SUCCESS)
}

pub async fn start(options: &Options, kinds: &Kinds) -> anyhow::Result<ExitCode> {
    let (workspace, switch) = find(&options.target, kinds).await?;
    if !workspace.is_running {
        apply(&workspace, start_patch(switch)).await?;
    }
    print(&format!("{workspace} {}\n", if workspace.is_running { "is already started" } else { "started" }));
    if !options.wait {
        return Ok(ExitCode::SUCCESS);
    }
    let outcome = tokio::time::timeout(options.timeout, until_ready(&workspace)).await;
    let trouble = match outcome {
        Ok(Ok(None)) => {
            print(&format!("{workspace} is ready\n"));
            return Ok(ExitCode::SUCCESS);
        }
        Ok(trouble) => trouble?.unwrap_or_default().to_owned(),
        Err(_) => format!("is not ready after {}", duration::compact(options.timeout)),
    };
    note(&format!("{workspace} {trouble}"));
    Ok(ExitCode::FAILURE)
}

/// Tells each step on the way. Returns what has happened instead, if it can no longer become ready.
async fn until_ready(workspace: &Workspace<'_>) -> anyhow::Result<Option<&'static str>> {
    let mut changes = pin!(workspace.client.follow(workspace.kind.info().resource, &workspace.metadata.namespace));
    let (is_it, mut told) = (|object: &Object| object.uid() == workspace.metadata.uid, String::new());
    while let Some(change) = changes.next().await {
        match change {
            Ok(Change::Seen(object)) if is_it(&object) => {
                let Summary { phase, message, .. } = Summary::of(workspace.kind, object);
                match phase {
                    Phase::Stopped => return Ok(Some("has been stopped again")),
                    Phase::Ready => return Ok(None),
                    Phase::Starting | Phase::Failing if message != told => {
                        note(&message);
                        told = message;
                    }
                    _ => {}
                }
            }
            Ok(Change::Deleted(object)) if is_it(&object) => return Ok(Some("has been deleted")),
            Err(error) if error.kind == ErrorKind::Forbidden => return Err(error).context("cannot watch it"),
            _ => {}
        }
    }
    anyhow::bail!("the watch ended")
}

pub async fn keep(options: &KeepOptions, kinds: &Kinds) -> anyhow::Result<ExitCode> {
    let (workspace, _) = find(&options.target, kinds).await?;
    let until = stamp(Timestamp::now() + options.length);
    let warnings = apply(&workspace, json!({"metadata": {"annotations": {KEEP_UNTIL: until}}})).await?;
    let limit = if warnings > 0 { ", as far as the warning above allows" } else { "" };
    print(&format!("{workspace} is kept until {until}{limit}\n"));
    if !workspace.is_running {
        note("It is stopped, and this does not start it.");
    }
    Ok(ExitCode::SUCCESS)
}

async fn find<'a>(target: &Target, kinds: &'a Kinds) -> anyhow::Result<(Workspace<'a>, StopSwitch)> {
    let workspace = Workspace::find(target, kinds).await?;
    let info = workspace.kind.info();
    let switch = info.stop_switch.with_context(|| format!("a {} cannot be stopped or started", info.resource.kind))?;
    Ok((workspace, switch))
}

/// Shows admission's warnings as kubectl does, and returns their number.
async fn apply(workspace: &Workspace<'_>, patch: Value) -> anyhow::Result<usize> {
    let reply = workspace
        .client
        .patch_unconditionally("berth-cli", workspace.kind.info().resource, workspace.metadata.reference(), patch)
        .await;
    reply.warnings.iter().for_each(|warning| note(&format!("Warning: {warning}")));
    reply.body?;
    Ok(reply.warnings.len())
}
