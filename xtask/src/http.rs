//! Blocking HTTP clients that use ring, the one TLS provider in this workspace.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use ureq::Agent;
use ureq::tls::{Certificate, RootCerts, TlsConfig};

#[allow(
    deprecated,
    reason = "ring has no post-quantum key exchange, but a second provider would change berth under test"
)]
pub(crate) fn provider() -> Arc<rustls::crypto::CryptoProvider> {
    Arc::new(rustls::crypto::ring::default_provider())
}

/// TLS settings that trust `roots` and nothing else.
pub fn trusting(roots: &[Certificate<'static>]) -> TlsConfig {
    TlsConfig::builder()
        .unversioned_rustls_crypto_provider(provider())
        .root_certs(RootCerts::new_with_certs(roots))
        .build()
}

/// A keep-alive client for the testbed's own servers. It ignores proxy variables, follows no redirect and takes any
/// status code for an answer.
pub fn local_agent(roots: &[Certificate<'static>], timeout: Duration) -> Agent {
    Agent::config_builder()
        .tls_config(trusting(roots))
        .proxy(None)
        .max_redirects(0)
        .http_status_as_error(false)
        .timeout_global(Some(timeout))
        .max_idle_connections(256)
        .max_idle_connections_per_host(256)
        .build()
        .new_agent()
}

/// The body at a plain HTTP `url` of the testbed. Any status but 200 is an error.
pub fn get(url: &str) -> Result<String> {
    let agent = local_agent(&[], Duration::from_secs(10));
    let mut response = agent.get(url).call().with_context(|| format!("GET {url}"))?;
    let body = response.body_mut().read_to_string().with_context(|| format!("GET {url}"))?;
    ensure!(response.status() == 200, "GET {url}: {}: {}", response.status(), body.trim());
    Ok(body)
}
