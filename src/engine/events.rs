//! Emits Kubernetes events. An event is named after its content, so a repetition raises its count and creates no new
//! object.

use jiff::Timestamp;
use serde_json::json;
use tracing::warn;

use crate::cluster::client::Client;
use crate::framework::cause::Event;
use crate::framework::info::KindInfo;
use crate::k8s::api_error::ApiError;
use crate::k8s::json::{Json, fingerprint};
use crate::k8s::meta::{ObjectRef, stamp};
use crate::k8s::object::Object;
use crate::k8s::resource::EVENT;

/// How many times to try to raise an event's count, when another writer is raising it too.
const MAX_TRIES: usize = 5;

pub fn name(subject: ObjectRef, event: &Event) -> String {
    let stem = subject.name[..subject.name.floor_char_boundary(200)].trim_end_matches(['.', '-']);
    format!("{stem}.{}", fingerprint(json!([subject.uid, event.reason, event.message])))
}

/// Adds `times` to the event's count. A failure is only logged, since an event is not worth waiting for.
pub async fn emit(client: &Client, kind: &KindInfo, subject: ObjectRef<'_>, event: &Event, times: i64) {
    for tries in 1..=MAX_TRIES {
        match store(client, kind, subject, event, times).await {
            Ok(()) => return,
            Err(error) if error.is_conflict() && tries < MAX_TRIES => {}
            Err(error) => return warn!(%error, reason = event.reason, "an event could not be stored"),
        }
    }
}

async fn store(
    client: &Client,
    kind: &KindInfo,
    subject: ObjectRef<'_>,
    event: &Event,
    times: i64,
) -> Result<(), ApiError> {
    // An event's `count` is a 32-bit integer.
    let count = |earlier: i64| earlier.saturating_add(times).min(i32::MAX.into());
    let now = stamp(Timestamp::now());
    let manifest = Object::new(json!({
        "metadata": {"name": name(subject, event), "namespace": subject.namespace},
        "involvedObject": {
            "apiVersion": kind.resource.api_version(),
            "kind": kind.resource.kind,
            "namespace": subject.namespace,
            "name": subject.name,
            "uid": subject.uid,
        },
        "type": if event.is_warning { "Warning" } else { "Normal" },
        "reason": event.reason,
        "message": event.stored_message(),
        "source": {"component": kind.event_source},
        "reportingComponent": kind.event_source,
        "firstTimestamp": now,
        "lastTimestamp": now,
        "count": count(0),
    }));
    match client.create_unread(&EVENT, &manifest).await {
        Err(error) if error.is_conflict() => {}
        result => return result,
    }
    let Some(earlier) = client.get(&EVENT, subject.namespace, manifest.name()).await? else { return Ok(()) };
    let patch = json!({"count": count(earlier.json()["count"].number()), "lastTimestamp": now});
    client.patch(&EVENT, earlier.reference(), patch).await.map(drop)
}
