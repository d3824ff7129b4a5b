//! Carries a login from the login host to a namespace's, which cannot see the other's cookies.
//!
//! The namespace's host gives the browser a nonce in a cookie, and sends it off with an errand that has the same. The
//! login host sends it back with a ticket. Both are sealed, so no caller chooses where a browser is sent.

use std::time::Duration;

use axum::response::Response;
use openidconnect::CsrfToken;
use serde::{Deserialize, Serialize};

use super::PATIENCE;
use super::cookies;
use crate::gate::limits::Digest;
use crate::gate::login::keyring::Sealed;
use crate::gate::login::session::Session;
use crate::gate::pages::{LOGIN, REDEEM};
use crate::gate::refusal::Refusal;
use crate::gate::visit::{Visit, url_with};
use crate::gate::{Gate, pages};
use http::HeaderMap;

const NONCE: &str = "nonce";
const TICKET_LIFE: Duration = Duration::from_secs(60);

#[derive(Serialize, Deserialize)]
pub struct Errand {
    namespace: String,
    /// The path and the query that were asked for.
    target: String,
    nonce: String,
}

impl Sealed for Errand {
    const PURPOSE: &str = "errand";
}

#[derive(Serialize, Deserialize)]
struct Ticket {
    id: String,
    session: Session,
    errand: Errand,
}

impl Sealed for Ticket {
    const PURPOSE: &str = "ticket";
}

fn random() -> String {
    CsrfToken::new_random().into_secret()
}

impl Gate {
    pub(in crate::gate) fn send_to_login(&self, namespace: &str, visit: &Visit) -> Result<Response, Refusal> {
        self.provider.as_ref().ok_or(Refusal::NoProvider)?;
        // Tabs that log in at once share the nonce.
        let known = cookies::get(visit.headers, NONCE).filter(|nonce| (16..=64).contains(&nonce.len()));
        let nonce = known.map_or_else(random, str::to_owned);
        let errand = Errand {
            namespace: namespace.to_owned(),
            target: format!("/{}", visit.return_target().strip_prefix('/').unwrap_or_default()),
            nonce,
        };
        let home = self.domain.home();
        let mut response = pages::redirect(&url_with(&home, LOGIN, "to", &self.vault.seal(&home, &errand, PATIENCE)?))?;
        cookies::set(&mut response, NONCE, &errand.nonce, Some(PATIENCE + TICKET_LIFE));
        Ok(response)
    }

    /// Returns the errand with which a browser has come to the login host.
    pub(super) fn errand(&self, sealed: &str) -> Result<Errand, Refusal> {
        let stale = || Refusal::LoginFailed("This link is out of date. Open the workspace's own address.".to_owned());
        self.vault.open(&self.domain.home(), sealed).ok_or_else(stale)
    }

    /// Sends a user who has logged in to where they were going.
    pub(super) fn send_on(&self, session: Session, errand: Option<Errand>) -> Result<Response, Refusal> {
        let Some(errand) = errand else { return pages::redirect(&format!("{}/", self.domain.home())) };
        let origin = self.domain.origin(&errand.namespace);

        let ticket = self.vault.seal(&origin, &Ticket { id: random(), session, errand }, TICKET_LIFE)?;
        pages::redirect(&url_with(&origin, REDEEM, "ticket", &ticket))
    }

    /// Trades a ticket for this host's session cookie.
    pub(in crate::gate) async fn redeem(
        &self,
        sealed: &str,
        origin: &str,
        headers: &HeaderMap,
    ) -> Result<Response, Refusal> {
        let ticket = self.vault.open::<Ticket>(origin, sealed);
        let nonce = cookies::get(headers, NONCE);
        let has_session = self.session(origin, headers).is_some();
        let target = ticket.as_ref().map(|ticket| format!("{origin}{}", ticket.errand.target));
        let mut response = pages::redirect(&target.unwrap_or_else(|| format!("{}/", self.domain.home())))?;
        match &ticket {
            Some(ticket) if nonce == Some(&ticket.errand.nonce) && self.spend(ticket).await => {
                self.set_session(origin, &ticket.session, &mut response)?;
                cookies::remove(&mut response, NONCE);
                Ok(response)
            }
            // Another tab has logged in meanwhile, or has replaced the nonce. The target then opens, or begins again.
            _ if has_session => Ok(response),
            Some(ticket) if nonce.is_some_and(|nonce| nonce != ticket.errand.nonce) => Ok(response),
            _ => Err(Refusal::LoginFailed(
                "Its last step is out of date, or this browser refuses cookies. Open the workspace again.".to_owned(),
            )),
        }
    }

    /// Returns whether this is the ticket's first use.
    async fn spend(&self, ticket: &Ticket) -> bool {
        let mut is_first = false;
        let mark = async {
            is_first = true;
            ((), TICKET_LIFE)
        };
        self.spent.get(Digest::of([&ticket.id]), mark).await;
        is_first
    }
}
