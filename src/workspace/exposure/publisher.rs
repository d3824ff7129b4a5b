//! Plans an object's NetworkPolicy or route from its description, and reports both in its status.

use serde_json::Value;

use super::{Exposure, ROUTED, Route};
use crate::framework::config::Publisher;
use crate::framework::description::Description;
use crate::framework::info::KindInfo;
use crate::framework::outcome::{Outcome, Report};
use crate::framework::plan::Plan;
use crate::framework::view::{Context, Unknown};
use crate::k8s::condition::{Condition, Conditions};
use crate::k8s::json::Json;
use crate::k8s::meta::ObjectMeta;
use crate::workspace::gated::Gated;

impl Publisher for Exposure {
    fn plan(&self, kind: &KindInfo, parent: &ObjectMeta, description: &Description, cx: Context, plan: &mut Plan) {
        if let Some(gated) = &self.gated {
            gated.isolate(kind, parent, &description.pods, plan);
        }
        let Some(own) = &description.route else { return };
        let is_blocked = plan.obstacles.iter().any(|obstacle| obstacle.part.is_none());
        if description.endpoints.is_empty() {
            self.withdraw(&own.name, parent, cx, plan);
        } else if own.is_held || is_blocked {
            self.keep(&own.name, parent, cx, plan);
        } else {
            let endpoints = description.endpoints.clone();
            let route = Route::new(own.name.clone(), vec![self.host.clone()], vec![self.gateway.clone()], endpoints);
            self.publish(&Route { labels: own.labels.clone(), ..route }, parent, cx, plan);
        }
    }

    fn report(
        &self,
        parent: &ObjectMeta,
        description: &Description,
        outcome: &Outcome,
        cx: Context,
        report: &mut Report<Value>,
    ) -> Result<(), Unknown> {
        match (self.gate(), &description.route) {
            (Some(gate), _) => report_behind_gate(gate, parent, description, cx, report),
            (None, Some(own)) if !description.endpoints.is_empty() => {
                self.report_routes(std::slice::from_ref(&own.name), parent, outcome, cx, report)
            }
            (None, _) => Ok(()),
        }
    }
}

fn report_behind_gate(
    gate: &Gated,
    parent: &ObjectMeta,
    description: &Description,
    cx: Context,
    report: &mut Report<Value>,
) -> Result<(), Unknown> {
    let origin = gate.domain.origin(&parent.namespace);
    if let Some(path) = description.url.as_ref().filter(|url| url.starts_with('/')) {
        report.status.set(&["url"], format!("{origin}{path}"));
    }
    // If the kind has already reported `Routed`, it has a route for guests, which is not behind the gate.
    let has_a_route = report.conditions.of_type(ROUTED).is_some();
    if report.status["url"].text().starts_with(&origin) && !has_a_route {
        report.conditions.extend(gate.conditions(description.conditions, cx)?);
    }
    Ok(())
}

impl Gated {
    /// Returns the conditions of an object that the gate serves. `stored` are its present ones.
    pub fn conditions(&self, stored: &[Condition], cx: Context) -> Result<[Condition; 2], Unknown> {
        Ok([Condition::new(ROUTED, true, "Gate", "the gate serves it"), self.protected(stored, cx)?])
    }
}
