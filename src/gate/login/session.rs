//! Who a caller is, and the cookie that says so to one host.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use axum::response::Response;
use http::HeaderMap;
use jiff::Timestamp;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::claims::Claims;
use super::groups::{self, MissingGroups, Relevance};
use super::keyring::{Keyring, Sealed};
use super::{Provider, cookies};
use crate::gate::limits::Digest;
use crate::gate::refusal::Refusal;
use crate::gate::{Gate, hubs};

pub const COOKIE: &str = "session";
/// A session takes no more than this as JSON, so that the sealed cookie stays under a browser's limit of 4,096 bytes.
const MAX_SESSION_BYTES: usize = 2800;
const MAX_CACHED_SESSIONS: usize = 8192;

/// A user as the API server is to know them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct User {
    pub name: String,
    pub groups: Vec<String>,
    /// What a Hub knows the user by, from the session's issuer and `sub`. It is empty for a caller with a token.
    #[serde(skip)]
    pub id: String,
}

/// A login. It holds none of the provider's tokens. This is a stored format, and release 0.2.0 wrote only `user` and
/// `began`.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Session {
    pub user: User,
    /// The issuer and `sub` identify the account for good, while its name may change.
    #[serde(default)]
    pub issuer: String,
    #[serde(default)]
    pub subject: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    missing_groups: Option<MissingGroups>,
    /// The time of the login, in milliseconds since 1970.
    began: i64,
    /// The user's entry among the logouts when the session began, or 0. Any later entry ends the session. So whether a
    /// logout counts depends on no replica's clock.
    last_logout: Option<i64>,
}

impl Sealed for Session {
    const PURPOSE: &str = "session";
}

impl Session {
    /// Whether a new login may bring a group that this session lacks.
    pub fn may_lack_groups(&self) -> bool {
        self.missing_groups.is_some_and(MissingGroups::may_change)
    }

    pub fn describe_groups(&self) -> String {
        groups::describe(&self.user.groups, self.missing_groups)
    }

    fn with_id(mut self) -> Self {
        if !self.subject.is_empty() {
            self.user.id = hubs::user_id(&self.issuer, &self.subject);
        }
        self
    }

    fn is_logged_out(&self, keyring: &Keyring) -> bool {
        let known = self.last_logout.unwrap_or(self.began.saturating_sub(1));
        keyring.logged_out(&self.user.name).is_some_and(|logout| logout.as_millisecond() > known)
    }

    /// Returns when the session ends. For a user who has logged out since the login, that is in the past.
    fn end(&self, keyring: &Keyring, session_time: Duration) -> Timestamp {
        let began = Timestamp::from_millisecond(self.began).ok().filter(|_| !self.is_logged_out(keyring));
        began.and_then(|began| began.checked_add(session_time).ok()).unwrap_or(Timestamp::UNIX_EPOCH)
    }
}

/// Decrypted sessions with their ends, by the digest of their origin and cookie. It saves a decryption at each request.
#[derive(Default)]
pub struct SessionCache(Mutex<HashMap<Digest, (Arc<Session>, Timestamp)>>);

impl Keyring {
    /// Returns the session in a cookie of this origin, unless that session has ended.
    fn session(&self, origin: &str, cookie: &str, session_time: Duration, now: Timestamp) -> Option<Arc<Session>> {
        let key = Digest::of([origin, cookie]);
        let mut cache = self.sessions.0.lock();
        if let Some((session, end)) = cache.get(&key) {
            return (now < *end).then(|| session.clone());
        }
        let (session, cookie_end) = self.decrypt::<Session>(origin, cookie)?;
        let end = session.end(self, session_time).min(cookie_end);
        if cache.len() == MAX_CACHED_SESSIONS {
            cache.clear();
        }
        let session = Arc::new(session.with_id());
        cache.insert(key, (session.clone(), end));
        (now < end).then_some(session)
    }
}

impl Gate {
    /// Begins a session for a user who is on the way to this namespace.
    pub(super) async fn begin_session(
        &self,
        provider: &Provider,
        claims: &Claims,
        namespace: &str,
    ) -> Result<Session, Refusal> {
        let User { name, groups, .. } = claims.user(&provider.settings)?;
        let subject = claims.subject()?;
        // The user may have logged out on another replica a moment ago.
        self.key_store.refresh().await;
        let mut session = Session {
            last_logout: Some(self.key_store.keyring()?.logged_out(&name).unwrap_or_default().as_millisecond()),
            user: User { name, ..User::default() },
            issuer: provider.issuer.to_string(),
            subject,
            missing_groups: claims.missing_groups(&provider.settings),
            began: Timestamp::now().as_millisecond(),
        };
        let bytes_left = MAX_SESSION_BYTES.saturating_sub(json!(session).to_string().len());
        let count = groups.len();
        let mut relevance = self.bindings.relevance_of(&groups, namespace);
        for (_, relevance) in groups.iter().zip(&mut relevance).filter(|(group, _)| self.hubs.name_group(group)) {
            *relevance = Relevance::BoundHere;
        }
        session.user.groups = groups::fit(groups, relevance, bytes_left);
        if session.user.groups.len() < count {
            session.missing_groups = Some(MissingGroups::Dropped(count - session.user.groups.len()));
        }
        Ok(session.with_id())
    }

    pub(super) fn time_left(&self, session: &Session) -> Duration {
        let Ok(keyring) = self.key_store.keyring() else { return Duration::ZERO };
        Timestamp::now().duration_until(session.end(&keyring, self.session_time)).try_into().unwrap_or_default()
    }

    /// Returns the session in the cookie of a request to this origin, unless the session has ended. Fails if there is a
    /// cookie and this replica cannot tell whether its user has logged out.
    pub(in crate::gate) fn session(&self, origin: &str, headers: &HeaderMap) -> Result<Option<Arc<Session>>, Refusal> {
        cookies::get(headers, COOKIE).map_or(Ok(None), |cookie| self.session_in(origin, cookie))
    }

    pub(in crate::gate) fn session_in(&self, origin: &str, cookie: &str) -> Result<Option<Arc<Session>>, Refusal> {
        Ok(self.key_store.keyring()?.session(origin, cookie, self.session_time, Timestamp::now()))
    }

    /// Returns the user of a cookie, unless that user has logged out since. The cookie may have expired, since the same
    /// login can last longer on another host: `--gate-session-time` may have changed, or a clock may be wrong.
    pub(super) fn user_to_log_out(&self, origin: &str, headers: &HeaderMap) -> Result<Option<String>, Refusal> {
        let Some(cookie) = cookies::get(headers, COOKIE) else { return Ok(None) };
        let keyring = self.key_store.keyring()?;
        let session = keyring.decrypt::<Session>(origin, cookie).map(|(session, _)| session);
        Ok(session.filter(|session| !session.is_logged_out(&keyring)).map(|session| session.user.name))
    }

    pub(super) fn set_session(&self, origin: &str, session: &Session, response: &mut Response) -> Result<(), Refusal> {
        cookies::set(response, COOKIE, &self.key_store.seal(origin, session, self.time_left(session))?, None);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const HOUR: Duration = Duration::from_secs(3600);
    const START: Timestamp = Timestamp::constant(1_900_000_000, 0);

    #[test]
    fn a_cached_session_still_ends_on_time_and_opens_for_one_origin() {
        let changes = Keyring::default().due_changes(START, HOUR, HOUR);
        let keyring = Keyring::read(&changes.into_iter().map(|(name, key)| (name, key.unwrap())).collect());
        let session = Session { began: START.as_millisecond(), ..Session::default() };
        // The cookie's own expiry or the setting ends it, whichever comes first.
        for (cookie_life, session_time) in [(HOUR, 2 * HOUR), (2 * HOUR, HOUR)] {
            let cookie = keyring.seal("a", &session, START + cookie_life, START).unwrap();
            let opens = |origin, now| keyring.session(origin, &cookie, session_time, now).is_some();
            assert!(opens("a", START) && opens("a", START + HOUR / 2));
            assert!(!opens("b", START));
            assert!(!opens("a", START + HOUR));
        }
    }

    #[test]
    fn a_logout_ends_the_sessions_from_before_it_whatever_the_clocks_say() {
        let millis = |time: Timestamp| time.as_millisecond();
        let keyring =
            Keyring::read(&Keyring::default().logouts([""], START).into_iter().map(|(k, v)| (k, v.unwrap())).collect());
        for (case, began, last_logout, has_ended) in [
            ("it began earlier on a clock that is ahead", START + HOUR, Some(0), true),
            ("it began later on a clock that is behind", START - HOUR, Some(millis(START)), false),
            ("it began earlier in release 0.2.0", START, None, true),
            ("it began later in release 0.2.0", START + HOUR, None, false),
        ] {
            let session = Session { began: millis(began), last_logout, ..Session::default() };
            assert_eq!(session.is_logged_out(&keyring), has_ended, "{case}");
        }
    }
}
