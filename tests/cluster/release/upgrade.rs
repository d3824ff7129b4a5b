//! An upgrade: a cluster as a release left it, with the current build started on it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use serde_json::{Value, json};
use xtask::testbed::Berth;

use super::installation::{Cluster, Installation, UNDER_ISTIO, restart};
use super::recording::{self, api_version, text};
use super::restore::restore;
use crate::harness::{BINARY, PARENTS};

/// The objects of one namespace, by kind and name.
pub type Objects = BTreeMap<(String, String), Value>;

pub struct Upgrade {
    /// The folder of the release's recording.
    pub release: PathBuf,
    /// By namespace, what the API server held before the current build started.
    pub before: BTreeMap<String, Objects>,
    /// By namespace, what it held once that build had come to rest with its readiness probe turned off.
    pub after: BTreeMap<String, Objects>,
    /// The same, once it had been restarted with the probe on, which is the default.
    pub with_probe: BTreeMap<String, Objects>,
    pub berth: Berth,
    pub cluster: Cluster,
}

impl Upgrade {
    /// Returns the upgrade from each release at the default settings. Tests take turns, since some restart berth.
    pub fn shared() -> MutexGuard<'static, Vec<Self>> {
        static UPGRADES: LazyLock<Mutex<Vec<Upgrade>>> = LazyLock::new(|| {
            Mutex::new(recording::releases().iter().map(|release| Upgrade::of(release, &UNDER_ISTIO)).collect())
        });
        UPGRADES.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn of(release: &Path, installation: &Installation) -> Self {
        let cluster = Cluster::start(BINARY.as_ref());
        let mut before = BTreeMap::new();
        for file in recording::entries(&release.join(installation.name)) {
            let namespace = file.file_stem().unwrap().to_str().unwrap();
            create_namespace(&cluster, namespace);
            let mut objects = recording::read(&file);
            // The current build has to write this again, which shows that it has made a pass over each parent.
            for parent in objects.iter_mut().filter(|object| PARENTS.contains(&text(object, "/kind"))) {
                parent["status"]["observedGeneration"] = 0.into();
            }
            restore(&cluster.plane, &objects);
            let restored = snapshot(&cluster, namespace);
            for object in &objects {
                assert!(restored.contains_key(&key(object)), "{:?} was not restored", key(object));
            }
            before.insert(namespace.to_owned(), restored);
        }
        restore(&cluster.plane, &recording::read(&release.join("authority/at-rest.yaml")));
        let at_rest = || {
            cluster.settle();
            before.keys().map(|namespace| (namespace.clone(), snapshot(&cluster, namespace))).collect()
        };
        let mut berth = cluster.run(BINARY.as_ref(), &[installation.flags, &["--readiness-probe=false"]].concat());
        let after = at_rest();
        berth.stop().unwrap();
        forget_passes(&cluster);
        restart(&mut berth, installation.flags);
        let with_probe = at_rest();
        Self { release: release.to_owned(), before, after, with_probe, berth, cluster }
    }
}

/// Leaves berth something to write on every parent, by which `settle` knows that it has made a pass over each.
fn forget_passes(cluster: &Cluster) {
    for kind in PARENTS {
        for parent in cluster.api.list(api_version(kind), kind, "").unwrap() {
            let (namespace, name) = (text(&parent, "/metadata/namespace"), text(&parent, "/metadata/name"));
            let patch = json!({"status": {"observedGeneration": 0}});
            cluster.api.merge_patch(api_version(kind), kind, namespace, &format!("{name}/status"), &patch).unwrap();
        }
    }
}

/// Creates a namespace with its default service account, since no controller runs that would.
pub fn create_namespace(cluster: &Cluster, name: &str) {
    let account = json!({"name": "default", "namespace": name});
    cluster.api.create(&json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}})).unwrap();
    cluster.api.create(&json!({"apiVersion": "v1", "kind": "ServiceAccount", "metadata": account})).unwrap();
}

pub fn snapshot(cluster: &Cluster, namespace: &str) -> Objects {
    recording::objects_of(&cluster.api, namespace).into_iter().map(|object| (key(&object), object)).collect()
}

fn key(object: &Value) -> (String, String) {
    (text(object, "/kind").to_owned(), text(object, "/metadata/name").to_owned())
}
