//! Carries a login from the login host to a namespace's host, since neither can see the other's cookies.
//!
//! The namespace's host gives the browser a nonce in a cookie, and sends it to the login host with a return address
//! that holds the same nonce. The login host sends it back with a ticket. The return address and the ticket are sealed,
//! so no caller can choose where a browser is sent.

use std::time::Duration;

use axum::response::Response;
use openidconnect::CsrfToken;
use serde::{Deserialize, Serialize};

use super::LOGIN_TIMEOUT;
use super::cookies;
use crate::gate::limits::Digest;
use crate::gate::login::keyring::Sealed;
use crate::gate::login::session::Session;
use crate::gate::pages::{LOGIN, REDEEM};
use crate::gate::refusal::Refusal;
use crate::gate::request_head::{RequestHead, url_with};
use crate::gate::{Gate, pages};
use http::HeaderMap;

const NONCE: &str = "nonce";
const TICKET_LIFE: Duration = Duration::from_secs(60);

#[derive(Serialize, Deserialize)]
pub struct ReturnTo {
    namespace: String,
    /// The path and the query that were asked for.
    target: String,
    nonce: String,
}

impl Sealed for ReturnTo {
    const PURPOSE: &str = "errand";
}

#[derive(Serialize, Deserialize)]
struct Ticket {
    id: String,
    session: Session,
    return_to: ReturnTo,
}

impl Sealed for Ticket {
    const PURPOSE: &str = "ticket";
}

fn random() -> String {
    CsrfToken::new_random().into_secret()
}

impl Gate {
    pub(in crate::gate) fn send_to_login(&self, namespace: &str, request: &RequestHead) -> Result<Response, Refusal> {
        self.provider.as_ref().ok_or(Refusal::NoProvider)?;
        // Tabs that log in at once share the nonce.
        let known = cookies::get(request.headers, NONCE).filter(|nonce| (16..=64).contains(&nonce.len()));
        let nonce = known.map_or_else(random, str::to_owned);
        let return_to = ReturnTo {
            namespace: namespace.to_owned(),
            target: format!("/{}", request.return_target().strip_prefix('/').unwrap_or_default()),
            nonce,
        };
        let home = self.domain.home();
        let mut response =
            pages::redirect(&url_with(&home, LOGIN, "to", &self.key_store.seal(&home, &return_to, LOGIN_TIMEOUT)?))?;
        cookies::set(&mut response, NONCE, &return_to.nonce, Some(LOGIN_TIMEOUT + TICKET_LIFE));
        Ok(response)
    }

    /// Opens the return address with which a browser has come to the login host.
    pub(super) fn return_to(&self, sealed: &str) -> Result<ReturnTo, Refusal> {
        let stale = || Refusal::LoginFailed("This link is out of date. Open the workspace's own address.".to_owned());
        self.key_store.open(&self.domain.home(), sealed).ok_or_else(stale)
    }

    /// Sends a user who has logged in to where they were going.
    pub(super) fn send_to_return_address(
        &self,
        session: Session,
        return_to: Option<ReturnTo>,
    ) -> Result<Response, Refusal> {
        let Some(return_to) = return_to else { return pages::redirect(&format!("{}/", self.domain.home())) };
        let origin = self.domain.origin(&return_to.namespace);

        let ticket = self.key_store.seal(&origin, &Ticket { id: random(), session, return_to }, TICKET_LIFE)?;
        pages::redirect(&url_with(&origin, REDEEM, "ticket", &ticket))
    }

    /// Trades a ticket for this host's session cookie.
    pub(in crate::gate) async fn redeem(
        &self,
        sealed: &str,
        origin: &str,
        headers: &HeaderMap,
    ) -> Result<Response, Refusal> {
        let ticket = self.key_store.open::<Ticket>(origin, sealed);
        let nonce = cookies::get(headers, NONCE);
        let has_session = self.session(origin, headers).is_some();
        let target = ticket.as_ref().map(|ticket| format!("{origin}{}", ticket.return_to.target));
        let mut response = pages::redirect(&target.unwrap_or_else(|| format!("{}/", self.domain.home())))?;
        match &ticket {
            Some(ticket) if nonce == Some(&ticket.return_to.nonce) && self.mark_redeemed(ticket).await => {
                self.set_session(origin, &ticket.session, &mut response)?;
                cookies::remove(&mut response, NONCE);
                Ok(response)
            }
            // Another tab has logged in meanwhile, or has replaced the nonce. The target then either opens, or starts a
            // new login.
            _ if has_session => Ok(response),
            Some(ticket) if nonce.is_some_and(|nonce| nonce != ticket.return_to.nonce) => Ok(response),
            _ => Err(Refusal::LoginFailed(
                "Its last step is out of date, or this browser refuses cookies. Open the workspace again.".to_owned(),
            )),
        }
    }

    /// Returns whether this is the ticket's first use.
    async fn mark_redeemed(&self, ticket: &Ticket) -> bool {
        let mut is_first = false;
        let mark = async {
            is_first = true;
            ((), TICKET_LIFE)
        };
        self.redeemed_tickets.get(Digest::of([&ticket.id]), mark).await;
        is_first
    }
}
