//! Plans the NetworkPolicies that keep other namespaces from bypassing the gate.

use serde_json::{Value, json};

use super::{Domain, LABEL, PROTECTED, Protection};
use crate::framework::child::Child;
use crate::framework::info::KindInfo;
use crate::framework::plan::Plan;
use crate::framework::view::{Context, Unknown};
use crate::k8s::condition::{Condition, Conditions};
use crate::k8s::meta::{Labels, ObjectMeta};
use crate::k8s::names::is_label_value;
use crate::k8s::orphan::Orphan;
use crate::k8s::resource::NETWORK_POLICY;

const WORKSPACE_LABEL_VALUE: &str = "workspace";

/// The gate's settings for one kind.
#[derive(Clone, Debug)]
pub struct Gated {
    /// Whether the kind is behind the gate. A kind that is not behind it must keep its routes off the gate's hosts.
    pub is_behind_gate: bool,
    pub domain: Domain,
    /// The gateway that serves the gate's hosts, written `[namespace/]name`.
    pub gateway: String,
    pub system_namespace: String,
    pub has_network_policies: bool,
    /// The pods of these namespaces may reach a workspace directly.
    pub trusted_namespaces: Vec<String>,
}

impl Gated {
    /// Whether a route with these gateways and hosts would get requests for the gate's hosts. A route without hosts
    /// matches every host.
    pub fn shares_a_host<'a>(&self, gateways: &[String], hosts: impl Iterator<Item = &'a str>) -> bool {
        // If either gateway lacks a namespace or uses Istio's dotted form, compare only the names. This errs on the
        // side of a match.
        let name =
            |gateway: &'_ str| gateway.rsplit('/').next().and_then(|name| name.split('.').next()).map(str::to_owned);
        let is_ours = |gateway: &str| match gateway.contains('/') && self.gateway.contains('/') {
            true => gateway == self.gateway,
            false => name(gateway) == name(&self.gateway),
        };
        let mut hosts = hosts.peekable();
        gateways.iter().any(|gateway| is_ours(gateway))
            && (hosts.peek().is_none() || hosts.any(|host| self.domain.overlaps(host)))
    }

    /// Plans the NetworkPolicy for the pods with these labels. The policy is the first child of the plan, so that no
    /// pod runs without it.
    pub fn isolate(&self, kind: &KindInfo, parent: &ObjectMeta, pods: &Labels, plan: &mut Plan) {
        // An object whose name cannot be a label has no pods.
        if pods.is_empty() || !pods.values().all(|value| is_label_value(value)) {
            return;
        }
        let name = format!("berth-{}-{}", kind.name, parent.name);
        if !self.is_behind_gate || !self.has_network_policies {
            return plan.unwanted.push((&NETWORK_POLICY, name));
        }
        let spec = json!({"podSelector": {"matchLabels": pods}, "policyTypes": ["Ingress"], "ingress": [{"from": self.peers()}]});
        let manifest = json!({"metadata": {"name": name, "labels": {LABEL: WORKSPACE_LABEL_VALUE}}, "spec": spec});
        plan.put_first(Child::new(&NETWORK_POLICY, manifest).managing(&[&["spec"]]));
    }

    /// Returns who may reach a workspace: its own namespace, the gate, the operator and the trusted namespaces.
    fn peers(&self) -> Value {
        let trusted = self.trusted_namespaces.iter().map(|name| json!({"namespaceSelector": namespace(name)}));
        [json!({"podSelector": {}})].into_iter().chain(berths_own_pods(&self.system_namespace)).chain(trusted).collect()
    }

    /// Returns the condition `Protected`. `stored` are the object's present conditions.
    pub fn protected(&self, stored: &[Condition], cx: Context) -> Result<Condition, Unknown> {
        if !self.has_network_policies {
            let message = "berth writes no NetworkPolicy for it, since --gate-network-policy is off";
            return Ok(Condition::new(PROTECTED, false, "NoPolicy", message));
        }
        let testing =
            || Condition::unknown(PROTECTED, "Testing", "berth is testing that the cluster enforces NetworkPolicies");
        Ok(match Protection::of(cx)? {
            Some(protection) => protection.condition(),
            // A new leader keeps the stored condition until it has a result of its own.
            None => stored.of_type(PROTECTED).cloned().unwrap_or_else(testing),
        })
    }
}

fn namespace(name: &str) -> Value {
    json!({"matchLabels": {"kubernetes.io/metadata.name": name}})
}

/// Returns the gate and the operator, as peers of a NetworkPolicy.
pub fn berths_own_pods(system_namespace: &str) -> [Value; 2] {
    ["gate", "operator"].map(|component| {
        json!({
            "namespaceSelector": namespace(system_namespace),
            "podSelector": {"matchLabels": {"app.kubernetes.io/name": "berth", "app.kubernetes.io/component": component}},
        })
    })
}

/// If the orphan is the NetworkPolicy of a workspace of this kind, returns that workspace's name.
pub fn parent_of<'a>(kind: &str, orphan: &'a Orphan) -> Option<&'a str> {
    let name = orphan.name().strip_prefix("berth-")?.strip_prefix(kind)?.strip_prefix('-')?;
    (orphan.metadata.label(LABEL) == Some(WORKSPACE_LABEL_VALUE)).then_some(name)
}
