//! What the buttons do, and the limits of the gate's own account.

use xtask::testbed::SYSTEM_NAMESPACE;

use super::replica::token;
use super::visitor::Button;
use super::*;
use crate::instance;

const CONNECT: &str = "notebooks/connect";

#[test]
fn start_leads_back_to_the_address_as_soon_as_the_server_answers() {
    let team = Team::new();
    let (mut ada, url) = (team.member(), team.lab("lab/tree/a.ipynb?x=1"));
    team.stop();
    let start = ada.await_status(&url, 424).button("Start lab").unwrap();
    assert_eq!(ada.press(&start).location(), url);
    assert!(!team.is_stopped());
    ada.await_page(&url, |page| page.body.contains("<h1>lab is starting</h1>"));
    let entry = format!(r#""message":"start","user":"{}","kind":"notebook""#, team.user);
    assert_has(&team.site.gate.log(), &entry);

    // Neither the pod nor the Notebook ever becomes ready here.
    let address = pod::free_address().unwrap();
    team.ns.wait("StatefulSet", "lab", |set| set["spec"]["replicas"] == 1);
    pod_of(&team.ns, "StatefulSet", "lab", Some("node"), merged(running_at(address), json!({"conditions": []})));
    team.ns.settle();
    assert_eq!(ada.step(&url).verdict(), (424, "not-ready"));
    // It serves until the tests end.
    std::mem::forget(pod::serve([SocketAddr::from((address, 8888))]).unwrap());
    assert_eq!(ada.step(&url).status, 200);
}

#[test]
fn only_its_users_own_press_of_the_button_starts_a_workspace() {
    let team = Team::new();
    team.bind("edit", "User", "bo@example.org");
    team.grant(
        "guest@example.org",
        json!([{"apiGroups": ["kubeflow.org"], "resources": [CONNECT], "verbs": ["create"]}]),
    );
    let (mut ada, url) = (team.member(), team.lab(""));
    team.stop();
    let start = ada.await_status(&url, 424).button("Start lab").unwrap();
    assert_eq!(ada.step(&start.url).verdict(), (404, "not-found"));
    assert_eq!(ada.post(&url).verdict(), (424, "stopped"));
    assert_eq!(ada.press(&Button { token: "start".to_owned(), ..start.clone() }).verdict(), (403, "expired"));
    assert_eq!(ada.press(&Button { token: "a".repeat(17 << 10), ..start.clone() }).verdict(), (400, "malformed"));
    assert_eq!(ada.request("POST", &start.url, &[("origin", HOME)]).verdict(), (403, "foreign-origin"));
    let mut bo = Visitor::new(team.site, "bo@example.org");
    bo.await_status(&url, 424);
    assert_eq!(bo.press(&start).verdict(), (403, "expired"));

    let page = Visitor::new(team.site, "guest@example.org").await_status(&url, 424);
    assert_eq!(page.button("Start lab"), None);
    assert_has(&page.body, "You may use it, but not start it.");

    team.ns.delete("RoleBinding", &format!("edit-{}", team.user));
    team.grant(&team.user, json!([{"apiGroups": ["kubeflow.org"], "resources": [CONNECT], "verbs": ["create"]}]));
    ada.await_page(&url, |page| page.status == 424 && page.button("Start lab").is_none());
    assert_eq!(ada.press(&start).verdict(), (403, "not-allowed"));
    assert!(team.is_stopped());
}

#[test]
fn a_stopped_instance_keeps_its_address_and_its_quotas_words_reach_the_page() {
    let team = Team::new();
    let ns = &team.ns;
    instance::cluster_wide(
        ns,
        "Workspace",
        &ns.name,
        json!({"spec": {"quota": {"instances": 1, "cpu": 9, "memory": "9Gi"}}}),
    );
    team.grant(
        &team.user,
        json!([{"apiGroups": ["crownlabs.polito.it"], "resources": ["instances"], "verbs": ["patch"]}]),
    );
    instance::offer(ns, "course", json!([instance::persistent("web", "Standalone")]));
    instance::start(ns, "second", "course", json!({"running": false}));
    instance::start(ns, "first", "course", json!({}));
    ns.exists("Deployment", "first-web");
    let second = ns.wait("Instance", "second", |it| it["status"]["url"].is_string());
    let url = second["status"]["url"].as_str().unwrap();
    assert_eq!(url, format!("{}/instance/{}/web/", team.origin(), second["metadata"]["uid"].as_str().unwrap()));

    let mut ada = team.member();
    let title = |name| ns.exists("Instance", name)["spec"]["prettyName"].as_str().unwrap().to_owned();
    let start = ada.await_status(url, 424).button(&format!("Start {}", title("second"))).unwrap();
    let page = ada.press(&start);
    assert_eq!(page.verdict(), (409, "declined"));
    assert_has(&page.body, "in Workspace");

    let stop = ada.open(&format!("{HOME}/workspaces/{}/instance/first/stop", ns.name));
    let stop = stop.button(&format!("Stop {}", title("first"))).unwrap();
    assert_eq!(ada.press(&stop).status, 303, "the gate's policy lets it set spec.running");
    assert_eq!(ns.exists("Instance", "first")["spec"]["running"], false);
    eventually("the place to be free", || ada.press(&start).status == 303);
    ns.exists("Deployment", "second-web");
}

#[test]
fn the_home_page_has_the_users_workspaces_and_stops_and_keeps_them() {
    let (team, other, home) = (Team::new(), Team::new(), format!("{HOME}/"));
    team.add_viewers();
    other.ns.create("Notebook", "shared", notebook(json!({})));
    let rule = json!({"apiGroups": ["kubeflow.org"], "resources": [CONNECT], "resourceNames": ["shared"], "verbs": ["create"]});
    other.grant(&team.user, json!([rule]));
    let mut ada = team.member();
    let page =
        ada.await_page(&home, |page| page.button("Keep running lab").is_some() && page.body.contains("Open shared"));
    assert_eq!(page.body.matches("<li ").count(), 4, "{}", page.body);
    assert_has(&page.body, &format!("href=\"{}/tensorboard/runs/\"", team.origin()));
    assert_has(&page.body, ">in 24 hours</time> unless it is used.");
    assert_eq!(page.labelled_link("Stop shared"), None);
    for program in ["Files", "TensorBoard"] {
        assert_has(&page.text(), &format!("{program} in {}", team.ns.name));
    }

    let kept = || team.ns.exists("Notebook", "lab")["metadata"]["annotations"]["berth.dev/keep-until"].clone();
    let back = ada.press(&page.button("Keep running lab").unwrap()).location().to_owned();
    let until = kept().as_str().unwrap().parse::<jiff::Timestamp>().unwrap();
    assert_eq!((until.duration_since(jiff::Timestamp::now()).as_mins() + 30) / 60, 12);
    let after = ada.step(back.split('#').next().unwrap());
    assert_has(&after.text(), &format!("It is kept running until {}", until.strftime("%a %H:%M UTC")));
    ada.press(&after.button("Undo keep lab").unwrap());
    assert_eq!(kept(), Value::Null);

    for (kind, name) in [("Notebook", "lab"), ("PVCViewer", "files"), ("Viewer", "runs")] {
        let stop = ada.confirming(&page, &format!("Stop {name}"));
        assert!(ada.press(&stop).location().starts_with(&home));
        assert!(ada.step(&home).button(&format!("Start {name}")).is_some());
        assert_has(&team.ns.reason(kind, name, "Stopped"), &format!("stopped by {}", team.user));
    }
}

#[test]
fn a_restart_starts_the_workspace_again_once_its_pod_has_gone() {
    let team = Team::new();
    let mut ada = team.member();
    let page = ada.await_text(&team.page(), "lab Running");
    let restart = ada.confirming(&page, "Restart lab");
    assert_eq!(ada.press(&restart).location(), team.page());
    team.ns.wait("StatefulSet", "lab", |set| set["spec"]["replicas"] == 0);
    team.ns.settle();
    assert_has(&ada.step(&team.page()).text(), "lab Restarting Waiting for the last run to end");

    team.remove_pod();
    team.ns.wait("StatefulSet", "lab", |set| set["spec"]["replicas"] == 1);
    let annotations = &team.ns.exists("Notebook", "lab")["metadata"]["annotations"];
    assert!(annotations["berth.dev/restart"].is_null() && !team.is_stopped(), "{annotations}");
}

#[test]
fn the_home_page_asks_about_no_namespace_that_has_no_binding_for_the_user() {
    let (team, _others) = (Team::new(), [Team::new(), Team::new()]);
    let (mut ada, replica) = (team.member(), team.site.replica(&[]));
    ada.gate = replica.url.clone();
    assert_has(&ada.step(&format!("{HOME}/")).body, "Open lab");
    // Each of five kinds is asked about for the cluster. Notebooks are asked about for the namespace, and twice for `patch`.
    let metrics = xtask::http::get(&format!("{}/metrics", replica.ops_url)).unwrap();
    assert_has(&metrics, "berth_api_requests_total{method=\"POST\",code=\"201\"} 8\n");
}

#[test]
fn the_gates_account_can_flip_the_switch_and_change_nothing_else() {
    let team = Team::new();
    team.add_viewers();
    instance::launch(&team.ns, "course", json!([instance::persistent("web", "Standalone")]));
    let world = &team.site.world;
    let api = world.api.with_token(&token(&world.cluster, SYSTEM_NAMESPACE, "berth-gate", None));
    let as_the_gate = |method, path: &str, body: Option<&Value>| {
        api.request(method, path, "application/merge-patch+json", body).unwrap()
    };
    let pod = json!({"containers": [{"name": "server", "image": "other:1"}]});
    for (kind, name, switch, spec) in [
        ("Notebook", "lab", annotated(STOPPED, "now"), json!({"template": {"spec": pod}})),
        ("PVCViewer", "files", annotated("berth.dev/stopped", "now"), json!({"podSpec": pod})),
        ("Viewer", "runs", annotated("berth.dev/stopped", "now"), json!({"podTemplateSpec": {"spec": pod}})),
        ("Instance", "course", json!({"spec": {"running": false}}), json!({"prettyName": "other"})),
    ] {
        team.ns.patch(kind, name, annotated("theirs", "1"));
        let patch = |patch: &Value| as_the_gate("PATCH", &team.ns.path(kind, name), Some(patch));
        for change in [
            json!({"spec": spec}),
            json!({"metadata": {"labels": {"a": "b"}}}),
            json!({"metadata": {"finalizers": ["example.org/hold"]}}),
            annotated("berth.dev/idle-time", "1m"),
            annotated("theirs", "2"),
            annotated("theirs", Value::Null),
        ] {
            assert_has(&patch(&merged(change, switch.clone())).to_string(), "the gate may ");
        }
        patch(&merged(switch, annotated("berth.dev/stopped-by", "ada"))).into_result().unwrap();
        assert_eq!(as_the_gate("DELETE", &team.ns.path(kind, name), None).code, 403);
    }
    assert_eq!(as_the_gate("GET", "/api/v1/namespaces/berth-system/secrets/berth-ca", None).code, 403);
}
