//! Kubernetes events. One is named after its content, so that saying the same again counts up and adds no object.

use jiff::Timestamp;
use serde_json::json;
use tracing::warn;

use crate::cluster::client::{ApiError, Client};
use crate::kinds::About;
use crate::model::condition::Notice;
use crate::model::finding::shorten;
use crate::model::json::{Json, fingerprint};
use crate::model::object::{Object, stamp};
use crate::model::resource::EVENT;

const LONGEST_MESSAGE: usize = 1024;

pub fn name(subject: &Object, notice: &Notice) -> String {
    let stem = &subject.name()[..subject.name().floor_char_boundary(200)];
    format!(
        "{}.{}",
        stem.trim_end_matches(['.', '-']),
        fingerprint(json!([subject.uid(), notice.reason, notice.message]))
    )
}

pub fn message(notice: &Notice) -> String {
    shorten(&notice.message, LONGEST_MESSAGE)
}

/// A failure is logged and no more: an event is not worth a retry.
pub async fn emit(client: &Client, about: &About, subject: &Object, notice: &Notice) {
    if let Err(error) = store(client, about, subject, notice).await {
        warn!(%error, reason = notice.reason, "an event could not be stored");
    }
}

async fn store(client: &Client, about: &About, subject: &Object, notice: &Notice) -> Result<(), ApiError> {
    let now = stamp(Timestamp::now());
    let event = Object(json!({
        "metadata": {"name": name(subject, notice), "namespace": subject.namespace()},
        "involvedObject": {
            "apiVersion": about.resource.api_version(),
            "kind": about.resource.kind,
            "namespace": subject.namespace(),
            "name": subject.name(),
            "uid": subject.uid(),
        },
        "type": if notice.is_warning { "Warning" } else { "Normal" },
        "reason": notice.reason,
        "message": message(notice),
        "source": {"component": about.event_source},
        "reportingComponent": about.event_source,
        "firstTimestamp": now,
        "lastTimestamp": now,
        "count": 1,
    }));
    match client.create(&EVENT, &event).await {
        Err(error) if error.is_conflict() => {}
        result => return result.map(drop),
    }
    let Some(earlier) = client.get(&EVENT, event.namespace(), event.name()).await? else { return Ok(()) };
    client
        .patch(&EVENT, &earlier, "", json!({"count": earlier["count"].number() + 1, "lastTimestamp": now}))
        .await
        .map(drop)
}
