//! Asks each running Jupyter server about its kernels and terminals. The server is the user's, so a probe has a deadline
//! and a size cap, follows no redirect, and shows nothing of the answer.

use std::time::Duration;

use axum::body::Bytes;
use futures::StreamExt;
use http::{StatusCode, Uri};
use http_body_util::{BodyExt, Empty, LengthLimitError, Limited};
use hyper_util::rt::TokioIo;
use jiff::Timestamp;
use serde_json::{Value, json};
use tokio::net::TcpStream;
use tokio::time::{MissedTickBehavior, interval, timeout};

use crate::cluster::cache::Cache;
use crate::cluster::reading::Reading;
use crate::kinds::About;
use crate::kinds::notebook::activity::{ACTIVITY, Activity, Probe, Probing};
use crate::model::mask::Mask::{self, Keep, Only};
use crate::model::object::{Key, Object};
use crate::model::view::View;

const DEADLINE: Duration = Duration::from_secs(10);
const LARGEST_ANSWER: usize = 256 << 10;
const CONCURRENT_PROBES: usize = 64;
const ENTRY: Mask = Only(&[("execution_state", Keep), ("last_activity", Keep)]);

pub async fn run(about: &About, probing: &Probing, cache: &Cache) {
    let in_flight = parking_lot::Mutex::new(std::collections::HashSet::new());
    let mut ticks = interval(probing.period);
    ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
    let rounds = futures::stream::poll_fn(|task| ticks.poll_tick(task).map(Some)).flat_map(|_| {
        let reading = Reading::new(cache);
        for key in reading.keys(&ACTIVITY, "").into_iter().flatten().filter(|key| !cache.contains(about.resource, key))
        {
            cache.record(&ACTIVITY, key, None);
        }
        futures::stream::iter(reading.keys(about.resource, "").unwrap_or_default())
    });
    // Rounds overlap, so that a server that hangs takes one place and holds up no round.
    let due = rounds.filter(|key| std::future::ready(in_flight.lock().insert(key.clone())));
    let in_flight = &in_flight;
    due.for_each_concurrent(CONCURRENT_PROBES, |key| async move {
        probe(about, probing, cache, key.clone()).await;
        in_flight.lock().remove(&key);
    })
    .await;
}

async fn probe(about: &About, probing: &Probing, cache: &Cache, key: Key) {
    let target =
        cache.get(about.resource, &key).and_then(|notebook| probing.target(&notebook, Reading::new(cache).context()));
    let Some((api, pod)) = target else { return cache.record(&ACTIVITY, key, None) };
    let at = Timestamp::now().as_second();
    let activity = async {
        let kernels = list(&api, "kernels").await?.map_err(|status| refusal("kernels", status))?;
        let terminals = match list(&api, "terminals").await? {
            Ok(terminals) => Some(terminals),
            Err(StatusCode::FORBIDDEN | StatusCode::NOT_FOUND) => None,
            Err(status) => return Err(refusal("terminals", status)),
        };
        Activity::read(&kernels, terminals.as_deref(), at)
    };
    let result =
        timeout(DEADLINE, activity).await.unwrap_or_else(|_| Err("the server did not answer within 10 s".to_owned()));
    cache.record(&ACTIVITY, key, Some(Object(json!(Probe { pod, at, result }))));
}

fn refusal(what: &str, status: StatusCode) -> String {
    format!("api/{what} answered {status}")
}

/// The inner error is any status but 200.
async fn list(api: &str, what: &str) -> Result<Result<Vec<Value>, StatusCode>, String> {
    let url: Uri = format!("{api}/{what}").parse().map_err(|_| "its URL is malformed")?;
    let authority = url.authority().ok_or("its URL has no host")?;
    let address = (authority.host().trim_matches(['[', ']']), authority.port_u16().unwrap_or(80));
    let stream = TcpStream::connect(address).await.map_err(|error| format!("the server cannot be reached: {error}"))?;
    let broken = |_| format!("the connection for api/{what} broke");
    let (mut sender, connection) = hyper::client::conn::http1::handshake(TokioIo::new(stream)).await.map_err(broken)?;
    let request =
        http::Request::get(url.path()).header(http::header::HOST, authority.as_str()).body(Empty::<Bytes>::new());
    let exchange = async move {
        let response = sender.send_request(request.map_err(|_| "its URL is malformed")?).await.map_err(broken)?;
        if response.status() != StatusCode::OK {
            return Ok(Err(response.status()));
        }
        let body =
            Limited::new(response.into_body(), LARGEST_ANSWER).collect().await.map_err(|error| match error
                .is::<LengthLimitError>(
            ) {
                true => format!("api/{what} answered with more than 256 KiB"),
                false => format!("the connection for api/{what} broke"),
            })?;
        match ENTRY.decode(&body.to_bytes()) {
            Ok(Value::Array(entries)) => Ok(Ok(entries)),
            _ => Err(format!("api/{what} did not answer with a JSON list")),
        }
    };
    // The connection must be polled for the exchange to move, and its own end tells nothing that the exchange does not.
    tokio::select! {
        result = exchange => result,
        never = async { let _ = connection.await; std::future::pending().await } => never,
    }
}
