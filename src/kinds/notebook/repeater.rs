//! Repeats the events of a workload and its pod on their parent, which is where Kubeflow's web app looks for them.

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
    Resource::built_in("", "v1", "Event", "events").watching(Watch::Never).keeping(Trim::narrow::<Original>());

const CONCURRENT_WRITES: usize = 8;
const LARGEST_BATCH: usize = 64;
const LIST_RETRY: Duration = Duration::from_secs(5);

read_types! {
    /// An event as its author wrote it.
    pub struct Original {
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

readable!(Original);

impl Index for Original {
    /// Events wait in batches, and their authors may make them as large as they like.
    fn index(&mut self, _: &Parents) -> Option<Vec<String>> {
        self.metadata = self.metadata.bare();
        for (text, longest) in [(&mut self.message, 4096), (&mut self.reason, 128)] {
            text.truncate(text.floor_char_boundary(longest));
        }
        Some(Vec::new())
    }
}

pub async fn run(host: Arc<dyn ClusterAccess>) {
    let (host, hasher) = (&*host, RandomState::new());
    // These are the messages that were repeated before a restart, by berth or by upstream's controller.
    let mut earlier = HashSet::new();
    let mut note = |event: Object| {
        let event: Original = event.read();
        earlier.insert(hasher.hash_one((&event.involved_object.uid, &readable::sizes(event.message))));
    };
    while let Err(error) = host.scan(&EVENTS, "", &about(&NOTEBOOK), &mut note).await {
        tracing::warn!(%error, resource = EVENTS.plural, "the list failed; retrying");
        tokio::time::sleep(LIST_RETRY).await;
    }

    let mut seen = Seen::default();
    let mut due = |WatchedObject { object, is_listed }, cx: Context| {
        let original: Original = object.read();
        let Some(notebook) = notebook_of(&original, cx)?.filter(|_| !is_part_of_a_start(&original)) else {
            return Ok(None);
        };
        let event = repetition(&original);
        let count = original.count.max(original.series.count).max(1);
        let times = match seen.advance(hasher.hash_one(&original.metadata.uid), count) {
            Some(before) => count - before,
            None if !is_listed => count,
            None if earlier.contains(&hasher.hash_one((&notebook.uid, &event.stored_message()))) => 0,
            None if is_about_a_gone_pod(&original, cx)? => 0,
            None => count,
        };
        Ok::<_, Unknown>((times > 0).then_some(Repeat { notebook, event, times }))
    };
    futures::stream::select(host.watch(&EVENTS, &about(&STATEFUL_SET)), host.watch(&EVENTS, &about(&POD)))
        // An event that cannot be placed at present is not worth waiting for.
        .filter_map(|watched| std::future::ready(host.read(|cx| due(watched, cx)).unwrap_or_default()))
        .ready_chunks(LARGEST_BATCH)
        .for_each(|batch| {
            futures::stream::iter(summed(batch)).for_each_concurrent(CONCURRENT_WRITES, |repeat| async move {
                host.emit(&super::INFO, repeat.notebook.reference(), &repeat.event, repeat.times).await
            })
        })
        .await;
}

/// Occurrences of one event that are yet to be counted on a Notebook.
struct Repeat {
    notebook: Identity,
    event: Event,
    times: i64,
}

/// Leaves one write for each event, since two at once would conflict.
fn summed(batch: Vec<Repeat>) -> Vec<Repeat> {
    let mut distinct: Vec<Repeat> = Vec::new();
    for repeat in batch {
        match distinct.iter_mut().find(|other| other.notebook.uid == repeat.notebook.uid && other.event == repeat.event)
        {
            Some(same) => same.times = same.times.saturating_add(repeat.times),
            None => distinct.push(repeat),
        }
    }
    distinct
}

fn about(resource: &Resource) -> String {
    format!("involvedObject.kind={}", resource.kind)
}

/// A TCP readiness probe is refused in every healthy start, until the server listens. The status tells if it never does.
fn is_part_of_a_start(event: &Original) -> bool {
    event.message.starts_with("Readiness probe failed: dial tcp") && event.message.ends_with("connection refused")
}

/// Such a pod may have belonged to an earlier Notebook of the same name.
fn is_about_a_gone_pod(event: &Original, cx: Context) -> Result<bool, Unknown> {
    let subject = &event.involved_object;
    Ok(subject.kind == POD.kind
        && cx.identity(&POD, &event.metadata.namespace, &subject.name)?.is_none_or(|pod| pod.uid != subject.uid))
}

/// Returns the Notebook whose StatefulSet or pod the event is about.
fn notebook_of(event: &Original, cx: Context) -> Result<Option<Identity>, Unknown> {
    let (namespace, subject) = (&event.metadata.namespace, &event.involved_object);
    let is_of_pod = subject.kind == POD.kind;
    let Some(name) = subject.name.strip_suffix(if is_of_pod { "-0" } else { "" }) else { return Ok(None) };
    let Some(notebook) = cx.identity(&NOTEBOOK, namespace, name)?.filter(|notebook| !notebook.is_terminating()) else {
        return Ok(None);
    };
    // The StatefulSet may be so new that it is not cached yet, so only one that is known to be another's is ruled out.
    let is_anothers = cx.identity(&STATEFUL_SET, namespace, name)?.is_some_and(|set| {
        !set.is_controlled_by(&notebook) || (!is_of_pod && !subject.uid.is_empty() && subject.uid != set.uid)
    });
    Ok((!is_anothers).then_some(notebook))
}

fn repetition(original: &Original) -> Event {
    let InvolvedObject { kind, name, .. } = &original.involved_object;
    Event {
        is_warning: original.severity == "Warning",
        reason: original.reason.clone(),
        message: format!("Reissued from {}/{name}: {}", kind.to_lowercase(), original.message),
    }
}

/// How far each event has been counted, so that a new list repeats no occurrence.
#[derive(Default)]
struct Seen {
    counts: HashMap<u64, (i64, Instant)>,
}

impl Seen {
    /// This is well past the hour for which the API server keeps an event.
    const MEMORY: Duration = Duration::from_secs(3 * 3600);

    /// Notes an event's count, and returns the one that it had.
    fn advance(&mut self, event: u64, count: i64) -> Option<i64> {
        if self.counts.len() == self.counts.capacity() {
            self.counts.retain(|_, (_, since)| since.elapsed() < Self::MEMORY);
        }
        self.counts.insert(event, (count, Instant::now())).map(|(before, _)| before)
    }
}
