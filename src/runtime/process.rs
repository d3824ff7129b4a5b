//! What the operator's process and the gate's have in common: the operations port, and the way they end.

use std::net::SocketAddr;
use std::time::Duration;

use anyhow::Context;

use tokio::net::TcpListener;
use tokio::signal::unix::{Signal, SignalKind, signal};
use tokio::task::{JoinHandle, JoinSet};
use tokio_rustls::TlsAcceptor;
use tracing::info;

use super::health::Health;
use super::server::{self, Shutdown};
use super::{listener, logging, ops};
use crate::cluster::kubeconfig;
use crate::k8s::duration;

#[derive(Clone, Debug, clap::Args)]
#[group(id = "process")]
pub struct Settings {
    /// Where /metrics, /healthz and /readyz are served
    #[arg(long, default_value = "[::]:8080", value_name = "ADDRESS")]
    pub ops_addr: SocketAddr,
    /// How long it goes on answering after SIGTERM, while its callers learn that this replica is leaving
    #[arg(long, default_value = "0s", value_name = "DURATION", value_parser = |text: &str| duration::parse(text).ok_or("expected a duration such as 10s"))]
    shutdown_delay: Duration,
    #[command(flatten)]
    pub cluster: kubeconfig::ClusterOptions,
    #[command(flatten)]
    pub logging: logging::Settings,
}

pub struct Process {
    pub health: Health,
    /// The background tasks. None ends by itself, so a task that ends has panicked, and the process then exits.
    pub parts: JoinSet<()>,
    settings: Settings,
    terminate: Signal,
    interrupt: Signal,
    shutdown: Shutdown,
    server: Option<JoinHandle<()>>,
}

pub fn listen(address: SocketAddr, flag: &str) -> anyhow::Result<TcpListener> {
    listener::bind(address).with_context(|| format!("cannot listen on {address} ({flag})"))
}

impl Process {
    pub fn new(settings: &Settings) -> anyhow::Result<Self> {
        Ok(Self {
            health: Health::default(),
            parts: JoinSet::new(),
            settings: settings.clone(),
            terminate: signal(SignalKind::terminate())?,
            interrupt: signal(SignalKind::interrupt())?,
            shutdown: Shutdown::default(),
            server: None,
        })
    }

    pub fn serve_ops(&mut self, scrape: impl Fn() -> String + Send + 'static) -> anyhow::Result<()> {
        let listener = listen(self.settings.ops_addr, "--ops-addr")?;
        let router = ops::router(self.health.clone(), scrape);
        self.parts.spawn(server::serve(server::FOR_PROGRAMS, listener, None, router, Shutdown::default()));
        Ok(())
    }

    /// Serves the process's callers, whose requests in flight are answered before it ends.
    pub fn serve(
        &mut self,
        limits: server::Limits,
        listener: TcpListener,
        tls: Option<TlsAcceptor>,
        router: impl server::Handler,
    ) {
        self.server = Some(tokio::spawn(server::serve(limits, listener, tls, router, self.shutdown.clone())));
    }

    /// Waits for a signal, and returns how long the process is to go on serving.
    pub async fn signalled(&mut self) -> anyhow::Result<Duration> {
        tokio::select! {
            ended = self.parts.join_next() => anyhow::bail!("a part of berth stopped unexpectedly: {ended:?}"),
            _ = self.terminate.recv() => Ok(self.settings.shutdown_delay),
            _ = self.interrupt.recv() => Ok(Duration::ZERO),
        }
    }

    /// Shuts down without failing any call. The server goes on for `delay`, while `meanwhile` runs. Requests that are
    /// still in flight then get `grace` to finish.
    pub async fn shut_down(self, delay: Duration, grace: Duration, meanwhile: impl Future<Output = ()>) {
        info!("shutting down");
        let _leaving = self.health.add_check("shutting down");
        self.shutdown.draining.cancel();
        tokio::join!(meanwhile, tokio::time::sleep(delay));
        self.shutdown.closing.cancel();
        if let Some(server) = self.server {
            let _ = tokio::time::timeout(grace, server).await;
        }
        info!("stopped");
    }
}
