//! One watch for each resource, feeding the cache. A resource that a CRD provides may come and go.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use futures::future::join_all;
use futures::stream::BoxStream;
use futures::{Stream, StreamExt};
use kube::runtime::watcher::Event;
use tokio::sync::Notify;
use tokio::time::timeout;
use tracing::{debug, info, warn};

use super::backoff::Backoff;
use super::cache::{Cache, Listing};
use super::client::{ApiError, Client};
use super::incoming::Text;
use super::list::Selection;
use super::{feed, rewind, status_schema};
use crate::framework::store::State;
use crate::k8s::meta::Key;
use crate::k8s::resource::{CRD, Resource};
use crate::k8s::stored::Trimmed;

const PAGE_DEADLINE: Duration = Duration::from_secs(70);
/// A watch that has failed is sound again when it has brought an event, or has stayed open for this long.
const PROBATION: Duration = Duration::from_secs(5);
pub(super) const RETRY: Backoff = Backoff { first: Duration::from_millis(100), longest: Duration::from_secs(5) };

/// Keeps the cache up to date until it is dropped.
pub async fn run(client: Client, cache: Arc<Cache>) {
    let mut tasks = tokio::task::JoinSet::new();
    let rewound = Arc::new(Notify::new());
    for resource in cache.watched() {
        let (client, cache, rewound) = (client.clone(), cache.clone(), rewound.clone());
        tasks.spawn(async move {
            loop {
                tokio::select! {
                    () = keep_synced(&client, &cache, resource) => return,
                    () = rewound.notified() => {}
                }
            }
        });
    }
    tasks.spawn(async move {
        let schemas = join_all(cache.parents().map(|parent| status_schema::follow(&client, &cache, parent)));
        tokio::join!(schemas, rewind::follow(&client, &cache, &rewound));
    });
    // No task ends but by a panic, and a cache that silently stops would be worse than a restart.
    tasks.join_next().await;
}

async fn keep_synced(client: &Client, cache: &Cache, resource: &'static Resource) {
    if !resource.custom {
        return sync(client, cache, resource).await;
    }
    let definition = Key::new("", &resource.qualified_name());
    // Without sight of the CRDs, watches that run must go on.
    let is_absent = || cache.state(&CRD) == Some(State::Synced) && !cache.contains(&CRD, &definition);
    cache.listed(vec![&CRD]).await;
    loop {
        if is_absent() {
            info!(resource = &*definition.name, "the CRD is not installed; waiting for it");
            cache.reset(resource, Listing::default(), State::NotInstalled);
            cache.set_failing(resource, false);
            cache.wait(|| !is_absent()).await;
        }
        tokio::select! {
            () = sync(client, cache, resource) => {}
            () = cache.wait(is_absent) => {}
        }
    }
}

async fn sync(client: &Client, cache: &Cache, resource: &'static Resource) {
    let mut signals = pin!(signals(client, resource, Selection::new(resource, "", "")));
    let mut listing = Listing::default();
    cache.set_failing(resource, false);
    let trim = |text: Text| cache.trim(resource, text.get().as_bytes());
    while let Some(signal) = signals.next().await {
        match signal {
            Signal::Event(Event::Init) => listing = Listing::default(),
            Signal::Event(Event::InitApply(text)) => listing.add(cache, trim(text)),
            Signal::Event(Event::InitDone) => cache.reset(resource, std::mem::take(&mut listing), State::Synced),
            Signal::Event(Event::Apply(text)) => cache.apply(resource, trim(text)),
            Signal::Event(Event::Delete(text)) => {
                cache.apply(resource, trim(text).map(|gone| Trimmed { tags: None, ..gone }))
            }
            Signal::Unavailable(state) => {
                cache.reset(resource, Listing::default(), state);
                cache.set_failing(resource, false);
            }
            Signal::Failing(is_failing) => cache.set_failing(resource, is_failing),
        }
    }
}

/// What a watch has to say.
pub enum Signal {
    Event(Event<Text>),
    /// The resource is not served, or not to us. The watch keeps trying.
    Unavailable(State),
    /// The watch keeps failing for another reason, or no longer does.
    Failing(bool),
}

/// Starts an endless watch that backs off. Its objects are text, so one that cannot be decoded affects no other.
pub fn signals(
    client: &Client,
    resource: &'static Resource,
    selection: Selection,
) -> impl Stream<Item = Signal> + Send + use<> {
    let client = client.clone();
    let start = Box::new(move || feed::events(client.clone(), selection.clone()).boxed());
    let watch = Watcher {
        resource,
        events: start(),
        start,
        failures: 0,
        is_listing: false,
        must_wait: false,
        is_failing: false,
    };
    futures::stream::unfold(watch, |mut watch| async move { Some((watch.next().await?, watch)) })
}

type Events = BoxStream<'static, Result<Event<Text>, ApiError>>;

/// A feed, with a backoff, a deadline for lists, and a fresh start where it could not resume.
struct Watcher {
    resource: &'static Resource,
    events: Events,
    start: Box<dyn Fn() -> Events + Send>,
    failures: u32,
    is_listing: bool,
    must_wait: bool,
    is_failing: bool,
}

impl Watcher {
    async fn next(&mut self) -> Option<Signal> {
        loop {
            if self.failures == 0 && std::mem::take(&mut self.is_failing) {
                return Some(Signal::Failing(false));
            }
            if std::mem::take(&mut self.must_wait) {
                tokio::time::sleep(RETRY.delay(self.failures)).await;
            }
            // The feed gives a watch a deadline, and a list none.
            let next = match (self.is_listing, self.failures) {
                (true, _) => timeout(PAGE_DEADLINE, self.events.next()).await,
                (false, 0) => Ok(self.events.next().await),
                (false, _) => timeout(PROBATION, self.events.next()).await,
            };
            let (code, error) = match next {
                Ok(Some(Ok(event))) => {
                    self.is_listing = matches!(event, Event::Init | Event::InitApply(_));
                    if matches!(event, Event::Apply(_) | Event::Delete(_)) {
                        self.failures = 0;
                    }
                    return Some(Signal::Event(event));
                }
                Ok(Some(Err(error))) => (error.code, error.message),
                Ok(None) => return None,
                Err(_) if self.is_listing => (504, "the API server did not answer a list in time".to_owned()),
                Err(_) => {
                    self.failures = 0;
                    continue;
                }
            };
            if let Some(signal) = self.fail(code, error) {
                return Some(signal);
            }
        }
    }

    fn fail(&mut self, code: u16, error: String) -> Option<Signal> {
        (self.failures, self.must_wait) = (self.failures.saturating_add(1), true);
        let (resource, failures) = (self.resource.qualified_name(), self.failures);
        if failures.is_power_of_two() && !matches!(code, 404 | 410) {
            warn!(resource, error, failures, "the watch failed; retrying");
        } else {
            debug!(resource, error, failures, "the watch failed; retrying");
        }
        // The feed would resume from a version that is of no use after these. After an outage it may be one from
        // before etcd was restored, and while only watches fail, lists keep the cache close to the cluster.
        if matches!(code, 403 | 404 | 410 | 504) || failures % 3 == 2 {
            self.events = (self.start)();
        }
        match code {
            403 => Some(Signal::Unavailable(State::Refused(error))),
            404 => Some(Signal::Unavailable(State::NotInstalled)),
            _ if failures > 1 => {
                self.is_failing = true;
                Some(Signal::Failing(true))
            }
            _ => None,
        }
    }
}
