//! What a kind declares of itself. Its CRD, RBAC, webhook configuration and watches all follow from this.

use std::sync::LazyLock;

use serde_json::Value;

use crate::model::condition::Cause;
use crate::model::finding::Code;
use crate::model::object::Object;
use crate::model::pod::{self, cause};
use crate::model::resource::{
    CLAIM, CONFIG_MAP_NAME, DEFINITION, POD, Resource, SECRET_NAME, SERVICE_ACCOUNT, WARNING,
};
use crate::model::shape::Shape;
use crate::model::view::View;

/// What the engine and the generators need to know of a kind.
pub struct About {
    /// As in `--controllers`.
    pub name: &'static str,
    pub resource: &'static Resource,
    pub hooks: &'static Hooks,
    pub children: &'static [&'static Resource],
    /// What it may delete.
    pub prunes: &'static [&'static Resource],
    /// Whatever else it reads through the view, beyond what every kind does.
    pub reads: &'static [&'static Resource],
    /// The workload that a pod with these labels belongs to. Other pods are not cached in full.
    pub workload_of: fn(&Value) -> Option<&str>,
    /// The source of its events, as upstream's clients know it.
    pub event_source: &'static str,
    /// The Lease of the controller that it replaces, if that has one.
    pub upstream_lease: Option<&'static str>,
    /// Whether Kubeflow's user roles get access to it.
    pub is_for_kubeflow_users: bool,
    /// Whether a child's name that is taken denies the object, or only warns.
    pub denies_taken_names: bool,
    pub codes: &'static [&'static Code],
    pub crds: fn() -> Vec<Value>,
}

impl About {
    /// Every resource that a pass or an admission of this kind may read.
    pub fn resources(&self) -> impl Iterator<Item = &'static Resource> {
        let shared = [&DEFINITION, &POD, &CLAIM, &SERVICE_ACCOUNT, &WARNING, &SECRET_NAME, &CONFIG_MAP_NAME];
        std::iter::once(self.resource)
            .chain(self.children.iter().copied())
            .chain(self.reads.iter().copied())
            .chain(shared)
    }

    /// The pods of one of its Deployments or StatefulSets, newest first.
    pub fn pods_of(&self, namespace: &str, workload: &Value, view: &dyn View) -> Vec<Object> {
        let name = (self.workload_of)(&workload["spec"]["template"]["metadata"]["labels"]);
        name.and_then(|name| pod::of(view, self.resource, namespace, name)).unwrap_or_default()
    }

    /// Why one of its Deployments or StatefulSets, which may not exist yet, is not ready.
    pub fn not_ready(&self, workload: Option<&Object>, view: &dyn View) -> Option<Cause> {
        let Some(workload) = workload else { return Some(cause::starting()) };
        let pods = || self.pods_of(workload.namespace(), workload, view);
        (!cause::is_rolled_out(workload)).then(|| cause::diagnose(view, workload, &pods()))
    }
}

/// How the API server reaches one resource's rules.
pub struct Hooks {
    pub resource: &'static Resource,
    pub versions: &'static [&'static str],
    pub shape: &'static LazyLock<Shape>,
    /// The webhook's name and path.
    pub mutate: Option<(&'static str, &'static str)>,
    pub validate: (&'static str, &'static str),
    /// The annotations that the rules read. An update that changes neither these nor the spec skips the webhooks.
    pub annotations: &'static [&'static str],
    /// The spec field that stops the object when it turns false. Such an update skips the webhooks too.
    pub switch: Option<&'static str>,
    /// Whether the CRD keeps unknown spec fields, so that only the webhook can point them out.
    pub keeps_unknown_fields: bool,
    /// Fields whose values must not be shown.
    pub secret_fields: &'static [&'static str],
}

impl Hooks {
    pub const fn validating(
        resource: &'static Resource,
        versions: &'static [&'static str],
        shape: &'static LazyLock<Shape>,
        validate: (&'static str, &'static str),
    ) -> Self {
        Self {
            resource,
            versions,
            shape,
            mutate: None,
            validate,
            annotations: &[],
            switch: None,
            keeps_unknown_fields: false,
            secret_fields: &[],
        }
    }
}
