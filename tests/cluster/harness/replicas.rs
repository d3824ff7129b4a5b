//! A cluster in which a test starts and stops berth as it likes. Such tests take turns on one control plane.

use std::net::SocketAddr;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use serde_json::{Value, json};
use xtask::testbed::{BERTH, Berth, BerthOptions, SYSTEM_NAMESPACE};

use super::{BINARY, Setup, World};

pub const ADMISSION: &str = "admissionregistration.k8s.io/v1";

/// The test's turn. Its replicas must be dropped before it, as later variables are.
pub struct SharedCluster {
    pub world: &'static World,
    _turn: MutexGuard<'static, ()>,
}

impl SharedCluster {
    /// No berth runs, and none has left a CA, a Lease or a webhook.
    pub fn take() -> Self {
        static LOCK: Mutex<()> = Mutex::new(());
        static WORLD: LazyLock<World> = LazyLock::new(|| World::start(Setup { controllers: None, ..Setup::default() }));
        let turn = Self { _turn: LOCK.lock().unwrap_or_else(PoisonError::into_inner), world: &WORLD };
        WORLD.berth().stop().unwrap();
        for (api_version, kind, name) in [
            ("v1", "Secret", "berth-ca"),
            ("coordination.k8s.io/v1", "Lease", "berth"),
            (ADMISSION, "MutatingWebhookConfiguration", "berth"),
            (ADMISSION, "ValidatingWebhookConfiguration", "berth"),
        ] {
            if WORLD.api.get(api_version, kind, SYSTEM_NAMESPACE, name).unwrap().is_some() {
                WORLD.api.delete(api_version, kind, SYSTEM_NAMESPACE, name).unwrap();
            }
        }
        turn
    }

    /// A ready replica. The API server calls the one that started last.
    pub fn start(&self, flags: &[&str]) -> Berth {
        let mut replica = self.spawn(flags);
        replica.wait_ready().unwrap();
        replica
    }

    pub fn spawn(&self, flags: &[&str]) -> Berth {
        Berth::spawn(BINARY, &self.world.cluster, BerthOptions::new(&self.world.cluster, BERTH, flags)).unwrap()
    }

    /// Whether the API server gets a denial from berth for a Notebook that deserves one.
    pub fn admission_answers(&self) -> bool {
        let metadata = json!({"namespace": "default", "generateName": "empty-"});
        let empty = json!({"apiVersion": "kubeflow.org/v1", "kind": "Notebook", "metadata": metadata, "spec": {}});
        self.world.api.try_create(&empty).unwrap().to_string().contains("denied the request")
    }
}

pub fn webhook_address(replica: &Berth) -> SocketAddr {
    replica.webhook_url().trim_start_matches("https://").parse().unwrap()
}

/// The sum of the series whose line starts with `prefix`.
pub fn metric(replica: &Berth, prefix: &str) -> f64 {
    let text = replica.metrics().unwrap();
    let lines = text.lines().filter(|line| line.starts_with(prefix));
    lines.map(|line| line.rsplit(' ').next().unwrap().parse::<f64>().unwrap()).sum()
}

/// Each whole line of its log, which must be JSON.
pub fn log_entries(replica: &Berth) -> Vec<Value> {
    let parse = |line: &str| serde_json::from_str(line).unwrap_or_else(|_| panic!("not JSON: {line}"));
    replica.log().split_inclusive('\n').filter(|line| line.ends_with('\n')).map(parse).collect()
}
