//! The connections to one pod. Each pod has its own, so a kept connection can never serve another.
//!
//! hyper-util's pool is made for many hosts, and one for each pod would take a tenth of the gate's CPU.

use std::net::SocketAddr;
use std::pin::pin;
use std::sync::{Arc, Weak};
use std::time::Duration;

use axum::BoxError;
use axum::body::Body;
use http::{Request, Response};
use hyper::body::Incoming;
use hyper::client::conn::http1::{Builder, Connection, SendRequest};
use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::rt::TokioIo;
use parking_lot::Mutex;
use tokio::net::TcpStream;
use tokio::time::{Instant, timeout};
use tower::ServiceExt;
use tracing::debug;

use super::Failure;
use crate::gate::cluster::{Pod, Pods};
use crate::gate::refusal::Refusal;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(3);
/// Node.js servers close a connection after 5 s of silence. The gate drops it earlier, since a request that crossed the
/// close would fail.
const IDLE_TIMEOUT: Duration = Duration::from_secs(4);
const MAX_KEPT: usize = 16;
/// Limits the size of a response's headers, and how much of a body is buffered for a slow client.
const BUFFER: usize = 64 << 10;
/// A connection to a lost node is noticed after this much silence, and a few more probes.
const KEEPALIVE: Duration = Duration::from_secs(60);

/// The keep-alive connections to one pod. A connection that is removed from the list finishes its request, and then
/// closes.
#[derive(Default)]
pub struct Connections(Mutex<Vec<KeptConnection>>);

struct KeptConnection {
    /// The sender is ready while its connection carries no request.
    sender: SendRequest<Body>,
    port: u16,
    last_request: Instant,
}

impl KeptConnection {
    fn is_fresh(&self, now: Instant) -> bool {
        now < self.last_request + IDLE_TIMEOUT && !self.sender.is_closed()
    }
}

/// Sends the request on a kept connection if one is free, and else on a new one.
pub async fn send(
    pods: &Pods,
    pod: &Pod,
    port: u16,
    mut request: Request<Body>,
) -> Result<Response<Incoming>, Failure> {
    let now = Instant::now();
    let answer = {
        let mut all = pod.connections.0.lock();
        match all.iter_mut().find(|kept| kept.port == port && kept.sender.is_ready() && kept.is_fresh(now)) {
            Some(kept) => {
                kept.last_request = now;
                Ok(kept.sender.try_send_request(request))
            }
            None => Err(request),
        }
    };
    request = match answer {
        Ok(answer) => match answer.await {
            Ok(response) => return Ok(response),
            // The request comes back if the connection had closed before any of it was sent.
            Err(mut error) => error.take_message().ok_or_else(|| no_answer(&error.into_error()))?,
        },
        Err(request) => request,
    };
    // Connecting is boxed, so that the usual request, which reuses a connection, has a small future.
    Box::pin(send_anew(pods, pod, port, request)).await
}

async fn send_anew(pods: &Pods, pod: &Pod, port: u16, request: Request<Body>) -> Result<Response<Incoming>, Failure> {
    let mut sender = connect(pods, pod, port).await.map_err(|error| {
        debug!(%error, "cannot connect to a pod");
        Failure::NotListening
    })?;
    let answer = sender.send_request(request);
    {
        let mut all = pod.connections.0.lock();
        if all.len() < MAX_KEPT {
            all.push(KeptConnection { sender, port, last_request: Instant::now() });
        }
    }
    answer.await.map_err(|error| no_answer(&error))
}

pub async fn open(pods: &Pods, pod: &Pod, port: u16) -> Result<TokioIo<TcpStream>, BoxError> {
    let mut tcp = HttpConnector::new();
    tcp.set_nodelay(true);
    tcp.set_connect_timeout(Some(CONNECT_TIMEOUT));
    tcp.set_keepalive(Some(KEEPALIVE));
    let stream = tcp.oneshot(format!("http://{}", SocketAddr::new(pod.address, port)).parse()?).await?;
    // The address may have been given to another pod while the connection was being made.
    if !pods.is_at(&pod.uid, pod.address) {
        return Err("the pod has lost its address".into());
    }
    Ok(stream)
}

async fn connect(pods: &Pods, pod: &Pod, port: u16) -> Result<SendRequest<Body>, BoxError> {
    let (sender, connection) = Builder::new().max_buf_size(BUFFER).handshake(open(pods, pod, port).await?).await?;
    tokio::spawn(drive(connection, Arc::downgrade(&pod.connections)));
    Ok(sender)
}

/// Runs a connection to its end, and meanwhile drops those of its pod that have been idle for too long.
async fn drive(connection: Connection<TokioIo<TcpStream>, Body>, connections: Weak<Connections>) {
    let mut connection = pin!(connection.with_upgrades());
    loop {
        let has_ended = timeout(IDLE_TIMEOUT, &mut connection).await.is_ok();
        if let Some(connections) = connections.upgrade() {
            let now = Instant::now();
            connections.0.lock().retain(|kept| kept.is_fresh(now));
        }
        if has_ended {
            return;
        }
    }
}

fn no_answer(error: &hyper::Error) -> Failure {
    debug!(%error, "a pod did not answer");
    Refusal::NoAnswer.into()
}
