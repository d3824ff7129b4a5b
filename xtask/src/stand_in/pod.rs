//! A stand-in for the server in a workspace's pod, at a loopback address that a test gives the pod in its status.

use std::convert::Infallible;
use std::io::{BufRead, BufReader, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::thread;
use std::time::Duration;

use anyhow::Result;
use axum::Router;
use axum::body::{Body, Bytes};
use axum::extract::Request;
use axum::http::StatusCode;
use axum::response::{AppendHeaders, Html, IntoResponse, Response};
use axum::serve::ListenerExt;
use futures::channel::oneshot;
use futures::{StreamExt, stream};
use hyper_util::rt::TokioIo;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use serde_json::{Map, Value, json};

use crate::testbed::free_port;

/// What the path `page` has.
pub const PAGE: &str = "<!doctype html><title>Editor</title><h1>The editor</h1>";
static MEBIBYTE: [u8; 1 << 20] = [0; 1 << 20];

/// Returns a loopback address that no other test on this machine has.
pub fn free_address() -> Result<Ipv4Addr> {
    let [high, low] = free_port()?.to_be_bytes();
    Ok(Ipv4Addr::new(127, 1, high, low))
}

/// Servers, which end when this is dropped.
#[derive(Debug)]
pub struct Servers {
    _end: oneshot::Sender<()>,
}

/// Serves at these addresses. The last segment of a path chooses the answer:
///
/// - `kernels` is Jupyter's empty list.
/// - `hang` never answers.
/// - `page` is an HTML page, and `attachment` is the same as a download.
/// - `download` is as many MiB as the query says, and `upload` is the length of the request's body.
/// - `hostile` has headers that try to touch the gate's cookies.
/// - `switch` switches protocols although nobody asked.
/// - Any other is JSON with the `server` that was reached, and the `target` and `headers` that it got.
///
/// A websocket's bytes are sent back as they come.
pub fn serve(addresses: impl IntoIterator<Item = SocketAddr>) -> Result<Servers> {
    // This process will hold both ends of thousands of connections.
    let limit = getrlimit(Resource::Nofile);
    setrlimit(Resource::Nofile, Rlimit { current: limit.maximum, ..limit })?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    for address in addresses {
        let listener = TcpListener::bind(address)?;
        listener.set_nonblocking(true)?;
        let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(listener) })?;
        let listener = listener.tap_io(|stream| _ = stream.set_nodelay(true));
        runtime.spawn(
            axum::serve(listener, Router::new().fallback(move |request| answer(address, request))).into_future(),
        );
    }
    let (end, ended) = oneshot::channel();
    thread::spawn(move || runtime.block_on(ended));
    Ok(Servers { _end: end })
}

async fn answer(server: SocketAddr, request: Request) -> Response {
    let switching = (StatusCode::SWITCHING_PROTOCOLS, [("connection", "upgrade"), ("upgrade", "websocket")]);
    if request.headers().contains_key("upgrade") {
        tokio::spawn(async move {
            let (mut from, mut to) = tokio::io::split(TokioIo::new(hyper::upgrade::on(request).await?));
            anyhow::Ok(tokio::io::copy(&mut from, &mut to).await?)
        });
        return switching.into_response();
    }
    match request.uri().path().rsplit('/').next().unwrap_or_default() {
        "kernels" => "[]".into_response(),
        "page" => Html(PAGE).into_response(),
        "attachment" => ([("content-disposition", "attachment")], Html(PAGE)).into_response(),
        "hang" => std::future::pending().await,
        "download" => {
            let count = request.uri().query().and_then(|count| count.parse().ok()).unwrap_or_default();
            Body::from_stream(stream::repeat(Ok::<_, Infallible>(Bytes::from_static(&MEBIBYTE))).take(count))
                .into_response()
        }
        "upload" => {
            let lengths = request.into_body().into_data_stream().map(|chunk| chunk.map_or(0, |chunk| chunk.len()));
            lengths.fold(0, async |sum, length| sum + length).await.to_string().into_response()
        }
        "hostile" => AppendHeaders([
            ("set-cookie", "__Host-berth-session=theirs; Secure; Path=/"),
            ("set-cookie", " =__host-BERTH-session=theirs"),
            ("set-cookie", "own=1"),
            ("clear-site-data", "\"cookies\""),
            ("berth-refusal", "stopped"),
            ("connection", "x-private"),
            ("x-private", "1"),
        ])
        .into_response(),
        "switch" => switching.into_response(),
        _ => {
            let text = |(name, value): (&axum::http::HeaderName, &axum::http::HeaderValue)| {
                (name.to_string(), Value::from(String::from_utf8_lossy(value.as_bytes())))
            };
            let headers: Map<_, _> = request.headers().iter().map(text).collect();
            json!({"server": server, "target": request.uri().to_string(), "headers": headers})
                .to_string()
                .into_response()
        }
    }
}

/// The headers with which a browser opens a websocket.
pub const WEBSOCKET: &str = "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n";

/// Opens a connection and sends this text on it, for a request that an HTTP client would not send or not leave open.
pub fn send(address: &str, text: &str) -> Result<BufReader<TcpStream>> {
    let mut stream = TcpStream::connect(address)?;
    stream.set_nodelay(true)?;
    stream.set_read_timeout(Some(Duration::from_secs(120)))?;
    stream.write_all(text.as_bytes())?;
    Ok(BufReader::with_capacity(512, stream))
}

/// Reads the head of an answer, in lower case.
pub fn read_head(connection: &mut BufReader<TcpStream>) -> Result<String> {
    let mut head = String::new();
    while connection.read_line(&mut head)? > 2 {}
    Ok(head.to_lowercase())
}
