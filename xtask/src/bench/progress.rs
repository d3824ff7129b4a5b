//! Watches one kind and its children, to tell when each object was served.

use std::collections::{HashMap, HashSet};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::Instant;

use anyhow::{Result, bail};
use serde_json::Value;

use super::kind::{Kind, Type};
use super::objects::{Key, key};
use super::results::{Contestant, Unfinished};
use super::watch::{self, METADATA, WHOLE};
use crate::testbed::Api;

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
            let form = if part == kind.api_type() { WHOLE } else { METADATA };
            watch::follow(api, part, form, sender.clone(), move |event| sighting(&event["object"], kind, part))?;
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

fn sighting(object: &Value, kind: Kind, part: Type) -> Option<Sighting> {
    let (namespace, name) = key(object);
    let parent = if part == kind.api_type() {
        object.pointer(kind.status_field()).map(|_| name.as_str())
    } else {
        let mut owners = object["metadata"]["ownerReferences"].as_array().into_iter().flatten();
        owners.find(|owner| owner["kind"] == kind.api_type().1).and_then(|owner| owner["name"].as_str())
    };
    Some(Sighting { parent: (namespace, parent?.to_owned()), part, name, at: Instant::now() })
}
