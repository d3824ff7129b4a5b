//! The pods of the workspaces behind the gate, and which of them holds each address.
//!
//! The gate watches pods itself, so it depends neither on the operator nor on a Service, which a tenant can point anywhere.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::net::IpAddr;
use std::sync::Arc;

use jiff::Timestamp;
use parking_lot::RwLock;
use serde_json::Value;

use super::{Changes, Endpoint, GatedWorkspace, Software, follow};
use crate::cluster::client::Client;
use crate::framework::description::Part;
use crate::framework::info::KindInfo;
use crate::gate::ReadinessReport;
use crate::gate::proxy::Connections;
use crate::gate::refusal::Refusal;
use crate::k8s::condition::{Condition, Conditions, READY};
use crate::k8s::meta::Key;
use crate::k8s::object::Object;
use crate::k8s::resource::POD;
use crate::k8s::serving_pod;

const MAX_PORTS: usize = 32;

/// A kind's name with the key of a pod or of a workspace.
type KindAndKey = (&'static str, Key);

/// A pod that has an address.
pub struct Pod {
    pub uid: String,
    pub address: IpAddr,
    pub part: Part,
    pub connections: Arc<Connections>,
    pub software: Software,
    workspace: KindAndKey,
    /// The uid of its controller, if the pod has the same name as that.
    namesake_owner: Option<String>,
    /// When the pod got its IP address. This is `None` for a pod on the host's network, which shares its node's
    /// address.
    addressed: Option<Timestamp>,
    created: Option<Timestamp>,
    is_ready: bool,
    /// Whether the pod may have lost its address. A pod that is being deleted frees its address before it leaves the
    /// API server.
    is_leaving: bool,
    named_ports: Vec<(String, u16)>,
}

impl Pod {
    fn of(kind: &KindInfo, pod: &serving_pod::Pod) -> Option<Self> {
        if pod.is_finished() {
            return None;
        }
        let conditions = &pod.status.conditions;
        // The kubelet sets this condition whenever it gives the pod a new network, as after a reboot.
        let networked = conditions.if_true("PodReadyToStartContainers").and_then(Condition::since);
        let named = pod.ports().filter(|port| !port.name.is_empty()).take(MAX_PORTS);
        Some(Self {
            uid: pod.metadata.uid.clone(),
            address: pod.status.pod_ip.parse().ok()?,
            part: (kind.part_of)(pod),
            connections: Arc::default(),
            software: pod.spec.containers.first().map(Software::of).unwrap_or_default(),
            workspace: (kind.name, Key::new(&pod.metadata.namespace, (kind.workload_of)(&pod.metadata.labels)?)),
            namesake_owner: pod
                .metadata
                .controller()
                .filter(|it| it.name == pod.metadata.name)
                .map(|it| it.uid.clone()),
            addressed: networked.max(pod.metadata.created()).filter(|_| !pod.spec.host_network),
            created: pod.metadata.created(),
            is_ready: conditions.if_true(READY).is_some(),
            is_leaving: pod.metadata.is_terminating() || conditions.if_false("PodReadyToStartContainers").is_some(),
            named_ports: named.map(|port| (port.name.clone(), port.container_port)).collect(),
        })
    }

    /// Returns the number of a port that is given by its number or its name.
    pub fn port(&self, port: &Value) -> Option<u16> {
        match port {
            Value::String(name) => {
                self.named_ports.iter().find(|(declared, _)| declared == name).map(|(_, port)| *port)
            }
            number => number.as_u64()?.try_into().ok(),
        }
    }
}

#[derive(Default)]
struct Index {
    by_name: HashMap<KindAndKey, Arc<Pod>>,
    by_workspace: HashMap<KindAndKey, Vec<Arc<Pod>>>,
    by_address: HashMap<IpAddr, Vec<Arc<Pod>>>,
    /// The kinds whose pod watch works. For any other kind, the index may be out of date.
    current: HashSet<&'static str>,
}

impl Index {
    fn set(&mut self, place: KindAndKey, mut pod: Option<Pod>) {
        if let Some(old) = self.by_name.remove(&place) {
            remove(&mut self.by_workspace, &old.workspace, &old);
            remove(&mut self.by_address, &old.address, &old);
            // Open connections are reused only for the same pod at the same address. Otherwise they close when their
            // last request has ended.
            if let Some(new) = pod.as_mut().filter(|new| new.uid == old.uid && new.address == old.address) {
                new.connections = old.connections.clone();
            }
        }
        let Some(pod) = pod.map(Arc::new) else { return };
        self.by_workspace.entry(pod.workspace.clone()).or_default().push(pod.clone());
        self.by_address.entry(pod.address).or_default().push(pod.clone());
        self.by_name.insert(place, pod);
    }

    fn of_workspace<'a>(&'a self, workspace: &'a GatedWorkspace) -> impl Iterator<Item = &'a Arc<Pod>> {
        let labelled = self.by_workspace.get(&(workspace.kind.name, workspace.identity.key())).into_iter().flatten();
        labelled.filter(|pod| !workspace.owns_its_pod() || pod.namesake_owner.as_ref() == Some(&workspace.identity.uid))
    }

    /// A pod's status can still name an address that the pod has lost, as when its node is gone. If two pods name one
    /// address, only the pod that got it strictly later holds it.
    fn holds_its_address(&self, pod: &Pod) -> bool {
        let mut others = self.by_address.get(&pod.address).into_iter().flatten().filter(|other| other.uid != pod.uid);
        !pod.is_leaving && others.all(|other| other.addressed.is_none() || other.addressed < pod.addressed)
    }
}

fn remove<K: Eq + std::hash::Hash>(lists: &mut HashMap<K, Vec<Arc<Pod>>>, key: &K, pod: &Arc<Pod>) {
    let Some(list) = lists.get_mut(key) else { return };
    list.retain(|other| !Arc::ptr_eq(other, pod));
    if list.is_empty() {
        lists.remove(key);
    }
}

/// What there is of a workspace's pods.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Presence {
    /// No pod has an address.
    Absent,
    Unready,
    Ready,
}

pub struct Pods {
    index: RwLock<Index>,
    changes: Arc<Changes>,
}

impl Pods {
    pub fn new(changes: Arc<Changes>) -> Self {
        Self { index: RwLock::default(), changes }
    }
    pub async fn follow(&self, client: &Client, kind: &'static KindInfo, report: ReadinessReport) {
        let note = |state: Result<(), String>| {
            let mut index = self.index.write();
            let _ = if state.is_ok() { index.current.insert(kind.name) } else { index.current.remove(kind.name) };
            report(state);
        };
        let apply = |key: &Key, object: Option<Object>| {
            let pod = object.and_then(|object| Pod::of(kind, &object.read()));
            let place = (kind.name, key.clone());
            let mut index = self.index.write();
            for changed in index.by_name.get(&place).map(Arc::as_ref).into_iter().chain(&pod) {
                self.changes.announce(&changed.workspace.1);
            }
            index.set(place, pod);
        };
        follow(client, &POD, Some(kind.pod_selector), note, apply).await;
    }

    /// Returns the pod that serves an endpoint. The pod need not be ready, so that a user gets in as soon as the server
    /// listens. Of several pods, a ready one is preferred, and then the oldest.
    pub fn serving(&self, workspace: &GatedWorkspace, endpoint: &Endpoint) -> Result<Option<Arc<Pod>>, Refusal> {
        let index = self.index.read();
        if !index.current.contains(workspace.kind.name) {
            return Err(Refusal::ApiServerDown);
        }
        let usable = index
            .of_workspace(workspace)
            .filter(|pod| (pod.part.name.is_none() || pod.part.name == endpoint.part) && index.holds_its_address(pod));
        Ok(usable.min_by_key(|pod| (Reverse(pod.is_ready), pod.created, &pod.uid)).cloned())
    }

    pub fn presence(&self, workspace: &GatedWorkspace) -> Presence {
        let index = self.index.read();
        match index.of_workspace(workspace).map(|pod| pod.is_ready && index.holds_its_address(pod)).max() {
            Some(true) => Presence::Ready,
            Some(false) => Presence::Unready,
            None => Presence::Absent,
        }
    }

    /// Whether the pod with this uid still holds this address.
    pub fn is_at(&self, uid: &str, address: IpAddr) -> bool {
        let index = self.index.read();
        index.by_address.get(&address).into_iter().flatten().any(|pod| pod.uid == uid && index.holds_its_address(pod))
    }
}
