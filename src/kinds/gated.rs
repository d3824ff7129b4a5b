//! The settings that put kinds behind the gate.

use std::sync::Arc;
use std::time::Duration;

use anyhow::ensure;

use super::settings::{Shared, workspace_kinds};
use crate::framework::dynamic::{AnyKind, Kinds};
use crate::framework::info::KindInfo;
use crate::k8s::duration;
use crate::k8s::names::namespace_setting;
use crate::workspace::exposure::{Backend, Exposure, Gating};
use crate::workspace::gating::{self, Canary, NAME, Wiring, origin_setting};

/// What is behind the gate, and where. `berth gate` takes these too.
#[derive(Clone, Debug, clap::Args)]
pub struct Gated {
    #[command(flatten)]
    pub settings: gating::Settings,
    /// The kinds that are behind the gate: notebook, pvcviewer, viewer, instance
    #[arg(long, value_delimiter = ',', default_value = "notebook,pvcviewer,viewer", value_name = "KINDS")]
    #[arg(value_parser = workspace_kinds(), hide_possible_values = true)]
    gate_kinds: Vec<String>,
}

/// How the operator connects the gateway to the gate.
#[derive(Clone, Debug, clap::Args)]
pub struct Connection {
    /// Write a Traefik Middleware that calls the gate, and put it on each route [default: true under gateway-api with no route filter]
    #[arg(long)]
    gate_middleware: Option<bool>,
    /// Where that Middleware reaches the gate [default: the Service berth-gate]
    #[arg(long, value_name = "URL", value_parser = origin_setting)]
    gate_url: Option<String>,
    /// How often berth tests, for each namespace, that the gateway still asks the gate
    #[arg(long, default_value = "30s", value_name = "DURATION", value_parser = duration::setting)]
    gate_test_period: Duration,
    /// Give each workspace a NetworkPolicy that admits its own namespace, berth and the trusted namespaces
    #[arg(long, action = clap::ArgAction::Set, default_value = "true")]
    gate_network_policy: bool,
    /// The namespaces whose pods reach workspaces directly, as the gateway's must [default: that of --gateway]
    #[arg(long, value_delimiter = ',', value_name = "NAMESPACES", value_parser = namespace_setting)]
    gate_trusted_namespaces: Vec<String>,
}

impl Gated {
    /// Whether the kind is behind the gate once that is on.
    pub fn includes(&self, kind: &KindInfo) -> bool {
        self.gate_kinds.iter().any(|name| name == kind.name)
    }

    /// Returns the reconciled kinds that are behind the gate.
    pub fn among(&self, kinds: &Kinds) -> Vec<Arc<dyn AnyKind>> {
        kinds.reconciled().iter().filter(|kind| self.includes(kind.info())).cloned().collect()
    }
}

impl Shared {
    fn wiring(&self) -> Option<Wiring> {
        let (domain, connection) = (self.gate.settings.gate_domain.clone()?, &self.gate_connection);
        let is_gateway_api = self.backend() == Some(Backend::GatewayApi);
        let has_middleware = is_gateway_api && connection.gate_middleware.unwrap_or(self.filters().is_empty());
        let service = || format!("http://{}", self.service_host(self.namespace(), NAME));
        let mut trusted = connection.gate_trusted_namespaces.clone();
        if trusted.is_empty() {
            trusted.extend(self.gateway.split_once('/').map(|(namespace, _)| namespace.to_owned()));
        }
        Some(Wiring {
            domain,
            middleware_url: has_middleware.then(|| connection.gate_url.clone().unwrap_or_else(service)),
            gateway: self.gateway.clone(),
            system_namespace: self.namespace().to_owned(),
            trusted_namespaces: connection.gate_network_policy.then_some(trusted),
        })
    }

    /// Puts a kind's routes behind the gate if the settings say so, and otherwise keeps them off the gate's hosts.
    pub fn gating(&self, kind: &KindInfo, mut exposure: Exposure) -> anyhow::Result<Exposure> {
        let Some(wiring) = self.wiring() else { return Ok(exposure) };
        ensure!(self.backend().is_some(), "--gate-domain needs routes, and --routing is none");
        let is_included = self.gate.includes(kind);
        if is_included {
            exposure.login.filters.put_first(wiring.filter());
        }
        Ok(Exposure { gating: Some(Gating { wiring, is_included }), ..exposure })
    }

    /// Returns what tests the gate, if that is on.
    pub fn canary(&self, kinds: &Kinds) -> Option<Canary> {
        let (wiring, mut exposure) = (self.wiring()?, self.exposure(true));
        exposure.login.filters.put_first(wiring.filter());
        Some(Canary {
            wiring,
            exposure,
            settings: self.gate.settings.clone(),
            period: self.gate_connection.gate_test_period,
            kinds: self.gate.among(kinds).iter().map(|kind| kind.info().resource).collect(),
        })
    }
}
