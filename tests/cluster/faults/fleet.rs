//! Objects of all five kinds in one namespace, a seeded stream of changes to them, and what must hold afterwards.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::ensure;
use serde_json::{Value, json};

use super::neighbours::Neighbours;
use crate::harness::{Namespace, PARENTS, Transient, World, condition, eventually};

const CHILDREN: [&str; 11] = [
    "Deployment",
    "StatefulSet",
    "Service",
    "VirtualService",
    "Ingress",
    "PersistentVolumeClaim",
    "Secret",
    "Role",
    "RoleBinding",
    "VirtualMachine",
    "DataVolume",
];

/// A kind and a name.
pub type Slot = (&'static str, String);

pub struct Fleet<'a> {
    pub ns: Transient<'a>,
    random: fastrand::Rng,
    /// What should exist, each with the number of edits that it has had.
    revisions: BTreeMap<Slot, u32>,
    /// The children as they were at the last check, and the uids of the parents edited since.
    before: BTreeMap<Slot, Value>,
    edited: BTreeSet<String>,
    neighbours: Option<Neighbours>,
}

fn spec(kind: &str, revision: u32) -> Value {
    let image = format!("image:{revision}");
    let stored = |enabled: bool| json!({"enabled": enabled, "storageSize": "1Gi"});
    match kind {
        "PVCViewer" => {
            json!({"pvc": "data", "networking": {"basePrefix": "/pvcviewers", "targetPort": 80, "enabled": revision.is_multiple_of(2)}, "podSpec": {
                "containers": [{"name": "c", "image": image}], "volumes": [{"name": "v", "persistentVolumeClaim": {"claimName": "data"}}],
            }})
        }
        "Notebook" => json!({"template": {"spec": {"containers": [{"name": "c", "image": image}]}}}),
        "Viewer" => json!({"type": "tensorboard", "tensorboardSpec": {"logDir": "/logs", "tensorflowImage": image}}),
        "Submarine" => json!({
            "version": "0.8.0", "server": {"replicas": 1, "image": image}, "database": {"storageSize": "1Gi"},
            "tensorboard": stored(revision.is_multiple_of(2)), "mlflow": stored(true), "minio": stored(true),
        }),
        _ => json!({
            "template.crownlabs.polito.it/TemplateRef": {"name": "course"},
            "tenant.crownlabs.polito.it/TenantRef": {"name": "student"},
            "running": revision.is_multiple_of(2),
        }),
    }
}

/// The children that an object should have, and the one that shows its revision.
fn expected(kind: &str, name: &str, revision: u32, namespace: &str) -> (Vec<Slot>, Slot) {
    let is_on = revision.is_multiple_of(2);
    let named =
        |kinds: &[&'static str], name: String| kinds.iter().map(|kind| (*kind, name.clone())).collect::<Vec<_>>();
    let when_on = |children: Vec<Slot>| if is_on { children } else { Vec::new() };
    let children = match kind {
        "PVCViewer" => [
            named(&["Deployment"], format!("pvcviewer-{name}")),
            when_on(named(&["Service", "VirtualService"], format!("pvcviewer-{name}"))),
        ]
        .concat(),
        "Notebook" => [
            named(&["StatefulSet", "Service"], name.to_owned()),
            named(&["VirtualService"], format!("notebook-{namespace}-{name}")),
        ]
        .concat(),
        "Viewer" => vec![("Deployment", format!("{name}-deployment")), ("Service", format!("{name}-service"))],
        "Submarine" => {
            let each = |kind: &'static str, names: &[&str]| {
                names.iter().map(|name| (kind, format!("submarine-{name}"))).collect::<Vec<_>>()
            };
            [
                each("Deployment", &["server", "mlflow", "minio", "agent"]),
                each("StatefulSet", &["database"]),
                each("Service", &["server", "database", "mlflow-service", "minio-service"]),
                each("PersistentVolumeClaim", &["database-pvc", "tensorboard-pvc", "mlflow-pvc", "minio-pvc"]),
                each("Secret", &["database-secret", "minio-secret", "serve-secret", "server-secret"]),
                each("Role", &["server", "observer"]),
                each("RoleBinding", &["server", "observer"]),
                each("VirtualService", &["virtual-service"]),
                when_on([each("Deployment", &["tensorboard"]), each("Service", &["tensorboard-service"])].concat()),
            ]
            .concat()
        }
        _ => [
            named(&["Deployment", "PersistentVolumeClaim"], format!("{name}-web")),
            named(&["VirtualMachine", "DataVolume"], format!("{name}-vm")),
            named(&["Secret"], name.to_owned()),
            when_on(
                ["web", "vm"]
                    .map(|environment| named(&["Service", "Ingress"], format!("{name}-{environment}")))
                    .concat(),
            ),
        ]
        .concat(),
    };
    let telling = children[0].clone();
    (children, telling)
}

impl<'a> Fleet<'a> {
    /// Starts with one settled object of each kind. Those named `0` are edited but never deleted by `churn`.
    pub fn new(world: &'a World, seed: u64) -> Self {
        Self::settled(world.namespace(), seed, None)
    }

    pub fn among_neighbours(world: &'a World, seed: u64) -> Self {
        let ns = world.namespace();
        let neighbours = Neighbours::start(&ns);
        Self::settled(ns, seed, Some(neighbours))
    }

    fn settled(ns: Namespace<'a>, seed: u64, neighbours: Option<Neighbours>) -> Self {
        let resources = json!({"cpu": 1, "reservedCPUPercentage": 50, "memory": "1Gi", "disk": "1Gi"});
        let environment = |name, class| json!({"name": name, "environmentType": class, "image": "image:1", "persistent": true, "resources": resources});
        let template = json!({"spec": {"environmentList": [environment("web", "Standalone"), environment("vm", "VirtualMachine")]}});
        ns.create("Template", "course", template);
        ns.world.api.apply(&json!({"apiVersion": "crownlabs.polito.it/v1alpha2", "kind": "Tenant", "metadata": {"name": "student"}, "spec": {}})).unwrap();
        let mut fleet = Self {
            ns: Transient(ns),
            random: fastrand::Rng::with_seed(seed),
            revisions: BTreeMap::new(),
            before: BTreeMap::new(),
            edited: BTreeSet::new(),
            neighbours,
        };
        PARENTS.into_iter().for_each(|kind| fleet.write(&Self::slot(kind, 0)));
        fleet.converge();
        fleet
    }

    /// Returns a fleet that should have the same objects in `ns`, none of whose children has been seen yet.
    pub fn moved_to(&self, ns: Namespace<'a>) -> Self {
        let (random, revisions) = (self.random.clone(), self.revisions.clone());
        Self {
            ns: Transient(ns),
            random,
            revisions,
            before: BTreeMap::new(),
            edited: BTreeSet::new(),
            neighbours: None,
        }
    }

    pub fn slot(kind: &'static str, number: u8) -> Slot {
        (kind, format!("{}-{number}", kind.to_lowercase()))
    }

    /// Creates the object or edits it, trying again while admission is away.
    pub fn write(&mut self, slot: &Slot) {
        let revision = *self.revisions.entry(slot.clone()).and_modify(|revision| *revision += 1).or_default();
        let mut object = self.ns.object(slot.0, &slot.1, json!({"spec": spec(slot.0, revision)}));
        if slot.0 == "Submarine" {
            // The checks know a child by its owner, which a retained claim does not have.
            object["metadata"]["annotations"] = json!({"berth.dev/retain-volumes": "false"});
        }
        let stored = eventually("the write to be admitted", || self.ns.world.api.apply(&object).map(Some));
        self.edited.insert(stored["metadata"]["uid"].as_str().unwrap().to_owned());
    }

    pub fn delete(&mut self, slot: &Slot) {
        self.revisions.remove(slot);
        self.ns.delete(slot.0, &slot.1);
    }

    /// Makes `count` random creations, edits and deletions. The first Notebook and the first Viewer are left alone, as
    /// witnesses. A namespace has room for one Submarine.
    pub fn churn(&mut self, count: usize) {
        for _ in 0..count {
            let kind = PARENTS[self.random.usize(..PARENTS.len())];
            let number = match kind {
                "Submarine" => 0,
                "Notebook" | "Viewer" => self.random.u8(1..4),
                _ => self.random.u8(..4),
            };
            let slot = Self::slot(kind, number);
            if number > 0 && self.revisions.contains_key(&slot) && self.random.u8(..3) == 0 {
                self.delete(&slot)
            } else {
                self.write(&slot)
            }
        }
    }

    /// Everything in the namespace that has an owner, less the children of objects that a test stored by itself.
    fn children(&self) -> BTreeMap<Slot, Value> {
        let all = CHILDREN.into_iter().flat_map(|kind| self.ns.list(kind).into_iter().map(move |child| (kind, child)));
        let owned = all.filter(|(_, child)| {
            child["metadata"]["ownerReferences"][0]["name"].as_str().is_some_and(|owner| !owner.starts_with("bad"))
        });
        owned.map(|(kind, child)| ((kind, child["metadata"]["name"].as_str().unwrap().to_owned()), child)).collect()
    }

    /// The children, if every object has exactly those that it should and an up-to-date status.
    fn converged(&self) -> anyhow::Result<Option<BTreeMap<Slot, Value>>> {
        let (children, mut wanted) = (self.children(), BTreeSet::new());
        for ((kind, name), revision) in &self.revisions {
            let parent = self.ns.get(kind, name).unwrap();
            ensure!(
                parent["status"]["observedGeneration"] == parent["metadata"]["generation"],
                "{name} has an old status"
            );
            let ready = condition(&parent, "Ready");
            let is_healthy = matches!(ready["reason"].as_str(), None | Some("Starting" | "Stopped" | "ClaimNotFound"));
            ensure!(
                is_healthy && condition(&parent, "Routed")["status"] != "False",
                "{name} is {:#}",
                parent["status"]
            );
            let (slots, telling) = expected(kind, name, *revision, &self.ns.name);
            for slot in &slots {
                let owner = children.get(slot).map(|child| &child["metadata"]["ownerReferences"][0]["uid"]);
                ensure!(owner == Some(&parent["metadata"]["uid"]), "{name} lacks {slot:?}");
            }
            let spec = &children[&telling]["spec"];
            let is_current = match *kind {
                "Instance" => spec["replicas"] == u32::from(revision.is_multiple_of(2)),
                _ => spec["template"]["spec"]["containers"][0]["image"] == format!("image:{revision}"),
            };
            ensure!(is_current, "{telling:?} is not at revision {revision}");
            wanted.extend(slots);
        }
        let strays: Vec<_> = children.keys().filter(|slot| !wanted.contains(slot)).collect();
        ensure!(strays.is_empty(), "left behind: {strays:?}");
        Ok(Some(children))
    }

    /// Waits for convergence, and asserts that what survived since the last time has come to no harm.
    #[track_caller]
    pub fn converge(&mut self) {
        let after = eventually("every object to converge", || self.converged());
        let owner = |child: &Value| child["metadata"]["ownerReferences"][0]["uid"].as_str().unwrap().to_owned();
        let survivors: BTreeSet<_> = after.values().map(owner).collect();
        for (slot, old) in self.before.iter().filter(|(_, old)| survivors.contains(&owner(old))) {
            let (new, was_edited) = (after.get(slot).unwrap_or(&Value::Null), self.edited.contains(&owner(old)));
            let kept: &[&str] = match slot.0 {
                "PersistentVolumeClaim" | "DataVolume" => &["/metadata/uid"],
                "Secret" => &["/metadata/uid", "/data"],
                "Deployment" | "StatefulSet" | "VirtualMachine" if !was_edited => {
                    &["/metadata/uid", "/metadata/generation", "/spec/template"]
                }
                // No edit here touches the database, and an Instance's templates are written once.
                "StatefulSet" if slot.1 == "submarine-database" => &["/metadata/uid", "/metadata/generation"],
                "Deployment" | "VirtualMachine" if slot.1.starts_with("instance") => {
                    &["/metadata/uid", "/spec/template"]
                }
                _ => &[],
            };
            kept.iter()
                .for_each(|pointer| assert_eq!(new.pointer(pointer), old.pointer(pointer), "{pointer} of {slot:?}"));
        }
        (self.before, self.edited) = (after, BTreeSet::new());
    }

    /// `converge`, and then no more writes.
    #[track_caller]
    pub fn assert_recovered(&mut self) {
        self.converge();
        self.neighbours.iter().for_each(|neighbours| neighbours.assert_peace(&self.ns));
        self.ns.assert_all_at_rest(&PARENTS);
        assert!(!self.ns.world.berth().log().contains("panicked"));
    }
}
