//! The static description of a kind. berth derives the kind's CRDs, RBAC rules, webhook configuration and watches from
//! it.

use std::sync::LazyLock;

use serde_json::Value;

use super::description::Part;
use super::finding::Code;
use super::shape::Shape;
use super::task::Task;
use crate::k8s::orphan::ParentOfOrphan;
use crate::k8s::resource::{
    ACTIVITY, CLAIM, CONFIG_MAP_NAME, CRD, NAMESPACE, NODE, POD, POD_NAME, PROGRESS, PROTECTION, RESOURCE_CLAIM_NAME,
    RESOURCE_CLAIM_TEMPLATE_NAME, RESOURCE_QUOTA, Resource, SECRET_NAME, SERVICE_ACCOUNT, WARNING,
};
use crate::k8s::serving_pod;
use crate::k8s::stored::{Family, Parents, WorkloadOf};

/// The facts about a kind that do not depend on its settings.
pub struct KindInfo {
    /// The kind's name in `--controllers`.
    pub name: &'static str,
    pub resource: &'static Resource,
    /// The served versions. The first is the storage version.
    pub versions: &'static [&'static str],
    /// The types and field names of a whole object.
    pub shape: &'static LazyLock<Shape>,
    pub crds: fn() -> Vec<Value>,
    /// The finding codes that only this kind raises.
    pub codes: &'static [&'static Code],

    pub validating_webhook: Webhook,
    pub mutating_webhook: Option<Webhook>,
    /// The annotations that the kind's validation reads. An update skips the webhooks unless it changes the spec, one
    /// of these annotations, or an annotation of the lifecycle policy.
    pub validated_annotations: &'static [&'static str],
    /// The annotations under `berth.dev/` that are specific to this kind and that its validation does not read.
    pub own_annotations: &'static [&'static str],
    /// Whether the CRD keeps unknown spec fields, so that only the webhook can point them out.
    pub keeps_unknown_fields: bool,
    /// Fields whose values must not be shown.
    pub secret_fields: &'static [&'static [&'static str]],
    /// Whether admission denies an object when another object already has the name of one of its children. If false,
    /// admission only warns.
    pub denies_taken_names: bool,

    /// How a user stops an object of this kind. A kind that has a stop switch is a workspace, and the lifecycle policy
    /// applies to it.
    pub stop_switch: Option<StopSwitch>,
    pub children: &'static [&'static Resource],
    /// The resources that the kind may delete, besides its children.
    pub deletes: &'static [&'static Resource],
    /// The resources that the kind reads through the view, besides its children and the resources that every kind
    /// reads.
    pub reads: &'static [&'static Resource],
    /// Whether the kind's plan and status depend neither on its stored status nor on which of its children exist. The
    /// pass that creates the children or writes the status then wakes no second one.
    pub settles_in_one_pass: bool,
    pub workload_of: WorkloadOf,
    /// A label selector that matches the pods of all objects of this kind. The gate watches only those pods.
    pub pod_selector: &'static str,
    pub part_of: fn(&serving_pod::Pod) -> Part,
    /// Given the name of a child, returns the name of the parent that would create it. Admission uses this to find name
    /// clashes between kinds.
    pub parent_name: fn(&str) -> Option<&str>,
    /// Returns the kind's background tasks, which the leader runs beside the reconciler.
    pub tasks: fn() -> Vec<Task>,
    /// Returns the name of the parent that an orphan was made for. The function must also recognise children made by
    /// the upstream controller, and children of a parent that was restored into another namespace.
    pub parent_of_orphan: ParentOfOrphan,
    /// Whether the children have fixed names, so that a namespace can hold only one object of this kind.
    /// `parent_of_orphan` then returns an empty name, which matches any parent.
    pub is_one_per_namespace: bool,
    /// The source component of the kind's events. It is the name that clients of the upstream controller expect.
    pub event_source: &'static str,
    /// The Lease of the upstream controller that this kind replaces, if that controller has one.
    pub upstream_lease: Option<&'static str>,
    pub user_roles: Roles,
    /// Whether the kind is served exactly while the gate is on, and is then always behind it.
    pub needs_gate: bool,
    pub gate_rights: GateRights,
}

/// Which of Kubernetes' roles for users cover a kind.
#[derive(Clone, Copy, PartialEq)]
pub enum Roles {
    None,
    AdminOnly,
    /// `admin` and `edit` may write it, and `view` may read it.
    All,
}

/// What the gate's account may write on a workspace, besides its stop switch and the lifecycle policy's annotations. An
/// admission policy holds it to this.
pub struct GateRights {
    /// Fields of the spec.
    pub fields: &'static [&'static str],
    pub annotations: &'static [&'static str],
    /// If set, the gate may create objects too, but only those that the mutating webhook has marked with this
    /// annotation. This label is the only one that they may have.
    pub creates_with: Option<Marks>,
    /// A further rule for the gate's updates in CEL, with its message.
    pub rule: Option<(&'static str, &'static str)>,
}

/// The keys of an annotation and a label.
#[derive(Clone, Copy)]
pub struct Marks {
    pub annotation: &'static str,
    pub label: &'static str,
}

/// The name of a webhook in its configuration, and the path at which berth serves it.
#[derive(Clone, Copy)]
pub struct Webhook {
    pub name: &'static str,
    pub path: &'static str,
}

/// The annotation or field with which a user stops a parent. An update that only stops a parent never needs the
/// webhooks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StopSwitch {
    /// The parent is stopped while it has this annotation, whatever the value.
    Annotation(&'static str),
    /// The parent is stopped while this field of its spec is false.
    SpecField(&'static str),
}

impl StopSwitch {
    pub fn how_to_stop(self) -> String {
        match self {
            Self::Annotation(key) => format!("set the annotation {key}"),
            Self::SpecField(name) => format!("set spec.{name} to false"),
        }
    }

    pub fn how_to_start(self) -> String {
        match self {
            Self::Annotation(key) => format!("remove the annotation {key}"),
            Self::SpecField(name) => format!("set spec.{name}"),
        }
    }
}

impl KindInfo {
    /// Describes a kind that has only a validating webhook. Other kinds use the result as the base of a struct update.
    pub const fn new(
        name: &'static str,
        resource: &'static Resource,
        versions: &'static [&'static str],
        shape: &'static LazyLock<Shape>,
        validating_webhook: Webhook,
    ) -> Self {
        Self {
            name,
            resource,
            versions,
            shape,
            crds: Vec::new,
            codes: &[],
            validating_webhook,
            mutating_webhook: None,
            validated_annotations: &[],
            own_annotations: &[],
            keeps_unknown_fields: false,
            secret_fields: &[],
            denies_taken_names: true,
            stop_switch: None,
            children: &[],
            deletes: &[],
            reads: &[],
            settles_in_one_pass: false,
            workload_of: |_| None,
            pod_selector: "",
            part_of: |_| Part::default(),
            parent_name: |_| None,
            tasks: Vec::new,
            parent_of_orphan: |_, _| None,
            is_one_per_namespace: false,
            event_source: name,
            upstream_lease: None,
            user_roles: Roles::None,
            needs_gate: false,
            gate_rights: GateRights { fields: &[], annotations: &[], creates_with: None, rule: None },
        }
    }

    /// Returns what `parent_of_orphan` gives for the children of a parent of this name.
    pub fn orphan_key<'a>(&self, name: &'a str) -> &'a str {
        if self.is_one_per_namespace { "" } else { name }
    }

    /// Returns every resource that a pass or an admission of this kind may read, whatever its settings are.
    pub fn resources(&self) -> impl Iterator<Item = &'static Resource> {
        let shared = [
            &CRD,
            &POD,
            &CLAIM,
            &SERVICE_ACCOUNT,
            &WARNING,
            &PROGRESS,
            &RESOURCE_QUOTA,
            &SECRET_NAME,
            &CONFIG_MAP_NAME,
        ];
        std::iter::once(self.resource)
            .chain(self.children.iter().copied())
            .chain(self.reads.iter().copied())
            .chain(shared)
            .chain(self.stop_switch.map(|_| [&NAMESPACE, &ACTIVITY, &PROTECTION]).into_iter().flatten())
            .chain([&NODE, &POD_NAME, &RESOURCE_CLAIM_NAME, &RESOURCE_CLAIM_TEMPLATE_NAME])
    }
}

/// The resources that a cache must hold for a set of kinds, and which of them are children of which kind.
#[derive(Clone, Default)]
pub struct Scope {
    /// Each resource is listed once.
    pub resources: Vec<&'static Resource>,
    pub parents: Parents,
}

impl Scope {
    pub fn add(&mut self, info: &KindInfo, children: Vec<&'static Resource>) {
        for resource in info.resources().chain(children.iter().copied()) {
            if !self.resources.contains(&resource) {
                self.resources.push(resource);
            }
        }
        self.parents.0.push(Family {
            parent: info.resource,
            children,
            workload_of: info.workload_of,
            parent_of_orphan: info.parent_of_orphan,
        });
    }
}

#[cfg(test)]
impl<'a> FromIterator<&'a KindInfo> for Scope {
    fn from_iter<I: IntoIterator<Item = &'a KindInfo>>(kinds: I) -> Self {
        let mut scope = Self::default();
        kinds.into_iter().for_each(|info| scope.add(info, info.children.to_vec()));
        scope
    }
}
