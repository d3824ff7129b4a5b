//! The process of `berth gate`.

use std::net::SocketAddr;
use std::sync::Arc;

use prometheus_client::registry::Registry;
use tracing::info;

use super::metrics::encode;
use super::process::{self, Process, listen};
use crate::cluster::client::Client;
use crate::cluster::metrics::ApiCalls;
use crate::framework::dynamic::AnyKind;
use crate::gate::{self, Gate};
use crate::k8s::names::namespace_setting;
use crate::workspace::gating;

#[derive(Clone, Debug, clap::Args)]
#[group(id = "gate-process")]
pub struct Settings {
    /// Where the gateway reaches the gate, over plain HTTP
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
    shared: &gating::Settings,
    namespace: String,
    kinds: Vec<Arc<dyn AnyKind>>,
) -> anyhow::Result<()> {
    let (mut process, mut registry) = (Process::new(&settings.process)?, Registry::default());
    let client = Client::connect(&settings.process.cluster, ApiCalls::new(&mut registry)).await?;
    let gate = Gate::new(&settings.gate, shared, kinds, namespace, client, &mut registry)?;
    for task in gate.tasks(|name| Box::new(process.health.latch(name).into_report())) {
        process.parts.spawn(task);
    }
    process.serve(super::server::FOR_BROWSERS, listen(settings.gate_addr, "--gate-addr")?, None, gate::router(gate));
    process.serve_ops(move || encode(&registry))?;
    info!(gate = %settings.gate_addr, ops = %settings.process.ops_addr, "started");
    let delay = process.signalled().await?;
    process.leave(delay, async {}).await;
    Ok(())
}
