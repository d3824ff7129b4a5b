//! `berth open`: prints an object's URL. If the object has no route, forwards a local port to it and prints the local
//! URL.

mod destination;
mod forward;

use std::net::Ipv4Addr;
use std::process::ExitCode;

use anyhow::Context;
use tokio::net::TcpListener;

use self::destination::Destination;
use super::target::{Target, TargetArgs};
use super::{note, print, printable};
use crate::framework::dynamic::Kinds;

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    target: TargetArgs,
    /// Forward a local port even if there is a route
    #[arg(long)]
    forward: bool,
    /// The local port to forward, which implies --forward [default: any free one]
    #[arg(long)]
    port: Option<u16>,
}

pub async fn run(options: &Options, kinds: &Kinds) -> anyhow::Result<ExitCode> {
    let target = Target::find(&options.target, kinds).await?;
    let is_unready = target.summary.ready == Some(false);
    if let Some(address) = target.summary.address.as_deref().filter(|_| !options.forward && options.port.is_none()) {
        print(&format!("{}\n", printable(address)));
        if address.starts_with('/') {
            note("Put the address of your cluster's gateway before this path. If you have none, add --forward.");
        }
        return Ok(if is_unready { target.report_failure("is not ready") } else { ExitCode::SUCCESS });
    }
    let Some(destination) = Destination::find(&target).await? else {
        return Ok(target.report_failure("has no running pod"));
    };
    // Connect once first, so that an error such as a missing permission shows before a browser is waiting.
    destination.connect(&target).await.context("cannot forward a port")?.abort();
    let port = options.port.unwrap_or(0);
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await;
    let listener = listener.with_context(|| format!("cannot listen on port {port}; choose another with --port"))?;
    print(&format!("http://{}{}\n", listener.local_addr()?, printable(&destination.path)));
    note(&format!("Forwarding to {destination} until Ctrl-C. Every user of this machine can reach that address."));
    if is_unready {
        target.report_failure("is not ready");
    }
    forward::serve(listener, &target, destination).await
}
