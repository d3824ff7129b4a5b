//! The time limits of one workspace. A flag gives the default, an annotation on the Namespace replaces the default, and
//! an annotation on the object can only shorten the result.

use std::time::Duration;

use super::{ACCELERATOR_IDLE_TIME, IDLE_TIME, MAX_RUN_TIME};
use crate::framework::finding::quote;
use crate::framework::usage::{Policy, TimeLimit};
use crate::k8s::duration;
use crate::k8s::meta::ObjectMeta;

/// A limit, or an error that explains why the Namespace's annotation is invalid. An invalid limit stops nothing.
pub type Limit = Result<TimeLimit, String>;

/// Reads a duration above zero, or `never`.
pub fn parse_time_limit(text: &str) -> Result<TimeLimit, String> {
    if text == "never" { Ok(TimeLimit::Unlimited) } else { duration::setting(text).map(TimeLimit::For) }
}

/// The sources of a limit.
#[derive(Clone, Copy)]
pub struct Limits<'a> {
    pub policy: &'a Policy,
    pub namespace: &'a ObjectMeta,
    pub object: &'a ObjectMeta,
    /// This is `Usage::max_run_time`.
    pub run_time_from_kind: Option<TimeLimit>,
}

impl Limits<'_> {
    /// Returns the effective idle time. `from_kind` is `Usage::idle_time`, such as the idle time of an Instance's
    /// Template.
    pub fn idle_time(self, from_kind: Option<TimeLimit>, has_accelerator: bool) -> Limit {
        let own = self.own(IDLE_TIME);
        let own = if has_accelerator { own.min(self.own(ACCELERATOR_IDLE_TIME)) } else { own };
        Ok(self.allowed_idle_time(from_kind, has_accelerator)?.min(own))
    }

    pub fn max_run_time(self) -> Limit {
        Ok(self.allowed_run_time()?.min(self.own(MAX_RUN_TIME)))
    }

    /// Returns the idle time that applies if the object has no annotations of its own.
    pub fn allowed_idle_time(self, from_kind: Option<TimeLimit>, has_accelerator: bool) -> Limit {
        let mut set = self.of_namespace(IDLE_TIME)?;
        if has_accelerator {
            let flag = self.policy.accelerator_idle_time.map(TimeLimit::For);
            set = self.of_namespace(ACCELERATOR_IDLE_TIME)?.or(flag).or(set);
        }
        Ok(set.into_iter().chain(from_kind).min().unwrap_or(TimeLimit::For(self.policy.idle_time)))
    }

    pub fn allowed_run_time(self) -> Limit {
        let flag = self.policy.max_run_time.map_or(TimeLimit::Unlimited, TimeLimit::For);
        Ok(self
            .of_namespace(MAX_RUN_TIME)?
            .unwrap_or(flag)
            .min(self.run_time_from_kind.unwrap_or(TimeLimit::Unlimited)))
    }

    fn of_namespace(self, key: &str) -> Result<Option<TimeLimit>, String> {
        let read = |text| {
            parse_time_limit(text)
                .map_err(|error| format!("the namespace's {key} is {}: {error}, or never", quote(text)))
        };
        self.namespace.annotation(key).map(read).transpose()
    }

    fn own(self, key: &str) -> TimeLimit {
        self.object.annotation(key).and_then(|text| parse_time_limit(text).ok()).unwrap_or(TimeLimit::Unlimited)
    }
}

/// Returns how far ahead `keep-until` may be before berth reduces it. The small margin over `--max-keep` allows for a
/// client whose clock is ahead.
pub fn max_keep_with_margin(policy: &Policy) -> Duration {
    policy.max_keep + (policy.max_keep / 100).min(Duration::from_secs(60))
}
