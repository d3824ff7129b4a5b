//! What a kind declares of itself. Its CRDs, RBAC, webhook configuration and watches all follow from this.

use std::sync::LazyLock;

use serde_json::Value;

use super::description::Part;
use super::finding::Code;
use super::shape::Shape;
use super::task::Task;
use crate::k8s::orphan::ParentOfOrphan;
use crate::k8s::resource::{
    ACTIVITY, CLAIM, CONFIG_MAP_NAME, CRD, NAMESPACE, POD, POD_NAME, PROTECTION, PULL, RESOURCE_CLAIM_NAME,
    RESOURCE_CLAIM_TEMPLATE_NAME, RESOURCE_QUOTA, Resource, SECRET_NAME, SERVICE_ACCOUNT, WARNING,
};
use crate::k8s::serving_pod;
use crate::k8s::stored::{Family, Parents, WorkloadOf};

/// The facts about a kind that do not depend on its settings.
pub struct KindInfo {
    /// Its name in `--controllers`.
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
    /// The annotations that its rules read. An update skips the webhooks unless it changes the spec, these or the
    /// lifecycle policy's.
    pub validated_annotations: &'static [&'static str],
    /// The annotations under `berth.dev/` that only this kind has, and that its rules do not read.
    pub own_annotations: &'static [&'static str],
    /// Whether the CRD keeps unknown spec fields, so that only the webhook can point them out.
    pub keeps_unknown_fields: bool,
    /// Fields whose values must not be shown.
    pub secret_fields: &'static [&'static [&'static str]],
    /// Whether a child's name that is taken denies the object, or only warns.
    pub denies_taken_names: bool,

    /// How its user stops it. A kind that has this is a workspace, and is under the lifecycle policy.
    pub stop_switch: Option<StopSwitch>,
    pub children: &'static [&'static Resource],
    /// What it may delete, beside its children.
    pub deletes: &'static [&'static Resource],
    /// What it reads through the view, beside its children and what every kind reads.
    pub reads: &'static [&'static Resource],
    pub workload_of: WorkloadOf,
    /// A label selector for the pods of all its objects. The gate watches only those.
    pub pod_selector: &'static str,
    pub part_of: fn(&serving_pod::Pod) -> Part,
    /// Gives the name of the object that would have a child of this name.
    pub parent_name: fn(&str) -> Option<&str>,
    /// Gives the work that the leader does for it beside its reconciler.
    pub tasks: fn() -> Vec<Task>,
    /// It must know upstream's children too, and those of a parent that has been restored into another namespace.
    pub parent_of_orphan: ParentOfOrphan,
    /// Whether its children's names are fixed. `parent_of_orphan` then gives an empty name, which stands for any.
    pub is_one_per_namespace: bool,
    /// The source of its events, as upstream's clients know it.
    pub event_source: &'static str,
    /// The Lease of the controller that it replaces, if that has one.
    pub upstream_lease: Option<&'static str>,
    /// Whether berth's roles for users cover it.
    pub has_user_roles: bool,
}

/// The name of a webhook in its configuration, and the path at which berth serves it.
#[derive(Clone, Copy)]
pub struct Webhook {
    pub name: &'static str,
    pub path: &'static str,
}

/// The part of a parent that stops it. An update that only stops a parent never needs the webhooks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StopSwitch {
    /// It is stopped while it has this annotation, whatever the value.
    Annotation(&'static str),
    /// It is stopped while this field of its spec is false.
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
    /// Describes a kind that is validated and has nothing else, as the base for one that has more.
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
            workload_of: |_| None,
            pod_selector: "",
            part_of: |_| Part::default(),
            parent_name: |_| None,
            tasks: Vec::new,
            parent_of_orphan: |_, _| None,
            is_one_per_namespace: false,
            event_source: name,
            upstream_lease: None,
            has_user_roles: false,
        }
    }

    /// Returns what `parent_of_orphan` gives for the children of a parent of this name.
    pub fn orphan_key<'a>(&self, name: &'a str) -> &'a str {
        if self.is_one_per_namespace { "" } else { name }
    }

    /// Returns every resource that a pass or an admission of this kind may read, whatever its settings are.
    pub fn resources(&self) -> impl Iterator<Item = &'static Resource> {
        let shared =
            [&CRD, &POD, &CLAIM, &SERVICE_ACCOUNT, &WARNING, &PULL, &RESOURCE_QUOTA, &SECRET_NAME, &CONFIG_MAP_NAME];
        std::iter::once(self.resource)
            .chain(self.children.iter().copied())
            .chain(self.reads.iter().copied())
            .chain(shared)
            .chain(self.stop_switch.map(|_| [&NAMESPACE, &ACTIVITY, &PROTECTION]).into_iter().flatten())
            .chain([&POD_NAME, &RESOURCE_CLAIM_NAME, &RESOURCE_CLAIM_TEMPLATE_NAME])
    }
}

/// What a cache must hold to serve some kinds.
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
