//! What the operator writes and reports for workspaces behind the gate.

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
fn a_workspace_has_no_route_and_a_policy_that_admits_the_gate() {
    let team = Team::new();
    let ns = &team.ns;
    team.add_viewers();
    assert_eq!(protected(ns, "False", "does not enforce NetworkPolicies")["status"]["url"], team.lab(""));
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
        let of_peer = |peer: &Value| {
            json!([
                peer["namespaceSelector"]["matchLabels"]["kubernetes.io/metadata.name"],
                peer["podSelector"]["matchLabels"]["app.kubernetes.io/component"]
            ])
        };
        assert_eq!(
            peers.map(of_peer).collect::<Value>(),
            json!([[null, null], ["berth-system", "gate"], ["berth-system", "operator"]])
        );
    }
    ns.assert_all_at_rest(&["Notebook", "PVCViewer", "Viewer"]);
    assert_eq!(ns.list("HTTPRoute"), Vec::<Value>::new());
    assert_eq!(ns.world.metric(r#"berth_network_policies{state="not-enforced"}"#), 1.0);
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
fn a_policy_that_a_restore_has_brought_without_its_owner_is_taken_back() {
    let team = Team::new();
    let (kind, name) = ("NetworkPolicy", "berth-notebook-lab");
    let uid = team.ns.exists(kind, name)["metadata"]["uid"].take();
    team.ns.patch(kind, name, json!({"metadata": {"ownerReferences": null}}));
    assert_eq!(
        team.ns.wait(kind, name, |child| child["metadata"]["ownerReferences"].is_array())["metadata"]["uid"],
        uid
    );
}

#[test]
fn viewers_run_on_while_requests_come_and_are_stopped_when_none_does() {
    let team = Team::new();
    team.add_viewers();
    let (mut ada, origin) = (team.member(), team.origin());
    let viewers = [
        ("PVCViewer", "files", format!("{origin}/pvcviewers/{}/files/", team.ns.name)),
        ("Viewer", "runs", format!("{origin}/tensorboard/runs/")),
    ];
    for (kind, name, url) in &viewers {
        team.ns.wait(kind, name, |viewer| condition(viewer, "CountsRequests")["status"] == "True");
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
        assert_has(&ada.await_status(url, 424).body, "It was stopped because it was idle");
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
    let ns = site.world.namespace_named(&name);
    ns.gone("VirtualService", &route(&ns));
    assert_eq!(ns.exists("StatefulSet", "lab")["spec"], pods);

    ns.reason("Notebook", "invalid", "InvalidSpec");
    ns.exists("NetworkPolicy", "berth-notebook-invalid");
    ns.delete("Notebook", "invalid");

    protected(&ns, "False", "does not enforce");
    let restart_with = |flag: String| {
        let mut berth = site.world.berth();
        berth.options.args.push(flag);
        berth.restart().unwrap();
    };
    // A port that nothing listens on is refused, as one is that a policy closes.
    restart_with(format!("--gate-test-port={}", xtask::testbed::free_port().unwrap()));
    protected(&ns, "True", "the cluster enforces");
    let writes = ns.settle();
    site.world.berth().restart().unwrap();
    eventually("the new leader's test", || site.world.metric("berth_network_policies") == 1.0);
    ns.assert_at_rest("Notebook");
    assert_eq!(ns.settle(), writes, "a restart changes no status");
    restart_with(format!("--gate-url=http://127.0.0.1:{}", xtask::testbed::free_port().unwrap()));
    protected(&ns, "Unknown", "the gate does not answer");

    super::destinations::not_by_an_address_that_has_gone_to_another_pod_while_the_operator_is_down(site);

    let team = Team::at(site);
    let mut ada = team.member();
    site.world.cluster.stop_apiserver();
    let page = ada.await_status(&team.lab(""), 424);
    assert_has(&page.body, "<h1>The cluster does not answer</h1>");
    assert_eq!(ada.request("GET", &team.lab(""), &[("authorization", "Bearer x")]).verdict(), (424, "api-server-down"));
    site.world.cluster.start_apiserver().unwrap();
    ada.await_status(&team.lab(""), 200);
    site.world.cluster.stop_apiserver();
}
