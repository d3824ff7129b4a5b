//! Starting and stopping workspaces. Each kind reports whether a parent should run and which pods it runs. One policy,
//! shared by all kinds, stops a parent that is idle or has run too long. The `prober` collects activity readings, and
//! everything else here is pure.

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
pub mod restart;
mod run_time;
mod running_pods;
mod settings;
#[cfg(test)]
mod tests;

pub use self::decision::{LifecycleDecision, PolicySubject};
pub use self::limits::parse_time_limit;
pub use self::notice::{IDLE_STOP, RUN_TIME_STOP, counts_requests, is_announced, next_stop};
pub use self::power::{PowerSwitch, RunState, how_stopped, keep_patch, start_patch, stop_patch, why_switched};
pub use self::reading::Reading;
pub use self::running_pods::{running_pods, server};
pub use self::settings::Settings;

pub const IDLE_TIME: &str = "berth.dev/idle-time";
pub const ACCELERATOR_IDLE_TIME: &str = "berth.dev/accelerator-idle-time";
pub const MAX_RUN_TIME: &str = "berth.dev/max-run-time";
pub const KEEP_UNTIL: &str = "berth.dev/keep-until";
/// The annotations with which a user configures the policy.
pub const ANNOTATIONS: [&str; 4] = [IDLE_TIME, ACCELERATOR_IDLE_TIME, MAX_RUN_TIME, KEEP_UNTIL];

/// The annotation that stops an object, for kinds that have no stop switch of their own.
pub const STOPPED: &str = "berth.dev/stopped";
/// The annotation that says what stopped an object: `idle`, `max-run-time` or a user's name.
pub const STOPPED_BY: &str = "berth.dev/stopped-by";
/// The annotation that makes berth start a stopped object again, once its pods have gone.
pub const RESTART: &str = "berth.dev/restart";
pub const LAST_ACTIVITY: &str = "berth.dev/last-activity";
/// The annotation in which the gate records when it last forwarded a request.
pub const LAST_REQUEST: &str = "berth.dev/last-request";
