//! What the gate knows of a UserServer, besides what it knows of any workspace.

use jiff::Timestamp;
use maud::{Markup, html};

use crate::framework::dynamic::AnyParent;
use crate::framework::finding::shorten;
use crate::gate::cluster::{GatedWorkspace, Software};
use crate::gate::login::session::User;
use crate::gate::pages::{Shown, time};
use crate::k8s::meta;
use crate::k8s::read::decode;
use crate::kinds::hub::api::{Image, Size, UserServerStatus};
use crate::kinds::hub::usage::month_of;
use crate::kinds::hub::{ANY_CASE, Choice, Hub, LAST_HELP, SAFE_START, UserServer};
use crate::workspace::lifecycle::LAST_ACTIVITY;

/// A user's place in a Hub.
pub struct Seat {
    pub hub: String,
    pub(super) owner_id: String,
    pub(super) is_bound_in_any_case: bool,
    pub(super) image: String,
    pub(super) size: String,
    pub(super) last_used: Option<Timestamp>,
    is_safe: bool,
    last_help: Option<Help>,
    /// Only the present run and the present month are kept.
    usage: UserServerStatus,
}

/// Whom a server is for. The directory finds a user's server by this, however many servers their Hub has.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Holder {
    /// The user with this id owns it.
    Id(String),
    /// It waits for the first login of a user with this name, which is given in lower case.
    Name(String),
}

impl GatedWorkspace {
    /// Returns `None` for a workspace that is not in a Hub.
    pub fn holder(&self) -> Option<Holder> {
        let id = &self.seat.as_ref()?.owner_id;
        Some(if id.is_empty() { Holder::Name(self.owner.to_lowercase()) } else { Holder::Id(id.clone()) })
    }

    pub(super) fn is_in(&self, hub: &Hub) -> bool {
        self.seat.as_ref().is_some_and(|seat| seat.hub == hub.name())
    }
}

/// An act of somebody other than the owner.
struct Help {
    time: Timestamp,
    verb: String,
    helper: String,
}

impl Seat {
    /// Returns `None` for a workspace of any other kind.
    pub fn of(parent: &dyn AnyParent) -> Option<Box<Self>> {
        let server: &UserServer = parent.as_any().downcast_ref()?;
        let month = month_of(Timestamp::now());
        let usage = server.status.usage.iter().filter(|used| used.month >= month).cloned().collect();
        Some(Box::new(Self {
            hub: server.spec.hub.clone(),
            owner_id: server.spec.owner.id.clone(),
            is_bound_in_any_case: server.annotation(ANY_CASE).is_some(),
            image: server.spec.image.clone(),
            size: server.spec.size.clone(),
            last_used: server.annotation(LAST_ACTIVITY).and_then(meta::time).or(meta::time(&server.status.last_used)),
            is_safe: server.annotation(SAFE_START).is_some(),
            last_help: server.annotation(LAST_HELP).and_then(Help::parse),
            usage: UserServerStatus { run: server.status.run.clone(), usage, ..UserServerStatus::default() },
        }))
    }

    pub fn is_owned_by(&self, user: &User) -> bool {
        !self.owner_id.is_empty() && self.owner_id == user.id
    }

    pub(super) fn seconds_this_month(&self, now: Timestamp) -> i64 {
        let month = month_of(now);
        self.usage.usage_until(now).iter().filter(|used| used.month == month).map(|used| used.seconds).sum()
    }

    /// Returns what users call the program that a start would run.
    pub fn program<'a>(&self, hub: &'a Hub) -> Option<&'a str> {
        Image::resolved(&hub.spec, &self.image).map(Image::program_name)
    }

    /// Returns the image and the size that a start would run.
    pub fn software(&self, hub: &Hub) -> Software {
        let image = Image::resolved(&hub.spec, &self.image).map_or("", |image| &image.image);
        let resources = Size::resolved(&hub.spec, &self.size).map(|size| decode(&size.resources_in(&hub.spec)));
        Software::new(image, &resources.unwrap_or_default())
    }
}

impl Help {
    fn parse(text: &str) -> Option<Self> {
        let (time, rest) = text.split_once(' ')?;
        let (verb, helper) = rest.split_once(' ')?;
        Some(Self { time: meta::time(time)?, verb: shorten(verb, 20), helper: shorten(helper, 256) })
    }

    fn what_was_done(&self) -> &'static str {
        match self.verb.as_str() {
            "open" => "opened it",
            "start" => "started it",
            "stop" => "stopped it",
            "restart" | "safe-start" => "restarted it",
            _ => "changed how long it is kept running",
        }
    }
}

impl Shown {
    /// Returns what only a user's server in a Hub has to say.
    pub(in crate::gate) fn seat_notes(&self) -> Markup {
        let Some(seat) = &self.workspace.seat else { return html! {} };
        html! {
            @if seat.is_safe && !self.standing.is_off() {
                p { "This is a safe start, which ignores the settings and packages in the home. Mend those, and then restart it." }
            }
            @if let Some(hub) = &self.hub { (gone::<Image>(hub, &seat.image)) (gone::<Size>(hub, &seat.size)) }
            @if let Some(help) = &seat.last_help {
                p.quiet { (help.helper) " " (help.what_was_done()) " " (time::ago(help.time, self.now)) "." }
            }
        }
    }
}

fn gone<C: Choice>(hub: &Hub, chosen: &str) -> Markup {
    html! {
        @if !chosen.is_empty() && C::named(&hub.spec, chosen).is_none() {
            p { "The " (C::FIELD) " “" (chosen) "” is no longer offered, so the next start uses another." }
        }
    }
}
