//! An upgrade: a cluster as a release left it, with the current build started on it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use serde_json::{Value, json};
use xtask::testbed::Berth;

use super::installation::{BEHIND_THE_GATE, BEHIND_THE_GATE_UNDER_ISTIO, Cluster, Installation, UNDER_ISTIO};
use super::recording::{self, text};
use super::restore::restore;
use crate::harness::{BINARY, PARENTS, eventually};

/// The objects of one namespace, by kind and name.
pub type Objects = BTreeMap<(String, String), Value>;

pub struct Upgrade {
    /// The folder of the release's recording.
    pub release: PathBuf,
    /// By namespace, what the API server held before the current build started.
    pub before: BTreeMap<String, Objects>,
    /// By namespace, what it held once that build had come to rest.
    pub after: BTreeMap<String, Objects>,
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

    /// Returns the upgrade from each release that had a gate.
    pub fn behind_the_gate() -> MutexGuard<'static, Vec<Self>> {
        static UPGRADES: LazyLock<Mutex<Vec<Upgrade>>> = LazyLock::new(|| {
            let releases = recording::releases().into_iter().filter(|it| it.join(BEHIND_THE_GATE.name).exists());
            let of_release =
                |release: PathBuf| [BEHIND_THE_GATE, BEHIND_THE_GATE_UNDER_ISTIO].map(|it| Upgrade::of(&release, &it));
            let upgrades: Vec<_> = releases.flat_map(of_release).collect();
            assert!(!upgrades.is_empty(), "no release was recorded with its gate");
            Mutex::new(upgrades)
        });
        UPGRADES.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn of(release: &Path, installation: &Installation) -> Self {
        let cluster = Cluster::start(BINARY.as_ref(), installation);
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
        if let Some(gate) = &cluster.gate {
            restore(&cluster.plane, &recording::read(&release.join("sessions/secret.yaml")));
            gate.start(BINARY.as_ref(), &cluster.plane);
        }
        let berth = cluster.run(BINARY.as_ref(), installation.flags);
        cluster.settle();
        if cluster.gate.is_some() {
            eventually("the Middlewares to go", || {
                cluster.api.list("traefik.io/v1alpha1", "Middleware", "").map(|all| all.is_empty())
            });
        }
        let after = before.keys().map(|namespace| (namespace.clone(), snapshot(&cluster, namespace))).collect();
        Self { release: release.to_owned(), before, after, berth, cluster }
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
