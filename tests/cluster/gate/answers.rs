//! What the check answers, in both dialects.

use super::replica::token;
use super::*;

#[test]
fn an_allowed_request_reaches_the_pod_without_the_gates_cookie_or_token() {
    let team = Team::new();
    team.bind("edit", "ServiceAccount", "default");
    let bearer = format!("Bearer {}", token(&team.site.world.cluster, &team.ns.name, "default", Some("berth")));
    for dialect in Dialect::BOTH {
        let (mut ada, url) = (team.member(dialect), team.lab("api/contents?token=x"));
        let passed = |reply: Reply| {
            assert_eq!(reply.status, 200, "{reply:?}");
            let removed = reply.headers.get_all("x-envoy-auth-headers-to-remove");
            ["cookie", "authorization"].map(|name| match (dialect, reply.header(name)) {
                (Dialect::Envoy, Some("")) if removed.iter().any(|listed| listed == name) => None,
                (_, value) => value.map(str::to_owned),
            })
        };
        let alone = ada.fetch(&url);
        assert_eq!(alone.headers.contains_key("x-envoy-auth-headers-to-remove"), matches!(dialect, Dialect::Envoy));
        assert_eq!(passed(alone), [None, None]);

        ada.cookies.insert(Visitor::slot(&url, "_xsrf"), "2|ab".to_owned());
        for theirs in ["token abc", "Bearer the-servers-own"] {
            let reply = ada.request("PUT", &url, &[("authorization", theirs), ("origin", &team.origin())]);
            assert_eq!(passed(reply), [Some("_xsrf=2|ab".to_owned()), Some(theirs.to_owned())]);
        }
        assert_eq!(passed(ada.request("GET", &url, &[("authorization", &bearer)]))[1], None);
        let mut script = Visitor::new(team.site, dialect, "");
        assert_eq!(passed(script.request("POST", &url, &[("authorization", &bearer)])), [None, None]);
    }
}

#[test]
fn without_credentials_a_navigation_goes_to_the_login_and_anything_else_gets_401() {
    let team = Team::new();
    team.bind("edit", "ServiceAccount", "default");
    let for_the_api_server = token(&team.site.world.cluster, &team.ns.name, "default", None);
    for dialect in Dialect::BOTH {
        let (mut nobody, url) = (Visitor::new(team.site, dialect, ""), team.lab("lab"));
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
            assert_eq!(reply.verdict(), (401, "no-credentials"), "{dialect:?} {}", header.0);
            assert_has(&reply.body, r#""reason":"no-credentials""#);
        }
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
    for dialect in Dialect::BOTH {
        let mut ada = team.member(dialect);
        others.iter().for_each(|url| drop(ada.await_status(url, 200)));
        assert_eq!(ada.open(&absent).verdict(), (404, "not-found"));
        for user in ["bo@example.org", "viewer@example.org"] {
            let mut stranger = Visitor::new(team.site, dialect, user);
            let for_none = stranger.open(&absent);
            assert_eq!(for_none.verdict(), (403, "not-allowed"));
            assert_has(&for_none.body, user);
            for url in others.iter().chain([&team.lab("")]) {
                assert_eq!(stranger.open(url).body, for_none.body);
            }
        }
    }
    let denial = format!(r#""message":"denied","user":"bo@example.org","host":"{name}.{DOMAIN}""#);
    assert_has(&team.site.gate.log(), &denial);
}

#[test]
fn a_workspace_that_cannot_answer_gets_424_with_the_cause() {
    let team = Team::new();
    team.ns.create("Notebook", "new", notebook(json!({})));
    let cause = team.ns.reason("Notebook", "new", "Starting");
    let mut visitors = Dialect::BOTH.map(|dialect| team.member(dialect));
    let by =
        json!({"metadata": {"annotations": {STOPPED: "2020-01-01T00:00:00Z", "berth.dev/stopped-by": "<b>bo</b>"}}});
    team.ns.patch("Notebook", "lab", by);
    for ada in &mut visitors {
        let page = ada.await_status(&team.lab("lab"), 424);
        assert_eq!((page.verdict().1, page.header("content-type")), ("stopped", Some("text/html; charset=utf-8")));
        assert_has(
            &page.body,
            "It was stopped by &lt;b&gt;bo&lt;/b&gt;. That was <time datetime=\"2020-01-01T00:00:00Z\"",
        );
        assert!(!page.body.contains("refresh") && !page.body.contains("<script"));
        assert_has(page.header("content-security-policy").unwrap(), "default-src 'none'; style-src 'sha256-");
        assert_has(page.header("content-security-policy").unwrap(), "frame-ancestors 'none'");
        let answer = ada.fetch(&team.lab("api"));
        assert_eq!((answer.verdict(), answer.header("content-type")), ((424, "stopped"), Some("application/json")));

        let url = team.lab("").replace("/lab/", "/new/");
        let page = ada.await_page(&url, |page| page.body.contains(&cause[1..]));
        assert_eq!(page.verdict(), (424, "not-ready"));
        assert_has(&page.body, "http-equiv=\"refresh\"");
        assert_has(&ada.fetch(&url).body, &cause);
    }
    assert!(team.ns.exists("Notebook", "lab")["metadata"]["annotations"][STOPPED].is_string());
}

#[test]
fn a_fault_beside_a_server_that_works_locks_nobody_out() {
    let team = Team::new();
    let (ns, mut ada) = (&team.ns, team.member(Dialect::Envoy));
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
fn a_path_that_could_lead_elsewhere_is_refused() {
    let (team, other) = (Team::new(), Team::new());
    other.bind("edit", "User", &team.user);
    let (origin, name) = (team.origin(), &team.ns.name);
    for dialect in Dialect::BOTH {
        let mut ada = team.member(dialect);
        ada.await_status(&other.lab(""), 200);
        assert_eq!(ada.fetch(&team.lab("files/a%20b//c..d%2F")).status, 200);
        for (path, status) in [
            (format!("/notebook/{}/lab/", other.ns.name), 404),
            (format!("/notebook/{name}/lab/../other/"), 400),
            (format!("/notebook/{name}/lab/%2e%2E/other/"), 400),
            (format!("/notebook/{name}/lab/x/..%2f..%2fother/"), 400),
            (format!("/notebook/{name}/l%61b/"), 404),
            (format!("/notebook/{name}//lab/"), 404),
            (format!("//notebook/{name}/lab/"), 404),
        ] {
            assert_eq!(ada.fetch(&format!("{origin}{path}")).status, status, "{dialect:?} {path}");
        }
        for host in ["example.org".to_owned(), format!("x.{name}.{DOMAIN}")] {
            assert_eq!(ada.fetch(&format!("https://{host}/notebook/{name}/lab/")).verdict(), (400, "malformed"));
        }
    }
}

#[test]
fn the_endpoint_decides_the_dialect_and_no_header_does() {
    let team = Team::new();
    let (mut ada, host) = (team.member(Dialect::Envoy), format!("{}.{DOMAIN}", team.ns.name));
    let path = format!("/notebook/{}/lab/", team.ns.name);
    let described = [("x-forwarded-method", "GET"), ("x-forwarded-host", &host), ("x-forwarded-uri", &path)];
    assert_eq!(ada.request("GET", &format!("{}/absent/", team.origin()), &described).status, 404);
    let mut ada = team.member(Dialect::Forwarded);
    assert_eq!(ada.request("GET", &team.lab(""), &described[2..]).verdict(), (400, "malformed"));
}

#[test]
fn another_site_can_link_to_a_workspace_and_do_nothing_else() {
    let team = Team::new();
    let sibling = format!("https://sibling.{DOMAIN}");
    for dialect in Dialect::BOTH {
        let (mut ada, url) = (team.member(dialect), team.lab("api"));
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
}

#[test]
fn a_role_binding_is_all_that_grants_and_revokes_and_a_yes_is_remembered() {
    let team = Team::new();
    let mut bo = Visitor::new(team.site, Dialect::Envoy, "bo@example.org");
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
