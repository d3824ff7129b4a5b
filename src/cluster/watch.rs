//! One watch for each resource, feeding the cache. A resource that a CRD provides may come and go.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use futures::future::join_all;
use futures::stream::BoxStream;
use futures::{Stream, StreamExt};
use kube::runtime::watcher::Event;
use tokio::sync::watch;
use tokio::time::timeout;
use tracing::{debug, info, warn};

use super::backoff::Backoff;
use super::cache::{Cache, Listing};
use super::client::Client;
use super::list::Selection;
use super::list_watch::Text;
use super::{etcd_restore, list_watch, status_schema};
use crate::framework::store::State;
use crate::k8s::api_error::{ApiError, ErrorKind};
use crate::k8s::meta::Key;
use crate::k8s::resource::{CRD, Resource};
use crate::k8s::stored::Trimmed;

const PAGE_TIMEOUT: Duration = Duration::from_secs(70);
/// After a failure, a watch counts as recovered when it delivers an event, or has stayed open for this long.
const RECOVERY_TIME: Duration = Duration::from_secs(5);
pub(super) const RETRY: Backoff = Backoff { first: Duration::from_millis(100), longest: Duration::from_secs(5) };

/// Keeps the cache up to date until the future is dropped.
pub async fn run(client: Client, cache: Arc<Cache>) {
    let mut tasks = tokio::task::JoinSet::new();
    for resource in cache.watched() {
        let client = client.clone();
        let cache = cache.clone();
        tasks.spawn(async move { keep_synced(&client, &cache, resource).await });
    }
    tasks.spawn(async move {
        let schemas = join_all(cache.parents().map(|parent| status_schema::follow(&client, &cache, parent)));
        tokio::join!(schemas, etcd_restore::detect(&client, &CRD));
    });
    // A task ends only if it panics. This function then returns, since a cache that silently goes stale is worse than a
    // restart.
    tasks.join_next().await;
}

async fn keep_synced(client: &Client, cache: &Cache, resource: &'static Resource) {
    if !resource.custom {
        return sync(client, cache, resource).await;
    }
    let definition = Key::new("", &resource.qualified_name());
    // A CRD counts as absent only while the CRDs themselves are synced. If berth cannot list them, the running watches
    // must go on.
    let is_absent = || cache.state(&CRD) == Some(State::Synced) && !cache.contains(&CRD, &definition);
    cache.wait_until_listed(vec![&CRD]).await;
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
    let mut updates = pin!(updates(client, resource, Selection::new(resource, "", "")));
    let mut listing = Listing::default();
    cache.set_failing(resource, false);
    let trim = |text: Text| cache.trim(resource, text.bytes());
    let is_echo = |text: &Text| text.version.is_some_and(|version| cache.take_echo(resource, version));
    while let Some(update) = updates.next().await {
        match update {
            WatchUpdate::Event(Event::Init) => listing = Listing::default(),
            WatchUpdate::Event(Event::InitApply(text)) => listing.add(cache, trim(text)),
            WatchUpdate::Event(Event::InitDone) => cache.reset(resource, std::mem::take(&mut listing), State::Synced),
            WatchUpdate::Event(Event::Apply(text)) if is_echo(&text) => {}
            WatchUpdate::Event(Event::Apply(text)) => cache.apply(resource, trim(text)),
            WatchUpdate::Event(Event::Delete(text)) => {
                cache.apply(resource, trim(text).map(|gone| Trimmed { tags: None, ..gone }))
            }
            WatchUpdate::Unavailable(state) => {
                cache.reset(resource, Listing::default(), state);
                cache.set_failing(resource, false);
            }
            WatchUpdate::Failing(is_failing) => cache.set_failing(resource, is_failing),
        }
    }
}

/// An event from a watch, or a change in the watch's health.
pub enum WatchUpdate {
    Event(Event<Text>),
    /// The API server does not serve the resource, or forbids berth to read it. The watch keeps trying.
    Unavailable(State),
    /// Whether the watch keeps failing for any other reason. `false` means that it has recovered.
    Failing(bool),
}

/// Starts an endless watch that backs off after errors. Objects are delivered as JSON text, so an object that cannot be
/// decoded affects no other.
pub fn updates(
    client: &Client,
    resource: &'static Resource,
    selection: Selection,
) -> impl Stream<Item = WatchUpdate> + Send + use<> {
    let restores = client.restores.subscribe();
    let client = client.clone();
    let start = Box::new(move || list_watch::events(client.clone(), selection.clone()).boxed());
    let watch = Watcher::new(resource, start, restores);
    futures::stream::unfold(watch, |mut watch| async move { Some((watch.next().await?, watch)) })
}

type Events = BoxStream<'static, Result<Event<Text>, ApiError>>;

/// Wraps the stream of `list_watch::events`. It adds a backoff, a timeout for lists, and a new list when the watch
/// cannot resume.
struct Watcher {
    resource: &'static Resource,
    events: Events,
    start: Box<dyn Fn() -> Events + Send>,
    failures: u32,
    is_listing: bool,
    /// How long to wait before the next attempt.
    pause: Option<Duration>,
    is_failing: bool,
    /// Changes when etcd has been restored from a snapshot.
    restores: watch::Receiver<()>,
}

impl Watcher {
    fn new(resource: &'static Resource, start: Box<dyn Fn() -> Events + Send>, restores: watch::Receiver<()>) -> Self {
        Self {
            resource,
            events: start(),
            start,
            failures: 0,
            is_listing: false,
            pause: None,
            is_failing: false,
            restores,
        }
    }

    async fn next(&mut self) -> Option<WatchUpdate> {
        let mut restores = self.restores.clone();
        tokio::select! {
            biased;
            Ok(()) = restores.changed() => {}
            update = self.next_of_the_watch() => return update,
        }
        // The watch has been missing changes, so it counts as failing until it has listed again.
        self.restores = restores;
        self.events = (self.start)();
        self.failures = self.failures.max(1);
        self.is_failing = true;
        Some(WatchUpdate::Failing(true))
    }

    async fn next_of_the_watch(&mut self) -> Option<WatchUpdate> {
        loop {
            if self.failures == 0 && std::mem::take(&mut self.is_failing) {
                return Some(WatchUpdate::Failing(false));
            }
            if let Some(pause) = self.pause.take() {
                tokio::time::sleep(pause).await;
            }
            // `list_watch` has its own timeout for a watch, but none for a list.
            let next = match (self.is_listing, self.failures) {
                (true, _) => timeout(PAGE_TIMEOUT, self.events.next()).await,
                (false, 0) => Ok(self.events.next().await),
                (false, _) => timeout(RECOVERY_TIME, self.events.next()).await,
            };
            let error = match next {
                Ok(Some(Ok(event))) => {
                    self.is_listing = matches!(event, Event::Init | Event::InitApply(_));
                    if matches!(event, Event::Apply(_) | Event::Delete(_)) {
                        self.failures = 0;
                    }
                    return Some(WatchUpdate::Event(event));
                }
                Ok(Some(Err(error))) => error,
                Ok(None) => return None,
                Err(_) if self.is_listing => {
                    ApiError::new(ErrorKind::Timeout, "the API server did not answer a list in time")
                }
                Err(_) => {
                    self.failures = 0;
                    continue;
                }
            };
            if let Some(update) = self.fail(error) {
                return Some(update);
            }
        }
    }

    fn fail(&mut self, ApiError { kind, message: error, retry_after, .. }: ApiError) -> Option<WatchUpdate> {
        use ErrorKind::{Expired, Forbidden, NotFound, NotServed, Timeout};

        self.failures = self.failures.saturating_add(1);
        self.pause = Some(RETRY.delay(self.failures).max(retry_after));
        let resource = self.resource.qualified_name();
        let failures = self.failures;
        if failures.is_power_of_two() && !matches!(kind, NotFound | NotServed | Expired) {
            warn!(resource, error, failures, "the watch failed; retrying");
        } else {
            debug!(resource, error, failures, "the watch failed; retrying");
        }
        // After these errors the last `resourceVersion` is useless, so everything is listed again. The same happens
        // after every third failure of any other sort, for two reasons. etcd may have been restored during the outage.
        // And if only watches fail, the lists keep the cache close to the cluster.
        if matches!(kind, Forbidden | NotFound | NotServed | Expired | Timeout) || failures % 3 == 2 {
            self.events = (self.start)();
        }
        match kind {
            Forbidden => Some(WatchUpdate::Unavailable(State::Refused(error))),
            NotFound | NotServed => Some(WatchUpdate::Unavailable(State::NotInstalled)),
            _ if failures > 1 => {
                self.is_failing = true;
                Some(WatchUpdate::Failing(true))
            }
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::VecDeque;
    use std::task::Poll;

    use parking_lot::Mutex;

    use super::*;
    use crate::k8s::resource::POD;

    /// Feeds the watcher these events and errors, and then nothing more. Returns what it said and did, in order.
    async fn run(inputs: &str) -> String {
        let input = |word| match word {
            "init" => Ok(Event::Init),
            "done" => Ok(Event::InitDone),
            "change" => Ok(Event::Apply(Text::default())),
            "403" => Err(ApiError::new(ErrorKind::Forbidden, "")),
            "404" => Err(ApiError::new(ErrorKind::NotServed, "")),
            "410" => Err(ApiError::new(ErrorKind::Expired, "")),
            "down" => Err(ApiError::no_response("")),
            other => panic!("{other} is no input"),
        };
        let inputs = Arc::new(Mutex::new(inputs.split(' ').map(input).collect::<VecDeque<_>>()));
        let log = Arc::new(Mutex::new(Vec::new()));
        let starts = log.clone();
        let start = move || {
            starts.lock().push("relist");
            let inputs = inputs.clone();
            futures::stream::poll_fn(move |_| {
                inputs.lock().pop_front().map_or(Poll::Pending, |it| Poll::Ready(Some(it)))
            })
            .boxed()
        };
        let mut watcher = Watcher::new(&POD, Box::new(start), watch::channel(()).1);
        log.lock().clear();
        while let Ok(Some(update)) = timeout(PAGE_TIMEOUT + 2 * RETRY.longest, watcher.next()).await {
            log.lock().push(match update {
                WatchUpdate::Event(Event::Init) => "init",
                WatchUpdate::Event(Event::InitDone) => "done",
                WatchUpdate::Event(_) => "change",
                WatchUpdate::Unavailable(State::NotInstalled) => "not-installed",
                WatchUpdate::Unavailable(_) => "refused",
                WatchUpdate::Failing(true) => "failing",
                WatchUpdate::Failing(false) => "recovered",
            });
        }
        log.lock().join(" ")
    }

    #[tokio::test(start_paused = true)]
    async fn a_watch_resumes_where_it_can_and_says_when_it_keeps_failing() {
        for (inputs, expected) in [
            ("init done change", "init done change"),
            ("init done down change", "init done change"),
            ("init done down change down change", "init done change change"),
            ("init done 410 init done", "init done relist init done"),
            ("init done 403", "init done relist refused"),
            ("init done 404", "init done relist not-installed"),
            // A list that never ends is started again.
            ("init", "init relist"),
            // A watch counts as recovered after an event, or after it has stayed open for a while.
            ("init done down down init done change", "init done relist failing init done change recovered"),
            ("init done down down init done", "init done relist failing init done recovered"),
            // Lists that succeed do not hide that every watch fails.
            (
                "init done down down init done down down down init done",
                "init done relist failing init done failing failing relist failing init done recovered",
            ),
        ] {
            assert_eq!(run(inputs).await, expected, "{inputs}");
        }
    }

    #[tokio::test(start_paused = true)]
    async fn a_watch_waits_as_long_as_the_api_server_asks() {
        let (head, ()) =
            http::Response::builder().status(429).header("retry-after", "20").body(()).unwrap().into_parts();
        let events = [Err(ApiError::of_response(&head, b"Too many requests")), Ok(Event::Init)];
        let start = Box::new(move || futures::stream::iter(events.clone()).boxed());
        let started = tokio::time::Instant::now();
        Watcher::new(&POD, start, watch::channel(()).1).next().await.unwrap();
        assert_eq!(started.elapsed().as_secs(), 20);
    }

    #[tokio::test(start_paused = true)]
    async fn after_a_restore_a_watch_shows_as_failing_until_it_has_listed_again() {
        let list = || futures::stream::iter([Ok(Event::Init), Ok(Event::InitDone)]).chain(futures::stream::pending());
        let (restored, restores) = watch::channel(());
        let mut watcher = Watcher::new(&POD, Box::new(move || list().boxed()), restores);
        watcher.next().await;
        watcher.next().await;
        restored.send_replace(());
        assert!(matches!(watcher.next().await, Some(WatchUpdate::Failing(true))));
        assert!(matches!(watcher.next().await, Some(WatchUpdate::Event(Event::Init))));
        assert!(matches!(watcher.next().await, Some(WatchUpdate::Event(Event::InitDone))));
        assert!(matches!(watcher.next().await, Some(WatchUpdate::Failing(false))));
    }
}
