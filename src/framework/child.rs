//! An object that a kind wants to exist, and how the engine is to keep it.

use serde_json::{Value, json};

use super::field::FieldPath;
use crate::k8s::json::drop_nulls;
use crate::k8s::object::Object;
use crate::k8s::pod_spec::PodSpec;
use crate::k8s::resource::{CLAIM, MANAGED_LABEL, Resource, SECRET, SERVICE};

/// Set by a user, to any new value, to have pending changes applied at the cost of a restart.
pub const REFRESH: &str = "berth.dev/refresh";
/// Marks a child that outlives its parent, and names the kind that may pick it up.
pub const RETAINED: &str = "berth.dev/retained";

/// Velero leaves an object with this label out of a backup. Every route has it: berth makes a route again from its
/// parent, and a copy in another namespace would take a share of the original's requests.
pub const NOT_BACKED_UP: &str = "velero.io/exclude-from-backup";

/// The path of a field within a manifest.
pub type Field = &'static [&'static str];

/// One object that a parent should have. By default it is created once, and only its labels and annotations are kept in
/// step.
#[derive(Clone, Debug)]
pub struct Child {
    pub resource: &'static Resource,
    pub manifest: Object,
    /// Fields that are put back whenever they differ from the manifest.
    pub managed: Vec<Field>,
    /// Annotations that berth may once have set and no longer wants.
    pub retired: Vec<String>,
    /// It is set if the pod template follows the user's edits.
    pub rollout: Option<Rollout>,
    /// It is set if the child has a pod template that admission should try.
    pub origin: Option<Origin>,
    /// It is set if the child is a workload that berth switches on and off.
    pub power: Option<Power>,
    /// A Secret key that gets a random value at creation.
    pub generated: Option<&'static str>,
    pub deletion_policy: DeletionPolicy,
    /// Whether it holds data or credentials, so that a new one is no substitute for one that a restore is to bring.
    pub holds_state: bool,
    /// Whether it is a route that could have the operator's login, and the operator has set none.
    pub lacks_login: bool,
    /// If this is false the child is kept up where it exists, but never created.
    pub create: bool,
    /// Children of one part depend on those before them: once one is missing, the rest are not created.
    pub part: String,
}

/// What becomes of a child when its parent is deleted, and which existing object will do for it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DeletionPolicy {
    /// It goes with its parent.
    Delete,
    /// It has no owner reference, and so outlives its parent.
    Retain,
    /// It goes with its parent, but one that an earlier parent retained is picked up.
    DeleteOrInherit,
    /// It goes with its parent, but an existing one with no owner will do.
    DeleteOrShare,
}

/// The field of a workload's manifest that switches it, and which way it is set.
#[derive(Clone, Copy, Debug)]
pub struct Power {
    pub field: Field,
    pub is_on: bool,
    /// It is set if others may scale the workload while it is on. A stop then leaves this annotation on it, and only a
    /// workload that has the annotation is switched back on.
    pub mark: Option<&'static str>,
}

/// When a workload's pod template is rendered again.
#[derive(Clone, Debug, Default)]
pub struct Rollout {
    /// The user's fields that the template depends on. Only a change in these restarts running pods. Their fingerprint
    /// is a stored format, so their order and form must never change.
    pub inputs: Value,
    /// Renders the template now, because the kind knows that its pod cannot work as it is.
    pub forced: bool,
    /// The variables of the first container that hold the parent's namespace or uid. A pod that has those of an earlier
    /// parent cannot work, so its template is rendered now.
    pub identity: &'static [&'static str],
}

/// Where a pod template came from, so that an objection to it can be put in the user's own fields.
#[derive(Clone, Debug, Default)]
pub struct Origin {
    /// The field that takes the blame for whatever `mappings` does not cover.
    pub field: FieldPath,
    /// Paths within the pod template, each with the user's path for it. The first that matches is used.
    pub mappings: Vec<(FieldPath, FieldPath)>,
}

impl Origin {
    /// Describes a template that is all berth's work, on account of `field`.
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

    /// Returns the user's field for a path within the template, or else the one that the template derives from.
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

    /// Stands for a child that may exist, and is not created if it does not.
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

    pub fn managing(mut self, fields: &[Field]) -> Self {
        self.managed.extend(fields);
        self
    }

    /// Sets a field of the manifest, and has it put back whenever it differs.
    pub fn holding(mut self, field: Field, value: impl Into<Value>) -> Self {
        self.manifest.set(field, value);
        self.managing(&[field])
    }

    pub fn annotated(mut self, key: &str, value: &str) -> Self {
        self.manifest.set(&["metadata", "annotations", key], value);
        self
    }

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

    /// Whether it asks for a workload that does not run.
    pub fn is_stopped(&self) -> bool {
        self.power.is_some_and(|power| !power.is_on)
    }

    /// Returns the manifest with its type and namespace.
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
        if let Some(key) = self.generated {
            manifest.set(&["stringData", key], "<generated at creation>");
        }
        manifest.into_json()
    }
}
