//! The API resources that berth reads or writes, and how much of each it keeps in memory.

use super::event::PodEvent;
use super::meta::OwnerReference;
use super::object::Object;
use super::pod::Pod;
use super::stored::Trim;
use super::types::{Claim, Named, Namespace, Node, ResourceQuota};

/// Marks the Secrets that berth made, so that it can watch those and no others.
pub const MANAGED_LABEL: &str = "berth.dev/managed";

/// One resource of the Kubernetes API, and how berth watches and caches it.
#[derive(Debug)]
pub struct Resource {
    pub group: &'static str,
    pub version: &'static str,
    pub kind: &'static str,
    pub plural: &'static str,
    pub namespaced: bool,
    /// Whether a CRD provides the resource, in which case it may be absent and appear later.
    pub custom: bool,
    pub watch: Watch,
    /// Whether to ask the API server for metadata alone.
    pub metadata_only: bool,
    pub trim: Trim,
}

/// Which objects of a resource reach the cache.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Watch {
    All,
    /// Objects that match this label selector. Any other object is fetched on demand.
    Labelled(&'static str),
    /// Objects that match this field selector.
    Matching(&'static str),
    /// No objects. Each is fetched on demand.
    Never,
    /// The resource exists only in berth's cache. Its objects are berth's own observations, which kinds can read and
    /// depend on like any other object.
    Local,
}

/// Resources are compared by address. Each is a `static`, and two of them can describe the same API with different
/// watches, as `SECRET` and `SECRET_NAME` do.
impl PartialEq for Resource {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for Resource {}

impl std::hash::Hash for Resource {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        std::ptr::hash(self, state);
    }
}

impl Resource {
    pub const fn built_in(
        group: &'static str,
        version: &'static str,
        kind: &'static str,
        plural: &'static str,
    ) -> Self {
        Self {
            group,
            version,
            kind,
            plural,
            namespaced: true,
            custom: false,
            watch: Watch::All,
            metadata_only: false,
            trim: Trim::WHOLE,
        }
    }

    pub const fn custom(group: &'static str, version: &'static str, kind: &'static str, plural: &'static str) -> Self {
        Self { custom: true, ..Self::built_in(group, version, kind, plural) }
    }

    pub const fn local(kind: &'static str) -> Self {
        Self::built_in("", "", kind, kind).watching(Watch::Local)
    }

    pub const fn cluster_scoped(self) -> Self {
        Self { namespaced: false, ..self }
    }

    pub const fn metadata_only(self) -> Self {
        Self { metadata_only: true, trim: Trim::narrow::<Named>(), ..self }
    }

    pub const fn watching(self, watch: Watch) -> Self {
        Self { watch, ..self }
    }

    pub const fn keeping(self, trim: Trim) -> Self {
        Self { trim, ..self }
    }

    pub fn api_version(&self) -> String {
        if self.group.is_empty() { self.version.to_owned() } else { format!("{}/{}", self.group, self.version) }
    }

    /// Returns a name such as `deployments.apps`, which for a custom resource is also the name of its CRD.
    pub fn qualified_name(&self) -> String {
        if self.group.is_empty() { self.plural.to_owned() } else { format!("{}.{}", self.plural, self.group) }
    }

    /// Whether the manifest is of this kind, in any version.
    pub fn describes(&self, manifest: &Object) -> bool {
        self.is(manifest.api_version(), manifest.kind())
    }

    /// Whether the owner is of this kind, in any version.
    pub fn is_owner(&self, owner: &OwnerReference) -> bool {
        self.is(&owner.api_version, &owner.kind)
    }

    fn is(&self, api_version: &str, kind: &str) -> bool {
        kind == self.kind && api_version.rsplit_once('/').map_or("", |(group, _)| group) == self.group
    }

    /// Whether this resource has a pod template, a change to which restarts pods.
    pub fn is_workload(&self) -> bool {
        [&DEPLOYMENT, &STATEFUL_SET].contains(&self)
    }

    /// Whether this resource routes requests from outside the cluster to a Service.
    pub fn is_route(&self) -> bool {
        [&VIRTUAL_SERVICE, &HTTP_ROUTE, &INGRESS].contains(&self)
    }
}

const RBAC: &str = "rbac.authorization.k8s.io";
const DEVICES: &str = "resource.k8s.io";
const ADMISSION: &str = "admissionregistration.k8s.io";

pub static DEPLOYMENT: Resource = Resource::built_in("apps", "v1", "Deployment", "deployments").keeping(Trim::CHILDREN);
pub static STATEFUL_SET: Resource =
    Resource::built_in("apps", "v1", "StatefulSet", "statefulsets").keeping(Trim::CHILDREN);
pub static DAEMON_SET: Resource = Resource::built_in("apps", "v1", "DaemonSet", "daemonsets").keeping(Trim::CHILDREN);
pub static SERVICE: Resource = Resource::built_in("", "v1", "Service", "services").keeping(Trim::CHILDREN);
pub static ROLE: Resource = Resource::built_in(RBAC, "v1", "Role", "roles").keeping(Trim::CHILDREN);
pub static ROLE_BINDING: Resource =
    Resource::built_in(RBAC, "v1", "RoleBinding", "rolebindings").keeping(Trim::CHILDREN);
pub static CLUSTER_ROLE_BINDING: Resource =
    Resource::built_in(RBAC, "v1", "ClusterRoleBinding", "clusterrolebindings").cluster_scoped();
pub static INGRESS: Resource =
    Resource::built_in("networking.k8s.io", "v1", "Ingress", "ingresses").keeping(Trim::CHILDREN);
pub static NETWORK_POLICY: Resource =
    Resource::built_in("networking.k8s.io", "v1", "NetworkPolicy", "networkpolicies").keeping(Trim::CHILDREN);
pub static VIRTUAL_SERVICE: Resource =
    Resource::custom("networking.istio.io", "v1alpha3", "VirtualService", "virtualservices").keeping(Trim::CHILDREN);
pub static HTTP_ROUTE: Resource =
    Resource::custom("gateway.networking.k8s.io", "v1", "HTTPRoute", "httproutes").keeping(Trim::CHILDREN);

pub static POD: Resource = Resource::built_in("", "v1", "Pod", "pods").keeping(Trim::narrow::<Pod>());
pub static CLAIM: Resource =
    Resource::built_in("", "v1", "PersistentVolumeClaim", "persistentvolumeclaims").keeping(Trim::narrow::<Claim>());
pub static SERVICE_ACCOUNT: Resource =
    Resource::built_in("", "v1", "ServiceAccount", "serviceaccounts").metadata_only();
pub static NAMESPACE: Resource = Resource::built_in("", "v1", "Namespace", "namespaces")
    .cluster_scoped()
    .metadata_only()
    .keeping(Trim::narrow::<Namespace>());
pub static SECRET: Resource =
    Resource::built_in("", "v1", "Secret", "secrets").watching(Watch::Labelled(MANAGED_LABEL));
pub static WARNING: Resource = Resource::built_in("", "v1", "Event", "events")
    .watching(Watch::Matching("type=Warning"))
    .keeping(Trim::narrow::<PodEvent>());
/// The events that alone show that a pod's image is being pulled, or that a node has been ordered for it. A field
/// selector cannot list several reasons, so it leaves out those that every start has.
pub static PROGRESS: Resource = Resource::built_in("", "v1", "Event", "events")
    .watching(Watch::Matching(
        "type=Normal,involvedObject.kind=Pod,reason!=Scheduled,reason!=Pulled,reason!=Created,reason!=Started,reason!=Killing",
    ))
    .keeping(Trim::narrow::<PodEvent>());
pub static NODE: Resource =
    Resource::built_in("", "v1", "Node", "nodes").cluster_scoped().keeping(Trim::narrow::<Node>());
pub static RESOURCE_QUOTA: Resource =
    Resource::built_in("", "v1", "ResourceQuota", "resourcequotas").keeping(Trim::narrow::<ResourceQuota>());
pub static CRD: Resource =
    Resource::built_in("apiextensions.k8s.io", "v1", "CustomResourceDefinition", "customresourcedefinitions")
        .cluster_scoped()
        .metadata_only();

/// Tells whether a Secret exists without reading its data.
pub static SECRET_NAME: Resource =
    Resource::built_in("", "v1", "Secret", "secrets").watching(Watch::Never).metadata_only();
/// Looks up any pod by name. `POD` cannot be used for that, since the cache keeps a pod that is not berth's only if it
/// has a claim or an IP address of its own.
pub static POD_NAME: Resource = Resource::built_in("", "v1", "Pod", "pods").watching(Watch::Never).metadata_only();
pub static CONFIG_MAP_NAME: Resource =
    Resource::built_in("", "v1", "ConfigMap", "configmaps").watching(Watch::Never).metadata_only();
pub static RESOURCE_CLAIM_NAME: Resource =
    Resource::built_in(DEVICES, "v1", "ResourceClaim", "resourceclaims").watching(Watch::Never).metadata_only();
pub static RESOURCE_CLAIM_TEMPLATE_NAME: Resource =
    Resource::built_in(DEVICES, "v1", "ResourceClaimTemplate", "resourceclaimtemplates")
        .watching(Watch::Never)
        .metadata_only();
/// The metrics API cannot be watched. It is listed, and never cached.
pub static POD_METRICS: Resource =
    Resource::built_in("metrics.k8s.io", "v1beta1", "PodMetrics", "pods").watching(Watch::Never);
/// The latest reading of each workspace's activity.
pub static ACTIVITY: Resource = Resource::local("Activity");
/// The result of the gate's network test, for each namespace that has a workspace behind the gate.
pub static PROTECTION: Resource = Resource::local("Protection");
pub static POD_TEMPLATE: Resource = Resource::built_in("", "v1", "PodTemplate", "podtemplates").watching(Watch::Never);
pub static EVENT: Resource = Resource::built_in("", "v1", "Event", "events").watching(Watch::Never);
pub static ACCESS_REVIEW: Resource =
    Resource::built_in("authorization.k8s.io", "v1", "SubjectAccessReview", "subjectaccessreviews").cluster_scoped();
pub static TOKEN_REVIEW: Resource =
    Resource::built_in("authentication.k8s.io", "v1", "TokenReview", "tokenreviews").cluster_scoped();
pub static LEASE: Resource = Resource::built_in("coordination.k8s.io", "v1", "Lease", "leases").watching(Watch::Never);
pub static MUTATING_WEBHOOKS: Resource =
    Resource::built_in(ADMISSION, "v1", "MutatingWebhookConfiguration", "mutatingwebhookconfigurations")
        .cluster_scoped()
        .watching(Watch::Never);
pub static VALIDATING_WEBHOOKS: Resource =
    Resource::built_in(ADMISSION, "v1", "ValidatingWebhookConfiguration", "validatingwebhookconfigurations")
        .cluster_scoped()
        .watching(Watch::Never);
