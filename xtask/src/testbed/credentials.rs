//! The control plane's keys, users and kubeconfigs, made afresh for each run.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, anyhow};
use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use ring::rand::{SystemRandom, generate};
use serde_json::{Value, json};
use ureq::tls::Certificate;

use super::Scratch;
use crate::digest::hex;

/// The user who may do anything.
pub const ADMIN: &str = "admin";
/// The user for berth, with no rights until [`install`](super::install) or a test binds some.
pub const BERTH: &str = "berth";
/// The user of Kubernetes' own components, so that the audit log tells them from a test.
pub const KUBERNETES: &str = "kubernetes";
/// More users with no rights.
pub const SPARE_USERS: [&str; 4] = ["alice", "bob", "carol", "dave"];

#[derive(Debug)]
pub(super) struct Credentials {
    pub(super) ca: Certificate<'static>,
    tokens: BTreeMap<&'static str, String>,
}

impl Credentials {
    /// Writes the API server's certificate for `hosts`, the service account key and the token file into `dir`.
    pub(super) fn create(dir: &Scratch, hosts: &[&str]) -> Result<Self> {
        let mut ca = CertificateParams::default();
        ca.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        ca.distinguished_name.push(DnType::CommonName, "berth testbed CA");
        let ca = CertifiedIssuer::self_signed(ca, KeyPair::generate()?)?;
        dir.write("ca.crt", ca.pem())?;

        let key = KeyPair::generate()?;
        let mut serving = CertificateParams::new(hosts.iter().map(ToString::to_string).collect::<Vec<_>>())?;
        serving.distinguished_name.push(DnType::CommonName, "kube-apiserver");
        dir.write("apiserver.crt", serving.signed_by(&key, &ca)?.pem())?;
        dir.write("apiserver.key", key.serialize_pem())?;

        let key = KeyPair::generate()?;
        dir.write("service-accounts.key", key.serialize_pem())?;
        dir.write("service-accounts.pub", key.public_key_pem())?;

        let mut tokens = BTreeMap::new();
        let mut file = String::new();
        for user in [ADMIN, KUBERNETES, BERTH].into_iter().chain(SPARE_USERS) {
            let random = generate::<[u8; 16]>(&SystemRandom::new()).map_err(|_| anyhow!("no random numbers"))?;
            let token = hex(&random.expose());
            let groups = if [ADMIN, KUBERNETES].contains(&user) { ",system:masters" } else { "" };
            file += &format!("{token},{user},{user}{groups}\n");
            tokens.insert(user, token);
        }
        dir.write("tokens.csv", file)?;
        Ok(Self { ca: Certificate::from_der(ca.der()).to_owned(), tokens })
    }

    pub(super) fn users(&self) -> impl Iterator<Item = &'static str> {
        self.tokens.keys().copied()
    }

    pub(super) fn token(&self, user: &str) -> &str {
        self.tokens.get(user).unwrap_or_else(|| panic!("the testbed has no user {user}, only {:?}", self.tokens.keys()))
    }

    pub(super) fn kubeconfig(&self, user: &str, server: &str, ca_file: &Path) -> Value {
        json!({
            "apiVersion": "v1",
            "kind": "Config",
            "clusters": [{"name": "testbed", "cluster": {"server": server, "certificate-authority": ca_file}}],
            "users": [{"name": user, "user": {"token": self.token(user)}}],
            "contexts": [{"name": "testbed", "context": {"cluster": "testbed", "user": user}}],
            "current-context": "testbed",
        })
    }
}
