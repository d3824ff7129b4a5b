//! A real control plane on loopback, without root, and berth running against it. Everything here blocks, and nothing
//! that it starts or writes outlives the calling process, however that ends.
//!
//! The usual order is [`ControlPlane::start`], [`install`], [`Berth::start`], and then requests with [`ControlPlane::api`].

mod api;
mod audit;
mod berth;
mod command;
mod control_plane;
mod credentials;
mod port;
mod process;
mod scratch;
mod tail;
mod wait;
mod watchdog;

pub use api::{Api, Response};
pub use audit::AuditEntry;
pub use berth::{Berth, BerthOptions, SYSTEM_NAMESPACE, berth_command, install};
pub use command::{run, run_with_input};
pub use control_plane::{ControlPlane, Controllers, Options};
pub use credentials::{ADMIN, BERTH, KUBERNETES, SPARE_USERS};
pub(crate) use port::claim_port;
pub use port::free_port;
pub use process::{Process, Signal};
pub use scratch::Scratch;
pub use tail::Tail;
pub use wait::{Probe, wait_for};
