//! Reads activity from three Jupyter endpoints: `api/kernels`, `api/terminals` and `api/status`. Editing a file shows
//! only in `api/status`.
//!
//! Only `api/kernels` is required. Other servers that were built for upstream's culler imitate just that endpoint,
//! often behind a redirect.

use http::StatusCode;
use serde::Deserialize;
use serde_json::Value;

use super::http::{Http, Reply};
use super::now;
use super::redirects::{self, FinalReply};
use super::signals::ActivitySignal;
use crate::k8s::meta::time;

const KERNELS: &str = "api/kernels";
const NO_TERMINALS: &str = "terminals do not count, since the server does not list them to berth";
const NO_STATUS: &str = "editing and saving do not count, since the server does not give berth api/status";

/// The activity of a kernel, a terminal or the whole server. The user controls the server, so the fields may have any
/// type.
#[derive(Default, Deserialize)]
#[serde(default)]
struct JupyterActivity {
    execution_state: Value,
    last_activity: Value,
    /// Only `api/status` has this field.
    started: Value,
}

/// Why a server that responded did not report its activity.
pub enum NoActivity {
    /// The server responded with 401 or 403. A retry with a token may succeed.
    Refused(StatusCode),
    /// The server has no Jupyter API. The text describes its response.
    OtherServer(String),
}

/// Reads a Jupyter server's activity. `base_path` is the path under which the server serves. The outer error means that
/// a request failed, or that an endpoint exists but its response cannot be understood.
pub async fn probe(
    http: &Http,
    root: &str,
    base_path: &str,
    token: Option<&str>,
) -> Result<Result<ActivitySignal, NoActivity>, String> {
    let base_path = base_path.trim_end_matches('/');
    let get = async |what: &str| redirects::get(http, what, root, &format!("{base_path}/{what}"), token).await;

    let FinalReply { reply, was_redirected } = get(KERNELS).await?;
    let mut signal = match reply.status {
        // Many other servers return their HTML page for every path. A page after a redirect is different: it may be a
        // login in front of a Jupyter, so it falls through and becomes an error.
        StatusCode::OK if !reply.looks_like_json() && !was_redirected => {
            return Ok(Err(NoActivity::OtherServer(format!("{KERNELS} did not answer with a JSON list"))));
        }
        StatusCode::OK => ActivitySignal { last_use: last_use_in_list(KERNELS, &reply)?, ..ActivitySignal::default() },
        StatusCode::NOT_FOUND => {
            return Ok(Err(NoActivity::OtherServer(format!("{KERNELS} answered {}", reply.status))));
        }
        StatusCode::FORBIDDEN | StatusCode::UNAUTHORIZED => return Ok(Err(NoActivity::Refused(reply.status))),
        status => return Err(format!("{KERNELS} answered {status}")),
    };

    type Read = fn(&str, &Reply) -> Result<Option<i64>, String>;
    let optional: [(&str, Read, &str); 2] =
        [("api/terminals", last_use_in_list, NO_TERMINALS), ("api/status", last_use_of_server, NO_STATUS)];
    for (what, read, gap) in optional {
        let FinalReply { reply, was_redirected } = get(what).await?;
        match reply.status {
            StatusCode::OK => match read(what, &reply) {
                Ok(last_use) => signal.last_use = signal.last_use.max(last_use),
                // Some servers redirect every unknown path to a page, so treat the endpoint as absent.
                Err(_) if was_redirected => signal.unseen.push(gap),
                Err(why) => return Err(why),
            },
            StatusCode::FORBIDDEN | StatusCode::NOT_FOUND => signal.unseen.push(gap),
            status if status.is_redirection() => signal.unseen.push(gap),
            status => return Err(format!("{what} answered {status}")),
        }
    }
    Ok(Ok(signal))
}

fn last_use_in_list(what: &str, reply: &Reply) -> Result<Option<i64>, String> {
    let activities: Vec<JupyterActivity> =
        reply.json().ok_or_else(|| format!("{what} did not answer with a JSON list"))?;
    let times: Result<Vec<_>, _> = activities.iter().map(|activity| last_use(what, activity, reply)).collect();
    Ok(times?.into_iter().max())
}

fn last_use_of_server(what: &str, reply: &Reply) -> Result<Option<i64>, String> {
    let activity: JupyterActivity = reply.json().ok_or_else(|| format!("{what} did not answer with a JSON object"))?;
    let last_use = last_use(what, &activity, reply)?;
    // An unused server reports its start time as its last activity. Ignore that time, or a restart would count as use.
    Ok(Some(last_use).filter(|_| activity.last_activity != activity.started))
}

fn last_use(what: &str, activity: &JupyterActivity, reply: &Reply) -> Result<i64, String> {
    // A kernel that nobody has connected to stays `starting` for ever, so only `busy` is use.
    if activity.execution_state == "busy" {
        return Ok(now());
    }
    let time = activity.last_activity.as_str().and_then(time);
    time.map(|time| reply.local(time.as_second()))
        .ok_or_else(|| format!("{what} gave a last_activity that is not a time"))
}
