//! Watches one kind and its children, to tell when each object was served.

use std::collections::{HashMap, HashSet};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread;
use std::time::Instant;

use anyhow::{Result, bail};
use serde_json::Value;

use super::kind::{Kind, Type};
use super::objects::key;
use super::results::{Contestant, Unfinished};
use super::stage::START_TIMEOUT;
use crate::testbed::{Api, wait_for};

const WHOLE: &str = "application/json";
const METADATA: &str = "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1";
/// Asking for the latest state instead stalls for three seconds where etcd is too old to report its progress.
const ANY_VERSION: &str = "0";

/// An object's namespace and name.
type Key = (String, String);

/// A child of some type, or the object's own status.
struct Sighting {
    parent: Key,
    part: Type,
    name: String,
    at: Instant,
}

/// When each part of each object first appeared.
pub struct Progress {
    /// The kind's own type stands for its status.
    expected: Vec<(Type, usize)>,
    sightings: Receiver<Result<Sighting>>,
    seen: HashMap<Key, HashMap<(Type, String), Instant>>,
}

impl Progress {
    /// Starts the watches, which end with the API server.
    pub fn watch(api: &Api, kind: Kind, contestant: &Contestant) -> Result<Self> {
        let mut expected = kind.children().to_vec();
        // The Go controller's Viewer has no status.
        if !(kind == Kind::Viewer && matches!(contestant, Contestant::Peer(_))) {
            expected.push((kind.api_type(), 1));
        }
        let (sender, sightings) = channel();
        for &(part, _) in &expected {
            let (api, sender) = (api.clone(), sender.clone());
            let path = api.path(part.0, part.1, "", "")?;
            // The API server refuses a watch until it has filled its cache for the type.
            wait_for("a watch to be accepted", START_TIMEOUT, || api.watch(&path, ANY_VERSION, METADATA).map(drop))?;
            thread::spawn(move || {
                if let Err(error) = follow(&api, &path, kind, part, &sender) {
                    let _ = sender.send(Err(error));
                }
            });
        }
        Ok(Self { expected, sightings, seen: HashMap::new() })
    }

    /// When the last of `objects` had all its children and its status.
    pub fn served(&mut self, objects: &[Value], deadline: Instant) -> Result<Result<Instant, Unfinished>> {
        self.have(objects, &self.expected.clone(), deadline)
    }

    /// When the last of `objects` had `parts`.
    pub fn have(
        &mut self,
        objects: &[Value],
        parts: &[(Type, usize)],
        deadline: Instant,
    ) -> Result<Result<Instant, Unfinished>> {
        let keys: Vec<_> = objects.iter().map(key).collect();
        let mut waiting: HashSet<_> = keys.iter().filter(|key| self.completed(key, parts).is_none()).collect();
        while !waiting.is_empty() {
            let sighting = match self.sightings.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                Ok(sighting) => sighting?,
                Err(RecvTimeoutError::Timeout) => {
                    return Ok(Err(Unfinished { done: keys.len() - waiting.len(), of: keys.len() }));
                }
                Err(RecvTimeoutError::Disconnected) => bail!("the watches have ended"),
            };
            let Sighting { parent, part, name, at } = sighting;
            self.seen.entry(parent.clone()).or_default().entry((part, name)).or_insert(at);
            if self.completed(&parent, parts).is_some() {
                waiting.remove(&parent);
            }
        }
        Ok(Ok(keys.iter().filter_map(|key| self.completed(key, parts)).max().unwrap_or_else(Instant::now)))
    }

    fn completed(&self, key: &Key, parts: &[(Type, usize)]) -> Option<Instant> {
        let seen = self.seen.get(key)?;
        let of_type = |part| seen.iter().filter(move |((seen, _), _)| *seen == part).map(|(_, at)| *at);
        let complete = parts.iter().all(|&(part, count)| of_type(part).count() >= count);
        complete.then(|| parts.iter().flat_map(|&(part, _)| of_type(part)).max())?
    }
}

fn follow(api: &Api, path: &str, kind: Kind, part: Type, sender: &Sender<Result<Sighting>>) -> Result<()> {
    let is_parent = part == kind.api_type();
    let mut version = ANY_VERSION.to_owned();
    loop {
        for event in api.watch(path, &version, if is_parent { WHOLE } else { METADATA })? {
            let (event, at) = (event?, Instant::now());
            let object = &event["object"];
            // An error event has no version, so the next watch starts from the present state.
            version = object["metadata"]["resourceVersion"].as_str().unwrap_or(ANY_VERSION).to_owned();
            let (namespace, name) = key(object);
            let parent = if is_parent {
                object.pointer(kind.status_field()).map(|_| name.clone())
            } else {
                let mut owners = object["metadata"]["ownerReferences"].as_array().into_iter().flatten();
                owners.find(|owner| owner["kind"] == kind.api_type().1).map(|owner| text(&owner["name"]))
            };
            if let Some(parent) = parent
                && sender.send(Ok(Sighting { parent: (namespace, parent), part, name, at })).is_err()
            {
                return Ok(());
            }
        }
    }
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}
