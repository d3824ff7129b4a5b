//! Every workspace behind the gate, with the little that the check and the pages need of it.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use jiff::Timestamp;
use parking_lot::RwLock;
use tokio::sync::Notify;

use super::{Scope, mirror};
use crate::cluster::client::Client;
use crate::engine::summary::Summary;
use crate::framework::dynamic::AnyKind;
use crate::framework::finding::shorten;
use crate::framework::info::{KindInfo, StopSwitch};
use crate::framework::kind::Outline;
use crate::gate::Report;
use crate::gate::path::Root;
use crate::k8s::condition::{Condition, Conditions, READY};
use crate::k8s::meta::{Identity, Key, time};
use crate::k8s::object::Object;
use crate::k8s::resource::Resource;
use crate::workspace::lifecycle::{KEEP_UNTIL, LAST_REQUEST, STOPPED_BY, counts_requests, how_stopped};

const LONGEST_MESSAGE: usize = 1500;
/// No route has a longer one, but a stored object may ask for any.
const LONGEST_PATH: usize = 2048;

#[derive(Clone, Debug, PartialEq)]
pub enum State {
    Running,
    Stopped {
        why: String,
        since: Option<Timestamp>,
    },
    /// It holds the reason and the message of `Ready`.
    Starting {
        reason: String,
        why: String,
    },
}

/// What this replica has seen of the gateway since a workspace became ready.
#[derive(Default)]
pub struct Arrival {
    pub first_asked: OnceLock<Instant>,
    pub is_served: OnceLock<()>,
}

pub struct Workspace {
    pub kind: &'static KindInfo,
    pub identity: Identity,
    pub root: Root,
    /// The path that its user opens.
    pub entrance: String,
    pub state: State,
    pub arrival: Arc<Arrival>,
    /// When the policy will stop it, and whether that is for being idle.
    pub next_stop: Option<(Timestamp, bool)>,
    pub kept_until: Option<Timestamp>,
    pub counts_requests: bool,
    pub last_request: Option<Timestamp>,
}

impl Workspace {
    /// Returns `None` for one that has no path.
    fn of(kind: &dyn AnyKind, object: Object) -> Option<Self> {
        let Outline { metadata, status, .. } = object.read();
        let parent = kind.parse(object.clone()).parent;
        let mut root = parent.root().filter(|root| root.starts_with('/'))?;
        root = root[..root.floor_char_boundary(LONGEST_PATH)].to_owned();
        let summary = Summary::of(kind, object);
        let ready = status.conditions.of_type(READY);
        let standing = parent.standing();
        let state = if !standing.is_running {
            let noted = match kind.info().stop_switch {
                Some(StopSwitch::Annotation(key)) => metadata.annotation(key).and_then(time),
                _ => None,
            };
            let since = noted.or(ready.filter(|ready| !ready.is_true()).and_then(Condition::since));
            State::Stopped { why: how_stopped(metadata.annotation(STOPPED_BY)), since }
        } else if (standing.is_serving && summary.reason != "Stopped") || !ready.is_some_and(Condition::is_false) {
            // Users must be able to save their work, whatever else is wrong and however old the status is.
            State::Running
        } else if summary.ready.is_none() || summary.reason == "Stopped" {
            State::Starting { reason: "Starting".to_owned(), why: "it waits for berth to act on the change".to_owned() }
        } else {
            State::Starting { why: shorten(&summary.message, LONGEST_MESSAGE), reason: shorten(&summary.reason, 100) }
        };
        let url = summary.url.filter(|url| url.len() <= LONGEST_PATH).unwrap_or_default();
        Some(Self {
            kind: kind.info(),
            identity: metadata.bare(),
            entrance: url.find(&root).map_or(root.as_str(), |start| &url[start..]).to_owned(),
            root: Root::new(root),
            state,
            arrival: Arc::default(),
            next_stop: summary.next_stop.and_then(|stop| Some((time(&stop.time)?, stop.is_for_idleness()))),
            kept_until: metadata.annotation(KEEP_UNTIL).and_then(time),
            counts_requests: counts_requests(&status.conditions),
            last_request: metadata.annotation(LAST_REQUEST).and_then(time),
        })
    }

    pub fn scope(&self) -> Scope<'_> {
        Scope { resource: self.kind.resource, namespace: &self.identity.namespace, name: &self.identity.name }
    }

    pub fn is_stopped(&self) -> bool {
        matches!(self.state, State::Stopped { .. })
    }
}

pub struct Directory {
    kinds: Vec<Arc<dyn AnyKind>>,
    workspaces: RwLock<BTreeMap<(Key, &'static str), Arc<Workspace>>>,
    changed: Notify,
}

impl Directory {
    pub fn new(kinds: Vec<Arc<dyn AnyKind>>) -> Self {
        Self { kinds, workspaces: RwLock::default(), changed: Notify::new() }
    }

    pub fn resources(&self) -> impl Iterator<Item = &'static Resource> {
        self.kinds.iter().map(|kind| kind.info().resource)
    }

    pub async fn follow(&self, client: &Client, resource: &'static Resource, report: Report) {
        let Some(kind) = self.kinds.iter().find(|kind| kind.info().resource == resource) else { return };
        let apply = |key: &Key, object: Option<Object>| {
            let (place, workspace) =
                ((key.clone(), kind.info().name), object.and_then(|it| Workspace::of(&**kind, it)));
            let mut workspaces = self.workspaces.write();
            let before = workspaces.remove(&place);
            if let Some(mut workspace) = workspace {
                if let Some(before) = before.filter(|before| before.state == State::Running) {
                    workspace.arrival = before.arrival.clone();
                }
                workspaces.insert(place, Arc::new(workspace));
            }
            self.changed.notify_waiters();
        };
        mirror::follow(client, resource, report, apply).await;
    }

    /// Gives `read` the workspaces of a namespace, or of all if that is empty, in the order of their names.
    pub fn within<T>(&self, namespace: &str, read: impl FnOnce(&mut dyn Iterator<Item = &Arc<Workspace>>) -> T) -> T {
        let workspaces = self.workspaces.read();
        let onward = workspaces.range((Key::new(namespace, ""), "")..);
        let within = onward.take_while(|((key, _), _)| namespace.is_empty() || &*key.namespace == namespace);
        read(&mut within.map(|(_, workspace)| workspace))
    }

    pub fn get(&self, kind: &str, key: &Key) -> Option<Arc<Workspace>> {
        let kind = self.kinds.iter().map(|kind| kind.info().name).find(|name| *name == kind)?;
        self.workspaces.read().get(&(key.clone(), kind)).cloned()
    }

    /// Returns once the workspace is as `is_done` wants it, or has gone.
    pub async fn wait(&self, workspace: &Workspace, is_done: impl Fn(&Workspace) -> bool) {
        loop {
            let changed = self.changed.notified();
            if self.get(workspace.kind.name, &workspace.identity.key()).is_none_or(|now| is_done(&now)) {
                return;
            }
            changed.await;
        }
    }
}
