//! Who a caller is, and the cookie that says so to one host.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use axum::response::Response;
use http::HeaderMap;
use jiff::Timestamp;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::cookies;
use super::keyring::{Keyring, Sealed};
use crate::gate::Gate;
use crate::gate::limits::Digest;
use crate::gate::refusal::Refusal;

pub const COOKIE: &str = "session";
const MAX_CACHED_SESSIONS: usize = 8192;

/// A user as the API server is to know them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct User {
    pub name: String,
    pub groups: Vec<String>,
}

/// A login. It holds none of the provider's tokens.
#[derive(Clone, Serialize, Deserialize)]
pub struct Session {
    pub user: User,
    /// The time of the login, in milliseconds since 1970.
    began: i64,
}

impl Sealed for Session {
    const PURPOSE: &str = "session";
}

impl Session {
    fn began(&self) -> Timestamp {
        Timestamp::from_millisecond(self.began).unwrap_or_default()
    }

    /// Returns when the session ends. For a user who has logged out since the login, that is in the past.
    fn end(&self, keyring: &Keyring, session_time: Duration) -> Timestamp {
        match keyring.logged_out(&self.user.name) {
            Some(logout) if self.began() <= logout => Timestamp::UNIX_EPOCH,
            _ => self.began() + session_time,
        }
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
        let session = Arc::new(session);
        cache.insert(key, (session.clone(), end));
        (now < end).then_some(session)
    }
}

impl Gate {
    /// Begins a session. Its start is set after the user's last logout, even if the replica that recorded the logout
    /// has a clock that is ahead.
    pub(super) fn begin_session(&self, user: User) -> Session {
        let logout = self.key_store.keyring().logged_out(&user.name).unwrap_or_default();
        Session { user, began: Timestamp::now().as_millisecond().max(logout.as_millisecond() + 1) }
    }

    pub(super) async fn end_sessions(&self, session: &Session) -> Result<(), Refusal> {
        self.key_store.log_out(&session.user.name, session.began().max(Timestamp::now())).await
    }

    pub(super) fn time_left(&self, session: &Session) -> Duration {
        let end = session.end(&self.key_store.keyring(), self.session_time);
        Timestamp::now().duration_until(end).try_into().unwrap_or_default()
    }

    /// Returns the session in the cookie of a request to this origin, unless the session has ended.
    pub(in crate::gate) fn session(&self, origin: &str, headers: &HeaderMap) -> Option<Arc<Session>> {
        self.session_in(origin, cookies::get(headers, COOKIE)?)
    }

    /// Returns the session in this cookie value, unless the session has ended.
    pub(in crate::gate) fn session_in(&self, origin: &str, cookie: &str) -> Option<Arc<Session>> {
        self.key_store.keyring().session(origin, cookie, self.session_time, Timestamp::now())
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
        let session = Session { user: User::default(), began: START.as_millisecond() };
        // The cookie's own expiry or the setting ends it, whichever comes first.
        for (cookie_life, session_time) in [(HOUR, 2 * HOUR), (2 * HOUR, HOUR)] {
            let cookie = keyring.seal("a", &session, START + cookie_life, START).unwrap();
            let opens = |origin, now| keyring.session(origin, &cookie, session_time, now).is_some();
            assert!(opens("a", START) && opens("a", START + HOUR / 2));
            assert!(!opens("b", START));
            assert!(!opens("a", START + HOUR));
        }
    }
}
