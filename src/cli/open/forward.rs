//! Forwards each local connection to the server's pod.

use std::cell::RefCell;
use std::process::ExitCode;

use anyhow::{Context, bail};
use futures::TryStreamExt;
use tokio::net::{TcpListener, TcpStream};

use super::destination::Destination;
use crate::cli::note;
use crate::cli::target::Target;

/// Runs until the process is ended. A connection that fails is reported and affects no other.
pub async fn serve(listener: TcpListener, target: &Target<'_>, destination: Destination) -> anyhow::Result<ExitCode> {
    let destination = RefCell::new(destination);
    let connections = futures::stream::poll_fn(|cx| listener.poll_accept(cx).map(Some));
    let each = async |(local, _)| {
        if let Err(error) = forward_connection(local, target, &destination).await {
            note(&format!("A connection failed: {error:#}"));
        }
        Ok(())
    };
    connections.try_for_each_concurrent(None, each).await.context("cannot take a connection")?;
    Ok(ExitCode::SUCCESS)
}

async fn forward_connection(
    mut local: TcpStream,
    target: &Target<'_>,
    latest: &RefCell<Destination>,
) -> anyhow::Result<()> {
    let mut destination = latest.borrow().clone();
    let mut forwarder = match destination.connect(target).await {
        Ok(forwarder) => forwarder,
        // The pod may have been replaced.
        Err(_) => {
            destination = Destination::find(target).await?.context("no pod is running now")?;
            latest.replace(destination.clone());
            destination.connect(target).await?
        }
    };
    let streams = forwarder.take_stream(destination.port).zip(forwarder.take_error(destination.port));
    let (mut remote, failure) = streams.context("the port is not forwarded")?;
    local.set_nodelay(true)?;
    let failure = tokio::select! {
        biased;
        Some(failure) = failure => Some(failure),
        // Browsers often drop connections, so a copy error is not reported.
        _ = tokio::io::copy_bidirectional(&mut local, &mut remote) => None,
    };
    forwarder.abort();
    if let Some(failure) = failure {
        bail!("{destination}: {failure}");
    }
    Ok(())
}
