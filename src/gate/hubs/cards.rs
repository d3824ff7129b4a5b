//! A member's Hubs, at the top of their home page.

use maud::{Markup, html};

use super::staff::staff_path;
use super::start_form::StartPlace;
use crate::gate::pages::{Controls, Place, Visit, page_of, time};
use crate::gate::refusal::Refusal;
use crate::k8s::duration;
use crate::kinds::hub::Hub;

#[derive(Default)]
pub struct Cards {
    pub rows: Vec<Markup>,
    /// Whether one of the servers is about to change its state.
    pub is_busy: bool,
}

pub async fn cards(visit: &Visit) -> Result<Cards, Refusal> {
    let gate = &*visit.gate;
    let user = visit.user();
    let mut cards = Cards::default();
    for hub in gate.hubs.of_user(user) {
        let shown = gate.own_server(user, &hub).await?.map(|server| gate.show(server));
        cards.is_busy |= shown.as_ref().is_some_and(|shown| shown.standing.is_passing());
        let controls = match &shown {
            Some(shown) => Controls { gate, user, shown, may_patch: true, place: Place::Card, back: "/" }.render()?,
            None => {
                let place = StartPlace { origin: &gate.domain.home(), page: "/", next: "/", is_on_the_way: false };
                html! { div.actions { (gate.start_form(user, &hub, None, place)?) } }
            }
        };
        cards.rows.push(html! {
            li id=(hub.metadata.uid) {
                div.about {
                    @if let Some(shown) = &shown {
                        div.heading { h2 { a href=(page_of(&shown.workspace)) { (hub.title()) } } (shown.standing.badge()) }
                        p.context { (shown.program()) " in " (hub.namespace()) }
                        p.line { (shown.line()) }
                        (shown.seat_notes())
                    } @else {
                        h2 { (hub.title()) }
                        p.line { "You get a server of your own here. Its files stay when it stops. " (run_time(&hub)) }
                    }
                    @if user.is_staff(&hub) { p { a href=(staff_path(&hub)) { "All servers" } } }
                }
                (controls)
            }
        });
    }
    Ok(cards)
}

/// Returns a sentence on the Hub's maximum run time, for a user who has no server yet whose status could give it.
pub fn run_time(hub: &Hub) -> Markup {
    let limit = duration::parse(&hub.spec.max_run_time);
    html! { @if let Some(limit) = limit { "Each run ends after " (time::length(limit)) ", even if it is busy." } }
}
