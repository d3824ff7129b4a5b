//! A route as it is stored in the cluster, and the status that gateways report for it.

use serde_json::Value;

use super::{Backend, ROUTED};
use crate::framework::view::{Context, Unknown};
use crate::k8s::condition::Condition;
use crate::k8s::meta::ObjectMeta;
use crate::k8s::read::{read_types, readable};

read_types! {
    /// A VirtualService, an HTTPRoute or an Ingress.
    pub struct LiveRoute {
        pub metadata: ObjectMeta,
        pub spec: Spec,
        pub status: Status,
    }

    pub struct Spec {
        pub hosts: Vec<String>,
        pub hostnames: Vec<String>,
        pub gateways: Vec<String>,
        pub parent_refs: Vec<GatewayRef>,
        /// The rules stay JSON, because they may be written back.
        pub rules: Vec<Value>,
    }

    pub struct GatewayRef {
        pub namespace: Option<String>,
        pub name: String,
    }

    pub struct Status {
        pub parents: Vec<GatewayStatus>,
    }

    /// The status that one gateway reports for an HTTPRoute.
    pub struct GatewayStatus {
        pub conditions: Vec<GatewayCondition>,
    }

    pub struct GatewayCondition {
        #[serde(rename = "type")]
        pub kind: String,
        pub status: String,
        pub reason: String,
        pub message: String,
        pub observed_generation: Option<i64>,
    }
}

readable!(LiveRoute);

/// Whether a route works, from worst to best.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Acceptance {
    /// Holds the gateway's reason and message.
    Refused(String),
    Absent,
    Pending,
    Accepted,
}

impl LiveRoute {
    pub fn of(backend: Backend, parent: &ObjectMeta, name: &str, cx: Context) -> Result<Option<Self>, Unknown> {
        cx.owned_as(backend.resource(), parent, name)
    }

    pub fn hosts(&self) -> impl Iterator<Item = &str> {
        self.spec
            .hostnames
            .iter()
            .chain(&self.spec.hosts)
            .map(String::as_str)
            .chain(self.spec.rules.iter().filter_map(|rule| rule["host"].as_str()))
    }

    /// Returns the route's gateways, each as `[namespace/]name`.
    pub fn gateways(&self) -> Vec<String> {
        let written =
            |it: &GatewayRef| format!("{}/{}", it.namespace.as_ref().unwrap_or(&self.metadata.namespace), it.name);
        self.spec.parent_refs.iter().map(written).chain(self.spec.gateways.iter().cloned()).collect()
    }

    /// Returns the first path of an HTTPRoute or an Ingress.
    pub fn path(&self) -> Option<&str> {
        let rule = self.spec.rules.first()?;
        rule["matches"][0]["path"]["value"].as_str().or(rule["http"]["paths"][0]["path"].as_str())
    }

    /// Returns the Service and the port to which each rule of an HTTPRoute leads, with the rule's index.
    pub fn backends(&self) -> impl Iterator<Item = (usize, (&str, u16))> {
        self.spec.rules.iter().enumerate().filter_map(|(index, rule)| {
            let backend = &rule["backendRefs"][0];
            Some((index, (backend["name"].as_str()?, backend["port"].as_u64()?.try_into().ok()?)))
        })
    }

    /// Returns the port of this Service to which an HTTPRoute leads.
    pub fn port_of(&self, service: &str) -> Option<u16> {
        self.backends().find(|(_, (name, _))| *name == service).map(|(_, (_, port))| port)
    }

    /// Only an HTTPRoute gets a status from its gateways. A VirtualService or an Ingress counts as accepted while it
    /// exists.
    pub fn acceptance(&self, backend: Backend) -> Acceptance {
        if self.metadata.is_terminating() {
            return Acceptance::Absent;
        }
        let conditions = self.status.parents.iter().flat_map(|gateway| &gateway.conditions);
        let mut verdicts = conditions.filter(|condition| {
            matches!(condition.kind.as_str(), "Accepted" | "ResolvedRefs")
                && condition.observed_generation.is_none_or(|seen| seen >= self.metadata.generation)
        });
        if let Some(refusal) = verdicts.clone().find(|verdict| verdict.status == "False") {
            Acceptance::Refused(format!("{}: {}", refusal.reason, refusal.message))
        } else if backend != Backend::GatewayApi
            || verdicts.any(|verdict| verdict.kind == "Accepted" && verdict.status == "True")
        {
            Acceptance::Accepted
        } else {
            Acceptance::Pending
        }
    }
}

impl Acceptance {
    pub fn condition(&self, backend: Backend) -> Condition {
        match (self, backend) {
            (Self::Refused(why), _) => {
                let message = format!("the gateway refused the route: {why}");
                Condition::new(ROUTED, false, "NotAccepted", message.trim_end_matches([':', ' ']))
            }
            (Self::Absent, _) => {
                Condition::new(ROUTED, false, "NotCreated", "the route waits for what the other conditions name")
            }
            (Self::Pending, _) => Condition::unknown(ROUTED, "Pending", "no gateway has reported on the route yet"),
            (Self::Accepted, Backend::GatewayApi) => {
                Condition::new(ROUTED, true, "Accepted", "the gateway accepted the route")
            }
            (Self::Accepted, Backend::Istio) => {
                Condition::new(ROUTED, true, "Created", "the VirtualService exists; Istio reports no acceptance")
            }
            (Self::Accepted, Backend::Ingress) => Condition::new(ROUTED, true, "Accepted", ""),
        }
    }
}
