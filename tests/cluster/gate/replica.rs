//! Installs and runs `berth gate` under its own service account.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use serde_json::Value;
use xtask::stand_in::provider::{CLIENT, Provider, SECRET};
use xtask::testbed::{ControlPlane, Process, SYSTEM_NAMESPACE, berth_command, free_port, run};

/// One `berth gate`.
pub struct Replica {
    pub url: String,
    pub ops_url: String,
    /// The port that a NetworkPolicy would close.
    pub test_port: u16,
    process: Mutex<Process>,
}

impl Replica {
    pub fn process(&self) -> MutexGuard<'_, Process> {
        self.process.lock().unwrap()
    }

    pub fn log(&self) -> String {
        self.process.lock().unwrap().log()
    }
}

/// What all replicas of one gate are started with.
pub struct Launcher {
    binary: PathBuf,
    /// The control plane's folder, which has the gate's kubeconfig, its client secret and its logs.
    dir: PathBuf,
    issuer: String,
    flags: Vec<String>,
}

impl Launcher {
    /// Applies the roles, policies and Secret that `binary` prints for the operator's `flags`.
    pub fn install(binary: &Path, plane: &ControlPlane, flags: &[&str]) {
        for part in [&["rbac", "--register-webhooks"][..], &["gate"]] {
            plane.apply(&run(berth_command(binary).arg("manifests").args(part).args(flags)).unwrap()).unwrap();
        }
    }

    pub fn new(binary: &Path, plane: &ControlPlane, provider: &Provider, flags: Vec<String>) -> Self {
        let mut config: Value = serde_json::from_slice(&std::fs::read(plane.kubeconfig("alice")).unwrap()).unwrap();
        config["users"][0]["user"]["token"] = token(plane, SYSTEM_NAMESPACE, "berth-gate", None).into();
        std::fs::write(plane.dir().join("gate.kubeconfig"), config.to_string()).unwrap();
        // Editors and `echo` end it with a newline.
        std::fs::write(plane.dir().join("client-secret"), format!("{SECRET}\n")).unwrap();
        Self { binary: binary.to_owned(), dir: plane.dir().to_owned(), issuer: provider.issuer.clone(), flags }
    }

    /// Starts a replica and waits until it is ready. A flag given here replaces the usual one.
    pub fn launch(&self, port: u16, flags: &[&str]) -> Replica {
        let address = format!("127.0.0.1:{port}");
        let ops = format!("127.0.0.1:{}", free_port().unwrap());
        let mut command = berth_command(&self.binary);
        command.args(["gate", "--gate-addr", &address, "--ops-addr", &ops, "--system-namespace", SYSTEM_NAMESPACE]);
        command.args(["--oidc-issuer-url", &self.issuer, "--oidc-client-id", CLIENT, "--oidc-client-secret-file"]);
        command.arg(self.dir.join("client-secret")).arg("--kubeconfig").arg(self.dir.join("gate.kubeconfig"));
        let test_port = free_port().unwrap();
        command.arg(format!("--gate-test-port={test_port}"));
        command.args(&self.flags).arg("--log-level=debug").args(flags);
        let mut process = Process::spawn(&mut command, &self.dir.join(format!("gate-{port}.log"))).unwrap();
        let is_ready = || xtask::http::get(&format!("http://{ops}/readyz")).map(drop);
        process.wait_until("the gate to be ready", Duration::from_secs(120), is_ready).unwrap();
        Replica {
            url: format!("http://{address}"),
            ops_url: format!("http://{ops}"),
            test_port,
            process: Mutex::new(process),
        }
    }
}

/// Returns a token of a service account, by default for the API server.
pub fn token(plane: &ControlPlane, namespace: &str, account: &str, audience: Option<&str>) -> String {
    let mut kubectl = plane.kubectl();
    kubectl.args(["create", "token", account, "--duration=2h", "--namespace", namespace]);
    run(kubectl.args(audience.map(|audience| format!("--audience={audience}")))).unwrap().trim().to_owned()
}
