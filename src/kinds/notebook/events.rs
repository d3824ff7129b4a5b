//! Reissues the events of a Notebook's StatefulSet and pod as events of the Notebook, which is where Kubeflow's web app
//! looks for them.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures::StreamExt;

use super::NOTEBOOK;
use crate::framework::cause::Event;
use crate::framework::task::{ClusterAccess, WatchedObject};
use crate::framework::view::{Context, Unknown};
use crate::k8s::meta::Identity;
use crate::k8s::object::Object;
use crate::k8s::read::{read_types, readable};
use crate::k8s::readable;
use crate::k8s::resource::{POD, Resource, STATEFUL_SET, Watch};
use crate::k8s::stored::{Index, Parents, Trim};
use crate::k8s::types::InvolvedObject;

static EVENTS: Resource =
    Resource::built_in("", "v1", "Event", "events").watching(Watch::Never).keeping(Trim::narrow::<SourceEvent>());

const CONCURRENT_WRITES: usize = 8;
const MAX_BATCH_EVENTS: usize = 64;
const LIST_RETRY: Duration = Duration::from_secs(5);

read_types! {
    /// An event as its source, such as the kubelet, wrote it.
    pub struct SourceEvent {
        pub metadata: Identity,
        pub involved_object: InvolvedObject,
        #[serde(rename = "type")]
        pub severity: String,
        pub reason: String,
        pub message: String,
        pub count: i64,
        pub series: Series,
    }

    pub struct Series {
        pub count: i64,
    }
}

readable!(SourceEvent);

impl Index for SourceEvent {
    /// Truncates the event, because events wait in memory in batches and their source may make them any size.
    fn index(&mut self, _: &Parents) -> Option<Vec<String>> {
        self.metadata = self.metadata.bare();
        for (text, max_bytes) in [(&mut self.message, 4096), (&mut self.reason, 128)] {
            text.truncate(text.floor_char_boundary(max_bytes));
        }
        Some(Vec::new())
    }
}

pub async fn run(host: Arc<dyn ClusterAccess>) {
    let host = &*host;
    let hasher = RandomState::new();
    // Hashes of the messages that were reissued before this task started, by berth or by upstream's controller.
    let mut already_reissued = HashSet::new();
    let mut remember = |event: Object| {
        let event: SourceEvent = event.read();
        already_reissued.insert(hasher.hash_one((&event.involved_object.uid, &readable::sizes(event.message))));
    };
    while let Err(error) = host.scan(&EVENTS, "", &field_selector(&NOTEBOOK), &mut remember).await {
        tracing::warn!(%error, resource = EVENTS.plural, "the list failed; retrying");
        tokio::time::sleep(LIST_RETRY).await;
    }

    let mut seen = SeenCounts::default();
    let mut to_reissue = |WatchedObject { object, is_listed }, cx: Context| {
        let source: SourceEvent = object.read();
        let Some(notebook) = notebook_of(&source, cx)?.filter(|_| !is_refused_readiness_probe(&source)) else {
            return Ok(None);
        };
        let event = reissued_event(&source);
        let count = source.count.max(source.series.count).max(1);
        let times = match seen.record(hasher.hash_one(&source.metadata.uid), count) {
            Some(before) => count - before,
            None if !is_listed => count,
            None if already_reissued.contains(&hasher.hash_one((&notebook.uid, &event.stored_message()))) => 0,
            None if is_about_a_deleted_pod(&source, cx)? => 0,
            None => count,
        };
        Ok::<_, Unknown>((times > 0).then_some(Reissue { notebook, event, times }))
    };
    futures::stream::select(
        host.watch(&EVENTS, &field_selector(&STATEFUL_SET)),
        host.watch(&EVENTS, &field_selector(&POD)),
    )
    // If the cache cannot yet tell which Notebook an event belongs to, the event is dropped and not retried.
    .filter_map(|watched| std::future::ready(host.read(|cx| to_reissue(watched, cx)).unwrap_or_default()))
    .ready_chunks(MAX_BATCH_EVENTS)
    .for_each(|batch| {
        futures::stream::iter(merge_duplicates(batch)).for_each_concurrent(CONCURRENT_WRITES, |reissue| async move {
            host.emit(&super::INFO, reissue.notebook.reference(), &reissue.event, reissue.times).await
        })
    })
    .await;
}

/// Occurrences of one event that are yet to be counted on a Notebook.
struct Reissue {
    notebook: Identity,
    event: Event,
    times: i64,
}

/// Merges equal events of the same Notebook and adds up their counts, because two concurrent writes to one event would
/// conflict.
fn merge_duplicates(batch: Vec<Reissue>) -> Vec<Reissue> {
    let mut distinct: Vec<Reissue> = Vec::new();
    for reissue in batch {
        match distinct
            .iter_mut()
            .find(|other| other.notebook.uid == reissue.notebook.uid && other.event == reissue.event)
        {
            Some(same) => same.times = same.times.saturating_add(reissue.times),
            None => distinct.push(reissue),
        }
    }
    distinct
}

fn field_selector(resource: &Resource) -> String {
    format!("involvedObject.kind={}", resource.kind)
}

/// Whether the event reports a TCP readiness probe whose connection was refused. Every healthy start has such events
/// until the server listens. If the server never listens, the Notebook's status says so.
fn is_refused_readiness_probe(event: &SourceEvent) -> bool {
    event.message.starts_with("Readiness probe failed: dial tcp") && event.message.ends_with("connection refused")
}

/// Whether the event is about a pod that no longer exists. That pod may have belonged to an earlier Notebook of the
/// same name.
fn is_about_a_deleted_pod(event: &SourceEvent, cx: Context) -> Result<bool, Unknown> {
    let subject = &event.involved_object;
    Ok(subject.kind == POD.kind
        && cx.identity(&POD, &event.metadata.namespace, &subject.name)?.is_none_or(|pod| pod.uid != subject.uid))
}

/// Returns the Notebook whose StatefulSet or pod the event is about.
fn notebook_of(event: &SourceEvent, cx: Context) -> Result<Option<Identity>, Unknown> {
    let namespace = &event.metadata.namespace;
    let subject = &event.involved_object;
    let is_of_pod = subject.kind == POD.kind;
    let Some(name) = subject.name.strip_suffix(if is_of_pod { "-0" } else { "" }) else { return Ok(None) };
    let Some(notebook) = cx.identity(&NOTEBOOK, namespace, name)?.filter(|notebook| !notebook.is_terminating()) else {
        return Ok(None);
    };
    // The StatefulSet may be too new to be in the cache. So the event is ruled out only if the cached StatefulSet is
    // not this Notebook's, or if the event is about a StatefulSet with another UID.
    let is_unrelated = cx.identity(&STATEFUL_SET, namespace, name)?.is_some_and(|set| {
        !set.is_controlled_by(&notebook) || (!is_of_pod && !subject.uid.is_empty() && subject.uid != set.uid)
    });
    Ok((!is_unrelated).then_some(notebook))
}

fn reissued_event(source: &SourceEvent) -> Event {
    let InvolvedObject { kind, name, .. } = &source.involved_object;
    Event {
        is_warning: source.severity == "Warning",
        reason: source.reason.clone(),
        message: format!("Reissued from {}/{name}: {}", kind.to_lowercase(), source.message),
    }
}

/// The last count seen for each event, by the hash of its UID. This keeps a relist from reissuing the same occurrences.
#[derive(Default)]
struct SeenCounts {
    counts: HashMap<u64, (i64, Instant)>,
}

impl SeenCounts {
    /// How long a count is remembered. This is well past the hour for which the API server keeps an event.
    const RETENTION: Duration = Duration::from_secs(3 * 3600);

    /// Records an event's count, and returns its previous count.
    fn record(&mut self, event: u64, count: i64) -> Option<i64> {
        if self.counts.len() == self.counts.capacity() {
            self.counts.retain(|_, (_, since)| since.elapsed() < Self::RETENTION);
        }
        self.counts.insert(event, (count, Instant::now())).map(|(before, _)| before)
    }
}
