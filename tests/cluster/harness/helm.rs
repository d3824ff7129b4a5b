//! A cluster in which a test installs, upgrades and removes the chart as it likes. Such tests take turns.

use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use serde_json::{Value, json};
use xtask::chart;
use xtask::testbed::{ADMIN, Api, ControlPlane, Options, SYSTEM_NAMESPACE, run};

/// The test's turn with the release `berth`.
pub struct Release {
    pub cluster: &'static ControlPlane,
    pub api: Api,
    _turn: MutexGuard<'static, ()>,
}

impl Release {
    /// The release is not installed, and its namespace has no service account.
    pub fn take() -> Self {
        static LOCK: Mutex<()> = Mutex::new(());
        static CLUSTER: LazyLock<ControlPlane> = LazyLock::new(|| ControlPlane::start(Options::default()).unwrap());
        let turn = LOCK.lock().unwrap_or_else(PoisonError::into_inner);
        let release = Self { cluster: &CLUSTER, api: CLUSTER.api(ADMIN), _turn: turn };
        let namespace = json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": SYSTEM_NAMESPACE}});
        release.api.apply(&namespace).unwrap();
        release.helm(&["uninstall", "berth", "--ignore-not-found"]);
        run(CLUSTER.kubectl().args(["delete", "serviceaccounts", "--all", "--namespace", SYSTEM_NAMESPACE])).unwrap();
        release
    }

    /// Installs or upgrades it. The ping would need a node, and the CRDs take Helm the longest.
    #[track_caller]
    pub fn install(&self, values: &Value, args: &[&str]) {
        chart::install(self.cluster, values, &[&["--set=ping.enabled=false,crds.install=false"], args].concat())
            .unwrap();
    }

    #[track_caller]
    pub fn helm(&self, args: &[&str]) {
        run(chart::helm_in(self.cluster).unwrap().args(args)).unwrap();
    }
}
