//! Starting and stopping berth's two processes. This file has `berth run`, with admission and the reconcilers, and
//! `gate` has `berth gate`.

pub mod gate;
mod health;
mod idle;
mod lease;
mod listener;
pub mod logging;
mod metrics;
mod ops;
pub mod process;
mod server;

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use prometheus_client::registry::Registry;
use tokio::task::JoinSet;
use tracing::info;

use self::lease::Election;
use self::metrics::Scraper;
use self::process::{Process, listen};
use crate::admission::{self, Admission};
use crate::cluster::cache::Cache;
use crate::cluster::client::Client;
use crate::cluster::metrics::ApiCalls;
use crate::cluster::watch;
use crate::engine::tasks::LiveCluster;

use crate::engine::{self, Engine};
use crate::framework::dynamic::Kinds;
use crate::pki;

use crate::workspace::gated::NetworkTest;
use crate::workspace::lifecycle::prober::{self, ActivityProber, ProbeMode};

#[derive(Clone, Debug, clap::Args)]
#[group(id = "runtime")]
pub struct Settings {
    /// Where admission is served, over TLS. The IPv6 wildcard takes IPv4 too, also on a host without IPv6
    #[arg(long, default_value = "[::]:9443", value_name = "ADDRESS")]
    webhook_addr: SocketAddr,
    /// How long the others wait for a leader that has gone silent
    #[arg(long, default_value = "15s", value_name = "DURATION", value_parser = lease::duration_setting)]
    lease_duration: Duration,
    #[command(flatten)]
    pub process: process::Settings,
    #[command(flatten)]
    pki: pki::Settings,
    #[command(flatten)]
    admission: admission::Settings,
    #[command(flatten)]
    engine: engine::Settings,
}

/// How the leader tests that the cluster enforces NetworkPolicies.
pub struct GateTest {
    pub url: String,
    pub closed_port: u16,
    pub period: Duration,
}

pub async fn run(
    settings: Settings,
    namespace: String,
    kinds: Kinds,
    signals: &prober::Settings,
    gate: Option<GateTest>,
) -> anyhow::Result<()> {
    let mut process = Process::new(&settings.process)?;
    let mut registry = Registry::default();
    let client = Client::connect(&settings.process.cluster, ApiCalls::new(&mut registry)).await?;
    let prober = Arc::new(ActivityProber::new(signals, &kinds, ProbeMode::Leader)?);
    let test = gate.as_ref().map(|gate| NetworkTest::new(&gate.url, gate.closed_port)).transpose()?;
    let network_test = test.map(Arc::new).zip(gate.map(|gate| gate.period));
    let cache = Cache::new(kinds.scope());
    let webhook_listener = listen(settings.webhook_addr, "--webhook-addr")?;
    let report = process.health.add_check("certificate").into_report();
    let (tls, certificates) = pki::start(&settings.pki, &namespace, &kinds, &client, &mut registry, report)?;
    let admission = Admission {
        kinds: kinds.clone(),
        client: client.clone(),
        cache: cache.clone(),
        settings: settings.admission,
        metrics: admission::Metrics::new(&mut registry),
    };
    let election = Election::new(client.clone(), namespace.clone(), settings.lease_duration, &mut registry);
    let metrics = engine::Metrics::new(&mut registry);

    let scraper = Arc::new(Scraper::new(registry, cache.clone(), kinds.clone()));
    process.parts.spawn(scraper.clone().scrape_hourly());
    process.parts.spawn(health::follow_cache(cache.clone(), process.health.add_check("caches")));
    process.serve_ops(move || scraper.scrape())?;
    process.parts.spawn(certificates);
    process.parts.spawn(watch::run(client, cache.clone()));
    process.serve(server::FOR_PROGRAMS, webhook_listener, Some(tls), admission::router::router(admission));
    info!(webhooks = %settings.webhook_addr, ops = %settings.process.ops_addr, namespace, "started");

    let delay = tokio::select! {
        () = election.run(|client| lead(client, &kinds, &cache, &metrics, &settings.engine, prober.clone(), network_test.clone())) => anyhow::bail!("a reconciler stopped unexpectedly"),
        delay = process.signalled() => delay?,
    };
    process.shut_down(delay, Duration::from_secs(10), election.release()).await;
    Ok(())
}

/// Runs the reconcilers and the background tasks, which only the leader does. Dropping the future stops them all.
async fn lead(
    client: Client,
    kinds: &Kinds,
    cache: &Arc<Cache>,
    metrics: &engine::Metrics,
    settings: &engine::Settings,
    prober: Arc<ActivityProber>,
    network_test: Option<(Arc<NetworkTest>, Duration)>,
) {
    let mut tasks = JoinSet::new();
    for engine in Engine::all(kinds, &client, cache, metrics, settings) {
        for task in engine::tasks::of(&engine) {
            tasks.spawn(task);
        }
        tasks.spawn(engine::controller::run(engine));
    }
    if let Some((test, period)) = network_test {
        tasks.spawn(engine::gated::run(test, period, client.clone(), cache.clone()));
    }
    let cluster = LiveCluster { client, cache: cache.clone() };
    tasks.spawn(async move {
        cluster.cache.wait_until_listed(cluster.cache.watched().collect()).await;
        prober.run(&cluster).await;
    });
    tasks.join_next().await;
}
