//! The process of `berth gate`.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use prometheus_client::registry::Registry;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use tracing::{info, warn};

use super::metrics::encode;
use super::process::{self, Process, listen};
use super::server::{self, Shutdown};
use crate::cluster::client::Client;
use crate::cluster::metrics::ApiCalls;
use crate::framework::dynamic::AnyKind;
use crate::gate::{self, Gate};
use crate::k8s::names::namespace_setting;
use crate::workspace::gated;

/// How long a replica that leaves waits for uploads and downloads that are under way.
const LONGEST_LAST_REQUEST: Duration = Duration::from_secs(60);

#[derive(Clone, Debug, clap::Args)]
#[group(id = "gate-process")]
pub struct Settings {
    /// Where the gateway or ingress reaches the gate, over plain HTTP
    #[arg(long, default_value = "[::]:4180", value_name = "ADDRESS")]
    gate_addr: SocketAddr,
    /// Where the gate's Secret lives [default: the pod's namespace; outside a pod, default]
    #[arg(long, value_name = "NAMESPACE", value_parser = namespace_setting)]
    pub system_namespace: Option<String>,
    #[command(flatten)]
    pub process: process::Settings,
    #[command(flatten, next_help_heading = "Sessions")]
    gate: gate::Settings,
}

pub async fn run(
    settings: Settings,
    shared: &gated::Settings,
    namespace: String,
    kinds: Vec<Arc<dyn AnyKind>>,
) -> anyhow::Result<()> {
    let mut process = Process::new(&settings.process)?;
    let mut registry = Registry::default();
    let client = Client::connect(&settings.process.cluster, ApiCalls::new(&mut registry)).await?;
    let gate = Gate::new(&settings.gate, shared, kinds, namespace, client, &mut registry)?;
    for task in gate.tasks(|name| Box::new(process.health.add_check(&name).into_report())) {
        process.parts.spawn(task);
    }
    allow_many_connections();
    let router = Arc::new(gate::Router::new(gate.clone()));
    let service = tower::service_fn(move |request| {
        let router = router.clone();
        async move { Ok(router.answer(request).await) }
    });
    process.serve(server::FOR_BROWSERS, listen(settings.gate_addr, "--gate-addr")?, None, service);
    let closed = listen(SocketAddr::new(settings.gate_addr.ip(), shared.gate_test_port), "--gate-test-port")?;
    process.parts.spawn(server::serve(server::FOR_TESTS, closed, None, gate::ping_router(), Shutdown::default()));
    process.serve_ops(move || encode(&registry))?;
    info!(gate = %settings.gate_addr, ops = %settings.process.ops_addr, "started");
    let delay = process.signalled().await?;
    let websockets = async {
        tokio::time::sleep(delay).await;
        gate.close_websockets().await;
    };
    tokio::join!(process.shut_down(delay, LONGEST_LAST_REQUEST, async {}), websockets);
    Ok(())
}

/// Each websocket takes two file descriptors, and a container often starts with a soft limit of 1,024.
fn allow_many_connections() {
    let limit = getrlimit(Resource::Nofile);
    if let Err(error) = setrlimit(Resource::Nofile, Rlimit { current: limit.maximum, ..limit }) {
        warn!(%error, "cannot raise the limit on open files");
    }
}
