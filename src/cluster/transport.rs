//! The connections to the API server. berth builds its own pool, because kube's client keeps every connection of a
//! burst for 90 seconds, with buffers that grow to 400 KiB and never shrink.

use std::time::Duration;

use http::Uri;
use hyper_util::client::legacy::Builder;
use hyper_util::client::legacy::connect::proxy::{SocksV5, Tunnel};
use hyper_util::client::legacy::connect::{Connection, HttpConnector};
use hyper_util::rt::{TokioExecutor, TokioTimer};
use kube::client::{Body, ConfigExt};
use rustls::crypto::CryptoProvider;
use tower::{BoxError, Service, ServiceBuilder, ServiceExt};

use super::proxy;
use crate::k8s::api_error::ApiError;

/// How long an idle connection is kept. This is longer than the time between two renewals of the Lease, so a renewal
/// needs no handshake.
const IDLE_TIMEOUT: Duration = Duration::from_secs(10);
const MAX_READ_BUFFER_BYTES: usize = 32 << 10;

pub(super) fn client(config: &kube::Config) -> anyhow::Result<kube::Client> {
    let mut tcp = HttpConnector::new();
    tcp.enforce_http(false);
    tcp.set_nodelay(true);
    tcp.set_connect_timeout(config.connect_timeout);
    // TCP keepalives let a watch notice an API server that has vanished without closing the connection.
    tcp.set_keepalive(Some(Duration::from_secs(30)));
    tcp.set_keepalive_interval(Some(Duration::from_secs(5)));
    let Some(proxy) = proxy::choose(config, |name| std::env::var(name).ok())? else { return client_over(tcp, config) };
    if matches!(proxy.uri().scheme_str(), Some("http" | "https")) {
        let mut tunnel = Tunnel::new(proxy.uri().clone(), config.rustls_https_connector_with_connector(tcp)?);
        if let Some(credentials) = proxy.basic_auth() {
            tunnel = tunnel.with_auth(credentials.clone());
        }
        return client_over(tunnel.map_err(with_proxy_address(proxy.uri())), config);
    }
    let mut socks = SocksV5::new(proxy.uri().clone(), tcp);
    if let Some((user, password)) = proxy.raw_auth() {
        socks = socks.with_auth(user.to_owned(), password.to_owned());
    }
    client_over(socks.map_err(with_proxy_address(proxy.uri())), config)
}

/// Adds the proxy's address to its errors, which would otherwise look like the API server's. The address contains no
/// credentials.
fn with_proxy_address<E: std::error::Error>(proxy: &Uri) -> impl Fn(E) -> BoxError + Clone + use<E> {
    let address = proxy.authority().map(ToString::to_string).unwrap_or_default();
    move |error| format!("through the proxy {address}: {}", ApiError::of_transport(&error)).into()
}

fn client_over<C>(connector: C, config: &kube::Config) -> anyhow::Result<kube::Client>
where
    C: Service<Uri, Future: Send + 'static, Error: Into<BoxError>> + Clone + Send + Sync + 'static,
    C::Response: Connection + hyper::rt::Read + hyper::rt::Write + Send + Unpin + 'static,
{
    let http = Builder::new(TokioExecutor::new())
        .pool_timer(TokioTimer::new())
        .pool_idle_timeout(IDLE_TIMEOUT)
        .http1_max_buf_size(MAX_READ_BUFFER_BYTES)
        .http1_max_headers(1024) // Each warning is a header, and hyper's default of 100 is fewer than a server sends.
        .build::<_, Body>(config.rustls_https_connector_with_connector(connector)?);
    let service = ServiceBuilder::new()
        .layer(config.base_uri_layer())
        .option_layer(config.auth_layer()?)
        .layer(config.extra_headers_layer()?)
        .map_err(BoxError::from)
        .service(http);
    Ok(kube::Client::new(service, &config.default_namespace))
}

/// Installs the process's default crypto provider. `main` calls this first, since kube and reqwest use only that
/// default.
pub fn install_crypto_provider() {
    let _ = provider().install_default();
}

/// Returns the crypto provider for TLS clients and servers. It prefers X25519. rustls would put P-384 first, which is
/// many times slower in ring.
#[allow(deprecated, reason = "ring has no post-quantum key exchange, but builds with no more than a C compiler")]
pub fn provider() -> CryptoProvider {
    use rustls::crypto::ring::{default_provider, kx_group};
    CryptoProvider { kx_groups: vec![kx_group::X25519, kx_group::SECP256R1, kx_group::SECP384R1], ..default_provider() }
}
