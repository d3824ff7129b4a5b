//! A proxy on loopback between berth and the real API server, which can be slow, fail requests or cut every connection.
//! It can also fill in a pod default that the real server does not have.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::body::Body;
use futures::StreamExt;
use http::{Request, Response};
use http_body_util::BodyExt;
use hyper::body::Incoming;
use hyper::client::conn::http1::SendRequest;
use hyper_util::rt::TokioIo;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, ServerName};
use tokio::net::{TcpListener, TcpStream};
use tokio::runtime::Runtime;
use tokio::sync::watch;
use tokio_rustls::TlsConnector;
use xtask::testbed::ControlPlane;

use super::defaulting::{self, Defaulting};

#[derive(Clone, Copy, PartialEq)]
pub enum Weather {
    Clear,
    /// Requests are delayed. Some get 429 or 500, and some of those have been carried out all the same.
    Stormy,
    Cut,
    /// Watches end, and each new one gets 500.
    NoWatches,
    /// Watches end, and each new one gets 410.
    ExpiredWatches,
    /// Watches end, and every request waits, as behind a load balancer that hides an outage.
    Frozen,
    /// Every request takes 50 ms longer.
    Slow,
}

pub struct Proxy {
    pub url: String,
    state: Arc<State>,
    _runtime: Runtime,
}

struct State {
    weather: watch::Sender<Weather>,
    random: Mutex<fastrand::Rng>,
    tls: TlsConnector,
    port: u16,
    failed: AtomicUsize,
    lists: Mutex<BTreeMap<String, usize>>,
    /// The collection whose creations are carried out and not yet answered.
    delayed: watch::Sender<Option<String>>,
    defaulting: Arc<Defaulting>,
    refusal: Mutex<Option<Refusal>>,
}

/// The status with which requests whose path has this text are refused, and for how many of them.
pub struct Refusal {
    pub path: &'static str,
    pub status: u16,
    pub times: usize,
}

impl Proxy {
    pub fn start(cluster: &ControlPlane, seed: u64) -> Self {
        let mut roots = rustls::RootCertStore::empty();
        roots.add(CertificateDer::from_pem_file(cluster.ca_file()).unwrap()).unwrap();
        #[allow(deprecated, reason = "the only provider compiled in")]
        let tls = rustls::ClientConfig::builder().with_root_certificates(roots).with_no_client_auth();
        let state = Arc::new(State {
            weather: watch::Sender::new(Weather::Clear),
            random: Mutex::new(fastrand::Rng::with_seed(seed)),
            tls: Arc::new(tls).into(),
            port: cluster.port(),
            failed: AtomicUsize::new(0),
            lists: Mutex::default(),
            delayed: watch::Sender::new(None),
            defaulting: Arc::default(),
            refusal: Mutex::default(),
        });
        let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
        let listener = runtime.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
        let (url, shared) = (format!("http://{}", listener.local_addr().unwrap()), state.clone());
        runtime.spawn(async move {
            while let Ok((stream, _)) = listener.accept().await {
                let (state, mut weather) = (shared.clone(), shared.weather.subscribe());
                tokio::spawn(async move {
                    tokio::select! {
                        biased;
                        () = async { drop(weather.wait_for(|weather| *weather == Weather::Cut).await) } => {}
                        _ = relay(stream, &state) => {}
                    }
                });
            }
        });
        Self { url, state, _runtime: runtime }
    }

    pub fn set(&self, weather: Weather) {
        self.state.weather.send_replace(weather);
    }

    pub fn refuse(&self, refusal: Option<Refusal>) {
        *self.state.refusal.lock().unwrap() = refusal;
    }

    pub fn defaulting(&self) -> &Defaulting {
        &self.state.defaulting
    }

    /// How many requests it has answered with an error of its own.
    pub fn failed(&self) -> usize {
        self.state.failed.load(Ordering::Relaxed)
    }

    /// How often a resource has been listed, as it is after a watch has expired.
    pub fn lists(&self, plural: &str) -> usize {
        self.state.lists.lock().unwrap().get(plural).copied().unwrap_or_default()
    }

    /// Holds back the answer to each creation in this collection, until the result is dropped.
    pub fn delay_answers_to(&self, collection: &str) -> Delay<'_> {
        self.state.delayed.send_replace(Some(collection.to_owned()));
        Delay(&self.state)
    }
}

pub struct Delay<'a>(&'a State);

impl Drop for Delay<'_> {
    fn drop(&mut self) {
        self.0.delayed.send_replace(None);
    }
}

impl Weather {
    fn answer_to_watches(self) -> Option<u16> {
        match self {
            Self::NoWatches => Some(500),
            Self::ExpiredWatches => Some(410),
            _ => None,
        }
    }
}

impl State {
    async fn thawed(&self) {
        drop(self.weather.subscribe().wait_for(|weather| *weather != Weather::Frozen).await);
    }
}

async fn relay(downstream: TcpStream, state: &State) -> anyhow::Result<()> {
    state.thawed().await;
    let upstream = TcpStream::connect(("127.0.0.1", state.port)).await?;
    upstream.set_nodelay(true).and(downstream.set_nodelay(true))?;
    let upstream = state.tls.connect(ServerName::try_from("127.0.0.1")?, upstream).await?;
    let (sender, upstream) = hyper::client::conn::http1::handshake(TokioIo::new(upstream)).await?;
    let sender = tokio::sync::Mutex::new(sender);
    let service = hyper::service::service_fn(|request| answer(request, &sender, state));
    tokio::select! {
        result = upstream => Ok(result?),
        result = hyper::server::conn::http1::Builder::new().serve_connection(TokioIo::new(downstream), service) => Ok(result?),
    }
}

async fn answer(
    request: Request<Incoming>,
    sender: &tokio::sync::Mutex<SendRequest<Body>>,
    state: &State,
) -> anyhow::Result<Response<Body>> {
    state.thawed().await;
    let path = request.uri().path().to_owned();
    let is_watch = request.uri().query().unwrap_or_default().contains("watch=");
    let is_creation = request.method() == http::Method::POST;
    if request.method() == http::Method::GET && !is_watch && !path.contains("/namespaces/") {
        *state.lists.lock().unwrap().entry(path.rsplit('/').next().unwrap().to_owned()).or_default() += 1;
    }
    let is_stormy = *state.weather.borrow() == Weather::Stormy;
    let usual_delay = if *state.weather.borrow() == Weather::Slow { 50 } else { 0 };
    let (fate, delay) = {
        let mut random = state.random.lock().unwrap();
        if is_stormy { (random.u8(..10), random.u64(..300)) } else { (u8::MAX, usual_delay) }
    };
    tokio::time::sleep(Duration::from_millis(delay)).await;
    let refuse = |code: u16| {
        state.failed.fetch_add(1, Ordering::Relaxed);
        Ok(Response::builder()
            .status(code)
            .header("connection", "close")
            .body(Body::from("injected by the test's proxy"))?)
    };
    if let Some(code) = state.weather.borrow().answer_to_watches().filter(|_| is_watch) {
        return refuse(code);
    }
    if let Some(refusal) = state.refusal.lock().unwrap().as_mut().filter(|it| it.times > 0 && path.contains(it.path)) {
        refusal.times -= 1;
        return refuse(refusal.status);
    }
    if let 0 | 1 = fate {
        return refuse(if fate == 0 { 429 } else { 500 });
    }
    let response = forward(request, &mut *sender.lock().await, state).await?;
    drop(state.delayed.subscribe().wait_for(|delayed| !is_creation || delayed.as_ref() != Some(&path)).await);
    match fate {
        2 => refuse(500),
        _ if is_watch => Ok(response.map(|events| until_watches_end(events, state))),
        _ => Ok(response),
    }
}

fn until_watches_end(events: Body, state: &State) -> Body {
    let mut weather = state.weather.subscribe();
    let end = async move {
        drop(weather.wait_for(|weather| weather.answer_to_watches().is_some() || *weather == Weather::Frozen).await)
    };
    Body::from_stream(events.into_data_stream().take_until(end))
}

async fn forward(
    request: Request<Incoming>,
    sender: &mut SendRequest<Body>,
    state: &State,
) -> anyhow::Result<Response<Body>> {
    sender.ready().await?;
    if !defaulting::concerns(request.uri().path()) {
        return Ok(sender.send_request(request.map(Body::new)).await?.map(Body::new));
    }
    let (head, body) = request.into_parts();
    let body = body.collect().await?.to_bytes();
    state.defaulting.note_request(&head.uri, &body);
    let mut response = sender.send_request(Request::from_parts(head, Body::from(body))).await?.map(Body::new);
    if !response.status().is_success() {
        return Ok(response);
    }
    response.headers_mut().remove(http::header::CONTENT_LENGTH);
    Ok(response.map(|body| state.defaulting.clone().fill_response(body)))
}
