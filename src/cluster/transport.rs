//! The connections to the API server. kube's own client keeps each one that a burst opened for a minute and a half, with
//! buffers that grow to 400 KiB and never shrink.

use std::time::Duration;

use hyper_util::client::legacy::Builder;
use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::rt::{TokioExecutor, TokioTimer};
use kube::client::{Body, ConfigExt};
use tower::{BoxError, ServiceBuilder};

/// Longer than the time between two renewals of the Lease, which then need no handshake.
const IDLE: Duration = Duration::from_secs(10);
const READ_BUFFER: usize = 32 << 10;

pub fn client(config: &kube::Config) -> anyhow::Result<kube::Client> {
    anyhow::ensure!(
        config.proxy_url.is_none(),
        "berth cannot reach the API server through a proxy; unset HTTPS_PROXY or proxy-url"
    );
    // kube takes no provider but the process's own. It is there already if this is not the first client.
    let _ = crate::pki::provider().install_default();
    let mut tcp = HttpConnector::new();
    tcp.enforce_http(false);
    tcp.set_nodelay(true);
    tcp.set_connect_timeout(config.connect_timeout);
    // So that a watch notices an API server that has vanished without closing it.
    tcp.set_keepalive(Some(Duration::from_secs(30)));
    tcp.set_keepalive_interval(Some(Duration::from_secs(5)));
    let http = Builder::new(TokioExecutor::new())
        .pool_timer(TokioTimer::new())
        .pool_idle_timeout(IDLE)
        .http1_max_buf_size(READ_BUFFER)
        .build::<_, Body>(config.rustls_https_connector_with_connector(tcp)?);
    let service = ServiceBuilder::new()
        .layer(config.base_uri_layer())
        .option_layer(config.auth_layer()?)
        .layer(config.extra_headers_layer()?)
        .map_err(BoxError::from)
        .service(http);
    Ok(kube::Client::new(service, &config.default_namespace))
}
