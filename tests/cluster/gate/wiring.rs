//! What berth writes for the gate, and what it does when the gateway does not ask.

use super::gateway::Habit;
use super::*;
use crate::harness::Namespace;
use crate::harness::kubeflow::example;

fn route(ns: &Namespace) -> String {
    format!("notebook-{}-lab", ns.name)
}

#[track_caller]
fn protected(ns: &Namespace, status: &str, text: &str) -> Value {
    ns.wait("Notebook", "lab", |notebook| {
        let protected = condition(notebook, "Protected");
        protected["status"] == status && protected["message"].as_str().unwrap().contains(text)
    })
}

#[test]
fn every_route_is_on_the_namespaces_host_behind_its_middleware_and_other_pods_are_kept_out() {
    let team = Team::new();
    let ns = &team.ns;
    team.add_viewers();
    let filter = json!({"type": "ExtensionRef", "extensionRef": {"group": "traefik.io", "kind": "Middleware", "name": "berth-gate"}});
    for name in [&route(ns), "pvcviewer-files", "berth-viewer-runs", "berth-gate"] {
        let spec = ns.exists("HTTPRoute", name)["spec"].take();
        assert_eq!(spec["hostnames"], json!([format!("{}.{DOMAIN}", ns.name)]));
        assert_eq!(spec["rules"][0]["filters"][0], filter);
    }
    let forward_auth = json!({
        "address": "http://berth-gate.berth-system.svc.cluster.local/check/forwarded",
        "trustForwardHeader": false,
        "authResponseHeaders": ["Cookie", "Authorization"],
    });
    assert_eq!(ns.exists("Middleware", "berth-gate")["spec"]["forwardAuth"], forward_auth);
    assert_eq!(protected(ns, "True", "refused")["status"]["url"], team.lab(""));
    assert_eq!(ns.exists("Viewer", "runs")["status"]["url"], format!("{}/tensorboard/runs/", team.origin()));

    for (policy, pod) in
        [("notebook-lab", "lab-0"), ("pvcviewer-files", "pvcviewer-files-0"), ("viewer-runs", "runs-deployment-0")]
    {
        let (spec, labels) =
            (ns.exists("NetworkPolicy", &format!("berth-{policy}"))["spec"].take(), ns.exists("Pod", pod));
        let selector = spec["podSelector"]["matchLabels"].as_object().unwrap();
        assert!(
            !selector.is_empty() && selector.iter().all(|(key, value)| labels["metadata"]["labels"][key] == *value)
        );
        let peers = spec["ingress"][0]["from"].as_array().unwrap().iter();
        let peers: Value =
            peers.map(|peer| peer["namespaceSelector"]["matchLabels"]["kubernetes.io/metadata.name"].clone()).collect();
        assert_eq!(peers, json!([null, "berth-system", "kubeflow"]));
    }
    ns.assert_all_at_rest(&["Notebook", "PVCViewer", "Viewer"]);

    ns.patch("Middleware", "berth-gate", json!({"spec": {"forwardAuth": {"trustForwardHeader": true}}}));
    ns.wait("Middleware", "berth-gate", |middleware| middleware["spec"]["forwardAuth"] == forward_auth);
    [("Notebook", "lab"), ("PVCViewer", "files"), ("Viewer", "runs")]
        .iter()
        .for_each(|(kind, name)| ns.delete(kind, name));
    ["Middleware", "HTTPRoute"].iter().for_each(|kind| ns.gone(kind, "berth-gate"));
}

#[test]
fn a_route_is_published_only_while_the_gateway_is_not_shown_to_skip_the_gate() {
    let site = Site::shared();
    let ns = site.world.namespace();
    site.gateway.adopt(&ns.name, Habit::Fails);
    ns.create("Notebook", "lab", notebook(json!({})));
    protected(&ns, "Unknown", "and the route waits: the gateway answered 500");
    site.gateway.adopt(&ns.name, Habit::DropsTheFilter);
    protected(&ns, "False", "did not ask the gate");
    assert!(site.world.metric(r#"berth_gate_hosts{state="open"}"#) >= 1.0);
    assert!(ns.writes().iter().all(|write| write.name != route(&ns)), "the route was published");

    for (habit, cause) in [
        (Habit::DropsTheFilter, "did not ask the gate"),
        (Habit::Hides("origin"), "does not show the gate the header origin"),
        (Habit::Hides("sec-fetch-site"), "does not show the gate the header sec-fetch-site"),
        (Habit::AsksOnlyWithoutAPort, "when the Host header has another port"),
    ] {
        site.gateway.adopt(&ns.name, Habit::AsksTheGate);
        ns.exists("HTTPRoute", &route(&ns));
        site.gateway.adopt(&ns.name, habit);
        protected(&ns, "False", cause);
        ns.gone("HTTPRoute", &route(&ns));
    }
}

#[test]
fn a_gateway_that_does_not_answer_costs_no_route() {
    let team = Team::new();
    let (ns, gateway) = (&team.ns, &team.site.gateway);
    let before = ns.exists("HTTPRoute", &route(ns));
    gateway.adopt(&ns.name, Habit::Fails);
    protected(ns, "Unknown", "and the route stays");
    let goal = gateway.requests(&ns.name) + 2;
    eventually("more tests", || gateway.requests(&ns.name) >= goal);
    assert_eq!(ns.exists("HTTPRoute", &route(ns)), before);
}

/// Its pod would be sent the cookies of whoever follows a link to it.
#[test]
fn a_route_that_is_not_behind_the_gate_may_not_match_the_gates_hosts() {
    let ns = Site::shared().world.namespace();
    assert!(ns.apply(&example("submarine", &ns)).succeeded);
    let name = ns.list("Submarine")[0]["metadata"]["name"].as_str().unwrap().to_owned();
    let publish = |host: &str| {
        let route = json!({"hosts": [host], "gateways": ["kubeflow/kubeflow-gateway"]});
        ns.patch("Submarine", &name, json!({"spec": {"virtualservice": route}}));
    };
    for host in ["*", DOMAIN, &format!("Victim.{DOMAIN}"), "*.example.org"] {
        publish("submarine.example.org");
        eventually("the route", || ns.list("HTTPRoute").len() == 1);
        publish(host);
        let submarine = ns.wait("Submarine", &name, |it| condition(it, "Routed")["reason"] == "HostReserved");
        assert_has(condition(&submarine, "Routed")["message"].as_str().unwrap(), DOMAIN);
        eventually("the route to go", || ns.list("HTTPRoute").is_empty());
    }
}

#[test]
fn children_that_a_restore_has_brought_without_owners_are_taken_back() {
    let team = Team::new();
    team.add_viewers();
    for (kind, name) in [("NetworkPolicy", "berth-notebook-lab"), ("HTTPRoute", "berth-viewer-runs")] {
        let uid = team.ns.exists(kind, name)["metadata"]["uid"].take();
        team.ns.patch(kind, name, json!({"metadata": {"ownerReferences": null}}));
        assert_eq!(
            team.ns.wait(kind, name, |child| child["metadata"]["ownerReferences"].is_array())["metadata"]["uid"],
            uid
        );
    }
}

#[test]
fn viewers_run_on_while_requests_come_and_are_stopped_when_none_does() {
    let team = Team::new();
    team.add_viewers();
    let (mut ada, origin) = (team.member(Dialect::Forwarded), team.origin());
    let viewers = [
        ("PVCViewer", "files", format!("{origin}/pvcviewers/{}/files/", team.ns.name)),
        ("Viewer", "runs", format!("{origin}/tensorboard/runs/")),
    ];
    for (kind, name, url) in &viewers {
        team.ns.wait(kind, name, |viewer| condition(viewer, "IdleStop").to_string().contains("through the gate"));
        ada.await_status(url, 200);
    }
    viewers.iter().for_each(|(kind, name, _)| drop(team.ns.patch(kind, name, annotated("berth.dev/idle-time", "8s"))));
    // Only `keep-until` puts a stop off, since that has a limit.
    team.ns.create("Viewer", "forged", merged(tensorboard("/logs"), annotated("berth.dev/idle-time", "1s")));
    team.ns.patch("Viewer", "forged", annotated("berth.dev/last-request", "9000-01-01T00:00:00Z"));
    pod_of(&team.ns, "Deployment", "forged-deployment", Some("node"), running());
    let goal = jiff::Timestamp::now() + std::time::Duration::from_secs(16);
    eventually("twice the idle time to pass with requests", || {
        viewers.iter().for_each(|(.., url)| assert_eq!(ada.fetch(url).status, 200));
        jiff::Timestamp::now() > goal
    });
    for (kind, name, url) in &viewers {
        assert_has(&team.ns.reason(kind, name, "Stopped"), "because it was idle");
        assert_has(&ada.await_status(url, 424).body, "It was stopped because it was idle.");
    }
    team.ns.reason("Viewer", "forged", "Stopped");
}

/// These share a test, since each needs a cluster to itself.
#[test]
fn under_istio_an_open_route_moves_behind_the_gate_which_closes_while_the_api_server_is_down() {
    let world = Site::istio();
    let (name, pods) = {
        let ns = world.namespace();
        ns.create("Notebook", "lab", notebook(json!({})));
        assert_eq!(ns.exists("VirtualService", &route(&ns))["spec"]["hosts"], json!(["*"]));
        let invalid = ns.object("Notebook", "invalid", notebook(json!({"containers": []})));
        crate::harness::spare::store_unjudged(&world, &[invalid]);
        (ns.name.clone(), ns.exists("StatefulSet", "lab")["spec"].take())
    };
    let site: &'static Site = Box::leak(Box::new(Site::over(world, "notebook,pvcviewer,viewer", &[])));
    let (ns, host) = (site.world.namespace_named(&name), format!("{name}.{DOMAIN}"));
    let moved = ns.wait("VirtualService", &route(&ns), |route| route["spec"]["hosts"] == json!([host]));
    assert_eq!(moved["spec"]["http"][0]["match"][0]["authority"]["exact"], host);
    assert_eq!(ns.exists("VirtualService", "berth-gate")["spec"]["http"][0]["redirect"]["authority"], "open.invalid");
    assert_eq!(ns.exists("StatefulSet", "lab")["spec"], pods);

    ns.reason("Notebook", "invalid", "InvalidSpec");
    ns.exists("NetworkPolicy", "berth-notebook-invalid");
    ns.delete("Notebook", "invalid");

    protected(&ns, "True", "refused");
    let writes = ns.settle();
    site.world.berth().restart().unwrap();
    let goal = site.gateway.requests(&name) + 6;
    eventually("the new leader's tests", || site.gateway.requests(&name) >= goal);
    ns.assert_at_rest("Notebook");
    assert_eq!(ns.settle(), writes, "a restart changes no route and no status");

    let team = Team::at(site);
    let mut ada = team.member(Dialect::Envoy);
    site.world.cluster.stop_apiserver();
    let page = ada.await_status(&team.lab(""), 424);
    assert_has(&page.body, "<h1>The cluster does not answer</h1>");
    assert_eq!(ada.request("GET", &team.lab(""), &[("authorization", "Bearer x")]).verdict(), (424, "api-server-down"));
    site.world.cluster.start_apiserver().unwrap();
    ada.await_status(&team.lab(""), 200);
    site.world.cluster.stop_apiserver();
}
