//! The login host's part of a login: sending the browser to the provider, taking it back, and logging out. `tickets`
//! carries a login on to a namespace's host.
//!
//! Any step may have gone stale, as in a restored tab or after the Back button. The browser then goes on if it is logged
//! in, and starts the login again if it is not. Either way it ends at the address that it asked for.

mod claims;
pub mod cookies;
pub mod groups;
pub mod jwt;
pub mod keyring;
mod provider;
mod return_to;
pub mod session;
mod tickets;

use std::sync::Arc;
use std::time::Duration;

use axum::response::Response;
use http::HeaderMap;
use openidconnect::CsrfToken;
use serde::{Deserialize, Serialize};
use tracing::info;

use self::claims::Claims;
use self::keyring::Sealed;
pub use self::provider::Provider;
use self::provider::{Challenge, ExchangeError};
use self::return_to::{RETURN_TO_TTL, ReturnTo, Reuse};
use self::session::Session;
use super::limits::Digest;
use super::pages::WayOut;
use super::refusal::Refusal;
use super::{Gate, pages};
use crate::framework::finding::shorten;

/// How long a user may take at the provider. After that the login starts again, and the provider usually just confirms it.
const LOGIN_TIMEOUT: Duration = Duration::from_secs(15 * 60);
/// Each pending login has its own cookie, named with this prefix and its id, so that tabs do not disturb each other.
const PENDING_LOGIN: &str = "login-";
const MAX_PENDING_LOGINS: usize = 12;
/// A browser has this cookie from a logout until the next login. It makes the gate tell the provider to ask for
/// credentials again.
const LOGGED_OUT: &str = "logged-out";
const TOO_MANY_RESTARTS: &str = "It was started several times, and never came through. Check that this browser allows cookies. \
    If it does, the login provider keeps failing.";

/// The `state` that the provider hands back.
#[derive(Serialize, Deserialize)]
struct LoginState {
    id: String,
    return_to: ReturnTo,
}

impl Sealed for LoginState {
    const PURPOSE: &str = "state";
}

/// The cookie that ties a `state` to the browser which began that login.
#[derive(Serialize, Deserialize)]
struct PendingLogin {
    id: String,
    challenge: Challenge,
}

impl Sealed for PendingLogin {
    const PURPOSE: &str = "pending-login";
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

fn random_id() -> String {
    CsrfToken::new_random().into_secret()
}

impl Gate {
    /// `to` is the sealed return address. Without one that opens, the login ends at the home page.
    pub(super) async fn login(&self, to: Option<&str>, headers: &HeaderMap) -> Result<Response, Refusal> {
        let return_to = to.and_then(|sealed| self.key_store.open(&self.domain.home(), sealed));
        self.continue_login(return_to.unwrap_or(ReturnTo::home(Reuse::Session)), headers).await
    }

    async fn continue_login(&self, return_to: ReturnTo, headers: &HeaderMap) -> Result<Response, Refusal> {
        // A namespace's cookie ends when this session does. So a session that is half over is renewed before the user
        // starts more work on it.
        let is_usable = |session: &Arc<Session>| {
            return_to.reuse == Reuse::Session && self.time_left(session) > self.session_time / 2
        };
        match self.session(&self.domain.home(), headers)?.filter(is_usable) {
            Some(session) => self.send_back(Arc::unwrap_or_clone(session), return_to, false, headers),
            None => self.send_to_provider(return_to, headers).await,
        }
    }

    async fn send_to_provider(&self, return_to: ReturnTo, headers: &HeaderMap) -> Result<Response, Refusal> {
        let provider = self.provider.as_ref().ok_or(Refusal::NoProvider)?;
        let home = self.domain.home();
        let id = random_id();
        let must_ask = return_to.reuse == Reuse::Nothing || has_logged_out(headers);
        let state = self.key_store.seal(&home, &LoginState { id: id.clone(), return_to }, RETURN_TO_TTL)?;
        let (url, challenge) = provider.begin(&keyring::to_url_safe(&state), must_ask).await?;
        let mut response = pages::redirect(&url)?;
        let earlier: Vec<_> = cookies::all(headers).filter(|(name, _)| name.starts_with(PENDING_LOGIN)).collect();
        // A browser sends its oldest cookies first, and those are the ones to remove.
        for (name, _) in earlier.iter().rev().skip(MAX_PENDING_LOGINS - 1) {
            cookies::remove(&mut response, name);
        }
        let name = format!("{PENDING_LOGIN}{id}");
        let sealed = self.key_store.seal(&home, &PendingLogin { id, challenge }, LOGIN_TIMEOUT)?;
        cookies::set(&mut response, &name, &sealed, Some(LOGIN_TIMEOUT));
        Ok(response)
    }

    pub(super) async fn callback(&self, query: Callback, headers: &HeaderMap) -> Result<Response, Refusal> {
        let home = self.domain.home();
        let Some(LoginState { id, return_to }) = self.key_store.open(&home, &keyring::from_url_safe(&query.state))
        else {
            self.metrics.count_login("stale");
            // Starting again would loop for ever with a provider that damages `state`.
            return match self.session(&home, headers)? {
                Some(_) => pages::redirect(&format!("{home}/")),
                None => {
                    self.refuse_login(&Refusal::LoginFailed("This link is out of date.".into()), &ReturnTo::default())
                }
            };
        };
        let cookie = format!("{PENDING_LOGIN}{id}");
        let pending = cookies::get(headers, &cookie).and_then(|sealed| self.key_store.open(&home, sealed));
        let claims = match pending.filter(|pending: &PendingLogin| pending.id == id) {
            Some(pending) => self.fetch_claims(pending, query).await,
            None => Err(ExchangeError::StaleCode),
        };
        let outcome = match claims {
            Ok(claims) => self.finish_login(&claims, &return_to, headers).await.map(Some),
            Err(ExchangeError::StaleCode) => Ok(None),
            Err(ExchangeError::Refused(refusal)) => Err(refusal),
        };
        let mut response = match outcome {
            Ok(Some(response)) => {
                self.metrics.count_login("done");
                response
            }
            Ok(None) => {
                self.metrics.count_login("stale");
                self.restart_login(&return_to, headers).await?
            }
            Err(refusal) => {
                self.metrics.count_login(refusal.code());
                self.refuse_login(&refusal, &return_to)?
            }
        };
        cookies::remove(&mut response, &cookie);
        Ok(response)
    }

    async fn restart_login(&self, return_to: &ReturnTo, headers: &HeaderMap) -> Result<Response, Refusal> {
        match return_to.restarted() {
            Some(mut again) => {
                // The provider has asked for credentials by now, and knows who the new user is.
                if again.reuse == Reuse::Nothing {
                    again.reuse = Reuse::ProvidersSession;
                }
                self.continue_login(again, headers).await
            }
            None => self.refuse_login(&Refusal::LoginFailed(TOO_MANY_RESTARTS.to_owned()), return_to),
        }
    }

    /// Returns a page whose link starts a new login for the same address.
    fn refuse_login(&self, refusal: &Refusal, return_to: &ReturnTo) -> Result<Response, Refusal> {
        let is_about_the_user = matches!(refusal, Refusal::LoginFailed(_));
        let url = &self.login_url(&return_to.anew(if is_about_the_user { Reuse::Nothing } else { return_to.reuse }))?;
        let way_out =
            if is_about_the_user { WayOut::SwitchUser { url, groups: None } } else { WayOut::TryAgain { url } };
        Ok(self.refused_page(refusal, Some(way_out)))
    }

    /// The caller may be anybody until this has succeeded. So its failures are logged only now and then, and never
    /// with the caller's text.
    async fn fetch_claims(&self, pending: PendingLogin, query: Callback) -> Result<Claims, ExchangeError> {
        let provider = self.provider.as_ref().ok_or(Refusal::NoProvider)?;
        let log = |cause: &str| {
            if self.login_log_limit.allows() {
                info!(cause, "login refused");
            }
        };
        let Some(code) = query.code else {
            let error = query.error.unwrap_or_default();
            // Keycloak sends the first of these for a login form that was left open too long.
            if ["temporarily_unavailable", "login_required"].contains(&error.as_str()) {
                log(&error);
                return Err(ExchangeError::StaleCode);
            }
            let known = ["access_denied", "invalid_request", "invalid_scope", "unauthorized_client", "server_error"];
            log(known.into_iter().find(|known| *known == error).unwrap_or("the provider sent an error"));
            let said = shorten(&query.error_description.unwrap_or(error), 300);
            return Err(Refusal::LoginFailed(format!("The provider refused it: {said}")).into());
        };
        // A return that is replayed costs the provider nothing.
        if !self.finished_logins.is_first_use(Digest::of([&pending.id]), LOGIN_TIMEOUT).await {
            return Err(ExchangeError::StaleCode);
        }
        provider.finish(pending.challenge, &code).await.inspect_err(|error| match error {
            ExchangeError::StaleCode => log("the provider does not accept the code (invalid_grant)"),
            ExchangeError::Refused(refusal) => log(&refusal.message()),
        })
    }

    async fn finish_login(
        &self,
        claims: &Claims,
        return_to: &ReturnTo,
        headers: &HeaderMap,
    ) -> Result<Response, Refusal> {
        let provider = self.provider.as_ref().ok_or(Refusal::NoProvider)?;
        let settings = &provider.settings;
        let groups = groups::describe(&claims.groups(settings), claims.missing_groups(settings));
        let session = self.begin_session(provider, claims, &return_to.namespace).await.inspect_err(|refusal| {
            let user = claims.name(settings).map(|name| shorten(&name, 300));
            info!(user, groups, claims = claims.names(), cause = refusal.message(), "login refused");
        })?;
        let home = self.domain.home();
        // The other hosts may still have the cookies of this browser's previous user, which the new user must not get.
        if let Some(previous) = self.user_to_log_out(&home, headers)?.filter(|previous| *previous != session.user.name)
        {
            self.key_store.log_out(&previous).await?;
            info!(user = previous, "logout");
        }
        info!(user = session.user.name, sub = session.subject, groups, "login");
        self.bind_servers(&session.user).await;
        let mut response = self.send_back(session.clone(), return_to.clone(), true, headers)?;
        self.set_session(&home, &session, &mut response)?;
        cookies::remove(&mut response, LOGGED_OUT);
        Ok(response)
    }

    /// The cookie stays if the logout cannot be recorded, so that the user can try again.
    pub(super) async fn logout(&self, headers: &HeaderMap) -> Result<Response, Refusal> {
        let home = self.domain.home();
        let record = async {
            if let Some(user) = self.user_to_log_out(&home, headers)? {
                self.key_store.log_out(&user).await?;
                info!(user, "logout");
            }
            Ok::<_, Refusal>(())
        };
        if record.await.is_err() {
            return Ok(self.refused_page(&Refusal::LogoutFailed, Some(WayOut::RetryLogout)));
        }
        let mut response = pages::redirect(&format!("{home}/"))?;
        cookies::remove(&mut response, session::COOKIE);
        cookies::set(&mut response, LOGGED_OUT, "1", Some(Duration::from_secs(30 * 86400)));
        Ok(response)
    }
}
