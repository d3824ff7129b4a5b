//! Keeps every existing route behind the configured login, whether or not its kind can still render the route.

use super::live::LiveRoute;
use super::{Backend, Exposure, Filters, gateway_api, ingress, spare_port};
use crate::framework::child::Child;
use crate::framework::plan::{Plan, Safeguard};
use crate::framework::view::Context;
use crate::k8s::meta::ObjectMeta;

/// The Istio gateway on which a Kubeflow installation enforces a login and checks access to the namespace.
pub const KUBEFLOW_GATEWAY: &str = "kubeflow/kubeflow-gateway";

/// The login that the administrator puts in front of a kind's routes. berth cannot add a login to a VirtualService.
#[derive(Clone, Debug, Default)]
pub struct Login {
    /// The filters that guard an HTTPRoute.
    pub filters: Filters,
    /// The base URL of the proxy that guards an Ingress.
    pub auth_url: Option<String>,
    pub guests: Option<Guests>,
    /// Whether the administrator has declared that the gateway itself requires a login.
    pub is_at_gateway: bool,
}

/// The hosts that a kind reserves for users who do not log in. A gateway may require no login on these hosts.
#[derive(Clone, Debug)]
pub struct Guests {
    /// A guest host has one of these as its first label.
    pub subdomains: &'static [&'static str],
    /// The host for users who log in. It never counts as a guest host, even if its first label is in `subdomains`.
    pub login_host: String,
    /// Whether the administrator allows routes on guest hosts to have no login.
    pub are_admitted: bool,
}

impl Login {
    pub fn admits_guests(&self) -> bool {
        self.guests.as_ref().is_some_and(|guests| guests.are_admitted)
    }

    /// Whether a route is exempt from the login. An existing route is exempt only if it was created with a guest host.
    pub(super) fn is_waived(&self, may_be_for_guests: bool, live: Option<&LiveRoute>) -> bool {
        may_be_for_guests && self.admits_guests() && live.is_none_or(|live| self.has_guest_host(live))
    }

    fn has_guest_host(&self, live: &LiveRoute) -> bool {
        let Some(guests) = &self.guests else { return false };
        let is_guests = |host: &str| host.split_once('.').is_some_and(|(first, _)| guests.subdomains.contains(&first));
        live.hosts().any(|host| !host.eq_ignore_ascii_case(&guests.login_host) && is_guests(host))
    }

    /// Whether a new route in this back end has a login.
    fn guards(&self, backend: Backend) -> bool {
        match backend {
            Backend::Istio => false,
            Backend::GatewayApi => !self.filters.is_empty(),
            Backend::Ingress => self.auth_url.is_some(),
        }
    }
}

impl Exposure {
    /// Whether a new route is behind a login, as far as the settings tell.
    pub fn has_login(&self) -> bool {
        let has_filter = self.backend == Some(Backend::GatewayApi) && self.login.filters.can_authenticate();
        has_filter || self.login.is_at_gateway || self.gate().is_some()
    }

    /// Whether the kind's routes would publish a workspace with no login.
    pub fn would_be_open(&self) -> bool {
        let is_guarded = match self.backend {
            // An Ingress always has a login, unless the administrator has explicitly switched it off.
            None | Some(Backend::Ingress) => true,
            Some(Backend::Istio) => self.gateway == KUBEFLOW_GATEWAY,
            Some(Backend::GatewayApi) => false,
        };
        // A route that would match the gate's hosts is not written at all.
        !is_guarded
            && !self.has_login()
            && !self.overlaps_gate_hosts(std::slice::from_ref(&self.gateway), [self.host.as_str()].into_iter())
    }

    /// Plans the patches or deletions that make the existing routes of this name as well protected as a new route would
    /// be.
    pub(super) fn protect(
        &self,
        name: &str,
        may_be_for_guests: bool,
        parent: &ObjectMeta,
        cx: Context,
        plan: &mut Plan,
    ) {
        if self.backend == Some(Backend::GatewayApi) && !self.is_replaced_by_the_gate(may_be_for_guests, None) {
            plan.attempt(|plan| spare_port::move_existing(name, parent, cx, plan));
        }
        let has_login = self.gated.is_some() || self.backends.iter().any(|backend| self.login.guards(*backend));
        if self.login.guests.is_none() && !has_login {
            return;
        }
        for backend in self.backends {
            plan.attempt(|plan| {
                let Some(live) = LiveRoute::of(backend, parent, name, cx)? else { return Ok(()) };
                if self.must_be_deleted(&live, may_be_for_guests) {
                    plan.safeguards.push(Safeguard::Delete(backend.resource(), live.metadata.name));
                } else if !self.login.is_waived(may_be_for_guests, Some(&live)) {
                    plan.safeguards.extend(self.safeguard(backend, &live, cx));
                }
                Ok(())
            });
        }
    }

    /// Adds the login that is configured for the route's own back end. A route that would still have no login is
    /// deleted, if the current back end has a login and is installed in the cluster.
    fn safeguard(&self, backend: Backend, live: &LiveRoute, cx: Context) -> Option<Safeguard> {
        let has_login = self.login.guards(backend)
            || match backend {
                Backend::Istio => false,
                Backend::GatewayApi => gateway_api::has_login(live),
                Backend::Ingress => ingress::has_login(live),
            };
        let is_replaceable = |current: Backend| self.login.guards(current) && !cx.view.lacks(current.resource());
        if !has_login && self.backend.is_some_and(is_replaceable) {
            return Some(Safeguard::Delete(backend.resource(), live.metadata.name.clone()));
        }
        let mut child = Child::existing(backend.resource(), &live.metadata.name);
        match (backend, &self.login.auth_url) {
            // After a switch to another back end, the setting may no longer name the proxy that an old Ingress uses. An
            // Ingress that has a login then keeps it.
            (Backend::Ingress, Some(url)) if self.backend == Some(backend) || !ingress::has_login(live) => {
                child = ingress::with_login(child, Some(url));
            }
            (Backend::GatewayApi, _) => {
                if !self.login.filters.are_on(live) {
                    child = gateway_api::with_filters(child, &live.spec.rules, live, &self.login.filters);
                }
                if self.login.has_guest_host(live) {
                    child = child.managing(&[&["spec", "hostnames"]]);
                }
                if child.managed.is_empty() {
                    return None;
                }
            }
            _ => return None,
        }
        Some(Safeguard::Patch(Box::new(child)))
    }
}
