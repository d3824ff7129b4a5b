//! The ways in which berth is set up for a recording, and for the upgrade from it.

use std::path::Path;
use std::time::{Duration, Instant};

use serde_json::Value;
use xtask::testbed::{ADMIN, Api, BERTH, Berth, BerthOptions, ControlPlane, Options, install};

use super::gate::Gate;
use super::recording::api_version;
use crate::harness::{BINARY, GATEWAY_API, ISTIO, KUBEVIRT, PARENTS, eventually, third_party};

pub struct Installation {
    /// The name of its folder in each recording.
    pub name: &'static str,
    /// The name of its folder in `scenario/`.
    pub scenario: &'static str,
    /// Recordings were made with these, so they cannot change.
    pub flags: &'static [&'static str],
}

/// Every setting has its default: Instances get Ingresses, and the other kinds get VirtualServices.
pub const UNDER_ISTIO: Installation = Installation { name: "istio", scenario: "istio", flags: &[] };

pub const UNDER_GATEWAY_API: Installation = Installation {
    name: "gateway-api",
    scenario: "gateway-api",
    flags: &[
        "--routing=gateway-api",
        r#"--route-filter={"type":"ExtensionRef","extensionRef":{"group":"example.com","kind":"Login","name":"sso"}}"#,
        "--instance-gateway-api",
        "--instance-gateway=edge/main",
        "--instance-unauthenticated-modes",
    ],
};

/// The gate, the lifecycle policy and public exposure are on. Every limit is decades long, so that a stop which the
/// release announced, and a keep, still lie ahead when the recording is read.
pub const BEHIND_THE_GATE: Installation = Installation {
    name: "gate",
    scenario: "gate",
    flags: &[
        "--routing=gateway-api",
        "--instance-gateway-api",
        "--instance-gateway=kubeflow/kubeflow-gateway",
        "--gate-domain=nb.example.org",
        "--gate-kinds=notebook,pvcviewer,viewer,instance",
        "--stop-idle=notebook",
        "--idle-time=30000d",
        "--max-keep=36500d",
        "--stop-warning=31000d",
        "--instance-public-pool=192.0.2.10-192.0.2.20",
        "--instance-public-annotations=metallb.universe.tf/allow-shared-ip=pe",
    ],
};

/// The same under Istio, with the Instances outside the gate.
pub const BEHIND_THE_GATE_UNDER_ISTIO: Installation = Installation {
    name: "gate-istio",
    scenario: "gate",
    flags: &[
        "--gate-domain=nb.example.org",
        "--stop-idle=notebook",
        "--idle-time=30000d",
        "--max-keep=36500d",
        "--stop-warning=31000d",
        "--instance-public-pool=192.0.2.10-192.0.2.20",
    ],
};

/// A control plane with the CRDs and roles of one build of berth.
pub struct Cluster {
    pub api: Api,
    pub plane: ControlPlane,
    /// It is set if the installation has the gate on.
    pub gate: Option<Gate>,
}

impl Cluster {
    pub fn start(binary: &Path, installation: &Installation) -> Self {
        let plane = ControlPlane::start(Options::default()).unwrap();
        install(binary, &plane).unwrap();
        let crds: Vec<_> = [ISTIO, GATEWAY_API].into_iter().chain(KUBEVIRT).map(third_party).collect();
        plane.apply(&crds.join("\n---\n")).unwrap();
        plane.apply(include_str!("../../crds/middlewares.yaml")).unwrap();
        let has_gate = installation.scenario == BEHIND_THE_GATE.scenario;
        let gate = has_gate.then(|| Gate::install(binary, &plane, installation.flags));
        Self { api: plane.api(ADMIN), plane, gate }
    }

    pub fn run(&self, binary: &Path, flags: &[&str]) -> Berth {
        let mut env: Vec<_> = self.gate.iter().flat_map(Gate::operator_variables).collect();
        if self.gate.is_some() && binary == Path::new(BINARY) {
            // This is the changelog's step for idle stops in a cluster that has no metrics API.
            env.push(("BERTH_BUSY_CPU".to_owned(), "off".to_owned()));
        }
        let options = BerthOptions { env, ..BerthOptions::new(&self.plane, BERTH, flags) };
        Berth::start_with(binary, &self.plane, options).unwrap()
    }

    /// Waits until berth has reported on the latest generation of every parent, and has then written nothing but its
    /// Lease for two seconds.
    pub fn settle(&self) {
        for kind in PARENTS {
            let is_seen = |parent: &Value| parent["status"]["observedGeneration"] == parent["metadata"]["generation"];
            eventually(&format!("berth to report on every {kind}"), || {
                self.api.list(api_version(kind), kind, "").map(|parents| parents.iter().all(is_seen))
            });
        }
        let (mut count, mut since) = (0, Instant::now());
        eventually("berth to stop writing", || {
            let audit = self.plane.audit(BERTH).unwrap();
            let writes = audit.iter().filter(|entry| entry.is_write() && entry.resource != "leases").count();
            if writes != count {
                (count, since) = (writes, Instant::now());
            }
            since.elapsed() > Duration::from_secs(2)
        });
    }
}

/// Starts berth again with `flags` in place of the earlier ones.
pub fn restart(berth: &mut Berth, flags: &[&str]) {
    berth.options.args = flags.iter().map(ToString::to_string).collect();
    berth.restart().unwrap();
}
