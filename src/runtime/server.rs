//! Serves a router over HTTP/1.1, with limits on connections and a shutdown in two steps.

use std::convert::Infallible;
use std::io;
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use axum::response::Response;
use http::header::CONNECTION;
use http::{HeaderValue, Request, StatusCode};
use http_body_util::BodyExt;
use hyper::body::{Body as _, Incoming};
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpListener, TcpStream};
use tokio::time::{sleep, timeout};
use tokio_io_timeout::TimeoutWriter;
use tokio_rustls::TlsAcceptor;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
use tower::{Service, ServiceExt};
use tracing::{debug, warn};

use super::idle::{Connection, IdleConnections};

/// Whatever answers requests, such as an axum router.
pub trait Handler:
    Service<Request<Incoming>, Response = Response, Error = Infallible, Future: Send> + Clone + Send + 'static
{
}

impl<T> Handler for T where
    T: Service<Request<Incoming>, Response = Response, Error = Infallible, Future: Send> + Clone + Send + 'static
{
}

#[derive(Clone, Copy)]
pub struct Limits {
    connections: usize,
    /// How many connections may be open without a request. Known callers have this many, and so do strangers.
    idle_connections: usize,
    /// How long a connection may wait for a request's headers. This is longer than the API server keeps an idle
    /// connection, since the API server does not retry a call on a connection that berth has just closed.
    idle: Duration,
    /// The size limit of a request's headers, and so the memory that one connection can take.
    largest_head: usize,
    /// A connection is closed if its caller takes none of a response for this long.
    write_timeout: Duration,
    /// Whether a response shows that its connection is a known caller's, and not a stranger's.
    is_for_known_caller: fn(&Response) -> bool,
}

pub const FOR_PROGRAMS: Limits = Limits {
    connections: 4096,
    idle_connections: 1024,
    idle: Duration::from_secs(120),
    largest_head: 16 << 10,
    write_timeout: Duration::from_secs(15),
    is_for_known_caller: |response| response.status().is_success(),
};
/// A browser sends every cookie of a host. The gate limits each user's open requests itself.
pub const FOR_BROWSERS: Limits = Limits {
    connections: 32_768,
    largest_head: 64 << 10,
    write_timeout: Duration::from_secs(120),
    is_for_known_caller: crate::gate::is_from_a_pod,
    ..FOR_PROGRAMS
};
/// Only berth calls the port that tests NetworkPolicies.
pub const FOR_TESTS: Limits = Limits { connections: 64, idle_connections: 16, ..FOR_PROGRAMS };
const HANDSHAKE: Duration = Duration::from_secs(10);

/// The two steps in which a server shuts down.
#[derive(Clone, Default)]
pub struct Shutdown {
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
    router: impl Handler,
    shutdown: Shutdown,
) {
    let connections = TaskTracker::new();
    let idle = IdleConnections::new(limits.idle_connections);
    while let Some(accepted) = shutdown.closing.run_until_cancelled(listener.accept()).await {
        match accepted {
            Ok((stream, _)) if connections.len() < limits.connections => {
                let tls = tls.clone();
                let router = router.clone();
                let shutdown = shutdown.clone();
                let tracked = idle.add();
                connections.spawn(async move {
                    let served = connection(stream, tracked.clone(), tls, router, shutdown, limits);
                    if let Some(Err(error)) = tracked.evicted.run_until_cancelled(served).await {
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
    tracked: Arc<Connection>,
    tls: Option<TlsAcceptor>,
    router: impl Handler,
    shutdown: Shutdown,
    limits: Limits,
) -> io::Result<()> {
    stream.set_nodelay(true)?;
    let peer = stream.peer_addr()?;
    let mut stream = TimeoutWriter::new(stream);
    stream.set_timeout(Some(limits.write_timeout));
    let stream: Pin<Box<dyn Stream>> = match tls {
        Some(tls) => Box::pin(timeout(HANDSHAKE, tls.accept(Box::pin(stream))).await??),
        None => Box::pin(stream),
    };
    let service = hyper::service::service_fn({
        let draining = shutdown.draining.clone();
        move |mut request: Request<Incoming>| {
            request.extensions_mut().insert(peer);
            let response = router.clone().oneshot(request);
            let draining = draining.clone();
            let busy = tracked.busy();
            async move {
                let mut response = response.await?;
                if (limits.is_for_known_caller)(&response) {
                    busy.mark_as_known();
                }
                if draining.is_cancelled() && response.status() != StatusCode::SWITCHING_PROTOCOLS {
                    response.headers_mut().insert(CONNECTION, HeaderValue::from_static("close"));
                }
                // The connection stays busy while a large response is streamed. With a small response it counts as idle
                // at once, or a caller who reads nothing could hold any number of connections.
                if response.body().size_hint().exact().is_none_or(|size| size > limits.largest_head as u64) {
                    response = response.map(|body| {
                        Body::new(body.map_frame(move |frame| {
                            let _held = &busy;
                            frame
                        }))
                    });
                }
                Ok::<_, Infallible>(response)
            }
        }
    });
    let mut builder = http1::Builder::new();
    builder.timer(TokioTimer::new()).header_read_timeout(limits.idle).max_buf_size(limits.largest_head);
    let mut connection = pin!(builder.serve_connection(TokioIo::new(stream), service).with_upgrades());
    tokio::select! {
        result = connection.as_mut() => return result.map_err(io::Error::other),
        () = shutdown.closing.cancelled() => connection.as_mut().graceful_shutdown(),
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
        let address = listener.local_addr().unwrap();
        let router =
            axum::Router::new().route("/large", axum::routing::get(async || vec![0; 64 << 20])).fallback(async || "");
        runtime.spawn(serve(limits, listener, None, router, Shutdown::default()));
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
        let mut stream = send(address, b"GET / HTTP/1.1\r\nX-Long: ");
        let mut status = [0; 12];
        // The refusal may come before all is sent.
        let _ = stream.write_all(&vec![b'x'; 4 * FOR_PROGRAMS.largest_head]);
        stream.read_exact(&mut status).unwrap();
        assert_eq!(&status, b"HTTP/1.1 431");
    }

    #[test]
    fn silent_connections_make_room_for_a_new_one() {
        let (address, _runtime) = server(Limits { idle_connections: 2, ..FOR_PROGRAMS });
        let [oldest, _younger] = [send(address, b""), send(address, b"")];
        let newest = send(address, b"GET / HTTP/1.1\r\nHost: berth\r\nConnection: close\r\n\r\n");
        assert!(until_closed(newest).starts_with("HTTP/1.1 200"));
        assert_eq!(until_closed(oldest), "");
    }

    #[test]
    fn silent_connections_never_close_the_kept_connection_of_a_known_caller() {
        let (address, _runtime) = server(Limits { idle_connections: 2, ..FOR_PROGRAMS });
        let mut known = send(address, REQUEST);
        known.read_exact(&mut [0; 12]).unwrap();
        let [oldest, _second, _third] = [(); 3].map(|()| send(address, b""));
        assert_eq!(until_closed(oldest), "");
        known.write_all(b"GET / HTTP/1.1\r\nHost: berth\r\nConnection: close\r\n\r\n").unwrap();
        assert!(until_closed(known).contains("HTTP/1.1 200"));
    }

    #[test]
    fn a_caller_that_never_reads_gives_its_connection_up() {
        let limits = Limits { connections: 1, write_timeout: Duration::from_millis(200), ..FOR_PROGRAMS };
        let (address, _runtime) = server(limits);
        let _never_read = send(address, b"GET /large HTTP/1.1\r\nHost: berth\r\n\r\n");
        let is_served = || {
            let mut stream = TcpStream::connect(address).unwrap();
            stream.write_all(REQUEST).and_then(|()| stream.read_exact(&mut [0; 12])).is_ok()
        };
        xtask::testbed::wait_for("another caller to be served", Duration::from_secs(60), is_served).unwrap();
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
