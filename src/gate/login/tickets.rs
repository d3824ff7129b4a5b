//! Carries a login from the login host to a namespace's host, since neither can see the other's cookies.
//!
//! The namespace's host gives the browser a nonce in a cookie, and sends it to the login host with a return address
//! that holds the same nonce. The login host sends it back with a ticket. The return address and the ticket are sealed,
//! so no caller can choose where a browser is sent.

use std::time::Duration;

use axum::response::Response;
use http::HeaderMap;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::keyring::Sealed;
use super::return_to::{self, KEEP_AFTER_LOGIN, KEEP_DURING_LOGIN, RETURN_TO_TTL, ReturnTo, Reuse};
use super::session::Session;
use super::{LOGIN_TIMEOUT, TOO_MANY_RESTARTS, cookies, random_id};
use crate::gate::limits::Digest;
use crate::gate::pages::{LOGIN, REDEEM, WayOut};
use crate::gate::refusal::Refusal;
use crate::gate::request_head::url_with;
use crate::gate::{Gate, pages};

const NONCE: &str = "nonce";
/// A host has this cookie while its session comes straight from the provider, and has not been refused yet.
const FRESH: &str = "fresh";
const TICKET_TTL: Duration = Duration::from_secs(60);

#[derive(Serialize, Deserialize)]
struct Ticket {
    id: String,
    session: Session,
    /// Whether the session was made for this very return address, and so has the groups that matter there.
    is_fresh: bool,
    return_to: ReturnTo,
}

impl Sealed for Ticket {
    const PURPOSE: &str = "ticket";
}

impl Gate {
    /// Answers a navigation to `target` that has no session. An empty `namespace` stands for the login host.
    pub(in crate::gate) fn send_to_login(
        &self,
        namespace: &str,
        target: &str,
        headers: &HeaderMap,
    ) -> Result<Response, Refusal> {
        self.leave_for_login(ReturnTo::new(namespace, target, Reuse::Session), target, headers, pages::redirect)
    }

    /// Sends the browser through the provider, which need not ask for credentials, and back to `target`.
    pub(in crate::gate) fn renew_login(
        &self,
        namespace: &str,
        target: &str,
        headers: &HeaderMap,
    ) -> Result<Response, Refusal> {
        self.leave_for_login(
            ReturnTo::new(namespace, target, Reuse::ProvidersSession),
            target,
            headers,
            pages::redirect,
        )
    }

    /// Answers a navigation by a user who lacks the right. If the session lacks some of the user's groups, one of those
    /// may have the right, so the browser first goes through the provider again.
    pub(in crate::gate) fn deny_access(
        &self,
        namespace: &str,
        target: &str,
        headers: &HeaderMap,
        refusal: &Refusal,
    ) -> Result<Response, Refusal> {
        let Some(session) = self.session(&self.domain.origin(namespace), headers)? else { return Err(refusal.clone()) };
        let is_fresh = cookies::get(headers, FRESH).is_some();
        if (session.may_lack_groups() && !is_fresh) || self.lacks_needed_id(&session.user) {
            return self.renew_login(namespace, target, headers);
        }
        let page = |url: &str| {
            let way_out = WayOut::SwitchUser { url, groups: Some(&session.describe_groups()) };
            Ok(self.refused_page(refusal, Some(way_out)))
        };
        let mut response =
            self.leave_for_login(ReturnTo::new(namespace, target, Reuse::Nothing), target, headers, page)?;
        if is_fresh {
            cookies::remove(&mut response, FRESH);
        }
        Ok(response)
    }

    /// `respond` gets the login host's URL, for a redirect or a link. This adds the cookies that the way back needs.
    fn leave_for_login(
        &self,
        mut return_to: ReturnTo,
        target: &str,
        headers: &HeaderMap,
        respond: impl FnOnce(&str) -> Result<Response, Refusal>,
    ) -> Result<Response, Refusal> {
        self.provider.as_ref().ok_or(Refusal::NoProvider)?;
        // Tabs that log in at once share the nonce.
        let known = cookies::get(headers, NONCE).filter(|nonce| (16..=64).contains(&nonce.len()));
        return_to.nonce = known.map_or_else(random_id, str::to_owned);
        let mut response = respond(&self.login_url(&return_to)?)?;
        cookies::set(&mut response, NONCE, &return_to.nonce, Some(LOGIN_TIMEOUT + TICKET_TTL));
        return_to::keep_if_long(target, KEEP_DURING_LOGIN, headers, &mut response);
        Ok(response)
    }

    pub(super) fn login_url(&self, return_to: &ReturnTo) -> Result<String, Refusal> {
        let home = self.domain.home();
        Ok(url_with(&home, LOGIN, "to", &self.key_store.seal(&home, return_to, RETURN_TO_TTL)?))
    }

    /// Sends a user who has logged in to where they were going.
    pub(super) fn send_back(
        &self,
        session: Session,
        return_to: ReturnTo,
        is_fresh: bool,
        headers: &HeaderMap,
    ) -> Result<Response, Refusal> {
        let origin = self.domain.origin(&return_to.namespace);
        if return_to.namespace.is_empty() {
            let target = return_to.target(headers);
            let mut response = pages::redirect(&format!("{origin}{target}"))?;
            if is_fresh && session.may_lack_groups() {
                cookies::set(&mut response, FRESH, "1", Some(TICKET_TTL));
            }
            return_to::keep_if_long(&target, KEEP_AFTER_LOGIN, headers, &mut response);
            return Ok(response);
        }
        let ticket = Ticket { id: random_id(), session, is_fresh, return_to };
        pages::redirect(&url_with(&origin, REDEEM, "ticket", &self.key_store.seal(&origin, &ticket, TICKET_TTL)?))
    }

    /// Trades a ticket for this host's session cookie. A ticket that is stale still says where the browser was going.
    pub(in crate::gate) async fn redeem(
        &self,
        sealed: &str,
        origin: &str,
        headers: &HeaderMap,
    ) -> Result<Response, Refusal> {
        let Some((ticket, expiry)) = self.key_store.keyring()?.decrypt::<Ticket>(origin, sealed) else {
            return pages::redirect(&format!("{}/", self.domain.home()));
        };
        let Ticket { session, return_to, .. } = &ticket;
        let target = return_to.target(headers);
        let mut response = pages::redirect(&format!("{origin}{target}"))?;
        // This is set for a stale ticket too, or a refusal could send the browser through the provider for ever.
        if ticket.is_fresh && session.may_lack_groups() {
            cookies::set(&mut response, FRESH, "1", Some(TICKET_TTL));
        }
        let is_this_browsers = cookies::get(headers, NONCE) == Some(&return_to.nonce);
        if Timestamp::now() < expiry && is_this_browsers && self.mark_redeemed(&ticket).await {
            self.set_session(origin, session, &mut response)?;
            cookies::remove(&mut response, NONCE);
            return_to::keep_if_long(&target, KEEP_AFTER_LOGIN, headers, &mut response);
            return Ok(response);
        }
        // Another tab has logged in meanwhile, or the user has gone back.
        if self.session(origin, headers)?.is_some_and(|own| own.user.name == session.user.name) {
            return Ok(response);
        }
        let mut again = return_to.restarted().ok_or_else(|| Refusal::LoginFailed(TOO_MANY_RESTARTS.to_owned()))?;
        // The login host has the right user by now.
        again.reuse = Reuse::Session;
        self.leave_for_login(again, &target, headers, pages::redirect)
    }

    /// Returns whether this is the ticket's first use.
    async fn mark_redeemed(&self, ticket: &Ticket) -> bool {
        self.redeemed_tickets.is_first_use(Digest::of([&ticket.id]), TICKET_TTL).await
    }
}
