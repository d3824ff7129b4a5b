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

#[derive(Clone, Copy)]
pub struct Limits {
    connections: usize,
    /// The wait for a request's head. It is longer than the API server keeps an idle connection, since
    /// it does not retry a call on one that we have just closed.
    idle: Duration,
    /// Each connection can make the server hold this much.
    largest_head: usize,
}

pub const FOR_PROGRAMS: Limits = Limits { connections: 2048, idle: Duration::from_secs(120), largest_head: 16 << 10 };
/// A browser sends every cookie of a host.
pub const FOR_BROWSERS: Limits = Limits { largest_head: 64 << 10, ..FOR_PROGRAMS };
const HANDSHAKE: Duration = Duration::from_secs(10);

/// The two steps in which a server shuts down.
#[derive(Clone, Default)]
pub struct Lifecycle {
    /// From now on each response closes its connection, so that callers move to another replica.
    pub draining: CancellationToken,
    /// No more connections are accepted, and `serve` returns when the requests in flight are answered.
    pub closing: CancellationToken,
}

/// Each request has its caller's `SocketAddr` among its extensions.
pub async fn serve(
    limits: Limits,
    listener: TcpListener,
    tls: Option<TlsAcceptor>,
    router: Router,
    lifecycle: Lifecycle,
) {
    let connections = TaskTracker::new();
    while let Some(accepted) = lifecycle.closing.run_until_cancelled(listener.accept()).await {
        match accepted {
            Ok((stream, _)) if connections.len() < limits.connections => {
                let (tls, router, lifecycle) = (tls.clone(), router.clone(), lifecycle.clone());
                connections.spawn(async move {
                    if let Err(error) = connection(stream, tls, router, lifecycle, limits).await {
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
    limits: Limits,
) -> io::Result<()> {
    stream.set_nodelay(true)?;
    let peer = stream.peer_addr()?;
    let stream: Pin<Box<dyn Stream>> = match tls {
        Some(tls) => Box::pin(timeout(HANDSHAKE, tls.accept(stream)).await??),
        None => Box::pin(stream),
    };
    let service = hyper::service::service_fn(|mut request: http::Request<_>| {
        request.extensions_mut().insert(peer);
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
    builder.timer(TokioTimer::new()).header_read_timeout(limits.idle).max_buf_size(limits.largest_head);
    let mut connection = pin!(builder.serve_connection(TokioIo::new(stream), service));
    tokio::select! {
        result = connection.as_mut() => return result.map_err(io::Error::other),
        () = lifecycle.closing.cancelled() => connection.as_mut().graceful_shutdown(),
    }
    connection.await.map_err(io::Error::other)
}

#[cfg(test)]
mod tests {
    use std::io::{Read, Write};
    use std::net::{SocketAddr, TcpStream};

    use super::*;

    const REQUEST: &[u8] = b"GET / HTTP/1.1\r\nHost: berth\r\n\r\n";

    /// The server lives as long as the runtime.
    fn server(limits: Limits) -> (SocketAddr, tokio::runtime::Runtime) {
        let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
        let listener = runtime.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
        let (address, router) = (listener.local_addr().unwrap(), Router::new().fallback(async || ""));
        runtime.spawn(serve(limits, listener, None, router, Lifecycle::default()));
        (address, runtime)
    }

    fn send(address: SocketAddr, bytes: &[u8]) -> TcpStream {
        let mut stream = TcpStream::connect(address).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        stream.write_all(bytes).unwrap();
        stream
    }

    fn until_closed(mut stream: TcpStream) -> String {
        let mut text = String::new();
        stream.read_to_string(&mut text).expect("the server should close the connection");
        text
    }

    #[test]
    fn silent_half_sent_and_idle_connections_are_closed() {
        let (address, _runtime) = server(Limits { idle: Duration::from_secs(2), ..FOR_PROGRAMS });
        let [silent, half_sent, idle] = [&[], &REQUEST[..20], REQUEST].map(|bytes| send(address, bytes));
        assert_eq!(until_closed(silent), "");
        assert_eq!(until_closed(half_sent), "");
        assert!(until_closed(idle).starts_with("HTTP/1.1 200"));
    }

    #[test]
    fn an_endless_head_is_refused() {
        let (address, _runtime) = server(FOR_PROGRAMS);
        let (mut stream, mut status) = (send(address, b"GET / HTTP/1.1\r\nX-Long: "), [0; 12]);
        // The refusal may come before all is sent.
        let _ = stream.write_all(&vec![b'x'; 4 * FOR_PROGRAMS.largest_head]);
        stream.read_exact(&mut status).unwrap();
        assert_eq!(&status, b"HTTP/1.1 431");
    }

    #[test]
    fn a_connection_past_the_limit_is_closed_and_the_others_are_served() {
        let (address, _runtime) = server(Limits { connections: 2, ..FOR_PROGRAMS });
        let held = [send(address, b""), send(address, b"")];
        assert_eq!(until_closed(send(address, b"")), "");
        for mut stream in held {
            stream.write_all(b"GET / HTTP/1.1\r\nHost: berth\r\nConnection: close\r\n\r\n").unwrap();
            assert!(until_closed(stream).starts_with("HTTP/1.1 200"));
        }
    }
}
