//! The settings that put kinds behind the gate.

use std::sync::Arc;
use std::time::Duration;

use super::settings::{Shared, workspace_kinds};
use crate::framework::dynamic::{AnyKind, Kinds};
use crate::framework::info::KindInfo;
use crate::k8s::duration;
use crate::k8s::names::namespace_setting;
use crate::workspace::gated::{self, Gated, NAME};

/// What is behind the gate, and where. `berth gate` takes these too.
#[derive(Clone, Debug, clap::Args)]
pub struct GateSettings {
    #[command(flatten)]
    pub settings: gated::Settings,

    /// The kinds that are behind the gate: notebook, pvcviewer, viewer, instance
    #[arg(long, value_delimiter = ',', default_value = "notebook,pvcviewer,viewer", value_name = "KINDS")]
    #[arg(value_parser = workspace_kinds(), hide_possible_values = true)]
    gate_kinds: Vec<String>,
}

/// How the operator keeps other pods from bypassing the gate.
#[derive(Clone, Debug, clap::Args)]
pub struct IsolationSettings {
    /// Where berth reaches the gate, to test that the cluster enforces NetworkPolicies [default: the Service berth-gate]
    #[arg(long, value_name = "URL")]
    gate_url: Option<String>,

    /// How often berth makes that test
    #[arg(long, default_value = "30s", value_name = "DURATION", value_parser = duration::setting)]
    pub gate_test_period: Duration,

    /// Give each workspace a NetworkPolicy that admits its own namespace, the gate, berth and the trusted namespaces
    #[arg(long, action = clap::ArgAction::Set, default_value = "true")]
    gate_network_policy: bool,

    /// The namespaces whose pods reach workspaces directly, with no login [default: none]
    #[arg(long, value_delimiter = ',', value_name = "NAMESPACES", value_parser = namespace_setting)]
    gate_trusted_namespaces: Vec<String>,
}

impl GateSettings {
    /// Whether `--gate-kinds` lists the kind. The list has an effect only while the gate is on.
    fn includes(&self, kind: &KindInfo) -> bool {
        kind.needs_gate || self.gate_kinds.iter().any(|name| name == kind.name)
    }

    /// Returns the reconciled kinds that are behind the gate.
    pub fn gated_kinds(&self, kinds: &Kinds) -> Vec<Arc<dyn AnyKind>> {
        kinds.reconciled().iter().filter(|kind| self.includes(kind.info())).cloned().collect()
    }
}

impl IsolationSettings {
    pub fn has_network_policies(&self) -> bool {
        self.gate_network_policy
    }
}

impl Shared {
    /// Returns the gate's configuration for this kind, or `None` if the gate is off.
    pub fn gated(&self, kind: &KindInfo) -> Option<Gated> {
        Some(Gated {
            domain: self.gate.settings.gate_domain.clone()?,
            is_behind_gate: self.gate.includes(kind),
            gateway: self.gateway.clone(),
            system_namespace: self.namespace().to_owned(),
            has_network_policies: self.isolation.gate_network_policy,
            trusted_namespaces: self.isolation.gate_trusted_namespaces.clone(),
        })
    }

    /// Returns where the operator reaches the gate, if the gate is on.
    pub fn gate_url(&self) -> Option<String> {
        self.gate.settings.gate_domain.as_ref()?;
        let service = || format!("http://{}", self.service_host(self.namespace(), NAME));
        Some(self.isolation.gate_url.clone().unwrap_or_else(service))
    }
}
