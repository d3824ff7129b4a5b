//! A logout holds, whatever happens to the API server, the Secret, a replica or the settings.

use std::time::{Duration, Instant};

use super::login::{keys, seal, unseal};
use super::*;
use crate::faults::proxy::{Refusal, Weather};

fn log_out(visitor: &mut Visitor) -> Reply {
    visitor.post(&format!("{HOME}/logout"))
}

#[test]
fn a_replica_that_cannot_read_the_secret_refuses_sessions_within_40_s() {
    let team = Team::new();
    let (replica, proxy) = team.own_replica(&[]);
    let mut ada = team.member_at(&replica);
    proxy.refuse(Some(Refusal { path: "/secrets/", status: 403, times: usize::MAX }));
    let since = Instant::now();
    eventually("the refusal", || {
        let is_late = since.elapsed() > Duration::from_secs(40);
        let is_refused = ada.fetch(&team.lab("")).verdict() == (424, "api-server-down");
        assert!(is_refused || !is_late, "the session still opens");
        is_refused
    });
    proxy.refuse(None);
    eventually("the session to work again", || ada.fetch(&team.lab("")).status == 200);
}

#[test]
fn a_class_that_logs_out_at_once_is_logged_out() {
    let team = Team::new();
    let replicas = [(); 2].map(|()| team.own_replica(&[]));
    let home = format!("{HOME}/");
    let class: Vec<_> = (0..200)
        .map(|number| {
            let mut student =
                Visitor::at(&replicas[number % 2].0, &team.site.provider, &format!("{number}@example.org"));
            student.await_status(&home, 200);
            student
        })
        .collect();
    replicas.iter().for_each(|(_, proxy)| proxy.set(Weather::Slow));
    std::thread::scope(|scope| {
        for student in &class {
            scope.spawn(|| assert_eq!(log_out(&mut student.clone()).verdict(), (303, "")));
        }
    });
    for mut student in class {
        assert_eq!(student.step(&home).status, 303, "{}", student.claims);
    }
}

#[test]
fn a_logout_that_cannot_be_recorded_says_so_and_can_be_tried_again() {
    let team = Team::new();
    let (replica, proxy) = team.own_replica(&[]);
    let mut ada = team.member_at(&replica);
    proxy.set(Weather::Cut);
    let page = log_out(&mut ada);
    assert_has(&page.body, "<h1>You are still logged in</h1>");
    assert_has(&page.body, r#"<form method="post" action="/logout"><button class="primary">Try again"#);
    proxy.set(Weather::Clear);
    eventually("the logout", || log_out(&mut ada).status == 303);
    assert_eq!(ada.fetch(&team.lab("")).status, 401);
}

#[test]
fn a_logout_outlasts_a_restored_secret_and_a_shorter_session_time() {
    let team = Team::new();
    let (replica, _proxy) = team.own_replica(&[]);
    let mut ada = team.member_at(&replica);
    let logouts = || {
        let data = team.ns.exists("Secret", "berth-gate")["data"].take();
        data.as_object().unwrap().keys().filter(|entry| entry.starts_with("logout.")).cloned().collect::<Vec<_>>()
    };
    log_out(&mut ada);
    let [entry] = &logouts()[..] else { panic!("there should be one logout") };
    team.ns.patch("Secret", "berth-gate", json!({"data": {entry: null}}));
    eventually("the logout to be written again", || {
        assert_eq!(ada.fetch(&team.lab("")).status, 401);
        logouts().len() == 1
    });
    drop(replica);

    // This replica runs until it has made a new key, which takes far longer than its sessions last.
    let count = keys(team.site, &team.ns.name).len();
    let hasty = team.own_replica(&["--gate-session-time=1s", "--gate-key-rotation=1s"]);
    eventually("a new key", || keys(team.site, &team.ns.name).len() > count);
    drop(hasty);
    let (replica, _proxy) = team.own_replica(&[]);
    ada.gate = replica.url.clone();
    assert_eq!(ada.fetch(&team.lab("")).status, 401);
}

#[test]
fn a_logout_counts_also_if_the_login_hosts_cookie_has_expired_before_the_others() {
    let team = Team::new();
    let mut ada = team.member();
    let keys = keys(team.site, xtask::testbed::SYSTEM_NAMESPACE);
    let name = format!("session {HOME}");
    let cookie = ada.cookies.get_mut(&Visitor::slot(&format!("{HOME}/"), SESSION)).unwrap();
    *cookie = seal(&keys[0], &name, &json!([1, unseal(&keys, &name, cookie).unwrap()[1]]));
    log_out(&mut ada);
    assert_eq!(ada.fetch(&team.lab("")).status, 401);
}

#[test]
fn a_logout_ends_a_session_from_a_replica_whose_clock_is_ahead() {
    let team = Team::new();
    let mut ada = team.member();
    let keys = keys(team.site, xtask::testbed::SYSTEM_NAMESPACE);
    let name = format!("session {}", team.origin());
    let mut other_browser = ada.clone();
    let cookie = other_browser.cookies.get_mut(&Visitor::slot(&team.lab(""), SESSION)).unwrap();
    let mut content = unseal(&keys, &name, cookie).unwrap();
    content[1]["began"] = (content[1]["began"].as_i64().unwrap() + 3_600_000).into();
    *cookie = seal(&keys[0], &name, &content);
    assert_eq!(other_browser.fetch(&team.lab("")).status, 200);
    log_out(&mut ada);
    assert_eq!(other_browser.fetch(&team.lab("")).status, 401);
}
