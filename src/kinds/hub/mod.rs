//! berth's own two kinds. A Hub says who may have a server, and what it may run. A UserServer is one user's server in
//! one Hub: a single pod, with a home that outlives it. Both are served only while the gate is on.
//!
//! The gate creates UserServers, so nothing in one can say what its pod runs. It only names one of the Hub's images and
//! sizes, and `pod` renders the rest from the Hub.

pub mod api;
mod hubs;
pub mod identity;
mod offer;
mod pod;
mod program;
mod servers;
#[cfg(test)]
mod tests;
pub mod usage;

use self::api::{HubSpec, HubStatus, UserServerSpec, UserServerStatus};
pub use self::hubs::Hubs;
pub use self::offer::Choice;
pub use self::servers::{HomeRecord, UserServers};
use crate::framework::kind::Parent;
use crate::k8s::read::readable;
use crate::k8s::resource::Resource;
use crate::k8s::stored::Trim;

pub type Hub = Parent<HubSpec, HubStatus>;
pub type UserServer = Parent<UserServerSpec, UserServerStatus>;
readable!(Hub, HUB);
readable!(UserServer, USER_SERVER);

const VERSIONS: &[&str] = &["v1alpha1"];
pub static HUB: Resource = Resource::custom("berth.dev", "v1alpha1", "Hub", "hubs");
pub static USER_SERVER: Resource =
    Resource::custom("berth.dev", "v1alpha1", "UserServer", "userservers").keeping(Trim::whole::<UserServer>());

/// The label with the Hub's name, on all of its pods and on the claims that berth makes for it.
pub const HUB_LABEL: &str = "berth.dev/hub";
/// The annotation with the owner's name, on a user's pod and claim. It is for people to read.
pub const OWNER: &str = "berth.dev/owner";
/// While a UserServer has this annotation, its pod ignores the configuration and the packages in the home.
pub const SAFE_START: &str = "berth.dev/safe-start";
/// The annotation in which the gate notes the last act of somebody other than the owner: a time, a verb and a name.
pub const LAST_HELP: &str = "berth.dev/last-help";
/// An unbound UserServer with this annotation is bound to its owner's name in any case of letters, since JupyterHub
/// stored that name in lower case.
pub const ANY_CASE: &str = "berth.dev/any-case";

/// Hubs have no flags of their own.
#[derive(Clone, Debug, clap::Args)]
#[group(skip)]
pub struct Settings {}
