//! code-server's heartbeat. It serves at the root whatever its route is, and only a bare `/healthz` is no activity to it.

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
    /// In milliseconds. It is 0 before the first use.
    last_heartbeat: i64,
}

/// The server answered with something else than a heartbeat.
pub struct NoHeartbeat {
    pub status: StatusCode,
}

/// Fails if the server does not answer at all.
pub async fn ask(http: &Http, url: &str) -> Result<Result<ActivitySignal, NoHeartbeat>, String> {
    let reply = http.get("healthz", &format!("{url}/healthz"), None).await?;
    let Some(Health { status, last_heartbeat }) = reply.json() else {
        return Ok(Err(NoHeartbeat { status: reply.status }));
    };
    // It beats once a minute while it is in use, and is alive in between.
    let last_use = if status == "alive" { now() } else { reply.local(last_heartbeat / 1000) };
    Ok(Ok(ActivitySignal { last_use: (last_heartbeat > 0).then_some(last_use), ..ActivitySignal::default() }))
}
