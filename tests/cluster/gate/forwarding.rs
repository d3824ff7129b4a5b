//! What a pod gets of a request, and what a browser gets of its answer.

use std::io::{Read, Write};

use super::replica::token;
use super::*;

#[test]
fn an_allowed_request_reaches_the_pod_without_the_gates_cookie_or_token() {
    let team = Team::new();
    team.bind("edit", "ServiceAccount", "default");
    let bearer = format!("Bearer {}", token(&team.site.world.cluster, &team.ns.name, "default", Some("berth")));
    let (mut ada, url) = (team.member(), team.lab("api/contents?token=x"));
    let passed = |reply: Reply| ["cookie", "authorization"].map(|name| reply.at_the_pod()["headers"][name].clone());
    assert_eq!(passed(ada.fetch(&url)), [Value::Null, Value::Null]);

    ada.cookies.insert(Visitor::slot(&url, "_xsrf"), "2|ab".to_owned());
    for theirs in ["token abc", "Bearer the-servers-own"] {
        let reply = ada.request("PUT", &url, &[("authorization", theirs), ("origin", &team.origin())]);
        assert_eq!(passed(reply), ["_xsrf=2|ab", theirs]);
    }
    assert_eq!(passed(ada.request("GET", &url, &[("authorization", &bearer)]))[1], Value::Null);
    let mut script = Visitor::new(team.site, "");
    assert_eq!(passed(script.request("POST", &url, &[("authorization", &bearer)])), [Value::Null, Value::Null]);
}

#[test]
fn the_pod_gets_the_host_and_the_gates_own_forwarding_headers_and_nothing_of_the_hop() {
    let team = Team::new();
    let claims =
        "X-Forwarded-For: 192.0.2.1\r\nX-Forwarded-User: root\r\nX-Forwarded-Proto: ftp\r\nForwarded: for=a\r\n";
    let hop = "Connection: close, x-hop, host, upgrade\r\nX-Hop: 1\r\nUpgrade: h2c\r\nTE: trailers\r\nProxy-Authorization: a\r\n";
    let mut answer = String::new();
    let mut connection = team.member().connect("GET", &team.lab("a"), &format!("{claims}{hop}Range: bytes=1-2\r\n"));
    pod::read_head(&mut connection).unwrap();
    connection.read_to_string(&mut answer).unwrap();
    let host = format!("{}.{DOMAIN}", team.ns.name);
    let expected = json!({
        "host": host, "range": "bytes=1-2", "via": "1.1 berth",
        "x-forwarded-for": "127.0.0.1", "x-forwarded-host": host, "x-forwarded-proto": "https",
    });
    assert_eq!(serde_json::from_str::<Value>(&answer).unwrap()["headers"], expected);
}

#[test]
fn a_pod_can_neither_touch_the_gates_cookies_nor_speak_for_the_gate() {
    let team = Team::new();
    let mut ada = team.member();
    let head = pod::read_head(&mut ada.connect("GET", &team.lab("hostile"), "")).unwrap();
    assert_has(&head, "set-cookie: own=1\r\n");
    for unwanted in ["berth", "clear-site-data", "x-private"] {
        assert!(!head.contains(unwanted), "{head}");
    }
    assert_eq!(ada.fetch(&team.lab("switch")).verdict(), (502, "no-answer"));
}

#[test]
fn a_body_ends_at_the_pod_where_it_ended_at_the_gate() {
    let team = Team::new();
    let ada = team.member();
    for (method, framing, body, ending) in [
        ("POST", "Content-Length: 5\r\nExpect: 100-continue\r\n", "hello", "\r\n\r\n5"),
        ("POST", "Content-Length: 5\r\nConnection: content-length\r\n", "hello", "\r\n\r\n5"),
        ("GET", "Transfer-Encoding: chunked\r\n", "5\r\nhello\r\n0\r\n\r\n", "\r\n\r\n5"),
        ("POST", "Content-Length: 1\r\nTransfer-Encoding: chunked\r\n", "5\r\nhello\r\n0\r\n\r\n", "\r\n\r\n5"),
        ("POST", "Transfer-Encoding: gzip, chunked\r\n", "", "\"malformed\"}\n"),
        ("TRACE", "", "", "\"malformed\"}\n"),
    ] {
        let mut connection = ada.connect(method, &team.lab("upload"), &format!("{framing}Connection: close\r\n"));
        connection.get_mut().write_all(body.as_bytes()).unwrap();
        let mut answer = String::new();
        connection.read_to_string(&mut answer).unwrap();
        assert!(answer.ends_with(ending), "{method} {framing}: {answer}");
    }
}

#[test]
fn a_rewrite_headers_a_named_port_and_a_timeout_apply_as_in_a_route() {
    let team = Team::new();
    let (ns, mut ada) = (&team.ns, team.member());
    let annotations = json!({
        "notebooks.kubeflow.org/http-rewrite-uri": "/",
        "notebooks.kubeflow.org/http-headers-request-set": r#"{"X-RStudio-Root-Path": "/a b/"}"#,
    });
    ns.patch("Notebook", "lab", json!({"metadata": {"annotations": annotations}}));
    let got = ada.await_page(&team.lab("a%20b/c?d=%2F"), |reply| reply.body.contains("x-rstudio")).at_the_pod();
    assert_eq!([&got["target"], &got["headers"]["x-rstudio-root-path"]], ["/a%20b/c?d=%2F", "/a b/"]);
    assert_eq!(ada.step(&format!("{}?a=1", team.lab("").trim_end_matches('/'))).location(), team.lab("?a=1"));

    let container = json!({"name": "a", "image": "a", "ports": [{"name": "web", "containerPort": 8081}]});
    let spec = merged(mounting("data"), json!({"containers": [container]}));
    let networking = json!({"targetPort": "web", "timeout": "1s"});
    ns.create("PVCViewer", "files", json!({"spec": {"pvc": "data", "podSpec": spec, "networking": networking}}));
    team.make_ready("PVCViewer", "files", ("Deployment", "pvcviewer-files"));
    let url = format!("{}/pvcviewers/{}/files/", team.origin(), ns.name);
    assert_has(ada.await_status(&url, 200).at_the_pod()["server"].as_str().unwrap(), ":8081");
    assert_eq!(ada.fetch(&format!("{url}hang")).verdict(), (504, "timed-out"));
}

#[test]
fn each_environment_of_an_instance_gets_its_own_requests_at_the_path_that_it_expects() {
    let team = Team::new();
    let stripped = merged(crate::instance::web(), json!({"name": "code", "rewriteURL": true}));
    let uid = crate::instance::launch(&team.ns, "course", json!([crate::instance::web(), stripped]));
    let mut ada = team.member();
    for (name, target) in [("web", format!("/instance/{uid}/web/a")), ("code", "/a".to_owned())] {
        let address = new_server();
        pod_of(&team.ns, "Deployment", &format!("course-{name}"), Some("node"), running_at(address));
        let got = ada.await_status(&format!("{}/instance/{uid}/{name}/a", team.origin()), 200).at_the_pod();
        assert_eq!([&got["server"], &got["target"]], [&json!(format!("{address}:6080")), &json!(target)]);
    }
    assert_eq!(team.ns.list("Ingress"), Vec::<Value>::new());
}
