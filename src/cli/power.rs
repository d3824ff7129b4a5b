//! `berth start` and `berth keep`. Each is one patch, which kubectl could make too.

use std::pin::pin;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::Context;
use futures::StreamExt;
use jiff::Timestamp;

use super::target::{Target, TargetArgs};
use super::{note, print};
use crate::cluster::streams::Change;
use crate::engine::summary::Summary;
use crate::framework::dynamic::Kinds;
use crate::framework::info::StopSwitch;
use crate::k8s::api_error::ErrorKind;
use crate::k8s::duration;
use crate::k8s::meta::stamp;
use crate::k8s::object::Object;
use crate::workspace::lifecycle::{keep_patch, start_patch};
use crate::workspace::state::Phase;

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    target: TargetArgs,
    #[command(flatten)]
    waiting: Waiting,
}

#[derive(clap::Args)]
pub struct Waiting {
    /// Return only once it has happened
    #[arg(long)]
    wait: bool,
    /// How long to wait
    #[arg(long, default_value = "10m", value_name = "DURATION", value_parser = duration::setting, requires = "wait")]
    pub timeout: Duration,
}

impl Waiting {
    /// Returns how long to wait, if at all.
    pub fn limit(&self) -> Option<Duration> {
        self.wait.then_some(self.timeout)
    }
}

#[derive(clap::Args)]
pub struct KeepOptions {
    #[command(flatten)]
    target: TargetArgs,
    /// How long from now it is not to be stopped as idle, such as 12h
    #[arg(long = "for", value_name = "DURATION", value_parser = duration::setting, required_unless_present = "undo")]
    length: Option<Duration>,
    /// Let it be stopped as idle again
    #[arg(long, conflicts_with = "length")]
    undo: bool,
}

pub async fn start(options: &Options, kinds: &Kinds) -> anyhow::Result<ExitCode> {
    let (target, switch) = find(&options.target, kinds).await?;
    if !target.is_running {
        target.patch(start_patch(switch)).await?;
    }
    print(&format!("{target} {}\n", if target.is_running { "is already started" } else { "started" }));
    let Some(timeout) = options.waiting.limit() else { return Ok(ExitCode::SUCCESS) };
    let outcome = tokio::time::timeout(timeout, until_ready(&target)).await;
    let problem = match outcome {
        Ok(Ok(None)) => {
            print(&format!("{target} is ready\n"));
            return Ok(ExitCode::SUCCESS);
        }
        Ok(problem) => problem?.unwrap_or_default().to_owned(),
        Err(_) => format!("is not ready after {}", duration::compact(timeout)),
    };
    note(&format!("{target} {problem}"));
    Ok(ExitCode::FAILURE)
}

/// Waits until the object is ready, printing each new status message. Returns `None` when it is ready, or the reason if
/// it is stopped or deleted first.
async fn until_ready(target: &Target<'_>) -> anyhow::Result<Option<&'static str>> {
    let mut changes = pin!(target.client.follow(target.kind.info().resource, &target.metadata.namespace));
    let is_target = |object: &Object| object.uid() == target.metadata.uid;
    let mut last_message = String::new();
    while let Some(change) = changes.next().await {
        match change {
            Ok(Change::Seen(object)) if is_target(&object) => {
                let Summary { phase, message, .. } = Summary::of(target.kind, object);
                match phase {
                    Phase::Stopped => return Ok(Some("has been stopped again")),
                    Phase::Ready => return Ok(None),
                    Phase::Starting | Phase::Failing if message != last_message => {
                        note(&message);
                        last_message = message;
                    }
                    _ => {}
                }
            }
            Ok(Change::Deleted(object)) if is_target(&object) => return Ok(Some("has been deleted")),
            Err(error) if error.kind == ErrorKind::Forbidden => return Err(error).context("cannot watch it"),
            _ => {}
        }
    }
    anyhow::bail!("the watch ended")
}

pub async fn keep(options: &KeepOptions, kinds: &Kinds) -> anyhow::Result<ExitCode> {
    let (target, _) = find(&options.target, kinds).await?;
    let Some(length) = options.length else {
        target.patch(keep_patch(None)).await?;
        print(&format!("{target} is not kept\n"));
        return Ok(ExitCode::SUCCESS);
    };
    let until = Timestamp::now() + length;
    let warnings = target.patch(keep_patch(Some(until))).await?;
    let limit = if warnings > 0 { ", as far as the warning above allows" } else { "" };
    print(&format!("{target} is kept until {}{limit}\n", stamp(until)));
    if !target.is_running {
        note("It is stopped, and this does not start it.");
    }
    Ok(ExitCode::SUCCESS)
}

async fn find<'a>(args: &TargetArgs, kinds: &'a Kinds) -> anyhow::Result<(Target<'a>, StopSwitch)> {
    let target = Target::find(args, kinds).await?;
    let switch = target.stop_switch()?;
    Ok((target, switch))
}
