//! The address that a browser asked for, on its way through a login.
//!
//! A short address travels in the sealed `ReturnTo`, which is part of every URL of the login. So it survives whichever
//! step has gone stale. A long address would not fit those URLs, and waits in cookies of the namespace's host.

use std::time::Duration;

use axum::response::Response;
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use http::HeaderMap;
use serde::{Deserialize, Serialize};

use super::cookies;
use super::keyring::Sealed;
use crate::gate::limits::Digest;
use crate::gate::request_head::truncate_target;

/// A `ReturnTo` grants nothing, so it may be as old as a restored tab.
pub const RETURN_TO_TTL: Duration = Duration::from_secs(30 * 86400);
/// A browser that has to start its login again more often than this refuses cookies.
const MAX_RESTARTS: u8 = 3;
/// Providers limit the length of `state`.
const MAX_INLINE_BYTES: usize = 400;
/// The cookies of a long address are named with this prefix, the address's id and their position.
const COOKIE: &str = "return-";
const COOKIE_BYTES: usize = 3900;
/// All such cookies together stay well under the gate's limit on a request's headers.
const MAX_TOTAL_COOKIE_BYTES: usize = 36 << 10;
/// How long a long address is kept during a login, and how long after it for the browser's Back button.
pub const KEEP_DURING_LOGIN: Duration = Duration::from_secs(86400);
pub const KEEP_AFTER_LOGIN: Duration = Duration::from_secs(600);

/// How much of an existing login may be reused.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum Reuse {
    /// The session of the login host will do.
    #[default]
    Session,
    /// The provider must be asked again, for fresh groups. It may rely on its own session.
    ProvidersSession,
    /// The provider must ask for credentials, since the user wants to be somebody else.
    Nothing,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ReturnTo {
    /// The first label of the host. It is empty for the login host.
    pub namespace: String,
    /// The path and the query, or only their start if `long_target` is set.
    target: String,
    /// The id of the cookies that hold the whole path and query.
    long_target: Option<String>,
    /// The value of the namespace host's nonce cookie.
    pub nonce: String,
    pub reuse: Reuse,
    restarts: u8,
}

impl Sealed for ReturnTo {
    const PURPOSE: &str = "return";
}

impl ReturnTo {
    pub fn new(namespace: &str, target: &str, reuse: Reuse) -> Self {
        let is_long = target.len() > MAX_INLINE_BYTES;
        Self {
            namespace: namespace.to_owned(),
            target: truncate_target(target, MAX_INLINE_BYTES).to_owned(),
            long_target: is_long.then(|| id_of(target)),
            reuse,
            ..Self::default()
        }
    }

    pub fn home(reuse: Reuse) -> Self {
        Self { reuse, ..Self::default() }
    }

    /// Returns the same for one more attempt, unless there have been too many in a row.
    pub fn restarted(&self) -> Option<Self> {
        (self.restarts < MAX_RESTARTS).then(|| Self { restarts: self.restarts + 1, ..self.clone() })
    }

    /// Returns the same for a link that the user may follow.
    pub fn anew(&self, reuse: Reuse) -> Self {
        Self { reuse, restarts: 0, ..self.clone() }
    }

    /// Returns the path and the query, given the cookies of the namespace's host. The result starts with a slash.
    pub fn target(&self, headers: &HeaderMap) -> String {
        let long = self.long_target.as_ref().and_then(|id| {
            let parts = (0..).map_while(|position| cookies::get(headers, &format!("{COOKIE}{id}-{position}")));
            let target = String::from_utf8(URL_SAFE_NO_PAD.decode(String::from_iter(parts)).ok()?).ok()?;
            (id_of(&target) == *id).then_some(target)
        });
        format!("/{}", long.as_deref().unwrap_or(&self.target).strip_prefix('/').unwrap_or_default())
    }
}

fn id_of(target: &str) -> String {
    URL_SAFE_NO_PAD.encode(&Digest::of([target]).0[..9])
}

/// Stores a long address in cookies. The oldest other addresses are removed if the cookies would grow too large.
pub fn keep_if_long(target: &str, ttl: Duration, headers: &HeaderMap, response: &mut Response) {
    if target.len() <= MAX_INLINE_BYTES {
        return;
    }
    let prefix = format!("{COOKIE}{}-", id_of(target));
    let encoded = URL_SAFE_NO_PAD.encode(target);
    for (position, start) in (0..encoded.len()).step_by(COOKIE_BYTES).enumerate() {
        let part = &encoded[start..encoded.len().min(start + COOKIE_BYTES)];
        cookies::set(response, &format!("{prefix}{position}"), part, Some(ttl));
    }
    let is_another = |(name, _): &(&str, &str)| name.starts_with(COOKIE) && !name.starts_with(&prefix);
    let others: Vec<_> = cookies::all(headers).filter(is_another).collect();
    let mut total = encoded.len();
    // A browser sends its oldest cookies first.
    for (name, value) in others.into_iter().rev() {
        total += name.len() + value.len();
        if total > MAX_TOTAL_COOKIE_BYTES {
            cookies::remove(response, name);
        }
    }
}
