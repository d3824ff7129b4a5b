//! The login host's part of a login: sending the browser to the provider, taking it back, and logging out. `tickets`
//! carries a login on to a namespace's host.

mod claims;
pub mod cookies;
pub mod keyring;
mod provider;
pub mod session;
mod tickets;

use std::sync::Arc;
use std::time::Duration;

use axum::response::Response;
use http::HeaderMap;
use serde::{Deserialize, Serialize};
use tracing::info;

use self::keyring::Sealed;
use self::provider::Challenge;
pub use self::provider::Provider;
use self::session::Session;
use self::tickets::ReturnTo;
use super::refusal::Refusal;
use super::{Gate, pages};
use crate::framework::finding::shorten;

/// How long a user may take at the provider.
const LOGIN_TIMEOUT: Duration = Duration::from_secs(15 * 60);
/// Each pending login has its own cookie, named with this prefix and its `state`, so that tabs do not disturb each
/// other.
const PENDING_LOGIN: &str = "login-";
const MAX_PENDING_LOGINS: usize = 4;
/// A browser has this cookie from a logout until the next login. It makes the gate tell the provider to ask for
/// credentials again.
const LOGGED_OUT: &str = "logged-out";

#[derive(Serialize, Deserialize)]
struct PendingLogin {
    challenge: Challenge,
    return_to: Option<ReturnTo>,
}

impl Sealed for PendingLogin {
    const PURPOSE: &str = "attempt";
}

/// The query with which the provider sends a browser back.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Callback {
    state: String,
    code: Option<String>,
    error: Option<String>,
    error_description: Option<String>,
}

pub fn has_logged_out(headers: &HeaderMap) -> bool {
    cookies::get(headers, LOGGED_OUT).is_some()
}

impl Gate {
    /// `to` is the sealed return address, if a namespace's host has sent the browser here.
    pub(super) async fn login(&self, to: Option<&str>, headers: &HeaderMap) -> Result<Response, Refusal> {
        let return_to = to.map(|sealed| self.return_to(sealed)).transpose()?;
        // A namespace's cookie ends when this session does. So a session that is half over is renewed before the user
        // starts more work on it.
        let is_fresh = |session: &Arc<Session>| self.time_left(session) > self.session_time / 2;
        match self.session(&self.domain.home(), headers).filter(is_fresh) {
            Some(session) => self.send_to_return_address(Arc::unwrap_or_clone(session), return_to),
            None => self.send_to_provider(return_to, headers).await,
        }
    }

    pub(super) async fn send_to_provider(
        &self,
        return_to: Option<ReturnTo>,
        headers: &HeaderMap,
    ) -> Result<Response, Refusal> {
        let provider = self.provider.as_ref().ok_or(Refusal::NoProvider)?;
        let (url, challenge) = provider.begin(has_logged_out(headers)).await?;
        let mut response = pages::redirect(&url)?;
        let earlier: Vec<_> = cookies::all(headers).filter(|(name, _)| name.starts_with(PENDING_LOGIN)).collect();
        // A browser sends its oldest cookies first, and those are the ones to remove.
        for (name, _) in earlier.iter().rev().skip(MAX_PENDING_LOGINS - 1) {
            cookies::remove(&mut response, name);
        }
        let name = format!("{PENDING_LOGIN}{}", challenge.state);
        let sealed = self.key_store.seal(&self.domain.home(), &PendingLogin { challenge, return_to }, LOGIN_TIMEOUT)?;
        cookies::set(&mut response, &name, &sealed, Some(LOGIN_TIMEOUT));
        Ok(response)
    }

    pub(super) async fn callback(&self, query: Callback, headers: &HeaderMap) -> Result<Response, Refusal> {
        let home = self.domain.home();
        let state = query.state.clone();
        let name = format!("{PENDING_LOGIN}{state}");
        let attempt = cookies::get(headers, &name).and_then(|sealed| self.key_store.open(&home, sealed));
        let Some(PendingLogin { challenge, return_to }) =
            attempt.filter(|it: &PendingLogin| it.challenge.state == state)
        else {
            self.metrics.count_login("stale");
            return Err(Refusal::LoginFailed("It took too long, or it began in another browser. Start again.".into()));
        };
        let outcome = self.identify(challenge, query).await;
        self.metrics.count_login(outcome.as_ref().map_or_else(Refusal::code, |_| "done"));
        let session = outcome.inspect_err(|refusal| info!(cause = refusal.message(), "login refused"))?;
        info!(user = session.user.name, "login");
        let mut response = self.send_to_return_address(session.clone(), return_to)?;
        self.set_session(&home, &session, &mut response)?;
        cookies::remove(&mut response, &name);
        cookies::remove(&mut response, LOGGED_OUT);
        Ok(response)
    }

    async fn identify(&self, challenge: Challenge, query: Callback) -> Result<Session, Refusal> {
        let provider = self.provider.as_ref().ok_or(Refusal::NoProvider)?;
        let Some(code) = query.code else {
            let said = query.error_description.or(query.error).unwrap_or_default();
            return Err(Refusal::LoginFailed(format!("The provider refused it: {}", shorten(&said, 300))));
        };
        let user = provider.finish(challenge, code).await?;
        Ok(self.begin_session(claims::fit(user, |group| self.bindings.names_group(group))))
    }

    pub(super) async fn logout(&self, headers: &HeaderMap) -> Result<Response, Refusal> {
        let home = self.domain.home();
        if let Some(session) = self.session(&home, headers) {
            self.end_sessions(&session).await?;
            info!(user = session.user.name, "logout");
        }
        let mut response = pages::redirect(&format!("{home}/"))?;
        cookies::remove(&mut response, session::COOKIE);
        cookies::set(&mut response, LOGGED_OUT, "1", Some(Duration::from_secs(30 * 86400)));
        Ok(response)
    }
}
