//! `berth logs`: prints the log of an object's server, or of the init container that keeps the server from starting.

use std::pin::pin;
use std::process::ExitCode;

use anyhow::{Context, bail};
use futures::AsyncReadExt;
use kube::api::LogParams;

use super::target::{Pod, Target, TargetArgs};
use super::{note, write};
use crate::framework::dynamic::Kinds;
use crate::k8s::pod::ContainerStatus;

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    target: TargetArgs,
    /// Go on printing until the container ends
    #[arg(short, long)]
    follow: bool,
    /// Print the last run that ended, as after a crash
    #[arg(short, long)]
    previous: bool,
    /// A container in any of the object's pods [default: the server, or the init container that it waits for]
    #[arg(short, long, value_name = "NAME")]
    container: Option<String>,
    /// Start with only so many of the last lines [default: all of them]
    #[arg(long, value_name = "LINES")]
    tail: Option<u32>,
}

pub async fn run(options: &Options, kinds: &Kinds) -> anyhow::Result<ExitCode> {
    let target = Target::find(&options.target, kinds).await?;
    let pods = target.pods().await?;
    let Some(first) = pods.first() else { return Ok(target.report_failure("has no pod")) };
    let wanted =
        options.container.as_deref().unwrap_or_else(|| default_container(first, &target.main_server.container));
    let mut others: Vec<_> = pods.iter().flat_map(Pod::containers).filter(|name| *name != wanted).collect();
    others.sort_unstable();
    others.dedup();
    let Some(pod) = pods.iter().find(|pod| pod.containers().any(|name| name == wanted)) else {
        bail!("there is no container {wanted:?}. There are {}", others.join(", "));
    };
    if options.container.is_none() && !others.is_empty() {
        note(&format!("This is container {wanted} of pod {}. -c shows {}.", pod.metadata.name, others.join(", ")));
    }
    let Some(status) = pod.status_of(wanted).filter(|status| has_run(status)) else {
        return Ok(target.report_failure(&format!("has not started container {wanted}")));
    };
    match status.last_termination() {
        None if options.previous => {
            note(&format!("No run of container {wanted} has ended. Leave out --previous for the one under way."));
            return Ok(ExitCode::FAILURE);
        }
        Some(end) if !options.previous && is_running(status) => {
            note(&format!("An earlier run ended with exit code {}. --previous shows it.", end.exit_code));
        }
        _ => {}
    }
    let params = LogParams {
        container: Some(wanted.to_owned()),
        follow: options.follow,
        // Until a restart is due, the kubelet treats the run that has just ended as the current one, not the previous
        // one.
        previous: options.previous && status.state.terminated().is_none(),
        tail_lines: options.tail.map(i64::from),
        ..LogParams::default()
    };
    let mut log = pin!(target.client.log(&pod.metadata.namespace, &pod.metadata.name, &params).await?);
    let mut buffer = vec![0; 32 << 10];
    loop {
        let length = log.read(&mut buffer).await.context("the log broke off")?;
        if length == 0 || !write(&buffer[..length]) {
            return Ok(ExitCode::SUCCESS);
        }
    }
}

fn is_running(status: &ContainerStatus) -> bool {
    status.state.0.get("running").is_some()
}

fn has_run(status: &ContainerStatus) -> bool {
    is_running(status) || status.last_termination().is_some()
}

/// Returns the container whose log is shown by default. That is the server if it has ever run. Otherwise it is the last
/// init container that has started but has not succeeded or, for a sidecar, is not ready.
fn default_container<'a>(pod: &'a Pod, server: &str) -> &'a str {
    let server = pod.containers().find(|name| *name == server).or(pod.containers().next()).unwrap_or_default();
    if pod.status_of(server).is_some_and(has_run) {
        return server;
    }
    let blocking = pod.spec.init_containers.iter().rev().find_map(|container| {
        let status = pod.status_of(&container.name).filter(|status| has_run(status))?;
        let is_sidecar = container.restart_policy == "Always";
        let has_succeeded = status.state.terminated().is_some_and(|end| end.exit_code == 0);
        let is_done = if is_sidecar { status.ready } else { has_succeeded };
        (!is_done).then_some(container.name.as_str())
    });
    blocking.unwrap_or(server)
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::k8s::read;

    #[test]
    fn the_log_is_the_servers_unless_an_init_container_holds_it_up() {
        let state = |state: &str, details: Value| json!({"state": {state: details}});
        let waiting = state("waiting", json!({}));
        let running = state("running", json!({}));
        let done = state("terminated", json!({"exitCode": 0}));
        let ready = json!({"state": {"running": {}}, "ready": true});
        let looping = json!({"state": {"waiting": {}}, "lastState": {"terminated": {"exitCode": 1}}});
        for (sidecar, setup, server, expected) in [
            (&waiting, &waiting, &waiting, "lab"),
            (&running, &waiting, &waiting, "sidecar"),
            (&ready, &running, &waiting, "setup"),
            (&running, &looping, &waiting, "setup"),
            (&ready, &done, &waiting, "lab"),
            (&looping, &done, &looping, "lab"),
        ] {
            let named = |name: &str, status: &Value| {
                let mut status = status.clone();
                status["name"] = name.into();
                status
            };
            let pod: Pod = read::decode(&json!({
                "spec": {
                    "initContainers": [{"name": "sidecar", "restartPolicy": "Always"}, {"name": "setup"}],
                    "containers": [{"name": "injected"}, {"name": "lab"}],
                },
                "status": {
                    "initContainerStatuses": [named("sidecar", sidecar), named("setup", setup)],
                    "containerStatuses": [named("lab", server)],
                },
            }));
            assert_eq!(default_container(&pod, "lab"), expected, "{sidecar} {setup} {server}");
        }
    }
}
