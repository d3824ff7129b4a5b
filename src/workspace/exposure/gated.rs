//! Routes while the gate is on. A workspace behind the gate has none, and no other route may match the gate's hosts.

use super::live::LiveRoute;
use super::{Exposure, Route};
use crate::framework::cause::Reason;
use crate::framework::plan::{Obstacle, Plan, Safeguard};
use crate::workspace::gated::Gated;

/// The part whose obstacles concern only a route. No part of a kind's own can have this name.
pub(super) const ROUTE: &str = "/route";

impl Exposure {
    /// Returns the gate, if the kind is behind it.
    pub fn gate(&self) -> Option<&Gated> {
        self.gated.as_ref().filter(|gated| gated.is_included)
    }

    /// Whether the gate takes the place of this route. The operator may have let guests in without it.
    pub(super) fn is_replaced_by_the_gate(&self, may_be_for_guests: bool, live: Option<&LiveRoute>) -> bool {
        self.gate().is_some() && !self.login.is_waived(may_be_for_guests, live)
    }

    /// Whether a route would get requests for the gate's hosts, and their cookies.
    pub fn trespasses<'a>(&self, gateways: &[String], hosts: impl Iterator<Item = &'a str>) -> bool {
        self.gated.as_ref().is_some_and(|gated| gated.shares_a_host(gateways, hosts))
    }

    /// Whether the gate lets this route be planned. If its host is the obstacle, the plan is told so.
    pub(super) fn gate_allows(&self, route: &Route, live: Option<&LiveRoute>, plan: &mut Plan) -> bool {
        let Some(gated) = &self.gated else { return true };
        let must_go = live.is_some_and(|live| self.must_go(live, route.is_for_guests));
        if must_go || self.is_replaced_by_the_gate(route.is_for_guests, live) {
            return false;
        }
        if !self.trespasses(&route.gateways, route.hosts.iter().map(String::as_str)) {
            return true;
        }
        let message = format!(
            "it is not behind the gate, so it gets no route that matches {} or a host below that. Give it a host of its own, or put its kind behind the gate",
            gated.domain.name
        );
        let cause = Reason::OfKind("HostReserved").because(message);
        plan.obstacles.push(Obstacle { part: Some(ROUTE.to_owned()), cause });
        plan.safeguards.extend(self.backend.map(|backend| Safeguard::Delete(backend.resource(), route.name.clone())));
        false
    }

    /// Whether the route leads to a workspace without the gate, or leads the gate's cookies to a pod.
    pub(super) fn must_go(&self, live: &LiveRoute, may_be_for_guests: bool) -> bool {
        self.is_replaced_by_the_gate(may_be_for_guests, Some(live)) || self.trespasses(&live.gateways(), live.hosts())
    }
}
