//! A default storage class that gives each claim a folder of the node, as a `hostPath` PersistentVolume.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use crate::testbed::{Api, ControlPlane, KUBERNETES};

/// The default storage class. It grants any size and access mode, and enforces neither.
pub const STORAGE_CLASS: &str = "standard";

#[derive(Debug)]
pub(super) struct Provisioner {
    /// The thread ends when this is dropped.
    _running: Sender<()>,
}

impl Provisioner {
    pub(super) fn start(cluster: &ControlPlane, root: PathBuf) -> Result<Self> {
        let api = cluster.api(KUBERNETES);
        api.apply(&json!({
            "apiVersion": "storage.k8s.io/v1",
            "kind": "StorageClass",
            "metadata": {"name": STORAGE_CLASS, "annotations": {"storageclass.kubernetes.io/is-default-class": "true"}},
            "provisioner": "berth.dev/testbed",
        }))?;
        let (running, stopped) = mpsc::channel();
        thread::spawn(move || {
            while stopped.recv_timeout(Duration::from_millis(250)) == Err(RecvTimeoutError::Timeout) {
                // A test may have stopped the API server; the next round catches up.
                let claims = api.list("v1", "PersistentVolumeClaim", "").unwrap_or_default();
                for claim in claims.iter().filter(|claim| awaits_volume(claim)) {
                    if let Err(error) = provision(&api, &root, claim) {
                        eprintln!("cannot provision the claim {}: {error:#}", claim["metadata"]["name"]);
                    }
                }
            }
        });
        Ok(Self { _running: running })
    }
}

fn awaits_volume(claim: &Value) -> bool {
    claim["spec"]["storageClassName"] == STORAGE_CLASS && claim["spec"]["volumeName"].is_null()
}

fn provision(api: &Api, root: &Path, claim: &Value) -> Result<()> {
    let (metadata, spec) = (&claim["metadata"], &claim["spec"]);
    let name = format!("pvc-{}", metadata["uid"].as_str().context("it has no uid")?);
    let dir = root.join(&name);
    fs::create_dir_all(&dir)?;
    // `fsGroup` does not apply to a host path.
    fs::set_permissions(&dir, Permissions::from_mode(0o777))?;
    api.apply(&json!({
        "apiVersion": "v1",
        "kind": "PersistentVolume",
        "metadata": {"name": name},
        "spec": {
            "storageClassName": STORAGE_CLASS,
            "accessModes": spec["accessModes"],
            "capacity": {"storage": spec["resources"]["requests"]["storage"]},
            "claimRef": {"namespace": metadata["namespace"], "name": metadata["name"], "uid": metadata["uid"]},
            "hostPath": {"path": dir},
        },
    }))
    .map(drop)
}
