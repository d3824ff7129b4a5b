//! The gate of one build of berth, with stand-ins for the OpenID provider and the users' servers.

use std::net::TcpListener;
use std::path::Path;
use std::sync::OnceLock;

use xtask::stand_in::provider::Provider;
use xtask::stand_in::server::{respond, serve};
use xtask::testbed::{ControlPlane, free_port};

use crate::gate::replica::{Launcher, Replica};
use crate::gate::visitor::Visitor;

/// A session and a key that were recorded under these last for a century.
const LASTING: [&str; 2] = ["--gate-session-time=36500d", "--gate-key-rotation=36500d"];

pub struct Gate {
    port: u16,

    provider: Provider,
    /// Where a server that has no kernels answers for every Notebook.
    servers: String,
    /// The flags that the gate shares with the operator.
    flags: Vec<String>,
    replica: OnceLock<Replica>,
}

impl Gate {
    /// Applies the roles, policies and Secret that `binary` prints for the operator's `flags`.
    pub fn install(binary: &Path, plane: &ControlPlane, flags: &[&str]) -> Self {
        Launcher::install(binary, plane, flags);
        let port = free_port().unwrap();
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let servers = format!("http://{}", listener.local_addr().unwrap());
        serve(listener, |request| match request.uri().path().ends_with("/api/kernels") {
            true => respond(200, &[], "[]"),
            false => respond(404, &[], ""),
        })
        .unwrap();
        Self {
            port,

            provider: Provider::start().unwrap(),
            servers,
            flags: flags.iter().filter(|flag| flag.starts_with("--gate-")).map(ToString::to_string).collect(),
            replica: OnceLock::new(),
        }
    }

    /// Returns the settings by which the operator finds the stand-ins, whose ports differ from run to run.
    pub fn operator_variables(&self) -> [(String, String); 2] {
        [("BERTH_GATE_URL", &format!("http://127.0.0.1:{}", self.port)), ("BERTH_PROBE_URL", &self.servers)]
            .map(|(name, value)| (name.to_owned(), value.clone()))
    }

    pub fn start(&self, binary: &Path, plane: &ControlPlane) {
        let flags = self.flags.clone();
        self.replica.get_or_init(|| Launcher::new(binary, plane, &self.provider, flags).launch(self.port, &LASTING));
    }

    /// Returns a browser that has no cookies yet.
    pub fn visitor(&self, email: &str) -> Visitor {
        Visitor::at(self.replica.get().expect("the gate has not been started"), &self.provider, email)
    }
}
