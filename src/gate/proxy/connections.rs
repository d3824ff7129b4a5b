//! The connections to one pod. Each pod has a pool of its own, so a kept connection can never serve another.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use axum::BoxError;
use axum::body::Body;
use http::{Request, Uri};
use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::client::legacy::{Client, ResponseFuture};
use hyper_util::rt::{TokioExecutor, TokioIo, TokioTimer};
use tokio::net::TcpStream;
use tower::ServiceExt;
use tower::util::BoxCloneSyncService;

use crate::gate::cluster::{Pod, Pods};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(3);
/// Servers written in Node.js close a connection after 5 s of silence. A request that crossed that would fail.
const IDLE_TIMEOUT: Duration = Duration::from_secs(4);
const MOST_IDLE: usize = 16;
/// It bounds the head of an answer, and how much of a body waits here for a slow client.
const BUFFER: usize = 64 << 10;
/// A connection to a lost node is noticed after this much silence, and a few more probes.
const KEEPALIVE: Duration = Duration::from_secs(60);

type Connector = BoxCloneSyncService<Uri, TokioIo<TcpStream>, BoxError>;

/// The pool is made at the first request, since most pods get none from a given replica.
#[derive(Default)]
pub struct Connections(OnceLock<Box<Client<Connector, Body>>>);

impl Connections {
    pub fn send(&self, pods: &Arc<Pods>, pod: &Pod, request: Request<Body>) -> ResponseFuture {
        let client = self.0.get_or_init(|| {
            let mut builder = Client::builder(TokioExecutor::new());
            builder.pool_timer(TokioTimer::new()).pool_idle_timeout(IDLE_TIMEOUT).pool_max_idle_per_host(MOST_IDLE);
            Box::new(builder.http1_max_buf_size(BUFFER).set_host(false).build(connector(pods, pod)))
        });
        client.request(request)
    }
}

/// The address can change hands while a connection is being made, so the connector looks again afterwards.
fn connector(pods: &Arc<Pods>, pod: &Pod) -> Connector {
    let mut tcp = HttpConnector::new();
    tcp.set_nodelay(true);
    tcp.set_connect_timeout(Some(CONNECT_TIMEOUT));
    tcp.set_keepalive(Some(KEEPALIVE));
    let pods = Arc::downgrade(pods);
    let uid: Arc<str> = pod.uid.as_str().into();
    let address = pod.address;
    BoxCloneSyncService::new(tcp.map_result(move |connected| match connected {
        Ok(stream) if pods.upgrade().is_some_and(|pods| pods.is_at(&uid, address)) => Ok(stream),
        Ok(_) => Err("the pod has lost its address".into()),
        Err(error) => Err(BoxError::from(error)),
    }))
}
