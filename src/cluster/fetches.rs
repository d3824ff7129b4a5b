//! The objects that one view must fetch from the API server, because they are not cached or cached only in part.
//!
//! Pure code cannot wait. So a read of such an object returns `Unknown` and notes a request. `CacheView::resolve` then
//! sends the requests, and runs the code again.

use futures::StreamExt;
use parking_lot::Mutex;

use super::cache::Cache;
use super::client::Client;
use crate::framework::fair::{Permit, Semaphore};
use crate::framework::view::Unknown;
use crate::k8s::meta::Key;
use crate::k8s::names::{is_label, is_subdomain};
use crate::k8s::partial;
use crate::k8s::resource::Resource;
use crate::k8s::stored::Stored;

const CONCURRENT_FETCHES: usize = 4;

/// Limits the requests and the memory of one view. An object that would exceed the limit stays unknown.
#[derive(Clone, Copy)]
pub struct FetchLimit {
    requests: usize,
    bytes: usize,
}

pub const BY_NAME: FetchLimit = FetchLimit { requests: 64, bytes: 12 << 20 };
/// The lower limit for objects that are found by tag. Anybody in a namespace can create objects with a given tag. Those
/// must not use up the whole limit, or berth could not fetch a workload that it has to stop.
pub const BY_TAG: FetchLimit = FetchLimit { requests: 32, bytes: 4 << 20 };

pub type FetchResult = Result<Option<Stored>, Unknown>;

#[derive(Default)]
pub struct Fetches {
    requests: Mutex<Vec<Fetch>>,
    /// Acquired for the first large object, and held until the view is dropped, since whatever is computed from a large
    /// object is large too.
    large_object_permit: Mutex<Option<Permit>>,
}

struct Fetch {
    resource: &'static Resource,
    key: Key,
    /// The version of the cached partial object that caused this request, if there was one.
    partial_version: Option<u64>,
    is_large: bool,
    limit: FetchLimit,
    /// `None` while the request is open, which means that it has yet to be sent.
    result: Option<FetchResult>,
}

impl Fetch {
    fn stored(&self) -> Option<&Stored> {
        self.result.as_ref()?.as_ref().ok()?.as_ref()
    }

    fn is_older_than(&self, partial_version: Option<u64>) -> bool {
        self.result.is_some() && self.partial_version.max(self.stored().map(|stored| stored.version)) < partial_version
    }
}

impl Fetches {
    /// Returns the result if the object has been fetched. Otherwise this returns `Unknown`, and adds a request for
    /// `send_open` to send.
    pub fn get_or_request(
        &self,
        resource: &'static Resource,
        key: Key,
        partial_version: Option<u64>,
        limit: FetchLimit,
    ) -> FetchResult {
        let has_valid_name = || is_subdomain(&key.name) && (!resource.namespaced || is_label(&key.namespace));
        if partial_version.is_none() && !has_valid_name() {
            return Ok(None);
        }
        let mut requests = self.requests.lock();
        match requests.iter_mut().rfind(|fetch| fetch.resource == resource && fetch.key == key) {
            // The cache has seen a newer version, so the fetched object is dropped and requested again. The old request
            // stays in the list, so that an object that keeps changing eventually reaches the limit.
            Some(outdated) if outdated.is_older_than(partial_version) => {
                outdated.partial_version = Some(0);
                outdated.result = Some(Ok(None));
            }
            Some(Fetch { result, .. }) => return result.clone().unwrap_or(Err(Unknown(resource))),
            None => {}
        }
        if requests.len() < limit.requests {
            let is_large = partial_version.is_some();
            requests.push(Fetch { resource, key, partial_version, is_large, limit, result: None });
        }
        Err(Unknown(resource))
    }

    pub fn has_open_requests(&self) -> bool {
        self.requests.lock().iter().any(|fetch| fetch.result.is_none())
    }

    /// Sends the open requests to the API server. If any is for a large object, this first waits for a permit.
    pub async fn send_open(&self, client: &Client, cache: &Cache, permits: &Semaphore) {
        let mut open = Vec::new();
        let mut permit_namespace = None;
        for (index, fetch) in self.requests.lock().iter().enumerate().filter(|(_, it)| it.result.is_none()) {
            open.push(self.send_one(index, client, cache));
            if fetch.is_large {
                permit_namespace = Some(fetch.key.namespace.clone());
            }
        }
        if let Some(namespace) = permit_namespace.filter(|_| self.large_object_permit.lock().is_none()) {
            let permit = permits.acquire(&namespace, 1).await;
            *self.large_object_permit.lock() = Some(permit);
        }
        futures::stream::iter(open).buffer_unordered(CONCURRENT_FETCHES).count().await;
    }

    async fn send_one(&self, index: usize, client: &Client, cache: &Cache) {
        self.complete(index, self.fetch(index, client, cache).await);
    }

    /// Stores a request's result. An object that turns out to be large is dropped unless this view has a permit for
    /// large objects. Its request then stays open, and is sent again once there is a permit.
    fn complete(&self, index: usize, result: FetchResult) {
        let fetch = &mut self.requests.lock()[index];
        fetch.is_large |= matches!(&result, Ok(Some(stored)) if partial::is_large(&stored.json));
        if !fetch.is_large || self.large_object_permit.lock().is_some() {
            fetch.result = Some(result);
        }
    }

    async fn fetch(&self, index: usize, client: &Client, cache: &Cache) -> FetchResult {
        let (resource, key) = {
            let requests = self.requests.lock();
            let fetched_bytes: usize = requests.iter().filter_map(Fetch::stored).map(|stored| stored.json.len()).sum();
            let Fetch { resource, key, limit, .. } = &requests[index];
            if fetched_bytes > limit.bytes {
                return Err(Unknown(resource));
            }
            (*resource, key.clone())
        };
        match client.get_text(resource, &key.namespace, &key.name).await {
            Ok(Some(text)) => cache.trim(resource, &text).map(|trimmed| Some(trimmed.stored)).ok_or(Unknown(resource)),
            Ok(None) => Ok(None),
            Err(_) => Err(Unknown(resource)),
        }
    }

    /// Whether any fetch has failed, or was skipped because of the limit on bytes.
    pub fn has_failures(&self) -> bool {
        self.requests.lock().iter().any(|fetch| matches!(fetch.result, Some(Err(_))))
    }
}

#[cfg(test)]
mod tests {
    use futures::FutureExt;
    use serde_json::json;

    use super::*;
    use crate::k8s::resource::SECRET;

    fn object(version: u64, size: usize) -> FetchResult {
        Ok(Some(Stored::new(&json!({"data": "x".repeat(size)}), version)))
    }

    /// Reads the Secret of this name, and returns what the reader and the view then know.
    fn read(fetches: &Fetches, name: &str, cached_version: Option<u64>) -> String {
        let result = match fetches.get_or_request(&SECRET, Key::new("team", name), cached_version, BY_NAME) {
            Ok(Some(stored)) => format!("version {}", stored.version),
            Ok(None) => "absent".to_owned(),
            Err(_) => "unknown".to_owned(),
        };
        let is_open = if fetches.has_open_requests() { ", to be fetched" } else { "" };
        let has_failed = if fetches.has_failures() { ", failed" } else { "" };
        format!("{result}{is_open}{has_failed}")
    }

    #[test]
    fn a_second_read_gets_what_was_fetched_for_the_first() {
        // Each row has the version in the cache at each read, the API server's response, whether the view has a permit
        // for large objects, and the second read's result.
        for (versions, response, has_permit, expected) in [
            ([None, None], object(7, 1), false, "version 7"),
            ([None, None], Ok(None), false, "absent"),
            ([None, None], Err(Unknown(&SECRET)), false, "unknown, failed"),
            ([None, None], object(7, 100_000), false, "unknown, to be fetched"),
            ([None, None], object(7, 100_000), true, "version 7"),
            ([Some(7), Some(7)], object(7, 100_000), true, "version 7"),
            ([Some(7), Some(8)], object(8, 100_000), true, "version 8"),
            ([Some(7), Some(8)], object(7, 100_000), true, "unknown, to be fetched"),
        ] {
            let fetches = Fetches::default();
            assert_eq!(read(&fetches, "token", versions[0]), "unknown, to be fetched");
            if has_permit {
                *fetches.large_object_permit.lock() = Semaphore::new(1).acquire("team", 1).now_or_never();
            }
            fetches.complete(0, response);
            assert_eq!(read(&fetches, "token", versions[1]), expected, "{versions:?}, {has_permit}");
        }
    }

    #[test]
    fn no_request_is_made_twice_or_for_an_impossible_name_or_past_the_limit() {
        let fetches = Fetches::default();
        assert_eq!(read(&fetches, "../other", None), "absent");
        for number in [0, 0].into_iter().chain(1..1000) {
            read(&fetches, &format!("secret-{number}"), None);
        }
        let names: Vec<_> = fetches.requests.lock().iter().map(|fetch| fetch.key.name.to_string()).collect();
        assert_eq!((names.len(), &*names[1]), (BY_NAME.requests, "secret-1"));
    }
}
