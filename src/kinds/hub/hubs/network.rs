//! The one NetworkPolicy for all of a Hub's pods.

use serde_json::json;

use crate::framework::child::{Child, DeletionPolicy};
use crate::framework::shape::Shape;
use crate::k8s::resource::NETWORK_POLICY;
use crate::kinds::hub::{HUB_LABEL, Hub};
use crate::workspace::gated::berths_own_pods;

/// As a part of its own, the policy is left as it is while the Hub is invalid. A rule that has lost a value of the wrong
/// type could allow more than was meant.
pub const PART: &str = "network";

/// Private and link-local ranges, which hold pods, nodes and clouds' metadata services. The last is Azure's.
const NOT_PUBLIC: [&str; 6] =
    ["10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "100.64.0.0/10", "169.254.0.0/16", "168.63.129.16/32"];

pub fn policy_name(hub: &str) -> String {
    format!("berth-hub-{hub}")
}

/// The policy outlives the Hub, since the Hub's servers run on without it.
pub fn policy(hub: &Hub, system_namespace: &str) -> Child {
    let dns = |port| json!([{"port": port, "protocol": "UDP"}, {"port": port, "protocol": "TCP"}]);
    let openshift = json!({"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "openshift-dns"}}});
    let public = json!([{"ipBlock": {"cidr": "0.0.0.0/0", "except": NOT_PUBLIC}}, {"ipBlock": {"cidr": "2000::/3"}}]);
    // The resolver may be a pod, a cache on the node or a cloud's own, so port 53 is open at any address.
    let usual = vec![json!({"ports": dns(53)}), json!({"to": [openshift], "ports": dns(5353)}), json!({"to": public})];
    let mut egress = [usual, hub.spec.egress.clone()].concat();
    // The API server fills this default in, after which the stored policy would never equal the planned one.
    let ports = egress.iter_mut().filter_map(|rule| rule.get_mut("ports")?.as_array_mut()).flatten();
    for port in ports.filter_map(|port| port.as_object_mut()) {
        port.entry("protocol").or_insert("TCP".into());
    }
    let manifest = json!({
        "metadata": {"name": policy_name(hub.name()), "labels": {HUB_LABEL: hub.name()}},
        "spec": {
            "podSelector": {"matchLabels": {HUB_LABEL: hub.name()}},
            "policyTypes": ["Ingress", "Egress"],
            "ingress": [{"from": berths_own_pods(system_namespace)}],
            "egress": egress,
        },
    });
    let policy = Child::new(&NETWORK_POLICY, manifest).managing(&[&["spec"]]).with_policy(DeletionPolicy::Retain);
    Child { part: PART.to_owned(), ..policy }
}

/// Returns the shape of a list of egress rules. A misspelt `to` must be an error, since a rule without one allows all.
pub fn egress_shape() -> Shape {
    let text = json!({"type": "string"});
    let list = |items| json!({"type": "array", "items": items});
    let object = |properties| json!({"type": "object", "properties": properties});
    let selector = object(json!({
        "matchLabels": {"type": "object", "additionalProperties": text},
        "matchExpressions": list(object(json!({"key": text, "operator": text, "values": list(text.clone())}))),
    }));
    let block = object(json!({"cidr": text, "except": list(text.clone())}));
    let peer = object(json!({"ipBlock": block, "namespaceSelector": selector, "podSelector": selector}));
    let port =
        object(json!({"port": {"x-kubernetes-int-or-string": true}, "endPort": {"type": "integer"}, "protocol": text}));
    Shape::of(&list(object(json!({"to": list(peer), "ports": list(port)}))))
}
