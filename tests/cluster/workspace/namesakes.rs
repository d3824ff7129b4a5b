//! Two workspaces whose namespace and name, joined with a dash, are the same text. Traefik before 3.7.6 takes their
//! Services for one if the ports are the same too. The real-node suite sends requests through that Traefik.

use serde_json::{Value, json};

use super::{GATEWAY_ROUTING, with_every_back_end};
use crate::harness::Namespace;
use crate::harness::kubeflow::{items, notebook};

fn port_of(route: &Value) -> &Value {
    &route["spec"]["rules"][0]["backendRefs"][0]["port"]
}

/// Waits until the Notebook's route leads to a port other than 80, and until its Service has both.
#[track_caller]
fn assert_moves_aside(ns: &Namespace, name: &str) {
    let route = ns.wait("HTTPRoute", &format!("notebook-{}-{name}", ns.name), |route| *port_of(route) != 80);
    ns.wait("Service", name, |service| {
        let ports = items(&service["spec"]["ports"]).iter().map(|port| &port["port"]);
        ports.eq([&json!(80), port_of(&route)])
    });
    ns.assert_at_rest("Notebook");
}

#[test]
fn the_younger_route_moves_to_another_port_and_the_older_is_not_touched() {
    with_every_back_end(|ns, flags| {
        flags.set(&[GATEWAY_ROUTING]);
        let older = ns.world.namespace_named(&format!("{}-lab", ns.name));
        older.create("Notebook", "x", notebook(json!({})));
        let name = format!("notebook-{}-x", older.name);
        let before = older.exists("HTTPRoute", &name);
        // Kubernetes keeps ages in whole seconds, and this takes longer than one.
        older.settle();

        ns.create("Notebook", "lab-x", notebook(json!({})));
        assert_moves_aside(ns, "lab-x");

        // This is the route as release 0.2.0 wrote it. The two routes have the same name too.
        ns.world.berth().stop().unwrap();
        let mut route = ns.exists("HTTPRoute", &name);
        route["spec"]["rules"][0]["backendRefs"][0]["port"] = 80.into();
        ns.world.api.replace(&route).unwrap();
        ns.world.berth().restart().unwrap();
        assert_moves_aside(ns, "lab-x");
        assert_eq!(older.exists("HTTPRoute", &name)["spec"], before["spec"]);
        older.delete("Notebook", "x");
    });
}
