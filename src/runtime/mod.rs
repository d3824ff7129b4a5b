//! The process: starts each part, and ends them in an order that fails no admission call.

mod health;
mod lease;
pub mod logging;
pub mod metrics;
mod ops;
mod server;

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use tokio::net::TcpListener;
use tokio::signal::unix::{SignalKind, signal};
use tokio::task::JoinSet;
use tracing::info;

pub use self::health::Gate;
use self::health::Health;
use self::lease::Election;
use self::metrics::Metrics;
use self::server::Lifecycle;
use crate::admission::{self, Admission};
use crate::cluster::cache::Cache;
use crate::cluster::client::Client;
use crate::cluster::watch;
use crate::engine::{self, Engine};
use crate::kinds::Kinds;
use crate::model::duration;
use crate::{companions, pki};

#[derive(Clone, Debug, clap::Args)]
#[group(id = "runtime")]
pub struct Settings {
    /// Where admission is served, over TLS
    #[arg(long, default_value = "0.0.0.0:9443", value_name = "ADDRESS")]
    webhook_addr: SocketAddr,
    /// Where /metrics, /healthz and /readyz are served
    #[arg(long, default_value = "0.0.0.0:8080", value_name = "ADDRESS")]
    ops_addr: SocketAddr,
    /// How long the others wait for a leader that has gone silent
    #[arg(long, default_value = "15s", value_name = "DURATION", value_parser = lease::duration_setting)]
    lease_duration: Duration,
    /// How long admission goes on after SIGTERM, while the API server learns that this replica is leaving
    #[arg(long, default_value = "0s", value_name = "DURATION", value_parser = |text: &str| duration::parse(text).ok_or("expected a duration such as 10s"))]
    shutdown_delay: Duration,
    #[command(flatten)]
    pki: pki::Settings,
    #[command(flatten)]
    admission: admission::Settings,
    #[command(flatten)]
    engine: engine::Settings,
    #[command(flatten)]
    pub logging: logging::Settings,
}

pub async fn run(settings: Settings, namespace: String, kinds: Kinds) -> anyhow::Result<()> {
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    let metrics = Metrics::new(&kinds);
    let client = Client::connect(metrics.api_calls()).await?;
    let (cache, health, lifecycle) = (Cache::new(&kinds), Health::default(), Lifecycle::default());
    let (webhook_listener, ops_listener) =
        (listen(settings.webhook_addr, "--webhook-addr").await?, listen(settings.ops_addr, "--ops-addr").await?);
    let (tls, certificates) =
        pki::start(&settings.pki, &namespace, &kinds, &client, &metrics, health.gate("certificate"))?;

    // None of these ends by itself, so one that does has panicked and takes the process with it.
    let mut parts = JoinSet::new();
    parts.spawn(certificates);
    parts.spawn(watch::run(client.clone(), cache.clone()));
    parts.spawn(health::follow_cache(cache.clone(), health.gate("caches")));
    let ops = ops::router(health.clone(), metrics.clone(), cache.clone(), kinds.clone());
    parts.spawn(server::serve(ops_listener, None, ops, Lifecycle::default()));
    let admission =
        Admission { kinds: kinds.clone(), client: client.clone(), cache: cache.clone(), settings: settings.admission };
    let webhooks = tokio::spawn(server::serve(
        webhook_listener,
        Some(tls),
        admission::router::router(admission, &metrics),
        lifecycle.clone(),
    ));
    info!(webhooks = %settings.webhook_addr, ops = %settings.ops_addr, namespace, "started");

    let election = Election::new(client, namespace, settings.lease_duration, metrics.clone());
    let delay = tokio::select! {
        () = election.run(|client| lead(client, &kinds, &cache, &metrics, &settings.engine)) => anyhow::bail!("a reconciler stopped unexpectedly"),
        ended = parts.join_next() => anyhow::bail!("a part of berth stopped unexpectedly: {ended:?}"),
        _ = terminate.recv() => settings.shutdown_delay,
        _ = interrupt.recv() => Duration::ZERO,
    };

    info!("shutting down");
    let _leaving = health.gate("shutting down");
    lifecycle.draining.cancel();
    tokio::join!(election.release(), tokio::time::sleep(delay));
    lifecycle.closing.cancel();
    let _ = tokio::time::timeout(Duration::from_secs(10), webhooks).await;
    info!("stopped");
    Ok(())
}

async fn listen(address: SocketAddr, flag: &str) -> anyhow::Result<TcpListener> {
    TcpListener::bind(address).await.with_context(|| format!("cannot listen on {address} ({flag})"))
}

/// All that only the leader does. Dropping it ends it.
async fn lead(client: Client, kinds: &Kinds, cache: &Arc<Cache>, metrics: &Arc<Metrics>, settings: &engine::Settings) {
    let mut tasks = JoinSet::new();
    for engine in Engine::all(kinds, &client, cache, metrics, settings) {
        tasks.spawn(engine::controller::run(engine));
    }
    for kind in kinds.iter() {
        for companion in kind.companions() {
            tasks.spawn(companions::run(companion, kind.about(), client.clone(), cache.clone()));
        }
    }
    tasks.join_next().await;
}
