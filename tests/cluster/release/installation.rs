//! The two ways in which berth is set up for a recording, and for the upgrade from it.

use std::path::Path;
use std::time::{Duration, Instant};

use serde_json::Value;
use xtask::testbed::{ADMIN, Api, BERTH, Berth, ControlPlane, Options, install};

use super::recording::api_version;
use crate::harness::{GATEWAY_API, ISTIO, KUBEVIRT, PARENTS, eventually, third_party};

pub struct Installation {
    /// The name of its folder, in `scenario/` and in each recording.
    pub name: &'static str,
    /// Recordings were made with these, so they cannot change.
    pub flags: &'static [&'static str],
}

/// Every setting has its default: Instances get Ingresses, and the other kinds get VirtualServices.
pub const UNDER_ISTIO: Installation = Installation { name: "istio", flags: &[] };

pub const UNDER_GATEWAY_API: Installation = Installation {
    name: "gateway-api",
    flags: &[
        "--routing=gateway-api",
        r#"--route-filter={"type":"ExtensionRef","extensionRef":{"group":"example.com","kind":"Login","name":"sso"}}"#,
        "--instance-gateway-api",
        "--instance-gateway=edge/main",
        "--instance-unauthenticated-modes",
    ],
};

/// A control plane with the CRDs and roles of one build of berth.
pub struct Cluster {
    pub api: Api,
    pub plane: ControlPlane,
}

impl Cluster {
    pub fn start(binary: &Path) -> Self {
        let plane = ControlPlane::start(Options::default()).unwrap();
        install(binary, &plane).unwrap();
        let crds: Vec<_> = [ISTIO, GATEWAY_API].into_iter().chain(KUBEVIRT).map(third_party).collect();
        plane.apply(&crds.join("\n---\n")).unwrap();
        Self { api: plane.api(ADMIN), plane }
    }

    pub fn run(&self, binary: &Path, flags: &[&str]) -> Berth {
        Berth::start(binary, &self.plane, BERTH, flags).unwrap()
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
