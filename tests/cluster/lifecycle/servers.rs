//! What berth asks of a server, and what it makes of each answer. The servers are stand-ins.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use jiff::fmt::rfc2822::DateTimePrinter;
use jiff::{SignedDuration, Timestamp};
use serde_json::json;

use super::stand_in::{StandIn, jupyter, reply};
use super::*;
use crate::harness::eventually;

#[test]
fn a_notebook_that_is_too_large_for_the_cache_is_read_and_stopped_like_any_other() {
    let ns = governed();
    let _server = StandIn::idle(&ns);
    // Its limit is among so many annotations that the cached part lacks it.
    let crowd = (0..3000).map(|number| (format!("x{number}"), json!(""))).collect::<serde_json::Map<_, _>>();
    start(&ns, "large", merged(json!({"metadata": {"annotations": crowd}}), annotated(IDLE_TIME, "2s")));
    ns.wait("Notebook", "large", is_stopped);
    ns.wait("StatefulSet", "large", |set| set["spec"]["replicas"] == 0);
}

#[test]
fn a_server_that_cannot_be_understood_is_never_stopped_and_status_says_why() {
    let ns = governed();
    limit(&ns, IDLE_TIME, "never");
    start(&ns, "closed", annotated(IDLE_TIME, "1h"));
    says(&ns, "closed", "Unknown", "the server cannot be reached");
    ns.delete("Notebook", "closed");
    let server = StandIn::start(&ns, |request| match &*request.path {
        "hangs/api/kernels" => None,
        "redirects/api/kernels" => reply("302 Found\r\nlocation: http://localhost/login", ""),
        "guarded/api/kernels" => reply("302 Found\r\nlocation: ../login", ""),
        "guarded/login" => reply("200 OK", "<html>"),
        "sick/api/kernels" => reply("404 Not Found", ""),
        "blocked/api/kernels" => reply("403 Forbidden", "[]"),
        "huge/api/kernels" => reply("200 OK", format!("[{}]", " ".repeat(1 << 20))),
        "rstudio/api/kernels" => reply("200 OK", "<html>"),
        "timeless/api/kernels" => jupyter(request, "yesterday"),
        "broken/api/terminals" | "mute/api/status" | "sick/healthz" => reply("500 Internal Server Error", ""),
        _ => jupyter(request, LONG_AGO),
    });
    let cases = [
        ("redirects", "api/kernels answered 302"),
        ("guarded", "did not answer with a JSON list"),
        ("blocked", "api/kernels answered 403 Forbidden, and the pod has no JUPYTER_TOKEN"),
        ("huge", "more than 256 KiB"),
        ("rstudio", "did not answer with a JSON list"),
        ("timeless", "not a time"),
        ("broken", "api/terminals answered 500"),
        ("mute", "api/status answered 500"),
        ("sick", "healthz answered 500"),
        ("hangs", "did not answer within 10 s"),
    ];
    cases.iter().for_each(|(name, _)| start(&ns, name, json!({})));
    start(&ns, "idle", json!({}));
    server.await_probes("idle", 1);
    limit(&ns, IDLE_TIME, "1s");
    ns.wait("Notebook", "idle", is_stopped);
    for (name, why) in cases {
        let notebook = says(&ns, name, "Unknown", why);
        assert!(!is_stopped(&notebook) && notebook["status"]["nextStopTime"].is_null(), "{notebook}");
    }
    assert_eq!(server.count("login"), 0);
    assert!(server.count("blocked/api/kernels") > server.count("hangs/api/kernels"), "a hang held the others up");
    let unknown = format!(r#"berth_workspaces{{kind="Notebook",namespace="{}",state="unknown"}}"#, ns.name);
    assert_eq!(ns.world.metric(&unknown), cases.len() as f64);
    ns.assert_at_rest("Notebook");
}

#[test]
fn a_signal_that_is_forbidden_or_absent_is_left_out_and_status_says_so() {
    let ns = governed();
    let _server = StandIn::start(&ns, |request| match &*request.path {
        "absent/api/terminals" => reply("404 Not Found", ""),
        path if path.starts_with("meshed/") && !path.ends_with("kernels") => reply("403 Forbidden", ""),
        _ => jupyter(request, LONG_AGO),
    });
    for (name, gap) in [("absent", "terminals do not count"), ("meshed", "editing and saving do not count")] {
        start(&ns, name, json!({}));
        says(&ns, name, "True", gap);
        says(&ns, name, "True", "CPU use does not count, since the administrator has turned that off");
        ns.patch("Notebook", name, annotated(IDLE_TIME, "1s"));
        ns.wait("Notebook", name, is_stopped);
    }
}

/// Open Data Hub's RStudio and code-server have only `api/kernels/`, and send every other path to their page.
#[test]
fn a_server_that_was_made_for_upstreams_culler_is_read_behind_its_redirect() {
    let ns = governed();
    let prefix = format!("/notebook/{}", ns.name);
    let _server = StandIn::start(&ns, move |request| match request.path.split_once('/').unwrap_or_default() {
        (_, "api/kernels") => reply("302 Found\r\nlocation: kernels/", ""),
        (state, "api/kernels/") => reply("200 OK", json!([{"execution_state": state, "last_activity": LONG_AGO}])),
        (_, "page") => reply("200 OK", "<html>"),
        (name, _) => reply(&format!("302 Found\r\nlocation: {prefix}/{name}/page"), ""),
    });
    ["busy", "idle"].iter().for_each(|name| start(&ns, name, annotated(IDLE_TIME, "2s")));
    ns.wait("Notebook", "idle", is_stopped);
    runs_on(&ns, "busy", 4);
}

#[test]
fn a_server_that_keeps_ending_itself_while_unused_is_stopped() {
    let ns = governed();
    // As the real one does, it gives the time of its start as its last activity.
    let _server = StandIn::start(&ns, |request| match &*request.path {
        "lab/api/status" => {
            let now = Timestamp::now().to_string();
            reply("200 OK", json!({"started": now, "last_activity": now}))
        }
        _ => jupyter(request, LONG_AGO),
    });
    start(&ns, "lab", annotated(IDLE_TIME, "4s"));
    eventually("the stop", || {
        let now = Timestamp::now().to_string();
        let ended = json!({"terminated": {"exitCode": 0, "startedAt": LONG_AGO, "finishedAt": now}});
        let server = json!({"name": "server", "ready": true, "restartCount": 1, "state": {"running": {"startedAt": now}}, "lastState": ended});
        let ready = json!({"type": "Ready", "status": "True", "lastTransitionTime": now});
        ns.patch("Pod", "lab-0/status", json!({"status": {"conditions": [ready], "containerStatuses": [server]}}));
        is_stopped(&ns.exists("Notebook", "lab"))
    });
}

#[test]
fn a_ready_server_is_never_said_to_be_unready() {
    let ns = governed();
    let _silent = StandIn::start(&ns, |_| None);
    ns.create("Notebook", "lab", notebook(json!({})));
    let starting = json!({"phase": "Running", "containerStatuses": [{"name": "server", "state": {"running": {}}}]});
    pod_of(&ns, "StatefulSet", "lab", Some("node"), starting);
    says(&ns, "lab", "Unknown", "not ready");
    ns.patch("Pod", "lab-0/status", json!({"status": running()}));
    ns.mark_ready("StatefulSet", "lab");
    let lab = ns.wait("Notebook", "lab", |lab| condition(lab, "Ready")["status"] == "True");
    assert!(!condition(&lab, "IdleStop").to_string().contains("not ready"), "{lab}");
}

#[test]
fn the_pods_token_opens_its_server_and_is_shown_nowhere() {
    const TOKEN: &str = "0pen-sesame";
    let ns = governed();
    let _server = StandIn::start(&ns, |request| {
        match request.head.lines().any(|line| line == format!("authorization: token {TOKEN}")) {
            true => jupyter(request, LONG_AGO),
            false => reply("403 Forbidden", "{}"),
        }
    });
    ns.create("Secret", "login", json!({"stringData": {"TOKEN": TOKEN, "wrong": "0pen-barley"}}));
    let key = |key| json!([{"name": "JUPYTER_TOKEN", "valueFrom": {"secretKeyRef": {"name": "login", "key": key}}}]);
    let source = json!([{"prefix": "JUPYTER_", "secretRef": {"name": "login"}}]);
    let pods = [
        ("wrong", json!({"env": key("wrong"), "envFrom": source})),
        ("direct", json!({"env": [{"name": "JUPYTER_TOKEN", "value": TOKEN}]})),
        ("keyed", json!({"env": key("TOKEN")})),
        ("sourced", json!({"envFrom": source})),
    ];
    limit(&ns, IDLE_TIME, "1s");
    for (name, variables) in &pods {
        start(
            &ns,
            name,
            notebook(json!({"containers": [merged(json!({"name": "a", "image": "a"}), variables.clone())]})),
        );
    }
    pods[1..].iter().for_each(|(name, _)| drop(ns.wait("Notebook", name, is_stopped)));
    says(&ns, "wrong", "Unknown", "answered 403 Forbidden, also with the pod's JUPYTER_TOKEN");
    let statuses: Vec<_> = ns.list("Notebook").iter().map(|notebook| notebook["status"].clone()).collect();
    let shown = format!("{statuses:?} {:?} {}", ns.list("Event"), ns.world.berth().log());
    assert!(!shown.contains("0pen-"));
}

#[test]
fn code_server_is_asked_nothing_that_it_counts_as_activity() {
    let (ns, is_open) = (governed(), Arc::new(AtomicBool::new(true)));
    let (state, beat) = (is_open.clone(), Timestamp::now().as_millisecond() - 30_000);
    let server = StandIn::start(&ns, move |_| {
        let status = if state.load(Ordering::Relaxed) { "alive" } else { "expired" };
        reply("200 OK", json!({"status": status, "lastHeartbeat": beat}))
    });
    start(&ns, "code", annotated(IDLE_TIME, "2s"));
    let probed = json!({"name": "a", "image": "a", "livenessProbe": {"httpGet": {"port": 8888}}});
    start(&ns, "polled", notebook(json!({"containers": [probed]})));
    says(&ns, "polled", "Unknown", "code-server takes its container's HTTP probe for a user");
    runs_on(&ns, "code", 5);
    is_open.store(false, Ordering::Relaxed);
    ns.wait("Notebook", "code", is_stopped);
    for request in server.requests() {
        assert!(request.head.contains("/healthz HTTP") && request.head.contains("connection: close"), "{request:?}");
    }
}

#[test]
fn a_server_whose_clock_is_behind_does_not_look_idle() {
    let ns = governed();
    let _server = StandIn::start(&ns, |request| {
        let its_now = Timestamp::now() - SignedDuration::from_hours(3);
        let date = DateTimePrinter::new().timestamp_to_rfc9110_string(&its_now).unwrap();
        jupyter(request, &its_now.to_string()).map(|(status, body)| (format!("{status}\r\ndate: {date}"), body))
    });
    start(&ns, "lab", annotated(IDLE_TIME, "4s"));
    runs_on(&ns, "lab", 8);
}

#[test]
fn a_reading_that_changes_nothing_wakes_no_pass() {
    let ns = governed();
    let server = StandIn::start(&ns, |request| match &*request.path {
        "busy/api/kernels" => reply("200 OK", json!([{"execution_state": "busy"}])),
        _ => jupyter(request, LONG_AGO),
    });
    for name in ["busy", "idle"] {
        start(&ns, name, json!({}));
        says(&ns, name, "True", "unless it is used");
    }
    ns.assert_at_rest("Notebook");
    let mut log = ns.world.berth().tail().unwrap();
    server.await_probes("busy", 4);
    let here = format!(r#""namespace":"{}""#, ns.name);
    let passes: Vec<_> = log.new_lines().unwrap().into_iter().filter(|line| line.contains(&here)).collect();
    assert_eq!(passes, Vec::<String>::new());
}
