//! Serves a router over HTTP/1.1, with limits on connections and a shutdown in two steps.

use std::io;
use std::pin::{Pin, pin};
use std::time::Duration;

use axum::Router;
use axum::http::HeaderValue;
use axum::http::header::CONNECTION;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpListener, TcpStream};
use tokio::time::{sleep, timeout};
use tokio_rustls::TlsAcceptor;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
use tower::ServiceExt;
use tracing::{debug, warn};

const MOST_CONNECTIONS: usize = 2048;
const HANDSHAKE: Duration = Duration::from_secs(10);
/// Until a request's head is complete. It is longer than the API server keeps an idle connection, since
/// it does not retry a call on one that we have just closed.
const IDLE: Duration = Duration::from_secs(120);
const LARGEST_HEAD: usize = 64 << 10;

#[derive(Clone, Default)]
pub struct Lifecycle {
    /// From now on each response closes its connection, so that callers move to another replica.
    pub draining: CancellationToken,
    /// No more connections are accepted, and `serve` returns when the requests in flight are answered.
    pub closing: CancellationToken,
}

pub async fn serve(listener: TcpListener, tls: Option<TlsAcceptor>, router: Router, lifecycle: Lifecycle) {
    let connections = TaskTracker::new();
    while let Some(accepted) = lifecycle.closing.run_until_cancelled(listener.accept()).await {
        match accepted {
            Ok((stream, _)) if connections.len() < MOST_CONNECTIONS => {
                let (tls, router, lifecycle) = (tls.clone(), router.clone(), lifecycle.clone());
                connections.spawn(async move {
                    if let Err(error) = connection(stream, tls, router, lifecycle).await {
                        debug!(%error, "a connection ended badly");
                    }
                });
            }
            Ok((_, peer)) => debug!(%peer, "too many connections; closing a new one"),
            Err(error) => {
                warn!(%error, "cannot accept a connection");
                sleep(Duration::from_millis(100)).await;
            }
        }
    }
    drop(listener);
    connections.close();
    connections.wait().await;
}

trait Stream: AsyncRead + AsyncWrite + Send {}
impl<T: AsyncRead + AsyncWrite + Send> Stream for T {}

async fn connection(
    stream: TcpStream,
    tls: Option<TlsAcceptor>,
    router: Router,
    lifecycle: Lifecycle,
) -> io::Result<()> {
    stream.set_nodelay(true)?;
    let stream: Pin<Box<dyn Stream>> = match tls {
        Some(tls) => Box::pin(timeout(HANDSHAKE, tls.accept(stream)).await??),
        None => Box::pin(stream),
    };
    let service = hyper::service::service_fn(|request| {
        let (response, draining) = (router.clone().oneshot(request), lifecycle.draining.clone());
        async move {
            let mut response = response.await?;
            if draining.is_cancelled() {
                response.headers_mut().insert(CONNECTION, HeaderValue::from_static("close"));
            }
            Ok::<_, std::convert::Infallible>(response)
        }
    });
    let mut builder = http1::Builder::new();
    builder.timer(TokioTimer::new()).header_read_timeout(IDLE).max_buf_size(LARGEST_HEAD);
    let mut connection = pin!(builder.serve_connection(TokioIo::new(stream), service));
    tokio::select! {
        result = connection.as_mut() => return result.map_err(io::Error::other),
        () = lifecycle.closing.cancelled() => connection.as_mut().graceful_shutdown(),
    }
    connection.await.map_err(io::Error::other)
}
