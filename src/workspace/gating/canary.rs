//! The test of a namespace's host. Gateways have dropped an authentication filter without a word.
//!
//! The canary is a route that has all that a workspace's has, and a redirect in place of a pod. Only that redirect
//! shows a host to be open, since any error could also come from a gateway or a gate that is down.

use std::time::Duration;

use http::header::{HOST, LOCATION, ORIGIN};
use http::{HeaderMap, HeaderName, HeaderValue, StatusCode};
use serde_json::{Value, json};

use super::protection::Protection;
use super::wiring::Wiring;
use super::{FOREIGN_ORIGIN, Gateway, LABEL, NAME, REFUSAL, Settings};
use crate::framework::child::NOT_BACKED_UP;
use crate::k8s::resource::{HTTP_ROUTE, Resource, VIRTUAL_SERVICE, Watch};
use crate::k8s::stored::Trim;
use crate::workspace::exposure::{Backend, Exposure};

const PATH: &str = "/.berth/canary";
const NOWHERE: &str = "open.invalid";
const OF_A_NAMESPACE: Watch = Watch::Labelled("berth.dev/gate=namespace");

static MIDDLEWARE: Resource =
    Resource::custom("traefik.io", "v1alpha1", "Middleware", "middlewares").watching(OF_A_NAMESPACE);
static HTTP_CANARY: Resource = view_of(&HTTP_ROUTE);
static ISTIO_CANARY: Resource = view_of(&VIRTUAL_SERVICE);

const fn view_of(route: &Resource) -> Resource {
    Resource { watch: OF_A_NAMESPACE, trim: Trim::WHOLE, ..*route }
}

/// What each namespace with a workspace behind the gate has, once for all of them.
#[derive(Clone, Debug)]
pub struct Canary {
    pub wiring: Wiring,
    pub exposure: Exposure,
    pub settings: Settings,
    /// How often it is tested.
    pub period: Duration,
    /// The resources of the kinds that are behind the gate.
    pub kinds: Vec<&'static Resource>,
}

impl Canary {
    /// Returns the resources of its objects, in the order of their creation. Each object is named `NAME`.
    pub fn resources(&self) -> Vec<&'static Resource> {
        let route = if self.exposure.backend == Some(Backend::Istio) { &ISTIO_CANARY } else { &HTTP_CANARY };
        self.wiring.middleware_url.iter().map(|_| &MIDDLEWARE).chain([route]).collect()
    }

    pub fn manifest(&self, resource: &Resource, namespace: &str) -> Value {
        let spec = match &self.wiring.middleware_url {
            Some(url) if *resource == MIDDLEWARE => json!({"forwardAuth": {
                "address": format!("{url}/check/forwarded"),
                "trustForwardHeader": false,
                "authResponseHeaders": ["Cookie", "Authorization"],
            }}),
            _ => self.exposure.redirection(&self.wiring, namespace, PATH, NOWHERE),
        };
        json!({
            "apiVersion": resource.api_version(),
            "kind": resource.kind,
            "metadata": {"name": NAME, "namespace": namespace, "labels": {LABEL: "namespace", NOT_BACKED_UP: "true"}},
            "spec": spec,
        })
    }
}

/// Sends what a page of another site would. The gate must be shown both of the headers that give that away.
pub async fn test(gateway: &Gateway, namespace: &str) -> Protection {
    for (name, value) in
        [(ORIGIN, "https://elsewhere.invalid"), (HeaderName::from_static("sec-fetch-site"), "cross-site")]
    {
        let headers = [(name.clone(), HeaderValue::from_static(value))].into_iter().collect();
        match gateway.get(namespace, PATH, headers).await.map(|answer| judge(answer.status(), answer.headers(), &name))
        {
            Ok(Protection::Shown) => {}
            Ok(other) => return other,
            Err(why) => return unreachable(&why),
        }
    }
    // A gateway may route a host whatever its port, and yet apply a policy only to the one that it names.
    let odd = gateway.domain().host(namespace).to_uppercase() + ":1";
    let headers = odd.try_into().map(|host| (HOST, host)).into_iter().collect();
    match gateway.get(namespace, PATH, headers).await {
        Ok(answer) if got_through(answer.headers()) => {
            Protection::Open("the gateway does not ask the gate when the Host header has another port".to_owned())
        }
        Ok(_) => Protection::Shown,
        Err(why) => unreachable(&why),
    }
}

fn unreachable(why: &str) -> Protection {
    Protection::Unclear(format!("the gateway cannot be reached ({why}). See --gate-gateway-url"))
}

fn got_through(answer: &HeaderMap) -> bool {
    let location = answer.get(LOCATION).and_then(|value| http::Uri::try_from(value.as_bytes()).ok());
    location.is_some_and(|location| location.host() == Some(NOWHERE))
}

fn judge(status: StatusCode, answer: &HeaderMap, sent: &HeaderName) -> Protection {
    match answer.get(REFUSAL).and_then(|value| value.to_str().ok()).unwrap_or_default() {
        FOREIGN_ORIGIN => Protection::Shown,
        "no-credentials" => Protection::Open(format!("the gateway does not show the gate the header {sent}")),
        "malformed" => Protection::Unclear("the gate does not know the host. Its --gate-domain may differ".to_owned()),
        _ if got_through(answer) => Protection::Open(
            "the gateway let a request without credentials through, and did not ask the gate".to_owned(),
        ),
        _ if status == StatusCode::NOT_FOUND => {
            Protection::Unclear(format!("the gateway does not serve the namespace's route {NAME} (it answered 404)"))
        }
        _ => Protection::Unclear(format!("the gateway answered {}, and not with the gate's refusal", status.as_u16())),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_gates_refusal_protects_and_only_a_request_that_got_past_it_is_open() {
        for (status, header, expected) in [
            (403, Some((REFUSAL, FOREIGN_ORIGIN)), "Shown"),
            (401, Some((REFUSAL, "no-credentials")), "Open"),
            (302, Some(("location", "https://open.invalid:443/.berth/canary")), "Open"),
            (302, Some(("location", "https://login.example.org/?next=open.invalid")), "Unclear"),
            (200, None, "Unclear"),
            (403, None, "Unclear"),
            (404, None, "Unclear"),
            (500, None, "Unclear"),
        ] {
            let headers = header.iter().map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap())).collect();
            let verdict = judge(StatusCode::from_u16(status).unwrap(), &headers, &ORIGIN);
            assert!(format!("{verdict:?}").starts_with(expected), "{status} {header:?}: {verdict:?}");
        }
    }
}
