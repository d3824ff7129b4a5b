//! The API resources that berth reads or writes, and how much of each it keeps in memory.

use super::json::Json;
use super::mask::Mask::{self, Except, Keep, Only, Skip};
use super::object::Object;

/// Marks the Secrets that berth made, so that it can watch those and no others.
pub const MANAGED_LABEL: &str = "berth.dev/managed";

#[derive(Debug)]
pub struct Resource {
    pub group: &'static str,
    pub version: &'static str,
    pub kind: &'static str,
    pub plural: &'static str,
    pub namespaced: bool,
    /// Whether a CRD provides it, so that it may be absent and appear later.
    pub custom: bool,
    pub watch: Watch,
    /// Whether to ask the API server for metadata alone.
    pub metadata_only: bool,
    pub mask: Mask,
    pub keep: Retention,
    /// The values by which `View::tagged` finds an object.
    pub tags: fn(&Object) -> Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Watch {
    All,
    /// Objects with this label. Any other is fetched when it is asked for.
    Labelled(&'static str),
    /// Objects that match this field selector.
    Matching(&'static str),
    /// Never cached: fetched when it is asked for.
    Never,
    /// Not in the API: berth's own observations, cached so that kinds can depend on them like on any object.
    Local,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Retention {
    /// All that the mask keeps.
    Whole,
    /// All of a child of ours. Of any other object, enough to name it in a conflict.
    Children,
    /// Our pods; of any other pod, only which claims it holds and where.
    Pods,
    /// Only objects that have a tag.
    Tagged,
}

/// Each resource is a `static`, and two of them can be views of one API.
impl PartialEq for Resource {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

pub const METADATA: Mask = Except(&[
    ("managedFields", Skip),
    ("annotations", Except(&[("kubectl.kubernetes.io/last-applied-configuration", Skip)])),
]);

pub const IDENTITY: Mask = Only(&[
    ("name", Keep),
    ("namespace", Keep),
    ("uid", Keep),
    ("resourceVersion", Keep),
    ("generation", Keep),
    ("labels", Keep),
    ("ownerReferences", Keep),
    ("creationTimestamp", Keep),
    ("deletionTimestamp", Keep),
]);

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
            // The API server leaves the type out of list items, and an object must look the same however it came.
            mask: Except(&[("metadata", METADATA), ("apiVersion", Skip), ("kind", Skip)]),
            keep: Retention::Whole,
            tags: |_| Vec::new(),
        }
    }

    pub const fn custom(group: &'static str, version: &'static str, kind: &'static str, plural: &'static str) -> Self {
        Self { custom: true, ..Self::built_in(group, version, kind, plural) }
    }

    pub const fn local(kind: &'static str) -> Self {
        Self { watch: Watch::Local, ..Self::built_in("", "", kind, kind) }
    }

    pub const fn child(self) -> Self {
        Self { keep: Retention::Children, ..self }
    }

    pub const fn cluster_scoped(self) -> Self {
        Self { namespaced: false, ..self }
    }

    pub const fn metadata_only(self) -> Self {
        Self { metadata_only: true, ..self }
    }

    pub const fn watching(self, watch: Watch) -> Self {
        Self { watch, ..self }
    }

    pub const fn masked(self, mask: Mask) -> Self {
        Self { mask, ..self }
    }

    pub const fn tagged(self, tags: fn(&Object) -> Vec<String>) -> Self {
        Self { tags, ..self }
    }

    pub fn api_version(&self) -> String {
        if self.group.is_empty() { self.version.to_owned() } else { format!("{}/{}", self.group, self.version) }
    }

    /// `notebooks.kubeflow.org`, which is also the name of the CRD.
    pub fn qualified_name(&self) -> String {
        if self.group.is_empty() { self.plural.to_owned() } else { format!("{}.{}", self.plural, self.group) }
    }

    /// Whether a manifest or owner reference is of this kind, in any version.
    pub fn describes(&self, typed: &serde_json::Value) -> bool {
        typed["kind"] == self.kind
            && typed["apiVersion"].text().rsplit_once('/').map_or("", |(group, _)| group) == self.group
    }
}

const RBAC: &str = "rbac.authorization.k8s.io";
const NAME_ONLY: Mask = Only(&[("metadata", IDENTITY)]);

pub static DEPLOYMENT: Resource = Resource::built_in("apps", "v1", "Deployment", "deployments").child();
pub static STATEFUL_SET: Resource = Resource::built_in("apps", "v1", "StatefulSet", "statefulsets").child();
pub static SERVICE: Resource = Resource::built_in("", "v1", "Service", "services").child();
pub static INGRESS: Resource = Resource::built_in("networking.k8s.io", "v1", "Ingress", "ingresses").child();
pub static ROLE: Resource = Resource::built_in(RBAC, "v1", "Role", "roles").child();
pub static ROLE_BINDING: Resource = Resource::built_in(RBAC, "v1", "RoleBinding", "rolebindings").child();
pub static SERVICE_ACCOUNT: Resource =
    Resource::built_in("", "v1", "ServiceAccount", "serviceaccounts").metadata_only().masked(NAME_ONLY);
pub static NAMESPACE: Resource =
    Resource::built_in("", "v1", "Namespace", "namespaces").cluster_scoped().metadata_only();
pub static SECRET: Resource =
    Resource::built_in("", "v1", "Secret", "secrets").watching(Watch::Labelled(MANAGED_LABEL));
/// Tells whether a Secret exists without reading its data.
pub static SECRET_NAME: Resource =
    Resource::built_in("", "v1", "Secret", "secrets").watching(Watch::Never).metadata_only().masked(NAME_ONLY);
pub static CONFIG_MAP_NAME: Resource =
    Resource::built_in("", "v1", "ConfigMap", "configmaps").watching(Watch::Never).metadata_only().masked(NAME_ONLY);
pub static VIRTUAL_SERVICE: Resource =
    Resource::custom("networking.istio.io", "v1alpha3", "VirtualService", "virtualservices").child();
pub static HTTP_ROUTE: Resource =
    Resource::custom("gateway.networking.k8s.io", "v1", "HTTPRoute", "httproutes").child();

pub static CLAIM: Resource =
    Resource::built_in("", "v1", "PersistentVolumeClaim", "persistentvolumeclaims").masked(Only(&[
        ("metadata", METADATA),
        ("spec", Only(&[("accessModes", Keep), ("resources", Keep), ("storageClassName", Keep)])),
        ("status", Only(&[("phase", Keep)])),
    ]));

pub static DEFINITION: Resource =
    Resource::built_in("apiextensions.k8s.io", "v1", "CustomResourceDefinition", "customresourcedefinitions")
        .cluster_scoped()
        .metadata_only()
        .masked(NAME_ONLY);

const CONTAINER: Mask = Only(&[("name", Keep), ("image", Keep), ("resources", Keep)]);
const CONTAINER_STATUS: Mask =
    Only(&[("name", Keep), ("ready", Keep), ("restartCount", Keep), ("state", Keep), ("lastState", Keep)]);

/// Tagged `claim/<name>` for each claim that it mounts. The cache adds a tag for the workload it belongs to.
pub static POD: Resource = Resource {
    keep: Retention::Pods,
    ..Resource::built_in("", "v1", "Pod", "pods")
        .masked(Only(&[
            ("metadata", IDENTITY),
            (
                "spec",
                Only(&[
                    ("nodeName", Keep),
                    ("nodeSelector", Keep),
                    ("volumes", Only(&[("persistentVolumeClaim", Keep)])),
                    ("containers", CONTAINER),
                    ("initContainers", CONTAINER),
                ]),
            ),
            (
                "status",
                Only(&[
                    ("phase", Keep),
                    ("reason", Keep),
                    ("message", Keep),
                    ("podIP", Keep),
                    ("conditions", Keep),
                    ("containerStatuses", CONTAINER_STATUS),
                    ("initContainerStatuses", CONTAINER_STATUS),
                ]),
            ),
        ]))
        .tagged(|pod| super::pod::claims(&pod["spec"]).map(|(_, claim)| format!("claim/{claim}")).collect())
};

/// The few Warning events that are the only record of why a pod is missing or stuck, tagged with their subject's uid.
pub static WARNING: Resource = Resource {
    keep: Retention::Tagged,
    ..Resource::built_in("", "v1", "Event", "events")
        .watching(Watch::Matching("type=Warning"))
        .masked(Only(&[
            ("metadata", IDENTITY),
            ("involvedObject", Only(&[("kind", Keep), ("uid", Keep)])),
            ("reason", Keep),
            ("message", Keep),
            ("lastTimestamp", Keep),
        ]))
        .tagged(|event| match (event["involvedObject"]["kind"].text(), event["reason"].text()) {
            ("StatefulSet", "FailedCreate") | ("Pod", "FailedMount" | "FailedAttachVolume") => {
                vec![event["involvedObject"]["uid"].text().to_owned()]
            }
            _ => Vec::new(),
        })
};

pub static EVENT: Resource = Resource::built_in("", "v1", "Event", "events").watching(Watch::Never);
pub static LEASE: Resource = Resource::built_in("coordination.k8s.io", "v1", "Lease", "leases").watching(Watch::Never);

const ADMISSION: &str = "admissionregistration.k8s.io";
pub static MUTATING_WEBHOOKS: Resource =
    Resource::built_in(ADMISSION, "v1", "MutatingWebhookConfiguration", "mutatingwebhookconfigurations")
        .cluster_scoped()
        .watching(Watch::Never);
pub static VALIDATING_WEBHOOKS: Resource =
    Resource::built_in(ADMISSION, "v1", "ValidatingWebhookConfiguration", "validatingwebhookconfigurations")
        .cluster_scoped()
        .watching(Watch::Never);
