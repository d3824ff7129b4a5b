//! The settings that more than one kind reads.

use std::collections::BTreeMap;
use std::sync::Arc;

use clap::builder::{PossibleValue, PossibleValuesParser};

use super::gated::{GateSettings, IsolationSettings};
use crate::framework::config::Config;
use crate::framework::info::KindInfo;
use crate::framework::usage::Policy;
use crate::k8s::names::namespace_setting;
use crate::k8s::resource::NETWORK_POLICY;
use crate::workspace::exposure::{Backend, Exposure, Filters, KUBEFLOW_GATEWAY, Login, settings};
use crate::workspace::lifecycle;

#[derive(Clone, Debug, clap::Args)]
pub struct Shared {
    /// Where the Lease and the CA Secret live [default: the pod's namespace; outside a pod, default, but berth-system in `manifests`]
    #[arg(long, value_name = "NAMESPACE", value_parser = namespace_setting)]
    pub system_namespace: Option<String>,
    /// How Submarines, and the PVCViewers and Notebooks that are not behind the gate, are published
    #[arg(long, value_enum, default_value = "istio", value_name = "MODE")]
    routing: Routing,
    /// The gateway of PVCViewer and Notebook routes, and of the gate's own route
    #[arg(long, default_value = KUBEFLOW_GATEWAY, value_name = "NAMESPACE/NAME", value_parser = settings::gateway)]
    pub gateway: String,
    /// A Gateway API filter, or a list of them, put first on every HTTPRoute; usually the one that authenticates
    #[arg(long, value_name = "JSON", value_parser = Filters::setting)]
    route_filter: Option<Filters>,
    /// Vouch that the gateway asks for a login by itself, and lets each user into their own namespaces only
    #[arg(long, action = clap::ArgAction::Set, default_value = "false")]
    gateway_has_login: bool,

    /// Write the field `timeouts` in HTTPRoutes. Turn it off for a gateway that refuses routes with it
    #[arg(long, action = clap::ArgAction::Set, default_value = "true")]
    pub route_timeouts: bool,
    /// Give the server of a Notebook, PVCViewer or Viewer a TCP readiness probe, if it has none of its own
    #[arg(long, action = clap::ArgAction::Set, default_value = "true")]
    pub readiness_probe: bool,
    /// Let the Cluster Autoscaler and Karpenter evict Notebooks and Instances' containers in order to remove a node
    #[arg(long, action = clap::ArgAction::Set, default_value = "false")]
    autoscaler_may_evict: bool,

    /// The cluster's DNS domain
    #[arg(long, default_value = "cluster.local", value_name = "DOMAIN", value_parser = settings::host)]
    pub cluster_domain: String,
    /// The kinds that are stopped when idle: notebook, pvcviewer, viewer, instance [default: none]
    #[arg(long, value_delimiter = ',', value_name = "KINDS", value_parser = workspace_kinds(), hide_possible_values = true)]
    #[arg(help_heading = "Lifecycle")]
    stop_idle: Vec<String>,
    #[command(flatten, next_help_heading = "Lifecycle")]
    pub lifecycle: lifecycle::Settings,
    #[command(flatten, next_help_heading = "Gate")]
    pub gate: GateSettings,
    #[command(flatten, next_help_heading = "Gate")]
    pub isolation: IsolationSettings,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Routing {
    Istio,
    GatewayApi,
    None,
}

pub(super) fn workspace_kinds() -> PossibleValuesParser {
    let kinds = super::ALL.iter().map(|kind| kind.info).filter(|info| info.stop_switch.is_some() && !info.needs_gate);
    // Accept the empty string, which is how a chart value or an environment variable says "no kinds".
    PossibleValuesParser::new(
        kinds.map(|info| PossibleValue::new(info.name)).chain([PossibleValue::new("").hide(true)]),
    )
}

impl Shared {
    pub fn policy(&self, kind: &KindInfo) -> Policy {
        let stops_idle = self.stop_idle.iter().any(|name| name == kind.name);
        self.lifecycle.policy(stops_idle, &self.cluster_domain, self.gate.settings.gate_request_period)
    }

    /// Returns the annotations that keep a node autoscaler from evicting a pod, and so from ending a user's running
    /// work.
    pub fn autoscaler_annotations(&self) -> BTreeMap<&'static str, &'static str> {
        if self.autoscaler_may_evict {
            return BTreeMap::new();
        }
        [("cluster-autoscaler.kubernetes.io/safe-to-evict", "false"), ("karpenter.sh/do-not-disrupt", "true")].into()
    }

    pub fn namespace(&self) -> &str {
        self.system_namespace.as_deref().unwrap_or("default")
    }

    pub fn filters(&self) -> Filters {
        self.route_filter.clone().unwrap_or_default()
    }

    /// Returns the login that these settings put in front of the routes of every kind.
    pub fn login(&self) -> Login {
        Login { filters: self.filters(), is_at_gateway: self.gateway_has_login, ..Login::default() }
    }

    pub fn backend(&self) -> Option<Backend> {
        match self.routing {
            Routing::Istio => Some(Backend::Istio),
            Routing::GatewayApi => Some(Backend::GatewayApi),
            Routing::None => None,
        }
    }

    /// Returns how a kind that follows `--routing` is published. `is_on` is the kind's own flag that enables its
    /// routes.
    pub fn exposure(&self, kind: &KindInfo, is_on: bool) -> Exposure {
        Exposure {
            backend: self.backend().filter(|_| is_on),
            gated: self.gated(kind),
            gateway: self.gateway.clone(),
            host: "*".to_owned(),
            backends: [Backend::Istio, Backend::GatewayApi],
            login: self.login(),
            is_written_once: false,
            has_timeouts: self.route_timeouts,
        }
    }

    /// Returns the base configuration of a workspace kind that is published through `exposure`. The kind adds its own
    /// fields to the result.
    pub fn config(&self, kind: &KindInfo, exposure: &Arc<Exposure>) -> Config {
        Config {
            policy: Some(self.policy(kind)),
            publisher: Some(exposure.clone()),
            has_open_routes: exposure.would_be_open(),
            extra_children: exposure.gated.iter().map(|_| &NETWORK_POLICY).collect(),
            ..Config::default()
        }
    }

    /// Returns the full DNS name of a Service.
    pub fn service_host(&self, namespace: &str, service: &str) -> String {
        format!("{service}.{namespace}.svc.{}", self.cluster_domain)
    }
}
