//! What every kind must do in the same way when something around it goes wrong. Each file is one kind of fault.

pub mod backup;
mod clients;
mod gateway_limits;
mod leftover_routes;
mod namesakes;
mod new_defaults;
mod other_managers;
mod refused_pods;
mod refused_writes;
mod restores;
mod route_acceptance;
mod unreadable;

use serde_json::{Value, json};

use crate::harness::kubeflow::{Tuned, merged, mounting};
use crate::harness::{Namespace, World};

const STOPPED: &str = "kubeflow-resource-stopped";
const GATEWAY_ROUTING: &str = "--routing=gateway-api";
const INSTANCE_GATEWAY: [&str; 2] = ["--instance-gateway-api", "--instance-gateway=edge/main"];
const VOUCHED: &str = "--gateway-has-login";
const NO_INGRESS_LOGIN: &str = "--instance-auth=false";
const INGRESS_LOGIN: &str = "--instance-auth-url=https://login.example";
const LOGIN_FILTER: &str = r#"--route-filter={"type": "ExtensionRef", "extensionRef": {"group": "auth.test", "kind": "Login", "name": "sso"}}"#;

/// The body of a published PVCViewer with a pod spec of its own.
fn pvcviewer(image: &str) -> Value {
    let pod = merged(mounting("data"), json!({"containers": [{"name": "browser", "image": image}]}));
    json!({"spec": {"pvc": "data", "podSpec": pod, "networking": {"targetPort": 81, "rewrite": "/"}}})
}

fn notebook_route(ns: &Namespace) -> String {
    format!("notebook-{}-lab", ns.name)
}

/// Restarts a world's berth with more flags, and puts the earlier ones back when it is dropped.
struct Flags<'a> {
    world: &'a World,
    original: Vec<String>,
}

impl Flags<'_> {
    /// Restarts berth with these flags beside its original ones.
    fn set(&self, flags: &[&str]) {
        let original = self.original.iter().map(String::as_str);
        self.world.restart_with(&original.chain(flags.iter().copied()).collect::<Vec<_>>());
    }
}

impl Drop for Flags<'_> {
    fn drop(&mut self) {
        let mut berth = self.world.berth();
        berth.options.args = std::mem::take(&mut self.original);
        let restarted = berth.restart();
        assert!(restarted.is_ok() || std::thread::panicking(), "{restarted:?}");
    }
}

/// Runs a test that changes berth's flags, in a world that has the APIs of every back end.
fn with_every_back_end(test: impl FnOnce(&Namespace, &Flags)) {
    Tuned::alone(|tuned| {
        let ns = tuned.namespace();
        let original = ns.world.berth().options.args.clone();
        test(&ns, &Flags { world: ns.world, original });
    });
}
