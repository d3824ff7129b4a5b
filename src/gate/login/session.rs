//! Who a caller is, and the cookie that says so to one host.

use std::time::Duration;

use axum::response::Response;
use http::HeaderMap;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::cookies;
use super::keyring::Sealed;
use crate::gate::Gate;
use crate::gate::refusal::Refusal;

pub const COOKIE: &str = "session";

/// A user as the API server is to know them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct User {
    pub name: String,
    pub groups: Vec<String>,
}

/// It holds no token of the provider's.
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
}

impl Gate {
    /// Begins a session, which comes after the user's last logout even if another replica's clock is ahead.
    pub(super) fn begin_session(&self, user: User) -> Session {
        let logout = self.vault.keyring().logged_out(&user.name).unwrap_or_default();
        Session { user, began: Timestamp::now().as_millisecond().max(logout.as_millisecond() + 1) }
    }

    pub(super) async fn end_sessions(&self, session: &Session) -> Result<(), Refusal> {
        self.vault.log_out(&session.user.name, session.began().max(Timestamp::now())).await
    }

    pub(super) fn time_left(&self, session: &Session) -> Duration {
        if self.vault.keyring().logged_out(&session.user.name).is_some_and(|logout| session.began() <= logout) {
            return Duration::ZERO;
        }
        Timestamp::now().duration_until(session.began() + self.session_time).try_into().unwrap_or_default()
    }

    /// Returns the session that a request to this origin has, if that still lasts.
    pub(in crate::gate) fn session(&self, origin: &str, headers: &HeaderMap) -> Option<Session> {
        self.session_in(origin, cookies::get(headers, COOKIE)?)
    }

    /// Does the same with the value of the cookie.
    pub(in crate::gate) fn session_in(&self, origin: &str, cookie: &str) -> Option<Session> {
        let session = self.vault.open(origin, cookie)?;
        (!self.time_left(&session).is_zero()).then_some(session)
    }

    pub(super) fn set_session(&self, origin: &str, session: &Session, response: &mut Response) -> Result<(), Refusal> {
        cookies::set(response, COOKIE, &self.vault.seal(origin, session, self.time_left(session))?, None);
        Ok(())
    }
}
