//! Certificates of a test's own, and a look at the one that a server presents.

use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::{ClientConfig, ClientConnection, RootCertStore, StreamOwned};
use serde_json::Value;

use crate::http;
use crate::testbed::Api;

/// The name under which the API server calls berth's webhooks in a cluster.
pub const WEBHOOK_HOST: &str = "berth-webhook.berth-system.svc";

/// A certificate and its key, as PEM.
#[derive(Clone, Debug)]
pub struct Pair {
    /// The certificate.
    pub certificate: String,
    /// The private key.
    pub key: String,
}

impl Pair {
    /// The certificate as [`served`] returns it.
    pub fn der(&self) -> Result<CertificateDer<'static>> {
        Ok(CertificateDer::from_pem_slice(self.certificate.as_bytes())?)
    }
}

/// A self-signed CA.
#[derive(Debug)]
pub struct Authority(CertifiedIssuer<'static, KeyPair>);

impl Authority {
    /// One with a new key.
    pub fn new(name: &str) -> Result<Self> {
        let mut parameters = CertificateParams::default();
        parameters.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        parameters.distinguished_name.push(DnType::CommonName, name);
        Ok(Self(CertifiedIssuer::self_signed(parameters, KeyPair::generate()?)?))
    }

    /// Its certificate.
    pub fn pem(&self) -> String {
        self.0.pem()
    }

    /// A certificate for a server or a client, which expires as the year `until` begins.
    pub fn issue(&self, hosts: &[&str], until: i32) -> Result<Pair> {
        let mut parameters = CertificateParams::new(hosts.iter().map(ToString::to_string).collect::<Vec<_>>())?;
        parameters.not_after = rcgen::date_time_ymd(until, 1, 1);
        let key = KeyPair::generate()?;
        Ok(Pair { certificate: parameters.signed_by(&key, &self.0)?.pem(), key: key.serialize_pem() })
    }
}

/// The certificate of the webhook at `address`, if `bundle` vouches for it and it answers a request.
pub fn served(address: SocketAddr, bundle: &str, client: Option<&Pair>) -> Result<CertificateDer<'static>> {
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(CertificateDer::pem_slice_iter(bundle.as_bytes()).flatten());
    let config = ClientConfig::builder_with_provider(http::provider()).with_safe_default_protocol_versions()?;
    let config = config.with_root_certificates(roots);
    let config = match client {
        Some(pair) => {
            config.with_client_auth_cert(vec![pair.der()?], PrivateKeyDer::from_pem_slice(pair.key.as_bytes())?)?
        }
        None => config.with_no_client_auth(),
    };
    let socket = TcpStream::connect_timeout(&address, Duration::from_secs(10))?;
    socket.set_read_timeout(Some(Duration::from_secs(30)))?;
    let mut stream = StreamOwned::new(ClientConnection::new(Arc::new(config), WEBHOOK_HOST.try_into()?)?, socket);
    // In TLS 1.3 a client learns that it was refused only when it reads.
    stream.write_all(format!("GET / HTTP/1.1\r\nHost: {WEBHOOK_HOST}\r\n\r\n").as_bytes())?;
    stream.read_exact(&mut [0; 4])?;
    stream.conn.peer_certificates().and_then(<[_]>::first).cloned().context("it presented no certificate")
}

/// The `caBundle` that all of berth's webhooks have, or an error while they differ or have none.
pub fn trusted_bundle(api: &Api) -> Result<String> {
    let mut bundles = Vec::new();
    for kind in ["MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"] {
        let configuration = api.get("admissionregistration.k8s.io/v1", kind, "", "berth")?;
        let configuration = configuration.with_context(|| format!("there is no {kind}"))?;
        let webhooks = configuration["webhooks"].as_array().into_iter().flatten();
        bundles.extend(webhooks.map(|webhook| webhook["clientConfig"]["caBundle"].clone()));
    }
    bundles.dedup();
    match bundles.as_slice() {
        [Value::String(bundle)] => Ok(String::from_utf8(BASE64_STANDARD.decode(bundle)?)?),
        _ => anyhow::bail!("the webhooks do not share one caBundle"),
    }
}
