//! A child: an object that a kind wants to exist, with the rules by which the engine creates and updates it.

use serde_json::{Value, json};

use super::field::FieldPath;
use crate::k8s::json::{Json, drop_nulls};
use crate::k8s::object::Object;
use crate::k8s::pod_spec::PodSpec;
use crate::k8s::resource::{CLAIM, MANAGED_LABEL, Resource, SECRET, SERVICE};

/// A user sets this annotation on a parent, to any new value, to apply pending changes at the cost of a restart.
pub const REFRESH: &str = "berth.dev/refresh";
/// The annotation on a child that outlives its parent. The value names the kind that may adopt the child.
pub const RETAINED: &str = "berth.dev/retained";

/// Velero leaves an object with this label out of a backup. Every route has the label, for two reasons: berth can
/// recreate a route from its parent, and a copy restored into another namespace would take a share of the original's
/// requests.
pub const NOT_BACKED_UP: &str = "velero.io/exclude-from-backup";

/// The path of a field within a manifest.
pub type Field = &'static [&'static str];

/// One object that a parent should have. By default the engine creates it once, and afterwards updates only its labels
/// and annotations.
#[derive(Clone, Debug)]
pub struct Child {
    pub resource: &'static Resource,
    pub manifest: Object,
    /// The fields that the engine restores whenever they differ from the manifest.
    pub managed: Vec<Field>,
    /// Annotations to remove from the live object, which berth may have set earlier.
    pub retired: Vec<String>,
    /// Set if the pod template is updated when the user edits the parent.
    pub rollout: Option<Rollout>,
    /// Set if the child has a pod template that admission should check with a dry run.
    pub origin: Option<Origin>,
    /// Set if the child is a workload that berth starts and stops.
    pub power: Option<Power>,
    /// A key of a Secret, or a variable of a Pod's first container, that gets a random value at creation.
    pub generated: Option<&'static str>,
    pub deletion_policy: DeletionPolicy,
    /// Whether the child holds data or credentials. During a restore from a backup, berth waits for such a child to be
    /// restored, since a newly created one could not replace it.
    pub holds_state: bool,
    /// Whether the child is a route that would have no login, because the administrator has configured none. Admission
    /// warns about such a route.
    pub lacks_login: bool,
    /// If false, the child is updated if it exists, but is never created.
    pub create: bool,
    /// The part of the parent that the child belongs to, such as one environment of an Instance. Empty means the parent
    /// as a whole. Within a part, each child depends on the earlier ones: if one is missing, the later ones are not
    /// created.
    pub part: String,
}

/// What happens to a child when its parent is deleted, and whether an existing object of the same name can be used as
/// the child.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DeletionPolicy {
    /// The child is deleted with its parent.
    Delete,
    /// The child has no owner reference, and so outlives its parent.
    Retain,
    /// The child is deleted with its parent. If an earlier parent retained an object of this name, this parent adopts
    /// it.
    DeleteOrInherit,
    /// The child is deleted with its parent. If an object of this name exists and has no owner, the parent uses it
    /// without adopting it.
    DeleteOrShare,
}

/// The field that starts and stops a workload, such as `spec.replicas`, and whether the workload should run.
#[derive(Clone, Copy, Debug)]
pub struct Power {
    pub field: Field,
    pub is_on: bool,
    /// Set if others may scale the workload while it runs. berth then adds this annotation when it stops the workload,
    /// and scales up only a workload that has the annotation. A workload that someone else scaled to zero stays at
    /// zero.
    pub mark: Option<&'static str>,
}

/// Decides when a workload's pod template is rendered again, which restarts its pods.
#[derive(Clone, Debug, Default)]
pub struct Rollout {
    /// The user's fields that the template depends on. Only a change in these restarts running pods. Their fingerprint
    /// is a stored format, so their order and form must never change.
    pub inputs: Value,
    /// Whether to render the template in this pass regardless of `inputs`, because the kind knows that the current pod
    /// cannot work.
    pub forced: bool,
    /// The environment variables of the first container that contain the parent's namespace or uid. If their values
    /// belong to an earlier parent, as after a restore, the pod cannot work and the template is rendered again at once.
    pub identity: &'static [&'static str],
}

/// Maps paths in a pod template back to the user's fields, so that an error about the pod can name the field that the
/// user wrote.
#[derive(Clone, Debug, Default)]
pub struct Origin {
    /// The field to report for any path that `mappings` does not cover.
    pub field: FieldPath,
    /// Pairs of a path in the pod template and the corresponding path in the user's object. The first match is used.
    pub mappings: Vec<(FieldPath, FieldPath)>,
}

impl Origin {
    /// Describes a template that berth generates entirely. Every error is reported at `field`.
    pub fn derived(field: impl Into<FieldPath>) -> Self {
        Self { field: field.into(), mappings: Vec::new() }
    }

    /// Describes a template whose pod spec the user wrote at `field`.
    pub fn pod_spec(field: impl Into<FieldPath>) -> Self {
        let field = field.into();
        Self::derived(&field).mapping(["spec"], field)
    }

    pub fn mapping(mut self, template: impl Into<FieldPath>, user: impl Into<FieldPath>) -> Self {
        self.mappings.push((template.into(), user.into()));
        self
    }

    /// Returns the user's field for a path within the template, if the user wrote it.
    pub fn locate(&self, path: &FieldPath) -> Option<FieldPath> {
        self.mappings.iter().find_map(|(template, user)| Some(user.join(path.strip_prefix(template)?)))
    }

    /// Like `locate`, but falls back to `self.field` for a path that the user did not write.
    pub fn blame(&self, path: &FieldPath) -> FieldPath {
        self.locate(path).unwrap_or_else(|| self.field.clone())
    }
}

impl Child {
    pub fn new(resource: &'static Resource, mut manifest: Value) -> Self {
        drop_nulls(&mut manifest);
        let mut manifest = Object::new(manifest);
        if *resource == SECRET {
            manifest.set(&["metadata", "labels", MANAGED_LABEL], "true");
        }
        if resource.is_route() {
            manifest.set(&["metadata", "labels", NOT_BACKED_UP], "true");
        }
        Self {
            resource,
            manifest,
            managed: Vec::new(),
            retired: Vec::new(),
            rollout: None,
            origin: None,
            power: None,
            generated: None,
            deletion_policy: DeletionPolicy::Delete,
            holds_state: *resource == CLAIM,
            lacks_login: false,
            create: true,
            part: String::new(),
        }
    }

    /// Describes a child that is updated if it exists, but is never created.
    pub fn existing(resource: &'static Resource, name: &str) -> Self {
        Self { create: false, ..Self::new(resource, json!({"metadata": {"name": name}})) }
    }

    /// Describes a ClusterIP Service with one TCP port. Its selector and that port are repaired when they drift.
    pub fn service(metadata: Value, selector: &Value, (name, port, target): (&str, u16, Value)) -> Self {
        let ports = [json!({"name": name, "port": port, "targetPort": target, "protocol": "TCP"})];
        Self::new(
            &SERVICE,
            json!({"metadata": metadata, "spec": {"type": "ClusterIP", "selector": selector, "ports": ports}}),
        )
        .managing(&[&["spec", "type"], &["spec", "externalName"], &["spec", "selector"], &["spec", "ports"]])
    }

    /// Describes a Deployment or StatefulSet. The pod spec is moved into the manifest, since it can be large.
    pub fn workload(resource: &'static Resource, manifest: Value, pod_spec: PodSpec) -> Self {
        let mut manifest = Object::new(manifest);
        manifest.set(&["spec", "template", "spec"], pod_spec.into_json());
        Self::new(resource, manifest.into_json())
    }

    /// Adds fields that the engine restores whenever they differ from the manifest.
    pub fn managing(mut self, fields: &[Field]) -> Self {
        self.managed.extend(fields);
        self
    }

    /// Sets a field of the manifest, and adds the field to those that the engine restores.
    pub fn with_managed_field(mut self, field: Field, value: impl Into<Value>) -> Self {
        self.manifest.set(field, value);
        self.managing(&[field])
    }

    pub fn annotated(mut self, key: &str, value: &str) -> Self {
        self.manifest.set(&["metadata", "annotations", key], value);
        self
    }

    /// Has the pod template rendered again whenever `inputs` changes, and dry-run at admission.
    pub fn rolling_with(self, inputs: Value, origin: Origin) -> Self {
        Self { rollout: Some(Rollout { inputs, ..Rollout::default() }), origin: Some(origin), ..self }
    }

    /// Sets [`Rollout::identity`].
    pub fn identified_by(mut self, variables: &'static [&'static str]) -> Self {
        self.rollout.get_or_insert_default().identity = variables;
        self
    }

    pub fn with_state(self) -> Self {
        Self { holds_state: true, ..self }
    }

    pub fn with_policy(self, deletion_policy: DeletionPolicy) -> Self {
        Self { deletion_policy, ..self }
    }

    pub fn name(&self) -> &str {
        self.manifest.name()
    }

    pub fn is(&self, resource: &Resource, name: &str) -> bool {
        self.resource == resource && self.name() == name
    }

    pub fn pod_spec(&self) -> PodSpec<'_> {
        PodSpec::new(&self.manifest.template()["spec"])
    }

    /// Whether the child is a workload that should be stopped.
    pub fn is_stopped(&self) -> bool {
        self.power.is_some_and(|power| !power.is_on)
    }

    /// Returns the manifest with `apiVersion`, `kind` and the namespace filled in.
    pub fn addressed(&self, namespace: &str) -> Object {
        let mut manifest = self.manifest.clone();
        manifest.set(&["apiVersion"], self.resource.api_version());
        manifest.set(&["kind"], self.resource.kind);
        manifest.set(&["metadata", "namespace"], namespace);
        manifest
    }

    /// Returns the manifest for a person to read, with a placeholder for a generated value.
    pub fn preview(&self, namespace: &str) -> Value {
        let mut manifest = self.addressed(namespace);
        self.put_generated(&mut manifest, "<generated at creation>");
        manifest.into_json()
    }

    /// Puts the value of `generated` into the child's manifest, if it has one.
    pub fn put_generated(&self, manifest: &mut Object, value: &str) {
        let Some(key) = self.generated else { return };
        match manifest.json_mut().pointer_mut("/spec/containers/0") {
            Some(container) => container.push(&["env"], json!({"name": key, "value": value})),
            None => manifest.set(&["stringData", key], value),
        }
    }
}
