//! Reads code-server's heartbeat. code-server serves at the root, whatever its route is. It counts every request as
//! activity, except a request for exactly `/healthz`.

use http::StatusCode;
use serde::Deserialize;

use super::http::Http;
use super::now;
use super::signals::ActivitySignal;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Health {
    #[serde(default)]
    status: String,
    /// The Unix time in milliseconds, or 0 before the first use.
    last_heartbeat: i64,
}

/// The server responded, but not with a heartbeat.
pub struct NoHeartbeat {
    pub status: StatusCode,
}

/// Requests `/healthz`. The outer error means that no usable response arrived.
pub async fn probe(http: &Http, url: &str) -> Result<Result<ActivitySignal, NoHeartbeat>, String> {
    let reply = http.get("healthz", &format!("{url}/healthz"), None).await?;
    let Some(Health { status, last_heartbeat }) = reply.json() else {
        return Ok(Err(NoHeartbeat { status: reply.status }));
    };
    // While code-server is in use, it updates the heartbeat once a minute and reports `alive` in between.
    let last_use = if status == "alive" { now() } else { reply.local(last_heartbeat / 1000) };
    Ok(Ok(ActivitySignal { last_use: (last_heartbeat > 0).then_some(last_use), ..ActivitySignal::default() }))
}
