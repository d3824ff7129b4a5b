use serde_json::{Value, json};

use super::Backend::{GatewayApi, Ingress, Istio};
use super::*;
use crate::framework::fake::{FakeCluster, child_of_sample, sample};
use crate::framework::plan::Safeguard;

fn exposure(backend: Backend, other: Backend, login: Login) -> Exposure {
    Exposure {
        backend: Some(backend),
        backends: [backend, other],
        login,
        gated: None,
        gateway: String::new(),
        host: String::new(),
        is_written_once: false,
        has_timeouts: true,
    }
}

fn sso() -> Value {
    json!({"type": "ExtensionRef", "extensionRef": {"name": "sso"}})
}

fn filtered() -> Login {
    Login { filters: Filters::setting(&sso().to_string()).unwrap(), ..Login::default() }
}

fn proxied() -> Login {
    Login { auth_url: Some("https://login.example".to_owned()), ..Login::default() }
}

fn with_guests(are_admitted: bool, login: Login) -> Login {
    Login {
        guests: Some(Guests { subdomains: &["exam"], login_host: "labs.example".to_owned(), are_admitted }),
        ..login
    }
}

fn live(backend: Backend, body: Value) -> Value {
    child_of_sample(backend.resource(), "a", body)
}

#[test]
fn the_earlier_route_serves_until_a_gateway_accepts_the_new_one_as_it_is_now() {
    let says = |kind: &str, status: &str, generation: i64| json!({"type": kind, "status": status, "observedGeneration": generation});
    for earlier in [Istio, Ingress] {
        for (conditions, reason, is_replaced) in [
            (json!([]), "Pending", false),
            (json!([says("Accepted", "True", 1)]), "Pending", false),
            (json!([says("Accepted", "False", 2)]), "NotAccepted", false),
            (json!([says("Accepted", "True", 2), says("ResolvedRefs", "False", 2)]), "NotAccepted", false),
            (json!([says("Accepted", "True", 2), says("ResolvedRefs", "True", 2)]), "Accepted", true),
        ] {
            let new = live(
                GatewayApi,
                json!({"metadata": {"generation": 2}, "status": {"parents": [{"conditions": conditions}]}}),
            );
            let cluster = FakeCluster::of_samples([live(earlier, json!({})), new]);
            let exposure = exposure(GatewayApi, earlier, Login::default());
            let cx = cluster.context();
            let mut plan = Plan::default();
            let mut report = Report::<()>::default();
            exposure.publish(&Route::new("a".to_owned(), vec![], vec![], vec![]), &sample(), cx, &mut plan);
            exposure.report_routes(&["a".to_owned()], &sample(), &Outcome::default(), cx, &mut report).unwrap();
            assert_eq!(
                (report.conditions[0].reason(), !plan.unwanted.is_empty()),
                (reason, is_replaced),
                "{conditions}"
            );
        }
    }
}

#[test]
fn a_route_that_is_no_longer_rendered_gets_the_login_or_goes() {
    let rewrite = json!({"type": "URLRewrite", "urlRewrite": {}});
    let http_route = |host: &str| {
        live(GatewayApi, json!({"spec": {"hostnames": [host], "rules": [{"matches": ["m"], "filters": [rewrite]}]}}))
    };
    let ingress = |host: &str| live(Ingress, json!({"spec": {"rules": [{"host": host}]}}));
    let guarded_ingress =
        live(Ingress, json!({"metadata": {"annotations": {"nginx.ingress.kubernetes.io/auth-url": "/old"}}}));
    let rules = json!([{"matches": ["m"], "filters": [sso(), rewrite]}]).to_string();
    for (exposure, route, expected) in [
        (exposure(GatewayApi, Istio, Login::default()), http_route("a.example"), ""),
        (exposure(GatewayApi, Istio, filtered()), http_route("a.example"), &rules),
        (exposure(GatewayApi, Istio, filtered()), live(Istio, json!({})), "delete"),
        (exposure(Istio, GatewayApi, filtered()), live(Istio, json!({})), ""),
        (exposure(GatewayApi, Ingress, filtered()), ingress("labs.example"), "delete"),
        (exposure(GatewayApi, Ingress, filtered()), guarded_ingress.clone(), ""),
        (exposure(GatewayApi, Ingress, proxied()), guarded_ingress.clone(), ""),
        (exposure(Ingress, GatewayApi, proxied()), guarded_ingress, "https://login.example/auth"),
        (exposure(Ingress, GatewayApi, proxied()), http_route("a.example"), "delete"),
        (
            exposure(Ingress, GatewayApi, proxied()),
            live(GatewayApi, json!({"spec": {"rules": [{"filters": [sso()]}]}})),
            "",
        ),
        (exposure(Ingress, GatewayApi, with_guests(true, proxied())), ingress("exam.labs.example"), ""),
        (
            exposure(Ingress, GatewayApi, with_guests(true, proxied())),
            ingress("labs.example"),
            "https://login.example/auth",
        ),
        (
            exposure(Ingress, GatewayApi, with_guests(false, proxied())),
            ingress("exam.labs.example"),
            "https://login.example/auth",
        ),
        (exposure(GatewayApi, Ingress, with_guests(true, filtered())), http_route("exam.labs.example"), ""),
        (
            exposure(GatewayApi, Ingress, with_guests(false, Login::default())),
            http_route("exam.labs.example"),
            "hostnames",
        ),
    ] {
        let cluster = FakeCluster::of_samples([route.clone()]);
        let mut plan = Plan::default();
        exposure.keep("a", &sample(), cluster.context(), &mut plan);
        let describe = |safeguard: &Safeguard| match safeguard {
            Safeguard::Patch(child) => format!("{} {:?}", child.manifest.json(), child.managed),
            Safeguard::Delete(..) => "delete".to_owned(),
        };
        let done: String = plan.safeguards.iter().map(describe).collect();
        assert!(
            done.contains(expected) && done.is_empty() == expected.is_empty(),
            "{route} under {exposure:?}: {done}"
        );
    }
}

#[test]
fn behind_a_filter_a_route_that_is_written_once_keeps_only_its_rewrite() {
    let rewrite = json!({"type": "URLRewrite", "urlRewrite": {}});
    let header =
        json!({"type": "RequestHeaderModifier", "requestHeaderModifier": {"set": [{"name": "X-Old", "value": "1"}]}});
    let rule = json!({"matches": [{"path": {"value": "/"}}], "filters": [sso(), header, rewrite]});
    let cluster = FakeCluster::of_samples([live(GatewayApi, json!({"spec": {"rules": [rule]}}))]);
    let mut plan = Plan::default();
    let route =
        Route::new("a".to_owned(), vec![], vec![], vec![Endpoint { prefix: "/a".to_owned(), ..Endpoint::default() }]);
    let exposure = Exposure { is_written_once: true, ..exposure(GatewayApi, Ingress, filtered()) };
    exposure.publish(&route, &sample(), cluster.context(), &mut plan);
    let rule = &plan.children[0].manifest.spec()["rules"][0];
    assert_eq!([&rule["matches"][0]["path"]["value"], &rule["filters"]], [&json!("/a"), &json!([sso(), rewrite])]);
}

#[test]
fn a_route_that_cannot_be_read_holds_up_no_other_part_of_the_plan() {
    let mut cluster = FakeCluster::of_samples([]);
    let mut plan = Plan::default();
    cluster.refuse(&VIRTUAL_SERVICE);
    let route = Route::new("a".to_owned(), vec![], vec![], vec![]);
    exposure(Istio, GatewayApi, Login::default()).publish(&route, &sample(), cluster.context(), &mut plan);
    assert_eq!((plan.children.len(), plan.unknown()), (0, Some(Unknown(&VIRTUAL_SERVICE))));
}
