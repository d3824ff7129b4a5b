//! Routes, for all kinds. A kind says which path prefix leads to which port. This module writes that route for Istio,
//! Gateway API or ingress-nginx, keeps it behind the configured login, and reports whether it works.

mod gated;
mod gateway_api;
pub mod headers;
mod ingress;
mod istio;
mod live;
mod login;
mod publisher;
mod route;
pub mod settings;
mod spare_port;
#[cfg(test)]
mod tests;

use std::borrow::Cow;

use serde_json::{Value, json};

pub use self::gateway_api::Filters;
use self::live::{Acceptance, LiveRoute};
pub use self::login::{Guests, KUBEFLOW_GATEWAY, Login};
pub use self::route::{Route, Url, check_rewrite};
use crate::framework::child::{Child, Field};
pub use crate::framework::endpoint::{Endpoint, Rewrite, Timeout};
use crate::framework::outcome::{Outcome, Report};
use crate::framework::plan::{Plan, Safeguard};
use crate::framework::view::{Context, Unknown};
use crate::k8s::condition::Condition;
use crate::k8s::json::{Json, at};
use crate::k8s::meta::{Identity, ObjectMeta};
use crate::k8s::resource::{HTTP_ROUTE, INGRESS, Resource, VIRTUAL_SERVICE};
use crate::k8s::types::Named;
use crate::workspace::gated::Gated;

pub const ROUTED: &str = "Routed";

/// The API in which a route is written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Backend {
    Istio,
    GatewayApi,
    Ingress,
}

impl Backend {
    pub fn resource(self) -> &'static Resource {
        match self {
            Self::Istio => &VIRTUAL_SERVICE,
            Self::GatewayApi => &HTTP_ROUTE,
            Self::Ingress => &INGRESS,
        }
    }
}

/// The settings for publishing the workspaces of one kind.
#[derive(Clone, Debug)]
pub struct Exposure {
    /// `None` if the kind gets no routes.
    pub backend: Option<Backend>,
    /// The back ends that the kind can be switched between. After a switch, an earlier route may remain in either of
    /// them.
    pub backends: [Backend; 2],
    pub login: Login,
    /// Set while the gate is on, even if this kind is not behind it.
    pub gated: Option<Gated>,
    /// The default gateway and host, for a route that does not name its own.
    pub gateway: String,
    pub host: String,
    /// Whether a route keeps the hosts, paths and rewrite that it was created with. This is needed for a kind whose
    /// pods keep the values that they were created with.
    pub is_written_once: bool,
    /// Whether an HTTPRoute gets the field `timeouts`.
    pub has_timeouts: bool,
}

impl Exposure {
    /// Plans the route. A route of the same name in another back end keeps serving until the new route is accepted.
    pub fn publish(&self, route: &Route, parent: &ObjectMeta, cx: Context, plan: &mut Plan) {
        let Some(backend) = self.backend else { return self.withdraw(&route.name, parent, cx, plan) };
        plan.attempt(|plan| {
            let live = LiveRoute::of(backend, parent, &route.name, cx)?;
            if !self.gate_allows(route, live.as_ref(), plan) {
                return Ok(());
            }
            let mut route = Cow::Borrowed(route);
            if backend == Backend::GatewayApi {
                route = spare_port::assign(route, live.as_ref(), parent, cx, plan)?;
            }
            plan.children.push(Child {
                create: route.create,
                part: route.part.clone(),
                ..self.render(backend, &route, live.as_ref())
            });
            let earlier = self.backends.into_iter().filter(|other| *other != backend);
            if live.is_none() {
                // The new route may be accepted as soon as it exists, and an earlier one must then go.
                let is_absent =
                    |other: Backend| cx.exists(other.resource(), &parent.namespace, &route.name) == Ok(false);
                plan.needs_second_pass |= !earlier.clone().all(is_absent);
            }
            if live.is_some_and(|live| live.acceptance(backend) == Acceptance::Accepted) {
                plan.unwanted.extend(earlier.map(|other| (other.resource(), route.name.clone())));
            }
            Ok(())
        });
        self.protect(&route.name, route.is_for_guests, parent, cx, plan);
    }

    /// Keeps an existing route that the kind cannot or must not render. The route stays unchanged, except that it is
    /// kept behind the login.
    pub fn keep(&self, name: &str, parent: &ObjectMeta, cx: Context, plan: &mut Plan) {
        match self.backend {
            Some(backend) => {
                if self.gate().is_none() {
                    plan.children.push(Child::existing(backend.resource(), name));
                }
                self.protect(name, true, parent, cx, plan);
            }
            None => self.withdraw(name, parent, cx, plan),
        }
    }

    /// Removes the route of this name from every back end. Until the route is gone, it stays behind the login.
    pub fn withdraw(&self, name: &str, parent: &ObjectMeta, cx: Context, plan: &mut Plan) {
        plan.unwanted.extend(self.backends.map(|backend| (backend.resource(), name.to_owned())));
        self.protect(name, true, parent, cx, plan);
    }

    /// Removes the paths that lead to one Service from the route of this name, even if that route is not rendered
    /// again.
    pub fn close_paths_to(&self, service: &str, name: &str, parent: &ObjectMeta, cx: Context, plan: &mut Plan) {
        const RULES: [(Backend, Field); 2] =
            [(Backend::Istio, &["spec", "http"]), (Backend::GatewayApi, &["spec", "rules"])];
        let leads_there = |rule: &Value| {
            rule["route"][0]["destination"]["host"] == service || rule["backendRefs"][0]["name"] == service
        };
        for (backend, field) in RULES {
            plan.attempt(|plan| {
                let live = cx.view.get(backend.resource(), &parent.namespace, name)?.map(|live| live.object());
                let Some(live) = live.filter(|live| live.metadata().is_controlled_by(parent)) else { return Ok(()) };
                let rules = at(live.json(), field).items();
                if rules.iter().any(leads_there) {
                    let rest: Value = rules.iter().filter(|rule| !leads_there(rule)).cloned().collect();
                    let closed = Child::existing(backend.resource(), name).with_managed_field(field, rest);
                    plan.safeguards.push(Safeguard::Patch(Box::new(closed)));
                }
                Ok(())
            });
        }
    }

    fn render(&self, backend: Backend, route: &Route, live: Option<&LiveRoute>) -> Child {
        let is_open = self.login.is_waived(route.is_for_guests, live);
        let no_filters = Filters::default();
        let filters = if is_open { &no_filters } else { &self.login.filters };
        let spec = match backend {
            Backend::Istio => istio::spec(route),
            Backend::GatewayApi => gateway_api::spec(route, filters, self.has_timeouts),
            Backend::Ingress => ingress::spec(route),
        };
        // `json!` would copy the spec.
        let mut manifest = json!({"metadata": {"name": route.name, "labels": route.labels}});
        manifest["spec"] = spec;
        let mut child = Child::new(backend.resource(), manifest);
        child.lacks_login = backend == Backend::GatewayApi && !is_open && !self.has_login();
        let has_moved = live.and_then(LiveRoute::path).is_some_and(|path| !path.starts_with(&route.root));
        if has_moved {
            child = child.managing(&[&["spec", "rules"]]);
        }
        let live = live.filter(|_| !has_moved);
        match (backend, live) {
            (Backend::Ingress, _) => {
                ingress::annotate(child, route, live, self.login.auth_url.as_deref().filter(|_| !is_open))
            }
            _ if !self.is_written_once => child.managing(&[&["spec"]]),
            (Backend::GatewayApi, Some(live)) if !filters.is_empty() => {
                let rules = child.manifest.spec()["rules"].clone();
                gateway_api::with_filters(child, rules.items(), live, filters)
            }
            (Backend::GatewayApi, Some(live)) if !self.has_timeouts => gateway_api::without_timeouts(child, live),
            _ => child,
        }
    }

    /// Returns every route that the parent has, in whichever back end.
    pub fn routes_of(&self, parent: &ObjectMeta, cx: Context) -> Result<Vec<Identity>, Unknown> {
        let mut routes = Vec::new();
        for backend in self.backends {
            routes.extend(cx.children::<Named>(backend.resource(), parent)?.into_iter().map(|route| route.metadata));
        }
        Ok(routes)
    }

    /// Whether the route exists in the current back end, and has no known problem.
    pub fn is_accepted(&self, name: &str, parent: &ObjectMeta, cx: Context) -> Result<bool, Unknown> {
        let Some(backend) = self.backend else { return Ok(false) };
        Ok(LiveRoute::of(backend, parent, name, cx)?
            .is_some_and(|live| live.acceptance(backend) == Acceptance::Accepted))
    }

    /// Returns the host of the parent's Ingress of this name. An Ingress keeps the host that it was created with.
    pub fn ingress_host(&self, name: &str, parent: &ObjectMeta, cx: Context) -> Result<Option<String>, Unknown> {
        Ok(LiveRoute::of(Backend::Ingress, parent, name, cx)?.and_then(|live| live.hosts().next().map(str::to_owned)))
    }

    /// Adds the `Routed` condition for the routes of these names. With several routes, the condition describes the one
    /// in the worst state.
    pub fn report_routes<Status>(
        &self,
        names: &[String],
        parent: &ObjectMeta,
        outcome: &Outcome,
        cx: Context,
        report: &mut Report<Status>,
    ) -> Result<(), Unknown> {
        let Some(backend) = self.backend else { return Ok(()) };
        let routes: Vec<_> =
            names.iter().map(|name| LiveRoute::of(backend, parent, name, cx)).collect::<Result<_, _>>()?;
        let failures = outcome.failures.iter().filter(|failure| failure.resource == backend.resource());
        let obstacles = outcome.obstacles.iter().filter(|obstacle| obstacle.part.as_deref() == Some(gated::ROUTE));
        let acceptances =
            routes.iter().map(|live| live.as_ref().map_or(Acceptance::Absent, |live| live.acceptance(backend)));
        if let Some(cause) =
            failures.map(|failure| &failure.cause).chain(obstacles.map(|obstacle| &obstacle.cause)).next()
        {
            report.conditions.push(Condition::failing(ROUTED, cause));
            report.events.extend(cause.event());
        } else if let Some((worst, name)) = acceptances.zip(names).min() {
            let mut condition = worst.condition(backend);
            if names.len() > 1 && !condition.is_true() {
                condition.message = Some(format!("{name}: {}", condition.message()));
            }
            report.conditions.push(condition);
        }

        Ok(())
    }
}
