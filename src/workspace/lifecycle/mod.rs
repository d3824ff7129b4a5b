//! Running and stopping. A kind says whether a parent should run and what it runs, and one policy stops it when it is
//! idle or has run too long. The `prober` gathers the evidence; all else here is pure.

pub mod admit;
mod decision;
pub mod forecast;
mod idle;
mod limits;
pub mod metrics;
mod notice;
mod power;
pub mod prober;
#[cfg(test)]
mod properties;
mod reading;
mod run_time;
mod settings;
#[cfg(test)]
mod tests;
mod units;

pub use self::decision::{LifecycleDecision, PolicySubject};
pub use self::limits::allowance;
pub use self::notice::{IDLE_STOP, RUN_TIME_STOP, counts_requests, is_announced, next_stop};
pub use self::power::{PowerSwitch, RunState, how_stopped, start_patch, stop_patch, why_switched};
pub use self::reading::Reading;
pub use self::settings::Settings;
pub use self::units::{server, units};

pub const IDLE_TIME: &str = "berth.dev/idle-time";
pub const ACCELERATOR_IDLE_TIME: &str = "berth.dev/accelerator-idle-time";
pub const MAX_RUN_TIME: &str = "berth.dev/max-run-time";
pub const KEEP_UNTIL: &str = "berth.dev/keep-until";
/// The annotations with which a user steers the policy.
pub const ANNOTATIONS: [&str; 4] = [IDLE_TIME, ACCELERATOR_IDLE_TIME, MAX_RUN_TIME, KEEP_UNTIL];

/// Stops an object of a kind that has no such switch of its own.
pub const STOPPED: &str = "berth.dev/stopped";
/// Holds `idle`, `max-run-time` or a user's name, while the object is stopped.
pub const STOPPED_BY: &str = "berth.dev/stopped-by";
pub const LAST_ACTIVITY: &str = "berth.dev/last-activity";
/// The gate writes here when it last let a request through.
pub const LAST_REQUEST: &str = "berth.dev/last-request";
