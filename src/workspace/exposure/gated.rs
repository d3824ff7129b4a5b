//! The rules for routes while the gate is on. A workspace behind the gate has no route, and no other route may match
//! the gate's hosts.

use super::live::LiveRoute;
use super::{Exposure, Route};
use crate::framework::cause::Reason;
use crate::framework::plan::{Obstacle, Plan, Safeguard};
use crate::workspace::gated::Gated;

/// The name of the plan's part for obstacles that concern only a route. None of a kind's own parts can have this name.
pub(super) const ROUTE: &str = "/route";

impl Exposure {
    /// Returns the gate, if the kind is behind it.
    pub fn gate(&self) -> Option<&Gated> {
        self.gated.as_ref().filter(|gated| gated.is_behind_gate)
    }

    /// Whether the gate replaces this route. A route for guests is not replaced if the administrator admits guests
    /// without a login.
    pub(super) fn is_replaced_by_the_gate(&self, may_be_for_guests: bool, live: Option<&LiveRoute>) -> bool {
        self.gate().is_some() && !self.login.is_waived(may_be_for_guests, live)
    }

    /// Whether a route would get requests for the gate's hosts, and with them the gate's cookies.
    pub fn overlaps_gate_hosts<'a>(&self, gateways: &[String], hosts: impl Iterator<Item = &'a str>) -> bool {
        self.gated.as_ref().is_some_and(|gated| gated.shares_a_host(gateways, hosts))
    }

    /// Whether this route may be planned while the gate is on. If the route's host overlaps the gate's hosts, this also
    /// adds an obstacle to the plan and plans the route's deletion.
    pub(super) fn gate_allows(&self, route: &Route, live: Option<&LiveRoute>, plan: &mut Plan) -> bool {
        let Some(gated) = &self.gated else { return true };
        let must_be_deleted = live.is_some_and(|live| self.must_be_deleted(live, route.is_for_guests));
        if must_be_deleted || self.is_replaced_by_the_gate(route.is_for_guests, live) {
            return false;
        }
        if !self.overlaps_gate_hosts(&route.gateways, route.hosts.iter().map(String::as_str)) {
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

    /// Whether an existing route must be deleted, because it bypasses the gate or would send the gate's cookies to a
    /// pod.
    pub(super) fn must_be_deleted(&self, live: &LiveRoute, may_be_for_guests: bool) -> bool {
        self.is_replaced_by_the_gate(may_be_for_guests, Some(live))
            || self.overlaps_gate_hosts(&live.gateways(), live.hosts())
    }
}
