//! The limits of one workspace. A flag gives the default, the Namespace replaces it, and the object can only tighten it.

use std::time::Duration;

use super::{ACCELERATOR_IDLE_TIME, IDLE_TIME, MAX_RUN_TIME};
use crate::framework::finding::quote;
use crate::framework::usage::{Policy, TimeLimit};
use crate::k8s::duration;
use crate::k8s::meta::ObjectMeta;

/// The error says what is wrong with the Namespace's value. Nothing is then stopped for that limit.
pub type Limit = Result<TimeLimit, String>;

/// Reads a duration above zero, or `never`.
pub fn allowance(text: &str) -> Result<TimeLimit, String> {
    if text == "never" { Ok(TimeLimit::Unlimited) } else { duration::setting(text).map(TimeLimit::For) }
}

/// The places that a limit comes from.
#[derive(Clone, Copy)]
pub struct Limits<'a> {
    pub policy: &'a Policy,
    pub namespace: &'a ObjectMeta,
    pub object: &'a ObjectMeta,
}

impl Limits<'_> {
    /// `given` is the idle time that the object's kind gives it.
    pub fn idle_time(self, given: Option<TimeLimit>, has_accelerator: bool) -> Limit {
        let own = self.own(IDLE_TIME);
        let own = if has_accelerator { own.min(self.own(ACCELERATOR_IDLE_TIME)) } else { own };
        Ok(self.allowed_idle_time(given, has_accelerator)?.min(own))
    }

    pub fn max_run_time(self) -> Limit {
        Ok(self.allowed_run_time()?.min(self.own(MAX_RUN_TIME)))
    }

    /// Returns the idle time before the object's own annotations.
    pub fn allowed_idle_time(self, given: Option<TimeLimit>, has_accelerator: bool) -> Limit {
        let mut set = self.of_namespace(IDLE_TIME)?;
        if has_accelerator {
            let flag = self.policy.accelerator_idle_time.map(TimeLimit::For);
            set = self.of_namespace(ACCELERATOR_IDLE_TIME)?.or(flag).or(set);
        }
        Ok(set.into_iter().chain(given).min().unwrap_or(TimeLimit::For(self.policy.idle_time)))
    }

    pub fn allowed_run_time(self) -> Limit {
        let flag = self.policy.max_run_time.map_or(TimeLimit::Unlimited, TimeLimit::For);
        Ok(self.of_namespace(MAX_RUN_TIME)?.unwrap_or(flag))
    }

    fn of_namespace(self, key: &str) -> Result<Option<TimeLimit>, String> {
        let read = |text| {
            allowance(text).map_err(|error| format!("the namespace's {key} is {}: {error}, or never", quote(text)))
        };
        self.namespace.annotation(key).map(read).transpose()
    }

    fn own(self, key: &str) -> TimeLimit {
        self.object.annotation(key).and_then(|text| allowance(text).ok()).unwrap_or(TimeLimit::Unlimited)
    }
}

/// Returns how far ahead a keep may be before it is cut back. It allows for a client whose clock is a little ahead.
pub fn longest_keep(policy: &Policy) -> Duration {
    policy.max_keep + (policy.max_keep / 100).min(Duration::from_secs(60))
}
