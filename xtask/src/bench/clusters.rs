//! Fresh control planes that already hold what a run needs. Each set of contents is made once and then copied, which
//! is much quicker than making it again.

use std::cell::RefCell;
use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::kind::Kind;
use super::objects;
use super::pool::{self, create_all};
use super::scenario::Scale;
use crate::testbed::{ADMIN, ControlPlane, Options, SPARE_USERS, Scratch, install};

/// The floor and the peers. Like berth it goes through RBAC and flow control, which the administrator bypasses.
pub const RIVAL: &str = SPARE_USERS[0];

/// Whether a cluster holds the unrelated pods.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Crowd {
    Pods,
    None,
}

/// Whose CRDs a cluster has, beside those for everyone.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Crds {
    /// With its roles.
    Berth,
    Peers(Vec<Kind>),
}

type Contents = (Crowd, Option<Crds>);

/// A copy of etcd's data.
#[derive(Clone)]
struct Snapshot {
    path: PathBuf,
    taken: Instant,
}

/// The source of an invocation's control planes.
pub struct Clusters {
    berth: PathBuf,
    crd_folder: Option<PathBuf>,
    scale: Scale,
    dir: Scratch,
    snapshots: RefCell<HashMap<Contents, Snapshot>>,
}

impl Clusters {
    pub fn new(berth: PathBuf, crd_folder: Option<PathBuf>, scale: Scale) -> Result<Self> {
        Ok(Self { berth, crd_folder, scale, dir: Scratch::new()?, snapshots: RefCell::default() })
    }

    /// A new control plane, and when its CRDs were installed.
    pub fn start(&self, crowd: Crowd, crds: Crds) -> Result<(ControlPlane, Instant)> {
        let snapshot = self.snapshot((crowd, Some(crds)))?;
        Ok((snapshot.start()?, snapshot.taken))
    }

    fn snapshot(&self, contents: Contents) -> Result<Snapshot> {
        if let Some(snapshot) = self.snapshots.borrow().get(&contents) {
            return Ok(snapshot.clone());
        }
        let cluster = match contents {
            (Crowd::Pods, Some(_)) => self.snapshot((Crowd::Pods, None))?.start()?,
            (crowd, _) => self.populated(crowd)?,
        };
        if let (_, Some(crds)) = &contents {
            self.install(&cluster, crds)?;
        }
        let mut snapshots = self.snapshots.borrow_mut();
        let snapshot = Snapshot { path: self.dir.path().join(snapshots.len().to_string()), taken: Instant::now() };
        cluster.save_etcd_data(&snapshot.path)?;
        snapshots.insert(contents, snapshot.clone());
        Ok(snapshot)
    }

    fn populated(&self, crowd: Crowd) -> Result<ControlPlane> {
        let cluster = ControlPlane::start(Options::default())?;
        let api = cluster.api(ADMIN);
        let namespaces = self.scale.namespaces();
        // One more, for the objects that only warm a controller up.
        for layer in objects::surroundings(namespaces + 1) {
            create_all(&api, &layer)?;
        }
        api.create(&json!({
            "apiVersion": "rbac.authorization.k8s.io/v1",
            "kind": "ClusterRoleBinding",
            "metadata": {"name": "rival"},
            "roleRef": {"apiGroup": "rbac.authorization.k8s.io", "kind": "ClusterRole", "name": "cluster-admin"},
            "subjects": [{"apiGroup": "rbac.authorization.k8s.io", "kind": "User", "name": RIVAL}],
        }))?;
        if crowd == Crowd::Pods {
            let create = |index| api.create(&objects::unrelated_pod(index, namespaces)).map(drop);
            pool::map(self.scale.pods(), pool::CLIENTS, create)?;
        }
        Ok(cluster)
    }

    fn install(&self, cluster: &ControlPlane, crds: &Crds) -> Result<()> {
        match &self.crd_folder {
            Some(folder) => apply_folder(cluster, folder)?,
            None => cluster.apply(&virtual_service_crd().to_string())?,
        }
        match crds {
            Crds::Berth => install(&self.berth, cluster),
            Crds::Peers(kinds) => {
                let folder = self.crd_folder.as_ref().context("peers need --crds")?;
                kinds.iter().try_for_each(|kind| apply_folder(cluster, &folder.join(kind.name())))
            }
        }
    }
}

impl Snapshot {
    fn start(&self) -> Result<ControlPlane> {
        ControlPlane::start(Options { etcd_data: Some(self.path.clone()), ..Options::default() })
    }
}

fn apply_folder(cluster: &ControlPlane, dir: &Path) -> Result<()> {
    let mut documents = Vec::new();
    for entry in fs::read_dir(dir).with_context(|| format!("reading the CRDs in {}", dir.display()))? {
        let path = entry?.path();
        if path.extension().is_some_and(|extension| extension == "yaml") {
            documents.push(fs::read_to_string(&path).with_context(|| format!("reading {}", path.display()))?);
        }
    }
    cluster.apply(&documents.join("\n---\n")).with_context(|| format!("installing the CRDs in {}", dir.display()))
}

/// Stands in for Istio's.
fn virtual_service_crd() -> Value {
    let schema = json!({"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}});
    let versions = ["v1", "v1beta1", "v1alpha3"]
        .map(|name| json!({"name": name, "served": true, "storage": name == "v1", "schema": schema}));
    json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": "virtualservices.networking.istio.io"},
        "spec": {
            "group": "networking.istio.io",
            "scope": "Namespaced",
            "names": {"kind": "VirtualService", "plural": "virtualservices"},
            "versions": versions,
        },
    })
}
