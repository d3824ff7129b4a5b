//! How the stock images of Jupyter and code-server are started, and how each is made to refuse anybody but the gate.

use super::api::Image;
use crate::framework::description::Credential;
use crate::k8s::serving_pod;

/// An `emptyDir` for what a server must write in order to start, so that a full home does not keep its owner out.
pub const RUNTIME_DIR: &str = "/run/berth";
/// Each pod gets a random value in one of these.
pub const JUPYTER_SECRET: &str = "JUPYTER_TOKEN";
pub const CODE_SERVER_SECRET: &str = "HASHED_PASSWORD";

#[derive(Clone, Copy, PartialEq)]
pub enum Program {
    Jupyter,
    CodeServer,
    Other,
}

/// The values of an image's `server`.
pub const NAMES: [&str; 3] = ["jupyter", "code-server", "other"];

impl Image {
    pub(super) fn program(&self) -> Program {
        match self.server.as_str() {
            "" | "jupyter" => Program::Jupyter,
            "code-server" => Program::CodeServer,
            _ => Program::Other,
        }
    }

    /// Returns what users call the program.
    pub(crate) fn program_name(&self) -> &str {
        match self.program() {
            Program::Jupyter => "JupyterLab",
            Program::CodeServer => "VS Code",
            Program::Other => super::Choice::title(self),
        }
    }

    pub(super) fn server_port(&self) -> i64 {
        match (self.port, self.program()) {
            (0, Program::CodeServer) => 8080,
            (0, _) => 8888,
            (port, _) => port,
        }
    }

    pub(super) fn home(&self) -> &str {
        match (self.home_path.as_str(), self.program()) {
            ("", Program::CodeServer) => "/home/coder",
            ("", _) => "/home/jovyan",
            (path, _) => path,
        }
    }

    pub(super) fn secret_variable(&self) -> Option<&'static str> {
        match self.program() {
            Program::Jupyter => Some(JUPYTER_SECRET),
            Program::CodeServer => Some(CODE_SERVER_SECRET),
            Program::Other => None,
        }
    }

    /// Returns the container's `command` and `args`.
    ///
    /// The entry points of Jupyter's and pangeo's images prepare the environment and then run their arguments, so only
    /// `args` is set. That of Kubeflow's images starts a Jupyter of its own with no token, so it is replaced.
    pub(super) fn command_line(&self, is_safe: bool) -> CommandLine {
        if !self.command.is_empty() || !self.args.is_empty() {
            return CommandLine { command: self.command.clone(), args: self.args.clone() };
        }
        let args = match self.program() {
            Program::Jupyter => self.jupyter_args(is_safe),
            Program::CodeServer => self.code_server_args(),
            Program::Other => Vec::new(),
        };
        match self.program() {
            Program::Jupyter if self.image.contains("kubeflow") => CommandLine { command: args, args: Vec::new() },
            Program::CodeServer if self.image.contains("kubeflow") => {
                CommandLine { command: vec!["code-server".to_owned()], args }
            }
            _ => CommandLine { command: Vec::new(), args },
        }
    }

    fn jupyter_args(&self, is_safe: bool) -> Vec<String> {
        let mut args = Vec::from(["jupyter", "lab", "--no-browser", "--ip=0.0.0.0"].map(str::to_owned));
        args.push(format!("--port={}", self.server_port()));
        args.push(format!("--ServerApp.root_dir={}", self.home()));
        // An argument wins over a configuration file, with which the image or the user could turn the token off.
        args.push(format!("--IdentityProvider.token=$({JUPYTER_SECRET})"));
        if is_safe {
            // The files to mend are hidden ones, and a file in the trash would still fill the home.
            let for_mending = ["--ContentsManager.allow_hidden=True", "--FileContentsManager.delete_to_trash=False"];
            args.extend(for_mending.map(str::to_owned));
        }
        args
    }

    fn code_server_args(&self) -> Vec<String> {
        vec![
            format!("--bind-addr=0.0.0.0:{}", self.server_port()),
            "--auth=password".to_owned(),
            format!("--config={RUNTIME_DIR}/code-server.yaml"),
            format!("--session-socket={RUNTIME_DIR}/code-server.sock"),
            "--disable-telemetry".to_owned(),
            "--disable-update-check".to_owned(),
            self.home().to_owned(),
        ]
    }
}

pub struct CommandLine {
    pub command: Vec<String>,
    pub args: Vec<String>,
}

/// Returns what the gate must send to the server in this pod.
pub fn credential(pod: &serving_pod::Pod) -> Option<Credential> {
    // berth appends the secret, so it comes after any variable of the same name.
    pod.spec.containers.first()?.env.iter().rev().find_map(|variable| match variable.name.as_str() {
        JUPYTER_SECRET => Some(Credential::Authorization(format!("token {}", variable.value))),
        // code-server takes a cookie that equals its hashed password for a login.
        CODE_SERVER_SECRET => Some(Credential::Cookie(format!("code-server-session={}", variable.value))),
        _ => None,
    })
}
