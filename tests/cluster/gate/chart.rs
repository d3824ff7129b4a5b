//! The gate's place in the chart, and the manual's example of a team.

use xtask::testbed::run;
use xtask::{chart, workspace, yaml};

use super::*;
use crate::chart::{arguments, grants, items, of_kind, printed};

fn named<'a>(objects: &'a [Value], kind: &str, name: &str) -> &'a Value {
    of_kind(objects, kind).find(|object| object["metadata"]["name"] == name).unwrap()
}

#[test]
fn an_install_without_the_gate_has_nothing_of_it() {
    // `helm upgrade --reuse-values` from the first release leaves the block out.
    for values in [json!({}), json!({"gate": null})] {
        let text = chart::template(&values, &[]).unwrap();
        for unwanted in ["berth-gate", "--gate", "/connect", "traefik.io"] {
            assert!(!text.contains(unwanted), "it renders {unwanted}");
        }
    }
}

#[test]
fn both_accounts_get_the_rights_that_their_flags_call_for() {
    for (routing, kinds) in [("istio", json!(["notebook", "pvcviewer", "viewer"])), ("gateway-api", json!(["viewer"]))]
    {
        let gate = json!({"domain": DOMAIN, "kinds": kinds});
        let rendered = chart::render(&json!({"gate": gate, "settings": {"routing": routing}})).unwrap();
        let flags: Vec<_> =
            arguments(&rendered).into_iter().skip(1).filter(|flag| !flag.contains("shutdown")).collect();
        let wanted = ["rbac", "gate"].map(|part| printed(&[&["manifests", part], &flags[..]].concat())).concat();
        assert_eq!(grants(&rendered), grants(&wanted));
        let policies =
            |objects| of_kind(objects, "ValidatingAdmissionPolicy").map(|it| &it["spec"]).collect::<Vec<_>>();
        assert_eq!(
            policies(&rendered).len(),
            items(&kinds).count() + 3,
            "one for each kind, two for UserServers, and the guard of the CRDs"
        );
        assert!(policies(&wanted).iter().all(|policy| policies(&rendered).contains(policy)));
    }
}

#[test]
fn the_domain_and_the_hosts_under_it_are_sent_to_the_gate_in_the_way_that_was_chosen() {
    for (routing, route, kind) in [
        ("istio", "", Some("VirtualService")),
        ("gateway-api", "", Some("HTTPRoute")),
        ("none", "", None),
        ("none", "ingress", Some("Ingress")),
        ("gateway-api", "none", None),
    ] {
        let values = json!({"gate": {"domain": "https://NB.example.org:8443/", "route": route}, "settings": {"routing": routing}});
        let text = chart::template(&values, &["--namespace=tools", "--no-hooks"]).unwrap();
        let rendered = yaml::documents(&text).unwrap();
        let routes: Vec<_> =
            ["VirtualService", "HTTPRoute", "Ingress"].iter().flat_map(|kind| of_kind(&rendered, kind)).collect();
        assert_eq!(routes.iter().map(|route| &route["kind"]).collect::<Vec<_>>(), Vec::from_iter(kind));
        for route in routes {
            assert_has(&route["spec"].to_string(), &json!([DOMAIN, format!("*.{DOMAIN}")]).to_string());
            assert_has(&route["spec"].to_string(), "berth-gate");
        }
        assert_has(&text, "system:serviceaccount:tools:berth-gate");
        assert!(!text.contains("berth-system"));
    }
}

#[test]
fn the_install_tests_the_network_unless_the_administrator_does_without() {
    for is_allowed in [false, true] {
        let values = json!({"gate": {"domain": DOMAIN, "allowUnenforcedNetworkPolicies": is_allowed}});
        assert_eq!(chart::template(&values, &[]).unwrap().contains("--test-network=http://berth-gate."), !is_allowed);
    }
}

#[test]
fn the_example_team_gets_its_notebook_and_only_the_allowed_images() {
    let (site, folder) = (Site::shared(), workspace::root().join("examples/team"));
    let values = yaml::documents(&std::fs::read_to_string(folder.join("values.yaml")).unwrap()).unwrap();
    named(&chart::render(&values[0]).unwrap(), "Deployment", "berth-gate");
    for file in ["allowed-images.yaml", "storage.yaml", "team.yaml"] {
        run(site.world.cluster.kubectl().args(["apply", "--filename"]).arg(folder.join(file))).unwrap();
    }
    let ns = site.world.namespace_named("physics");
    ns.wait("Notebook", "lab", |notebook| condition(notebook, "Routed")["status"] == "True");
    let allowed = ns.exists("StatefulSet", "lab")["spec"]["template"].take();
    let create = |pod: &Value| {
        let path = ns.path("Pod", "") + "?dryRun=All";
        site.world.api.request("POST", &path, "application/json", Some(&ns.object("Pod", "a", pod.clone()))).unwrap()
    };
    let other =
        merged(allowed.clone(), json!({"spec": {"initContainers": [{"name": "a", "image": "elsewhere.example/a:1"}]}}));
    eventually("the policy to be in force", || create(&other).to_string().contains("ValidatingAdmissionPolicy"));
    eventually("the example's own pod to be admitted", || create(&allowed).into_result().map(drop));
}
