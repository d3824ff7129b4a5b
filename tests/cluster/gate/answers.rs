//! Who is let through, and what the others are told.

use super::replica::token;
use super::*;

#[test]
fn without_credentials_a_navigation_goes_to_the_login_and_anything_else_gets_401() {
    let team = Team::new();
    team.bind("edit", "ServiceAccount", "default");
    let for_the_api_server = token(&team.site.world.cluster, &team.ns.name, "default", None);
    let (mut nobody, url) = (Visitor::new(team.site, ""), team.lab("lab"));
    assert!(nobody.step(&url).location().starts_with(&format!("{HOME}/login?to=")));
    assert_eq!(nobody.post(&url).verdict(), (401, "no-credentials"));
    let admin = team.site.world.cluster.token(xtask::testbed::ADMIN);
    for header in [
        ("accept", "*/*"),
        ("authorization", &format!("Bearer {for_the_api_server}")),
        ("authorization", &format!("Bearer {admin}")),
        ("kubeflow-userid", &team.user),
        ("x-forwarded-user", &team.user),
    ] {
        let reply = nobody.request("GET", &url, &[header]);
        assert_eq!(reply.verdict(), (401, "no-credentials"), "{}", header.0);
        assert_has(&reply.body, r#""reason":"no-credentials""#);
    }
}

#[test]
fn a_stranger_cannot_tell_a_workspace_from_none_and_a_member_can() {
    let team = Team::new();
    team.add_viewers();
    team.bind("view", "User", "viewer@example.org");
    let (origin, name) = (team.origin(), &team.ns.name);
    let others = [format!("{origin}/pvcviewers/{name}/files/"), format!("{origin}/tensorboard/runs/")];
    let absent = format!("{origin}/notebook/{name}/absent/");
    let mut ada = team.member();
    others.iter().for_each(|url| drop(ada.await_status(url, 200)));
    assert_eq!(ada.open(&absent).verdict(), (404, "not-found"));
    for user in ["bo@example.org", "viewer@example.org"] {
        let mut stranger = Visitor::new(team.site, user);
        let for_none = stranger.open(&absent);
        assert_eq!(for_none.verdict(), (403, "not-allowed"));
        assert_has(&for_none.body, user);
        for url in others.iter().chain([&team.lab("")]) {
            let without_link = |page: &Reply| page.body.replace(&page.link("Log in as somebody else"), "");
            assert_eq!(without_link(&stranger.open(url)), without_link(&for_none));
        }
    }
    let denial = format!(r#""message":"denied","user":"bo@example.org","host":"{name}.{DOMAIN}""#);
    assert_has(&team.site.gate.log(), &denial);
}

#[test]
fn a_workspace_that_cannot_answer_gets_424_with_the_cause() {
    let team = Team::new();
    team.ns.create("Notebook", "new", notebook(json!({})));
    team.ns.reason("Notebook", "new", "Starting");
    let mut ada = team.member();
    let by =
        json!({"metadata": {"annotations": {STOPPED: "2020-01-01T00:00:00Z", "berth.dev/stopped-by": "<b>bo</b>"}}});
    team.stop_with(by);
    let page = ada.await_text(&team.lab("lab"), "lab is stopped");
    assert_eq!((page.verdict().1, page.header("content-type")), ("stopped", Some("text/html; charset=utf-8")));
    assert_has(&page.body, "It was stopped by &lt;b&gt;bo&lt;/b&gt;, <time datetime=\"2020-01-01T00:00:00Z\"");
    assert!(!page.body.contains("http-equiv"));
    assert_has(page.header("content-security-policy").unwrap(), "default-src 'none'; style-src 'sha256-");
    assert_has(page.header("content-security-policy").unwrap(), "frame-ancestors 'none'");
    let answer = ada.fetch(&team.lab("api"));
    assert_eq!((answer.verdict(), answer.header("content-type")), ((424, "stopped"), Some("application/json")));

    let url = team.lab("").replace("/lab/", "/new/");
    let page = ada.await_text(&url, "new is starting Finding a machine");
    assert_eq!(page.verdict(), (424, "not-ready"));
    assert_has(&page.body, &format!("<noscript><meta http-equiv=\"refresh\" content=\"3; url={url}\">"));
    assert_has(&ada.fetch(&url).body, "new is starting. Finding a machine.");
    assert!(team.ns.exists("Notebook", "lab")["metadata"]["annotations"][STOPPED].is_string());
}

#[test]
fn a_fault_beside_a_server_that_works_locks_nobody_out() {
    let team = Team::new();
    let (ns, mut ada) = (&team.ns, team.member());
    let uid = crate::instance::launch(ns, "course", json!([crate::instance::web()]));
    team.make_ready("Instance", "course", ("Deployment", "course-web"));
    ns.delete("Template", "course");
    ns.reason("Instance", "course", "TemplateNotFound");
    let stranger = json!([{"apiVersion": "v1", "kind": "ServiceAccount", "name": "default", "controller": true,
        "uid": ns.exists("ServiceAccount", "default")["metadata"]["uid"]}]);
    ns.patch("NetworkPolicy", "berth-notebook-lab", json!({"metadata": {"ownerReferences": stranger}}));
    ns.reason("Notebook", "lab", "NameTaken");

    // A new replica has listed what the cluster holds now.
    let replica = team.site.replica(&[]);
    ada.gate = replica.url.clone();
    for url in [team.lab("api/contents"), format!("{}/instance/{uid}/web/", team.origin())] {
        assert_eq!(ada.fetch(&url).verdict(), (200, ""), "{url}");
    }
}

#[test]
fn another_site_can_link_to_a_workspace_and_do_nothing_else() {
    let team = Team::new();
    let sibling = format!("https://sibling.{DOMAIN}");
    let (mut ada, url) = (team.member(), team.lab("api"));
    let from_sibling = |dest| [("sec-fetch-site", "same-site"), ("sec-fetch-dest", dest)];
    assert_eq!(ada.request("GET", &url, &from_sibling("document")).status, 200);
    for (method, headers) in [
        ("GET", &[("origin", &*sibling)][..]),
        ("POST", &[("origin", "null")]),
        ("GET", &from_sibling("iframe")),
        ("GET", &from_sibling("image")),
        ("POST", &from_sibling("document")),
    ] {
        assert_eq!(ada.request(method, &url, headers).verdict(), (403, "foreign-origin"), "{method} {headers:?}");
    }
    assert_eq!(ada.request("POST", &format!("{HOME}/logout"), &[("origin", &team.origin())]).status, 403);
}

#[test]
fn a_role_binding_is_all_that_grants_and_revokes_and_a_yes_is_remembered() {
    let team = Team::new();
    let mut bo = Visitor::new(team.site, "bo@example.org");
    bo.claims["groups"] = json!([format!("physics-{}", team.ns.name)]);
    bo.await_status(&team.lab(""), 403);
    let binding = team.bind("edit", "Group", &format!("physics-{}", team.ns.name));
    bo.await_status(&team.lab(""), 200);

    let replica = team.site.replica(&[]);
    bo.gate = replica.url.clone();
    (0..20).for_each(|_| assert_eq!(bo.fetch(&team.lab("api")).status, 200));
    let metrics = xtask::http::get(&format!("{}/metrics", replica.ops_url)).unwrap();
    assert_has(&metrics, "berth_api_requests_total{method=\"POST\",code=\"201\"} 1\n");
    assert_has(&metrics, "berth_gate_checks_total{result=\"allowed\"} 20\n");

    team.ns.delete("RoleBinding", &binding);
    bo.await_status(&team.lab(""), 403);
}
