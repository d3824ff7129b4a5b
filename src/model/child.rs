//! What a kind wants to exist, and how the engine is to keep it.

use jiff::Timestamp;
use serde_json::{Value, json};

use super::condition::{Cause, Notice};
use super::json::{Json, drop_nulls};
use super::object::Object;
use super::resource::{HTTP_ROUTE, INGRESS, MANAGED_LABEL, Resource, SECRET, SERVICE, VIRTUAL_SERVICE};

/// Set by a user, to any new value, to have pending changes applied at the cost of a restart.
pub const REFRESH: &str = "berth.dev/refresh";
/// Marks a child that outlives its parent, and names the kind that may pick it up.
pub const RETAINED: &str = "berth.dev/retained";

/// The path of a field within a manifest.
pub type Field = &'static [&'static str];
pub const REPLICAS: Field = &["spec", "replicas"];

/// By default a child is created once, and only its labels and annotations are kept in step.
#[derive(Clone, Debug)]
pub struct Child {
    pub resource: &'static Resource,
    pub manifest: Object,
    /// Fields that are put back whenever they differ from the manifest.
    pub managed: Vec<Field>,
    /// Annotations that berth may once have set and no longer wants.
    pub retired: Vec<String>,
    /// Set if the pod template follows the user's edits.
    pub rollout: Option<Rollout>,
    /// Set if it has a pod template.
    pub origin: Option<Origin>,
    /// A Secret key that gets a random value at creation.
    pub generated: Option<&'static str>,
    pub tenure: Tenure,
    /// If false it is kept up where it exists, but never created.
    pub create: bool,
    /// Children of one part depend on those before them: once one is missing, the rest are not created.
    pub part: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tenure {
    /// It goes with its parent.
    Owned,
    /// It has no owner reference, and so outlives its parent.
    Retained,
    /// It goes with its parent, but one that an earlier parent retained is picked up.
    Inherited,
    /// It goes with its parent, but an existing one with no owner will do.
    Shared,
}

#[derive(Clone, Debug, Default)]
pub struct Rollout {
    /// The user's fields that the template depends on. Only a change in these restarts running pods.
    pub inputs: Value,
    /// Renders the template now, because the kind knows that its pod cannot work as it is.
    pub forced: bool,
}

/// Where a pod template came from, so that an objection to it can be put in the user's own fields.
#[derive(Clone, Debug, Default)]
pub struct Origin {
    /// Takes whatever `fields` does not.
    pub field: String,
    /// Paths within the pod template and the user's paths for them. The first whose prefix matches is used.
    pub fields: Vec<(String, String)>,
}

impl Origin {
    /// A template that is all berth's work, on account of `field`.
    pub fn derived(field: impl Into<String>) -> Self {
        Self { field: field.into(), fields: Vec::new() }
    }

    /// A template whose pod spec the user wrote at `field`.
    pub fn pod_spec(field: &str) -> Self {
        Self::derived(field).mapping("spec", field)
    }

    pub fn mapping(mut self, template: impl Into<String>, user: impl Into<String>) -> Self {
        self.fields.push((template.into(), user.into()));
        self
    }

    /// The user's field for a path such as `spec.containers[0].image`, if the user wrote it.
    pub fn locate(&self, path: &str) -> Option<String> {
        self.fields.iter().find_map(|(template, user)| {
            let rest = path.strip_prefix(template.as_str())?;
            (rest.is_empty() || rest.starts_with(['.', '['])).then(|| format!("{user}{rest}"))
        })
    }
}

impl Child {
    pub fn new(resource: &'static Resource, mut manifest: Value) -> Self {
        drop_nulls(&mut manifest);
        if *resource == SECRET {
            manifest.set(&["metadata", "labels", MANAGED_LABEL], "true");
        }
        Self {
            resource,
            manifest: Object(manifest),
            managed: Vec::new(),
            retired: Vec::new(),
            rollout: None,
            origin: None,
            generated: None,
            tenure: Tenure::Owned,
            create: true,
            part: String::new(),
        }
    }

    /// A ClusterIP Service with one TCP port, repaired when it drifts.
    pub fn service(metadata: Value, selector: &Value, (name, port, target): (&str, u16, Value)) -> Self {
        let ports = [json!({"name": name, "port": port, "targetPort": target, "protocol": "TCP"})];
        Self::new(
            &SERVICE,
            json!({"metadata": metadata, "spec": {"type": "ClusterIP", "selector": selector, "ports": ports}}),
        )
        .managing(&[&["spec", "type"], &["spec", "externalName"], &["spec", "selector"], &["spec", "ports"]])
    }

    pub fn managing(mut self, fields: &[Field]) -> Self {
        self.managed.extend(fields);
        self
    }

    pub fn rolling_with(self, inputs: Value, origin: Origin) -> Self {
        Self { rollout: Some(Rollout { inputs, forced: false }), origin: Some(origin), ..self }
    }

    pub fn with_tenure(self, tenure: Tenure) -> Self {
        Self { tenure, ..self }
    }

    pub fn name(&self) -> &str {
        self.manifest.name()
    }

    pub fn pod_spec(&self) -> &Value {
        &self.manifest["spec"]["template"]["spec"]
    }

    pub fn is_route(&self) -> bool {
        is_route(self.resource)
    }

    /// Whether it asks for a workload that does not run.
    pub fn is_stopped(&self) -> bool {
        is_stopped(&self.manifest)
    }

    /// The manifest with its type and namespace.
    pub fn addressed(&self, namespace: &str) -> Object {
        let mut manifest = self.manifest.clone();
        manifest.set(&["apiVersion"], self.resource.api_version());
        manifest.set(&["kind"], self.resource.kind);
        manifest.set(&["metadata", "namespace"], namespace);
        manifest
    }
}

/// Whether a workload, or a patch to one, says that it is not to run.
pub fn is_stopped(workload: &Value) -> bool {
    let spec = &workload["spec"];
    spec["replicas"] == 0 || spec["running"] == false || spec["runStrategy"] == "Halted"
}

pub fn is_route(resource: &Resource) -> bool {
    [&VIRTUAL_SERVICE, &HTTP_ROUTE, &INGRESS].contains(&resource)
}

/// The deletion of an object that is not a child: an evicted peer, a stuck pod.
#[derive(Clone, Debug)]
pub struct Deletion {
    pub resource: &'static Resource,
    pub object: Object,
    /// Emitted once the deletion has happened.
    pub notice: Notice,
}

/// A merge patch for the parent itself.
#[derive(Clone, Debug)]
pub struct Amendment {
    pub patch: Value,
    /// Emitted once the patch has been stored.
    pub notice: Option<Notice>,
}

/// All that one pass should bring about.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    /// In the order of creation.
    pub children: Vec<Child>,
    /// Deleted if they exist and this parent controls them. Nothing else is ever pruned.
    pub unwanted: Vec<(&'static Resource, String)>,
    pub deletions: Vec<Deletion>,
    pub amendment: Option<Amendment>,
    /// Why a part gets no children, or not all of them. An empty part stands for the whole object.
    pub obstacles: Vec<(String, Cause)>,
    /// Whether the plan hands out something scarce, and so holds only while no other pass in the namespace does.
    pub exclusive: bool,
    /// When to look again though nothing changes.
    pub revisit: Option<Timestamp>,
}
