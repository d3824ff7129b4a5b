//! Repeats the events of a workload and its pod on their parent, which is where Kubeflow's web app looks for them.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, RandomState};
use std::time::{Duration, Instant};

use futures::StreamExt;
use kube::runtime::watcher::{self, Event};
use tracing::warn;

use crate::cluster::cache::Cache;
use crate::cluster::client::Client;
use crate::cluster::watch::{Signal, signals};
use crate::engine::backoff::Backoff;
use crate::engine::events;
use crate::kinds::About;
use crate::model::condition::Notice;
use crate::model::json::Json;
use crate::model::mask::Mask::{Keep, Only};
use crate::model::object::{Key, Object};
use crate::model::resource::{POD, Resource, STATEFUL_SET, Watch};

static EVENTS: Resource = Resource::built_in("", "v1", "Event", "events").watching(Watch::Never).masked(Only(&[
    ("metadata", Only(&[("namespace", Keep), ("uid", Keep)])),
    ("involvedObject", Only(&[("kind", Keep), ("name", Keep), ("uid", Keep)])),
    ("type", Keep),
    ("reason", Keep),
    ("message", Keep),
    ("count", Keep),
    ("series", Keep),
]));

const CONCURRENT_WRITES: usize = 8;
const RETRY: Backoff = Backoff { first: Duration::from_secs(1), longest: Duration::from_secs(60) };

pub async fn run(about: &'static About, client: &Client, cache: &Cache) {
    let hasher = RandomState::new();
    // What was repeated before a restart, by berth or by upstream's controller.
    let selector = format!("fieldSelector=involvedObject.kind%3D{}", about.resource.kind);
    let mut earlier = HashSet::new();
    let note = |event: Object| hasher.hash_one((event["involvedObject"]["uid"].text(), event["message"].text()));
    for failures in 1.. {
        let Err(error) = client.scan(&EVENTS, "", &selector, |event| earlier.extend([note(event)])).await else {
            break;
        };
        warn!(%error, "events cannot be listed, so none is repeated yet; retrying");
        tokio::time::sleep(RETRY.delay(failures)).await;
    }

    let watch = |kind| {
        signals(client, &EVENTS, "", watcher::Config::default().fields(&format!("involvedObject.kind={kind}"))).boxed()
    };
    let mut seen = Seen::default();
    let due = futures::stream::select(watch("StatefulSet"), watch("Pod")).filter_map(|signal| {
        let (event, is_listed) = match signal {
            Signal::Event(Event::Apply(event)) => (event, false),
            Signal::Event(Event::InitApply(event)) => (event, true),
            _ => return std::future::ready(None),
        };
        let repeat = repetition(about, cache, &event).filter(|(parent, notice)| {
            let occurrence = hasher.hash_one((event.uid(), event["count"].number(), event["series"]["count"].number()));
            let was_repeated = || earlier.contains(&hasher.hash_one((parent.uid(), events::message(notice).as_str())));
            seen.insert(occurrence) && !(is_listed && (was_repeated() || is_about_a_gone_pod(cache, &event)))
        });
        std::future::ready(repeat)
    });
    due.for_each_concurrent(CONCURRENT_WRITES, |(parent, notice)| async move {
        events::emit(client, about, &parent, &notice).await
    })
    .await;
}

/// Such a pod may have belonged to an earlier parent of the same name.
fn is_about_a_gone_pod(cache: &Cache, event: &Object) -> bool {
    let subject = &event["involvedObject"];
    let pod = || cache.get(&POD, &Key::new(event.namespace(), subject["name"].text()));
    subject["kind"] == "Pod" && pod().is_none_or(|pod| subject["uid"] != pod.uid())
}

/// The parent that an event is about, and what to say on it.
fn repetition(about: &About, cache: &Cache, event: &Object) -> Option<(Object, Notice)> {
    let (kind, name) = (event["involvedObject"]["kind"].text(), event["involvedObject"]["name"].text());
    let workload = if kind == "Pod" { name.strip_suffix("-0")? } else { name };
    let key = Key::new(event.namespace(), workload);
    let parent = cache.get(about.resource, &key).filter(|parent| !parent.is_terminating())?;
    // The StatefulSet may be so new that it is not cached yet, so only one that is known to be another's is ruled out.
    let set = cache.get(&STATEFUL_SET, &key);
    let is_anothers = set.is_some_and(|set| {
        !set.is_controlled_by(&parent)
            || (kind != "Pod" && event["involvedObject"]["uid"].as_str().is_some_and(|uid| uid != set.uid()))
    });
    let message = format!("Reissued from {}/{name}: {}", kind.to_lowercase(), event["message"].text());
    (!is_anothers).then(|| {
        (parent, Notice { is_warning: event["type"] == "Warning", reason: event["reason"].text().to_owned(), message })
    })
}

/// The occurrences that have been dealt with, so that a new list repeats none of them.
#[derive(Default)]
struct Seen {
    since: HashMap<u64, Instant>,
}

impl Seen {
    /// Well past the hour for which the API server keeps an event.
    const MEMORY: Duration = Duration::from_secs(3 * 3600);

    fn insert(&mut self, occurrence: u64) -> bool {
        if self.since.len() == self.since.capacity() {
            self.since.retain(|_, since| since.elapsed() < Self::MEMORY);
        }
        self.since.insert(occurrence, Instant::now()).is_none()
    }
}
