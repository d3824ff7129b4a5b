//! A controller to compare with: a command line from the caller, and what it needs around it to run.

use std::env;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use clap::ValueEnum;
use serde_json::json;

use super::kind::Kind;
use super::results::Contestant;
use crate::testbed::{ADMIN, ControlPlane, Process, Scratch, Signal, free_port};

/// Where controller-runtime looks for its certificate, below the temporary folder.
const CERT_DIR: &str = "k8s-webhook-server/serving-certs";
/// controller-runtime's default, for a command line that cannot say otherwise.
const WEBHOOK_PORT: u16 = 9443;

/// The two webhooks of a PVCViewer, which berth and its peer serve at the same paths.
pub const PVCVIEWER_WEBHOOKS: [(&str, &str); 2] = [
    ("MutatingWebhookConfiguration", "/mutate-kubeflow-org-v1alpha1-pvcviewer"),
    ("ValidatingWebhookConfiguration", "/validate-kubeflow-org-v1alpha1-pvcviewer"),
];

/// One `--peer`.
#[derive(Clone, Debug, PartialEq)]
pub struct Peer {
    pub kind: Kind,
    pub label: String,
    words: Vec<String>,
}

impl Peer {
    /// Parses `KIND[:LABEL]=COMMAND`.
    pub fn parse(text: &str) -> Result<Self> {
        let (name, command) = text.split_once('=').context("expected KIND[:LABEL]=COMMAND")?;
        let (kind, label) = name.split_once(':').unwrap_or((name, Contestant::DEFAULT_LABEL));
        let kind = Kind::from_str(kind, true).ok().with_context(|| format!("{kind:?} is none of the five kinds"))?;
        let is_word = !label.is_empty() && label.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
        ensure!(is_word, "a label consists of letters, digits and dashes");
        let words: Vec<_> = command.split_whitespace().map(str::to_owned).collect();
        ensure!(!words.is_empty(), "the command is empty");
        Ok(Self { kind, label: label.to_owned(), words })
    }

    /// Starts it as `user` with further `variables`, without waiting for it.
    pub fn start(&self, cluster: &ControlPlane, user: &str, variables: &[(&str, String)]) -> Result<RunningPeer> {
        let dir = Scratch::new()?;
        let kubeconfig = cluster.kubeconfig(user);
        let picks_port = self.words.iter().any(|word| word.contains("{webhook-port}"));
        let webhook_port = if picks_port { free_port()? } else { WEBHOOK_PORT };
        let identity = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()])?;
        dir.write(&format!("{CERT_DIR}/tls.crt"), identity.cert.pem())?;
        dir.write(&format!("{CERT_DIR}/tls.key"), identity.signing_key.serialize_pem())?;
        if self.kind == Kind::PvcViewer {
            register_webhooks(cluster, webhook_port, &identity.cert.pem())?;
        }

        let mut words = Vec::new();
        for word in &self.words {
            let word = word
                .replace("{kubeconfig}", &kubeconfig.to_string_lossy())
                .replace("{cert-dir}", &dir.path().join(CERT_DIR).to_string_lossy())
                .replace("{webhook-port}", &webhook_port.to_string());
            words.push(if word.contains("{port}") { word.replace("{port}", &free_port()?.to_string()) } else { word });
        }
        let mut command = Command::new(&words[0]);
        // The caller's own cluster, proxy and Go settings must not reach it.
        command.args(&words[1..]).env_clear().envs(env::var_os("PATH").map(|path| ("PATH", path)));
        command.env("KUBECONFIG", kubeconfig).env("HOME", dir.path()).env("TMPDIR", dir.path());
        command.envs(variables.iter().cloned());
        let process = Process::spawn(&mut command, &dir.path().join("log"))?;
        Ok(RunningPeer { process, command, dir })
    }
}

/// A peer's process, which ends on drop.
pub struct RunningPeer {
    pub process: Process,
    command: Command,
    dir: Scratch,
}

impl RunningPeer {
    pub fn stop(&mut self) -> Result<()> {
        self.process.signal(Signal::TERM)?;
        self.process.wait(Duration::from_secs(60)).map(drop)
    }

    pub fn start_again(&mut self) -> Result<()> {
        self.process = Process::spawn(&mut self.command, &self.dir.path().join("log"))?;
        Ok(())
    }
}

fn register_webhooks(cluster: &ControlPlane, port: u16, certificate: &str) -> Result<()> {
    for (kind, path) in PVCVIEWER_WEBHOOKS {
        cluster.api(ADMIN).create(&json!({
            "apiVersion": "admissionregistration.k8s.io/v1",
            "kind": kind,
            "metadata": {"name": "peer"},
            "webhooks": [{
                "name": "pvcviewer.peer.berth.dev",
                "admissionReviewVersions": ["v1"],
                "sideEffects": "None",
                "failurePolicy": "Fail",
                "clientConfig": {
                    "url": format!("https://127.0.0.1:{port}{path}"),
                    "caBundle": BASE64_STANDARD.encode(certificate),
                },
                "rules": [{
                    "apiGroups": ["kubeflow.org"],
                    "apiVersions": ["v1alpha1"],
                    "resources": ["pvcviewers"],
                    "operations": ["CREATE", "UPDATE"],
                }],
            }],
        }))?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_peer_without_a_label_is_the_default_one() {
        let peer = Peer::parse("notebook=env A=b manager --qps=5").unwrap();
        assert_eq!((peer.kind, peer.label.as_str(), peer.words.len()), (Kind::Notebook, "default", 4));
        assert_eq!(Peer::parse("pvcviewer:raised=manager").unwrap().label, "raised");
    }

    #[test]
    fn a_malformed_peer_is_refused() {
        for text in ["notebook", "notebook=", "notepad=manager", "notebook:=manager", "notebook:a|b=manager"] {
            assert!(Peer::parse(text).is_err(), "{text}");
        }
    }
}
