//! The button with which a member starts their own server, and the choices above it.

use maud::{Markup, html};

use super::Seat;
use super::own_server::choose;
use crate::gate::Gate;
use crate::gate::cluster::Software;
use crate::gate::login::session::User;
use crate::gate::pages::{Action, Button, Subject};
use crate::gate::refusal::Refusal;
use crate::k8s::read::decode;
use crate::kinds::hub::api::{Image, Size};
use crate::kinds::hub::{Choice, Hub};

/// Where a start form is, and where it leads.
pub struct StartPlace<'a> {
    /// The origin, and the path and query, of the page.
    pub origin: &'a str,
    pub page: &'a str,
    /// A path in the server, which may not exist yet, or a whole URL.
    pub next: &'a str,
    /// Whether the page is only there to be passed through.
    pub is_on_the_way: bool,
}

impl Gate {
    pub(in crate::gate) fn start_form(
        &self,
        user: &User,
        hub: &Hub,
        seat: Option<&Seat>,
        place: StartPlace,
    ) -> Result<Markup, Refusal> {
        let fields = html! {
            (choices::<Image>(user, hub, seat.map_or("", |seat| &seat.image), "Software", |image| image.program_name().to_owned()))
            (choices::<Size>(user, hub, seat.map_or("", |seat| &seat.size), "Size", |size| {
                Software::new("", &decode(&size.resources_in(&hub.spec))).size.into()
            }))
        };
        let token = self.seal_action(user, Action::Start, Subject::of_hub(hub), place.origin, place.next.to_owned())?;
        Ok(Button {
            action: Action::Start,
            token,
            title: hub.title(),
            page: place.page,
            is_on_the_way: place.is_on_the_way,
        }
        .with(fields))
    }
}

/// Returns a group of radio buttons, unless the user has nothing to choose.
fn choices<C: Choice>(user: &User, hub: &Hub, last: &str, legend: &str, describe: impl Fn(&C) -> String) -> Markup {
    let offered = C::offered(&hub.spec, &user.groups);
    let preset = choose::<C>(user, hub, "", last).map_or("", C::name);
    let is_withdrawn = preset != last && C::named(&hub.spec, last).is_some();
    html! {
        @if is_withdrawn { p { "The " (C::FIELD) " “" (last) "” is no longer offered to you." } }
        @if offered.len() > 1 {
            fieldset {
                legend { (legend) }
                @for choice in offered {
                    label {
                        input type="radio" name=(C::FIELD) value=(choice.name()) checked[choice.name() == preset];
                        span { (choice.title()) @if describe(choice) != choice.title() { small { (describe(choice)) } } }
                    }
                }
            }
        }
    }
}
