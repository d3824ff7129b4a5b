//! A session that a release began still opens its workspace, and one that it ended stays ended.

use serde_json::{Value, json};

use super::gate::Gate;
use super::recording::{self, text};
use super::upgrade::Upgrade;
use crate::gate::visitor::Visitor;
use crate::harness::eventually;
use xtask::stand_in::pod;

const HOME: &str = "https://nb.example.org/";
const NOTEBOOK: &str = "https://physics.nb.example.org/notebook/physics/running/";
const COOKIE: &str = "__Host-berth-session";
const STAYS: &str = "ada@example.org";
const LEAVES: &str = "bo@example.org";

/// Logs two users in and the second out again. Returns the cookies that each had for the two hosts.
pub fn log_in_and_out(gate: &Gate) -> Value {
    let mut cookies = json!({});
    for user in [STAYS, LEAVES] {
        let mut visitor = gate.visitor(user);
        // No server runs in the Notebook's pod.
        for (url, status) in [(NOTEBOOK, 424), (HOME, 200)] {
            visitor.await_status(url, status);
            cookies[user][url] = visitor.cookies[&Visitor::slot(url, COOKIE)].as_str().into();
        }
        if user == LEAVES {
            visitor.post(&format!("{HOME}logout"));
            assert_eq!(visitor.fetch(NOTEBOOK).status, 401);
        }
    }
    cookies
}

#[test]
fn a_session_outlives_an_upgrade_and_so_does_a_logout() {
    for upgrade in Upgrade::behind_the_gate().iter() {
        let gate = upgrade.cluster.gate.as_ref().unwrap();
        let cookies = recording::read(&upgrade.release.join("sessions/cookies.yaml")).remove(0);
        let address = pod::free_address().unwrap();
        // It serves until the tests end.
        std::mem::forget(pod::serve([(address, 8888).into()]).unwrap());
        let status = json!({"status": {"podIP": address, "podIPs": [{"ip": address}]}});
        upgrade.cluster.api.merge_patch("v1", "Pod", "physics", "running-0/status", &status).unwrap();
        let status = |user: &str, url: &str| {
            let mut visitor = gate.visitor(user);
            visitor.cookies.insert(Visitor::slot(url, COOKIE), text(&cookies[user][url], "").to_owned());
            visitor.step(url).status
        };
        eventually("the session to reach its pod", || [status(STAYS, NOTEBOOK), status(STAYS, HOME)] == [200, 200]);
        assert_eq!([status(LEAVES, NOTEBOOK), status(LEAVES, HOME)], [303, 303]);
    }
}

#[test]
fn an_upgrade_keeps_the_gates_keys_and_logouts() {
    for upgrade in Upgrade::behind_the_gate().iter() {
        let recorded = recording::read(&upgrade.release.join("sessions/secret.yaml")).remove(0);
        let entries: Vec<_> = recorded["data"].as_object().unwrap().keys().collect();
        assert!(["key.", "logout."].iter().all(|start| entries.iter().any(|entry| entry.starts_with(start))));
        let now = upgrade.cluster.api.get("v1", "Secret", "berth-system", "berth-gate").unwrap().unwrap();
        assert!(now["data"] == recorded["data"], "the entries were {entries:?}, and have changed");
    }
}
