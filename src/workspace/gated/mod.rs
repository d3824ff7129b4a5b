//! The operator's side of the gate. Also holds the hosts and names that the operator and the gate must agree on.

mod isolation;
mod protection;
mod settings;

pub use self::isolation::{Gated, berths_own_pods, parent_of};
pub use self::protection::{NetworkTest, PROTECTED, Protection};
pub use self::settings::{Domain, Settings};
use crate::k8s::resource::{HTTP_ROUTE, Resource, VIRTUAL_SERVICE};

/// The label on objects that berth writes only because of the gate.
pub const LABEL: &str = "berth.dev/gate";

/// The name of the gate's service account, Service and Secret.
pub const NAME: &str = "berth-gate";
/// Whoever may create this subresource of a workspace may use the workspace.
pub const CONNECT: &str = "connect";
/// The audience of the bearer tokens that the gate accepts.
pub const AUDIENCE: &str = "berth";
/// A host whose first label starts with this belongs to a single workspace, and never to a namespace of that name.
pub const OWN_HOST_PREFIX: &str = "u--";
/// The PriorityClass of pods that only hold room or images, and give way to any other pod.
pub const SPARE_PRIORITY_CLASS: &str = "berth-spare";
/// The gate responds to this path with its `NAME`, on both of its ports and for any host.
pub const PING: &str = "/.berth/ping";

pub static MIDDLEWARE: Resource = Resource::custom("traefik.io", "v1alpha1", "Middleware", "middlewares");
/// Release 0.2.0 wrote objects of these resources for the gate. The leader deletes any that remain.
pub const OBSOLETE_RESOURCES: [&Resource; 3] = [&HTTP_ROUTE, &VIRTUAL_SERVICE, &MIDDLEWARE];
